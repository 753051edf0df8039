"""What is tried on one box of a discrete study before it is split."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.solver.designs.finding import DesignFinder, Point
from workbench.solver.discrete.bounding import Bounding, ProgrammeStuck
from workbench.solver.discrete.completing import DesignCompletion
from workbench.solver.discrete.suggesting import NoSolution, suggest
from workbench.solver.proving.box import GIVEN, Box, Empty
from workbench.solver.proving.branching import Split, choose_split
from workbench.solver.proving.demands import demands_in
from workbench.solver.proving.equal_limits import Ranges
from workbench.solver.proving.propagation import propagate
from workbench.solver.pruning.examining import Division, Examiner
from workbench.solver.watch import Clock

SWEEPS = 3
RIVALRY = 1.5
"""A curve is split before a fractional variable once such splits have gained this many times what that promises."""
ROUNDS, LAST_ROUNDS = 2, 8
"""Of following curves: in any box, and before one is split for their sake."""
FIRST_SUGGESTION = 30
"""Boxes. HiGHS is asked then, and again at each tenfold number, unless a good share of the tree has been closed."""
GOOD_SHARE = 0.25
BOXES_PER_START = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class _Fork(Division):
    lineage: frozenset[int]
    """The numbers of the box that was split and of those that hold it."""
    bound: float = 0.0
    room: float = 0.0
    distances: Sequence[float] = ()
    """From a fractional solution to each side, if that was why."""


class DiscreteExaminer(Examiner):
    """A box in which the programme is of no help gets the general methods."""

    _bounding: Bounding

    def __init__(self, finder: DesignFinder, ranges: Ranges, clock: Clock) -> None:
        super().__init__(finder, ranges, clock)
        self._next_suggestion: float = FIRST_SUGGESTION
        self._curve_gains, self._curve_splits = 0.0, 0
        self._next_start, self._closed, self._tried = 0, 0.0, Counter[tuple[float, ...]]()

    def look_first(self, guess: Point) -> None:
        self._finder.offer(self._finder.root, self._finder.values_at(self._finder.root, guess))

    def examine(self, box: Box, depth: int, origin: Division | None) -> Division | None:
        parent, number = origin if isinstance(origin, _Fork) else None, self.boxes + 1
        lineage, tried = (
            (parent.lineage | {number}, parent.tried_exactly) if parent else (frozenset[int](), frozenset[int]())
        )
        self.boxes = number
        with np.errstate(all="ignore"), suppress(ProgrammeStuck):
            blame = self._bound(box, depth, parent, lineage)
            if (fork := self._fork(box, blame, depth, lineage, tried)) or self._finder.satisfied:
                return fork
        self.boxes -= 1
        if division := super().examine(box, depth, origin):
            rank = self._bounding.simplex.value
            return _Fork(division.split, division.upper_first, division.tried_exactly, rank, lineage=lineage)
        return None

    def _bound(self, box: Box, depth: int, parent: _Fork | None, lineage: frozenset[int]) -> dict[int, float]:
        """Returns the blame on curves, and notes what the parent's split has gained."""
        objective, gain = self._finder.objective, parent.room if parent else 0.0
        upper = bool(parent and box.low[parent.split[0]] > parent.split[1])
        try:
            if objective:
                box.at_most(objective.node, self._finder.cutoff, GIVEN)
            propagate(box, self._part.nodes, SWEEPS)
            if parent is None:
                self._bounding = Bounding(box, self._part, objective.node if objective else None, self._clock)
                self._bounding.bound_first(box)
                return self._bounding.follow_curves(box, LAST_ROUNDS)
            self._bounding.bound(box, self.boxes, lineage)
            blame = self._bounding.follow_curves(box, ROUNDS)
            gain = min(gain, self._bounding.simplex.value - parent.bound)
            return blame
        except Empty:
            self._closed += 0.5**depth
            raise
        finally:
            if parent and parent.distances:
                column = int(self._bounding.simplex.rows.places[parent.split[0]])
                self._bounding.costs.learn(column, upper, gain, parent.distances[upper])
            elif parent:
                self._curve_gains, self._curve_splits = self._curve_gains + max(gain, 0.0), self._curve_splits + 1

    def _fork(
        self, box: Box, blame: dict[int, float], depth: int, lineage: frozenset[int], tried: frozenset[int]
    ) -> _Fork | None:
        bounding, simplex = self._bounding, self._bounding.simplex
        if not len((fractional := bounding.costs.fractional()).columns) and blame:
            blame, fractional = bounding.follow_curves(box, LAST_ROUNDS), bounding.costs.fractional()
        bound, room, solution = simplex.value, bounding.room, bounding.curves.values(simplex.point)
        fork = partial(_Fork, tried_exactly=tried, lineage=lineage, bound=bound, room=room)
        if not len(fractional.columns):
            self._complete(solution, doubtful=bool(blame))
            other = None if self._finder.satisfied else self._other_split(box, solution, blame, depth)
            return other and fork(*other, rank=bound)
        index, gains, estimate = bounding.costs.choose(fractional, room)
        rivalled = (
            blame and not bounding.convex and self._curve_gains > RIVALRY * gains.mean() * (self._curve_splits + 1)
        )
        if rivalled and (other := self._other_split(box, solution, blame, depth)):
            return fork(*other, rank=bound + estimate)
        between = int(simplex.rows.nodes[fractional.columns[index]]), float(fractional.neighbours[:, index].mean())
        distances = fractional.distances[:, index].tolist()
        self._ask_highs_now_and_then()
        if self._finder.satisfied:
            return None
        return fork(between, bool(gains[1] <= gains[0]), rank=bound + estimate, distances=distances)

    def _other_split(
        self, box: Box, solution: list[float], blame: dict[int, float], depth: int
    ) -> tuple[Split, bool] | None:
        """For a curve or an open condition, and whether the solution is on its upper side."""
        values = self._finder.values_at(box, {node: solution[node] for node in self._part.variables})
        demands = demands_in(box, self._starts)
        if not blame and not demands.alternatives and not demands.selectors:
            return None
        if not (split := choose_split(box, self._finder.root, demands, values, blame, depth)):
            return None
        node, point = split
        if self._graph.kinds[node] == "variable" and self._graph.whole[node] and box.high[node] - box.low[node] < 100:
            # Its value becomes an end of the box, where the relaxation is exact.
            point = round(values[node]) + (-0.5 if round(values[node]) > box.middle(node) else 0.5)
        return (node, point), self._above(values, node, point)

    def _ask_highs_now_and_then(self) -> None:
        if self.boxes < self._next_suggestion:
            return
        self._next_suggestion *= 10
        bounding, root = self._bounding, Box(self._graph, self._bounding.root)
        if not bounding.convex or self._closed > GOOD_SHARE:
            return
        try:
            if objective := self._finder.objective:
                root.at_most(objective.node, self._finder.cutoff, GIVEN)
            bounding.simplex.enter(root, ())
            if (point := suggest(bounding.simplex, self.boxes, self._clock)) is not None:
                self._complete(bounding.curves.values(point), doubtful=False)
        except (NoSolution, Empty):
            self._next_suggestion = np.inf

    def _complete(self, solution: list[float], doubtful: bool) -> None:
        """Look for a design with the solution's discrete values. Those that keep failing are tried ever more seldom."""
        finder, graph = self._finder, self._graph
        guess = {node: solution[node] for node in self._part.variables}
        if (not doubtful and finder.offer(finder.root, solution)) or not self.continuous:
            return
        settled = {
            node: finder.allowed(finder.root, node, value) for node, value in guess.items() if graph.discrete(node)
        }
        self._tried[key := tuple(settled.values())] += 1
        if doubtful and self._tried[key].bit_count() > 1:
            return
        fixed = Box(graph, finder.root)
        with suppress(Empty):
            for node, value in settled.items():
                fixed.narrow(node, value, value, GIVEN)
            propagate(fixed, self._part.nodes)
            start, curves = finder.values_at(fixed, guess), self._bounding.curves
            completion = DesignCompletion(
                fixed, self._part, curves.scales, 1e-7 if finder.objective else 1e-6, self._clock
            )
            any(finder.offer(finder.root, candidate) for candidate in completion.candidates(list(start)))
            if not finder.satisfied and curves.nodes and self.boxes >= self._next_start:
                self._next_start = self.boxes + BOXES_PER_START * (1 + finder.starts)
                finder.look(fixed, start, thorough=True)
