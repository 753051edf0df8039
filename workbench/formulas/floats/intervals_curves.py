"""Functions of one number: their values, slopes, curvature, and rigorous images and preimages of intervals.

Angles are in half turns, so that periods and limits in degrees are exact. Images and preimages consider only the
points at which the function is defined, and are empty (low above high) when there are none.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from workbench.formulas.floats.intervals import (
    EVERYTHING,
    HUGE,
    INF,
    NOTHING,
    TINY,
    Interval,
    down,
    enclose,
    hull_within,
    tame_high,
    tame_low,
    up,
)
from workbench.formulas.functions import BuiltIn

LIBRARY = 2.0**-48
"""The relative error allowed to the C library's functions: 16 to 32 ulp, where they keep to about one."""
AMPLIFIED = 2.0**-42
"""Covers a rounded exponent, whose relative error is multiplied by the logarithm of the result (at most 710)."""
ON_A_KNOT = 1e-14
"""An input this near to a knot, relative to its size, is taken to be on it where nothing is being proved."""

Piece = tuple[float, float, int]
"""A stretch on which a curve is convex (1), concave (-1) or straight (0)."""


class Curve(ABC):
    """A function of one number, as the solver bounds it. What its methods promise here holds for every curve."""

    rising = False
    """Whether it never falls, so that each bound of the result rests on the same bound of the operand."""

    @abstractmethod
    def value(self, x: float) -> float:
        """Extended beyond the domain. Where it bends and is below `HUGE`, its relative error is below `AMPLIFIED`."""

    @abstractmethod
    def slope(self, x: float) -> float:
        """The derivative, to a relative 1e-12 and an absolute `slope_error`."""

    slope_error = 0.0

    @abstractmethod
    def image(self, low: float, high: float) -> Interval:
        """Encloses its values at the points of `[low, high]` that are in its domain, rounded outward."""

    @abstractmethod
    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        """Encloses each point of `[low, high]` whose value is in `[w_low, w_high]`, a part of the image."""

    @abstractmethod
    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        """Cover a finite interval. Empty if it leaves the domain, or if no straight line would be a useful bound."""


def _about_zero(low: float, high: float, left: int, right: int) -> Sequence[Piece]:
    if low >= 0:
        return ((low, high, right),)
    if high <= 0 or left == right:
        return ((low, high, left),)
    return (low, 0.0, left), (0.0, high, right)


