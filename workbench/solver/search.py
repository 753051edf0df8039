"""Branch and prune: narrow a box, look in it for a design, and split it, until one is found or no box is left."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from workbench.formulas.intervals import INF
from workbench.solver.box import GIVEN, SPLIT, Box, Empty
from workbench.solver.branching import Split, choose_split
from workbench.solver.demands import Demands, demands_in
from workbench.solver.descent import MOST_DENSE
from workbench.solver.finding import Finder, Point
from workbench.solver.propagation import propagate
from workbench.solver.relaxation import Relaxation
from workbench.solver.sweeping import Sweep
from workbench.solver.tightening import Tightening
from workbench.solver.touching import Ranges, Weighted, limits_reached, refute_exactly
from workbench.solver.trail import Proof, both
from workbench.solver.watch import Clock

MOST_ROUNDS = 25
MOST_TIGHTENED = 16
"""Variables, in each round."""
MOST_UNRESOLVED = 40
MOST_SWEPT = 6
"""Continuous variables."""
PATIENCE = 12
"""When linear programmes close far fewer boxes than they leave, a search of discrete variables mostly does without."""
SHRINKAGE = 0.35
"""A box is tightened again, and not split, while some variable loses this share of its interval."""


@dataclass(eq=False, slots=True)
class _Branch:
    box: Box
    parent: _Branch | None = None
    entry: tuple[Split, bool] | None = None
    """The parent's split, and whether this is its upper side."""
    depth: int = 0
    tried_exactly: frozenset[int] = frozenset()
    """The comparisons that were pinned at their limits when exact arithmetic last failed."""
    closed: bool = False
    sides: dict[bool, Proof] = field(default_factory=dict)


