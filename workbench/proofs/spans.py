"""Exact intervals with open and closed ends.

Ends are rationals or infinities, so nothing is rounded, except outward by `shortened`. Each operation gives a span that
holds every result of its operands' values. Arithmetic takes only spans that are not empty.
"""

from __future__ import annotations

import math
from fractions import Fraction
from typing import NamedTuple

from workbench.proofs.terms import Rational, absolute

INF = math.inf
End = tuple[Rational | float, int]
"""A rational or an infinity, and a nudge: 0 if the end is included, else 1 for a low end and -1 for a high one.

Ends compare as tuples, so `x < 84` and `x >= 84` cross, while `x <= 84` and `x >= 84` do not.
"""

_LONGEST = 1000
_KEPT_BITS = 200
_LARGEST = 2**4000

NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
"""The inequality that holds wherever each one is false. The solver has a table of its own."""


class Span(NamedTuple):
    """The real numbers between two ends. An infinite end is never included."""

    low: End
    high: End

    @property
    def empty(self) -> bool:
        """Whether no number lies in it, as when equal ends are not both included."""
        return self.low > self.high

    @property
    def bounded(self) -> bool:
        """Whether both ends are finite, for a span that is not empty."""
        return self.low[0] != -INF and self.high[0] != INF


ALL = Span((-INF, 1), (INF, -1))
NONE = Span((INF, 1), (-INF, -1))
POSITIVE = Span((0, 1), ALL.high)
NOT_NEGATIVE = Span((0, 0), ALL.high)


def closed(low: Rational, high: Rational) -> Span:
    """From `low` to `high`, both included."""
    return Span((low, 0), (high, 0))


def point(value: Rational) -> Span:
    """The span that holds this number alone."""
    return closed(value, value)


def beyond(relation: str, limit: Rational) -> Span:
    """The numbers that compare so with the limit."""
    strict = int(len(relation) == 1)
    return Span(ALL.low, (limit, -strict)) if relation[0] == "<" else Span((limit, strict), ALL.high)


def meet(a: Span, b: Span) -> Span:
    """The numbers that lie in both. It may be empty."""
    return Span(max(a.low, b.low), min(a.high, b.high))


def hull(*spans: Span) -> Span:
    """The narrowest span that holds them all. Empty ones are passed over."""
    full = [span for span in spans if not span.empty]
    return Span(min(span.low for span in full), max(span.high for span in full)) if full else NONE


def inside(inner: Span, outer: Span) -> bool:
    """Whether `outer` holds every number of `inner`, which is not empty."""
    return outer.low <= inner.low and inner.high <= outer.high


def negate(a: Span) -> Span:
    """The mirror image about zero, in which open ends stay open."""
    return Span((-a.high[0], -a.high[1]), (-a.low[0], -a.low[1]))


def add(*spans: Span) -> Span:
    """The sums of one number from each. An end is included only if all that make it are."""
    lows, highs = [span.low[0] for span in spans], [span.high[0] for span in spans]
    return Span(
        (-INF if any(isinstance(low, float) for low in lows) else sum(lows), max(span.low[1] for span in spans)),
        (INF if any(isinstance(high, float) for high in highs) else sum(highs), min(span.high[1] for span in spans)),
    )


def scale(factor: Rational, a: Span) -> Span:
    """The span times an exact number of either sign. Times 0 it is 0, even if it is unbounded."""
    if factor <= 0:
        return scale(-factor, negate(a)) if factor else point(0)
    return a if factor == 1 else Span((_times(a.low[0], factor), a.low[1]), (_times(a.high[0], factor), a.high[1]))


def multiply(a: Span, b: Span) -> Span:
    """The products of one number from each. Zero times an infinite end is zero, since values are finite."""
    # A corner is reached if both of its ends are included, or if one of them is an included zero.
    corners = [(_times(x[0], y[0]), int(bool(x[1] or y[1]) and (0, 0) not in (x, y))) for x in a for y in b]
    return Span(min(corners), max((value, -missed) for value, missed in corners))


def _times(x: Rational | float, y: Rational | float) -> Rational | float:
    if isinstance(x, float) or isinstance(y, float):
        return 0 if x == 0 or y == 0 else INF if (x > 0) == (y > 0) else -INF
    return x * y


def size(a: Span) -> Span:
    """The absolute values of its numbers."""
    return hull(meet(a, NOT_NEGATIVE), meet(negate(a), NOT_NEGATIVE))


def largest(*spans: Span) -> Span:
    """The values that the largest of one number from each can take."""
    return Span(max(span.low for span in spans), max(span.high for span in spans))


def whole_numbers(a: Span) -> Span:
    """From the first whole number in the span to the last."""
    return Span(_whole_low(a.low), negate(Span(_whole_low(negate(a).low), ALL.high)).high)


def _whole_low(end: End) -> End:
    if isinstance(end[0], float):
        return end
    return math.floor(end[0]) + 1 if end[1] else math.ceil(end[0]), 0


def shortened(a: Span) -> Span:
    """The span, widened a little if its ends have too many digits to keep working with."""
    low, (high, nudge) = _short_low(a.low), _short_low((-a.high[0], -a.high[1]))
    return Span(low, (-high, -nudge))


def _short_low(end: End) -> End:
    value = end[0]
    if isinstance(value, float) or value.numerator.bit_length() + value.denominator.bit_length() < _LONGEST:
        return end
    if absolute(value) > _LARGEST:
        return (_LARGEST, 1) if value > 0 else ALL.low
    if absolute(value) * _LARGEST < 1:
        return (0, 1) if value > 0 else (Fraction(-1, _LARGEST), 1)
    step = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - _KEPT_BITS)
    return (math.ceil(value / step) - 1) * step, 1
