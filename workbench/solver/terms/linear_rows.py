"""Linear constraints as rows of exact numbers. Each row holds wherever its constraint is true."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from workbench.formulas import tree
from workbench.formulas.rigorous.reals import UNITY, ZERO, Rational, in_si, rational
from workbench.study.model import Derived, Study
from workbench.study.problem import EQUALITY_TOLERANCE, Flattener, Scenario, scenarios_of
from workbench.study.stacks import spelt_out

Form = dict[str, Rational]
"""In SI units: the coefficient of each variable's number in its declared unit, and under `CONSTANT` the rest."""
Ranges = Mapping[str, tuple[Fraction, Fraction]]

CONSTANT = ""
_MOST_KEPT = 100_000
"""Coefficients of derived names. A long chain of sums would take quadratic time here, and is linear in the graph."""
_MOST_BITS = 330
"""With so few, no float that is made from a number overflows or underflows."""
_MINUS_ONE, _TOLERANCE = -UNITY, rational(EQUALITY_TOLERANCE)


class NotLinear(Exception):
    """The question is one for the general search."""


class LinearRow(NamedTuple):
    """The sum of the variables times their coefficients stands in the relation to the limit."""

    constraint: str
    scenario: Scenario
    place: int
    """Among the constraint's comparisons."""
    coefficients: Form
    relation: tree.Relation
    limit: Rational
    written: tree.Compare


class Sizes(dict[str, Rational]):
    """How far from zero each variable can be."""

    def __init__(self, ranges: Ranges) -> None:
        super().__init__({CONSTANT: UNITY})
        self._ranges = ranges

    def __missing__(self, name: str) -> Rational:
        low, high = self._ranges[name]
        self[name] = max(-rational(low), rational(high))
        return self[name]


