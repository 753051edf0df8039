"""A design's results as a workbook, with the parameters, tables and catalogues that they rest on."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from workbench.study.assertions import Measured
from workbench.study.data_grids import data_grids
from workbench.study.model import Design, Study
from workbench.study.results import results_of

Cell = str | float | Fraction | None


def results_xlsx(study: Study, design: Design, heading: str, measured: Measured | None = None) -> bytes:
    """`heading` says whose design this is. Numbers are numbers, and users' text is never a formula."""
    parameters: list[list[Cell]] = [["Name", "Unit", "Value", *study.cases]]
    for name, parameter in study.parameters.items():
        varied = (
            case.values[name].to(parameter.unit) if name in case.values else None for case in study.cases.values()
        )
        parameters.append([name, parameter.unit.text, parameter.value, *varied])
    data: list[Sequence[Cell]] = []
    for grid in data_grids(study):
        data += [_Heading([grid.name, grid.about]), _Heading(grid.headings), *grid.rows, []]
    first, *rows = results_of(study, design, measured).grid()
    sheets = {
        "Results": [[heading], [], _Heading(first), *rows],
        "Parameters": [_Heading(parameters[0]), *parameters[1:]],
        "Tables and catalogues": data,
    }
    return _workbook({title: content for title, content in sheets.items() if content[1:]})


class _Heading(tuple[Cell, ...]):
    pass


def _workbook(sheets: dict[str, Iterable[Sequence[Cell]]]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.column_dimensions["A"].width, sheet.sheet_format.defaultColWidth = 32, 14
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(number, column)
                if isinstance(value, str) and value:
                    cell.value, cell.data_type = ILLEGAL_CHARACTERS_RE.sub("", value), "s"
                elif isinstance(value, float | Fraction) and math.isfinite(value):
                    cell.value = float(value)
                if isinstance(row, _Heading):
                    cell.font = Font(bold=True)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
