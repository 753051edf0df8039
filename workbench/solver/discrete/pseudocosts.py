"""Which fractional column to split: the one that has raised the bound most on both sides, tried out until known."""

from __future__ import annotations

import numpy as np

from workbench.formulas.intervals import INF
from workbench.solver.discrete.linearisation import Indices
from workbench.solver.discrete.simplex import Simplex
from workbench.solver.landscape import Vector

RELIABLE = 1
"""Splits of a column, on each side, after which it is no longer tried out."""
MOST_TRIED = 8
LOOKAHEAD = 4
"""Columns tried in a row that do not beat the best."""


class Pseudocosts:
    def __init__(self, width: int) -> None:
        self._gains, self._counts = np.zeros((2, 2, width))

    def learn(self, column: int, upper: bool, gain: float, distance: float) -> None:
        self._gains[int(upper), column] += max(gain, 0.0) / distance
        self._counts[int(upper), column] += 1

    def choose(self, simplex: Simplex, columns: Indices, neighbours: Vector, room: float) -> tuple[int, bool]:
        """A position in `columns`, and whether its upper side costs less. A gain of `room` would close a box."""
        distances = np.abs(neighbours - simplex.point[columns])
        counts = self._counts[:, columns]
        usual = (self._gains.sum(axis=1, keepdims=True) + 1e-9 * room) / (self._counts.sum(axis=1, keepdims=True) + 1)
        gains = distances * np.where(counts > 0, self._gains[:, columns] / np.maximum(counts, 1), usual)
        least = 1e-4 * room
        scores = (gains + least * distances).prod(axis=0)
        best, stale = 0.0, 0
        unknown = [index for index in np.argsort(-scores).tolist() if counts[:, index].min() < RELIABLE]
        for index in unknown[:MOST_TRIED]:
            column = int(columns[index])
            low, high = simplex.ends[:, column]
            for upper, ends in enumerate(((low, neighbours[0, index]), (neighbours[1, index], high))):
                gain = simplex.trial(column, *ends) - simplex.value
                gains[upper, index] = gain = min(max(gain, 0.0), 2 * room) if gain < INF else room
                self.learn(column, bool(upper), gain, distances[upper, index])
            if gains[:, index].max() >= room:
                return index, bool(gains[1, index] < gains[0, index])
            scores[index] = (gains[:, index] + least * distances[:, index]).prod()
            best, stale = max(best, scores[index]), 0 if scores[index] > best else stale + 1
            if stale == LOOKAHEAD:
                break
        index = int(scores.argmax())
        return index, bool(gains[1, index] <= gains[0, index])
