"""A study in which one name varies."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial

from workbench.curves.asking import PointAnswer, reach, reach_afresh
from workbench.curves.nesting import loosening
from workbench.curves.quantities import quantities_of, values_of
from workbench.curves.spans import Stretch, members_of
from workbench.formulas.decimals import round_to
from workbench.solver.certification import checked
from workbench.solver.effort import Effort
from workbench.solver.results import Optimum, SolverAnswer, Verdict
from workbench.solver.verdicts import Solver, decide
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts, assess, measure
from workbench.study.changes import Term, lift
from workbench.study.model import Design, Study, StudyObjective
from workbench.study.values import with_values

QUICK_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class HeldDesign:
    """A design that is kept as it is while the name varies, as the assertion engine finds it at one point."""

    values: Mapping[str, float]
    unmet: tuple[str, ...]
    passed: bool


class VariedStudy:
    """Where it can, it makes the name a variable and pins that, so that the formulas are lowered once for all points.

    A constant suits the solver better than a pinned variable does. So once a point is not settled quickly, each is
    given a study of its own.
    """

    def __init__(self, study: Study, stretch: Stretch, goal: StudyObjective | None) -> None:
        self.study, self.stretch, self.goal = study, stretch, goal
        self._members = members_of(study, stretch.name)
        self.loosening = loosening(study, stretch.name, goal)
        self._quick = True

    def __reduce__(self) -> tuple[object, ...]:
        """A worker lowers the study for itself."""
        return VariedStudy, (self.study, self.stretch, self.goal)

    @cached_property
    def _shared(self) -> Study:
        shared = replace(self.study, objective=self.goal)
        for name in self._members:
            if name in shared.parameters:
                shared = lift(shared, Term("parameter", name), self.stretch.low, self.stretch.high)[0]
        return shared

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._shared)

    def at(self, at: Fraction) -> Study:
        return with_values(self.study, {self.stretch.name: at})

    def lacking(self, design: Design) -> list[str]:
        return [name for name in self.study.variables if name not in design and name not in self._members]

    def hold(self, at: Fraction, design: Design) -> HeldDesign:
        assessment = assess(self._shared, self._whole(at, design), self.study.blocking)
        return HeldDesign(self.values(at, design), assessment.unmet, assessment.passed)

    def judged(self, at: Fraction, design: Design) -> Optimum | None:
        """Another point's design with its value here, if it passes here."""
        whole, goal = self._whole(at, design), self.goal
        if not accepts(self._shared, whole):
            return None
        value = measure(self._shared, whole, goal.measure) if goal else None
        if goal is None or value is None or not math.isfinite(value):
            return Optimum("feasible", self._own(whole))
        worse = round_to(Fraction(repr(value)), 12, "up" if goal.sense == "minimise" else "down")
        return Optimum("feasible", self._own(whole), worse)

    def values(self, at: Fraction, design: Design) -> dict[str, float]:
        return values_of(self._shared, self._whole(at, design), self.study.remembered(quantities_of))

    def quickly(self, at: Fraction, start: Design | None, watch: Watch) -> PointAnswer | None:
        """The point's answer, if it can be settled in a moment."""
        best = reach(self._solver, start, QUICK_SECONDS, watch, dict.fromkeys(self._members, (at, at))).optimum
        settled = best.certified or (best.tight if self.goal else best.design is not None)
        return PointAnswer(replace(best, design=self._own(best.design))) if settled else None

    def question(self, at: Fraction, start: Design | None, seconds: float) -> Callable[[Watch], PointAnswer]:
        return partial(reach_afresh, self.at(at), self.goal, start, seconds)

    def decide(self, at: Fraction, start: Design | None, seconds: float, watch: Watch) -> SolverAnswer:
        if self._quick:
            bounds = dict.fromkeys(self._members, (at, at))
            answer = self._solver.decide(min(seconds, QUICK_SECONDS), bounds=bounds, start=start, watch=watch)
            self._quick = answer.verdict != "undecided"
            if self._quick:
                return replace(answer, design=self._own(answer.design))
        return decide(self.at(at), seconds, start=start, watch=watch)

    def anywhere(
        self, low: Fraction, high: Fraction, seconds: float, watch: Watch
    ) -> tuple[Verdict, Fraction | None, Design | None]:
        """A paradox if one is certified throughout the range. If feasible, a value at which it is, and the design."""
        bounds, effort = dict.fromkeys(self._members, (low, high)), Effort(seconds, watch)
        answer = self._solver.decide(seconds, bounds=bounds, watch=watch)
        if answer.design is None:
            certified = checked(self._shared, answer, effort.seconds(1), watch, bounds).certified
            return "paradox" if certified else "undecided", None, None
        at, *others = {answer.design[name] for name in self._members}
        return ("undecided", None, None) if others else ("feasible", at, self._own(answer.design))

    def _whole(self, at: Fraction, design: Design) -> Design:
        return {**design, **dict.fromkeys(self._members, at)}

    def _own(self, design: Design | None) -> Design | None:
        return None if design is None else {name: design[name] for name in self.study.variables}
