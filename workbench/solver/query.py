"""One question to the solver, from names and exact ranges to searches and back to an answer."""

from __future__ import annotations

import math
import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Literal

from workbench.formulas import tree
from workbench.formulas.decimals import round_to, simplest_between
from workbench.formulas.floats.intervals import HUGE, TINY, enclose
from workbench.solver.designs.finding import DesignFinder, Point, SearchObjective
from workbench.solver.linear.direct import FEW, MOST_ROWS, LinearSolve
from workbench.solver.linear.duals import as_proof
from workbench.solver.proving.box import GIVEN, REQUIRED, Box, Empty
from workbench.solver.proving.demands import Subproblem
from workbench.solver.proving.propagation import propagate
from workbench.solver.proving.trail import Proof, both
from workbench.solver.results import Bounds, Optimum, SolverAnswer, UndecidedAttempt
from workbench.solver.search import ProofSearch
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.terms.graph import OutOfScale
from workbench.solver.terms.linear_rows import NotLinear
from workbench.solver.watch import Clock, TimeUp
from workbench.study.assertions import accepts, assess, measure
from workbench.study.model import Derived, Design, Variable
from workbench.wording import counted

MANY_PARTS = 8
MOST_ASSESSED = 100
MOST_GUESSES = 16
MOST_SCENARIOS = 200
"""Learnt in one query. Each is a deviation at which a candidate failed."""


class _Learnt(Exception):
    """A candidate failed at deviations that the search did not know of, so the search starts again with them."""


