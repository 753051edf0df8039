"""A linearisation as HiGHS holds it: scaled, and warm from the last box. Its answers are suggestions."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

import highspy
import numpy as np

from workbench.formulas.floats.intervals import INF
from workbench.solver.designs.highs import new_highs
from workbench.solver.designs.landscape import Vector
from workbench.solver.discrete.linearisation import Indices, LemmaRow, Linearisation, Mask
from workbench.solver.proving.box import Box
from workbench.solver.watch import Clock

PERMANENT, EVERYWHERE, RETIRED = -2, -1, -3
"""A row's scope, where it is not the number of the box that it holds in. Only a permanent row is kept while idle."""
NARROW_BAND = 1e-6
"""A row whose scaled limits are this close is solved as an equation, so that solutions do not sit on a tolerance."""

_FAR = 1e6
"""Stands in for a bound that is missing, as near a pole, so that there is still a solution to split by."""
_DUAL, _PRIMAL = 1, 4
_OPTIONS = {
    "presolve": "off",
    "primal_feasibility_tolerance": 1e-8,
    "dual_feasibility_tolerance": 1e-9,
    "small_matrix_value": 1e-12,
    "simplex_scale_strategy": 0,
    "simplex_dual_edge_weight_strategy": 1,
    "dual_simplex_cost_perturbation_multiplier": 0.0,
}


class GuidingObjective(NamedTuple):
    """What is minimised in each box: `sign` times a node."""

    node: int
    sign: int

    @property
    def opposite(self) -> GuidingObjective:
        return GuidingObjective(self.node, -self.sign)


