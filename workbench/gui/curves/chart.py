"""A chart of curves. Pointing at a dot reads it out, and a click or Enter chooses it."""

from __future__ import annotations

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.gui import theme
from workbench.gui.curves.figures import Box, CurveFigure, Dot
from workbench.gui.plot.axes import ticks_of
from workbench.gui.plot.layers.painting import paint_key, paint_read_out
from workbench.gui.plot.plotter import CENTRE, RIGHT, Plotter, brushes_of, text_width
from workbench.solver.regions.areas import EXCLUDED, UNDECIDED

_REACH = 14.0
_AREAS = {EXCLUDED: "No design", UNDECIDED: "Undecided"}
_STROKES = {"bound": "Not ruled out", "passing": "Present design passes", "failing": "Present design fails"}
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class CurveChart(QWidget):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.figure: CurveFigure | None = None
        self.pointed: Dot | None = None
        self.hint = ""
        """What choosing the dot that is pointed at would do."""
        self.setAccessibleName("Curve")
        self.setAccessibleDescription("Left and Right go from point to point, and Enter adopts one.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(280, 160)
        theme.on_change(self._redraw)

    def show_figure(self, figure: CurveFigure | None) -> None:
        self.figure = figure
        self._point(self.pointed if figure and self.pointed in figure.dots else None)

    def position_of(self, dot: Dot) -> QPointF:
        return _position(self._plotter(QPainter()), dot)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self._dot_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (dot := self._dot_at(event.position())) and dot.design:
            self.chosen.emit(dot)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first click has already chosen."""

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        dots, key = sorted(self.figure.dots, key=lambda dot: dot.x) if self.figure else [], Qt.Key(event.key())
        if key in _STEPS and dots:
            index = dots.index(self.pointed) + _STEPS[key] if self.pointed else min(_STEPS[key], 0)
            self._point(dots[index % len(dots)])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.pointed and self.pointed.design:
            self.chosen.emit(self.pointed)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.current().surface))
            if (figure := self.figure) is None:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            plotter = self._plotter(painter)
            _paint_axes(plotter, figure)
            _paint_curves(plotter, figure)
            _paint_marks(plotter, figure)
            _paint_key(plotter, figure)
            painter.setPen(QPen(QColor(plotter.theme.accent if self.hasFocus() else plotter.theme.border_strong), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(plotter.rect)
            for dot in figure.dots:
                _paint_dot(plotter, dot, dot is self.pointed)
            plotter.paint_tags()
            if pointed := self.pointed:
                hint = [(self.hint, "accent")] * bool(pointed.design and self.hint)
                paint_read_out(plotter, _position(plotter, pointed), [*pointed.words, *hint], QRectF(self.rect()))

    def _plotter(self, painter: QPainter) -> Plotter:
        assert self.figure
        height = max(self.height() - 76, 1)
        widest = max((text_width(text) for _, text in ticks_of(self.figure.axes[1], height, False)), default=0)
        left = 40 + 12 * math.ceil(widest / 12)
        area = QRectF(left + 0.5, 28.5, max(self.width() - left - 20, 1), height)
        return Plotter(painter, theme.current(), area, self.figure.axes)

    def _dot_at(self, pos: QPointF) -> Dot | None:
        if self.figure is None:
            return None
        plotter = self._plotter(QPainter())
        offsets = [(_position(plotter, dot) - pos, dot) for dot in self.figure.dots]
        near = [(distance, dot) for off, dot in offsets if (distance := math.hypot(off.x(), off.y())) <= _REACH]
        return min(near, key=lambda pair: pair[0])[1] if near else None

    def _point(self, dot: Dot | None) -> None:
        self.pointed = dot
        self.setCursor(Qt.CursorShape.PointingHandCursor if dot and dot.design else Qt.CursorShape.ArrowCursor)
        self.update()

    def _redraw(self) -> None:
        self.update()


def _position(plotter: Plotter, dot: Dot) -> QPointF:
    return QPointF(plotter.x(dot.x), plotter.rect.bottom() if dot.y is None else plotter.y(dot.y))


def _rect(plotter: Plotter, box: Box) -> QRectF:
    corners = QPointF(plotter.x(box[0]), plotter.y(box[3])), QPointF(plotter.x(box[1]), plotter.y(box[2]))
    return QRectF(*map(plotter.inside, corners))


def _paint_axes(plotter: Plotter, figure: CurveFigure) -> None:
    painter, rect, colours, grid = plotter.painter, plotter.rect, plotter.theme, QPen(QColor(plotter.theme.grid), 1)
    for value, text in ticks_of(figure.axes[0], rect.width(), across=True):
        painter.setPen(grid)
        painter.drawLine(QPointF(x := plotter.x(value), rect.top()), QPointF(x, rect.bottom()))
        plotter.write(QRectF(x - 80, rect.bottom() + 6, 160, 16), text, colours.muted, CENTRE)
    has_heights = figure.strokes or figure.present or any(dot.y is not None for dot in figure.dots)
    for value, text in ticks_of(figure.axes[1], rect.height(), across=False) if has_heights else ():
        painter.setPen(grid)
        painter.drawLine(QPointF(rect.left(), y := plotter.y(value)), QPointF(rect.right(), y))
        plotter.write(QRectF(20, y - 8, rect.left() - 27, 16), text, colours.muted, RIGHT)
    plotter.write(QRectF(rect.left(), rect.bottom() + 25, rect.width(), 18), figure.titles[0], colours.text, CENTRE)
    painter.save()
    painter.translate(10, rect.bottom())
    painter.rotate(-90)
    plotter.write(QRectF(0, 0, rect.height(), 16), figure.titles[1], colours.text, CENTRE)
    painter.restore()


def _paint_curves(plotter: Plotter, figure: CurveFigure) -> None:
    for state in _AREAS:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for box in [box for own, box in figure.areas if own == state]:
            path.addRect(_rect(plotter, box))
        plotter.fill(path, brushes_of(plotter.theme, state))
    for stroke in sorted(figure.strokes, key=lambda stroke: stroke.kind == "curve"):
        plotter.painter.setPen(_pen(plotter, stroke.kind))
        plotter.painter.drawLine(
            *(plotter.inside(QPointF(plotter.x(x), plotter.y(y))) for x, y in (stroke.start, stroke.end))
        )


def _pen(plotter: Plotter, kind: str) -> QPen:
    if kind == "curve":
        return QPen(QColor(plotter.theme.good), 2)
    if kind == "rough":
        return QPen(QColor(plotter.theme.good), 1.2, Qt.PenStyle.DashLine)
    if kind == "bound":
        return QPen(theme.colour(plotter.theme.warn, 110), 3, c=Qt.PenCapStyle.FlatCap)
    if kind == "passing":
        return QPen(QColor(plotter.theme.accent), 1.8)
    return QPen(QColor(plotter.theme.faint), 1.5, Qt.PenStyle.DotLine)


def _paint_marks(plotter: Plotter, figure: CurveFigure) -> None:
    painter, rect = plotter.painter, plotter.rect
    plotter.taken += [
        QRectF(_position(plotter, dot), _position(plotter, dot)).adjusted(-5, -5, 5, 5) for dot in figure.dots
    ]
    for value, words, tone in figure.rules:
        if rect.left() <= (x := plotter.x(value)) <= rect.right():
            painter.setPen(QPen(QColor(ink := plotter.theme.ink(tone)), 1.2, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(x, rect.top()), QPointF(x, rect.bottom()))
            plotter.tag(
                words, ink, [QPointF(x, rect.top() + share * rect.height()) for share in (0, 0.1, 0.9, 0.5, 0.3)]
            )
    if figure.present:
        at = QPointF(plotter.x(figure.present[0]), plotter.y(figure.present[1]))
        painter.setPen(QPen(QColor(plotter.theme.accent), 2.5))
        painter.setBrush(theme.colour(plotter.theme.accent, 50))
        painter.drawEllipse(at, 9, 9)
        plotter.tag("Present design", plotter.theme.accent, [at], beside=14)


def _paint_dot(plotter: Plotter, dot: Dot, pointed: bool) -> None:
    painter, colours, at, size = plotter.painter, plotter.theme, _position(plotter, dot), 6.0 if pointed else 4.0
    if dot.kind == "paradox":
        painter.setPen(QPen(QColor(colours.bad), 1.6))
        for way in (QPointF(1, 1), QPointF(1, -1)):
            painter.drawLine(at - way * (size - 0.5), at + way * (size - 0.5))
        return
    ink = colours.warn if dot.kind == "undecided" else colours.good
    painter.setPen(QPen(QColor(ink), 1.6))
    painter.setBrush(QColor(ink if dot.kind == "proved" else colours.surface))
    if dot.kind == "undecided":
        painter.drawRect(QRectF(at.x() - size, at.y() - size, 2 * size, 2 * size))
    else:
        painter.drawEllipse(at, size, size)


def _paint_key(plotter: Plotter, figure: CurveFigure) -> None:
    painter, x = plotter.painter, plotter.rect.left()
    for kind, words in (("proved", "Checked design"), ("found", "Best found so far")):
        if any(dot.kind == kind for dot in figure.dots):
            painter.setPen(QPen(QColor(plotter.theme.good), 1.6))
            painter.setBrush(QColor(plotter.theme.good if kind == "proved" else plotter.theme.surface))
            painter.drawEllipse(QPointF(x + 5, 14), 4, 4)
            x += 27 + plotter.write(QRectF(x + 15, 5, 240, 18), words, plotter.theme.muted)
    for kind, words in _STROKES.items():
        if any(stroke.kind == kind for stroke in figure.strokes):
            painter.setPen(_pen(plotter, kind))
            painter.drawLine(QPointF(x, 14), QPointF(x + 16, 14))
            x += 33 + plotter.write(QRectF(x + 21, 5, 240, 18), words, plotter.theme.muted)
    states = {state for state, _ in figure.areas}
    paint_key(
        plotter, QPointF(x, 5), [(words, brushes_of(plotter.theme, s)) for s, words in _AREAS.items() if s in states]
    )
