"""Enclose a formula's value and its partial derivatives over a box, for proving a worst case.

Intervals are pairs of floats rounded outward, and Arb encloses the functions at their ends. At a corner, as in
`abs`, a slope holds both one-sided derivatives, which is all that monotonicity and the mean value theorem need.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce

from flint import arb

from workbench.formulas import reals, tree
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
    bounds: Bounds
    slopes: Mapping[str, Bounds] = field(default_factory=dict)
    """By each direction of the box that the value depends on."""


def bounds_of(value: reals.Real) -> Bounds:
    ball = reals.ball(value)
    if not ball.is_finite():
        return ANY
    low, high = float(ball.lower()), float(ball.upper())
    return (low, high) if low == high and ball == low else _outward(low, high)


def add(first: Bounds, second: Bounds) -> Bounds:
    low, high = first[0] + second[0], first[1] + second[1]
    # A floating-point sum that gives 0 is exact.
    return _outward(low, high, exact_low=not low, exact_high=not high)


def multiply(first: Bounds, second: Bounds) -> Bounds:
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
        match node:
            case tree.Name(name):
                return self._lookup(name)
            case tree.Number(number, unit):
                return Enclosure(bounds_of(reals.in_si(number, unit)))
            case tree.Pi():
                return Enclosure(bounds_of(arb.pi()))
            case tree.Attribute(variable, _, values):
                index = self._lookup(variable).bounds[0]
                if not 0 <= index < len(values) or index % 1:
                    raise MaybeUndefined
                return self.value(tree.Number(values[int(index)].number, values[int(index)].unit))
            case tree.Negate(operand):
                return _negate(self.value(operand))
            case tree.Sum(terms, signs):
                parts = [self.value(t) if s > 0 else _negate(self.value(t)) for t, s in zip(terms, signs, strict=True)]
                return _chain(reduce(add, (part.bounds for part in parts)), *((part, _UNIT) for part in parts))
            case tree.Product(factors, powers):
                return reduce(_times, (_whole_power(self.value(f), p) for f, p in zip(factors, powers, strict=True)))
            case tree.Power(base, exponent):
                return _power(self.value(base), self.value(exponent))
            case tree.Call("min" | "max" as function, arguments):
                parts = [self.value(argument) for argument in arguments]
                return _largest(parts) if function == "max" else _negate(_largest([_negate(p) for p in parts]))
            case tree.Call(function, (argument,)):
                return _function(function, self.value(argument))
            case tree.If():
                return self._branch(node)
        assert isinstance(node, tree.Lookup)
        return self._interpolate(node)

    def _branch(self, node: tree.If) -> Enclosure:
        if (truth := self.truth(node.condition)) is not None:
            return self.value(node.then if truth else node.otherwise)
        # Enclosing the comparisons shows that the condition is defined, and which directions can flip it.
        tests = [self.value(room(part)) for part in tree.walk(node.condition) if isinstance(part, tree.Compare)]
        both = _either([self.value(node.then), self.value(node.otherwise)])
        return Enclosure(both.bounds, {**both.slopes, **{name: ANY for test in tests for name in test.slopes}})

    def _interpolate(self, node: tree.Lookup) -> Enclosure:
        table, (low, high) = node.table, self.value(node.argument).bounds
        knots = [bounds_of(reals.in_si(x, table.input_unit)) for x, _ in table.points]
        if low < knots[0][1] or high > knots[-1][0]:
            raise MaybeUndefined
        reached = [index for index in range(len(knots) - 1) if knots[index][0] <= high and knots[index + 1][1] >= low]
        return _either([self.value(tree.segment(node, index)) for index in reached])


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
    return Enclosure((-x.bounds[1], -x.bounds[0]), {name: (-high, -low) for name, (low, high) in x.slopes.items()})


def _times(x: Enclosure, y: Enclosure) -> Enclosure:
    return _chain(multiply(x.bounds, y.bounds), (x, y.bounds), (y, x.bounds))


def _either(parts: list[Enclosure]) -> Enclosure:
    """A continuous function that equals one of the parts at each point."""
    names = dict.fromkeys(name for part in parts for name in part.slopes)
    slopes = {name: _hull(*(part.slopes.get(name, _ZERO) for part in parts)) for name in names}
    return Enclosure(_hull(*(part.bounds for part in parts)), slopes)


def _largest(parts: list[Enclosure]) -> Enclosure:
    floor = max(part.bounds[0] for part in parts)
    contenders = _either([part for part in parts if part.bounds[1] >= floor])
    return Enclosure((floor, contenders.bounds[1]), contenders.slopes)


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
        return x if exponent else Enclosure(_UNIT)
    derivative = multiply(bounds_of(arb(exponent)), _raised(x.bounds, exponent - 1))
    return _chain(_raised(x.bounds, exponent), (x, derivative))


def _power(base: Enclosure, exponent: Enclosure) -> Enclosure:
    low, high = exponent.bounds
    if low == high and low.is_integer():
        return _whole_power(base, int(low))
    return _function("exp", _times(exponent, _function("ln", base)))


def _wave(bounds: Bounds, function: str) -> Bounds:
    """The range of sin or cos: its values at the ends, and any crest or trough between them."""
    if not bounds[1] - bounds[0] < 7:
        return (-1.0, 1.0)
    turns = [arb(end) / arb.pi() - (0.5 if function == "sin" else 0) for end in bounds]
    first, last = math.ceil(bounds_of(turns[0])[0]), math.floor(bounds_of(turns[1])[1])
    peaks = [_MINUS if turn % 2 else _UNIT for turn in range(first, min(last, first + 1) + 1)]
    return _hull(_at_ends(lambda x: getattr(x, function)(), bounds), *peaks)


def _function(function: str, x: Enclosure) -> Enclosure:
    bounds = low, high = x.bounds
    if function == "abs":
        size = _largest([x, _negate(x)])
        return Enclosure((max(size.bounds[0], 0.0), size.bounds[1]), size.slopes)
    if function in ("floor", "ceil"):
        steps = _at_ends(lambda end: getattr(end, function)(), bounds)
        return Enclosure(steps) if steps[0] == steps[1] else _chain(steps, (x, ANY))
    if function == "sin":
        return _chain(_wave(bounds, "sin"), (x, _wave(bounds, "cos")))
    if function == "cos":
        return _chain(_wave(bounds, "cos"), (x, multiply(_MINUS, _wave(bounds, "sin"))))
    if function == "tan":
        return _chain(_at_ends(arb.tan, bounds), (x, _raised(_wave(bounds, "cos"), -2)))
    if function == "exp":
        return _chain(values := _at_ends(arb.exp, bounds), (x, values))
    if function == "atan":
        return _chain(_at_ends(arb.atan, bounds), (x, _raised(add(_UNIT, _raised(bounds, 2)), -1)))
    if function == "sqrt" and low >= 0:
        roots = _at_ends(arb.sqrt, bounds)
        return _chain(roots, (x, multiply((0.5, 0.5), _raised(roots, -1)) if roots[0] > 0 else (0.0, math.inf)))
    if function in ("ln", "log10") and low > 0:
        natural = _chain(_at_ends(arb.log, bounds), (x, _raised(bounds, -1)))
        return natural if function == "ln" else _times(natural, Enclosure(bounds_of(1 / arb(10).log())))
    if function in ("asin", "acos") and low >= -1 and high <= 1:
        cosine = _at_ends(arb.sqrt, add(_UNIT, multiply(_MINUS, _raised(bounds, 2))))
        angle = _chain(_at_ends(arb.asin, bounds), (x, _raised(cosine, -1) if cosine[0] > 0 else (0.0, math.inf)))
        return angle if function == "asin" else Enclosure(_at_ends(arb.acos, bounds), _negate(angle).slopes)
    raise MaybeUndefined
