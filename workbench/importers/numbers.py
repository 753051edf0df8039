"""Numbers in cells, with the decimal marks and grouping of any country."""

from __future__ import annotations

import re
from typing import Literal

from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.units import parse_quantity, parse_unit
from workbench.importers.grids import Cell, Grid

Mark = Literal["", "point", "comma"]
"""The decimal mark: found from the sheet if empty."""

_BLANKS = frozenset(("", "-", "–", "—", "--", "n/a", "na", "n.a.", "none", "null"))
_NUMBER = re.compile(r"([-+]?)\s?((?:\d+(?:[.,]\d+|['’ ]\d{3}(?!\d))*[.,]?|[.,]\d+))(.*)", re.DOTALL)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SPACES = str.maketrans("\u00a0\u202f\u2009−–", "   --")
_HEADING = re.compile(r"(.*?)\s*(?:\[(.*)\]|\((.*)\))\s*", re.DOTALL)


def is_blank(cell: Cell) -> bool:
    return not cell.fault and cell.text.lower() in _BLANKS


def looks_numeric(cell: Cell) -> bool:
    return _NUMBER.match(cell.text.translate(_SPACES)) is not None


def split_heading(text: str) -> tuple[str, str]:
    """`Density (kg/m³)` as its label and what stands in its brackets."""
    found = _HEADING.fullmatch(text)
    return (found[1], (found[2] or found[3] or "").strip()) if found and found[1] else (text, "")


class Numbers:
    """Reads one sheet's numbers. `1,500` is read only if the mark is given, or the rest of the sheet settles it."""

    def __init__(self, grid: Grid, mark: Mark, columns: list[int], first_row: int) -> None:
        self._grid, self._mark = grid, mark
        cells = (grid.cell(row, column) for row in range(first_row, len(grid.rows)) for column in columns)
        found = (_NUMBER.match(cell.text.translate(_SPACES).lstrip("<>=≤≥ ")) for cell in cells if not cell.numeric)
        self._seen = {_evident_mark(number[2]) for number in found if number}

    def unit(self, row: int, column: int, text: str) -> Unit:
        try:
            return parse_unit("" if text.lower() in _BLANKS and text != "nA" else text.strip("[]"))
        except FormulaError as error:
            raise self._grid.error(row, column, error.message) from None

    def quantity(self, row: int, column: int, text: str | None = None) -> Quantity:
        """A cell's number with any unit typed after it. `text` is the part of the cell to read."""
        cell = self._grid.cell(row, column)
        text = cell.text if text is None else text
        try:
            if cell.fault:
                raise FormulaError(cell.fault)
            if not (number := _NUMBER.fullmatch(text.translate(_SPACES).strip())):
                raise FormulaError(f"{quoted(text)} is not a number." if text else "A number is missing.")
            return parse_quantity(text if cell.numeric else number[1] + self._plain(number[2]) + number[3])
        except FormulaError as error:
            raise self._grid.error(row, column, error.message) from None

    def _plain(self, digits: str) -> str:
        mark = _evident_mark(digits)
        if not mark and _THOUSANDS.fullmatch(digits):
            mark = {"point": ".", "comma": ","}.get(self._mark) or self._settle(digits)
        whole, _, decimals = digits.partition(mark or ".")
        if not re.fullmatch(r"\d*|\d{1,3}(?:[.,'’ ]\d{2,3})*[.,'’ ]\d{3}", whole) or not re.fullmatch(r"\d*", decimals):
            raise FormulaError(f"{quoted(digits)} is not a number.")
        return re.sub(r"\D", "", whole) + (f".{decimals}" if decimals else "")

    def _settle(self, digits: str) -> str:
        continental = self._grid.delimiter == ";"
        if "," in digits:
            if self._grid.delimiter not in ("", ",") and self._seen - {""} == {","}:
                return ","
        elif "," not in self._seen and ("." in self._seen or not continental or not digits.endswith("00")):
            return "."
        decimal, whole = digits.replace(",", "."), re.sub(r"\D", "", digits)
        raise FormulaError(f"{quoted(digits)} could mean {decimal} or {whole}. Retype it, or name the decimal mark.")


def _evident_mark(digits: str) -> str:
    """The decimal mark that a number's own form reveals, or nothing."""
    marks = re.findall(r"[.,]", digits)
    if not marks or _THOUSANDS.fullmatch(digits):
        return ""
    if len(marks) > 1 and len(set(marks)) == 1:
        return "," if marks[0] == "." else "."
    return str(marks[-1])
