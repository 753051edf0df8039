"""Following an audit file's chain of records to its end, or to the first bad one, in one pass."""

from __future__ import annotations

import codecs
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from workbench.ledger.keys import fingerprint
from workbench.ledger.records import START, BadLine, FaultKind, Record, has_valid_signature, is_unfinished, read_line


@dataclass(frozen=True, slots=True)
class Fault:
    line: int
    kind: FaultKind
    cause: str


@dataclass(frozen=True, slots=True)
class Contents:
    records: tuple[Record, ...] = ()
    """Those before the fault, if there is one."""
    torn: bytes = b""
    """What a crash left of a last record, which was therefore never acknowledged."""
    fault: Fault | None = None

    @property
    def head(self) -> str:
        return self.records[-1].hash if self.records else START


def follow(lines: Iterable[bytes], *, every_signature: bool, keys: Collection[str] | None = None) -> Contents:
    """Read lines that keep their endings. With `keys`, each record must be signed by one of them.

    A signature covers the whole chain before it, so a key's last signature shows that nothing which that key
    signed earlier has changed. Opening a file checks only those, and verifying it checks them all.
    """
    records: list[Record] = []
    latest: dict[str, tuple[int, bytes, Record]] = {}
    torn, fault = b"", None
    lines = iter(lines)
    for place, raw in enumerate(lines, start=1):
        if place == 1 and raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return Contents(fault=Fault(1, "edited", "an editor has saved the file as UTF-16. Save it as UTF-8 again"))
        line = (raw.removeprefix(codecs.BOM_UTF8) if place == 1 else raw).strip()
        if not line:
            continue
        try:
            record = read_line(line)
            _check_order(record, records)
            if keys is not None and record.key not in keys:
                who = f"by the unknown key {fingerprint(record.key)}" if record.key else "by nobody"
                raise BadLine("signature", f"it is signed {who}")
            if every_signature and record.key and not has_valid_signature(line, record):
                raise BadLine("signature", _FORGED)
        except BadLine as bad:
            cut_short = not raw.endswith(b"\n") or (b"\0" in raw and next(lines, None) is None)
            if cut_short and is_unfinished(line):
                torn = raw
                fault = Fault(place, "torn", "it was cut short by a crash, before it took effect")
            else:
                fault = Fault(place, bad.kind, str(bad))
            break
        records.append(record)
        if record.key and not every_signature:
            latest[record.key] = (place, line, record)
    for place, line, record in sorted(latest.values()):
        if not has_valid_signature(line, record):
            return Contents(tuple(records[: record.number - 1]), fault=Fault(place, "signature", _FORGED))
    return Contents(tuple(records), torn, fault)


_FORGED = "its signature does not match: it, or a record before it, has been rewritten"


def _check_order(record: Record, before: list[Record]) -> None:
    if record.number != len(before) + 1:
        raise BadLine("order", f"record {record.number} stands here: records were removed, repeated or reordered")
    if record.previous != (before[-1].hash if before else START):
        raise BadLine("order", "it does not follow from the record before it: one of the two has been replaced")
