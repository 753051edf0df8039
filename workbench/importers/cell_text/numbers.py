"""Numbers and units in cells, with the decimal marks and grouping of any country."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from workbench.formulas.decimals import decimal_text
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.full_width import plain_width
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.unit_text.unit_questions import may_be_asked_about, question_about
from workbench.formulas.unit_text.units import parse_quantity, parse_unit
from workbench.importers.cell_text.footnotes import footnotes_in, unmarked
from workbench.importers.grids import Grid, GridCell

Mark = Literal["", "point", "comma"]
"""The decimal mark: found from the sheet if empty."""

DIGITS = r"(?:\d+(?:[.,]\d+|['’ ]\d{3}(?!\d))*|[.,]\d+)"
_BLANK = re.compile(r"[-–—―/]*|n/?a|n\.a\.?|none|null|无|不适用|k\.a\.", re.IGNORECASE)
_NUMBER = re.compile(rf"([-+]?)\s?({DIGITS}(?:[.,](?![.,]))?)([eE][-+]?\d+)?(.*)", re.DOTALL)
_SIMPLE = re.compile(r"-?[0-9]{1,15}(?:\.(?:[0-9]{1,2}|[0-9]{4,15}))?")
"""Most cells: a number that reads the same in any country."""
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_PLAIN = str.maketrans("\u00a0\u202f\u2009\n\r\t−–‐‑", "      ----")
_TIMES_TEN = re.compile(r"(?<=\d)\s*[×xX*·⋅]\s*10\s*(?:\^|\*\*)\s*\(?([-+]?\d+)\)?")
_POWER = re.compile(r"(?<![\w.,^])(10|2)\s*\^\s*\(?([-+]?\d{1,3})(?![\d.,])\)?")
_FRACTION = re.compile(r"(?<![\w.,/^])(?:(\d{1,3})[ -])?(\d?[13579])/(2|4|8|16|32|64)(?![\d.,/])")
_VULGAR = {"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅛": " 1/8", "⅜": " 3/8", "⅝": " 5/8", "⅞": " 7/8"}
_CURRENCY = re.compile(rf"([$€£¥])\s?([-+]?{DIGITS})")
_DIAMETER = re.compile(r"[Øø⌀Φφ]\s?(?=\d)")
_LONGEST = 300


def is_blank(cell: GridCell) -> bool:
    """Whether a cell is empty, or says that there is no value."""
    if cell.fault or cell.exact or cell.text[:1].isdecimal():
        return False
    return cell.text != "nA" and bool(_BLANK.fullmatch(plain_width(cell.text)))


def looks_numeric(cell: GridCell) -> bool:
    if cell.exact or cell.text[:1].isdecimal():
        return True
    return _NUMBER.match(plain_signs(cell.text[:40]).lstrip("$€£¥Øø⌀Φφ ")) is not None


def is_unit(text: str) -> bool:
    """Whether text is a unit, or is meant as one, as `ton` is."""
    try:
        return bool(parse_unit(_unbracketed(text)).text)
    except FormulaError:
        return question_about(_unbracketed(text)) is not None


def same_unit(first: Unit, second: Unit) -> bool:
    """Whether two units differ in nothing but their spelling."""
    return replace(first, text="") == replace(second, text="")


class Numbers:
    """Reads one sheet's numbers. `1,500` is read only if the mark is given, or the rest of the sheet settles it."""

    def __init__(
        self, grid: Grid, mark: Mark, columns: Iterable[int], rows: Iterable[int], name_at: Callable[[int, int], str]
    ) -> None:
        """`name_at` gives the name of the quantity in a cell, which can settle its unit."""
        self._grid, self._mark, self._columns, self._rows = grid, mark, list(columns), list(rows)
        self._name_at = name_at
        self._notes: dict[tuple[int, int, str], None] = {}
        self._points_assumed: dict[tuple[int, int], str] = {}

    def notes(self, used: Iterable[int] | None = None) -> list[str]:
        """What was assumed in the cells that were read, or in those of some columns."""
        columns = None if used is None else set(used)
        notes = [note for note in self._notes if columns is None or note[1] in columns]
        points = [
            (place, digits) for place, digits in self._points_assumed.items() if not columns or place[1] in columns
        ]
        notes += [
            (*at, f"the point in {digits} and in numbers like it is read as a decimal point.")
            for at, digits in points[:1]
        ]
        return [f"{self._grid.address(row, column)}: {note}" for row, column, note in sorted(notes)]

    def note(self, row: int, column: int, remark: str) -> None:
        if remark:
            self._notes[row, column, remark] = None

    @contextmanager
    def at(self, row: int, column: int) -> Iterator[None]:
        """Make a FormulaError a fault of this cell."""
        try:
            yield
        except FormulaError as error:
            raise self._grid.error(row, column, error.message) from None

    def text(self, row: int, column: int) -> str:
        """A cell's text with plain signs, without footnotes, and with powers and fractions as decimal numbers."""
        cell = self._grid.cell(row, column)
        if not cell.remark and not cell.fault and _SIMPLE.fullmatch(cell.exact or cell.text):
            return cell.exact or cell.text
        with self.at(row, column):
            if cell.fault or len(cell.text) > _LONGEST:
                raise FormulaError(cell.fault or f"{quoted(cell.text)} is not a number.")
            text, remark = unmarked(plain_signs(cell.exact or cell.text), self._footnotes)
        self.note(row, column, cell.remark)
        self.note(row, column, remark)
        if negative := re.fullmatch(rf"\(({DIGITS})\)|({DIGITS})-", text):
            number = negative[1] or negative[2]
            raise self._grid.error(row, column, f"{quoted(text)} could mean -{number} or {number}. Write one of those.")
        text = _CURRENCY.sub(r"\2 \1", _DIAMETER.sub("", text))
        text = _POWER.sub(_power, _TIMES_TEN.sub(r"e\1", text))
        text = _FRACTION.sub(_fraction, re.sub(r"\s?([½¼¾⅛⅜⅝⅞])", lambda found: _VULGAR[found[1]], text))
        return re.sub(r"(?<=\d)\s?(?:[\"″”]|'')", " in", text).strip()

    def unit(self, row: int, column: int, text: str, name: str = "") -> Unit:
        """`text` is the part of the cell that gives a unit, and `name` that of the quantity if it is another cell's."""
        with self.at(row, column):
            text, remark = unmarked(plain_signs(text[:_LONGEST]), self._footnotes)
            self.note(row, column, remark)
            return ONE if is_blank(GridCell(text)) else self._meant(row, column, _unbracketed(text), name)

    def agreed(self, row: int, column: int, below: Unit, headed: Unit) -> Unit:
        """The unit of a column that may have one in its heading and another in the row below."""
        if below.text and headed.text and not same_unit(below, headed):
            cause = f"It says {below.text}, and its heading {headed.text}. Remove one of them."
            raise self._grid.error(row, column, cause)
        return headed if headed.text else below

    def quantity(self, row: int, column: int, text: str | None = None) -> Quantity:
        """A cell's number with any unit typed after it. `text` is the part of `Numbers.text` to read."""
        text = self.text(row, column) if text is None else text
        if _SIMPLE.fullmatch(text):
            return Quantity(Fraction(text))
        with self.at(row, column):
            if not (number := _NUMBER.fullmatch(text.strip())):
                raise FormulaError(f"{quoted(text)} is not a number." if text else "A number is missing.")
            sign, digits, exponent, unit = number.groups("")
            if not self._grid.cell(row, column).exact:
                digits = self._digits(row, column, digits, scientific=bool(exponent))
            meant = self._meant(row, column, _unbracketed(unit), "").text if may_be_asked_about(unit.strip()) else ""
            return parse_quantity(f"{sign}{digits}{exponent}{f' [{meant}]' if meant else unit}")

    def _meant(self, row: int, column: int, text: str, name: str) -> Unit:
        """A look-alike with one ordinary meaning gets it. A rare unit is kept, and raises a doubt in the study."""
        question = question_about(text, name or self._name_at(row, column)) if may_be_asked_about(text) else None
        if question is None or question.kind == "unlisted":
            return parse_unit(text)
        if len(question.readings) != 1:
            raise FormulaError(str(question))
        (reading,) = question.readings
        self.note(row, column, f"{quoted(text)} is read as {reading.unit}: {reading.meaning}.")
        return parse_unit(reading.unit)

    @cached_property
    def _footnotes(self) -> frozenset[str]:
        return footnotes_in(self._grid)

    @cached_property
    def _evidence(self) -> tuple[set[str], bool]:
        """The decimal marks that the sheet's numbers reveal, and whether one such as 1,250.5 also shows grouping."""
        cells = (self._grid.cell(row, column) for row in self._rows for column in self._columns)
        texts = (plain_signs(cell.text[:_LONGEST]) for cell in cells if not cell.exact)
        found = (digits for text in texts for digits in re.findall(rf"(?<![\w.^]){DIGITS}", text))
        # A date or a section's number, such as 1.2.3, is no evidence.
        numbers = [digits for digits in found if not re.search(r"[.,]\d\d?[.,]", digits)]
        return set(map(_evident_mark, numbers)) - {""}, any(re.search(r"[.,]\d{3}[.,]", digits) for digits in numbers)

    def _digits(self, row: int, column: int, digits: str, *, scientific: bool) -> str:
        mark = _evident_mark(digits)
        if not mark and _THOUSANDS.fullmatch(digits):
            given = digits[-4] if scientific else {"point": ".", "comma": ","}.get(self._mark)
            mark = given or self._settle(row, column, digits)
        whole, _, decimals = digits.partition(mark or ".")
        if not re.fullmatch(r"\d*|\d{1,3}(?:[.,'’ ]\d{2,3})*[.,'’ ]\d{3}", whole) or not re.fullmatch(r"\d*", decimals):
            raise FormulaError(f"{quoted(digits)} is not a number.")
        return re.sub(r"\D", "", whole) + (f".{decimals}" if decimals else "")

    def _settle(self, row: int, column: int, digits: str) -> str:
        (seen, grouped), delimiter = self._evidence, self._grid.delimiter
        if grouped and len(seen) == 1:
            return min(seen)
        if "," in digits:
            if delimiter not in ("", ",") and seen == {","}:
                return ","
        elif seen == {"."} or (not seen and delimiter != ";"):
            if not seen and delimiter != ",":
                self._points_assumed[row, column] = digits
            return "."
        decimal, whole = digits.replace(",", "."), re.sub(r"\D", "", digits)
        raise FormulaError(f"{quoted(digits)} could mean {decimal} or {whole}. Retype it, or name the decimal mark.")


