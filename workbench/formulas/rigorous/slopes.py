"""Enclose a formula's value and its partial derivatives over a box, for proving a worst case.

Intervals are pairs of floats rounded outward, and Arb encloses the functions at their ends. At a corner, as in
`abs`, a slope holds both one-sided derivatives, which is all that monotonicity and the mean value theorem need.
Across a jump it is `ANY`, so finite slopes prove that the value is continuous.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce

from flint import arb, fmpq

from workbench.formulas import tree
from workbench.formulas.built_in_formulas import formula_of, template
from workbench.formulas.functions import FUNCTIONS, BuiltIn
from workbench.formulas.quantity import Unit
from workbench.formulas.rigorous import reals
from workbench.formulas.tables import Table, extent
from workbench.formulas.tree import Expression

Bounds = tuple[float, float]
ANY: Bounds = (-math.inf, math.inf)
_ZERO: Bounds = (0.0, 0.0)
_UNIT: Bounds = (1.0, 1.0)
_MINUS: Bounds = (-1.0, -1.0)


class MaybeUndefined(Exception):
    """The formula may have no value somewhere in the box."""


@dataclass(frozen=True, slots=True)
class Enclosure:
    """Bounds in SI units that hold a value, and its slopes, at every point of a box. It is defined throughout."""

    bounds: Bounds
    slopes: Mapping[str, Bounds] = field(default_factory=dict)
    """By each direction of the box that the value depends on."""
    exact: reals.Real | None = field(default=None, compare=False)
    """The value, if it is one number that can be held exactly. It settles a step, or the end of a table."""


def bounds_of(value: reals.Real) -> Bounds:
    """Floats around a value, rounded outward, or `ANY` if it is not finite. An exact float is both ends."""
    ball = reals.ball(value)
    if not ball.is_finite():
        return ANY
    low, high = float(ball.lower()), float(ball.upper())
    return (low, high) if low == high and ball == low else _outward(low, high)


def add(first: Bounds, second: Bounds) -> Bounds:
    """Encloses the sums, rounded outward."""
    low, high = first[0] + second[0], first[1] + second[1]
    # A floating-point sum that gives 0 is exact.
    return _outward(low, high, exact_low=not low, exact_high=not high)


def multiply(first: Bounds, second: Bounds) -> Bounds:
    """Encloses the products, rounded outward. Zero times an infinite end is zero."""
    ends = [_outward(x * y, x * y) if x and y else _ZERO for x in first for y in second]
    return min(end[0] for end in ends), max(end[1] for end in ends)


class Encloser:
    """`lookup` gives each name's enclosure, or raises MaybeUndefined."""

    def __init__(self, lookup: Callable[[str], Enclosure]) -> None:
        self._lookup = lookup

    def truth(self, node: Expression) -> bool | None:
        """True or False if the condition is that throughout the box."""
        if isinstance(node, tree.Not):
            return None if (truth := self.truth(node.operand)) is None else not truth
        if isinstance(node, tree.And | tree.Or):
            decisive, truths = isinstance(node, tree.Or), [self.truth(part) for part in node.parts]
            return decisive if decisive in truths else None if None in truths else not decisive
        assert isinstance(node, tree.Compare)
        try:
            low, high = self.value(room(node)).bounds
        except MaybeUndefined:
            return None
        if "=" in node.relation:
            return True if low >= 0 else False if high < 0 else None
        return True if low > 0 else False if high <= 0 else None

    def value(self, node: Expression) -> Enclosure:
        """Raises MaybeUndefined unless the formula is proved to have a value throughout the box."""
        match node:
            case tree.Name(name):
                return self._lookup(name)
            case tree.Number(number, unit):
                return _known(reals.in_si(number, unit))
            case tree.Pi():
                return _known(reals.times_pi(reals.UNITY, 1))
            case tree.Attribute(variable, _, values):
                index = self._lookup(variable).bounds[0]
                if not 0 <= index < len(values) or index % 1:
                    raise MaybeUndefined
                return self.value(tree.Number(values[int(index)].number, values[int(index)].unit))
            case tree.Negate(operand):
                return _negate(self.value(operand))
            case tree.Sum(terms, signs):
                parts = [self.value(t) if s > 0 else _negate(self.value(t)) for t, s in zip(terms, signs, strict=True)]
                if all(part.exact is not None for part in parts):
                    return _known(reduce(reals.add, (part.exact for part in parts)))
                return _chain(reduce(add, (part.bounds for part in parts)), *((part, _UNIT) for part in parts))
            case tree.Product(factors, powers):
                return reduce(_times, (_whole_power(self.value(f), p) for f, p in zip(factors, powers, strict=True)))
            case tree.Power(base, exponent):
                return _power(self.value(base), self.value(exponent))
            case tree.Call(function, arguments):
                return _call(FUNCTIONS[function], [self.value(argument) for argument in arguments])
            case tree.If():
                return self._branch(node)
        assert isinstance(node, tree.Lookup)
        return _look_up(node.table, [self.value(argument) for argument in node.arguments])

    def _branch(self, node: tree.If) -> Enclosure:
        if (truth := self.truth(node.condition)) is not None:
            return self.value(node.then if truth else node.otherwise)
        # Enclosing the comparisons shows that the condition is defined, and which directions can flip it.
        tests = [self.value(room(part)) for part in tree.walk(node.condition) if isinstance(part, tree.Compare)]
        both = _either([self.value(node.then), self.value(node.otherwise)])
        return Enclosure(both.bounds, {**both.slopes, **{name: ANY for test in tests for name in test.slopes}})


