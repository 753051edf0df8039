"""A bilinear map in floats: its values and slopes, and rigorous images and preimages of boxes.

All the work is done on the map of the rounded knots and cells, and widened by a bound on how far the true map is
from that. Less any plane, it is straight along each axis between knots, so over a box its extremes are at the
*vertices*: where the box's edges and the knots cross.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.floats.intervals import INF, NOTHING, ROUNDING, Interval, down, up
from workbench.formulas.floats.intervals_curves import LIBRARY, ON_A_KNOT

Array = NDArray[np.float64]


class Vertices(NamedTuple):
    """The rounded map's values on the grid `xs` by `ys`. Over that box the true map is within `error` of it."""

    xs: Array
    ys: Array
    values: Array
    error: float


class Surface:
    """Bilinear between its knots, and level beyond the first and the last. Neighbouring knots are many ulp apart.

    `u` and `v` are the shares of the way through a cell, down the rows and along the columns.
    """

    def __init__(
        self, rows: Sequence[float], columns: Sequence[float], cells: Sequence[float], exact: bool = False
    ) -> None:
        """`exact` says that no knot was rounded."""
        self._knots = list(rows), list(columns)
        self._axes = np.array(rows), np.array(columns)
        self._cells = np.reshape(cells, (len(rows), len(columns)))
        self._lines: list[list[float]] = self._cells.tolist()
        self._doubt = 0.0 if exact else ROUNDING
        # Rounding a cell moves the map by a share of its size. Rounding a knot moves it by a share of the knot's size
        # times the slope, and may put a point in the next cell: hence each error is the largest of those around.
        errors = np.abs(self._cells)
        for axis, knots in enumerate(self._axes):
            reach = np.maximum(np.abs(knots[1:]), np.abs(knots[:-1])) / np.diff(knots)
            shifts = np.abs(np.diff(self._cells, axis=axis)) * np.expand_dims(reach, 1 - axis)
            errors = errors + np.pad(shifts, [(0, int(axis == 0)), (0, int(axis == 1))])
        around = np.lib.stride_tricks.sliding_window_view(np.pad(errors, 2), (5, 5))
        self._errors: Array = 4 * LIBRARY * around.max(axis=(2, 3))

    def _cell(self, axis: int, at: float) -> tuple[int, float]:
        knots = self._knots[axis]
        index = min(max(bisect_right(knots, at) - 1, 0), len(knots) - 2)
        start, end = knots[index], knots[index + 1]
        if at - start <= ON_A_KNOT * abs(start):
            return index, 0.0
        return index, 1.0 if end - at <= ON_A_KNOT * abs(end) else (at - start) / (end - start)

    def value(self, x: float, y: float) -> float:
        """An estimate, for searching. An input within `ON_A_KNOT` of a knot is taken to be on it."""
        (row, u), (column, v) = self._cell(0, x), self._cell(1, y)
        start, end = (line[column] * (1 - v) + line[column + 1] * v for line in self._lines[row : row + 2])
        return start * (1 - u) + end * u

    def slopes(self, x: float, y: float, toward: tuple[float, float] | None = None) -> tuple[float, float]:
        """By each input. On a knot they are those of the cell above it, or of the one that faces another point."""
        places = []
        for axis, at in enumerate((x, y)):
            index, share = self._cell(axis, at)
            if toward and share == 0 and index and toward[axis] < at:
                index, share = index - 1, 1.0
            elif toward and share == 1 and index + 2 < len(self._knots[axis]) and toward[axis] > at:
                index, share = index + 1, 0.0
            places.append((index, share, self._knots[axis][index + 1] - self._knots[axis][index]))
        (row, u, height), (column, v, width) = places
        (a, b), (c, d) = (line[column : column + 2] for line in self._lines[row : row + 2])
        return ((c - a) * (1 - v) + (d - b) * v) / height, ((b - a) * (1 - u) + (d - c) * u) / width

    def _at(self, xs: Array, ys: Array) -> tuple[Array, Array]:
        """Values and their errors, at points that broadcast together."""
        places = []
        for knots, at in zip(self._axes, (xs, ys), strict=True):
            index = np.searchsorted(knots[1:-1], at, "right")
            start = knots[index]
            places.append((index, np.minimum(np.maximum((at - start) / (knots[index + 1] - start), 0.0), 1.0)))
        (row, u), (column, v), cells = *places, self._cells
        start, end = (cells[at, column] * (1 - v) + cells[at, column + 1] * v for at in (row, row + 1))
        return start * (1 - u) + end * u, self._errors[row, column]

    def vertices(self, x: Interval, y: Interval) -> Vertices:
        """Those of a box, from which `image`, `preimage` and `less_plane` work out their bounds."""
        xs, ys = (
            np.array([low, *knots[bisect_right(knots, low) : bisect_left(knots, high)], high])
            for knots, (low, high) in zip(self._knots, (x, y), strict=True)
        )
        values, errors = self._at(xs[:, None], ys)
        return Vertices(xs, ys, values, float(errors.max()))

    def image(self, vertices: Vertices) -> Interval:
        """It keeps within the cells that have weight in the box, so that an exact zero there stays exact."""
        xs, ys, values, error = vertices
        rows, columns = (
            slice(
                max(bisect_right(knots, down(at[0], self._doubt)) - 1, 0),
                bisect_left(knots, up(at[-1], self._doubt)) + 1,
            )
            for knots, at in zip(self._knots, (xs, ys), strict=True)
        )
        cells = self._cells[rows, columns]
        return float(max(values.min() - error, down(cells.min()))), float(min(values.max() + error, up(cells.max())))

    def images(self, x: tuple[Array, Array], y: tuple[Array, Array]) -> tuple[Array, Array]:
        """Of many boxes. Those that cross about as many knots are taken together."""
        firsts = [np.searchsorted(knots, low, "right") - 1 for knots, (low, _) in zip(self._axes, (x, y), strict=True)]
        lasts = [np.searchsorted(knots, high, "left") for knots, (_, high) in zip(self._axes, (x, y), strict=True)]
        counts = np.maximum(np.subtract(lasts, firsts), 1) + 1
        groups = np.ceil(np.log2(counts.prod(axis=0)))
        least, most = np.empty((2, len(groups)))
        for group in np.unique(groups):
            chosen = groups == group
            xs, ys = (
                np.clip(
                    knots.take(first[chosen, None] + np.arange(count[chosen].max()), mode="clip"),
                    low[chosen, None],
                    high[chosen, None],
                )
                for knots, first, count, (low, high) in zip(self._axes, firsts, counts, (x, y), strict=True)
            )
            values, errors = self._at(xs[:, :, None], ys[:, None, :])
            error = errors.max(axis=(1, 2))
            least[chosen], most[chosen] = values.min(axis=(1, 2)) - error, values.max(axis=(1, 2)) + error
        return least, most


