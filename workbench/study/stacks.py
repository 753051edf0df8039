"""Statistical stacks: constraints whose tolerances add up by the root sum of squares.

`g <= 0` holds by RSS when `g + sqrt(Σ (∂g/∂x · t)²) <= 0` at the middle of every band, with `t` each band's half-width.
That is written out here as a formula over further derived names, so it is checked and proved like any other.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial

from workbench.formulas import tree
from workbench.formulas.derivatives import derivative
from workbench.formulas.tree import Call, Compare, Expression, Name, Number, Power, Product, Sum
from workbench.study.limits import limit_is_left, middles_of, with_comparisons
from workbench.study.model import Derived, Study, Unknown
from workbench.study.tolerances import deviate, stated

_MIDDLE = "#middle"
_ZERO = Number(Fraction(0))
_REACH = 100
"""Widths of an unknown's range. A shift by one tolerance that is larger than this counts as undefined."""


def comparisons_of(condition: Expression) -> list[Compare]:
    """The comparisons that a condition joins, without those inside its values."""
    if isinstance(condition, Compare):
        return [condition]
    return [each for part in tree.children(condition) for each in comparisons_of(part)]


def spelt_out(study: Study) -> Study:
    """The study with each root sum of squares written into its constraint, whose `stack` is then `none`."""
    return study.remembered(_spelt_out) or study


def own_name(name: str) -> str:
    """The study's name for an unknown that was copied to the middle of the bands."""
    return name.removesuffix(_MIDDLE)


def _spelt_out(study: Study) -> Study | None:
    stacked = [name for name, entry in study.constraints.items() if entry.stack == "rss"]
    stacked = [name for name in stacked if not study.needs_simulator(name)] if study.tolerances else []
    if not stacked:
        return None
    shifts = _Shifts(
        study, study.closure(n for name in stacked for n in tree.names_in(study.constraints[name].expression))
    )
    constraints = dict(study.constraints)
    for name in stacked:
        entry = constraints[name]
        sources = [read for read in study.reads(name) if read in study.tolerances]
        expression = with_comparisons(entry.expression, partial(shifts.widened, sources), middles_of(entry.expression))
        constraints[name] = replace(entry, expression=expression, stack="none")
    return replace(study, constraints=constraints, derived=shifts.derived, unknowns=shifts.unknowns)


class _Shifts:
    """Each value at the middle of the bands, `play#middle`, and its shift by each half-width, `play#housing`."""

    def __init__(self, study: Study, names: tuple[str, ...]) -> None:
        self._study = study
        self.derived, self.unknowns = dict(study.derived), dict(study.unknowns)
        self._sources: dict[str, dict[str, None]] = {}
        """For each name, the toleranced ones that it rests on."""
        for name in names:
            found = {n: None for read in study.inputs_of(name) for n in self._sources.get(read, ())}
            if found or name in study.tolerances:
                self._sources[name] = found or {name: None}
        for name, sources in self._sources.items():
            if name in study.tolerances:
                self._toleranced(name)
            elif name in study.unknowns:
                self._unknown(study.unknowns[name], sources)
            else:
                middle = self._at_middle(study.derived[name].expression)
                self._add(name + _MIDDLE, middle)
                for source in sources:
                    self._add(f"{name}{_MIDDLE}/{source}", self._shift(middle, source) or _ZERO)

    def widened(self, sources: list[str], node: Compare, middles: set[Expression]) -> Expression:
        """The comparison with the spread counted against it, on the side of its value."""
        left, right = self._at_middle(node.left), self._at_middle(node.right)
        shifts = [shift for source in sources if (shift := self._shift(Sum((left, right), (1, -1)), source))]
        if shifts:
            squares = tuple(Power(shift, Number(Fraction(2))) for shift in shifts)
            spread = Call("sqrt", (Sum(squares, (1,) * len(squares)),)) if shifts[1:] else Call("abs", (shifts[0],))
            sign = 1 if node.relation[0] == "<" else -1
            if limit_is_left(self._study, node, middles):
                return replace(node, left=left, right=Sum((right, spread), (1, -sign)))
            left = Sum((left, spread), (1, sign))
        return replace(node, left=left, right=right)

    def _toleranced(self, name: str) -> None:
        tolerance, value = self._study.tolerances[name], Name(stated(name))
        self._add(value.id, Name(name))
        self._add(name + _MIDDLE, deviate(self._study, name, value, tolerance.middle) if tolerance.middle else value)
        if tolerance.relative:
            shift: Expression = Product((value, Number(tolerance.half_width)), (1, 1))
        else:
            shift = Number(tolerance.half_width, self._study.unit_of(name).difference)
        self._add(f"{name}{_MIDDLE}/{name}", shift)

    def _unknown(self, unknown: Unknown, sources: Mapping[str, None]) -> None:
        """Its shift keeps the equation true to first order, so that is one more unknown, with a linear equation."""
        name, equation = unknown.name + _MIDDLE, self._at_middle(unknown.expression)
        assert isinstance(equation, Compare)
        self.unknowns[name] = replace(unknown, name=name, expression=equation)
        reach = _REACH * (unknown.high - unknown.low)
        for source in sources:
            left, right = (self._shift(side, source) or _ZERO for side in (equation.left, equation.right))
            self.unknowns[f"{name}/{source}"] = Unknown(
                name=f"{name}/{source}",
                low=-reach,
                high=reach,
                unit=unknown.unit.difference,
                equation=f"the shift of {unknown.name} with {source}",
                expression=Compare("==", left, right),
            )

    def _add(self, name: str, expression: Expression) -> None:
        self.derived[name] = Derived(name=name, formula="", expression=expression)

    def _at_middle(self, expression: Expression) -> Expression:
        return tree.rewrite(
            expression, lambda n: Name(n.id + _MIDDLE) if isinstance(n, Name) and n.id in self._sources else n
        )

    def _shift(self, expression: Expression, source: str) -> Expression | None:
        return derivative(
            expression, lambda n: Name(f"{n}/{source}") if source in self._sources.get(own_name(n), ()) else None
        )
