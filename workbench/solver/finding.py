"""Looking for designs: from a rough point to short decimals that the assertion engine accepts."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from workbench.formulas.intervals import INF
from workbench.solver import descent, points
from workbench.solver.box import Box
from workbench.solver.demands import Part
from workbench.solver.landscape import Landscape
from workbench.solver.watch import Clock

Point = Mapping[int, float]
"""A float for each variable's node. It stands for the shortest decimal that rounds to it."""

_DIGITS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 17)
_MOST_SHORTENED_SINGLY = 30


@dataclass(frozen=True, slots=True)
class Objective:
    """A node to minimise, to within a relative gap."""

    node: int
    gap: float


class Finder:
    """`best` is the last point that the judge accepted, and `value` the objective there."""

    def __init__(
        self, root: Box, part: Part, judge: Callable[[Point], bool], clock: Clock, objective: Objective | None
    ) -> None:
        self.root, self._graph, self.part = root, root.graph, part
        self._judge, self._clock, self.objective = judge, clock, objective
        self._random = random.Random(0)
        self._refused: set[tuple[float, ...]] = set()
        self.best: Point | None = None
        self.value = self.cutoff = INF
        """A design must reach the cutoff to count as better."""
        self.nearest: list[float] | None = None
        """Every node's value at the best design, or failing that at the nearest miss."""
        self._nearest_slack = -INF
        self.starts = 0

    def values_at(self, box: Box, guess: Point, scatter: bool = False) -> list[float]:
        """Every node's value at the point of the box nearest to a guess. Other variables are central, or random."""
        values = [0.0] * len(box.low)
        for node in self.part.variables:
            low, high = box.low[node], box.high[node]
            value = guess[node] if node in guess else box.middle(node)
            if scatter and high - low < INF:
                share = self._random.random()
                value = low * (high / low) ** share if low > 0 else low + share * (high - low)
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
        rested = list(values)
        if discrete or not thorough:
            for index, node in enumerate(discrete):
                before, values[node] = values[node], self._allowed(box, node, values[node])
                if thorough and before != values[node] and index + 1 < len(discrete) <= 12:
                    rest = Landscape(box, self.part, values, continuous + discrete[index + 1 :], None)
                    descent.project(rest, 1e-9, 3, self._clock)
            self._settle(box, values, continuous, thorough, offer=True)
        return rested

    def _settle(self, box: Box, values: list[float], free: Sequence[int], thorough: bool, offer: bool) -> None:
        clock, objective = self._clock, self.objective
        landscape = Landscape(box, self.part, values, free, objective.node if objective else None)
        if objective is None:
            inside = descent.project(landscape, 1e-4, 12 if len(free) > descent.MOST_DENSE else 4, clock)
            if offer and self.offer(box, values):
                return
            if thorough and not inside:
                descent.descend(landscape, clock)
        elif thorough:
            descent.descend(landscape, clock)
        if not offer:
            return
        # First a little inside the limits, then on them, for limits that touch.
        for margin in (1e-9, 0.0) if thorough or objective else ():
            reached = landscape.position()
            if self._promising(values):
                descent.project(landscape, margin, 8, clock)
            if self.offer(box, values) or not self._promising(values):
                break
            landscape.visit(reached)

    def _promising(self, values: list[float]) -> bool:
        if self.objective:
            return values[self.objective.node] <= self.cutoff or self.best is None
        return self._slack(list(values)) > -1e-4 or bool(self._graph.bands) or len(values) > 1000

    def _allowed(self, box: Box, node: int, value: float) -> float:
        value = min(max(value, box.low[node]), box.high[node])
        if node in self._graph.choices:
            choices = self._graph.variables[self._graph.terms[node].name].choices
            return min(map(float, choices), key=lambda choice: abs(choice - value))
        return float(round(value)) if self._graph.whole[node] else value

    def _slack(self, values: list[float]) -> float:
        points.evaluate(self._graph, self.part.nodes, values)
        slack = min([values[root] for root in self.part.roots], default=1.0)
        return -INF if math.isnan(slack) else slack

    def offer(self, box: Box, point: list[float], shorten: bool = True) -> bool:
        """Whether the point, rounded to few digits, is a design and improves on the best so far."""
        values = list(point)
        for node in self.part.variables:
            values[node] = self._allowed(box, node, values[node])
        slack, objective = self._slack(values), self.objective
        if self.best is None and slack > self._nearest_slack:
            self.nearest, self._nearest_slack = values, slack
        if slack < -1e-7 or (objective and not values[objective.node] <= self.cutoff):
            return False
        ceiling = values[objective.node] + self._allowance(values) / 4 if objective else INF
        refusals = 0
        for candidate in self._roundings(values, ceiling) if shorten else [values]:
            design = {node: candidate[node] for node in self.part.variables}
            if (key := tuple(design.values())) in self._refused:
                continue
            if self._judge(design):
                self.best, self.nearest = design, candidate
                if objective:
                    self.value = candidate[objective.node]
                    self.cutoff = self.value - 0.9 * self._allowance(candidate)
                return True
            self._refused.add(key)
            if (refusals := refusals + 1) == 3:
                break
        return False

    def _allowance(self, values: list[float]) -> float:
        """The gap as an amount. Where the objective is near zero, it is relative to something that is not."""
        assert self.objective is not None
        node = self.objective.node
        width = min(self.root.high[node] - self.root.low[node], 1e30)
        scale = max(abs(values[node]), 1e-3 * points.size_of(self._graph, node, values))
        return self.objective.gap * (scale if scale > 1e-13 * width else 1e-12 * width or 1e-90)

    def _roundings(self, values: list[float], ceiling: float) -> Iterator[list[float]]:
        """Rounded copies that seem to meet the constraints, shortest first."""
        loose = [node for node in self.part.variables if not self._graph.discrete(node)]

        def passes(candidate: list[float]) -> bool:
            return self._slack(candidate) > 0 and (not self.objective or candidate[self.objective.node] <= ceiling)

        for level, digits in enumerate(_DIGITS):
            self._clock.check()
            candidate = list(values)
            for node in loose:
                candidate[node] = self._rounded(node, values[node], digits)
            if not passes(candidate):
                continue
            shortened = candidate
            for node in loose if len(loose) <= _MOST_SHORTENED_SINGLY and (loose[1:] or self.objective) else ():
                for fewer in reversed(_DIGITS[:level]):
                    if (rounded := self._rounded(node, values[node], fewer)) != shortened[node]:
                        trial = list(shortened)
                        trial[node] = rounded
                        if not passes(trial):
                            break
                        shortened = trial
            yield shortened
            yield candidate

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
