"""Prove that a constraint holds at every allowed point of a box, in every case and at every tolerance."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from workbench.formulas import tree
from workbench.formulas.floats.arrays import Array
from workbench.formulas.tree import Expression
from workbench.solver.regions.boxes import ALL_HOLD, NONE_HOLDS
from workbench.solver.regions.field import Field, outward
from workbench.solver.watch import Clock
from workbench.study.assertions import assess
from workbench.study.model import Study, Variable
from workbench.study.stacks import spelt_out

Ranges = Mapping[str, tuple[Fraction, Fraction]]

_MOST_BOXES = 40_000
_MOST_ROUNDS = 50
_MOST_CORNERS = 8
_CURVED = 2


def holds_throughout(field: Field, ranges: Ranges, clock: Clock) -> bool:
    """True is a proof. False may only mean that none was found."""
    ends = [sorted(set(ranges[name])) for name in field.names]
    varying = {name for name, each in zip(field.names, ends, strict=True) if each[1:]}
    if not varying or (2 ** len(varying) <= _MOST_CORNERS and is_linear(field.study, varying)):
        # Exact, so a range may end on its limit.
        corners = (dict(zip(field.names, corner, strict=True)) for corner in itertools.product(*ends))
        return all(not assess(field.study, corner).unmet for corner in corners)
    own = np.array([outward(*ranges[name]) for name in field.names])
    lows, highs = np.r_[own[:, 0], field.deviation_lows], np.r_[own[:, 1], field.deviation_highs]
    with np.errstate(all="ignore"):
        corners_, effect = likely_worst(field, lows, highs)
        return rooms_in(field, lows, highs, corners_).min() > -1e-12 and _subdivide(field, lows, highs, effect, clock)


def rooms_in(field: Field, lows: Array, highs: Array, shares: Array) -> Array:
    """The room of each part of the field's constraints (the first index) at shares of a box over `field.spread`."""
    points = lows + shares * (highs - lows)
    parts = itertools.chain.from_iterable(field.parts_at(np.moveaxis(points, -1, 0)).values())
    rooms = np.array([np.broadcast_to(part, points.shape[:-1]) for part in parts])
    return np.where(np.isnan(rooms), -1.0, rooms.clip(-1e12, 1e12))


def likely_worst(field: Field, lows: Array, highs: Array) -> tuple[Array, Array]:
    """Shares of the box at which each part may be worst, and how much each dimension moves the room."""
    count = len(lows)
    faces = 0.5 + np.vstack([np.zeros(count), -np.eye(count), np.eye(count)]) / 2
    rooms = rooms_in(field, lows, highs, faces)
    centre, below, above = rooms[:, :1], rooms[:, 1 : count + 1], rooms[:, count + 1 :]
    effect = np.maximum(np.abs(below - centre), np.abs(above - centre)).max(axis=0)
    return np.unique((above < below).astype(np.float64), axis=0), effect


def _subdivide(field: Field, low: Array, high: Array, effect: Array, clock: Clock) -> bool:
    # Interval arithmetic overestimates only through names that occur more than once, so split those first.
    uses = _uses(field.spread)
    repeated = np.array([uses[name] > 1 for name in field.spread.variables])
    worth = (effect + 0.02 * effect.max() + 1e-30) * np.where(repeated, 1, 0.02)
    worth /= np.where(high - low > 1e-14 * np.abs(high), high - low, np.inf)
    variables = list(field.spread.variables.values())
    lows, highs, spent = low[None], high[None], 0
    for _ in range(_MOST_ROUNDS):
        clock.check()
        states = field.classify_spread(lows, highs)
        spent += len(states)
        if (states == ALL_HOLD).all():
            return True
        if (states == NONE_HOLDS).any() or spent > _MOST_BOXES:
            return False
        lows, highs = lows[states != ALL_HOLD], highs[states != ALL_HOLD]
        # Give up at once on a corner that fails in floating point: subdividing would take far longer to show it.
        corners = np.random.default_rng(spent).integers(0, 2, (4, *lows.shape)).astype(np.float64)
        if rooms_in(field, lows, highs, corners).min() < -1e-12:
            return False
        # A pass costs much the same for one box as for a few dozen.
        for _ in range(3 if len(lows) < 16 else 1):
            lows, highs = _halve(lows, highs, worth, variables)
    return False


def _halve(lows: Array, highs: Array, worth: Array, variables: list[Variable]) -> tuple[Array, Array]:
    each, chosen = np.arange(len(lows)), ((highs - lows) * worth).argmax(axis=1)
    upper, lower = lows.copy(), highs.copy()
    upper[each, chosen] = lower[each, chosen] = (lows[each, chosen] + highs[each, chosen]) / 2
    lows, highs = np.vstack([lows, upper]), np.vstack([lower, highs])
    keep = np.ones(len(lows), dtype=bool)
    for index, variable in enumerate(variables):
        if variable.choices:
            below, above = np.array([outward(choice, choice) for choice in variable.choices]).T
            first = np.searchsorted(above, lows[:, index]).clip(max=len(above) - 1)
            last = (np.searchsorted(below, highs[:, index], side="right") - 1).clip(min=0)
            lows[:, index], highs[:, index] = below[first], above[last]
        elif variable.integer:
            lows[:, index], highs[:, index] = np.ceil(lows[:, index]), np.floor(highs[:, index])
        keep &= lows[:, index] <= highs[:, index]
    return lows[keep], highs[keep]


def _uses(study: Study) -> Counter[str]:
    """How often each name occurs in the constraints, with derived names expanded."""
    uses: Counter[str] = Counter()
    formulas = [(None, entry.expression) for entry in study.constraints.values()]
    for owner, expression in [*formulas, *((name, d.expression) for name, d in reversed(list(study.derived.items())))]:
        for node in tree.walk(expression):
            if isinstance(node, tree.Name | tree.Attribute):
                name = node.id if isinstance(node, tree.Name) else node.variable
                uses[name] += 1 if owner is None else min(uses[owner], 2)
    return uses


def is_linear(study: Study, varying: set[str]) -> bool:
    """Whether the constraints are linear inequalities in the varying names. Then a box's corners settle it."""
    study = spelt_out(study)
    degrees = dict.fromkeys(study.unknowns, _CURVED) | dict.fromkeys(varying, 1)
    degrees |= {name: 1 for name in study.settings if not varying.isdisjoint(study.in_cases(name))}
    for name, derived in study.derived.items():
        degrees[name] = _degree(derived.expression, degrees)
    return all(_compares_lines(entry.expression, degrees) for entry in study.constraints.values())


def _compares_lines(node: Expression, degrees: Mapping[str, int]) -> bool:
    if isinstance(node, tree.And):
        return all(_compares_lines(part, degrees) for part in node.parts)
    if not isinstance(node, tree.Compare) or node.relation == "==":
        return False
    return max(_degree(node.left, degrees), _degree(node.right, degrees)) < _CURVED


def _degree(node: Expression, degrees: Mapping[str, int]) -> int:
    if isinstance(node, tree.Name):
        return degrees.get(node.id, 0)
    if isinstance(node, tree.Attribute):
        return _CURVED * degrees.get(node.variable, 0)
    parts = [_degree(child, degrees) for child in tree.children(node)]
    if isinstance(node, tree.Sum | tree.Negate):
        return max(parts)
    if isinstance(node, tree.Product):
        return sum(part if power > 0 else _CURVED * part for part, power in zip(parts, node.powers, strict=True))
    return _CURVED * any(parts)
