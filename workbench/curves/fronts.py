"""The trade curve between two quantities: designs of which none beats another in both, and what none can reach.

Each question caps one quantity and asks for the best of the other. Its design is a point of the curve, and its bound
proves a whole quadrant empty. The next question halves the widest gap that is left.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from workbench.curves.asking import STOPPED, PointAnswer, reach_afresh
from workbench.curves.corners import check_corner, with_cap
from workbench.curves.parallel import ParallelSolver
from workbench.curves.quantities import number_of_points, quantities_of, sign_of, values_of
from workbench.formulas.decimals import round_to, simplest_between
from workbench.solver.analysis.best import polished
from workbench.solver.effort import Effort
from workbench.solver.results import SolverAnswer, Verdict
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.assertions import measure
from workbench.study.errors import refusal
from workbench.study.model import Design, Study, StudyObjective

POINTS = 15
FINEST = 1e-3
"""Designs closer than this share of the curve's extent, in either quantity, are not told apart."""

_UNCHECKED = SolverAnswer("paradox")

Goals = tuple[StudyObjective, StudyObjective]
Pair = tuple[float, float]


@dataclass(frozen=True, slots=True)
class TradePoint:
    design: Design
    values: Mapping[str, float]
    place: Pair
    """The two quantities, in their goals' units."""
    tight: bool
    """Whether it is proved to be on the curve, and not just the best that was found in time."""


@dataclass(frozen=True, slots=True)
class TradeCurve:
    goals: Goals
    verdict: Verdict = "undecided"
    points: tuple[TradePoint, ...] = ()
    """From the best in the first quantity to the best in the second."""
    unreachable: tuple[Pair, ...] = ()
    """No design is better than both numbers of any of these. An infinite one stands for any value at all."""
    joined: tuple[bool, ...] = ()
    """For each two neighbours, whether the curve may run on between them: nothing there is empty or undecided."""
    undecided: bool = False
    """Whether a part of the curve has neither a design nor a proof."""
    reason: str = ""
    """Why there is no point, unless that is a paradox, or that a proof was rejected."""
    certified: bool = False
    """Whether the proof checker has accepted the paradox, or every region in `unreachable`."""

    @property
    def complete(self) -> bool:
        return not self.undecided and all(point.tight for point in self.points)


@dataclass(frozen=True, slots=True)
class _Gap:
    """A rectangle in which more of the curve may lie. Here and below, less is better in both quantities."""

    low: Pair
    high: Pair
    barren: bool = False
    """Halving it has just found nothing new, so the next question takes in all of it."""


def front(
    study: Study,
    goals: Goals,
    parallel: ParallelSolver,
    points: int = POINTS,
    start: Design | None = None,
    found: Callable[[TradeCurve], object] = lambda curve: None,
) -> TradeCurve:
    """At most `points` designs. `found` gets the curve so far, each time that it grows."""
    points = number_of_points(points)
    if goals[0].measure.name == goals[1].measure.name:
        raise refusal("", f"A trade curve needs two different quantities, and both are {goals[0].measure.name}.")
    return _Tracer(study, goals, points, parallel, found).run(start)


