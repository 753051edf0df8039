"""Joining two versions of an audit file. No record's line changes, so every hash and signature still holds."""

from __future__ import annotations

import codecs
import contextlib
from collections.abc import Iterator
from pathlib import Path

from workbench.files import write_atomically
from workbench.ledger.audit_file.audit import AuditError, rewriting
from workbench.ledger.audit_file.chain import CONFLICT_MARKER, ends, follow, lineage
from workbench.ledger.audit_file.records import (
    BRANCH,
    JOINS,
    MERGE,
    START,
    BadLine,
    Json,
    NewRecord,
    Record,
    is_unfinished,
    read_line,
    write_line,
)
from workbench.ledger.signing.keys import Signer


@contextlib.contextmanager
def merging(path: Path, other: Path | None, by: str, signer: Signer | None) -> Iterator[tuple[Record, ...] | None]:
    """Give the records of all that `path` and `other` hold, and write them to `path` unless the block raises.

    Gives None if the file is that already. Git's conflict markers may be anywhere, or may have been deleted.

    Raises AuditError, and changes nothing, if a record is bad or lacks its predecessor, or the file changes meanwhile.
    """
    content, pool = _read(path), _Pool()
    pool.take(path, content)
    if other:
        pool.take(other, _read(other))
    ending = b"\r\n" if content.partition(b"\n")[0].endswith(b"\r") else b"\n"
    lines = pool.joined(by, signer)
    contents = follow([line + ending for line in lines], every_signature=True)
    if fault := contents.fault:
        raise _refusal(pool.places.get(lines[fault.line - 1], str(path)), fault.cause)
    if lines == content.removeprefix(codecs.BOM_UTF8).splitlines()[: -1 if pool.torn_end else None]:
        yield None
        return
    yield contents.records
    with rewriting(path):
        if path.read_bytes() != content:
            raise AuditError(f"{path} was changed by another program during the merge. Try again.")
        write_atomically(path, b"".join(line + ending for line in lines))


class _Pool:
    """Every record of either side, once. Their hashes say how they fit together, wherever git has put them."""

    def __init__(self) -> None:
        self.places: dict[bytes, str] = {}
        self.torn_end = False
        self._records: dict[str, Record] = {}
        self._lines: dict[str, bytes] = {}
        self._unfinished: list[str] = []

    def take(self, path: Path, content: bytes) -> None:
        for place, line, last in _sides(content):
            try:
                record = read_line(line)
            except BadLine as bad:
                if not (last and is_unfinished(line)):
                    raise _refusal(f"{path}, line {place}", str(bad)) from None
                self._unfinished.append(line.decode("latin-1"))
                self.torn_end = self.torn_end or (len(self._unfinished) == 1 and content.endswith(line))
            else:
                self._add(record, line)
                self.places.setdefault(line, f"{path}, line {place}")

    def joined(self, by: str, signer: Signer | None) -> list[bytes]:
        for record in self._records.values():
            if any(parent != START and parent not in self._records for parent in record.parents):
                raise _refusal(self.places[self._lines[record.hash]], "the record before it is on neither side")
        head, *others = [record.hash for record in ends(self._records.values())] or [START]
        for other in others:
            before, both = len(lineage(self._records, head)), len(lineage(self._records, head, other))
            branch = self._write(NewRecord(BRANCH, {"records": both - before}, by), before + 1, head, signer)
            data: dict[str, Json] = {JOINS: other, **({"unfinished": self._unfinished} if self._unfinished else {})}
            head = self._write(NewRecord(MERGE, data, by), both + 2, branch, signer)
        return [self._lines[record.hash] for record in lineage(self._records, head)]

    def _write(self, new: NewRecord, number: int, previous: str, signer: Signer | None) -> str:
        line = write_line(new, number, previous, signer)
        return self._add(read_line(line), line)

    def _add(self, record: Record, line: bytes) -> str:
        self._records[record.hash], self._lines[record.hash] = record, line
        return record.hash


def _sides(content: bytes) -> Iterator[tuple[int, bytes, bool]]:
    """Each line with its number, and whether a side ends with it. What the diff3 style shows of the base is skipped."""
    lines = [line.strip() for line in content.removeprefix(codecs.BOM_UTF8).split(b"\n")]
    end_of_base = b""
    for index, line in enumerate(lines):
        marker = CONFLICT_MARKER.match(line)
        if end_of_base:
            end_of_base = b"" if line == end_of_base else end_of_base
        elif marker and marker[1] == b"|":
            end_of_base = b"=" * len(marker[0])
            if end_of_base not in lines[index:]:  # Half resolved by hand: it is safer to skip nothing.
                end_of_base = b""
        elif line and not marker:
            yield index + 1, line, index + 1 == len(lines) or bool(CONFLICT_MARKER.match(lines[index + 1]))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise AuditError(f"Cannot read {path}: {error.strerror}.") from error


def _refusal(place: str, cause: str) -> AuditError:
    return AuditError(f"{place}: this record cannot be merged: {cause}. Nothing was changed.")
