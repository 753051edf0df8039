from fractions import Fraction

import pytest
from PySide6.QtCore import Qt

from tests.gui.author.hands import PLATE
from workbench.solver.regions.areas import FEASIBLE
from workbench.study.assertions import accepts


@pytest.fixture
def plate(hands, edit):
    edit(PLATE)
    hands.view.plot.plot.set_axes("width", "height")
    hands.show_whole_plot()


def allowed(hands, constraint, *points):
    hands.settle()
    study = hands.view.author.study
    return [accepts(study, {"width": Fraction(x), "height": Fraction(y)}, [constraint]) for x, y in points]


def test_dragging_a_boundary_changes_only_its_number(hands, plate):
    hands.drag_plot((2, 1), (3, 1))
    assert hands.text == PLATE.replace("2 [m]", "3 [m]")
    hands.show_whole_plot()
    hands.drag_plot((6, 2), (6, 4))
    assert hands.text == PLATE.replace("2 [m]", "3 [m]").replace("12 m^2", "24 m^2")
    hands.control("z")
    hands.control("z")
    assert hands.text == PLATE


def test_a_line_keeps_designs_on_the_side_that_was_clicked(hands, plate):
    hands.click(hands.view.plot.buttons["line"])
    hands.drag_plot((1, 2), (5, 8))
    hands.click_plot(8, 1)
    assert "keep_in: height <= 2 [m] + 6 [m] * (width - 1 [m]) / 4 [m]" in hands.text
    assert allowed(hands, "keep_in", (8, 1), (1, 8)) == [True, False]


def test_a_polygon_that_keeps_designs_out_updates_the_verdict(hands, plate):
    hands.view.plot.keep.setCurrentText("Keep out")
    hands.click(hands.view.plot.buttons["polygon"])
    for corner in ((1, 1), (8, 1), (4, 4), (8, 8), (1, 8)):
        hands.click_plot(*corner)
    hands.type("\n")
    assert allowed(hands, "keep_out", (2, 4), (7, 4), (9, 9)) == [False, True, True]
    assert hands.verdict == "A design exists"


def test_clicks_capture_examples_on_the_constraints_that_they_test(hands, plate):
    for kind, point in (("golden", (3, 3)), ("poison", (1, 3)), ("boundary", (2.1, 1))):
        hands.click(hands.view.plot.buttons[kind])
        hands.click_plot(*point)
        hands.settle()
    examples = hands.view.author.study.examples.values()
    assert [(each.kind, each.constraint, each.expect) for each in examples] == [
        ("golden", "", "pass"),
        ("poison", "wide", "fail"),
        ("boundary", "wide", "pass"),
    ]
    assert hands.turn_to("Tests").summary.text() == "3 of 3 pass"


def test_advisory_constraints_and_examples_are_drawn_and_a_failing_one_shows_everywhere(hands, edit):
    edit(
        PLATE + "  low: {assert: 'height <= 3 [m]', severity: advisory}\n"
        "examples:\n  small: {kind: golden, values: {width: 3 m, height: 1 m}}\n"
    )
    view, plot = hands.view, hands.view.plot.plot
    hands.show_whole_plot()
    drawing = hands.canvas.picture.drawing
    assert "low" in drawing.sketch.boundaries and drawing.areas.state_at(2.5, 4.0) == FEASIBLE
    assert [words for words, _, _ in plot.setup.marks.points] == [""]
    icon = view.navigator.findItems("Tests", Qt.MatchFlag.MatchExactly)[0].icon
    sound = icon().pixmap(16).toImage()
    hands.fill(1, "Condition", "width >= 4 [m]")
    assert hands.verdict == "A design exists, but 1 example fails"
    assert view.findings.problems.links[0].text.startswith("The example Small should pass, but Wide fails")
    assert [words for words, _, _ in plot.setup.marks.points] == ["should pass, and does not"]
    assert icon().pixmap(16).toImage() != sound
