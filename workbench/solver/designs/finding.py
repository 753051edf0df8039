"""Looking for designs: from a rough point to short decimals that the assertion engine accepts."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.formulas.floats.intervals import INF
from workbench.solver.designs import descent, newton
from workbench.solver.designs.landscape import Landscape, is_vague
from workbench.solver.proving.box import Box
from workbench.solver.proving.demands import Subproblem
from workbench.solver.terms import points
from workbench.solver.watch import Clock
from workbench.study.problem import is_trial

Point = Mapping[int, float]
"""A float for each variable's node. It stands for the shortest decimal that rounds to it."""

_DIGITS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17)
_MOST_SHORTENED_SINGLY = 30
_MOST_DOUBTS = 5
"""Points that floats cannot tell from a design, and that go to the judge all the same."""


@dataclass(frozen=True, slots=True)
class SearchObjective:
    """A node to minimise, to within a relative gap."""

    node: int
    gap: float
    reaches: Callable[[Point, float], bool] = lambda point, value: True
    """Whether a design's exact value is as good as floats make it. On a step's edge or a pole it may not be."""


class DesignFinder:
    """`best` is the last point that the judge accepted."""

    def __init__(
        self,
        root: Box,
        part: Subproblem,
        judge: Callable[[Point], bool],
        clock: Clock,
        objective: SearchObjective | None,
        equations: Collection[int] = (),
    ) -> None:
        """`equations` are the conditions that decide the study's unknowns."""
        self.root, self._graph, self.part = root, root.graph, part
        self._judge, self._clock, self.objective = judge, clock, objective
        self._unknowns = [node for node in part.variables if is_trial(root.graph.terms[node].name)]
        self._loose = [
            n for n in part.variables if not root.graph.discrete(n) and not is_trial(root.graph.terms[n].name)
        ]
        """The continuous variables that are part of a design."""
        self._equations = Subproblem.of(
            root.graph, [node for node in part.nodes if node in equations] if equations else ()
        )
        self._random = random.Random(0)
        self._refused: set[tuple[float, ...]] = set()
        self.best: Point | None = None
        self.cutoff = INF
        """A design must reach the cutoff to count as better."""
        self.nearest: list[float] | None = None
        """Every node's value at the best design, or failing that at the nearest miss."""
        self._nearest_slack = -INF
        self.at_odds: list[int] = []
        self.starts = self._doubts = 0
        self._levels: list[float] = []
        self.repeats = 0
        """How many starts came to rest as far from a design as an earlier one. More starts will then do little."""

    @property
    def satisfied(self) -> bool:
        return self.best is not None and self.objective is None

    def values_at(self, box: Box, guess: Point, scatter: float = 0.0) -> list[float]:
        """Every node's value at the point of the box nearest to a guess.

        Other variables are central, or moved from there at random by up to `scatter` of the way to an end.
        """
        values = [0.0] * len(box.low)
        for node in self.part.variables:
            low, high = box.low[node], box.high[node]
            if self.starts < 2 and node not in guess and is_vague(low, high):
                low, high = max(low, -2.0), min(high, 2.0 + max(low, 0.0))
                values[node] = low + (high - low) * (0.5 + scatter * self._random.uniform(-0.5, 0.5))
                continue
            value = guess[node] if node in guess else box.middle(node)
            if scatter and node not in guess and high - low < INF:
                share, end = scatter * self._random.random(), self._random.choice((low, high))
                value = value * (end / value) ** share if low > 0 else value + share * (end - value)
            values[node] = min(max(value, low), high)
        points.evaluate(self._graph, self.part.nodes, values)
        return values

    def look(self, box: Box, start: list[float], thorough: bool) -> list[float]:
        """Search near a point, cheaply or thoroughly. Returns where the search came to rest, integers unrounded."""
        graph, values = self._graph, list(start)
        continuous = [node for node in self.part.variables if not graph.discrete(node)]
        discrete = [node for node in self.part.variables if graph.discrete(node)]
        if thorough:
            self.starts += 1
            self._settle(box, values, self.part.variables, thorough, offer=not discrete)
            self._note_level(self._slack(list(values)))
        rested = self._snapped(values) if thorough else list(values)
        if discrete or not thorough:
            for index, node in enumerate(discrete):
                before, values[node] = values[node], self.allowed(box, node, values[node])
                if thorough and before != values[node] and index + 1 < len(discrete) <= 12:
                    rest = Landscape(box, self.part, values, continuous + discrete[index + 1 :], None)
                    descent.project(rest, 1e-9, 3, self._clock)
            self._settle(box, values, continuous, thorough, offer=True)
        return rested

    def _note_level(self, slack: float) -> None:
        if any(abs(slack - level) <= 0.15 * abs(level) for level in self._levels):
            self.repeats += 1
        self._levels.append(slack)

    def _snapped(self, values: list[float]) -> list[float]:
        """With each variable that is all but a short decimal made one, since limits tend to touch at such points."""
        snapped = list(values)
        for node in self.part.variables if len(self.part.variables) <= _MOST_SHORTENED_SINGLY else ():
            if abs((short := float(f"{values[node]:.3e}")) - values[node]) < 1e-6 * abs(short):
                snapped[node] = short
        if snapped != values:
            points.evaluate(self._graph, self.part.nodes, snapped)
        return snapped

    def _settle(self, box: Box, values: list[float], free: Sequence[int], thorough: bool, offer: bool) -> None:
        clock, objective = self._clock, self.objective
        landscape = Landscape(box, self.part, values, free, objective.node if objective else None)
        large = landscape.sparse
        if objective is None:
            brief = thorough and not landscape.equalities and newton.suits(landscape)
            margin, steps = (1e-10, 1 if brief else 12) if large else (1e-4, 3 if thorough else 5)
            inside = descent.project(landscape, margin, steps, clock)
            self.at_odds = landscape.at_odds
            if (inside and (not offer or self._offer_settled(box, landscape))) or not thorough:
                return
        if (thorough and not descent.descend(landscape, clock)) or not offer:
            self._note_miss(list(values))
            return
        # First far enough inside the limits to leave room for rounding, and last on them, for limits that touch.
        reached, loss = landscape.position(), self._allowance(values) / 3 if objective else 0.0
        ceiling = min(values[objective.node] + loss, self.cutoff) if objective else INF
        for margin in (1e-6, 1e-7, 1e-10, 0.0) if objective else (0.0,) if large else (1e-6, 1e-10, 0.0):
            if objective and values[objective.node] > self.cutoff:
                return
            inside = descent.project(landscape, margin, 8, clock)
            affordable = margin < 1e-7 or not objective or values[objective.node] <= ceiling
            if (inside or not margin) and affordable and self._offer_settled(box, landscape):
                return
            if not thorough and not inside:
                return
            if not inside and landscape.equalities and self._offer_zeroed(box, landscape, margin):
                return
            landscape.visit(reached)

    def _offer_zeroed(self, box: Box, landscape: Landscape, margin: float) -> bool:
        """An equality such as `flow * share == 0` holds only at an exact zero, which Newton's method just nears."""
        values, vanishing = list(landscape.values), landscape.vanishing()
        if not any(values[node] for node in vanishing):
            return False
        for node in vanishing:
            values[node] = 0.0
        rest = Landscape(box, self.part, values, [node for node in landscape.free if node not in vanishing], None)
        return (descent.project(rest, margin, 8, self._clock) or not margin) and self.offer(box, values)

    def _offer_settled(self, box: Box, landscape: Landscape) -> bool:
        """Equalities need many digits, but only in as many variables as there are equalities."""
        values = list(landscape.values)
        if (
            len(self._unknowns) < landscape.equalities < len(landscape.free) <= _MOST_SHORTENED_SINGLY
            and not self.objective
        ):
            dependent = landscape.dependent()
            for node in landscape.free:
                values[node] = values[node] if node in dependent else self._rounded(node, values[node], 4)
            rest = Landscape(box, self.part, values, dependent, None)
            if descent.project(rest, 1e-9, 4, self._clock) and self.offer(box, values):
                return True
        return self.offer(box, landscape.values)

    def simplify(self) -> None:
        """Give the best design fewer digits, a variable at a time, by moving those that are still long."""
        graph, root, objective = self._graph, self.root, self.objective
        assert objective is not None
        if self.best is None or self.nearest is None or len(self.part.variables) > _MOST_SHORTENED_SINGLY:
            return
        values = list(self.nearest)
        long = [node for node in self._loose if self._rounded(node, values[node], 5) != values[node]]
        free, ceiling = [node for node in long if node not in graph.cone([objective.node])], values[objective.node]
        for node in list(free):
            for digits in (2, 3, 4, 5):
                trial = list(values)
                trial[node] = self._rounded(node, values[node], digits)
                rest = Landscape(root, self.part, trial, [n for n in (*free, *self._unknowns) if n != node], None)
                if descent.project(rest, 1e-11, 3, self._clock) and self._slack(trial) > 0:
                    values = trial
                    free.remove(node)
                    break
        if values != self.nearest:
            self._accept_rounded(values, ceiling)

    def _note_miss(self, values: list[float]) -> float:
        slack = self._slack(values)
        if self.best is None and slack > self._nearest_slack:
            self.nearest, self._nearest_slack = values, slack
        return slack

    def allowed(self, box: Box, node: int, value: float) -> float:
        value = min(max(value, box.low[node]), box.high[node])
        if node in self._graph.choices:
            choices = self._graph.variables[self._graph.terms[node].name].choices
            return min(map(float, choices), key=lambda choice: abs(choice - value))
        return float(round(value)) if self._graph.whole[node] else value

    def _slack(self, values: list[float]) -> float:
        points.evaluate(self._graph, self.part.nodes, values)
        slack = min([values[root] for root in self.part.roots], default=1.0)
        return -INF if math.isnan(slack) else slack

    def offer(self, box: Box, point: list[float]) -> bool:
        """Whether the point, rounded to few digits, is a design and improves on the best so far."""
        values, objective = list(point), self.objective
        for node in self.part.variables:
            values[node] = self.allowed(box, node, values[node])
        if self._note_miss(values) < -1e-7 or (objective and not values[objective.node] <= self.cutoff):
            return False
        if not self._accept_rounded(values, values[objective.node] + self._allowance(values) / 3 if objective else INF):
            return False
        if objective and self.nearest:
            # It never rises: boxes have already been closed against it.
            self.cutoff = min(self.cutoff, self.nearest[objective.node] - 0.9 * self._allowance(self.nearest))
        return True

    def _accept_rounded(self, values: list[float], ceiling: float) -> bool:
        refusals, objective = 0, self.objective
        for candidate in self._roundings(values, ceiling):
            design = {node: candidate[node] for node in self.part.variables}
            if (key := tuple(design.values())) in self._refused:
                continue
            if self._judge(design) and (not objective or objective.reaches(design, candidate[objective.node])):
                self.best, self.nearest = design, candidate
                return True
            self._refused.add(key)
            if (refusals := refusals + 1) == 3:
                break
        return False

    def _allowance(self, values: list[float]) -> float:
        """The gap as an amount. Where the objective is near zero, it is relative to something that is not."""
        assert self.objective is not None
        graph, node = self._graph, self.objective.node
        size = points.size_of(graph, node, values)
        scale = max(abs(values[node]), 1e-3 * size)
        # What no design can change, such as a constant term, must not widen the gap.
        moving = (
            [c * values[x] for c, x in graph.linears[node].parts if not graph.constant[x]]
            if node in graph.linears
            else ()
        )
        reach = max(abs(sum(moving)), 1e-3 * sum(map(abs, moving))) if moving else INF
        scale = max(
            min(scale, reach, 100 * (self.root.high[node] - self.root.low[node])), 1e-12 * size / self.objective.gap
        )
        if self.root.low[node] <= 0 <= self.root.high[node] and scale <= 1e-12 * self._typical:
            scale = 1e-4 * self._typical
        return self.objective.gap * scale

    @cached_property
    def _unbounded(self) -> Box:
        """Unknowns must follow their equations even past what the constraints allow, so that such a miss shows."""
        return Box(self._graph)

    @cached_property
    def _typical(self) -> float:
        """The size of the objective at an ordinary point: the least of a few, in case one is near a pole."""
        assert self.objective is not None
        sizes = [abs(self.values_at(self.root, {}, scatter=0.8)[self.objective.node]) for _ in range(3)]
        return min([size for size in sizes if size > 0], default=1e-80)

    def _roundings(self, values: list[float], ceiling: float) -> Iterator[list[float]]:
        """Rounded copies that seem to meet the constraints, shortest first."""
        loose = self._loose

        def passes(candidate: list[float]) -> bool:
            if self._unknowns:
                descent.project(
                    Landscape(self._unbounded, self._equations, candidate, self._unknowns, None), 0.0, 6, self._clock
                )
            return self._slack(candidate) > 0 and (not self.objective or candidate[self.objective.node] <= ceiling)

        ladder = _DIGITS if len(loose) <= _MOST_SHORTENED_SINGLY else _DIGITS[3::2]
        for level, digits in enumerate(ladder):
            self._clock.check()
            candidate = list(values)
            for node in loose:
                candidate[node] = self._rounded(node, values[node], digits)
            if not passes(candidate):
                continue
            shortened = candidate
            for node in loose if ladder is _DIGITS and loose[1:] else ():
                for fewer in reversed(_DIGITS[:level]):
                    if (rounded := self._rounded(node, values[node], fewer)) != shortened[node]:
                        trial = list(shortened)
                        trial[node] = rounded
                        if not passes(trial):
                            break
                        shortened = trial
            yield shortened
            yield candidate
        if self._doubts < _MOST_DOUBTS and abs(self._slack(values)) < 1e-12:
            self._doubts += 1
            yield values

    def _rounded(self, node: int, value: float, digits: int) -> float:
        low, high = self.root.low[node], self.root.high[node]
        if low <= 0 <= high and abs(value) < 0.1**digits * (high - low) and digits < 14:
            return 0.0
        rounded = float(f"{value:.{digits - 1}e}")
        if low <= rounded <= high:
            return rounded
        # Just outside the proved range, the next decimal inward may still be a design.
        step = 10.0 ** (math.floor(math.log10(abs(value))) - digits + 1) if value else 0.0
        inward = float(f"{rounded + (step if rounded < low else -step):.{digits - 1}e}")
        return inward if low <= inward <= high else min(max(rounded, low), high)
