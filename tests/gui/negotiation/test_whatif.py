from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from tests.negotiation.studies import STUDIES
from workbench.gui.negotiation.reasons import ReasonDialog
from workbench.workspace.branches import branches_path


def cell(panel, label, column):
    return panel.model.index([row.label for row in panel.model.rows].index(label), column)


def test_branches_are_compared_and_kept_and_only_adopting_one_decides(shell, open_study, click, enter, qtbot, settle):
    path = open_study(STUDIES / "l3_degradation.yaml")
    panel = shell.show_panel("what-if")
    for name, value in (("Max deceleration", "2.3"), ("Road friction", "0.95"), ("Perception range", "90 m")):
        shell.trigger("negotiation.branch")
        place = cell(panel, name, len(panel.branches) + 1)
        panel.table.setCurrentIndex(place)
        panel.table.edit(place)
        editor = next(field for field in panel.table.findChildren(QLineEdit) if field.isVisible())
        enter(editor, value)
        qtbot.keyClick(editor, Qt.Key.Key_Return)
        settle()
    verdicts = [cell(panel, "Verdict", column).data() for column in range(1, 5)]
    assert verdicts == ["Paradox", "Paradox", "Feasible", "Feasible"]
    assert shell.session.snapshot.decisions == ()

    open_study(path)
    panel = shell.show_panel("what-if")
    settle()
    panel.table.setCurrentIndex(cell(panel, "Verdict", 3))
    assert not panel.adopt.isEnabled()
    assert "Road friction" in panel.remark.text()
    panel.table.setCurrentIndex(cell(panel, "Verdict", 4))
    click(panel.adopt)
    dialog = panel.findChild(ReasonDialog)
    enter(dialog.reason, "A better sensor is available")
    click(dialog.record)
    settle()
    (decision,) = shell.session.snapshot.decisions
    assert (decision.choice, decision.changes[0].value) == ("what-if:Branch 3", 90)
    assert cell(panel, "Verdict", 1).data() == "Feasible"


def test_a_file_of_branches_that_cannot_be_read_is_not_saved_over(shell, open_study, tmp_path, settle):
    stored = branches_path(tmp_path / "l3_degradation.yaml")
    stored.write_text('{"format": 2}')
    open_study(STUDIES / "l3_degradation.yaml")
    shell.trigger("negotiation.branch")
    settle()
    assert "format 2" in shell.show_panel("what-if").notice.text()
    assert stored.read_text() == '{"format": 2}'
