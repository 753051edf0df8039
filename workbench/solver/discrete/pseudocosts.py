"""Which fractional column to split: the one that has raised the bound most on both sides, tried out until known."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from workbench.formulas.floats.intervals import INF
from workbench.solver.designs.landscape import Vector
from workbench.solver.discrete.linearisation import Indices
from workbench.solver.discrete.simplex import Simplex
from workbench.solver.terms.graph import Graph

WHOLE = 1e-6
RELIABLE = 1
"""Splits of a column, on each side, after which it is no longer tried out."""
MOST_TRIED = 8
LOOKAHEAD = 4
"""Columns tried in a row that do not beat the best."""


class Fractional(NamedTuple):
    """Discrete columns whose solution is none of their values."""

    columns: Indices
    neighbours: Vector
    """The values below and above."""
    distances: Vector
    """How far each side of a split would move the solution."""


class Pseudocosts:
    def __init__(self, simplex: Simplex, graph: Graph) -> None:
        rows, self._simplex = simplex.rows, simplex
        self._gains, self._counts = np.zeros((2, 2, len(rows.nodes)))
        self.discrete = np.zeros(len(rows.nodes), bool)
        self.discrete[: len(rows.terms)] = [
            graph.discrete(n) and graph.kinds[n] in ("variable", "floor") for n in rows.terms
        ]
        self._firsts = np.flatnonzero(np.diff(rows.owners, prepend=-1))
        self._mixed = rows.places[rows.owners[self._firsts]]
        self._plain = self.discrete & rows.whole
        self._plain[self._mixed] = False

    def fractional(self) -> Fractional:
        rows = self._simplex.rows
        point = np.minimum(np.maximum(self._simplex.point, rows.ends[0]), rows.ends[1])
        columns = np.flatnonzero(self._plain & (np.abs(point - np.rint(point)) > WHOLE))
        neighbours = np.floor(point[columns]) + np.array([[0], [1]])
        found = Fractional(columns, neighbours, np.abs(neighbours - point[columns]))
        if not len(self._mixed):
            return found
        # A mixture is split where the variable's own value falls, which has some of it on each side.
        shares, firsts = point[len(rows.terms) :], self._firsts
        below = rows.levels[0] <= point[rows.places[rows.owners]]
        lower, counts = np.add.reduceat(shares * below, firsts), np.add.reduceat(below.astype(int), firsts)
        spread = (lower > WHOLE) & (np.add.reduceat(shares * ~below, firsts) > WHOLE)
        above, lower = (firsts + counts)[spread], lower[spread]
        return Fractional(
            np.append(columns, self._mixed[spread]),
            np.hstack([neighbours, [rows.levels[1, above - 1], rows.levels[0, above]]]),
            np.hstack([found.distances, [1 - lower + WHOLE, lower]]),
        )

    def learn(self, column: int, upper: bool, gain: float, distance: float) -> None:
        self._gains[int(upper), column] += max(gain, 0.0) / distance
        self._counts[int(upper), column] += 1

    def choose(self, fractional: Fractional, room: float) -> tuple[int, Vector, float]:
        """A position among the columns, what each side may gain, and what a design on the dearer side may cost.

        A gain of `room` would close the box.
        """
        simplex, (columns, neighbours, distances) = self._simplex, fractional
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
                return index, gains[:, index], room
            scores[index] = (gains[:, index] + least * distances[:, index]).prod()
            best, stale = max(best, scores[index]), 0 if scores[index] > best else stale + 1
            if stale == LOOKAHEAD:
                break
        index = int(scores.argmax())
        return index, gains[:, index], float(gains.min(axis=0).sum() + gains[:, index].max())
