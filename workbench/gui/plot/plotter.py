"""The painter's view of a plot: where values fall in pixels, and which pixels labels have already taken."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from workbench.formulas.floats.arrays import Array
from workbench.gui.theme import Theme, colour, font
from workbench.solver.regions.areas import EXCLUDED, FEASIBLE, FORMULAS_PASS, UNDECIDED
from workbench.solver.regions.plane import PlotAxis
from workbench.study.model import Design, Study

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ONE_LINE = Qt.TextFlag.TextSingleLine.value | Qt.TextFlag.TextDontClip.value
_WAYS = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_FAR = 1e5
# Turning by less than this many radians within this many pixels, a line strays from its chord by under 0.3 pixels.
_BEND, _STRAIGHT = 0.04, 28.0
_LONGEST_LABEL = 300


@dataclass(frozen=True, slots=True)
class PlotTag:
    text: str
    rect: QRectF
    ink: str
    lock: bool
    filled: bool
    plain: bool


@dataclass(slots=True)
class Plotter:
    painter: QPainter
    theme: Theme
    rect: QRectF
    axes: tuple[PlotAxis, ...]
    lane: float = 0.0
    """On a one-axis plot, the height at which designs are drawn."""
    taken: list[QRectF] = field(default_factory=list)
    tags: list[PlotTag] = field(default_factory=list)
    lines: dict[str, list[Array]] = field(default_factory=dict)
    """Each constraint's boundaries, in pixels."""
    tips: list[tuple[QRectF, str]] = field(default_factory=list)
    """What hovering adds to parts of the picture, such as the identifier behind a label."""
    _taken_edges: list[tuple[float, float, float, float]] = field(default_factory=list)

    def tip_at(self, pos: QPointF) -> str:
        return next((text for rect, text in self.tips if rect.contains(pos)), "")

    def x(self, values: Any) -> Any:
        return _near(self.rect.left() + self.axes[0].share(values) * self.rect.width())

    def y(self, values: Any) -> Any:
        if len(self.axes) == 1:
            return np.full(np.shape(values), self.lane)
        return _near(self.rect.bottom() - self.axes[1].share(values) * self.rect.height())

    def pixels(self, line: Array) -> Array:
        return np.column_stack([self.x(line[:, 0]), self.y(line[:, 1])])

    def thinned(self, lines: Sequence[Array]) -> list[Array]:
        """Lines in pixels, without the points at which they hardly bend. Stroking is paid for by the point."""
        if not lines:
            return []
        points, starts = self.pixels(np.concatenate(lines)), np.cumsum([0, *map(len, lines)])
        steps = np.diff(points, axis=0)
        turned = np.abs(np.diff(np.arctan2(steps[:, 1], steps[:, 0]), prepend=0)).cumsum() // _BEND
        travelled = np.hypot(*steps.T).cumsum() // _STRAIGHT
        kept = np.ones(len(points), dtype=bool)
        kept[1:-1] = (np.diff(turned) > 0) | (np.diff(travelled) > 0)
        kept[starts[:-1]] = kept[starts[1:] - 1] = True
        return np.split(points[kept], kept.cumsum()[starts[1:-1] - 1])

    def point(self, design: Design) -> QPointF:
        return QPointF(
            float(self.x(float(design[self.axes[0].name]))), float(self.y(float(design[self.axes[-1].name])))
        )

    def inside(self, point: QPointF, inset: float = 0.0) -> QPointF:
        """The nearest point of the plot."""
        rect = self.rect.adjusted(inset, inset, -inset, -inset)
        return QPointF(min(max(point.x(), rect.left()), rect.right()), min(max(point.y(), rect.top()), rect.bottom()))

    def boxes(self, rectangles: Array, strip: tuple[float, float] | None = None) -> QPainterPath:
        """Rows of (left, right, bottom, top) as a path. A stock size or a whole number becomes a narrow strip."""
        left, right = _widened(self.x(rectangles[:, 0]), self.x(rectangles[:, 1]), self.axes[0], self.rect.width())
        if strip:
            top, bottom = (np.full(len(left), edge) for edge in strip)
        else:
            top, bottom = _widened(self.y(rectangles[:, 3]), self.y(rectangles[:, 2]), self.axes[1], self.rect.height())
        xs, ys = np.column_stack([left, right, right, left, left]), np.column_stack([top, top, bottom, bottom, top])
        path: QPainterPath = pg.arrayToQPath(xs.ravel(), ys.ravel(), np.tile([1, 1, 1, 1, 0], len(left)), False)
        path.setFillRule(Qt.FillRule.WindingFill)
        return path

    def fill(self, path: QPainterPath, brushes: Iterable[QBrush]) -> None:
        # Smoothing would show the seams between cells.
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.NonCosmeticBrushPatterns)
        for brush in brushes:
            self.painter.fillPath(path, brush)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def write(self, rect: QRectF, text: str, ink: str, align: Qt.AlignmentFlag = LEFT, bold: bool = False) -> float:
        """Write one line, cut short if need be, and return its width."""
        if (width := text_width(text, bold)) > rect.width() + 1:
            text = QFontMetricsF(_face(bold)).elidedText(text, Qt.TextElideMode.ElideRight, rect.width() + 1)
        self.painter.setFont(_face(bold))
        self.painter.setPen(QColor(ink))
        self.painter.drawText(rect, align.value | _ONE_LINE, text)
        return min(width, rect.width())

    def place(self, size: QSizeF, centres: Array) -> QRectF | None:
        """Take the first of these places that is free, moved inside the plot."""
        across, up = size.width() / 2, size.height() / 2
        left, top, right, bottom = _edges(self.rect.adjusted(across + 3, up + 3, -across - 3, -up - 3))
        if left > right or top > bottom:
            return None
        self._taken_edges += map(_edges, self.taken[len(self._taken_edges) :])
        # One of the first few is nearly always free, so a loop beats arrays.
        for x, y in centres.tolist():
            x, y = min(max(x, left), right), min(max(y, top), bottom)
            x1, y1, x2, y2 = x - across - 2, y - up - 2, x + across + 2, y + up + 2
            if not any(x2 > a and x1 < c and y2 > b and y1 < d for a, b, c, d in self._taken_edges):
                self.taken.append(QRectF(QPointF(x - across, y - up), size))
                return self.taken[-1]
        return None

    def tag_size(self, text: str, lock: bool = False) -> QSizeF:
        return QSizeF(min(text_width(text), _LONGEST_LABEL, self.rect.width() - 40) + 14 + 13 * lock, 20)

    def tag(
        self,
        text: str,
        ink: str,
        anchors: Sequence[QPointF] | Array,
        *,
        beside: float = 0.0,
        lock: bool = False,
        filled: bool = False,
        plain: bool = False,
    ) -> QRectF | None:
        """A label on one of the anchors, or `beside` pixels clear of one. With no free place it is left out."""
        size = self.tag_size(text, lock)
        points = anchors if isinstance(anchors, np.ndarray) else np.array([(at.x(), at.y()) for at in anchors])
        if beside:
            offsets = _WAYS * (size.width() / 2 + beside, size.height() / 2 + beside)
            points = (points[:, None] + offsets).reshape(-1, 2)
        rect = self.place(size, points)
        if rect is not None:
            self.tags.append(PlotTag(text, rect, ink, lock, filled, plain))
        return rect

    def paint_tags(self) -> None:
        """Labels go on last, so that no line crosses one."""
        for tag in self.tags:
            self.painter.setPen(QPen(colour(tag.ink, 0 if tag.plain else 255 if tag.filled else 150), 1))
            self.painter.setBrush(QColor(tag.ink if tag.filled else self.theme.surface))
            self.painter.drawRoundedRect(tag.rect, 5, 5)
            ink = self.theme.surface if tag.filled else tag.ink
            if tag.lock:
                centre = QPointF(tag.rect.left() + 11, tag.rect.center().y())
                self.padlock(centre, ink if tag.filled else self.theme.good)
            self.write(tag.rect.adjusted(7 + 13 * tag.lock, 0, -6, 0), tag.text, ink)

    def padlock(self, centre: QPointF, ink: str) -> None:
        self.painter.setPen(QPen(QColor(ink), 1.3))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRoundedRect(QRectF(centre.x() - 2.2, centre.y() - 4.8, 4.4, 8), 2.2, 2.2)
        self.painter.setBrush(QColor(ink))
        self.painter.drawRoundedRect(QRectF(centre.x() - 3.4, centre.y() - 0.6, 6.8, 4.8), 1, 1)

    def arrow(self, start: QPointF, end: QPointF, ink: str, width: float = 2.0) -> None:
        length = math.hypot(end.x() - start.x(), end.y() - start.y())
        if length < 1:
            return
        along = (end - start) / length
        base, side = end - along * min(4.5 * width, length), QPointF(-along.y(), along.x()) * 2.2 * width
        self.painter.setPen(QPen(QColor(ink), width))
        self.painter.drawLine(start, base)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(ink))
        self.painter.drawPolygon(QPolygonF([end, base + side, base - side]))


