"""Every built-in function through every evaluator, the solver and the checker, against mpmath."""

import math
import random
from fractions import Fraction

import mpmath as mp
import pytest
import sympy

from tests.solver.certificates import written
from tests.solver.problems import study_of
from workbench.formulas import tree
from workbench.formulas.derivatives import derivative
from workbench.formulas.floats import arrays
from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.reading import parse
from workbench.formulas.rigorous.slopes import ANY, Encloser, Enclosure, MaybeUndefined
from workbench.formulas.rigorous.symbolic import to_sympy
from workbench.proofs import functions as checked
from workbench.proofs.checker import check
from workbench.proofs.spans import closed
from workbench.proofs.terms import ProofNode
from workbench.quality.opposites import does_not_pass, with_opposites
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Clock
from workbench.study.assertions import assess, values_at
from workbench.study.errors import StudyError

ORACLES = {
    **{f"{name}(x)": getattr(mp, name) for name in ("sqrt", "exp", "ln", "log10", "sin", "cos", "tan", "asin", "acos")},
    **{f"{name}(x)": getattr(mp, name) for name in ("atan", "floor", "ceil", "sinh", "cosh", "tanh", "erf", "sign")},
    "abs(x)": abs,
    "min(x, 0.4, -x)": lambda x: min(x, mp.mpf("0.4"), -x),
    "max(x, 0.4)": lambda x: max(x, mp.mpf("0.4")),
    "atan2(x, -0.7)": lambda x: mp.atan2(x, mp.mpf("-0.7")),
    "atan2(-0.7, x)": lambda x: mp.atan2(mp.mpf("-0.7"), x),
    "atan2(x - 1, x)": lambda x: mp.atan2(x - 1, x),
    "hypot(x, 2, x - 1)": lambda x: mp.sqrt(x**2 + 4 + (x - 1) ** 2),
    "round(x)": lambda x: mp.sign(x) * mp.floor(abs(x) + 0.5),
    "round(x, 1)": lambda x: mp.sign(x) * mp.floor(abs(10 * x) + 0.5) / 10,
    "mod(x, -0.75)": lambda x: x % mp.mpf(-0.75),
    "mod(-7, x)": lambda x: -7 % x,
}


def real(oracle, x):
    value = oracle(mp.mpf(x.numerator) / x.denominator)
    return None if isinstance(value, mp.mpc) else float(value)


def test_every_function_has_an_oracle():
    assert {text.partition("(")[0] for text in ORACLES} == set(FUNCTIONS)


@pytest.mark.parametrize("text", ORACLES)
def test_a_function_agrees_with_mpmath_in_every_evaluator(text):
    oracle, chance, node = ORACLES[text], random.Random(text), parse(text)
    study = study_of({"x": [-3, 3]}, ["f >= 0"], derived={"f": text})
    slope = derivative(node, lambda name: tree.Number(Fraction(1))) or tree.Number(Fraction(0))
    for _ in range(12):
        x = Fraction(chance.randint(-199_999, 199_999) * 2 + 1, 200_000)
        expected, exact = real(oracle, x), values_at(study, {"x": x})["f"]
        rough = float(arrays.evaluate(node, {"x": float(x)}))
        box = Encloser({"x": Enclosure((float(x) - 1e-7, float(x) + 1e-7), {"x": (1.0, 1.0)})}.__getitem__)
        if expected is None:
            assert exact is None and math.isnan(rough)
            with pytest.raises(MaybeUndefined):
                box.value(node)
            continue
        symbolic = float(to_sympy(node, lambda name, x=x: sympy.Rational(x)))
        assert [exact, rough, symbolic] == pytest.approx([expected] * 3, 1e-9, 1e-12)
        (low, high), (least, most) = box.value(node).bounds, box.value(node).slopes.get("x", (0, 0))
        assert low - 1e-15 <= expected <= high + 1e-15 and high - low < 1e-2
        gradient = float(mp.diff(oracle, float(x)))
        assert float(arrays.evaluate(slope, {"x": float(x)})) == pytest.approx(gradient, 1e-7, 1e-9)
        assert least - 1e-9 <= gradient <= most + 1e-9 and most - least < 1e-2 * (1 + abs(gradient))


@pytest.mark.parametrize("text", ORACLES)
def test_the_solver_brackets_a_function_and_the_checker_accepts_the_proof(text):
    """Less a straight line, so that intervals alone do not settle it."""
    places = [Fraction(n, 400) for n in range(100, 361)] + [Fraction(-n, 400) for n in range(100, 361)]
    jumps = places + [Fraction(side * 7, n) for n in range(8, 28) for side in (1, -1)]
    if text.startswith(("mod", "round")):
        places = jumps + [x + Fraction(way, 10**9) for x in jumps for way in (1, -1) if 0.25 < abs(x) < 0.9]
    found = [value - 0.8 * float(x) for x in places if (value := real(ORACLES[text], x)) is not None]
    for relation, best, side in ((">=", max(found), 1), ("<=", min(found), -1)):
        for margin, verdict in ((-1e-4, "feasible"), (2e-3, "paradox")):
            limit = f"{text} - 0.8 * x {relation} {best + side * margin:.6f}"
            study = study_of({"x": [-0.9, 0.9]}, [limit, "abs(x) >= 0.25"])
            assert Solver(study).decide(20).verdict == verdict, limit
        check(study, written(study, study.blocking, Clock(20)))


