"""The curve that opens unasked is one that moves."""

from pathlib import Path

import workbench
from tests.curves.test_sweeps import PLATE
from workbench.curves import suggesting
from workbench.solver.watch import Watch


def test_a_limit_that_does_not_move_the_objective_is_passed_over(monkeypatch):
    monkeypatch.setattr(suggesting, "SECONDS", 60.0)
    assert suggesting.suggest(workbench.from_dict(PLATE), Watch()).varied == "load"


def test_without_an_objective_or_time_to_probe_a_negotiated_quantity_is_shown(monkeypatch):
    monkeypatch.setattr(suggesting, "SECONDS", 0.0)
    study = workbench.load(Path(__file__).parents[2] / "constraints" / "survey_aircraft.yaml")
    suggested = suggesting.suggest(study, Watch())
    assert suggested.goals[0].measure.name in {"mass", "span", "stall_speed"}