@lru_cache(maxsize=2048)
def text_width(text: str, bold: bool = False) -> float:
    return QFontMetricsF(_face(bold)).horizontalAdvance(text)


@cache
def _face(bold: bool) -> QFont:
    return font(-1, bold)


def ink_of(theme: Theme, study: Study, constraint: str, conflict: Sequence[str] = ()) -> str:
    """A constraint keeps its colour whatever the axes. Those of the conflict on show take the first, strongest ones."""
    place = conflict.index(constraint) if constraint in conflict else study.remembered(_places).get(constraint)
    return theme.faint if place is None else theme.series[place % len(theme.series)]


def _places(study: Study) -> dict[str, int]:
    return {name: place for place, name in enumerate(study.constraints)}


def path_of(lines: Iterable[Array]) -> QPainterPath:
    path = QPainterPath()
    for line in lines:
        path.addPath(pg.arrayToQPath(line[:, 0], line[:, 1], "all", False))
    return path


def brushes_of(theme: Theme, state: int) -> tuple[QBrush, ...]:
    """Each state has its own pattern as well as its own colour: plain, hatched or dotted."""
    return {
        FEASIBLE: (QBrush(colour(theme.good, 95 if theme.dark else 85)),),
        FORMULAS_PASS: (QBrush(colour(theme.good, 55)), QBrush(colour(theme.good, 170), Qt.BrushStyle.Dense7Pattern)),
        EXCLUDED: (QBrush(colour(theme.faint, 14)), QBrush(colour(theme.faint, 62), Qt.BrushStyle.BDiagPattern)),
        UNDECIDED: (QBrush(colour(theme.warn, 30)), QBrush(colour(theme.warn, 150), Qt.BrushStyle.Dense7Pattern)),
    }[state]


def sampled_brush(theme: Theme) -> QBrush:
    """For a region that is only sampled so far, which must not get the colour of a proof."""
    return QBrush(colour(theme.good, 34))


def _edges(rect: QRectF) -> tuple[float, float, float, float]:
    return rect.left(), rect.top(), rect.right(), rect.bottom()


def _near(pixels: Any) -> Any:
    """Qt cannot draw to a point that is very far away."""
    return min(max(pixels, -_FAR), _FAR) if isinstance(pixels, float) else np.clip(pixels, -_FAR, _FAR)


def _widened(first: Array, last: Array, axis: PlotAxis, length: float) -> tuple[Array, Array]:
    variable = axis.variable
    if not variable.discrete and variable.low < variable.high:
        return first, last
    lows, highs = axis.cells(1024)
    if (lows != highs).any():
        return first, last
    spacing = np.diff(axis.share(lows)).min(initial=1.0) * length
    reach = spacing * 0.42 if variable.labels else max(0.5, min(8.0, spacing * 0.35))
    return first - reach, last + reach
