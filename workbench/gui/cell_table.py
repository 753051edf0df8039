"""A table of named rows, each made on demand from a few kinds of cell: text, an icon, a margin bar or a range."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.gui import icons, kit, theme
from workbench.gui.kit import Index

ROW_HEIGHT = 24
PADDING = 8
ICON_WIDTH = 20
BAR_WIDTH = 52
INDENT = 14
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _SELECTABLE | Qt.ItemFlag.ItemIsEditable


@dataclass(frozen=True, slots=True)
class Track:
    """A variable's range from 0 to 1, with its value and the part in which there are designs."""

    value: float
    feasible: tuple[float, float] | None = None
    ink: str = "pass"


@dataclass(frozen=True, slots=True)
class TableCell:
    text: str = ""
    ink: str = "text"
    icon: str = ""
    icon_ink: str = ""
    tip: str = ""
    wash: str | None = None
    """The tone behind it."""
    margin: float | None = None
    """A share of the limit, drawn as a bar to either side of it."""
    track: Track | None = None
    editable: bool = False
    right: bool = False
    wrap: bool = False
    bold: bool = False
    indent: int = 0
    folded: bool | None = None
    """None unless other rows fold under this one."""
    note: str = ""
    """A few quiet words after the text, shown if there is room."""


class TableRows(QAbstractTableModel):
    def __init__(self, headings: Sequence[str], make: Callable[[int], tuple[TableCell, ...]]) -> None:
        super().__init__()
        self.headings, self._make = headings, make
        self.names: tuple[str, ...] = ()
        self._made: dict[int, tuple[TableCell, ...]] = {}

    def set_names(self, names: tuple[str, ...], in_sight: range | None = None) -> None:
        """Show these rows afresh. If they are the same rows, the selection and the scroll position are kept.

        Given the rows in sight, only their cells that changed are painted again.
        """
        before, self._made = self._made, {}
        if names != self.names:
            self.beginResetModel()
            self.names = names
            self.endResetModel()
        elif in_sight is not None:
            for row, column in itertools.product(in_sight, range(len(self.headings))):
                if row not in before or before[row][column] != self.cell(row, column):
                    self.dataChanged.emit(index := self.index(row, column), index)
        elif names:
            self.dataChanged.emit(self.index(0, 0), self.index(len(names) - 1, len(self.headings) - 1))

    def set_headings(self, headings: Sequence[str]) -> None:
        self.beginResetModel()
        self.headings, self._made = headings, {}
        self.endResetModel()

    def cell(self, row: int, column: int) -> TableCell:
        if row not in self._made:
            self._made[row] = self._make(row)
        return self._made[row][column]

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.names)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        named = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if named else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cell(index.row(), index.column()).text
        if role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            cell = self.cell(index.row(), index.column())
            return kit.tip(cell.tip or cell.text) if role == Qt.ItemDataRole.ToolTipRole else cell.text or cell.tip
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.cell(index.row(), index.column()).editable
        return _EDITABLE if editable else _SELECTABLE


class CellPainter(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows = index.model()
        assert isinstance(rows, TableRows)
        cell, colours, area = rows.cell(index.row(), index.column()), theme.current(), QRect(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(colours.accent_soft))
        elif cell.wash:
            painter.fillRect(area, QColor(colours.tone(cell.wash)[1]))
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, QColor(colours.grid))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        by_keyboard = focused and option.state & QStyle.StateFlag.State_KeyboardFocusChange
        if cell.editable or by_keyboard:
            painter.setPen(QColor(colours.accent if by_keyboard else colours.border_strong))
            painter.setBrush(QColor(colours.surface) if cell.editable else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(area).adjusted(1.5, 1.5, -1.5, -2.5), 4, 4)
        area.adjust(PADDING, 0, -PADDING // 2 - 2 * cell.editable, -1)
        area.adjust(INDENT * cell.indent, 0, 0, 0)
        if cell.folded is not None:
            arrow = "chevron-right" if cell.folded else "chevron-down"
            icons.paint(painter, QRect(area.left() - 3, area.center().y() - 6, 14, 14), arrow, "muted")
            area.adjust(INDENT, 0, 0, 0)
        if cell.icon:
            icons.paint(
                painter, QRect(area.left(), area.center().y() - 6, 15, 15), cell.icon, cell.icon_ink or cell.ink
            )
            area.adjust(ICON_WIDTH, 0, 0, 0)
        if cell.margin is not None:
            _paint_margin(painter, QRectF(area.left(), area.center().y() - 3, BAR_WIDTH, 8), cell.margin, cell.ink)
            area.adjust(BAR_WIDTH + 4, 0, 0, 0)
        if cell.track:
            _paint_track(painter, QRectF(area.left(), area.bottom() - 5, area.width() - 4, 3), cell.track)
            area.adjust(0, 0, 0, -7)
            painter.setFont(theme.font(-2))
        elif cell.bold:
            painter.setFont(theme.font(bold=True))
        painter.setPen(QColor(colours.ink(cell.ink)))
        if cell.wrap and area.height() > ROW_HEIGHT:
            painter.drawText(area.adjusted(0, 4, 0, 0), Qt.TextFlag.TextWordWrap, cell.text)
        else:
            line = painter.fontMetrics().elidedText(
                cell.text.replace("\n", " "), Qt.TextElideMode.ElideRight, area.width()
            )
            side = Qt.AlignmentFlag.AlignRight if cell.right else Qt.AlignmentFlag.AlignLeft
            painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter, line)
            if cell.note:
                area.adjust(painter.fontMetrics().horizontalAdvance(line) + 6, 0, 0, 0)
                painter.setFont(theme.font(-2))
                painter.setPen(QColor(colours.muted))
                if painter.fontMetrics().horizontalAdvance(cell.note) <= area.width():
                    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, cell.note)
        painter.restore()


