"""A design's results as a workbook, with the parameters, tables and catalogues that they rest on."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest

from workbench.negotiation.menu import Menu
from workbench.negotiation.wording import moves_of, remarks_on, size_words
from workbench.reports.document import Block, Callout, Table, words_of
from workbench.reports.requirements import origin_words
from workbench.reports.results import label_of
from workbench.reports.subject import ReportFacts
from workbench.reports.verdict import opening
from workbench.study.assertions import Measured
from workbench.study.data_grids import data_grids
from workbench.study.model import Design, Study
from workbench.study.results import results_of

Cell = str | float | Fraction | None
Sheet = list[Sequence[Cell]]
_WRAPPED = {"Answer": (110, 24), "Ways out": (5, 44, 20)}
"""The sheets of prose, and the widths of their first columns."""
_WIDE = {"Consequence": 70, "Identifier": 30}


def report_xlsx(subject: ReportFacts, title: str) -> bytes:
    """It opens as a report does, and the ways out and the results follow."""
    study, menu = subject.study, subject.snapshot.menu
    answer: Sheet = [_Heading([title]), []]
    for block in opening(subject):
        answer += _cells_of(block)
        answer.append([])
    results = _results(study, subject.design, origin_words(subject), subject.measured)
    return _workbook({"Answer": answer, "Ways out": list(_ways_out(study, menu)) if menu else [], **results})


def results_xlsx(study: Study, design: Design, heading: str, measured: Measured | None = None) -> bytes:
    """`heading` says whose design this is. Numbers are numbers, and users' text is never a formula."""
    return _workbook(_results(study, design, heading, measured))


def _cells_of(block: Block) -> Sheet:
    if isinstance(block, Callout):
        return [(_Heading if line.style == "lead" else tuple)([line.words]) for line in block.lines]
    if not isinstance(block, Table):
        return [list(words_of([block]))]
    rows = [[" ".join(words_of(cell)) for cell in each.cells] for each in block.rows]
    return [_Heading(title for title, _ in block.columns), *rows] if block.titled else [[": ".join(r)] for r in rows]


def _results(study: Study, design: Design, heading: str, measured: Measured | None) -> dict[str, Sheet]:
    cases = [study.label(case, "cases") for case in study.cases]
    parameters: Sheet = [_Heading(["Name", "Unit", "Value", *cases, "Identifier"])]
    for name, parameter in study.parameters.items():
        varied = (
            case.values[name].to(parameter.unit) if name in case.values else None for case in study.cases.values()
        )
        parameters.append([study.label(name), parameter.unit.text, parameter.value, *varied, name])
    data: Sheet = []
    for grid in data_grids(study):
        data += [_Heading([study.label(grid.name), grid.about]), _Heading(grid.headings), *grid.rows, []]
    found = results_of(study, design, measured)
    titles = ["Name", "Kind", "Unit", "Nominal" if cases else "Value", *cases, "Status", "Identifier"]
    lines = zip(found.lines, found.grid()[1:], strict=True)
    rows = ([label_of(study, line), *cells[1:], line.name] for line, cells in lines)
    return {
        "Results": [[heading], [], _Heading(titles), *rows],
        "Parameters": parameters,
        "Tables and catalogues": data,
    }


def _ways_out(study: Study, menu: Menu) -> Iterator[Sequence[Cell]]:
    cost = [f"Cost [{study.cost.unit.text}]".removesuffix(" []")] if study.cost else []
    yield _Heading(
        ["No.", "Way out", "Owner", "From", "Just enough", "To", "Unit", "Size", *cost, "Consequence", "Identifier"]
    )
    for number, option in enumerate(menu.options, 1):
        given, titles, owners = moves_of(study, option)
        remarks = " ".join(words for words, _ in remarks_on(study, menu, option))
        for line, (title, owner) in enumerate(zip(titles, owners, strict=True)):
            numbers: list[Cell] = [None] * 5
            for each in (terms := given[line : line + 1]):
                numbers = [each.before, each.smallest, each.recommended, each.unit, size_words(study, each)]
            paid = [option.recommended.cost if option.recommended and not line else None] * len(cost)
            keys = ", ".join(each.term.key for each in terms or option.concessions)
            yield [Fraction(number), title, owner, *numbers, *paid, "" if line else remarks, keys]


class _Heading(tuple[Cell, ...]):
    pass


def _workbook(sheets: dict[str, Sheet]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        if not rows[1:]:
            continue
        sheet, widths = book.create_sheet(title), _widths(title, rows)
        for column, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(number, column)
                if isinstance(value, str) and value:
                    cell.value, cell.data_type = ILLEGAL_CHARACTERS_RE.sub("", value), "s"
                elif isinstance(value, float | Fraction) and math.isfinite(value):
                    cell.value = float(value)
                if isinstance(row, _Heading):
                    cell.font = Font(name=cell.font.name, size=cell.font.size, bold=True)
                if title in _WRAPPED:
                    cell.alignment = Alignment(wrap_text=True, horizontal="left", vertical="top")
            if title in _WRAPPED:
                # Not every program fits a row to its wrapped text on opening.
                lines = [len(each) / width for each, width in zip(row, widths, strict=False) if isinstance(each, str)]
                sheet.row_dimensions[number].height = min(400, 15 * math.ceil(max([1, *(1.1 * n for n in lines)])))
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _widths(title: str, rows: Sheet) -> list[int]:
    """In characters, for each column."""
    widths = [*_WRAPPED.get(title, (32,))]
    widths += [14] * (max(map(len, rows)) - len(widths))
    headings = next(row for row in rows if isinstance(row, _Heading))
    return [_WIDE.get(str(heading), width) for width, heading in zip_longest(widths, headings)]
