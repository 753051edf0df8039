from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from tests.gui.author.hands import LEFT, PLATE
from workbench.gui.author.sheets.sheet_view import cells_of


def test_renaming_changes_every_use_and_one_undo_restores_the_text(hands, edit):
    edit(PLATE)
    hands.turn_to("Variables")
    hands.click_cell(0, 0)
    hands.control("u")
    assert [link.editor_place.name for link in hands.view.findings.uses.links] == ["area", "wide"]
    hands.click_cell(0, 0)
    hands.type("span\n")
    assert hands.text == PLATE.replace("width", "span")
    hands.control("z")
    assert hands.text == PLATE
    hands.control("y")
    assert "span * height" in hands.text


def test_an_error_is_shown_at_its_cell_and_withholds_the_verdict(hands, edit):
    edit(PLATE)
    page = hands.turn_to("Variables")
    index = hands.click_cell(1, 3)
    hands.type("1,500\n")
    assert hands.verdict == "No verdict: the draft has 1 error"
    assert "ambiguous" in index.data(Qt.ItemDataRole.ToolTipRole)
    hands.key(Qt.Key.Key_Up)
    assert "ambiguous" in page.remark.text()
    assert hands.view.author.verdict is None
    hands.turn_to("Study")
    problems = hands.view.findings.problems.list
    QTest.mouseClick(problems.viewport(), LEFT, pos=problems.visualItemRect(problems.item(0)).center())
    assert hands.view.page is page


def test_an_edit_under_a_filter_goes_to_the_row_on_show(hands, edit):
    edit(PLATE)
    page = hands.turn_to("Variables")
    hands.control("f")
    hands.type("HEI")
    assert [row.key for row in page.view.sheet_model.rows] == ["height"]
    hands.click_cell(0, 3)
    hands.type("20\n")
    assert hands.text == PLATE.replace("height: {unit: m, range: [0, 10]", "height: {unit: m, range: [0, 20]")


