from dataclasses import replace
from fractions import Fraction

import pytest

from tests.loop.studies import DRIVING, REACTOR, STAGED, copy_of, staged
from workbench.ledger.audit_file.audit import verify
from workbench.loop.search import DesignSearch
from workbench.loop.state import Analysis
from workbench.solver.results import SolverAnswer
from workbench.solver.watch import Watch
from workbench.study.changes import Change, Term, parse_change
from workbench.study.errors import StudyError
from workbench.study.model import Task
from workbench.workspace.errors import ParadoxRemains, WorkspaceError
from workbench.workspace.workspace import Workspace


@pytest.fixture
def path(tmp_path):
    return copy_of(DRIVING, tmp_path)


@pytest.fixture
def workspace(path):
    with Workspace.open(path) as opened:
        yield opened


def relax(workspace, *texts, **options):
    changes = [parse_change(workspace.snapshot.study, text) for text in texts]
    return workspace.relax(changes, **{"reason": "Agreed at review", "by": "Ride comfort", **options})


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def deceleration(snapshot):
    return snapshot.study.parameters["max_deceleration"].value


def test_opening_and_solving_write_nothing(workspace, path):
    assert workspace.solve(menu=True).menu.options
    assert list(path.parent.iterdir()) == [path]


def test_the_main_job_is_recorded_and_reopens_as_it_was(workspace, path):
    text, menu = path.read_text(), workspace.run().menu
    assert workspace.snapshot.constraint_status("rear_safety") == "conflict"
    with pytest.raises(ParadoxRemains):
        relax(workspace, "max_deceleration=2.3 m/s^2")
    (decision,) = relax(workspace, "max_deceleration=3.6 m/s^2").decisions
    assert (decision.by, decision.menu, decision.study) == ("Ride comfort", menu, workspace.snapshot.digest)
    assert decision.conflicts == (("forward_safety", "rear_safety"),)
    assert [(a.before, a.change.value) for a in decision.amendments] == [(2, Fraction("3.6"))]
    finished = workspace.run()
    assert finished.run.outcome == "converged"
    assert Fraction("55.2") <= finished.run.design["target_speed"] <= Fraction("55.2104")
    workspace.close()
    assert Workspace.open(path).snapshot == finished
    assert path.read_text() == text
    assert verify(workspace.audit_path).intact


@pytest.mark.parametrize("change", ["max_residence_time=158 s", "max_impurity=2.7 %", "min_conversion=92 %"])
def test_the_reactor_converges_after_a_relaxation_without_losing_a_hold(change, tmp_path):
    with Workspace.open(copy_of(REACTOR, tmp_path)) as workspace:
        held, later = workspace.run().run.held, []
        workspace.on_change = later.append
        relax(workspace, change)
        assert workspace.run().run.outcome == "converged"
    assert all(held <= snapshot.run.held for snapshot in later)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (Change(Term("parameter", "road_friction"), Fraction(1)), "fact"),
        (Change(Term("parameter", "max_deceleration"), Fraction(7)), "negotiable"),
        (Change(Term("waive", "forward_safety"), None), "fatal"),
    ],
)
def test_a_relaxation_stays_within_what_the_study_allows(workspace, change, cause):
    with pytest.raises(ValueError, match=cause):
        workspace.relax([change], reason="Why not", by="Product")
    assert not workspace.records()


@pytest.mark.parametrize("missing", ["reason", "by"])
def test_a_decision_needs_a_person_and_a_reason(workspace, missing):
    with pytest.raises(WorkspaceError, match="needs"):
        relax(workspace, "max_deceleration=4", **{missing: "  "})


@pytest.mark.parametrize("term", [Term("waive", "rear_safety"), Term("free", "max_deceleration")])
def test_waiving_or_freeing_lets_the_run_converge(workspace, term):
    workspace.run()
    workspace.relax([Change(term, None)], reason="Test track only", by="Safety")
    assert workspace.run().run.outcome == "converged"


