"""Ranges for a cell, from what the workbook says of it or else from its value."""

from __future__ import annotations

import math
import re

from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Workbook
from workbench.importers.workbooks.calculation.values import numeral
from workbench.importers.workbooks.model import present_number
from workbench.importers.workbooks.references import FormulaSite
from workbench.importers.workbooks.roles import NegotiableCell, VariedCell

_NUMBER = r"(-?\d+(?:\.\d+)?)"
_NOTE = re.compile(rf"(?<![\w.,/-]){_NUMBER}\s*(?:-|–|\.\.\.?|…|~|to)\s*{_NUMBER}(?![\d,/-]|\.\d)", re.IGNORECASE)
_WHOLE = re.compile(r"\b(?:int|integers?|whole)\b", re.IGNORECASE)
_GUESSED = "Its range was guessed from its value."


def guess_varied(book: Workbook, cell: CellRef) -> VariedCell:
    """Its choices, else the range in its validation or in a note beside it, else one about its value."""
    if (stated := stated_span(book, cell)).complete:
        return stated
    low, high = _about(book, cell)
    if stated.low is not None:
        low, high = max(low, stated.low) if stated.low <= high else stated.low, max(high, stated.low + (high - low))
    if stated.high is not None:
        low, high = min(low, stated.high - (high - low)) if stated.high <= low else low, stated.high
    return VariedCell(low, high, stated.integer, review=_GUESSED)


def guess_negotiable(book: Workbook, cell: CellRef, reaching: float | None = None) -> NegotiableCell:
    """From half to twice its value, widened to take in `reaching`."""
    low, high = _about(book, cell, reaching)
    return NegotiableCell(low, high, review=_GUESSED)


def stated_span(book: Workbook, cell: CellRef) -> VariedCell:
    """What the workbook itself says that the cell may be. It may be incomplete."""
    if choices := book.choices(cell):
        return VariedCell(choices=choices)
    validated = VariedCell()
    if (found := book.validation(cell)) and found[0].kind in ("whole", "decimal"):
        rule, site = found
        first, second, whole = _stated(book, rule.first, site), _stated(book, rule.second, site), rule.kind == "whole"
        if first is not None and whole and rule.operator in ("greaterThan", "lessThan"):
            first += 1 if rule.operator == "greaterThan" else -1
        if rule.operator == "between":
            validated = VariedCell(first, second, whole)
        elif rule.operator.startswith(("greater", "less")):
            validated = VariedCell(first, None, whole) if rule.operator[0] == "g" else VariedCell(None, first, whole)
    return validated if validated.complete else _noted(book, cell) or validated


def _stated(book: Workbook, formula: str, site: FormulaSite) -> float | None:
    cell = book.references.cell(book.references.tree(formula), site) if formula else None
    return present_number(book, cell) if cell else numeral(formula)


def _noted(book: Workbook, cell: CellRef) -> VariedCell | None:
    """A note such as `12-24` or `6 to 12, whole` counts only if the cell's value is within it."""
    for column in range(cell.column + 1, cell.column + 5):
        note, value = book.value(source := cell._replace(column=column)), book.value(cell)
        if isinstance(note, float):
            break
        match = _NOTE.search(note[:200]) if isinstance(note, str) else None
        if match and isinstance(value, float) and float(match[1]) <= value <= float(match[2]) != float(match[1]):
            review = f"Its range was read from the note in {source.address}."
            return VariedCell(float(match[1]), float(match[2]), bool(_WHOLE.search(str(note))), review=review)
    return None


def _about(book: Workbook, cell: CellRef, reaching: float | None = None) -> tuple[float, float]:
    value = present_number(book, cell) or 0.0
    ends = [value / 2, value * 2] if value else [-abs(reaching or 1), abs(reaching or 1)]
    if reaching is not None:
        ends.append(_outward(reaching, up=reaching > value))
    style = book.sheets[cell.sheet].styles.get(cell[1:])
    units = book.unit(cell), book.value(cell._replace(column=cell.column - 1))
    whole = 100 if "%" in units else 1 if style and "%" in style.number_format else math.inf
    return min(ends), min(max(ends), whole) if 0 < value < whole and (reaching or 0) <= whole else max(ends)


def _outward(number: float, up: bool) -> float:
    """To two digits."""
    step = 10.0 ** (math.floor(math.log10(abs(number))) - 1) if number else 1
    return float(f"{(math.ceil if up else math.floor)(number / step) * step:.3g}")
