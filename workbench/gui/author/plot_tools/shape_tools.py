"""Drawing a line, a box or a polygon on the plot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from workbench.editing import shapes
from workbench.editing.shapes import Point, ShapeAxis
from workbench.formulas.decimals import simplest_between
from workbench.gui import theme
from workbench.gui.plot.canvas import Canvas, PlotTool

Condition = Callable[[Sequence[ShapeAxis], bool], str]
"""A drawn shape's formula, from the plot's axes and whether designs are kept in it."""

_SNAP = 5
_ROUNDING = QPointF(2, -2)


class ShapeTool(PlotTool):
    def __init__(self, drawn: Callable[[Condition], None], leave: Callable[[], None]) -> None:
        self._drawn, self._leave = drawn, leave
        self._corners: list[Point] = []
        self._pointer: QPointF | None = None

    def move(self, canvas: Canvas, pos: QPointF, pressed: bool) -> None:
        self._pointer = pos
        canvas.redraw()

    def key(self, canvas: Canvas, key: Qt.Key) -> bool:
        if key == Qt.Key.Key_Escape and not self._corners:
            self._leave()
        elif key in (Qt.Key.Key_Escape, Qt.Key.Key_Backspace):
            self._corners = self._corners[:-1] if key == Qt.Key.Key_Backspace else []
            canvas.redraw()
        return key in (Qt.Key.Key_Escape, Qt.Key.Key_Backspace)

    def paint(self, canvas: Canvas, painter: QPainter) -> None:
        if self._corners and self._pointer is not None:
            painter.setClipRect(canvas.area)
            painter.setPen(QPen(QColor(theme.current().accent), 2))
            painter.setBrush(theme.colour(theme.current().accent, 50))
            self._paint_shape(canvas, painter, [_pixel(canvas, corner) for corner in self._corners], self._pointer)

    def _paint_shape(self, canvas: Canvas, painter: QPainter, corners: list[QPointF], pointer: QPointF) -> None:
        painter.drawPolygon(QPolygonF([*corners, pointer]))

    def _point(self, canvas: Canvas, pos: QPointF) -> Point:
        """Short decimals under the pointer. An edge that is nearly level or upright is made exactly so."""
        ends = zip(canvas.to_data(pos - _ROUNDING), canvas.to_data(pos + _ROUNDING), strict=True)
        x, y = (simplest_between(min(pair), max(pair)) for pair in ends)
        if not self._corners:
            return x, y
        last = self._corners[-1]
        away = pos - _pixel(canvas, last)
        return last[0] if abs(away.x()) < _SNAP else x, last[1] if abs(away.y()) < _SNAP else y

    def _begins(self, canvas: Canvas, pos: QPointF, button: Qt.MouseButton) -> bool:
        self._pointer = pos
        return button == Qt.MouseButton.LeftButton and canvas.area.contains(pos)

    def _finish(self, condition: Condition) -> None:
        self._corners = []
        self._drawn(condition)


class LineTool(ShapeTool):
    """Drag the line, or click its two ends, then click on one side. With one axis, the line stands upright."""

    def press(self, canvas: Canvas, pos: QPointF, button: Qt.MouseButton) -> bool:
        if not self._begins(canvas, pos, button):
            return False
        if len(self._corners) == 2:
            (start, end), (x, y) = self._corners, canvas.to_data(pos)
            side = Fraction(x), Fraction(y)
            self._finish(
                lambda axes, keep_in: shapes.side_of_line(axes[0], axes[-1], start, end, side, keep_in=keep_in)
            )
        elif not self._corners:
            point = self._point(canvas, pos)
            self._corners = [point] if canvas.view_axes[1:] else [point, (point[0], Fraction(1))]
        return True

    def release(self, canvas: Canvas, pos: QPointF) -> None:
        if len(self._corners) == 1 and (end := self._point(canvas, pos)) != self._corners[0]:
            self._corners.append(end)

    def _paint_shape(self, canvas: Canvas, painter: QPainter, corners: list[QPointF], pointer: QPointF) -> None:
        if len(corners) == 1:
            painter.drawLine(corners[0], pointer)
            return
        start = corners[0]
        along = corners[1] - start if canvas.view_axes[1:] else QPointF(0, 1)
        along *= 2 * (canvas.area.width() + canvas.area.height()) / (along.manhattanLength() or 1)
        across = QPointF(-along.y(), along.x())
        across *= 1 if QPointF.dotProduct(across, pointer - start) > 0 else -1
        painter.drawPolygon(QPolygonF([start - along, start + along, start + along + across, start - along + across]))


class BoxTool(ShapeTool):
    def press(self, canvas: Canvas, pos: QPointF, button: Qt.MouseButton) -> bool:
        if begins := self._begins(canvas, pos, button):
            self._corners = self._corners or [self._point(canvas, pos)]
        return begins

    def release(self, canvas: Canvas, pos: QPointF) -> None:
        if self._corners and (opposite := self._point(canvas, pos)) != (corner := self._corners[0]):
            self._finish(lambda axes, keep_in: shapes.box(axes, corner, opposite, keep_in=keep_in))

    def _paint_shape(self, canvas: Canvas, painter: QPainter, corners: list[QPointF], pointer: QPointF) -> None:
        area = QRectF(corners[0], pointer).normalized()
        if not canvas.view_axes[1:]:
            area.setTop(canvas.area.top())
            area.setBottom(canvas.area.bottom())
        painter.drawRect(area)


class PolygonTool(ShapeTool):
    def press(self, canvas: Canvas, pos: QPointF, button: Qt.MouseButton) -> bool:
        if not self._begins(canvas, pos, button):
            return False
        if len(self._corners) > 2 and QLineF(pos, _pixel(canvas, self._corners[0])).length() < 2 * _SNAP:
            self._close()
        else:
            self._corners.append(self._point(canvas, pos))
        return True

    def double_click(self, canvas: Canvas, pos: QPointF) -> bool:
        if ends := len(self._corners) > 2:
            self._close()
        return ends

    def key(self, canvas: Canvas, key: Qt.Key) -> bool:
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._corners:
            self._close()
            return True
        return super().key(canvas, key)

    def _close(self) -> None:
        corners = self._corners
        self._finish(lambda axes, keep_in: shapes.polygon(axes[0], axes[-1], corners, keep_in=keep_in))


def _pixel(canvas: Canvas, point: Point) -> QPointF:
    return canvas.to_pixel(float(point[0]), float(point[1]))
