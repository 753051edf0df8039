from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.gui.design.view import DesignView
from workbench.gui.session import Selection, Session
from workbench.loop.wording import describe_optimum
from workbench.solver.results import Optimum
from workbench.study.reader import read_text
from workbench.workspace.history.replay import Replay

BEAM = """
title: "<b>Beam</b> & co"
variables:
  depth: {unit: mm, range: [10, 100], start: 20}
  bolts: {choices: [2, 4, 8]}
derived:
  mass: {formula: "depth * 0.3 [kg/mm]", unit: kg}
constraints:
  stiff: {assert: "depth >= 40 [mm]", text: "<img src=x> Stiff & strong"}
  light: mass <= 18 [kg]
  fixed: bolts >= 4
"""


def test_a_typed_value_is_checked_and_may_not_break_a_held_constraint(shell, engineer, written):
    user = engineer(written(BEAM))
    user.propose("depth", "5 cm")
    assert user.values["depth"] == "50 mm"
    assert user.statuses["stiff"] == "Held"
    assert user.column(user.constraints, 2)["light"] == "+3 kg"
    user.propose("depth", "30")
    assert user.values["depth"] == "50 mm"
    assert "Stiff" in shell.window.toast.text()
    for text, cause in (("3 kg", "kg"), ("500", "100 mm"), ("1,5", "1,5")):
        user.propose("depth", text)
        assert user.values["depth"] == "50 mm"
        assert cause in shell.window.toast.text()
    user.press("step")
    assert not shell.window.toast.isVisible()


def test_a_feasible_study_opens_on_a_passing_design_that_is_recorded_only_once_it_is_changed(shell, engineer, written):
    user = engineer(written(BEAM))
    assert user.banner.headline.text() == "Feasible: this design meets every constraint"
    assert set(user.statuses.values()) == {"Passes"}
    assert not shell.session.workspace.audit_path.exists()
    bolts = user.values["bolts"]
    user.propose("depth", "45")
    assert user.values == {"depth": "45 mm", "bolts": bolts}
    assert shell.session.snapshot.run is shell.session.workspace.snapshot.run


def test_a_run_borrows_the_answers_place_and_gives_it_back(shell, engineer, written, qtbot):
    user = engineer(written(BEAM))
    shell.settings.set("design.animate", True)
    qtbot.mouseClick(user.banner.buttons["run"], Qt.MouseButton.LeftButton)
    assert user.graph.isVisible()
    user.settle()
    assert user.view.question == "answer" and user.banner.headline.text().startswith("Converged")


def test_feasible_ranges_are_shown_beside_the_values(engineer, written):
    user = engineer(written(BEAM))
    assert user.column(user.variables, 2) == {"depth": "40 to 60 mm", "bolts": "4 to 8"}


def test_a_lock_by_hand_that_leaves_no_design_is_not_called_a_paradox(shell, engineer, written, qtbot):
    user = engineer(written(BEAM))
    user.propose("depth", "20")
    user.click_cell(user.variables, "depth", 3)
    assert not user.variables.row_of("depth")[1].editable
    assert "A design exists" in user.banner.advice.text()
    assert "lock" in user.banner.advice.text()
    qtbot.keyClick(user.variables, Qt.Key.Key_Space)
    user.settle()
    user.press("run")
    assert user.banner.headline.text().startswith("Converged")


def test_back_and_reset_restore_earlier_states(engineer, written):
    user = engineer(written(BEAM))
    user.ask("steps")
    start = user.statuses
    assert not user.banner.buttons["back"].isEnabled()
    user.press("step")
    user.press("step")
    assert user.statuses != start
    user.press("back")
    assert user.statuses == start
    user.press("run")
    assert not user.banner.buttons["step"].isEnabled()
    user.press("reset")
    assert (user.statuses, user.values["depth"]) == (start, "20 mm")


def test_a_selection_is_traced_and_shown_in_every_panel_with_markup_as_text(shell, engineer, written):
    user = engineer(written(BEAM))
    user.propose("depth", "50")
    user.click_cell(user.constraints, "light")
    page = user.view.panel("details")
    assert page.isVisible()
    assert "15 kg, must be at most 18 kg" in page.toPlainText()
    assert "Depth × 0.3 [kg/mm]" in page.toPlainText()
    shell.session.select(Selection("constraint", "stiff"))
    user.settle()
    assert user.constraints.selectedIndexes()[0].data() == "Stiff"
    assert "<img src=x> Stiff & strong" in page.toPlainText()
    assert "&lt;img" in user.constraints.selectedIndexes()[0].data(Qt.ItemDataRole.ToolTipRole)
    user.ask("steps")
    user.click_cell(user.constraints, "light")
    assert [name for name, node in user.graph.nodes.items() if node.emphasised] == ["choose_depth"]


