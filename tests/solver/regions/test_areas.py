import math
import random
from fractions import Fraction

import numpy as np
import pytest

from tests.solver.regions.studies import CASES, random_study, reactor, value_between
from workbench.locations import BUNDLED_STUDIES
from workbench.solver.regions.areas import EXCLUDED, FEASIBLE, FORMULAS_PASS, UNDECIDED
from workbench.solver.regions.bands import find_bands
from workbench.solver.regions.framing import find_subject, frame
from workbench.solver.regions.plane import Plane, PlotAxis, PlottedStudy
from workbench.solver.regions.proving import prove_areas
from workbench.solver.regions.sketch import sketch
from workbench.solver.regions.space import variable_for
from workbench.solver.verdicts import decide
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts
from workbench.study.reader import load, read_text
from workbench.study.values import with_values

PATIENCE = 120


def plane_of(study, *names, projected=False, log=False, **values):
    axes = tuple(PlotAxis.whole(variable_for(study, name), log) for name in names)
    start = {name: variable.nearest((variable.low + variable.high) / 2) for name, variable in study.variables.items()}
    start |= {name: entry.value for name, entry in study.parameters.items()}
    return Plane(PlottedStudy(study, names, frozenset()), axes, start | values, projected)


def points_in(plane, areas, state, count, draw):
    rectangles = areas.rectangles(state).tolist()
    for left, right, bottom, top in draw.choices(rectangles, k=count) if rectangles else ():
        ends = zip(plane.axes, ((left, right), (bottom, top)), strict=False)
        yield {axis.name: value_between(axis.variable, *span, draw) for axis, span in ends}


def share_of(areas, state):
    return (areas.states == state).mean()


@pytest.mark.parametrize("seed", range(12))
def test_a_slice_agrees_with_the_assertion_engine_at_every_coloured_point(seed):
    study, draw = random_study(seed), random.Random(seed)
    plane = plane_of(study, "x", "y", log=seed % 5 == 0)
    areas = prove_areas(plane, 256, PATIENCE)
    assert share_of(areas, UNDECIDED) < 0.15
    for state in (FEASIBLE, EXCLUDED):
        for point in points_in(plane, areas, state, 30, draw):
            assert accepts(study, {"z": Fraction(2), **point}) == (state == FEASIBLE), point


@pytest.mark.parametrize("seed", (0, 2, 3, 5))
def test_no_excluded_cell_of_a_projection_holds_a_design_and_each_feasible_one_does(seed):
    study, draw = random_study(seed), random.Random(seed)
    plane = plane_of(study, "x", "z", projected=True)
    areas = prove_areas(plane, 64, PATIENCE)
    assert share_of(areas, UNDECIDED) < 0.3
    hidden = study.variables["y"]
    heights = sorted({hidden.nearest(Fraction(step, 2)) for step in range(21)})
    for point in points_in(plane, areas, EXCLUDED, 8, draw):
        assert not any(accepts(study, {**point, "y": y}) for y in heights), point
    for point in points_in(plane, areas, FEASIBLE, 4, draw):
        assert decide(study, PATIENCE, bounds={n: (v, v) for n, v in point.items()}).verdict == "feasible", point


def test_the_projection_of_a_ball_is_its_disc_although_the_slice_is_empty():
    study = read_text(
        "format: 1\nvariables: {x: {range: [-2, 2]}, y: {range: [-2, 2]}, z: {range: [0, 10]}}\n"
        "constraints: {ball: x^2 + y^2 + (z - 8)^2 <= 1}"
    )
    assert share_of(prove_areas(plane_of(study, "x", "y"), 64, PATIENCE), EXCLUDED) == 1
    shadow = prove_areas(plane_of(study, "x", "y", projected=True), 128, PATIENCE)
    assert 0.9 * math.pi / 16 < share_of(shadow, FEASIBLE) < math.pi / 16 < 1 - share_of(shadow, EXCLUDED) < 0.22


def test_a_parameter_on_an_axis_is_coloured_as_if_it_had_been_set():
    study, draw = load(CASES / "l3_degradation.yaml"), random.Random(0)
    plane = plane_of(study, "target_speed", "max_deceleration")
    areas = prove_areas(plane, 512, PATIENCE)
    assert areas.rectangles(FEASIBLE)[:, 2].min() == pytest.approx(3.5994, abs=0.05)
    for state in (FEASIBLE, EXCLUDED):
        for point in points_in(plane, areas, state, 20, draw):
            relaxed = with_values(study, {"max_deceleration": point.pop("max_deceleration")})
            assert accepts(relaxed, point) == (state == FEASIBLE)


