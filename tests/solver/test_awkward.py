"""Studies at the edges of what floats can tell, whose answers must still be the right numbers."""

from fractions import Fraction

import pytest

from tests.solver.certificates import written
from tests.solver.problems import study_of
from workbench.negotiation.builder import build_menu
from workbench.proofs.checker import check
from workbench.solver.analysis.ranges import feasible_ranges
from workbench.solver.conflicts.causes import leaning_ranges
from workbench.solver.effort import Effort
from workbench.solver.verdicts import decide, optimise
from workbench.solver.watch import Clock


@pytest.mark.parametrize(
    ("span", "constraint"),
    [((0, 45), "tan(x) > 1"), ((45, 80), "tan(x) < 1"), ((100, 135), "2 * tan(x) > -2"), ((-45, 0), "tan(x) < -1")],
)
def test_a_tangent_that_only_touches_its_limit_is_a_certified_paradox(span, constraint):
    study = study_of({"x": {"range": span, "unit": "deg"}}, [constraint])
    check(study, written(study, study.blocking, Clock(30)))
    closed = constraint.replace("<", "<=").replace(">", ">=")
    assert decide(study_of({"x": {"range": span, "unit": "deg"}}, [closed])).verdict == "feasible"


@pytest.mark.parametrize("steps", [3, 7, 29, 58])
def test_the_best_step_is_found_on_its_very_edge(steps):
    for relation, best in (("<=", steps), ("<", steps - 1)):
        study = study_of({"x": [0, 1]}, [f"x {relation} {steps / 100}"], derived={"f": "floor(100 * x)"})
        optimum = optimise(study, "f", "maximise")
        assert (optimum.value, optimum.bound) == (best, best)


@pytest.mark.parametrize(
    ("span", "constraint"),
    [((1e200, 1e210), "x^2 - y^2 >= 1"), ((-1e210, -1e200), "x / y >= 2"), ((1e-210, 1e-200), "1 / x - 1 / y >= 1")],
)
def test_ranges_beyond_the_search_still_get_a_design_and_true_brackets(span, constraint):
    study = study_of({"x": span, "y": span}, [constraint])
    found = feasible_ranges(study, time_limit=0.3, start=decide(study).design)["x"]
    assert found.low.proved <= found.low.reached <= found.high.reached <= found.high.proved


def test_a_tiny_gap_and_its_way_out_keep_their_size():
    menu = build_menu(study_of({"x": [0, 1.2345649]}, ["x >= 1.234565"]))
    assert "1e-7" in menu.explanations[0].gap.size
    [lowered] = next(option for option in menu.options if option.kind == "limit").concessions
    assert Fraction("1.23456489") <= lowered.smallest <= Fraction("1.2345649")


@pytest.mark.parametrize("count", [3, 9])
def test_a_conflict_leans_only_on_the_ends_that_matter(count):
    names = [f"x{i}" for i in range(count)]
    study = study_of(dict.fromkeys(names, (-1, 10)), [f"{' + '.join(names)} == {-1 - count}"])
    assert leaning_ranges(study, ["c1"], Effort(60)) == tuple((name, "low") for name in names)


def test_ends_that_are_only_enough_together_are_named_without_bystanders():
    study = study_of({"a": [1, 2], "b": [1, 2], "c": [1, 2]}, ["min(a, b) + 1e-6 * c >= 3"])
    assert leaning_ranges(study, ["c1"], Effort(60)) == (("a", "high"), ("b", "high"))
