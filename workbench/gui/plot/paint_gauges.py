"""Paint a constraint that no axis shows as a gauge: its value beside what its limit allows."""

from __future__ import annotations

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from workbench.gui.plot.stage import RIGHT, Stage, brushes_of, ink_of, text_width
from workbench.gui.theme import colour
from workbench.solver.regions.areas import EXCLUDED
from workbench.study.findings import ConstraintFinding
from workbench.study.model import NOMINAL, Study

GAUGE = 40.0
"""The height of one."""
_MOST_INSET = 3


def paint_gauge(
    stage: Stage, study: Study, finding: ConstraintFinding, box: QRectF, conflict: Sequence[str] = ()
) -> None:
    theme, sides, name = stage.theme, finding.sides, finding.constraint
    ink, line = ink_of(theme, study, name, conflict), QRectF(box.left(), box.top(), box.width(), 18)
    words = sides.words() if sides else "is undefined" if finding.status == "error" else "fails"
    words += f" in {study.label(finding.scenario.case, 'cases')}" * (finding.scenario.case != NOMINAL)
    room = max(line.width() * 0.4, line.width() - text_width(words) - 12)
    used = stage.write(QRectF(line.left(), line.top(), room, 18), study.label(name, "constraints"), ink, bold=True)
    stage.write(line.adjusted(used + 12, 0, 0, 0), words, theme.bad, RIGHT)
    stage.tips.append((box, f"{name}\n{words}"))
    track = QRectF(box.left(), box.top() + 21, box.width(), min(box.height() - 28, 24))
    paint_track(stage, track)
    if sides is None or not math.isfinite(sides.left - sides.right):
        return
    low, high = min(sides.left, sides.right, 0), max(sides.left, sides.right, 0)
    pad = (high - low) / 6 or 1
    low, high = low - pad * (low < 0 or min(sides.left, sides.right) <= 0), high + pad
    value, limit = (track.left() + track.width() * (at - low) / (high - low) for at in (sides.left, sides.right))
    far = limit if sides.relation == "==" else track.left() if "<" in sides.relation else track.right()
    paint_bar(stage, track, limit, far, ink)
    stage.painter.setPen(QPen(QColor(theme.surface), 1.5))
    stage.painter.setBrush(QColor(theme.bad))
    stage.painter.drawEllipse(QPointF(value, track.center().y()), 5.5, 5.5)


def paint_inset(stage: Stage, study: Study, findings: Sequence[ConstraintFinding]) -> None:
    """A card in a corner of the plot, for the constraints that fail all over a slice."""
    rect, theme = stage.rect, stage.theme
    shown = findings[: min(_MOST_INSET, int((rect.height() / 2 - 30) // GAUGE))] if rect.height() > 140 else ()
    if not shown:
        return
    width, height = min(rect.width() - 16, 380), 30 + GAUGE * len(shown)
    corners = [
        QRectF(x, y, width, height)
        for y in (rect.top() + 8, rect.bottom() - 8 - height)
        for x in (rect.right() - 8 - width, rect.left() + 8)
    ]
    card = next((each for each in corners if not any(map(each.intersects, stage.taken))), corners[0])
    stage.taken.append(card)
    stage.painter.setPen(QPen(QColor(theme.border_strong), 1))
    stage.painter.setBrush(QColor(theme.surface))
    stage.painter.drawRoundedRect(card, 6, 6)
    some = f" ({len(shown)} of {len(findings)})" * (len(shown) < len(findings))
    heading = QRectF(card.left() + 10, card.top() + 5, width - 20, 18)
    stage.write(heading, f"Failing whatever these axes' values{some}", theme.muted)
    for index, finding in enumerate(shown):
        paint_gauge(stage, study, finding, QRectF(heading.left(), card.top() + 26 + GAUGE * index, width - 20, GAUGE))


def paint_track(stage: Stage, track: QRectF) -> None:
    """Ground that is ruled out, on which a bar is then laid."""
    path = QPainterPath()
    path.addRect(track)
    stage.fill(path, brushes_of(stage.theme, EXCLUDED))
    stage.painter.strokePath(path, QPen(QColor(stage.theme.border_strong), 1))


def paint_bar(stage: Stage, track: QRectF, end: float, far: float, ink: str, dashed: bool = False) -> None:
    """What a constraint allows, from its `end` to `far`, both in pixels."""
    near, far = (min(max(x, track.left()), track.right()) for x in (end, far))
    bar = QRectF(QPointF(near, track.top()), QPointF(far, track.bottom())).normalized()
    stage.painter.fillRect(bar, QColor(stage.theme.surface))
    stage.painter.setPen(QPen(QColor(ink), 1, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    stage.painter.setBrush(colour(ink, 60 if dashed else 130))
    stage.painter.drawRect(bar)
    if near == end:
        stage.painter.setPen(QPen(QColor(ink), 2.5))
        stage.painter.drawLine(QPointF(end, track.top() - 3), QPointF(end, track.bottom() + 3))
