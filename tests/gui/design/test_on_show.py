"""What is recorded, reported or written back is the design that the window shows."""

from dataclasses import replace
from fractions import Fraction

from workbench.workspace.workbooks import design_on_show

TANK = """
variables:
  inner_diameter: {unit: m, range: [0.5, 4]}
  shell_height: {unit: m, range: [1, 6]}
constraints:
  holds_enough: {assert: "inner_diameter^2 * shell_height >= 15 [m^3]"}
  fits_hall: {assert: "shell_height <= 4.5 [m]"}
  fits_truck: {assert: "inner_diameter <= 2 [m]"}
"""


def test_keeping_the_answer_records_that_very_design(shell, engineer, written):
    user = engineer(written(TANK))
    shown = shell.session.snapshot.run.design
    assert shown != shell.session.recorded.run.design
    user.click(user.banner.keep)
    run = shell.session.workspace.snapshot.run
    assert (run.outcome, run.design) == ("converged", shown)
    assert not user.banner.keep.isVisible()
    user.ask("steps")
    assert not any("_" in sentence for sentence in user.sentences)
    assert shell.session.snapshot.task_title("choose_shell_height") == "Choose Shell height"


def test_a_report_is_on_the_typed_design_and_not_the_best(shell, engineer, written, tmp_path):
    user = engineer(written(TANK + "objective: {minimise: shell_height}"))
    user.propose("shell_height", "4.321")
    shell.ask_save_path = lambda title, name, kinds: tmp_path / "out.html"
    shell.trigger("review.page")
    user.settle()
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "Shell height = 4.321" in page and "This design was in the window" in page


def test_a_workbook_gets_the_answer_on_show_and_not_the_verdicts_first_design(shell, engineer, written):
    engineer(written(TANK))
    snapshot = shell.session.snapshot
    on_limits = {"inner_diameter": Fraction(2), "shell_height": Fraction(15, 4)}
    snapshot = replace(snapshot, analysis=replace(snapshot.analysis, design=on_limits))
    assert design_on_show(snapshot) == snapshot.run.design != on_limits


def test_the_timeline_ends_on_the_last_step_and_starts_at_a_whole_row(engineer, written, qtbot):
    user = engineer(written(TANK))
    user.press("run")
    user.ask("steps")
    table = user.view.panel("timeline").table
    table.setFixedHeight(131)
    qtbot.wait(50)
    assert table.rowAt(0) > 0 and table.rowViewportPosition(table.rowAt(0)) == 0
    assert table.in_sight[-1] == len(user.sentences) - 1
