from fractions import Fraction
from pathlib import Path

import pytest

from tests.loop.studies import DRIVING, REACTOR, copy_of
from tests.workspace.test_workspace import edit, relax
from workbench.ledger.audit_file.audit import AuditLog
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.history.replay import Replay
from workbench.workspace.workspace import Workspace

SAMPLE = Path(__file__).parents[2] / "formats" / "driving_run.audit.jsonl"


def test_every_state_is_rebuilt_without_the_study_file_or_the_solver(tmp_path, monkeypatch):
    path = copy_of(REACTOR, tmp_path)
    with Workspace.open(path) as workspace:
        shown = [workspace.snapshot]
        workspace.on_change = shown.append
        workspace.step()
        workspace.back()
        workspace.propose({"temperature": "90 degC"})
        workspace.run()
        relax(workspace, "max_residence_time=180 s")
        workspace.run()
        edit(path, "15 bar", "16 bar")
        workspace.reload()
        workspace.run()
        workspace.withdraw(1, reason="Too slow", by="Process")
        workspace.reset()
    path.unlink()
    monkeypatch.delattr("workbench.solver.verdicts.Solver.decide")
    monkeypatch.delattr("workbench.loop.search.DesignSearch.assess")
    replay = Replay(workspace.audit_path)
    assert without_repeats(replay) == without_repeats(shown)
    assert all(frame.sentence for frame in replay.frames)


def without_repeats(snapshots):
    listed = list(snapshots)
    return [snapshot for before, snapshot in zip([None, *listed], listed, strict=False) if snapshot != before]


def test_a_run_recorded_in_format_1_still_replays():
    last = Replay(SAMPLE)[-1]
    assert (last.run.outcome, last.study.parameters["max_deceleration"].value) == ("converged", Fraction("3.6"))
    assert last.decisions[0].menu.options


def test_a_record_of_an_unknown_shape_is_refused_by_number(tmp_path):
    path = copy_of(DRIVING, tmp_path)
    with AuditLog(path.with_suffix(".audit.jsonl")) as log:
        log.append("step", {"kind": "teleport", "events": []})
    with pytest.raises(WorkspaceError, match=r"Record 1 .* newer"):
        Workspace.open(path)
