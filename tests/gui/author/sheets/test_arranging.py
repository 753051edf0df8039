from PySide6.QtCore import Qt

from tests.gui.author.hands import PLATE


def test_a_variable_is_linked_to_another_by_a_formula(hands, edit):
    edit(PLATE.replace("wide: width >= 2 [m]", "wide: width >= 4 [m]"))
    assert hands.verdict == "A design exists"
    hands.turn_to("Variables")
    hands.choose_from_menu(1, "Work out by a formula")
    hands.type("2 * width \n")
    assert hands.verdict.startswith("No design exists")
    hands.control("s")
    hands.settle()


def test_a_row_moves_from_the_keyboard_and_stays_selected(hands, edit):
    edit(PLATE)
    hands.click_cell(1, 0)
    hands.shell.window.activateWindow()
    hands.qtbot.waitUntil(hands.shell.window.isActiveWindow)
    hands.key(Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    assert hands.text.endswith("  wide: width >= 2 [m]  # for the door\n  fits: area <= max_area\n")
    assert hands.view.page.view.current_row.key == "wide"
    hands.control("z")
    assert hands.text == PLATE


def test_a_constraint_made_in_the_form_is_named_after_its_quantity(hands, edit):
    edit(PLATE)
    hands.click_cell(2, 0)
    hands.click(hands.view.page.bar.as_form)
    hands.type("height\t\t4\n")
    assert hands.text == PLATE + "  height_limit: height <= 4 [m]\n"
    hands.view.author.undo()


def test_formulas_get_more_room_in_a_wide_window(hands, edit):
    edit(PLATE)
    before = hands.view.page.view.columnWidth(1)
    hands.shell.window.resize(2400, 800)
    hands.settle()
    assert hands.view.page.view.columnWidth(1) > before
