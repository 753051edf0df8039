"""The constraint table as CSV or xlsx, in the columns that an import recognises."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path

from workbench import files
from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text
from workbench.formulas.quantity import Unit
from workbench.formulas.unit_text.units import NUMBER
from workbench.overwriting import write_output
from workbench.study.errors import refusal
from workbench.study.model import Constraint, Study

HEADINGS = ("ID", "Name", "Text", "Min", "Max", "Unit", "Formula", "Owner", "Severity")
_WIDTHS = (24, 20, 60, 12, 12, 10, 60, 18, 10)
_NUMBER = re.compile(rf"-?{NUMBER}")


def export_constraints(study: Study, path: Path) -> int:
    """Write the table, in the format that the file's ending names. Returns the number of requirements."""
    rows = [_row(study, constraint) for constraint in study.constraints.values()]
    rows += [{"ID": n, "Text": r.text, "Owner": r.owner, "Severity": r.severity} for n, r in study.unchecked.items()]
    writer = {".csv": _csv, ".xlsx": _xlsx}.get(path.suffix.lower())
    if writer is None:
        raise refusal("", "The file's name must end in .csv or .xlsx.", str(path))
    write_output(path, writer([list(HEADINGS), *([row.get(h, "") for h in HEADINGS] for row in rows)]))
    return len(rows)


def _row(study: Study, constraint: Constraint) -> dict[str, str]:
    row = {"ID": constraint.name, "Text": constraint.text, "Formula": constraint.assertion, "Owner": constraint.owner}
    return row | {"Severity": constraint.severity} | plain_limits(constraint.expression, study.unit_of)


def plain_limits(expression: tree.Expression, unit_of: Callable[[str], Unit]) -> dict[str, str]:
    """Name, Min, Max and Unit, if they say all that the assertion does."""
    cells: dict[str, str] = {}
    for link in expression.parts if isinstance(expression, tree.And) else (expression,):
        match link:
            case tree.Compare(relation, tree.Name(name), tree.Number() as limit) if relation != "==":
                upper = relation[0] == "<"
            case tree.Compare(relation, tree.Number() as limit, tree.Name(name)) if relation != "==":
                upper = relation[0] == ">"
            case _:
                return {}
        role, unit = "Max" if upper else "Min", limit.unit.text or ("" if limit.value else unit_of(name).text)
        if role in cells or cells.setdefault("Name", name) != name or cells.setdefault("Unit", unit) != unit:
            return {}
        cells[role] = ("" if "=" in relation else "< " if upper else "> ") + decimal_text(limit.value)
    return cells


def _csv(rows: list[list[str]]) -> bytes:
    def as_text(value: str) -> str:
        return value if _NUMBER.fullmatch(value) else files.as_sheet_text(value)

    stream = io.StringIO()
    csv.writer(stream).writerows([as_text(value.strip()) for value in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig")


def _xlsx(rows: list[list[str]]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Constraints", "A2"
    for number, row in enumerate(rows, start=1):
        for column, (heading, value) in enumerate(zip(HEADINGS, row, strict=True), start=1):
            exact_number = heading in ("Min", "Max") and _NUMBER.fullmatch(value) and len(value) <= 15
            cell = sheet.cell(
                number, column, float(value) if exact_number else ILLEGAL_CHARACTERS_RE.sub("", value) or None
            )
            if value and not exact_number:
                cell.data_type = "s"
            cell.font, cell.alignment = Font(bold=number == 1), Alignment(vertical="top", wrap_text=True)
    for letter, width in zip("ABCDEFGHI", _WIDTHS, strict=True):
        sheet.column_dimensions[letter].width = width
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()
