"""A requirement sheet: each row becomes a constraint on a name or a formula, or a requirement in words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from workbench.editing.entries import unused
from workbench.editing.yaml_text.document import Value
from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text
from workbench.formulas.dimensions import check_condition, check_value
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.unit_text.unit_questions import question_about
from workbench.formulas.unit_text.units import convert
from workbench.importers import columns
from workbench.importers.cell_text.footnotes import without_mark
from workbench.importers.cell_text.headings import LIMIT_ROLES, role_of, spelling
from workbench.importers.cell_text.label_units import split_label
from workbench.importers.cell_text.limit_text import is_limit
from workbench.importers.cell_text.multiples import refuse_factor_in
from workbench.importers.cell_text.numbers import Mark, Numbers, is_blank, is_unit, looks_numeric
from workbench.importers.columns import ColumnLayout
from workbench.importers.grids import Grid
from workbench.importers.requirement_sheets.export import plain_limits
from workbench.importers.requirement_sheets.limits import Limits, RowBound
from workbench.importers.requirement_sheets.names import LimitedNames, name_spelling
from workbench.importers.results import Entries, Imported, identifier
from workbench.importers.rows import body_of, is_total, starts_with_total
from workbench.study.errors import Fault, StudyError
from workbench.study.model import Study
from workbench.study.parsing.fields import collecting

_SEVERITIES = {
    "fatal": "fatal",
    "critical": "",
    "advisory": "advisory",
    "": "",
    "must": "",
    "shall": "",
    "should": "advisory",
}
_SENTENCE = re.compile(r"(?i)\b(?:shall|must|should|will|is|are|be|muss|soll)\b|[.!?。]$|[应须得]|[<>≤≥=]")
_CONDITIONS = re.compile(r"(?:test|operating)?(?:conditions?|mode)|(?:load)?case|symbol|\w*bedingung\w*|\w*条件|工况")
_LETTER_UNITS = frozenset("msgVAWNKJ%")


class _Unusable(Exception):
    """Why a row stays a requirement in words."""


def import_requirements(grid: Grid, layout: ColumnLayout, study: Study, mark: Mark = "") -> Imported:
    """`study` holds the names that exist already. Raises StudyError with every faulty cell."""
    if not has_limits(grid, layout) and "Text" not in layout.columns:
        headings = ", ".join(filter(None, layout.headings[:12]))
        cause = f"No column is headed Text, Min or Max (found: {headings}). Rename the headings, or map them."
        raise grid.error(layout.header, None, cause)
    return _Sheet(grid, layout, study, mark).read()


def has_limits(grid: Grid, layout: ColumnLayout) -> bool:
    """Whether some column can set a limit. One of nominal values does only if they say which way they go."""
    roles = layout.columns
    if roles.keys() & {"Min", "Max", "Limit", "Formula"}:
        return True
    cells = (grid.cell(row, roles.get("Nominal")) for row in range(layout.header + 1, len(grid.rows)))
    paired = roles.keys() & {"Tolerance", "Relation"}
    return "Nominal" in roles and (bool(paired) or any(is_limit(cell.text) for cell in cells))


def refuse_rival_columns(grid: Grid, layout: ColumnLayout, chosen: set[str]) -> None:
    """Refuse two columns with an equal claim to be a limit, unless the user has `chosen` that role's."""
    for role in ("Min", "Max", "Limit"):
        if role in chosen or (own := layout.columns.get(role)) is None:
            continue
        for column, heading in enumerate(layout.headings):
            if column == own or column in {*layout.columns.values(), *grid.hidden_columns}:
                continue
            same, grouped = heading == layout.heading(own), ": " in heading and role_of(heading) == (role, 0)
            if (same or grouped) and not grid.cell(layout.header, column).struck:
                cause = f"Two columns are headed {role}. Rename one of them, choose one, or select a range."
                raise grid.error(layout.header, column, cause)


