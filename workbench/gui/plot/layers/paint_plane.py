"""Paint a two-axis plot: its areas, and each boundary with ticks on the side where it fails."""

from __future__ import annotations

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPen

from workbench.formulas.floats.arrays import Array
from workbench.gui.plot.content.drawing import Drawing
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.plotter import Plotter, brushes_of, path_of, sampled_brush
from workbench.gui.theme import colour
from workbench.solver.regions.areas import FEASIBLE

_TICK_SPACING = 9.0
_LABEL_SHARES = (0.78, 0.22, 0.88, 0.12, 0.66, 0.34, 0.5, 0.95, 0.05, 0.58, 0.42, 0.72, 0.28)
_DOTS, _MOST_AVOIDED = 50, 30
_MOST_CROWDED_OUT = 6
"""Once this many labels have found no room, the plot is taken to be full."""
_MOST_BOLD = 24
"""Further boundaries are hairlines, which are many times quicker to stroke."""
_SHARES = np.r_[_LABEL_SHARES, np.linspace(0, 1, _DOTS)]
"""Where a boundary's own label may go, then the dots along it that other labels try not to hide."""
_DRAFT_SHARES = _SHARES[:7]


def paint_areas(plotter: Plotter, drawing: Drawing, strip: tuple[float, float] | None = None) -> None:
    for state, rectangles in drawing.rectangles.items():
        if len(rectangles):
            plotter.fill(boxes := plotter.boxes(rectangles, strip), brushes_of(plotter.theme, state))
            if strip and plotter.axes[0].variable.discrete and len(rectangles) < 80:
                plotter.painter.strokePath(boxes, QPen(QColor(plotter.theme.faint), 1))
    if drawing.areas is None and drawing.sketch and not any(axis.variable.discrete for axis in plotter.axes):
        plotter.fill(path_of(map(plotter.pixels, drawing.sketch.outline)), [sampled_brush(plotter.theme)])


def paint_sides(plotter: Plotter, picture: Picture, drawing: Drawing) -> None:
    """Tint what each side of the gap allows. Like the boundaries it is sampled, so it takes their colours."""
    gap, holds, painter = picture.setup.gap, drawing.sketch.holds if drawing.sketch else {}, plotter.painter
    for names in (gap.first.constraints, gap.second.constraints) if gap else ():
        if names and all(name in holds for name in names):
            painter.save()
            for name in names:
                painter.setClipPath(path_of(plotter.thinned(holds[name])), Qt.ClipOperation.IntersectClip)
            painter.fillRect(plotter.rect, colour(picture.ink(plotter.theme, names[0]), 42))
            painter.restore()


def paint_preview(plotter: Plotter, preview: Drawing, strip: tuple[float, float] | None = None) -> None:
    if len(opened := preview.rectangles.get(FEASIBLE, np.empty(0))):
        plotter.fill(plotter.boxes(opened, strip), [QBrush(colour(plotter.theme.accent, 110))])
    if preview.sketch:
        pen = QPen(QColor(plotter.theme.accent), 1.6, Qt.PenStyle.DashLine)
        plotter.painter.strokePath(path_of(map(plotter.pixels, preview.sketch.outline)), pen)


def paint_moved(plotter: Plotter, picture: Picture) -> None:
    """Where a way out puts each boundary that it moves, whether or not that is far enough to open a region."""
    pen = QPen(QColor(plotter.theme.accent), 2, Qt.PenStyle.DashLine)
    for lines in picture.moved_boundaries().values():
        plotter.painter.strokePath(path_of(plotter.thinned(lines)), pen)


def label_moved(plotter: Plotter, picture: Picture) -> None:
    """A region that opens speaks for itself."""
    settled = picture.preview is not None and picture.preview.areas is not None
    for name, lines in picture.moved_boundaries().items() if settled and not picture.opens else ():
        if len(longest := max(plotter.thinned(lines), key=len)) > 1:
            anchors = _along(longest, _DRAFT_SHARES, shares=True)
            plotter.tag(f"{picture.label(name)}, moved", plotter.theme.accent, anchors, beside=3)


