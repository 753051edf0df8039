"""A foreign sheet as a table, with each mapped column's role in its header."""

from __future__ import annotations

import re
from collections.abc import Mapping

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from workbench.gui import icons, kit, theme
from workbench.importers.grids import Grid, column_letters

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_PLACE = re.compile(r"\b(?:[Rr]ow |cell ([A-Z]+))([0-9]+)")


class SheetPreview(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._grid = Grid("", "", ())
        self._header = self._width = 0
        self._roles: Mapping[int, str] = {}
        self._faults: Mapping[str, str] = {}

    def show(self, grid: Grid, header: int) -> None:
        self.beginResetModel()
        self._grid, self._header, self._width = grid, header, max(map(len, grid.rows))
        self._roles, self._faults = {}, {}
        self.endResetModel()

    def mark(self, roles: Mapping[int, str], faults: Mapping[str, str]) -> None:
        """`faults` gives the cause for each faulty cell's address."""
        self._roles, self._faults = roles, faults
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._width - 1)
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self._width - 1))

    def index_named(self, remark: str) -> QModelIndex:
        """The first row or cell that a remark names."""
        if not (found := _PLACE.search(remark.replace(f"'{self._grid.sheet}'", ""))):
            return _ROOT
        column = next((column for column in range(self._width) if column_letters(column) == found[1]), 0)
        return self.index(int(found[2]) - 1, column)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._grid.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        return column_letters(section) + (f" → {self._roles[section]}" if section in self._roles else "")

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        row, column = index.row(), index.column()
        cell, fault = self._grid.cell(row, column), self._faults.get(self._grid.address(row, column))
        unmapped = len(self._roles) > 1 and column not in self._roles
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return " ".join(cell.text[:300].split())
            case Qt.ItemDataRole.ToolTipRole if fault or cell.text:
                return kit.tip(fault or cell.text[:1000])
            case Qt.ItemDataRole.FontRole if row == self._header:
                return theme.font(bold=True)
            case Qt.ItemDataRole.DecorationRole if fault:
                return icons.icon("fail", "fail")
            case Qt.ItemDataRole.BackgroundRole if fault:
                return theme.colour(theme.current().bad_soft)
            case Qt.ItemDataRole.ForegroundRole if row < self._header or unmapped:
                return theme.colour(theme.current().muted)
        return None
