import openpyxl
import pytest
from PySide6.QtCore import Qt

from workbench.gui.author.session import session_of
from workbench.gui.importing.dialog import ImportDialog


@pytest.fixture
def preview(shell, settle, tmp_path):
    def preview(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        shell.ask_open_path = lambda *arguments: tmp_path / name
        shell.trigger("file.import")
        settle()
        return shell.window.findChild(ImportDialog)

    return preview


def choose(qtbot, combo, start):
    combo.setFocus()
    qtbot.keyClicks(combo, start)


def test_columns_with_other_headings_are_mapped_and_imported(shell, preview, qtbot, settle):
    dialog = preview("spec.csv", "Tag;What;Ceiling;Unit\nR-1;mass;12,5;kg\n")
    assert not dialog.confirm.isEnabled()
    for role, letter in (("ID", "A"), ("Name", "B"), ("Max", "C"), ("Unit", "D")):
        choose(qtbot, dialog.page.roles[role], letter)
    settle()
    assert "1 variable, 1 constraint" in dialog.outcome.text()
    qtbot.mouseClick(dialog.confirm, Qt.MouseButton.LeftButton)
    settle()
    assert shell.mode == "author"
    assert session_of(shell).study.constraints["R-1"].assertion == "mass <= 12.5 [kg]"


def test_an_ambiguous_cell_is_named_until_the_decimal_mark_is_chosen(preview, qtbot, settle):
    dialog = preview("spec.csv", 'ID,Name,Max,Unit\nR-1,span,"1,500",mm\n')
    assert "C2" in dialog.outcome.text()
    assert not dialog.confirm.isEnabled()
    choose(qtbot, dialog.page.mark, "Point")
    settle()
    assert dialog.confirm.isEnabled()
    dialog.reject()


def test_a_harness_asks_for_its_values(shell, preview, qtbot, settle):
    dialog = preview("rules.yaml", "rules:\n- id: SLOW\n  assertion: input.get('v') <= input.get('top')\n")
    assert "v, top" in dialog.outcome.text()
    for field, text in zip((*dialog.page.fields["v"][1:], dialog.page.fields["top"][0]), ("0", "9", "4"), strict=True):
        qtbot.keyClicks(field, text)
    settle()
    qtbot.mouseClick(dialog.confirm, Qt.MouseButton.LeftButton)
    settle()
    assert session_of(shell).study.parameters["top"].value == 4


def test_candidate_designs_are_checked_row_by_row(open_study, preview, qtbot, settle):
    open_study("l3_degradation_feasible")
    dialog = preview("designs.csv", "Design,target_speed (km/h)\nslow,50\nright,90\n")
    lines = [dialog.details.item(row).text() for row in range(dialog.details.count())]
    assert lines == ["Row 2 slow: rear_safety fails", "Row 3 right: passes"]
    dialog.reject()


def test_the_constraint_table_is_exported(shell, open_study, settle, tmp_path):
    open_study("l3_degradation")
    shell.ask_save_path = lambda *arguments: tmp_path / "table.xlsx"
    shell.trigger("file.export_constraints")
    settle()
    rows = list(openpyxl.load_workbook(tmp_path / "table.xlsx").active.values)
    assert [row[0] for row in rows] == ["ID", "forward_safety", "rear_safety"]


DRAFT = "format: 1\nvariables:\n  span: {unit: m, range: [0, 9]}\nconstraints:\n  short: span <= 5 [m]\n"


def test_the_preview_shows_what_each_row_becomes(preview):
    dialog = preview("spec.csv", "ID,Name,Text,Max,Unit\nR-1,mass,,12,kg\nR-2,,It is blue.,,\n")
    entries = dialog.result_table.entries
    assert [entries.item(row, 2).text() for row in range(3)] == [
        "mass <= 12 [kg]",
        "It is blue.",
        "0 to 200 kg (a guess)",
    ]
    dialog.reject()


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("Speed (m/s),Loss (W)\n1,2\n3,4\n", "table"),
        ("Name,Density (kg/m3)\nSteel,7850\nOak,700\n", "catalogue"),
        ("Name,Min,Max\nmass,1,2\nspan,3,4\n", "requirements"),
    ],
)
def test_the_kind_of_sheet_is_guessed(preview, text, content):
    dialog = preview("sheet.csv", text)
    assert dialog.page.choices.content == content
    assert dialog.confirm.isEnabled()
    dialog.reject()