class _Tracer:
    def __init__(
        self, study: Study, goals: Goals, wanted: int, parallel: ParallelSolver, found: Callable[[TradeCurve], object]
    ) -> None:
        self._study, self._goals, self._wanted, self._parallel, self._found = study, goals, wanted, parallel, found
        self._signs = sign_of(goals[0]), sign_of(goals[1])
        self._points: dict[Pair, TradePoint] = {}
        self._corners: list[Pair] = []
        self._gaps: list[_Gap] = []
        self._breaks: list[tuple[int, float]] = []
        """The caps at which the curve is known to be absent, or is not known."""
        self._extent: Pair = (0.0, 0.0)
        self._verdict: Verdict = "undecided"
        self._undecided, self._certified, self._reason = False, False, ""

    def run(self, start: Design | None) -> TradeCurve:
        parallel = self._parallel
        for axis in (0, 1):
            if self._verdict != "paradox":
                self._ask(axis, math.inf, None, start)
        parallel.finish()
        if len(ends := sorted(self._points)) == 2:
            self._extent = ends[1][0] - ends[0][0], ends[0][1] - ends[1][1]
            self._open(_Gap((ends[0][0], ends[1][1]), (ends[1][0], ends[0][1])))
        for _ in range(4 * self._wanted):
            while parallel.busy and (not self._gaps or len(self._points) + parallel.busy >= self._wanted):
                parallel.hear()
            if not self._gaps or len(self._points) >= self._wanted or parallel.effort.spent:
                break
            self._halve(max(self._gaps, key=lambda gap: math.hypot(*self._sides(gap))))
        parallel.finish()
        cut_short = bool(self._gaps) and len(self._points) < self._wanted
        curve = replace(self._curve(), undecided=self._undecided or cut_short, certified=self._certified)
        return self._checked(curve) if curve.points else curve

    def _checked(self, curve: TradeCurve) -> TradeCurve:
        """Each region first gives up a sliver, too thin to see, which makes its proof far shorter."""
        parallel, answers = self._parallel, dict[Pair, SolverAnswer]()
        parallel.effort.report("Checking the proofs")
        for first, second in curve.unreachable:
            answers[corner := (self._inward(first, 0), self._inward(second, 1))] = _UNCHECKED
            limits = [Fraction(repr(end)) if math.isfinite(end) else None for end in corner]
            if not parallel.effort.spent:
                seconds = parallel.seconds(len(curve.unreachable) - len(answers) + 1)
                question = partial(check_corner, self._study, list(zip(self._goals, limits, strict=True)), seconds)
                parallel.ask(question, _UNCHECKED, partial(answers.__setitem__, corner))
        parallel.finish()
        if attempt := next((answer.attempt for answer in answers.values() if answer.attempt), None):
            points = tuple(replace(point, tight=False) for point in curve.points)
            return replace(curve, points=points, unreachable=(), undecided=True, reason=attempt.reason)
        return replace(curve, unreachable=tuple(answers), certified=all(each.certified for each in answers.values()))

    def _inward(self, end: float, axis: int) -> float:
        return end - self._signs[axis] * FINEST / 4 * self._extent[axis]

    def _sides(self, gap: _Gap) -> Pair:
        return (gap.high[0] - gap.low[0]) / self._extent[0], (gap.high[1] - gap.low[1]) / self._extent[1]

    def _open(self, gap: _Gap) -> None:
        if min(self._sides(gap)) > 2 * FINEST:
            self._gaps.append(gap)

    def _halve(self, gap: _Gap) -> None:
        self._gaps.remove(gap)
        sides = self._sides(gap)
        capped = int(sides[1] >= sides[0])
        low, high, grain = gap.low[capped], gap.high[capped], FINEST * self._extent[capped]
        middle, slack = (high - grain * 3 / 4, grain / 4) if gap.barren else ((low + high) / 2, (high - low) / 20)
        cap = float(simplest_between(middle - slack, middle + slack))
        within = [place for place in self._points if place[capped] <= cap]
        start = self._points[min(within, key=lambda place: place[1 - capped])].design if within else None
        self._ask(1 - capped, cap, gap, start)

    def _ask(self, axis: int, cap: float, gap: _Gap | None, start: Design | None) -> None:
        parallel = self._parallel
        parallel.effort.report(f"Point {len(self._points) + 1} of at most {self._wanted}")
        seconds = parallel.seconds(self._wanted - len(self._points) + 2)
        limit = Fraction(repr(self._signs[1 - axis] * cap)) if gap else None
        grain = FINEST * self._extent[1 - axis]
        goal, other = self._goals[axis], self._goals[1 - axis]
        question = partial(_best_within, self._study, goal, other, limit, grain, start, seconds)
        parallel.ask(question, STOPPED, partial(self._take, axis, cap, gap))

    def _take(self, axis: int, cap: float, gap: _Gap | None, reached: PointAnswer) -> None:
        best, capped = reached.optimum, 1 - axis
        if best.verdict == "feasible" or (best.verdict == "paradox" and gap is None):
            self._verdict, self._certified = best.verdict, best.certified
        if best.bound is not None:
            self._corners.append(_pair(axis, float(self._signs[axis] * best.bound), cap))
        place = None if best.design is None else self._place(best.design)
        if place is None or best.design is None:
            self._breaks.append((capped, cap))
            self._undecided |= best.verdict != "paradox"
            undefined = "No design was found at which both quantities have a value." * (best.design is not None)
            self._reason = reached.reason or undefined
        else:
            fresh = gap is None or place[axis] < gap.high[axis] - FINEST * self._extent[axis]
            if fresh:
                self._add(place, best.design, best.tight)
            self._undecided |= not (best.tight or (fresh and place in self._points))
            if gap:
                if not fresh or place[capped] < cap - FINEST * self._extent[capped]:
                    self._breaks.append((capped, cap))
                level = min(max(place[axis], gap.low[axis]), gap.high[axis])
                self._open(_Gap(_pair(axis, gap.low[axis], cap), _pair(axis, level, gap.high[capped]), not fresh))
                beyond = _pair(axis, gap.high[axis], min(place[capped], cap))
                self._open(_Gap(_pair(axis, level, gap.low[capped]), beyond))
        self._found(self._curve())

    def _place(self, design: Design) -> Pair | None:
        first, second = (measure(self._study, design, goal.measure) for goal in self._goals)
        if first is None or second is None or not math.isfinite(first + second):
            return None
        return self._signed((first, second))

    def _signed(self, pair: Pair) -> Pair:
        return self._signs[0] * pair[0], self._signs[1] * pair[1]

    def _add(self, place: Pair, design: Design, tight: bool) -> None:
        if not any(_covers(other, place) for other in self._points):
            self._points = {other: point for other, point in self._points.items() if not _covers(place, other)}
            values = values_of(self._study, design, self._study.remembered(quantities_of))
            self._points[place] = TradePoint(design, values, self._signed(place), tight)

    def _curve(self) -> TradeCurve:
        places, corners = sorted(self._points), sorted(set(self._corners))
        joined = [
            not any(min(one[axis], other[axis]) < cap < max(one[axis], other[axis]) for axis, cap in self._breaks)
            for one, other in itertools.pairwise(places)
        ]
        widest = [each for each in corners if not any(other != each and _covers(each, other) for other in corners)]
        return TradeCurve(
            self._goals,
            self._verdict,
            tuple(self._points[place] for place in places),
            tuple(self._signed(corner) for corner in widest),
            tuple(joined),
            reason="" if places else self._reason,
        )


