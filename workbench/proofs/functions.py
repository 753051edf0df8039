"""The functions of one number, exactly where their value is rational and otherwise in Arb's ball arithmetic.

Every span given holds the true value: ends are rounded outward, and a ball that is not finite gives `ALL`. A term of an
unknown kind raises ValueError.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from typing import Any

from flint import arb, fmpq, fmpz

from workbench.formulas.rigorous.exact import precision
from workbench.proofs import spans
from workbench.proofs.spans import ALL, NONE, NOT_NEGATIVE, POSITIVE, End, Span, closed, hull, meet, negate, point
from workbench.proofs.terms import ProofNode, Rational, absolute

PRECISION = 192
_FAR = 5000
"""A binary exponent beyond which a bound is replaced by a weaker one."""
_HALF = Fraction(1, 2)
_RATIONAL_SINES: dict[int, Rational] = {0: 0, 1: _HALF, 3: 1, 5: _HALF}
"""At sixths of a half turn. By Niven's theorem there are no others."""
_RATIONAL_ARCSINES: dict[Rational, Rational] = {0: 0, _HALF: Fraction(1, 6), 1: _HALF}
_BENDS = {
    "exp": (1, 1),
    "log": (-1, -1),
    "asin": (-1, 1),
    "atan": (1, -1),
    "sinh": (-1, 1),
    "cosh": (1, 1),
    "tanh": (1, -1),
    "erf": (1, -1),
    "abs": (0, 0),
    "table": (0, 0),
}
"""Left and right of zero: 1 where a function is convex, and -1 where it is concave."""
_WITHIN_ONE = Span((-1, 1), (1, -1))
LOGARITHM, EXPONENTIAL = ProofNode("log"), ProofNode("exp")

Ball = Any


def enclosed(formula: Callable[..., Ball], *numbers: Rational) -> Span:
    """A span that holds the value of an Arb formula at exact numbers, or `ALL` if it has no finite one."""
    with precision(PRECISION):
        ball = formula(*[arb(fmpq(number.numerator, number.denominator)) for number in numbers])
        if not ball.is_finite():
            return ALL
        high, nudge = _below((-ball).lower())
        return Span(_below(ball.lower()), (-high, -nudge))


def _below(exact: Ball) -> End:
    mantissa, exponent = map(int, exact.man_exp())
    if exponent > _FAR:
        return (2**_FAR, 0) if mantissa > 0 else ALL.low
    if exponent < -_FAR - PRECISION:
        return (0, 1) if mantissa > 0 else (Fraction(-1, 2**_FAR), 0)
    return mantissa * Fraction(2) ** exponent, 0


def natural_log(term: ProofNode) -> Span:
    """Encloses the natural logarithm of the base of an `exp` or `log` term."""
    return enclosed(arb.log, term.numbers[0]) if term.numbers else point(1)


def _raised(x: Rational, p: Rational) -> Span:
    """For x above 0."""
    if (x.numerator * x.denominator).bit_length() * absolute(p) < _FAR and p.denominator < 100:
        top, bottom = (int(fmpz(n).root(p.denominator)) for n in (x.numerator, x.denominator))
        if Fraction(top, bottom) ** p.denominator == x:
            return point(Fraction(top, bottom) ** p.numerator)
    return meet(enclosed(lambda x, p: x**p, x, p), POSITIVE)


def _logarithm(term: ProofNode, x: Rational) -> Span:
    if not term.numbers:
        return enclosed(arb.log, x)
    found = enclosed(lambda x, base: x.log() / base.log(), x, term.numbers[0])
    if found.bounded and _raised(term.numbers[0], whole := round(found.low[0])) == point(x):
        return point(whole)
    return found


