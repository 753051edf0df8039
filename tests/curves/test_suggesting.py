"""The curve that opens unasked is one that moves."""

from pathlib import Path

import workbench
from tests.curves.test_sweeps import PLATE
from workbench.curves import suggesting
from workbench.curves.asking import STOPPED, reach_afresh
from workbench.solver.watch import Watch


def test_a_limit_that_does_not_move_the_objective_is_passed_over(monkeypatch):
    monkeypatch.setattr(suggesting, "SECONDS", 60.0)
    assert suggesting.suggest(workbench.from_dict(PLATE), Watch()).varied == "load"


def test_without_an_objective_or_time_to_probe_a_negotiated_quantity_is_shown(monkeypatch):
    monkeypatch.setattr(suggesting, "SECONDS", 0.0)
    study = workbench.load(Path(__file__).parents[2] / "constraints" / "survey_aircraft.yaml")
    suggested = suggesting.suggest(study, Watch())
    assert suggested.goals[0].measure.name in {"mass", "span", "stall_speed"}


def test_probes_that_ran_out_of_time_do_not_make_a_curve_flat(monkeypatch):
    def reach(study, *rest):
        return reach_afresh(study, *rest) if study.parameters["p"].value < 5 else STOPPED

    monkeypatch.setattr(suggesting, "SECONDS", 60.0)
    monkeypatch.setattr(suggesting, "reach_afresh", reach)
    document = {
        "parameters": {"p": {"value": 4, "negotiable": [1, 8]}, "q": 1},
        "variables": {"x": {"range": [5, 20]}},
        "constraints": {"c": "x >= p * q"},
        "objective": {"minimise": "x"},
    }
    assert suggesting.suggest(workbench.from_dict(document), Watch()).varied == "p"
