"""A design in one scenario, as something that formulas can be evaluated at."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

from workbench.formulas import reals
from workbench.formulas.exact import Evaluator, Point, Undefined
from workbench.formulas.quantity import Quantity
from workbench.formulas.tree import Expression, Name, Number
from workbench.study.model import NOMINAL, Simulator, Study
from workbench.study.problem import Flattener, Scenario, deviate

Values = Mapping[str, Fraction | Quantity]
"""A design. A value may also be a quantity in a unit of its own, such as radians for a variable in degrees."""

Measured = Callable[[Simulator, Mapping[str, Quantity]], Mapping[str, Quantity]]
"""Gives an outside tool's outputs for these inputs, or raises MeasurementError."""


class MeasurementError(Exception):
    """An outside tool gave no usable result. The message says why."""


class Points:
    """One design of a study in any scenario. Values are worked out when first needed, and kept."""

    def __init__(self, study: Study, design: Values, measured: Measured | None = None) -> None:
        self.study = study
        self.design = design
        self.measured = measured
        self.formulas = study.remembered(_Formulas)
        self._points: dict[Scenario, Point] = {}

    def at(self, scenario: Scenario) -> Point:
        if scenario not in self._points:
            self._points[scenario] = Point(_Definitions(self, scenario))
        return self._points[scenario]

    def stated(self, name: str, case: str) -> Expression:
        """A parameter's or variable's value in a case, before any deviation."""
        study = self.study
        if case != NOMINAL and name in study.cases[case].values:
            value: Fraction | Quantity = study.cases[case].values[name]
        elif name in study.parameters:
            value = study.parameters[name].quantity
        elif name in self.design:
            value = self.design[name]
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
        self.definitions = self._flattener.definitions

    def condition(self, constraint: str) -> Expression:
        if constraint not in self._conditions:
            self._conditions[constraint] = self._flattener.condition(constraint, Scenario())
        return self._conditions[constraint]

    def value(self, expression: Expression) -> Expression:
        return self._flattener.value(expression, Scenario())


class _Definitions:
    def __init__(self, points: Points, scenario: Scenario) -> None:
        self._points, self._study, self._case = points, points.study, scenario.case
        self._deviations = dict(scenario.deviations)
        self._outputs: dict[str, Mapping[str, Quantity] | MeasurementError] = {}

    def inputs(self, name: str) -> tuple[str, ...]:
        return self._study.inputs_of(name)

    def definition(self, name: str, evaluator: Evaluator) -> Expression:
        if name in self._study.derived:
            return self._points.formulas.definitions[name]
        if name in self._study.simulated:
            return self._simulated(name, evaluator)
        stated = self._points.stated(name, self._case)
        return deviate(self._study, name, stated, self._deviations[name]) if name in self._deviations else stated

    def _simulated(self, name: str, evaluator: Evaluator) -> Expression:
        tool = self._study.simulated[name]
        if self._points.measured is None:
            raise Undefined(f"a result from the simulator {tool.name}, which has not been run")
        if tool.name not in self._outputs:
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
