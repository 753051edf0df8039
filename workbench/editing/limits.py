"""The number that places a constraint's boundary, and the value of it that puts the boundary through a point."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.editing import entries
from workbench.editing.families import families_of, set_member_fields
from workbench.editing.spreadsheets.sheets import Libraries
from workbench.editing.typed_text import split_quantity
from workbench.editing.yaml_text.document import EditError, StudyText, text_of
from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text, simplest_between
from workbench.formulas.errors import FormulaError
from workbench.formulas.parser import tokens
from workbench.formulas.quantity import ONE, Unit
from workbench.formulas.tree import Compare, Expression, Name, Number
from workbench.study.assertions import measure
from workbench.study.model import Derived, Study
from workbench.study.parsing.assembly import scope_of
from workbench.study.values import with_values

Point = Mapping[str, Fraction]
"""A number for every variable, and for any parameter that is an axis of the plot."""


@dataclass(frozen=True, slots=True)
class Limit:
    """A parameter or a literal number on which one comparison of a constraint depends."""

    study: Study
    constraint: str
    comparison: Compare
    node: Number | Name
    offset: float = 0.0
    """The gap between the sides at the drawn boundary, which is not 0 if a case or a tolerance places it."""

    @property
    def label(self) -> str:
        if isinstance(self.node, Name):
            return self.node.id
        family = self.study.family_of("constraints", self.constraint)
        return f"the limit of {family.members[self.constraint] if family else self.constraint}"

    @property
    def unit(self) -> Unit:
        return self.study.unit_of(self.node.id) if isinstance(self.node, Name) else self.node.unit

    @property
    def value(self) -> Fraction:
        return self.study.parameters[self.node.id].value if isinstance(self.node, Name) else self.node.value

    def through(self, point: Point, beside: Sequence[Point]) -> Fraction | None:
        """The shortest decimal that puts the boundary about as near to `point` as the points beside it are."""
        if (exact := self._solve(point)) is None:
            return None
        shifts = [abs(other - exact) for other in map(self._solve, beside) if other is not None]
        room = max([abs(exact) * 1e-9, *shifts])
        return simplest_between(exact - room, exact + room)

    def applied(self, value: Fraction) -> Study:
        if isinstance(self.node, Name):
            return with_values(self.study, {self.node.id: value})
        constraint = self.study.constraints[self.constraint]
        moved = replace(constraint, expression=self._with_literal(constraint.expression, value))
        return replace(self.study, constraints={**self.study.constraints, self.constraint: moved})

    def written(self, document: StudyText, value: Fraction, libraries: Libraries | None = None) -> StudyText:
        """Change that one number in the study's text. In a family's formula, it is every member's."""
        known = families_of(document, libraries)
        section, name = (
            ("parameters", self.node.id) if isinstance(self.node, Name) else ("constraints", self.constraint)
        )
        if (key := known.key_of(section, name)) is None:
            raise EditError(f"{name} belongs to a library. Open that file to change it.")
        members = known.fields(section, key)
        fields = members.get(name) or entries.entries_of(document, section)[key]
        if isinstance(self.node, Name):
            unit = self.unit.text if split_quantity(text_of(fields.get("value")))[1] else ""
            return set_member_fields(known, section, name, {"value": f"{decimal_text(value)} {unit}".strip()})
        text, family = text_of(fields.get("assert")), self.study.family_of(section, name)
        try:
            formula = scope_of(self.study).read(text, family.bindings[name] if family else None)
        except FormulaError:
            formula = None
        if formula is None or formula.text != self.study.constraints[name].assertion:
            raise EditError(f"{name} was edited during the drag.")
        start = (formula.member.written_span(self.node.span) if formula.member else self.node.span)[0]
        end = next(token.span[1] for token in tokens(text) if token.kind == "number" and token.span[0] >= start)
        brackets = "(" * text[start:end].count("(")
        changed = {"assert": text[:start] + brackets + decimal_text(value) + text[end:]}
        if any(own.get("assert") != fields.get("assert") for own in members.values()):
            return set_member_fields(known, section, name, changed)
        return entries.set_fields(document, section, key, changed)

    def _solve(self, point: Point) -> float | None:
        """The secant method. The gap is linear in most limits, and then one step is exact."""
        a = float(self.value)
        b = a + (abs(a) / 16 or 1)
        gap_a, gap_b = self._gap(point, a), self._gap(point, b)
        for _ in range(20):
            if gap_a is None or gap_b is None or gap_a == gap_b:
                return None
            a, b, gap_a = b, b - gap_b * (b - a) / (gap_b - gap_a), gap_b
            if not math.isfinite(b):
                return None
            if abs(b - a) <= 1e-10 * max(abs(b), abs(float(self.value))):
                return b
            gap_b = self._gap(point, b)
        return None

    def _gap(self, point: Point, value: float) -> float | None:
        if isinstance(self.node, Name):
            gap = _gap(self.study, self.comparison, {**point, self.node.id: Fraction(value)})
        else:
            gap = _gap(self.study, self._with_literal(self.comparison, Fraction(value)), point)
        return None if gap is None else gap - self.offset

    def _with_literal(self, expression: Expression, value: Fraction) -> Expression:
        def change(node: Expression) -> Expression:
            return replace(node, value=value) if isinstance(node, Number) and node.span == self.node.span else node

        return tree.rewrite(expression, change)


