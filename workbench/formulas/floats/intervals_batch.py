"""The operations of `intervals` and `intervals_curves` on many intervals at once, under the same rules.

Callers silence NumPy's warnings. A NaN in a result means that nothing is known of that bound.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.floats import arrays
from workbench.formulas.floats import intervals_curves as curves
from workbench.formulas.floats.intervals import HUGE, INF, ROUNDING, TINY
from workbench.formulas.floats.intervals_curves import AMPLIFIED, LIBRARY

Array = NDArray[np.float64]
Intervals = tuple[Array, Array]


def down(values: Array, share: float = ROUNDING) -> Array:
    """Each value moved toward minus infinity by `share` of its size."""
    return np.minimum(values * (1.0 - share), values * (1.0 + share))


def up(values: Array, share: float = ROUNDING) -> Array:
    """Each value moved toward plus infinity by `share` of its size."""
    return np.maximum(values * (1.0 - share), values * (1.0 + share))


def tame_low(values: Array) -> Array:
    """For each value, a tame lower bound that is at most it. Zero, like any tiny positive value, gives 0."""
    sizes = np.abs(values)
    if sizes.min(initial=1.0) >= TINY and sizes.max(initial=1.0) <= HUGE:
        return values
    small = np.where(values < 0, -TINY, 0.0)
    return np.where(sizes < TINY, small, np.where(values < -HUGE, -INF, np.minimum(values, HUGE)))


def tame_high(values: Array) -> Array:
    """For each value, a tame upper bound that is at least it."""
    return -tame_low(-values)


def multiply(a: Intervals, b: Intervals) -> Intervals:
    """Encloses the products of each pair of intervals, rounded outward and not yet tame."""
    corners = np.array([a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]])
    corners[np.isnan(corners)] = 0.0  # Zero times an infinite bound.
    return down(corners.min(axis=0)), up(corners.max(axis=0))


def cofactor(w: Intervals, b: Intervals) -> Intervals:
    """Encloses each `a` for which some `b` gives a product in `w`."""
    negative = b[1] <= 0
    w_low, w_high = np.where(negative, -w[1], w[0]), np.where(negative, -w[0], w[1])
    least, most = np.minimum(np.abs(b[0]), np.abs(b[1])), np.maximum(np.abs(b[0]), np.abs(b[1]))
    unknown = ((b[0] < 0) & (b[1] > 0)) | ((least == 0) & (w_low <= 0) & (w_high >= 0))
    low, high = w_low / np.where(w_low >= 0, most, least), w_high / np.where(w_high <= 0, most, least)
    return np.where(unknown, -INF, down(low)), np.where(unknown, INF, up(high))


def sizes(x: Intervals) -> Intervals:
    """The least and the greatest absolute value in each interval, exactly."""
    return np.maximum(np.maximum(x[0], -x[1]), 0.0), np.maximum(-x[0], x[1])


def image(curve: curves.Curve, x: Intervals) -> Intervals:
    """Encloses the curve's values at the points of each interval that are in its domain, rounded outward."""
    low, high = x
    match curve:
        case curves.PowerCurve():
            return _power(curve, x)
        case curves.Exponential():
            return _exponentials(x, curve.rate)
        case curves.Logarithm():
            return _logarithms(x, curve.rate)
        case curves.Sine():
            return _sine(x)
        case curves.Arcsine():
            least, most = np.arcsin(np.clip(x, -1, 1)) / np.pi
            return down(least, LIBRARY), up(most, LIBRARY)
        case curves.Arctangent():
            return down(np.arctan(low) / np.pi, LIBRARY), up(np.arctan(high) / np.pi, LIBRARY)
        case curves.ShapedCurve():
            return _shaped(curve, x)
        case curves.Absolute():
            return sizes(x)
        case curves.Floor():
            return np.floor(low), np.floor(high)
    # A table is interpolated exactly, once for each distinct interval.
    distinct, places = np.unique(np.column_stack(x), axis=0, return_inverse=True)
    images = np.array([curve.image(*ends) if ends[0] <= ends[1] else (INF, -INF) for ends in distinct.tolist()])
    least, most = images.reshape(-1, 2)[places.ravel()].T
    return least, most