def test_a_partial_relaxation_stands_and_the_paradox_remains(workspace):
    assert deceleration(relax(workspace, "max_deceleration=2.3", partial=True)) == Fraction("2.3")
    assert workspace.run().run.outcome == "paradox"


def test_withdrawing_restores_the_decision_before_and_then_the_paradox(workspace):
    relax(workspace, "max_deceleration=4")
    relax(workspace, "max_deceleration=5")
    workspace.run()
    assert deceleration(workspace.withdraw(2, reason="Too harsh", by="Safety")) == 4
    assert deceleration(workspace.withdraw(1, reason="Too harsh", by="Safety")) == 2
    assert (workspace.run().run.outcome, workspace.snapshot.run.locks) == ("paradox", {})
    with pytest.raises(WorkspaceError, match="already ended"):
        workspace.withdraw(1, reason="Again", by="Safety")


def test_an_override_outlives_other_edits_and_is_suspended_by_its_own(workspace, path):
    relax(workspace, "max_deceleration=4")
    edit(path, "value: 30 m", "value: 31 m")
    assert workspace.changed_on_disk()
    assert deceleration(workspace.reload()) == 4
    edit(path, "value: 2.0 m/s^2", "value: 2.5 m/s^2")
    snapshot = workspace.reload()
    assert (deceleration(snapshot), len(snapshot.suspended)) == (Fraction("2.5"), 1)
    assert deceleration(workspace.confirm(1, reason="Still agreed", by="Ride comfort")) == 4


def test_an_override_lapses_when_it_expires(workspace, path, monkeypatch):
    from datetime import UTC, datetime

    assert deceleration(relax(workspace, "max_deceleration=4", expires="2999-01-01T00:00:00Z")) == 4
    monkeypatch.setattr("workbench.workspace.decisions.decision.now", lambda: datetime(3000, 1, 1, tzinfo=UTC))
    assert deceleration(Workspace.open(path, read_only=True).snapshot) == 2
    assert workspace.run().run.outcome == "paradox"
    assert [record.data["action"] for record in workspace.records("decision")] == ["relax", "expire"]


def test_a_comment_keeps_the_run_and_a_tighter_limit_ends_its_convergence(workspace, path):
    relax(workspace, "max_deceleration=4")
    converged = workspace.run().run
    edit(path, "format: 1", "format: 1 # reviewed")
    assert workspace.reload().run == converged
    edit(path, "road_friction: 0.4", "road_friction: 0.1")
    assert workspace.reload().run.outcome is None
    assert workspace.run().run.outcome == "paradox"


def test_a_broken_edit_leaves_the_open_study_as_it_was(workspace, path):
    before = workspace.step()
    edit(path, "road_friction: 0.4", "road_friction: [")
    with pytest.raises(StudyError):
        workspace.reload()
    assert workspace.snapshot is before


def test_each_text_of_the_study_is_stored_once(workspace, path):
    for old, new in (("30 m\n", "31 m\n"), ("31 m\n", "30 m\n"), ("30 m\n", "31 m\n")):
        workspace.step()
        edit(path, old, new)
        workspace.reload()
    workspace.step()
    assert (len(workspace.records("source")), len(workspace.records("study"))) == (2, 4)


def test_back_restores_each_earlier_state_but_stops_at_a_decision(workspace):
    earlier = [workspace.solve(), workspace.step(), workspace.step()]
    workspace.step()
    assert [workspace.back() for _ in earlier] == earlier[::-1]
    workspace.step()
    workspace.hand_over(reason="Needs the chief engineer", by="Product")
    with pytest.raises(WorkspaceError, match="withdrawing"):
        workspace.back()


def test_a_hand_over_ends_the_run_until_it_is_withdrawn(workspace):
    workspace.run()
    snapshot = workspace.hand_over(reason="Needs a new sensor", to="Chief engineer", by="Product")
    assert (snapshot.run.outcome, snapshot.can_step) == ("handed_over", False)
    assert snapshot.decisions[0].menu == snapshot.menu
    assert workspace.withdraw(1, reason="Taken back", by="Product").can_step


