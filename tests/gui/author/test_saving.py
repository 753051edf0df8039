from tests.gui.author.hands import PLATE
from workbench.editing import entries
from workbench.workspace.drafts.draft import Draft
from workbench.workspace.drafts.recovery import Autosave, find_recoverable

NARROW = PLATE.replace("2 [m]", "20 [m]")


def narrow(hands):
    hands.click_cell(1, 1)
    hands.type("width >= 20 [m]\n")


def test_saving_keeps_line_ends_and_updates_design_mode(hands, edit, shell):
    path = edit(PLATE.replace("\n", "\r\n"))
    narrow(hands)
    assert hands.verdict == "No design exists: Wide cannot be met"
    assert shell.session.snapshot.analysis.verdict == "feasible"
    hands.control("s")
    hands.settle()
    assert path.read_bytes() == NARROW.replace("\n", "\r\n").encode()
    assert shell.session.snapshot.analysis.verdict == "paradox"


def test_a_draft_with_errors_saves_and_reopens_without_a_verdict_until_it_is_mended(hands, edit, shell):
    path = edit(PLATE)
    hands.click_cell(1, 1)
    hands.type("width >= 2\n")
    hands.control("s")
    hands.settle()
    assert shell.session.snapshot is None
    hands.control("w")
    shell.open_path(path)
    assert hands.verdict == "No verdict: the draft has 1 error"
    assert shell.mode == "author"
    narrow(hands)
    hands.control("s")
    hands.settle()
    assert shell.session.snapshot.study.constraints["wide"].assertion == "width >= 20 [m]"
    assert hands.view.author.draft.undo_label


def test_text_that_is_not_well_formed_is_mended_on_its_own_page(hands, edit, qtbot):
    edit(PLATE.replace("Plate\n", "[Plate\r\n"))
    editor = hands.view.page.editor
    editor.find("[")
    editor.setFocus()
    hands.type("A ")
    hands.control("s")
    assert hands.text == PLATE.replace("Plate\n", "A Plate\r\n")
    assert hands.verdict == "A design exists"


def test_a_file_changed_outside_is_never_silently_overwritten(hands, edit):
    path = edit(PLATE)
    narrow(hands)
    path.write_text(theirs := PLATE + "  tall: height >= 1 [m]\n")
    hands.control("s")
    assert path.read_text() == theirs
    assert "changed by another program" in hands.view.conflict.text()
    hands.press("Overwrite")
    assert path.read_text() == NARROW
    assert [kept.read_text() for kept in path.parent.glob("*.bak")] == [theirs]


def test_a_draft_without_changes_follows_its_file(hands, edit):
    edit(PLATE).write_text(NARROW)
    hands.view.author.saving.look_for_changes()
    hands.settle()
    assert hands.text == NARROW and not hands.view.author.draft.dirty


def test_closing_with_unsaved_changes_asks_first(hands, edit, shell):
    path = edit(PLATE)
    narrow(hands)
    hands.answer("Cancel")
    shell.trigger("file.close")
    assert hands.text == NARROW
    hands.answer("Discard")
    shell.trigger("file.close")
    assert (shell.mode, path.read_text(), find_recoverable()) == ("start", PLATE, ([], []))


def test_work_left_by_a_crash_is_offered_and_recovered(hands, shell, tmp_path):
    path = tmp_path / "plate.yaml"
    path.write_text(PLATE)
    draft, autosave = Draft.open(path), Autosave()
    draft.edit(
        "Edit", lambda document: entries.set_fields(document, "constraints", "wide", {"assert": "width >= 20 [m]"})
    )
    autosave.keep(draft)
    autosave.release()
    shell.trigger("file.recover")
    hands.press("Recover")
    assert hands.verdict == "No design exists: Wide cannot be met"
    assert path.read_text() == PLATE
    hands.control("s")
    hands.settle()
    assert (path.read_text(), find_recoverable()) == (NARROW, ([], []))
    assert shell.session.workspace.path == path
