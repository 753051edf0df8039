"""Steps of the local search where there are too many variables for dense algebra."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from workbench.solver.designs.highs import Programme
from workbench.solver.designs.landscape import Landscape, Vector
from workbench.solver.watch import Clock

_EXTRA_MARGINS = (1e-4, 1e-5, 1e-6, 0.0)
_FEW = 0.02
_NEIGHBOURHOODS = (2, 12, 60)


class Linearised:
    """The landscape's limits at its last position, as unit rows: each should gain at least `wanted` from a step."""

    def __init__(self, landscape: Landscape, position: Vector, wanted: Vector) -> None:
        row_list, column_list, slope_list = landscape.slopes()
        rows, columns, slopes = np.array(row_list, int), np.array(column_list, int), np.array(slope_list)
        norms = np.sqrt(np.bincount(rows, slopes**2, len(landscape.rows))) + 1e-300
        slopes /= norms[rows]
        limits, self._landscape = landscape.limits, landscape
        self._gradient = np.bincount(columns[rows == limits], slopes[rows == limits], len(position))
        kept = np.lexsort((columns, rows))[: np.count_nonzero(rows < limits)]
        self._rows, self._columns, self._slopes = rows[kept], columns[kept], slopes[kept]
        self._down, self._up = position - landscape.lower, landscape.upper - position
        self._position, self._norms, self._equal = position, norms[:limits], np.arange(limits) < landscape.equalities
        self._wanted = np.clip(wanted / self._norms, -1e3, 1e3)

    def mending_step(self, sizes: Vector | None, clock: Clock) -> Vector:
        """A short step that meets the rows, or NaN. Given the rows' sizes, it tries to leave a margin as well.

        The simplex method takes quadratic time on a chain, so it gets only what passes down the chain leave unmet.
        """
        for margin in (0.0,) if sizes is None else _EXTRA_MARGINS:
            clock.check()
            extra = 0.0 if sizes is None else margin * sizes / self._norms * ~self._equal
            move = self._passed_along(self._wanted + extra, np.zeros(len(self._position)))
            if np.mean(self._misses(move) > 0) <= _FEW:
                break
        else:
            move = np.zeros(len(self._position))
        if not (rows := self._misses(move) > 0).any():
            return move
        # The rows around the unmet ones usually settle the matter, one way or the other.
        for hops in _NEIGHBOURHOODS:
            for _ in range(hops):
                touched = np.bincount(self._columns, rows[self._rows], len(move)) > 0
                rows = np.bincount(self._rows, touched[self._columns], len(rows)) > 0
            step = move + self._programmed(move, np.ones(2 * len(move)), 1.0, rows, clock)
            if np.isnan(step).any():
                self._landscape.at_odds = [self._landscape.rows[row].node for row in np.flatnonzero(rows).tolist()]
                return step
            if not (missed := (self._misses(step) > 0) & ~rows).any():
                return step
            if not self._misses(rippled := self._passed_along(self._wanted, step)).any():
                return rippled
            rows |= missed
        return move + self._programmed(move, np.ones(2 * len(move)), 1.0, np.ones(len(rows), bool), clock)

    def improving_step(self, reach: float, clock: Clock) -> Vector:
        """The best step for the objective that moves no variable further than `reach`, or NaN."""
        costs = np.concatenate([self._gradient, -self._gradient]) + 1e-7
        return self._programmed(np.zeros(len(self._position)), costs, reach, np.ones(len(self._wanted), bool), clock)

    def _left(self, move: Vector) -> Vector:
        return self._wanted - np.bincount(self._rows, self._slopes * move[self._columns], len(self._wanted))

    def _misses(self, move: Vector) -> Vector:
        left = self._left(move)
        return np.maximum(np.where(self._equal, np.abs(left), left) - 1e-16, 0.0)

    def _passed_along(self, wanted: Vector, start: Vector) -> Vector:
        """Mend each row in turn with its last variable, and then on the way back with its first."""
        starts = np.searchsorted(self._rows, np.arange(len(wanted) + 1)).tolist()
        entries = list(zip(self._columns.tolist(), self._slopes.tolist(), strict=True))
        targets, equal, down, up = wanted.tolist(), self._equal.tolist(), self._down.tolist(), self._up.tolist()
        move = start.tolist()
        rows = [row for row in range(len(targets)) if starts[row] < starts[row + 1]]
        forward = sorted(rows, key=lambda row: entries[starts[row + 1] - 1][0])
        for order, direction in ((forward, -1), (sorted(rows, key=lambda row: -entries[starts[row]][0]), 1)):
            for row in order:
                left, own = targets[row], entries[starts[row] : starts[row + 1]]
                for column, slope in own:
                    left -= slope * move[column]
                for column, slope in own[::direction] if left > 0 or equal[row] else ():
                    if slope:
                        asked = move[column] + left / slope
                        move[column] = min(max(asked, -down[column]), up[column])
                        if not (left := (asked - move[column]) * slope):
                            break
        return np.array(move)

    def _programmed(self, move: Vector, costs: Vector, reach: float, chosen: NDArray[np.bool_], clock: Clock) -> Vector:
        """A further step that meets the chosen rows. Its positive and negative parts each have a cost."""
        lower = self._left(move)[chosen]
        upper = np.where(self._equal[chosen], lower, np.inf)
        # Steps are stretched so that the solver's absolute tolerances stay small beside the largest miss.
        stretch = 1.0 / max(lower.max(initial=0.0), -upper.min(initial=0.0), reach if costs.min() < 1 else 0.0, 1e-9)
        entries = chosen[self._rows]
        moving = (np.bincount(self._columns[entries], minlength=len(move)) > 0) | chosen.all()
        rows, columns = (chosen.cumsum() - 1)[self._rows[entries]], (moving.cumsum() - 1)[self._columns[entries]]
        room, count = np.concatenate([(self._up - move)[moving], (self._down + move)[moving]]), int(moving.sum())
        slopes = np.outer(self._slopes[entries], [1, -1]).ravel()
        programme = Programme(
            (np.repeat(rows, 2), np.add.outer(columns, [0, count]).ravel(), slopes),
            (lower * stretch, upper * stretch),
            (np.zeros(2 * count), np.clip(room, 0.0, reach) * stretch),
            clock,
        )
        if not count or not programme.minimise(costs[np.tile(moving, 2)]):
            return np.full(len(move), np.nan)
        solution, step = programme.solution() / stretch, np.zeros(len(move))
        step[moving] = solution[:count] - solution[count:]
        return step
