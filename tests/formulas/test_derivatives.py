import math
import random
from fractions import Fraction

import pytest

from tests.formulas.random_formulas import at, formula
from workbench.formulas.derivatives import derivative
from workbench.formulas.floats import arrays
from workbench.formulas.reading import parse
from workbench.formulas.tree import Number


def slope_at(text, **values):
    slope = derivative(parse(text), {"x": Number(Fraction(1))}.get)
    return 0.0 if slope is None else float(arrays.evaluate(slope, values))


def test_derivatives_of_random_formulas_agree_with_differences_in_mpmath():
    chance, compared, step = random.Random(4), 0, Fraction(1, 10**12)
    for _ in range(700):
        text, oracle = formula(chance)
        x, y = (Fraction(chance.randint(-299_999, 299_999) * 2 + 1, 200_000) for _ in range(2))
        try:
            before, after = (at(oracle, x=x + shift, y=y) for shift in (-step, step))
        except OverflowError:
            continue
        if before is not None and after is not None and after != before and abs(after) < 1e6:
            compared += 1
            expected = float((after - before) / float(2 * step))
            assert slope_at(text, x=float(x), y=float(y)) == pytest.approx(expected, rel=1e-4, abs=1e-6), text
    assert compared > 150


@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [
        ("x * y * x", 0, 0),
        ("x^3", -2, 12),
        ("x^y", -2, -4),
        ("x^1 + x^0", 0, 1),
        ("(y - 2)^x", 3, 0),
        ("sqrt(3 * max(x, 0))", -1, 0),
        ("abs(x)", 0, 1),
        ("hypot(3 * x, 4 * x)", 0, 5),
        ("atan2(y, x)", 0, -0.5),
        ("if(x > 0, ln(x), 2 * x)", -1, 2),
    ],
)
def test_a_derivative_is_defined_at_awkward_points(text, x, expected):
    assert slope_at(text, x=x, y=2) == pytest.approx(expected)


def test_an_infinite_slope_is_undefined():
    assert math.isnan(slope_at("sqrt(x)", x=0))


@pytest.mark.parametrize("text", ["y * sin(y)", "floor(x) + round(x, 2) + sign(x) * y", "if(x > 0, y, 2)"])
def test_what_does_not_move_has_no_tree(text):
    assert derivative(parse(text), {"x": Number(Fraction(1))}.get) is None
