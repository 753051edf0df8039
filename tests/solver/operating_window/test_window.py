import itertools
import math
import random
from fractions import Fraction

import pytest

from tests.solver.regions.studies import CASES, random_study, reactor, value_between
from workbench.solver.operating_window.largest import operating_window
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts
from workbench.study.reader import load, read_text

PATIENCE = 200


def window_of(variables, constraints, more=""):
    study = read_text(f"format: 1\n{more}\nvariables: {{{variables}}}\nconstraints: {{{constraints}}}")
    return operating_window(study, PATIENCE).ranges


def volume(ranges):
    return float(math.prod(high - low for low, high in ranges.values()))


def test_the_reactors_window_is_nearly_the_largest_box_and_meets_the_closed_form_limits():
    ranges = operating_window(reactor(240), PATIENCE).ranges
    (cool, hot), (short, long) = ranges["temperature"], ranges["residence_time"]

    def rate(celsius):
        return 2.5e8 * math.exp(-72000 / (8.314 * (float(celsius) + 273.15)))

    assert 1 - math.exp(-rate(cool) * short) >= 0.95
    assert 0.35 * rate(hot) ** 2 * long <= 0.02
    assert long == 240
    assert 0.95 * 39.95 <= volume(ranges) <= 39.96
    assert all((end * 100).denominator == 1 for end in (cool, hot, short, long))


@pytest.mark.parametrize("seed", range(5))
def test_every_point_of_a_window_passes_the_assertion_engine(seed):
    study, draw = random_study(seed), random.Random(seed)
    window = operating_window(study, PATIENCE)
    assert window.verdict == "feasible"
    assert window.ranges["x"][0] < window.ranges["x"][1]
    corners = [dict(zip(window.ranges, ends, strict=True)) for ends in itertools.product(*window.ranges.values())]
    inside = [{n: value_between(study.variables[n], *s, draw) for n, s in window.ranges.items()} for _ in range(40)]
    assert [design for design in corners + inside if not accepts(study, design)] == []


def test_the_window_in_a_ball_is_nearly_its_inscribed_cube():
    names = "abcdef"
    ranges = window_of(
        ", ".join(f"{n}: {{range: [-3, 3]}}" for n in names), f"ball: {' + '.join(n + '^2' for n in names)} <= 6"
    )
    assert 0.85 * 2**6 < volume(ranges) <= 2**6


def test_a_window_avoids_a_hole_that_its_corners_would_miss():
    ranges = window_of("x: {range: [0, 10]}, y: {range: [0, 10]}", "hole: (x - 3)^2 + (y - 5)^2 >= 0.01")
    assert ranges["x"][0] >= Fraction("3.1")
    assert volume(ranges) > 0.9 * 69


def test_a_window_allows_for_cases_and_tolerances_and_may_end_on_a_closed_limit():
    more = "parameters: {p: {value: 10, tolerance: 1}}\ncases: {hot: {values: {p: 8}}}"
    assert window_of("x: {range: [0, 20], tolerance: 0.5}", "c: 2 <= x <= p", more) == {"x": (2.5, 6.5)}


def test_whole_numbers_share_the_room_with_continuous_variables():
    ranges = window_of("n: {range: [1, 100], type: integer}, x: {range: [0, 100]}", "c: n + x <= 60")
    assert (ranges["n"][1] - ranges["n"][0] + 1) * (ranges["x"][1] - ranges["x"][0]) > 0.95 * 900


def test_an_equality_pins_only_its_own_variables():
    ranges = window_of("x: {range: [0, 5]}, y: {range: [0, 5]}", "e: x^2 == 4, c: y <= x")
    assert ranges == {"x": (2, 2), "y": (0, 2)}


def test_a_long_chain_shares_its_room_evenly():
    names = [f"x{index}" for index in range(60)]
    links = ", ".join(f"c{a}: {b} >= {a} + 1" for a, b in itertools.pairwise(names))
    ranges = window_of(", ".join(f"{name}: {{range: [0, 179]}}" for name in names), links)
    assert all(ranges[b][0] >= ranges[a][1] + 1 for a, b in itertools.pairwise(names))
    assert volume(ranges) ** (1 / 60) > 0.95 * 2


def test_a_paradox_has_no_window():
    window = operating_window(load(CASES / "l3_degradation.yaml"), PATIENCE)
    assert (window.verdict, window.ranges) == ("paradox", {})


def test_a_search_that_is_cut_short_still_returns_only_what_it_proved():
    study, calls = reactor(240), itertools.count()
    window = operating_window(study, PATIENCE, Watch(cancelled=lambda: next(calls) > 60))
    assert not window.finished
    assert all(
        accepts(study, dict(zip(window.ranges, c, strict=True))) for c in itertools.product(*window.ranges.values())
    )