class StudyRows:
    """A study's rows, read when first asked for. Any method may raise `NotLinear`."""

    def __init__(self, study: Study, flattener: Flattener) -> None:
        self.study, self._flattener = spelt_out(study), flattener
        self._rows: dict[str, list[LinearRow] | None] = {}
        self._names: dict[str, Form] = {}
        self._plain = {name for name, each in study.variables.items() if not each.unit.text and not each.discrete}
        self._kept = 0

    def of(self, constraint: str) -> list[LinearRow]:
        if constraint not in self._rows:
            self._rows[constraint] = None
            self._rows[constraint] = list(self._read(constraint))
        if (rows := self._rows[constraint]) is None:
            raise NotLinear
        return rows

    def comparison(self, row: LinearRow) -> tree.Compare:
        """As the assertion engine judges it: an equality has its tolerance."""
        return _comparisons(self._flattener.condition(row.constraint, row.scenario))[row.place]

    def band(self, row: LinearRow, sizes: Mapping[str, Rational]) -> Rational:
        """An equality's tolerance is at most this, where no variable exceeds its size."""
        usual = self.study.constraints[row.constraint].tolerance is None
        if usual and self._count_terms(row.written) == len(row.coefficients) + bool(row.limit):
            # No terms were merged, so the row's own are those that the tolerance is a share of.
            return _TOLERANCE * max(abs(row.limit), *[abs(c) * sizes[name] for name, c in row.coefficients.items()])
        return self.written_band(row, sizes)

    def written_band(self, row: LinearRow, sizes: Mapping[str, Rational]) -> Rational:
        """The same from the tolerance's formula, which takes much longer."""
        tolerance = self.comparison(row).tolerance
        assert tolerance is not None
        return self._largest(tolerance, sizes)

    def costs(self, target: str | Derived, sign: int) -> Form:
        """Of `sign` times the target's number in its unit."""
        node = tree.Name(target) if isinstance(target, str) else target.expression
        unit = self.study.unit_of(target) if isinstance(target, str) else target.unit
        form: Form = {}
        self._add(form, tree.Sum((node, tree.Number(Fraction(0), unit)), (1, -1)), sign / rational(unit.factor))
        return _checked(form)

    def form(self, node: tree.Expression) -> Form:
        form: Form = {}
        self._add(form, node, UNITY)
        return _checked(form)

    def _read(self, constraint: str) -> Iterator[LinearRow]:
        entry = self.study.constraints[constraint]
        for scenario in scenarios_of(self.study, constraint):
            # Writing out the equalities' tolerances takes longer than all the rest, and few of them will be needed.
            condition = entry.expression
            if self.study.cases and self._flattener.copies(scenario):
                condition = self._flattener.condition(constraint, scenario)
            for place, comparison in enumerate(_comparisons(condition)):
                form: Form = {}
                self._add(form, comparison.left, UNITY)
                self._add(form, comparison.right, _MINUS_ONE)
                limit = -form.pop(CONSTANT, ZERO)
                if limit.height_bits() > _MOST_BITS:
                    raise NotLinear
                if form := _checked(form):
                    yield LinearRow(constraint, scenario, place, form, comparison.relation, limit, comparison)

    def _count_terms(self, comparison: tree.Compare) -> int | None:
        """Those other than 0, if each is a number, a variable or their product."""
        count = 0
        for side in (comparison.left, comparison.right):
            for term in side.terms if type(side) is tree.Sum else (side,):
                if type(term) is tree.Negate:
                    term = term.operand
                if type(term) is tree.Product and term.powers == (1, 1):
                    first = term.factors[0]
                    if type(first.operand if type(first) is tree.Negate else first) is tree.Number:
                        term = term.factors[1]
                if type(term) is tree.Number and not term.unit.text:
                    count += bool(term.value)
                elif type(term) is tree.Name and term.id in self._plain:
                    count += 1
                else:
                    return None
        return count

    def _add(self, form: Form, node: tree.Expression, factor: Rational) -> None:
        """Add `factor` times the node's value to the form."""
        if type(node) is tree.Product:
            number, rest = node.factors[0], node.factors[-1]
            if type(number) is not tree.Number or number.unit.text or node.powers != (1, 1):
                return _add_form(form, self._product(node), factor)
            node, factor = rest, factor * rational(number.value)
        if type(node) is tree.Name:
            if (name := node.id) in self._plain:
                form[name] = form[name] + factor if name in form else factor
            else:
                _add_form(form, self._named(name), factor)
        elif type(node) is tree.Sum:
            opposite = -factor
            for term, sign in zip(node.terms, node.signs, strict=True):
                if type(term) is tree.Name and term.id in self._plain and term.id not in form:
                    form[term.id] = factor if sign > 0 else opposite
                else:
                    self._add(form, term, factor if sign > 0 else opposite)
        elif type(node) is tree.Number and not node.unit.pi_power:
            form[CONSTANT] = form.get(CONSTANT, ZERO) + factor * in_si(node.value, node.unit)
        elif type(node) is tree.Negate:
            self._add(form, node.operand, -factor)
        elif type(node) is tree.Product:
            self._add(form, node, factor)
        else:
            raise NotLinear
        return None

    def _product(self, node: tree.Product) -> Form:
        scale, moving = UNITY, None
        for factor, power in zip(node.factors, node.powers, strict=True):
            form = self.form(factor)
            if form.keys() == {CONSTANT}:
                scale *= form[CONSTANT] ** power
            elif moving is None and power > 0:
                moving = form
            else:
                raise NotLinear
        return {CONSTANT: scale} if moving is None else {name: scale * c for name, c in moving.items()}

    def _named(self, name: str) -> Form:
        """Chains of derived names are too long for recursion, so each is read after those that it reads."""
        definitions, waiting = self._flattener.definitions, [name]
        while waiting:
            if (current := waiting.pop()) in self._names:
                continue
            if current not in definitions:
                self._names[current] = self._variable(current)
            elif unread := [
                n for n in tree.names_in(definitions[current]) if n in definitions and n not in self._names
            ]:
                waiting += [current, *unread]
            elif self._kept > _MOST_KEPT:
                raise NotLinear
            else:
                self._names[current] = self.form(definitions[current])
                self._kept += len(self._names[current])
        return self._names[name]

    def _variable(self, name: str) -> Form:
        variable = self.study.variables.get(name)
        if variable is None or variable.discrete or variable.unit.pi_power:
            raise NotLinear
        return {name: rational(variable.unit.factor), CONSTANT: rational(variable.unit.offset)}

    def _largest(self, node: tree.Expression, sizes: Mapping[str, Rational]) -> Rational:
        """A bound on a value's size."""
        if type(node) is tree.Call and node.function in ("abs", "max"):
            return max([self._largest(argument, sizes) for argument in node.arguments])
        if type(node) is tree.Product and node.powers == (1, 1):
            return self._largest(node.factors[0], sizes) * self._largest(node.factors[1], sizes)
        return sum([abs(c) * sizes[name] for name, c in self.form(node).items()], ZERO)


def _add_form(form: Form, part: Form, factor: Rational) -> None:
    for name, c in part.items():
        form[name] = form[name] + factor * c if name in form else factor * c


def _checked(form: Form) -> Form:
    if max(map(fmpq.height_bits, form.values()), default=0) > _MOST_BITS:
        raise NotLinear
    return form if all(form.values()) else {name: c for name, c in form.items() if c}


def _comparisons(condition: tree.Expression) -> list[tree.Compare]:
    if type(condition) is tree.Compare:
        return [condition]
    if type(condition) is tree.And:
        return [comparison for part in condition.parts for comparison in _comparisons(part)]
    raise NotLinear