class Search:
    """When `run` ends, `proof` shows that there is no design, or with an objective none that reaches the cutoff."""

    def __init__(self, finder: Finder, ranges: Ranges, clock: Clock, keep_steps: bool) -> None:
        root, part, objective = finder.root, finder.part, finder.objective
        self._root, self._graph, self.part, self.finder = root, root.graph, part, finder
        self._ranges, self._clock, self._objective, self._keep_steps = ranges, clock, objective, keep_steps
        self._starts = part.roots if objective is None else (*part.roots, objective.node)
        self._discrete = any(self._graph.discrete(node) for node in part.variables) or any(
            self._graph.kinds[node] in ("if", "floor") for node in part.nodes
        )
        self._order = itertools.count()
        self._waiting: list[tuple[float, int, _Branch]] = []
        self._current: _Branch | None = None
        self._hint: list[float] | None = None
        self.sweep: Sweep | None = None
        self.proof: Proof | None = None
        self.unresolved: list[Box] = []
        """Boxes too small to split, in which there is neither a design nor a contradiction."""
        self.boxes = self._rounds = self._useless = 0
        self._real = sum(not self._graph.discrete(node) for node in part.variables)
        self.ruled_out = 0.0
        self.splits: Counter[int] = Counter()

    @property
    def bound(self) -> float:
        """No design has a lower objective."""
        assert self._objective is not None
        branches = [branch for _, _, branch in self._waiting] + ([self._current] if self._current else [])
        lows = [box.low[self._objective.node] for box in [b.box for b in branches] + self.unresolved]
        proved = min([self.finder.cutoff, *lows]) if self.boxes else -INF
        return max(proved, self._root.low[self._objective.node])

    def run(self, guess: Point) -> Iterator[None]:
        """Pauses after each box, so that the searches of independent parts can take turns."""
        finder = self.finder
        if finder.offer(self._root, finder.values_at(self._root, guess)) and not self._objective:
            return
        # The very centre is often a saddle, from which no slope leads away.
        start = finder.values_at(self._root, guess, scatter=0.2 if len(self.part.variables) <= MOST_DENSE else 0.0)
        self._hint = finder.look(self._root, start, thorough=True)
        self._current = _Branch(Box(self._graph, self._root))
        while self._current and not self._satisfied and len(self.unresolved) < MOST_UNRESOLVED:
            branch = self._current
            self.boxes += 1
            self._clock.report("Ruling out designs", self.ruled_out)
            try:
                split = self._examine(branch)
            except Empty as empty:
                self._close(branch, empty.node)
                self._current = self._next()
            else:
                self._current = self._divide(branch, split)
            self._sweep_now_and_then()
            yield

    def _sweep_now_and_then(self) -> None:
        """Once the search proves slow, a batched sweep runs beside it, the more often the better it suits."""
        real = self._real
        period = 1 if real == 0 else 3 if real <= 3 else 10
        if self._keep_steps or real > MOST_SWEPT or self.boxes < 8 * period or self.boxes % period or not self._current:
            return
        sweep = self.sweep = self.sweep or Sweep(self.finder)
        if not sweep.stuck and not self._satisfied and sweep.advance():
            self.proof, self._current, self._waiting, self.unresolved = Proof(set(both(self.part.nodes))), None, [], []

    @property
    def _satisfied(self) -> bool:
        return self.finder.best is not None and self._objective is None

    def _next(self) -> _Branch | None:
        while self._waiting and not self.proof:
            branch = heapq.heappop(self._waiting)[2]
            ancestor = branch.parent
            while ancestor and not ancestor.closed:
                ancestor = ancestor.parent
            if ancestor is None:
                return branch
        self._waiting.clear()
        return None

    def _divide(self, branch: _Branch, split: tuple[Split, bool] | None) -> _Branch | None:
        """Dive into the likelier side. When a dive ends, the largest or most promising box is next."""
        if split is None:
            self.unresolved.append(branch.box)
            return self._next()
        self.splits[split[0][0]] += 1
        first, second = (
            _Branch(Box(self._graph, branch.box), branch, (split[0], upper), branch.depth + 1, branch.tried_exactly)
            for upper in (split[1], not split[1])
        )
        rank = branch.box.low[self._objective.node] if self._objective else branch.depth
        heapq.heappush(self._waiting, (rank, next(self._order), second))
        branch.box.low = branch.box.high = []  # Only its trail is still needed.
        if branch.depth % 16 == 15 and not self._graph.discrete(split[0][0]):
            # A dive toward a pole or a touching limit could go on for hundreds of splits.
            heapq.heappush(self._waiting, (rank, next(self._order), first))
            return self._next()
        return first

    def _examine(self, branch: _Branch) -> tuple[Split, bool] | None:
        """Raises `Empty`, or returns the split to make and whether its upper side looks likelier."""
        box, finder = branch.box, self.finder
        if branch.entry:
            (node, point), upper = branch.entry
            (box.at_least if upper else box.at_most)(node, point, SPLIT)
        self._propagate(box)
        if finder.at_odds and not branch.parent:
            # In a large study, the few limits that stopped the local search are worth relaxing by themselves.
            self._tighten(box, demands_in(box, finder.at_odds))
        for round_ in range(MOST_ROUNDS):
            before = [box.high[node] - box.low[node] for node in self.part.variables]
            demands = demands_in(box, self._starts)
            centre, blame, suspects = self._tighten(box, demands)
            self._propagate(box)
            values, cutoff = finder.values_at(box, centre), finder.cutoff
            self._look(box, values, round_)
            if self._satisfied:
                return None
            if suspects:
                refute_exactly(box, self.part.nodes, self._ranges, suspects, self._clock)
            after = [box.high[node] - box.low[node] for node in self.part.variables]
            if finder.cutoff < cutoff:
                self._propagate(box)
            elif all(new >= (1 - SHRINKAGE) * old for new, old in zip(after, before, strict=True)):
                break
        demands = demands_in(box, self._starts)
        split = choose_split(box, self._root, self.part, demands, values, blame, branch.depth)
        pinned = limits_reached(box, demands)[0]
        if split is None or not pinned <= branch.tried_exactly:
            refute_exactly(box, self.part.nodes, self._ranges, (), self._clock)
            branch.tried_exactly |= pinned
        if split is None:
            return None
        node, point = split
        return split, values[node] > (0.0 if node in demands.truths or node in demands.selectors else point)

    def _propagate(self, box: Box) -> None:
        if self._objective:
            box.at_most(self._objective.node, self.finder.cutoff, GIVEN)
        propagate(box, self.part.nodes)

    def _tighten(self, box: Box, demands: Demands) -> tuple[Point, dict[int, float], Sequence[Weighted]]:
        if not self._real and self._useless > PATIENCE and self.boxes % 32:
            return {}, {}, ()
        relaxation = Relaxation(box, demands.numbers, self._hint)
        if not relaxation.lemmas:
            return {}, {}, ()
        tightening = Tightening(box, relaxation, self._clock)
        targets = [(self._objective.node, 1)] if self._objective else []
        if len(self.part.variables) <= 10 * MOST_TIGHTENED:
            targets += [(node, sign) for sign in (1, -1) for node in self._bent(demands)[:MOST_TIGHTENED]]
        self._useless -= 2  # Taken back below, unless the programme closes the box.
        tightening.tighten(targets)
        self._useless = max(self._useless, -2) + 3
        tightening.press(limits_reached(box, demands)[1])
        blame: dict[int, float] = {}
        for lemma, cost in zip(relaxation.lemmas, tightening.blame.tolist(), strict=True):
            if cost:
                blame[lemma.term] = blame.get(lemma.term, 0.0) + cost
        return tightening.centre(), blame, tightening.suspects

    def _bent(self, demands: Demands) -> list[int]:
        """The variables whose ranges matter to the relaxation: discrete ones, and those under a curve or product."""
        graph, bent = self._graph, set[int]()
        for node in reversed(demands.numbers):
            if node in bent or graph.kinds[node] != "sum":
                bent.update(graph.operands[node])
        return [node for node in self.part.variables if node in bent or graph.discrete(node)]

    def _look(self, box: Box, values: list[float], round_: int) -> None:
        """The longer a search has gone without a design, the less often it looks for one."""
        finder, best = self.finder, self.finder.best
        self._rounds += 1
        if not finder.offer(box, values) and not round_ and (self._discrete or self.boxes % 4 == 2):
            finder.look(box, values, thorough=False)
        if self._satisfied:
            return
        if finder.best is not best and finder.nearest:
            self._hint = finder.look(self._root, finder.nearest, thorough=True)
        elif self._rounds >= 2 * finder.starts**2:
            finder.look(box, values if finder.starts % 2 else finder.values_at(box, {}, scatter=1.0), thorough=True)
            self._hint = finder.nearest if finder.best is not best else self._hint

    def _close(self, branch: _Branch, crossed: int) -> None:
        """Record a box's contradiction, and close each ancestor that is then settled."""
        self.ruled_out += 0.5**branch.depth
        proof = Proof(set(both([crossed])))
        while True:
            used_split = proof.extend_back(self._graph, branch.box.trail)
            branch.closed, branch.box.trail = True, []
            if not self._keep_steps:
                proof.steps, proof.sides = [], ()
            if branch.parent is None or branch.entry is None:
                self.proof = proof
                return
            (split, upper), branch = branch.entry, branch.parent
            # A proof that never used the split holds on both of its sides.
            if used_split:
                branch.sides[upper] = proof
                if len(branch.sides) < 2:
                    return
                lower, higher = branch.sides.pop(False), branch.sides.pop(True)
                proof = Proof(lower.needs | higher.needs, lower.roots | higher.roots, [], split, (lower, higher))
