"""Branch and prune on thousands of boxes at a time, by intervals alone.

Each box costs a thousandth of a linear programme, which wins where relaxations are weak and variables few:
tooth counts and stock sizes. It leaves no trail, so a certificate needs a search without it.
"""

from __future__ import annotations

import numpy as np

from workbench.formulas.floats.intervals import INF
from workbench.formulas.floats.intervals_batch import Array
from workbench.solver.designs.finding import DesignFinder
from workbench.solver.proving.batches import Batch

MOST_VALUES = 150_000
"""Boxes times nodes in one pass, which bounds its memory and the wait for a cancel."""
MOST_BOXES = 4096


class BatchSearch:
    def __init__(self, finder: DesignFinder) -> None:
        root, part = finder.root, finder.part
        self._finder, self._graph, self._part = finder, root.graph, part
        lows, highs = (np.array([[bounds[node] for node in part.variables]]) for bounds in (root.low, root.high))
        self._waiting = [(lows, highs)]
        self._widths = (highs - lows)[0] + 1e-300
        self._whole = np.array([root.graph.whole[node] for node in part.variables])
        self._discrete = np.array([root.graph.discrete(node) for node in part.variables])
        self._size = max(16, min(MOST_BOXES, MOST_VALUES // len(part.nodes)))
        self.stuck = not np.isfinite(self._widths).all()
        """Whether some box could be neither ruled out nor split, so that the sweep can prove nothing."""

    def advance(self) -> bool:
        """Make one pass. True when no box is left: there is no design, or none that reaches the cutoff."""
        lows, highs = self._take()
        batch = self._batch(lows, highs)
        batch.require(self._part.roots)
        if objective := self._finder.objective:
            batch.narrow(objective.node, np.full(len(lows), -INF), np.full(len(lows), self._finder.cutoff))
        batch.forward()
        batch.backward()
        batch.forward()
        lows, highs = (bounds[batch.alive] for bounds in batch.ranges())
        if len(lows):
            self._try_middles(lows, highs)
            self._waiting.append(self._halves(lows, highs))
        return not self._waiting and not self.stuck

    def _batch(self, lows: Array, highs: Array) -> Batch:
        return Batch(self._graph, self._part.nodes, self._part.variables, lows, highs)

    def _take(self) -> tuple[Array, Array]:
        """The newest boxes, so that few are ever waiting. A pass costs the same for few boxes, so those are split."""
        lows, highs = self._waiting.pop()
        while len(lows) < self._size and self._waiting:
            lows, highs = map(np.concatenate, zip(self._waiting.pop(), (lows, highs), strict=True))
        if len(lows) > self._size:
            self._waiting.append((lows[: -self._size], highs[: -self._size]))
            return lows[-self._size :], highs[-self._size :]
        while 8 * len(lows) < self._size and self._room(lows, highs).max(axis=1).all():
            lows, highs = self._halves(lows, highs)
        return lows, highs

    def _room(self, lows: Array, highs: Array) -> Array:
        """Each side as a share of its first width, or 0 if it is too thin to split."""
        return np.where(highs - lows > 1e-12 * np.maximum(np.abs(lows), self._widths), (highs - lows) / self._widths, 0)

    def _halves(self, lows: Array, highs: Array) -> tuple[Array, Array]:
        room, rows = self._room(lows, highs), np.arange(len(lows))
        self.stuck |= not room.max(axis=1).all()
        columns = room.argmax(axis=1)
        middles, whole = 0.5 * (lows[rows, columns] + highs[rows, columns]), self._whole[columns]
        lower_highs, upper_lows = highs.copy(), lows.copy()
        whole &= np.abs(middles) < 2**52
        lower_highs[rows, columns] = np.where(whole, np.floor(middles), middles)
        upper_lows[rows, columns] = np.where(whole, np.floor(middles) + 1, middles)
        return np.concatenate([lows, upper_lows]), np.concatenate([lower_highs, highs])

    def _try_middles(self, lows: Array, highs: Array) -> None:
        finder = self._finder
        middles = np.where(self._discrete, lows, 0.5 * (lows + highs))
        batch = self._batch(middles, middles)
        batch.require(self._part.roots)
        batch.forward()
        if batch.alive.any():
            costs = batch.bounds[finder.objective.node][1] if finder.objective else np.zeros(len(lows))
            best = middles[np.where(batch.alive, costs, INF).argmin()].tolist()
            finder.offer(finder.root, finder.values_at(finder.root, dict(zip(self._part.variables, best, strict=True))))
