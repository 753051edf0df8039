"""Paint what lies over the regions: the window, the trail, the gradients, the locks and the design."""

from __future__ import annotations

import itertools
import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen, QPolygonF

from workbench.gui.plot.content.marks import Arrow
from workbench.gui.plot.content.plot_setup import shown
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.plotter import Plotter
from workbench.gui.theme import colour
from workbench.solver.regions.areas import FEASIBLE
from workbench.study.model import Design

HANDLE = 7.0
_TRAIL_SHOWN = 40


def handle_at(plotter: Plotter, design: Design) -> QPointF:
    """Where the design is drawn: at the edge, if it is out of view, so that it can still be dragged."""
    point = plotter.point(design)
    return point if plotter.rect.adjusted(-1, -1, 1, 1).contains(point) else plotter.inside(point, 22)


def reserve(plotter: Plotter, picture: Picture, design: Design | None) -> None:
    """Keep labels off the design and off a small feasible region."""
    if design is not None:
        at = handle_at(plotter, design)
        plotter.taken.append(QRectF(at.x() - 11, at.y() - 11, 22, 22))
    for drawing in (picture.drawing, picture.preview) if len(plotter.axes) > 1 else ():
        if drawing and len(cells := drawing.rectangles.get(FEASIBLE, np.empty(0))):
            box = QRectF(
                QPointF(plotter.x(cells[:, 0].min()), plotter.y(cells[:, 3].max())),
                QPointF(plotter.x(cells[:, 1].max()), plotter.y(cells[:, 2].min())),
            )
            if box.width() * box.height() < 120**2:
                plotter.taken.append(box)


def paint_marks(plotter: Plotter, picture: Picture, design: Design | None) -> None:
    _paint_window(plotter, picture)
    _paint_trail(plotter, picture)
    for label, point, passed in picture.setup.marks.points:
        _paint_point(plotter, plotter.point(picture.on_axes(point)), label, passed)
    if picture.preview and picture.preview_design:
        paint_diamond(plotter, plotter.point(picture.on_axes(picture.preview_design)))
    if design is not None:
        _paint_guides(plotter, picture, design)
        _paint_design(plotter, picture, design)


def paint_diamond(plotter: Plotter, at: QPointF) -> None:
    """The checked design of a way out."""
    plotter.painter.setPen(QPen(QColor(plotter.theme.surface), 1.5))
    plotter.painter.setBrush(QColor(plotter.theme.accent))
    plotter.painter.drawPolygon(QPolygonF([at + QPointF(*to) for to in ((0, -7), (7, 0), (0, 7), (-7, 0))]))


def _paint_window(plotter: Plotter, picture: Picture) -> None:
    window, names = picture.window, [axis.name for axis in plotter.axes]
    if window is None or not all(name in window for name in names):
        return
    box = QRectF(*(plotter.point({name: window[name][end] for name in names}) for end in (0, 1))).normalized()
    if len(names) == 1:
        box.adjust(0, -11, 0, 11)
    plotter.painter.setPen(QPen(QColor(plotter.theme.text), 1.6))
    plotter.painter.setBrush(colour(plotter.theme.surface, 90))
    plotter.painter.drawRect(box)
    if box.intersects(plotter.rect):
        plotter.taken.append(box)
        edges = [QPointF(box.center().x(), box.top()), QPointF(box.center().x(), box.bottom())]
        sides = [QPointF(box.right(), box.center().y()), QPointF(box.left(), box.center().y())]
        plotter.tag("Operating window", plotter.theme.text, [*edges, *sides], beside=4)


def _paint_trail(plotter: Plotter, picture: Picture) -> None:
    points = [plotter.point(picture.on_axes(design)) for design in picture.setup.marks.trail[-_TRAIL_SHOWN:]]
    painter, ink = plotter.painter, QColor(plotter.theme.muted)
    painter.setPen(QPen(ink, 1.2, Qt.PenStyle.DotLine))
    painter.save()
    painter.setClipRect(plotter.rect)
    for start, end in itertools.pairwise(points):
        painter.drawLine(start, end)
    painter.restore()
    painter.setPen(QPen(ink, 1.4))
    painter.setBrush(QColor(plotter.theme.surface))
    for point in points:
        painter.drawEllipse(point, 3.2, 3.2)


