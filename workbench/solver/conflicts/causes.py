"""What a conflict leans on besides its constraints: the variables' ranges, operating cases and tolerances."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from workbench.solver.conflicts.minimal import RangeEnd
from workbench.solver.effort import Effort
from workbench.solver.results import SolverAnswer
from workbench.solver.verdicts import decide
from workbench.study.model import Design, Study, Variable

WIDENING = 100
MOST_QUESTIONS = 48

_Widened = Callable[[Collection[RangeEnd]], SolverAnswer]


def furthest(variable: Variable, end: str, cross_zero: bool = False) -> Fraction:
    """How far it makes sense to move an end of a range.

    An end stays on its side of zero, absolute zero for a temperature: a negative area would "solve" many conflicts.
    """
    zero = -variable.unit.offset / variable.unit.factor
    here, sign = (variable.high, 1) if end == "high" else (variable.low, -1)
    if sign * (zero - here) >= 0 and not cross_zero:
        near_zero = zero + (here - zero) / WIDENING
        return Fraction(math.trunc(near_zero)) if variable.integer else near_zero
    return here + sign * WIDENING * (variable.high - variable.low or abs(here) or 1)


def leaning_ranges(study: Study, constraints: Sequence[str], effort: Effort) -> tuple[RangeEnd, ...]:
    """The ends of ranges past which the conflicting constraints have a design."""
    names = dict.fromkeys(name for constraint in constraints for name in study.variables_of(constraint))
    variables = [v for name in names if not ((v := study.variables[name]).choices or v.catalogue or v.setting)]
    ends: list[RangeEnd] = [(variable.name, end) for variable in variables for end in ("low", "high")]

    def widened(moved: Collection[RangeEnd], cross_zero: bool) -> SolverAnswer:
        wider = dict(study.variables)
        for name, end in moved:
            reach = furthest(study.variables[name], end, cross_zero)
            for each in study.in_cases(name):
                wider[each] = replace(wider[each], low=reach) if end == "low" else replace(wider[each], high=reach)
        return decide(replace(study, variables=wider), effort.seconds(), constraints=constraints, watch=effort.watch)

    # A lone constraint has nothing but the ranges to conflict with, so there even the sign is in question.
    for cross_zero in (False, True) if len(constraints) == 1 else (False,):
        design = widened(ends, cross_zero).design if ends else None
        if design is None:
            continue
        passed = [(name, end) for name, end in ends if _is_past(study, name, end, design)]
        ask = partial(widened, cross_zero=cross_zero)
        return tuple(_enough_alone(ends, ask, effort) or _enough_together(passed, ask, effort))
    return ()


def _enough_alone(ends: list[RangeEnd], ask: _Widened, effort: Effort) -> list[RangeEnd]:
    """Each end that is enough by itself. Where a whole group is not, none of its ends needs trying."""
    found, waiting = [], [ends[len(ends) // 2 :], ends[: len(ends) // 2]]
    for _ in range(MOST_QUESTIONS):
        if not waiting or effort.spent:
            break
        answer = ask(group := waiting.pop())
        if group[1:] and answer.verdict != "paradox":
            waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
        elif answer.design is not None:
            found += group
    return found


def _enough_together(ends: list[RangeEnd], ask: _Widened, effort: Effort) -> list[RangeEnd]:
    """Of ends that are enough, those that cannot be spared. A design may pass others only by chance."""
    needed = ends
    for end in ends[:MOST_QUESTIONS]:
        if effort.spent:
            return []
        if ask(fewer := [other for other in needed if other != end]).design is not None:
            needed = fewer
    return needed if len(ends) <= MOST_QUESTIONS else []


def leaning_cases(study: Study, constraints: Sequence[str], effort: Effort) -> tuple[str, ...]:
    """Operating cases that are enough for the conflict, none of which can be spared. Empty if nominal is enough."""
    read = {name for constraint in constraints for name in study.reads(constraint)}
    named = {case for constraint in constraints for case in study.constraints[constraint].cases}
    needed = [name for name, case in study.cases.items() if name in named or not read.isdisjoint(case.values)]
    for case in reversed(needed.copy()):
        fewer, applying = _in_cases(study, constraints, [name for name in needed if name != case])
        if decide(fewer, effort.seconds(), constraints=applying, watch=effort.watch).verdict == "paradox":
            needed.remove(case)
    return tuple(needed)


def leaning_tolerances(study: Study, constraints: Sequence[str], effort: Effort) -> tuple[str, ...]:
    """The toleranced names that the conflict reads, if it has a design once they are taken as exact."""
    read = {name for constraint in constraints for name in study.reads(constraint)}
    names = tuple(name for name in study.tolerances if name in read)
    if not names:
        return ()
    exact = replace(
        study,
        parameters={name: replace(entry, tolerance=None) for name, entry in study.parameters.items()},
        variables={name: replace(entry, tolerance=None) for name, entry in study.variables.items()},
    )
    answer = decide(exact, effort.seconds(), constraints=constraints, watch=effort.watch)
    return names if answer.verdict == "feasible" else ()


def _is_past(study: Study, name: str, end: str, design: Design) -> bool:
    variable, values = study.variables[name], [design[each] for each in study.in_cases(name)]
    return min(values) < variable.low if end == "low" else max(values) > variable.high


def _in_cases(study: Study, constraints: Sequence[str], cases: Sequence[str]) -> tuple[Study, list[str]]:
    """The study with only these operating cases, and those of the constraints that still apply in one."""
    dropped = study.cases.keys() - set(cases)
    applying = {}
    for name in constraints:
        constraint = study.constraints[name]
        own = tuple(case for case in constraint.cases if case not in dropped)
        if own or not constraint.cases:
            applying[name] = replace(constraint, cases=own)
    return replace(study, cases={name: study.cases[name] for name in cases}, constraints=applying), list(applying)
