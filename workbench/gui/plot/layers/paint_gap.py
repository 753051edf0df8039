"""Dimension a gap, as on a drawing."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from workbench.gui.plot.picture import Picture
from workbench.gui.plot.plotter import Plotter
from workbench.gui.theme import colour
from workbench.negotiation.menu import Gap
from workbench.wording import capitalised


def gap_words(gap: Gap) -> str:
    return capitalised(gap.size.removeprefix("a "))


def paint_dimension(plotter: Plotter, ends: tuple[float, float], level: float, words: str, ink: str = "") -> None:
    """Across the plot between two pixels, with lines down to its foot."""
    painter, ink = plotter.painter, ink or plotter.theme.bad
    painter.fillRect(QRectF(QPointF(ends[0], level), QPointF(ends[1], plotter.rect.bottom())), colour(ink, 22))
    middle = QPointF(sum(ends) / 2, level)
    for x in ends:
        painter.setPen(QPen(QColor(ink), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(x, level - 5), QPointF(x, plotter.rect.bottom()))
        plotter.arrow(middle, QPointF(x, level), ink, 1.6)
    plotter.tag(words, ink, [middle - QPointF(0, 16)], filled=True)


def paint_plane_gap(plotter: Plotter, picture: Picture) -> None:
    """On two axes: the band that neither side allows, measured where the sides come closest."""
    if (gap := picture.setup.gap) is None or picture.drawing is None:
        return
    painter, rect, upright = plotter.painter, plotter.rect, gap.subject == plotter.axes[1].name
    levels = [float((plotter.y if upright else plotter.x)(float(each.value))) for each in (gap.first, gap.second)]
    first, last = (rect.left(), rect.right()) if upright else (rect.top(), rect.bottom())

    def point(along: float, level: float) -> QPointF:
        return QPointF(along, level) if upright else QPointF(level, along)

    place = _closest(plotter, gap, levels[1], upright)
    place = (first + last) / 2 if place is None else min(max(place, first + 12), last - 12)
    previewing = picture.preview is not None
    ink = plotter.theme.muted if previewing else plotter.theme.bad
    painter.fillRect(QRectF(point(first, levels[0]), point(last, levels[1])).normalized(), colour(ink, 22))
    middle = point(place, sum(levels) / 2)
    for level in levels:
        painter.setPen(QPen(QColor(ink), 1, Qt.PenStyle.DashLine))
        painter.drawLine(point(first, level), point(last, level))
        if not previewing:
            plotter.arrow(middle, point(place, level), ink, 1.8)
    if picture.opens and picture.preview_design:
        at = plotter.point(picture.on_axes(picture.preview_design))
        plotter.tag("Gap closed", plotter.theme.good, [at], beside=14, filled=True)
    if previewing or not rect.contains(middle):
        return
    plotter.taken.append(QRectF(point(place - 4, levels[0]), point(place + 4, levels[1])).normalized())
    size = plotter.tag_size(gap_words(gap))
    reach = (size.width() if upright else size.height()) / 2 + 9
    points = np.vstack([np.empty((0, 2)), *(line for lines in plotter.lines.values() for line in lines)])

    def hidden(at: QPointF) -> int:
        return int((np.abs(points - (at.x(), at.y())) < (size.width() / 2, size.height())).all(axis=1).sum())

    beside = sorted((point(place + way * reach, sum(levels) / 2) for way in (1, -1)), key=hidden)
    further = [point(place + way * 2.5 * reach, sum(levels) / 2) for way in (1, -1)]
    plotter.tag(gap_words(gap), ink, [*beside, *further], filled=True)
    for demand, level, other in zip((gap.first, gap.second), levels, levels[::-1], strict=True):
        clear = (13 if upright else plotter.tag_size(demand.words).width() / 2 + 3) * (1 if level > other else -1)
        plotter.tag(demand.words, ink, [point(end, level + clear) for end in (first, last)], plain=True)


def _closest(plotter: Plotter, gap: Gap, level: float, upright: bool) -> float | None:
    """Where the second side's boundaries reach its demand, in pixels along the other axis."""
    places = []
    for name in gap.second.constraints:
        points = np.vstack([np.empty((0, 2)), *plotter.lines.get(name, ())])
        along, across = points.T if upright else points.T[::-1]
        if len(points) and np.ptp(across) > 2:
            index = int(np.abs(across - level).argmin())
            near = slice(max(index - 1, 0), index + 2)
            order = across[near].argsort()
            places.append(float(np.interp(level, across[near][order], along[near][order])))
    return float(np.median(places)) if places else None
