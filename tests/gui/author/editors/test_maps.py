from PySide6.QtCore import QPointF

from tests.gui.author.hands import PLATE


def test_a_pasted_map_is_drawn_as_contours_and_a_typed_cell_fills_its_gap(hands, edit):
    edit(PLATE)
    page = hands.turn_to("Tables")
    hands.click_cell(0, 0)
    hands.type("eta\n")
    hands.click_cell(0, 0, page.parts)
    hands.paste("n [rpm] \\ Q [L/s]\t10\t20\t30\n1200\t60%\t68%\t\n2100\t45%\t66%\t73%\n")
    hands.settle()
    assert page.contours.isVisible() and "65 %" in page.contours.labels
    assert page.contours.undefined.contains(QPointF(25, 1500))
    assert not page.contours.undefined.contains(QPointF(15, 1500))
    hands.click_cell(1, 3, page.parts)
    hands.type("50\n")
    hands.settle()
    assert hands.view.author.study.tables["eta"].lines[0] == (60, 68, 50)
    assert page.contours.undefined.isEmpty()


def test_a_stepped_table_is_drawn_in_steps(hands, edit):
    edit(PLATE + "tables:\n  price: {lookup: above, points: [[1, 5], [2, 7], [4, 8]]}\n")
    line = hands.turn_to("Tables").curve.line
    assert list(zip(*line.getData(), strict=True)) == [(1, 5), (1, 7), (2, 7), (2, 8), (4, 8)]
