"""The trade-off curves, with a handle to drag along them."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from workbench.gui import theme

Point = tuple[float, float]

_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
"""Curves often coincide, and one must not hide another."""


class TradeOffChart(pg.PlotWidget):
    """Across: what one term is granted. Up: how much each other term must then change, in per cent."""

    dragged = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Trade-off curves")
        self.setMinimumSize(160, 120)
        self.setAntialiasing(True)
        self._curves: Mapping[int, Sequence[Point]] = {}
        self._marks: Mapping[int, Point] = {}
        self._drawn: list[Any] = []
        self._title = ""
        chart = self.getPlotItem()
        chart.setMenuEnabled(False)
        chart.setMouseEnabled(False, False)
        chart.hideButtons()
        for side in ("bottom", "left"):
            # Once only, and before any range: the call itself rescales the ticks for the range of the moment.
            chart.getAxis(side).enableAutoSIPrefix(False)
        chart.layout.setContentsMargins(4, 8, 16, 4)
        self.handle = pg.InfiniteLine(movable=True)
        self.handle.setZValue(10)
        self.handle.addMarker("<|>", 0.95, 14)
        self.handle.setCursor(Qt.CursorShape.SizeHorCursor)
        self.handle.sigDragged.connect(self._drag)
        chart.addItem(self.handle, ignoreBounds=True)
        self.scene().sigMouseClicked.connect(self._click)
        theme.on_change(self._draw)
        self._draw()

    def set_span(self, title: str, first: float, last: float) -> None:
        self._title, self._curves, self._marks = title, {}, {}
        self.handle.setBounds(sorted((first, last)))
        self.getPlotItem().invertX(last < first)
        self.setXRange(*sorted((first, last)), padding=0.03)
        self._draw()

    def set_curves(self, curves: Mapping[int, Sequence[Point]]) -> None:
        """Each key picks a colour. A height that is not a number breaks its curve."""
        self._curves = curves
        self._draw()

    def set_marks(self, marks: Mapping[int, Point]) -> None:
        self._marks = marks
        self._draw()

    def _drag(self) -> None:
        self.dragged.emit(self.handle.value())

    def _click(self, event: Any) -> None:
        self.handle.setValue(self.getPlotItem().getViewBox().mapSceneToView(event.scenePos()).x())
        self._drag()

    def _draw(self) -> None:
        colours, chart = theme.current(), self.getPlotItem()
        self.setBackground(colours.surface)
        for side, title in (("bottom", self._title), ("left", "Least change (%)")):
            axis = chart.getAxis(side)
            axis.setPen(colours.border_strong)
            axis.setTextPen(colours.muted)
            axis.setTickFont(theme.font(-2))
            axis.setStyle(maxTickLevel=1, maxTextLevel=1)
            # pyqtgraph reads a label as rich text.
            axis.setLabel(html.escape(title), color=colours.muted)
            axis.label.setFont(theme.font(-1))
        chart.showGrid(x=True, y=True, alpha=0.25)
        self.handle.setPen(pg.mkPen(colours.accent, width=2))
        self.handle.setHoverPen(pg.mkPen(colours.accent_hover, width=4))
        for item in self._drawn:
            chart.removeItem(item)
        self._drawn = []
        for index, points in self._curves.items():
            colour = series_colour(index)
            across, up = zip(*sorted(points), strict=True)
            pen = pg.mkPen(colour, width=2, style=_DASHES[len(self._drawn) % len(_DASHES)])
            self._drawn.append(chart.plot(across, up, pen=pen, connect="finite", antialias=True, **_symbol(index, 6)))
        for index, (x, y) in self._marks.items():
            self._drawn.append(chart.plot([x], [y], antialias=True, **_symbol(index, 12)))
            self._drawn[-1].setZValue(11)
        heights = [y for points in (*self._curves.values(), self._marks.values()) for _, y in points if y > 0]
        self.setYRange(0, max(heights, default=1), padding=0.06)


SHAPES = (("o", "●"), ("s", "■"), ("t1", "▲"), ("d", "◆"), ("t", "▼"), ("star", "★"), ("t2", "▶"), ("t3", "◀"))
"""A curve's marker and the same shape as text, so that its card is known by more than its colour."""


def series_colour(index: int) -> str:
    return theme.current().series[index % len(SHAPES)]


def _symbol(index: int, size: int) -> dict[str, object]:
    shape, _ = SHAPES[index % len(SHAPES)]
    return {"symbol": shape, "symbolSize": size, "symbolBrush": series_colour(index), "symbolPen": None}
