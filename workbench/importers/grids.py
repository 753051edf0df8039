"""A sheet as a grid of cells that know their address, whatever file it came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from workbench.formulas.errors import quoted
from workbench.study.errors import StudyError, refusal

MAX_ROWS = 50_000
MAX_COLUMNS = 200


@dataclass(frozen=True, slots=True)
class GridCell:
    text: str = ""
    """What it shows."""
    exact: str = ""
    """If the file holds a number: its text unrounded, with a decimal point and no grouping."""
    fault: str = ""
    """Why it has no usable value."""
    date: bool = field(default=False, compare=False)
    struck: bool = field(default=False, compare=False)
    """All of it is struck through, as what is withdrawn often is."""
    remark: str = field(default="", compare=False)
    """What was left out or assumed in reading it, to be said if it is used."""
    repeated: bool = field(default=False, compare=False)
    """It is merged with the cell above, whose value it repeats."""
    span: int = field(default=1, compare=False)
    """How many columns it is merged across."""

    def __bool__(self) -> bool:
        return bool(self.text or self.exact or self.fault)


_EMPTY = GridCell()


@dataclass(frozen=True, slots=True)
class Grid:
    file: str
    sheet: str
    rows: tuple[tuple[GridCell, ...], ...]
    delimiter: str = ""
    fields: tuple[int, ...] = ()
    """How many fields each row of a CSV file has, with the empty ones."""
    hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    folded_rows: frozenset[int] = frozenset()
    """The hidden rows that a filter or a collapsed group hides, which is only a way to view them."""
    turned: bool = False
    """Its rows are the file's columns."""
    notes: tuple[str, ...] = ()

    @property
    def tabular(self) -> bool:
        """Whether the file itself has rows and columns, as a ReqIF file does not."""
        return bool(self.sheet or self.delimiter)

    def cell(self, row: int, column: int | None) -> GridCell:
        inside = column is not None and 0 <= row < len(self.rows) and column < len(self.rows[row])
        return self.rows[row][column] if inside and column is not None else _EMPTY

    def filled(self, row: int) -> list[int]:
        return [column for column, cell in enumerate(self.rows[row]) if cell] if 0 <= row < len(self.rows) else []

    def address(self, row: int, column: int | None = None) -> str:
        if not self.tabular:
            return f"object {self.cell(row, 0).text}" + ("" if column is None else f", {self.cell(0, column).text}")
        sheet = f"sheet '{self.sheet}', " if self.sheet else ""
        if column is None:
            return f"{sheet}column {column_letters(row)}" if self.turned else f"{sheet}row {row + 1}"
        row, column = (column, row) if self.turned else (row, column)
        return f"{sheet}cell {column_letters(column)}{row + 1}"

    def error(self, row: int, column: int | None, cause: str) -> StudyError:
        return refusal(self.address(row, column), cause, self.file)

    def turn(self, top: int) -> Grid:
        """The rows from `top` on, as columns."""
        kept = [row if number >= top else () for number, row in enumerate(self.rows)]
        rows = tuple(map(_trimmed, zip_longest(*kept, fillvalue=_EMPTY)))
        turned = replace(self, rows=rows, fields=(), folded_rows=frozenset(), turned=True)
        return replace(turned, hidden_rows=self.hidden_columns, hidden_columns=self.hidden_rows - self.folded_rows)

    def within(self, span: str) -> Grid:
        """Only the cells of a range, such as `B3:D20`, `B:D` or `3:20`. They keep their addresses."""
        if not span.strip():
            return self
        found = re.fullmatch(r"([A-Z]{0,3})([0-9]{0,7}):([A-Z]{0,3})([0-9]{0,7})", re.sub(r"[$\s]", "", span.upper()))
        if not found or not (found[1] or found[2]) or not (found[3] or found[4]):
            raise refusal("", f"{quoted(span)} is not a range. Write one like B3:D20.", self.file)
        top, bottom = sorted((int(found[2] or 1) - 1, int(found[4] or MAX_ROWS) - 1))
        left, right = sorted((_column_index(found[1] or "A"), _column_index(found[3] or "ZZZ")))
        rows = tuple(
            (_EMPTY,) * left + kept if number >= top and (kept := row[left : right + 1]) else ()
            for number, row in enumerate(self.rows[: bottom + 1])
        )
        part = replace(self, rows=tuple(map(_trimmed, rows)), fields=())
        if not any(part.rows):
            raise refusal("", f"The range {found[0]} is empty.", self.file)
        return part


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def rows_of(file: str, rows: Iterable[Sequence[GridCell]]) -> tuple[tuple[GridCell, ...], ...]:
    """The rows of a grid, without the empty cells at their ends."""
    trimmed = tuple(map(_trimmed, rows))
    require_within_limits(file, len(trimmed), max(map(len, trimmed), default=0))
    return trimmed


def require_within_limits(file: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise refusal("", f"A sheet can have at most {MAX_ROWS} rows and {MAX_COLUMNS} columns.", file)


def tidy(text: str) -> str:
    """A cell's text without invisible characters, and without the guards that keep it from being a formula."""
    text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\ufeff]", "", text).replace("\r\n", "\n")
    text = text.replace("\u00a0", " ").strip()
    if wrapped := re.fullmatch(r'="([^"]*)"', text):
        return wrapped[1]
    return text[1:] if re.match(r"'[=+\-@]", text) else text


def _column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _trimmed(row: Sequence[GridCell]) -> tuple[GridCell, ...]:
    return tuple(row[: max((n + 1 for n, cell in enumerate(row) if cell), default=0)])
