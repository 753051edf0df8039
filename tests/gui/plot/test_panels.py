import csv
import io
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from workbench.gui.plot.figure import SIZE, prepare_figure, render_picture
from workbench.gui.plot.layers.backdrop import KeptBackdrop
from workbench.gui.session import Preview, Selection
from workbench.solver.regions.areas import FEASIBLE
from workbench.study.changes import parse_change
from workbench.study.reader import read_text

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def drawn(qtbot, shell, settle):
    def drawn():
        plot = shell.show_panel("plot").plot
        settle()
        qtbot.waitUntil(lambda: not plot.busy, timeout=120_000)
        plot.canvas.viewport().grab()
        return plot

    return drawn


def test_the_plot_proposes_selects_previews_and_shows_one_conflict(qtbot, shell, open_study, drawn):
    open_study("flow_reactor")
    plot, session = drawn(), shell.session
    canvas, design = plot.canvas, session.snapshot.run.design
    plot.show_whole_range()
    drawn()
    qtbot.mousePress(canvas.viewport(), LEFT, pos=canvas.to_pixel(*map(float, design.values())).toPoint())
    qtbot.mouseMove(canvas.viewport(), end := canvas.to_pixel(80, 400).toPoint())
    qtbot.mouseRelease(canvas.viewport(), LEFT, pos=end)
    drawn()
    assert session.snapshot.run.design == {"temperature": 80, "residence_time": 400}

    qtbot.mouseClick(canvas.viewport(), LEFT, pos=canvas.to_pixel(40, 120).toPoint())
    assert session.selection == Selection("constraint", "residence_time_limit")

    session.set_preview(Preview((parse_change(session.snapshot.study, "max_residence_time=200 s"),), None, "Longer"))
    assert drawn().canvas.picture.preview.rectangles[FEASIBLE][:, 3].max() == pytest.approx(200, abs=1)
    session.set_preview(None)

    plot.controls.filter_menu.aboutToShow.emit()
    plot.controls.filter_menu.actions()[-1].trigger()
    conflict = {"conversion_minimum", "impurity_limit", "residence_time_limit"}
    assert set(drawn().canvas.picture.drawing.sketch.boundaries) == set(session.focus) == conflict


def test_a_preview_moves_the_slice_to_its_own_design_and_back(shell, open_study, drawn, tmp_path):
    path = tmp_path / "sum.yaml"
    path.write_text(
        "format: 1\nparameters: {most: {value: 2, negotiable: [2, 9]}}\n"
        "variables: {a: {range: [1, 9]}, b: {range: [1, 9]}, c: {range: [1, 9]}}\n"
        "constraints: {small: a + b + c <= most}\n"
    )
    open_study(path)
    drawn().turned.emit()
    design = dict.fromkeys("abc", Fraction(1))
    shell.session.set_preview(Preview((parse_change(shell.session.snapshot.study, "most=3.2"),), design, "More"))
    canvas = drawn().canvas
    assert canvas.picture.setup.heading() == ("Slice", "at c = 1")
    assert 1.2 < canvas.view_axes[0].high < 2
    shell.session.set_preview(None)
    assert drawn().canvas.picture.setup.heading() == ("Slice", "at c = 5")


def test_the_slice_enters_the_window_while_it_is_shown(qtbot, shell, open_study, drawn, tmp_path):
    path = tmp_path / "sum.yaml"
    path.write_text(
        "format: 1\nvariables: {a: {range: [0, 9]}, b: {range: [0, 9]}, c: {range: [0, 9], start: 8}}\n"
        "constraints: {small: a + b + c <= 6}\n"
    )
    open_study(path)
    button = shell.show_panel("plot").window_button
    qtbot.mouseClick(button, LEFT)
    assert 1.8 < drawn().setup.values["c"] < 2.2
    qtbot.mouseClick(button, LEFT)
    assert drawn().setup.values["c"] == shell.session.snapshot.run.design["c"] == 4


def test_the_read_out_follows_the_drawing_under_a_pointer_at_rest(qtbot, open_study, drawn):
    open_study("flow_reactor")
    plot = drawn()
    plot.canvas.pointed.emit({"temperature": Fraction("94.5"), "residence_time": Fraction(230)})
    qtbot.waitUntil(lambda: any("Residence time limit" in text for text, _ in plot.canvas.read_out), timeout=120_000)
    plot.set_moved({"max_residence_time": Fraction(240)})
    qtbot.waitUntil(lambda: plot.canvas.read_out[-1][1] == "pass", timeout=120_000)