def room(comparison: tree.Compare) -> Expression:
    """A formula that is positive where the comparison holds, and 0 on its limit."""
    left, right = comparison.left, comparison.right
    if comparison.relation == "==":
        gap = tree.Call("abs", (tree.Sum((left, right), (1, -1)),))
        return tree.Sum((comparison.tolerance or tree.Number(Fraction(0)), gap), (1, -1))
    return tree.Sum((right, left) if comparison.relation[0] == "<" else (left, right), (1, -1))


def _outward(low: float, high: float, exact_low: bool = False, exact_high: bool = False) -> Bounds:
    if math.isnan(low) or math.isnan(high):
        return ANY
    return low if exact_low else math.nextafter(low, -math.inf), high if exact_high else math.nextafter(high, math.inf)


def _known(value: reals.Real) -> Enclosure:
    return Enclosure(bounds_of(value), exact=None if type(value) is arb else value)


def _hull(*parts: Bounds) -> Bounds:
    return min(part[0] for part in parts), max(part[1] for part in parts)


def _chain(bounds: Bounds, *operands: tuple[Enclosure, Bounds]) -> Enclosure:
    """The chain rule, given the result's derivative by each operand."""
    slopes: dict[str, Bounds] = {}
    for operand, derivative in operands:
        for name, slope in operand.slopes.items():
            term = slope if derivative == _UNIT else multiply(slope, derivative)
            slopes[name] = add(slopes[name], term) if name in slopes else term
    return Enclosure(bounds, slopes)


def _negate(x: Enclosure) -> Enclosure:
    slopes = {name: (-high, -low) for name, (low, high) in x.slopes.items()}
    return Enclosure((-x.bounds[1], -x.bounds[0]), slopes, None if x.exact is None else reals.negate(x.exact))


def _times(x: Enclosure, y: Enclosure) -> Enclosure:
    if x.exact is not None and y.exact is not None:
        return _known(reals.multiply(x.exact, y.exact))
    return _chain(multiply(x.bounds, y.bounds), (x, y.bounds), (y, x.bounds))


def _either(parts: list[Enclosure]) -> Enclosure:
    """A continuous function that equals one of the parts at each point."""
    names = dict.fromkeys(name for part in parts for name in part.slopes)
    slopes = {name: _hull(*(part.slopes.get(name, _ZERO) for part in parts)) for name in names}
    return Enclosure(_hull(*(part.bounds for part in parts)), slopes)


def _largest(parts: list[Enclosure]) -> Enclosure:
    floor = max(part.bounds[0] for part in parts)
    contenders = [part for part in parts if part.bounds[1] >= floor]
    if all(part.exact == contenders[0].exact is not None for part in contenders):
        return contenders[0]
    either = _either(contenders)
    return Enclosure((floor, either.bounds[1]), either.slopes)


def _at_ends(function: Callable[[reals.Ball], reals.Ball], bounds: Bounds) -> Bounds:
    """The range of a monotonic function."""
    return _hull(*(bounds_of(function(arb(end))) for end in bounds))


def _raised(bounds: Bounds, exponent: int) -> Bounds:
    if exponent in (0, 1):
        return bounds if exponent else _UNIT
    if not bounds[0] <= 0 <= bounds[1]:
        return _at_ends(lambda x: x**exponent, bounds)
    if exponent < 0:
        raise MaybeUndefined
    return _hull(_ZERO, _at_ends(lambda x: x**exponent, bounds))


def _whole_power(x: Enclosure, exponent: int) -> Enclosure:
    if exponent in (0, 1):
        return x if exponent else _known(reals.UNITY)
    if x.exact:
        return _known(reals.whole_power(x.exact, exponent))
    derivative = multiply(bounds_of(arb(exponent)), _raised(x.bounds, exponent - 1))
    return _chain(_raised(x.bounds, exponent), (x, derivative))


def _power(base: Enclosure, exponent: Enclosure) -> Enclosure:
    low, high = exponent.bounds
    if low == high and low.is_integer():
        return _whole_power(base, int(low))
    if base.bounds[0] == 0 and low > 0:
        return _power_from_zero(base, exponent)
    return _smooth(FUNCTIONS["exp"], _times(exponent, _smooth(FUNCTIONS["ln"], base)))


def _power_from_zero(base: Enclosure, exponent: Enclosure) -> Enclosure:
    """For a base that reaches down to 0, where it has no logarithm, and a positive exponent."""

    def most(powers: Bounds) -> float:
        top = base.bounds[1]
        return _at_ends(lambda power: arb(top) ** power, powers)[1] if top else 0.0

    lowered = add(exponent.bounds, _MINUS)
    slope = multiply(exponent.bounds, (0.0, most(lowered) if lowered[0] > 0 else math.inf))
    return _chain((0.0, most(exponent.bounds)), (base, slope), (exponent, ANY))


