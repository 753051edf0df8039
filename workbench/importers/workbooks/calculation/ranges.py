"""A reference to cells, whose values are fetched only as they are needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Protocol

from workbench.importers.workbooks.addresses import LAST_COLUMN, LAST_ROW, Area, CellRef
from workbench.importers.workbooks.calculation.terms import Operation
from workbench.importers.workbooks.calculation.values import Value, ValueBlock, require_small
from workbench.importers.workbooks.references import References


class CellSource(Protocol):
    references: References
    extent: tuple[int, int]
    """The most rows and columns that any sheet fills."""

    sums: dict[Area, Operation]
    """Those that running totals share."""

    def read(self, cell: CellRef) -> Value: ...

    def filled(self, area: Area) -> list[CellRef]:
        """The cells that hold something or are varied, row by row."""

    def prepare(self, cells: Sequence[CellRef]) -> None:
        """These are all about to be read."""


class CellRange(ValueBlock):
    def __init__(self, area: Area, cells: CellSource) -> None:
        self.area, self.cells = area, cells
        self.height, self.width = area.bottom - area.top + 1, area.right - area.left + 1

    def at(self, row: int, column: int) -> Value:
        return self.cells.read(CellRef(self.area.sheet, self.area.top + row, self.area.left + column))

    def part(self, row: int, column: int, height: int, width: int) -> CellRange:
        """It may reach beyond this range."""
        top, left = self.area.top + row, self.area.left + column
        return CellRange(Area(self.area.sheet, top, left, top + height - 1, left + width - 1), self.cells)

    def filled(self) -> Iterator[tuple[int, int, Value]]:
        cells = self.cells.filled(self.area)
        self.cells.prepare(cells)
        return ((cell.row - self.area.top, cell.column - self.area.left, self.cells.read(cell)) for cell in cells)

    def rows(self) -> list[list[Value]]:
        """A whole column or row stops just past the workbook's last filled cell, so all of them have one length."""
        height, width = self.used
        require_small(height, width)
        rows: list[list[Value]] = [[None] * width for _ in range(height)]
        for row, column, value in self.filled():
            rows[row][column] = value
        return rows

    @property
    def used(self) -> tuple[int, int]:
        rows, columns = self.cells.extent
        return (
            min(self.height, rows + 1) if self.area.bottom == LAST_ROW or self.height > 60_000 else self.height,
            min(self.width, columns + 1) if self.area.right == LAST_COLUMN else self.width,
        )
