import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPushButton

from tests.simulators.studies import DOUBLING, runs_of, write_study
from workbench.gui.design.banner import DesignBanner
from workbench.gui.simulators.panel import SimulatorsPanel
from workbench.gui.simulators.trust_dialog import TrustDialog
from workbench.simulators import runs
from workbench.study.reader import load
from workbench.workspace.simulators import standings


@pytest.fixture
def press(qtbot, settle):
    def press(parent, text):
        (button,) = (each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisible())
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle()

    return press


@pytest.fixture
def run(shell, settle):
    def run():
        shell.trigger("design.run")
        settle()
        return shell.session.snapshot.run.outcome

    return run


def test_a_run_waits_until_the_tool_has_been_read_and_trusted(shell, open_study, tmp_path, press, run):
    path = open_study(write_study(tmp_path, f"# <b>\u202e\n{DOUBLING}", trusted=False))
    assert run() == "waiting"
    panel = shell.window.findChild(SimulatorsPanel)
    assert panel.isVisible()
    press(panel, "Inspect and trust…")
    dialog = panel.findChild(TrustDialog)
    assert "-S tool.py" in dialog.summary.toPlainText() and "# <b>\\u202e" in dialog.text.toPlainText()
    press(dialog, "Cancel")
    assert run() == "waiting"
    press(panel, "Inspect and trust…")
    press(panel.findChildren(TrustDialog)[-1], "Trust this tool")
    assert (panel.standings[0].state, runs_of(path)) == ("trusted", [])
    assert run() == "converged"
    press(panel, "Stop trusting")
    assert panel.standings[0].state == "untrusted"


def test_a_tool_that_changes_under_a_converged_run_is_pointed_out(shell, open_study, tmp_path, qtbot, press, run):
    open_study(write_study(tmp_path))
    assert run() == "converged"
    write_study(tmp_path, 'print(json.dumps({"y": 13 - x}))')
    qtbot.waitUntil(lambda: shell.window.findChild(SimulatorsPanel) is not None, timeout=60_000)
    panel = shell.window.findChild(SimulatorsPanel)
    assert panel.isVisible() and "no longer fresh" in panel.outdated.text()
    headline = shell.window.findChild(DesignBanner).headline
    assert headline.text() == "The converged design needs checking again"
    press(panel, "Reset")
    assert run() == "converged" and shell.session.snapshot.run.design["x"] >= 9 and not panel.outdated.text()
    assert headline.text().startswith("Converged")


def test_a_file_that_changes_while_the_dialog_is_open_is_not_trusted(shell, open_study, settle, tmp_path, press):
    open_study(write_study(tmp_path, trusted=False))
    panel = shell.show_panel("simulators")
    settle()
    press(panel, "Inspect and trust…")
    (tmp_path / "tool.py").write_text("print('something else')")
    press(panel.findChild(TrustDialog), "Trust this tool")
    assert "tool.py changed" in panel.standings[0].doubt


def test_opening_runs_nothing_and_an_interrupted_run_needs_leave(shell, open_study, tmp_path, press, run):
    path = write_study(tmp_path)
    tool = standings(load(path))[0].tool
    with runs.intending(tool, key := runs.key_of(tool, {"x": "5"}), {"x": "5"}):
        intent = runs.interrupted(tool)[0].path
        content = intent.read_bytes()
    intent.write_bytes(content)
    open_study(path)
    assert runs.was_interrupted(tool, key) and (run(), runs_of(path)) == ("unknown_result", [])
    panel = shell.window.findChild(SimulatorsPanel)
    press(panel, "Allow a repeat…")
    press(panel.findChild(QDialog), "Allow a repeat")
    assert run() == "converged"
