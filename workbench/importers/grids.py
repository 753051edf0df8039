"""CSV and xlsx files as grids of cells that know their address."""

from __future__ import annotations

import csv
import datetime
import io
import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.formulas.errors import quoted
from workbench.importers.excel_files import is_spreadsheet, require_xlsx
from workbench.importers.results import content_of, text_in
from workbench.study.errors import StudyError, refusal

MAX_ROWS = 50_000
MAX_COLUMNS = 200
_DELIMITERS = ",;\t|"


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    numeric: bool = False
    """The file holds it as a number, so its text has a decimal point and no grouping."""
    fault: str = ""
    """Why it has no usable value."""
    struck: bool = field(default=False, compare=False)
    """Struck through, as a withdrawn requirement often is."""


@dataclass(frozen=True, slots=True)
class Grid:
    file: str
    sheet: str
    rows: tuple[tuple[Cell, ...], ...]
    delimiter: str = ""

    @property
    def tabular(self) -> bool:
        """Whether the file itself has rows and columns, as a ReqIF file does not."""
        return bool(self.sheet or self.delimiter)

    def cell(self, row: int, column: int | None) -> Cell:
        return self.rows[row][column] if column is not None and column < len(self.rows[row]) else Cell()

    def filled(self, row: int) -> list[int]:
        return [column for column, cell in enumerate(self.rows[row]) if cell.text or cell.fault]

    def address(self, row: int, column: int | None = None) -> str:
        if not self.tabular:
            return f"object {self.cell(row, 0).text}" + ("" if column is None else f", {self.cell(0, column).text}")
        sheet = f"sheet '{self.sheet}', " if self.sheet else ""
        return f"{sheet}row {row + 1}" if column is None else f"{sheet}cell {column_letters(column)}{row + 1}"

    def error(self, row: int, column: int | None, cause: str) -> StudyError:
        return refusal(self.address(row, column), cause, self.file)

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
            (Cell(),) * left + kept if number >= top and (kept := row[left : right + 1]) else ()
            for number, row in enumerate(self.rows[: bottom + 1])
        )
        part = replace(self, rows=tuple(map(_trimmed, rows)))
        if not any(part.rows):
            raise refusal("", f"The range {found[0]} is empty.", self.file)
        return part


def _column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _trimmed(row: Sequence[Cell]) -> tuple[Cell, ...]:
    return tuple(row[: max((n + 1 for n, cell in enumerate(row) if cell.text or cell.fault), default=0)])


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def read_grids(path: Path, encoding: str = "") -> tuple[tuple[Grid, ...], str]:
    """Each sheet that holds anything, and the encoding if one was assumed."""
    content, assumed = content_of(path), ""
    if is_spreadsheet(content):
        grids = _workbook(content, str(path))
    else:
        text, assumed = text_in(content, encoding, str(path))
        grids = [_delimited(text.rstrip("\x1a"), str(path))]
    if not (filled := tuple(grid for grid in grids if any(map(grid.filled, range(len(grid.rows)))))):
        raise refusal("", "The file is empty.", str(path))
    return filled, assumed


def _delimited(text: str, file: str) -> Grid:
    if "\x00" in text:
        raise refusal("", "This is neither a CSV nor an xlsx file.", file)
    declared = re.match(r'"?sep=(.)"?[\r\n]+', text)
    text = text[declared.end() :] if declared else text
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda each: _regularity(text, each))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = list(islice(reader, MAX_ROWS + 1))
    except csv.Error as error:
        raise refusal("", f"This is not valid CSV: {error}. Check its quotes.", file, reader.line_num) from None
    grid = _bounded(file, "", ([Cell(_tidy(value)) for value in row] for row in rows), delimiter)
    _refuse_open_quote(grid, rows, text)
    return grid


