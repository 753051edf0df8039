"""Narrowing a box by linear programming, with every conclusion checked.

For any weights y, the rows give `(A'y) . x >= y . b`. HiGHS suggests the weights. That one inequality is then
evaluated over the box with a bound on all rounding, so poor weights can only weaken the conclusion.
"""

from __future__ import annotations

import math
from collections.abc import Container, Mapping, Sequence

import numpy as np

from workbench.formulas.floats.intervals import ROUNDING, down, up
from workbench.formulas.floats.intervals_curves import Exponential, Logarithm
from workbench.proofs.certificate import Lemma
from workbench.solver.designs.highs import Programme
from workbench.solver.designs.landscape import Vector
from workbench.solver.proving.box import HIGH, LOW, NO_NODE, Box, Combination, Empty
from workbench.solver.proving.inequalities import OuterApproximation
from workbench.solver.proving.trail import both, lemma_premises
from workbench.solver.watch import Clock

_UNMOVABLE = 0.02
"""A bound is not worth a solve of its own if some solution has come within this share of the interval of it."""


class Tightening:
    def __init__(
        self,
        box: Box,
        relaxation: OuterApproximation,
        clock: Clock,
        loose: Container[int] = (),
        near: list[float] | None = None,
    ) -> None:
        """The variables in `loose` get their whole declared ranges. Scales come from values `near`, or the box."""
        self._box, self._relaxation = box, relaxation
        self.columns = list(dict.fromkeys(relaxation.columns))
        self._index = {column: index for index, column in enumerate(self.columns)}
        self._columns = np.array([self._index[column] for column in relaxation.columns])
        graph = box.graph
        bounds = [(graph.lows[c], graph.highs[c]) if c in loose else _bounds(box, c) for c in self.columns]
        self._low, self._high = np.array(bounds).T
        self._rows = np.repeat(np.arange(len(relaxation.lengths)), relaxation.lengths)
        self._values = np.array(relaxation.coefficients)
        self._floors, self._ceilings = np.array(relaxation.ranges).T
        self._origin, self._width = self._low.copy(), self._high - self._low
        self._sizes = np.maximum(np.abs(self._low), np.abs(self._high))
        if near:
            values = np.clip([near[c] if c >= 0 else 0.0 for c in self.columns], self._low, self._high)
            wide = self._width > 1e3 * (units := np.maximum(np.abs(values), 1.0))
            self._origin, self._width = np.where(wide, values, self._origin), np.where(wide, units, self._width)
        self._programme = self._scaled_programme(clock)
        self._nearest_low, self._nearest_high = np.ones(len(self.columns)), np.zeros(len(self.columns))
        self._total, self._solutions = np.zeros(len(self.columns)), 0
        self._blame = np.zeros(len(self._floors))
        self.suspects: list[list[tuple[Lemma, float]]] = []
        """Weighted rows that come within rounding of a contradiction."""

    def _scaled_programme(self, clock: Clock) -> Programme:
        """Each column runs from 0 to 1 and each row has length 1, which makes the study's units irrelevant."""
        rows, columns, count = self._rows, self._columns, len(self._floors)
        stretched = self._values * self._width[columns]
        sizes = np.maximum(np.abs(self._origin), np.abs(self._origin + self._width))
        noise = 1e-14 * np.bincount(rows, np.abs(self._values) * sizes[columns], count)
        self._scales = 1.0 / (np.bincount(rows, np.abs(stretched), count) + 100 * noise + 1e-300)
        shift = np.bincount(rows, self._values * self._origin[columns], count)
        spans = (self._floors - shift - noise) * self._scales, (self._ceilings - shift + noise) * self._scales
        width = self._width + (self._width == 0)
        cube = (self._low - self._origin) / width, np.maximum((self._high - self._origin) / width, self._width == 0)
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
            if (weights := self._solve({index: sign})) is None:
                return
            self._blame += np.abs(weights) * self._relaxation.looseness
            self._conclude(weights, index)
        if not self._solutions:
            self._solve({})

    def press(self, open_limits: Sequence[tuple[int, int]]) -> None:
        """Find out whether nodes can leave their low (sign 1) or high (sign -1) ends, which they may not touch."""
        stuck = {self._index[node]: -sign for node, sign in open_limits if node in self._index}
        noise = 1e-9 + 1e-12 * self._sizes / (self._width + 1e-300)
        while stuck and (weights := self._solve(stuck)) is not None:
            reach = {i: self._nearest_high[i] if sign < 0 else 1 - self._nearest_low[i] for i, sign in stuck.items()}
            still = {index: sign for index, sign in stuck.items() if reach[index] < noise[index]}
            if still == stuck:
                self._suspect(weights)
                return
            stuck = still

    def _suspect(self, weights: Vector) -> None:
        scaled = np.abs(weights / self._scales)
        support = np.flatnonzero(scaled > 1e-10 * scaled.max()).tolist()
        if support:
            self.suspects.append([(self._relaxation.lemmas[row], float(weights[row])) for row in support])

    def blame(self) -> dict[int, float]:
        """How much the looseness of each node's rows has cost the bounds."""
        costs: dict[int, float] = {}
        for row in np.flatnonzero(self._blame).tolist():
            node = self._relaxation.lemmas[row].term
            costs[node] = costs.get(node, 0.0) + float(self._blame[row])
        return costs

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

    def _solve(self, signs: Mapping[int, int]) -> Vector | None:
        costs = np.zeros(len(self.columns))
        for index, sign in signs.items():
            costs[index] = sign
        if not self._programme.minimise(costs):
            if (ray := self._programme.ray()) is not None:
                self._conclude(ray * self._scales, None)
                self._suspect(ray * self._scales)
            return None
        solution = self._programme.solution()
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
        totals = np.bincount(self._columns, products, count).astype(float)
        largest = totals * np.where(totals > 0, self._high, self._low)
        if target is not None:
            largest[target] = 0.0
        demanded = kept[support] * limits[support]
        # No float here has been through more than `depth` roundings, its coefficient's own included.
        depth = 20 + np.bincount(self._columns, products != 0).max()
        size = np.abs(products) @ self._sizes[self._columns] + np.abs(demanded).sum()
        remainder = math.fsum([*demanded.tolist(), *(-largest).tolist()]) - depth * ROUNDING * size - 1e-200
        if target is None and not remainder > 0:
            return
        lemmas, used = tuple([self._relaxation.lemmas[row] for row in support.tolist()]), tuple(kept[support].tolist())
        if target is None:
            doubts = depth * ROUNDING * np.bincount(self._columns, np.abs(products), count).astype(float)
            premises = self._premises(lemmas, totals, doubts, remainder)
            self._box.trail.append((Combination(lemmas, used, None, premises), NO_NODE, LOW, 0.0))
            raise Empty(NO_NODE)
        if coefficient := float(totals[target]):
            cause = Combination(lemmas, used, self.columns[target])
            self._narrow(target, coefficient > 0, float(remainder) / coefficient, cause)

    def _premises(self, lemmas: Sequence[Lemma], totals: Vector, doubts: Vector, spare: float) -> tuple[int, ...]:
        """The bounds that a contradiction rests on. Where a variable all but cancels, its declared range will do."""
        graph, used = self._box.graph, np.flatnonzero(doubts).tolist()
        premises = lemma_premises(graph, [lemma for lemma in lemmas if lemma.kind != "sum"])
        for index in used:
            node, total, doubt = max(self.columns[index], ~self.columns[index]), totals[index], doubts[index]
            declared = 2 * max(-graph.lows[node], graph.highs[node])
            if (abs(total) + doubt) * declared * len(used) >= spare:
                premises += [2 * node + (HIGH if total > 0 else LOW)] if abs(total) > doubt else both([node])
        return tuple(premises)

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
