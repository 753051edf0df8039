"""Paint a constraint that no axis shows as a gauge: its value beside what its limit allows."""

from __future__ import annotations

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPen

from workbench.gui.plot.plotter import RIGHT, Plotter, brushes_of, ink_of, text_width
from workbench.gui.theme import colour
from workbench.solver.regions.areas import EXCLUDED
from workbench.study.findings import ConstraintFinding
from workbench.study.model import NOMINAL, Study

GAUGE = 40.0
"""The height of one."""
_MOST_INSET = 3


def paint_gauge(
    plotter: Plotter, study: Study, finding: ConstraintFinding, box: QRectF, conflict: Sequence[str] = ()
) -> None:
    theme, sides, name = plotter.theme, finding.sides, finding.constraint
    ink, line = ink_of(theme, study, name, conflict), QRectF(box.left(), box.top(), box.width(), 18)
    words = sides.words() if sides else "is undefined" if finding.status == "error" else "fails"
    words += f" in {study.label(finding.scenario.case, 'cases')}" * (finding.scenario.case != NOMINAL)
    room = max(line.width() * 0.4, line.width() - text_width(words) - 12)
    used = plotter.write(QRectF(line.left(), line.top(), room, 18), study.label(name, "constraints"), ink, bold=True)
    plotter.write(line.adjusted(used + 12, 0, 0, 0), words, theme.bad, RIGHT)
    plotter.tips.append((box, f"{name}\n{words}"))
    track = QRectF(box.left(), box.top() + 21, box.width(), min(box.height() - 28, 24))
    paint_track(plotter, track)
    if sides is None or not math.isfinite(sides.left - sides.right):
        return
    low, high = min(sides.left, sides.right, 0), max(sides.left, sides.right, 0)
    pad = (high - low) / 6 or 1
    low, high = low - pad * (low < 0 or min(sides.left, sides.right) <= 0), high + pad
    value, limit = (track.left() + track.width() * (at - low) / (high - low) for at in (sides.left, sides.right))
    far = limit if sides.relation == "==" else track.left() if "<" in sides.relation else track.right()
    paint_bar(plotter, track, limit, far, ink)
    plotter.painter.setPen(QPen(QColor(theme.surface), 1.5))
    plotter.painter.setBrush(QColor(theme.bad))
    plotter.painter.drawEllipse(QPointF(value, track.center().y()), 5.5, 5.5)


def paint_inset(plotter: Plotter, study: Study, findings: Sequence[ConstraintFinding]) -> None:
    """A card in a corner of the plot, for the constraints that fail all over a slice."""
    rect, theme = plotter.rect, plotter.theme
    shown = findings[: min(_MOST_INSET, int((rect.height() / 2 - 30) // GAUGE))] if rect.height() > 140 else ()
    if not shown:
        return
    width, height = min(rect.width() - 16, 380), 30 + GAUGE * len(shown)
    corners = [
        QRectF(x, y, width, height)
        for y in (rect.top() + 8, rect.bottom() - 8 - height)
        for x in (rect.right() - 8 - width, rect.left() + 8)
    ]
    card = next((each for each in corners if not any(map(each.intersects, plotter.taken))), corners[0])
    plotter.taken.append(card)
    plotter.painter.setPen(QPen(QColor(theme.border_strong), 1))
    plotter.painter.setBrush(QColor(theme.surface))
    plotter.painter.drawRoundedRect(card, 6, 6)
    some = f" ({len(shown)} of {len(findings)})" * (len(shown) < len(findings))
    heading = QRectF(card.left() + 10, card.top() + 5, width - 20, 18)
    plotter.write(heading, f"Failing whatever these axes' values{some}", theme.muted)
    for index, finding in enumerate(shown):
        paint_gauge(plotter, study, finding, QRectF(heading.left(), card.top() + 26 + GAUGE * index, width - 20, GAUGE))


def paint_track(plotter: Plotter, track: QRectF) -> None:
    """Ground that is ruled out, on which a bar is then laid."""
    path = QPainterPath()
    path.addRect(track)
    plotter.fill(path, brushes_of(plotter.theme, EXCLUDED))
    plotter.painter.strokePath(path, QPen(QColor(plotter.theme.border_strong), 1))


def paint_bar(plotter: Plotter, track: QRectF, end: float, far: float, ink: str, dashed: bool = False) -> None:
    """What a constraint allows, from its `end` to `far`, both in pixels."""
    near, far = (min(max(x, track.left()), track.right()) for x in (end, far))
    bar = QRectF(QPointF(near, track.top()), QPointF(far, track.bottom())).normalized()
    plotter.painter.fillRect(bar, QColor(plotter.theme.surface))
    plotter.painter.setPen(QPen(QColor(ink), 1, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    plotter.painter.setBrush(colour(ink, 60 if dashed else 130))
    plotter.painter.drawRect(bar)
    if near == end:
        plotter.painter.setPen(QPen(QColor(ink), 2.5))
        plotter.painter.drawLine(QPointF(end, track.top() - 3), QPointF(end, track.bottom() + 3))
