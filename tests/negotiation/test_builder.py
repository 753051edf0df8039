import itertools
import math
import random
from fractions import Fraction

import pytest

from tests.negotiation.studies import PATIENCE, case, menu_of, of_kind, study_of
from workbench.negotiation.builder import build_menu, change_margin
from workbench.negotiation.ranking import rank
from workbench.solver.conflicts.minimal import Conflict, Conflicts, find_conflicts
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts
from workbench.study.changes import Term, apply_changes

X = {"x": {"range": [0, 100]}}


def values(option):
    return {each.term.target: each.smallest for each in option.concessions}


@pytest.mark.parametrize("name", ["l3_degradation", "flow_reactor", "several_conflicts", "awkward_names", "branching"])
def test_every_design_on_the_menu_passes_with_the_numbers_shown(name):
    study, menu = case(name)
    assert menu.complete
    for option in [option for option in menu.options if option.resolves]:
        assert accepts(apply_changes(study, option.smallest_changes), option.smallest.design)
        assert accepts(apply_changes(study, option.recommended_changes), option.recommended.design)


def test_the_driving_conflict_is_told_on_the_speed():
    (explanation,) = case("l3_degradation")[1].explanations
    assert explanation.headline == "forward_safety conflicts with rear_safety"
    assert explanation.gap.sentence == (
        "target_speed must be below 55.22 km/h for forward_safety, but at least 84 km/h for rear_safety: "
        "a gap of 28.78 km/h."
    )
    assert explanation.requirements[0].text == "The car can stop within the distance that it can see."


def test_the_reactor_needs_a_time_that_is_rounded_up():
    _, menu = case("flow_reactor")
    gap = menu.explanations[0].gap
    assert (gap.subject, gap.first.words, gap.second.words) == ("residence_time", "at most 120 s", "at least 157.05 s")
    (given,) = menu.option("max_residence_time").concessions
    boundary = 0.35 * math.log(20) ** 2 / 0.02
    assert given.short <= boundary <= given.smallest == Fraction("157.1")
    assert (given.recommended, given.owner) == (165, "Process")


def test_facts_and_fatal_constraints_are_never_offered():
    _, menu = case("l3_degradation")
    touched = {each.term.target for option in menu.options for each in option.concessions}
    assert touched == {"cruise_speed", "transition_window", "perception_range", "max_deceleration", "rear_safety"}
    assert {option.kind for option in menu.options} == {"single", "joint", "freedom", "waive", "hand_over"}
    fatal = study_of(variables=X, constraints={"a": {"assert": "x <= 1", "severity": "fatal"}, "b": "x >= 2"})
    assert {each.term.target for option in menu_of(fatal).options for each in option.concessions} == {"b"}


def test_with_several_conflicts_each_option_says_which_it_clears():
    _, menu = case("several_conflicts")
    assert values(menu.options[0]) == {"mass_limit": 13, "budget": 2250}
    assert menu.options[0].clears == (0, 1, 2)
    mass, budget = menu.option("mass_limit"), menu.option("budget")
    assert (mass.resolves, mass.clears, values(mass)) == (False, (0, 1), {"mass_limit": 13})
    assert (budget.resolves, budget.clears) == (False, (2,))


def test_two_parameters_give_together_where_neither_can_give_enough():
    study = study_of(
        parameters={"low": {"value": 20, "negotiable": [14, 20]}, "high": {"value": 10, "negotiable": [10, 16]}},
        variables=X,
        constraints={"a": "x >= low", "b": "x <= high"},
    )
    menu = menu_of(study)
    (joint,) = of_kind(menu, "joint")
    assert not of_kind(menu, "single")
    assert 0 <= values(joint)["high"] - values(joint)["low"] < 0.02
    assert "No allowed value ends a conflict alone for low and high." in menu.notes


def test_inline_limits_and_ranges_are_relaxed():
    study = study_of(variables={"x": {"unit": "mm", "range": [1, 10]}}, constraints={"wide": "x >= 1.2 [cm]"})
    menu = menu_of(study)
    assert menu.explanations[0].ranges == (("x", "high"),)
    assert [values(option) for option in of_kind(menu, "limit")] == [{"wide": 1}]
    assert [values(option) for option in of_kind(menu, "range")] == [{"x": 12}]


def test_limits_that_touch_are_moved_just_apart():
    study = study_of(
        parameters={"top": {"value": 5, "negotiable": [5, 9]}}, variables=X, constraints={"a": "x >= 5", "b": "x < top"}
    )
    menu = menu_of(study)
    assert menu.explanations[0].gap.size == "the limits touch"
    assert 5 < values(menu.option("top"))["top"] <= Fraction("5.005")


