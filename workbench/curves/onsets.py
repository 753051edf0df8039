"""Where a study turns into a paradox as one name varies, and how far the paradox is proved to reach."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from workbench.curves.spans import halfway
from workbench.curves.varying import VariedStudy
from workbench.solver.certification import checked
from workbench.solver.effort import Effort
from workbench.solver.results import Optimum
from workbench.solver.watch import Watch
from workbench.study.model import Design

ONSET_PRECISION = Fraction(1, 10_000)
"""As a share of the whole range."""


@dataclass(frozen=True, slots=True)
class Onset:
    """The study turns into a paradox between these two values."""

    feasible: Fraction
    paradox: Fraction


Located = tuple[tuple[Onset, ...], tuple[tuple[Fraction, Fraction], ...]]


def find_onsets(
    varied: VariedStudy, tried: Sequence[tuple[Fraction, Optimum]], seconds: float, watch: Watch
) -> Located:
    """The onsets among the values that were tried, and the ranges that are proved to be paradoxes throughout."""
    locator = _Locator(varied, tried, Effort(seconds, watch))
    excluded = tuple(locator.excluded())
    return tuple(sorted(locator.onsets, key=lambda onset: onset.feasible + onset.paradox)), excluded


class _Locator:
    def __init__(self, varied: VariedStudy, tried: Sequence[tuple[Fraction, Optimum]], effort: Effort) -> None:
        self._varied, self._tried, self._effort = varied, tried, effort
        self.onsets: list[Onset] = []
        for one, other in itertools.pairwise(each for each in tried if each[1].verdict != "undecided"):
            if one[1].verdict != other[1].verdict:
                (feasible, best), (paradox, _) = (one, other) if one[1].verdict == "feasible" else (other, one)
                self.onsets.append(self._locate(feasible, best.design, paradox))

    def _locate(self, feasible: Fraction, design: Design | None, paradox: Fraction) -> Onset:
        effort, close = self._effort, (self._varied.stretch.high - self._varied.stretch.low) * ONSET_PRECISION
        known, claims = paradox, []
        while abs(feasible - paradox) > close and not effort.spent:
            if (middle := halfway(self._varied.study, self._varied.stretch, feasible, paradox)) is None:
                break
            answer = self._varied.decide(middle, design, effort.seconds(), effort.watch)
            if answer.verdict == "undecided":
                break
            if answer.verdict == "feasible":
                feasible, design = middle, answer.design
            else:
                claims.append((paradox := middle, answer))
        # Of the paradoxes on the way, only the nearest one that the checker accepts is shown.
        for at, answer in reversed(claims):
            if not effort.spent and checked(self._varied.at(at), answer, effort.seconds(), effort.watch).certified:
                return Onset(feasible, at)
        return Onset(feasible, known)

    def excluded(self) -> Iterator[tuple[Fraction, Fraction]]:
        """Prove each run of paradoxes as a whole. That also finds designs that lie between two of its points."""
        verdicts = {at: best.verdict for at, best in self._tried}
        verdicts |= {onset.paradox: "paradox" for onset in self.onsets}
        for is_paradox, group in itertools.groupby(sorted(verdicts), key=lambda at: verdicts[at] == "paradox"):
            run = list(group)
            if is_paradox and run[1:]:
                yield from [(run[0], run[-1])] if self._varied.loosening else self._proved(run)

    def _proved(self, run: list[Fraction]) -> Iterator[tuple[Fraction, Fraction]]:
        effort, waiting = self._effort, [run]
        while waiting and not effort.spent:
            run = waiting.pop()
            verdict, at, design = self._varied.anywhere(run[0], run[-1], effort.seconds(), effort.watch)
            if verdict == "paradox":
                yield run[0], run[-1]
            elif at is not None and at not in run:
                below, above = [each for each in run if each < at], [each for each in run if each > at]
                left, right = self._locate(at, design, below[-1]), self._locate(at, design, above[0])
                self.onsets += [left, right]
                parts = sorted({right.paradox, *above}), sorted({*below, left.paradox})
                waiting += [part for part in parts if part[1:]]
