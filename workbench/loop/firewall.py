"""The context firewall: a value that holds all that a task may see, and that is all a proposer is given."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby

from workbench.formulas.quantity import Unit
from workbench.loop.graph import TaskGraph
from workbench.loop.reference import ReferenceData, assertion_of, definition_of, reference_data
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
    catalogue: Catalogue | None = None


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
    reference: ReferenceData
    remedies: tuple[tuple[Gradient, ...], ...]
    """For each failure, the gradients of which any one mends it. Those from another task's constraints are bare."""
    tried: tuple[Design, ...]
    refusal: str

    @property
    def gradients(self) -> tuple[Gradient, ...]:
        return tuple(gradient for ways in self.remedies for gradient in ways)

    @property
    def unlocked(self) -> tuple[OwnVariable, ...]:
        return tuple(own for own in self.variables if not own.locked)


def context_of(study: Study, graph: TaskGraph, state: RunState, task: str) -> Context:
    node, progress = graph.tasks[task], state.tasks[task]
    seen = dict.fromkeys((*node.variables, *node.inputs))

    def value(name: str, formula: str = "") -> ContextValue:
        unit = study.unit_of(name)
        if name in study.parameters:
            return ContextValue(name, float(study.parameters[name].value), unit)
        if variable := study.variables.get(name):
            label = show_value(study, name, state.design[name]) if variable.labels else ""
            catalogue = study.catalogues.get(variable.catalogue)
            return ContextValue(name, float(state.design[name]), unit, label=label, catalogue=catalogue)
        return ContextValue(name, state.outputs.get(name), unit, formula)

    def constraint(name: str) -> OwnConstraint:
        entry, finding = study.constraints[name], state.findings.get(name)
        if finding:
            # An error's message may quote a formula from upstream, and a deviation may name a value there.
            deviations = tuple((each if each in seen else "", by) for each, by in finding.scenario.deviations)
            finding = replace(finding, message="", scenario=replace(finding.scenario, deviations=deviations))
        return OwnConstraint(name, entry.text, assertion_of(study, name), entry.severity, name in state.held, finding)

    def own(gradient: Gradient) -> Gradient:
        return gradient if gradient.constraint in node.constraints else replace(gradient, constraint="")

    constraints = [name for name in node.constraints if not study.constraints[name].waived]
    remedies = groupby(progress.gradients, lambda gradient: (gradient.constraint, gradient.joint))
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
        tuple(value(name, definition_of(study, name)) for name in node.formulas),
        tuple(map(constraint, constraints)),
        reference_data(study, seen, node.formulas, constraints),
        tuple(tuple(map(own, ways)) for _, ways in remedies),
        progress.tried,
        progress.refusal,
    )
