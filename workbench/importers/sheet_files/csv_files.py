"""Delimited text as a grid."""

from __future__ import annotations

import csv
import io
import re
from itertools import islice

from workbench.importers.grids import MAX_ROWS, Grid, GridCell, rows_of, tidy
from workbench.study.errors import refusal

_DELIMITERS = ",;\t|"


def read_csv(text: str, file: str) -> Grid:
    """Split by the delimiter that the file declares, or else by the one that gives the most regular rows."""
    text = text.rstrip("\x1a")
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
    grid = Grid(
        file, "", rows_of(file, ([_cell(tidy(v)) for v in row] for row in rows)), delimiter, tuple(map(len, rows))
    )
    _refuse_open_quote(grid, rows, text)
    return grid


def _cell(text: str) -> GridCell:
    is_error = re.fullmatch(r"#(?:DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|N/A)|#{4,}", text)
    return GridCell(text, fault=f"It holds the error {text}." if is_error else "")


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
