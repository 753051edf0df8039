"""What a workbook's file holds: values, formulas, names, tables and validation."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from workbench.importers.workbooks.addresses import Area

_UNIT_WORDS = frozenset({"unit", "units", "uom", "einheit", "unité", "unidad", "单位"})
_OWNER_WORDS = frozenset({"owner", "owners", "owned by", "responsible", "verantwortlich", "responsable", "负责人"})

Position = tuple[int, int]
"""A row and a column."""


@dataclass(frozen=True, slots=True)
class CellError:
    """One of Excel's error values."""

    code: str


Constant = float | str | bool | CellError | None
"""None is an empty cell."""


class CellFormula(NamedTuple):
    """The text, without its `=`, as it reads at `row` and `column`. Cells that share a formula have the first's."""

    text: str
    row: int
    column: int
    array: Area | None = None
    """The cells that an array formula fills."""


class StoredStyle(NamedTuple):
    number_format: str = "General"
    bold: bool = False


@dataclass(frozen=True, slots=True)
class Validation:
    areas: tuple[Area, ...]
    kind: str
    operator: str
    first: str
    second: str
    """Formulas, as they read at the first cell of the first area."""


@dataclass(frozen=True, slots=True)
class DataTable:
    """A range formatted as a table, which formulas read as `Parts[Mass]`."""

    area: Area
    columns: tuple[str, ...]
    header_rows: int
    total_rows: int


class WorkbookIndex:
    """Finds those of some positions that lie in an area, without walking its empty cells."""

    def __init__(self, positions: Iterable[Position]) -> None:
        self._rows: dict[int, list[int]] = {}
        for row, column in sorted(positions):
            self._rows.setdefault(column, []).append(row)
        self._columns = sorted(self._rows)

    def within(self, area: Area) -> list[Position]:
        """Row by row."""
        found: list[Position] = []
        columns = self._columns[bisect_left(self._columns, area.left) : bisect_right(self._columns, area.right)]
        for column in columns:
            rows = self._rows[column]
            found += [(row, column) for row in rows[bisect_left(rows, area.top) : bisect_right(rows, area.bottom)]]
        return sorted(found) if len(columns) > 1 else found

    def above(self, row: int, column: int) -> int | None:
        """The nearest row above this one that has a position in the column."""
        rows = self._rows.get(column, [])
        return rows[place - 1] if (place := bisect_left(rows, row)) else None


@dataclass(eq=False)
class Worksheet:
    name: str
    hidden: bool = False
    rows: int = 0
    columns: int = 0
    """The extent of the filled cells."""
    values: dict[Position, Constant] = field(default_factory=dict, repr=False)
    """Of every filled cell. A formula that was never calculated has None."""
    formulas: dict[Position, CellFormula] = field(default_factory=dict, repr=False)
    styles: dict[Position, StoredStyle] = field(default_factory=dict, repr=False)
    widths: dict[int, float] = field(default_factory=dict, repr=False)
    """Of the columns that have their own, in characters."""
    merged: tuple[Area, ...] = ()
    hidden_rows: set[int] = field(default_factory=set, repr=False)
    filtered: bool = False
    validations: tuple[Validation, ...] = ()

    @cached_property
    def filled(self) -> WorkbookIndex:
        return WorkbookIndex(self.values)

    @cached_property
    def texts(self) -> WorkbookIndex:
        return WorkbookIndex(
            position for position, value in self.values.items() if isinstance(value, str) and value.strip()
        )

    @cached_property
    def unit_headings(self) -> WorkbookIndex:
        return self._holding(_UNIT_WORDS)

    @cached_property
    def owner_headings(self) -> WorkbookIndex:
        return self._holding(_OWNER_WORDS)

    def _holding(self, words: frozenset[str]) -> WorkbookIndex:
        return WorkbookIndex(p for p, v in self.values.items() if isinstance(v, str) and v.strip(" :").lower() in words)


@dataclass(frozen=True, eq=False)
class WorkbookContents:
    sheets: Mapping[str, Worksheet]
    names: Mapping[tuple[str, str], tuple[str, str]]
    """By its sheet (empty for the whole workbook) and its name in lower case: each name as written, and its formula."""
    tables: Mapping[str, DataTable]
    """By name in lower case."""
    iteration: float | None = None
    """The change at which Excel stops iterating a circular reference. None if iteration is off."""
    manual: bool = False
    """Calculation is set to manual, so the stored values may be out of date."""
    as_displayed: bool = False
    """Excel rounds each value to the digits that its cell shows."""

    def sheet(self, name: str) -> Worksheet | None:
        """Excel ignores the case of a sheet's name."""
        return self.sheets.get(name) or self._by_lower_case.get(name.lower())

    @cached_property
    def _by_lower_case(self) -> dict[str, Worksheet]:
        return {name.lower(): sheet for name, sheet in self.sheets.items()}
