"""The best design, room, and what limits the objective, against closed forms."""

from fractions import Fraction

import pytest

from tests.solver.problems import study_of
from workbench.solver.analysis.best import best_design
from workbench.solver.analysis.limiters import find_limiters
from workbench.solver.analysis.room import most_room, with_some_room
from workbench.solver.analysis.sensitivity import objective_sensitivities
from workbench.solver.results import Optimum
from workbench.solver.verdicts import Solver, decide

WHOLE = {"range": [0, 50], "type": "integer"}


@pytest.mark.parametrize(
    ("objective", "least"),
    [("1000000 + a + 2 * b", 1000003), ("a + 2 * b - 1e9 * pi", None), ("sqrt(1e8 + a + 2 * b)", (1e8 + 3) ** 0.5)],
)
def test_a_constant_in_the_objective_does_not_loosen_tight(objective, least):
    best = best_design(
        Solver(study_of({"a": WHOLE, "b": WHOLE}, ["3 * a + 5 * b >= 7"], objective={"minimise": objective}))
    )
    assert (best.tight, best.design["a"] + 2 * best.design["b"]) == (True, 3)
    assert least is None or float(best.value) == pytest.approx(least, rel=1e-11)


def test_the_most_room_is_the_same_share_of_each_limit_that_binds():
    study = study_of({"x": [0, 20], "y": [0, 20]}, ["x >= 4", "6 <= y", "not x + y > 14"])
    roomy = most_room(study, decide(study).design, 60)
    assert roomy.room == pytest.approx(1 / 6, rel=2e-3)  # 10 (1 + r) = 14 (1 - r)
    assert float(roomy.design["x"]) == pytest.approx(4 * 7 / 6, rel=2e-3)


def test_a_roomy_design_is_rounded_even_if_its_search_ran_out_of_time(monkeypatch):
    unfinished = Optimum("feasible", {"x": Fraction("9.87654321098")})
    monkeypatch.setattr("workbench.solver.analysis.room.optimise", lambda *given, **more: unfinished)
    roomy = most_room(study_of({"x": [0, 20]}, ["5 <= x <= 15"]), {"x": Fraction(5)})
    assert roomy.design == {"x": Fraction("9.877")}


def test_limits_that_touch_do_not_deny_room_to_the_rest():
    study = study_of({"n": WHOLE, "x": [0, 20]}, ["n >= 2", "n <= 2", "5 <= x <= 15"])
    roomy = most_room(study, {"n": Fraction(2), "x": Fraction(5)}, 60)
    assert (roomy.pinched, roomy.room) == (("c1", "c2"), pytest.approx(0.5, rel=2e-3))


def test_a_design_on_a_limit_gives_way_to_one_with_room():
    study = study_of({"x": [0, 20], "y": [0, 20]}, ["x >= 10", "x - y >= 0", "y == 3"])
    on_limit = {"x": Fraction(10), "y": Fraction(3)}
    assert with_some_room(study, on_limit, 60)["x"] > 10.3
    clear = on_limit | {"x": Fraction(11)}
    assert with_some_room(study, clear) == clear


def test_limiters_are_what_binds_with_the_gain_of_relaxing_each():
    variables = {"x": [0, 6], "y": [0, 20]}
    study = study_of(variables, ["x + y <= 10", "y <= 15"], objective={"maximise": "3 * x + y"})
    found = find_limiters(study, best_design(Solver(study)), 60)
    assert [(each.name, each.kind, each.active) for each in found] == [("x", "high", True), ("c1", "constraint", True)]
    assert [float(each.gain) for each in found] == pytest.approx([2 * 0.3, 0.5], rel=0.02)


def test_a_limit_that_holds_back_a_whole_number_is_a_limiter_too():
    study = study_of({"n": WHOLE}, ["7 * n <= 69"], objective={"maximise": "n"})
    (limiter,) = find_limiters(study, best_design(Solver(study)), 60)
    assert (limiter.name, limiter.active, limiter.gain) == ("c1", False, 1)


def test_a_search_that_is_cut_short_gives_the_continuous_gain_and_never_claims_that_there_is_none(monkeypatch):
    study = study_of({"n": WHOLE, "x": [0, 6]}, ["x^2 * n <= 8", "n <= 2"], objective={"maximise": "x + 9 * n"})
    best, optimise = best_design(Solver(study)), Solver.optimise

    def stuck(solver, target, *given, start, bounds=None, **more):
        if bounds:
            return optimise(solver, target, *given, start=start, bounds=bounds, **more)
        return Optimum("feasible", start, start["x"] + 9 * start["n"], Fraction(99))

    monkeypatch.setattr(Solver, "optimise", stuck)
    monkeypatch.setattr("workbench.solver.analysis.best.POLISH_SECONDS", 60)
    gains = {each.name: each.gain for each in find_limiters(study, best, 60)}
    assert gains == {"c1": pytest.approx(4.2**0.5 - 2, rel=0.02), "c2": None}


def test_the_objective_has_sensitivities():
    study = study_of({"x": [0, 6]}, ["x >= 1"], parameters={"a": 3, "b": 1}, objective={"minimise": "a * x + b"})
    tornado = objective_sensitivities(study, {"x": Fraction(2)})
    assert tornado.margin == 7
    assert [(s.name, s.margins) for s in tornado.swings] == [("a", pytest.approx((6.7, 7.3))), ("b", (6.95, 7.05))]