def plain_signs(text: str) -> str:
    """Text on one line, with plain spaces, dashes and widths."""
    return plain_width(text).translate(_PLAIN).strip()


def _unbracketed(text: str) -> str:
    found = re.fullmatch(r"\[(.*)\]|\(((?:[^()]|\([^()]*\))*)\)", text := plain_width(text).strip())
    return (found[1] or found[2] or "").strip() if found else text


def _power(found: re.Match[str]) -> str:
    return f"1e{found[2]}" if found[1] == "10" else _typed(Fraction(2) ** int(found[2]))


def _fraction(found: re.Match[str]) -> str:
    """Only the fractions of an inch rule, since `10/20` is more often two values."""
    part = Fraction(int(found[2]), int(found[3]))
    return _typed(int(found[1] or 0) + part) if part < 1 else found[0]


def _typed(number: Fraction) -> str:
    """With an exponent where the digits alone could be taken for thousands."""
    return text + "e0" if _THOUSANDS.fullmatch(text := decimal_text(number)) else text


def _evident_mark(digits: str) -> str:
    """The decimal mark that a number's own form reveals, or nothing."""
    marks = re.findall(r"[.,]", digits)
    if not marks or _THOUSANDS.fullmatch(digits):
        return ""
    if len(marks) > 1 and len(set(marks)) == 1:
        return "," if marks[0] == "." else "."
    return str(marks[-1])
