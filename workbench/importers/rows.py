"""Which rows below the headings count: not those that are hidden, withdrawn or totals, nor a row of units."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from workbench.formulas.errors import quoted
from workbench.formulas.full_width import plain_width
from workbench.importers.cell_text.headings import role_of, spelling, split_heading
from workbench.importers.cell_text.multiples import split_factor
from workbench.importers.cell_text.numbers import is_blank, is_unit, looks_numeric
from workbench.importers.columns import ColumnLayout
from workbench.importers.grids import Grid, GridCell

_TOTAL = re.compile(
    r"(?:grand|sub)?totals?|sum|summe|zwischensumme|gesamt(?:summe)?|insgesamt|totale|totaux|итого"
    r"|[合总總小共][计計]|(?:合计|总计)total"
)
_STATUS = re.compile(r"(?:reqif)?(?:foreign|req|requirement|object|lifecycle)?(?:status|state)|状态")
_WITHDRAWN = re.compile(
    r"deleted|removed|obsolete|withdrawn|rejected|cancell?ed|superseded|deprecated|retired|void"
    r"|gelöscht|entfallen|已?(?:删除|作废|废弃|取消)"
)


@dataclass(frozen=True, slots=True)
class BodyRows:
    grid: Grid
    """The sheet, with the struck cells of its body emptied."""
    rows: list[int]
    units: int | None
    """The row of units, if there is one."""
    skipped: list[str]
    notes: list[str]


def below(grid: Grid, layout: ColumnLayout) -> list[int]:
    """The rows below the headings that hold anything, without repeats of the headings."""
    headings = grid.rows[layout.top : layout.header + 1]
    return [
        row for row in range(layout.header + 1, len(grid.rows)) if grid.filled(row) and grid.rows[row] not in headings
    ]


def body_of(
    grid: Grid, layout: ColumnLayout, values: Collection[int], naming: Sequence[Sequence[int]], *, fewest_units: int
) -> BodyRows:
    """Sift the rows below the headings, whose numbers stand in the columns `values`.

    A row is withdrawn if all that it holds in some group of `naming` columns is struck through. The first row may
    give units; if other words stand beside them, it must give at least `fewest_units`.
    """
    skipped = [f"{grid.address(row)}: above the headings." for row in range(layout.top) if grid.filled(row)]
    rows, units = below(grid, layout), None
    if rows[1:] and grid.tabular and _gives_units(grid, rows[0], values, fewest_units):
        units = rows.pop(0)
        if _words_beside(grid, units, values):
            skipped.append(f"{grid.address(units)}: only its units are read.")
    statuses = [column for column, heading in enumerate(layout.headings) if _STATUS.search(spelling(heading))]
    kept, cells = [], list(grid.rows)
    for row in rows:
        if reason := _why_left_out(grid, row, naming, statuses):
            skipped.append(f"{grid.address(row)}: {reason}")
            continue
        _refuse_stray_delimiter(grid, layout, row, rows)
        if struck := [column for column in grid.filled(row) if grid.cell(row, column).struck]:
            skipped += [f"{grid.address(row, n)}: {quoted(grid.cell(row, n).text)} is struck through." for n in struck]
            cells[row] = tuple(GridCell() if cell.struck else cell for cell in cells[row])
        kept.append(row)
    notes = list(grid.notes)
    if folded := [row for row in kept if row in grid.folded_rows]:
        more = f", like {len(folded) - 1} more" if folded[1:] else ""
        notes.append(f"{grid.address(folded[0])}: it is hidden by a filter or a group, and is read all the same{more}.")
    notes += [f"The sheet {quoted(grid.sheet)} is hidden."] if grid.hidden else []
    if grid.tabular:
        _refuse_second_table(grid, layout, kept, values)
    return BodyRows(replace(grid, rows=tuple(cells)), kept, units, skipped, notes)


def is_total(text: str) -> bool:
    """Whether a label is only a word for a sum, such as `Total:` or `Subtotal (frame)`."""
    return text.strip() in ("Σ", "∑") or bool(_TOTAL.fullmatch(spelling(plain_width(text[:100]).partition("(")[0])))


def starts_with_total(text: str) -> bool:
    """Whether a label such as `Total mass` names a sum. One with digits may be a product's name."""
    return bool(re.match(r"(?i)(?:grand |sub-?)?totals?\b|gesamt|[合总小]计", text)) and not re.search(r"\d", text)


