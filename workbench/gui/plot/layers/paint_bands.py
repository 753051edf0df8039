"""Paint a one-axis plot: a row for each constraint's band, one for all of them together, and the gap."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from workbench.formulas.decimals import show, show_exact
from workbench.gui.plot.content.drawing import Drawing
from workbench.gui.plot.layers.paint_gap import gap_words, paint_dimension
from workbench.gui.plot.layers.paint_plane import paint_areas, paint_preview
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.plotter import Plotter, brushes_of
from workbench.gui.theme import colour
from workbench.solver.regions.areas import EXCLUDED
from workbench.solver.regions.bands import BandGap, ConstraintBand

LANE = 17.0
"""The height of the designs' lane above the axis."""
_HEAD = 30.0
_FOOT = 30.0
_LEAST_ROW = 38.0
_MOST_ROW = 104.0


def paint_bands(plotter: Plotter, picture: Picture, drawing: Drawing) -> int:
    """Returns how many constraints found no room."""
    if drawing.bands is None:
        return 0
    rect = plotter.rect
    bands = {band.constraint: band for band in sorted(drawing.bands.bands, key=lambda band: not band.ends)}
    gap = _gap(picture, drawing.bands.gap)
    head = _HEAD if gap else 4.0
    room = rect.height() - head - _FOOT
    # Short of room, the row for all constraints goes before either side of a gap does.
    fitting = max(2, int(room / _LEAST_ROW))
    kept = set(picture.by_importance(bands)[: max(2, fitting - 1)])
    rows = [band for band in drawing.bands.bands if band.constraint in kept]
    count = min(fitting, len(rows) + 1)
    room -= min(max(room - count * 50, 0), 28)
    height = min(_MOST_ROW, room / count)
    top = rect.top() + head + (room - height * count) / 2
    thickness = max(6.0, min(28.0, height - 25))
    bottoms = [top + (index + 0.5) * height + thickness / 2 + 12 for index in range(count)]
    strips = [(bottom - thickness, bottom) for bottom in bottoms]
    if gap:
        low, high, words = gap
        level = max(strips[0][0] - 36, rect.top() + _HEAD)
        closed = "Gap closed" if picture.preview_design else "This gap closes"
        words, ink = (closed, plotter.theme.good) if picture.opens else (words, plotter.theme.bad)
        paint_dimension(plotter, (plotter.x(low), plotter.x(high)), level, words, ink)
    for band, strip in zip(rows, strips, strict=False):
        _paint_row(plotter, picture, band, strip)
    if count == len(rows):
        return len(bands) - len(rows)
    paint_areas(plotter, drawing, strips[-1])
    if picture.preview:
        paint_preview(plotter, picture.preview, strips[-1])
    if not plotter.axes[0].variable.discrete:
        _frame(plotter, strips[-1])
    _name(plotter, "All constraints shown" if picture.setup.only else "All constraints", plotter.theme.text, strips[-1])
    return len(bands) - len(rows)


def _paint_row(plotter: Plotter, picture: Picture, band: ConstraintBand, strip: tuple[float, float]) -> None:
    painter, name, axis = plotter.painter, band.constraint, plotter.axes[0]
    ink, (top, bottom) = picture.ink(plotter.theme, name), strip
    track = QPainterPath()
    track.addRect(_track(plotter, strip))
    plotter.fill(track, brushes_of(plotter.theme, EXCLUDED))
    _frame(plotter, strip)
    if picture.preview and picture.preview.bands:
        # A constraint that the preview lacks is waived.
        after = next((each.stretches for each in picture.preview.bands.bands if each.constraint == name), None)
        painter.setPen(QPen(QColor(plotter.theme.accent), 1, Qt.PenStyle.DashLine))
        painter.setBrush(colour(plotter.theme.accent, 60))
        for low, high in ((axis.low, axis.high),) if after is None else after:
            painter.drawRect(QRectF(QPointF(plotter.x(low), top), QPointF(plotter.x(high), bottom)))
    gap = picture.setup.gap
    stated = {each.caps: each for each in (gap.first, gap.second) if each.constraints == (name,)} if gap else {}
    for low, high in band.stretches:
        bar = QRectF(QPointF(plotter.x(low), top), QPointF(plotter.x(high), bottom))
        painter.fillRect(bar, QColor(plotter.theme.surface))
        painter.setPen(QPen(QColor(ink), 2.5 if name == picture.selection else 1))
        painter.setBrush(colour(ink, 45 if picture.is_advisory(name) else 130))
        painter.drawRect(bar)
    _name(
        plotter,
        picture.label(name) + " (advisory)" * picture.is_advisory(name),
        ink,
        strip,
        picture.selection == name,
        name in picture.setup.marks.held,
    )
    plotter.lines[name] = []
    for end in band.ends:
        x = float(plotter.x(end.position))
        plotter.lines[name].append(np.array([[x, top - 4], [x, bottom + 4]]))
        painter.setPen(QPen(QColor(ink), 2.5))
        painter.drawLine(QPointF(x, top - 4), QPointF(x, bottom + 4))
        if end.point and end.upper:
            continue
        words = f"{end.words} {show_exact(end.value, axis.variable.unit)}"
        if end.upper in stated and end is band.ends[-end.upper] and not axis.variable.discrete:
            words = stated[end.upper].words
        inward = -1 if end.upper else 1
        reach = plotter.tag_size(words).width() / 2 + 6
        places = [QPointF(x + way * reach, y) for y in ((top + bottom) / 2, top - 13) for way in (inward, -inward)]
        plotter.tag(words, ink, places)


def _gap(picture: Picture, own: BandGap | None) -> tuple[float, float, str] | None:
    """The ends and the words of the stated gap or, where no conflict is on show, of the bands' own."""
    setup = picture.setup
    if stated := setup.gap:
        low, high = sorted((float(stated.first.value), float(stated.second.value)))
        return low, high, gap_words(stated)
    if own is None or (setup.marks.conflict and not setup.what_if and (setup.marks.gap or setup.off_axes)):
        return None
    width, unit = own.above.value - own.below.value, setup.study.unit_of(setup.axes[0]).difference
    return own.below.position, own.above.position, f"Gap of {show(width, unit)}" if width else "The limits touch"


def _track(plotter: Plotter, strip: tuple[float, float]) -> QRectF:
    ticks = plotter.axes[0].samples(2)
    return QRectF(QPointF(plotter.x(ticks[0]), strip[0]), QPointF(plotter.x(ticks[1]), strip[1]))


def _frame(plotter: Plotter, strip: tuple[float, float]) -> None:
    plotter.painter.setPen(QPen(QColor(plotter.theme.border_strong), 1))
    plotter.painter.setBrush(Qt.BrushStyle.NoBrush)
    plotter.painter.drawRect(_track(plotter, strip))


def _name(
    plotter: Plotter, text: str, ink: str, strip: tuple[float, float], selected: bool = False, held: bool = False
) -> None:
    rect = plotter.rect
    places = [QPointF(x, strip[0] - 13) for x in (rect.left(), rect.right(), rect.center().x())]
    plotter.tag(text, ink, places, lock=held, filled=selected, plain=not selected)
