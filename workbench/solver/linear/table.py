"""Rows as a linear programme in floating point, scaled so that the study's units do not matter. It only suggests."""

from __future__ import annotations

from collections.abc import Sequence
from operator import truediv

import numpy as np

from workbench.solver.designs.highs import Programme
from workbench.solver.designs.landscape import Vector
from workbench.solver.linear.duals import Weights
from workbench.solver.terms.linear_rows import Form, LinearRow, NotLinear, Ranges
from workbench.solver.watch import Clock

_SIDES = {"<": -1.0, "<=": -1.0, "==": 0.0, ">": 1.0, ">=": 1.0}
_NOISE = 1e-12
_WIDEST = 1e18
"""HiGHS takes a bound that is much further out to be infinite."""


class LinearTable:
    """Every vector that goes in or out is in the rows' and the variables' own units."""

    def __init__(self, rows: Sequence[LinearRow], costs: Form, ranges: Ranges, clock: Clock) -> None:
        self.rows = rows
        read = [name for row in rows for name in row.coefficients]
        self.names = list(dict.fromkeys([*read, *filter(None, costs)]))
        places = {name: place for place, name in enumerate(self.names)}
        lengths = [len(row.coefficients) for row in rows]
        self._rows, self._columns = np.repeat(np.arange(len(rows)), lengths), np.array([places[n] for n in read])
        self._values = np.array([float(c) for row in rows for c in row.coefficients.values()])
        self._starts = np.cumsum([0, *lengths[:-1]])
        self.limits = np.array([float(row.limit) for row in rows])
        self.sides = np.array([_SIDES[row.relation] for row in rows])
        """1 for a floor, -1 for a cap and 0 for an equality."""
        self.leeway = np.zeros(len(rows))
        """How far each equality may be missed."""
        try:
            ends = [truediv(*end.as_integer_ratio()) for name in self.names for end in ranges[name]]
        except OverflowError:
            raise NotLinear from None
        self.low, self.high = np.array(ends).reshape(-1, 2).T
        nearest, furthest = np.maximum(self.low, -self.high), np.maximum(-self.low, self.high)
        self.units = np.maximum(nearest, np.where(furthest > 0, np.minimum(furthest, 1.0), 1.0))
        if not 1e-100 < self.units.min() <= furthest.max() + 1 < 1e100 or (furthest > _WIDEST * self.units).any():
            raise NotLinear
        stretched = self._values * self.units[self._columns]
        self.scales = np.maximum.reduceat(np.abs(stretched), self._starts)
        self._costs = np.array([float(costs.get(name, 0)) for name in self.names]) * self.units
        self._cost_scale = np.abs(self._costs).max() or 1.0
        self._scaled, self._clock = stretched / self.scales[self._rows], clock
        self._ranges = self.low / self.units, self.high / self.units
        entries = self._rows, self._columns, self._scaled
        self._programme = Programme(entries, self._spans(np.zeros(len(rows))), self._ranges, clock)

    def _spans(self, margins: Vector) -> tuple[Vector, Vector]:
        margins = margins - self.leeway
        floors, caps = (self.limits + margins) / self.scales, (self.limits - margins) / self.scales
        return np.where(self.sides < 0, -np.inf, floors), np.where(self.sides > 0, np.inf, caps)

    def solve(self, margins: Vector | None = None) -> Vector | None:
        """The cheapest vertex that keeps these margins, beyond those of `leeway`."""
        if margins is not None:
            self._programme.move_rows(*self._spans(margins))
        if not self._programme.minimise(self._costs / self._cost_scale):
            return None
        point = self._programme.solution()
        # An equality's tolerance is relative to its terms, so terms that should vanish must do so exactly.
        point[np.abs(point) < _NOISE * max(10.0, 1e-2 * np.abs(point).max())] = 0.0
        vertex: Vector = np.clip(point * self.units, self.low, self.high)
        return vertex

    def ray(self) -> Vector:
        """After a solve without a vertex: weights that seem to add up to a contradiction, or zeros."""
        ray = self._programme.ray()
        return np.zeros(len(self.rows)) if ray is None else self._cleaned(ray)

    def stretched(self, prices: Vector) -> tuple[Vector, Vector]:
        """The elastic programme: the cheapest amounts by which to miss the rows, and weights that show the need."""
        count, width = len(self.rows), len(self.names)
        rows = np.concatenate([self._rows, np.arange(count), np.arange(count)])
        columns = np.concatenate([self._columns, width + np.arange(2 * count)])
        values, order = np.concatenate([self._scaled, np.ones(count), -np.ones(count)]), rows.argsort(kind="stable")
        low, high = np.append(self._ranges[0], np.zeros(2 * count)), np.append(self._ranges[1], [np.inf] * 2 * count)
        spans = self._spans(np.zeros(count))
        elastic = Programme((rows[order], columns[order], values[order]), spans, (low, high), self._clock)
        elastic.equilibrate()
        if not elastic.minimise(np.concatenate([np.zeros(width), prices, prices])):
            return np.zeros(count), np.zeros(count)
        return elastic.solution()[width:].reshape(2, count).sum(axis=0), self._cleaned(elastic.multipliers())

    def seek_large_terms(self, weights: Vector) -> None:
        """From now on, prefer vertices at which these rows' terms are large."""
        pull = np.bincount(self._columns, np.abs(self._values * weights[self._rows]), len(self.names)) * self.units
        self._costs = np.where(self.high > -self.low, -pull, pull)
        self._cost_scale = pull.max() or 1.0

    def multipliers(self) -> Vector:
        """After a solve with a vertex: weights that seem to show it to be the cheapest."""
        return self._cleaned(self._programme.multipliers()) * self._cost_scale

    def _cleaned(self, weights: Vector) -> Vector:
        kept = (np.abs(weights) > _NOISE * np.abs(weights).max()) & (weights * self.sides >= 0)
        return np.where(kept, weights / self.scales, 0.0)

    def weighted(self, weights: Vector) -> Weights:
        return [(row, weight) for row, weight in zip(self.rows, weights.tolist(), strict=True) if weight]

    def polished(self, point: Vector) -> Vector:
        """HiGHS's errors are absolute, so an equality of tiny terms is mended afterwards, each by its largest."""
        point = point.copy()
        for _ in range(8):
            excesses, sizes = self.excesses(point)
            if not (missed := (self.sides == 0) & (np.abs(excesses) > 1e-10 * sizes + self.leeway)).any():
                break
            terms = (
                np.abs(self._values * point[self._columns]) * ((point > self.low) & (point < self.high))[self._columns]
            )
            largest = missed[self._rows] & (terms > 0) & (terms == np.maximum.reduceat(terms, self._starts)[self._rows])
            rows, first = np.unique(self._rows[largest], return_index=True)
            point[self._columns[largest][first]] -= excesses[rows] / self._values[largest][first]
        return point

    def excesses(self, point: Vector) -> tuple[Vector, Vector]:
        """By how much each row exceeds its limit, and the size of its largest term."""
        terms = self._values * point[self._columns]
        sizes = np.maximum(np.maximum.reduceat(np.abs(terms), self._starts), np.abs(self.limits))
        return np.add.reduceat(terms, self._starts) - self.limits, sizes
