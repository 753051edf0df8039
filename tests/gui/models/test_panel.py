import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from tests.agents.server import HANG, error
from workbench.agents.gate import Autonomy
from workbench.agents.settings import load_settings
from workbench.gui.kit import Chip
from workbench.gui.models.calls_dialog import CallsDialog
from workbench.gui.models.settings_page import ModelSettingsPage
from workbench.gui.negotiation.reasons import ReasonDialog
from workbench.gui.negotiation.session import negotiation_of


@pytest.fixture
def press(qtbot):
    def press(parent, text):
        qtbot.wait(1)
        (button,) = [each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisible()]
        assert button.isEnabled()
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    return press


@pytest.fixture
def panel_on(shell, open_study):
    def panel_on(study):
        open_study(study)
        return shell.show_panel("model")

    return panel_on


def words_in(widget):
    return " ".join(
        each.text() for each in (*widget.findChildren(QLabel), *widget.findChildren(Chip)) if each.isVisible()
    )


def test_an_endpoint_is_tested_saved_and_previewed_before_any_study_is_sent(
    qtbot, shell, settle, press, panel_on, serve
):
    server, panel = serve({"word": "ready"}, {"target_speed": 90}), panel_on("l3_degradation_feasible")
    press(panel, "Set up a model…")
    page = shell.window.findChild(ModelSettingsPage)
    qtbot.keyClicks(page.endpoint.address, server.url)
    assert not page.apply() and "Name the model" in page.notice.text()
    qtbot.keyClicks(page.endpoint.model, "scripted")
    assert not server.received
    press(page, "Test connection")
    settle()
    assert "answered with valid JSON" in page.endpoint.result.text()
    press(page.window(), "OK")
    assert load_settings().endpoint == server.endpoint()

    shell.trigger("models.preview")
    settle()
    preview = shell.window.findChild(CallsDialog)
    previewed = preview.words.toPlainText()
    preview.accept()
    assert len(server.received) == 1
    press(panel, "Run")
    settle()
    assert server.received[1].body["messages"][0]["content"] in previewed
    assert shell.session.snapshot.run.outcome == "converged"
    assert "1 of 100 proposals" in words_in(panel.budgets) and "110 of 200k tokens" in words_in(panel.budgets)


def test_each_step_can_be_declined_or_allowed(shell, settle, press, panel_on, use_model):
    server = use_model({"target_speed": 88}, {"target_speed": 90}, autonomy=Autonomy(propose="confirm"))
    panel = panel_on("l3_degradation_feasible")
    for button in ("Run", "Decline"):
        press(panel, button)
        settle()
        assert shell.session.snapshot.run.design["target_speed"] == 70
    press(panel, "Allow")
    settle()
    run = shell.session.snapshot.run
    assert (run.outcome, run.design["target_speed"], len(server.received)) == ("converged", 90, 2)


def test_a_run_pauses_cancels_is_taken_over_and_resumes(qtbot, shell, settle, press, panel_on, use_model):
    release = threading.Event()
    server = use_model(lambda request: release.wait(60) and {"target_speed": 120}, HANG, HANG, {"target_speed": 90})
    panel = panel_on("l3_degradation_feasible")
    stops = [("Run", "Pause", "paused"), ("Resume", "Cancel", "cancelled"), ("Resume", "Take over", "taken over")]
    for calls, (start, stop, said) in enumerate(stops, 1):
        press(panel, start)
        qtbot.waitUntil(lambda calls=calls: len(server.received) == calls, timeout=60_000)
        press(panel, stop)
        release.set()
        settle()
        assert said in panel.notice.text()
        assert shell.session.snapshot.run.design["target_speed"] == 120
    press(panel, "Resume")
    settle()
    assert shell.session.snapshot.run.outcome == "converged"
    server.close()


@pytest.mark.parametrize(
    ("reply", "cause"), [({"target_speed": 130}, "repeating"), (error(401, "<b>No</b>"), "<b>No</b>")]
)
def test_the_solver_finishes_what_the_model_cannot(shell, settle, press, panel_on, use_model, reply, cause):
    use_model(reply)
    panel = panel_on("l3_degradation_feasible")
    press(panel, "Run")
    settle()
    assert cause in panel.notice.text()
    press(panel, "Let the solver finish")
    settle()
    assert shell.session.snapshot.run.outcome == "converged"


def test_a_paradox_is_explained_and_relaxed_in_the_engineer_s_words(qtbot, shell, settle, press, panel_on, use_model):
    changes = [{"term": "max_deceleration", "value": 3}, {"term": "transition_window", "value": 7}]
    use_model({"text": "Seeing and braking conflict.", "changes": changes}, {"term": "max_deceleration"})
    panel = panel_on("l3_degradation")
    shell.session.command("Running", lambda workspace, job: workspace.run())
    settle()
    press(panel, "Explain")
    settle()
    assert all(words in words_in(panel) for words in ("Model-written", "Seeing and braking", "55.22", "Verified"))
    assert negotiation_of(shell.session).menu.option("model").resolves

    qtbot.keyClicks(panel.words, "allow 4 m/s^2 of braking")
    press(panel, "Read")
    settle()
    assert not shell.session.snapshot.decisions
    press(panel, "Confirm…")
    dialog = panel.findChild(ReasonDialog)
    qtbot.keyClicks(dialog.reason, "Rain is rare.")
    press(dialog, "Relax")
    settle()
    (decision,) = shell.session.snapshot.decisions
    assert [(each.change.term.key, each.change.value) for each in decision.amendments] == [("max_deceleration", 4)]
    assert "Seeing and braking" not in words_in(panel)


def test_a_plan_replaces_the_graph_once_it_is_adopted(shell, settle, press, panel_on, use_model):
    task = {"name": "speed", "variables": ["target_speed"], "constraints": ["forward_safety"], "atomic": True}
    use_model({"tasks": [task], "integration": ["rear_safety"]})
    panel = panel_on("l3_degradation_feasible")
    press(panel, "Plan")
    settle()
    assert "braking" in shell.session.snapshot.graph.tasks
    press(panel, "Adopt")
    settle()
    assert list(shell.session.snapshot.graph.tasks) == ["speed"]


def test_a_suggestion_is_applied_only_as_the_engineer_s_own_proposal(shell, settle, press, panel_on, use_model):
    use_model({"target_speed": 90}, autonomy=Autonomy(propose="suggest"))
    panel = panel_on("l3_degradation_feasible")
    press(panel, "Run")
    settle()
    assert "Allow" not in [button.text() for button in panel.findChildren(QPushButton)]
    press(panel, "Propose it myself")
    settle()
    assert shell.session.snapshot.timeline[-1].sentence.startswith("The engineer proposes target_speed = 90")


def test_recorded_calls_are_listed_and_replayed_with_no_request(shell, settle, press, panel_on, use_model):
    server = use_model({"target_speed": 120}, {"target_speed": 91})
    press(panel_on("l3_degradation_feasible"), "Run")
    settle()
    shell.trigger("models.calls")
    settle()
    dialog = shell.window.findChild(CallsDialog)
    assert dialog.titles.count() == 2 and dialog.words.toPlainText().endswith('{"target_speed": 91}')
    dialog.accept()
    for action in ("design.reset", "models.replay"):
        shell.trigger(action)
        settle()
    run = shell.session.snapshot.run
    assert (run.outcome, run.design["target_speed"], len(server.received)) == ("converged", 91, 2)
