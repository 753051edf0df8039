"""A cheap stand-in for the simulators, fitted to the runs so far. It chooses what to try, and judges nothing.

Only the tools' outputs are modelled, by cubic radial basis functions with a linear tail. The formulas around them are
evaluated as they are, so a narrow band or an `or` needs no more runs than a plain limit.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np

from workbench.formulas import tree
from workbench.formulas.decimals import simplest_between
from workbench.formulas.floats.arrays import Array, evaluate, to_si
from workbench.formulas.rigorous import slopes
from workbench.study.assertions import Measured, values_at
from workbench.study.model import Design, Study, Variable
from workbench.study.problem import Flattener, scenarios_of
from workbench.study.sampling import Sampler

Outputs = Mapping[str, Array]
"""Simulated values in SI units, under their names in the flattened problem."""

COST = "§cost"
"""The name of a constraint that always holds, and whose value is to be least."""

_WIDE = 20
"""A positive quantity that varies by this factor is modelled on a logarithmic scale."""
_NEIGHBOURS_PER_AXIS = 6
_FORMULA_WEIGHT = 20.0


@dataclass(frozen=True, slots=True)
class UnitInterval:
    """A variable's range, as the interval from 0 to 1."""

    variable: Variable

    def place(self, value: Fraction) -> float:
        low, high = float(self.variable.low), float(self.variable.high)
        if self._logarithmic:
            return math.log(value / low) / math.log(high / low)
        return float((value - self.variable.low) / (self.variable.high - self.variable.low))

    def numbers(self, places: Array | float) -> Array:
        variable = self.variable
        low, high, share = float(variable.low), float(variable.high), np.clip(places, 0, 1)
        numbers = np.asarray(low * (high / low) ** share if self._logarithmic else low + (high - low) * share)
        if variable.choices:
            choices = np.array(variable.choices, dtype=float)
            return np.asarray(choices[np.searchsorted((choices[1:] + choices[:-1]) / 2, numbers)])
        return np.rint(numbers) if variable.integer else numbers

    def value(self, place: float, leeway: float = 0.0) -> Fraction:
        """The allowed value with the fewest digits near a place."""
        if self.variable.discrete:
            return self.variable.nearest(Fraction(float(self.numbers(place))))
        low, high = (float(self.numbers(place + side * (leeway + 1e-12))) for side in (-1, 1))
        return self.variable.nearest(simplest_between(low, high))

    @property
    def _logarithmic(self) -> bool:
        return 0 < _WIDE * self.variable.low <= self.variable.high