def test_the_margin_stops_at_the_negotiable_range_and_where_more_would_fail():
    study = study_of(
        parameters={"aim": {"value": 1, "negotiable": [1, 90]}, "cap": {"value": 1, "negotiable": [1, 51]}},
        variables=X,
        constraints={"near": "abs(x - aim) <= 0.5", "at": "50 <= x <= 50.2"},
    )
    (given,) = menu_of(study).option("aim").concessions
    assert given.smallest == 49.5 < given.recommended <= 50.7
    driving, menu = case("l3_degradation")
    wide = change_margin(driving, menu, Fraction(1), time_limit=PATIENCE)
    assert wide.option("max_deceleration").concessions[0].recommended == 6
    bare = change_margin(driving, menu, Fraction(0), time_limit=PATIENCE)
    assert all(option.smallest_changes == option.recommended_changes for option in bare.options)


def test_a_pinned_term_is_in_no_option():
    study, _ = case("l3_degradation")
    menu = menu_of(study, pinned=[Term("parameter", "max_deceleration"), Term("waive", "rear_safety")])
    touched = {each.term.target for option in menu.options for each in option.concessions}
    assert touched == {"cruise_speed", "transition_window", "perception_range"}


def test_options_rank_by_the_cost_formula_or_by_relative_change():
    study = study_of(
        parameters={"low": {"value": 20, "negotiable": [0, 20]}, "high": {"value": 10, "negotiable": [10, 30]}},
        variables=X,
        constraints={"a": "x >= low", "b": "x <= high"},
        cost="100 * (20 - low) + (high - 10)",
    )
    singles = of_kind(menu_of(study), "single")
    assert [(option.id, option.smallest.cost) for option in singles] == [("high", 10), ("low", 1000)]
    assert [(option.id, option.relative_change) for option in rank(singles, "change")] == [("low", 0.5), ("high", 1)]


def test_a_cancelled_menu_keeps_the_conflict_and_says_that_it_is_incomplete():
    study, _ = case("flow_reactor")
    menu = build_menu(study, find_conflicts(study, time_limit=PATIENCE), watch=Watch(lambda: True))
    assert len(menu.explanations) == 1
    assert not menu.complete
    assert menu.options[-1].kind == "hand_over"


@pytest.mark.parametrize("seed", range(12))
def test_a_smallest_change_is_on_the_safe_side_and_within_a_thousandth_at_any_scale(seed):
    chance = random.Random(seed)
    scale, area = 10.0 ** chance.randint(-9, 9), round(chance.uniform(1.1, 20), 3)
    study = study_of(
        parameters={
            "cap": {"value": f"{scale:e}", "negotiable": [f"{scale:e}", f"{50 * scale:e}"]},
            "unit": f"{scale:e}",
        },
        variables={name: {"range": [0, f"{30 * scale:e}"]} for name in "xy"},
        constraints={"area": f"x * y >= {area} * unit^2", "fence": "x + y <= cap"},
    )
    (given,) = menu_of(study).option("cap").concessions
    boundary = 2 * math.sqrt(area) * scale
    assert given.short <= boundary <= given.smallest <= boundary * 1.001


def test_a_cost_that_depends_on_the_design_is_that_of_the_cheapest_one():
    study = study_of(
        parameters={"high": {"value": 10, "negotiable": [10, 30]}},
        variables={**X, "extra": {"range": [0, 100]}},
        constraints={"a": "x >= 20", "b": "x <= high", "c": "extra >= 3"},
        cost="high + extra",
    )
    option = menu_of(study).option("high")
    assert (option.smallest.cost, option.recommended.cost) == pytest.approx((23, 24), rel=2e-3)


def test_a_conflict_search_that_ended_before_any_correction_still_leaves_a_waiver():
    names = [f"x{position}" for position in range(6)]
    links = {f"after_{first}": f"{second} >= {first} + step" for first, second in itertools.pairwise(names)}
    study = study_of(
        parameters={"step": 1, "deadline": 4},
        variables={name: {"range": [0, 100]} for name in names},
        constraints={**links, "on_time": "x5 <= deadline"},
    )
    menu = build_menu(study, Conflicts((Conflict(tuple(study.constraints), minimal=False),)), time_limit=PATIENCE)
    waivers = of_kind(menu, "waive")
    assert "Waive on_time" in [option.title for option in waivers]
    assert all(accepts(apply_changes(study, each.smallest_changes), each.smallest.design) for each in waivers)
