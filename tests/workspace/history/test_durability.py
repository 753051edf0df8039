"""Crashes, full disks, read-only folders and second writers."""

import errno
import os
import subprocess
import sys

import pytest

from tests.loop.studies import DRIVING, copy_of
from tests.workspace.test_workspace import deceleration, relax
from workbench.ledger.audit_file.audit import AuditDamaged, AuditError, AuditLocked, AuditUnwritable, audit_path, verify
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.workspace import Workspace

DECIDER = """
import itertools, pathlib, sys
from workbench.study.changes import parse_change
from workbench.workspace.workspace import Workspace
workspace = Workspace.open(pathlib.Path(sys.argv[1]))
for count in itertools.count(1):
    change = parse_change(workspace.snapshot.study, f"max_deceleration={4 + count % 2}")
    workspace.relax([change], reason="Again", by="Ride comfort")
    print(count, flush=True)
    workspace.run()
"""


@pytest.fixture
def path(tmp_path):
    return copy_of(DRIVING, tmp_path)


def test_a_killed_process_loses_no_acknowledged_decision_and_leaves_no_lock(path):
    with subprocess.Popen([sys.executable, "-c", DECIDER, path], stdout=subprocess.PIPE, text=True) as process:
        try:
            acknowledged = [process.stdout.readline() for _ in range(3)]
            with Workspace.open(path) as second, pytest.raises(AuditLocked):
                second.hand_over(reason="Mine now", by="Product")
        finally:
            process.kill()
        acknowledged += process.stdout.readlines()
    with Workspace.open(path) as workspace:
        assert len(workspace.snapshot.decisions) >= int(acknowledged[-1])
        assert workspace.run().run.outcome == "converged"
    assert verify(audit_path(path)).intact


def test_a_crash_at_or_within_any_record_leaves_a_study_that_carries_on(path):
    with Workspace.open(path) as workspace:
        workspace.run()
        relax(workspace, "max_deceleration=4")
        workspace.run()
    lines = audit_path(path).read_bytes().splitlines(keepends=True)
    decided = workspace.records("decision")[0].number
    for kept, line in enumerate(lines):
        torn = line[: len(line) // 2] * (kept % 2)
        audit_path(path).write_bytes(b"".join(lines[:kept]) + torn)
        with Workspace.open(path) as reopened:
            assert bool(reopened.snapshot.notices) == bool(torn)
            assert reopened.run().run.outcome == ("converged" if kept >= decided else "paradox")
        assert verify(audit_path(path)).intact


def test_a_full_disk_refuses_the_decision_before_it_takes_effect(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with Workspace.open(path) as workspace:
        before, content = workspace.run(), audit_path(path).read_bytes()
        with monkeypatch.context() as patch, pytest.raises(AuditUnwritable, match="disk is full"):
            patch.setattr(os, "fsync", full)
            relax(workspace, "max_deceleration=4")
        assert (workspace.snapshot, audit_path(path).read_bytes()) == (before, content)
        assert deceleration(relax(workspace, "max_deceleration=4")) == 4


def test_a_full_disk_in_mid_run_says_which_steps_are_kept(path, monkeypatch):
    def fill_up(_):
        if workspace.snapshot.run.steps >= 2:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with Workspace.open(path) as workspace, monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        with pytest.raises(AuditError, match=r"disk is full.*recorded up to step 2,"):
            workspace.run()
        with pytest.raises(AuditError, match=f"kept, up to record {len(workspace.records())}"):
            workspace.run()
    with Workspace.open(path) as reopened:
        assert (reopened.snapshot.run.steps, reopened.run().run.outcome) == (2, "paradox")


def test_a_read_only_folder_opens_and_solves_but_refuses_a_decision(path, monkeypatch):
    # Permissions do not bind root, and Windows has no read-only folders, so the system's refusal is staged.
    real_open = os.open

    def refusing(name, flags, *rest, **options):
        if flags & os.O_CREAT and str(name).startswith(str(path.parent.resolve())):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(name))
        return real_open(name, flags, *rest, **options)

    monkeypatch.setattr(os, "open", refusing)
    with Workspace.open(path) as workspace:
        assert workspace.solve().analysis.verdict == "paradox"
        with pytest.raises(AuditUnwritable, match="read-only"):
            relax(workspace, "max_deceleration=4")
        assert deceleration(workspace.snapshot) == 2


def test_a_window_that_has_fallen_behind_catches_up_before_it_may_write(path):
    with Workspace.open(path) as behind:
        with Workspace.open(path) as other:
            relax(other, "max_deceleration=4")
        with pytest.raises(WorkspaceError, match="Another window"):
            relax(behind, "max_deceleration=5")
        assert deceleration(behind.snapshot) == 4
        assert [decision.number for decision in relax(behind, "max_deceleration=5").decisions] == [1, 2]


def test_an_edited_decision_is_never_applied(path):
    with Workspace.open(path) as workspace:
        relax(workspace, "max_deceleration=4")
    audit_path(path).write_bytes(audit_path(path).read_bytes().replace(b"Agreed at", b"Denied at"))
    with pytest.raises(AuditDamaged):
        Workspace.open(path)