def test_while_stepping_the_details_borrow_the_timelines_place(engineer):
    user = engineer("l3_degradation.yaml")
    user.press("step")
    user.click_cell(user.constraints, "rear_safety")
    assert user.view.panel("details").isVisible()
    assert "Deceleration ≤ Max deceleration" in user.view.panel("details").toPlainText()
    user.press("back")
    assert user.view.areas["steps"].current == "timeline"


def test_the_objective_is_shown_with_its_bound_and_its_design_can_be_taken(engineer, written):
    user = engineer(written(BEAM + "objective: {minimise: mass}\n"))
    assert user.banner.objective.text().startswith("Lowest Mass found: 12 kg; proved never below 1")
    assert user.values["depth"] == "40 mm" and not user.banner.best.isVisible()
    user.propose("depth", "50")
    user.click(user.banner.best)
    assert user.values["depth"] == "40 mm"


@pytest.mark.parametrize(
    ("sense", "bound", "words"),
    [
        ("minimise", "1.23451", "1.2346 kg; proved never below 1.2345 kg"),
        ("maximise", "1.23459", "1.2345 kg; proved never above 1.2346 kg"),
    ],
)
def test_the_best_value_and_its_bound_are_rounded_apart(sense, bound, words):
    objective = read_text(f"format: 1\n{BEAM}objective: {{{sense}: mass}}\n").objective
    assert words in describe_optimum(objective, Optimum("feasible", {}, Fraction("1.23455"), Fraction(bound)))


def test_undecided_says_what_to_do_and_more_time_can_settle_it(shell, engineer):
    shell.settings.set("design.time_limit", 1e-9)
    user = engineer("flow_reactor.yaml")
    assert user.banner.headline.text().startswith("Undecided")
    assert "time" in user.banner.advice.text()
    shell.settings.set("design.time_limit", 60)
    user.click(user.view.undecided.longer)
    assert user.banner.headline.text().startswith("No design exists")
    assert not user.view.undecided.isVisible()


def test_a_replayed_snapshot_is_drawn_and_cannot_be_changed(shell, engineer, qtbot):
    user = engineer("l3_degradation.yaml")
    user.press("run")
    replay, session = Replay(shell.session.workspace.audit_path), Session(shell.jobs, read_only=True)
    view = DesignView(shell, session)
    shell.window.pages.addWidget(view)
    shell.window.pages.setCurrentWidget(view)
    for index in range(len(replay)):
        session.show(replay[index])
        assert not view.panel("tables").above.row_of("target_speed")[1].editable
    user.settle()
    assert not view.banner.buttons
    assert view.banner.detail.text() == user.banner.detail.text()
    assert user.column(view.panel("tables").below, 1) == user.statuses


def test_the_layout_is_remembered_and_can_be_reset(shell, engineer, written):
    user = engineer(written(BEAM))
    width, splitter = user.variables.width(), user.view.areas["picture"].parent()
    splitter.moveSplitter(width + 120, splitter.indexOf(user.view.areas["picture"]))
    other = DesignView(shell, shell.session)
    shell.window.pages.addWidget(other)
    shell.window.pages.setCurrentWidget(other)
    user.settle()
    assert other.panel("tables").above.width() == pytest.approx(width + 120, abs=4)
    shell.show_mode("design")
    shell.trigger("design.layout")
    assert user.variables.width() == pytest.approx(width, abs=4)


def test_a_panel_is_offered_only_for_the_studies_that_it_suits(shell, engineer, written):
    def has_bolts(session):
        return "bolts" in session.snapshot.study.variables

    shell.add_panel("bolts", "Bolts", "explore", lambda session: QWidget(), available=has_bolts)
    for study, offered in (("l3_degradation.yaml", False), (written(BEAM), True)):
        centre = engineer(study).view.areas["explore"]
        assert centre.tabs.isTabVisible(centre.ids.index("bolts")) == offered
