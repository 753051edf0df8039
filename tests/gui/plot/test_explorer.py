import itertools
from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from tests.solver.regions.studies import CASES, reactor
from workbench.gui import theme
from workbench.gui.plot.canvas import PlotTool
from workbench.gui.plot.content.marks import Marks
from workbench.gui.plot.explorer import FeasibilityPlot
from workbench.locations import BUNDLED_STUDIES
from workbench.solver.regions.areas import FEASIBLE
from workbench.study.assertions import accepts
from workbench.study.changes import apply_changes, parse_change
from workbench.study.reader import load, read_text

LEFT = Qt.MouseButton.LeftButton
START = {"temperature": Fraction(110), "residence_time": Fraction(300)}


@pytest.fixture
def plot(qtbot, jobs):
    plot = FeasibilityPlot(jobs)
    plot.resize(650, 460)
    plot.show()
    yield plot
    plot.close()
    plot.deleteLater()


@pytest.fixture
def drawn(qtbot, plot):
    def drawn():
        qtbot.waitUntil(lambda: not plot.busy, timeout=120_000)
        return plot.canvas.viewport().grab().toImage()

    return drawn


def green_pixels(image, canvas):
    """Pixels of the feasible colour, told by hue alone, outside the labels."""
    area = canvas.area.toRect().adjusted(3, 3, -3, -3)
    wanted = theme.colour(theme.current().good).hue()
    for x, y in itertools.product(range(area.left(), area.right(), 3), range(area.top(), area.bottom(), 3)):
        colour = image.pixelColor(x, y)
        if abs(colour.hue() - wanted) <= 3 and 25 < colour.saturation() < 70:
            yield QPointF(x + 0.5, y + 0.5)


def drag(qtbot, canvas, start, end):
    qtbot.mousePress(canvas.viewport(), LEFT, pos=start.toPoint())
    qtbot.mouseMove(canvas.viewport(), end.toPoint())
    qtbot.mouseRelease(canvas.viewport(), LEFT, pos=end.toPoint())


def choose(qtbot, box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def test_one_variable_shows_each_band_with_its_end_and_the_gap(plot, drawn):
    plot.set_study(load(CASES / "l3_degradation.yaml"))
    drawn()
    assert {"below 55.21 km/h", "at least 84 km/h", "Gap of 28.79 km/h", "Rear safety"} <= set(plot.canvas.labels)


@pytest.mark.parametrize("limit", [158, 180])
def test_a_sliver_is_visible_without_zooming_and_its_pixels_pass(plot, drawn, limit):
    study = reactor(limit)
    plot.set_study(study, Marks(design=START))
    pixels = list(green_pixels(drawn(), plot.canvas))
    assert len(pixels) > 40
    points = (dict(zip(START, map(Fraction, plot.canvas.to_data(pixel)), strict=True)) for pixel in pixels[::5])
    assert all(accepts(study, point) for point in points)


@pytest.mark.parametrize("name", ["flow_reactor", "pump_station", "survey_aircraft"])
def test_labels_neither_overlap_nor_leave_the_plot(plot, drawn, name):
    plot.set_study(load(BUNDLED_STUDIES / f"{name}.yaml"))
    plot.show_whole_range()
    drawn()
    labels = plot.canvas.labels.values()
    assert len(labels) >= 4
    assert all(plot.canvas.area.contains(rect) for rect in labels)
    assert not any(a.intersects(b) for a, b in itertools.combinations(labels, 2))


def test_dragging_moves_only_the_unlocked_value(qtbot, plot, drawn):
    plot.set_study(reactor(240), Marks(design=START, locked=frozenset({"temperature"})))
    plot.show_whole_range()
    drawn()
    assert "Temperature locked at 110 °C" in plot.canvas.labels
    with qtbot.waitSignal(plot.design_dropped) as dropped, qtbot.waitSignal(plot.refused) as refused:
        drag(qtbot, plot.canvas, plot.canvas.to_pixel(110, 300), plot.canvas.to_pixel(40, 200))
    assert dropped.args[0] == {"temperature": 110, "residence_time": 200}
    assert refused.args == ["temperature"]


def test_the_keyboard_steps_through_stock_sizes_and_escape_goes_back(qtbot, plot, drawn):
    plot.set_study(load(CASES / "stock_sizes.yaml"), Marks(design={"bore": Fraction(25)}))
    drawn()
    qtbot.keyClick(plot.canvas, Qt.Key.Key_Left)
    qtbot.keyClick(plot.canvas, Qt.Key.Key_Escape)
    with qtbot.waitSignal(plot.design_dropped) as dropped:
        for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return):
            qtbot.keyClick(plot.canvas, key)
    assert dropped.args == [{"bore": 40}]


def test_hovering_says_which_constraints_fail_and_by_how_much(qtbot, plot, drawn):
    plot.set_study(load(CASES / "l3_degradation.yaml"))
    drawn()
    qtbot.mouseMove(plot.canvas.viewport(), QPoint(round(plot.canvas.to_pixel(30).x()), 200))
    qtbot.waitUntil(lambda: bool(plot.canvas.read_out), timeout=60_000)
    assert [text for text, _ in plot.canvas.read_out] == ["Target speed = 30 km/h", "✗ Rear safety fails by 3 m/s²"]


