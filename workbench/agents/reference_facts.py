"""Tables, operating cases and tolerances as a model is shown them."""

from __future__ import annotations

from fractions import Fraction

from workbench.formulas.decimals import decimal_text
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.tables import PointTable, Table, description
from workbench.loop.reference import ReferenceData
from workbench.study.model import Tolerance

_MOST_POINTS = 60
_MOST_LINES = 15
"""Of a map, each way. A whole table may be larger than a model's context."""


def reference_facts(reference: ReferenceData) -> dict[str, object]:
    """They hold the study's numbers, so they need the permission to send values."""
    return {
        "tolerances": {name: _band(*each) for name, each in reference.tolerances.items()},
        "cases": {
            case: {name: _in_case(value) for name, value in values.items()} for case, values in reference.cases.items()
        },
        "tables": {table.name: _table(table) for table in reference.tables},
    }


def _amount(number: Fraction, unit: str) -> str:
    return f"{decimal_text(number)} {unit}".strip()


def _in_case(value: Quantity | None) -> str:
    return _amount(value.number, value.unit.text) if value else "differs from the nominal value"


def _band(tolerance: Tolerance, unit: Unit) -> str:
    scale, text = (100, "%") if tolerance.relative else (1, unit.difference.text)
    low, high = (_amount(end * scale, text) for end in (tolerance.low, tolerance.high))
    if tolerance.low == -tolerance.high:
        return f"±{high}"
    return f"from {'+' * (tolerance.low > 0)}{low} to {'+' * (tolerance.high > 0)}{high}"


def _table(table: Table) -> dict[str, object]:
    unit, reading = table.output_unit.text, f"{description(table)} It is undefined outside its inputs."
    if isinstance(table, PointTable):
        points = [table.points[index] for index in _spread(len(table.points), _MOST_POINTS)]
        values: dict[str, object] = {_amount(x, table.input_unit.text): _amount(y, unit) for x, y in points}
        shown = len(points)
    else:
        rows, columns = (_spread(len(axis.knots), _MOST_LINES) for axis in table.axes)
        lines, across = table.lines, [_amount(table.columns.knots[at], table.columns.unit.text) for at in columns]
        values = {
            _amount(table.rows.knots[row], table.rows.unit.text): {
                heading: "undefined" if (cell := lines[row][column]) is None else _amount(cell, unit)
                for heading, column in zip(across, columns, strict=True)
            }
            for row in rows
        }
        shown, reading = len(rows) * len(columns), f"{reading} Values are by its first input, then its second."
    if shown < len(table.cells):
        reading += f" Only {shown} of its {len(table.cells)} values are shown."
    return {"is": reading, "values": values}


def _spread(count: int, most: int) -> list[int]:
    """Evenly spaced positions, with both ends."""
    return list(range(count)) if count <= most else [step * (count - 1) // (most - 1) for step in range(most)]
