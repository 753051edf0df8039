"""The design to show for a feasible study: the best by its objective or, without one, a design with room."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from workbench.solver.effort import Effort
from workbench.solver.results import Bounds, Optimum
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.assertions import Measured, measure
from workbench.study.model import Design, Study

BEST_SECONDS = 20.0
QUICK_SECONDS = 3.0
POLISH_SECONDS = 0.5
GOOD_ENOUGH = 4e-3
"""The gap at which a search that was not quick stops."""


def objective_at(study: Study, design: Design, best: Optimum, measured: Measured | None = None) -> float | None:
    """A design's value, to stand beside the best one's."""
    if design == best.design and best.value is not None:
        return float(best.value)
    return measure(study, design, study.objective.measure, measured) if study.objective else None


def polished(solver: Solver, best: Optimum, watch: Watch | None = None) -> Optimum:
    """An unfinished search's result, with the continuous variables at their best for its whole numbers and stock sizes.

    That takes a moment, where a search of everything may not come back to them in its time.
    """
    goal, design, variables = solver.study.objective, best.design, solver.study.variables
    if goal is None or design is None or best.value is None or best.tight:
        return best
    kept = {name: (design[name], design[name]) for name, each in variables.items() if each.discrete}
    if len(kept) in (0, len(variables)):
        return best
    found = solver.optimise(goal.measure, goal.sense, POLISH_SECONDS, start=design, bounds=kept, watch=watch)
    if found.value is None or not (found.value < best.value if goal.sense == "minimise" else found.value > best.value):
        return best
    return replace(best, design=found.design, value=found.value)


def best_design(
    solver: Solver,
    time_limit: float = BEST_SECONDS,
    *,
    start: Design | None = None,
    bounds: Bounds | None = None,
    constraints: Iterable[str] | None = None,
    watch: Watch | None = None,
) -> Optimum:
    """Bracket the study's objective: closely if that is quick, and otherwise until the bracket is good enough."""
    goal, effort = solver.study.objective, Effort(time_limit, watch)
    assert goal is not None
    names = None if constraints is None else tuple(constraints)
    quick = min(time_limit, QUICK_SECONDS)
    first = solver.optimise(goal.measure, goal.sense, quick, constraints=names, start=start, bounds=bounds, watch=watch)
    if first.tight or first.verdict == "paradox" or effort.spent:
        return first
    second = solver.optimise(
        goal.measure,
        goal.sense,
        effort.seconds(1),
        constraints=names,
        start=first.design or start,
        bounds=bounds,
        watch=watch,
        gap=GOOD_ENOUGH,
    )
    sign = 1 if goal.sense == "minimise" else -1
    found = [each for each in (first, second) if each.value is not None]
    proved = [each.bound for each in (first, second) if each.bound is not None]
    if not found:
        return second if second.design else first
    best = min(found, key=lambda each: sign * (each.value or 0))
    return replace(best, bound=max(proved, key=lambda bound: sign * bound, default=None), tight=False)