def _best_within(
    study: Study,
    goal: StudyObjective,
    other: StudyObjective,
    limit: Fraction | None,
    grain: float,
    start: Design | None,
    seconds: float,
    watch: Watch,
) -> PointAnswer:
    """The best design with `other` no worse than `limit`. Of those as good, it takes the best in `other`."""
    effort = Effort(seconds, watch)
    reached = reach_afresh(with_cap(study, other, limit), goal, start, effort.seconds(3 / 4), watch)
    best = reached.optimum
    if best.design is None or best.value is None:
        return reached
    present = measure(study, best.design, other.measure)
    if limit is not None and present is not None and abs(present - limit) <= grain:
        return reached
    as_good = with_cap(study, goal, round_to(best.value, 12, "up" if goal.sense == "minimise" else "down"))
    solver = Solver(replace(as_good, objective=other))
    tidied = solver.optimise(
        other.measure, other.sense, min(effort.seconds(1), 1.0), start=best.design, watch=watch, gap=FINEST / 10
    )
    tidied = polished(solver, tidied, watch)
    return PointAnswer(replace(best, design=tidied.design)) if tidied.value is not None else reached


def _pair(axis: int, own: float, other: float) -> Pair:
    return (other, own) if axis else (own, other)


def _covers(one: Pair, other: Pair) -> bool:
    return one[0] <= other[0] and one[1] <= other[1]
