"""Tables of one input and maps of two. Their numbers are in their own units, and inputs increase strictly."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from workbench.formulas.quantity import Unit

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Reading = Literal["linear", "below", "above"]
"""Between two inputs: along a straight line, at the lower of them, or at the higher."""
READINGS: tuple[Reading, ...] = ("linear", "below", "above")

Cells = tuple[Fraction | None, ...]
Station = tuple[int, Fraction | int]
"""A place on an axis: a knot, and the share of the way to the next one."""


class TableAxis(NamedTuple):
    """One input of a table or a map."""

    unit: Unit
    knots: tuple[Fraction, ...]
    lookup: Reading

    def station(self, x: Fraction) -> Station:
        """Where an input between the first knot and the last is read."""
        if self.lookup == "above":
            return bisect_left(self.knots, x), 0
        index = bisect_right(self.knots, x) - 1
        if self.lookup == "below" or x == self.knots[index]:
            return index, 0
        return index, (x - self.knots[index]) / (self.knots[index + 1] - self.knots[index])


@dataclass(frozen=True)
class PointTable:
    """Outputs at some inputs. It is undefined outside the first and the last."""

    name: str
    input_unit: Unit
    output_unit: Unit
    points: tuple[tuple[Fraction, Fraction], ...]
    lookup: Reading = "linear"

    @cached_property
    def axes(self) -> tuple[TableAxis, ...]:
        """Its one input, in the form that a map gives its two."""
        return (TableAxis(self.input_unit, tuple(x for x, _ in self.points), self.lookup),)

    @cached_property
    def cells(self) -> tuple[Fraction, ...]:
        """The outputs in `output_unit`, one for each knot. None is empty."""
        return tuple(y for _, y in self.points)

    @cached_property
    def floats(self) -> tuple[NDArray[np.float64], ...]:
        """The knots, then the outputs."""
        return _floats(self)

    @cached_property
    def slopes(self) -> tuple[PointTable | None]:
        """Its derivative, as a stepped table. None if it steps itself."""
        if self.lookup != "linear":
            return (None,)
        knots, unit = self.axes[0].knots, _per(self.output_unit, self.input_unit)
        points = tuple(zip(knots, _slopes(knots, self.cells), strict=True))
        return (PointTable(f"{self.name}′", self.input_unit, unit, points, "below"),)


@dataclass(frozen=True)
class Map:
    """Outputs on a grid, bilinear unless it steps. It is undefined outside, and wherever an empty cell has weight."""

    name: str
    rows: TableAxis
    columns: TableAxis
    output_unit: Unit
    cells: Cells
    """Row after row. None is an empty cell."""

    @property
    def axes(self) -> tuple[TableAxis, ...]:
        """In the order of a look-up's arguments: the rows' input, then the columns'."""
        return self.rows, self.columns

    @property
    def lines(self) -> list[Cells]:
        """The cells of each row."""
        width = len(self.columns.knots)
        return [self.cells[start : start + width] for start in range(0, len(self.cells), width)]

    @cached_property
    def floats(self) -> tuple[NDArray[np.float64], ...]:
        """The knots of the rows and of the columns, then the grid of outputs with NaN for an empty cell."""
        return _floats(self)

    @cached_property
    def slopes(self) -> tuple[Map | None, Map | None]:
        """Its derivative by each input, as a map that steps along that input. None where it steps itself."""
        down = zip(*[_slopes(self.rows.knots, column) for column in zip(*self.lines, strict=True)], strict=True)
        across = [_slopes(self.columns.knots, line) for line in self.lines]
        by_row, by_column = (
            replace(
                self,
                name=f"{self.name}′{number}",
                output_unit=_per(self.output_unit, axis.unit),
                cells=tuple(cell for line in lines for cell in line),
                rows=axis._replace(lookup="below") if number == 1 else self.rows,
                columns=axis._replace(lookup="below") if number == 2 else self.columns,
            )
            if axis.lookup == "linear"
            else None
            for number, axis, lines in ((1, self.rows, down), (2, self.columns, across))
        )
        return by_row, by_column


Table = PointTable | Map


def description(table: Table) -> str:
    """A sentence on how it is read, for a report."""
    reading = {
        "linear": "interpolated between its points",
        "below": "read at the last input at or below the value",
        "above": "read at the first input at or above the value",
    }[table.axes[0].lookup]
    if isinstance(table, PointTable):
        return f"A table, {reading}."
    empty = " It has no value beside its empty cells." if None in table.cells else ""
    return f"A map of {len(table.rows.knots)} × {len(table.columns.knots)} cells, {reading}.{empty}"


def extent(table: Table, box: Sequence[tuple[Fraction, Fraction]]) -> tuple[Fraction, Fraction] | None:
    """The least and greatest output over a range of each input. None if it is undefined anywhere there.

    Between knots it is straight along each axis, so its extremes lie where the box's edges and the knots cross.
    """
    stations = []
    for axis, (low, high) in zip(table.axes, box, strict=True):
        if low < axis.knots[0] or high > axis.knots[-1]:
            return None
        first, last = axis.station(low), axis.station(high)
        stations.append({first, *[(index, 0) for index in range(first[0] + 1, last[0] + 1)], last})
    cells: Cells = table.cells
    width = len(cells) // len(table.axes[0].knots)

    def down(index: int, share: Fraction | int) -> Fraction | None:
        return _blend(cells[index], cells[index + width], share) if share else cells[index]

    values = []
    for row, share in stations[0]:
        for column, along in stations[1] if stations[1:] else [(0, 0)]:
            value = down(index := row * width + column, share)
            if (value := _blend(value, down(index + 1, share), along) if along else value) is None:
                return None
            values.append(value)
    return min(values), max(values)


def _blend(start: Fraction | None, end: Fraction | None, share: Fraction | int) -> Fraction | None:
    return None if start is None or end is None else start + share * (end - start)


def _slopes(knots: Sequence[Fraction], cells: Sequence[Fraction | None]) -> list[Fraction]:
    """At each knot, toward the next. The last knot, and one before an empty cell, keep the slope that led to them."""
    slopes = [Fraction(0)]
    for index, (start, end) in enumerate(zip(cells, (*cells[1:], None), strict=True)):
        slopes.append(slopes[-1] if start is None or end is None else (end - start) / (knots[index + 1] - knots[index]))
    return slopes[1:]


def _per(output: Unit, along: Unit) -> Unit:
    """The scale of a slope. It has no dimension, since derivatives are not unit-checked."""
    text = f"({output.text or 1})/({along.text or 1})"
    return Unit(text, factor=output.factor / along.factor, pi_power=output.pi_power - along.pi_power)


def _floats(table: Table) -> tuple[NDArray[np.float64], ...]:
    import numpy as np

    knots = [np.array(axis.knots, dtype=np.float64) for axis in table.axes]
    return *knots, np.array(table.cells, dtype=np.float64).reshape([len(each) for each in knots])
