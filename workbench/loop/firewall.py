"""The context firewall: a value that holds all that a task may see, and that is all a proposer is given."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.formulas.quantity import Unit
from workbench.loop.graph import TaskGraph
from workbench.loop.state import Gradient, RunState
from workbench.study.findings import ConstraintFinding
from workbench.study.model import Catalogue, Design, Severity, Study, Variable
from workbench.study.values import show_value


@dataclass(frozen=True, slots=True)
class OwnVariable:
    variable: Variable
    value: Fraction
    locked: bool
    catalogue: Catalogue | None = None


@dataclass(frozen=True, slots=True)
class ContextValue:
    """An input, which has no formula here, or a value that the task works out."""

    name: str
    value: float | None
    unit: Unit
    formula: str = ""
    label: str = ""
    """The name of a catalogue choice."""


@dataclass(frozen=True, slots=True)
class OwnConstraint:
    name: str
    text: str
    assertion: str
    severity: Severity
    held: bool
    finding: ConstraintFinding | None


@dataclass(frozen=True, slots=True)
class Context:
    """It holds no request, cost, owner or negotiable range, and nothing of another task's constraints."""

    task: str
    title: str
    text: str
    variables: tuple[OwnVariable, ...]
    inputs: tuple[ContextValue, ...]
    formulas: tuple[ContextValue, ...]
    constraints: tuple[OwnConstraint, ...]
    gradients: tuple[Gradient, ...]
    """Those from another task's constraints are bare."""
    tried: tuple[Design, ...]
    refusal: str

    @property
    def unlocked(self) -> tuple[OwnVariable, ...]:
        return tuple(own for own in self.variables if not own.locked)


def context_of(study: Study, graph: TaskGraph, state: RunState, task: str) -> Context:
    node, progress = graph.tasks[task], state.tasks[task]

    def value(name: str, formula: str = "") -> ContextValue:
        unit = study.unit_of(name)
        if name in study.parameters:
            return ContextValue(name, float(study.parameters[name].value), unit)
        if name in study.variables:
            label = show_value(study, name, state.design[name]) if study.variables[name].labels else ""
            return ContextValue(name, float(state.design[name]), unit, label=label)
        return ContextValue(name, state.outputs.get(name), unit, formula)

    def formula(name: str) -> str:
        if unknown := study.unknowns.get(name):
            return f"the root of {unknown.equation}"
        return study.derived[name].formula if name in study.derived else ""

    def constraint(name: str) -> OwnConstraint:
        entry, finding = study.constraints[name], state.findings.get(name)
        # An error's message may quote a formula from upstream.
        finding = finding and replace(finding, message="")
        return OwnConstraint(name, entry.text, entry.assertion, entry.severity, name in state.held, finding)

    variables = [study.variables[name] for name in node.variables]
    return Context(
        task,
        node.title,
        node.text,
        tuple(
            OwnVariable(v, state.design[v.name], v.name in state.locks, study.catalogues.get(v.catalogue))
            for v in variables
        ),
        tuple(map(value, node.inputs)),
        tuple(value(name, formula(name)) for name in node.formulas),
        tuple(constraint(name) for name in node.constraints if not study.constraints[name].waived),
        tuple(g if g.constraint in node.constraints else replace(g, constraint="") for g in progress.gradients),
        progress.tried,
        progress.refusal,
    )
