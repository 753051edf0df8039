from PySide6.QtCore import Qt

from workbench.gui.session import Selection

STUDY = """sets: {run: [suction, supply, drain]}
parameters:
  flow: {value: 4, tolerance: 0.3}
  most[run]: [9, 2, 7]
variables:
  bore[run]: {range: [0, 10], start: [3, 4, 5], unit: mm}
  speed: {range: [1, 9], start: 5, per_case: true}
unknowns:
  root: {range: [0, 9], equation: root^2 == flow}
constraints:
  fits[r in run]: bore[r] <= most[r] * 1 [mm]
  fast: speed >= root
  steady: {assert: flow <= speed, stack: rss}
cases:
  cold: {values: {flow: 1}}
"""


def test_families_and_settings_fold(engineer, written, shell, qtbot):
    at = engineer(written(STUDY))
    at.ask("steps")
    assert at.variables.row_of("bore[…]")[0].text == "Bore"
    assert at.values == {"bore[…]": "3 to 5 mm", "speed": "5"}
    at.click_cell(at.variables, "bore[…]", 3)
    assert list(at.values) == ["bore[…]", "bore[suction]", "bore[supply]", "bore[drain]", "speed"]
    assert not shell.session.snapshot.run.locks
    at.propose("bore[drain]", "6 mm")
    assert at.values["bore[…]"] == "3 to 6 mm"

    name, status, margin = at.constraints.row_of("fits[…]")
    assert (name.note, status.text, margin.text) == ("1 of 3", "Fails", "−2 mm")
    at.click_cell(at.constraints, "fits[…]")
    assert shell.session.selection == Selection("constraint", "fits[supply]")
    qtbot.keyClick(at.constraints, Qt.Key.Key_Left)
    assert list(at.statuses) == ["fits[…]", "fast", "steady"]

    shell.session.select(Selection("variable", "speed@cold"))
    assert at.variables.rows.names[at.variables.currentIndex().row()] == "speed@cold"


def test_an_unknown_and_a_stack_say_what_they_are(engineer, written, shell):
    at = engineer(written(STUDY))
    at.propose("speed", "4.2")
    derived = at.view.show_panel("parameters").below
    _, value, equation = derived.row_of("root")
    assert (value.text, value.editable, equation.text) == ("2", False, "root^2 == flow")
    at.click_cell(derived, "root")
    details = at.view.panel("details")
    assert details.toPlainText().split("IN EACH CASE")[1].split()[:4] == ["nominal", "2", "Cold", "1"]
    at.view.show_panel("tables")
    assert at.constraints.row_of("steady")[0].note == "by RSS"
    at.click_cell(at.constraints, "steady")
    assert "Cpk 0.67" in details.toPlainText()
    assert "<img" in details.toHtml()
