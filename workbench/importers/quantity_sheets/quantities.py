"""A sheet whose columns are quantities, as look-up tables, catalogues and candidate designs are."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

from workbench.formulas.decimals import decimal_text
from workbench.formulas.errors import quoted
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.unit_text.unit_questions import question_about
from workbench.formulas.unit_text.units import convert
from workbench.importers import columns
from workbench.importers.cell_text.headings import role_of, spelling
from workbench.importers.cell_text.label_units import split_label
from workbench.importers.cell_text.multiples import has_bare_prefix, refuse_factor_in, split_factor, with_whole_unit
from workbench.importers.cell_text.numbers import Mark, Numbers, is_blank, is_unit, looks_numeric
from workbench.importers.grids import Grid, GridCell
from workbench.importers.rows import below, body_of, is_total, starts_with_total
from workbench.study.errors import Fault, StudyError
from workbench.study.parsing.fields import collecting
from workbench.study.parsing.sections.data import MAX_ROWS

_Row = TypeVar("_Row")
_EXTREME = re.compile(r"(?:min|max)(?:imum)?|最[大小]值?")
_STATISTIC = re.compile(
    rf"{_EXTREME.pattern}|average|avg|mean|median|count|std?dev|standarddeviation|mittelwert|durchschnitt|平均值?|均值"
)
_QUALIFIER = re.compile(r"(?i)max\w*\.?|min\w+|min\.|typ\w*\.?|nom\w*\.?|avg|mean|peak|rms|net|dry|wet|static|dynamic")


class Quantities:
    """Headings, with units in brackets, in the row below or in the next column, over rows of numbers."""

    def __init__(self, grid: Grid, mark: Mark = "") -> None:
        self.layout = layout = columns.data_layout(grid)
        self.header, numeric = layout.header, _numeric_columns(grid, below(grid, layout)[1:])
        body = body_of(grid, layout, numeric, [grid.filled(self.header)[:1]], fewest_units=1)
        self._units = body.units
        self.grid, self._skipped, self._notes = body.grid, body.skipped, body.notes
        self.numeric = _numeric_columns(self.grid, body.rows)
        full = [
            row
            for row in body.rows
            if len(self.grid.filled(row)) > 1 or (row == body.rows[-1] and self._adds_up(body.rows))
        ]
        self.rows = [row for row in body.rows if not self._is_aside(row, full)]
        if not self.rows:
            raise grid.error(self.header, None, "Nothing stands below these headings.")
        self.columns = sorted({column for row in self.rows for column in self.grid.filled(row)})
        self.numeric = _numeric_columns(self.grid, self.rows)
        self._unit_columns = {n: n + 1 for n in self.numeric if self._gives_units(n + 1) and not self._written_unit(n)}
        read = [self.header, *self.rows] if self.unheaded else self.rows
        self.numbers = Numbers(self.grid, mark, self.numeric, read, lambda _, column: self.label(column))

    @property
    def unheaded(self) -> bool:
        """Whether the first row holds only numbers."""
        return all(looks_numeric(self.grid.cell(self.header, column)) for column in self.grid.filled(self.header))

    def require_headings(self) -> None:
        if self.unheaded:
            raise self.grid.error(self.header, None, "The sheet needs a row of headings, such as 'Speed (m/s)'.")

    def label(self, column: int) -> str:
        """A column's heading without its unit."""
        label, bracketed = split_label(self.layout.heading(column))
        return f"{label} ({bracketed})" if bracketed and self._qualifies(column) else label

    def has_unit(self, column: int) -> bool:
        """Whether the headings give the column a unit."""
        written = self._written_unit(column)
        return is_unit(split_factor(self._bracketed(column))[1]) or bool(written and is_unit(written[1]))

    def unit(self, column: int) -> Unit:
        """The unit that the headings give, else the first that the column's cells do."""
        with self.numbers.at(self.header, column):
            refuse_factor_in(self.label(column), "Write it before the unit, as in 'Load (×1000 N)'.")
        if written := self._written_unit(column):
            unit, bracketed = self.numbers.unit(written[0], column, written[1]), self._bracketed(column)
            headed = self.numbers.unit(self.header, column, bracketed) if is_unit(bracketed) else ONE
            return self.numbers.agreed(written[0], column, unit, headed)
        cells = [row for row in self.rows if looks_numeric(self.grid.cell(row, column))]
        return self.given(cells[0], column).unit if cells else ONE

    def given(self, row: int, column: int) -> Quantity:
        """A cell's number, with the unit in it or beside it."""
        text, beside = self.numbers.text(row, column), self._unit_columns.get(column)
        if has_bare_prefix(text) and (written := self._written_unit(column)):
            text = with_whole_unit(text, written[1])
        quantity = self.numbers.quantity(row, column, text)
        if (factor := self._factors.get(column)) and not quantity.unit.text:
            quantity = replace(quantity, number=quantity.number * factor)
        if beside is None or quantity.unit.text:
            return quantity
        return Quantity(quantity.number, self.numbers.unit(row, beside, self.grid.cell(row, beside).text))

    def quantity(self, row: int, column: int, unit: Unit) -> Quantity:
        given = self.given(row, column)
        if unit.text and given.number and not given.unit.text and self._takes_unit_from_cell(column):
            self.numbers.note(row, column, f"it has no unit, and is read in {unit.text} like its column's first cell.")
        with self.numbers.at(row, column):
            return convert(given, unit) if unit.text else given

    def number(self, row: int, column: int, unit: Unit) -> Fraction:
        quantity = self.quantity(row, column, unit)
        if quantity.unit.text and not unit.text:
            raise self.grid.error(row, column, "It has a unit, and its column has none. Put the unit in the heading.")
        return quantity.to(unit)

    def is_gap(self, row: int, column: int) -> bool:
        """Whether a cell gives no number: it is empty, a dash, or words such as `on request`."""
        cell = self.grid.cell(row, column)
        return not cell.fault and not looks_numeric(cell) and not re.fullmatch(r"\([\d.,]+\)", cell.text)

    def counts_rows(self, column: int) -> bool:
        """Whether a column headed `No.` or the like only numbers the rows."""
        heading = self.layout.heading(column)
        headed = (role_of(heading) or ("",))[0] == "ID" or spelling(heading) in ("", "item", "point", "pos", "index")
        cells = [self.grid.cell(row, column).text for row in self.rows]
        return headed and all(text.isascii() and text.isdigit() and int(text[:9]) <= 2 * len(cells) for text in cells)

    def leave_out(self, row: int, reason: str, column: int | None = None) -> None:
        self._skipped.append(f"{self.grid.address(row, column)}: {reason}")

    def each_row(self, read: Callable[[int], _Row]) -> list[_Row]:
        """Read every row, and report all their faults together."""
        if len(self.rows) > MAX_ROWS:
            raise self.grid.error(self.rows[MAX_ROWS], None, f"The limit is {MAX_ROWS} rows.")
        faults: list[Fault] = []
        results = []
        for row in self.rows:
            with collecting(faults):
                results.append(read(row))
        if faults:
            raise StudyError(faults)
        return results

    def skipped(self, used: Sequence[int], reason: Callable[[int], str]) -> tuple[str, ...]:
        """The rows that were left out, and each column but those `used`, with its reason."""
        read = {*used, *(self._unit_columns.get(column) for column in used)}
        unused = (f"{self.describe(column)}: {reason(column)}" for column in self.columns if column not in read)
        return (*self._skipped, *unused)

    def notes(self, used: Sequence[int]) -> tuple[str, ...]:
        """What was assumed in reading some columns."""
        hidden = (
            f"{self.describe(n)} is hidden, and is read all the same." for n in used if n in self.grid.hidden_columns
        )
        scaled = (
            f"{self.describe(n)} is multiplied by {decimal_text(self._factors[n])}." for n in used if n in self._factors
        )
        return (*self._notes, *hidden, *scaled, *self.numbers.notes(used))

    def describe(self, column: int) -> str:
        return columns.describe_column(self.grid, self.layout, column)

    def _bracketed(self, column: int) -> str:
        return "" if self._qualifies(column) else split_label(self.layout.heading(column))[1]

    def _takes_unit_from_cell(self, column: int) -> bool:
        if self._written_unit(column):
            return False
        first = next((row for row in self.rows if looks_numeric(self.grid.cell(row, column))), None)
        return first is not None and bool(self.given(first, column).unit.text)

    @cached_property
    def _factors(self) -> dict[int, Fraction]:
        """Of the columns whose unit has one before it."""
        found = ((n, split_factor(written[1])[0]) for n in self.columns if (written := self._factor_and_unit(n)))
        return {column: factor for column, factor in found if factor != 1}

    def _written_unit(self, column: int) -> tuple[int, str] | None:
        written = self._factor_and_unit(column)
        return (written[0], split_factor(written[1])[1]) if written else None

    def _factor_and_unit(self, column: int) -> tuple[int, str] | None:
        if self._units is not None and not (cell := self.grid.cell(self._units, column)).repeated and cell.text:
            return self._units, cell.text
        return (self.header, bracketed) if (bracketed := self._bracketed(column)) else None

    def _qualifies(self, column: int) -> bool:
        """Whether a heading's brackets say which value it is, as in `Load (static)`, and give no unit."""
        label, bracketed = split_label(self.layout.heading(column))
        below = "" if self._units is None else self.grid.cell(self._units, column).text
        if is_unit(below) and (bracketed == "min" != below or not is_unit(bracketed)):
            return True
        if bracketed != "min":
            return bool(_QUALIFIER.fullmatch(bracketed))
        others = {split_label(heading) for heading in self.layout.headings}
        return any((label, word) in others for word in ("max", "typ", "nom"))

    def require_plain_minutes(self, column: int) -> None:
        """Refuse a heading such as `Thickness (min)`, whose `min` could be minutes or the minimum."""
        label = split_label(self.layout.heading(column))[0]
        if (
            self._written_unit(column) == (self.header, "min")
            and len(label) > 1
            and question_about("min", label, heading=True)
        ):
            cause = f"Its (min) could mean minutes or the minimum. Write '{label} (minute)', or 'Min {label}'."
            raise self.grid.error(self.header, column, cause)

    def _gives_units(self, column: int) -> bool:
        heading = self.layout.heading(column)
        headed = (role_of(heading) or ("",))[0] == "Unit" or spelling(heading).endswith(("unit", "units"))
        cells = [cell for row in self.rows if not is_blank(cell := self.grid.cell(row, column))]
        return bool(cells) and (headed or not heading) and any(is_unit(cell.text) for cell in cells[:20])

    def _is_aside(self, row: int, rows: Sequence[int]) -> bool:
        """List a total, or a note or a group's heading that stands alone. `rows` are those that could be items."""
        grid, filled = self.grid, self.grid.filled(row)
        words = self._first_words(row)
        last = len(rows) > 2 and row == rows[-1]
        summary = bool(words) and (last and re.match(r"(?i)(?:total|sum|average|mean)\b|平均", words))
        if words and _STATISTIC.fullmatch(spelling(words)) and self._closes_list(row, rows):
            self.leave_out(row, "it sums up the other rows.")
        elif (
            (words and (is_total(words) or starts_with_total(words)))
            or summary
            or (last and not words and self._adds_up(rows))
        ):
            self.leave_out(row, "it is a total.")
        elif not filled or (
            len(filled) == 1 and len(grid.filled(self.header)) > 1 and _is_prose(grid.cell(row, filled[0]))
        ):
            self.leave_out(row, f"{quoted(grid.cell(row, next(iter(filled), None)).text)} has no numbers beside it.")
        else:
            return False
        return True

    def _closes_list(self, row: int, rows: Sequence[int]) -> bool:
        """Whether only totals and statistics stand from here on, below at least two items. `Max` may name a model."""
        labels = (self._first_words(each) for each in rows if each >= row)
        closing = all(not text or is_total(text) or _STATISTIC.fullmatch(spelling(text)) for text in labels)
        items = [each for each in rows if each < row and not _STATISTIC.fullmatch(spelling(self._first_words(each)))]
        if not closing or len(items) < 2:
            return False
        if not _EXTREME.fullmatch(spelling(self._first_words(row))):
            return True
        texts = {n: {self.grid.cell(each, n).text for each in items} for n in self.numeric}
        return all(self.is_gap(row, n) or self.grid.cell(row, n).text in texts[n] for n in self.numeric)

    def _first_words(self, row: int) -> str:
        cells = (self.grid.cell(row, column) for column in self.grid.filled(row))
        return next((cell.text for cell in cells if not looks_numeric(cell) and not is_blank(cell)), "")

    def _adds_up(self, rows: Sequence[int]) -> bool:
        """Whether the last row has no label, and its numbers are the sums of those above."""
        grid, numbers = self.grid, Numbers(self.grid, "", self.numeric, rows, lambda *_: "")
        if grid.cell(rows[-1], grid.filled(rows[0])[0] if grid.filled(rows[0]) else None):
            return False
        try:
            for column in grid.filled(rows[-1]):
                *parts, total = (numbers.quantity(r, column).number for r in rows if not self.is_gap(r, column))
                if abs(sum(parts) - total) > abs(total) / 200:
                    return False
        except (StudyError, ValueError):
            return False
        return True


