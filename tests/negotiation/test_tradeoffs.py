import math
from fractions import Fraction

import pytest

from tests.negotiation.studies import PATIENCE, case
from workbench.negotiation.tradeoffs import curve, trade_off
from workbench.negotiation.trial import try_changes
from workbench.study.changes import Term, parse_change

TIME = Term("parameter", "max_residence_time")


def test_granting_140_seconds_needs_an_impurity_of_2_244_per_cent():
    study, menu = case("flow_reactor")
    replies = {r.term.target: r for r in trade_off(study, menu, TIME, Fraction(140), time_limit=PATIENCE).replies}
    assert replies["max_impurity"].needed.smallest == Fraction("2.244")
    conversion = 100 * (1 - math.exp(-math.sqrt(0.02 * 140 / 0.35)))
    assert conversion * 0.999 <= replies["min_conversion"].needed.smallest <= conversion
    granted, _ = replies["max_impurity"].option.concessions
    assert granted.recommended == 140


def test_the_curve_follows_the_closed_form_until_the_grant_is_enough_alone():
    study, menu = case("l3_degradation")
    steps = list(curve(study, menu, Term("parameter", "max_deceleration"), time_limit=PATIENCE))
    assert [step.grant.smallest for step in steps if step.alone] == [Fraction("3.6")]
    assert len(steps) == 9
    for step in [step for step in steps if not step.alone]:
        (reply,) = [reply for reply in step.replies if reply.term.target == "perception_range"]
        speed = 120 / 3.6 - 5 * step.grant.smallest
        assert float(reply.needed.smallest) == pytest.approx(speed**2 / (2 * 0.4 * 9.8), rel=1e-3)


def test_a_custom_value_that_is_too_small_shows_the_gap_that_remains():
    study, _ = case("l3_degradation")
    trial = try_changes(study, [parse_change(study, "max_deceleration=2.3")], time_limit=PATIENCE)
    assert (trial.verdict, trial.outcome, trial.gap.second.words) == ("paradox", None, "at least 78.6 km/h")
    trial = try_changes(study, [parse_change(study, "max_deceleration=3.6")], time_limit=PATIENCE)
    assert Fraction("55.2") <= trial.outcome.design["target_speed"] < 55.2105
