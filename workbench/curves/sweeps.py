"""A study at each of many values of one name: its verdict, its best design, and where it turns into a paradox."""

from __future__ import annotations

import bisect
import itertools
import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from workbench.curves.asking import STOPPED, PointAnswer, better, is_close
from workbench.curves.onsets import Located, Onset, find_onsets
from workbench.curves.parallel import SECONDS_ALONE, ParallelSolver
from workbench.curves.quantities import number_of_points, sign_of
from workbench.curves.spans import Stretch, positions
from workbench.curves.varying import HeldDesign, VariedStudy
from workbench.solver.effort import Effort
from workbench.solver.results import Optimum, Verdict
from workbench.solver.watch import Watch
from workbench.study.errors import refusal
from workbench.study.model import Design, Study, StudyObjective
from workbench.wording import listed

POINTS = 21
_LENDERS = 3
"""On each side of a point."""
_ONSET_QUESTIONS = 8
"""What locating the onsets is taken to cost, when the time is shared out."""


@dataclass(frozen=True, slots=True)
class SweptPoint:
    at: Fraction
    optimum: Optimum
    values: Mapping[str, float]
    """Of its design, in the nominal case."""
    reason: str = ""
    """Why it is undecided."""
    held: HeldDesign | None = None

    @property
    def verdict(self) -> Verdict:
        return self.optimum.verdict


@dataclass(frozen=True, slots=True)
class SweptStudy:
    stretch: Stretch
    goal: StudyObjective | None
    points: tuple[SweptPoint, ...] = ()
    """In rising order."""
    onsets: tuple[Onset, ...] = ()
    excluded: tuple[tuple[Fraction, Fraction], ...] = ()
    """Ranges in which every value, and not just each point, is proved to give a paradox."""

    @property
    def complete(self) -> bool:
        return all(_is_settled(point, self.goal) for point in self.points)


def sweep(
    study: Study,
    stretch: Stretch,
    goal: StudyObjective | None,
    parallel: ParallelSolver,
    points: int = POINTS,
    held: Design | None = None,
    start: Design | None = None,
    found: Callable[[SweptStudy], object] = lambda swept: None,
) -> SweptStudy:
    """`found` gets the sweep so far, as it grows from coarse to fine. Points that are cut off are undecided."""
    points = number_of_points(points)
    varied = VariedStudy(study, stretch, goal)
    if held is not None and (missing := varied.lacking(held)):
        raise refusal("", f"The design to hold has no value for {listed(missing)}.")
    sweeper = _Sweeper(varied, held, start or held)
    places = sweeper.in_turn(positions(study, stretch, points))
    seconds = min(SECONDS_ALONE, parallel.effort.seconds())
    sweeper.points = parallel.call(partial(_quick_points, sweeper, places, seconds), [])
    found(sweeper.swept)

    def keep(at: Fraction, reached: PointAnswer) -> None:
        sweeper.keep(at, reached, not parallel.effort.watch.cancelled())
        found(sweeper.swept)

    for number, at in list(enumerate(places))[len(sweeper.points) :]:
        parallel.effort.report(f"Point {number + 1} of {len(places)}")
        if parallel.effort.spent:
            why = "The sweep was stopped." if parallel.effort.watch.cancelled() else "The time ran out."
            sweeper.keep(at, PointAnswer(Optimum("undecided"), why), not parallel.effort.watch.cancelled())
        elif known := sweeper.follows(at):
            keep(at, PointAnswer(known))
        else:
            seconds = parallel.seconds(len(places) - number + _ONSET_QUESTIONS)
            parallel.ask(varied.question(at, sweeper.start(at), seconds), STOPPED, partial(keep, at))
    parallel.finish()
    parallel.effort.report("Finding where the paradox begins")
    tried = [(point.at, point.optimum) for point in sweeper.points]
    unlocated: Located = (), ()
    onsets, excluded = parallel.call(partial(find_onsets, varied, tried, parallel.effort.seconds(1)), unlocated)
    return replace(sweeper.swept, onsets=onsets, excluded=excluded)


def _quick_points(sweeper: _Sweeper, places: list[Fraction], seconds: float, watch: Watch) -> list[SweptPoint]:
    """As many of the first points as one lowering of the study settles in a moment."""
    effort = Effort(seconds, watch)
    for at in itertools.takewhile(lambda _: not effort.spent, places):
        known = sweeper.follows(at)
        if not (reached := PointAnswer(known) if known else sweeper.varied.quickly(at, sweeper.start(at), watch)):
            break
        sweeper.keep(at, reached)
    return sweeper.points


