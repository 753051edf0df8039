"""Some of a study's constraints, compiled for sampling on arrays and for proving on boxes."""

from __future__ import annotations

import itertools
import math
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.formulas import tree
from workbench.formulas.floats.arrays import Array, evaluate, to_si
from workbench.formulas.tree import Expression
from workbench.solver.regions.boxes import ALL_HOLD, NONE_HOLDS, UNKNOWN, BoxClassifier
from workbench.solver.regions.space import deviation, spread_tolerances, trim
from workbench.study.model import Study
from workbench.study.problem import flatten
from workbench.study.sampling import Sampler

States = NDArray[np.int8]

_PROBES = 12
_MOST_CORNERS = 8
_BATCH_VALUES = 400_000
_TINY = float(np.finfo(np.float64).tiny)


class Field:
    """`names` are the variables that the constraints read; `spread` has those and then one for each tolerance."""

    def __init__(self, study: Study, constraints: Iterable[str]) -> None:
        self.study = trim(study, constraints)
        self.constraints = tuple(self.study.constraints)
        self.names = tuple(self.study.variables)
        self.spread = spread_tolerances(self.study)
        deviations = [self.spread.variables[deviation(name)] for name in self.study.tolerances]
        self.deviation_lows = np.array([outward(v.low, v.high)[0] for v in deviations])
        self.deviation_highs = np.array([outward(v.low, v.high)[1] for v in deviations])
        problem = flatten(self.spread)
        self._sampler = Sampler(problem)
        self._conditions: dict[str, list[Expression]] = defaultdict(list)
        self.equalities: set[str] = set()
        for condition in problem.conditions:
            whole = condition.expression
            for part in whole.parts if isinstance(whole, tree.And) else (whole,):
                self._conditions[condition.constraint] += (sides := _sides_of(part))
                if sides[1:]:
                    self.equalities.add(condition.constraint)
        self._sizes: dict[int, float] = {}
        self._proving = threading.Lock()
        columns = self.spread.variables.values()
        shares = np.random.default_rng(0).random((len(columns), _PROBES))
        self._probes = [float(v.low) + float(v.high - v.low) * row for v, row in zip(columns, shares, strict=True)]
        self.rooms_at(self._probes)

    def rooms_at(self, columns: Iterable[Any]) -> dict[str, Array]:
        """Each constraint's room in its worst case, given an array for each variable of `spread`.

        Room is positive where it holds and NaN where undefined. Unlike `arrays.slack` it is divided by a constant,
        so it keeps its slope against a limit of zero, which contours and the window's search depend on.
        """
        return {name: reduce(np.minimum, parts) for name, parts in self.parts_at(columns).items()}

    def parts_at(self, columns: Iterable[Any]) -> dict[str, list[Array]]:
        """The same for each case and each side of an `and` or an equality apart, since their least has kinks."""
        values = {n: to_si(c, v.unit) for (n, v), c in zip(self.spread.variables.items(), columns, strict=True)}
        self._sampler.fill(values)
        with np.errstate(all="ignore"):
            return {
                name: [self._room(condition, values) for condition in conditions]
                for name, conditions in self._conditions.items()
            }

    def parts(self, values: Mapping[str, Any]) -> dict[str, list[Array]]:
        """The same over `names`, taking the worst of the tolerances' telling corners."""
        columns = [np.asarray(values[name], dtype=np.float64) for name in self.names]
        if not len(self.deviation_lows):
            return self.parts_at(columns)
        depth = max((column.ndim for column in columns), default=0)
        stacked = [corner.reshape(-1, *[1] * depth) for corner in self.corners.T]
        return {
            name: [room.min(axis=0) if np.ndim(room) > depth else room for room in rooms]
            for name, rooms in self.parts_at([*columns, *stacked]).items()
        }

    def rooms(self, values: Mapping[str, Any]) -> dict[str, Array]:
        return {name: reduce(np.minimum, parts) for name, parts in self.parts(values).items()}

    def least_room(self, values: Mapping[str, Any]) -> Array:
        least: Array = reduce(np.minimum, self.rooms(values).values(), np.asarray(np.inf))
        return np.where(np.isnan(least), -np.inf, least)

    @cached_property
    def corners(self) -> Array:
        """A few corners of the tolerance box, one a row, among which each constraint is likely to meet its worst."""
        count = len(self.deviation_lows)
        signs = np.array(list(itertools.product((-1, 1), repeat=count))) if count <= 2 else self._worst_signs()
        # Just inside the box, so that a corner is a deviation that the study really demands.
        reach = (self.deviation_highs - self.deviation_lows) / 2 * (1 - 1e-9)
        return np.asarray((self.deviation_highs + self.deviation_lows) / 2 + signs * reach)

    def classify(self, lows: Array, highs: Array) -> States:
        """Prove boxes over `names` to hold throughout, or nowhere."""
        states = self.classify_spread(*self.widen(lows, highs))
        for corner in self.corners if len(self.deviation_lows) else ():
            # One deviation that fails throughout a box rules it out.
            open_ = np.flatnonzero(states == UNKNOWN)
            fixed = np.broadcast_to(corner, (len(open_), len(corner)))
            at_corner = self.classify_spread(np.hstack([lows[open_], fixed]), np.hstack([highs[open_], fixed]))
            states[open_[at_corner == NONE_HOLDS]] = NONE_HOLDS
        return states

    def classify_spread(self, lows: Array, highs: Array) -> States:
        states = np.full(len(lows), ALL_HOLD, dtype=np.int8)
        for start in range(0, len(lows) if self.constraints else 0, self.batch):
            part = slice(start, start + self.batch)
            with self._proving:
                states[part] = self._classifier.classify(lows[part], highs[part])
        return states

    def contract(self, lows: Array, highs: Array, turn: int = 0) -> tuple[Array, Array, NDArray[np.bool_]]:
        """Shrink boxes over `names` without losing a design, and say which still hold anything.

        Any one corner of the tolerances gives necessary conditions, and each turn takes the next.
        """
        fixed = np.tile(self.corners[turn % len(self.corners)], (len(lows), 1))
        with self._proving:
            lows, highs, alive = self._classifier.contract(np.hstack([lows, fixed]), np.hstack([highs, fixed]))
        return lows[:, : len(self.names)], highs[:, : len(self.names)], alive

    @cached_property
    def batch(self) -> int:
        """How many boxes to prove at once, so that a large study neither fills memory nor ignores a cancel."""
        return max(16, _BATCH_VALUES // (len(self.names) + len(self._sampler) + len(self.constraints) + 1))

    @cached_property
    def _classifier(self) -> BoxClassifier:
        return BoxClassifier(self.spread)

    def widen(self, lows: Array, highs: Array) -> tuple[Array, Array]:
        """Boxes over `names` as boxes over `spread`, with every deviation."""
        rows = (len(lows), 1)
        return (
            np.hstack([lows, np.tile(self.deviation_lows, rows)]),
            np.hstack([highs, np.tile(self.deviation_highs, rows)]),
        )

    def _worst_signs(self) -> Array:
        """Move each deviation in turn at the probes, then merge the constraints' worst directions where they agree."""
        count = len(self.deviation_lows)
        steps = np.vstack([np.zeros(count), np.diag(self.deviation_highs - self.deviation_lows) / 100])
        deviations = (self.deviation_lows + self.deviation_highs) / 2 + steps
        rooms = self.rooms_at([*self._probes[: len(self.names)], *(column[:, None] for column in deviations.T)])
        wanted: dict[tuple[float, ...], int] = defaultdict(int)
        for room in rooms.values():
            table = np.broadcast_to(room, (count + 1, _PROBES))
            with np.errstate(invalid="ignore"):
                for signs in np.nan_to_num(np.sign(table[0] - table[1:])).T:
                    wanted[tuple(signs)] += 1
        merged: list[Array] = []
        for signs in map(np.array, sorted(wanted, key=lambda signs: -wanted[signs])):
            match = next((corner for corner in merged if (corner * signs >= 0).all()), None)
            if match is not None:
                match[signs != 0] = signs[signs != 0]
            elif len(merged) < _MOST_CORNERS:
                merged.append(signs)
        return np.array(merged)

    def _room(self, node: Expression, values: Mapping[str, Array]) -> Any:
        if isinstance(node, tree.Not):
            return -self._room(node.operand, values)
        if isinstance(node, tree.And | tree.Or):
            sign = 1 if isinstance(node, tree.Or) else -1
            parts = [sign * self._room(part, values) for part in node.parts]
            best = reduce(np.fmax, parts)
            return sign * np.where(best > 0, best, reduce(np.maximum, parts))
        assert isinstance(node, tree.Compare)
        left, right = evaluate(node.left, values), evaluate(node.right, values)
        if id(node) not in self._sizes:
            self._sizes[id(node)] = _typical_size(left, right)
        if node.tolerance is not None:
            room = evaluate(node.tolerance, values) - np.abs(left - right)
        else:
            room = right - left if node.relation[0] == "<" else left - right
        return room / self._sizes[id(node)] + (_TINY if "=" in node.relation else -_TINY)


def outward(low: Fraction, high: Fraction) -> tuple[float, float]:
    """The closest floats that enclose an exact range."""
    below, above = float(low), float(high)
    return (
        math.nextafter(below, -math.inf) if below > low else below,
        math.nextafter(above, math.inf) if above < high else above,
    )


def _sides_of(node: Expression) -> tuple[Expression, ...]:
    """An equality as two inequalities. Samples miss its thin band, but they do straddle each edge of it."""
    if not isinstance(node, tree.Compare) or node.tolerance is None:
        return (node,)
    upper, lower = (tree.Sum((node.right, node.tolerance), (1, sign)) for sign in (1, -1))
    return tree.Compare("<=", node.left, upper), tree.Compare(">=", node.left, lower)


def _typical_size(left: Array, right: Array) -> float:
    """The size of the limit: of the constant side if there is one, otherwise of the right."""
    for side in sorted((right, left), key=np.size):
        sizes = np.abs(side[np.isfinite(side) & (side != 0)])
        if sizes.size:
            return float(np.median(sizes))
    return 1.0
