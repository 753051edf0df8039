"""Signed documents: plain JSON files that can travel through Git, a shared folder or a message.

The signature is over the content in a canonical form, so line endings and indentation may change on the way.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from workbench.files import decode
from workbench.formats import check_format, kind_of, reading
from workbench.json_files import write_json
from workbench.ledger.audit_file.records import Json
from workbench.ledger.digests import canonical, digest
from workbench.ledger.errors import LedgerError
from workbench.ledger.signing.keys import Signer, is_signed_by
from workbench.ledger.times import now, stamp
from workbench.storing import from_json, to_json

FORMAT = 1
LARGEST = 64_000_000
_SIGNING_CONTEXT = b"caaf-workbench document\n"

Body = TypeVar("Body")


@dataclass(frozen=True, slots=True)
class Signed(Generic[Body]):
    """A document whose signature is right. Whether its key has any authority is for the team to say."""

    body: Body
    id: str
    key: str
    time: str
    """By the signer's own clock, so no rule depends on it."""
    stored: Mapping[str, Json]

    @property
    def short_id(self) -> str:
        """The start of its hash, for file names and for people. Rules use the whole `id`."""
        return self.id[:8]


def sign(body: Body, signer: Signer) -> Signed[Body]:
    """Sign a dataclass that is marked as `stored`, at the present time, and read the result back as any other is.

    Raises Refused if the key stays locked.
    """
    content = {
        "format": FORMAT,
        "kind": kind_of(type(body)),
        "time": stamp(now()),
        "key": signer.key,
        "body": to_json(body),
    }
    stored = {**content, "signature": signer.sign(_SIGNING_CONTEXT + canonical(content))}
    return unseal(type(body), json.loads(json.dumps(stored)), "The new document")


def unseal(shape: type[Body], stored: object, where: str) -> Signed[Body]:
    """The document in some parsed JSON, if its signature is right for the key that it names.

    Raises LedgerError, naming `where`, if it was edited, is not a `shape`, or is of a newer format.
    """
    with reading(where, LedgerError):
        check_format(stored, FORMAT)
    assert isinstance(stored, dict)
    content = {name: value for name, value in stored.items() if name != "signature"}
    key, signature = str(stored.get("key")), str(stored.get("signature"))
    if not is_signed_by(key, signature, _SIGNING_CONTEXT + canonical(content)):
        raise LedgerError(f"{where} has been edited since it was signed.")
    if stored.get("kind") != kind_of(shape):
        raise LedgerError(f"{where} is not a {kind_of(shape)}.")
    with reading(where, LedgerError):
        time = stamp(from_json(datetime, stored.get("time")))
        return Signed(from_json(shape, stored.get("body")), digest(content), key, time, stored)


def read_json(path: Path) -> object:
    """`parse_json` for a file. Raises LedgerError also if it cannot be read, or is larger than `LARGEST` bytes."""
    try:
        if path.stat().st_size > LARGEST:
            raise LedgerError(f"{path} is larger than {LARGEST // 1_000_000} MB, which no signed document is.")
        return parse_json(path.read_bytes(), str(path))
    except OSError as error:
        raise LedgerError(f"Cannot read {path}: {error.strerror}.") from error


def parse_json(content: bytes, where: str) -> object:
    """Raises LedgerError, naming `where`, for what is not JSON or repeats a name within one object."""
    try:
        return json.loads(decode(content), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise LedgerError(f"{where} is not valid JSON ({error}). Look for an edit or an unfinished merge.") from None


def save_json(path: Path, content: object) -> None:
    """Replace the file atomically and durably, making its folder if need be. Raises LedgerError."""
    try:
        write_json(path, content)
    except OSError as error:
        raise LedgerError(f"Cannot write {path}: {error.strerror}. Nothing was changed.") from error


def _without_repeats(members: list[tuple[str, object]]) -> dict[str, object]:
    # Otherwise a person could read one value while the signature vouches for another.
    found = dict(members)
    if len(found) != len(members):
        raise ValueError("a name is repeated")
    return found
