"""A sheet as a look-up table: two of its columns, or a map with one input down its side and one along its top."""

from __future__ import annotations

import re
from fractions import Fraction

from workbench.editing.yaml_text.document import Value
from workbench.formulas.decimals import decimal_text
from workbench.formulas.quantity import ONE, Unit
from workbench.importers.cell_text.headings import split_heading
from workbench.importers.cell_text.multiples import has_factor, split_factor
from workbench.importers.cell_text.numbers import is_unit, looks_numeric
from workbench.importers.quantity_sheets.quantities import Quantities
from workbench.importers.results import Imported, identifier
from workbench.study.errors import StudyError


def table_columns(sheet: Quantities) -> list[int]:
    """The likely input and output: the first two columns of numbers that are shown, after any that counts the rows."""
    shown = [column for column in sheet.numeric if column not in sheet.grid.hidden_columns]
    return (shown[1:] if len(shown) > 2 and sheet.counts_rows(shown[0]) else shown)[:2]


def is_map(sheet: Quantities) -> bool:
    """Whether numbers head all the columns but the first. With no gap in that row, it is a table without headings."""
    side, *others = sheet.columns
    if len(others) < 2 or side not in sheet.numeric or looks_numeric(sheet.grid.cell(sheet.header, side)):
        return False
    try:
        return len({sheet.numbers.quantity(sheet.header, column).unit.dimension for column in others}) == 1
    except StudyError:
        return all(re.fullmatch(r"[-+\d.,]+", sheet.grid.cell(sheet.header, column).text) for column in others)


def import_table(sheet: Quantities, name: str, chosen: tuple[int, int] | None = None) -> Imported:
    """`chosen` are the columns of the input and the output."""
    if not chosen and is_map(sheet):
        return _import_map(sheet, name)
    sheet.require_headings()
    used = list(chosen or table_columns(sheet))
    too_small = sheet.grid.error(sheet.header, None, "A table needs two columns of numbers, and at least two rows.")
    if len(set(used)) < 2:
        raise too_small
    for column in used:
        sheet.require_plain_minutes(column)
    units = [sheet.unit(column) for column in used]
    points: dict[Fraction, Fraction] = {}

    def read(row: int) -> None:
        if gaps := [column for column in used if sheet.is_gap(row, column)]:
            sheet.leave_out(row, "it holds no number, so the table has no point for its row.", gaps[0])
            return
        x, y = (sheet.number(row, column, unit) for column, unit in zip(used, units, strict=True))
        if points.setdefault(x, y) != y:
            raise sheet.grid.error(row, used[0], f"The input {decimal_text(x)} stands twice, with different outputs.")

    sheet.each_row(read)
    if len(points) < 2:
        raise too_small
    entry: dict[str, Value] = {
        "text": f"{sheet.label(used[1])} against {sheet.label(used[0])}",
        "input": units[0].text,
        "output": units[1].text,
        "points": [[decimal_text(x), decimal_text(y)] for x, y in sorted(points.items())],
    }
    skipped = sheet.skipped(used, lambda _: "a table has one input and one output.")
    return Imported({"tables": {identifier(name): entry}}, skipped, sheet.notes(used))


def _import_map(sheet: Quantities, name: str) -> Imported:
    grid, header, (side, *others) = sheet.grid, sheet.header, sheet.columns
    corner = re.split(r"\s*\\\s*|\s+/\s+|\n", grid.cell(header, side).text, maxsplit=1)
    first = next(((r, c) for r in sheet.rows for c in others if not sheet.is_gap(r, c)), (sheet.rows[0], others[0]))
    titles = [(row, column) for row in range(header) for column in grid.filled(row)]
    # A heading over the columns names their input, and a title at the side names the output.
    over = [(*at, grid.cell(*at).text) for at in titles if at[1] > side and at[0] == header - 1]
    beside = [(*at, grid.cell(*at).text) for at in titles if at[1] <= side]
    for row, column, text in (*((header, side, text) for text in corner), *over, *beside):
        if split_factor(split_heading(text)[1])[0] != 1 or has_factor(text):
            raise grid.error(row, column, "A map's headings take no factor. Remove it, and write the numbers in full.")
    down = _unit(sheet, [(header, side, corner[0])], (sheet.rows[0], side))
    across = _unit(sheet, [(header, side, text) for text in corner[1:]] + over, (header, others[0]))
    output = _unit(sheet, beside, first)
    knots: dict[Fraction, int] = {}
    for column in others:
        if knots.setdefault(sheet.number(header, column, across), column) != column:
            raise grid.error(header, column, "Another column has this input.")
    lines: dict[Fraction, Value] = {}

    def read(row: int) -> None:
        if (knot := sheet.number(row, side, down)) in lines:
            raise grid.error(row, side, "Another row has this input.")
        columns = (column for _, column in sorted(knots.items()))
        lines[knot] = ["-" if sheet.is_gap(row, n) else decimal_text(sheet.number(row, n, output)) for n in columns]

    sheet.each_row(read)
    if len(lines) < 2:
        raise grid.error(header, None, "A map needs at least two rows.")
    entry: dict[str, Value] = {
        "inputs": [down.text or "1", across.text or "1"],
        "output": output.text,
        "rows": [decimal_text(knot) for knot in sorted(lines)],
        "columns": [decimal_text(knot) for knot in sorted(knots)],
        "values": [lines[knot] for knot in sorted(lines)],
    }
    units = [f"in {unit.text}" if unit.text else "without a unit" for unit in (down, across, output)]
    note = "It is read as a map: the first input down its side {}, the second along its top {}, and the output {}."
    notes = (note.format(*units), *sheet.notes(sheet.columns))
    return Imported({"tables": {identifier(name): entry}}, sheet.skipped(sheet.columns, str), notes)


def _unit(sheet: Quantities, headings: list[tuple[int, int, str]], first: tuple[int, int]) -> Unit:
    """The unit typed in the first cell, else one in the brackets of a heading."""
    if (typed := sheet.given(*first).unit).text:
        return typed
    written = ((row, column, split_heading(text)[1]) for row, column, text in headings)
    return next((sheet.numbers.unit(*place) for place in written if is_unit(place[2])), ONE)
