"""Suggesting cuts: weighted sums of rows, rounded by Gomory's mixed-integer rule. `Linearisation.floors` proves them.

Here each row is an equation with its activity as one more variable, and every variable is measured from one of its
bounds, so that none is negative.
"""

from __future__ import annotations

import numpy as np

from workbench.formulas.intervals import INF
from workbench.solver.box import Box
from workbench.solver.discrete.linearisation import Disjunctions, Mask, Row
from workbench.solver.discrete.simplex import Simplex
from workbench.solver.landscape import Vector

MOST_ENTRIES = 3_000_000
"""Of the dense matrix of rows."""
MOST_SUMS = 60
"""Rounded in one round, of each kind."""
MOST_CUTS = 40
LONGEST_PATH = 3
"""Rows added to a first one, each to cancel a continuous column."""
LEAST_DEPTH = 1e-4
"""How far the solution must be beyond a cut, in scaled columns."""


class Cutter:
    """One round, at the simplex's bounds and last solution."""

    def __init__(self, simplex: Simplex, box: Box) -> None:
        self._simplex, self._box, self._rows = simplex, box, simplex.rows
        rows, self._matrix = simplex.rows, simplex.rows.matrix()
        self._width = len(rows.nodes)
        self._low, self._high = np.hstack([rows.ends, simplex.limits])
        self._at = np.append(simplex.point, self._matrix @ simplex.point)
        self._scales = np.append(simplex.scales, 1 / simplex.row_scales)
        self._whole = np.append(rows.whole, np.zeros(len(self._matrix), bool))
        self._fixed = self._high <= self._low
        above, below = self._at - self._low, self._high - self._at
        self._signs = np.where(above <= below, 1.0, -1.0)
        self._origin = np.nan_to_num(np.where(self._signs > 0, self._low, self._high), posinf=0.0, neginf=0.0)
        self._offsets = np.maximum(np.minimum(above, below), 0.0)
        self._inside = self._offsets > 1e-6 * self._scales

    def tightened(self) -> list[Row]:
        """Rows in which one step of a whole number does more than is needed, with that coefficient reduced."""
        rows, width = self._rows, self._width
        floors, ceilings = self._low[width:], self._high[width:]
        one_sided = np.flatnonzero((floors > -INF) != (ceilings < INF))
        ways = np.where(floors[one_sided] > -INF, 1.0, -1.0)
        forms, limits = ways[:, None] * self._matrix[one_sided], np.fmax(floors, -ceilings)[one_sided]
        worst = np.where(forms > 0, rows.ends[0], np.where(forms < 0, rows.ends[1], 0.0))
        needs = (limits - (forms * worst).sum(axis=1))[:, None]
        ample = rows.whole & ~self._fixed[:width] & (np.abs(forms) > 1.001 * needs) & (needs > 1e-7 * np.abs(forms))
        chosen = np.flatnonzero(ample.any(axis=1))
        if not len(chosen):
            return []
        forms, worst, needs, ample = forms[chosen], worst[chosen], needs[chosen], ample[chosen]
        splits, weights = np.sign(forms) * ample, np.zeros((len(chosen), len(floors)))
        weights[np.arange(len(chosen)), one_sided[chosen]] = ways[chosen]
        pulls = needs[:, 0] - (np.abs(forms) * ample).max(axis=1), needs[:, 0]
        points = (splits * worst).sum(axis=1)
        cuts = Disjunctions(np.where(ample, needs * splits, forms), splits, points, (weights, 0 * weights), pulls)
        proved = rows.floors(cuts, self._matrix).tolist()
        return [rows.cut(self._box, cuts, index, floor) for index, floor in enumerate(proved) if floor > -INF]

    def violated(self) -> list[Row]:
        """The deepest cuts that the solution misses, no two of them nearly parallel."""
        sums = np.vstack([self._from_tableau(), self._from_rows()])
        if not len(sums):
            return []
        cuts = self._rounded(sums)
        floors, scaled = self._rows.floors(cuts, self._matrix), cuts.forms * self._simplex.scales
        norms = np.linalg.norm(scaled, axis=1) + 1e-300
        depths = np.nan_to_num((floors - cuts.forms @ self._simplex.point) / norms, nan=-1.0)
        scaled /= norms[:, None]
        density = (scaled != 0).mean(axis=1)
        cosines, chosen = scaled @ scaled.T, list[int]()
        scores = np.where(depths > LEAST_DEPTH, depths * (1.1 - density), 0.0)
        while len(chosen) < MOST_CUTS and scores[best := int(scores.argmax())] > 0:
            chosen.append(best)
            scores[cosines[best] > 0.9] = 0.0
        return [self._rows.cut(self._box, cuts, index, float(floors[index])) for index in chosen]

    def _from_tableau(self) -> Vector:
        basic = self._simplex.basic()
        gaps = np.where((basic >= 0) & self._whole[basic], np.abs(self._at - np.rint(self._at))[basic], 0.0)
        positions = np.argsort(-gaps)[: min(MOST_SUMS, int((gaps > 0.01).sum()))]
        return self._simplex.tableau(positions) if len(positions) else np.zeros((0, len(self._matrix)))

    def _from_rows(self) -> Vector:
        """Tight rows and short paths of them (Marchand and Wolsey), each divided by the coefficient that does best."""
        matrix, width = self._matrix, self._width
        present = (matrix != 0) & ~self._fixed[:width]
        tight = ~self._inside[width:] & (np.array([lemma.term for lemma in self._rows.lemmas]) >= 0)
        loose = self._inside[:width] & ~self._rows.whole
        # A row of one continuous and one whole column bounds the first by the second, and stands in for its bound.
        switches = (present.sum(axis=1) == 2) & ((present & self._rows.whole).sum(axis=1) == 1)
        gaps = self._offsets[width:, None] / np.abs(matrix)
        gaps = np.where(switches[:, None] & present & ~self._rows.whole, gaps, INF)
        switch, gap = gaps.argmin(axis=0), gaps.min(axis=0)
        switched = np.flatnonzero(gap < self._offsets[:width] + 1e-9 * self._scales[:width])
        room = np.where(loose, np.minimum(gap, self._offsets[:width]) / self._scales[:width], 0.0)
        links = np.where(present & (tight & ~switches)[:, None], 1 / (1 + present.sum(axis=1))[:, None], 0.0)
        starts = np.flatnonzero(tight & ~switches & (present & self._inside[:width]).any(axis=1))
        paths = np.eye(len(matrix))[starts]
        found = [paths]
        for _ in range(LONGEST_PATH if loose.any() else 0):
            forms = paths @ matrix
            reach = np.where(np.abs(forms) > 1e-9 * (np.abs(paths) @ np.abs(matrix)), np.where(room > 0, room, 0), 0.0)
            reach = np.where(forms != 0, reach, 0.0) * ((paths == 0) @ links > 0)
            going = reach.max(axis=1, initial=0.0) > 1e-6
            paths, forms, columns = paths[going], forms[going], reach[going].argmax(axis=1)
            each, added = np.arange(len(paths)), (links.T[columns] * (paths == 0)).argmax(axis=1)
            paths[each, added] = -forms[each, columns] / matrix[added, columns]
            found.append(paths)
        sums = np.vstack(found)
        if len(switched):
            sums[:, switch[switched]] -= (sums @ matrix[:, switched]) / matrix[switch[switched], switched]
        return self._best_divided(sums)

    def _equations(self, sums: Vector) -> tuple[Vector, Vector]:
        """The coefficients of the variables measured from their bounds, and what those add up to."""
        forms = sums @ self._matrix
        forms[np.abs(forms) < 1e-12 * (np.abs(sums) @ np.abs(self._matrix))] = 0.0
        extended = np.hstack([forms, -sums])
        return np.where(self._fixed, 0.0, extended * self._signs), -(extended @ self._origin)

    def _best_divided(self, sums: Vector) -> Vector:
        coefficients, totals = self._equations(sums)
        owners, pivots = np.nonzero((coefficients != 0) & self._whole & self._inside)
        if not len(owners):
            return sums[:0]
        divisors = np.abs(coefficients[owners, pivots])
        owners, divisors = np.tile(owners, 3), np.concatenate([divisors, divisors / 2, divisors / 4])
        numbers, columns = np.nonzero(coefficients)
        lengths = np.bincount(numbers, minlength=len(sums))
        trials = np.repeat(np.arange(len(owners)), lengths[owners])
        firsts = (np.cumsum(lengths) - lengths)[owners] - (np.cumsum(lengths[owners]) - lengths[owners])
        entries = np.arange(len(trials)) + firsts[trials]
        shares, columns = totals[owners] / divisors % 1, columns[entries]
        divided = coefficients[numbers[entries], columns] / divisors[trials]
        gains = _gomory(divided, self._whole[columns], shares[trials])[1]
        misses = 1 - np.bincount(trials, gains * self._offsets[columns])
        depths = misses / np.sqrt(np.bincount(trials, (gains * self._scales[columns]) ** 2) + 1e-300)
        order = np.argsort(-np.where((shares > 1e-3) & (shares < 1 - 1e-3) & (misses > 1e-3), depths, -INF))
        order = order[: int(((shares > 1e-3) & (shares < 1 - 1e-3) & (misses > 1e-3)).sum())]
        best = order[np.sort(np.unique(owners[order], return_index=True)[1])][:MOST_SUMS]
        return sums[owners[best]] / divisors[best, None]

    def _rounded(self, sums: Vector) -> Disjunctions:
        width, (coefficients, totals) = self._width, self._equations(sums)
        shares = np.clip(totals % 1, 1e-9, 1 - 1e-9)
        steps, gains = _gomory(coefficients, self._whole, shares[:, None])
        splits, gains = (steps * self._signs)[:, :width], gains * self._signs
        forms = gains[:, :width] + gains[:, width:] @ self._matrix
        forms[:, len(self._rows.terms) :] = 0.0
        sizes = np.abs(forms) * self._simplex.scales
        forms[(sizes < 1e-6 * sizes.max(axis=1, keepdims=True)) | self._fixed[:width]] = 0.0
        points = np.floor(totals) + splits @ self._origin[:width]
        pulls = -1 / shares, 1 / (1 - shares)
        lower, upper = (_cancelled(gains[:, width:], -pull[:, None] * sums) for pull in pulls)
        return Disjunctions(forms, splits, points, (lower, upper), pulls)


def _cancelled(a: Vector, b: Vector) -> Vector:
    return np.where(np.abs(a + b) > 1e-12 * np.abs(a), a + b, 0.0)


def _gomory(coefficients: Vector, whole: Mask, shares: Vector) -> tuple[Vector, Vector]:
    """The split's coefficients and the cut's, for an equation whose total has these fractional parts."""
    steps = np.where(whole, np.ceil(coefficients - shares), 0.0)
    rest = coefficients - steps
    return steps, np.maximum(rest / shares, rest / (shares - 1))
