"""Paint one frame: the heading and key above the plot, its layers in order, and the read-out."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen

from workbench.gui.plot.content.drawing import Line
from workbench.gui.plot.content.plot_setup import VALUES_IN_CAPTION
from workbench.gui.plot.layers.backdrop import KeptBackdrop, paint_backdrop
from workbench.gui.plot.layers.paint_bands import LANE, paint_bands
from workbench.gui.plot.layers.paint_gap import paint_plane_gap
from workbench.gui.plot.layers.paint_gauges import paint_inset
from workbench.gui.plot.layers.paint_marks import paint_arrows, paint_marks, reserve
from workbench.gui.plot.layers.paint_plane import label_boundaries, label_moved
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.plotter import RIGHT, Plotter, brushes_of, sampled_brush, text_width
from workbench.gui.theme import colour
from workbench.solver.regions.areas import EXCLUDED, FEASIBLE, FORMULAS_PASS, STATE_NAMES, UNDECIDED
from workbench.study.model import Design

_LINE, _KEY = 18.0, 300.0


def paint_picture(
    plotter: Plotter,
    picture: Picture,
    design: Design | None,
    dragging: bool,
    width: float,
    kept: KeptBackdrop | None = None,
) -> None:
    painter, drawing, theme = plotter.painter, picture.drawing, plotter.theme
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    plotter.lane = plotter.rect.bottom() - LANE
    painter.save()
    painter.setClipRect(plotter.rect)
    reserve(plotter, picture, design)
    left_out = 0
    if drawing and len(plotter.axes) == 1:
        left_out = paint_bands(plotter, picture, drawing)
    elif drawing:
        (kept.paint if kept else paint_backdrop)(plotter, picture, drawing)
        paint_plane_gap(plotter, picture)
    if drawing and not picture.preview:
        paint_inset(plotter, picture.setup.study, drawing.failures)
    painter.setClipRect(plotter.rect.adjusted(-9, -9, 9, 9))
    paint_marks(plotter, picture, design)
    if len(plotter.axes) > 1:
        label_moved(plotter, picture)
        left_out = label_boundaries(plotter, picture)
    if not dragging:
        paint_arrows(plotter, picture)
    painter.restore()
    plotter.paint_tags()
    painter.setPen(QPen(QColor(theme.border_strong), 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(plotter.rect)
    _paint_header(plotter, picture, left_out, width)


def paint_key(plotter: Plotter, start: QPointF, entries: Sequence[tuple[str, Sequence[QBrush]]]) -> float:
    """Swatches and their names in a row. Returns where the row ends."""
    x = start.x()
    for name, brushes in entries:
        swatch = QPainterPath()
        swatch.addRect(QRectF(round(x) + 0.5, start.y() + 3.5, 16, 11))
        plotter.fill(swatch, brushes)
        plotter.painter.strokePath(swatch, QPen(QColor(plotter.theme.border_strong), 1))
        x += 21 + plotter.write(QRectF(x + 21, start.y(), 200, _LINE), name, plotter.theme.muted) + 12
    return x


def state_key(plotter: Plotter, simulated: bool) -> list[tuple[str, Sequence[QBrush]]]:
    states = (FORMULAS_PASS if simulated else FEASIBLE, EXCLUDED, UNDECIDED)
    return [(STATE_NAMES[state].capitalize(), brushes_of(plotter.theme, state)) for state in states]


def paint_read_out(plotter: Plotter, pointer: QPointF, lines: Sequence[Line], bounds: QRectF) -> None:
    width = min(max(text_width(text) for text, _ in lines) + 20, bounds.width() - 8)
    box = QRectF(pointer.x() + 16, pointer.y() + 16, width, len(lines) * _LINE + 12)
    if box.right() > bounds.right() - 4:
        box.moveLeft(max(4.0, pointer.x() - 16 - width))
    if box.bottom() > bounds.bottom() - 4:
        box.moveTop(max(4.0, pointer.y() - 16 - box.height()))
    plotter.painter.setPen(QPen(QColor(plotter.theme.border_strong), 1))
    plotter.painter.setBrush(QColor(plotter.theme.raised))
    plotter.painter.drawRoundedRect(box, 6, 6)
    for index, (text, tone) in enumerate(lines):
        plotter.write(
            QRectF(box.left() + 10, box.top() + 6 + index * _LINE, width - 18, _LINE), text, plotter.theme.ink(tone)
        )


def header_height(picture: Picture | None, width: float) -> float:
    """One line if there are no other values to list beside the key, otherwise two."""
    crowded = picture is None or picture.setup.off_axes or width < 560
    return 10 + _LINE * (2 if crowded else 1)


def _paint_header(plotter: Plotter, picture: Picture, left_out: int, width: float) -> None:
    theme, drawing = plotter.theme, picture.drawing
    kind, detail = picture.setup.heading()
    plotter.tips.append((QRectF(0, 0, width, _LINE + 2), f"{picture.preview_title}\n{kind} {detail}".strip()))
    for most in range(min(len(picture.setup.off_axes), VALUES_IN_CAPTION), 0, -1):
        if text_width(detail) + text_width(kind, True) + 38 > width:
            detail = picture.setup.heading(most - 1)[1]
    entries = state_key(plotter, bool(drawing and drawing.plane.subject.simulated))
    if picture.preview_title:
        others = f" · {kind}: {detail}" if picture.setup.off_axes else ""
        if picture.preview_cut and picture.preview_cut != picture.setup.cut():
            others = f" · opened in the slice at {picture.preview_cut} · the rest at {picture.setup.cut()}"
        kind, detail = "Preview", picture.preview_title + others
        entries.append(("Opened", [QBrush(colour(theme.accent, 110))]))
    if drawing is None or drawing.areas is None:
        entries[0] = ("Sampled", [sampled_brush(theme)])
    note = drawing.note(picture.setup.marks.conflicts) if drawing and not picture.preview_title else ""
    fuller = f"{note} No room to name {left_out} more.".strip()
    if left_out and drawing and drawing.areas and (not note or text_width(fuller) < width - _KEY):
        note = fuller
    line = QRectF(12, 2, width - 24, _LINE)
    if header_height(picture, width) > 2 * _LINE:
        end = paint_key(plotter, QPointF(12, 4 + _LINE), entries)
        beside_key = QRectF(end, 4 + _LINE, width - 12 - end, _LINE)
        spare = line.width() - text_width(kind, True) - text_width(detail) - 18
        above = beside_key.width() < text_width(note) and beside_key.width() < spare
        plotter.write(line.adjusted(line.width() - spare, 0, 0, 0) if above else beside_key, note, theme.muted, RIGHT)
    else:
        line.setRight(width - 6 - sum(33 + text_width(name) for name, _ in entries))
        paint_key(plotter, line.topRight(), entries)
        detail = " · ".join(filter(None, (detail, note)))
    used = plotter.write(line, kind, theme.accent if picture.preview_title else theme.text, bold=True)
    plotter.write(line.adjusted(used + 6, 0, -8, 0), detail, theme.warn if picture.setup.what_if else theme.muted)
