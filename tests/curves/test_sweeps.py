"""Sweeps against closed forms."""

import math
from fractions import Fraction

import numpy as np
import pytest

import workbench
from workbench.curves import sweeps, varying
from workbench.curves.asking import STOPPED
from workbench.curves.nesting import loosening
from workbench.curves.parallel import ParallelSolver
from workbench.curves.quantities import own_goal
from workbench.curves.spans import parse_stretch
from workbench.solver.watch import Watch

# The thinnest plate that carries the load is sqrt(load / 4 N) mm, and weighs 16.2 g for each mm.
PLATE = {
    "parameters": {"load": "400 N", "max_mass": {"value": "200 g", "negotiable": [100, 400]}},
    "variables": {"thickness": {"unit": "mm", "range": [2, 20]}},
    "derived": {
        "stress": {"formula": "6 * load * 200 [mm] / (30 [mm] * thickness^2)", "unit": "MPa"},
        "mass": {"formula": "16.2 [g/mm] * thickness", "unit": "g"},
    },
    "constraints": {"strength": "stress <= 160 [MPa]", "weight": "mass <= max_mass"},
    "objective": {"minimise": "mass"},
}


@pytest.fixture(params=["one lowering", "a study for each point"])
def either_way(request, monkeypatch):
    if request.param != "one lowering":
        monkeypatch.setattr(varying, "QUICK_SECONDS", -1.0)


def test_each_point_brackets_the_closed_form_and_the_onset_is_located(either_way):
    study = workbench.from_dict(PLATE)
    swept, last = workbench.sweep(study, "load", "100", "1000 N", 8), 4 * (200 / 16.2) ** 2
    assert [float(point.at["load"]) for point in swept.points] == pytest.approx([100 + 900 * i / 7 for i in range(8)])
    for point in swept.points:
        assert point.verdict == ("feasible" if point.at["load"] < last else "paradox")
        if point.design:
            least = 16.2 * math.sqrt(point.at["load"] / 4)
            assert point.objective.bound <= least * (1 + 1e-12) <= point.objective.value * (1 + 1e-11)
            assert point.values["mass"] == pytest.approx(least, rel=2e-5)
            checked = workbench.check(study, {**point.design, **point.at})
            assert checked.passed and checked.values == point.values
    [onset] = swept.onsets
    assert last - 0.09 <= onset["feasible"] <= last < onset["paradox"] <= last + 0.09
    assert swept.excluded == [[onset["paradox"], 1000]]


def test_a_limit_that_stops_binding_gives_a_plateau(either_way):
    swept = workbench.sweep(workbench.from_dict(PLATE), "max_mass", points=13, minimise="stress")
    for point in swept.points:
        thickness = min(float(point.at["max_mass"]) / 16.2, 20)
        assert point.values.get("stress") == (
            pytest.approx(16000 / thickness**2, rel=2e-5) if thickness >= 10 else None
        )
        assert not point.design or point.objective.bound <= 16000 / thickness**2 * (1 + 1e-12)
    assert swept.onsets[0]["paradox"] < 162 <= swept.onsets[0]["feasible"]


@pytest.mark.parametrize(
    ("assertion", "way"),
    [("x <= p", 1), ("p >= x or x > 5", 1), ("0 <= p <= x", 0), ("x > p", -1), ("x == p", 0), ("not x <= p", 0),
     ("x * p <= p", 0), ("y <= p", 0), ("x <= -p", 0)],
)  # fmt: skip
def test_only_a_plain_limit_lets_points_bound_each_other(assertion, way):
    document = {"parameters": {"p": 1}, "variables": {"x": {"range": [0, 9]}}, "derived": {"y": "x * p^2"}}
    assert loosening(workbench.from_dict(document | {"constraints": {"c": assertion}}), "p", None) == way
    study = workbench.from_dict(document | {"constraints": {"c": assertion}, "objective": {"minimise": "y"}})
    assert loosening(study, "p", own_goal(study)) == 0


def test_designs_that_lie_between_two_paradoxes_are_found():
    swept = workbench.sweep(workbench.from_dict(PLATE), "thickness", points=2)
    assert [point.verdict for point in swept.points] == ["paradox", "paradox"]
    assert [float(each["feasible"]) for each in swept.onsets] == pytest.approx([10, 200 / 16.2], abs=0.002)
    assert [list(map(float, each)) for each in swept.excluded] == [
        pytest.approx([2, 10], abs=0.002),
        pytest.approx([200 / 16.2, 20], abs=0.002),
    ]


AWKWARD = {
    "sets": {"part": "1..2"},
    "parameters": {"n": 2, "air": {"value": "20 degC", "tolerance": "1 K"}, "cap[i in part]": 3},
    "variables": {
        "x": {"range": [-3, -1]},
        "fan": {"range": [0, 60], "per_case": True},
        "k": {"range": [1, 6], "type": "integer"},
        "s": {"choices": [1, 2.5, 4]},
    },
    "cases": {"hot": {"values": {"air": "40 degC"}}},
    "constraints": {
        "cool": "air - fan * 1 [K] <= 10 [degC]",
        "odd": "x^n >= 2",
        "fit[i in part]": "k + i <= cap[i] + s",
    },
    "objective": {"minimise": "fan - k + x"},
}


