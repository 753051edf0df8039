"""Trade curves against closed forms, and against listing every design."""

import itertools
import math
import random

import pytest

import workbench
from tests.curves.test_sweeps import PLATE
from workbench.curves.fronts import front
from workbench.curves.parallel import ParallelSolver
from workbench.curves.quantities import goal_named


def plane(assertion, **more):
    variables = {"x": {"range": [0, 1]}, "y": {"range": [0, 1]}}
    return workbench.from_dict({"variables": variables, "constraints": {"c": assertion}, **more})


@pytest.mark.parametrize(
    ("assertion", "goals", "curve"),
    [
        ("x^2 + y^2 <= 1", {"maximise": ["x", "y"]}, lambda x: math.sqrt(1 - x * x)),
        ("x^2 + y^2 >= 1", {"minimise": ["x", "y"]}, lambda x: math.sqrt(1 - x * x)),
        ("y <= x^2", {"minimise": "x", "maximise": "y"}, lambda x: x * x),
    ],
)
def test_convex_and_concave_curves_are_covered_evenly_and_nothing_reachable_is_ruled_out(assertion, goals, curve):
    study = plane(assertion)
    found = workbench.front(study, **goals, points=9)
    places = [(point.values["x"], point.values["y"]) for point in found.points]
    assert (
        found.complete and len(places) == 9 and sorted([places[0][0], places[-1][0]]) == pytest.approx([0, 1], abs=0.01)
    )
    assert [y for _, y in places] == pytest.approx([curve(x) for x, _ in places], abs=5e-3)
    assert max(itertools.starmap(math.dist, itertools.pairwise(places))) < 0.4
    assert all(workbench.check(study, point.design).passed for point in found.points)
    sign = {name: -1 if name in goals.get("maximise", ()) else 1 for name in "xy"}
    assert len(found.unreachable) >= 7
    for corner, step in itertools.product(found.unreachable, range(201)):
        reached = {"x": step / 200, "y": curve(step / 200)}
        assert not all(sign[name] * (reached[name] - limit) < -1e-12 for name, limit in corner.items())


@pytest.mark.parametrize("seed", range(3))
def test_a_discrete_curve_is_exactly_the_undominated_designs_and_is_not_joined(seed):
    chance = random.Random(seed)
    costs, gains = ([chance.randint(1, 9) for _ in "abc"] for _ in range(2))
    study = workbench.from_dict(
        {
            "variables": {name: {"range": [0, 2], "type": "integer"} for name in "abc"},
            "derived": {n: "{} * a + {} * b + {} * c".format(*k) for n, k in (("cost", costs), ("gain", gains))},
            "constraints": {"few": "a + b + c <= 4"},
        }
    )
    designs = [each for each in itertools.product(range(3), repeat=3) if sum(each) <= 4]
    pairs = {tuple(sum(k * n for k, n in zip(ks, each, strict=True)) for ks in (costs, gains)) for each in designs}
    best = sorted(p for p in pairs if not any(q != p and q[0] <= p[0] and q[1] >= p[1] for q in pairs))
    with ParallelSolver() as parallel:
        curve = front(
            study, (goal_named(study, "cost", "minimise"), goal_named(study, "gain", "maximise")), parallel, 30
        )
    assert [point.place for point in curve.points] == best
    assert curve.complete and not any(curve.joined)


def test_the_cap_is_on_the_nominal_value_while_the_constraints_hold_in_every_case():
    study = plane(
        "x + y >= need",
        parameters={"need": 0.5, "air": {"value": "20 degC", "tolerance": "2 K"}},
        derived={"heat": {"formula": "air + 10 [K] * y", "unit": "degC"}},
        cases={"hot": {"values": {"need": 0.8, "air": "50 degC"}}},
    )
    rows = workbench.front(study, minimise=["x", "heat"], points=5).to_records()
    assert len(rows) == 5 and [row["heat"] + 10 * row["x"] for row in rows] == pytest.approx([28] * 5, abs=0.01)


def test_no_conflict_gives_one_design_a_paradox_none_and_no_time_is_undecided():
    assert [each.design for each in workbench.front(plane("x <= 2"), maximise=["x", "y"]).points] == [{"x": 1, "y": 1}]
    for assertion, seconds, verdict in (("x > 2", 9, "paradox"), ("x * y == 0.123", 0, "undecided")):
        found = workbench.front(plane(assertion), maximise=["x", "y"], time_limit=seconds)
        assert (found.verdict, found.points, found.complete) == (verdict, [], verdict == "paradox")


@pytest.mark.parametrize(
    ("goals", "words"),
    [
        ({"minimise": "mass"}, "two quantities"),
        ({"minimise": "mass", "maximise": "objective"}, "two different"),
        ({"minimise": "mass", "maximise": "load"}, "sweep it"),
        ({"minimise": ["mass", "stres"]}, "Did you mean 'stress'"),
        ({"minimise": ["mass", "stress"], "points": 1}, "from 2 to 1000"),
    ],
)
def test_a_wrong_request_gets_a_clear_error(goals, words):
    with pytest.raises(workbench.StudyError, match=words):
        workbench.front(workbench.from_dict(PLATE), **goals)


def test_a_catalogues_attribute_is_refused_with_what_to_do():
    bolts = {"units": {"mass": "g"}, "items": {"M6": {"mass": 10}, "M8": {"mass": 16}}}
    document = PLATE | {"catalogues": {"bolts": bolts}, "variables": PLATE["variables"] | {"b": {"catalogue": "bolts"}}}
    with pytest.raises(workbench.StudyError, match="Add a derived value"):
        workbench.front(workbench.from_dict(document), minimise=["b.mass", "mass"])