def test_a_slider_opens_a_region_as_a_labelled_what_if_and_reset_closes_it(qtbot, plot, drawn):
    plot.set_study(reactor(120))
    qtbot.mouseClick(plot.controls.sliders, LEFT)
    qtbot.keyClick(plot.sliders.sliders["max_residence_time"], Qt.Key.Key_End)
    assert any(green_pixels(drawn(), plot.canvas))
    assert "what if Max residence time = 400 s" in plot.setup.heading()[1]
    qtbot.mouseClick(plot.sliders.reset_button, LEFT)
    drawn()
    assert not len(plot.canvas.picture.drawing.rectangles[FEASIBLE])


def test_a_parameter_can_be_an_axis_on_a_log_scale(qtbot, plot, drawn):
    plot.set_study(load(CASES / "l3_degradation.yaml"))
    choose(qtbot, plot.controls.y_axis, "Perception range")
    plot.controls.logs[1].trigger()
    drawn()
    assert plot.canvas.to_data(plot.canvas.area.center())[1] == pytest.approx((30 * 150) ** 0.5)
    assert plot.canvas.picture.drawing.rectangles[FEASIBLE][:, 2].min() == pytest.approx(69.44, abs=1)


def test_a_projection_is_labelled_and_finds_what_the_slice_misses(qtbot, plot, drawn):
    variables = "{x: {range: [0, 4]}, y: {range: [0, 4]}, z: {range: [0, 9]}}"
    plot.set_study(read_text(f"format: 1\nvariables: {variables}\nconstraints: {{c: x + y + 5 <= z}}"))
    assert not any(green_pixels(drawn(), plot.canvas))
    assert plot.setup.heading() == ("Slice", "at z = 4.5")
    choose(qtbot, plot.controls.kind, "Projection")
    assert any(green_pixels(drawn(), plot.canvas))
    assert plot.setup.heading() == ("Projection", "for any z")


def test_zooming_by_hand_stops_the_automatic_zoom_until_home(qtbot, plot, drawn):
    plot.set_study(reactor(180))
    drawn()
    automatic = plot.canvas.view_axes
    qtbot.keyClick(plot.canvas, Qt.Key.Key_Minus)
    drawn()
    assert plot.canvas.view_axes[0].low < automatic[0].low
    qtbot.keyClick(plot.canvas, Qt.Key.Key_Home)
    drawn()
    assert plot.canvas.view_axes == automatic


def test_a_tool_takes_the_mouse_and_reads_data_coordinates(qtbot, plot, drawn):
    class Marker(PlotTool):
        def press(self, canvas, pos, button):
            return True

        def release(self, canvas, pos):
            self.design = plot.design_at(pos)

    plot.set_study(reactor(240))
    plot.show_whole_range()
    drawn()
    plot.canvas.set_tool(marker := Marker())
    drag(qtbot, plot.canvas, plot.canvas.to_pixel(60, 100), plot.canvas.to_pixel(80, 400))
    assert marker.design == {"temperature": 80, "residence_time": 400}


def test_the_keyboard_works_before_new_axes_have_been_painted(qtbot, plot, drawn):
    plot.set_study(reactor(240), Marks(design=START))
    drawn()
    plot.set_axes("residence_time")
    with qtbot.waitSignal(plot.design_moved) as moved:
        qtbot.keyClick(plot.canvas, Qt.Key.Key_Right)
    assert moved.args[0]["residence_time"] > 300


def test_a_design_that_was_being_moved_is_put_back_when_the_axes_change(qtbot, plot, drawn):
    plot.set_study(reactor(240), Marks(design=START))
    drawn()
    qtbot.keyClick(plot.canvas, Qt.Key.Key_Right)
    plot.set_axes("temperature", "max_impurity")
    assert plot.canvas.plotter is None
    drawn()
    assert plot.canvas.design == {"temperature": 110, "max_impurity": 2}


SQUARE = """format: 1
parameters: {most: {value: 2, negotiable: [2, 9]}}
variables:
  x: {range: [0, 9], label: Distance between the two outer bearings}
  y: {range: [0, 9], label: "Overhang of the shaft, from the outer bearing to the middle of the drive pulley"}
constraints: {small: x + y <= most, large: x + y >= 6}
"""


def test_a_change_that_is_too_small_still_shows_where_it_puts_the_limit(plot, drawn):
    plot.set_study(study := read_text(SQUARE))
    plot.set_preview(apply_changes(study, [parse_change(study, "most=4")]))
    drawn()
    ((name, (line,)),) = plot.canvas.picture.moved_boundaries().items()
    assert name == "small" and line.sum(axis=1) == pytest.approx(4)
    assert "Small, moved" in plot.canvas.labels


def test_long_axis_labels_get_more_lines_in_place_of_an_ellipsis(plot, drawn):
    plot.resize(900, 400)
    plot.set_study(read_text(SQUARE))
    plot.set_axes("x", "y")
    drawn()
    for box in (plot.controls.x_axis, plot.controls.y_axis):
        assert box.width() > box.fontMetrics().horizontalAdvance(box.currentText()) + 30
    title = next(item.label for item in plot.canvas.scene().items() if getattr(item, "orientation", "") == "left")
    assert title.boundingRect().width() < plot.canvas.area.height()