class SolverQuery:
    def __init__(
        self,
        compiled: CompiledStudy,
        constraints: Iterable[str] | None,
        bounds: Bounds | None,
        start: Design | None,
        clock: Clock,
        keep_steps: bool = False,
        sweeps: bool = True,
    ) -> None:
        study = self._study = compiled.study
        self._compiled, self._graph, self._clock, self._keep_steps = compiled, compiled.graph, clock, keep_steps
        names = study.blocking if constraints is None else tuple(dict.fromkeys(constraints))
        self._simulated = tuple(name for name in names if study.needs_simulator(name))
        self._names = tuple(name for name in names if name not in self._simulated)
        self._narrowed = tuple(bounds or ())
        self.ranges = {name: (variable.low, variable.high) for name, variable in study.variables.items()}
        for name, (low, high) in (bounds or {}).items():
            self.ranges[name] = narrowed(study.variables[name], low, high)
        self._start = dict(start or {})
        self._owners: dict[int, list[str]] = {}
        self._searches: list[ProofSearch] = []
        self._box: Box | None = None
        self._learnt, self._sweeps = 0, sweeps
        self.proof: Proof | None = None

    def root(self, *further: int, objective: int | None = None) -> tuple[Box, Subproblem]:
        """The propagated box of the whole question. Raises `Empty`."""
        self._owners = {root: [] for root in further}
        for name in self._names:
            self._clock.check()
            for root in self._compiled.roots(name).values():
                self._owners.setdefault(root, []).append(name)
        graph = self._graph
        part = Subproblem.of(graph, list(self._owners), *(() if objective is None else (objective,)))
        box = self._box = Box(graph)
        for name in self._narrowed:
            if name in graph.named:
                low, high = self.ranges[name]
                box.narrow(graph.named[name], enclose(low)[0], enclose(high)[1], GIVEN)
        for root in part.roots:
            box.at_least(root, 1.0, REQUIRED)
        propagate(box, part.nodes, clock=self._clock)
        return box, part

    def decide(self) -> SolverAnswer:
        if any(self.ranges[name][0] > self.ranges[name][1] for name in self._narrowed):
            return SolverAnswer("paradox")
        try:
            while True:
                try:
                    answer = self._decide()
                    break
                except _Learnt:
                    self._clock.report("Allowing for tolerances")
        except TimeUp as stop:
            if stop.cancelled:
                return self._undecided("cancelled", "The search was cancelled.")
            answer = self._undecided("time", "The time ran out before a design or a proof was found.")
        except OutOfScale:
            answer = self._unproved("A formula has a coefficient beyond 1e100 or below 1e-100 in SI units.")
        if answer.design is not None and self._simulated:
            reason = f"Only a simulator can check {', '.join(self._simulated)}. A design meets the other constraints."
            return SolverAnswer(
                "undecided", attempt=UndecidedAttempt("simulator", reason, (), answer.design, self._simulated)
            )
        return answer

    def _decide(self) -> SolverAnswer:
        if self._start and self._passes(design := self._design({})):
            return SolverAnswer("feasible", design)
        if direct := self.direct():
            if direct.contradiction:
                self.proof = as_proof(direct.contradiction, self._compiled) if self._keep_steps else None
                return self._conflict({row.constraint for row, _ in direct.contradiction})
            if found := self._first_passing(direct):
                return SolverAnswer("feasible", found)
        try:
            box, whole = self.root()
        except Empty as empty:
            return self._paradox(Proof(set(both([empty.node]))))
        # Where values overflow, floats cannot recognise a design, but the assertion engine can.
        overflows = max(box.low, default=0) >= HUGE or min(box.high, default=0) <= -HUGE
        if overflows and (guess := self._guessed_exactly()) is not None:
            return SolverAnswer("feasible", guess)
        self._clock.check()
        parts = whole.components(self._graph)
        # Each call of the assertion engine reads the whole design, so many parts are first judged only together.
        # It also judges a constraint in all its cases at once, which with settings may lie in several parts.
        cases = [self._compiled.roots(name).values() for name in self._names] if self._study.settings else []
        judged = whole.components(self._graph, cases) if cases else parts
        apart = len(parts) > min(MANY_PARTS, len(judged))
        if apart and not self._study.tolerances and (answer := self._settle(box, parts, False)):
            return answer
        return self._settle(box, judged, True) or self._unproved(
            "Some limits come so close to each other, or to an undefined value, that no design or proof was found."
        )

    def direct(self, target: str | Derived | None = None, sign: int = 1) -> LinearSolve | None:
        """The question as one linear programme, if it is one."""
        if len(self.ranges) <= FEW or len(self._names) > MOST_ROWS or self._learnt:
            return None
        try:
            costs = {} if target is None else self._compiled.rows.costs(target, sign)
            return LinearSolve(self._compiled.rows, self._names, costs, self.ranges, self._clock)
        except NotLinear:
            return None

    def _first_passing(self, direct: LinearSolve) -> Design | None:
        """A vertex leaves no room for tolerances on values."""
        designs = () if self._study.tolerances else direct.designs()
        return next(filter(self._passes, map(self._completed, designs)), None)

    def _settle(self, box: Box, parts: Sequence[Subproblem], judged: bool) -> SolverAnswer | None:
        self._searches = [self._search(box, part, None, judged) for part in parts]
        turns = deque((search, search.run(self._guess(search.part))) for search in self._searches)
        while turns:
            search, steps = turns.popleft()
            going = next(steps, False) is None
            if search.proof:
                return self._paradox(search.proof)
            if going:
                turns.append((search, steps))
        if all(search.finder.best is not None for search in self._searches):
            design = self._design({n: v for search in self._searches for n, v in (search.finder.best or {}).items()})
            if (judged and len(parts) == 1) or self._passes(design):
                return SolverAnswer("feasible", design)
        return None

    def _unproved(self, reason: str) -> SolverAnswer:
        """Floats may be unable to see that a point is a design, so the assertion engine gets the last word."""
        if self._passes(nearest := self._nearest()):
            return SolverAnswer("feasible", nearest)
        if (guess := self._guessed_exactly()) is not None:
            return SolverAnswer("feasible", guess)
        if any(end and not TINY <= abs(end) <= HUGE for ends in self.ranges.values() for end in ends):
            reason = "A range reaches beyond 1e100 or below 1e-100, where no design can be searched for. Rescale it."
        return self._undecided("precision", reason)

    def _guessed_exactly(self) -> Design | None:
        """The start or the middle of the ranges, or else a few mixtures of that with their ends."""
        chance, middle = random.Random(0), self._design({})
        mixtures = (
            {name: chance.choice((value, *self.ranges[name])) for name, value in middle.items()}
            for _ in range(MOST_GUESSES if len(self._names) <= MOST_ASSESSED else 0)
        )
        return next(filter(self._passes, chain([middle], mixtures)), None)

    def optimise(self, target: str | Derived, sign: int, gap: float) -> Optimum:
        answer = self.decide()
        if answer.design is None:
            return Optimum(answer.verdict)
        study, design = self._study, answer.design
        reads = study.closure([target] if isinstance(target, str) else tree.names_in(target.expression))
        if not study.simulated.keys().isdisjoint(reads):
            return Optimum("feasible", design)
        search, self._start = None, dict(design)
        floor: Fraction | float = -math.inf
        try:
            if (direct := self.direct(target, sign)) and (vertex := self._first_passing(direct)):
                self._start, floor = dict(vertex), round_to(direct.bound(), 12, "down")
                value = self._value(target, vertex, sign)
                if value is not None and sign * value - floor <= gap * direct.reach(vertex):
                    return Optimum("feasible", vertex, value, sign * min(floor, sign * value), True)
            node, defined = self._compiled.measure(target, sign)
            stepped = any(self._graph.kinds[each] in ("floor", "if") for each in self._graph.cone([node]))
            objective = SearchObjective(node, gap)
            if stepped or not self._graph.constant[defined]:
                objective = SearchObjective(node, gap, partial(self._reaches, target, sign, stepped))
            while True:
                try:
                    search = self._objective_search(objective, defined)
                    # Only equalities' tolerances keep a linear bracket wide, and splitting does little for that.
                    deque(islice(search.run(self._guess(search.part)), 1 if floor > -math.inf else None), maxlen=0)
                    search.finder.simplify()
                    break
                except _Learnt:
                    if search and search.finder.best is not None:
                        self._start = dict(self._design(search.finder.best))
        except (TimeUp, OutOfScale, Empty):
            pass
        design = self._design(search.finder.best or {}) if search else self._start
        value = self._value(target, design, sign)
        if search is None or value is None or not math.isfinite(bound := max(search.bound(node), floor)):
            return Optimum("feasible", design, value)
        exact = Fraction(math.ceil(bound)) if self._graph.whole[node] else round_to(bound, 12, "down")
        if isinstance(target, str) and target in self.ranges:
            exact = _least_allowed(study.variables[target], self.ranges[target], exact, sign)
        return Optimum("feasible", design, value, sign * min(exact, sign * value), search.proof is not None)

    def _objective_search(self, objective: SearchObjective, defined: int) -> ProofSearch:
        graph = self._graph
        box, whole = self.root(defined, objective=objective.node)
        reach = Subproblem.of(graph, [defined], objective.node).variables
        linked = [part for part in whole.components(graph) if not set(part.variables).isdisjoint(reach)]
        part = Subproblem.of(graph, [defined, *[root for part in linked for root in part.roots]], objective.node)
        return self._search(box, part, objective, True)

    def _reaches(self, target: str | Derived, sign: int, stepped: bool, point: Point, claimed: float) -> bool:
        value = self._value(target, self._design(point), sign)
        return value is not None and (not stepped or sign * value <= claimed + 1e-7 * abs(claimed) + 1e-12)

    def _value(self, target: str | Derived, design: Design, sign: int) -> Fraction | None:
        study = self._study
        if isinstance(target, str):
            if target in design:
                return design[target]
            target = Derived(name=target, formula=target, expression=tree.Name(target), unit=study.unit_of(target))
        value = measure(study, design, target)
        if value is None or not math.isfinite(value):
            return None
        return round_to(Fraction(repr(value)), 12, "up" if sign > 0 else "down")

    def _search(self, box: Box, part: Subproblem, objective: SearchObjective | None, judged: bool) -> ProofSearch:
        names = tuple(dict.fromkeys(name for root in part.roots for name in self._owners[root]))
        judge: Callable[[Point], bool] = partial(self._judge, names) if judged else lambda point: True
        finder = DesignFinder(box, part, judge, self._clock, objective, self._compiled.equations)
        return ProofSearch(finder, self.ranges, self._clock, self._keep_steps, self._sweeps)

    def _guess(self, part: Subproblem) -> Point:
        variables = ((node, self._graph.variables[self._graph.terms[node].name]) for node in part.variables)
        starts = ((node, self._start.get(variable.name, variable.start)) for node, variable in variables)
        return {node: float(start) for node, start in starts if start is not None}

    def _judge(self, names: Sequence[str], point: Point) -> bool:
        design = self._design(point)
        if accepts(self._study, design, names):
            return True
        if self._study.tolerances and self._learnt < MOST_SCENARIOS:
            failed = [f for f in assess(self._study, design, names).findings.values() if f.status != "pass"]
            if learnt := sum([self._compiled.learn(finding.constraint, finding.scenario) for finding in failed]):
                self._learnt += learnt
                raise _Learnt
        return False

    def _passes(self, design: Design) -> bool:
        return accepts(self._study, design, self._names)

    def _decimal(self, name: str, node: int, value: float) -> Fraction:
        number, graph = Fraction(*Decimal(repr(value)).as_integer_ratio()), self._graph
        roomy = graph.lows[node] + 1e-9 * abs(value) < value < graph.highs[node] - 1e-9 * abs(value)
        return number if roomy and not graph.discrete(node) and not self._narrowed else self._allowed(name, number)

    def _allowed(self, name: str, value: Fraction) -> Fraction:
        low, high = self.ranges[name]
        variable, inside = self._study.variables[name], min(max(value, low), high)
        return variable.nearest(inside) if variable.discrete else inside

    def _design(self, point: Point) -> Design:
        """The point's decimals."""
        terms = self._graph.terms
        found = {
            terms[n].name: self._decimal(terms[n].name, n, value)
            for n, value in point.items()
            if terms[n].name in self.ranges
        }
        return self._completed(found)

    def _completed(self, found: dict[str, Fraction]) -> Design:
        """Other variables keep their start, or take a short number near mid-range."""
        for name, variable in self._study.variables.items():
            if name not in found:
                start = self._start.get(name, variable.start)
                found[name] = self._allowed(name, _middling(*self.ranges[name]) if start is None else start)
        return {name: found[name] for name in self._study.variables}

    def _paradox(self, proof: Proof) -> SolverAnswer:
        assert self._box is not None
        proof.extend_back(self._graph, self._box.trail)
        self.proof = proof
        return self._conflict({self._owners[root][0] for root in proof.roots})

    def _conflict(self, core: set[str]) -> SolverAnswer:
        return SolverAnswer("paradox", core=tuple(name for name in self._study.constraints if name in core))

    def _suspects(self) -> Sequence[str]:
        """The constraints worth assessing at the nearest miss. On a large study, all of them would take too long."""
        if len(self._names) <= MOST_ASSESSED:
            return self._names
        missed = [
            name
            for search in self._searches
            for root in search.part.roots
            if search.finder.nearest and search.finder.nearest[root] < 1e-12
            for name in self._owners[root]
        ]
        return list(dict.fromkeys(missed))[:MOST_ASSESSED]

    def _nearest(self) -> Design:
        point: dict[int, float] = {}
        for search in self._searches:
            if near := search.finder.nearest:
                point |= search.finder.best or {node: float(f"{near[node]:.12g}") for node in search.part.variables}
        return self._design(point)

    def _undecided(self, cause: Literal["time", "cancelled", "precision"], reason: str) -> SolverAnswer:
        searches, terms = self._searches, self._graph.terms
        if not searches:
            return SolverAnswer("undecided", attempt=UndecidedAttempt(cause, reason))
        nearest = self._nearest()
        unmet = () if cause == "cancelled" else assess(self._study, nearest, self._suspects()).unmet
        if cause == "time" and not unmet and len(self._names) <= MOST_ASSESSED and self._passes(nearest):
            return SolverAnswer("feasible", nearest)
        open_searches = [search for search in searches if search.finder.best is None]
        share = max((search.ruled_out for search in open_searches), default=0.0)
        boxes = sum(search.examiner.boxes for search in searches)
        tried = (
            "interval propagation",
            f"local search from {counted(sum(search.finder.starts for search in searches), 'start')}",
            f"linear relaxation and branching on {counted(boxes, 'box', 'boxes')},"
            f" which ruled out {math.floor(100 * min(share, 0.99))} % of the branches",
        )
        splits = sum((search.splits for search in open_searches), Counter[int]())
        narrow = tuple(terms[node].name for node, _ in splits.most_common() if terms[node].name in self.ranges)[:3]
        return SolverAnswer("undecided", attempt=UndecidedAttempt(cause, reason, tried, nearest, unmet, narrow))


@lru_cache(maxsize=4096)
def _middling(low: Fraction, high: Fraction) -> Fraction:
    return simplest_between(low + (high - low) * 2 / 5, high - (high - low) * 2 / 5)


def narrowed(variable: Variable, low: Fraction, high: Fraction) -> tuple[Fraction, Fraction]:
    """The first and last values that the variable allows within the bounds. They cross if there are none."""
    low, high = max(low, variable.low), min(high, variable.high)
    if variable.choices:
        inside = [choice for choice in variable.choices if low <= choice <= high]
        return (inside[0], inside[-1]) if inside else (Fraction(1), Fraction(0))
    return (Fraction(math.ceil(low)), Fraction(math.floor(high))) if variable.integer else (low, high)


def _least_allowed(variable: Variable, span: tuple[Fraction, Fraction], bound: Fraction, sign: int) -> Fraction:
    """A lower bound on `sign` times a variable, raised to a value that the variable can take."""
    low, high = span
    first, last = narrowed(variable, max(low, bound), high) if sign > 0 else narrowed(variable, low, min(high, -bound))
    return bound if first > last else first if sign > 0 else -last