class Simplex:
    def __init__(
        self, rows: Linearisation, root: Box, guide: GuidingObjective | None, unheld: bool, clock: Clock
    ) -> None:
        self.rows, self._clock = rows, clock
        graph = root.graph
        self._highs = new_highs(_OPTIONS)
        self._conditions = [
            (reader, row, graph.thresholds[reader].lower_truth if reader in graph.thresholds else None)
            for row, total in enumerate(rows.totals.tolist())
            for reader in (graph.readers[total] if total >= 0 else ())
            if (reader in graph.thresholds or reader in graph.bands) and graph.operands[reader][0] == total
        ]
        self._demanded = np.zeros((2, len(rows.lemmas)), bool)
        self._conditions = [each for each in self._conditions if not self._demand(root, self._demanded, *each)]
        self._always = self._demanded | (rows.totals < 0)
        self._demanded = self._always
        self.scales = _column_scales(rows)
        self.row_scales, self.limits, self.scopes = np.zeros(0), np.zeros((2, 0)), np.zeros(0, np.intp)
        self._idle = np.zeros(0, np.intp)
        self.costs = np.zeros(len(rows.nodes))
        if guide:
            self.costs[rows.places[guide.node]] = guide.sign
        self._free = np.array([self.costs < 0, self.costs > 0])
        if unheld:
            self._free |= self.costs != 0
        self.ends = self._column_ends()
        none = np.zeros(0, np.int32)
        self._highs.addCols(len(self.costs), self.costs, *tamed(self.ends / self.scales), 0, none, none, np.zeros(0))
        self._pass_rows(PERMANENT)
        self._highs.setOptionValue("simplex_iteration_limit", 1000 + 10 * (len(self.scopes) + len(self.scales)))
        self.point, self.weights, self.value = np.zeros(len(self.costs)), np.zeros(0), 0.0

    @staticmethod
    def _demand(box: Box, sides: Mask, condition: int, row: int, lower_truth: float | None) -> bool:
        """Mark the limit that a settled condition puts on a row, whose form is minus the sum that it compares."""
        settled = box.low[condition] == box.high[condition]
        if settled and lower_truth is not None:
            sides[int(box.low[condition] != lower_truth), row] = True
        elif settled and box.low[condition]:
            sides[:, row] = True
        return settled

    def _column_ends(self) -> Vector:
        """The guide goes without its limit, so that a solution shows by how much that is missed."""
        ends = np.where(np.isfinite(self.rows.ends), self.rows.ends, np.outer([-_FAR, _FAR], self.scales))
        return np.where(self._free, [[-INF], [INF]], ends)

    def _row_limits(self) -> Vector:
        """Limits that propagation merely inferred are left out: they would only lengthen the proof."""
        limits = self.rows.limits.copy()
        count = self._demanded.shape[1]
        limits[:, :count] = np.where(self._demanded, limits[:, :count], [[-INF], [INF]])
        narrow = (limits[1] - limits[0]) * self.row_scales < NARROW_BAND
        return np.where(narrow, np.clip(self.rows.spans.mean(axis=0), *limits), limits)

    def enter(self, box: Box, lineage: Container[int] | None = None) -> None:
        """Take the box's bounds. Given the numbers of the boxes that hold it, retire the rows of all others."""
        rows = self.rows
        if lineage is not None and (left := [s for s in set(self.scopes.tolist()) if s >= 0 and s not in lineage]):
            self.scopes[np.isin(self.scopes, left)] = RETIRED
            rows.retire(self.scopes == RETIRED)
        rows.enter(box)
        if self._conditions:
            self._demanded = self._always.copy()
            for each in self._conditions:
                self._demand(box, self._demanded, *each)
        ends, limits = self._column_ends(), self._row_limits()
        if len(moved := np.flatnonzero((ends != self.ends).any(axis=0))):
            self._highs.changeColsBounds(len(moved), moved, *tamed(ends[:, moved] / self.scales[moved]))
        if len(moved := np.flatnonzero((limits != self.limits).any(axis=0))):
            self._highs.changeRowsBounds(len(moved), moved, *tamed(limits[:, moved] * self.row_scales[moved]))
        self.ends, self.limits = ends, limits

    def add(self, rows: Sequence[LemmaRow], scope: int) -> None:
        self.rows.add(rows)
        self._pass_rows(scope)

    def _pass_rows(self, scope: int) -> None:
        rows, first = self.rows, len(self.scopes)
        count, start = len(rows.lemmas) - first, np.searchsorted(rows.rows, first)
        numbers, columns = rows.rows[start:] - first, rows.columns[start:]
        values = rows.values[start:] * self.scales[columns]
        lengths = np.sqrt(np.bincount(numbers, np.minimum(values * values, 1e300), count))
        scales = _power_of_two(1 / np.where(lengths > 0, lengths, 1.0))
        self.row_scales = np.append(self.row_scales, scales)
        self.scopes = np.append(self.scopes, np.full(count, scope))
        self._idle = np.append(self._idle, np.zeros(count, np.intp))
        self.limits = np.hstack([self.limits, self._row_limits()[:, first:]])
        starts = np.searchsorted(numbers, np.arange(count))
        limits = tamed(self.limits[:, first:] * scales)
        self._highs.addRows(count, *limits, len(values), starts, columns, np.clip(values * scales[numbers], -2, 2))

    def drop_idle(self, patience: int, least: int = 1) -> None:
        """After an optimum, remove the rows that have had no weight for so many solves, if there are enough."""
        idle = (self.scopes == RETIRED) | ((self._idle > patience) & (self.scopes != PERMANENT))
        if idle.sum() < least:
            return
        basic = self.basic()
        idle &= np.isin(np.arange(len(idle)), ~basic[basic < 0])
        self._highs.deleteRows(int(idle.sum()), np.flatnonzero(idle))
        self.rows.remove(idle)
        self.row_scales, self.scopes, self._idle = self.row_scales[~idle], self.scopes[~idle], self._idle[~idle]
        self.limits, self.weights = self.limits[:, ~idle], self.weights[~idle]

    def solve(self) -> bool:
        """Whether there is an optimum. If not, `weights` may show that the rows contradict each other."""
        if not self._run():
            self.weights = np.zeros(len(self.row_scales))
            if self._highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
                _, found, ray = self._highs.getDualRay()
                self.weights = ray * self.row_scales if found else self.weights
            return False
        solution = self._highs.getSolution()
        self.point = np.array(solution.col_value) * self.scales
        self.weights = np.array(solution.row_dual) * self.row_scales
        self.value = float(self.costs @ self.point)
        self._idle = np.where(self.weights != 0, 0, self._idle + 1)
        return True

    def extreme(self, column: int, sign: int) -> None:
        """Solve for the low (sign 1) or high end of a column, with the guide held to its limit."""
        highs, guide, costs = self._highs, np.flatnonzero(self.costs), np.zeros(len(self.costs))
        costs[column], every = sign, np.arange(len(costs))
        highs.changeColsCost(len(costs), every, costs)
        highs.changeColsBounds(len(guide), guide, *tamed(self.rows.ends[:, guide] / self.scales[guide]))
        highs.setOptionValue("simplex_strategy", _PRIMAL)
        self.solve()
        highs.setOptionValue("simplex_strategy", _DUAL)
        highs.changeColsBounds(len(guide), guide, *tamed(self.ends[:, guide] / self.scales[guide]))
        highs.changeColsCost(len(costs), every, self.costs)

    def trial(self, column: int, low: float, high: float) -> float:
        """The optimum if one column had these bounds."""
        highs, rows = self._highs, self.rows
        columns, ends = np.array([column]), np.array([[low], [high]])
        if len(rows.owners):
            barred = (rows.owners == rows.nodes[column]) & ((rows.levels[1] < low) | (rows.levels[0] > high))
            columns = np.append(columns, len(rows.terms) + np.flatnonzero(barred))
            ends = np.hstack([ends, np.zeros((2, len(columns) - 1))])
        highs.changeColsBounds(len(columns), columns, *ends / self.scales[columns])
        value = highs.getObjectiveValue() * float(np.abs(self.costs) @ self.scales) if self._run() else INF
        highs.changeColsBounds(len(columns), columns, *self.ends[:, columns] / self.scales[columns])
        return float(value)

    def _run(self) -> bool:
        self._clock.check()
        self._highs.setOptionValue("time_limit", self._highs.getRunTime() + self._clock.remaining + 0.01)
        self._highs.run()
        return bool(self._highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)

    def basic(self) -> Indices:
        """The basic columns, and as `~row` the basic rows."""
        return np.array(self._highs.getBasicVariables()[1], np.intp)

    def tableau(self, positions: Indices) -> Vector:
        """For each position in the basis, the rows' weights that leave it with 1 and the others with 0."""
        inverse = np.array([self._highs.getBasisInverseRow(position)[1] for position in positions.tolist()])
        return np.where(np.abs(inverse) > 1e-11, inverse, 0.0) * self.row_scales


