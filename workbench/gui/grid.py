"""A sheet drawn as a spreadsheet draws it: lettered columns, numbers to the right, and text that runs on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QTableView

from workbench.gui import icons, kit, theme
from workbench.gui.kit import Index
from workbench.importers.grids import column_letters

ROOT = QModelIndex()
ROW_HEIGHT = 24
_PADDING, _ICON = 6, 13
_LONGEST_RUN = 12
"""Columns over which text may run on."""


@dataclass(frozen=True, slots=True)
class CellStyle:
    """How a cell is drawn. `ink`, `fill` and `edge` each name a tone or a colour of the theme."""

    text: str = ""
    number: bool = False
    bold: bool = False
    struck: bool = False
    ink: str = "text"
    fill: str = ""
    edge: str = ""
    icon: str = ""

    @property
    def runs_on(self) -> bool:
        return bool(self.text) and not (self.number or self.fill or self.edge)


BLANK = CellStyle()


class GridModel(QAbstractTableModel):
    """What a CellGrid shows. Rows and columns count from 0."""

    rows = columns = 0

    def look(self, row: int, column: int) -> CellStyle:
        raise NotImplementedError

    def tip(self, row: int, column: int) -> str:
        return self.look(row, column).text

    def heading(self, column: int) -> str:
        return column_letters(column)

    def redraw(self) -> None:
        if self.rows and self.columns:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columns - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(self.rows - 1, self.columns - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.columns

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return str(section + 1) if orientation == Qt.Orientation.Vertical else self.heading(section)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.look(index.row(), index.column()).text
        return kit.tip(self.tip(index.row(), index.column())) if role == Qt.ItemDataRole.ToolTipRole else None


class CellGrid(QTableView):
    """A block of its cells can be selected. It paints them itself, since a delegate cannot let text run on."""

    def __init__(self, name: str, cells: GridModel) -> None:
        super().__init__()
        self.cells = cells
        kit.dress_table(self, name)
        self.setProperty("role", "grid")
        self.setModel(cells)
        self.setShowGrid(True)
        self.setCornerButtonEnabled(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        numbers = self.verticalHeader()
        numbers.setMinimumSectionSize(ROW_HEIGHT)
        numbers.setDefaultSectionSize(ROW_HEIGHT)
        numbers.setSectionResizeMode(numbers.ResizeMode.Fixed)
        numbers.show()
        for header in (numbers, self.horizontalHeader()):
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.selectionModel().selectionChanged.connect(self._repaint)
        self.selectionModel().currentChanged.connect(self._repaint)
        self.horizontalHeader().sectionResized.connect(self._repaint)

    def blocks(self) -> list[QRect]:
        """What is selected, with columns across and rows down."""
        selection = self.selectionModel().selection()
        ranges = (selection.at(number) for number in range(selection.count()))
        return [QRect(each.left(), each.top(), each.width(), each.height()) for each in ranges]

    def visible(self) -> QRect:
        """The cells on show, with columns across and rows down."""
        right, bottom = self.columnAt(self.viewport().width()), self.rowAt(self.viewport().height())
        block = QRect(max(self.columnAt(0), 0), max(self.rowAt(0), 0), 0, 0)
        block.setRight(self.cells.columns - 1 if right < 0 else right)
        block.setBottom(self.cells.rows - 1 if bottom < 0 else bottom)
        return block

    def area_of(self, row: int, column: int) -> QRect:
        """Where a cell is drawn, with all that is merged into it."""
        return self.visualRect(self.cells.index(row, column))

    def paintEvent(self, event: QPaintEvent) -> None:
        block = self.visible()
        with QPainter(self.viewport()) as painter:
            if block.isEmpty():
                return
            self._rule(painter, block)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for area, look in self._filled(block):
                paint_cell(painter, area, look)
            self.paint_over(painter)
            accent = theme.current().accent
            painter.setPen(QPen(QColor(accent), 2))
            for chosen in self.blocks():
                area = self.area_of(chosen.top(), chosen.left()) | self.area_of(chosen.bottom(), chosen.right())
                painter.setBrush(theme.colour(accent, 22 if chosen.width() * chosen.height() > 1 else 0))
                painter.drawRoundedRect(QRectF(area), 2, 2)

    def paint_over(self, painter: QPainter) -> None:
        """Draw whatever lies above the cells and below the selection."""

    def _repaint(self) -> None:
        self.viewport().update()

    def _rule(self, painter: QPainter, block: QRect) -> None:
        right = self.columnViewportPosition(block.right()) + self.columnWidth(block.right()) - 1
        bottom = self.rowViewportPosition(block.bottom()) + self.rowHeight(block.bottom()) - 1
        painter.setPen(QColor(theme.current().grid))
        for column in range(block.left(), block.right() + 1):
            x = self.columnViewportPosition(column) + self.columnWidth(column) - 1
            painter.drawLine(x, 0, x, bottom)
        for row in range(block.top(), block.bottom() + 1):
            y = self.rowViewportPosition(row) + self.rowHeight(row) - 1
            painter.drawLine(0, y, right, y)

    def _filled(self, block: QRect) -> Iterator[tuple[QRect, CellStyle]]:
        """Each cell that shows anything, with the room that it has. One out of sight may run on into view."""
        columns = range(max(block.left() - _LONGEST_RUN, 0), min(block.right() + 2, self.cells.columns))
        advance = self.fontMetrics().horizontalAdvance
        for row in range(max(block.top() - 3, 0), block.bottom() + 1):
            looks = {column: look for column in columns if (look := self.cells.look(row, column)) is not BLANK}
            for column, look in looks.items():
                area = self.area_of(row, column)
                if look.runs_on:
                    needed = advance(look.text) * (1.06 if look.bold else 1) + 2 * _PADDING
                    beside = column + 1
                    while area.width() < needed and beside in columns and beside not in looks:
                        area.setRight(max(area.right(), self.area_of(row, beside).right()))
                        beside += 1
                yield area, look


def paint_cell(painter: QPainter, area: QRect, look: CellStyle) -> None:
    """Draw one cell, in a grid or as a sample in a legend."""
    colours = theme.current()
    fill = colours.tone(look.fill)[1] if look.fill in theme.TONES else colours.ink(look.fill or "surface")
    painter.fillRect(area.adjusted(0, 0, 1, 1) if look.fill else area, QColor(colours.surface))
    painter.fillRect(area, QColor(fill))
    if look.edge:
        painter.setPen(QPen(QColor(colours.ink(look.edge)), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(QRectF(area).adjusted(1.5, 1.5, -1.5, -1.5), 3, 3)
    room = area.adjusted(_PADDING, 0, -_PADDING, 0)
    if look.icon:
        place = QRectF(room.left() - 1, room.center().y() + 1 - _ICON / 2, _ICON, _ICON)
        icons.paint(painter, place, look.icon, look.edge or look.ink)
        room.setLeft(room.left() + _ICON + 3)
    font = theme.font(bold=look.bold)
    font.setStrikeOut(look.struck)
    painter.setFont(font)
    painter.setPen(QColor(colours.ink(look.ink)))
    text = painter.fontMetrics().elidedText(look.text, Qt.TextElideMode.ElideRight, room.width() + 2)
    side = Qt.AlignmentFlag.AlignRight if look.number else Qt.AlignmentFlag.AlignLeft
    painter.drawText(room, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
