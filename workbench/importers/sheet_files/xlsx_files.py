"""The sheets of a workbook as grids of what they show: with number formats, styled text and hidden parts."""

from __future__ import annotations

import datetime
import io
import re
import warnings
from dataclasses import replace
from typing import Any

from workbench.formulas.errors import quoted
from workbench.importers.grids import MAX_COLUMNS, Grid, GridCell, require_within_limits, rows_of, tidy
from workbench.importers.sheet_files.excel_files import require_xlsx
from workbench.importers.sheet_files.number_formats import formatted
from workbench.importers.sheet_files.styled_text import Run, Style, as_shown, cell_of
from workbench.study.errors import StudyError, refusal

# The letters that only undo a format's division by a thousand, a million or a billion.
_MULTIPLES = {1: ("k", "K", "thousand", "Tsd.", "千"), 2: ("M", "m", "MM", "mn", "million", "Mio."), 3: ("B", "bn")}
_ALIGNMENTS: dict[str | None, Style] = {"superscript": "raised", "subscript": "lowered"}


def read_xlsx(content: bytes, file: str) -> list[Grid]:
    """Every worksheet, hidden or not."""
    import openpyxl

    require_xlsx(content, file)
    try:
        with warnings.catch_warnings(action="ignore"):
            values = openpyxl.load_workbook(io.BytesIO(content), data_only=True, rich_text=True)
            formulas = openpyxl.load_workbook(io.BytesIO(content))
        return [_grid(file, sheet, formulas[sheet.title]) for sheet in values.worksheets]
    except StudyError:
        raise
    except Exception as error:  # openpyxl lets the errors of its zip and XML readers through
        raise refusal("", f"This is not a readable xlsx workbook ({error}).", file) from None


def _grid(file: str, values: Any, formulas: Any) -> Grid:
    # iter_rows would walk every cell that was ever formatted, which can be a million rows.
    cells = {
        (row - 1, column - 1): _commented(_cell(values.cell(row, column), written), written.comment)
        for (row, column), written in formulas._cells.items()
        if written.value is not None
    }
    height = max((row for row, _ in cells), default=-1) + 1
    width = max((column for _, column in cells), default=-1) + 1
    require_within_limits(file, height, width)
    for merged in values.merged_cells.ranges:  # a value merged down a column belongs to each row
        top, left = merged.min_row - 1, merged.min_col - 1
        if first := cells.get((top, left)):
            first = cells[top, left] = replace(first, span=merged.max_col - left)
            below = range(top + 1, min(merged.max_row, height))
            cells |= dict.fromkeys(((row, left) for row in below), replace(first, repeated=True, remark=""))
    blank = GridCell()
    rows = rows_of(file, ([cells.get((r, c), blank) for c in range(width)] for r in range(height)))
    grid = Grid(file, values.title, rows, hidden=values.sheet_state != "visible", notes=_unread_strikes(values))
    return _with_hidden(grid, values)


def _with_hidden(grid: Grid, sheet: Any) -> Grid:
    from openpyxl.utils import range_boundaries

    rows = {n - 1: row for n, row in sheet.row_dimensions.items() if row.hidden or row.height == 0}
    filters = (sheet.auto_filter, *(table.autoFilter for table in sheet.tables.values()))
    spans = [range_boundaries(each.ref) for each in filters if each and each.ref and each.filterColumn]
    folded = (
        n for n, row in rows.items() if row.outlineLevel or any((s[1] or 1) <= n < (s[3] or n + 1) for s in spans)
    )
    hidden = (each for each in sheet.column_dimensions.values() if (each.hidden or each.width == 0) and each.min)
    columns = frozenset(n for each in hidden for n in range(each.min - 1, min(each.max, MAX_COLUMNS)))
    return replace(grid, hidden_rows=frozenset(rows), folded_rows=frozenset(folded), hidden_columns=columns)


def _unread_strikes(sheet: Any) -> tuple[str, ...]:
    return tuple(
        f"sheet {quoted(sheet.title)}: a rule may strike through cells in {area.sqref}. They are read as not struck."
        for area in sheet.conditional_formatting
        if any(rule.dxf and rule.dxf.font and rule.dxf.font.strike for rule in area.rules)
    )


def _commented(cell: GridCell, comment: Any) -> GridCell:
    return replace(cell, remark=f"its comment is not read. {cell.remark}".strip()) if comment else cell


def _cell(cell: Any, written: Any) -> GridCell:
    value, struck = cell.value, bool(written.font.strike)
    if value is None:
        if written.data_type == "f" and cell.data_type not in ("s", "str"):
            fault = "Its formula has never been calculated. Open the workbook, save it and import it again."
            return GridCell(fault=fault, struck=struck)
        return GridCell()
    if cell.data_type == "e":
        return GridCell(str(value), fault=f"It holds the error {value}.", struck=struck)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        fault = "It holds a date or a time. Retype it in a cell formatted as a number or text."
        return GridCell(str(value), fault=fault, date=True, struck=struck)
    if isinstance(value, list):  # a part without a font of its own has the cell's
        return cell_of(_run(str(part), getattr(part, "font", None) or written.font) for part in value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return GridCell(tidy(as_shown(str(value), written.font.name)), struck=struck)
    return replace(_number(value, cell.number_format), struck=struck)


def _run(text: str, font: Any) -> Run:
    shown = as_shown(text, font.rFont if hasattr(font, "rFont") else font.name)
    return Run(shown, "struck" if font.strike else _ALIGNMENTS.get(font.vertAlign, "plain"))


def _number(value: float, number_format: str) -> GridCell:
    shown = formatted(value, number_format)
    if shown.split:
        return GridCell(shown.text)
    number, after, remark = shown.number, shown.after, ""
    if shown.thousands:
        multiple, _, unit = after.partition(" ")
        if re.sub("[€$£]", "", multiple) in _MULTIPLES.get(shown.thousands, ()):
            number, after = number.scaleb(3 * shown.thousands), re.sub("[^€$£]", "", multiple) or unit
        else:
            remark = f"it holds {value:.15g}, and its format shows {shown.text}. It is read as shown."
    figures = f"{number.normalize():f}" if abs(number.adjusted()) < 20 else str(number)
    gap = " " if after else ""
    return GridCell(shown.text, f"{shown.before}{figures}{gap}{after}", remark=remark)
