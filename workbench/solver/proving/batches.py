"""Forward-backward contraction of many boxes at once: the rules of `propagation` on arrays, without a trail."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.floats import intervals_batch as batch
from workbench.formulas.floats.intervals import INF
from workbench.formulas.floats.intervals_batch import Array, Intervals
from workbench.proofs.terms import COMPARISONS
from workbench.solver.terms.graph import Graph

Mask = NDArray[np.bool_]


class Batch:
    """Bounds on `nodes` in each of several boxes. Those of a box that is no longer `alive` mean nothing."""

    def __init__(self, graph: Graph, nodes: Sequence[int], variables: Sequence[int], lows: Array, highs: Array) -> None:
        """`lows` and `highs` have a row for each box and a column for each variable."""
        self._graph, self._nodes, self._variables = graph, nodes, variables
        self.alive: Mask = np.ones(len(lows), bool)
        self.bounds: dict[int, Intervals] = {
            node: (np.full(len(lows), graph.lows[node]), np.full(len(lows), graph.highs[node])) for node in nodes
        }
        with np.errstate(all="ignore"):
            for column, node in enumerate(variables):
                self.narrow(node, lows[:, column], highs[:, column])

    def ranges(self) -> Intervals:
        lows, highs = ([self.bounds[node][side] for node in self._variables] for side in (0, 1))
        shape = len(self._variables), len(self.alive)
        return np.reshape(lows, shape).T, np.reshape(highs, shape).T

    def narrow(self, node: int, low: Array, high: Array, where: Mask | None = None) -> None:
        graph, old = self._graph, self.bounds[node]
        if where is not None:
            low, high = np.where(where, low, -INF), np.where(where, high, INF)
        low, high = batch.tame_low(np.fmax(old[0], low)), batch.tame_high(np.fmin(old[1], high))
        if graph.whole[node]:
            low, high = np.ceil(low), np.floor(high)
        elif node in graph.choices:
            starts, ends = graph.choices[node]
            low = np.array([*starts, INF])[np.searchsorted(ends, low)]
            high = np.array([-INF, *ends])[np.searchsorted(starts, high, "right")]
        self.alive &= low <= high
        self.bounds[node] = low, high

    def require(self, conditions: Sequence[int]) -> None:
        ones = np.ones(len(self.alive))
        for node in conditions:
            self.narrow(node, ones, ones)

    def forward(self) -> None:
        with np.errstate(all="ignore"):
            for node in self._nodes:
                if self._graph.kinds[node] != "variable":
                    self.narrow(node, *self._image(node))

    def backward(self) -> None:
        with np.errstate(all="ignore"):
            for node in reversed(self._nodes):
                if not self._graph.constant[node] and self._graph.operands[node]:
                    self._narrow_operands(node)

    def _image(self, node: int) -> Intervals:
        graph, count = self._graph, len(self.alive)
        kind, parts = graph.kinds[node], [self.bounds[operand] for operand in graph.operands[node]]
        if kind == "sum":
            return self._sum(node, self._addends(node))
        if kind == "product":
            return batch.multiply(*parts)
        if kind == "map":
            return graph.surfaces[node].images(*parts)
        if node in graph.curves:
            low, high = batch.image(graph.curves[node], parts[0])
            for surely, possibly in parts[1:]:
                # Where the guard fails, the node is 0.
                low = np.where(surely, low, np.minimum(low, 0.0))
                high = np.where(surely, high, np.maximum(high, 0.0))
                low, high = np.where(possibly, low, 0.0), np.where(possibly, high, 0.0)
            return low, high
        if kind in COMPARISONS:
            threshold = graph.thresholds[node]
            lower, upper = parts[0][1] <= threshold.surely_lower, parts[0][0] >= threshold.surely_upper
            holds, fails = (lower, upper) if threshold.lower_truth else (upper, lower)
            return holds.astype(float), (~fails).astype(float)
        if kind == "within":
            (least, most), (narrowest, widest) = batch.sizes(parts[0]), self._tolerance(node)
            return (most <= narrowest).astype(float), (least <= widest).astype(float)
        if kind == "if":
            (surely, possibly), then, otherwise = parts
            return (
                np.minimum(np.where(possibly, then[0], INF), np.where(surely, INF, otherwise[0])),
                np.maximum(np.where(possibly, then[1], -INF), np.where(surely, -INF, otherwise[1])),
            )
        if kind == "not":
            return 1 - parts[0][1], 1 - parts[0][0]
        if kind == "pi":
            return np.full(count, np.pi), np.full(count, np.nextafter(np.pi, 4))
        stacked = np.reshape(parts, (len(parts), 2, count))
        low, high = stacked.min(axis=0, initial=1.0) if kind == "all" else stacked.max(axis=0, initial=-INF)
        return (np.maximum(low, 0.0), np.maximum(high, 0.0)) if kind == "any" else (low, high)

    def _addends(self, node: int) -> Intervals:
        """A row for the constant, then one for each part."""
        constant, parts, _ = self._graph.linears[node]
        lows, highs = np.empty((2, len(parts) + 1, len(self.alive)))
        lows[0], highs[0] = constant
        for row, (coefficient, operand) in enumerate(parts, 1):
            low, high = self.bounds[operand] if coefficient > 0 else self.bounds[operand][::-1]
            lows[row], highs[row] = coefficient * low, coefficient * high
        return lows, highs

    def _sum(self, node: int, addends: Intervals) -> Intervals:
        error, (lows, highs) = self._graph.linears[node].error, addends
        return batch.down(lows, error).sum(axis=0), batch.up(highs, error).sum(axis=0)

    def _tolerance(self, node: int) -> Intervals:
        least, parts = self._graph.bands[node]
        narrowest, widest = np.full(len(self.alive), least[0]), np.full(len(self.alive), least[1])
        for weight, operand in parts:
            low, high = batch.sizes(self.bounds[operand])
            narrowest = np.maximum(narrowest, batch.down(weight[0] * low))
            widest = np.maximum(widest, batch.up(weight[1] * high))
        return narrowest, widest

    def _narrow_operands(self, node: int) -> None:
        graph, own = self._graph, self.bounds[node]
        kind, operands = graph.kinds[node], graph.operands[node]
        first, endless = operands[0], np.full(len(self.alive), INF)
        if kind == "sum":
            self._narrow_parts(node)
        elif kind == "product":
            self.narrow(first, *batch.cofactor(own, self.bounds[operands[1]]))
            self.narrow(operands[1], *batch.cofactor(own, self.bounds[first]))
        elif node in graph.curves:
            guarded = self.bounds[operands[1]][0] > 0 if operands[1:] else None
            self.narrow(first, *batch.preimage(graph.curves[node], own, self.bounds[first]), guarded)
        elif kind in COMPARISONS:
            threshold = graph.thresholds[node]
            lower, upper = (own[0] > 0, own[1] < 1) if threshold.lower_truth else (own[1] < 1, own[0] > 0)
            self.narrow(
                first, np.where(upper, threshold.upper_reaches, -INF), np.where(lower, threshold.lower_reaches, INF)
            )
        elif kind == "within":
            widest = self._tolerance(node)[1]
            self.narrow(first, -widest, widest, own[0] > 0)
        elif kind == "if":
            self.narrow(operands[1], *own, self.bounds[first][0] > 0)
            self.narrow(operands[2], *own, self.bounds[first][1] < 1)
        elif kind == "not":
            self.narrow(first, 1 - own[1], 1 - own[0])
        elif kind == "all":
            for operand in operands:
                self.narrow(operand, own[0], endless)
        elif kind != "map":
            able = np.array([self.bounds[operand][1] >= own[0] for operand in operands])
            alone = able.sum(axis=0) == 1
            for operand, is_able in zip(operands, able, strict=True):
                self.narrow(operand, np.where(alone & is_able, own[0], -INF), own[1])

    def _narrow_parts(self, node: int) -> None:
        _, parts, error = self._graph.linears[node]
        lows, highs = self._addends(node)
        least = batch.down(self.bounds[node][0], error) - _others(batch.up(highs, 2 * error))
        most = batch.up(self.bounds[node][1], error) - _others(batch.down(lows, 2 * error))
        for row, (coefficient, operand) in enumerate(parts):
            low, high = (least[row], most[row]) if coefficient > 0 else (most[row], least[row])
            self.narrow(operand, low / coefficient, high / coefficient)


def _others(addends: Array) -> Array:
    """For each row but the first, the total of all the other rows: added from both ends, so that nothing cancels."""
    before, after = addends.cumsum(axis=0), addends[::-1].cumsum(axis=0)[::-1]
    before[:-2] += after[2:]
    return before[:-1]
