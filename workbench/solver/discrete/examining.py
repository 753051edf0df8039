"""What is tried on one box of a discrete study before it is split. Any schedule is sound."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from workbench.solver.box import GIVEN, Box, Empty
from workbench.solver.branching import Split, choose_split
from workbench.solver.demands import demands_in
from workbench.solver.discrete.completing import Completion
from workbench.solver.discrete.curves import Curves
from workbench.solver.discrete.cuts import MOST_ENTRIES, Cutter
from workbench.solver.discrete.multiples import multiples_in
from workbench.solver.discrete.pseudocosts import Pseudocosts
from workbench.solver.discrete.setup import first_programme
from workbench.solver.discrete.simplex import EVERYWHERE, PERMANENT
from workbench.solver.discrete.suggesting import NoSolution, suggest
from workbench.solver.examining import Division, Examiner
from workbench.solver.finding import Finder, Point
from workbench.solver.propagation import propagate
from workbench.solver.touching import Ranges
from workbench.solver.watch import Clock

WHOLE = 1e-6
MOST_CUT_ROUNDS = 40
FIRST_SUGGESTION = 200
CLOSING = 1.0
LOOK = 30
SWEEPS = 3
IDLE = 30
ROUNDS = 2
LAST_ROUNDS = 8
STALL = 0.02


@dataclass(frozen=True, slots=True, kw_only=True)
class _Fork(Division):
    lineage: frozenset[int]
    """The numbers of the box that was split and of those that hold it."""
    bound: float = 0.0
    room: float = 0.0
    distances: Sequence[float] = ()
    """From a fractional solution to each side, if that was why."""


class DiscreteExaminer(Examiner):
    def __init__(self, finder: Finder, ranges: Ranges, clock: Clock) -> None:
        super().__init__(finder, ranges, clock)
        self._next_suggestion = FIRST_SUGGESTION
        self._tried: Counter[bytes] = Counter()
        self._next_look = 0

    def look_first(self, guess: Point) -> None:
        self._finder.offer(self._finder.root, self._finder.values_at(self._finder.root, guess))

    def examine(self, box: Box, depth: int, origin: Division | None) -> Division | None:
        parent = origin if isinstance(origin, _Fork) else None
        upper = bool(parent and box.low[parent.split[0]] > parent.split[1])
        self._reached = None
        try:
            with np.errstate(all="ignore"):
                fork = self._examine(box, depth, parent)
        finally:
            if parent and parent.distances:
                gain = (
                    CLOSING * parent.room if self._reached is None else min(self._reached - parent.bound, parent.room)
                )
                self._costs.learn(int(self._simplex.rows.places[parent.split[0]]), upper, gain, parent.distances[upper])
        if fork or self._finder.satisfied:
            return fork
        self.boxes -= 1
        division = super().examine(box, depth, origin)
        return division and _Fork(
            division.split, division.upper_first, division.tried_exactly, -depth, lineage=self._lineage
        )

    def _begin(self, box: Box) -> None:
        objective = self._finder.objective
        multiples = multiples_in(box, self._part)
        self._simplex = simplex = first_programme(
            box, self._part, multiples, objective.node if objective else None, self._clock
        )
        self._curves, self._costs = Curves(simplex, box, multiples), Pseudocosts(simplex, self._graph)
        self._root, self._discrete = Box(self._graph, box), self._costs.discrete
        self._targets = self._discrete | ((simplex.costs != 0) & bool(objective))

    def _examine(self, box: Box, depth: int, origin: _Fork | None) -> _Fork | None:
        self.boxes += 1
        self._lineage = (origin.lineage if origin else frozenset()) | {self.boxes}
        if objective := self._finder.objective:
            box.at_most(objective.node, self._finder.cutoff, GIVEN)
        propagate(box, self._part.nodes, SWEEPS)
        if origin is None:
            self._begin(box)
        elif self.boxes >= self._next_suggestion:
            self._ask_highs()
            if self._finder.satisfied:
                return None
        simplex = self._simplex
        simplex.enter(box, self._lineage)
        small = len(simplex.scopes) * len(simplex.scales) < MOST_ENTRIES
        if origin is None and small and (tightened := Cutter(simplex, box).tightened()):
            simplex.add(tightened, PERMANENT)
        if not self._bound(box):
            return None
        if origin is None:
            if not self._cut(box):
                return None
            self._root = Box(self._graph, box)
        simplex.drop_idle(IDLE, 10)
        if (blame := self._follow_curves(box, ROUNDS if origin else 12)) is None:
            return None
        tried, rank = origin.tried_exactly if origin else frozenset(), -depth
        if (
            blame
            and not len(self._costs.fractional().columns)
            and (blame := self._follow_curves(box, LAST_ROUNDS)) is None
        ):
            return None
        self._reached = simplex.value
        if len((fractional := self._costs.fractional()).columns):
            index, upper = self._costs.choose(fractional, self._room())
            between = int(simplex.rows.nodes[fractional.columns[index]]), float(fractional.neighbours[:, index].mean())
            distances = fractional.distances[:, index].tolist()
            return _Fork(
                between,
                upper,
                tried,
                rank,
                lineage=self._lineage,
                bound=simplex.value,
                room=self._room(),
                distances=distances,
            )
        solution = self._curves.values()
        self._try(solution, bool(blame))
        if self._finder.satisfied:
            return None
        if not (split := self._other_split(box, solution, blame, depth)):
            return None
        return _Fork(split, solution[split[0]] > split[1], tried, rank, lineage=self._lineage)

    def _other_split(self, box: Box, solution: list[float], blame: dict[int, float], depth: int) -> Split | None:
        values = self._finder.values_at(box, {node: solution[node] for node in self._part.variables})
        demands = demands_in(box, self._starts)
        if not blame and not demands.alternatives and not demands.selectors:
            return None
        split = choose_split(box, self._finder.root, demands, values, blame, depth)
        if split and self._graph.whole[node := split[0]] and self._graph.kinds[node] == "variable":
            at = round(solution[node])
            return node, at - 0.5 if at > box.middle(node) else at + 0.5
        return split

    def _bound(self, box: Box) -> bool:
        """Solve, and draw what follows. False if that neither closed the box nor gave a solution."""
        simplex = self._simplex
        while True:
            solved = simplex.solve()
            steps = len(box.trail)
            simplex.rows.conclude(box, simplex.weights, self._targets & solved)
            if len(box.trail) == steps or not solved:
                return solved
            propagate(box, self._part.nodes, 2)
            simplex.enter(box)
            slack = WHOLE * simplex.scales
            if ((simplex.ends[0] - slack <= simplex.point) & (simplex.point <= simplex.ends[1] + slack)).all():
                return True

    def _room(self) -> float:
        """How far the bound on the guide is from closing the box."""
        simplex = self._simplex
        limit = np.where(simplex.costs > 0, simplex.rows.ends[1], -simplex.rows.ends[0])[simplex.costs != 0].sum()
        value = simplex.value
        return float(min(max(limit - value, 1e-9 * abs(value), 1e-100), 1e100))

    def _cut(self, box: Box) -> bool:
        simplex, stalled = self._simplex, 0
        for _ in range(MOST_CUT_ROUNDS if len(simplex.scopes) * len(simplex.scales) < MOST_ENTRIES else 0):
            if self._follow_curves(box, 3) is None:
                return False
            before, room = simplex.value, self._room()
            if not len(self._costs.fractional().columns) or not (cuts := Cutter(simplex, box).violated()):
                break
            simplex.add(cuts, EVERYWHERE)
            if not self._bound(box):
                return False
            simplex.drop_idle(1)
            stalled = stalled + 1 if simplex.value - before < STALL * room else 0
            if stalled == 2:
                break
        return True

    def _follow_curves(self, box: Box, rounds: int) -> dict[int, float] | None:
        """Add rows that the solution misses. Returns the blame that is left, or None if there is no solution."""
        simplex, curves = self._simplex, self._curves
        if not curves.nodes:
            return {}
        for round_ in range(rounds + 1):
            blame = curves.blame(solution := curves.values())
            if not blame or round_ == rounds:
                break
            everywhere, here = curves.missed_rows(self._root, box, blame, solution)
            if not everywhere and not here:
                break
            for rows, scope in ((everywhere, EVERYWHERE), (here, self.boxes if self.boxes > 1 else EVERYWHERE)):
                if rows:
                    simplex.add(rows, scope)
            if not self._bound(box):
                return None
        return blame

    def _ask_highs(self) -> None:
        simplex = self._simplex
        self._next_suggestion *= 5
        if self._curves.nodes:
            return
        root = Box(self._graph, self._root)
        try:
            if objective := self._finder.objective:
                root.at_most(objective.node, self._finder.cutoff, GIVEN)
            simplex.enter(root, self._lineage)
            point = suggest(simplex, self.boxes, self._clock)
        except (NoSolution, Empty):
            self._next_suggestion = 10**18
            return
        if point is not None:
            simplex.point = point
            self._try(self._curves.values(), False)

    def _try(self, solution: list[float], false: bool) -> None:
        """Look for a design with the solution's discrete values."""
        finder, graph = self._finder, self._graph
        values = finder.values_at(finder.root, {node: solution[node] for node in self._part.variables})
        if (not false and finder.offer(finder.root, values)) or not self.continuous:
            return
        key = np.round(self._simplex.point[self._discrete] / self._simplex.scales[self._discrete], 3).tobytes()
        self._tried[key] += 1
        if false and self._tried[key].bit_count() > 1:
            return
        fixed = Box(graph, finder.root)
        with suppress(Empty):
            for node in self._part.variables:
                if graph.discrete(node):
                    value = finder.allowed(fixed, node, values[node])
                    fixed.narrow(node, value, value, GIVEN)
            propagate(fixed, self._part.nodes)
            start = finder.values_at(fixed, {node: solution[node] for node in self._part.variables})
            completion = Completion(
                fixed, self._part, self._curves.scales, 1e-7 if finder.objective else 1e-6, self._clock
            )
            any(finder.offer(finder.root, candidate) for candidate in completion.candidates(list(start)))
            if not finder.satisfied and self._curves.nodes and self.boxes >= self._next_look:
                self._next_look = self.boxes + LOOK * (1 + finder.starts)
                finder.look(fixed, start, thorough=True)
