"""The smooth problem near a point: limits on nodes, as functions of variables scaled to units of like size."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.floats.intervals import HUGE, TINY
from workbench.solver.proving.box import Box
from workbench.solver.proving.demands import Demands, Subproblem, demands_in
from workbench.solver.terms import points
from workbench.study.problem import is_trial

Vector = NDArray[np.float64]

MOST_DENSE = 60
"""Beyond this many variables and limits, steps come from sparse linear programmes."""
VAGUE = 1e5
WIDE_BAND = 1e-7
"""An equality with a wider relative tolerance is searched as two inequalities."""


class NodeLimit(NamedTuple):
    """`sign * (node - bound)` should be at least 0, or for an equality 0."""

    node: int
    sign: float
    bound: float


class Landscape:
    """Rows are the equalities, then the inequalities, then the objective if there is one.

    `values` holds every node's value at the last position visited. Open choices of logic stay as they were at first.
    """

    def __init__(
        self, box: Box, part: Subproblem, values: list[float], free: Sequence[int], objective: int | None
    ) -> None:
        graph = self.graph = box.graph
        points.evaluate(graph, part.nodes, values)
        demands = demands_in(box, part.roots if objective is None else (*part.roots, objective), values)
        for condition, truth in demands.truths.items():
            values[condition] = 1.0 if truth else -1.0
        self.values, self._box = values, box
        self._gradients: dict[int, dict[int, float]] = {}
        equalities, inequalities = _limits(box, demands, values)
        self.equalities, self.limits = len(equalities), len(equalities) + len(inequalities)
        self.rows = equalities + inequalities + ([] if objective is None else [NodeLimit(objective, 1.0, 0.0)])
        self.at_odds: list[int] = []
        """Nodes whose limits, once linearised, contradicted each other."""
        used = set(demands.numbers)
        self.free = [node for node in free if node in used and not box.thin(node) and _in_scale(box, node)]
        self.nodes = [n for n in demands.numbers if graph.kinds[n] != "variable" and not graph.constant[n]]
        self.sparse = len(self.free) > (MOST_DENSE if self.limits > MOST_DENSE else 5 * MOST_DENSE)
        self._axes = [_axis(box.low[node], box.high[node], values[node]) for node in self.free]
        self.lower, self.upper = self._placed(box.low), self._placed(box.high)

    def _placed(self, values: Sequence[float]) -> Vector:
        tame = (min(max(values[node], -HUGE), HUGE) for node in self.free)
        return np.array(
            [
                ((math.log(max(value, TINY)) if logarithmic else value) - start) / span
                for value, (start, span, logarithmic) in zip(tame, self._axes, strict=True)
            ]
        )

    def position(self) -> Vector:
        return self.within(self._placed(self.values))

    def within(self, position: Vector) -> Vector:
        return np.minimum(np.maximum(position, self.lower), self.upper)

    def visit(self, position: Vector) -> Vector:
        """Move there, and return each row's value."""
        values = self.values
        for node, (start, span, logarithmic), share in zip(self.free, self._axes, position.tolist(), strict=False):
            values[node] = math.exp(start + span * share) if logarithmic else start + span * share
        points.evaluate(self.graph, self.nodes, values)
        return np.array([sign * (values[node] - bound) for node, sign, bound in self.rows])

    def sizes(self) -> Vector:
        """What each row's value is relative to."""
        return np.array([abs(bound) + points.size_of(self.graph, node, self.values) for node, _, bound in self.rows])

    def slopes(self) -> tuple[list[int], list[int], list[float]]:
        """The row, column and value of each derivative at the last position."""
        seeds = {
            node: {column: span * self.values[node] if logarithmic else span}
            for column, (node, (_, span, logarithmic)) in enumerate(zip(self.free, self._axes, strict=True))
        }
        gradients = self._gradients = points.gradients(self.graph, self.nodes, self.values, seeds)
        rows: list[int] = []
        columns: list[int] = []
        slopes: list[float] = []
        for row, (node, sign, _) in enumerate(self.rows):
            if gradient := gradients.get(node):
                rows += [row] * len(gradient)
                columns += gradient
                slopes += gradient.values() if sign > 0 else [-slope for slope in gradient.values()]
        return rows, columns, slopes

    def hessian(self, weights: Vector) -> Vector:
        """Of the weighted sum of the rows, where the slopes were last taken."""
        adjoints = [0.0] * len(self.values)
        for (node, sign, _), weight in zip(self.rows, weights.tolist(), strict=True):
            adjoints[node] += sign * weight
        count = len(self.free)
        half = np.array(points.half_hessian(self.graph, self.nodes, self.values, self._gradients, adjoints, count))
        bends = [
            adjoints[n] * self.values[n] * span**2 * log
            for n, (_, span, log) in zip(self.free, self._axes, strict=True)
        ]
        matrix: Vector = half.reshape(count, count) + half.reshape(count, count).T + np.diag(bends)
        return matrix

    def posynomial_rows(self) -> list[bool]:
        """Which rows compare a value that is built from positive parts with a positive bound, or are such a cost."""
        graph = self.graph
        positive = [low > 0 for low in self._box.low]
        for node in self.nodes:
            kind, parts = graph.kinds[node], graph.operands[node]
            if kind == "sum":
                positive[node] = min(graph.terms[node].numbers) >= 0 and all(positive[x] for x in parts)
            else:
                built = kind in ("product", "power") and all(positive[x] for x in parts[: 1 + (kind == "product")])
                positive[node] = built or kind == "exp"
        return [positive[node] and (bound > 0 or row >= self.limits) for row, (node, _, bound) in enumerate(self.rows)]

    def dependent(self) -> list[int]:
        """Variables that the equalities can be solved for, chosen by elimination with pivoting."""
        matrix, chosen = self.jacobian()[: self.equalities], []
        room = np.minimum(np.minimum((position := self.position()) - self.lower, self.upper - position), 0.5) + 1e-6
        for row in matrix:
            column = int((np.abs(row) * room).argmax())
            if 0 < abs(row[column]) < np.inf:
                chosen.append(self.free[column])
                matrix -= np.outer(matrix[:, column], row / row[column])
        return chosen

    def vanishing(self) -> set[int]:
        """Variables that are all but zero."""
        near = (np.abs(self.position()) < 1e-4).tolist()
        return {n for n, axis, small in zip(self.free, self._axes, near, strict=True) if small and not any(axis[::2])}

    def jacobian(self) -> Vector:
        rows, columns, slopes = self.slopes()
        matrix = np.zeros((len(self.rows), len(self.free)))
        matrix[rows, columns] = slopes
        return matrix


