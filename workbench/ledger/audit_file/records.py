"""One line of the audit file.

A line is a JSON object in ASCII whose last members are `signature`, if it is signed, and `hash`. Each covers the
bytes before it, so checking needs no canonical form of JSON, and the chain of hashes covers the signatures too.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from workbench.formats import NewerFormat, check_format, kind_of
from workbench.ledger.signing.keys import Signer, is_signed_by
from workbench.ledger.times import now, stamp
from workbench.storing import to_json

Json: TypeAlias = "bool | int | float | str | Sequence[Json] | Mapping[str, Json] | None"
FaultKind = Literal["edited", "order", "signature", "torn", "head", "newer", "conflict"]

BRANCH, MERGE, JOINS = "branch", "merge", "joins"
"""The two kinds that need format 2, and the member of a merge's data that names the other branch's last record."""
START = "0" * 64
"""What the first record names as its predecessor, and the head of an empty file."""

_HASH = b',"hash":"'
_SIGNATURE = b',"signature":"'
_HASH_LENGTH = len(_HASH) + 64 + len(b'"}')
_SIGNING_CONTEXT = b"caaf-workbench audit record\n"


@dataclass(frozen=True, slots=True)
class NewRecord:
    """What is to be recorded. The writer gives it its number, time, hash and signature."""

    kind: str
    data: Mapping[str, Json]
    by: str = ""

    @classmethod
    def of(cls, content: object, by: str = "") -> NewRecord:
        """The record of a dataclass that is marked as `stored`."""
        return cls(kind_of(type(content)), to_json(content), by)


@dataclass(frozen=True, slots=True)
class Record:
    """A line whose hash is right. `time` and `by` are the writer's own claims, and `key` is empty if unsigned."""

    number: int
    """Its place in the file. The line of a record from another branch gives its place on that branch."""
    time: str
    kind: str
    by: str
    data: Mapping[str, Json]
    previous: str
    hash: str
    key: str = ""
    signature: str = ""

    @property
    def parents(self) -> tuple[str, ...]:
        """The hashes that it follows: one, or for a merge the end of each branch."""
        return (self.previous, str(self.data.get(JOINS))) if self.kind == MERGE else (self.previous,)


class BadLine(Exception):
    """A line is no record, or cannot stand where it does. The message is a clause that says why."""

    def __init__(self, kind: FaultKind, cause: str) -> None:
        super().__init__(cause)
        self.kind = kind


def write_line(new: NewRecord, number: int, previous: str, signer: Signer | None) -> bytes:
    """The line, without its ending, stamped with the present time. Nothing is written to disk.

    Raises ValueError for data that holds NaN or an infinity, and Refused if the key stays locked.
    """
    members: dict[str, Json] = {
        "format": _format(new.kind),
        "number": number,
        "time": stamp(now()),
        "kind": new.kind,
        "by": new.by,
        "data": new.data,
        "previous": previous,
    }
    if signer:
        members["key"] = signer.key
    body = json.dumps(members, separators=(",", ":"), allow_nan=False, default=dict).encode()[:-1]
    if signer:
        body += _SIGNATURE + signer.sign(_SIGNING_CONTEXT + body).encode() + b'"'
    return body + _HASH + hashlib.sha256(body).hexdigest().encode() + b'"}'


def read_line(line: bytes) -> Record:
    """The record on a line whose hash is right. Its signature is checked apart, since that is much slower.

    Raises BadLine for any other line, and for one of a newer format.
    """
    try:
        members = json.loads(line)
        record = Record(**check_format(members, _format(members.get("kind"))))
    except NewerFormat as error:
        raise BadLine("newer", str(error)) from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        record = None
    if record is None or not _well_typed(record):
        raise BadLine("edited", "it is not an audit record")
    if line[-_HASH_LENGTH:] != _HASH + hashlib.sha256(line[:-_HASH_LENGTH]).hexdigest().encode() + b'"}':
        raise BadLine("edited", "it has been edited: its content does not match its hash")
    return record


def has_valid_signature(line: bytes, record: Record) -> bool:
    """Whether the key that the record names signed this line. It says nothing of whose key that is."""
    return is_signed_by(record.key, record.signature, _SIGNING_CONTEXT + line.rpartition(_SIGNATURE)[0])


def is_unfinished(line: bytes) -> bool:
    """Whether a crash could have left this: the start of a record, or the zeros of blocks that were never written."""
    if b"\0" in line:
        return True
    opening = b'{"format":'
    if not (line.startswith(opening) or opening.startswith(line)):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return not (line[-_HASH_LENGTH:].startswith(_HASH) and line.endswith(b'"}'))
    return False


def _format(kind: object) -> int:
    """Workbench 0.1 meets a `branch` record before the chain forks, so it asks for an update and reports no damage."""
    return 2 if kind in (BRANCH, MERGE) else 1


def _well_typed(record: Record) -> bool:
    texts = (record.time, record.kind, record.by, record.previous, record.key, record.signature)
    return type(record.number) is int and type(record.data) is dict and all(type(text) is str for text in texts)