def test_the_preview_goes_to_the_first_faulty_cell(preview):
    dialog = preview("spec.csv", "ID,Name,Max\n" + "".join(f"R{n},x,{n}\n" for n in range(80)) + "R,x,lots\n")
    index = dialog.page.table.currentIndex()
    assert (index.row(), index.column()) == (81, 2)
    dialog.reject()


def test_author_mode_checks_designs_against_and_exports_the_unsaved_draft(shell, preview, settle, tmp_path):
    (tmp_path / "beam.yaml").write_text(DRAFT)
    shell.open_path(tmp_path / "beam.yaml", "author")
    settle()
    session_of(shell).replace_text("Tighten", DRAFT.replace("5 [m]", "3 [m]"))
    settle()
    dialog = preview("designs.csv", "Design,span (m)\nA,4\nB,2\n")
    assert dialog.details.item(0).text() == "Row 2 A: short fails"
    dialog.reject()
    shell.ask_save_path = lambda *arguments: tmp_path / "table.csv"
    shell.trigger("file.export_constraints")
    settle()
    assert "span <= 3 [m]" in (tmp_path / "table.csv").read_text("utf-8-sig")
    session_of(shell).undo()


def test_one_of_two_tables_is_imported_by_dragging_over_it(shell, preview, qtbot, settle):
    rows = "Speed (m/s),Loss (W),,Name,Mass (kg)\n1,2,,Steel,7\n3,4,,Oak,2\n,,,Ask the supplier for more,\n"
    dialog = preview("two.csv", rows)
    grid = dialog.page.table
    qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.area_of(0, 3).center())
    shift = Qt.KeyboardModifier.ShiftModifier
    qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, shift, grid.area_of(2, 4).center())
    qtbot.waitUntil(lambda: dialog.page.range.text() == "D1:E3")
    settle()
    qtbot.mouseClick(dialog.confirm, Qt.MouseButton.LeftButton)
    settle()
    assert session_of(shell).study.catalogues["two"].items == {"Steel": {"Mass": 7}, "Oak": {"Mass": 2}}


def test_an_assumed_encoding_is_named_and_can_be_overridden(shell, qtbot, settle, tmp_path):
    (tmp_path / "spec.csv").write_bytes("ID,Name,Text,Max\nR-1,mass,Масса мала,12\n".encode("cp1251"))
    shell.open_path(tmp_path / "spec.csv")
    settle()
    dialog = shell.window.findChild(ImportDialog)
    assert dialog.page.encoding.currentText() == "Windows-1252 (assumed)"
    assert "Windows-1252 was assumed" in dialog.details.item(0).text()
    dialog.page.encoding.setCurrentIndex(dialog.page.encoding.findData("utf-8"))
    settle()
    qtbot.keyClicks(dialog.page.range, "A:D")
    settle()
    assert not dialog.confirm.isEnabled()
    choose(qtbot, dialog.page.encoding, "Cy")
    settle()
    assert dialog.page.table.cells.look(1, 2).text == "Масса мала"
    assert dialog.confirm.isEnabled()
    dialog.reject()


def test_the_preview_lists_the_doubts_that_the_import_would_add(shell, settle, tmp_path):
    (tmp_path / "spec.csv").write_text("ID,Name,Max,Unit,Notes\nR-1,Temperature rise,40,degC,hot\n")
    shell.open_path(tmp_path / "spec.csv")
    settle()
    dialog = shell.window.findChild(ImportDialog)
    assert dialog.details.item(0).text().startswith("Doubt: Temperature_rise: It is named as a difference")
    dialog.reject()
