"""A study's graph, which grows as constraints and scenarios are asked about."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from workbench.formulas.quantity import ONE
from workbench.formulas.tree import Expression, Name
from workbench.solver.terms.graph import Graph
from workbench.solver.terms.linear_rows import StudyRows
from workbench.solver.terms.lowering import Lowering
from workbench.study.model import Derived, Study
from workbench.study.problem import Flattener, Scenario, scenarios_of, solved
from workbench.study.roots.system import System


class CompiledStudy:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.graph = Graph(self._flattener.variables if study.unknowns else study.variables)
        self._roots: dict[str, dict[Scenario, int]] = {}

    @cached_property
    def _flattener(self) -> Flattener:
        return Flattener(self.study)

    @cached_property
    def _lowering(self) -> Lowering:
        return Lowering(self.graph, self._flattener.definitions)

    @cached_property
    def rows(self) -> StudyRows:
        return StudyRows(self.study, self._flattener)

    def roots(self, constraint: str) -> Mapping[Scenario, int]:
        """The condition of a constraint in each of its cases, and in each scenario learnt since."""
        if constraint not in self._roots:
            scenarios = scenarios_of(self.study, constraint)
            self._roots[constraint] = {scenario: self._lower(constraint, scenario) for scenario in scenarios}
        return self._roots[constraint]

    def learn(self, constraint: str, scenario: Scenario) -> bool:
        """Demand a constraint at deviations at which the assertion engine saw it fail. False if it already is."""
        if scenario in self.roots(constraint):
            return False
        self._roots[constraint][scenario] = self._lower(constraint, scenario)
        return True

    def measure(self, target: str | Derived, sign: int) -> tuple[int, int]:
        """The node of `sign` times the target's number in its unit, and the condition that it is defined."""
        if isinstance(target, str):
            return self._lowering.measure(Name(target), self.study.unit_of(target), sign)
        return self._lowering.measure(self._flattener.value(target.expression, Scenario()), target.unit, sign)

    def value(self, expression: Expression) -> tuple[int, int]:
        """The node of a flattened formula's value in SI units, and the condition that it is defined."""
        return self._lowering.measure(expression, ONE, 1)

    def condition(self, expression: Expression) -> int:
        """The node of a flattened condition."""
        return self._lowering.condition(expression)

    def define(self, name: str, expression: Expression) -> Name:
        self._flattener.definitions[name] = expression
        return Name(name)

    def systems(self) -> list[System]:
        """The equations behind the conditions so far, each after those whose unknowns it reads."""
        every = (system for system, _ in self._flattener.unknowns.values()) if self.study.unknowns else ()
        first: dict[str, System] = {}
        for system in every:
            first.setdefault(system.variables[0].name, system)
        return [system for name, system in first.items() if name in self.graph.named]

    @property
    def equations(self) -> set[int]:
        """The equalities of those systems."""
        guards = [self.value(Name(solved(system)))[1] for system in self.systems()]
        return {node for node in conjuncts(self.graph, guards) if node in self.graph.bands}

    def _lower(self, constraint: str, scenario: Scenario) -> int:
        return self._lowering.condition(self._flattener.condition(constraint, scenario))


def conjuncts(graph: Graph, conditions: Sequence[int]) -> list[int]:
    """The conditions that these join by `all`."""
    waiting = list(conditions)
    for node in waiting:
        waiting += graph.operands[node] if graph.kinds[node] == "all" else ()
    return [node for node in dict.fromkeys(waiting) if graph.kinds[node] != "all"]
