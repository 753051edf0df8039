"""Branch and prune: narrow a box, look in it for a design, and split it, until one is found or no box is left."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.formulas.intervals import INF
from workbench.solver.box import SPLIT, Box, Empty
from workbench.solver.discrete.examining import DiscreteExaminer
from workbench.solver.discrete.suiting import cuts_first
from workbench.solver.examining import Division, Examiner
from workbench.solver.finding import Finder, Point
from workbench.solver.sweeping import Sweep
from workbench.solver.touching import Ranges
from workbench.solver.trail import Proof, both
from workbench.solver.watch import Clock

MOST_UNRESOLVED = 40
MOST_SWEPT = 6
"""Continuous variables."""
LONGEST_DIVE = 16
SLOW = 20
"""Boxes."""
RIVAL_BOXES = 5
"""Of branch and cut, which take about as long as one round of tightening."""


@dataclass(eq=False, slots=True)
class _Branch:
    box: Box
    parent: _Branch | None = None
    entry: tuple[Division, bool] | None = None
    """The parent's split, and whether this is its upper side."""
    depth: int = 0
    closed: bool = False
    sides: dict[bool, Proof] = field(default_factory=dict)


class Search:
    """When `run` ends, `proof` shows that there is no design, or with an objective none that reaches the cutoff."""

    def __init__(
        self, finder: Finder, ranges: Ranges, clock: Clock, keep_steps: bool, sweeps: bool, cutting: bool = False
    ) -> None:
        self.finder, self.part = finder, finder.part
        self._ranges, self._cutting = ranges, cutting or cuts_first(finder.root, finder.part)
        self.examiner = (DiscreteExaminer if self._cutting else Examiner)(finder, ranges, clock)
        self._graph, self._clock, self._keep_steps = finder.root.graph, clock, keep_steps
        self._order = itertools.count()
        self._waiting: list[tuple[float, int, _Branch]] = []
        self._current: _Branch | None = None
        self._unresolved: list[Box] = []
        """Boxes too small to split, in which there is neither a design nor a contradiction."""
        self._sweeps = sweeps
        self._sweep: Sweep | None = None
        self._rival: tuple[Search, Iterator[None]] | None = None
        self.proof: Proof | None = None
        self.ruled_out = 0.0
        self.splits: Counter[int] = Counter()

    def bound(self, objective: int) -> float:
        """No design has a lower objective. It holds whenever the search is stopped."""
        branches = [branch for _, _, branch in self._waiting] + ([self._current] if self._current else [])
        lows = [box.low[objective] for box in [branch.box for branch in branches] + self._unresolved]
        proved = min([self.finder.cutoff, *lows]) if self.examiner.boxes else -INF
        return max(proved, self._rival[0].bound(objective) if self._rival else self.finder.root.low[objective])

    def run(self, guess: Point) -> Iterator[None]:
        """Pauses after each box, so that the searches of independent parts can take turns."""
        finder = self.finder
        self._clock.report("Looking for a design")
        self.examiner.look_first(guess)
        if not finder.satisfied:
            self._current = _Branch(Box(self._graph, finder.root))
        while (branch := self._current) and not finder.satisfied and len(self._unresolved) < MOST_UNRESOLVED:
            self._clock.report("Ruling out designs", min(self.ruled_out, 1.0))
            try:
                origin, upper = branch.entry or (None, False)
                if origin:
                    node, point = origin.split
                    (branch.box.at_least if upper else branch.box.at_most)(node, point, SPLIT)
                division = self.examiner.examine(branch.box, branch.depth, origin)
            except Empty as empty:
                self._close(branch, empty.node)
                self._current = self._next()
            else:
                self._current = self._divide(branch, division)
            if not self._cutting:
                self._press_once()
                self._sweep_now_and_then()
                self._cut_alongside()
            yield

    def _press_once(self) -> None:
        if self.examiner.boxes == SLOW and self._current and not self.finder.satisfied:
            whole = _Branch(Box(self._graph, self.finder.root))
            try:
                self.examiner.press(whole.box, closed_too=True)
            except Empty as empty:
                self._close(whole, empty.node)
                self._current = self._next()

    def _sweep_now_and_then(self) -> None:
        """Once the search proves slow, a batched sweep runs beside it, the more often the better it suits."""
        boxes, continuous = self.examiner.boxes, self.examiner.continuous
        period = 10 if continuous > 3 or len(self.part.variables) > MOST_SWEPT else 2 if continuous else 1
        if not self._sweeps or continuous > MOST_SWEPT or boxes < 6 * period or boxes % period or not self._current:
            return
        sweep = self._sweep = self._sweep or Sweep(self.finder)
        if not sweep.stuck and not self.finder.satisfied and sweep.advance():
            self._end(Proof(set(both(self.part.nodes)), swept=True))

    def _cut_alongside(self) -> None:
        """Once the search of a small discrete part proves slow, branch and cut gets about half the time."""
        examiner, finder = self.examiner, self.finder
        if examiner.continuous == len(self.part.variables) or examiner.boxes < 4 or not self._current:
            return
        if self._rival is None:
            search = Search(finder, self._ranges, self._clock, self._keep_steps, sweeps=False, cutting=True)
            self._rival = search, search.run({})
        search, steps = self._rival
        deque(itertools.islice(steps, max(RIVAL_BOXES * examiner.tightened - search.examiner.boxes, 0)), maxlen=0)
        if search.proof:
            self._end(search.proof)

    def _end(self, proof: Proof) -> None:
        self.proof, self._current, self._waiting, self._unresolved = proof, None, [], []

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

    def _divide(self, branch: _Branch, division: Division | None) -> _Branch | None:
        """Dive into the likelier side. When a dive ends, the largest or most promising box is next."""
        if division is None:
            self._unresolved.append(branch.box)
            return self._next()
        split, upper_first = division.split, division.upper_first
        self.splits[split[0]] += 1
        first, second = (
            _Branch(Box(self._graph, branch.box), branch, (division, upper), branch.depth + 1)
            for upper in (upper_first, not upper_first)
        )
        rank = branch.box.low[objective.node] if (objective := self.finder.objective) else division.rank
        heapq.heappush(self._waiting, (rank, next(self._order), second))
        branch.box.low = branch.box.high = []  # Only its trail is still needed.
        if first.depth % LONGEST_DIVE == 0 and not self._graph.discrete(split[0]):
            # A dive toward a pole or a touching limit could go on for hundreds of splits.
            heapq.heappush(self._waiting, (rank, next(self._order), first))
            return self._next()
        return first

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
            (origin, upper), branch = branch.entry, branch.parent
            # A proof that never used the split holds on both of its sides.
            if used_split:
                branch.sides[upper] = proof
                if len(branch.sides) < 2:
                    return
                lower, higher = branch.sides.pop(False), branch.sides.pop(True)
                proof = Proof(lower.needs | higher.needs, lower.roots | higher.roots, [], origin.split, (lower, higher))
