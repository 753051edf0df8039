import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from workbench.gui import theme
from workbench.gui.plot.plotter import Plotter
from workbench.solver.regions.plane import PlotAxis
from workbench.study.reader import read_text


def test_thinning_drops_most_points_but_moves_no_line_by_a_third_of_a_pixel(qapp):
    (variable,) = read_text("format: 1\nvariables: {x: {range: [0, 1]}}\nconstraints: {c: x > 0}").variables.values()
    plotter = Plotter(QPainter(), theme.LIGHT, QRectF(0, 0, 600, 400), (PlotAxis.whole(variable),) * 2)
    xs = np.linspace(0, 1, 400)
    lines = [np.column_stack([xs, ys]) for ys in (xs**3, abs(xs - xs[133]), 0.5 + 0.1 * np.sin(9 * xs), 0 * xs)]
    for line, thin in zip(map(plotter.pixels, lines), plotter.thinned(lines), strict=True):
        assert len(thin) < len(line) / 3
        assert (thin[[0, -1]] == line[[0, -1]]).all()
        across = (np.interp(line[:, 0], *thin.T) - line[:, 1]) / np.hypot(1, np.gradient(line[:, 1], line[:, 0]))
        assert abs(across).max() < 1 / 3
