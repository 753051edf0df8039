"""What the text around a cell calls it, and the unit written beside it."""

from __future__ import annotations

import re
from functools import lru_cache

from workbench.importers.workbooks.checks import is_verdict
from workbench.importers.workbooks.sheets import Worksheet

_MOST_COLUMNS_AWAY = 12
_MOST_ROWS_AWAY = 80
_LONGEST = 80
_SYMBOL = (
    r"(?:[kMGTmµμunpcdh]?(?:m|g|s|N|Pa|W|J|V|A|Hz|Wh|Ah|VA|F|H|[Oo]hms?|Ω|[lL]|bar|mol|Nm|bps|rad|T)|K|C|h|hrs?|sec|min"
    r"|in|inch(?:es)?|ft|yd|mi|mph|kph|kts?|lb[fms]?|kips?|[pk]s[if][ag]?|pcf|[pk]lf|oz|hp|rpm|RPM|deg(?:rees?)?[CF]?"
    r"|°\s?[CFK]?|%|dB\w{0,3}|gal|gpm|cfm|B[Tt][Uu]|atm|ppm|t|tons?|days?|yrs?|years?|USD|EUR|[$€£]|1|bits?|pcs)"
    r"(?:\^?-?[1-4]|[²³⁴])?"
)
_UNIT = re.compile(rf"[\[(]?(?:[-–—]|{_SYMBOL}(?:[/*·.\- ]\(?{_SYMBOL}\)?)*)[\])]?\.?")
_PLAIN_HEADING = re.compile(r"(?i)values?|results?|actual|status|checks?|inputs?|outputs?|pass\W*fail\??|ok\??")
_LIMIT = re.compile(r"(?i)limit|m(?:in|ax)(?:imum|\.)?|allow(?:able|ed)|required|target")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]{3,}\b")
_VARIABLE = re.compile(r"(?![A-Z][a-z]{3})\S{1,6}(?: /)?")


def label_of(sheet: Worksheet, row: int, column: int) -> str:
    """The text to its left. In a table, that is joined to its column's heading."""
    beside, in_table = _row_label(sheet, row, column)
    if beside and not in_table and not _starts_table(sheet, row, column):
        return beside
    heading = heading_of(sheet, row, column)
    if beside:
        if not heading or _PLAIN_HEADING.fullmatch(heading):
            return beside
        return f"{beside} {_CAPITALISED.sub(lambda word: word[0].lower(), heading)}"
    after = _words(sheet, row, column + 1)
    if after and not in_table and not unit_of(sheet, row, column) and not _words(sheet, row - 1, column):
        return after
    return heading


def heading_of(sheet: Worksheet, row: int, column: int) -> str:
    """The nearest words above the cell, if no gap of several rows lies between."""
    above = sheet.texts.above(row, column)
    if above and _looks_like_unit(_words(sheet, above, column)) and _words(sheet, above - 1, column):
        return _words(sheet, above - 1, column)
    while above and (above, column) in sheet.formulas and row - above < 50:
        above = sheet.texts.above(above, column)
    if above and _is_value(sheet, above, column):
        return ""
    if above and any((near, column) in sheet.values for near in (row - 1, row - 2)):
        return _words(sheet, above, column)
    return ""


def unit_of(sheet: Worksheet, row: int, column: int) -> str:
    """The unit to its right, without brackets. A limit shares its value's, as in `Mass | 5 | kg | 6`."""
    if _is_unit(sheet, row, column + 1):
        text = _words(sheet, row, column + 1)
    elif _is_unit(sheet, row, column - 1) and _LIMIT.fullmatch(heading_of(sheet, row, column)):
        text = _words(sheet, row, column - 1)
    else:
        return ""
    return (text[1:-1] if text[0] in "[(" and text[-1] in "])" else text).strip("-–—")


def owner_beside(sheet: Worksheet, row: int, column: int) -> str:
    """The words in its row under a heading such as `Owner`, if that heads a column of the same table."""
    for other in sorted(
        range(max(column - _MOST_COLUMNS_AWAY, 1), column + _MOST_COLUMNS_AWAY), key=lambda c: abs(c - column)
    ):
        if other == column or (top := sheet.owner_headings.above(row, other)) is None:
            continue
        # A table ends at a blank heading or an empty row.
        across = range(min(column, other), max(column, other) + 1)
        headed = all((top, each) in sheet.values for each in across)
        if headed and all(any((r, c) in sheet.values for c in range(1, across.stop)) for r in range(row - 1, top, -1)):
            return _words(sheet, row, other)
    return ""


def _is_value(sheet: Worksheet, row: int, column: int) -> bool:
    """Whether words stand in a list of labelled values, as a bolt's size does."""
    labelled = all(_words(sheet, near, column - 1) for near in (row - 1, row, row + 1))
    return labelled and isinstance(sheet.values.get((row - 1, column)), float) and not _words(sheet, row, column + 1)


def _starts_table(sheet: Worksheet, row: int, column: int) -> bool:
    """Whether another number follows it, and their headings stand side by side."""
    if not isinstance(sheet.values.get((row, column + 1)), float):
        return False
    above = sheet.texts.above(row, column)
    return bool(above) and above == sheet.texts.above(row, column + 1) and bool(heading_of(sheet, row, column))


def _described(sheet: Worksheet, row: int, column: int, words: str) -> str:
    """A symbol follows the description before it, as in `Dead load | gk | = | 12`."""
    if not _VARIABLE.fullmatch(words):
        return words
    for left in range(column - 1, max(column - 4, 0), -1):
        if (row, left) in sheet.values:
            before = "" if (row, left) in sheet.formulas or _is_unit(sheet, row, left) else _words(sheet, row, left)
            alone = (row, left - 1) not in sheet.values
            return f"{before} {words}" if alone and len(words) < len(before) < _LONGEST - len(words) else words
    return words


def _row_label(sheet: Worksheet, row: int, column: int) -> tuple[str, bool]:
    """The label, and whether other values stand between it and the cell."""
    crossed, is_check = False, (row, column) in sheet.formulas and isinstance(sheet.values[row, column], str | bool)
    for left in range(column - 1, max(column - 1 - _MOST_COLUMNS_AWAY, 0), -1):
        if (row, left) not in sheet.values:
            if crossed and not is_check and (row, left + 1) not in sheet.values:
                break
            continue
        words = _words(sheet, row, left)
        after_number = not isinstance(sheet.values.get((row, left - 1), ""), str)
        if not isinstance(sheet.values[row, left], str) or ((row, left) in sheet.formulas and is_verdict(words)):
            crossed = True
        elif _is_unit(sheet, row, left) and (after_number or len(_words(sheet, row, left - 1)) > 3):
            continue
        elif any(map(str.isalnum, words)):
            return _described(sheet, row, left, words), crossed
    return "", crossed


def _is_unit(sheet: Worksheet, row: int, column: int) -> bool:
    """Anything short counts in a column that is headed as one of units."""
    if not (text := _words(sheet, row, column)) or len(text) > 20:
        return False
    return _looks_like_unit(text) or 0 < row - (sheet.unit_headings.above(row, column) or row) <= _MOST_ROWS_AWAY


@lru_cache(maxsize=4096)
def _looks_like_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text))


def _words(sheet: Worksheet, row: int, column: int) -> str:
    return _tidy(text[: 2 * _LONGEST]) if isinstance(text := sheet.values.get((row, column)), str) else ""


@lru_cache(maxsize=4096)
def _tidy(text: str) -> str:
    printable = text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(printable.split())[:_LONGEST].rstrip(":= ")
