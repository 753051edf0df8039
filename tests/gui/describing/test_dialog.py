import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.agents.describing.drone import ANSWERS, DRONE, Script
from tests.agents.server import HANG, serve  # noqa: F401
from workbench.agents.recording import read_recording, recording_path
from workbench.agents.settings import ModelSettings, save_settings
from workbench.gui.describing.dialog import DescribeDialog
from workbench.gui.models.session import model_session_of


def click(qtbot, button):
    assert button.isVisible() and button.isEnabled()
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


@pytest.fixture
def dialog(qtbot, shell):
    click(qtbot, shell.page("start").cards["models.describe"])
    dialog = shell.window.findChild(DescribeDialog)
    dialog.request.text.setPlainText(DRONE)
    return dialog


@pytest.fixture
def use_model(shell, serve):  # noqa: F811
    def use_model(*script):
        server = serve(*script)
        save_settings(ModelSettings(server.endpoint()))
        model_session_of(shell).reload_settings()
        return server

    return use_model


def test_a_request_is_drafted_corrected_and_accepted_and_opens_on_its_answer(
    qtbot, shell, settle, dialog, use_model, tmp_path
):
    assert dialog.set_up.isVisible() and not dialog.start.isEnabled()
    use_model(Script(ANSWERS))
    click(qtbot, dialog.start)
    qtbot.waitUntil(dialog.accept_rest.isVisible, timeout=60_000)
    settle()
    cards = dialog.entries.cards
    assert "<svg" in cards["pack_cost"].mathematics.svg
    assert cards["pack_cost"].value.text() == "At the sample point: 300 EUR"
    assert (cards["parcel_mass"].origin.text(), cards["frame_mass"].origin.text()) == ("Quoted", "Assumed")
    assert [each.cursor.selectedText() for each in dialog.request.text.extraSelections()][:2] == ["25 km", "2 kg"]
    assert not dialog.save.isEnabled()

    click(qtbot, cards["cell_price"].reject)
    settle()
    assert dialog.notice.text() == "Without cell_price, the verdict leaves out 1 constraint."
    click(qtbot, cards["cell_price"].accept)
    settle()

    qtbot.keyClicks(cards["frame_mass"].field, "4 m")
    click(qtbot, dialog.accept_rest)
    assert (
        "units do not agree: the formulas need frame_mass in kg" in cards["frame_mass"].error.text()
        and not dialog.save.isEnabled()
    )

    cards["frame_mass"].field.setText("4500 g")
    click(qtbot, cards["pack_cost_upper_limit"].reject)
    click(qtbot, dialog.accept_rest)
    kept = tmp_path / "kept.yaml"
    kept.write_text("format: 1\n")
    shell.ask_save_path = lambda *arguments: kept
    click(qtbot, dialog.save)
    settle()
    assert "nothing was written" in dialog.error.text() and kept.read_text() == "format: 1\n"
    assert cards["total_mass"].value.text() == "At the sample point: 8.773 kg"

    shell.ask_save_path = lambda *arguments: tmp_path / "drone"
    click(qtbot, dialog.save)
    settle()
    study = shell.session.snapshot.study
    assert (shell.mode, dialog.isVisible(), study.parameters["frame_mass"].value) == ("design", False, 4500)
    assert list(study.unchecked) == ["pack_cost_upper_limit"]
    assert len(read_recording(recording_path(study.path))) == 14
    assert shell.window.close()


def test_quitting_asks_about_a_typed_request(shell, dialog):
    dialog.reject()

    assert not shell.window.close()
    QApplication.activeModalWidget().accept()
    assert not shell.window.isVisible()


def test_stop_keeps_the_finished_steps_and_continue_goes_on_from_them(qtbot, shell, settle, dialog, use_model):
    script = Script(ANSWERS)
    server = use_model(script, script, HANG, script)
    click(qtbot, dialog.start)
    qtbot.waitUntil(lambda: len(server.received) == 3, timeout=60_000)

    click(qtbot, dialog.stop)
    settle()
    assert "cancelled" in dialog.notice.text() and dialog.draft.entries["parcel_mass"].text == "2 kg"

    assert not shell.window.close() and shell.window.isVisible()
    question = QApplication.activeModalWidget()
    assert question.windowTitle() == "Quit without the draft?"
    question.reject()

    click(qtbot, dialog.resume)
    settle()
    assert (len(server.received), dialog.notice.text(), dialog.draft.of_kind("words")) == (15, "", [])