@pytest.mark.parametrize(
    "fact",
    [
        "round(2.5) - 3",
        "round(-2.5) + 3",
        "round(2.675, 2) - 2.68",
        "round(1250, -2) - 1300",
        "mod(0.3, 0.1)",
        "mod(-7, 2) - 1",
        "mod(7, -2) + 1",
        "mod(370 [deg], 360 [deg]) - 10 [deg]",
        "mod(1 [m], 300 [mm]) - 100 [mm]",
        "hypot(3 [mm], 0.4 [cm]) - 5 [mm]",
        "hypot(1, 1) - sqrt(2)",
        "atan2(1 [m], 1000 [mm]) - 45 [deg]",
        "atan2(0, -1) - 180 [deg]",
        "atan2(-2 [N], 0) + 90 [deg]",
        "sign(-3 [N]) + 1",
        "sign(sqrt(2)^2 - 2)",
        "cosh(0) - 1 + sinh(0) + tanh(0) + erf(0)",
        "cosh(1)^2 - sinh(1)^2 - 1",
        "log10(1000) - 3",
    ],
)
def test_ties_are_exact(fact):
    study = study_of({"x": [0, 1]}, [f"{fact} <= 0", f"{fact} >= 0"])
    assert assess(study, {"x": Fraction(0)}).passed


@pytest.mark.parametrize(
    ("variables", "constraints"),
    [
        ({"x": [0, 50]}, ["tanh(x) >= 1"]),
        ({"x": [-5, 5]}, ["cosh(x) < 1"]),
        ({"x": [-900, 900]}, ["sinh(x) > 0", "erf(x) <= 0"]),
        ({"x": [0, 10]}, ["mod(x, 3) >= 3"]),
        ({"x": [0, 10]}, ["round(x) >= 3", "x < 2.5"]),
        ({"x": [-1, 1]}, ["sign(x) >= 0", "x < 0"]),
        ({"x": [-1, 1], "y": [-1, 1]}, ["atan2(y, x) >= 100 [deg]", "x >= 0"]),
        ({"x": [-9, 9], "y": [-9, 9]}, ["hypot(x, y) <= 5", "3 * x + 4 * y >= 25.01"]),
        ({"z": {"range": [10, 90], "type": "integer"}}, ["mod(z, 6) == 0", "mod(z, 3) != 0"]),
    ],
    ids=str,
)
def test_limits_that_touch_or_nearly_do_are_proved_with_a_certificate(variables, constraints):
    study = study_of(variables, constraints)
    check(study, written(study, study.blocking, Clock(20)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hypot(1 [m], 1 [s])", "units do not agree"),
        ("atan2(1 [m], 2)", "without a unit"),
        ("mod(400 [deg], 360)", "Give its unit"),
        ("sign(20 [degC])", "absolute zero"),
        ("round(3 [mm])", "Divide it by"),
        ("round(x, 0.5)", "whole number"),
        ("tanh(1 [m])", "without a unit"),
        ("atan2(x)", r"two values, not 1: atan2\(y, x\)"),
        ("round(x, 1, 2)", "one or two values"),
    ],
)
def test_a_misused_function_is_refused(text, message):
    with pytest.raises(StudyError, match=message):
        study_of({"x": [0, 1]}, ["x > 0"], derived={"f": text})


@pytest.mark.parametrize("text", ["atan2(x, x)", "mod(1, x)", "ln(x)", "tan(x + pi / 2)"])
def test_where_a_function_has_no_value_nothing_passes(text):
    study = study_of({"x": [0, 0.5]}, [f"0 * {text} <= 1"])
    assert assess(study, {"x": Fraction(0)}).findings["c1"].status == "error"
    assert Solver(with_opposites(study)).decide(20, constraints=[does_not_pass("c1")]).design == {"x": 0}


@pytest.mark.parametrize("text", ["sign(x)", "round(x + 0.5)", "mod(x, 3)", "atan2(x, -1)"])
def test_a_jump_has_no_finite_slope(text):
    assert Encloser(lambda name: Enclosure((-0.1, 0.1), {"x": (1.0, 1.0)})).value(parse(text)).slopes["x"] == ANY


def test_a_function_that_levels_off_stays_below_its_limit():
    study = study_of({"x": [1, 2]}, ["3 * tanh(1e6 * x) < 3", "erf(-500 * x) > -1", "tanh(1e6 * x) >= 1"])
    assert [each.status for each in assess(study, {"x": Fraction(1)}).findings.values()] == ["pass", "pass", "fail"]


def test_a_whole_multiple_is_found_though_floats_put_it_a_hair_below():
    study = study_of({"z": {"range": [40, 6000], "type": "integer"}}, ["mod(z, 49) == 0", "mod(z, 107) == 0"])
    assert Solver(study).decide(20).design == {"z": 49 * 107}


def test_nested_functions_that_repeat_their_arguments_stay_quick():
    study = study_of({"x": [1, 2]}, [f"{'sign(round(' * 15}x{'))' * 15} < 1"])
    assert not assess(study, {"x": Fraction(1)}).passed
    check(study, written(study, study.blocking, Clock(20)))


def test_the_checker_refuses_a_function_that_it_does_not_know():
    for question, arguments in ((checked.value, [1]), (checked.slope, [1]), (checked.pieces, [1, 2])):
        with pytest.raises(ValueError, match="gamma"):
            question(ProofNode("gamma"), *arguments)
    with pytest.raises(ValueError, match="gamma"):
        checked.image(ProofNode("gamma"), closed(1, 2))


def test_a_table_with_a_new_function_s_name_wins():
    study = study_of({"x": [0, 9]}, ["f > 0"], derived={"f": "tanh(x)"}, tables={"tanh": {"points": [[0, 0], [9, 18]]}})
    assert values_at(study, {"x": Fraction(2)})["f"] == 4
