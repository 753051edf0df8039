"""The columns of the sheet that lists tables and maps."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.editing.entries import Fields
from workbench.editing.spreadsheets.columns import Column, CountColumn
from workbench.editing.spreadsheets.map_grids import fields_of, input_units, is_map
from workbench.editing.yaml_text.document import list_of, text_of
from workbench.formulas.tables import READINGS


@dataclass(frozen=True)
class _InputColumn(Column):
    """The unit of the first input or of the second. Giving a table a second makes its points a map's first column."""

    second: bool = False

    def read(self, fields: Fields) -> str:
        return input_units(fields)[self.second]

    def write(self, fields: Fields, text: str) -> Fields:
        units = input_units(fields)
        units[self.second] = text
        inputs: Fields = {"inputs": [unit or "1" for unit in units]}
        if is_map(fields):
            return inputs
        if not units[1]:
            return {"input": units[0]}
        points = [[text_of(number) for number in list_of(point)] for point in list_of(fields.get("points"))]
        return {"input": "", "points": "", **inputs, **fields_of([[""], *points])}


class _SizeColumn(CountColumn):
    def read(self, fields: Fields) -> str:
        if is_map(fields):
            return " × ".join(str(len(list_of(fields.get(side)))) for side in ("rows", "columns"))
        return super().read(fields)


_BETWEEN = (
    "linear: along straight lines. below: the value at the last input at or below, as VLOOKUP gives. "
    "above: the value at the first input at or above, as for the next stock size."
)

TABLE_COLUMNS = (
    _InputColumn("Input unit", "input", "unit", 90, "Of a map: the unit of its rows."),
    _InputColumn("Second input", "inputs", "unit", 100, "The unit of a map's columns, or 1 for none.", second=True),
    Column("Output unit", "output", "unit", 90),
    Column("Between points", "lookup", width=110, hint=_BETWEEN, choices=READINGS, default="linear"),
    _SizeColumn("Points", "points", "number", 70),
)
