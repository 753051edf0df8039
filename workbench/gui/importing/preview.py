"""A foreign sheet as a grid, with each mapped column's role in its header and what is not read faded."""

from __future__ import annotations

import re
from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QObject

from workbench.gui.grid import BLANK, ROOT, CellStyle, GridModel
from workbench.importers.cell_text.numbers import looks_numeric
from workbench.importers.grids import Grid, column_letters

_PLACE = re.compile(r"\b(?:[Rr]ow (?=[0-9])|(?:cell|[Cc]olumn) ([A-Z]{1,3})(?![A-Za-z]))([0-9]*)")


class SheetPreview(GridModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._grid = self._part = Grid("", "", ())
        self._header = 0
        self._roles: Mapping[int, str] = {}
        self._faults: Mapping[str, str] = {}

    def show(self, grid: Grid) -> None:
        self.beginResetModel()
        self._grid, self._part, self.rows, self.columns = grid, grid, len(grid.rows), max(map(len, grid.rows))
        self._roles, self._faults = {}, {}
        self.endResetModel()

    def narrow(self, part: Grid, header: int) -> None:
        """Say which cells are read, and which row has their headings."""
        self._part, self._header = part, header
        self.redraw()

    def mark(self, roles: Mapping[int, str], faults: Mapping[str, str]) -> None:
        """`faults` gives the cause for each faulty cell's address."""
        self._roles, self._faults = roles, faults
        self.redraw()

    def index_named(self, remark: str) -> QModelIndex:
        """The first row or cell that a remark names."""
        if not (found := _PLACE.search(remark.replace(f"'{self._grid.sheet}'", ""))):
            return ROOT
        column = next((column for column in range(self.columns) if column_letters(column) == found[1]), 0)
        return self.index(int(found[2]) - 1 if found[2] else self._header, column)

    def heading(self, column: int) -> str:
        return column_letters(column) + (f" → {self._roles[column]}" if column in self._roles else "")

    def tip(self, row: int, column: int) -> str:
        return self._faults.get(self._grid.address(row, column)) or self._grid.cell(row, column).text[:1000]

    def look(self, row: int, column: int) -> CellStyle:
        cell = self._grid.cell(row, column)
        text, number = " ".join(cell.text[:300].split()), looks_numeric(cell) and not cell.text[-1].isalpha()
        if self._faults and self._grid.address(row, column) in self._faults:
            return CellStyle(text, number, fill="fail", edge="fail", icon="fail")
        if not text:
            return BLANK
        if row >= len(self._part.rows) or not self._part.cell(row, column).text:
            return CellStyle(text, number, struck=cell.struck, ink="faint")
        hidden = row in self._grid.hidden_rows or column in self._grid.hidden_columns
        unread = hidden or row < self._header or (len(self._roles) > 1 and column not in self._roles)
        fill = "info" if self._part is not self._grid else ""
        return CellStyle(text, number, row == self._header, cell.struck, "muted" if unread else "text", fill)
