import pytest
import yaml
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tests.curves.test_sweeps import PLATE
from workbench.gui.negotiation.reasons import ReasonDialog


@pytest.fixture
def shown(shell, open_study, settle, tmp_path):
    def shown(panel, document=PLATE):
        (path := tmp_path / "plate.yaml").write_text(yaml.safe_dump({"format": 1, **document}, sort_keys=False))
        open_study(path)
        widget = shell.show_panel(panel)
        settle()
        return widget

    return shown


@pytest.fixture
def choose(qtbot, settle):
    def choose(box, name):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findData(name), 0))
        qtbot.keyClick(box.view(), Qt.Key.Key_Return)
        settle()

    return choose


@pytest.fixture
def click(qtbot, settle):
    def click(chart, dot):
        chart.repaint()
        qtbot.mouseClick(chart, Qt.MouseButton.LeftButton, pos=chart.position_of(dot).toPoint())
        settle()

    return click


def test_a_paradox_opens_on_its_way_out_and_a_point_becomes_a_decision(shell, shown, click, qtbot, settle):
    parameters = PLATE["parameters"] | {"max_mass": {"value": "120 g", "negotiable": [120, 400]}}
    panel = shown("curves", PLATE | {"parameters": parameters})
    chart = panel.view.chart
    assert chart.figure.titles == ("Max mass (g)", "Mass (g)")
    assert panel.view.summary.text().startswith("Feasible down to 162 g")
    assert all(dot.kind == ("paradox" if dot.x < 162 else "proved") for dot in chart.figure.dots)
    assert min(stroke.start[0] for stroke in chart.figure.strokes) >= 162
    click(chart, dot := next(dot for dot in chart.figure.dots if dot.design))
    dialog = panel.findChild(ReasonDialog)
    qtbot.keyClicks(dialog.reason, "The bracket can carry it")
    qtbot.mouseClick(dialog.record, Qt.MouseButton.LeftButton)
    settle()
    snapshot = shell.session.snapshot
    assert (snapshot.study.parameters["max_mass"].value, snapshot.run.design) == (dot.x, {"thickness": 10})


def test_a_fact_is_not_adopted_a_bad_range_is_refused_and_the_points_copy(shell, shown, choose, click, qtbot, settle):
    panel = shown("curves")
    choose(panel.sweep.varied, "load")
    with qtbot.waitSignal(shell.session.notified) as told:
        click(panel.view.chart, panel.view.chart.figure.dots[0])
    assert "is a fact" in told.args[0] and not shell.session.snapshot.decisions
    qtbot.mouseClick(panel.copy_button, Qt.MouseButton.LeftButton)
    rows = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert rows[:2] == [["load", "verdict", "mass", "stress", "thickness"], ["N", "", "g", "MPa", "mm"]]
    assert rows[12] == ["400", "feasible", "162", "160", "10"]
    panel.sweep.high.selectAll()
    qtbot.keyClicks(panel.sweep.high, "3 kg\r")
    settle()
    assert "kg" in panel.notice.text() and panel.view.chart.figure is None


def test_a_trade_curve_needs_no_typing_and_a_click_adopts_a_design(shell, shown, click, qtbot, settle):
    panel = shown("curves")
    qtbot.mouseClick(panel.kinds.button(1), Qt.MouseButton.LeftButton)
    settle()
    chart = panel.view.chart
    assert chart.figure.titles == ("Stress (MPa)", "Mass (g)") and len(chart.figure.dots) == 21
    assert all(dot.x * dot.y**2 == pytest.approx(16000 * 16.2**2) for dot in chart.figure.dots)
    click(chart, dot := chart.figure.dots[7])
    assert shell.session.snapshot.run.design == dot.design and chart.figure.present == (dot.x, dot.y)


def test_undecided_points_are_shown_and_never_joined(shown):
    document = {
        "parameters": {"p": {"value": "2 m", "negotiable": [1, 3]}},
        "variables": {"x": {"unit": "m", "range": [0, 4]}},
        "simulators": {"tool": {"command": ["none"], "inputs": {"x": "m"}, "outputs": {"y": "m"}}},
        "constraints": {"c": "x <= p", "d": "y <= p"},
    }
    view = shown("curves", document).view
    assert {dot.kind for dot in view.chart.figure.dots} == {"undecided"} and not view.chart.figure.strokes
    assert "simulator" in view.summary.text()


def test_the_plots_axes_may_be_derived_values(shown, choose):
    panel = shown("plot")
    controls, chart = panel.plot.controls, panel.curves.chart
    choose(controls.y_axis, "mass")
    assert chart.isVisible() and chart.figure.titles == ("Thickness (mm)", "Mass (g)")
    choose(controls.x_axis, "stress")
    masses = [dot.y for dot in chart.figure.dots]
    assert chart.figure.titles == ("Stress (MPa)", "Mass (g)")
    assert (min(masses), max(masses)) == pytest.approx((162, 200), rel=1e-4)
    choose(controls.x_axis, "load")
    choose(controls.y_axis, "thickness")
    assert panel.plot.canvas.isVisible() and panel.plot.axes == ("load", "thickness")