def test_reset_keeps_the_decisions(workspace):
    relax(workspace, "max_deceleration=4")
    workspace.run()
    snapshot = workspace.reset()
    assert (snapshot.run.steps, snapshot.run.design, deceleration(snapshot)) == (0, {"target_speed": 70}, 4)


def test_the_engineers_proposal_is_checked_and_cannot_break_a_hold(workspace):
    assert workspace.propose({"target_speed": "14 m/s"}).run.held == {"forward_safety"}
    run = workspace.propose({"target_speed": Fraction(90)}).run
    assert (run.design, run.rejected) == ({"target_speed": Fraction("50.4")}, {"target_speed": 90})
    with pytest.raises(ValueError, match="130 km/h"):
        workspace.propose({"target_speed": Fraction(131)})


def test_locks_that_leave_no_design_are_not_called_a_paradox():
    workspace = Workspace.in_memory(staged())
    workspace.lock("b")
    run = workspace.run().run
    assert (run.outcome, run.message) == ("waiting", "Your lock on b at 9 leaves no design: unlock it.")
    workspace.unlock("b")
    assert workspace.run().run.outcome == "converged"


def test_the_run_works_around_a_lock_that_leaves_room():
    workspace = Workspace.in_memory(staged(("start: 9", "start: 4")))
    workspace.lock("b")
    assert workspace.run().run.design["a"] == 2


def test_an_automatic_lock_gives_way_to_the_engineers():
    workspace = Workspace.in_memory(
        staged(("a: {range: [0, 10], start: 1", "a: {range: [0, 10], start: 3"), ("start: 9", "start: 5"))
    )
    while not workspace.step().run.locks:
        pass
    assert list(workspace.lock("b").run.locks) == ["b"]
    run = workspace.run().run
    assert (run.outcome, run.design["b"]) == ("converged", 5)


def test_a_cancelled_run_can_be_resumed():
    workspace = Workspace.in_memory(staged())
    watch = Watch(cancelled=lambda: workspace.snapshot.run.steps >= 2)
    assert workspace.run(watch=watch).run.outcome == "cancelled"
    assert workspace.run().run.outcome == "converged"


def test_a_plan_replaces_the_tasks_and_is_restored(workspace, path):
    task = Task(name="all", variables=("target_speed",), constraints=("forward_safety",))
    assert list(workspace.plan({"all": task}).graph.tasks) == ["all"]
    assert Workspace.open(path, read_only=True).snapshot == workspace.snapshot
    with pytest.raises(ValueError, match="No task owns"):
        workspace.plan({"all": replace(task, variables=())})


def test_a_study_with_cyclic_tasks_opens_but_does_not_run(tmp_path):
    path = tmp_path / "cycle.yaml"
    path.write_text(STAGED.replace("first: {", "first: {after: [third], "))
    with Workspace.open(path) as workspace, pytest.raises(WorkspaceError, match="cycle"):
        workspace.run()


def test_a_read_only_workspace_solves_but_records_nothing(path):
    workspace = Workspace.open(path, read_only=True)
    assert workspace.solve().analysis.verdict == "paradox"
    with pytest.raises(WorkspaceError, match="read-only"):
        workspace.step()
    assert list(path.parent.iterdir()) == [path]


def test_other_features_keep_their_own_records_but_cannot_forge_a_decision(workspace, path):
    workspace.record("remark", {"text": "See the test report"})
    assert [record.data for record in Workspace.open(path).records("remark")] == [{"text": "See the test report"}]
    with pytest.raises(WorkspaceError, match="decision"):
        workspace.record("decision", {})


def test_more_time_reopens_a_run_that_ended_undecided():
    class Hurried(DesignSearch):
        def analyse(self):
            return Analysis("undecided")

        def find(self, *_):
            return SolverAnswer("undecided")

    workspace = Workspace.in_memory(staged())
    patient, workspace.search_for = workspace.search_for, lambda study, _: Hurried(study)
    run = workspace.run().run
    assert (run.outcome, run.locks) == ("undecided", {})
    workspace.search_for = patient
    assert workspace.solve(again=True).can_step
    assert workspace.run().run.outcome == "converged"
