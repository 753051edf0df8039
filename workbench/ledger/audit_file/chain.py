"""Following an audit file's chain of records to its end, or to the first bad one.

Each record names the one before it. Where two branches were merged, the chain forks and joins again: the first
side, a `branch` record, what only the other side has, and a `merge` record that names the end of both.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.graphs import postorder
from workbench.ledger.audit_file.records import (
    MERGE,
    START,
    BadLine,
    FaultKind,
    Record,
    has_valid_signature,
    is_unfinished,
    read_line,
)
from workbench.ledger.signing.keys import fingerprint

CONFLICT_MARKER = re.compile(rb"([<|=>])\1{2,}(?=\s|$)")
_FORGED = "its signature does not match: it, or a record before it, has been rewritten"
_UNMERGED = "two branches have each added records, and they have not been merged"


@dataclass(frozen=True, slots=True)
class ChainFault:
    """The first thing wrong with an audit file. `line` counts from 1."""

    line: int
    kind: FaultKind
    cause: str


@dataclass(frozen=True, slots=True)
class ChainContents:
    """What could be read of an audit file."""

    records: tuple[Record, ...] = ()
    """Those before the fault, if there is one."""
    torn: bytes = b""
    """What a crash left of a last record, which was therefore never acknowledged."""
    fault: ChainFault | None = None

    @property
    def head(self) -> str:
        """The hash of the last good record, or `START` if there is none."""
        return head_of(self.records)


def follow(lines: Iterable[bytes], *, every_signature: bool, keys: Collection[str] | None = None) -> ChainContents:
    """Read lines that keep their endings. With `keys`, each record must be signed by one of them.

    A signature covers the whole chain before it, so a key's last signature on a branch shows that nothing which that
    key signed earlier has changed. Opening a file checks only those, and verifying it checks them all.
    """
    chain = _Chain()
    latest: dict[tuple[int, str], tuple[int, bytes, Record]] = {}
    torn, fault = b"", None
    lines = iter(lines)
    for place, raw in enumerate(lines, start=1):
        if place == 1 and raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return ChainContents(
                fault=ChainFault(1, "edited", "an editor has saved the file as UTF-16. Save it as UTF-8 again")
            )
        line = (raw.removeprefix(codecs.BOM_UTF8) if place == 1 else raw).strip()
        if not line:
            continue
        try:
            record = chain.placed(read_line(line))
            if keys is not None and record.key not in keys:
                who = f"by the unknown key {fingerprint(record.key)}" if record.key else "by nobody"
                raise BadLine("signature", f"it is signed {who}")
            if every_signature and record.key and not has_valid_signature(line, record):
                raise BadLine("signature", _FORGED)
        except BadLine as bad:
            rest = list(lines)
            if any(map(CONFLICT_MARKER.match, [line, *rest])) and bad.kind != "newer":
                fault = ChainFault(place, "conflict", _UNMERGED)
            elif (not raw.endswith(b"\n") or (b"\0" in raw and not rest)) and is_unfinished(line):
                torn = raw
                fault = ChainFault(place, "torn", "it was cut short by a crash, before it took effect")
            else:
                fault = ChainFault(place, bad.kind, str(bad))
            break
        chain.add(record, place)
        if record.key and not every_signature:
            latest[chain.forks, record.key] = (place, line, record)
    records = chain.records
    for place, line, record in sorted(latest.values()):
        if not has_valid_signature(line, record):
            return ChainContents(tuple(records[: record.number - 1]), fault=ChainFault(place, "signature", _FORGED))
    return (None if fault and not torn else chain.disorder()) or ChainContents(tuple(records), torn, fault)


def head_of(records: Sequence[Record]) -> str:
    """The hash of the last record, or `START` if there is none."""
    return records[-1].hash if records else START


def lineage(records: Mapping[str, Record], *heads: str) -> list[Record]:
    """All that these hashes vouch for, in the one order that a file may have. `records` are by their hashes."""
    hashes = postorder(heads, lambda each: () if each == START else records[each].parents)
    return [records[each] for each in hashes if each != START]


def by_hash(records: Iterable[Record]) -> dict[str, Record]:
    """The records in the form that `lineage` takes, in the same order."""
    return {record.hash: record for record in records}


def ends(records: Collection[Record]) -> list[Record]:
    """The last record of each branch: those that no other follows."""
    followed = {parent for record in records for parent in record.parents}
    return [record for record in records if record.hash not in followed]


def vouched_for(records: Sequence[Record], number: int) -> int:
    """How many records the hash of the one with this number stands for."""
    return len(lineage(by_hash(records), records[number - 1].hash)) if number else 0


class _Chain:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.forks = 0
        self._places: list[int] = []
        self._written = {START: 0}
        """The number on each record's line, which is its place on the branch where it was written."""

    def placed(self, record: Record) -> Record:
        """The record, numbered by its place in this file. Raises BadLine if it cannot stand here."""
        number, before = len(self.records) + 1, self._written.get(record.previous)
        if record.hash in self._written or (before is None and record.number != number):
            raise BadLine("order", f"record {record.number} stands here: records were removed, repeated or reordered")
        if before is None or (record.number <= before if record.kind == MERGE else record.number != before + 1):
            raise BadLine("order", "it does not follow from the record before it: one of the two has been replaced")
        if record.kind == MERGE and record.parents[-1] not in self._written:
            raise BadLine("order", "it merges a branch whose last record has been removed or replaced")
        self._written[record.hash] = record.number
        return record if record.number == number else replace(record, number=number)

    def add(self, record: Record, place: int) -> None:
        self.forks += record.kind == MERGE or record.previous != head_of(self.records)
        self.records.append(record)
        self._places.append(place)

    def disorder(self) -> ChainContents | None:
        """The fault of a file whose branches are not all joined, or are not in their order."""
        if not self.forks:
            return None
        records, tips = self.records, ends(self.records)
        if tips[1:]:
            return self._bad(tips[0].number, "conflict", _UNMERGED)
        for index, expected in enumerate(lineage(by_hash(records), tips[0].hash)):
            if expected is not records[index]:
                return self._bad(index, "order", "the records of a merge were reordered")
        if self._written[tips[0].hash] != len(records):
            return self._bad(len(records) - 1, "order", "its number is not its place in the file")
        return None

    def _bad(self, index: int, kind: FaultKind, cause: str) -> ChainContents:
        return ChainContents(tuple(self.records[:index]), fault=ChainFault(self._places[index], kind, cause))
