"""Interval arithmetic on floats, rounded outward.

Every bound handed in is *tame*: zero, infinite, or between `TINY` and `HUGE` in size. Products and quotients of
tame numbers neither underflow nor overflow, so a relative margin covers their rounding and exact zeros stay exact.
Results are tamed again before they are stored. An infinite bound means "unbounded": values are always finite.
"""

from __future__ import annotations

import math
from fractions import Fraction

Interval = tuple[float, float]

INF = math.inf
TINY = 1e-100
HUGE = 1e100
ROUNDING = 2.0**-51
"""Four times the relative error of one correctly rounded operation."""

EVERYTHING = (-INF, INF)
NOTHING = (INF, -INF)


def down(value: float, share: float = ROUNDING) -> float:
    """A lower bound on a result whose relative error is well within `share`. Zero and infinities stay as they are."""
    return value * (1.0 - share) if value > 0 else value * (1.0 + share)


def up(value: float, share: float = ROUNDING) -> float:
    """An upper bound on a result whose relative error is well within `share`. Zero and infinities stay as they are."""
    return value * (1.0 + share) if value > 0 else value * (1.0 - share)


def tame_low(value: float) -> float:
    """The greatest tame lower bound that is at most `value`."""
    if value > 0:
        return 0.0 if value < TINY else min(value, HUGE)
    if value < 0:
        return -INF if value < -HUGE else min(value, -TINY)
    return value


def tame_high(value: float) -> float:
    """The least tame upper bound that is at least `value`."""
    return -tame_low(-value)


def enclose(number: Fraction | int) -> Interval:
    """The narrowest tame interval around an exact number."""
    if number.denominator == 1 and abs(whole := number.numerator) < 2**53:
        return float(whole), float(whole)
    try:
        nearest = number.numerator / number.denominator
    except OverflowError:
        return (HUGE, INF) if number > 0 else (-INF, -HUGE)
    top, bottom = nearest.as_integer_ratio()
    excess = top * number.denominator - bottom * number.numerator
    low = math.nextafter(nearest, -INF) if excess > 0 else nearest
    high = math.nextafter(nearest, INF) if excess < 0 else nearest
    return tame_low(low), tame_high(high)


def multiply(a_low: float, a_high: float, b_low: float, b_high: float) -> Interval:
    """Encloses every product of one number from each interval. Neither may be empty, and the result is not yet tame."""
    if a_low > 0 and b_low > 0:
        return a_low * b_low * (1.0 - ROUNDING), a_high * b_high * (1.0 + ROUNDING)
    # Zero times an infinite bound is zero, since the values themselves are finite.
    corners = (
        a_low * b_low if a_low and b_low else 0.0,
        a_low * b_high if a_low and b_high else 0.0,
        a_high * b_low if a_high and b_low else 0.0,
        a_high * b_high if a_high and b_high else 0.0,
    )
    return down(min(corners)), up(max(corners))


def cofactor(w_low: float, w_high: float, b_low: float, b_high: float, a_low: float, a_high: float) -> Interval:
    """Encloses each `a` of its interval for which some `b` gives a product in `w`. It may be empty."""
    if b_low > 0:
        return _quotient(w_low, w_high, b_low, b_high)
    if b_high < 0:
        return _quotient(-w_high, -w_low, -b_high, -b_low)
    if w_low <= 0 <= w_high:
        return EVERYTHING
    positive = _quotient(w_low, w_high, 0.0, b_high) if b_high > 0 else NOTHING
    negative = _quotient(-w_high, -w_low, 0.0, -b_low) if b_low < 0 else NOTHING
    return hull_within(positive, negative, a_low, a_high)


def hull_within(first: Interval, second: Interval, low: float, high: float) -> Interval:
    """The hull of those of two intervals that meet `[low, high]`."""
    if first[0] > high or first[1] < low or first[0] > first[1]:
        return second
    if second[0] > high or second[1] < low:
        return first
    return min(first[0], second[0]), max(first[1], second[1])


def _quotient(w_low: float, w_high: float, b_low: float, b_high: float) -> Interval:
    """For a divisor above zero, though its lower bound may be zero."""
    low = w_low / b_high if w_low >= 0 else w_low / b_low if b_low else -INF
    high = w_high / b_high if w_high <= 0 else w_high / b_low if b_low else INF
    return down(low), up(high)