def preimage(curve: curves.Curve, w: Intervals, x: Intervals) -> Intervals:
    """Encloses each point of `x` whose value is in `w`. For waves, shapes and tables that is all of `x`."""
    match curve:
        case curves.PowerCurve():
            right = _positive_powers(w, curve.inverse, AMPLIFIED)
            if not curve.whole:
                return right
            left = _positive_powers((-w[1], -w[0]), curve.inverse, AMPLIFIED) if curve.odd else right
            return _hull_within((-left[1], -left[0]), right, x)
        case curves.Exponential():
            return _logarithms(w, curve.rate)
        case curves.Logarithm():
            return _exponentials(w, curve.rate)
        case curves.Absolute():
            return _hull_within((-w[1], -w[0]), w, x)
        case curves.Floor():
            return w[0], up(w[1] + 1)
    return x


def _hull_within(first: Intervals, second: Intervals, x: Intervals) -> Intervals:
    meets = [(part[0] <= x[1]) & (part[1] >= x[0]) for part in (first, second)]
    return (
        np.minimum(np.where(meets[0], first[0], INF), np.where(meets[1], second[0], INF)),
        np.maximum(np.where(meets[0], first[1], -INF), np.where(meets[1], second[1], -INF)),
    )


def _positive_powers(x: Intervals, exponent: float, error: float) -> Intervals:
    """Of the part of `x` that is not negative. Adding 0 turns -0 into 0, whose negative powers are not -inf."""
    low, high = np.maximum(x[0], 0.0) + 0.0, np.maximum(x[1], 0.0) + 0.0
    outside = x[1] <= 0 if exponent < 0 else x[1] < 0
    if exponent < 0:
        low, high = high, low
    least = np.minimum(low**exponent, HUGE) * (1.0 - error)
    most = np.maximum(high**exponent * (1.0 + error), TINY * (high > 0))
    return np.where(outside, INF, least), np.where(outside, -INF, most)


def _power(curve: curves.PowerCurve, x: Intervals) -> Intervals:
    right = _positive_powers(x, curve.exponent, curve.error)
    if not curve.whole or (x[0] >= 0).all():
        return right
    least, most = _positive_powers((-x[1], -x[0]), curve.exponent, curve.error)
    left = (-most, -least) if curve.odd else (least, most)
    return np.minimum(left[0], right[0]), np.maximum(left[1], right[1])


def _exponentials(x: Intervals, rate: float) -> Intervals:
    least = np.exp(np.minimum(x[0] * rate, 231.0)) * (1.0 - AMPLIFIED)
    return least, np.maximum(np.exp(x[1] * rate) * (1.0 + AMPLIFIED), TINY)


def _logarithms(x: Intervals, rate: float) -> Intervals:
    least, most = np.log(np.maximum(x, 0.0)) / rate
    return np.where(x[1] > 0, down(least, LIBRARY), INF), up(most, LIBRARY)


def _shaped(curve: curves.ShapedCurve, x: Intervals) -> Intervals:
    least, most = arrays.call(curve.function, [np.clip(x if curve.rising else sizes(x), -300.0, 300.0)])
    limit = curve.shape.limit
    return tame_low(np.maximum(down(least, LIBRARY), -limit)), tame_high(np.minimum(up(most, LIBRARY), limit))


def _sine(x: Intervals) -> Intervals:
    turns = np.round(x)
    ends = np.sin(np.pi * (np.array(x) - turns)) * (1 - 2 * (turns % 2))
    whole = ~((x[1] - x[0] < 2) & (np.abs(x[0]) < 1e12))
    # Crests are at 2n + 1/2 and troughs at 2n - 1/2.
    first = 2 * np.floor(x[0] / 2)
    reaches = [
        whole | np.any([(x[0] <= first + at) & (first + at <= x[1]) for at in (offset, offset + 2)], axis=0)
        for offset in (1.5, 0.5)
    ]
    least, most = np.maximum(down(ends.min(axis=0), LIBRARY), -1), np.minimum(up(ends.max(axis=0), LIBRARY), 1)
    return np.where(reaches[0], -1.0, least), np.where(reaches[1], 1.0, most)
