"""The gate on outside tools: none runs for a constraint until all that comes before it has passed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from graphlib import TopologicalSorter

from workbench.graphs import reached
from workbench.study.assertions import Measured, assess
from workbench.study.findings import Assessment, ConstraintFinding
from workbench.study.model import Study
from workbench.study.points import Values
from workbench.study.problem import Scenario

Attested = Callable[[str], bool]
"""Whether a requirement in words lets what comes after it go ahead."""


def assess_in_order(
    study: Study, design: Values, constraints: Iterable[str] | None, measured: Measured | None, attested: Attested
) -> Assessment:
    """Like `assess`, but formulas go first, and a simulated constraint whose prerequisite is unmet gives an error."""
    wanted = tuple(study.constraints if constraints is None else constraints)
    slow = [name for name in wanted if study.needs_simulator(name)]
    if not slow:
        return assess(study, design, None if constraints is None else wanted, measured)
    findings = dict(assess(study, design, [name for name in wanted if name not in slow]).findings)
    earlier = prerequisites(study, slow)
    obstacles: dict[str, str] = {}
    for name in TopologicalSorter(earlier).static_order():
        obstacle = next(filter(None, (obstacles[each] for each in earlier[name])), "")
        if (entry := study.constraints.get(name)) is None:
            obstacles[name] = obstacle or ("" if attested(name) else f"{name} has been attested")
            continue
        if entry.waived and name not in wanted:
            obstacles[name] = ""
            continue
        if obstacle and study.needs_simulator(name):
            message = f"Its simulator does not run until {obstacle}."
            findings[name] = ConstraintFinding(name, "error", entry.blocking, None, Scenario(), message)
        elif name not in findings:
            findings[name] = assess(study, design, [name], measured).findings[name]
        # As in the ledger, an advisory prerequisite need only have been checked.
        met = findings[name].status == "pass" or (findings[name].status == "fail" and not entry.blocking)
        obstacles[name] = "" if entry.waived else obstacle or ("" if met else f"{name} passes")
    outside = assess(replace(study, constraints={}), design) if constraints is None else assess(study, design, ())
    return Assessment({name: findings[name] for name in wanted}, outside.out_of_range)


def prerequisites(study: Study, constraints: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The constraints and all that comes before them, each with its own `after`."""

    def after(name: str) -> tuple[str, ...]:
        entry = study.constraints.get(name) or study.unchecked.get(name)
        return entry.after if entry else ()

    return {name: after(name) for name in reached(constraints, after)}
