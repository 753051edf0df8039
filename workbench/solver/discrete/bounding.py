"""Bounding one box: solve the programme, add the rows that its solution misses, and solve again."""

from __future__ import annotations

from collections.abc import Collection, Container

import numpy as np

from workbench.solver.discrete.curves import Curves
from workbench.solver.discrete.cuts import MOST_ENTRIES, Cutter
from workbench.solver.discrete.multiples import multiples_in
from workbench.solver.discrete.pseudocosts import WHOLE, Pseudocosts
from workbench.solver.discrete.setup import first_programme
from workbench.solver.discrete.simplex import EVERYWHERE, PERMANENT
from workbench.solver.proving.box import Box
from workbench.solver.proving.demands import Subproblem
from workbench.solver.proving.propagation import propagate
from workbench.solver.watch import Clock

MOST_CUT_ROUNDS = 40
MOST_SHRUNK = 40
"""Variables."""
SHRINKS = 3
HEADWAY = 0.05
"""Cutting ends after two rounds that each close less than this share of the room."""
PATIENCE = 10
"""Solves for which a row is kept without weight."""


class ProgrammeStuck(Exception):
    """The programme gave neither a solution nor a contradiction that survives rounding."""


class Bounding:
    """Any method may raise `Empty` or `ProgrammeStuck`."""

    def __init__(self, box: Box, part: Subproblem, objective: int | None, clock: Clock) -> None:
        """The box is the first of the search, and holds all the others."""
        multiples = multiples_in(box, part)
        self._part, self.root = part, Box(box.graph, box)
        self.simplex = simplex = first_programme(box, part, multiples, objective, clock)
        self.curves, self.costs = Curves(simplex, box, multiples), Pseudocosts(simplex, box.graph)
        self._targets = self.costs.discrete | ((simplex.costs != 0) & (objective is not None))
        self._scope = EVERYWHERE
        self.convex = True
        """Whether tangents alone have served so far."""

    def bound_first(self, box: Box) -> None:
        """Cuts are made only here, so that they hold everywhere."""
        simplex, stalled = self.simplex, 0
        simplex.enter(box)
        if self._small and (tightened := Cutter(simplex, box).tightened()):
            simplex.add(tightened, PERMANENT)
        self._solve(box)
        for _ in range(MOST_CUT_ROUNDS):
            self.follow_curves(box, 3)
            before, room = simplex.value, self.room
            if stalled == 2 or not self._small or not len(self.costs.fractional().columns):
                break
            if not (cuts := Cutter(simplex, box).violated()):
                break
            simplex.add(cuts, EVERYWHERE)
            self._solve(box)
            simplex.drop_idle(1)
            stalled = stalled + 1 if simplex.value - before < HEADWAY * room else 0
        for _ in range(SHRINKS):
            if not self.follow_curves(box, 4) or self.convex or not self.shrink(box, self.curves.nodes):
                break
        self.root = Box(box.graph, box)

    def bound(self, box: Box, number: int, lineage: Container[int]) -> None:
        """`lineage` has the numbers of the boxes that hold this one."""
        self._scope = number
        self.simplex.enter(box, lineage)
        self._solve(box)
        self.simplex.drop_idle(PATIENCE, least=10)

    def follow_curves(self, box: Box, rounds: int) -> dict[int, float]:
        """Add rows for the terms whose values make the solution a false one, and return the blame that is left."""
        curves = self.curves
        blame = curves.blame(solution := curves.values(self.simplex.point)) if curves.nodes else {}
        for _ in range(rounds if blame else 0):
            everywhere, here = curves.missed_rows(self.root, box, blame, solution)
            self.convex &= all(row.lemma.kind == "slope" for row in here) and bool(everywhere or here)
            for rows, scope in ((everywhere, EVERYWHERE), (here, self._scope)):
                if rows:
                    self.simplex.add(rows, scope)
            if not everywhere and not here:
                break
            self._solve(box)
            if not (blame := curves.blame(solution := curves.values(self.simplex.point))):
                break
        return blame

    def shrink(self, box: Box, nodes: Collection[int]) -> bool:
        """Narrow the factors of these terms to what the programme allows. Returns whether that gained much."""
        simplex, graph, gained = self.simplex, box.graph, False
        factors = sorted({x for x in graph.cone(nodes) if graph.kinds[x] == "variable"})[:MOST_SHRUNK]
        columns = simplex.rows.places[factors]
        seen = np.tile(simplex.point[columns], (2, 1))
        for side, sign in enumerate((1, -1)):
            for place, column in enumerate(columns.tolist()):
                low, high = simplex.rows.ends[:, column]
                if abs(seen[side, place] - (low, high)[side]) > 0.05 * (high - low):
                    simplex.extreme(column, sign)
                    simplex.rows.conclude(box, simplex.weights, np.arange(len(simplex.costs)) == column)
                    seen = np.array(
                        [np.minimum(seen[0], simplex.point[columns]), np.maximum(seen[1], simplex.point[columns])]
                    )
                    gained |= box.high[factors[place]] - box.low[factors[place]] < 0.7 * (high - low)
        propagate(box, self._part.nodes, 4)
        simplex.enter(box)
        self._solve(box)
        return gained

    @property
    def room(self) -> float:
        """How far the bound on the guide is from closing the box."""
        simplex, ends = self.simplex, self.simplex.rows.ends
        limit = np.where(simplex.costs > 0, ends[1], -ends[0])[simplex.costs != 0].sum()
        return float(min(max(limit - simplex.value, 1e-9 * abs(simplex.value), 1e-100), 1e100))

    @property
    def _small(self) -> bool:
        return 0 < len(self.simplex.scopes) * len(self.simplex.scales) < MOST_ENTRIES

    def _solve(self, box: Box) -> None:
        """Again, if what follows from the solution's weights rules that solution out."""
        simplex = self.simplex
        while True:
            solved, steps = simplex.solve(), len(box.trail)
            simplex.rows.conclude(box, simplex.weights, self._targets & solved)
            if not solved:
                raise ProgrammeStuck
            if len(box.trail) == steps:
                return
            propagate(box, self._part.nodes, 2)
            simplex.enter(box)
            slack = WHOLE * simplex.scales
            if ((simplex.ends[0] - slack <= simplex.point) & (simplex.point <= simplex.ends[1] + slack)).all():
                return