def paint_boundaries(plotter: Plotter, picture: Picture, drawing: Drawing, ticks: bool = True) -> None:
    boundaries = drawing.sketch.boundaries if drawing.sketch else {}
    names = picture.by_importance(boundaries)[::-1]
    pieces = iter(plotter.thinned([line for name in names for line in boundaries[name]]))
    for rank, name in enumerate(names, -len(names)):
        lines = plotter.lines[name] = [next(pieces) for _ in boundaries[name]]
        if rank < -_MOST_BOLD:
            plotter.painter.strokePath(path_of(lines), QPen(colour(picture.ink(plotter.theme, name), 110), 1))
            continue
        aside = picture.is_aside(name)
        faded = aside or (picture.selection in boundaries and name != picture.selection)
        ink = colour(picture.ink(plotter.theme, name), 110 if faded else 255)
        width = 3.2 if name == picture.selection else 2.0 if ticks and not aside else 1.2
        style = Qt.PenStyle.DashLine if picture.is_advisory(name) else Qt.PenStyle.SolidLine
        plotter.painter.strokePath(path_of(lines), QPen(ink, width, style, c=Qt.PenCapStyle.FlatCap))
        if ticks and not aside and drawing.areas is not None and len(lines) < 40:
            for line in lines:
                plotter.painter.strokePath(_ticks(line), QPen(ink, 1))


def label_boundaries(plotter: Plotter, picture: Picture) -> int:
    """Name each boundary where the label hides least of the others, and return how many found no room."""
    rect, unlabelled = plotter.rect, 0
    first, last = np.array([rect.left(), rect.top()]), np.array([rect.right(), rect.bottom()])
    # A draft goes without the search for the clearest place.
    settled = picture.drawing is not None and picture.drawing.areas is not None
    places: dict[str, list[Array]] = {}
    for name, lines in plotter.lines.items():
        inside = (line[((line > first - 1) & (line < last + 1)).all(axis=1)] for line in lines)
        if longest := sorted((line for line in inside if len(line) > 1), key=len, reverse=True)[:3]:
            places[name] = [
                _along(line, _SHARES, shares=True) if settled else _along(line, _DRAFT_SHARES, True) for line in longest
            ]
    names, count = picture.by_importance(places), len(_LABEL_SHARES)
    dots = np.vstack([np.empty((0, 2)), *(places[name][0][count:] for name in names[:_MOST_AVOIDED])]).T.copy()
    for index, name in enumerate(names):
        if unlabelled >= _MOST_CROWDED_OUT:
            return unlabelled + len(names) - index
        held, ink = name in picture.setup.marks.held, picture.ink(plotter.theme, name)
        anchors = np.concatenate([each[:count] for each in places[name]])
        if settled:
            size = plotter.tag_size(picture.label(name), held)
            reach = np.array([size.width(), size.height()]) / 2 + 4
            xs, ys = anchors.clip(first + reach, last - reach).T[..., None]
            hidden = (np.abs(xs - dots[0]) < reach[0]) & (np.abs(ys - dots[1]) < reach[1])
            hidden[:, index * _DOTS : (index + 1) * _DOTS] = False
            anchors = anchors[hidden.sum(axis=1).argsort(kind="stable")]
        filled = name == picture.selection
        unlabelled += not any(
            plotter.tag(picture.label(name), ink, anchors, beside=gap, lock=held, filled=filled)
            for gap in (0, 3)[: 1 + settled]
        )
    return unlabelled


def _along(line: Array, places: Array, shares: bool = False) -> Array:
    # As complex numbers, both coordinates take one call.
    points, lengths = line.view(np.complex128)[:, 0], np.zeros(len(line))
    np.abs(points[1:] - points[:-1]).cumsum(out=lengths[1:])
    return np.interp(places * lengths[-1] if shares else places, lengths, points).view(np.float64).reshape(-1, 2)


def _ticks(line: Array) -> QPainterPath:
    length = min(float(np.hypot(*(line[1:] - line[:-1]).T).sum()), 2e4)
    places = np.arange(_TICK_SPACING / 2, length, _TICK_SPACING)
    pairs = _along(line, (places[:, None] + (0, 1)).ravel()).view(np.complex128)[:, 0]
    ahead = pairs[1::2] - pairs[::2]
    # The constraint holds to the left of its line, and the screen's y runs downwards.
    pairs[1::2] = pairs[::2] + (6j - 4) * ahead / np.maximum(np.abs(ahead), 1e-9)
    return QPainterPath(pg.arrayToQPath(pairs.real, pairs.imag, "pairs", False))
