"""Suggesting cuts: weighted sums of rows, rounded by Gomory's mixed-integer rule. `Linearisation.floors` proves them.

Here each row is an equation with its activity as one more variable, and every variable is measured from one of its
bounds, so that none is negative.
"""

from __future__ import annotations

import numpy as np

from workbench.formulas.floats.intervals import INF
from workbench.solver.designs.landscape import Vector
from workbench.solver.discrete.linearisation import Disjunctions, Indices, LemmaRow, Mask
from workbench.solver.discrete.simplex import Simplex
from workbench.solver.proving.box import Box

MOST_ENTRIES = 3_000_000
"""Of the dense matrix of rows."""
MOST_SUMS = 60
"""Rounded in one round, of each kind."""
NEW_ENTRIES = 4
"""For each column, in one round's cuts."""
MOST_DIVISORS = 4
MOST_PATHS = 80
LONGEST_PATH = 5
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

    def tightened(self) -> list[LemmaRow]:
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

    def violated(self) -> list[LemmaRow]:
        """The deepest cuts that the solution misses, no two of them nearly parallel."""
        sums = np.vstack([self._from_tableau(), self._from_rows()])
        if not len(sums):
            return []
        cuts = self._rounded(sums, longest=20 + self._width / 10)
        floors, scaled = self._rows.floors(cuts, self._matrix), cuts.forms * self._simplex.scales
        norms = np.linalg.norm(scaled, axis=1) + 1e-300
        depths = np.nan_to_num((floors - cuts.forms @ self._simplex.point) / norms, nan=-1.0)
        scaled /= norms[:, None]
        lengths = np.count_nonzero(scaled, axis=1)
        cosines, chosen = scaled @ scaled.T, list[int]()
        scores = np.where(depths > LEAST_DEPTH, depths / np.sqrt(lengths), 0.0)
        entries = NEW_ENTRIES * self._width
        while entries > 0 and len(scores) and scores[best := int(scores.argmax())] > 0:
            chosen.append(best)
            entries -= lengths[best]
            scores[cosines[best] > 0.9] = 0.0
        return [self._rows.cut(self._box, cuts, index, float(floors[index])) for index in chosen]

    def _from_tableau(self) -> Vector:
        basic = self._simplex.basic()
        gaps = np.where((basic >= 0) & self._whole[basic], np.abs(self._at - np.rint(self._at))[basic], 0.0)
        positions = np.argsort(-gaps)[: min(MOST_SUMS, int((gaps > 0.01).sum()))]
        return self._simplex.tableau(positions) if len(positions) else np.zeros((0, len(self._matrix)))

    def _from_rows(self) -> Vector:
        """Tight rows and short paths of them (Marchand and Wolsey), each divided by the coefficient that does best."""
        matrix, width, whole = self._matrix, self._width, self._rows.whole
        present = (matrix != 0) & ~self._fixed[:width]
        lengths, offsets = present.sum(axis=1), self._offsets[:width]
        # A row of one continuous and one whole column is a switch: it bounds the first by the second.
        switches = (lengths == 2) & ((present & whole).sum(axis=1) == 1)
        gaps = np.where(switches[:, None] & present & ~whole, self._offsets[width:, None] / np.abs(matrix), INF)
        switch, gap = gaps.argmin(axis=0), gaps.min(axis=0)
        usable = ~self._inside[width:] & ~switches & (np.array([lemma.term for lemma in self._rows.lemmas]) >= 0)
        usable &= ~present[:, self._simplex.costs != 0].any(axis=1) | (lengths < width / 4)
        room = np.where(self._inside[:width] & ~whole, np.minimum(gap, offsets) / self._scales[:width], 0.0)
        sums, forms = self._paths(usable, present, room)
        if not len(columns := np.flatnonzero(gap < INF)):
            return self._best_divided(sums, forms)
        # A switch stands in for a column's own bound if it is nearer, or if the column covers more than its share.
        switch, own = switch[columns], matrix[switch[columns], columns]
        needs = self._totals(sums, forms)[:, None]
        opening = (
            (offsets + gap)[columns] * np.abs(own) / np.abs(matrix[switch] * (present[switch] & whole)).sum(axis=1)
        )
        covering = (forms[:, columns] * needs > 0) & (
            np.abs(forms * offsets)[:, columns] >= np.abs(needs) * opening - 1e-9
        )
        nearer = (gap < offsets + 1e-9 * self._scales[:width])[columns] & (forms[:, columns] != 0)
        differing = (covering & ~nearer).any(axis=1)
        sums, forms = np.vstack([sums, sums[differing]]), np.vstack([forms, forms[differing]])
        added = np.vstack([nearer, covering[differing]]) * forms[:, columns] / -own
        sums[:, switch] += added
        return self._best_divided(sums, _cancelled(forms, added @ matrix[switch]))

    def _paths(self, usable: Mask, present: Mask, room: Vector) -> tuple[Vector, Vector]:
        """Weights and forms. Each further row cancels the continuous column that is furthest from its bounds."""
        matrix, width = self._matrix, self._width
        starts = np.flatnonzero(usable & (present & self._inside[:width]).any(axis=1))
        # The rows that hold the bound up come first.
        starts = starts[np.argsort(-np.abs(self._simplex.weights * self._scales[width:])[starts])[:MOST_PATHS]]
        paths, forms = np.zeros((len(starts), len(matrix))), matrix[starts]
        paths[np.arange(len(starts)), starts] = 1.0
        links = (present & usable[:, None]).T / (1 + present.sum(axis=1))
        found, left = [(paths, forms)], np.count_nonzero(links, axis=1) - present[starts].astype(int)
        for _ in range(LONGEST_PATH):
            reach = np.where((forms != 0) & (left > 0), room, 0.0)
            if not (going := reach.max(axis=1, initial=0.0) > 1e-6).any():
                break
            paths, forms, columns = paths[going], forms[going], reach[going].argmax(axis=1)
            each, added = np.arange(len(paths)), (links[columns] * (paths == 0)).argmax(axis=1)
            paths[each, added] = -forms[each, columns] / matrix[added, columns]
            forms, left = _cancelled(forms, paths[each, added, None] * matrix[added]), left[going] - present[added]
            found.append((paths, forms))
        sums, forms = (np.vstack(each) for each in zip(*found, strict=True))
        distinct = np.unique((sums != 0) @ np.sqrt(np.arange(2, len(matrix) + 2) + 0.123), return_index=True)[1]
        return sums[distinct], forms[distinct]

    def _totals(self, sums: Vector, forms: Vector) -> Vector:
        """What each weighted sum of rows comes to, with its variables measured from their bounds."""
        return sums @ self._origin[self._width :] - forms @ self._origin[: self._width]

    def _best_divided(self, sums: Vector, forms: Vector) -> Vector:
        """Try a few divisors for each sum, and keep the sums whose best gives the deepest cuts."""
        extended = np.hstack([forms, -sums])
        numbers, columns = np.nonzero((extended != 0) & ~self._fixed)
        coefficients = extended[numbers, columns] * self._signs[columns]
        if not len(pivots := np.flatnonzero((self._whole & self._inside)[columns])):
            return sums[:0]
        pivots = pivots[np.lexsort((-self._offsets[columns[pivots]], numbers[pivots]))]
        pivots = pivots[np.arange(len(pivots)) - np.searchsorted(numbers[pivots], numbers[pivots]) < MOST_DIVISORS]
        least: Vector = np.full(len(sums), INF)
        np.minimum.at(least, numbers, np.where(self._whole[columns], np.abs(coefficients), INF))
        each = np.unique(numbers[pivots])
        owners: Indices = np.append(np.tile(numbers[pivots], 3), each)
        divisors: Vector = np.append(np.outer([1, 0.5, 0.25], np.abs(coefficients[pivots])), least[each])
        shares = self._totals(sums, forms)[owners] / divisors % 1
        clear = np.abs(shares - 0.5) < 0.499
        owners, divisors, shares = owners[clear], divisors[clear], shares[clear]
        # Each trial repeats the entries of its sum.
        lengths = np.bincount(numbers, minlength=len(sums))[owners]
        trials = np.repeat(np.arange(len(owners)), lengths)
        entries = np.arange(len(trials)) + (np.searchsorted(numbers, owners) - np.cumsum(lengths) + lengths)[trials]
        columns = columns[entries]
        gains = _gomory(coefficients[entries] / divisors[trials], self._whole[columns], shares[trials])[1]
        misses = 1 - np.bincount(trials, gains * self._offsets[columns], len(owners))
        depths = misses / np.sqrt(np.bincount(trials, (gains * self._scales[columns]) ** 2, len(owners)) + 1e-300)
        order = np.argsort(-depths)
        order = order[misses[order] > 1e-3]
        best = order[np.sort(np.unique(owners[order], return_index=True)[1])][:MOST_SUMS]
        return sums[owners[best]] / divisors[best, None]

    def _rounded(self, sums: Vector, longest: float) -> Disjunctions:
        width, combined = self._width, sums @ self._matrix
        coefficients = np.where(self._fixed, 0.0, np.hstack([combined, -sums]) * self._signs)
        totals = self._totals(sums, combined)
        shares = np.clip(totals % 1, 1e-9, 1 - 1e-9)
        steps, gains = _gomory(coefficients, self._whole, shares[:, None])
        splits, gains = (steps * self._signs)[:, :width], gains * self._signs
        pulls = -1 / shares, 1 / (1 - shares)
        # Any multiple of an equation may be added to a cut. One that leaves a side without it often cancels most.
        weights = [np.where(self._fixed[width:], pull[:, None] * sums, gains[:, width:]) for pull in pulls]
        forms = [self._cleaned(gains[:, :width] + each @ self._matrix) for each in weights]
        lengths = np.count_nonzero(forms, axis=2)
        first, short = (lengths[0] <= lengths[1])[:, None], lengths.min(axis=0) < longest
        chosen, pulls = np.where(first, weights[0], weights[1])[short], (pulls[0][short], pulls[1][short])
        lower, upper = (_cancelled(chosen, -pull[:, None] * sums[short]) for pull in pulls)
        points = np.floor(totals) + splits @ self._origin[:width]
        return Disjunctions(
            np.where(first, forms[0], forms[1])[short], splits[short], points[short], (lower, upper), pulls
        )

    def _cleaned(self, forms: Vector) -> Vector:
        """Without what is tiny, fixed or a share. The floor allows for them."""
        forms[:, len(self._rows.terms) :] = 0.0
        sizes = np.abs(forms) * self._simplex.scales
        forms[(sizes < 1e-6 * sizes.max(axis=1, keepdims=True)) | self._fixed[: self._width]] = 0.0
        return forms


def _cancelled(a: Vector, b: Vector) -> Vector:
    total = a + b
    total[np.abs(total) <= 1e-12 * np.abs(a)] = 0.0
    return total


def _gomory(coefficients: Vector, whole: Mask, shares: Vector) -> tuple[Vector, Vector]:
    """The split's coefficients and the cut's, for an equation whose total has these fractional parts."""
    steps = np.where(whole, np.ceil(coefficients - shares), 0.0)
    rest = coefficients - steps
    return steps, np.maximum(rest / shares, rest / (shares - 1))
