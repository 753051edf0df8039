"""From a workbook to a decision, back into a copy, and on to the workbook's next version."""

import shutil
import subprocess

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from PySide6.QtCore import Qt

from workbench.gui.workbook import files
from workbench.gui.workbook.notices import Notices
from workbench.study.reader import load

BEAM = [
    ("Width", 20, "mm"),
    ("Height", 30, "mm"),
    ("Area", "=B1*B2", "mm2"),
    ("Least area", 660, "mm2"),
    ("Strong", '=IF(B3>=B4,"PASS","FAIL")'),
]


def notices(hands):
    return hands.shell.findChild(Notices)


def notice_changes(hands):
    hands.shell.findChild(files.WorkbookFiles).look_for_changes()
    hands.settle()


def test_the_example_reaches_a_proved_conflict_with_no_further_click(hands):
    hands.click(hands.shell.page("start").invitation.example)
    assert hands.headline.startswith("No design exists")
    assert "Endurance (Operations)" in hands.view.paradox.conflict.text()
    hands.click_cell("B9")
    hands.click_cell("B13", Qt.KeyboardModifier.ShiftModifier)
    assert hands.editor.varied.isChecked()
    assert "All agree with Excel" in hands.view.outline.agreement.text()
    hands.tick("Endurance")
    assert hands.headline.startswith("A design exists")
    hands.tick("Endurance")
    hands.click(hands.editor.only)
    assert [line.text for line in hands.view.outline.roles.lines()[:7] if line.ticked] == ["Endurance"]


def test_after_a_decision_the_copy_passes_every_check_and_keeps_its_chart(hands, make_book, tmp_path):
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice is not installed.")
    path = make_book([*BEAM, ("Slim", '=IF(B1<=B7,"PASS","FAIL")'), ("Most width", 21, "mm")])
    book, chart = openpyxl.load_workbook(path), BarChart()
    chart.add_data(Reference(book.active, 2, 1, 2, 3))
    book.active.add_chart(chart, "G3")
    book.save(path)
    before = path.read_bytes()
    hands.shell.ask_open_path = lambda *arguments: path
    hands.click(hands.shell.page("start").invitation.open)
    hands.tick("Width")
    assert hands.headline.startswith("No design exists until Least area (mm2) falls by 30,")
    assert hands.view.paradox.conflict.text() == "Strong conflicts with Slim."
    hands.click(hands.view.banner.proceed)
    panel = hands.shell.show_panel("negotiation")
    panel.focus_options()
    hands.settle()
    hands.type(panel.bar.reason, "Agreed with the customer")
    assert [decision.action for decision in hands.shell.session.snapshot.decisions] == ["relax"]

    hands.shell.ask_save_path = lambda *arguments: tmp_path / "copy"
    hands.click(notices(hands).write)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", "calculated", "copy.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    sheet = openpyxl.load_workbook(tmp_path / "calculated" / "copy.xlsx", data_only=True).active
    assert (sheet["B5"].value, sheet["B6"].value) == ("PASS", "PASS")
    assert (sheet["B4"].value, sheet["B7"].value) != (660, 21)
    assert len(sheet._charts) == 1
    assert path.read_bytes() == before


def test_a_changed_workbook_is_noticed_and_its_study_updated(hands, make_book, tmp_path):
    (tmp_path / "beam.yaml").write_text("Someone else's notes")
    hands.open(path := make_book(BEAM))
    hands.tick("Width")
    hands.click(hands.view.banner.proceed)
    assert (tmp_path / "beam.yaml").read_text() == "Someone else's notes"
    assert notices(hands).changed.isHidden()

    rows = [("Revision B",), BEAM[0], ("Height", 33, "mm"), ("Area", "=B2*B3", "mm2"), BEAM[3]]
    make_book([*rows, ("Strong", '=IF(B4>=B5,"PASS","FAIL")')])
    hands.shell.ask_save_path = lambda *arguments: tmp_path / "copy.xlsx"
    hands.click(notices(hands).write)
    assert "Update the study first" in hands.shell.window.toast.text() and not (tmp_path / "copy.xlsx").exists()
    notice_changes(hands)
    hands.click(notices(hands).review)
    changes = hands.view.outline.changes
    assert changes.isVisible()
    assert any("from 30 to 33" in changes.item(row).text() for row in range(changes.count()))
    hands.click(hands.view.update_study)
    study = hands.shell.session.snapshot.study
    assert study.path.name == "beam (2).yaml"
    assert [study.remarks["variables", name].cell for name in study.variables] == ["Beam!B2"]
    assert hands.view.outdated.isHidden() and hands.headline.startswith("A design exists")

    hands.shell.trigger("file.close")
    hands.open(path)
    assert hands.shell.session.snapshot.study.path == study.path and hands.headline.startswith("A design exists")
    hands.shell.trigger("file.close")
    moved = path.rename(path.with_stem("renamed"))
    hands.open(study.path)
    hands.click(hands.shell.window.header.modes["workbook"])
    assert "beam.xlsx" in hands.view.absent.text.text()
    hands.shell.ask_open_path = lambda *arguments: moved
    hands.shell.trigger("workbook.locate")
    hands.settle()
    hands.click(hands.view.update_study)
    assert "renamed.xlsx" in load(study.path).workbook.values()


def test_a_cell_that_cannot_be_translated_is_frozen_in_one_click(hands, tmp_path, with_values):
    rows = [*BEAM[:2], ("Area", "=B1*B2*B6", "mm2"), *BEAM[3:], ("Factor", "=MYMACRO(B1)")]
    hands.open(with_values(rows, {"B3": 600, "B5": "FAIL", "B6": 1}))
    hands.tick("Width")
    assert "Beam!B6" in hands.view.problem.text() and "MYMACRO" in hands.view.problem.text()
    hands.click(hands.view.freeze)
    assert hands.headline.startswith("A design exists") and "1 frozen cell" in hands.view.banner.detail.text()


@pytest.mark.parametrize(("answer", "closed", "saved"), [("", False, False), ("Save", True, True)])
def test_roles_follow_their_cells_and_are_not_lost_on_closing(hands, make_book, monkeypatch, answer, closed, saved):
    hands.open(path := make_book(BEAM))
    hands.tick("Height")
    make_book([BEAM[1], BEAM[0], *BEAM[2:], ("Swapped",)])
    notice_changes(hands)
    assert [line.cell.address for line in hands.view.outline.roles.lines() if line.ticked] == ["B5", "B1"]
    monkeypatch.setattr(files, "ask", lambda *arguments: answer)
    hands.shell.trigger("file.close")
    assert (hands.shell.mode == "start", path.with_suffix(".yaml").exists()) == (closed, saved)


def test_a_requirement_that_is_gone_from_the_workbook_is_not_dropped_silently(hands, make_book):
    hands.open(make_book([*BEAM, ("Slim", '=IF(B1<=5,"PASS","FAIL")')]))
    hands.tick("Width")
    hands.shell.trigger("workbook.save")
    hands.settle()
    assert hands.headline.startswith("No design exists")
    make_book(BEAM)
    notice_changes(hands)
    assert "not found in it: slim." in hands.view.outdated.text()
