"""A study's graph, which grows as constraints and scenarios are asked about."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from workbench.formulas.tree import Name
from workbench.solver.graph import Graph
from workbench.solver.lowering import Lowering
from workbench.study.model import Derived, Study
from workbench.study.problem import Flattener, Scenario, scenarios_of


class Compiled:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.graph = Graph(study.variables)
        self._roots: dict[str, dict[Scenario, int]] = {}

    @cached_property
    def _flattener(self) -> Flattener:
        return Flattener(self.study)

    @cached_property
    def _lowering(self) -> Lowering:
        return Lowering(self.graph, self._flattener.definitions)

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

    def _lower(self, constraint: str, scenario: Scenario) -> int:
        return self._lowering.condition(self._flattener.condition(constraint, scenario))