class _Sweeper:
    """The points so far, and what they say about the next."""

    def __init__(self, varied: VariedStudy, held: Design | None, start: Design | None) -> None:
        self.varied, self._held, self._start = varied, held, start
        self._study, self._goal, self._loose = varied.study, varied.goal, varied.loosening
        self.points: list[SweptPoint] = []

    @property
    def swept(self) -> SweptStudy:
        return SweptStudy(self.varied.stretch, self._goal, tuple(self.points))

    def in_turn(self, places: list[Fraction]) -> list[Fraction]:
        """The loosest comes first, since it bounds all the others."""
        loosest_last = places[:: self._loose or 1]
        return [loosest_last[index] for index in _coarse_to_fine(len(places))]

    def _neighbours(self, at: Fraction) -> tuple[SweptPoint | None, SweptPoint | None]:
        """The nearest decided points: the tighter one first if there is such a thing, and otherwise the lower."""
        index = bisect.bisect(self.points, at, key=lambda point: point.at)
        below, above = (
            next((point for point in side if point.verdict != "undecided"), None)
            for side in (reversed(self.points[:index]), self.points[index:])
        )
        return (above, below) if self._loose < 0 else (below, above)

    def follows(self, at: Fraction) -> Optimum | None:
        """A looser limit's paradox holds here too, and so does its best design if that still passes."""
        looser = self._neighbours(at)[1]
        if not self._loose or looser is None:
            return None
        best = looser.optimum
        if best.design is None:
            return best
        if self._goal and not is_close(best):
            return None
        here = self.varied.judged(at, best.design)
        # Which root an unknown takes depends on the limits, so the value might differ.
        return best if here and math.isclose(here.value or 0, best.value or 0, rel_tol=1e-10) else None

    def start(self, at: Fraction) -> Design | None:
        """The design of a tighter limit is sure to pass. Otherwise the nearest is the likeliest."""
        near = [point for point in self._neighbours(at) if point and point.optimum.design is not None]
        if not self._loose:
            near.sort(key=lambda point: abs(point.at - at))
        return near[0].optimum.design if near else self._start

    def keep(self, at: Fraction, reached: PointAnswer, thorough: bool = True) -> None:
        best, varied = reached.optimum, self.varied
        looser = self._neighbours(at)[1] if self._loose else None
        if self._goal and looser and best.value is not None:
            sign, bound = sign_of(self._goal), looser.optimum.bound
            if better(-sign, bound, best.bound) and not better(sign, best.value, bound):
                best = replace(best, bound=bound)
        values = {} if best.design is None else varied.values(at, best.design)
        held = varied.hold(at, self._held) if thorough and self._held is not None else None
        point = SweptPoint(at, best, values, reached.reason, held)
        self.points.insert(index := bisect.bisect(self.points, at, key=lambda point: point.at), point)
        for other in range(max(index - _LENDERS, 0), min(index + _LENDERS + 1, len(self.points))) if thorough else ():
            self._lend(other, index)
        for way in (-1, 1) if thorough else ():
            other = index + way
            while 0 <= other < len(self.points) and (self._lend(index, other) or abs(other - index) < _LENDERS):
                other += way

    def _lend(self, lender: int, borrower: int) -> bool:
        """Where a search was cut short, a neighbour's design may pass and be better."""
        design, point = self.points[lender].optimum.design, self.points[borrower]
        if lender == borrower or design is None or _is_settled(point, self._goal):
            return False
        if (lent := self.varied.judged(point.at, design)) and lent.design is not None:
            gains = self._goal and better(sign_of(self._goal), lent.value, point.optimum.value)
            if gains or point.optimum.design is None:
                best, values = replace(lent, bound=point.optimum.bound), self.varied.values(point.at, lent.design)
                self.points[borrower] = replace(point, optimum=best, values=values, reason="")
                return True
        return False


def _is_settled(point: SweptPoint, goal: StudyObjective | None) -> bool:
    return point.verdict == "paradox" or (is_close(point.optimum) if goal else point.verdict == "feasible")


def _coarse_to_fine(count: int) -> Iterator[int]:
    """The last, the first, then the middle of each gap."""
    yield from dict.fromkeys((count - 1, 0))
    gaps = deque([(0, count - 1)])
    while gaps:
        low, high = gaps.popleft()
        if high - low > 1:
            yield (middle := (low + high) // 2)
            gaps += [(middle, high), (low, middle)]
