"""The phrases from which events are made."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from workbench.formulas.decimals import round_to, show, show_exact
from workbench.loop.state import ENGINEER, SOLVER, Gradient, Move
from workbench.solver.results import Optimum
from workbench.study.findings import ConstraintFinding
from workbench.study.model import NOMINAL, Design, StudyObjective, Variable
from workbench.study.problem import Scenario
from workbench.wording import RELATIONS, listed


def proposer_name(by: str) -> str:
    return f"The {by}" if by in (SOLVER, ENGINEER, "model") else by


def describe_value(variable: Variable, value: Fraction) -> str:
    if variable.labels and variable.allows(value):
        return variable.labels[int(value)]
    return show_exact(value, variable.unit)


def describe_values(variables: Mapping[str, Variable], values: Design, link: str = "=") -> str:
    return listed(f"{name} {link} {describe_value(variables[name], value)}" for name, value in values.items())


def describe_range(variable: Variable) -> str:
    if variable.labels or variable.choices:
        return f"one of {listed(variable.labels or (describe_value(variable, c) for c in variable.choices))}"
    span = f"from {describe_value(variable, variable.low)} to {describe_value(variable, variable.high)}"
    return f"a whole number {span}" if variable.integer else span


def describe_gradient(variables: Mapping[str, Variable], gradient: Gradient) -> str:
    """Such as `target_speed, decrease, below 55.21 km/h`."""
    parts = (_parts(variables[move.variable], move, gradient.joint) for move in gradient.moves)
    return "; together with ".join(", ".join(part) for part in parts)


def advise(variables: Mapping[str, Variable], gradient: Gradient) -> str:
    """Such as `decrease target_speed to below 55.21 km/h`."""
    parts = (_parts(variables[move.variable], move, gradient.joint) for move in gradient.moves)
    advice = listed(f"{verb} {name} to {bound.removeprefix('to ')}" for name, verb, bound in parts)
    return f"{advice} together" if gradient.moves[1:] else advice


def describe_aim(objective: StudyObjective) -> str:
    return f"the {'lowest' if objective.sense == 'minimise' else 'highest'} {objective.measure.formula}"


def describe_optimum(objective: StudyObjective, optimum: Optimum) -> str:
    """The best value found and the proved bound, each rounded away from the other so that both stay true."""
    if optimum.value is None:
        return ""
    unit, lowest = objective.measure.unit, objective.sense == "minimise"
    digits = min(12, max(5, len(str(abs(int(optimum.value))))))
    best = show_exact(round_to(optimum.value, digits, "up" if lowest else "down"), unit)
    found = f"{'Lowest' if lowest else 'Highest'} {objective.measure.formula} found: {best}"
    if optimum.bound is None:
        return f"{found}; no bound is proved."
    bound = show_exact(round_to(optimum.bound, digits, "down" if lowest else "up"), unit)
    return f"{found}; proved never {'below' if lowest else 'above'} {bound}."


def describe_choice(objective: StudyObjective, optimum: Optimum, value: float | None) -> str:
    """The best value found and, if the design that was taken has another, that one too."""
    best = describe_optimum(objective, optimum)
    if value is None or optimum.value is None or f"{value:.5g}" == f"{float(optimum.value):.5g}":
        return best
    return f"This design gives {show(value, objective.measure.unit, 5)}. {best}"


def describe_scenario(scenario: Scenario) -> str:
    """Such as `in the case hot_day with loss high within tolerance`. A deviation with no name is another task's."""
    sides = [
        f"{name} {'high' if by > 0 else 'low'}" if name else "an input off" for name, by in scenario.deviations if by
    ]
    case = "" if scenario.case == NOMINAL else f"in the case {scenario.case}"
    return f"{case} with {listed(dict.fromkeys(sides))} within tolerance".strip() if sides else case


def describe_failure(finding: ConstraintFinding, *, tolerances: bool = False) -> str:
    where = describe_scenario(finding.scenario if tolerances else Scenario(finding.scenario.case))
    case = where and f" {where}"
    if finding.status == "error":
        return f"{finding.constraint} gives an error{case}: {finding.message.rstrip('.')}."
    if (sides := finding.sides) is None:
        return f"{finding.constraint} fails{case}."
    return f"{finding.constraint} fails{case}: it gives {sides.words(' and must be')}."


def describe_conflict(conflict: tuple[str, ...]) -> str:
    if len(conflict) == 1:
        return f"{conflict[0]} cannot be met within the variables' ranges"
    return f"{conflict[0]} conflicts with {listed(conflict[1:])}"


def _parts(variable: Variable, move: Move, joint: bool) -> tuple[str, str, str]:
    value = describe_value(variable, move.boundary)
    if variable.labels or joint or move.alone:
        return move.variable, "change" if variable.labels else move.direction, f"to {value}"
    relation = (">" if move.direction == "increase" else "<") + ("=" if move.exact else "")
    return move.variable, move.direction, f"{RELATIONS[relation]} {value}"
