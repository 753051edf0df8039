from fractions import Fraction

import pytest

from tests.solver.problems import TEXTBOOK, chain, study_of, textbook_study
from workbench.solver.verdicts import optimise
from workbench.study.assertions import accepts

AMPLE = 120


@pytest.mark.parametrize("name", ["g05", "g06", "g24", "hs009", "hs071", "pooling", "cantilever", "bird", "projectile"])
def test_the_bracket_holds_the_known_optimum(name):
    study, known = textbook_study(name), TEXTBOOK[name]["optimum"]
    best = optimise(study, "f", "minimise", AMPLE)
    assert best.tight
    assert accepts(study, best.design)
    assert best.bound <= known + 1e-6 * abs(known)
    assert best.bound <= best.value == pytest.approx(known, rel=2e-5) == best.bound


def test_a_closed_limit_is_reached_exactly_and_an_open_one_approached():
    closed = optimise(study_of({"x": [0, 99]}, ["x / 3.6 <= 84 / 3.6"]), "x", "maximise")
    assert closed.value == 84 <= closed.bound
    opened = optimise(study_of({"x": [0, 99]}, ["x < 84"]), "x", "maximise")
    assert 83.999 < opened.value < 84 <= opened.bound


def test_the_bound_on_a_discrete_variable_is_a_value_that_it_can_take():
    study = study_of(
        {"d": {"choices": [0.1, 0.3, 0.7]}, "n": {"type": "integer", "range": [0, 99]}}, ["n * d <= 2.5", "d > 0.2"]
    )
    assert (best := optimise(study, "n", "maximise")).value == best.bound == 8
    assert (best := optimise(study, "d", "minimise")).value == best.bound == Fraction("0.3")


def test_an_objective_counts_only_where_it_is_defined():
    study = study_of({"x": [-10, 10]}, ["x <= 99"], derived={"f": "sqrt(x - 3) + x"})
    best = optimise(study, "f", "minimise", AMPLE, constraints=())
    assert (best.design["x"], best.value, best.tight) == (3, 3, True)


@pytest.mark.parametrize("pole", [4, 5])
def test_a_design_at_a_pole_of_the_objective_is_never_the_best(pole):
    study = study_of({"n": {"type": "integer", "range": [1, 9]}}, ["n <= 7"], derived={"f": f"n + 12 / (n - {pole})"})
    best = optimise(study, "f", "maximise", AMPLE)
    assert (best.design["n"], best.value, best.tight) == (pole + 1, pole + 13, True)


def test_an_optimum_of_zero_is_bracketed():
    best = optimise(
        study_of({"x": [-9, 5], "y": [0, 7]}, ["x <= y"], derived={"f": "(x - 1)^2 + y - x"}), "f", "minimise"
    )
    assert best.tight
    assert -1e-6 < best.bound <= 0 <= best.value < 1e-6


def test_the_optimum_allows_for_tolerances():
    best = optimise(study_of({"x": {"range": [0, 9], "tolerance": "10 %"}}, ["x <= 5.5"]), "x", "maximise", AMPLE)
    assert best.value == 5 <= best.bound < 5.001


def test_variables_that_do_not_bind_keep_few_digits():
    best = optimise(study_of({"x": [0, 9], "y": [0.1, 9]}, ["x^2 <= 2", "y^3 >= 30 * x"]), "x", "maximise")
    assert (best.design["y"] * 1000).denominator == 1


def test_a_paradox_has_no_optimum():
    best = optimise(study_of({"x": [0, 9]}, ["x > 9"]), "x", "minimise")
    assert (best.verdict, best.design, best.value) == ("paradox", None, None)


def test_a_long_chain_is_optimised():
    best = optimise(chain(100, "long", "feasible"), "x99", "minimise", AMPLE)
    assert best.tight
    assert best.value == pytest.approx(99 + 0.1 + 0.1 * 51.1**0.5, rel=2e-5)
