"""An assistant's requests, answered in the window."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from workbench.agents.gate import Autonomy
from workbench.agents.settings import ModelSettings, save_settings
from workbench.gui.features.assistant import RequestNotice
from workbench.gui.models.request_dialog import RequestDialog
from workbench.study.changes import parse_changes
from workbench.workspace import assistant_requests
from workbench.workspace.decisions.relaxing import amendments
from workbench.workspace.person import keep_name

SAMPLE = Path(__file__).parents[1] / "formats/assistant-request-1.json"


@pytest.fixture
def click(qtbot, settle):
    def click(button):
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        settle()

    return click


def test_requests_are_checked_and_then_accepted_or_declined(shell, open_study, settle, click, qtbot):
    keep_name("Chief engineer")
    path, offer = open_study("l3_degradation"), shell.findChild(RequestNotice)
    study = shell.session.snapshot.study

    def review():
        offer.look()
        settle()
        click(offer.button)
        return next(each for each in shell.window.findChildren(RequestDialog) if each.isVisible())

    def ask(text, now=study):
        assistant_requests.file_request(path, amendments(study, now, parse_changes(now, text)), "Trust me.")

    ask("max_deceleration=2.5")
    save_settings(ModelSettings(autonomy=Autonomy(relax="suggest")))
    dialog = review()
    qtbot.keyClicks(dialog.reason, "Too little")
    assert "paradox remains" in dialog.verdict.text()
    assert "suggest only" in dialog.notice.text() and not dialog.take.isEnabled()
    click(dialog.decline)
    assert not offer.notice.isVisible() and not shell.session.snapshot.decisions

    save_settings(ModelSettings())
    shutil.copy(SAMPLE, assistant_requests.requests_folder(path))
    (assistant_requests.requests_folder(path) / "damaged.json").write_text("{")
    dialog = review()
    assert "a design exists" in dialog.verdict.text() and "to 4 " in dialog.changes.text()
    assert not dialog.take.isEnabled()
    qtbot.keyClicks(dialog.reason, "Agreed")
    click(dialog.take)
    (decision,) = shell.session.snapshot.decisions
    assert (decision.by, decision.reason, decision.verdict) == ("Chief engineer", "Agreed", "feasible")
    assert {(w.state, w.answer) for w in assistant_requests.read_requests(path)} == {
        ("declined", "Too little"),
        ("accepted", "Agreed"),
    }

    ask("max_deceleration=5", shell.session.snapshot.study)
    dialog = review()
    assert "already feasible" in dialog.verdict.text()
    click(dialog.decline)

    ask("max_deceleration=5")  # As if from before that decision.
    dialog = review()
    qtbot.keyClicks(dialog.reason, "Agreed")
    assert "has itself changed" in dialog.verdict.text() and not dialog.take.isEnabled()
    click(dialog.decline)
