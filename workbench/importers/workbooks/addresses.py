"""Where a cell or a block of cells is. Rows and columns count from 1, as Excel's do."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from openpyxl.utils import column_index_from_string, get_column_letter

LAST_ROW = 1_048_576
LAST_COLUMN = 16_384
_ADDRESS = re.compile(r"(?:(.+)!)?\$?([A-Za-z]{1,3})\$?([1-9]\d{0,6})", re.DOTALL)


class CellRef(NamedTuple):
    """One cell. As text it is `My sheet!B9`, without quotes."""

    sheet: str
    row: int
    column: int

    @property
    def address(self) -> str:
        """`B9`."""
        return f"{get_column_letter(self.column)}{self.row}"

    @property
    def excel(self) -> str:
        """As a formula spells it: `'My sheet'!B9`."""
        bare = re.fullmatch(r"[^\W\d]\w*", self.sheet)
        return str(self) if bare else "'{}'!{}".format(self.sheet.replace("'", "''"), self.address)

    def __str__(self) -> str:
        return f"{self.sheet}!{self.address}"

    @classmethod
    def parse(cls, text: str) -> CellRef:
        """Read `'My sheet'!$B$9`, `My sheet!B9` or `B9`, whose sheet is empty. Raises ValueError."""
        if not (match := _ADDRESS.fullmatch(text)):
            raise ValueError(f"{text!r} is not a cell's address")
        sheet = match[1] or ""
        if len(sheet) > 2 and sheet[0] == sheet[-1] == "'":
            sheet = sheet[1:-1].replace("''", "'")
        return cls(sheet, int(match[3]), column_index_from_string(match[2]))


class Area(NamedTuple):
    """A block of cells, with both corners included."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def first(self) -> CellRef:
        return CellRef(self.sheet, self.top, self.left)

    def holds(self, cell: CellRef) -> bool:
        return (
            cell.sheet == self.sheet and self.top <= cell.row <= self.bottom and self.left <= cell.column <= self.right
        )

    def cells(self) -> Iterator[CellRef]:
        """Every cell, filled or not, row by row."""
        for row in range(self.top, self.bottom + 1):
            for column in range(self.left, self.right + 1):
                yield CellRef(self.sheet, row, column)

    def __str__(self) -> str:
        last = CellRef(self.sheet, self.bottom, self.right)
        return str(last) if last == self.first else f"{self.first}:{last.address}"