def limit_at(study: Study, constraint: str, point: Point, steps: tuple[Point, ...]) -> Limit:
    """The limit of the boundary that passes near a point. `steps` are points a pixel away along each axis."""
    entry = study.constraints[constraint]

    def pixels_away(comparison: Compare) -> float:
        here, nearby = _gap(study, comparison, point), [_gap(study, comparison, step) for step in steps]
        slope = math.hypot(*(gap - here for gap in nearby if gap is not None)) if here is not None else 0
        return abs(here or 0) / slope if slope else math.inf

    comparison = min((node for node in tree.walk(entry.expression) if isinstance(node, Compare)), key=pixels_away)
    node = next((node for node in _candidates(study, comparison) if _settable(study, node, point)), None)
    if not isinstance(node, Number | Name):
        raise EditError(f"{constraint} has no number or parameter as its limit. Edit its formula instead.")
    reads = set(study.reads(constraint))
    varied = [study.tolerances, study.settings, *(case.values for case in study.cases.values())]
    worst_case = any(not reads.isdisjoint(names) for names in varied)
    return Limit(study, constraint, comparison, node, (_gap(study, comparison, point) or 0.0) if worst_case else 0.0)


def _candidates(study: Study, comparison: Compare) -> Iterator[Expression]:
    """A whole side; then a factor of a side that no variable moves; then a term of either side."""
    sides = (comparison.right, comparison.left)
    yield from sides
    for side in sides:
        if isinstance(side, tree.Product) and study.variables.keys().isdisjoint(study.closure(tree.names_in(side))):
            yield from sorted(side.factors, key=lambda factor: isinstance(factor, Number))
    for side in sides:
        if isinstance(side, tree.Sum):
            yield from side.terms


def _settable(study: Study, node: Expression, point: Point) -> bool:
    if isinstance(node, Name):
        return node.id in study.parameters and node.id not in point
    # A number that comes from an index, or from a function's body, has no text of its own.
    return isinstance(node, Number) and node.span[0] < node.span[1]


def _gap(study: Study, comparison: Expression, point: Point) -> float | None:
    """The left side less the right, in SI units."""
    difference = tree.Sum(tree.children(comparison)[:2], (1, -1))
    parameters = {name: value for name, value in point.items() if name in study.parameters}
    design = {name: value for name, value in point.items() if name in study.variables}
    gap = measure(with_values(study, parameters), design, Derived(name="", formula="", expression=difference, unit=ONE))
    return gap if gap is not None and math.isfinite(gap) else None