class SurrogateLandscape:
    """Some constraints over the unit cube of the variables that may move. Those that tools read come first."""

    def __init__(self, study: Study, constraints: Sequence[str], fixed: Design, rest: Design) -> None:
        def free(names: Sequence[str]) -> dict[str, Variable]:
            read = (study.variables[variable] for name in names for variable in study.variables_of(name))
            return {each.name: each for each in read if each.name not in fixed and each.low < each.high}

        self._study, self._rest = study, rest
        slow = [name for name in constraints if study.needs_simulator(name)]
        probed = free(slow)
        near = [name for name in constraints if name in slow or not probed.keys().isdisjoint(study.variables_of(name))]
        near += [COST] * (COST in constraints and COST not in near)
        self.axes = tuple(map(UnitInterval, (probed | free(near)).values()))
        self.probed = len(probed)
        flattener = Flattener(study)
        pairs = [(name, scenario) for name in near for scenario in scenarios_of(study, name)]
        problem = flattener.problem(pairs)
        self._conditions = [(each.constraint in slow, each.expression) for each in problem.conditions]
        self._cost = next((each.expression for each in problem.conditions if each.constraint == COST), None)
        self._outputs = {
            flattener.copies(scenario).get(read, read): (read, scenario)
            for name, scenario in pairs
            for read in study.reads(name)
            if read in study.simulated
        }
        self._sampler = Sampler(problem)
        self._scales: dict[int, float] = {}

    def place(self, design: Design) -> Array:
        return np.array([axis.place(design[axis.variable.name]) for axis in self.axes])

    def measure(self, design: Design, known: Measured) -> dict[str, float]:
        """The outputs that the tools gave for a design, with NaN where they gave none."""
        values = {s: values_at(self._study, design, s, known) for s in {s for _, s in self._outputs.values()}}
        return {
            key: math.nan if (value := values[s][name]) is None else float(to_si(value, self._study.unit_of(name)))
            for key, (name, s) in self._outputs.items()
        }

    def fit(self, places: Array, outputs: Outputs, centre: Array) -> Callable[[Array], Outputs]:
        models = {key: _fit(places[:, : self.probed], given, centre[: self.probed]) for key, given in outputs.items()}
        return lambda points: {key: model(points[:, : self.probed]) for key, model in models.items()}

    def calibrate(self, points: Array, outputs: Outputs) -> None:
        """Take the typical room of each comparison at these points as its unit, so that a limit of 0 has one too."""
        values = self._values(points, outputs)
        for node in (node for _, each in self._conditions for node in tree.walk(each)):
            if isinstance(node, tree.Compare):
                rooms = np.abs(np.atleast_1d(evaluate(slopes.room(node), values)))
                rooms = rooms[np.isfinite(rooms) & (rooms > 0)]
                self._scales[id(node)] = float(np.median(rooms)) if rooms.size else 1.0

    def rate(self, points: Array, outputs: Outputs) -> tuple[Array, Array, Array]:
        """The least room in a simulated condition, the number that have none, and a penalty for the other formulas."""
        values = self._values(points, outputs)
        least, unknown, penalty = np.full(len(points), 1.0), np.zeros(len(points)), np.zeros(len(points))
        for simulated, condition in self._conditions:
            room = self._room(condition, values)
            if simulated:
                least, unknown = np.fmin(least, np.maximum(room, -1e3)), unknown + np.isnan(room)
            else:
                penalty = penalty + np.where(np.isnan(room), 10.0, np.clip(-room, 0, 1e6))
        return least, unknown, _FORMULA_WEIGHT * penalty

    def cost(self, points: Array, outputs: Outputs) -> Array:
        """The left side of the constraint `COST`, which a search for the best design adds."""
        assert isinstance(self._cost, tree.Compare)
        return np.broadcast_to(evaluate(self._cost.left, self._values(points, outputs)), len(points))

    def _values(self, points: Array, outputs: Outputs) -> Mapping[str, Array]:
        values: dict[str, Array] = defaultdict(lambda: np.array(np.nan), outputs)
        values |= {name: to_si(float(value), self._study.unit_of(name)) for name, value in self._rest.items()}
        for axis, column in zip(self.axes, points.T, strict=True):
            values[axis.variable.name] = to_si(axis.numbers(column), axis.variable.unit)
        self._sampler.fill(values)
        return values

    def _room(self, node: tree.Expression, values: Mapping[str, Array]) -> Array:
        if isinstance(node, tree.Compare):
            return evaluate(slopes.room(node), values) / self._scales.get(id(node), 1.0)
        if isinstance(node, tree.Not):
            return -self._room(node.operand, values)
        parts = [self._room(part, values) for part in tree.children(node)]
        return np.asarray(reduce(np.minimum if isinstance(node, tree.And) else np.fmax, parts))


def distances(points: Array, others: Array) -> Array:
    return np.asarray(np.linalg.norm(points[:, None, :] - others[None, :, :], axis=2))


def _fit(places: Array, heights: Array, centre: Array) -> Callable[[Array], Array]:
    """Interpolate the samples nearest to the centre. Least squares copes with too few, or with all in one line."""
    order = np.argsort(np.linalg.norm(places - centre, axis=1))
    nearest = order[np.isfinite(heights[order])][: _NEIGHBOURS_PER_AXIS * (len(centre) + 1)]
    if not nearest.size:
        return lambda points: np.full(len(points), np.nan)
    spread = float(np.abs(places[nearest] - centre).max(initial=0.0)) or 1.0
    sites, known = (places[nearest] - centre) / spread, heights[nearest]
    logarithmic = known.min() > 0 and known.max() >= 2 * known.min()
    known = np.log(known) if logarithmic else known

    def basis(points: Array) -> Array:
        return np.hstack([distances(points, sites) ** 3, np.ones((len(points), 1)), points])

    rows = basis(sites)
    tail = rows[:, len(sites) :].T
    system = np.vstack([rows, np.hstack([tail, np.zeros((len(tail), len(tail)))])])
    weights = np.linalg.lstsq(system, np.concatenate([known - known[0], np.zeros(len(tail))]), rcond=None)[0]

    def model(points: Array) -> Array:
        predicted = basis((points - centre) / spread) @ weights + known[0]
        return np.asarray(np.exp(np.clip(predicted, -600, 600)) if logarithmic else predicted)

    return model