def _raise(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        return INF


def _positive_powers(low: float, high: float, exponent: float, error: float) -> Interval:
    """Encloses `x**exponent` for `0 <= low <= x <= high`."""
    if exponent < 0:
        if high == 0:
            return NOTHING
        low, high = high, low
    most = _raise(high, exponent) * (1.0 + error)
    # An underflow must not pass for an exact zero.
    return min(_raise(low, exponent), HUGE) * (1.0 - error), most if most > TINY or high == 0 else TINY


class PowerCurve(Curve):
    """`x^p` for a fixed p other than 0. A negative x needs a whole p, and x = 0 a positive one."""

    def __init__(self, exponent: Fraction | int) -> None:
        self.exponent = float(exponent)
        self.whole = exponent.denominator == 1
        self.odd = self.whole and exponent.numerator % 2 == 1
        self.rising = exponent > 0 and (self.odd or not self.whole)
        self.error = LIBRARY if self.whole and self.exponent == exponent else AMPLIFIED
        self.inverse = float(1 / Fraction(exponent))
        self._bend = -1 if 0 < exponent < 1 else 1

    def value(self, x: float) -> float:
        if x < 0 and not self.whole:
            x = 0.0
        return min(max(_raise(x, self.exponent), -HUGE), HUGE)

    def slope(self, x: float) -> float:
        if x == 0 or (x < 0 and not self.whole):
            return 0.0 if self.exponent > 1 else INF
        return self.exponent * _raise(x, self.exponent) / x

    def image(self, low: float, high: float) -> Interval:
        if low >= 0:
            return _positive_powers(low, high, self.exponent, self.error)
        right = _positive_powers(0.0, high, self.exponent, self.error) if high >= 0 else NOTHING
        if not self.whole:
            return right
        least, most = _positive_powers(max(-high, 0.0), -low, self.exponent, self.error)
        if self.odd:
            least, most = -most, -least
        return min(least, right[0]), max(most, right[1])

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        right = self._roots(w_low, w_high)
        if low >= 0 or not self.whole:
            return right
        least, most = self._roots(-w_high, -w_low) if self.odd else right
        return hull_within((-most, -least), right, low, high)

    def _roots(self, w_low: float, w_high: float) -> Interval:
        return _positive_powers(max(w_low, 0.0), w_high, self.inverse, AMPLIFIED) if w_high >= 0 else NOTHING

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        if (low < 0 and not self.whole) or (self.exponent < 0 and low <= 0 <= high):
            return ()
        return _about_zero(low, high, -1 if self.odd else 1, self._bend)


def _log_of(base: Fraction | None) -> float:
    """Of a base above 1, without the cancellation that rounding a base near 1 would cause."""
    return 1.0 if base is None else math.log1p(base - 1)


def _exponentials(low: float, high: float, rate: float) -> Interval:
    least = math.exp(min(low * rate, 231.0)) * (1.0 - AMPLIFIED) if low else 1.0
    most = INF if high * rate > 231 else math.exp(high * rate) * (1.0 + AMPLIFIED) if high else 1.0
    return least, max(most, TINY)


def _logarithms(low: float, high: float, rate: float) -> Interval:
    if high <= 0:
        return NOTHING
    return down(math.log(low) / rate, LIBRARY) if low > 0 else -INF, up(math.log(high) / rate, LIBRARY)


class Exponential(Curve):
    """Of e, or of a rational base above 1."""

    rising = True

    def __init__(self, base: Fraction | None = None) -> None:
        self.rate = _log_of(base)

    def value(self, x: float) -> float:
        return math.exp(min(x * self.rate, 231.0))

    def slope(self, x: float) -> float:
        return self.rate * math.exp(x * self.rate) if x * self.rate < 231 else INF

    def image(self, low: float, high: float) -> Interval:
        return _exponentials(low, high, self.rate)

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        return _logarithms(w_low, w_high, self.rate)

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        return ((low, high, 1),)


class Logarithm(Curve):
    """To the base e, or to a rational base above 1. It is defined for x > 0."""

    rising = True

    def __init__(self, base: Fraction | None = None) -> None:
        self.rate = _log_of(base)

    def value(self, x: float) -> float:
        return math.log(max(x, TINY)) / self.rate

    def slope(self, x: float) -> float:
        return 1.0 / (x * self.rate) if x > 0 else INF

    def image(self, low: float, high: float) -> Interval:
        return _logarithms(low, high, self.rate)

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        return _exponentials(w_low, w_high, self.rate)

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        return ((low, high, -1),) if low > 0 else ()


class Sine(Curve):
    """`sin(pi * x)`."""

    slope_error = 1e-14

    def value(self, x: float) -> float:
        turns = round(x)  # Subtracting it is exact, so the result keeps its relative accuracy near each zero.
        return math.sin(math.pi * (x - turns)) * (-1 if turns % 2 else 1)

    def slope(self, x: float) -> float:
        turns = round(x)
        return math.pi * math.cos(math.pi * (x - turns)) * (-1 if turns % 2 else 1)

    def image(self, low: float, high: float) -> Interval:
        if not (high - low < 2 and abs(low) < 1e12):
            return -1.0, 1.0
        ends = self.value(low), self.value(high)
        least, most = max(down(min(ends), LIBRARY), -1.0), min(up(max(ends), LIBRARY), 1.0)
        for turns in range(math.floor(low), math.ceil(high)):
            if low <= turns + 0.5 <= high:
                least, most = (-1.0, most) if turns % 2 else (least, 1.0)
        return least, most

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        # The sine is odd, so the last point of one problem is the first of its mirror image.
        return self._first(w_low, w_high, low), -self._first(-w_high, -w_low, -high)

    def _first(self, w_low: float, w_high: float, low: float) -> float:
        if not abs(low) < 1e12:
            return low
        least, most = Arcsine().image(w_low, w_high)
        # Within half a unit of the integer n, the points wanted are n + (-1)^n [least, most].
        turns = math.floor(low)
        while True:
            start, end = (turns - most, turns - least) if turns % 2 else (turns + least, turns + most)
            if up(end) >= low:
                return down(start)
            turns += 1

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        if high - low > 2 or abs(low) > 1e12 or low == high:
            return ()
        span = range(math.floor(low), math.ceil(high))
        return [(max(low, turns), min(high, turns + 1), 1 if turns % 2 else -1) for turns in span]


class Arcsine(Curve):
    """`asin(x) / pi`."""

    rising = True

    def value(self, x: float) -> float:
        return math.asin(min(max(x, -1.0), 1.0)) / math.pi

    def slope(self, x: float) -> float:
        return 1.0 / (math.pi * math.sqrt((1 - x) * (1 + x))) if abs(x) < 1 else INF

    def image(self, low: float, high: float) -> Interval:
        if low > 1 or high < -1:
            return NOTHING
        return max(down(self.value(low), LIBRARY), -0.5), min(up(self.value(high), LIBRARY), 0.5)

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        return Sine().image(w_low, w_high)

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        return _about_zero(low, high, -1, 1) if low >= -1 and high <= 1 else ()


class Arctangent(Curve):
    """`atan(x) / pi`."""

    rising = True

    def value(self, x: float) -> float:
        return math.atan(x) / math.pi

    def slope(self, x: float) -> float:
        return 1.0 / (math.pi * (1 + x * x))

    def image(self, low: float, high: float) -> Interval:
        return max(down(self.value(low), LIBRARY), -0.5), min(up(self.value(high), LIBRARY), 0.5)

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        # The angle itself is rounded outward, since the tangent amplifies its error near a pole.
        first, last = down(math.pi * w_low, LIBRARY), up(math.pi * w_high, LIBRARY)
        return (
            down(math.tan(first), LIBRARY) if first > -math.pi / 2 else -INF,
            up(math.tan(last), LIBRARY) if last < math.pi / 2 else INF,
        )

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        return _about_zero(low, high, 1, -1)


class ShapedCurve(Curve):
    """A function whose definition gives its shape."""

    slope_error = 1e-200

    def __init__(self, function: BuiltIn) -> None:
        assert function.shape
        self.function, self.shape = function, function.shape
        self.rising = function.trend == "rising"
        self.at_zero = self.shape.value(0.0)

    def value(self, x: float) -> float:
        return min(max(self.shape.value(x), -HUGE), HUGE)

    def slope(self, x: float) -> float:
        return self.shape.slope(x) if abs(self.shape.value(x)) < HUGE else INF

    def _at(self, x: float) -> Interval:
        if not x:
            return self.at_zero, self.at_zero
        value, limit = self.shape.value(x), self.shape.limit
        least, most = max(down(value, LIBRARY), -limit), min(up(value, LIBRARY), limit)
        return tame_low(least if self.rising else max(least, self.at_zero)), tame_high(most)

    def image(self, low: float, high: float) -> Interval:
        if not self.rising:
            low, high = max(low, -high, 0.0), max(-low, high)
        return self._at(low)[0], self._at(high)[1]

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        if self.rising:
            least = self._reaches(w_low, -1) if w_low >= 0 else -self._reaches(-w_low, 1)
            return least, self._reaches(w_high, 1) if w_high >= 0 else -self._reaches(-w_high, -1)
        least, most = self._reaches(w_low, -1), self._reaches(w_high, 1)
        return hull_within((-most, -least), (least, most), low, high)

    def _reaches(self, level: float, side: int) -> float:
        """An x >= 0 that is surely not before (side 1) or not after (side -1) the point at which it has this value."""
        if level <= self.at_zero:
            return 0.0
        if self.at_zero < (aim := level * (1.0 + side * 4 * AMPLIFIED)) < self.shape.limit:
            least, most = self._at(x := self.shape.inverse(aim))
            if least >= level if side > 0 else most <= level:
                return x
        return INF if side > 0 else 0.0

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        bend = self.shape.bend
        return _about_zero(low, high, -bend if self.rising else bend, bend)


class Absolute(Curve):
    """`abs(x)`, in which nothing is rounded."""

    def value(self, x: float) -> float:
        return abs(x)

    def slope(self, x: float) -> float:
        return math.copysign(1.0, x)

    def image(self, low: float, high: float) -> Interval:
        return max(low, -high, 0.0), max(-low, high)

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        return hull_within((-w_high, -w_low), (w_low, w_high), low, high)

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        return ((low, 0.0, 0), (0.0, high, 0)) if low < 0 < high else ((low, high, 0),)


def _floor(x: float) -> float:
    return float(math.floor(x)) if abs(x) < INF else x


class Floor(Curve):
    """`floor(x)`. Its image is exact, and it has no pieces, since it jumps."""

    rising = True

    def value(self, x: float) -> float:
        """A hair below a whole number is taken for the rounding of one, as in `49 * (1 / 49)`."""
        return _floor(x + min(ON_A_KNOT * abs(x), 1e-3))

    def slope(self, x: float) -> float:
        return 0.0

    def image(self, low: float, high: float) -> Interval:
        return _floor(low), _floor(high)

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        return w_low, w_high + 1 if abs(w_high) < 2**52 else INF

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        return ()


class Polyline(Curve):
    """Straight lines between exact points, and level beyond the first and the last."""

    def __init__(self, inputs: Sequence[Fraction], outputs: Sequence[Fraction]) -> None:
        self._exact = list(zip(inputs, outputs, strict=True))
        self.inputs = [float(x) for x in inputs]
        self.outputs = [float(y) for y in outputs]
        self.input_lows, self.input_highs = zip(*map(enclose, inputs), strict=True)
        self.output_lows, self.output_highs = zip(*map(enclose, outputs), strict=True)
        self._slopes = [Fraction(y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in pairwise(self._exact)]
        self.slopes = [float(slope) for slope in self._slopes]
        self.rising = all(slope >= 0 for slope in self._slopes)

    def _segment(self, x: float) -> int:
        return min(max(bisect_right(self.inputs, x) - 1, 0), len(self.slopes) - 1)

    def value(self, x: float) -> float:
        index = self._segment(x)
        for knot in (index, index + 1):
            if abs(x - self.inputs[knot]) <= ON_A_KNOT * abs(self.inputs[knot]):
                return self.outputs[knot]
        inside = min(max(x, self.inputs[0]), self.inputs[-1])
        return self.outputs[index] + self.slopes[index] * (inside - self.inputs[index])

    def slope(self, x: float) -> float:
        return self.slopes[self._segment(x)]

    def _at(self, x: float) -> Interval:
        # A float is at or past an exact input exactly when it is at or past that input's upper enclosure.
        index = bisect_right(self.input_highs, x) - 1
        if index < 0 or index == len(self.slopes) or x == self.input_lows[index]:
            return self.output_lows[max(index, 0)], self.output_highs[max(index, 0)]
        start, level = self._exact[index]
        return enclose(level + self._slopes[index] * (Fraction(x) - start))

    def between(self, low: float, high: float) -> slice:
        """The points inside an interval, and any that floats cannot tell from its ends."""
        return slice(bisect_right(self.input_highs, low), bisect_left(self.input_lows, high))

    def image(self, low: float, high: float) -> Interval:
        first, last, inner = self._at(low), self._at(high), self.between(low, high)
        return min(first[0], last[0], *self.output_lows[inner]), max(first[1], last[1], *self.output_highs[inner])

    def preimage(self, w_low: float, w_high: float, low: float, high: float) -> Interval:
        inner = self.between(low, high)
        segments = range(max(inner.start - 1, 0), min(inner.stop, len(self.slopes)))
        first = self._entry(w_low, w_high, low, segments, 1)
        return first[0], self._entry(w_low, w_high, high, segments[::-1], 0)[1]

    def _entry(self, w_low: float, w_high: float, end: float, segments: range, far: int) -> Interval:
        """Where the line first reaches `[w_low, w_high]`, walking inward from one end."""
        least, most = self._at(end)
        if most >= w_low and least <= w_high:
            return EVERYTHING
        below = most < w_low
        for index in segments:
            if self.output_highs[index + far] >= w_low if below else self.output_lows[index + far] <= w_high:
                start, level = self._exact[index]
                if not self._slopes[index]:
                    return EVERYTHING
                crossing = start + (Fraction(w_low if below else w_high) - level) / self._slopes[index]
                return enclose(min(max(crossing, start), self._exact[index + 1][0]))
        return NOTHING

    def pieces(self, low: float, high: float) -> Sequence[Piece]:
        """None: its corners may lie between floats, so lines are fitted to its points instead."""
        return ()
