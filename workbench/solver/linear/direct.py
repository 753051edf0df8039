"""One linear question: solve the programme, then repair its vertex or check its duals."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from fractions import Fraction

import numpy as np

from workbench.solver.designs.landscape import Vector
from workbench.solver.linear.duals import Weights, least
from workbench.solver.linear.table import LinearTable
from workbench.solver.linear.vertices import designs_near
from workbench.solver.terms.linear_rows import CONSTANT, Form, NotLinear, Ranges, Sizes, StudyRows
from workbench.solver.watch import Clock
from workbench.study.model import Design

FEW = 7
"""With so few variables the general search is as quick, and finds rounder designs."""
MOST_ROWS = 5000
"""Beyond this the simplex method can take far longer than propagation, as on a chain."""


class LinearSolve:
    """Raises `NotLinear`. Once made, it has a `contradiction`, or perhaps a `bound` and `designs`."""

    def __init__(
        self, source: StudyRows, constraints: Iterable[str], costs: Form, ranges: Ranges, clock: Clock
    ) -> None:
        rows = []
        for name in constraints:
            clock.check()
            rows += source.of(name)
        if not 0 < len(rows) <= MOST_ROWS:
            raise NotLinear
        self._source, self._costs, self._ranges = source, costs, ranges
        table = self._table = LinearTable(rows, costs, ranges, clock)
        self.contradiction: Weights = ()
        self._vertex = table.solve()
        self._multipliers = table.weighted(table.multipliers()) if costs and self._vertex is not None else ()
        if self._vertex is None and not self._refutes(weights := self._ray()) and not table.sides.all():
            self._use_tolerances(weights)

    def _ray(self) -> Vector:
        """Where the simplex method gives up without one, the elastic programme always has an optimum."""
        ray = self._table.ray()
        return ray if ray.any() else self._table.stretched(np.ones(len(ray)))[1]

    def _refutes(self, weights: Vector) -> bool:
        if least({}, weighted := self._table.weighted(weights), self._source, self._ranges) > 0:
            self.contradiction = weighted
        return bool(self.contradiction)

    def _use_tolerances(self, weights: Vector) -> None:
        """Equalities' tolerances call for other weights, or hold a design: likeliest where their terms are large."""
        table = self._table
        table.leeway = self._bands(Sizes(self._ranges))
        table.seek_large_terms(weights * (table.sides == 0))
        if (vertex := table.solve(np.zeros(len(weights)))) is None:
            self._refutes(self._ray())
            return
        reached = {name: (Fraction(x), Fraction(x)) for name, x in zip(table.names, vertex.tolist(), strict=True)}
        table.leeway = 0.9 * self._bands(Sizes({**self._ranges, **reached}))
        self._vertex = table.solve(np.zeros(len(weights)))

    def _bands(self, sizes: Sizes) -> Vector:
        return np.array([float(self._source.band(r, sizes)) if r.relation == "==" else 0.0 for r in self._table.rows])

    def least_broken(self, dear: Container[str]) -> list[str]:
        """Constraints without which the rest seem to have a design: few, and if possible none that is dear."""
        rows = self._table.rows
        misses = self._table.stretched(np.array([1e4 if row.constraint in dear else 1.0 for row in rows]))[0]
        return list(dict.fromkeys(rows[row].constraint for row in misses.argsort().tolist() if misses[row] > 1e-9))

    def bound(self) -> Fraction:
        """No design costs less."""
        return least(self._costs, self._multipliers, self._source, self._ranges)

    def reach(self, design: Design) -> float:
        """What a gap is relative to: the cost, but not its constant, nor much less than its terms if they cancel."""
        terms = [float(c) * float(design[name]) for name, c in self._costs.items() if name]
        cost = sum(terms) + float(self._costs.get(CONSTANT, 0))
        return max(min(abs(cost), abs(sum(terms))), 1e-3 * sum(map(abs, terms)))

    def designs(self) -> Iterator[dict[str, Fraction]]:
        """Candidates for the assertion engine, in the variables that the rows and costs read."""
        if self._vertex is not None:
            yield from designs_near(self._table, self._vertex, self._ranges)
