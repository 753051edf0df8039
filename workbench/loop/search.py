"""All that the loop asks of the solver and of outside tools."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from workbench.loop.proposers import Interruption
from workbench.loop.state import Analysis, RunState
from workbench.solver.analysis.best import BEST_SECONDS, best_design
from workbench.solver.analysis.room import with_some_room
from workbench.solver.certification import checked, checked_conflicts, decide_checked, in_light_of
from workbench.solver.conflicts.minimal import Conflict, Conflicts
from workbench.solver.results import Bounds, Optimum, SolverAnswer, UndecidedAttempt
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Abandoned, Progress, Watch
from workbench.study.assertions import Measured, accepts, assess, values_at
from workbench.study.findings import Assessment
from workbench.study.model import Design, Study
from workbench.wording import listed

Result = TypeVar("Result")

VERDICT_SECONDS = 30.0
STEP_SECONDS = 3.0
_ROOM_SECONDS = 1.0
_CHECKING_SHARE = 1 / 10
_OVERRAN = SolverAnswer(
    "undecided", attempt=UndecidedAttempt("time", "The solver ran past its time limit, and was stopped.")
)


class DesignSearch:
    """Finds designs with the solver, which cannot see inside a simulator: ToolSearch searches through one.

    A cancelled search raises Interruption, so that no step is built on half an answer.
    """

    def __init__(
        self,
        study: Study,
        measured: Measured | None = None,
        time_limit: float = VERDICT_SECONDS,
        watch: Watch | None = None,
    ) -> None:
        self.study = study
        self.measured = measured
        self.time_limit = time_limit
        self.watch = watch or Watch()
        self._solver = Solver(study)
        self._aims: list[Design] = []

    def analyse(self) -> Analysis:
        """A proof that is slow to check does not hold up the verdict: `check_proof` goes on with it."""
        decide = partial(decide_checked, self.study, self.time_limit, checking=_CHECKING_SHARE, watch=self.watch)
        answer = self._within(self.time_limit, decide) or _OVERRAN
        self.check_cancelled()
        if answer.verdict == "paradox":
            return self._analyse_paradox(answer)
        if (attempt := answer.attempt) is None:
            if (design := answer.design) and not self.study.objective:
                roomier = partial(with_some_room, self.study, design, _ROOM_SECONDS, self.watch)
                design = self._within(_ROOM_SECONDS, roomier) or design
            return Analysis(answer.verdict, design)
        return _undecided(attempt)

    def check_proof(self, analysis: Analysis, seconds: float) -> Analysis:
        """A paradox as the checker leaves it after this long: certified, undecided, or as it was."""
        if not analysis.unchecked:
            return analysis
        claim = SolverAnswer("paradox", core=min(analysis.conflicts, key=len, default=()) or self.study.blocking)
        answer = self._checked(claim, {}, seconds)
        return _undecided(answer.attempt) if answer.attempt else replace(analysis, certified=answer.certified)

    def leaves_no_design(self, answer: SolverAnswer, fixed: Design) -> bool:
        """Whether the checker accepts this answer of `find` as a paradox."""
        return answer.verdict == "paradox" and self._checked(answer, fixed, STEP_SECONDS).certified

    def prepare(self, analysis: Analysis, state: RunState, again: bool = False) -> Analysis:
        """The analysis with the best design, and what outside tools can add, now that a step has been asked for."""
        if analysis.design is None or analysis.verdict != "feasible" or analysis.optimum or not self.study.objective:
            return analysis
        optimum = self.find_best(analysis.design)
        self.check_cancelled()
        return replace(analysis, design=optimum.design or analysis.design, optimum=optimum)

    def find_best(self, start: Design) -> Optimum:
        self.watch.report(Progress("Looking for the best design"))
        return self._best(BEST_SECONDS, start, None) or Optimum("feasible", start)

    def best_with(self, fixed: Design, best: Design, latest: Design) -> Design | None:
        """The best design found that has the fixed values, given the best of all and the latest one aimed for."""
        for known in (best, *self._aims):
            if all(known[name] == value for name, value in fixed.items()):
                return known
        if self.study.simulators:
            return None
        bounds, start = {name: (value, value) for name, value in fixed.items()}, {**best, **latest, **fixed}
        found = self._best(STEP_SECONDS, start, bounds) or Optimum("undecided")
        self.check_cancelled()
        self._aims = [found.design] if found.design else []
        return found.design

    def find(self, constraints: Sequence[str], fixed: Design, starts: Sequence[Design]) -> SolverAnswer:
        """A full design that has the fixed values and meets the constraints. Each start is tried as it is first."""
        candidates = [{**start, **fixed} for start in starts]
        for candidate in candidates:
            if self.accepts(candidate, constraints):
                return SolverAnswer("feasible", candidate)
        return self._decide(constraints, fixed, candidates[0], min(self.time_limit, STEP_SECONDS))

    def assess(self, design: Design, constraints: Iterable[str] | None = None) -> Assessment:
        return assess(self.study, design, None if constraints is None else tuple(constraints), self.measured)

    def values(self, design: Design) -> Mapping[str, float | None]:
        return values_at(self.study, design, measured=self.measured)

    def accepts(self, design: Design, constraints: Sequence[str]) -> bool:
        """Whether the design is known to pass. A guess is never worth a simulation, so none is run."""
        return not any(map(self.study.needs_simulator, constraints)) and accepts(self.study, design, constraints)

    def check_cancelled(self) -> None:
        if self.watch.cancelled():
            raise Interruption("cancelled", "The run was cancelled.")

    def _decide(self, constraints: Sequence[str], fixed: Design, start: Design | None, seconds: float) -> SolverAnswer:
        bounds = {name: (value, value) for name, value in fixed.items()}
        decide = partial(self._solver.decide, constraints=constraints, bounds=bounds, start=start, watch=self.watch)
        answer = self._within(seconds, partial(decide, seconds))
        self.check_cancelled()
        return answer or _OVERRAN

    def _checked(self, answer: SolverAnswer, fixed: Design, seconds: float) -> SolverAnswer:
        bounds = {name: (value, value) for name, value in fixed.items()}
        found = self._within(seconds, partial(checked, self.study, answer, seconds, self.watch, bounds))
        self.check_cancelled()
        return found or answer

    def _best(self, most_seconds: float, start: Design, bounds: Bounds | None) -> Optimum | None:
        seconds = min(self.time_limit, most_seconds)
        return self._within(
            seconds, partial(best_design, self._solver, seconds, start=start, bounds=bounds, watch=self.watch)
        )

    def _within(self, seconds: float, work: Callable[[], Result]) -> Result | None:
        """None if it had to be ended, for ignoring its limit or a cancellation."""
        try:
            return self.watch.compute_within(seconds, work)
        except Abandoned:
            return None

    def _analyse_paradox(self, verdict: SolverAnswer) -> Analysis:
        seconds = self.time_limit / 3
        found = self._within(seconds, partial(checked_conflicts, self.study, seconds, self.watch, verdict))
        self.check_cancelled()
        found = found or Conflicts((Conflict(verdict.core, False, verdict.certified),))
        if (verdict := in_light_of(found, verdict)).attempt:
            return _undecided(verdict.attempt)
        conflicts = [conflict.constraints for conflict in found.found]
        unchecked, fault = sum(not conflict.certified for conflict in found.found), found.fault
        while True:
            conflicting = {name for conflict in conflicts for name in conflict}
            rest = tuple(name for name in self.study.blocking if name not in conflicting)
            if (answer := self._decide(rest, {}, None, seconds)).verdict == "paradox":
                answer = self._checked(answer, {}, STEP_SECONDS)
            if answer.attempt and answer.attempt.cause == "rejected":
                fault = answer.attempt.reason
            if answer.verdict != "paradox" or conflicting.issuperset(answer.core):
                break
            conflicts.append(answer.core)
            unchecked += not answer.certified
        notes = [
            fault,
            "" if found.complete else "There may be other conflicts, or smaller ones.",
            f"Not yet checked: {unchecked} of {len(conflicts)} conflicts." if unchecked and conflicts[1:] else "",
        ]
        note = " ".join(filter(None, notes))
        return Analysis("paradox", answer.design, tuple(conflicts), rest, note, certified=verdict.certified)


def _undecided(attempt: UndecidedAttempt) -> Analysis:
    miss = f"The nearest miss does not meet {listed(attempt.unmet)}. " if attempt.unmet else ""
    return Analysis("undecided", note=f"{attempt.reason} {miss}{attempt.advice}", rejected=attempt.cause == "rejected")
