"""Branch and prune: narrow a box, look in it for a design, and split it, until one is found or no box is left."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.formulas.floats.intervals import INF
from workbench.solver.designs.finding import DesignFinder, Point
from workbench.solver.discrete.examining import DiscreteExaminer
from workbench.solver.discrete.suiting import MOST_NODES, cuts_first, logarithmic
from workbench.solver.proving.box import SPLIT, Box, Empty
from workbench.solver.proving.equal_limits import Ranges
from workbench.solver.proving.trail import Proof, both
from workbench.solver.pruning.batch_search import BatchSearch
from workbench.solver.pruning.examining import Division, Examiner
from workbench.solver.watch import Clock

MOST_UNRESOLVED = 40
MOST_SWEPT = 6
"""Variables, for a sweep to get much of the time."""
LONGEST_DIVE = 16
PLUNGE = 15
"""Boxes that branch and cut examines depth first, while its programme is warm, before it takes the most promising."""
SLOW = 20
"""Boxes."""


@dataclass(eq=False, slots=True)
class _Branch:
    box: Box
    parent: _Branch | None = None
    entry: tuple[Division, bool] | None = None
    """The parent's split, and whether this is its upper side."""
    depth: int = 0
    closed: bool = False
    sides: dict[bool, Proof] = field(default_factory=dict)


class ProofSearch:
    """When `run` ends, `proof` shows that there is no design, or with an objective none that reaches the cutoff."""

    def __init__(
        self,
        finder: DesignFinder,
        ranges: Ranges,
        clock: Clock,
        keep_steps: bool,
        sweeps: bool,
        cutting: bool | None = None,
    ) -> None:
        self.finder, self.part = finder, finder.part
        self._ranges, self._leads = ranges, cutting is None
        self._cutting = cuts_first(finder.root, finder.part) if cutting is None else cutting
        self.examiner = (DiscreteExaminer if self._cutting else Examiner)(finder, ranges, clock)
        self._graph, self._clock, self._keep_steps = finder.root.graph, clock, keep_steps
        self._order = itertools.count()
        self._waiting: list[tuple[float, int, _Branch]] = []
        self._near: list[tuple[float, int, _Branch]] = []
        """Waiting boxes that are taken newest first, until `_stay` boxes have been examined."""
        self._stay = 0
        self._current: _Branch | None = None
        self._unresolved: list[Box] = []
        """Boxes too small to split, in which there is neither a design nor a contradiction."""
        self._sweeps = sweeps
        self._sweep: BatchSearch | None = None
        self._rival: tuple[ProofSearch, Iterator[None]] | None = None
        self.proof: Proof | None = None
        self.ruled_out = 0.0
        self.splits: Counter[int] = Counter()

    def bound(self, objective: int) -> float:
        """No design has a lower objective. It holds whenever the search is stopped."""
        branches = [branch for _, _, branch in self._waiting + self._near] + ([self._current] if self._current else [])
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
            self._run_rival()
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
        """Once the search of a mostly discrete part proves slow, a batched sweep runs beside it."""
        boxes, continuous, count = self.examiner.boxes, self.examiner.continuous, len(self.part.variables)
        period = 10 if count > MOST_SWEPT else 2 if continuous else 1
        if not self._sweeps or 2 * continuous > count or boxes < 6 * period or boxes % period or not self._current:
            return
        sweep = self._sweep = self._sweep or BatchSearch(self.finder)
        if not sweep.stuck and not self.finder.satisfied and sweep.advance():
            self._end(Proof(set(both(self.part.nodes)), swept=True))

    def _run_rival(self) -> None:
        """Once the search of a discrete part proves slow, the other kind gets some of the time if it may suit too."""
        examiner, finder = self.examiner, self.finder
        if self._rival is None and self._current and examiner.boxes == (150 if self._cutting else 4):
            discrete = examiner.continuous < len(self.part.variables) and len(self.part.nodes) <= MOST_NODES
            if self._leads and (logarithmic(finder.root, self.part) if self._cutting else discrete):
                search = ProofSearch(
                    finder, self._ranges, self._clock, self._keep_steps, self._sweeps, not self._cutting
                )
                self._rival = search, search.run({})
        if self._rival and self._current:
            search, steps = self._rival
            while 2 * search._work() < self._work() and next(steps, False) is None:
                pass
            if search.proof:
                self._end(search.proof)

    def _work(self) -> int:
        """In boxes that are only propagated."""
        return self.examiner.boxes * (3 if self._cutting else 1) + 20 * self.examiner.tightened

    def _end(self, proof: Proof) -> None:
        self.proof, self._current = proof, None
        self._waiting, self._near, self._unresolved = [], [], []

    def _next(self) -> _Branch | None:
        while self._near and self.examiner.boxes >= self._stay:
            heapq.heappush(self._waiting, self._near.pop())
        while (self._near or self._waiting) and not self.proof:
            if not self._near and self._cutting:
                self._stay = self.examiner.boxes + PLUNGE
            branch = (self._near.pop() if self._near else heapq.heappop(self._waiting))[2]
            ancestor = branch.parent
            while ancestor and not ancestor.closed:
                ancestor = ancestor.parent
            if ancestor is None:
                return branch
        self._waiting, self._near = [], []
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
        self._near.append((rank, next(self._order), second))
        branch.box.low = branch.box.high = []  # Only its trail is still needed.
        if first.depth % LONGEST_DIVE == 0 and not self._graph.discrete(split[0]):
            # A dive toward a pole or a touching limit could go on for hundreds of splits.
            self._near.append((rank, next(self._order), first))
            self._stay = 0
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
