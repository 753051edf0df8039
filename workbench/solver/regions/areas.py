"""Proved areas: a grid of cells, each feasible, excluded or undecided, refined where it is undecided."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.floats.arrays import Array
from workbench.solver.regions.boxes import ALL_HOLD, NONE_HOLDS, UNKNOWN
from workbench.solver.regions.field import Field, States, outward
from workbench.solver.regions.plane import Plane

FEASIBLE, EXCLUDED, UNDECIDED = ALL_HOLD, NONE_HOLDS, UNKNOWN
FORMULAS_PASS = FEASIBLE + 1
"""In place of feasible, where a simulator has still to check some constraints."""
STATE_NAMES = {FEASIBLE: "feasible", FORMULAS_PASS: "formulas pass", EXCLUDED: "excluded", UNDECIDED: "undecided"}

Cells = tuple[Array, Array]
Indices = NDArray[np.intp]
_FIRST_GRID = 32


@dataclass(frozen=True, slots=True)
class Areas:
    """`states[row, column]` holds for every allowed point of that cell. A one-axis plane has one row."""

    columns: Cells
    rows: Cells
    states: States

    def rectangles(self, state: int) -> Array:
        """The cells in a state, merged: rows of (left, right, bottom, top). Cells that do not touch stay apart."""
        mask = self.states == state
        if not mask.any():
            return np.empty((0, 4))
        fresh = np.r_[True, (mask[1:] != mask[:-1]).any(axis=1) | ~_touching(self.rows)]
        first_rows = np.flatnonzero(fresh)
        last_rows = np.r_[first_rows[1:], len(mask)] - 1
        mask = mask[first_rows]
        joined = mask[:, 1:] & mask[:, :-1] & _touching(self.columns)
        band, starts = np.nonzero(mask & ~np.pad(joined, ((0, 0), (1, 0))))
        _, ends = np.nonzero(mask & ~np.pad(joined, ((0, 0), (0, 1))))
        (lefts, rights), (bottoms, tops) = self.columns, self.rows
        return np.column_stack([lefts[starts], rights[ends], bottoms[first_rows[band]], tops[last_rows[band]]])

    def state_at(self, x: float, y: float = 0.0) -> int | None:
        column, row = (np.flatnonzero((c[0] <= v) & (v <= c[1])) for c, v in ((self.columns, x), (self.rows, y)))
        return int(self.states[row[0], column[0]]) if len(row) and len(column) else None

    def extent(self, mask: NDArray[np.bool_]) -> list[tuple[float, float]] | None:
        """The x and y spans of some cells."""
        if not mask.any():
            return None
        used = ((self.columns, mask.any(axis=0)), (self.rows, mask.any(axis=1)))
        return [(float(cells[0][where].min()), float(cells[1][where].max())) for cells, where in used]


@dataclass(frozen=True, slots=True)
class Level:
    """One grid of a refinement, with the index of each column's and row's parent in the grid before it."""

    columns: Cells
    rows: Cells
    parent_columns: Indices
    parent_rows: Indices

    def inherit(self, before: NDArray[np.generic]) -> NDArray[np.generic]:
        return before.take(self.parent_rows, axis=0).take(self.parent_columns, axis=1)


def levels(plane: Plane, resolution: int) -> Iterator[Level]:
    """Nested grids from coarse to `resolution` cells a side, starting below a single cell."""
    finest = [axis.cells(resolution) for axis in plane.axes] + [(np.zeros(1), np.zeros(1))]
    size = _FIRST_GRID
    before = [max(len(cells[0]), 1) for cells in finest[:2]]
    while True:
        grids, parents = [], []
        for index, (lows, highs) in enumerate(finest[:2]):
            stride = 1 << max(0, (len(lows) - 1) // size).bit_length()
            starts = np.arange(0, len(lows), stride)
            grids.append((lows[starts], highs[np.minimum(starts + stride, len(lows)) - 1]))
            parents.append(starts // before[index])
            before[index] = stride
        yield Level(grids[0], grids[1], parents[0], parents[1])
        if before == [1, 1]:
            return
        size *= 2


def cell_boxes(plane: Plane, field: Field, level: Level, rows: Indices, columns: Indices) -> tuple[Array, Array]:
    """Boxes over the field's variables: the cells on the axes, and the plane's values elsewhere."""
    fixed = np.array([outward(plane.values[name], plane.values[name]) for name in field.names]).reshape(-1, 2)
    lows, highs = (np.tile(fixed[:, end], (len(rows), 1)) for end in (0, 1))
    for axis, cells, chosen in zip(plane.axes, (level.columns, level.rows), (columns, rows), strict=False):
        if axis.name in field.names:
            low, high = cells[0][chosen], cells[1][chosen]
            if axis.variable.choices or axis.variable.low == axis.variable.high:
                # These ends stand for decimals, which a float may miss by a hair.
                low = np.where(low == np.rint(low), low, np.nextafter(low, -np.inf))
                high = np.where(high == np.rint(high), high, np.nextafter(high, np.inf))
            index = field.names.index(axis.name)
            lows[:, index], highs[:, index] = low, high
    return lows, highs


def _touching(cells: Cells) -> NDArray[np.bool_]:
    return np.asarray(cells[1][:-1] == cells[0][1:])