class _Sheet:
    def __init__(self, grid: Grid, layout: ColumnLayout, study: Study, mark: Mark) -> None:
        self._layout, self._roles = layout, layout.columns
        values, naming = self._columns(*LIMIT_ROLES), (self._columns("ID"), self._columns("Name", "Text"))
        body = body_of(grid, layout, values, naming, fewest_units=2)
        self._grid, self._rows, self._skipped, self._notes = body.grid, body.rows, body.skipped, body.notes
        self._numbers = Numbers(
            body.grid, mark, values, body.rows, lambda row, _: self._text(row, "Name") or self._text(row, "Text")
        )
        self._limits = Limits(body.grid, layout, self._numbers, body.rows, body.units)
        self._names = LimitedNames(study)
        self._ids = dict.fromkeys([*study.constraints, *study.unchecked], "the study")
        self._assertions: dict[int, str] = {}
        self._reasons: dict[int, str] = {}
        self._first_rows: dict[str, int] = {}
        self._doubts: dict[int, str] = {}

    def read(self) -> Imported:
        grid, faults, ids = self._grid, list[Fault](), dict[int, str]()
        for row in self._rows:
            with collecting(faults):
                if self._is_requirement(row):
                    ids[row] = self._identify(row)
        for row in self._in_order(list(ids)):
            with collecting(faults):
                try:
                    self._assertions[row] = self._assertion(row)
                except _Unusable as reason:
                    self._reasons[row] = str(reason)
        if faults:
            raise StudyError(faults)
        if not ids:
            why = f" Left out: {self._skipped[-1]}" if self._skipped else ""
            raise grid.error(self._layout.header, None, f"No requirement stands below these headings.{why}")
        sections = {"variables": self._names.variables, "derived": self._names.derived, **self._entries(ids)}
        skipped = (*self._skipped, *self._limits.skipped.values(), *self._unused_columns())
        hidden = (n for n in self._roles.values() if n in grid.hidden_columns)
        shown = (
            f"{columns.describe_column(grid, self._layout, n)} is hidden, and is read all the same." for n in hidden
        )
        return Imported(sections, skipped, (*self._notes, *shown, *self._numbers.notes()))

    def _columns(self, *roles: str) -> list[int]:
        return [self._roles[role] for role in roles if role in self._roles]

    def _text(self, row: int, role: str) -> str:
        return self._grid.cell(row, self._roles.get(role)).text

    def _formula(self, row: int) -> str:
        cell = self._grid.cell(row, self._roles.get("Formula"))
        return "" if is_blank(cell) else cell.text.removeprefix("=").strip()

    def _unused_columns(self) -> Iterator[str]:
        for column in sorted({n for row in self._rows for n in self._grid.filled(row)} - set(self._roles.values())):
            reason = "it is hidden." if column in self._grid.hidden_columns else ""
            place = columns.describe_column(self._grid, self._layout, column)
            yield f"{place}: {reason or 'it is not mapped to a part of a requirement.'}"

    def _is_requirement(self, row: int) -> bool:
        grid, (identity, label, text) = self._grid, (self._text(row, role) for role in ("ID", "Name", "Text"))
        first, limited = grid.cell(row, next(iter(grid.filled(row)), None)), self._limits.given(row)
        unnumbered = "ID" in self._roles and starts_with_total(label)
        if is_total(identity) or (not identity and (unnumbered or any(map(is_total, (label, text, first.text))))):
            reason = "it is a total."
        elif len(grid.filled(row)) == 1 and limited and not looks_numeric(first):
            reason = "it is a note."
        elif not (text or self._formula(row) or limited or (label and identity)):
            reason = "it has no text and no limit."
        else:
            for column in self._roles.values():
                if fault := grid.cell(row, column).fault:
                    raise grid.error(row, column, fault)
            for column in self._columns("ID", "Name", "Text", "Formula"):
                self._numbers.note(row, column, grid.cell(row, column).remark)
            if is_total(label):
                self._numbers.note(row, self._roles["Name"], "the total is a quantity of its own, and adds up nothing.")
            return True
        self._skipped.append(f"{grid.address(row)}: {reason}")
        return False

    def _identify(self, row: int) -> str:
        name = " ".join(self._text(row, "ID").split())
        if not name:
            name = unused(f"row_{row + 1}", self._ids)
            if "ID" in self._roles:
                self._notes.append(f"{self._grid.address(row)} has no ID, and is named {name}.")
        elif self._grid.cell(row, self._roles["ID"]).repeated:
            name = unused(name, self._ids)
        elif name in self._ids:
            raise self._grid.error(row, self._roles["ID"], f"The ID {quoted(name)} is also in {self._ids[name]}.")
        self._ids[name] = self._grid.address(row)
        return name

    def _in_order(self, rows: list[int]) -> list[int]:
        """Plain limits first. Then each formula's row after those that bring in the names which it reads."""
        reads = {row: self._names_read(row) for row in rows if self._formula(row)}
        spelt = {row: name_spelling(self._label(row)[0]) for row in rows}
        defining = {spelt[row]: row for row in reversed(reads) if spelt[row] and spelt[row] not in reads[row]}
        depth = dict.fromkeys(reads, 1)
        for _ in range(min(len(reads), 50)):
            depth = {
                row: 1 + max((depth[defining[n]] for n in reads[row] if n in defining), default=0) for row in reads
            }
        first = [row for row in rows if row not in reads and spelt[row] not in defining]
        last = [row for row in rows if row not in reads and spelt[row] in defining]
        ordered = sorted(reads, key=lambda row: (depth[row], not self._limits.given(row)))
        return [*first, *ordered, *last]

    def _names_read(self, row: int) -> set[str]:
        try:
            return set(map(name_spelling, tree.names_in(self._names.scope.parse(self._formula(row)))))
        except FormulaError:
            return set()

    def _entries(self, ids: dict[int, str]) -> dict[str, Entries]:
        grid, file, entries = self._grid, Path(self._grid.file).name, {"constraints": Entries(), "unchecked": Entries()}
        for row, name in ids.items():
            text, reason = self._text(row, "Text"), self._reasons.get(row, "")
            fields: dict[str, Value] = {
                "text": text,
                "owner": self._text(row, "Owner"),
                "severity": self._severity(row),
            }
            fields["source"] = f"{file}, {grid.address(row)}" if grid.tabular else file
            if assertion := self._assertions.get(row):
                entries["constraints"][name] = {"assert": assertion, **fields, "doubt": self._doubts.get(row, "")}
                continue
            if reason:
                self._skipped.append(f"{grid.address(row)}: {name} stays unchecked. {reason}")
            text = text or self._text(row, "Name") or self._formula(row) or name
            entries["unchecked"][name] = {**fields, "text": text, "reason": reason}
        return entries

    def _severity(self, row: int) -> str:
        written = self._text(row, "Severity")
        if written.lower() not in _SEVERITIES:
            self._notes.append(f"{self._grid.address(row)}: the severity {quoted(written)} is taken as critical.")
        return _SEVERITIES.get(written.lower(), "")

    def _label(self, row: int) -> tuple[str, str]:
        """What the row limits, and any unit in brackets after it. With no Name column, a short text names it."""
        label = self._text(row, "Name")
        if "Name" not in self._roles and self._grid.tabular and self._limits.given(row):
            text = self._text(row, "Text")
            label = text if len(text.split()) <= 5 and len(text) <= 50 and not _SENTENCE.search(text) else ""
        label = " ".join(without_mark(label).split())
        bare, unit = split_label(label)
        # `Width (W)` and `Height (h)` give a symbol.
        symbol = (
            len(unit) == 1
            and label[-1] == ")"
            and (unit not in _LETTER_UNITS or unit.lower() == bare[0].lower() != "v")
        )
        minimum = unit == "min" and (self._text(row, "Unit") or question_about(unit, bare, heading=True))
        return (bare, unit) if unit and not symbol and not minimum and is_unit(unit) else (label, "")

    def _assertion(self, row: int) -> str:
        (label, bracketed), formula, given = self._label(row), self._formula(row), self._limits.given(row)
        written = ", ".join(f"{role} {self._text(row, role)}" for role in (*given, "Unit") if self._text(row, role))
        if given and not label and not formula:
            raise _Unusable(f"It has limits ({written}) but names no quantity.")
        labelled = self._columns("Name", "Text")[:1]
        if given and label:
            with self._numbers.at(row, labelled[0]):
                refuse_factor_in(label, "Remove it, and write the limits in full.")
        bounds = self._limits.bounds(row, self._numbers.unit(row, labelled[0], bracketed) if bracketed else ONE)
        if formula:
            return self._with_formula(row, label, formula, bounds)
        if given and not bounds:
            raise _Unusable(f"It sets no limit that can be checked ({written}).")
        return self._on_name(row, label, bounds) if bounds else ""

    def _with_formula(self, row: int, label: str, formula: str, bounds: list[RowBound]) -> str:
        """A formula is a condition, or else the value that the row limits."""
        column, scope = self._roles["Formula"], self._names.scope
        limits = ""
        try:
            if self._grid.cell(row, column).exact or re.fullmatch(r"(?i)true|false|[-+]?[\d.,]+", formula):
                return self._without_formula(row, label, bounds, "it holds a result, not a formula.")
            parsed = scope.parse(formula)
            if not tree.is_condition(parsed):
                return self._on_value(row, label, formula, parsed, bounds)
            limits = self._on_name(row, label, bounds) if bounds and label else ""
            check_condition(parsed, scope)
        except FormulaError as error:
            if limits:
                return self._without_formula(row, label, bounds, f"the formula cannot be used yet: {error.message}")
            raise _Unusable(f"Its formula, {formula}, cannot be used yet: {error.message}") from None
        if not limits:
            if bounds:
                self._skipped.append(f"{self._grid.address(row, bounds[0].column)}: the row names no quantity.")
            return formula
        own, stated = (
            plain_limits(each, lambda name: scope.kinds[name].unit) for each in (scope.parse(limits), parsed)
        )
        if not stated or stated["Name"] != own.get("Name"):
            return f"{limits} and ({formula})"
        if stated != own:
            self._skipped.append(f"{self._grid.address(row, column)}: the formula differs from the row's limits.")
        return limits

    def _without_formula(self, row: int, label: str, bounds: list[RowBound], reason: str) -> str:
        self._skipped.append(f"{self._grid.address(row, self._roles['Formula'])}: {reason}")
        if not (bounds and label):
            raise _Unusable(f"Its formula is {self._formula(row)}.")
        return self._on_name(row, label, bounds)

    def _on_value(self, row: int, label: str, formula: str, parsed: tree.Expression, bounds: list[RowBound]) -> str:
        names, name = self._names, self._names.find(label)
        if isinstance(parsed, tree.Name) and bounds and name_spelling(formula) == name_spelling(label):
            return self._on_name(row, label, bounds)
        kind = check_value(parsed, names.scope)[1]
        direct = _written(formula, [(b.relation, b.quantity) for b in bounds])
        if bounds:
            check_condition(names.scope.parse(direct), names.scope)
        if label and not name:
            name = names.add_derived(label, formula, kind, bounds[0].quantity.unit if bounds else ONE)
        if name and names.formula_of(name).replace(" ", "") == formula.replace(" ", ""):
            if not bounds:
                raise _Unusable(f"Its formula defines {name}, and it sets no limit.")
            return self._on_name(row, name, bounds)
        if not bounds:
            raise _Unusable(f"Its formula, {formula}, is a value, and it sets no limit.")
        if name:
            self._notes.append(f"{self._grid.address(row)}: {name} is defined already, so its formula is limited.")
        return direct

    def _on_name(self, row: int, label: str, bounds: list[RowBound]) -> str:
        names, place = self._names, self._grid.address(row)
        if not (name := names.find(label)):
            name = names.add_variable(label, next((b.quantity.unit for b in bounds if b.quantity.unit.text), ONE))
        elif name not in (label, identifier(label)):
            self._notes.append(f"{place}: {quoted(label)} is taken to be {name}.")
        self._compare_conditions(row, name)
        unit = names.scope.kinds[name].unit
        fitted = [(bound.relation, self._fit(row, bound, unit, name)) for bound in bounds]
        numbers = [quantity.to(unit) for _, quantity in fitted]
        if [relation[0] for relation, _ in fitted] == [">", "<"] and numbers[0] > numbers[1]:
            self._notes.append(f"{place}: its Min is above its Max, so nothing can meet it.")
        assertion = _written(name, fitted)
        with self._numbers.at(row, bounds[0].column):
            check_condition(names.scope.parse(assertion), names.scope)
        names.limited(name, numbers)
        return assertion

    def _compare_conditions(self, row: int, name: str) -> None:
        """A data sheet limits one name in several conditions. Taken together, those limits may conflict."""
        if (first := self._first_rows.setdefault(name, row)) == row:
            return
        for column, heading in enumerate(self._layout.headings):
            own, other = (self._grid.cell(each, column).text for each in (row, first))
            if own != other and _CONDITIONS.fullmatch(spelling(heading)):
                self._doubts[row] = (
                    f"{name} is limited for {quoted(own)} here and for {quoted(other)} in {self._grid.address(first)}, "
                    "and one value must meet both. If there are two values, give each its own name."
                )
                return

    def _fit(self, row: int, bound: RowBound, unit: Unit, name: str) -> Quantity:
        quantity = bound.quantity
        try:
            if unit.text and not quantity.unit.text and (quantity.number or unit.offset):
                raise FormulaError("The unit is missing.")
            converted = convert(quantity, unit)
        except FormulaError as error:
            known = f"{name} is already in {unit.text or 'no unit'}."
            raise self._grid.error(row, bound.column, f"{known} {error.message}") from None
        return converted if quantity.unit.pi_power != unit.pi_power and converted.unit is unit else quantity


def _written(value: str, bounds: list[tuple[str, Quantity]]) -> str:
    sides = [(sign, decimal_text(q.number) + (f" [{q.unit.text}]" if q.unit.text else "")) for sign, q in bounds]
    if [sign[0] for sign, _ in sides] == [">", "<"]:
        return f"{sides[0][1]} {sides[0][0].replace('>', '<')} {value} {sides[1][0]} {sides[1][1]}"
    return " and ".join(f"{value} {sign} {limit}" for sign, limit in sides)
