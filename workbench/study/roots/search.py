"""Look for roots in floating point. Nothing here is a proof, and a root may be missed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.formulas.floats.arrays import Array, evaluate, to_si
from workbench.study.roots.system import System

MOST_ROOTS = 12

_SAMPLES = 128
_ZOOM = np.linspace(0, 1, 33)
_MOST_ZOOMS = 13
_MOST_STEPS = 60
_PROBES = 500
_CONVERGED = 1e-11
"""A Newton step this short, as a share of the value, leaves an error far below it."""


def candidates(system: System, inputs: Mapping[str, float]) -> list[Array]:
    """Points that seem to be roots for one value of each input, in ascending order."""
    with np.errstate(all="ignore"):
        if len(system.variables) == 1:
            return [np.array([root]) for root in _scan(system, inputs)]
        for count in (24, 400):
            reached = _newton(system, inputs, _starts(system, count))
            if found := _distinct(system, reached.T[np.isfinite(reached).all(axis=0)]):
                return found
    return []


def solve_everywhere(system: System, inputs: Mapping[str, Array]) -> list[Array]:
    """One root for each element of inputs that broadcast together, with NaN where none was found."""
    shape = np.broadcast_shapes(*(np.shape(value) for value in inputs.values()))
    flat = {name: np.broadcast_to(v, shape).ravel() if np.ndim(v) else v for name, v in inputs.items()}
    flat, copies = _distinct_inputs(flat, int(np.prod(shape)))
    roots = np.full((len(system.variables), copies.max(initial=-1) + 1), np.nan)
    open_ = np.arange(roots.shape[1])

    def from_(point: Array, elements: Any) -> Array:
        return _newton(system, _at(flat, elements), np.repeat(point[:, None], len(elements), axis=1))

    with np.errstate(all="ignore"):
        for start in _starts(system, 3 if len(system.variables) == 1 else 5).T:
            # A root found for one element is the best start for the others.
            for point in (start, None):
                if point is None and 0 < len(open_) < roots.shape[1]:
                    point = np.nanmedian(roots, axis=1)
                if point is None or not len(open_):
                    continue
                # Giving up takes far longer than converging, so a further start is first tried on a sample.
                if 4 * _PROBES < len(open_) < roots.shape[1]:
                    sample = np.random.default_rng(0).choice(open_, _PROBES, replace=False)
                    if np.isnan(from_(point, sample)).all():
                        continue
                roots[:, open_] = from_(point, open_)
                open_ = open_[np.isnan(roots[0, open_])]
    return [root[copies].reshape(shape) for root in roots]


def _distinct_inputs(inputs: dict[str, Any], count: int) -> tuple[dict[str, Any], Any]:
    """Each combination once, and every element's place among them. Whole numbers and choices repeat across a plot."""
    columns = [value for value in inputs.values() if np.ndim(value)]
    if count <= _PROBES or not columns:
        return inputs, np.arange(count)
    order = np.lexsort(columns)
    first = np.concatenate([[True], np.any([column[order][1:] != column[order][:-1] for column in columns], axis=0)])
    places = np.empty(count, int)
    places[order] = np.cumsum(first) - 1
    return _at(inputs, order[first]), places


def _residuals(system: System, inputs: Mapping[str, Any], points: Array) -> Array:
    """The first axis of `points` runs over the variables, and that of the result over the equations."""
    values = {**inputs, **{variable.name: row for variable, row in zip(system.variables, points, strict=True)}}
    for name, expression in system.definitions.items():
        values[name] = evaluate(expression, values)
    return np.stack([np.broadcast_to(evaluate(each, values), points.shape[1:]) for each in system.residuals])


def _ranges(system: System) -> tuple[Array, Array]:
    ends = np.array([to_si([float(each.low), float(each.high)], each.unit) for each in system.variables])
    return ends[:, :1], ends[:, 1:]


def _at(inputs: Mapping[str, Any], elements: Any) -> dict[str, Any]:
    return {name: value[elements] if np.ndim(value) else value for name, value in inputs.items()}


def _starts(system: System, count: int) -> Array:
    """Near the middle first. Ranges of one sign are covered in proportion, since they often span decades."""
    low, high = _ranges(system)
    shares = np.random.default_rng(0).random((len(low), count))
    # The very middle is often a point of symmetry, where the slopes vanish.
    shares[:, 0] = 0.5 + (shares[:, 0] - 0.3) / 20
    if len(low) == 1:
        shares[0, 1:3] = 0.02, 0.98
    return np.where(low * high > 0, low * (high / low) ** shares, low + (high - low) * shares)