def _gives_units(grid: Grid, row: int, values: Collection[int], fewest: int) -> bool:
    cells = [cell for column in values if not is_blank(cell := grid.cell(row, column)) and not cell.repeated]
    cells = [replace(cell, text=split_factor(cell.text)[1] or cell.text) for cell in cells]
    if not cells or any(cell.fault or (looks_numeric(cell) and not re.match(r"1/\D", cell.text)) for cell in cells):
        return False
    if _words_beside(grid, row, values):
        return len(cells) >= fewest and all(is_unit(cell.text) for cell in cells)
    return len(cells) > 1 or is_unit(cells[0].text)


def _words_beside(grid: Grid, row: int, values: Collection[int]) -> bool:
    return not all(_stands_in_unit_row(grid.cell(row, column)) for column in grid.filled(row) if column not in values)


def _refuse_second_table(grid: Grid, layout: ColumnLayout, rows: Sequence[int], values: Collection[int]) -> None:
    """New headings or units part of the way down would be passed over, and their numbers read under the first."""
    numbered = {row for row in rows if any(looks_numeric(grid.cell(row, column)) for column in values)}
    labels = {spelling(split_heading(heading)[0]) for heading in layout.headings} - {""}
    for row, following in pairwise(rows):
        words = [] if row in numbered else [cell.text for n in values if not is_blank(cell := grid.cell(row, n))]
        if not words or (len(grid.filled(row)) == 1 and not is_unit(words[0])):
            continue
        texts = [grid.cell(row, column).text for column in grid.filled(row)]
        if layout.columns:
            headed = sum(bool(role_of(text)) for text in texts) > 1
        else:
            named = any(is_unit(split_heading(word)[1]) or spelling(word) in labels for word in words)
            headed = following in numbered and (named or (len(words) == len(values) and not grid.filled(row - 1)))
        if headed or _gives_units(grid, row, values, fewest=2):
            raise grid.error(row, None, "Other headings or units start here. Select the range of one table.")


def _stands_in_unit_row(cell: GridCell) -> bool:
    dash = not spelling(cell.text)
    return dash or cell.repeated or plain_width(cell.text)[0] in "([" or (role_of(cell.text) or ("",))[0] == "Unit"


def _why_left_out(grid: Grid, row: int, naming: Sequence[Sequence[int]], statuses: Sequence[int]) -> str:
    if row in grid.hidden_rows and row not in grid.folded_rows:
        return "it is hidden. To import it, show it."
    for columns in (*naming, grid.filled(row)):
        if (cells := [cell for column in columns if (cell := grid.cell(row, column))]) and all(c.struck for c in cells):
            return f"{quoted(cells[0].text)} is struck through."
    withdrawn = (grid.cell(row, n).text for n in statuses if _WITHDRAWN.fullmatch(spelling(grid.cell(row, n).text)))
    return next((f"its status is {quoted(status)}." for status in withdrawn), "")


def _refuse_stray_delimiter(grid: Grid, layout: ColumnLayout, row: int, rows: Sequence[int]) -> None:
    """A row of a CSV file with more fields than the headings has had a value split, such as `2,5`."""
    if not grid.fields or grid.fields[row] <= (width := grid.fields[layout.header]):
        return
    cause = f"Put quotes round any value that holds {grid.delimiter!r}."
    if len(grid.rows[row]) > width:
        raise grid.error(row, len(grid.rows[row]) - 1, f"It lies beyond the last heading. {cause}")
    if grid.delimiter == "," and any(grid.fields[other] < grid.fields[row] for other in rows[:100]):
        for column in _split_numbers(grid.rows[row]):
            raise grid.error(row, column, f"The row has more fields than there are headings. {cause}")


def _split_numbers(cells: Sequence[GridCell]) -> Iterator[int]:
    for column, (first, second) in enumerate(pairwise(cells)):
        if first.text[-1:].isdigit() and "." not in first.text and second.text[:1].isdigit():
            yield column