def value(term: ProofNode, x: Rational) -> Span:
    """Encloses the function's value at x, which the caller has shown to be in its domain. Not for `floor`."""
    match term.kind:
        case "power":
            p = term.numbers[0]
            magnitude = _raised(absolute(x), p) if x else point(0)
            return negate(magnitude) if x < 0 and p.numerator % 2 else magnitude
        case "exp":
            return _raised(term.numbers[0], x) if term.numbers else meet(enclosed(arb.exp, x), POSITIVE)
        case "log":
            return _logarithm(term, x)
        case "sin":
            if (sixths := 6 * (x % 1)) in _RATIONAL_SINES:
                return spans.scale(-1 if x % 2 >= 1 else 1, point(_RATIONAL_SINES[int(sixths)]))
            return meet(enclosed(arb.sin_pi, x - 2 * round(x / Fraction(2))), closed(-1, 1))
        case "asin":
            if absolute(x) in _RATIONAL_ARCSINES:
                return point(_RATIONAL_ARCSINES[absolute(x)] * (-1 if x < 0 else 1))
            return meet(enclosed(lambda x: x.asin() / arb.pi(), x), closed(-_HALF, _HALF))
        case "atan":
            return point(Fraction(x, 4)) if absolute(x) == 1 else enclosed(lambda x: x.atan() / arb.pi(), x)
        case "abs":
            return point(absolute(x))
        case "sinh" | "cosh" | "tanh" | "erf":
            return enclosed(getattr(arb, term.kind), x)
        case "table":
            return _interpolated(term, x)
    raise _unknown(term)


def _unknown(term: ProofNode) -> ValueError:
    return ValueError(f"the checker does not know the function {term.kind}")


def _interpolated(term: ProofNode, x: Rational) -> Span:
    inputs, outputs = _columns(term)
    index = bisect_right(inputs, x)
    if index in (0, len(inputs)):
        return point(outputs[max(index - 1, 0)])
    share = Fraction(x - inputs[index - 1], inputs[index] - inputs[index - 1])
    return point(outputs[index - 1] + share * (outputs[index] - outputs[index - 1]))


