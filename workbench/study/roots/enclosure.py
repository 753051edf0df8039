"""Prove that equations have a root near a guess, for every value of their inputs within given bounds.

Interval Newton: if J encloses the slopes of F over the box X, which holds the point c, and c - J⁻¹ F(c) lies within X,
then F has exactly one root in X. Where the inputs vary, so does the root, with slopes within -J⁻¹ ∂F/∂input.
In one dimension a change of sign also serves, since finite slopes show that F is continuous.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from flint import arb, arb_mat

from workbench.formulas.rigorous import reals, slopes
from workbench.formulas.rigorous.slopes import ANY, Bounds, Encloser, Enclosure, MaybeUndefined
from workbench.study.roots.system import System

_MOST_INFLATIONS = 8
_NONE: Bounds = (0.0, 0.0)


def enclose_root(system: System, inputs: Mapping[str, Enclosure], guess: Sequence[float]) -> list[Enclosure]:
    """Bounds that hold a root within the ranges, whatever the inputs. Raises MaybeUndefined if none is proved.

    An input that is left out counts as undefined.
    """
    try:
        root = _by_newton(system, inputs, guess)
    except MaybeUndefined:
        if len(guess) > 1:
            raise
        root = _by_sign_change(system, inputs, guess[0])
    for variable, found in zip(system.variables, root, strict=True):
        low, high = (slopes.bounds_of(reals.in_si(end, variable.unit)) for end in (variable.low, variable.high))
        if not low[1] <= found.bounds[0] <= found.bounds[1] <= high[0]:
            raise MaybeUndefined
    return root


def _residuals(system: System, inputs: Mapping[str, Enclosure], values: Sequence[Enclosure]) -> list[Enclosure]:
    known = {**inputs, **{variable.name: value for variable, value in zip(system.variables, values, strict=True)}}

    def lookup(name: str) -> Enclosure:
        if name not in known:
            raise MaybeUndefined
        return known[name]

    encloser = Encloser(lookup)
    for name, expression in system.definitions.items():
        try:
            known[name] = encloser.value(expression)
        except MaybeUndefined:
            continue
    return [encloser.value(residual) for residual in system.residuals]


def _over(system: System, inputs: Mapping[str, Enclosure], box: Sequence[Bounds]) -> list[Enclosure]:
    moving = [Enclosure(bounds, {v.name: (1.0, 1.0)}) for v, bounds in zip(system.variables, box, strict=True)]
    return _residuals(system, inputs, moving)


def _at(system: System, inputs: Mapping[str, Enclosure], point: Sequence[float]) -> list[Bounds]:
    fixed = {name: Enclosure(value.bounds) for name, value in inputs.items()}
    return [residual.bounds for residual in _residuals(system, fixed, [Enclosure((x, x)) for x in point])]


def _by_newton(system: System, inputs: Mapping[str, Enclosure], centre: Sequence[float]) -> list[Enclosure]:
    names, at_centre = [variable.name for variable in system.variables], _at(system, inputs, centre)
    box = [(x - 1e-13 * abs(x), x + 1e-13 * abs(x)) for x in centre]
    for _ in range(_MOST_INFLATIONS):
        residuals = _over(system, inputs, box)
        jacobian = [[residual.slopes.get(name, _NONE) for name in names] for residual in residuals]
        root = [slopes.add((x, x), move) for x, move in zip(centre, _moves(jacobian, at_centre), strict=True)]
        if all(outer[0] <= inner[0] and inner[1] <= outer[1] for outer, inner in zip(box, root, strict=True)):
            directions = dict.fromkeys(name for each in residuals for name in each.slopes if name not in names)
            by = {name: _moves(jacobian, [each.slopes.get(name, _NONE) for each in residuals]) for name in directions}
            return [Enclosure(bounds, {name: by[name][i] for name in by}) for i, bounds in enumerate(root)]
        box = [_inflated(min(low, x), max(high, x)) for x, (low, high) in zip(centre, root, strict=True)]
    raise MaybeUndefined


def _inflated(low: float, high: float) -> Bounds:
    room = (high - low) / 4 + 1e-300
    return math.nextafter(low - room, -math.inf), math.nextafter(high + room, math.inf)


def _moves(jacobian: Sequence[Sequence[Bounds]], residuals: Sequence[Bounds]) -> list[Bounds]:
    """Enclose -J⁻¹ r for every matrix and vector within the bounds. Raises MaybeUndefined if J may be singular."""
    if not all(math.isfinite(end) for row in jacobian for bounds in row for end in bounds):
        raise MaybeUndefined
    if len(jacobian) == 1:
        low, high = jacobian[0][0]
        if low <= 0 <= high:
            raise MaybeUndefined
        return [
            slopes.multiply(residuals[0], (math.nextafter(-1 / low, -math.inf), math.nextafter(-1 / high, math.inf)))
        ]
    matrix = arb_mat([[_ball(bounds) for bounds in row] for row in jacobian])
    try:
        moves = matrix.solve(arb_mat([[-_ball(bounds)] for bounds in residuals]), algorithm="precond")
    except ZeroDivisionError:
        raise MaybeUndefined from None
    return [slopes.bounds_of(move) for move in moves.entries()]


def _ball(bounds: Bounds) -> reals.Ball:
    return arb(bounds[0]).union(arb(bounds[1]))


def _by_sign_change(system: System, inputs: Mapping[str, Enclosure], guess: float) -> list[Enclosure]:
    """For a root at which the slope vanishes. Nothing is then known of how it follows the inputs."""
    varying = any(value.slopes for value in inputs.values())
    for power in (-15, -12, -9, *range(-6, 0)) if varying else range(-15, -4):
        reach = 10.0**power * (abs(guess) or 1)
        low, high = guess - reach, guess + reach
        (below,) = _at(system, inputs, [low])
        if below[0] <= 0 <= below[1]:
            continue
        (above,) = _at(system, inputs, [high])
        if (below[1] < 0 < above[0]) or (above[1] < 0 < below[0]):
            (residual,), name = _over(system, inputs, [(low, high)]), system.variables[0].name
            if all(map(math.isfinite, residual.slopes.get(name, ANY))):
                return [Enclosure((low, high), {direction: ANY for direction in residual.slopes if direction != name})]
            break
    raise MaybeUndefined