def _wave(bounds: Bounds, function: str) -> Bounds:
    """The range of sin or cos: its values at the ends, and any crest or trough between them."""
    if not bounds[1] - bounds[0] < 7:
        return (-1.0, 1.0)
    turns = [arb(end) / arb.pi() - (0.5 if function == "sin" else 0) for end in bounds]
    first, last = math.ceil(bounds_of(turns[0])[0]), math.floor(bounds_of(turns[1])[1])
    peaks = [_MINUS if turn % 2 else _UNIT for turn in range(first, min(last, first + 1) + 1)]
    return _hull(_at_ends(lambda x: getattr(x, function)(), bounds), *peaks)


def _call(function: BuiltIn, parts: list[Enclosure]) -> Enclosure:
    x = parts[0]
    match function.name:
        case "max":
            return _largest(parts)
        case "min":
            return _negate(_largest([_negate(part) for part in parts]))
        case "abs":
            size = _largest([x, _negate(x)])
            return Enclosure((max(size.bounds[0], 0.0), size.bounds[1]), size.slopes, size.exact)
        case "floor":
            steps = _at_ends(arb.floor, x.bounds)
            if type(x.exact) is fmpq:
                return _known(reals.rational(Fraction(math.floor(reals.to_fraction(x.exact)))))
            return _known(fmpq(int(steps[0]))) if steps[0] == steps[1] else _chain(steps, (x, ANY))
    if not function.pole and not function.between and function.arb:
        return _smooth(function, x)
    inner = _over(function, parts)
    if function.pole and (pole := inner.value(template(function.pole)).bounds)[0] <= 0 <= pole[1]:
        raise MaybeUndefined
    if function.arb:
        found = _smooth(function, x)
    elif not function.charts:
        found = inner.value(template(formula_of(function, len(parts))))
    elif chart := next((formula for test, formula in function.charts if inner.truth(template(test))), None):
        found = inner.value(template(chart))
    else:
        found = _chain(ANY, *((part, ANY) for part in parts))
    if not function.between:
        return found
    least, most = (inner.value(template(limit)).bounds for limit in function.between)
    return replace(found, bounds=(max(found.bounds[0], least[0]), min(found.bounds[1], most[1])))


def _over(function: BuiltIn, parts: Sequence[Enclosure]) -> Encloser:
    """For a function's own formulas."""
    return Encloser(dict(zip(function.names(len(parts)), parts, strict=True)).__getitem__)


def _smooth(function: BuiltIn, x: Enclosure) -> Enclosure:
    """A function that Arb knows, over an interval that holds no pole."""
    bounds = low, high = x.bounds
    if function.domain and not function.domain.holds(low, high):
        raise MaybeUndefined
    if x.exact is not None and (exact := reals.exact_function(function, x.exact)) is not None:
        return _known(exact)
    if function.trend == "wave":
        values = _wave(bounds, function.arb)
    else:
        sizes = (max(low, -high, 0.0), max(-low, high))
        values = _at_ends(getattr(arb, function.arb), sizes if function.trend == "even" else bounds)
    if not x.slopes:
        return Enclosure(values)
    try:
        slope = _over(function, [Enclosure(bounds)]).value(template(function.slopes[0])).bounds
    except MaybeUndefined:
        # It stands upright at the end of its domain.
        slope = {"rising": (0.0, math.inf), "falling": (-math.inf, 0.0)}.get(function.trend, ANY)
    return _chain(values, (x, slope))


def _look_up(table: Table, parts: Sequence[Enclosure]) -> Enclosure:
    box = [_in_unit(part, axis.unit) for part, axis in zip(parts, table.axes, strict=True)]

    def values(of: Table) -> list[reals.Real]:
        if (ends := extent(of, box)) is None:
            raise MaybeUndefined
        return [reals.in_si(end, of.output_unit) for end in ends]

    least, most = values(table)
    if least == most:
        return _known(least)
    operands = []
    for number, (part, axis, (low, high)) in enumerate(zip(parts, table.axes, box, strict=True)):
        if part.slopes and (slope := table.slopes[number]):
            operands.append((part, _hull(*map(bounds_of, values(slope)))))
        elif part.slopes and axis.station(low) != axis.station(high):
            operands.append((part, ANY))
    return _chain((bounds_of(least)[0], bounds_of(most)[1]), *operands)


def _in_unit(x: Enclosure, unit: Unit) -> tuple[Fraction, Fraction]:
    """Encloses a value's number in a unit, exactly if it can."""
    if not all(map(math.isfinite, x.bounds)):
        raise MaybeUndefined
    ends = [reals.rational(Fraction(end)) for end in x.bounds] if x.exact is None else [x.exact] * 2
    low, high = (
        reals.to_fraction(number) if type(number) is fmpq else Fraction(bounds_of(number)[side])
        for side, number in enumerate(reals.from_si(end, unit) for end in ends)
    )
    return low, high