def test_a_repaint_from_the_kept_regions_equals_a_fresh_one(shell, open_study, drawn):
    open_study("flow_reactor_feasible")
    plot = drawn()
    for change in (
        lambda: plot.set_selection("impurity_limit"),
        plot.show_whole_range,
        lambda: shell.apply_theme("dark"),
        lambda: shell.window.resize(1500, 800),
    ):
        change()
        kept = drawn().canvas.viewport().grab().toImage()
        plot.canvas._backdrop = KeptBackdrop()
        assert plot.canvas.viewport().grab().toImage() == kept


def test_the_sliders_and_the_window_leave_the_plot_uncovered(qtbot, shell, open_study, drawn):
    open_study("flow_reactor_feasible")
    shell.window.resize(1366, 750)
    panel = shell.show_panel("plot")
    qtbot.mouseClick(panel.window_button, LEFT)
    qtbot.mouseClick(panel.plot.controls.sliders, LEFT)
    plot = drawn()
    assert plot.canvas.geometry().bottom() < plot.sliders.y()


def test_the_window_is_drawn_and_copied_and_the_plot_exports_in_each_format(qtbot, shell, open_study, drawn, tmp_path):
    open_study("flow_reactor_feasible")
    panel = shell.show_panel("plot")
    qtbot.mouseClick(panel.window_button, LEFT)
    assert "Operating window" in drawn().canvas.labels
    qtbot.mouseClick(panel.window_bar.copy_button, LEFT)
    assert QApplication.clipboard().text().endswith("to 180 s")

    shell.ask_save_path = lambda title, name, kinds: tmp_path / f"plot.{name.rpartition('.')[2]}"
    for kind in ("png", "svg", "pdf", "csv"):
        shell.trigger(f"plot.export_{kind}")
    assert QImage(str(tmp_path / "plot.png")).width() == 1800
    assert "Temperature (°C)" in "".join(ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())
    assert "Impurity" in PdfReader(tmp_path / "plot.pdf").pages[0].extract_text()
    rows = csv.DictReader(io.StringIO((tmp_path / "plot.csv").read_text(encoding="utf-8-sig")))
    longest = max(float(row["residence_time (s) to"]) for row in rows if row["name"] == "feasible")
    assert 179 < longest <= 180


def test_a_pair_opens_in_the_plot_and_the_tornado_follows_the_selection(qtbot, shell, open_study, settle, tmp_path):
    path = tmp_path / "box.yaml"
    path.write_text(
        "format: 1\nparameters: {big: 6, small: 1}\n"
        "variables: {x: {range: [0, 4]}, y: {range: [0, 4]}, z: {range: [0, 4]}}\n"
        "constraints: {order: x <= y, total: x + y + z + small <= big}"
    )
    open_study(path)
    matrix = shell.show_panel("pairs").matrix
    settle()
    assert [len(picture.drawing.rectangles[FEASIBLE]) > 0 for picture in matrix.pictures.values()] == [True] * 3
    qtbot.mouseClick(matrix, LEFT, pos=matrix.cell((1, 2)).center().toPoint())
    plot = shell.page("design").panel("plot").plot
    assert plot.isVisible()
    assert (plot.axes, plot.setup.projected) == (("y", "z"), True)

    chart = shell.show_panel("sensitivity").chart
    shell.session.select(Selection("constraint", "total"))
    settle()
    chart.grab()
    assert [(s.name, s.values[1]) for s in chart.tornado.swings] == [
        ("big", Fraction("6.3")),
        ("small", Fraction("1.05")),
    ]


def test_a_figure_needs_no_window_and_keeps_markup_as_text(themed):
    study = read_text("format: 1\nvariables: {x: {range: [0, 9], unit: mm}}\nconstraints: {'<b>c</b>': 'x <= 5 [mm]'}")
    words = "".join(ElementTree.fromstring(render_picture(*prepare_figure(study), "svg", SIZE)).itertext())
    assert "<b>c</b>" in words
    assert "at most 5 mm" in words
