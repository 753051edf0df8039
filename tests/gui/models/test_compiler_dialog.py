from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from workbench.agents.recording import read_recording, recording_path
from workbench.gui.author.session import session_of
from workbench.gui.models.compiler_dialog import CompilerDialog

PARAGRAPH = (
    "This document describes a drone 🛩. The mass shall not exceed 12 kg. The controls shall be intuitive. "
    "Range should be at least 20 km. This section covers wind. The mass shall be at least 15000 g."
)


def click(qtbot, button):
    assert button.isVisible() and button.isEnabled()
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def pasted(qtbot, shell, settle, text):
    shell.trigger("models.compile")
    dialog = shell.window.findChild(CompilerDialog)
    QApplication.clipboard().setText(text)
    qtbot.keyClick(dialog.source, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    click(qtbot, dialog.compile)
    settle()
    return dialog


def test_a_pasted_paragraph_goes_through_accepted_drafts_to_a_verdict(qtbot, shell, settle, tmp_path):
    dialog = pasted(qtbot, shell, settle, PARAGRAPH)
    review = dialog.review
    categories = [item.category for item in review.fragments.items]
    assert categories == ["residual", "hard", "abstain", "advisory", "residual", "hard"]
    assert (review.card.quote.text(), review.card.draft.text()) == (
        "The mass shall not exceed 12 kg.",
        "mass <= 12 [kg]",
    )
    assert dialog.source.extraSelections()[1].cursor.selectedText() == "The mass shall not exceed 12 kg."
    assert session_of(shell).draft is None

    click(qtbot, review.accept_one)
    settle()
    assert list(session_of(shell).study.constraints) == ["mass_limit"]
    assert dialog.verdict.text().startswith("Feasible")

    click(qtbot, review.accept_ready)
    click(qtbot, review.keep_rest)
    settle()
    assert dialog.verdict.text() == "No design exists. Mass limit conflicts with Mass limit 2."
    assert "100% of the text" in review.coverage.summary.text() and "3 of 4" in review.coverage.summary.text()

    shell.ask_save_path = lambda *arguments: tmp_path / "drone.yaml"
    click(qtbot, dialog.save)
    settle()
    study = shell.session.snapshot.study
    source = study.constraints["mass_limit_2"].source
    assert PARAGRAPH[source.start : source.end] == "The mass shall be at least 15000 g."
    assert [entry.text for entry in study.unchecked.values()] == ["The controls shall be intuitive."]


def test_a_model_s_draft_is_marked_and_binds_only_when_accepted(qtbot, shell, settle, open_study, use_model):
    server = use_model({"class": "hard", "assertion": "stopping_distance <= 25 [m]"})
    path = open_study("l3_degradation_feasible")
    dialog = pasted(qtbot, shell, settle, "The car shall stop within 25 m.")
    assert not server.received
    click(qtbot, dialog.ask)
    settle()
    assert "A model wrote this" in dialog.review.card.doubts.text()
    assert not dialog.review.accept_ready.isEnabled() and not session_of(shell).draft.dirty
    click(qtbot, dialog.review.accept_one)
    click(qtbot, dialog.freeze)
    settle()
    assert "Stopping distance limit" in dialog.verdict.text()
    assert session_of(shell).study.compiler.model == "scripted"
    assert len(read_recording(recording_path(path))) == 1

    session_of(shell).undo()
    session_of(shell).undo()
    settle()
    assert dialog.review.accept_one.isEnabled()
    dialog.reject()


def test_an_unreadable_file_is_named_and_the_pasted_text_is_kept(qtbot, shell, settle, tmp_path):
    dialog = pasted(qtbot, shell, settle, PARAGRAPH)
    (tmp_path / "spec.pdf").write_bytes(b"%PDF-1.7 junk")
    dialog.load(tmp_path / "spec.pdf")
    settle()
    assert "spec.pdf" in dialog.notice.text()
    dialog.reject()
    shell.trigger("models.compile")
    assert dialog.source.toPlainText() == PARAGRAPH
    dialog.reject()


def test_a_study_s_unchecked_requirements_compile_in_place(qtbot, shell, settle, open_study, tmp_path):
    path = tmp_path / "imported.yaml"
    path.write_text(
        "format: 1\nvariables: {mass: {unit: kg, range: [0, 50]}}\nconstraints: {floor: 'mass >= 1 [kg]'}\n"
        "unchecked: {REQ-1: Mass shall not exceed 12 kg., REQ-2: The paint shall look good.}\n"
    )
    open_study(path)
    shell.trigger("models.compile")
    settle()
    dialog = shell.window.findChild(CompilerDialog)
    for button in (dialog.unchecked, dialog.review.accept_ready, dialog.save):
        click(qtbot, button)
        settle()
    study = shell.session.snapshot.study
    assert (study.blocking, list(study.unchecked)) == (("floor", "REQ-1"), ["REQ-2"])


def test_a_requirement_whose_draft_is_not_accepted_is_kept_in_words(qtbot, shell, settle):
    dialog = pasted(qtbot, shell, settle, "Mass shall be below 2 kg. Width shall be below 3 m. It shall be blue.")
    for button in (dialog.review.keep_one, dialog.review.keep_rest):
        click(qtbot, button)
        settle()
    study = session_of(shell).study
    assert (len(study.unchecked), len(study.constraints)) == (3, 0)
    assert "0 of 3" in dialog.review.coverage.summary.text()
    dialog.reject()


def test_a_person_writes_a_draft_in_place_and_a_faulty_one_is_not_accepted(qtbot, shell, settle):
    dialog = pasted(qtbot, shell, settle, "Mass shall be below 2 kg. It must be no featherweight.")
    review, card = dialog.review, dialog.review.card
    qtbot.keyClicks(card.draft, " + 1 [m]")
    click(qtbot, review.accept_one)
    assert session_of(shell).draft is None and card.doubts.text() and not review.accept_ready.isEnabled()
    review.select(1)
    qtbot.keyClicks(card.draft, "mass >= 1 [kg]")
    qtbot.keyClick(card.draft, Qt.Key.Key_Return)
    assert review.row == 1 and "not those of its source" in card.doubts.text()
    click(qtbot, review.accept_one)
    settle()
    (constraint,) = session_of(shell).study.constraints.values()
    assert (constraint.assertion, constraint.text) == ("mass >= 1 [kg]", "It must be no featherweight.")
    dialog.reject()


def test_any_kept_sentence_can_be_sent_alone(qtbot, shell, settle, open_study, use_model):
    server = use_model({"class": "hard", "assertion": "stopping_distance < perception_range"})
    open_study("l3_degradation_feasible")
    dialog = pasted(qtbot, shell, settle, "The car shall stop within 25 m. Stop in sight.")
    dialog.review.select(1)
    click(qtbot, dialog.review.card.ask)
    settle()
    assert [request.facts["fragment"] for request in server.received] == ["Stop in sight."]
    assert dialog.review.card.draft.text() == "stopping_distance < perception_range"
    assert "The rules kept it in words" in dialog.review.card.doubts.text()
    dialog.reject()
