"""Giving cells their roles, and the verdict that follows."""

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from PySide6.QtCore import Qt

from workbench.gui.importing.dialog import ImportDialog
from workbench.gui.workbook import words
from workbench.importers.workbooks.api import CellRef, read_workbook
from workbench.study.reader import load

BEAM = [
    ("Width", 20, "mm"),
    ("Height", 30, "mm"),
    ("Area", "=B1*B2", "mm2"),
    ("Cost", "=B3*2", "EUR"),
    ("Budget", 900, "EUR"),
]


def vary_width(hands, low="10", high="40"):
    hands.click_cell("B1")
    hands.click(hands.editor.varied)
    hands.type(hands.editor.span[0], low)
    hands.type(hands.editor.span[1], high)


def test_a_result_that_one_picks_gets_a_verdict_after_every_change(hands, make_book):
    path = make_book(BEAM)
    hands.open(path)
    assert hands.headline == "What must hold?"
    assert [hands.view.sheets.cells.look(row, 1).fill for row in (0, 2)] == ["info", "sunken"]
    hands.click_cell("B3")
    assert [line.cell and line.cell.address for line in hands.view.cell.links.lines()] == [None, "B1", "B2", None, "B4"]
    hands.click(hands.editor.required)
    hands.type(hands.editor.limits[0], "600 mm2")
    vary_width(hands, high="15")
    assert hands.view.banner.detail.text().startswith(("It is never above 450 mm2", "It is never above 450.1 mm2"))
    hands.type(hands.editor.span[1], "40")
    assert hands.headline.startswith("A design exists")
    assert hands.view.outline.values.lines()[1].details == ("–", "600")

    hands.click_cell("B4")
    hands.click(hands.editor.required)
    hands.type(hands.editor.limits[1], "b5")
    assert hands.headline.startswith("No design exists until the limit of Area (mm2) falls by 150,")
    assert hands.view.paradox.conflict.text() == "Area (mm2) conflicts with Cost (EUR)."
    assert hands.view.sheets.cells.look(3, 1).edge == "fail"
    hands.click(hands.view.banner.undo)
    hands.click(hands.editor.aims["minimise"])
    assert hands.view.banner.detail.text().endswith("nothing was compared with Excel. Width 20 mm.")

    hands.click_cell("B3")
    hands.type(hands.editor.limits[0], "lots", enter=False)
    hands.click(hands.view.banner.proceed)
    assert hands.editor.error.isVisible() and not path.with_suffix(".yaml").exists()
    hands.type(hands.editor.limits[0], "900", enter=False)
    hands.click(hands.view.banner.proceed)
    assert hands.shell.mode == "design"
    assert list(hands.shell.session.snapshot.run.design.values()) == [pytest.approx(30, rel=1e-3)]
    assert load(path.with_suffix(".yaml")).objective.sense == "minimise"


@pytest.mark.parametrize("saved_at", [20, 0])
def test_a_solver_model_arrives_with_its_roles_and_is_asked_for_ranges(hands, make_book, saved_at):
    book = openpyxl.load_workbook(path := make_book([("Width", saved_at, "mm"), *BEAM[1:]]))
    model = {"adj": "Beam!$B$1", "opt": "Beam!$B$3", "typ": "1", "num": "1", "neg": "1"}
    for name, text in (model | {"lhs1": "Beam!$B$4", "rel1": "1", "rhs1": "Beam!$B$5"}).items():
        book.active.defined_names[f"solver_{name}"] = DefinedName(f"solver_{name}", attr_text=text)
    book.save(path)
    hands.open(path)
    assert hands.headline == "How far may each input go?"
    hands.click(hands.view.guess)
    assert hands.view.banner.detail.text().endswith("Width 15 mm.")
    hands.click_cell("B1")
    assert hands.editor.span[0].text() == "0" and "guess" in hands.editor.remark.text()