def _refuse_open_quote(grid: Grid, rows: list[list[str]], text: str) -> None:
    """A quote that is never closed would swallow all later rows into one cell."""
    if (
        rows
        and rows[-1]
        and re.search(r"[\r\n].*\S", last := rows[-1][-1])
        and not text.rstrip().endswith('"')
        and last
    ):
        raise grid.error(len(rows) - 1, len(rows[-1]) - 1, "A quote opens here and is never closed.")


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows have the same width, and what it is, when split by this delimiter."""
    try:
        rows = list(islice(csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=delimiter), 50))
    except csv.Error:
        return 0, 0
    # Only a width that some row of headings has can count, since decimal commas are regular too.
    headed = {len(row) for row in rows if len(row) > 1 and not any(re.match(r"\s*[-+]?\d", value) for value in row)}
    widths = [len(row) for row in rows if len(row) > 1]
    return max(
        ((widths.count(width) * (100 if width in headed else 1), width) for width in set(widths)), default=(0, 0)
    )


def _workbook(content: bytes, file: str) -> list[Grid]:
    import openpyxl

    require_xlsx(content, file)
    try:
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (openpyxl.load_workbook(io.BytesIO(content), data_only=flag) for flag in (True, False))
        return [_sheet(file, sheet, formulas[sheet.title]) for sheet in values.worksheets]
    except StudyError:
        raise
    except Exception as error:  # openpyxl lets the errors of its zip and XML readers through
        raise refusal("", f"This is not a readable xlsx workbook ({error}).", file) from None


def _sheet(file: str, values: Any, formulas: Any) -> Grid:
    # iter_rows would walk every cell that was ever formatted, which can be a million rows.
    cells = {
        (row - 1, column - 1): replace(
            _workbook_cell(values.cell(row, column), written), struck=bool(written.font.strike)
        )
        for (row, column), written in formulas._cells.items()
        if written.value is not None
    }
    height = max((row for row, _ in cells), default=-1) + 1
    width = max((column for _, column in cells), default=-1) + 1
    _require_within_limits(file, height, width)
    for merged in values.merged_cells.ranges:  # a value merged down a column belongs to each row
        top = (merged.min_row - 1, merged.min_col - 1)
        cells |= {
            (row, top[1]): cells[top] for row in range(merged.min_row, min(merged.max_row, height)) if top in cells
        }
    blank = Cell()
    return _bounded(file, values.title, ([cells.get((r, c), blank) for c in range(width)] for r in range(height)), "")


def _workbook_cell(cell: Any, written: Any) -> Cell:
    value = cell.value
    if value is None:
        if written.data_type == "f" and cell.data_type not in ("s", "str"):
            return Cell(fault="Its formula has never been calculated. Open the workbook, save it and import it again.")
        return Cell()
    if cell.data_type == "e":
        return Cell(str(value), fault=f"It holds the error {value}.")
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Cell(str(value), fault="It holds a date or a time. Retype it in a cell formatted as a number or text.")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return Cell(_tidy(str(value)))
    number = Decimal(f"{value:.15g}")  # the 15 digits that a spreadsheet shows
    if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or ""):
        return Cell(f"{(number * 100).normalize():f} %", numeric=True)
    return Cell(str(number), numeric=True)


def _tidy(text: str) -> str:
    text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\ufeff]", "", text).replace("\r\n", "\n").strip()
    if wrapped := re.fullmatch(r'="([^"]*)"', text):
        return wrapped[1]
    return text[1:] if re.match(r"'[=+\-@]", text) else text


def _bounded(file: str, sheet: str, rows: Iterable[Sequence[Cell]], delimiter: str) -> Grid:
    trimmed = list(map(_trimmed, rows))
    _require_within_limits(file, len(trimmed), max(map(len, trimmed), default=0))
    return Grid(file, sheet, tuple(trimmed), delimiter)


def _require_within_limits(file: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise refusal("", f"A sheet can have at most {MAX_ROWS} rows and {MAX_COLUMNS} columns.", file)
