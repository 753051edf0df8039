"""Narrowing a box by linear programming, with every conclusion checked.

For any weights y, the rows give `(A'y) . x >= y . b`. HiGHS suggests the weights. That one inequality is then
evaluated over the box with a bound on all rounding, so poor weights can only weaken the conclusion.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from workbench.formulas.intervals import ROUNDING, down, up
from workbench.formulas.intervals_curves import Exponential, Logarithm
from workbench.solver.box import LOW, Box, Combination, Empty
from workbench.solver.highs import Programme
from workbench.solver.landscape import Vector
from workbench.solver.relaxation import Relaxation
from workbench.solver.watch import Clock

NO_NODE = -1
_UNMOVABLE = 0.02
"""A bound is not worth a solve of its own if some solution has come within this share of the interval of it."""


class Tightening:
    def __init__(self, box: Box, relaxation: Relaxation, clock: Clock) -> None:
        self._box, self.relaxation = box, relaxation
        names, self._columns = np.unique(relaxation.columns, return_inverse=True)
        self.columns: list[int] = names.tolist()
        self._index = {column: index for index, column in enumerate(self.columns)}
        self._low, self._high = np.array([_bounds(box, column) for column in self.columns]).T
        self._rows = np.repeat(np.arange(len(relaxation.lengths)), relaxation.lengths)
        self._values = np.array(relaxation.coefficients)
        self._floors, self._ceilings = np.array(relaxation.ranges).T
        self._origin, self._width = self._low.copy(), self._high - self._low
        self._sizes = np.maximum(np.abs(self._low), np.abs(self._high))
        self._programme = self._scaled_programme(clock)
        self._nearest_low, self._nearest_high = np.ones(len(names)), np.zeros(len(names))
        self._total, self._solutions = np.zeros(len(names)), 0
        self.blame = np.zeros(len(self._floors))
        """How much each row's looseness has cost the bounds."""

    def _scaled_programme(self, clock: Clock) -> Programme:
        """Each column runs from 0 to 1 and each row has length 1, which makes the study's units irrelevant."""
        rows, columns, count = self._rows, self._columns, len(self._floors)
        stretched = self._values * self._width[columns]
        noise = 1e-14 * np.bincount(rows, np.abs(self._values) * self._sizes[columns], count)
        self._scales = 1.0 / (np.bincount(rows, np.abs(stretched), count) + 100 * noise + 1e-300)
        shift = np.bincount(rows, self._values * self._origin[columns], count)
        spans = (self._floors - shift - noise) * self._scales, (self._ceilings - shift + noise) * self._scales
        cube = np.zeros(len(self.columns)), np.ones(len(self.columns))
        return Programme((rows, columns, stretched * self._scales[rows]), spans, cube, clock)

    def tighten(self, targets: Sequence[tuple[int, int]]) -> None:
        """Raise the low bound (sign 1) or lower the high bound (sign -1) of each node. Raises `Empty`."""
        for node, sign in targets:
            index = self._index.get(~node, self._index.get(node))
            if index is None or self._box.thin(node):
                continue
            if self.columns[index] < 0 and self._box.high[node] < 0:
                sign = -sign
            if (self._nearest_low[index] if sign > 0 else 1 - self._nearest_high[index]) < _UNMOVABLE:
                continue
            if (weights := self._solve(index, sign)) is None:
                return
            self.blame += np.abs(weights) * self.relaxation.looseness
            self._conclude(weights, index)
        if not self._solutions:
            self._solve(0, 0)

    def extreme(self, node: int, sign: int) -> tuple[float, Vector] | None:
        """How far, as a share of its interval, a node can get from the end that `sign` leaves, and the weights."""
        index = self._index.get(node)
        if index is None or (weights := self._solve(index, sign)) is None:
            return None
        return float(1 - self._last[index] if sign > 0 else self._last[index]), weights

    def centre(self) -> dict[int, float]:
        """The mean of the solutions seen, which meets every row."""
        if not self._solutions:
            return {}
        mean = (self._origin + self._width * self._total / self._solutions).tolist()
        values = {column: value for column, value in zip(self.columns, mean, strict=True) if column >= 0}
        for column, value in zip(self.columns, mean, strict=True):
            if column < 0:
                values[~column] = math.copysign(math.exp(value), self._box.low[~column])
        return values

    def _solve(self, index: int, sign: int) -> Vector | None:
        costs = np.zeros(len(self.columns))
        costs[index] = sign
        if not self._programme.minimise(costs):
            if (ray := self._programme.ray()) is not None:
                self._conclude(ray * self._scales, None)
            return None
        self._last = solution = self._programme.solution()
        self._nearest_low = np.minimum(self._nearest_low, solution)
        self._nearest_high = np.maximum(self._nearest_high, solution)
        self._total += solution
        self._solutions += 1
        return self._programme.multipliers() * self._scales

    def _conclude(self, weights: Vector, target: int | None) -> None:
        limits = np.where(weights > 0, self._floors, self._ceilings)
        support = np.flatnonzero((weights != 0) & np.isfinite(limits) & np.isfinite(weights))
        if not len(support):
            return
        kept = np.zeros(len(weights))
        kept[support] = weights[support] / np.abs(weights[support]).max()
        products, count = self._values * kept[self._rows], len(self.columns)
        totals = np.bincount(self._columns, products, count)
        largest = totals * np.where(totals > 0, self._high, self._low)
        if target is not None:
            largest[target] = 0.0
        demanded = kept[support] * limits[support]
        # No float here has been through more than `depth` roundings, its coefficient's own included.
        depth = 20 + np.bincount(self._columns, products != 0).max()
        size = np.abs(products) @ self._sizes[self._columns] + np.abs(demanded).sum()
        remainder = math.fsum([*demanded.tolist(), *(-largest).tolist()]) - depth * ROUNDING * size - 1e-200
        if target is None:
            if remainder > 0:
                self._box.trail.append((self._combination(support, kept, None), NO_NODE, LOW, 0.0))
                self.decisive = np.abs(totals) * self._width > 1e-3 * remainder / count
                raise Empty(NO_NODE)
        elif coefficient := float(totals[target]):
            self._narrow(
                target, coefficient > 0, float(remainder) / coefficient, self._combination(support, kept, target)
            )

    def _combination(self, support: np.ndarray, weights: Vector, target: int | None) -> Combination:
        lemmas = tuple([self.relaxation.lemmas[row] for row in support.tolist()])
        return Combination(lemmas, tuple(weights[support].tolist()), None if target is None else self.columns[target])

    def _narrow(self, index: int, from_below: bool, bound: float, cause: Combination) -> None:
        box, column = self._box, self.columns[index]
        bound = down(bound) if from_below else up(bound)
        if math.isnan(bound):
            return
        if column < 0:
            column = ~column
            bound = Exponential().image(bound, bound)[0 if from_below else 1]
            if box.high[column] < 0:
                bound, from_below = -bound, not from_below
        if from_below:
            box.at_least(column, bound, cause)
        else:
            box.at_most(column, bound, cause)


def _bounds(box: Box, column: int) -> tuple[float, float]:
    if column >= 0:
        return box.low[column], box.high[column]
    low, high = box.low[~column], box.high[~column]
    return _LOG.image(low, high) if low > 0 else _LOG.image(-high, -low)


_LOG = Logarithm()
