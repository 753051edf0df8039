"""The task graph as cards that are edited by dragging. The sheet below it does the same from the keyboard."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.editing import entries, names, tasks
from workbench.editing.yaml_text.document import Edit, StudyText
from workbench.gui import icons, theme
from workbench.gui.author.questions import ask_text
from workbench.gui.author.session import AuthorSession

_WIDTH, _HEAD, _LINE, _GAP, _MARGIN, _PORT = 172, 28, 20, 44, 14, 5
_TOP = 24
_MOST_MEMBERS = 14
_ICONS = {"variables": "dot", "outputs": "formula", "constraints": "shield"}
_LOOSE = ""
"""The card of whatever belongs to no task."""


@dataclass(frozen=True, slots=True)
class BoardCard:
    name: str
    title: str
    area: QRectF
    members: tuple[tuple[str, str], ...]
    """Each with the field that lists it."""

    def line(self, number: int) -> QRectF:
        return QRectF(self.area.left() + 4, self.area.top() + _HEAD + number * _LINE + 2, _WIDTH - 8, _LINE)

    @property
    def port(self) -> QPointF:
        return QPointF(self.area.right(), self.area.top() + _HEAD / 2)


class TaskBoard(QWidget):
    chosen = Signal(str)

    def __init__(self, author: AuthorSession) -> None:
        super().__init__(accessibleName="Task graph")
        self._author = author
        self.cards: dict[str, BoardCard] = {}
        self._arrows: dict[tuple[str, str], QPainterPath] = {}
        self._selected: str | tuple[str, str] | None = None
        self._dragged: tuple[BoardCard, tuple[str, str] | None] | None = None
        """A card and one of its members, or the card's port."""
        self._from = self._to = QPointF()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        author.checked.connect(self._arrange)

    def select(self, task: str) -> None:
        if not isinstance(self._selected, tuple) or not self.hasFocus():
            self._selected = task or None
            self.update()

    def declare(self) -> None:
        self._edit("Declare the tasks", lambda document: document)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._from = self._to = point = event.position()
        port = next((c for c in self.cards.values() if c.name and QLineF(c.port, point).length() < 2 * _PORT), None)
        card = self._card_at(point)
        if port:
            self._dragged = port, None
        elif card:
            shown = enumerate(card.members[:_MOST_MEMBERS])
            member = next((member for number, member in shown if card.line(number).contains(point)), None)
            self._dragged, self._selected = member and (card, member), card.name or None
            self.chosen.emit(card.name)
        else:
            near = QRectF(point - QPointF(5, 5), point + QPointF(5, 5))
            points = ((pair, path.pointAtPercent(n / 80)) for pair, path in self._arrows.items() for n in range(81))
            self._selected = next((pair for pair, on in points if near.contains(on)), None)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._to = event.position()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._dragged = self._dragged, None
        target = self._card_at(event.position())
        self.update()
        if dragged is None or QLineF(self._from, event.position()).length() < 8:
            return
        card, member = dragged
        if (target and target.name == card.name) or not self.rect().contains(event.position().toPoint()):
            return
        if member:
            (field, name), libraries = member, self._author.reading.libraries
            task = target.name if target else entries.unused(f"{name}_task", self.cards)
            self._edit(f"Move {name}", lambda document: tasks.assign(document, field, name, task, libraries))
        elif target and target.name:
            self._edit("Order tasks", lambda document: tasks.link(document, card.name, target.name))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (card := self._card_at(event.position())) and card.name:

            def retitle(title: str) -> bool:
                return self._edit("Edit task", lambda d: entries.set_fields(d, "tasks", card.name, {"title": title}))

            ask_text(self, "The task's title", "It is shown on the graph and in the timeline.", card.title, retitle)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        selected = self._selected
        if event.key() not in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) or selected is None:
            super().keyPressEvent(event)
        elif isinstance(selected, tuple):
            self._edit("Delete arrow", lambda document: tasks.unlink(document, *selected))
        else:
            self._edit("Delete task", lambda document: names.delete_everywhere(document, "tasks", [selected]))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, declared = theme.current(), self._author.reading.tasks
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (first, then), path in self._arrows.items():
                ink = QColor(colours.accent if (first, then) == self._selected else colours.faint)
                ordered = then in declared and first in declared[then].after
                painter.strokePath(path, QPen(ink, 1.6, Qt.PenStyle.DashLine if ordered else Qt.PenStyle.SolidLine))
                tip, head = path.currentPosition(), QPainterPath(path.currentPosition())
                head.lineTo(tip + QPointF(-8, -4))
                head.lineTo(tip + QPointF(-8, 4))
                painter.fillPath(head, ink)
            for card in self.cards.values():
                if card.area.adjusted(-2, -2, 2 * _PORT, 2).intersects(event.rect()):
                    self._paint_card(painter, card)
            if self._dragged and self._to != self._from:
                painter.setPen(QPen(QColor(colours.accent), 1.6, Qt.PenStyle.DashLine))
                if member := self._dragged[1]:
                    painter.drawText(self._to + QPointF(10, -4), self._author.study.label(member[1]))
                painter.drawLine(self._from, self._to)

    def _paint_card(self, painter: QPainter, card: BoardCard) -> None:
        colours = theme.current()
        lit = card.name == self._selected or (self._dragged is not None and card.area.contains(self._to))
        edge = QPen(QColor(colours.accent if lit else colours.border_strong), 1.5 if lit else 1)
        edge.setStyle(Qt.PenStyle.SolidLine if card.name else Qt.PenStyle.DashLine)
        painter.setPen(edge)
        painter.setBrush(QColor(colours.raised if card.name else colours.surface))
        painter.drawRoundedRect(card.area, 8, 8)
        if card.name:
            painter.drawEllipse(card.port, _PORT, _PORT)
        lines = [(QRectF(card.area.left() + 10, card.area.top() + 2, _WIDTH - 22, _HEAD), card.title, True)]
        for number, (field, name) in enumerate(card.members[:_MOST_MEMBERS]):
            line, unowned = card.line(number), field == "variables" and not card.name
            glyph = QRectF(line.left() + 6, line.top() + 3, 14, 14)
            icons.paint(painter, glyph, *(("warn", "warn") if unowned else (_ICONS[field], "muted")))
            lines.append(
                (
                    line.adjusted(26, 0, -2, 0),
                    self._author.study.label(name, "constraints" * (field == "constraints")),
                    False,
                )
            )
        if (more := len(card.members) - _MOST_MEMBERS) > 0:
            lines.append((card.line(_MOST_MEMBERS).adjusted(26, 0, 0, 0), f"and {more} more", False))
        for area, text, bold in lines:
            painter.setFont(theme.font(0 if bold else -1, bold))
            painter.setPen(QColor(colours.text if card.name else colours.muted))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, shown)

    def _arrange(self) -> None:
        reading = self._author.reading
        graph, study = reading.graph, reading.study
        layers = {name: graph.tasks[name].layer if graph else n // 2 for n, name in enumerate(reading.tasks)}
        further = {name for cases in study.settings.values() for name in cases.values()}
        held = {
            name: tuple((field, member) for field in _ICONS for member in getattr(task, field) if member not in further)
            for name, task in reading.tasks.items()
        }
        placed = {member for members in held.values() for member in members}
        variables = [name for name in study.variables if name not in further]
        everything = zip(_ICONS, (variables, (*study.unknowns, *study.derived), study.constraints), strict=True)
        held[_LOOSE] = tuple((field, n) for field, listed in everything for n in listed if (field, n) not in placed)
        layers[_LOOSE] = max(layers.values(), default=0)
        self.cards = {}
        for layer, column in groupby(sorted(layers, key=layers.__getitem__), layers.__getitem__):
            top = _TOP + 0.5
            for name in column:
                height = _HEAD + 8 + _LINE * min(len(held[name]), _MOST_MEMBERS + 1)
                title = reading.tasks[name].title or study.label(name, "tasks") if name else "In no task"
                area = QRectF(_MARGIN + layer * (_WIDTH + _GAP) + 0.5, top, _WIDTH, height)
                self.cards[name], top = BoardCard(name, title, area, held[name]), top + height + _MARGIN
        pairs = graph.edges if graph else [(first, n) for n, task in reading.tasks.items() for first in task.after]
        self._arrows = {pair: self._arrow(*pair) for pair in pairs if pair[0] in self.cards}
        areas = [card.area for card in self.cards.values()]
        self.setMinimumSize(int(max(a.right() for a in areas)) + _MARGIN, int(max(a.bottom() for a in areas)) + _MARGIN)
        self.update()

    def _arrow(self, first: str, then: str) -> QPainterPath:
        start, area = self.cards[first].port, self.cards[then].area
        end, bend = QPointF(area.left(), area.top() + _HEAD / 2), QPointF(_GAP * 0.8, 0)
        path = QPainterPath(start)
        if end.x() - start.x() > _WIDTH:
            # It goes over the top of the cards in between.
            up, down = QPointF(start.x() + _GAP, _TOP / 2), QPointF(end.x() - _GAP, _TOP / 2)
            path.cubicTo(start + bend / 2, up - bend, up)
            path.lineTo(down)
            start, bend = down, bend * 0.7
        path.cubicTo(start + bend, end - bend, end)
        return path

    def _card_at(self, point: QPointF) -> BoardCard | None:
        return next((card for card in self.cards.values() if card.area.contains(point)), None)

    def _edit(self, label: str, change: Edit) -> bool:
        derived = self._author.reading.tasks.values()

        def edit(document: StudyText) -> StudyText:
            return change(tasks.declare(document, derived))

        return self._author.edit(label, edit)