def tamed(bounds: Vector) -> tuple[Vector, Vector]:
    """HiGHS takes 1e20 for infinity, and refuses it as a low bound."""
    return np.fmin(bounds[0], 1e19), np.fmax(bounds[1], -1e19)


def _power_of_two(numbers: Vector) -> Vector:
    return np.exp2(np.rint(np.log2(numbers)))


def _column_scales(rows: Linearisation) -> Vector:
    """Bring the entries of each row near each other whatever the units. Whole numbers keep their own."""
    width, height, present = len(rows.nodes), len(rows.lemmas), rows.values != 0
    numbers, columns, logs = rows.rows[present], rows.columns[present], np.log(np.abs(rows.values[present]))
    sizes = np.abs(rows.ends).max(axis=0)
    largest = np.log(np.where((sizes > 1e-90) & (sizes < INF), sizes, 1.0))
    own = rows.whole | (np.arange(width) >= len(rows.terms))
    scales = np.where(own, 0.0, largest)
    lengths, counts = np.bincount(numbers, minlength=height), np.bincount(columns, minlength=width)
    for _ in range(6):
        means = np.bincount(numbers, logs + scales[columns], height) / np.maximum(lengths, 1)
        wanted = (np.bincount(columns, means[numbers] - logs, width) + 0.01 * largest) / (counts + 0.01)
        scales = np.where(own, 0.0, np.where(sizes < INF, np.clip(wanted, largest - 14, largest), wanted))
    return _power_of_two(np.exp(scales))
