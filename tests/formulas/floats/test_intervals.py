"""Each interval operation, scalar and batched, against Arb at points inside its operands."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from workbench.formulas.floats import intervals, intervals_batch
from workbench.formulas.floats import intervals_curves as curves
from workbench.formulas.floats.intervals import HUGE, INF, TINY
from workbench.formulas.functions import FUNCTIONS

LANDMARKS = st.sampled_from([0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.0, 0.1, 0.3, 1 + 2**-52, TINY, -TINY, HUGE, -HUGE])
ANY_SCALE = st.builds(lambda digits, exponent: digits * 10.0**exponent, st.floats(-9, 9), st.integers(-99, 99))
NUMBERS = st.one_of(LANDMARKS, st.floats(-1, 1), st.floats(-9, 9), ANY_SCALE).map(intervals.tame_low)
TABLE = [
    (Fraction(x), Fraction(y)) for x, y in [("-2", "1"), ("0.1", "-0.7"), ("0.3", "-0.7"), ("1.5", "4"), ("7", "0")]
]


@st.composite
def interval_and_point(draw):
    low, point, high = sorted(draw(st.lists(NUMBERS, min_size=3, max_size=3)))
    low, high = draw(st.sampled_from([low, low, point, -INF])), draw(st.sampled_from([high, high, point, INF]))
    return low, high, point


@pytest.fixture(autouse=True)
def precise():
    with ctx.workprec(1200):
        yield


def ball(number):
    return arb(fmpq(*number.as_integer_ratio()))


def power(exponent):
    return lambda x: x**exponent if isinstance(exponent, int) else x ** ball(exponent)


def interpolated(x):
    for (x0, y0), (x1, y1) in pairwise(TABLE):
        if x <= ball(x1):
            return ball(y0) + (x.max(ball(x0)) - ball(x0)) * ball((y1 - y0) / (x1 - x0))
    return ball(TABLE[-1][1])


EXPONENTS = [2, 3, 7, -1, -2, -3, Fraction(1, 2), Fraction(1, 3), Fraction(-71, 100), Fraction(5, 2)]
CURVES = {
    **{f"x^{exponent}": (curves.PowerCurve(exponent), power(exponent)) for exponent in EXPONENTS},
    "exp": (curves.Exponential(), arb.exp),
    "1.001^x": (curves.Exponential(Fraction("1.001")), lambda x: ball(Fraction("1.001")) ** x),
    "ln": (curves.Logarithm(), arb.log),
    "log10": (curves.Logarithm(Fraction(10)), lambda x: x.log() / arb(10).log()),
    "sin": (curves.Sine(), arb.sin_pi),
    "asin": (curves.Arcsine(), lambda x: x.asin() / arb.pi()),
    "atan": (curves.Arctangent(), lambda x: x.atan() / arb.pi()),
    **{name: (curves.ShapedCurve(f), getattr(arb, name)) for name, f in FUNCTIONS.items() if f.shape},
    "abs": (curves.Absolute(), abs),
    "floor": (curves.Floor(), arb.floor),
    "table": (curves.Polyline(*zip(*TABLE, strict=True)), interpolated),
}


def assert_encloses(bounds, value):
    low, high = (float(np.ravel(bound)[0]) for bound in bounds)
    assert not (math.isnan(low) or math.isnan(high))
    assert not intervals.tame_low(low) > value
    assert not intervals.tame_high(high) < value
    assert low <= high


def batched(*bounds):
    return tuple(np.array([bound]) for bound in bounds)


def around(value):
    """The narrowest tame interval around a ball."""
    nearest = float(value) if abs(value) < 1e300 else math.copysign(1e300, float(value.sgn()))
    low = nearest if value >= nearest else math.nextafter(nearest, -INF)
    high = nearest if value <= nearest else math.nextafter(nearest, INF)
    return intervals.tame_low(low), intervals.tame_high(high)


@given(st.fractions() | st.builds(lambda n, e: n * Fraction(10) ** e, st.integers(), st.integers(-400, 400)))
def test_an_exact_number_is_enclosed(number):
    low, high = intervals.enclose(number)
    assert low <= number <= high


@settings(max_examples=300)
@given(interval_and_point(), interval_and_point())
def test_products_and_their_cofactors_are_enclosed(a, b):
    product = ball(a[2]) * ball(b[2])
    w = around(product)
    assert_encloses(intervals.multiply(*a[:2], *b[:2]), product)
    assert_encloses(intervals.cofactor(*w, *b[:2], *a[:2]), ball(a[2]))
    with np.errstate(all="ignore"):
        assert_encloses(intervals_batch.multiply(batched(*a[:2]), batched(*b[:2])), product)
        low, high = intervals_batch.cofactor(batched(*w), batched(*b[:2]))
        assert_encloses((np.fmax(low, -INF), np.fmin(high, INF)), ball(a[2]))


@pytest.mark.parametrize("name", CURVES)
@settings(max_examples=80)
@given(x=interval_and_point())
def test_images_and_preimages_are_enclosed(name, x):
    (curve, exact), (low, high, point) = CURVES[name], x
    value = exact(ball(point))
    assume(value.is_finite())
    image, near = curve.image(low, high), around(value)
    assert_encloses(image, value)
    w = max(near[0], intervals.tame_low(image[0])), min(near[1], intervals.tame_high(image[1]))
    assert_encloses(curve.preimage(*w, low, high), ball(point))
    with np.errstate(all="ignore"):
        assert_encloses(intervals_batch.image(curve, batched(low, high)), value)
        assert_encloses(intervals_batch.preimage(curve, batched(*w), batched(low, high)), ball(point))


@pytest.mark.parametrize("name", [name for name in CURVES if name not in ("abs", "floor", "table")])
@settings(max_examples=40)
@given(x=st.floats(-9, 9).filter(lambda x: abs(x) > 1e-9))
def test_values_slopes_and_bends_are_as_accurate_as_relaxations_assume(name, x):
    (curve, exact), step = CURVES[name], arb(2) ** -300
    before, value, after = (exact(ball(x) + shift) for shift in (-step, 0, step))
    assume(before.is_finite() and after.is_finite())
    assert not abs(value - curve.value(x)) > curves.AMPLIFIED * abs(value)
    assert abs((after - before) / (2 * step) - curve.slope(x)) <= 1e-12 * abs(curve.slope(x)) + curve.slope_error
    for start, end, bend in curve.pieces(x - 1e-10, x + 1e-10):
        assert not (start < x < end and bend * (before + after - 2 * value) < 0)


def test_exact_zeros_stay_exact():
    assert intervals.multiply(0, 1, 0, INF) == (0, INF)
    assert (
        curves.PowerCurve(2).image(-1, 1)[0] == curves.Sine().image(0, 1)[0] == curves.Logarithm().image(1, 2)[0] == 0
    )