def _paint_margin(painter: QPainter, area: QRectF, margin: float, ink: str) -> None:
    colours, middle = theme.current(), area.center().x()
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.sunken))
    painter.drawRoundedRect(area, 2, 2)
    # The square root keeps a margin of a few per cent, which is the interesting kind, in sight.
    length = min(1.0, abs(margin)) ** 0.5 * area.width() / 2
    bar = QRectF(middle - length if margin < 0 else middle, area.top(), length, area.height())
    painter.fillRect(bar, QColor(colours.ink(ink)))
    if margin < 0:
        painter.fillRect(bar, QBrush(QColor(colours.surface), Qt.BrushStyle.BDiagPattern))
    painter.fillRect(QRectF(middle - 0.5, area.top() - 3, 1, area.height() + 6), QColor(colours.muted))


def _paint_track(painter: QPainter, area: QRectF, track: Track) -> None:
    colours = theme.current()
    painter.fillRect(area, QColor(colours.border))
    if track.feasible:
        low, high = (area.left() + share * area.width() for share in track.feasible)
        painter.fillRect(QRectF(low, area.top(), max(2.0, high - low), area.height()), QColor(colours.ink(track.ink)))
    painter.setPen(QPen(QColor(colours.surface), 1))
    painter.setBrush(QColor(colours.accent))
    painter.drawEllipse(QPointF(area.left() + track.value * area.width(), area.center().y()), 3.5, 3.5)


class CellTable(QTableView):
    """Subclasses give `cells`. One column stretches, and the others are as wide as their contents."""

    picked = Signal(str)

    def __init__(self, name: str, headings: Sequence[str], stretch: int = 0) -> None:
        super().__init__()
        self._following = False
        self.rows = TableRows(headings, self.cells)
        self.rows.setParent(self)
        self.setModel(self.rows)
        self.setItemDelegate(CellPainter(self))
        kit.dress_table(self, name)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setFixedHeight(ROW_HEIGHT)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(stretch, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(self._announce)
        self.clicked.connect(self._announce)

    def cells(self, row: int) -> tuple[TableCell, ...]:
        raise NotImplementedError

    def row_of(self, name: str) -> tuple[TableCell, ...]:
        return self.cells(self.rows.names.index(name))

    @property
    def full_height(self) -> int:
        return ROW_HEIGHT * (len(self.rows.names) + 1) + 1

    @property
    def in_sight(self) -> range:
        last = self.rowAt(self.viewport().height() - 1)
        return range(max(self.rowAt(0), 0), len(self.rows.names) if last < 0 else last + 1)

    def width_needed(self, column: int) -> int:
        """Judged by the first rows: there may be a thousand more."""
        measure, widest = self.fontMetrics().horizontalAdvance, 0.0
        for row in range(min(40, len(self.rows.names))):
            cell = self.rows.cell(row, column)
            extras = ICON_WIDTH * bool(cell.icon) + (BAR_WIDTH + 4) * (cell.margin is not None)
            extras += INDENT * (cell.indent + (cell.folded is not None)) + measure(cell.note)
            widest = max(widest, measure(cell.text) * (0.86 if cell.track else 1) + extras)
        return round(widest) + 2 * PADDING

    def highlight(self, name: str | None) -> None:
        """Follow a selection made elsewhere, without announcing it again."""
        self._following = True
        if name in self.rows.names:
            self.setCurrentIndex(self.rows.index(self.rows.names.index(name), max(0, self.currentIndex().column())))
        else:
            self.clearSelection()
        self._following = False

    def _announce(self) -> None:
        if not self._following and (selected := self.selectedIndexes()):
            self.picked.emit(self.rows.names[selected[0].row()])
