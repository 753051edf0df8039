from PySide6.QtCore import Qt

from tests.gui.author.hands import PLATE
from workbench.gui.typeset import to_mathml


def test_rows_are_typed_one_after_another_in_words_and_in_excels_spelling(hands, edit):
    edit(PLATE)
    hands.turn_to("Derived")
    hands.click_cell(1, 0)
    hands.type("Disc area\t=PI()*width^2/4\nside\t=IF(width>height,width,height)\n")
    hands.settle()
    study = hands.view.author.study
    assert [study.derived[name].formula for name in ("disc_area", "side")] == [
        "pi*width^2/4",
        "if(width>height,width,height)",
    ]
    assert study.remarks["derived", "disc_area"].label == "Disc area"


def test_enter_moves_down_and_a_selection_is_filled_from_its_top(hands, edit):
    edit(PLATE)
    grid = hands.turn_to("Variables").view
    hands.click_cell(0, 3)
    hands.type("20\n")
    hands.key(Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    hands.key(Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    hands.control("d")
    assert hands.text == PLATE.replace("[0, 10]", "[0, 20]")
    hands.type("\n")
    assert grid.currentIndex().row() == 2 and grid.indexWidget(grid.currentIndex()) is None


def test_a_parameter_becomes_a_variable_in_one_click(hands, edit):
    edit(PLATE)
    hands.click(hands.turn_to("Parameters").vary)
    assert hands.verdict == "A design exists"
    assert hands.view.page.view.current_row.key == "max_area"
    assert hands.view.author.study.variables["max_area"].high == 30


def test_a_symbol_stands_for_its_name_in_the_typeset_formula(hands, edit):
    edit(PLATE)
    hands.turn_to("Variables")
    hands.fill(0, "Symbol", "b")
    bar = hands.turn_to("Derived").bar
    hands.qtbot.waitUntil(lambda: bar.field.check.written is not None, timeout=30_000)
    assert "<mi>b</mi>" in to_mathml(bar.field.check.written)
    assert bar.preview.value.text() == "81 m²"
