"""An edge that flows from left to right, and the tag that says what it carries or what just moved."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QStyleOptionGraphicsItem, QWidget

from workbench.gui import theme
from workbench.gui.design.graph.layout import Point

_WIDEST_TAG = 230.0


def link_item(route: Sequence[Point]) -> QGraphicsPathItem:
    """Level at every point of its route, with an arrowhead."""
    *points, tip = (QPointF(*point) for point in route)
    path = QPainterPath(points[0])
    for point in (*points[1:], tip - QPointF(6, 0)):
        half = QPointF((point.x() - path.currentPosition().x()) / 2, 0)
        path.cubicTo(path.currentPosition() + half, point - half, point)
    path.lineTo(tip := tip - QPointF(1, 0))
    path.moveTo(tip + QPointF(-4, -3))
    path.lineTo(tip)
    path.lineTo(tip + QPointF(-4, 3))
    return QGraphicsPathItem(path)


class LinkTag(QGraphicsItem):
    def __init__(self, text: str, ink: str, filled: bool = False) -> None:
        super().__init__()
        self.text, self._ink, self._filled = text, ink, filled
        self._font = theme.font(-1 if filled else -2)
        area = QRectF(0, 0, _WIDEST_TAG, 0)
        size = QFontMetricsF(self._font).boundingRect(area, Qt.TextFlag.TextWordWrap, text).size()
        self._frame = QRectF(0, 0, size.width() + (14 if filled else 8), size.height() + (6 if filled else 1))
        self.setZValue(4 if filled else 3)

    def settle(self, middles: Sequence[QPointF], taken: Sequence[QRectF], within: QRectF) -> bool:
        """Take the first place that hides nothing, or else the first. Says whether one was free."""
        places = []
        for middle in middles:
            left = min(max(middle.x() - self._frame.width() / 2, within.left()), within.right() - self._frame.width())
            top = min(max(middle.y() - self._frame.height() / 2, within.top()), within.bottom() - self._frame.height())
            places.append(self._frame.translated(left, top))
        free = next((place for place in places if not any(map(place.intersects, taken))), None)
        self.setPos((free or places[0]).topLeft())
        return free is not None

    def boundingRect(self) -> QRectF:
        return self._frame

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        colours = theme.current()
        strong = QColor(colours.ink(self._ink))
        painter.setPen(QPen(Qt.PenStyle.NoPen))
        painter.setBrush(strong if self._filled else theme.colour(colours.surface, 235))
        painter.drawRoundedRect(self._frame, 5, 5)
        painter.setFont(self._font)
        painter.setPen(QColor(colours.surface) if self._filled else strong)
        painter.drawText(self._frame, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.text)