def test_a_value_off_the_axes_that_is_exactly_on_its_limit_still_passes():
    study = read_text(
        "format: 1\nvariables: {x: {range: [0, 1]}, y: {range: [0, 1]}, z: {range: [0, 1]}}\n"
        "constraints: {a: x <= y, b: z + 0.2 <= 0.3}"
    )
    assert share_of(prove_areas(plane_of(study, "x", "y", z=Fraction(1, 10)), 64), FEASIBLE) > 0.4
    assert sketch(plane_of(study, "x", "y"), 16).unmet == ("b",)


def test_a_cancelled_proof_claims_nothing():
    areas = prove_areas(plane_of(reactor(240), "temperature", "residence_time"), 64, watch=Watch(lambda: True))
    assert share_of(areas, UNDECIDED) == 1


def test_a_boundary_against_a_limit_of_zero_is_smooth_and_has_the_feasible_side_on_its_left():
    study = read_text(
        "format: 1\nvariables: {x: {range: [-2, 2]}, y: {range: [-2, 2]}}\nconstraints: {disc: x^2 + y^2 - 1 <= 0}"
    )
    (line,) = sketch(plane_of(study, "x", "y"), 64).boundaries["disc"]
    assert np.hypot(*line.T) == pytest.approx(1, abs=0.002)
    signed_area = (line[:-1, 0] * line[1:, 1] - line[1:, 0] * line[:-1, 1]).sum() / 2
    assert signed_area == pytest.approx(math.pi, rel=0.01)


def test_band_ends_are_rounded_into_their_bands_and_the_gap_lies_between_them():
    gap = find_bands(plane_of(load(CASES / "l3_degradation.yaml"), "target_speed")).gap
    assert [(end.words, end.value) for end in (gap.below, gap.above)] == [
        ("below", Fraction("55.21")),
        ("at least", 84),
    ]


def test_band_ends_allow_for_the_worst_case_and_tolerance():
    study = read_text(
        "format: 1\nparameters: {p: {value: 10, tolerance: 1}}\ncases: {hot: {values: {p: 8}}}\n"
        "variables: {x: {range: [0, 20], tolerance: 0.5}}\nconstraints: {c: x <= p}"
    )
    (band,) = find_bands(plane_of(study, "x")).bands
    assert [end.value for end in band.ends] == [Fraction("6.5")]


@pytest.mark.parametrize("limit", [157.1, 158, 180])
def test_the_view_closes_in_on_a_sliver(limit):
    plane = plane_of(reactor(limit), "temperature", "residence_time")
    view = frame(plane.axes, find_subject(plane))
    assert share_of(prove_areas(Plane(plane.subject, view, plane.values), 256, PATIENCE), FEASIBLE) > 0.015


def test_in_a_paradox_the_view_closes_in_on_where_the_conflicting_boundaries_cross():
    plane = plane_of(reactor(120), "temperature", "residence_time")
    x, y = frame(plane.axes, find_subject(plane, ("conversion_minimum", "impurity_limit", "residence_time_limit")))
    assert 85 < x.low < 98.6 < 102.8 < x.high < 115
    assert 40 < y.low < 120 < 157 < y.high < 250


def test_an_equality_is_drawn_although_no_sample_lands_on_it():
    study = read_text("format: 1\nvariables: {x: {range: [0, 9]}, y: {range: [0, 9]}}\nconstraints: {e: x^2 == 7 * y}")
    lines = sketch(plane_of(study, "x", "y"), 64)
    assert not lines.unmet
    assert [line[:, 0] ** 2 == pytest.approx(7 * line[:, 1], abs=0.01) for line in lines.boundaries["e"]] == [True] * 2
    (band,) = find_bands(plane_of(study, "x", y=Fraction(1))).bands
    assert band.stretches == (pytest.approx((7**0.5, 7**0.5)),)
    assert (band.ends[0].words, band.ends[0].value) == ("only at about", Fraction("2.6458"))


@pytest.mark.parametrize("projected", [False, True])
def test_with_a_simulator_the_formulas_have_a_region_and_nothing_is_feasible(projected):
    study = load(BUNDLED_STUDIES / "anti_alias_filter.yaml")
    plane = plane_of(study, "resistance", "feedback_capacitance", projected=projected)
    areas = prove_areas(plane, 32, PATIENCE)
    assert (areas.state_at(20.1, 20.1), areas.state_at(2.1, 20.1)) == (FORMULAS_PASS, EXCLUDED)
    assert share_of(areas, FEASIBLE) == 0