def upright(grid: Grid, *, table: bool) -> Grid:
    """A sheet whose quantities run along its rows, turned so that they run down its columns."""
    layout = columns.data_layout(grid)
    rows, (first, *others) = below(grid, layout), grid.filled(layout.header) or [0]
    first = min([first, *(grid.filled(row)[0] for row in rows[:1])])
    labels = [cell for row in rows if (cell := grid.cell(row, first)) and len(grid.filled(row)) > 1]
    if not labels or not grid.tabular or any(map(looks_numeric, labels)):
        return grid
    if table:
        across = sum(looks_numeric(grid.cell(layout.header, column)) for column in others) >= max(2, len(others) - 1)
    else:
        units = {unit for cell in labels if is_unit(unit := split_label(cell.text)[1])}
        if (role_of(layout.heading(first + 1)) or ("",))[0] == "Unit":
            units |= {text for row in rows if is_unit(text := grid.cell(row, first + 1).text)}
        across = len(units) > 1 and len(units) * 3 >= len(labels)
        across = across and not any(is_unit(split_label(heading)[1]) for heading in layout.headings)
    return grid.turn(layout.top) if across else grid


def _numeric_columns(grid: Grid, rows: Sequence[int]) -> list[int]:
    """The columns of which at least half the values are numbers, or should be."""
    counts: dict[int, list[int]] = {}
    for row in rows:
        for column, cell in enumerate(grid.rows[row]):
            if not is_blank(cell):
                count = counts.setdefault(column, [0, 0])
                count[not cell.date and (bool(cell.fault) or looks_numeric(cell))] += 1
    return sorted(column for column, (words, numbers) in counts.items() if numbers >= words)


def _is_prose(cell: GridCell) -> bool:
    return not cell.fault and (not looks_numeric(cell) or bool(re.search(r"[^\W\d]{2}\s+[^\W\d]|\d\)", cell.text)))
