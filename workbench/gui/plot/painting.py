"""Paint one frame: the heading and key above the plot, its layers in order, and the read-out."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen

from workbench.gui.plot.backdrop import KeptBackdrop, paint_backdrop
from workbench.gui.plot.drawing import Line
from workbench.gui.plot.outlook import VALUES_IN_CAPTION
from workbench.gui.plot.paint_bands import LANE, paint_bands
from workbench.gui.plot.paint_gap import paint_plane_gap
from workbench.gui.plot.paint_gauges import paint_inset
from workbench.gui.plot.paint_marks import paint_arrows, paint_marks, reserve
from workbench.gui.plot.paint_plane import label_boundaries
from workbench.gui.plot.picture import Picture
from workbench.gui.plot.stage import RIGHT, Stage, brushes_of, sampled_brush, text_width
from workbench.gui.theme import colour
from workbench.solver.regions.areas import STATE_NAMES
from workbench.study.model import Design

_LINE = 18.0


def paint_picture(
    stage: Stage,
    picture: Picture,
    design: Design | None,
    dragging: bool,
    width: float,
    kept: KeptBackdrop | None = None,
) -> None:
    painter, drawing, theme = stage.painter, picture.drawing, stage.theme
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    stage.lane = stage.rect.bottom() - LANE
    painter.save()
    painter.setClipRect(stage.rect)
    reserve(stage, picture, design)
    left_out = 0
    if drawing and len(stage.axes) == 1:
        left_out = paint_bands(stage, picture, drawing)
    elif drawing:
        (kept.paint if kept else paint_backdrop)(stage, picture, drawing)
        paint_plane_gap(stage, picture)
    if drawing and not picture.preview:
        paint_inset(stage, picture.outlook.study, drawing.failures)
    painter.setClipRect(stage.rect.adjusted(-9, -9, 9, 9))
    paint_marks(stage, picture, design)
    if len(stage.axes) > 1:
        left_out = label_boundaries(stage, picture)
    if not dragging:
        paint_arrows(stage, picture)
    painter.restore()
    stage.paint_tags()
    painter.setPen(QPen(QColor(theme.border_strong), 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(stage.rect)
    _paint_header(stage, picture, left_out, width)


def paint_key(stage: Stage, start: QPointF, entries: Sequence[tuple[str, Sequence[QBrush]]]) -> float:
    """Swatches and their names in a row. Returns where the row ends."""
    x = start.x()
    for name, brushes in entries:
        swatch = QPainterPath()
        swatch.addRect(QRectF(round(x) + 0.5, start.y() + 3.5, 16, 11))
        stage.fill(swatch, brushes)
        stage.painter.strokePath(swatch, QPen(QColor(stage.theme.border_strong), 1))
        x += 21 + stage.write(QRectF(x + 21, start.y(), 200, _LINE), name, stage.theme.muted) + 12
    return x


def state_key(stage: Stage) -> list[tuple[str, Sequence[QBrush]]]:
    return [(name.capitalize(), brushes_of(stage.theme, state)) for state, name in STATE_NAMES.items()]


def paint_read_out(stage: Stage, pointer: QPointF, lines: Sequence[Line], bounds: QRectF) -> None:
    width = min(max(text_width(text) for text, _ in lines) + 20, bounds.width() - 8)
    box = QRectF(pointer.x() + 16, pointer.y() + 16, width, len(lines) * _LINE + 12)
    if box.right() > bounds.right() - 4:
        box.moveLeft(max(4.0, pointer.x() - 16 - width))
    if box.bottom() > bounds.bottom() - 4:
        box.moveTop(max(4.0, pointer.y() - 16 - box.height()))
    stage.painter.setPen(QPen(QColor(stage.theme.border_strong), 1))
    stage.painter.setBrush(QColor(stage.theme.raised))
    stage.painter.drawRoundedRect(box, 6, 6)
    for index, (text, tone) in enumerate(lines):
        stage.write(
            QRectF(box.left() + 10, box.top() + 6 + index * _LINE, width - 18, _LINE), text, stage.theme.ink(tone)
        )


def header_height(picture: Picture | None, width: float) -> float:
    """One line if there are no other values to list beside the key, otherwise two."""
    crowded = picture is None or picture.outlook.off_axes or width < 560
    return 10 + _LINE * (2 if crowded else 1)


def _paint_header(stage: Stage, picture: Picture, left_out: int, width: float) -> None:
    theme, drawing = stage.theme, picture.drawing
    kind, detail = picture.outlook.heading()
    stage.tips.append((QRectF(0, 0, width, _LINE + 2), f"{picture.preview_title}\n{kind} {detail}".strip()))
    for most in range(min(len(picture.outlook.off_axes), VALUES_IN_CAPTION), 0, -1):
        if text_width(detail) + text_width(kind, True) + 38 > width:
            detail = picture.outlook.heading(most - 1)[1]
    entries = state_key(stage)
    if picture.preview_title:
        others = f" · {kind}: {detail}" if picture.outlook.off_axes else ""
        if picture.preview_cut and picture.preview_cut != picture.outlook.cut():
            others = f" · opened in the slice at {picture.preview_cut} · the rest at {picture.outlook.cut()}"
        kind, detail = "Preview", picture.preview_title + others
        entries.append(("Opened", [QBrush(colour(theme.accent, 110))]))
    if drawing is None or drawing.areas is None:
        entries[0] = ("Sampled", [sampled_brush(theme)])
    note = drawing.note(picture.outlook.marks.conflicts) if drawing and not picture.preview_title else ""
    note = " ".join(
        filter(None, (note, f"No room to name {left_out} more." if left_out and drawing and drawing.areas else ""))
    )
    line = QRectF(12, 2, width - 24, _LINE)
    if header_height(picture, width) > 2 * _LINE:
        end = paint_key(stage, QPointF(12, 4 + _LINE), entries)
        beside_key = QRectF(end, 4 + _LINE, width - 12 - end, _LINE)
        spare = line.width() - text_width(kind, True) - text_width(detail) - 18
        above = beside_key.width() < text_width(note) and beside_key.width() < spare
        stage.write(line.adjusted(line.width() - spare, 0, 0, 0) if above else beside_key, note, theme.muted, RIGHT)
    else:
        line.setRight(width - 6 - sum(33 + text_width(name) for name, _ in entries))
        paint_key(stage, line.topRight(), entries)
        detail = " · ".join(filter(None, (detail, note)))
    used = stage.write(line, kind, theme.accent if picture.preview_title else theme.text, bold=True)
    stage.write(line.adjusted(used + 6, 0, -8, 0), detail, theme.warn if picture.outlook.what_if else theme.muted)
