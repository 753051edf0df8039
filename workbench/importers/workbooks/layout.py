"""Fingerprints of a sheet's rows and columns, by which they are found again after some were inserted or deleted."""

from __future__ import annotations

import base64
import re
import zlib
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from workbench.importers.workbooks.sheets import Worksheet

_ADDRESS = re.compile(r"\$?[A-Z]{1,3}\$?\d+")
_MOST_PAIRS = 1_000_000


class LineFingerprint(NamedTuple):
    """A filled row or column. `lead` is from its label or heading, and `whole` from all that it holds."""

    place: int
    lead: str
    whole: str


class MovedLine(NamedTuple):
    place: int
    unchanged: bool


def fingerprints(sheet: Worksheet) -> tuple[str, str]:
    """Of the rows and of the columns, as text."""
    rows, columns = (" ".join(f"{mark.place}.{mark.lead}.{mark.whole}" for mark in marks) for marks in marks_of(sheet))
    return rows, columns


def marks_of(sheet: Worksheet) -> tuple[list[LineFingerprint], list[LineFingerprint]]:
    """A formula counts without its addresses and its value, which change as other cells move."""
    rows: dict[int, list[str]] = {}
    columns: dict[int, list[str]] = {}
    for position, value in sorted(sheet.values.items()):
        formula = sheet.formulas.get(position)
        item = (
            "=" + _ADDRESS.sub("", formula.text) if formula else f"'{value}" if isinstance(value, str) else str(value)
        )
        rows.setdefault(position[0], []).append(item)
        columns.setdefault(position[1], []).append(item)
    return _marks(rows), _marks(columns)


def read_marks(text: str) -> list[LineFingerprint]:
    return [
        LineFingerprint(int(place), lead, whole) for place, lead, whole in re.findall(r"(\d{1,7})\.(\w+)\.(\w+)", text)
    ]


def aligned(old: Sequence[LineFingerprint], new: Sequence[LineFingerprint]) -> dict[int, MovedLine]:
    """Where each old row or column is now: by all that it holds, else by its lead, else by its neighbours."""
    found: dict[int, MovedLine] = {}

    def within(before: Sequence[LineFingerprint], after: Sequence[LineFingerprint], key: str) -> None:
        if not key:
            pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
            found.update((first.place, MovedLine(second.place, False)) for first, second in pairs)
            return
        done = (0, 0)
        for i, j, size in _matches([getattr(m, key) for m in before], [getattr(m, key) for m in after]):
            within(before[done[0] : i], after[done[1] : j], "lead" if key == "whole" else "")
            found.update((before[i + k].place, MovedLine(after[j + k].place, key == "whole")) for k in range(size))
            done = (i + size, j + size)

    within(old, new, "whole")
    return found


def _matches(old: list[str], new: list[str]) -> Iterable[tuple[int, int, int]]:
    """Equal stretches, ending with one that reaches both ends. Long tables are alike at their ends, and quick."""
    most = min(len(old), len(new))
    start = next((k for k in range(most) if old[k] != new[k]), most)
    end = next((k for k in range(most - start) if old[-1 - k] != new[-1 - k]), most - start)
    before, after = old[start : len(old) - end], new[start : len(new) - end]
    middle = SequenceMatcher(None, before, after, autojunk=len(before) * len(after) > _MOST_PAIRS).get_matching_blocks()
    shifted = [(start + i, start + j, size) for i, j, size in middle if size]
    return [(0, 0, start), *shifted, (len(old) - end, len(new) - end, end)]


def _marks(lines: dict[int, list[str]]) -> list[LineFingerprint]:
    def lead(items: list[str]) -> str:
        return next((item for item in items if item[0] == "'"), "") or next((i for i in items if i[0] == "="), "")

    return [
        LineFingerprint(place, _digest(lead(items)), _digest("\0".join(items)))
        for place, items in sorted(lines.items())
    ]


def _digest(text: str) -> str:
    return base64.b32encode(zlib.crc32(text.encode(errors="replace")).to_bytes(5, "little"))[:5].decode().lower()
