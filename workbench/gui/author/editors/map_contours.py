"""A map drawn as contours, or as tiles if it steps. Where it has no value it is hatched."""

from __future__ import annotations

from itertools import pairwise
from typing import cast

import numpy as np
import pyqtgraph as pg
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QMouseEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem, QToolTip

from workbench.formulas.decimals import show
from workbench.formulas.floats import arrays
from workbench.formulas.floats.arrays import Array
from workbench.formulas.tables import Map
from workbench.formulas.tree import Lookup, Name
from workbench.gui import kit, theme
from workbench.gui.author.editors.table_curve import dress_plot

_SAMPLES = 120
_BANDS = 9
_MOST_MARKED, _MOST_LABELLED = 150, 48


class MapContours(pg.PlotWidget):
    """Columns run along the bottom and rows up the side."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName("The map's contours")
        self._map: Map | None = None
        self.labels: list[str] = []
        self.undefined = QPainterPath()
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.setMinimumSize(180, 140)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.getPlotItem().setContentsMargins(4, 8, 12, 4)
        theme.on_change(self._draw)

    def show_map(self, table: Map) -> None:
        if table != self._map:
            self._map = table
            self._draw()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if table := self._map:
            at = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
            QToolTip.showText(event.globalPosition().toPoint(), kit.tip(_reading(table, at)), self)

    def _draw(self) -> None:
        if (table := self._map) is None:
            return
        self.clear()
        self.labels = []
        rows, columns, cells = table.floats
        dress_plot(self, table.columns.unit.symbol or "Columns", table.rows.unit.symbol or "Rows")
        tiles = _values(table, *[(knots[1:] + knots[:-1]) / 2 for knots in (rows, columns)])
        levels = _levels(float(np.nanmin(cells)), float(np.nanmax(cells)))
        if table.rows.lookup == "linear":
            self._draw_contours(table, levels)
        else:
            self._draw_tiles(table, tiles, levels)
        self.undefined = _rectangles(table, np.isnan(tiles))
        self._fill(self.undefined, QBrush(theme.colour(theme.current().faint, 150), Qt.BrushStyle.BDiagPattern))
        if cells.size <= _MOST_MARKED:
            self._mark_cells(table)
        self.getViewBox().setRange(xRange=columns[[0, -1]], yRange=rows[[0, -1]], padding=0.04)

    def _draw_contours(self, table: Map, levels: list[float]) -> None:
        rows, columns = (_finer(knots) for knots in table.floats[:2])
        values = _values(table, rows, columns)
        xs, ys = np.meshgrid(columns, rows)
        tracer = SerialContourGenerator(
            xs,
            ys,
            np.nan_to_num(values),
            np.isnan(values),
            corner_mask=False,
            line_type=LineType.Separate,
            fill_type=FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )
        for band, (low, high) in enumerate(pairwise([-np.inf, *levels, np.inf])):
            rings = [
                points[start:end]
                for points, offsets in zip(*tracer.filled(low, high), strict=True)
                for start, end in pairwise(offsets)
            ]
            self._fill(_path(rings), _shade(band, levels))
        origin, size = np.array([columns[0], rows[0]]), np.array([np.ptp(columns), np.ptp(rows)])
        taken: list[Array] = []
        for level in levels:
            if lines := cast("list[Array]", tracer.lines(level)):
                item = QGraphicsPathItem(_path(lines))
                item.setPen(pg.mkPen(theme.current().accent, width=1))
                self.addItem(item)
                taken.append(_clearest((np.concatenate(lines) - origin) / size, taken))
                self._label(level, table, *(origin + taken[-1] * size))

    def _draw_tiles(self, table: Map, tiles: Array, levels: list[float]) -> None:
        bands, (rows, columns, _) = np.searchsorted(levels, tiles), table.floats
        for band in range(len(levels) + 1):
            self._fill(_rectangles(table, (bands == band) & ~np.isnan(tiles)), _shade(band, levels))
        if tiles.size <= _MOST_LABELLED:
            for i, j in np.argwhere(~np.isnan(tiles)):
                self._label(tiles[i, j], table, columns[j : j + 2].mean(), rows[i : i + 2].mean())

    def _mark_cells(self, table: Map) -> None:
        (rows, columns, cells), colours = table.floats, theme.current()
        for chosen, symbol, size in ((~np.isnan(cells), "o", 4), (np.isnan(cells), "x", 8)):
            i, j = np.nonzero(chosen)
            self.addItem(
                pg.ScatterPlotItem(columns[j], rows[i], symbol=symbol, size=size, pen=None, brush=colours.muted)
            )

    def _fill(self, path: QPainterPath, brush: QBrush) -> None:
        item = QGraphicsPathItem(path)
        item.setPen(QPen(Qt.PenStyle.NoPen))
        item.setBrush(brush)
        self.addItem(item)

    def _label(self, value: float, table: Map, x: float, y: float) -> None:
        self.labels.append(show(float(value), table.output_unit))
        colours = theme.current()
        label = pg.TextItem(self.labels[-1], colours.text, anchor=(0.5, 0.5), fill=theme.colour(colours.surface, 215))
        label.setFont(theme.font(-2))
        label.textItem.document().setDocumentMargin(1)
        label.setPos(x, y)
        label.setZValue(1)
        self.addItem(label)


def _values(table: Map, rows: Array, columns: Array) -> Array:
    """On a grid, in the map's own units."""
    inputs = {"row": arrays.to_si(rows[:, None], table.rows.unit), "column": arrays.to_si(columns, table.columns.unit)}
    return arrays.from_si(arrays.evaluate(Lookup(table, (Name("row"), Name("column"))), inputs), table.output_unit)