def _columns(term: ProofNode) -> tuple[tuple[Rational, ...], tuple[Rational, ...]]:
    return term.numbers[: len(term.numbers) // 2], term.numbers[len(term.numbers) // 2 :]


def slope(term: ProofNode, x: Rational) -> Span:
    """Encloses the derivative at a point of a piece that bends. It is `ALL` where the curve stands upright."""
    match term.kind:
        case "power":
            p = term.numbers[0]
            return spans.scale(Fraction(p, x), value(term, x)) if x else point(0) if p > 1 else ALL
        case "exp":
            return spans.multiply(natural_log(term), value(term, x))
        case "log":
            return enclosed(lambda x, *base: 1 / (x * base[0].log() if base else x), x, *term.numbers)
        case "sin":
            return enclosed(lambda x: arb.pi() * x.cos_pi(), x)
        case "asin":
            return enclosed(lambda x: 1 / (arb.pi() * (1 - x * x).sqrt()), x)
        case "atan":
            return enclosed(lambda x: 1 / (arb.pi() * (1 + x * x)), x)
        case "sinh":
            return enclosed(arb.cosh, x)
        case "cosh":
            return enclosed(arb.sinh, x)
        case "tanh":
            return enclosed(lambda x: x.sech() ** 2, x)
        case "erf":
            return enclosed(lambda x: 2 * (-x * x).exp() / arb.pi().sqrt(), x)
    raise _unknown(term)


def pieces(term: ProofNode, low: Rational, high: Rational) -> list[tuple[Rational, Rational, int]]:
    """Stretches that cover `[low, high]`, each convex (1), concave (-1) or straight. None if it leaves the domain."""
    kind, p = term.kind, term.numbers[0] if term.kind == "power" else 1
    outside = (p.denominator > 1 and low < 0) or (p < 0 and low <= 0 <= high) or (kind == "log" and low <= 0)
    if outside or (kind == "asin" and max(-low, high) > 1) or (kind == "sin" and high - low > 4) or kind == "floor":
        return []
    corners = (
        _columns(term)[0] if kind == "table" else range(math.floor(low), math.ceil(high)) if kind == "sin" else [0]
    )
    stretches = pairwise([low, *[corner for corner in corners if low < corner < high], high])
    if kind == "sin":
        return [(start, end, 1 if math.floor(start) % 2 else -1) for start, end in stretches]
    if kind != "power" and kind not in _BENDS:
        raise _unknown(term)
    left, right = _BENDS.get(kind, (-1 if p.numerator % 2 else 1, -1 if 0 < p < 1 else 1))
    return [(start, end, left if start < 0 else right) for start, end in stretches]


def image(term: ProofNode, x: Span) -> Span:
    """Encloses the function's values at the points of the span that are in its domain."""
    if x.empty:
        return NONE
    match term.kind:
        case "power":
            p = term.numbers[0]
            if p < 0:
                sides = [_monotone(term, meet(side, POSITIVE), POSITIVE, rising=False) for side in (x, negate(x))]
            else:
                sides = [_monotone(term, meet(side, NOT_NEGATIVE), NOT_NEGATIVE) for side in (x, negate(x))]
            return sides[0] if p.denominator > 1 else hull(sides[0], negate(sides[1]) if p % 2 else sides[1])
        case "exp":
            return _monotone(term, x, POSITIVE)
        case "log":
            return _monotone(term, meet(x, POSITIVE), ALL)
        case "asin":
            return _monotone(term, meet(x, closed(-1, 1)), ALL)
        case "atan":
            return _monotone(term, x, Span((-_HALF, 1), (_HALF, -1)))
        case "sinh":
            return _monotone(term, x, ALL)
        case "cosh":
            return _monotone(term, spans.size(x), Span((1, 0), ALL.high))
        case "tanh" | "erf":
            return _monotone(term, x, _WITHIN_ONE)
        case "abs":
            return spans.size(x)
        case "floor":
            # floor(x) lies in (x - 1, x].
            return spans.whole_numbers(spans.add(x, Span((-1, 1), (0, 0))))
        case "sin":
            if not x.bounded or x.high[0] - x.low[0] > 2:
                return closed(-1, 1)
            return _between_turns(term, x, [n + _HALF for n in range(math.floor(x.low[0]) - 1, math.ceil(x.high[0]))])
        case "table":
            return _table_image(term, x)
    raise _unknown(term)


def tangents(x: Span) -> Span:
    """Encloses tan(π x). At odd quarters it is 1 or -1, though the sine and the cosine are irrational."""
    (low, low_nudge), (high, high_nudge) = x
    if isinstance(low, float) or isinstance(high, float) or math.ceil(low - _HALF) <= high - _HALF:
        return ALL
    ends = [enclosed(arb.tan_pi, at) if 4 * at % 2 != 1 else point(2 - 4 * at % 4) for at in (low, high)]
    return Span(_nudged(ends[0], low_nudge).low, _nudged(ends[1], high_nudge).high)


def _table_image(term: ProofNode, x: Span) -> Span:
    inputs = _columns(term)[0]
    # Beyond its ends a table is level, so its values are those between them.
    near = meet(x, closed(inputs[0] - 1, inputs[-1] + 1))
    if near.empty:
        return value(term, inputs[0] if x.low[0] < inputs[0] else inputs[-1])
    return _between_turns(term, near, list(inputs))


def _monotone(term: ProofNode, x: Span, limits: Span, rising: bool = True) -> Span:
    """For a strictly monotone function. `limits` is what it tends to at infinity, or at a pole at zero."""
    if x.empty:
        return NONE
    pole = not rising or term.kind == "log"
    low, high = (
        limits if isinstance(at, float) or (pole and at == 0) else _nudged(value(term, at), nudge)
        for at, nudge in (x if rising else reversed(x))
    )
    return meet(Span(low.low, high.high), limits)


def _nudged(values: Span, nudge: int) -> Span:
    return Span((values.low[0], 1), (values.high[0], -1)) if nudge else values


def _between_turns(term: ProofNode, x: Span, turns: list[Rational]) -> Span:
    """For a function that is level or strictly monotone between the turns. The span is bounded."""
    ends: list[Any] = [x.low, *[(turn, 0) for turn in turns if x.low[0] < turn < x.high[0]], x.high]
    values = [value(term, at) for at, _ in ends]
    # An open end's value is not reached, unless the function is level from there to the next turn.
    for end, neighbour in ((0, 1), (-1, -2)):
        if meet(values[end], value(term, ends[neighbour][0])).empty:
            values[end] = _nudged(values[end], ends[end][1])
    return Span(min(span.low for span in values), max(span.high for span in values))