def test_the_finder_goes_to_the_value_beside_a_label(hands, make_book):
    hands.open(make_book(BEAM))
    hands.type(hands.view.sheets.finder.field, "COS")
    assert (hands.view.cell.title.text(), hands.view.sheets.formula.text()) == ("Cost", "=B3*2")


def test_a_workbook_without_formulas_goes_to_the_sheet_importer(hands, make_book):
    hands.open(make_book([("Name", "Max"), ("mass", 12)]))
    dialog = hands.shell.window.findChild(ImportDialog)
    assert dialog.confirm.isEnabled() and hands.shell.mode == "start"
    dialog.reject()


def test_a_list_of_requirements_with_a_formula_in_it_is_one_click_from_the_sheet_importer(hands, with_values):
    hands.open(with_values([("Name", "Max"), ("mass", "=3*4")], {"B2": 12}))
    hands.click(hands.view.banner.as_sheet)
    dialog = hands.shell.window.findChild(ImportDialog)
    assert dialog.result_table.entries.item(0, 2).text() == "mass <= 12"
    dialog.reject()


def test_an_old_workbook_gets_its_remedy(hands, tmp_path):
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    hands.open(tmp_path / "old.xls")
    assert "save a copy as an Excel Workbook" in hands.shell.page("start").error.text()


def test_cancelling_the_reading_opens_nothing(hands, make_book):
    hands.shell.open_path(make_book(BEAM))
    next(job for job in hands.shell.jobs.titled if job.title == "Reading beam.xlsx").cancel()
    hands.settle()
    assert hands.shell.mode == "start" and not hands.shell.page("start").error.text()


def test_numbers_are_read_as_the_cell_shows_them(tmp_path):
    made = openpyxl.Workbook()
    for row, (value, form) in enumerate([(0.05, "0.0%"), (82, '0"%"'), (0, "0%"), (5000, '0,"kN"')], 1):
        made.active.cell(row, 1, value).number_format = form
    made.active["A5"], made.active["B5"], made.active["A6"], made.active["B6"] = 82, "%", 3, "kg"
    made.save(tmp_path / "forms.xlsx")
    book = read_workbook(tmp_path / "forms.xlsx")

    def read(row, text):
        return words.read_number(book, CellRef("Sheet", row, 1), text)

    assert [read(row, "7") for row in range(1, 7)] == [0.07, 7, 0.07, 7000, 7, 7]
    assert [read(row, "7 %") for row in (1, 2, 3, 5)] == [0.07, 7, 0.07, 7]
    assert [read(6, text) for text in ("1,5", "−2e3 kg", "0,125")] == [1.5, -2000, 0.125]
    assert words.show(book, CellRef("Sheet", 1, 1), 0.07) == "7%"
    for text in ("1,500", "3 g", "3 %", "nan", "1e999", "1.2.3"):
        with pytest.raises(ValueError, match=r"could mean|not a number"):
            read(6, text)


def test_a_paradox_shows_its_owners_and_ways_out_with_no_click(hands, with_values):
    rows = [("Width", 20), ("Check", "Value", "Limit", "Result", "Owner")]
    rows += [("Area", "=B1*30", 600, '=IF(B3>=C3,"PASS","FAIL")', "Stress")]
    rows += [("Cost", "=B1*60", 900, '=IF(B4<=C4,"PASS","FAIL")', "Finance")]
    hands.open(with_values(rows, {"B3": 600, "D3": "PASS", "B4": 1200, "D4": "FAIL"}))
    hands.tick("Width")
    panel = hands.view.paradox
    assert hands.headline.startswith("No design exists until")
    assert panel.isVisible() and panel.conflict.text() == "Area (Stress) conflicts with Cost (Finance)."
    assert [cell.text for cell in panel.table.row_of("cost_limit")[1:4]] == ["Finance", "900", "1200"]
    row = panel.table.rows.index(panel.table.rows.names.index("cost_limit"), 0)
    hands.qtbot.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=panel.table.visualRect(row).center())
    hands.click(hands.view.banner.proceed)
    assert hands.shell.show_panel("negotiation").selected.option.id == "cost_limit"
