"""The quantities that a curve can show, minimise or maximise."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral

from workbench.formulas.errors import quoted, suggestion
from workbench.formulas.tree import Name, names_in
from workbench.solver.results import Sense
from workbench.study.assertions import measure, values_at
from workbench.study.errors import refusal
from workbench.study.keys import names_meant
from workbench.study.model import Derived, Design, Study, StudyObjective

OBJECTIVE = "objective"
"""Stands for the study's objective where that is a formula, unless the study uses the name itself."""
MOST_POINTS = 1000


def quantities_of(study: Study) -> dict[str, Derived]:
    """All that a design gives a number to without a simulator: the objective first, and the variables last."""
    variables = [name for name, each in study.variables.items() if not each.setting and not each.labels]
    found = {
        name: Derived(name=name, formula=name, expression=Name(name), unit=study.unit_of(name))
        for name in (*study.derived, *study.unknowns, *variables)
    }
    if goal := own_goal(study):
        found = {goal.measure.name: goal.measure} | found
    return {name: each for name, each in found.items() if not study.rests_on_simulator(names_in(each.expression))}


def own_goal(study: Study) -> StudyObjective | None:
    """The study's objective, under the name that curves know it by."""
    if study.objective is None:
        return None
    quantity = study.objective.measure
    only = quantity.expression
    if isinstance(only, Name) and only.id not in study.parameters and study.unit_of(only.id) == quantity.unit:
        return replace(study.objective, measure=replace(quantity, name=only.id))
    taken = any(OBJECTIVE in each for each in (study.parameters, study.variables, study.derived, study.unknowns))
    return replace(study.objective, measure=replace(quantity, name=f"the {OBJECTIVE}" if taken else OBJECTIVE))


def values_of(study: Study, design: Design, quantities: Mapping[str, Derived]) -> dict[str, float]:
    """The nominal number of each of the quantities that has one."""
    named = values_at(study, design)
    found = {name: named[name] if name in named else measure(study, design, each) for name, each in quantities.items()}
    return {name: value for name, value in found.items() if value is not None}


def quantity_named(study: Study, name: str) -> Derived:
    """Raises StudyError."""
    known, goal = study.remembered(quantities_of), own_goal(study)
    meant = goal.measure.name if goal and name == OBJECTIVE and name not in known else name
    if meant in known:
        return known[meant]
    if meant in study.derived or meant in study.simulated or meant in study.unknowns or (goal and name == OBJECTIVE):
        cause = "rests on a simulator, and curves run none."
    elif name in study.parameters:
        cause = "is a parameter, which no design changes. To see what it costs, sweep it."
    elif name in study.variables and study.variables[name].labels:
        cause = "is a choice from a catalogue, and has no number. Name a value that follows from it."
    elif (chosen := study.variables.get(name.partition(".")[0])) and chosen.labels:
        cause = f"is no name of its own. Add a derived value whose formula is {name}, and name that."
    elif (members := names_meant(study, name, "variables", "derived", "unknowns")) != (name,):
        cause = f"is a family. Name one member, such as {members[0]}."
    else:
        cause = f"is not a variable, an unknown or a derived value of this study.{suggestion(name, known)}"
    raise refusal("", f"{quoted(name)} {cause}")


def goal_named(study: Study, name: str, sense: Sense) -> StudyObjective:
    return StudyObjective(sense, quantity_named(study, name))


def sign_of(goal: StudyObjective) -> int:
    """Times this, less is better."""
    return 1 if goal.sense == "minimise" else -1


def number_of_points(points: object) -> int:
    if not isinstance(points, Integral) or not 2 <= int(points) <= MOST_POINTS:
        raise refusal("", f"A curve has from 2 to {MOST_POINTS} points, not {points!r}.")
    return int(points)