def test_cells_are_copied_and_rows_deleted_from_the_keyboard(hands, edit):
    edit(PLATE)
    hands.click_cell(1, 0)
    hands.key(Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    hands.control("c")
    assert QGuiApplication.clipboard().text() == "wide\twidth >= 2 [m]"
    hands.key(Qt.Key.Key_Delete)
    assert hands.text == PLATE[: PLATE.index("  wide:")]


def test_the_clipboard_is_read_as_excel_writes_it():
    assert cells_of('a\t"two\r\nlines"\t"5"" pipe"\r\n\t\t\r\nb\t"quoted" word\t\r\n') == [
        ["a", "two\nlines", '5" pipe'],
        ["b", '"quoted" word', ""],
    ]


def test_a_formula_is_completed_checked_typeset_and_evaluated_as_it_is_typed(hands, edit, qtbot):
    edit(PLATE)
    bar = hands.turn_to("Derived").bar
    hands.click_cell(1, 0)
    bar.field.setFocus()
    hands.type("wi\t + 3")
    qtbot.waitUntil(lambda: bar.field.check.text == "width + 3", timeout=30_000)
    assert "without a unit" in bar.preview.error.text()
    assert bar.field.check.span == (8, 9)
    hands.type(" [c\t")
    qtbot.waitUntil(lambda: bar.field.check.text == "width + 3 [cm]", timeout=30_000)
    hands.settle()
    assert (bar.preview.value.text(), bar.preview.where.text()) == ("9.03 m", "at Width = 9 m")
    assert "<path" in bar.preview.mathematics.svg
    assert hands.text == PLATE
    hands.type("\n")
    assert "  derived: width + 3 [cm]\n" in hands.text


def test_the_form_gives_a_bare_limit_the_unit_that_it_shows(hands, edit):
    edit(PLATE)
    bar = hands.view.page.bar
    hands.click_cell(1, 0)
    hands.click(bar.as_form)
    assert (bar.form.quantity.currentText(), bar.form.relation.currentText()) == ("width", "is at least")
    hands.type("\t\t2.5\n")
    assert hands.text == PLATE.replace("2 [m]", "2.5 [m]")


def test_the_objective_and_what_is_still_being_typed_are_saved(hands, edit):
    path = edit(PLATE)
    page = hands.turn_to("Study")
    page.objective.setFocus()
    hands.type("area")
    hands.control("s")
    assert path.read_text() == PLATE + "\nobjective:\n  minimise: area\n"


def test_a_table_is_pasted_and_one_of_its_points_dragged(hands, edit):
    edit(PLATE)
    page = hands.turn_to("Tables")
    hands.click_cell(0, 0)
    hands.type("loss\n")
    hands.click_cell(0, 0, page.parts)
    hands.paste("Span (m)\tLoss [W]\n10\t50\n5\t20\n0\t0\n")
    hands.settle()
    page.curve.repaint()
    before = hands.text
    hands.drag(page.curve.viewport(), page.curve.pixel_of(0, 0), page.curve.pixel_of(0, 10))
    assert hands.text == before.replace("[0, 0]", "[0, 10]")
    assert hands.view.author.study.tables["loss"].output_unit.text == "W"


def test_a_catalogue_is_pasted_with_its_attributes(hands, edit):
    edit(PLATE)
    page = hands.turn_to("Catalogues")
    hands.click_cell(0, 0)
    hands.type("metals\n")
    hands.click_cell(0, 0, page.parts)
    hands.paste("Metal\tdensity [kg/m^3]\nsteel\t7850\naluminium\t2700\n")
    assert hands.verdict == "A design exists"
    assert hands.view.author.study.catalogues["metals"].items["aluminium"] == {"density": 2700}


def test_tasks_are_split_and_ordered_on_the_graph(hands, edit):
    edit(PLATE)
    board = hands.turn_to("Tasks").board
    first, second = (board.cards[name] for name in ("choose_width", "choose_height"))
    hands.drag(board, second.line(1).center(), QPointF(40, board.height() - 20))
    assert hands.view.author.study.tasks["area_task"].outputs == ("area",)
    assert "cycle" in hands.view.findings.problems.links[0].text
    hands.control("z")
    hands.settle()
    hands.drag(board, first.port, second.area.center())
    assert hands.view.author.study.tasks["choose_height"].after == ("choose_width",)
    QTest.mouseClick(board, LEFT, pos=(first.port + QPointF(20, 0)).toPoint())
    QTest.keyClick(board, Qt.Key.Key_Delete)
    hands.settle()
    assert hands.view.author.study.tasks["choose_height"].after == ()


def test_a_library_is_included_at_its_version_shown_read_only_and_compared(hands, edit, shell, tmp_path):
    edit(PLATE)
    old, new = tmp_path / "rules.yaml", tmp_path / "rules2.yaml"
    old.write_text("format: 1\nversion: 1.10\nconstraints:\n  low: height <= 5 [m]\n")
    new.write_text("format: 1\nversion: 2\nconstraints:\n  low: height <= 4 [m]\n")
    page = hands.turn_to("Libraries")
    shell.ask_open_path = lambda *arguments: old
    hands.click(page.browse)
    assert "  - {file: rules.yaml, version: 1.10}\n" in hands.text
    shell.ask_open_path = lambda *arguments: new
    hands.click(page.compare)
    hands.settle()
    assert [page.differences.item(0, column).text() for column in (0, 1)] == ["Tightened", "low"]
    before = hands.text
    hands.turn_to("Constraints")
    assert hands.click_cell(2, 0).data() == "low"
    hands.key(Qt.Key.Key_Delete)
    hands.turn_to("Variables")
    hands.click_cell(1, 0)
    hands.type("rise\n")
    assert hands.text == before
    old.write_text(old.read_text().replace("5 [m]", "-1 [m]"))
    hands.view.author.saving.look_for_changes()
    assert hands.verdict == "No design exists: Low cannot be met"


def test_suggested_examples_are_added_only_when_confirmed(hands, edit):
    edit(PLATE)
    page = hands.turn_to("Tests")
    assert [link.editor_place.name for link in page.gaps.links][:2] == ["fits", "wide"]
    hands.click(page.suggest)
    hands.settle()
    assert hands.text == PLATE and not page.suggestions.confirm.isEnabled()
    hands.click(page.suggestions.everything)
    hands.click(page.suggestions.confirm)
    hands.settle()
    count = len(hands.view.author.study.examples)
    assert count >= 4 and page.summary.text() == f"{count} of {count} pass"
    hands.turn_to("Constraints")
    hands.click_cell(1, 1)
    hands.type("width <= 2 [m]\n")
    assert hands.turn_to("Tests").results.links
