"""One question about one study, as a core answers it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.solver.analysis.best import GOOD_ENOUGH, best_design, polished
from workbench.solver.certification import checked
from workbench.solver.effort import Effort
from workbench.solver.results import Bounds, Optimum, SolverAnswer
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.model import Design, Study, StudyObjective


@dataclass(frozen=True, slots=True)
class PointAnswer:
    optimum: Optimum
    """Without a goal, just the verdict and a design."""
    reason: str = ""
    """Why it is undecided."""


STOPPED = PointAnswer(Optimum("undecided"), "The search was stopped.")


def reach(
    solver: Solver, start: Design | None, seconds: float, watch: Watch, bounds: Bounds | None = None
) -> PointAnswer:
    """The best design by the objective of the solver's study or, if it has none, any design."""
    effort = Effort(seconds, watch)
    if solver.study.objective:
        best = best_design(solver, seconds, start=start, bounds=bounds, watch=watch)
        if best.verdict == "feasible":
            return PointAnswer(best if bounds else polished(solver, best, watch))
    if solver.study.objective and best.verdict == "paradox":
        answer = SolverAnswer("paradox", core=solver.study.blocking)
    else:
        answer = solver.decide(effort.seconds(1), bounds=bounds, start=start, watch=watch)
    answer = checked(solver.study, answer, effort.seconds(1), watch, bounds)
    optimum = Optimum(answer.verdict, answer.design, certified=answer.certified)
    return PointAnswer(optimum, answer.attempt.reason if answer.attempt else "")


def reach_afresh(
    study: Study, goal: StudyObjective | None, start: Design | None, seconds: float, watch: Watch
) -> PointAnswer:
    return reach(Solver(replace(study, objective=goal)), start, seconds, watch)


def is_close(best: Optimum) -> bool:
    """Whether a design is proved to be as near the best as a slow search ever asks."""
    if best.value is None or best.bound is None:
        return False
    return best.tight or abs(best.value - best.bound) <= GOOD_ENOUGH * abs(best.value)


def better(sign: int, one: Fraction | None, other: Fraction | None) -> bool:
    """Whether `one` is a number, and beats the other or has none to beat."""
    return one is not None and (other is None or sign * one < sign * other)