def _in_scale(box: Box, node: int) -> bool:
    return box.low[node] < HUGE and box.high[node] > -HUGE


def is_vague(low: float, high: float) -> bool:
    """Whether a range is one that people write for "any size", and so says nothing of the values to expect."""
    return high - low >= VAGUE and low <= 1 and high >= -1


def _axis(low: float, high: float, value: float) -> tuple[float, float, bool]:
    """An origin, a unit, and whether they are logarithmic. Zero is the origin where it can be, so that it is exact."""
    low, high = max(low, -HUGE), min(high, HUGE)
    if is_vague(low, high) and low <= 0:
        return 0.0, min(high - low, 10 * max(abs(value), 1.0)), False
    if low > 0 and high > 8 * low:
        return math.log(low), math.log(high / low), True
    return 0.0 if low <= 0 <= high else low, high - low, False


def _limits(box: Box, demands: Demands, values: list[float]) -> tuple[list[NodeLimit], list[NodeLimit]]:
    graph = box.graph
    equalities, inequalities = [], []
    for condition, truth in demands.truths.items():
        if condition in graph.thresholds:
            threshold, node = graph.thresholds[condition], graph.operands[condition][0]
            below = bool(threshold.lower_truth) == truth
            # A limit that the box clears is implied by the others, and a closed one on a variable is the box's own.
            # An unknown needs a margin all the same, since the assertion engine works it out afresh.
            cleared = box.high[node] < threshold.limit if below else box.low[node] > threshold.limit
            if (
                graph.kinds[node] != "variable"
                or is_trial(graph.terms[node].name)
                or (threshold.strict == truth and not cleared)
            ):
                inequalities.append(NodeLimit(node, -1.0 if below else 1.0, threshold.limit))
        elif condition in graph.bands:
            node, tolerance = graph.operands[condition][0], points.tolerance_of(graph, condition, values)
            if not truth:
                side = math.copysign(1.0, values[node])
                inequalities.append(NodeLimit(node, side, 2 * side * tolerance))
            elif tolerance > WIDE_BAND * points.size_of(graph, node, values):
                inequalities += [NodeLimit(node, 1.0, -tolerance), NodeLimit(node, -1.0, tolerance)]
            else:
                equalities.append(NodeLimit(node, 1.0, 0.0))
    for node in demands.numbers:
        if is_trial(graph.terms[node].name):
            ends = (1.0, box.low[node], graph.lows[node]), (-1.0, box.high[node], graph.highs[node])
            inequalities += [NodeLimit(node, sign, end) for sign, reached, end in ends if reached == end]
        elif graph.kinds[node] == "floor":
            # A floor has no slope to follow, so it keeps its value.
            level = min(max(values[node], box.low[node]), box.high[node])
            operand = graph.operands[node][0]
            inequalities += [NodeLimit(operand, 1.0, level), NodeLimit(operand, -1.0, level + 1)]
    return equalities, inequalities