def preimage(vertices: Vertices, w_low: float, w_high: float) -> tuple[Interval, Interval]:
    """For each input, encloses the points of the box whose value is in `[w_low, w_high]`."""
    xs, ys, values, error = vertices
    w_low, w_high = w_low - 2 * error, w_high + 2 * error
    found = []
    for places, lines in ((xs, values), (ys, values.T)):
        first, last = _entry(places, lines, w_low, w_high), -_entry(-places[::-1], lines[::-1], w_low, w_high)
        found.append((first, last) if first <= last else NOTHING)
    return found[0], found[1]


def less_plane(vertices: Vertices, by_x: float, by_y: float) -> Interval:
    """Encloses the map less `by_x * x + by_y * y`, over a bounded box."""
    xs, ys, values, error = vertices
    x_parts, y_parts = by_x * xs, by_y * ys
    rest = values - x_parts[:, None] - y_parts
    error += LIBRARY * float(np.abs(x_parts).max() + np.abs(y_parts).max()) + 1e-300
    return float(rest.min()) - error, float(rest.max()) + error


def _entry(places: Array, lines: Array, w_low: float, w_high: float) -> float:
    """Where some point across the box first reaches `[w_low, w_high]`, walking from the first place."""
    if lines[0].max() < w_low:
        gaps = lines - w_low
    elif lines[0].min() > w_high:
        gaps = w_high - lines
    else:
        return -INF
    reached = gaps >= 0
    if not (index := int(reached.any(axis=1).argmax())):
        return INF
    before, after = gaps[index - 1, reached[index]], gaps[index, reached[index]]
    start, end = float(places[index - 1]), float(places[index])
    return min(start + float((before / (before - after)).min()) * (end - start), end) if end - start < INF else start
