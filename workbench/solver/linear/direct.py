"""One linear question: solve the programme, then repair its vertex or check its duals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from workbench.solver.linear.duals import Weights, least
from workbench.solver.linear.rows import CONSTANT, Form, NotLinear, Ranges, Rows, Sizes
from workbench.solver.linear.table import Table
from workbench.solver.linear.vertices import designs_near
from workbench.solver.watch import Clock
from workbench.study.model import Design

FEW = 7
"""With so few variables the general search is as quick, and finds rounder designs."""
MOST_ROWS = 5000
"""Beyond this the simplex method can take far longer than propagation, as on a chain."""


class Direct:
    """Raises `NotLinear`. Once made, it has a `contradiction`, or perhaps a `bound` and `designs`."""

    def __init__(self, source: Rows, constraints: Iterable[str], costs: Form, ranges: Ranges, clock: Clock) -> None:
        rows = []
        for name in constraints:
            clock.check()
            rows += source.of(name)
        if not 0 < len(rows) <= MOST_ROWS:
            raise NotLinear
        self._source, self._costs, self._ranges = source, costs, ranges
        table = self._table = Table(rows, costs, ranges, clock)
        self.contradiction: Weights = ()
        self._vertex = table.solve()
        if self._vertex is None and not self._refuted() and not table.sides.all():
            # The equalities' tolerances may hold a design, or call for other weights.
            sizes = Sizes(ranges)
            bands = [float(source.band(row, sizes)) if row.relation == "==" else 0.0 for row in rows]
            self._vertex = table.solve(-np.array(bands))
            if self._vertex is None:
                self._refuted()
        self._multipliers = table.weighted(table.multipliers()) if costs and self._vertex is not None else ()

    def _refuted(self) -> bool:
        weights = self._table.weighted(self._table.ray())
        if least({}, weights, self._source, self._ranges) > 0:
            self.contradiction = weights
        return bool(self.contradiction)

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
