"""Shows most of a long conflict to be needed from one design, where the solver would need a search for each constraint.

This is model rotation. Take a design that breaks one constraint of the conflict, and move one variable just far
enough to mend it. If exactly one other constraint breaks, the new design shows that one to be needed too.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.formulas.decimals import round_to
from workbench.solver.effort import Effort
from workbench.study.assertions import assess
from workbench.study.model import Design, Study

MOST_USERS = 8
SECANT_STEPS = 6
DIGITS = 13


def needed_constraints(
    study: Study, conflict: Collection[str], design: Design, broken: str, effort: Effort
) -> set[str]:
    """Members of the conflict without each of which the rest has a design. `design` passes all but `broken`."""
    users: dict[str, list[str]] = {}
    for name in conflict:
        for variable in study.variables_of(name):
            users.setdefault(variable, []).append(name)
    needed, waiting = {broken}, [(design, broken)]
    while waiting and not effort.spent:
        design, broken = waiting.pop()
        for variable in study.variables_of(broken):
            affected = users[variable]
            if len(affected) > MOST_USERS or needed.issuperset(affected):
                continue
            local = _part(study, affected)
            near = {name: design[name] for name in local.variables}
            if (value := _mend(local, near, broken, variable)) is None:
                continue
            checked = assess(local, {**near, variable: value})
            failing = [name for name, finding in checked.findings.items() if finding.status != "pass"]
            if len(failing) == 1 and failing[0] not in needed and not checked.out_of_range:
                needed.add(failing[0])
                waiting.append(({**design, variable: value}, failing[0]))
    return needed


def _part(study: Study, constraints: Sequence[str]) -> Study:
    """Just what these constraints read, so that checking them costs the same in a study of any size."""
    read = dict.fromkeys(name for constraint in constraints for name in study.reads(constraint))
    return replace(
        study,
        variables={name: study.variables[name] for name in read if name in study.variables},
        derived={name: study.derived[name] for name in read if name in study.derived},
        unknowns={name: study.unknowns[name] for name in read if name in study.unknowns},
        constraints={name: study.constraints[name] for name in constraints},
    )


def _mend(study: Study, design: Design, constraint: str, name: str) -> Fraction | None:
    """A guess, by the secant method, at the variable's nearest value that passes the constraint."""
    variable = study.variables[name]

    def margin(value: float) -> float | None:
        sides = assess(study, {**design, name: Fraction(value)}, [constraint]).findings[constraint].sides
        return sides.margin if sides else None

    if variable.choices or variable.catalogue:
        return None
    span = float(variable.high - variable.low)
    old, new = float(design[name]), float(design[name]) + span * 1e-4
    old_margin = margin(old)
    for _ in range(SECANT_STEPS):
        new_margin = margin(new)
        if old_margin is None or new_margin is None or old_margin == new_margin:
            return None
        slope = (new_margin - old_margin) / (new - old)
        old, old_margin, new = new, new_margin, new - new_margin / slope
        if not abs(new - old) <= 2 * span:
            return None
        if abs(new - old) <= 1e-12 * span:
            safe = round_to(new + (1e-12 if slope > 0 else -1e-12) * span, DIGITS, "up" if slope > 0 else "down")
            if variable.integer:
                return Fraction(math.ceil(new - 1e-9) if slope > 0 else math.floor(new + 1e-9))
            return variable.nearest(safe)
    return None
