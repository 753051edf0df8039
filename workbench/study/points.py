"""A design in one scenario, as something that formulas can be evaluated at."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction

from workbench.formulas.decimals import show_exact
from workbench.formulas.quantity import Quantity
from workbench.formulas.rigorous import reals, slopes
from workbench.formulas.rigorous.exact import Evaluator, Point, Undefined, Unresolved
from workbench.formulas.tree import Expression, Name, Number
from workbench.study.model import NOMINAL, Simulator, Study
from workbench.study.problem import Flattener, Scenario
from workbench.study.roots.solving import Root, distance, roots_of, value_of
from workbench.study.roots.system import System
from workbench.study.stacks import own_name, spelt_out
from workbench.study.tolerances import deviate

Values = Mapping[str, Fraction | Quantity]
"""A design. A value may also be a quantity in a unit of its own, such as radians for a variable in degrees."""

Measured = Callable[[Simulator, Mapping[str, Quantity]], Mapping[str, Quantity]]
"""Gives an outside tool's outputs for these inputs, or raises MeasurementError."""


_MOST_REMEMBERED = 4000


class MeasurementError(Exception):
    """An outside tool gave no usable result. The message says why."""


class Points:
    """One design of a study in any scenario. Values are worked out when first needed, and kept.

    Where equations have several roots, `branches` says which to take, counted from the lowest, by their first unknown.
    The count is the same in every case, and within a case a deviation takes the root nearest to the undeviated one.
    """

    def __init__(
        self, study: Study, design: Values, measured: Measured | None = None, branches: Mapping[str, int] | None = None
    ) -> None:
        study = self.study = spelt_out(study)
        self.branches = branches or {}
        self.design = design
        self.measured = measured
        self.formulas = study.remembered(_Formulas)
        self._points: dict[Scenario, Point] = {}

    def at(self, scenario: Scenario) -> Point:
        """The design in this scenario, whose deviations are not checked against the tolerances."""
        if scenario not in self._points:
            self._points[scenario] = Point(_Definitions(self, scenario))
        return self._points[scenario]

    def roots(self, unknown: str, scenario: Scenario) -> tuple[Root, ...]:
        """All that were found for the unknown's block."""
        try:
            return self.at(scenario).ask(lambda evaluator: self.formulas.roots(unknown, evaluator))
        except Unresolved:
            return ()

    def stated(self, name: str, case: str) -> Expression:
        """A parameter's or variable's value in a case, before any deviation.

        Raises Undefined if the design has none. A setting with no value for the case takes its nominal one.
        """
        study = self.study
        if case != NOMINAL and name in study.cases[case].values:
            value: Fraction | Quantity = study.cases[case].values[name]
        elif name in study.parameters:
            value = study.parameters[name].quantity
        elif (own := study.settings.get(name, {}).get(case)) and own in self.design:
            value = self.design[own]
        elif name in self.design:
            value = self.design[name]
        elif name in study.variables and study.variables[name].setting in self.design:
            value = self.design[study.variables[name].setting]
        else:
            raise Undefined(f"a value for {name}")
        if isinstance(value, Quantity):
            return Number(value.number, value.unit)
        return Number(Fraction(value), study.variables[name].unit)


class _Formulas:
    """A study's formulas with the tolerance of each equality written out."""

    def __init__(self, study: Study) -> None:
        self._flattener = Flattener(study)
        self._conditions: dict[str, Expression] = {}
        self._roots: dict[tuple[object, ...], tuple[Root, ...]] = {}
        self.definitions = self._flattener.definitions
        self.unknowns: Mapping[str, tuple[System, int]] = self._flattener.unknowns

    def condition(self, constraint: str) -> Expression:
        if constraint not in self._conditions:
            self._conditions[constraint] = self._flattener.condition(constraint, Scenario())
        return self._conditions[constraint]

    def value(self, expression: Expression) -> Expression:
        return self._flattener.value(expression, Scenario())

    def roots(self, unknown: str, evaluator: Evaluator) -> tuple[Root, ...]:
        """Remembered by the inputs' values, since most moves of a design leave most equations as they were."""
        system, inputs = self.unknowns[unknown][0], {}
        for name in system.inputs:
            with suppress(Undefined):
                inputs[name] = evaluator.value(Name(name))
        exact = [reals.to_fraction(value) if type(value) is type(reals.ZERO) else None for value in inputs.values()]
        key = (system, *inputs, *exact, *map(slopes.bounds_of, inputs.values()))
        if (found := self._roots.get(key)) is None:
            if len(self._roots) > _MOST_REMEMBERED:
                self._roots.clear()
            found = self._roots[key] = roots_of(system, inputs)
        return found


