"""Settle the cells of a projection, in which the variables off the axes may take any value.

A cell is feasible when one choice of those variables is proved to serve the whole cell, and excluded when branch
and prune leaves nothing of it. The search for that choice spreads from cell to cell; it only ever suggests.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from workbench.formulas.floats.arrays import Array
from workbench.solver.regions.areas import EXCLUDED, FEASIBLE, UNDECIDED, Indices, Level, cell_boxes
from workbench.solver.regions.field import States, outward
from workbench.solver.regions.plane import Plane
from workbench.solver.watch import Clock

_FIRST_ROUNDS = 60
_LATER_ROUNDS = 8
_TURNS = 9


class Projector:
    may_pass = True

    def __init__(self, plane: Plane, clock: Clock) -> None:
        self._plane, self._clock = plane, clock
        self._field = field = plane.subject.whole
        hidden = plane.hidden(field)
        self._variables = [field.study.variables[name] for name in hidden]
        self._where = np.array([field.names.index(name) for name in hidden])
        self._ranges = np.array([outward(v.low, v.high) for v in self._variables]).T
        self._random = np.random.default_rng(0)
        self._rounds = _FIRST_ROUNDS
        # For each cell: the best choice so far, and a box that holds every choice that could work.
        self._choices: Any = np.array([float(plane.values[name]) for name in hidden]).reshape(1, 1, -1)
        self._hulls: Any = self._ranges.reshape(1, 1, 2, -1)

    def settle(self, level: Level, states: States) -> None:
        if states.size * len(self._where) > 4_000_000:
            return
        self._choices, self._hulls = level.inherit(self._choices), level.inherit(self._hulls)
        hopeless = self._find(level, states)
        self._exclude(level, states, *hopeless)
        self._rounds = _LATER_ROUNDS

    def _find(self, level: Level, states: States) -> tuple[Indices, Indices]:
        """Prove what can be proved feasible, and return the cells for which the search found nothing."""
        rows, columns = np.nonzero(states == UNDECIDED)
        if not len(rows):
            return rows, columns
        lows, highs = cell_boxes(self._plane, self._field, level, rows, columns)
        points = (lows + highs) / 2
        low, high = self._hulls[rows, columns, 0], self._hulls[rows, columns, 1]
        best = self._allowed(np.clip(self._choices[rows, columns], low, high))
        score = self._score(points, best)
        for turn in range(self._rounds):
            if self._clock.remaining < 0.2:
                break
            self._clock.check()
            self._choices[rows, columns] = best
            trial = self._allowed(np.clip(self._suggest(turn, rows, columns, best, high - low), low, high))
            found = self._score(points, trial)
            better = found > score
            best[better], score[better] = trial[better], found[better]
        self._choices[rows, columns] = best
        hopeful = score > 0
        best = best[hopeful]
        lows, highs, whole = lows[hopeful], highs[hopeful], best == np.rint(best)
        lows[:, self._where] = np.where(whole, best, np.nextafter(best, -np.inf))
        highs[:, self._where] = np.where(whole, best, np.nextafter(best, np.inf))
        proved = self._field.classify_spread(*self._field.widen(lows, highs)) == FEASIBLE
        states[rows[hopeful][proved], columns[hopeful][proved]] = FEASIBLE
        return rows[~hopeful], columns[~hopeful]

    def _suggest(self, turn: int, rows: Indices, columns: Indices, best: Array, widths: Array) -> Array:
        """In turn: a neighbour's choice, the trend across two neighbours, and a random step."""
        random, (height, width) = self._random, self._choices.shape[:2]
        down, across = random.integers(-2, 3, (2, len(rows)))

        def neighbour(steps: int) -> Any:
            return self._choices[
                (rows + steps * down).clip(0, height - 1), (columns + steps * across).clip(0, width - 1)
            ]

        if turn % 4 == 0:
            return np.asarray(neighbour(1))
        if turn % 4 == 1:
            return np.asarray(best + (neighbour(1) - neighbour(2)) * random.uniform(0.3, 1.2, (len(rows), 1)))
        moved = random.random(best.shape) < max(0.3, 1.5 / best.shape[1])
        sizes = 10 ** random.uniform(-2.3, -0.2, (len(rows), 1))
        return np.asarray(best + moved * widths * sizes * random.standard_normal(best.shape))

    def _score(self, points: Array, choices: Array) -> Array:
        points[:, self._where] = choices
        least = self._field.least_room(dict(zip(self._field.names, points.T, strict=True)))
        return np.array(np.broadcast_to(least, len(points)))

    def _allowed(self, choices: Array) -> Array:
        for index, variable in enumerate(self._variables):
            column = choices[:, index]
            if variable.choices:
                stock = np.array([float(choice) for choice in variable.choices])
                column[:] = stock[np.searchsorted((stock[1:] + stock[:-1]) / 2, column)]
            elif variable.integer:
                column[:] = np.rint(column).clip(-float(-variable.low // 1), float(variable.high // 1))
            else:
                column[:] = column.clip(float(variable.low), float(variable.high))
        return choices

    def _exclude(self, level: Level, states: States, all_rows: Indices, all_columns: Indices) -> None:
        size = max(1, self._field.batch // 4)
        # Many open cells share the effort that a few would have to themselves.
        most = 2 * self._field.batch * size // max(len(all_rows), size)
        for start in range(0, len(all_rows), size):
            rows, columns = all_rows[start : start + size], all_columns[start : start + size]
            lows, highs = cell_boxes(self._plane, self._field, level, rows, columns)
            lows[:, self._where], highs[:, self._where] = self._hulls[rows, columns].transpose(1, 0, 2)
            hulls = self._prune(lows, highs, most)
            empty = hulls[:, 0, 0] > hulls[:, 1, 0]
            states[rows[empty], columns[empty]] = EXCLUDED
            self._hulls[rows[~empty], columns[~empty]] = hulls[~empty]

    def _prune(self, lows: Array, highs: Array, most: int) -> Array:
        """What branch and prune leaves of each box's hidden variables: an inverted hull if nothing."""
        hulls = np.empty((len(lows), 2, len(self._where)))
        hulls[:, 0], hulls[:, 1] = np.inf, -np.inf
        owners = np.arange(len(lows))
        for split in range(_TURNS):
            self._clock.check()
            lows, highs, alive = self._field.contract(lows, highs, split)
            lows, highs, owners = lows[alive], highs[alive], owners[alive]
            crowded = 2 * len(owners) > most
            if not len(owners) or split + 1 == _TURNS or (crowded and split + 1 >= len(self._field.corners)):
                break
            if crowded:
                continue
            shares = (highs - lows)[:, self._where] / np.maximum(self._ranges[1] - self._ranges[0], 1e-300)
            each, widest = np.arange(len(owners)), self._where[shares.argmax(axis=1)]
            upper, lower = lows.copy(), highs.copy()
            upper[each, widest] = lower[each, widest] = (lows[each, widest] + highs[each, widest]) / 2
            lows, highs, owners = np.vstack([lows, upper]), np.vstack([lower, highs]), np.r_[owners, owners]
        np.minimum.at(hulls[:, 0], owners, lows[:, self._where])
        np.maximum.at(hulls[:, 1], owners, highs[:, self._where])
        return hulls
