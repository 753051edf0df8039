"""A list of cells under headings. Clicking a line goes to its cell, and a line may have a box to tick."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QRect, QRectF, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui import icons, kit, theme
from workbench.gui.kit import Index
from workbench.gui.workbook.words import RoleMark
from workbench.importers.workbooks.api import CellRef

LINE_HEIGHT = 25
_BOX_WIDTH, _COLUMN_WIDTH = 28, 72


@dataclass(frozen=True, slots=True)
class CellListLine:
    """With no cell, it is a heading or a remark."""

    text: str
    cell: CellRef | None = None
    details: tuple[str, ...] = ()
    """At the right: one as wide as it needs, or several in columns."""
    tone: str = "muted"
    """Of the details."""
    mark: RoleMark | None = None
    ticked: bool | None = None
    heading: bool = False
    series: int | None = None
    """The colour of a heading's key."""
    tip: str = ""
    group: str = ""
    """Tells what its box means, where a list has boxes of several kinds."""


Lazy = CellListLine | Callable[[], CellListLine]
"""A line, or how to make it when it comes into view."""


class _Lines(QStringListModel):
    """Its strings only count the rows, which a view asks for too often for Python to answer."""

    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.lines: list[Lazy] = []

    def line(self, row: int) -> CellListLine:
        if not isinstance(line := self.lines[row], CellListLine):
            self.lines[row] = line = line()
        return line

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        if not 0 <= index.row() < len(self.lines):
            return None
        line = self.line(index.row())
        if role == Qt.ItemDataRole.DisplayRole:
            return ", ".join(filter(None, (line.text, *line.details)))
        return kit.tip("\n".join(dict.fromkeys(filter(None, (line.text, str(line.cell or ""), line.tip)))))


class _Painter(QStyledItemDelegate):
    def __init__(self, lines: _Lines) -> None:
        super().__init__(lines)
        self._lines = lines

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, LINE_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, colours, room = self._lines.line(index.row()), theme.current(), option.rect.adjusted(8, 0, -8, 0)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        selected = option.state & QStyle.StateFlag.State_Selected
        if line.cell and (selected or option.state & QStyle.StateFlag.State_MouseOver):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent_soft if selected else colours.sunken))
            painter.drawRoundedRect(option.rect.adjusted(2, 0, -2, 0), 5, 5)
        if line.heading:
            room.setTop(room.top() + 5)
        if line.ticked is not None or line.mark or line.series is not None:
            _paint_lead(painter, QRectF(room.left(), room.center().y() - 6, 14, 14), line)
            room.setLeft(room.left() + 21)
        painter.setFont(theme.font(-1))
        painter.setPen(QColor(colours.ink(line.tone)))
        for detail in reversed(line.details):
            own = min(painter.fontMetrics().horizontalAdvance(detail) + 10, room.width() * 3 // 5)
            width = _COLUMN_WIDTH if line.details[1:] else own
            _write(painter, room.adjusted(room.width() - width + 4, 0, 0, 0), detail, Qt.AlignmentFlag.AlignRight)
            room.setRight(room.right() - width)
        painter.setFont(theme.font(0 if line.cell else -1, bold=line.heading))
        painter.setPen(QColor(colours.text if line.cell else colours.muted))
        _write(painter, room, line.text, Qt.AlignmentFlag.AlignLeft)
        painter.restore()


def _write(painter: QPainter, room: QRect, text: str, side: Qt.AlignmentFlag) -> None:
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
    painter.drawText(room, side | Qt.AlignmentFlag.AlignVCenter, shown)


def _paint_lead(painter: QPainter, place: QRectF, line: CellListLine) -> None:
    colours = theme.current()
    if line.mark:
        icons.paint(painter, place, line.mark.icon, line.mark.tone)
    elif line.series is not None:
        painter.setPen(QColor(colours.series[line.series]))
        painter.setBrush(theme.colour(colours.series[line.series], 60))
        painter.drawRoundedRect(place.adjusted(0.5, 2.5, -0.5, -2.5), 2, 2)
    else:
        painter.setPen(QColor(colours.accent if line.ticked else colours.faint))
        painter.setBrush(QColor(colours.accent if line.ticked else colours.surface))
        painter.drawRoundedRect(place.adjusted(0.5, 0.5, -0.5, -0.5), 3.5, 3.5)
        if line.ticked:
            icons.paint(painter, place.adjusted(1, 1, -1, -1), "check", "on_accent")


class CellList(QListView):
    chosen = Signal(CellRef)
    ticked = Signal(CellListLine)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._lines = _Lines(self)
        self.setModel(self._lines)
        self.setItemDelegate(_Painter(self._lines))
        self._by_keyboard = False
        self.setUniformItemSizes(True)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)

    def lines(self) -> list[CellListLine]:
        return [self._lines.line(row) for row in range(self._lines.rowCount())]

    def show_lines(self, lines: Sequence[Lazy], keep_place: bool = False) -> None:
        top, row = self.verticalScrollBar().value(), self.currentIndex().row()
        self._lines.lines = list(lines)
        self._lines.setStringList([""] * len(lines))
        self.doItemsLayout()
        if keep_place and self.hasFocus() and self._by_keyboard:
            self.setCurrentIndex(self._lines.index(row))
        self.verticalScrollBar().setValue(top if keep_place else 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, self._by_keyboard = self.indexAt(event.position().toPoint()), False
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            self.setCurrentIndex(index)
            self._activate(index, tick=event.position().x() < _BOX_WIDTH)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click may have put another line under the pointer."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == Qt.MouseButton.NoButton:
            super().mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._by_keyboard = True
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._activate(self.currentIndex(), tick=event.key() == Qt.Key.Key_Space)
        else:
            super().keyPressEvent(event)

    def _activate(self, index: QModelIndex, tick: bool) -> None:
        line = self._lines.line(index.row())
        if line.cell is not None:
            if tick and line.ticked is not None:
                self.ticked.emit(line)
            self.chosen.emit(line.cell)