@pytest.mark.parametrize(
    ("name", "low", "high", "count"),
    [("n", 1, 4, 7), ("air", 0, 90, 7), ("cap", -3, 3, 7), ("fan", 0, 60, 7), ("k", 1, 6, 6), ("s", 2, 9, 2)],
)
def test_each_point_is_what_solve_gives_there(name, low, high, count):
    study = workbench.from_dict(AWKWARD)
    swept = workbench.sweep(study, name, low, high, 7)
    assert len(swept.points) == count
    for point in swept.points:
        alone = workbench._api.with_values(study, point.at)
        best = workbench._api.verdicts.optimise(alone, study.objective.measure, "minimise")
        assert point.verdict == best.verdict
        if point.design:
            assert workbench.check(alone, point.design).passed
            assert point.values["objective"] == pytest.approx(float(best.value), abs=2e-3)


def test_a_held_design_is_judged_at_each_point():
    swept = workbench.sweep(workbench.from_dict(PLATE), "load", 300, 700, 3, hold={"thickness": "1.1 cm"})
    assert [(p.verdict, p.held["unmet"]) for p in swept.points] == [
        ("feasible", []), ("feasible", ["strength"]), ("paradox", ["strength"]),
    ]  # fmt: skip
    assert [row["held stress"] for row in swept.to_records()] == pytest.approx([40 * n / 121 for n in (300, 500, 700)])
    assert "<td>paradox</td>" in swept._repr_html_()


def test_points_arrive_as_they_are_found_and_a_cancel_leaves_the_rest_undecided(monkeypatch):
    monkeypatch.setattr(sweeps, "SECONDS_ALONE", 0.0)
    study, seen = workbench.from_dict(PLATE), []
    with ParallelSolver(watch=Watch(lambda: len(seen) > 3), cores=1) as parallel:
        swept = sweeps.sweep(
            study, parse_stretch(study, "load=100..500"), own_goal(study), parallel, 5, found=seen.append
        )
    assert [[point.at for point in each.points] for each in seen] == [[], [500], [100, 500], [100, 300, 500]]
    assert [point.verdict for point in swept.points] == ["feasible", "undecided"] * 2 + ["feasible"]


def test_a_point_whose_search_fails_borrows_a_neighbours_design_only_if_that_passes(monkeypatch):
    reach = varying.reach_afresh
    monkeypatch.setattr(sweeps, "SECONDS_ALONE", 0.0)
    monkeypatch.setattr(
        varying,
        "reach_afresh",
        lambda own, *rest: reach(own, *rest) if own.parameters["load"].value == 400 else STOPPED,
    )
    study = workbench.from_dict(PLATE)
    swept = sweeps.sweep(study, parse_stretch(study, "load=300..500"), own_goal(study), ParallelSolver(cores=1), 3)
    assert [(p.verdict, p.optimum.value, p.optimum.tight) for p in swept.points] == [
        ("feasible", 162, False), ("feasible", 162, True), ("undecided", None, False),
    ]  # fmt: skip
    assert swept.points[0].values["stress"] == 120 and not swept.complete


def test_worker_processes_give_the_same_points(monkeypatch):
    study = workbench.from_dict(PLATE)
    for module in ("sweeps", "parallel"):
        monkeypatch.setattr(f"workbench.curves.{module}.SECONDS_ALONE", 0.0)
    swept = workbench.sweep(study, "load", 100, 700, 3)
    assert [point.design for point in swept.points] == [{"thickness": 5}, {"thickness": 10}, None]


@pytest.mark.parametrize(
    ("text", "ends"),
    [("load=1..2", (1, 2)), ("load=1..2 kN", (1000, 2000)), ("load = 500 N .. 1.5 kN", (500, 1500)),
     ("load=-.5..1e3", (Fraction(-1, 2), 1000)), ("max_mass", (100, 400))],
)  # fmt: skip
def test_a_range_is_in_the_names_own_unit_unless_it_gives_another(text, ends):
    stretch = parse_stretch(workbench.from_dict(PLATE), text)
    assert (stretch.low, stretch.high) == ends


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lod=1..2", "Did you mean 'load'"),
        ("mass=1..2", "is computed"),
        ("load=1..2 kg", "kg"),
        ("load=2..1", "must rise"),
        ("load=1-2", "LOW..HIGH"),
        ("load=1...2", "LOW..HIGH"),
        ("load", "no negotiable range"),
        ("thickness=1..5", "from 2 to 20 mm"),
    ],
)
def test_a_wrong_name_unit_or_range_gets_a_clear_error(text, words):
    with pytest.raises(workbench.StudyError, match=words):
        parse_stretch(workbench.from_dict(PLATE), text)


def test_records_have_the_same_columns_and_numpy_may_count_the_points():
    rows = workbench.sweep(workbench.from_dict(PLATE), "max_mass", points=np.int64(2)).to_records()
    assert list(rows[0]) == list(rows[1]) and [row["mass"] for row in rows] == [None, 162]
