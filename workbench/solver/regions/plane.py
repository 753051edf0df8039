"""What a plot looks at: one or two axes, the values of everything else, and the constraints shown."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from workbench.formulas.floats.arrays import Array
from workbench.solver.regions.field import Field
from workbench.solver.regions.space import free_parameters
from workbench.study.model import Study, Variable


@dataclass(frozen=True, slots=True)
class PlotAxis:
    """The stretch of a variable that is in view, in its declared unit. It may reach past the variable's range."""

    variable: Variable
    low: float
    high: float
    log: bool = False

    @classmethod
    def whole(cls, variable: Variable, log: bool = False) -> PlotAxis:
        low, high = float(variable.low), float(variable.high)
        log = log and can_be_log(variable)
        if log:
            low = low if low > 0 else high / 1e4
        if low == high or variable.discrete:
            count = len(variable.choices) or high - low + 1
            reach = (high - low) / (count - 1) / 2 if low < high else abs(low) / 10 or 0.5
            low, high = max(low - reach, low * 0.8) if log else low - reach, high + reach
        return cls(variable, low, high, log)

    @property
    def name(self) -> str:
        return self.variable.name

    def share(self, values: Any) -> Any:
        """Where values lie: 0 at `low` and 1 at `high`."""
        if self.log:
            return np.log(np.maximum(values, 1e-300) / self.low) / math.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def at(self, shares: Any) -> Any:
        if self.log:
            return self.low * (self.high / self.low) ** shares
        return self.low + (self.high - self.low) * shares

    def between(self, first: float, last: float) -> PlotAxis:
        """The part between two shares."""
        return replace(self, low=float(self.at(first)), high=float(self.at(last)))

    def samples(self, count: int) -> Array:
        """Evenly spaced values in view and within the variable's range."""
        low, high = float(self.variable.low), float(self.variable.high)
        first, last = np.clip(self.share(np.array([low, high])), 0, 1)
        if self.variable.labels or low == high:
            return np.asarray(self.at(np.linspace(0, 1, count)))
        return np.asarray(np.clip(self.at(np.linspace(first, last, count)), low, high))

    def cells(self, most: int) -> tuple[Array, Array]:
        """The ends of cells that cover the allowed values in view. A stock size is a cell of no width."""
        variable = self.variable
        low, high = max(self.low, float(variable.low)), min(self.high, float(variable.high))
        if variable.choices or low >= high:
            allowed = np.array([float(choice) for choice in variable.choices or (variable.low,)])
            allowed = allowed[(allowed >= low) & (allowed <= high)]
            return allowed, allowed
        if variable.integer and high - low < most:
            allowed = np.arange(math.ceil(low), math.floor(high) + 1, dtype=np.float64)
            return allowed, allowed
        edges = self.samples(most + 1)
        return edges[:-1], edges[1:]


def can_be_log(variable: Variable) -> bool:
    return variable.low >= 0 and variable.high > 0 and not variable.labels


class PlottedStudy:
    """A study with its constraints sorted by how they bear on the axes. Compiled once for any number of views.

    `freed` are the parameters that an axis or a slider varies.
    """

    kept_by_workers = True

    def __init__(
        self,
        study: Study,
        axes: tuple[str, ...],
        freed: frozenset[str],
        only: tuple[str, ...] | None = None,
        advisory: bool = False,
    ) -> None:
        self.original = study
        self.axes = axes
        self._choices = (axes, freed, only, advisory)
        self.study = free_parameters(study, sorted(freed.union(axes)))
        self.wanted = study.blocking if only is None else tuple(name for name in only if name in study.constraints)
        advised = tuple(name for name, each in study.constraints.items() if each.severity == "advisory") * advisory
        self.advised = PlottedStudy(study, axes, freed, advised) if advised and only is None else None
        """The advisory constraints, if they are drawn beside the others."""

    def __reduce__(self) -> tuple[type[PlottedStudy], tuple[object, ...]]:
        return PlottedStudy, (self.original, *self._choices)

    def same_as(self, other: PlottedStudy) -> bool:
        return self.original is other.original and self._choices == other._choices

    @cached_property
    def simulated(self) -> tuple[str, ...]:
        """Constraints that only an outside tool can settle. While there are any, nothing is proved feasible."""
        return tuple(name for name in self.wanted if self.study.needs_simulator(name))

    @cached_property
    def drawn(self) -> Field:
        """The constraints that read an axis."""
        names = [name for name in self._computed if not set(self.axes).isdisjoint(self.study.reads(name))]
        return Field(self.study, names)

    @cached_property
    def level(self) -> Field:
        """The others, which are the same all over a slice."""
        drawn = set(self.drawn.constraints)
        return Field(self.study, [name for name in self._computed if name not in drawn])

    @cached_property
    def whole(self) -> Field:
        return Field(self.study, self._computed)

    @cached_property
    def _computed(self) -> tuple[str, ...]:
        return tuple(name for name in self.wanted if name not in self.simulated)


@dataclass(frozen=True, slots=True)
class Plane:
    """A slice holds every other variable at its value. A projection lets them take any value in their ranges."""

    subject: PlottedStudy
    axes: tuple[PlotAxis, ...]
    values: Mapping[str, Fraction]
    projected: bool = False

    def same_content(self, other: Plane) -> bool:
        """Whether two planes differ at most in the stretch of their axes."""
        if self.subject is not other.subject or self.projected != other.projected:
            return False
        free = {*self.subject.axes, *(self.subject.original.variables if self.projected else ())}
        return all(value == other.values[name] for name, value in self.values.items() if name not in free)

    def hidden(self, field: Field) -> tuple[str, ...]:
        """The variables that a projection is free to choose."""
        free = self.subject.original.variables if self.projected else ()
        return tuple(name for name in field.names if name in free and name not in self.subject.axes)

    def floats(self, field: Field) -> dict[str, Any]:
        return {name: float(self.values[name]) for name in field.names}
