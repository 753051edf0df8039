"""Paint a two-axis plot: its areas, and each boundary with ticks on the side where it fails."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPen

from workbench.formulas.arrays import Array
from workbench.gui.plot.drawing import Drawing
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.stage import Stage, brushes_of, path_of, sampled_brush
from workbench.gui.theme import colour
from workbench.solver.regions.areas import FEASIBLE

_TICK_SPACING = 9.0
_LABEL_SHARES = (0.78, 0.22, 0.88, 0.12, 0.66, 0.34, 0.5, 0.95, 0.05, 0.58, 0.42, 0.72, 0.28)


def paint_areas(stage: Stage, drawing: Drawing, strip: tuple[float, float] | None = None) -> None:
    for state, rectangles in drawing.rectangles.items():
        if len(rectangles):
            stage.fill(boxes := stage.boxes(rectangles, strip), brushes_of(stage.theme, state))
            if strip and stage.axes[0].variable.discrete and len(rectangles) < 80:
                stage.painter.strokePath(boxes, QPen(QColor(stage.theme.faint), 1))
    if drawing.areas is None and drawing.sketch and not any(axis.variable.discrete for axis in stage.axes):
        stage.fill(path_of(map(stage.pixels, drawing.sketch.outline)), [sampled_brush(stage.theme)])


def paint_preview(stage: Stage, preview: Drawing, strip: tuple[float, float] | None = None) -> None:
    if len(opened := preview.rectangles.get(FEASIBLE, np.empty(0))):
        stage.fill(stage.boxes(opened, strip), [QBrush(colour(stage.theme.accent, 110))])
    if preview.sketch:
        pen = QPen(QColor(stage.theme.accent), 1.6, Qt.PenStyle.DashLine)
        stage.painter.strokePath(path_of(map(stage.pixels, preview.sketch.outline)), pen)


def paint_boundaries(stage: Stage, picture: Picture, drawing: Drawing, ticks: bool = True) -> None:
    boundaries = drawing.sketch.boundaries if drawing.sketch else {}
    for name in reversed(picture.by_importance(boundaries)):
        lines = stage.lines[name] = [stage.pixels(line) for line in boundaries[name]]
        faded = picture.selection in boundaries and name != picture.selection
        ink = colour(picture.ink(stage.theme, name), 110 if faded else 255)
        width = 3.2 if name == picture.selection else 2.0 if ticks else 1.2
        stage.painter.strokePath(path_of(lines), QPen(ink, width, c=Qt.PenCapStyle.FlatCap))
        if ticks and drawing.areas is not None and len(lines) < 40:
            for line in lines:
                stage.painter.strokePath(_ticks(line), QPen(ink, 1))


def label_boundaries(stage: Stage, picture: Picture) -> int:
    """Name each boundary where the label hides least of the others, and return how many found no room."""
    rect, unlabelled = stage.rect, 0
    centre, half = np.array([rect.center().x(), rect.center().y()]), np.array([rect.width(), rect.height()]) / 2
    visible: dict[str, list[Array]] = {}
    for name, lines in stage.lines.items():
        inside = (line[(np.abs(line - centre) < half + 1).all(axis=1)] for line in lines)
        if longest := sorted((line for line in inside if len(line) > 1), key=len, reverse=True)[:3]:
            visible[name] = longest
    # A draft goes without the search for the clearest place.
    settled = picture.drawing is not None and picture.drawing.areas is not None
    dots = {name: _along(lines[0], np.linspace(0, 1, 50), True) for name, lines in visible.items() if settled}
    for name in picture.by_importance(visible):
        held, ink = name in picture.outlook.marks.held, picture.ink(stage.theme, name)
        anchors = np.vstack([_along(line, _LABEL_SHARES, shares=True) for line in visible[name]])
        if others := [each for other, each in dots.items() if other != name][:30]:
            size = stage.tag_size(name, held)
            reach = np.array([size.width(), size.height()]) / 2 + 4
            centres = np.clip(anchors, centre - half + reach, centre + half - reach)
            near = np.abs(centres[:, None] - np.vstack(others)) < reach
            anchors = anchors[(near[..., 0] & near[..., 1]).sum(axis=1).argsort(kind="stable")]
        filled = name == picture.selection
        unlabelled += not any(stage.tag(name, ink, anchors, beside=gap, lock=held, filled=filled) for gap in (0, 3))
    return unlabelled


def _along(line: Array, places: Sequence[float] | Array, shares: bool = False) -> Array:
    lengths = np.zeros(len(line))
    np.hypot(*(line[1:] - line[:-1]).T).cumsum(out=lengths[1:])
    wanted = np.asarray(places) * (lengths[-1] if shares else 1)
    return np.column_stack([np.interp(wanted, lengths, line[:, 0]), np.interp(wanted, lengths, line[:, 1])])


def _ticks(line: Array) -> QPainterPath:
    length = min(float(np.hypot(*np.diff(line, axis=0).T).sum()), 2e4)
    places = np.arange(_TICK_SPACING / 2, length, _TICK_SPACING)
    roots, further = _along(line, np.concatenate([places, places + 1])).reshape(2, -1, 2)
    ahead = further - roots
    ahead /= np.maximum(np.hypot(*ahead.T), 1e-9)[:, None]
    # The constraint holds to the left of its line, and the screen's y runs downwards.
    tips = roots + 6 * np.column_stack([-ahead[:, 1], ahead[:, 0]]) - 4 * ahead
    pairs = np.stack([roots, tips], axis=1).reshape(-1, 2)
    return QPainterPath(pg.arrayToQPath(pairs[:, 0], pairs[:, 1], "pairs", False))
