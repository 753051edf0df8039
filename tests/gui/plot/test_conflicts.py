from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt

from workbench.gui.plot.content.conflict_chart import ConflictChart, closing_of, work_out
from workbench.gui.plot.content.marks import Marks
from workbench.gui.plot.content.plot_setup import PlotSetup
from workbench.gui.plot.figure import prepare_figure, render_chart
from workbench.gui.session import Preview
from workbench.negotiation.gaps import find_gap
from workbench.negotiation.menu import Demand, Gap
from workbench.solver.conflicts.minimal import Conflict
from workbench.solver.effort import Effort
from workbench.solver.regions.areas import FEASIBLE
from workbench.solver.regions.proving import prove_areas
from workbench.solver.regions.roomiest import roomiest_view
from workbench.solver.verdicts import Solver
from workbench.study.changes import parse_change
from workbench.study.reader import read_text

CRATES = """
format: 1
parameters: {budget: {value: 20, negotiable: [20, 90]}}
variables: {crates: {range: [1, 6], type: integer}, size: {range: [1, 5]}, spare: {range: [0, 1]}}
derived: {price: 7 * crates + 2 * size + spare}
constraints: {affordable: price <= budget, holds_it: crates * size >= 12}
"""


def chart_of(text):
    study = read_text(text)
    names = tuple(study.constraints)
    return ConflictChart.of(study, names, find_gap(Solver(study), Conflict(names), Effort(60)))


def words_in(chart):
    return [text for text in ElementTree.fromstring(render_chart(chart, "svg")).itertext() if text.strip()]


@pytest.fixture
def drawn(qtbot, shell, settle):
    def drawn():
        panel = shell.show_panel("plot")
        settle()
        qtbot.waitUntil(lambda: not panel.plot.busy, timeout=120_000)
        panel.grab()
        return panel

    return drawn


@pytest.mark.parametrize(
    ("words", "caps", "value"),
    [("below 55.21 km/h", True, "55.21"), ("at least -1.5e-7", False, "-1.5e-7"), ("at most 4 N m", True, "4")],
)
def test_a_demand_gives_the_number_that_it_states(words, caps, value):
    assert (Demand((), words).caps, Demand((), words).value) == (caps, Fraction(value))


def test_a_gap_is_broken_down_by_the_most_telling_variable(themed):
    chart = work_out(chart_of(CRATES))
    cheapest = {str(n): 7 * n + 2 * 12 / n for n in range(3, 7)}
    assert chart.by == "crates"
    assert {approach.label: float(approach.value) for approach in chart.approaches[2:]} == pytest.approx(
        cheapest, rel=5e-4
    )
    assert [approach.possible for approach in chart.approaches] == [False] * 2 + [True] * 4
    assert {"Gap of 9", "at most 20", "at least 29", "Holds it", "Price", "no design"} <= set(words_in(chart))


@pytest.mark.parametrize(("budget", "words"), [(25, "Gap of 4 remains"), (30, "This gap closes")])
def test_a_way_out_closes_the_gap_only_if_it_is_enough(themed, budget, words):
    chart = chart_of(CRATES)
    closing = closing_of(chart, [parse_change(chart.study, f"budget={budget}")], None, "More money")
    assert {words, f"at most 20 → {budget}"} <= set(words_in(replace(chart, closing=closing)))


def test_without_a_gap_each_constraint_fails_at_a_design_that_meets_the_others(themed):
    chart = work_out(replace(chart_of(CRATES), gap=None, subject=None))
    assert [(miss.constraint, miss.status) for miss in chart.misses] == [("affordable", "fail"), ("holds_it", "fail")]
    assert any(text.endswith("must be at most 20") for text in words_in(chart))


def test_a_constraint_that_no_axis_shows_gets_its_finding():
    picture, _ = prepare_figure(
        read_text(CRATES), axes=("spare",), marks=Marks(design={"crates": 2, "size": 3, "spare": 0})
    )
    assert [finding.sides.words() for finding in picture.drawing.failures] == ["6, must be at least 12"]


@pytest.mark.parametrize(
    ("constraints", "view"),
    [
        ("{p: a + b + c <= 12}", (("a", "b"), False)),
        ("{p: a <= 4, q: a >= 3.9999999, r: b + c <= 8}", (("b", "c"), False)),
        ("{p: a <= b, q: b <= c, r: c <= 4, s: 2 * b <= a + c, t: c - a <= 4 - c}", (("a", "b"), True)),
    ],
)
def test_the_view_of_a_design_on_its_limits_has_room(constraints, view):
    variables = "{a: {range: [0, 9]}, b: {range: [0, 9]}, c: {range: [0, 9]}}"
    study = read_text(f"format: 1\nvariables: {variables}\nconstraints: {constraints}")
    design = dict.fromkeys("abc", Fraction(4))
    assert roomiest_view(study, design, ("a", "b")) == view
    setup = PlotSetup(study, view[0], Marks(design=design), projected=view[1])
    assert (prove_areas(setup.plane(setup.whole_axes()), 64).states == FEASIBLE).mean() > 0.004


def test_the_plot_opens_on_the_conflict_alone_with_the_stated_gap(shell, open_study, drawn):
    open_study("pump_station")
    plot = drawn().plot
    assert [band.constraint for band in plot.canvas.picture.drawing.bands.bands] == ["night_supply", "shelf_load"]
    assert [text for text in plot.canvas.labels if "Gap" in text] == ["Gap of 1.4 kWh"]
    assert plot.canvas.tip_at(plot.canvas.labels["Shelf load"].center()) == "shelf_load"
    shell.session.set_preview(Preview((parse_change(shell.session.snapshot.study, "shelf_rating=170 kg"),)))
    assert "This gap closes" in drawn().plot.canvas.labels


def test_a_conflict_on_a_derived_value_leads_with_its_own_picture(qtbot, open_study, drawn, tmp_path):
    (path := tmp_path / "crates.yaml").write_text(CRATES)
    open_study(path)
    panel = drawn()
    assert panel.on_conflict and "Gap of 9" in [tag.text for tag in panel.conflict.view.plotter.tags]
    qtbot.keyClick(panel.conflict.kind, Qt.Key.Key_Home)
    assert drawn().plot.isVisible() and panel.plot.setup.values["spare"] == pytest.approx(0, abs=1e-3)
    assert not [text for text in panel.plot.canvas.labels if "Gap" in text]
    qtbot.keyClick(panel.plot.controls.kind, Qt.Key.Key_End)
    assert drawn().on_conflict


def test_a_gap_on_a_limit_itself_is_broken_down_and_closed_like_any_other(themed):
    """With sizes 20 % short, three crates of size 5 hold 12, and at 20 % over they cost 7 * 3 + 2 * 6."""
    study = read_text(CRATES.replace("size: {range: [1, 5]}", "size: {range: [1, 5], tolerance: 20 %}"))
    gap = Gap("budget", Demand(("affordable",), "at most 20"), Demand(("holds_it",), "at least 33"), "a gap of 13")
    chart = work_out(ConflictChart.of(study, tuple(study.constraints), gap), by="crates")
    assert [(approach.label, float(approach.value)) for approach in chart.approaches if approach.best] == [
        ("3", pytest.approx(33, rel=1e-3))
    ]
    closing = closing_of(chart, [parse_change(study, "budget=25")], None, "More money")
    assert "Gap of 8 remains" in words_in(replace(chart, closing=closing))
