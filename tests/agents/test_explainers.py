"""The reviewer, the negotiator and compliance."""

from fractions import Fraction
from functools import cache

import pytest

from tests.agents.scripts import bundled
from workbench.agents.compliance import read_decision
from workbench.agents.explainers import explain_menu, explain_review
from workbench.agents.gate import Autonomy, rule_on
from workbench.negotiation.builder import build_menu
from workbench.study.assertions import assess
from workbench.study.changes import Change, Term, apply_changes
from workbench.workspace.workspace import Workspace

DRIVING = bundled("l3_degradation")


@cache
def menu():
    return build_menu(DRIVING)


def suggesting(text, **changes):
    return {"text": text, "changes": [{"term": term, "value": value} for term, value in changes.items()]}


def test_a_new_option_appears_with_a_design_that_passes(serve):
    server = serve(suggesting("Brake at 3 for 7 s.", max_deceleration=3, transition_window=7))
    commentary = explain_menu(DRIVING, menu(), server.model())
    option = commentary.option
    assert assess(apply_changes(DRIVING, option.smallest_changes), option.smallest.design).passed
    assert (commentary.model, commentary.unfounded) == ("scripted", ())
    assert "55.22" in commentary.figures[0]
    assert b"Ride comfort" not in server.received[0].raw


@pytest.mark.parametrize("changes", [{"max_deceleration": 2.3}, {"max_deceleration": 60}, {"road_friction": 1}])
def test_an_option_that_is_not_verified_goes_back_with_the_words_that_recommend_it(serve, changes):
    server = serve(suggesting("This will do.", **changes), suggesting("The two requirements conflict."))
    commentary = explain_menu(DRIVING, menu(), server.model())
    assert (commentary.text, commentary.option) == ("The two requirements conflict.", None)


def test_the_reviewer_s_invented_figures_are_pointed_out(serve):
    snapshot = Workspace.in_memory(DRIVING).propose({"target_speed": Fraction(70)})
    server = serve(suggesting("It sees 30 m, so 61.5 km/h is safe."))
    commentary = explain_review(DRIVING, snapshot.run, snapshot.analysis, server.model())
    assert commentary.unfounded == ("61.5",)
    assert commentary.figures[0].startswith("forward_safety fails")


def test_compliance_changes_only_the_named_term_to_the_engineer_s_own_value(serve):
    server = serve({"term": "clear_range"}, {"term": "max_deceleration", "value": 6, "forward_safety": "True"})
    reading = read_decision(DRIVING, "allow 4 m/s² of braking", Autonomy(), server.model())
    assert reading.change == Change(Term("parameter", "max_deceleration"), 4)
    assert reading.ruling.confirmable


@pytest.mark.parametrize(
    ("words", "term", "value"),
    [
        ("allow 4 m/s² of braking", "max_deceleration", 4),
        ("cut the cruise speed from 120 km/h to 25 m/s", "cruise_speed", 90),
    ],
)
def test_a_clear_sentence_needs_no_model(words, term, value):
    assert read_decision(DRIVING, words, Autonomy()).change == Change(Term("parameter", term), value)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("allow 9 m/s² of braking", "from 2 to 6"),
        ("set road friction to 0.9", "not open to negotiation"),
        ("allow 4 m/s² and 8 s", "one term"),
        ("brake harder by 3 m/s²", "new value"),
        ("do not allow 4 m/s²", "new value"),
        ("make the transition window 300 m", "does not fit"),
        ("allow 4", "Name the term"),
        ("allow 4 kg", "No negotiable term"),
    ],
)
def test_words_that_overreach_or_read_two_ways_are_blocked(words, cause):
    reading = read_decision(DRIVING, words, Autonomy())
    assert (reading.change, reading.ruling.verdict) == (None, "block")
    assert cause in reading.ruling.reason


@pytest.mark.parametrize("action", ["relax", "draft"])
def test_no_autonomy_level_lets_a_model_relax_or_bind(action):
    assert rule_on(action, Autonomy(**{action: "automatic"})).verdict == "unclear"
