from fractions import Fraction

import pytest

from tests.solver.regions.studies import CASES
from workbench.solver.analysis.sensitivity import sensitivities
from workbench.study.reader import load, read_text

TENTH = Fraction(1, 10)


def test_swings_match_the_closed_form_and_the_widest_comes_first():
    study = load(CASES / "l3_degradation.yaml")
    tornado = sensitivities(study, {"target_speed": Fraction(84)}, "rear_safety", TENTH)
    assert tornado.margin == 0
    assert {swing.name: swing.margins for swing in tornado.swings} == {
        "cruise_speed": pytest.approx((2 - 24 / 18, 2 - 48 / 18)),
        "transition_window": pytest.approx((2 - 10 / 4.5, 2 - 10 / 5.5)),
        "max_deceleration": pytest.approx((-0.2, 0.2)),
    }
    assert tornado.swings[0].name == "cruise_speed"


def test_a_parameter_moves_in_the_case_that_sets_the_margin_and_a_zero_is_named():
    study = read_text(
        "format: 1\nparameters: {p: 10, q: 0}\ncases: {hot: {values: {p: 5}}}\n"
        "variables: {x: {range: [0, 9]}}\nconstraints: {c: x + q <= p}"
    )
    tornado = sensitivities(study, {"x": Fraction(1)}, "c", TENTH, variables=True)
    assert [(s.name, s.margins) for s in tornado.swings] == [("p", (3.5, 4.5)), ("x", pytest.approx((4.1, 3.9)))]
    assert tornado.at_zero == ("q",)


def test_an_undefined_margin_is_reported_as_such():
    study = read_text(
        "format: 1\nparameters: {p: 1}\nvariables: {x: {range: [0, 9]}}\nconstraints: {c: sqrt(x - p) <= 1}"
    )
    assert sensitivities(study, {"x": Fraction(0)}, "c").margin is None
    assert sensitivities(study, {"x": Fraction(1)}, "c").swings[0].margins[1] is None
