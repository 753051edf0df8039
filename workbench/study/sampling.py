"""Evaluate a flattened study on arrays of floats: for drawing, searching and estimates, never for a verdict."""

from __future__ import annotations

from collections.abc import MutableMapping

from workbench.formulas.floats.arrays import Array, evaluate
from workbench.formulas.tree import names_in
from workbench.study.problem import Problem, is_trial
from workbench.study.roots.search import solve_everywhere


class Sampler:
    """Works out the definitions that a problem's conditions need."""

    def __init__(self, problem: Problem) -> None:
        needed = {name for condition in problem.conditions for name in names_in(condition.expression)}
        for name in reversed(list(problem.definitions)):
            if name in needed:
                needed.update(names_in(problem.definitions[name]))
        self._definitions = {n: e for n, e in problem.definitions.items() if n in needed and not is_trial(n)}
        self._unknowns = problem.unknowns

    def __len__(self) -> int:
        return len(self._definitions)

    def fill(self, values: MutableMapping[str, Array]) -> None:
        """Add the definitions to the variables' values, all in SI units. An unknown with no root found is NaN."""
        for name, expression in self._definitions.items():
            if name not in self._unknowns:
                values[name] = evaluate(expression, values)
                continue
            system, position = self._unknowns[name]
            if system.variables[position].name not in values:
                roots = solve_everywhere(system, {read: values[read] for read in system.inputs})
                values.update((variable.name, root) for variable, root in zip(system.variables, roots, strict=True))
            values[name] = values[system.variables[position].name]