class _Definitions:
    def __init__(self, points: Points, scenario: Scenario) -> None:
        self._points, self._study, self._case = points, points.study, scenario.case
        self._deviations = dict(scenario.deviations)
        self._outputs: dict[str, Mapping[str, Quantity] | MeasurementError] = {}

    def inputs(self, name: str) -> tuple[str, ...]:
        return self._study.inputs_of(name)

    def definition(self, name: str, evaluator: Evaluator) -> Expression | reals.Real:
        if name in self._study.derived:
            return self._points.formulas.definitions[name]
        if name in self._study.unknowns:
            found = self._root(name, evaluator)[self._points.formulas.unknowns[name][1]]
            return found if isinstance(found, Number) else value_of(found)
        if name in self._study.simulated:
            return self._simulated(name, evaluator)
        stated = self._points.stated(name, self._case)
        return deviate(self._study, name, stated, self._deviations[name]) if name in self._deviations else stated

    def _root(self, name: str, evaluator: Evaluator) -> Root:
        points, block = self._points, self._study.blocks[name]
        if not (roots := points.formulas.roots(name, evaluator)):
            for read in block.inputs:
                evaluator.value(Name(read))
            unknown = self._study.unknowns[name]
            span = f"from {show_exact(unknown.low)} to {show_exact(unknown.high, unknown.unit)}"
            case = f" in the case {self._case}" if self._study.cases else ""
            moved = ", at a deviation within the tolerances" if self._deviations else ""
            joint = " together with the equations coupled to it" if block.unknowns[1:] else ""
            raise Undefined(
                f"a value of {own_name(name)} {span} that solves {unknown.equation}{joint}, "
                f"and none was found{case}{moved}"
            )
        undeviated = points.roots(name, Scenario(self._case)) if self._deviations and roots[1:] else ()
        branch, among = points.branches.get(own_name(block.unknowns[0]), 0), undeviated or roots
        taken = among[min(branch, len(among) - 1)]
        return min(roots, key=lambda root: distance(root, taken))

    def _simulated(self, name: str, evaluator: Evaluator) -> Expression:
        tool = self._study.simulated[name]
        if self._points.measured is None:
            raise Undefined(f"a result from the simulator {tool.name}, which has not been run")
        if tool.name not in self._outputs:
            for read, unit in tool.inputs.items():
                if {(own := self._study.unit_of(read)).flavour, unit.flavour} == {"temperature", "difference"}:
                    raise Undefined(
                        f"{read} in {unit.text} for the simulator {tool.name}, but it is in {own.text}: "
                        "one is a temperature and the other a difference"
                    )
            inputs = {
                read: Quantity(reals.to_fraction(reals.from_si(evaluator.value(Name(read)), unit)), unit)
                for read, unit in tool.inputs.items()
            }
            try:
                with evaluator.paused():
                    self._outputs[tool.name] = self._points.measured(tool, inputs)
            except MeasurementError as error:
                self._outputs[tool.name] = error
        outputs = self._outputs[tool.name]
        if isinstance(outputs, MeasurementError):
            raise Undefined(f"a result from the simulator {tool.name}: {str(outputs).rstrip('.')}")
        if name not in outputs or outputs[name].unit.dimension != tool.outputs[name].unit.dimension:
            raise Undefined(f"{name}, which the simulator {tool.name} did not give in its unit")
        return Number(outputs[name].number, outputs[name].unit)
