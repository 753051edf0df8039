"""A requirement sheet: each row becomes a constraint on a name, or a requirement in words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from workbench.formulas.decimals import decimal_text, round_to
from workbench.formulas.dimensions import Scope, check_condition
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.kinds import kind_of_unit
from workbench.formulas.parser import parse
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.units import convert
from workbench.importers import columns
from workbench.importers.columns import Layout
from workbench.importers.grids import Grid
from workbench.importers.numbers import Mark, Numbers, is_blank, split_heading
from workbench.importers.results import Entries, Imported, identifier
from workbench.study.assembly import scope_of
from workbench.study.editing.document import Value
from workbench.study.editing.entries import unused
from workbench.study.errors import Fault, StudyError
from workbench.study.fields import collecting
from workbench.study.model import Study

_LIMITS = ("Min", "Max", "Limit")
_RELATION = re.compile(r"(<=|>=|[<>≤≥⩽⩾=]|max\.?|min\.?)?\s*(.*)", re.DOTALL | re.IGNORECASE)
_MEANS = {"≤": "<=", "⩽": "<=", "max": "<=", "≥": ">=", "⩾": ">=", "min": ">=", "=": "=="}
_OPEN = re.compile(r"tb[dcr]|\?+", re.IGNORECASE)
_SEVERITIES = {
    "fatal": "fatal",
    "critical": "",
    "advisory": "advisory",
    "": "",
    "must": "",
    "shall": "",
    "should": "advisory",
}
_WIDENING = 10


@dataclass(frozen=True, slots=True)
class _Limit:
    relation: str
    quantity: Quantity
    column: int


@dataclass
class _NewVariable:
    unit: Unit
    label: str
    limits: list[Fraction] = field(default_factory=list)


def import_requirements(grid: Grid, layout: Layout, study: Study, mark: Mark = "") -> Imported:
    """`study` holds the names that exist already. Raises StudyError with every faulty cell."""
    roles = layout.columns
    if not roles.keys() & {"Text", "Formula", *_LIMITS}:
        headings = ", ".join(cell.text for cell in grid.rows[layout.header][:12])
        cause = f"No column is headed Text, Min or Max (found: {headings}). Rename the headings, or map them."
        raise grid.error(layout.header, None, cause)
    for role in roles.keys() & _LIMITS:
        twins = [n for n, cell in enumerate(grid.rows[layout.header]) if cell == grid.cell(layout.header, roles[role])]
        if len(twins) > 1 and twins[1] not in roles.values() and twins[0] == roles[role]:
            raise grid.error(layout.header, twins[1], f"Two columns are headed {role}. Rename one of them.")
    return _Sheet(grid, layout, study, mark).read()


class _Sheet:
    def __init__(self, grid: Grid, layout: Layout, study: Study, mark: Mark) -> None:
        self._grid, self._header, self._roles, self._study = grid, layout.header, layout.columns, study
        self._numbers = Numbers(grid, mark, [self._roles[r] for r in _LIMITS if r in self._roles], layout.header + 1)
        self._scope: Scope = scope_of(study)
        self._names = {_spelling(name): name for name in self._scope.kinds}
        self._taken = {*self._scope.kinds, *study.variables, *study.tables}
        self._variables: dict[str, _NewVariable] = {}
        self._ids = dict.fromkeys([*study.constraints, *study.unchecked], "the study")
        self._constraints: Entries = {}
        self._unchecked: Entries = {}
        self._skipped = columns.above(grid, layout.header)
        self._notes: list[str] = []

    def read(self) -> Imported:
        grid, faults = self._grid, list[Fault]()
        rows = list(columns.body(grid, self._header))
        # A formula may read a name that a later row brings in.
        for row in sorted(rows, key=lambda row: bool(self._text(row, "Formula")) and not self._has_limit(row)):
            with collecting(faults):
                self._row(row)
        if faults:
            raise StudyError(faults)
        if not self._constraints and not self._unchecked:
            raise grid.error(self._header, None, "No requirement stands below these headings.")
        for column in sorted({column for row in rows for column in grid.filled(row)} - set(self._roles.values())):
            self._skipped.append(
                f"{columns.describe_column(grid, self._header, column)}: it is not mapped to a part of a requirement."
            )
        variables = {name: _variable_entry(name, variable) for name, variable in self._variables.items()}
        sections = {"variables": variables, "constraints": self._constraints, "unchecked": self._unchecked}
        return Imported(sections, tuple(self._skipped), tuple(self._notes))

    def _text(self, row: int, role: str) -> str:
        return self._grid.cell(row, self._roles.get(role)).text

    def _has_limit(self, row: int) -> bool:
        return not all(is_blank(self._grid.cell(row, self._roles.get(role))) for role in _LIMITS)

    def _row(self, row: int) -> None:
        grid, label, text, formula = self._grid, *(self._text(row, role) for role in ("Name", "Text", "Formula"))
        for column in self._roles.values():
            if fault := grid.cell(row, column).fault:
                raise grid.error(row, column, fault)
        if not (text or formula or self._has_limit(row) or (label and self._text(row, "ID"))):
            self._skipped.append(f"{grid.address(row)}: it has no text and no limit.")
            return
        name = self._identify(row)
        if any(grid.cell(row, column).struck for column in self._roles.values()):
            self._notes.append(f"{grid.address(row)}: {name} is struck through. If it was withdrawn, delete it.")
        fields: dict[str, Value] = {"text": text, "owner": self._text(row, "Owner"), "severity": self._severity(row)}
        fields["source"] = f"{Path(grid.file).name}, {grid.address(row)}" if grid.tabular else Path(grid.file).name
        assertion = reason = ""
        if self._has_limit(row) and not label:
            written = (f"{role} {self._text(row, role)}" for role in (*_LIMITS, "Unit") if self._text(row, role))
            reason = f"It has limits ({', '.join(written)}) but names no quantity."
        elif limits := [limit for role in _LIMITS if (limit := self._limit(row, role))]:
            assertion = self._assertion(row, label, limits)
        elif formula:
            try:
                check_condition(parse(formula, self._study.tables), self._scope)
                assertion = formula
            except FormulaError as error:
                reason = f"Its formula, {formula}, cannot be used yet: {error.message}"
        if assertion:
            self._constraints[name] = {"assert": assertion, **fields}
            return
        if reason:
            self._skipped.append(f"{grid.address(row)}: {name} stays unchecked. {reason}")
        self._unchecked[name] = {**fields, "text": text or label or formula or name, "reason": reason}

    def _identify(self, row: int) -> str:
        name = " ".join(self._text(row, "ID").split())
        if not name:
            name = unused(f"row_{row + 1}", self._ids)
            if "ID" in self._roles:
                self._notes.append(f"{self._grid.address(row)} has no ID, and is named {name}.")
        elif name in self._ids:
            raise self._grid.error(row, self._roles["ID"], f"The ID {quoted(name)} is also in {self._ids[name]}.")
        self._ids[name] = self._grid.address(row)
        return name

    def _severity(self, row: int) -> str:
        written = self._text(row, "Severity")
        if written.lower() not in _SEVERITIES:
            self._notes.append(f"{self._grid.address(row)}: the severity {quoted(written)} is taken as critical.")
        return _SEVERITIES.get(written.lower(), "")

    def _limit(self, row: int, role: str) -> _Limit | None:
        grid, column = self._grid, self._roles.get(role)
        if column is None or is_blank(cell := grid.cell(row, column)):
            return None
        if _OPEN.fullmatch(cell.text):
            self._skipped.append(f"{grid.address(row, column)}: the limit is still open ({cell.text}).")
            return None
        written, number = _RELATION.findall(cell.text)[0]
        usual = {"Min": ">=", "Max": "<="}.get(role, "")
        relation = _MEANS.get(written.lower().rstrip("."), written) or usual
        if not relation:
            raise grid.error(row, column, "Say which way the limit goes, as in ≤ 5 or ≥ 5.")
        if usual and relation[0] != usual[0]:
            raise grid.error(row, column, f"{quoted(cell.text)} does not fit the column {role}.")
        quantity, unit = self._numbers.quantity(row, column, number), self._unit(row, column)
        if quantity.unit.text and unit.text:
            self._fit(row, column, quantity, unit)
        return _Limit(relation, quantity if quantity.unit.text else replace(quantity, unit=unit), column)

    def _unit(self, row: int, column: int) -> Unit:
        """From the Unit column, else from brackets in the limit's heading."""
        if written := self._text(row, "Unit"):
            return self._numbers.unit(row, self._roles["Unit"], written)
        bracketed = split_heading(self._grid.cell(self._header, column).text)[1]
        return self._numbers.unit(self._header, column, bracketed) if bracketed else ONE

    def _fit(self, row: int, column: int, quantity: Quantity, unit: Unit, name: str = "") -> Quantity:
        try:
            if unit.text and not quantity.unit.text and (quantity.number or unit.offset):
                raise FormulaError("The unit is missing.")
            converted = convert(quantity, unit)
        except FormulaError as error:
            known = f"{name} is already in {unit.text or 'no unit'}. " if name else ""
            raise self._grid.error(row, column, known + error.message) from None
        return converted if quantity.unit.pi_power != unit.pi_power and converted.unit is unit else quantity

    def _assertion(self, row: int, label: str, limits: list[_Limit]) -> str:
        unit = next((limit.quantity.unit for limit in limits if limit.quantity.unit.text), ONE)
        name = self._name(row, label, unit)
        unit = self._scope.kinds[name].unit
        literals, numbers = [], []
        for limit in limits:
            quantity = self._fit(row, limit.column, limit.quantity, unit, name)
            numbers.append(quantity.to(unit))
            literals.append(decimal_text(quantity.number) + (f" [{quantity.unit.text}]" if quantity.unit.text else ""))
        relations = [limit.relation for limit in limits]
        assertion = " and ".join(
            f"{name} {relation} {text}" for relation, text in zip(relations, literals, strict=True)
        )
        if [relation[0] for relation in relations] == [">", "<"]:
            assertion = f"{literals[0]} {relations[0].replace('>', '<')} {name} {relations[1]} {literals[1]}"
            if numbers[0] > numbers[1]:
                self._notes.append(f"{self._grid.address(row)}: its Min is above its Max, so nothing can meet it.")
        try:
            check_condition(parse(assertion), self._scope)
        except FormulaError as error:
            raise self._grid.error(row, limits[0].column, error.message) from None
        if name in self._variables:
            self._variables[name].limits += numbers
        return assertion

    def _name(self, row: int, label: str, unit: Unit) -> str:
        if label in self._scope.kinds:
            return label
        if (name := self._names.get(_spelling(label))) is None:
            name = self._names[_spelling(label)] = unused(identifier(label), self._taken)
            self._taken.add(name)
            self._variables[name] = _NewVariable(unit, label)
            self._scope.kinds[name] = kind_of_unit(unit, name)
        elif identifier(label) != name:
            self._notes.append(f"{self._grid.address(row)}: {quoted(label)} is taken to be {name}.")
        return name


def _spelling(label: str) -> str:
    """`Wall thickness` is `wall_thickness`, but a symbol such as `D` is not `d`."""
    spelling = re.sub(r"[\s_]+", "_", label.strip())
    return spelling.casefold() if len(spelling) > 2 else spelling


def _variable_entry(name: str, variable: _NewVariable) -> dict[str, Value]:
    """A range so wide that it cannot be the cause of a conflict among the limits."""
    unit, limits = variable.unit, variable.limits
    reach = _WIDENING * (max(map(abs, limits)) or 1)
    low = round_to(min(limits) - reach, 1, "down") if min(limits) <= 0 or unit.offset else Fraction(0)
    if unit.offset and min(limits) > (absolute_zero := -unit.offset / unit.factor):
        low = max(low, absolute_zero)
    return {
        "unit": unit.text,
        "range": [decimal_text(low), decimal_text(round_to(max(limits) + reach, 1, "up"))],
        "text": variable.label if variable.label != name else "",
        "review": "The range was guessed from the imported limits.",
    }