def _paint_point(plotter: Plotter, at: QPointF, label: str, passed: bool) -> None:
    if not plotter.rect.contains(at):
        return
    ink = plotter.theme.good if passed else plotter.theme.bad
    strokes = [(-4, 0, -1, 4), (-1, 4, 5, -4)] if passed else [(-4, -4, 4, 4), (-4, 4, 4, -4)]
    plotter.painter.setPen(QPen(QColor(ink), 2 if label else 1.3))
    size = 1 if label else 0.65
    for x1, y1, x2, y2 in strokes:
        plotter.painter.drawLine(at + QPointF(x1, y1) * size, at + QPointF(x2, y2) * size)
    if label:
        plotter.tag(label, ink, [at], beside=7, plain=True)


def _paint_guides(plotter: Plotter, picture: Picture, design: Design) -> None:
    """A line through the design for each locked axis, and for the only axis."""
    at, rect, theme = plotter.point(design), plotter.rect, plotter.theme
    across = (
        (QPointF(at.x(), rect.bottom()), QPointF(at.x(), rect.top())),
        (QPointF(rect.left(), at.y()), QPointF(rect.right(), at.y())),
    )
    lone = len(plotter.axes) == 1 and not picture.setup.marks.starting
    for axis, (start, end) in zip(plotter.axes, across, strict=False):
        locked = axis.name in picture.setup.marks.locked
        if not 0 <= axis.share(float(design[axis.name])) <= 1 or not (locked or lone):
            continue
        if locked:
            plotter.painter.setPen(QPen(colour(theme.lock, 45), 7))
            plotter.painter.drawLine(start, end)
        plotter.painter.setPen(QPen(QColor(theme.lock if locked else theme.accent), 1.2, Qt.PenStyle.DashLine))
        plotter.painter.drawLine(start, end)
        if locked:
            places = [start + (end - start) * share for share in (0.0, 1.0, 0.2, 0.8, 0.35, 0.65)]
            words = f"{picture.setup.study.label(axis.name)} locked at {shown(axis.variable, design[axis.name])}"
            plotter.tag(words, theme.lock, places, lock=True, filled=True)


def paint_arrows(plotter: Plotter, picture: Picture) -> None:
    """Of the gradients that point the same way, only the longest is drawn: following it mends the others too."""
    longest: dict[tuple[int, ...], tuple[float, Arrow]] = {}
    for arrow in picture.setup.marks.arrows:
        first, last = picture.on_axes(arrow.start), picture.on_axes(arrow.end)
        way = tuple((last[name] > first[name]) - (last[name] < first[name]) for name in first)
        length = (plotter.point(last) - plotter.point(first)).manhattanLength()
        if any(way) and length >= longest.get(way, (0.0,))[0]:
            longest[way] = (length, arrow)
    for _, arrow in longest.values():
        start = handle_at(plotter, picture.on_axes(arrow.start))
        end = plotter.inside(plotter.point(picture.on_axes(arrow.end)))
        if (length := math.hypot((end - start).x(), (end - start).y())) > HANDLE + 4:
            plotter.arrow(start + (end - start) * ((HANDLE + 2) / length), end, plotter.theme.accent)
        if start.x() == end.x() or start.y() == end.y():
            plotter.taken.append(QRectF(start, end).normalized().adjusted(-2, -2, 2, 2))
        if arrow.text:
            places = [start + (end - start) * share for share in (0.5, 0.75, 0.25, 1)]
            plotter.tag(arrow.text, plotter.theme.accent, places, beside=6)


def _paint_design(plotter: Plotter, picture: Picture, design: Design) -> None:
    painter, theme = plotter.painter, plotter.theme
    at, true = handle_at(plotter, design), plotter.point(design)
    locked = picture.setup.marks.locked.issuperset(set(design) & set(picture.setup.study.variables))
    ink = theme.lock if locked else theme.accent
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(ink, 50))
    painter.drawEllipse(at, HANDLE + 4, HANDLE + 4)
    painter.setPen(QPen(QColor(theme.surface), 2))
    painter.setBrush(QColor(ink))
    if away := at != true:
        way = (true - at) / math.hypot((true - at).x(), (true - at).y())
        side = QPointF(-way.y(), way.x()) * 8
        painter.drawPolygon(QPolygonF([at + way * 12, at - way * 8 + side, at - way * 4, at - way * 8 - side]))
    else:
        painter.drawEllipse(at, HANDLE, HANDLE)
    words = ", ".join(shown(axis.variable, design[axis.name]) for axis in plotter.axes)
    words = "Start: " * picture.setup.marks.starting + words
    plotter.tag(f"{words} (out of view)" if away else words, theme.text, [at], beside=14)
