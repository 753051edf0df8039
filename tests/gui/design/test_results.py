import openpyxl
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

FAN = """\
parameters: {load: 4 W}
tables: {noise: {input: W, points: [[0, 0], [20, 60]]}}
variables: {power: {unit: W, range: [0, 20], per_case: true, start: 5}}
derived: {loudness: noise(power)}
constraints: {enough: power >= load, "=quiet": {assert: loudness <= 30, cases: [nominal]}}
cases: {peak: {values: {load: 12 W}}}
"""


def shown(table, name):
    return [cell.text for cell in table.row_of(name)[1:]]


def test_results_are_there_before_any_run_and_can_be_copied_and_saved(shell, engineer, written, qtbot, tmp_path):
    user = engineer(written(FAN + "objective: {minimise: loudness}\n"))
    panel = shell.show_panel("results")
    user.settle()
    assert shown(panel.table, "enough")[0] == "0"
    shell.session.propose({"power": "5 W", "power@peak": "5 W"})
    user.settle()
    assert panel.table.rows.headings == ("Name", "Nominal", "Peak", "Unit")
    assert shown(panel.table, "enough") == ["+1", "−7", "W"]
    assert shown(panel.table, "=quiet") == ["+15", "does not apply", ""]
    user.click(panel.copy_button)
    assert QGuiApplication.clipboard().text().splitlines()[2:] == [
        "loudness\tderived\t\t15\t15\t",
        "enough\tmargin\tW\t1\t-7\tfail",
        "'=quiet\tmargin\t\t15\t\tpass",
    ]

    qtbot.keyClick(panel.design, Qt.Key.Key_Down)
    user.settle()
    assert (panel.design.currentText(), shown(panel.table, "loudness")[0]) == ("Best design found", "12")
    shell.ask_save_path = lambda *question: tmp_path / "out"
    user.click(panel.save_button)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    rows = {row[-1].value: row for row in book["Results"].iter_rows()}
    assert (rows["loudness"][3].value, rows["=quiet"][0].data_type) == (12, "s")
    assert [20, 60] in [[cell.value for cell in row] for row in book["Tables and catalogues"].iter_rows()]


def test_sensitivity_leads_with_the_objective_and_what_limits_it(shell, engineer, written):
    user = engineer(written(FAN + "objective: {minimise: loudness}\n"))
    panel = shell.show_panel("sensitivity")
    user.settle()
    assert panel.constraint.currentText() == "Objective: Loudness"
    assert panel.limiters.isVisible()
    assert shown(panel.limiters, "enough")[0] == "On its limit"
    assert shown(panel.limiters, "enough")[1] in ("0.6 less", "0.599 less")


def test_an_engineer_who_takes_another_design_sees_both(shell, engineer, written):
    user = engineer(written(FAN.replace("start: 5", "start: 15") + "objective: {minimise: loudness}\n"))
    user.ask("steps")
    shell.session.propose({"power": "6 W"})
    user.press("run")
    assert user.banner.objective.text().startswith("This design gives 18. Lowest Loudness found: 12;")


def test_without_an_objective_one_can_ask_for_the_most_room(shell, engineer, written):
    user = engineer(written(FAN))
    user.click(user.banner.room)
    # 4 (1 + r) = 10 (1 - r)
    assert abs(shell.session.snapshot.run.design["power"] - 40 / 7) < 0.02
