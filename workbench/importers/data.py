"""Sheets whose columns are quantities: look-up tables, catalogues and candidate designs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from workbench.formulas.decimals import decimal_text
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.units import convert
from workbench.importers import columns
from workbench.importers.grids import Grid
from workbench.importers.numbers import Mark, Numbers, is_blank, looks_numeric, split_heading
from workbench.importers.results import Imported, identifier
from workbench.study.assertions import assess
from workbench.study.editing.document import Value
from workbench.study.errors import Fault, StudyError
from workbench.study.fields import collecting
from workbench.study.findings import Assessment
from workbench.study.model import Parameter, Study, Variable
from workbench.study.sections.data import MAX_ROWS
from workbench.study.values import quantity_for, with_values

_Row = TypeVar("_Row")


class Quantities:
    """Headings, with units in brackets or in the row below, over rows of numbers."""

    def __init__(self, grid: Grid, mark: Mark = "") -> None:
        self.grid, self.header = grid, columns.heading_row(grid)
        if all(looks_numeric(grid.cell(self.header, column)) for column in grid.filled(self.header)):
            raise grid.error(self.header, None, "The sheet needs a row of headings, such as 'Speed (m/s)'.")
        self.rows = list(columns.body(grid, self.header))
        self.columns = sorted({column for row in self.rows for column in grid.filled(row)})
        first = [grid.cell(self.rows[0], column) for column in self.columns] if self.rows else []
        self._units = (
            self.rows.pop(0)
            if self.rows[1:] and not any((looks_numeric(c) and not c.text.startswith("1/")) or c.fault for c in first)
            else None
        )
        if not self.rows:
            raise grid.error(self.header, None, "Nothing stands below these headings.")
        self.numeric = [
            column
            for column in self.columns
            if sum(looks_numeric(cell := grid.cell(row, column)) or bool(cell.fault) for row in self.rows) * 2
            >= len(self.rows)
        ]
        self._numbers = Numbers(grid, mark, self.numeric, self.rows[0])

    def label(self, column: int) -> str:
        return split_heading(self.grid.cell(self.header, column).text)[0]

    def unit(self, column: int) -> Unit:
        """The unit that the headings give, else the one typed in the column's first cell."""
        if self._units is not None and (written := self.grid.cell(self._units, column).text):
            return self._numbers.unit(self._units, column, written[1:-1] if written[0] == "(" else written)
        if bracketed := split_heading(self.grid.cell(self.header, column).text)[1]:
            return self._numbers.unit(self.header, column, bracketed)
        return self._numbers.quantity(self.rows[0], column).unit

    def quantity(self, row: int, column: int, unit: Unit) -> Quantity:
        given = self._numbers.quantity(row, column)
        try:
            return convert(given, unit) if unit.text else given
        except FormulaError as error:
            raise self.grid.error(row, column, error.message) from None

    def number(self, row: int, column: int, unit: Unit) -> Fraction:
        quantity = self.quantity(row, column, unit)
        if quantity.unit.text and not unit.text:
            raise self.grid.error(row, column, "It has a unit, and its column has none. Put the unit in the heading.")
        return quantity.to(unit)

    def each_row(self, read: Callable[[int], _Row]) -> list[_Row]:
        """Read every row, and report all their faults together."""
        if len(self.rows) > MAX_ROWS:
            raise self.grid.error(self.rows[MAX_ROWS], None, f"The limit is {MAX_ROWS} rows.")
        faults: list[Fault] = []
        results = []
        for row in self.rows:
            with collecting(faults):
                results.append(read(row))
        if faults:
            raise StudyError(faults)
        return results

    def skipped(self, used: list[int], reason: str) -> tuple[str, ...]:
        unused = (columns.describe_column(self.grid, self.header, n) for n in self.columns if n not in used)
        return (*columns.above(self.grid, self.header), *(f"{column}: {reason}" for column in unused))


def import_table(sheet: Quantities, name: str, chosen: tuple[int, int] | None = None) -> Imported:
    """`chosen` are the columns of the input and the output: by default, the first two that hold numbers."""
    used = list(chosen or sheet.numeric[:2])
    if len(set(used)) < 2 or len(sheet.rows) < 2:
        raise sheet.grid.error(sheet.header, None, "A table needs two columns of numbers, and at least two rows.")
    units = [sheet.unit(column) for column in used]
    points: dict[Fraction, Fraction] = {}

    def read(row: int) -> None:
        x, y = (sheet.number(row, column, unit) for column, unit in zip(used, units, strict=True))
        if points.setdefault(x, y) != y:
            raise sheet.grid.error(row, used[0], f"The input {decimal_text(x)} stands twice, with different outputs.")

    sheet.each_row(read)
    entry: dict[str, Value] = {
        "text": f"{sheet.label(used[1])} against {sheet.label(used[0])}",
        "input": units[0].text,
        "output": units[1].text,
        "points": [[decimal_text(x), decimal_text(y)] for x, y in sorted(points.items())],
    }
    return Imported({"tables": {identifier(name): entry}}, sheet.skipped(used, "a table has one input and one output."))


def import_catalogue(sheet: Quantities, name: str, labels: int | None = None) -> Imported:
    """The column `labels`, by default the first, names the items. Each other column of numbers is an attribute."""
    grid, named = sheet.grid, sheet.columns[0] if labels is None else labels
    attributes: dict[str, int] = {}
    for column in (column for column in sheet.numeric if column != named):
        if attributes.setdefault(identifier(sheet.label(column)), column) != column:
            raise grid.error(sheet.header, column, "Another column has this heading.")
    if not attributes:
        raise grid.error(sheet.header, None, "A catalogue needs a column of names and at least one of numbers.")
    units = {attribute: sheet.unit(column) for attribute, column in attributes.items()}
    items: dict[str, Value] = {}

    def read(row: int) -> None:
        label = " ".join(grid.cell(row, named).text.split())
        if not label or label in items:
            raise grid.error(row, named, f"{quoted(label)} stands twice." if label else "The item has no name.")
        items[label] = {key: decimal_text(sheet.number(row, column, units[key])) for key, column in attributes.items()}

    sheet.each_row(read)
    entry: dict[str, Value] = {"units": {key: unit.text or "1" for key, unit in units.items()}, "items": items}
    skipped = sheet.skipped([named, *attributes.values()], "it does not hold numbers.")
    return Imported({"catalogues": {identifier(name): entry}}, skipped)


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
    return Candidates(
        tuple(sheet.each_row(check)),
        sheet.skipped([*found.values(), *([] if titles is None else [titles])], "it names no variable or parameter."),
        tuple(f"The column {name} gives no unit, and is read in {settable[name].unit.text}." for name in assumed),
    )


def describe_candidate(candidate: Candidate) -> str:
    assessment = candidate.assessment
    faults = [f"{name} is out of range" for name in assessment.out_of_range]
    faults += [
        f"{n} {'fails' if assessment.findings[n].status == 'fail' else 'gives an error'}" for n in assessment.unmet
    ]
    return "; ".join(faults)
