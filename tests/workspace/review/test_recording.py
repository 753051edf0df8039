from fractions import Fraction
from pathlib import Path

import pytest

from tests.workspace.recorded import decided, driving, negotiate
from workbench.ledger.audit_file import audit
from workbench.negotiation.builder import build_menu
from workbench.study.changes import Change
from workbench.workspace.bundles.opening import open_review
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.review import notes
from workbench.workspace.review.recording import Recording
from workbench.workspace.workspace import Workspace

FORMATS = Path(__file__).parents[2] / "formats"


def test_the_audit_file_alone_gives_every_state_that_was_shown_after_the_study_changed(tmp_path):
    path = driving(tmp_path)
    with Workspace.open(path) as workspace:
        seen = [workspace.snapshot]
        workspace.on_change = seen.append
        workspace.step()
        workspace.back()
        workspace.lock("target_speed")
        workspace.unlock("target_speed")
        negotiate(workspace)
        path.write_text(path.read_text().replace("road_friction: 0.4", "road_friction: 0.5"))
        workspace.reload()
        workspace.run()
        workspace.withdraw(1, reason="No longer needed.")
    path.unlink()
    recording = open_review(workspace.audit_path).recording
    replayed = [recording.snapshot(place) for place, stop in enumerate(recording.stops) if stop.kind != "options"]
    assert len(seen) > 30
    assert replayed == seen


def test_the_menu_of_a_decision_is_replayed_as_the_engineer_had_it(tmp_path):
    with Workspace.open(driving(tmp_path)) as workspace:
        menu = negotiate(workspace)
        recording = Recording(workspace.records())
    shown = {stop.kind: recording.snapshot(place).menu for place, stop in enumerate(recording.stops)}
    assert (shown["menu"].margin, shown["options"]) == (Fraction(5, 100), menu)
    (effect,) = recording.effects
    fates = {option.title: effect.fate(option) for option in menu.options}
    assert fates.pop("Raise max_deceleration") == "Chosen"
    assert set(fates.values()) == {"Not chosen"}


@pytest.mark.parametrize("braking", [None, "3.61"])
def test_a_decision_with_no_run_is_replayed_with_its_conflict_its_choice_and_its_outcome(tmp_path, braking):
    with Workspace.open(driving(tmp_path)) as workspace:
        menu = build_menu(workspace.snapshot.study)
        option = next(each for each in menu.options if each.title == "Raise max_deceleration")
        changes = [Change(option.concessions[0].term, Fraction(braking))] if braking else option.recommended_changes
        workspace.relax(changes, reason="Rain is rare.", menu=menu, choice=option.id)
        recording = Recording(workspace.records())
    kinds = [stop.kind for stop in recording.stops]
    assert "step" not in kinds and "menu" not in kinds
    assert recording.menu_at(kinds.index("verdict")) == menu
    (effect,) = recording.effects
    assert effect.fate(option) == ("Chosen, with other values" if braking else "Chosen")
    after = recording.shown(kinds.index("decision"))
    assert after.analysis.verdict == "feasible" and after.run.design == effect.design
    assert 120 - 5 * 3.6 * float(braking or 3.78) <= effect.design["target_speed"] < 55.21


def test_before_and_after_cover_a_relaxation_and_its_withdrawal(tmp_path):
    with Workspace.open(decided(tmp_path)) as workspace:
        workspace.withdraw(1, reason="Too harsh.")
        effects = Recording(workspace.records()).effects
    relaxed, withdrawn = ({each.subject: (each.before, each.after) for each in e.differences} for e in effects)
    # 3.6 m/s² is just enough, and the margin is a tenth.
    assert (relaxed["Max deceleration"], relaxed["Verdict"]) == (("2 m/s²", "3.96 m/s²"), ("Paradox", "Feasible"))
    assert (withdrawn["Max deceleration"], withdrawn["Verdict"]) == (("3.96 m/s²", "2 m/s²"), ("Feasible", "Paradox"))
    assert withdrawn["Target speed"][1] == "No design"


def test_notes_on_an_open_study_are_in_its_audit_file_with_their_last_state(tmp_path):
    with Workspace.open(decided(tmp_path)) as workspace:
        recording = Recording(workspace.records())
        action = notes.new_note("action", recording.stops[4].anchor, "Check the tyres.", "Chair", "Safety")
        mark = notes.new_note("bookmark", recording.stops[2].anchor, "", "Chair")
        for note in (action, mark, notes.with_state(action, "done", "Safety"), notes.with_state(mark, "removed", "A")):
            assert notes.keep(note, recording, workspace)
    (found,) = open_review(workspace.audit_path).notes()
    assert (found.text, found.assignee, found.state, found.changed_by) == (
        "Check the tyres.",
        "Safety",
        "done",
        "Safety",
    )
    assert audit.verify(workspace.audit_path).intact


def test_a_note_is_kept_on_this_computer_while_another_window_holds_the_audit_file(tmp_path):
    path = decided(tmp_path)
    with Workspace.open(path) as workspace, audit.AuditLog(workspace.audit_path):
        recording = Recording(workspace.records())
        assert not notes.keep(notes.new_note("comment", recording.stops[1].anchor, "Why?", "A"), recording, workspace)
    with Workspace.open(path) as workspace:
        workspace.reset()
    assert [note.text for note in open_review(workspace.audit_path).notes()] == ["Why?"]


@pytest.mark.parametrize(("text", "cause"), [("  ", "Write the comment"), ("x" * 10_001, "at most 10,000")])
def test_an_empty_or_endless_comment_is_refused(text, cause):
    with pytest.raises(WorkspaceError, match=cause):
        notes.new_note("comment", "", text, "Chair")


def test_stored_notes_open_and_a_future_format_is_refused():
    (record,) = audit.read(FORMATS / "review-notes-1.jsonl").records
    assert notes.read_note(record.data).assignee == "Safety"
    with pytest.raises(WorkspaceError, match="newer Workbench"):
        notes.read_note({**record.data, "format": 2})