def _reading(table: Map, at: QPointF) -> str:
    value = _values(table, np.array([at.y()]), np.array([at.x()])).item()
    place = f"{table.name}({show(at.y(), table.rows.unit)}, {show(at.x(), table.columns.unit)})"
    return f"{place} has no value" if np.isnan(value) else f"{place} = {show(value, table.output_unit)}"


def _finer(knots: Array) -> Array:
    """Contours bend inside a cell, so each is divided."""
    parts = max(_SAMPLES // len(knots), 1)
    return np.interp(np.arange((len(knots) - 1) * parts + 1) / parts, np.arange(len(knots)), knots)


def _levels(least: float, most: float) -> list[float]:
    """Round values strictly between two others."""
    if not most - least > 1e-9 * abs(most):
        return []
    rough = (most - least) / _BANDS
    decade = 10.0 ** np.floor(np.log10(rough))
    step = next(decade * multiple for multiple in (1, 2, 5, 10) if decade * multiple >= 0.9 * rough)
    return [float(count * step) for count in np.arange(np.floor(least / step + 1e-9) + 1, most / step - 1e-9)]


def _clearest(points: Array, taken: list[Array]) -> Array:
    """Of points in the unit square, that with most room from the edges and from other labels, which are wide."""
    room = np.minimum(points, 1 - points).min(axis=1) * 2
    for other in taken:
        room = np.minimum(room, np.hypot(*((points - other) * (0.6, 1.5)).T))
    return np.asarray(points[room.argmax()])


def _shade(band: int, levels: list[float]) -> QBrush:
    return QBrush(theme.colour(theme.current().accent, round(14 + 130 * band / max(len(levels), 1))))


def _path(lines: list[Array]) -> QPainterPath:
    path = QPainterPath()
    for line in lines:
        path.addPath(pg.arrayToQPath(line[:, 0], line[:, 1]))
    return path


def _rectangles(table: Map, chosen: Array) -> QPainterPath:
    """Of some of the tiles between knots. Neighbours in a row are one rectangle."""
    (rows, columns, _), path = table.floats, QPainterPath()
    edges = np.diff(np.pad(chosen.astype(int), ((0, 0), (1, 1))))
    for (i, start), (_, end) in zip(np.argwhere(edges > 0), np.argwhere(edges < 0), strict=True):
        path.addRect(QRectF(QPointF(columns[start], rows[i]), QPointF(columns[end], rows[i + 1])))
    return path
