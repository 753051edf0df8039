"""A pyqtgraph view that shows a picture. It takes no input beyond panning and zooming, so it also serves for paper."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from workbench.gui.plot import axes as axis_items
from workbench.gui.plot.content.plot_setup import value_near
from workbench.gui.plot.layers.backdrop import KeptBackdrop
from workbench.gui.plot.layers.painting import header_height, paint_picture
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.plotter import Plotter
from workbench.gui.theme import Theme
from workbench.solver.regions.plane import PlotAxis

_REACH = 6.0


class PictureView(pg.GraphicsView):
    view_changed = Signal()
    """The user panned or zoomed."""

    def __init__(self, theme: Theme, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.picture: Picture | None = None
        self.view_axes: tuple[PlotAxis, ...] = ()
        self.plotter: Plotter | None = None
        """The last frame painted, which knows where its labels and lines are."""
        self.lifted: dict[str, Fraction] | None = None
        """Where the design is being moved to."""
        self._ticks: list[list[float]] = []
        self._backdrop: KeptBackdrop | None = None
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        # A PlotItem would also build the dozens of widgets of a menu that is never shown.
        self._item = pg.GraphicsLayout()
        self._item.setSpacing(0)
        self._box = self._item.addViewBox(0, 1, enableMenu=False)
        self._sides = pg.AxisItem("bottom", linkView=self._box), pg.AxisItem("left", linkView=self._box)
        self._item.addItem(self._sides[0], 1, 1)
        self._item.addItem(self._sides[1], 0, 0)
        self.setCentralItem(self._item)
        self._box.disableAutoRange()
        self._box.sigRangeChangedManually.connect(self._follow_view)
        self._box.sigResized.connect(self._dress)
        self.set_theme(theme)

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(theme.surface)
        for side in self._sides:
            axis_items.restyle(side, theme)
        self._dress()

    def show_picture(self, picture: Picture | None) -> None:
        before, self.picture = self.picture, picture
        if picture and (
            not before
            or before.setup.study is not picture.setup.study
            or (before.selection, before.setup.marks) != (picture.selection, picture.setup.marks)
        ):
            self._dress()
        self.redraw()

    def set_view(self, axes: tuple[PlotAxis, ...]) -> None:
        if [axis.name for axis in axes] != [axis.name for axis in self.view_axes]:
            self.lifted = self.plotter = None
        self.view_axes = axes
        ranges = [(math.log10(a.low), math.log10(a.high)) if a.log else (a.low, a.high) for a in axes] + [(0, 1)]
        self._sides[1].setVisible(len(axes) > 1)
        self._box.setMouseEnabled(True, len(axes) > 1)
        self._box.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)
        self._dress()

    def settle_layout(self) -> None:
        """Lay out now, for a sheet that will never see an event loop. Ticks and margins depend on each other."""
        for _ in range(3):
            self._item.layout.activate()
            self._dress()

    def redraw(self) -> None:
        self.viewport().update()

    @property
    def area(self) -> QRectF:
        return QRectF(self._box.mapRectToScene(self._box.rect()))

    @property
    def design(self) -> dict[str, Fraction] | None:
        """The design's values on the axes."""
        picture = self.picture
        if picture is None or picture.setup.marks.design is None:
            return None
        placed = picture.on_axes(picture.setup.marks.design)
        if self.lifted and self.lifted.keys() == placed.keys():
            return self.lifted
        in_view = all(0 <= axis.share(float(placed.get(axis.name, axis.low))) <= 1 for axis in self.view_axes)
        return placed if in_view or not picture.setup.marks.starting else None

    @property
    def labels(self) -> dict[str, QRectF]:
        return {tag.text: tag.rect for tag in self.plotter.tags} if self.plotter else {}

    def to_data(self, pos: QPointF) -> tuple[float, float]:
        values = [float(axis.at(share)) for axis, share in zip(self.view_axes, self._shares(pos), strict=False)]
        return values[0], values[1] if values[1:] else 0.0

    def to_pixel(self, x: float, y: float = 0.0) -> QPointF:
        plotter = Plotter(QPainter(), self.theme, self.area, self.view_axes)
        return QPointF(float(plotter.x(x)), float(plotter.y(y)))

    def values_at(self, pos: QPointF) -> dict[str, Fraction]:
        """The allowed values with the fewest digits under a pixel."""
        sizes = (self.area.width(), self.area.height())
        return {
            axis.name: value_near(axis, min(max(share, -1), 2), 0.75 / max(size, 1))
            for axis, share, size in zip(self.view_axes, self._shares(pos), sizes, strict=False)
        }

    def boundary_at(self, pos: QPointF) -> str | None:
        if self.plotter is None or self.picture is None or not self.area.contains(pos):
            return None
        lines, under = self.plotter.lines, [tag.text for tag in self.plotter.tags if tag.rect.contains(pos)]
        if under and (named := next((name for name in lines if self.picture.label(name) in under), None)):
            return named
        distances = {
            name: min((_distance(line, pos) for line in each), default=math.inf) for name, each in lines.items()
        }
        return min((n for n in distances if distances[n] <= _REACH), key=distances.__getitem__, default=None)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        super().drawBackground(painter, rect)
        area, plotter = self.area, Plotter(painter, self.theme, self.area, self.view_axes)
        painter.setPen(QPen(QColor(self.theme.grid), 1))
        for axis, ticks in zip(self.view_axes, self._ticks, strict=False):
            for value in ticks:
                if axis is self.view_axes[0]:
                    painter.drawLine(QPointF(plotter.x(value), area.top()), QPointF(plotter.x(value), area.bottom()))
                else:
                    painter.drawLine(QPointF(area.left(), plotter.y(value)), QPointF(area.right(), plotter.y(value)))

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.picture and self.view_axes and min(self.area.width(), self.area.height()) > 40:
            self.plotter = Plotter(painter, self.theme, self.area, self.view_axes)
            paint_picture(
                self.plotter,
                self.picture,
                self.design,
                self.lifted is not None,
                self.viewport().width(),
                self._backdrop,
            )

    def _shares(self, pos: QPointF) -> tuple[float, float]:
        area = self.area
        return (pos.x() - area.left()) / max(area.width(), 1), (area.bottom() - pos.y()) / max(area.height(), 1)

    def _follow_view(self) -> None:
        ranges = [
            np.clip(ends, -300, 300) if a.log else ends
            for a, ends in zip(self.view_axes, self._box.viewRange(), strict=False)
        ]
        self.move_view(
            tuple(
                replace(axis, low=float(10**low if axis.log else low), high=float(10**high if axis.log else high))
                for axis, (low, high) in zip(self.view_axes, ranges, strict=True)
            )
        )

    def move_view(self, axes: tuple[PlotAxis, ...]) -> None:
        """Pan or zoom for the user, within the variables' ranges and the floats' precision."""
        if all(axis.high - axis.low > 1e-10 * abs(axis.high) + 1e-200 for axis in axes):
            self.set_view(tuple(_within_range(axis) for axis in axes))
            self.view_changed.emit()
        else:
            self.set_view(self.view_axes)

    def _dress(self) -> None:
        picture, area = self.picture, self.area
        margins = (6 if self.view_axes[1:] else 12, header_height(picture, self.width()), 18, 4)
        if margins != self._item.layout.getContentsMargins():
            self._item.layout.setContentsMargins(*margins)
        ticks = []
        for axis, side, length in zip(self.view_axes, self._sides, (area.width(), area.height()), strict=False):
            emphasis = ""
            if picture and axis.name in picture.setup.marks.locked:
                emphasis = self.theme.lock
            if picture and axis.name == picture.selection:
                emphasis = self.theme.accent
            label = picture.setup.study.label(axis.name) if picture else ""
            ticks.append(axis_items.dress(side, axis, label, length, self.theme, emphasis))
        self._ticks = ticks
        self.redraw()


def _within_range(axis: PlotAxis) -> PlotAxis:
    whole = PlotAxis.whole(axis.variable, axis.log)
    first, last = float(whole.share(axis.low)), float(whole.share(axis.high))
    if last - first >= 1:
        return whole
    shift = max(0.0, -first) - max(0.0, last - 1)
    return whole.between(first + shift, last + shift) if shift else axis


def _distance(line: np.ndarray, pos: QPointF) -> float:
    starts, steps = line[:-1] - (pos.x(), pos.y()), np.diff(line, axis=0)
    shares = np.clip(-(starts * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-12), 0, 1)
    return float(np.hypot(*(starts + shares[:, None] * steps).T).min(initial=math.inf))
