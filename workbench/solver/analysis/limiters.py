"""What keeps the objective from being better, and what giving a little on each would gain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from workbench.formulas.decimals import round_to, show, show_exact
from workbench.formulas.tree import Number
from workbench.solver.analysis.best import polished
from workbench.solver.analysis.room import rooms_at, with_room
from workbench.solver.conflicts.minimal import provable
from workbench.solver.effort import Effort
from workbench.solver.results import Optimum
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts
from workbench.study.model import Design, Study

STEP = Fraction(5, 100)
ACTIVE = 1e-3
"""A constraint with less room than this is on its limit."""
MOST_LIMITERS = 12
_GAP = 1e-4


@dataclass(frozen=True, slots=True)
class Limiter:
    """A constraint, or an end of a variable's range, that the best design is on or is held back by."""

    name: str
    kind: Literal["constraint", "low", "high"]
    active: bool
    gain: Fraction | None
    """How much better a verified design is once it gives `STEP` of its limit.

    None if the time ran out with neither a gain nor a proof that there is none.
    """

    @property
    def subject(self) -> str:
        ends = {"low": "the lower end of {}'s range", "high": "the upper end of {}'s range"}
        return ends.get(self.kind, "{}").format(self.name)


def find_limiters(
    study: Study, best: Optimum, time_limit: float = 10.0, watch: Watch | None = None
) -> tuple[Limiter, ...]:
    """The largest gain first. Each is relaxed alone, and the study is optimised again from the best design."""
    design, effort = best.design, Effort(time_limit, watch)
    if study.objective is None or design is None or best.value is None or len(provable(study)) < len(study.blocking):
        return ()
    candidates, found = list(_candidates(study, design))[:MOST_LIMITERS], []
    for place, (limiter, relaxed) in enumerate(candidates):
        effort.report(f"Relaxing {limiter.subject}")
        gain = _gain(study, best, relaxed, effort.part(1 / (len(candidates) - place)))
        if limiter.active or gain:
            found.append(replace(limiter, gain=gain))
    return tuple(sorted(found, key=lambda limiter: -(limiter.gain or 0)))


def describe_gain(study: Study, limiter: Limiter) -> str:
    assert study.objective is not None
    if limiter.gain is None:
        return "not worked out in time"
    amount = show_exact(limiter.gain, study.objective.measure.unit.difference)
    return f"{amount} {'less' if study.objective.sense == 'minimise' else 'more'}" if limiter.gain else "nothing alone"


def gain_heading() -> str:
    return f"Relaxing it by {show(100 * STEP)} % gains"


def _gain(study: Study, best: Optimum, relaxed: Study, effort: Effort) -> Fraction | None:
    goal, solver = study.objective, Solver(relaxed)
    assert goal is not None and best.value is not None
    if effort.spent:
        return None
    start = polished(solver, replace(best, tight=False), effort.watch).design
    better = solver.optimise(goal.measure, goal.sense, effort.seconds(1), start=start, watch=effort.watch, gap=_GAP)
    # A design that needed no relaxing shows only that the first search was cut short.
    if better.value is not None and better.design is not None and not accepts(study, better.design):
        gain = (best.value - better.value) * (1 if goal.sense == "minimise" else -1)
        if gain > 0:
            return round_to(gain, 3, "down")
    return Fraction(0) if better.tight else None


def _candidates(study: Study, design: Design) -> Iterator[tuple[Limiter, Study]]:
    """Those on their limits, then those whose relaxing may let the next whole number or stock size through."""
    rooms = rooms_at(study, design)
    near = sorted(rooms, key=rooms.__getitem__)

    def constraints(active: bool) -> Iterator[tuple[Limiter, Study]]:
        for name in near:
            if (rooms[name] < ACTIVE) == active and (active or any(v.discrete for v in study.variables.values())):
                yield Limiter(name, "constraint", active, None), with_room(study, design, [name], Number(-STEP))

    yield from constraints(active=True)
    for name, variable in study.variables.items():
        if variable.choices or variable.labels or variable.setting or variable.low == variable.high:
            continue
        width, values = variable.high - variable.low, [design[each] for each in study.in_cases(name)]
        for kind, end, sign in (("low", variable.low, -1), ("high", variable.high, 1)):
            # A range that stops at zero does so because a negative value means nothing.
            if end and min(abs(value - end) for value in values) <= Fraction(ACTIVE) * min(abs(end), width):
                further = end + sign * (max(1, round(STEP * abs(end))) if variable.integer else STEP * abs(end))
                ends = (further, variable.high) if sign < 0 else (variable.low, further)
                wider = {n: replace(study.variables[n], low=ends[0], high=ends[1]) for n in study.in_cases(name)}
                limiter = Limiter(name, "low" if kind == "low" else "high", True, None)
                yield limiter, replace(study, variables={**study.variables, **wider})
    yield from constraints(active=False)
