"""Everything that is tried on one box before it is split, cheapest first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.formulas.floats.intervals import INF
from workbench.proofs.terms import CONDITIONS
from workbench.solver.designs.finding import DesignFinder, Point
from workbench.solver.designs.landscape import MOST_DENSE
from workbench.solver.proving.box import GIVEN, Box, Empty
from workbench.solver.proving.branching import Split, choose_split
from workbench.solver.proving.convexity import quadratics_of
from workbench.solver.proving.demands import Demands, demands_in
from workbench.solver.proving.equal_limits import Ranges, Weighted, limits_reached, refute_exactly
from workbench.solver.proving.inequalities import OuterApproximation
from workbench.solver.proving.propagation import propagate
from workbench.solver.pruning.tightening import Tightening
from workbench.solver.watch import Clock

MOST_ROUNDS = 25
ROUNDS_PER_START = 12
"""Of tightening: the most between one thorough local search and the next."""
MOST_TIGHTENED = 16
"""Variables, in each round."""
MANY = 30
"""Variables."""
SHRINKAGE = 0.35
"""A box is tightened again, and not split, while some variable loses this share of its interval."""
PATIENCE = 12
"""Once linear programmes have left many more boxes than they closed, a discrete search mostly does without them."""


@dataclass(frozen=True, slots=True)
class Division:
    split: Split
    upper_first: bool
    tried_exactly: frozenset[int]
    """The nodes that floats could not settle when exact arithmetic last failed too."""
    rank: float
    """Without an objective, the waiting box of least rank is examined next."""


class _Relaxed(NamedTuple):
    centre: Point
    blame: dict[int, float]
    suspects: Sequence[Weighted] = ()


class Examiner:
    """Schedules go by counts and never by the clock, so the same question always gets the same answer."""

    def __init__(self, finder: DesignFinder, ranges: Ranges, clock: Clock) -> None:
        graph, part, objective = finder.root.graph, finder.part, finder.objective
        self._finder, self._graph, self._part, self._ranges, self._clock = finder, graph, part, ranges, clock
        self._starts = part.roots if objective is None else (*part.roots, objective.node)
        self.continuous = sum(not graph.discrete(node) for node in part.variables)
        self._stepped = self.continuous < len(part.variables) or any(
            graph.kinds[n] in ("if", "floor") for n in part.nodes
        )
        self._next_start = 2
        self._hint: list[float] | None = None
        self.boxes = self.tightened = self._rounds = self._wasted = 0

    def look_first(self, guess: Point) -> None:
        """Try the guess and one local search, whose end is where relaxations will be tightest."""
        finder, root = self._finder, self._finder.root
        finder.offer(root, finder.values_at(root, guess))
        if not finder.satisfied:
            # The very centre is often a saddle, from which no slope leads away.
            scatter = 0.2 if len(self._part.variables) <= MOST_DENSE else 0.0
            self._hint = finder.look(root, finder.values_at(root, guess, scatter), thorough=True)

    def examine(self, box: Box, depth: int, origin: Division | None) -> Division | None:
        """Narrow the box, which may raise `Empty`. None if a design was found, or if the box cannot be split."""
        finder, variables = self._finder, self._part.variables
        tried_exactly = origin.tried_exactly if origin else frozenset()
        self.boxes += 1
        self._propagate(box)
        if finder.at_odds and not depth:
            # In a large study, the few limits that stopped the local search are worth relaxing by themselves.
            self._tighten(box, demands_in(box, finder.at_odds))
        if not depth and self._hint and not finder.objective and (len(variables) > MANY or self._vaguely_convex(box)):
            self._refute_at_hint(box)
        if self.boxes < 16 or self.boxes % 8 == 0:
            self.press(box)
        for round_ in range(MOST_ROUNDS):
            widths, cutoff = [box.high[node] - box.low[node] for node in variables], finder.cutoff
            relaxed = self._tighten(box, demands_in(box, self._starts))
            self._propagate(box)
            self._look(box, values := finder.values_at(box, relaxed.centre), first=not round_)
            if finder.satisfied:
                return None
            if relaxed.suspects:
                self._refute_exactly(box, relaxed.suspects)
            if finder.cutoff < cutoff:
                self._propagate(box)
            elif all(box.high[n] - box.low[n] >= (1 - SHRINKAGE) * w for n, w in zip(variables, widths, strict=True)):
                break
        demands = demands_in(box, self._starts)
        split = choose_split(box, finder.root, demands, values, relaxed.blame, depth)
        unsettled = limits_reached(box, demands)[0]
        if split is None or not unsettled <= tried_exactly:
            self._refute_exactly(box, ())
        if split is None:
            return None
        return Division(split, self._above(values, *split), tried_exactly | unsettled, depth)

    def _above(self, values: list[float], node: int, point: float) -> bool:
        return values[node] > (0.0 if self._graph.kinds[node] in CONDITIONS else point)

    def _refute_at_hint(self, box: Box) -> None:
        """A much smaller programme than the whole relaxation, which settles a convex paradox by itself."""
        relaxation = OuterApproximation(box, demands_in(box, self._starts).numbers, self._hint)
        if relaxation.lemmas:
            relaxation.keep_tight()
        if relaxation.lemmas:
            (tightening := Tightening(box, relaxation, self._clock, near=self._hint)).tighten(())
            if tightening.suspects:
                self._refute_exactly(box, tightening.suspects)

    def _vaguely_convex(self, box: Box) -> bool:
        """Whether convex products span so much that a programme scaled to the box would see nothing."""
        graph = self._graph
        wide = (n for n in self._part.nodes if graph.kinds[n] in ("sum", "product") and box.low[n] < -1e7)
        return any(quadratics_of(graph, node) for node in wide)

    def _propagate(self, box: Box) -> None:
        if objective := self._finder.objective:
            box.at_most(objective.node, self._finder.cutoff, GIVEN)
        propagate(box, self._part.nodes, clock=self._clock)

    def _refute_exactly(self, box: Box, suspects: Sequence[Weighted]) -> None:
        refute_exactly(box, self._part.nodes, self._ranges, suspects, self._clock)

    def _tighten(self, box: Box, demands: Demands) -> _Relaxed:
        if not self.continuous and self._wasted > PATIENCE and self.boxes % 32:
            return _Relaxed({}, {})
        relaxation = OuterApproximation(box, demands.numbers, self._hint)
        if not relaxation.lemmas:
            return _Relaxed({}, {})
        targets = [(objective.node, 1)] if (objective := self._finder.objective) else []
        if len(self._part.variables) <= 10 * MOST_TIGHTENED:
            bent = self._bent(demands)
            # Where there are too many for one round, they take turns.
            start = self._rounds * MOST_TIGHTENED % len(bent) if len(bent) > MOST_TIGHTENED else 0
            targets += [(node, sign) for sign in (1, -1) for node in (bent[start:] + bent[:start])[:MOST_TIGHTENED]]
        tightening = Tightening(box, relaxation, self._clock)
        self.tightened += 1
        try:
            tightening.tighten(targets)
        except Empty:
            self._wasted = max(self._wasted - 2, 0)
            raise
        self._wasted += 1
        return _Relaxed(tightening.centre(), tightening.blame(), tightening.suspects)

    def press(self, box: Box, closed_too: bool = False) -> None:
        """Try to show that open limits can at best be touched. That takes exact numbers, so no logarithms.

        Closed limits are worth trying too when a search proves slow: they may miss by less than HiGHS can see.
        """
        demands = demands_in(box, self._starts)
        if reached := limits_reached(box, demands, closed_too)[1]:
            relaxation = OuterApproximation(box, demands.numbers, self._hint, logarithms=False)
            if relaxation.lemmas:
                tightening = Tightening(box, relaxation, self._clock, self._straight(demands))
                tightening.press(reached)
                if tightening.suspects:
                    self._refute_exactly(box, tightening.suspects)

    def _bent(self, demands: Demands) -> list[int]:
        """The variables whose ranges matter to the relaxation: discrete ones, and those under a curve or product."""
        graph, bent = self._graph, set[int]()
        for node in reversed(demands.numbers):
            if node in bent or graph.kinds[node] != "sum":
                bent.update(graph.operands[node])
        return [node for node in self._part.variables if node in bent or graph.discrete(node)]

    def _straight(self, demands: Demands) -> set[int]:
        """Variables whose rounded bounds the rows do not need, and which would stand in for the exact rows."""
        graph = self._graph
        needed = set(self._bent(demands)).union(*[graph.operands[condition] for condition in demands.truths])
        return {n for n in self._part.variables if n not in needed and graph.highs[n] - graph.lows[n] < INF}

    def _look(self, box: Box, values: list[float], first: bool) -> None:
        """Offer the relaxation's centre as a design, and now and then search from it or from a random point."""
        finder, best = self._finder, self._finder.best
        self._rounds += 1
        if not finder.offer(box, values) and first and self.continuous and (self._stepped or self.boxes % 4 == 2):
            finder.look(box, values, thorough=False)
        if finder.satisfied:
            return
        if finder.best is not best and finder.nearest:
            self._hint = finder.look(finder.root, finder.nearest, thorough=True)
        elif self._rounds >= self._next_start:
            where = box if finder.starts % 2 or self._stepped else finder.root
            finder.look(where, values if finder.starts % 2 else finder.values_at(where, {}, scatter=1.0), thorough=True)
            eager = not self._stepped and not finder.objective
            pause = 1 + finder.repeats + finder.starts // 4 if eager else ROUNDS_PER_START
            self._next_start = self._rounds + min(pause, ROUNDS_PER_START)
            if finder.best is not best:
                self._hint = finder.nearest
