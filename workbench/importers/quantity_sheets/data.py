"""A sheet of candidate designs, each checked against a study."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import ONE, Quantity
from workbench.formulas.unit_text.units import convert
from workbench.importers.cell_text.numbers import is_blank
from workbench.importers.quantity_sheets.quantities import Quantities
from workbench.importers.results import identifier
from workbench.study.assertions import assess
from workbench.study.findings import Assessment
from workbench.study.model import Parameter, Study, Variable
from workbench.study.values import quantity_for, with_values


@dataclass(frozen=True, slots=True)
class Candidate:
    row: int
    """From 1, as the sheet shows it."""
    label: str
    assessment: Assessment


@dataclass(frozen=True, slots=True)
class Candidates:
    rows: tuple[Candidate, ...]
    skipped: tuple[str, ...]
    notes: tuple[str, ...]


def check_candidates(sheet: Quantities, study: Study) -> Candidates:
    """Check each row as a design. Columns are headed with the names of variables, or of parameters to replace."""
    sheet.require_headings()
    grid, settable = sheet.grid, dict[str, Parameter | Variable]({**study.parameters, **study.variables})
    folded = {name.casefold(): name for name in settable}
    found: dict[str, int] = {}
    for column in sheet.columns:
        label = identifier(sheet.label(column))
        if (name := label if label in settable else folded.get(label.casefold())) and found.setdefault(
            name, column
        ) != column:
            raise grid.error(sheet.header, column, f"Another column gives {name}.")
    if missing := [name for name in study.variables if name not in found]:
        raise grid.error(sheet.header, None, f"No column is headed {', '.join(missing)}.")
    chosen = {name for name, variable in study.variables.items() if variable.labels}
    units = {name: ONE if name in chosen else sheet.unit(column) for name, column in found.items()}
    titles = next((column for column in sheet.columns if column not in found.values()), None)

    def value(row: int, name: str) -> Quantity:
        try:
            if name in chosen:
                return quantity_for(settable[name], grid.cell(row, found[name]).text, bare=True)
            return convert(sheet.quantity(row, found[name], units[name]), settable[name].unit)
        except FormulaError as error:
            raise grid.error(row, found[name], error.message) from None

    def check(row: int) -> Candidate:
        given = [name for name in found if name in study.variables or not is_blank(grid.cell(row, found[name]))]
        parameters = {name: value(row, name) for name in given if name in study.parameters}
        design = {name: value(row, name) for name in study.variables}
        assessment = assess(with_values(study, parameters) if parameters else study, design)
        return Candidate(row + 1, grid.cell(row, titles).text, assessment)

    assumed = (name for name in found if settable[name].unit.text and not units[name].text)
    notes = (f"The column {name} gives no unit, and is read in {settable[name].unit.text}." for name in assumed)
    rows, used = tuple(sheet.each_row(check)), [*found.values(), *([] if titles is None else [titles])]
    skipped = sheet.skipped(used, lambda _: "it names no variable or parameter.")
    return Candidates(rows, skipped, (*notes, *sheet.notes(used)))


def describe_candidate(candidate: Candidate) -> str:
    assessment = candidate.assessment
    faults = [f"{name} is out of range" for name in assessment.out_of_range]
    faults += [
        f"{n} {'fails' if assessment.findings[n].status == 'fail' else 'gives an error'}" for n in assessment.unmet
    ]
    return "; ".join(faults)
