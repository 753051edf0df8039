"""What a conflict owes to its unknowns: a root that lies past the end of a range, or no root at all."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from workbench.formulas.tree import Compare, Name, Number
from workbench.solver.conflicts.causes import furthest
from workbench.solver.conflicts.minimal import RangeEnd
from workbench.solver.effort import Effort
from workbench.solver.verdicts import decide
from workbench.study.assertions import unknowns_in, values_by_case
from workbench.study.model import Design, Study, Variable

MOST_ENDS = 16
_SECONDS = 1.0
"""For each question. A wide range can make an equation far harder than the one that was written."""


def ends_that_hide_a_root(study: Study, constraints: Sequence[str], effort: Effort) -> tuple[RangeEnd, ...]:
    """The ends of unknowns' ranges past which the conflicting constraints have a design."""
    ends: list[RangeEnd] = [(name, end) for name in unknowns_in(study, constraints) for end in ("low", "high")]

    def widened(moved: Collection[RangeEnd]) -> tuple[Study, Design | None]:
        wider = dict(study.unknowns)
        for name, end in moved:
            own = study.unknowns[name]
            reach = furthest(Variable(name=name, low=own.low, high=own.high, unit=own.unit), end)
            wider[name] = replace(wider[name], low=reach) if end == "low" else replace(wider[name], high=reach)
        other, seconds = replace(study, unknowns=wider), min(effort.seconds(), _SECONDS)
        return other, decide(other, seconds, constraints=constraints, watch=effort.watch).design

    wide, design = widened(ends) if ends else (study, None)
    if design is None:
        return ()
    cases = values_by_case(wide, design).values()

    def is_past(name: str, end: str) -> bool:
        own, values = study.unknowns[name], [case[name] for case in cases if name in case]
        return any(value < own.low if end == "low" else value > own.high for value in values)

    # A root may also leave its range only at some deviation within the tolerances.
    passed = tuple(end for end in ends if is_past(*end))
    return passed or tuple(end for end in ends[:MOST_ENDS] if widened([end])[1] is not None)


def unknown_without_root(study: Study, constraints: Sequence[str], effort: Effort) -> str:
    """An unknown that a lone constraint needs, if it is proved that no design gives it a root wherever that applies."""
    for name in unknowns_in(study, constraints)[:MOST_ENDS] if len(constraints) == 1 else ():
        own = study.unknowns[name]
        defined = Compare(">=", Name(name), Number(own.low, own.unit))
        probe = replace(study.constraints[constraints[0]], expression=defined)
        other = replace(
            study, constraints={probe.name: probe if probe.stack == "worst" else replace(probe, stack="none")}
        )
        if decide(other, min(effort.seconds(), _SECONDS), watch=effort.watch).verdict == "paradox":
            return name
    return ""
