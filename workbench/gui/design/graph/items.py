"""Drawing the task graph's nodes and edges."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QStyleOptionGraphicsItem, QWidget

from workbench.gui import icons, kit, theme
from workbench.gui.design.graph.cards import CardLine, TaskCard
from workbench.gui.design.graph.layout import NodeBox, Point
from workbench.gui.session import Selection

HEAD = 28.0
LINE = 18.0
LEGIBLE_ZOOM = 0.62
_DISTANT_HEIGHT = 58.0
_CORNER = 6.0
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def brief_height(card: TaskCard, width: float) -> float:
    """In brief, a node is its title, its state and its locks."""
    area = QRect(0, 0, int(width) - 14 - 14 * (card.folded is not None), 0)
    title = QFontMetrics(theme.font(-1, bold=True)).boundingRect(area, Qt.TextFlag.TextWordWrap, card.title)
    return min(title.height(), 48) + 10 + LINE * (1 + bool(card.locks))


def height_of(card: TaskCard, zoom: float) -> float:
    """From afar, a node is only its title and status."""
    if zoom < LEGIBLE_ZOOM:
        return _DISTANT_HEIGHT
    return HEAD + (LINE * len(card.lines) + 6 if card.lines else 0)


class NodeItem(QGraphicsItem):
    def __init__(self, name: str, card: TaskCard, box: NodeBox, brief: bool = False) -> None:
        super().__init__()
        self.name, self.card, self.brief = name, card, brief
        self.emphasised = False
        self._selection: Selection | None = None
        self._frame = QRectF(0, 0, box.width, box.height)
        self.setPos(box.x, box.y)
        self.setZValue(2)
        self._explain()

    def show_card(self, card: TaskCard) -> None:
        if card != self.card:
            self.card = card
            self._explain()
            self.update()

    def emphasise(self, emphasised: bool, selection: Selection | None) -> None:
        selection = selection if emphasised else None
        if (emphasised, selection) != (self.emphasised, self._selection):
            self.emphasised, self._selection = emphasised, selection
            self.update()

    def line_at(self, point: QPointF) -> CardLine | None:
        index = int((point.y() - HEAD - 3) // LINE)
        return self.card.lines[index] if 0 <= index < len(self.card.lines) and not self.brief else None

    def folds_at(self, point: QPointF) -> bool:
        return self.card.folded is not None and point.y() < HEAD and point.x() < 26

    def boundingRect(self) -> QRectF:
        return self._frame.adjusted(-2, -2, 6, 6)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        colours, card, frame = theme.current(), self.card, self._frame
        strong, soft = colours.tone(card.badge.tone)
        zoom = painter.worldTransform().m11()
        edge = QColor(colours.border_strong) if card.badge.tone == "neutral" else theme.colour(strong, 130)
        painter.setPen(QPen(edge, 1))
        painter.setBrush(QColor(colours.raised if zoom >= LEGIBLE_ZOOM and not self.brief else soft))
        if card.folded:
            painter.drawRoundedRect(frame.translated(4, 4), 7, 7)
        painter.drawRoundedRect(frame, 7, 7)
        if self.brief:
            self._paint_in_brief(painter)
        elif zoom >= LEGIBLE_ZOOM:
            self._paint_head(painter, soft)
            painter.setFont(theme.font(-1))
            for index, line in enumerate(card.lines):
                self._paint_line(painter, line, QRectF(4, HEAD + 3 + index * LINE, frame.width() - 8, LINE))
        else:
            self._paint_from_afar(painter, zoom)
        if self.emphasised:
            painter.setPen(QPen(QColor(colours.accent), 2 / min(1.0, max(zoom, 0.5))))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(frame, 7, 7)

    def _paint_head(self, painter: QPainter, soft: str) -> None:
        card, width = self.card, self._frame.width()
        painter.save()
        painter.setClipRect(QRectF(0, 0, width, HEAD), Qt.ClipOperation.IntersectClip)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(soft))
        painter.drawRoundedRect(self._frame.adjusted(0.5, 0.5, -0.5, -0.5), 6.5, 6.5)
        painter.restore()
        left = 9.0
        if card.folded is not None:
            icons.paint(painter, QRectF(7, 7, 14, 14), "chevron-right" if card.folded else "chevron-down")
            left = 25.0
        icons.paint(painter, QRectF(width - 22, 7, 14, 14), card.badge.icon, card.badge.tone)
        area = QRectF(left, 0, width - left - 26, HEAD)
        painter.setFont(theme.font(-1, bold=True))
        spare = area.width() - _write(painter, area, card.title, "text")
        painter.setFont(theme.font(-2))
        if spare > painter.fontMetrics().horizontalAdvance(card.badge.word) + 6:
            _write(painter, area, card.badge.word, card.badge.tone, _RIGHT)

    def _paint_line(self, painter: QPainter, line: CardLine, area: QRectF) -> None:
        if line.selection is not None and line.selection == self._selection:
            painter.fillRect(area, QColor(theme.current().accent_soft))
        icons.paint(painter, QRectF(area.left() + 5, area.top() + 3, 12, 12), line.icon, line.tone)
        area = area.adjusted(22, 0, -4, 0)
        if line.icon == "import":
            line = replace(line, name=whole_names(line.name.splitlines(), painter.fontMetrics(), area.width()))
        value_area = area.adjusted(area.width() * 0.4, 0, 0, 0)
        used = _write(painter, value_area, line.value, "lock" if line.locked else "text", _RIGHT)
        ink = "muted" if line.quiet else "fail" if line.tone == "fail" else "text"
        _write(painter, area.adjusted(0, 0, -used - 5 * bool(used), 0), line.name, ink)

    def _paint_in_brief(self, painter: QPainter) -> None:
        card, width = self.card, self._frame.width()
        top, left = self._frame.height() - 4 - LINE * (1 + bool(card.locks)), 8.0
        if card.folded is not None:
            icons.paint(painter, QRectF(5, 6, 14, 14), "chevron-right" if card.folded else "chevron-down")
            left = 22.0
        painter.setFont(theme.font(-1, bold=True))
        painter.setPen(QColor(theme.current().text))
        painter.drawText(QRectF(left, 5, width - left - 6, top - 5), Qt.TextFlag.TextWordWrap, card.title)
        painter.setFont(theme.font(-2))
        icons.paint(painter, QRectF(8, top + 3, 12, 12), card.badge.icon, card.badge.tone)
        _write(painter, QRectF(24, top, width - 28, LINE), card.badge.word, card.badge.tone)
        if 14 * len(card.locks) > width - 16:
            _write(
                painter,
                QRectF(8, top + LINE, width - 12, LINE),
                f"{sum(card.locks)} of {len(card.locks)} locked",
                "lock",
            )
            return
        for index, locked in enumerate(card.locks):
            area = QRectF(8 + 14 * index, top + LINE + 3, 12, 12)
            icons.paint(painter, area, "lock" if locked else "unlock", "lock" if locked else "faint")

    def _paint_from_afar(self, painter: QPainter, zoom: float) -> None:
        badge, area = self.card.badge, self._frame.adjusted(8, 0, -2, 0)
        size = min(12 / zoom, area.height() * 0.64)
        if badge.tone != "neutral":
            icons.paint(painter, QRectF(6, area.center().y() - size / 2, size, size), badge.icon, badge.tone)
            area.adjust(size + 2, 0, 0, 0)
        if size * zoom >= 7:
            painter.setFont(theme.font(round(size) - theme.TEXT_SIZE))
            _write(painter, area, self.card.title, "text")

    def _explain(self) -> None:
        lines = (f"{', '.join(line.name.splitlines())}  {line.value}".strip() for line in self.card.lines)
        badge = self.card.badge
        self.setToolTip(kit.tip("\n".join([self.card.title, f"{badge.word}. {badge.meaning}", *lines])))


def whole_names(names: Sequence[str], metrics: QFontMetrics, width: float) -> str:
    """As many as fit, and a count of the rest."""
    text = f"{len(names):,} inputs" if names[1:] else names[0]
    for count in range(1, len(names) + 1):
        longer = ", ".join(names[:count]) + (f" +{len(names) - count:,}" if names[count:] else "")
        if metrics.horizontalAdvance(longer) > width:
            break
        text = longer
    return text


def _write(painter: QPainter, area: QRectF, text: str, ink: str, alignment: Qt.AlignmentFlag = _LEFT) -> int:
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.setPen(QColor(theme.current().ink(ink)))
    painter.drawText(area, alignment, shown)
    return painter.fontMetrics().horizontalAdvance(shown)


def edge_item(route: Sequence[Point]) -> QGraphicsPathItem:
    """A path with rounded turns and an arrowhead."""
    points = [QPointF(*point) for point in dict.fromkeys(route)]
    path = QPainterPath(points[0])
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        path.lineTo(_toward(corner, before))
        path.quadTo(corner, _toward(corner, after))
    tip = points[-1] - QPointF(0, 1)
    path.lineTo(tip)
    path.moveTo(tip + QPointF(-3.5, -4))
    path.lineTo(tip)
    path.lineTo(tip + QPointF(3.5, -4))
    return QGraphicsPathItem(path)


def _toward(corner: QPointF, other: QPointF) -> QPointF:
    segment = QLineF(corner, other)
    return segment.pointAt(min(0.5, _CORNER / segment.length()))
