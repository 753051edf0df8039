from fractions import Fraction

import pytest

from workbench.negotiation.builder import build_menu
from workbench.negotiation.wording import leading_conflict, what_it_takes
from workbench.study.reader import read_text

LIMIT = "format: 1\nparameters: {most: {value: 10, negotiable: [10, 99999]}}\n"


def told(text):
    study = read_text(text)
    menu = build_menu(study, time_limit=120)
    return what_it_takes(study, menu), menu.explanations[leading_conflict(study, menu)]


@pytest.mark.parametrize(
    ("least", "shown"), [("25788", "25788"), ("84", "84"), ("1000 / 3", "333.3"), ("10.0001", None)]
)
def test_no_design_contradicts_a_side_of_a_gap(least, shown):
    _, explanation = told(
        f"{LIMIT}variables: {{x: {{range: [0, 99999]}}, y: {{range: [0, 9]}}}}\n"
        f"constraints: {{cap: x + y <= most, need: x >= {least}}}\n"
    )
    boundary = Fraction(1000, 3) if "/" in least else Fraction(least)
    assert boundary - (boundary - 10) / 500 <= explanation.gap.second.value <= boundary
    assert explanation.gap.second.words == f"at least {shown or least}"


def test_the_gap_is_the_headlines_when_other_requirements_widen_it():
    """`need` alone leaves 2, with y at 0. But `other` keeps y at 5, though it is in no smallest conflict."""
    headline, explanation = told(
        f"{LIMIT}variables: {{x: {{range: [0, 99]}}, y: {{range: [0, 9]}}}}\n"
        "constraints: {cap: x + y <= most, need: x >= 12, other: y >= 5}\n"
    )
    assert explanation.conflict.constraints == ("cap", "need")
    assert headline == "No design exists until most rises by 7, or something else gives"
    assert (
        explanation.gap.sentence == "x + y must be at most 10 for cap, but at least 17 for need and other: a gap of 7."
    )
    assert explanation.notes[0] == "The gap allows for 1 more requirement, which must also hold."


def test_a_tolerance_does_not_set_the_gap_apart_from_the_headline():
    """x must be 20 for its low end to be 15, and then its high end is 25."""
    headline, explanation = told(
        f"{LIMIT}variables: {{x: {{range: [0, 99], tolerance: 25 %}}}}\n"
        "constraints: {cap: x <= most, need: x >= 15}\n"
    )
    assert "most rises by 15," in headline
    assert (explanation.gap.subject, explanation.gap.size) == ("most", "a gap of 15")


def test_a_headline_on_another_quantity_names_the_gap_too():
    headline, _ = told(
        "format: 1\nparameters: {time: {value: 2 s, negotiable: [2, 9]}}\nvariables: {v: {unit: m/s, range: [0, 99]}}\n"
        "constraints:\n  far: v * time >= 20 [m]\n  slow: {assert: 'v <= 4 [m/s]', severity: fatal}\n"
    )
    assert headline.endswith("or something else closes a gap of 6 m/s")


def test_an_equalitys_tolerance_narrows_the_gap():
    _, explanation = told(
        "format: 1\nparameters: {aim: {value: 50, negotiable: [50, 99]}}\n"
        "variables: {x: {range: [0, 100]}, y: {range: [0, 9]}}\n"
        "constraints: {fit: {assert: x + y == aim, tolerance: 10}, need: x >= 61}\n"
    )
    assert {explanation.gap.first.value, explanation.gap.second.value} == {60, 61}