def _scan(system: System, inputs: Mapping[str, float]) -> list[float]:
    """Sample the range, and look closer wherever the residual changes sign, dips toward zero or becomes undefined."""
    low, high = (float(end[0, 0]) for end in _ranges(system))
    grids = [np.linspace(low, high, _SAMPLES + 1)]
    for sign, near, far in ((1, low, high), (-1, -high, -low)):
        if far > 0:
            grids.append(sign * np.geomspace(near if near > 0 else far * 1e-12, far, _SAMPLES)[1:-1])
    rows, found = np.unique(np.concatenate(grids))[None, :], []
    for zoom in range(_MOST_ZOOMS):
        values = _residuals(system, inputs, rows[None])[0]
        found += rows[values == 0].tolist()[:MOST_ROOTS]
        left, right, at_left, at_right = rows[:, :-1], rows[:, 1:], values[:, :-1], values[:, 1:]
        crossing = np.sign(at_left) * np.sign(at_right) < 0
        narrow = (right - left <= 1e-8 * np.abs(left)) | (zoom + 1 == _MOST_ZOOMS)
        secants = left + (right - left) * np.nan_to_num(at_left / (at_left - at_right), nan=0.5)
        found += secants[crossing & narrow].tolist()
        closer = (crossing & ~narrow) | ((np.isnan(at_left) != np.isnan(at_right)) & (right - left > 1e-15 * abs(left)))
        sizes = np.abs(values)
        least, most = np.minimum(sizes[:, :-2], sizes[:, 2:]), np.maximum(sizes[:, :-2], sizes[:, 2:])
        dip = (sizes[:, 1:-1] > 0) & (sizes[:, 1:-1] <= least) & (2 * sizes[:, 1:-1] < most)
        dip &= ~crossing[:, :-1] & ~crossing[:, 1:]
        found += rows[:, 1:-1][dip & narrow[:, 1:]].tolist()
        dip &= ~narrow[:, 1:]
        lows = np.concatenate([left[closer], rows[:, :-2][dip]])[: 4 * MOST_ROOTS]
        highs = np.concatenate([right[closer], rows[:, 2:][dip]])[: 4 * MOST_ROOTS]
        if not len(lows):
            break
        rows = lows[:, None] + (highs - lows)[:, None] * _ZOOM
        rows[:, -1] = highs
    # Rounding can put a root that lies exactly on an end of the range just outside it.
    ends = np.array([low, high])
    at_ends, inside = _residuals(system, inputs, np.array([[ends, ends + (ends[::-1] - ends) * 1e-12]]))[0]
    found += ends[np.abs(at_ends) <= np.abs(inside - at_ends)].tolist()
    return [float(root[0]) for root in _distinct(system, np.array(found)[:, None])]


def _distinct(system: System, points: Array) -> list[Array]:
    low, high = (ends[:, 0] for ends in _ranges(system))
    floor = np.where(low * high > 0, 0, 1e-15 * (high - low))
    kept: list[Array] = []
    for point in sorted(points, key=lambda point: [float(f"{value:.7g}") for value in point]):
        if not any((np.abs(point - other) <= 1e-8 * np.abs(other) + floor).all() for other in kept):
            kept.append(point)
    return kept[: 4 * MOST_ROOTS]


def _newton(system: System, inputs: Mapping[str, Any], starts: Array) -> Array:
    """Damped Newton steps from each column, kept within the ranges. NaN for those that do not converge.

    A step is accepted if the next one, by the same Jacobian, is shorter. That test ignores the equations' scales.
    """
    (low, high), (size, count) = _ranges(system), starts.shape
    floor = np.where(low * high > 0, 0, 1e-5 * (high - low))
    roots, active = np.full(starts.shape, np.nan), np.arange(count)
    base, trial, step = starts, starts, np.full(starts.shape, np.inf)
    inverse, damping = np.zeros((size, size, count)), np.ones(count)
    for _ in range(_MOST_STEPS):
        scale = np.abs(trial) + floor
        shift = np.where(trial + 1e-7 * scale > high, -1e-7, 1e-7) * scale
        probes = trial[:, None] + np.eye(size, size + 1, 1)[:, :, None] * shift[:, None]
        values = _residuals(system, _at(inputs, active), probes)
        by_old = (np.abs(np.einsum("ijk,jk->ik", inverse, values[:, 0])) / scale).max(axis=0)
        fresh = _inverted((values[:, 1:] - values[:, :1]) / shift[None])
        proposed = -np.einsum("ijk,jk->ik", fresh, values[:, 0])
        better = (by_old < (np.abs(step) / scale).max(axis=0)) & np.isfinite(proposed).all(axis=0)
        base, step = np.where(better, trial, base), np.where(better, proposed, step)
        inverse, damping = np.where(better, fresh, inverse), np.where(better, np.minimum(4 * damping, 1), damping / 4)
        done = better & (np.abs(step) <= _CONVERGED * scale).all(axis=0)
        trial = np.clip(base + damping * step, low, high)
        roots[:, active[done]] = trial[:, done]
        going = ~done & (damping > 1e-6) & np.isfinite(step).all(axis=0) & (trial != base).any(axis=0)
        if not going.all():
            active, inverse, damping = active[going], inverse[..., going], damping[going]
            base, trial, step = base[:, going], trial[:, going], step[:, going]
        if not len(active):
            break
    return roots


def _inverted(jacobians: Array) -> Array:
    """The last axis runs over the matrices. A singular one gives NaN."""
    if len(jacobians) == 1:
        return np.asarray(1 / jacobians)
    if len(jacobians) == 2:
        (a, b), (c, d) = jacobians
        return np.asarray(np.array([[d, -b], [-c, a]]) / np.where(a * d == b * c, np.nan, a * d - b * c))
    stacked = np.moveaxis(jacobians, -1, 0)
    regular = np.isfinite(np.linalg.slogdet(stacked)[1])
    inverses = np.full(stacked.shape, np.nan)
    inverses[regular] = np.linalg.inv(stacked[regular])
    return np.moveaxis(inverses, 0, -1)
