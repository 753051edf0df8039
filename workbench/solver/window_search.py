"""Suggest a large box inside the feasible region, in floating point. `window_proof` has the last word.

The box's ends maximise the sum of the logarithms of its widths, by Newton's method on a logarithmic barrier. Each
constraint must hold at some *probes*, points fixed relative to the box, and gains a probe wherever it is found to
fail. The Newton system is sparse and no scaling affects it, so a thousand variables and a sliver are alike to it.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.formulas.arrays import Array
from workbench.solver.regions.field import Field
from workbench.solver.watch import Clock, Stopped
from workbench.study.model import Design, Study

_BARRIERS = (0.5, 0.5, 0.1, 0.02, 0.004, 0.001, 0.0003)
_MORE_ROUNDS = 12
_STEPS_PER_BARRIER = 9
_STEP_LENGTHS = 2.0 ** np.arange(3, -13, -1)
_FIRST_WIDTH = 1e-4
_NUDGE = 1e-4


def rooms_in(field: Field, lows: Array, highs: Array, shares: Array) -> Array:
    """The room of each part of the field's constraints (the first index) at shares of a box over `field.spread`."""
    points = lows + shares * (highs - lows)
    parts = itertools.chain.from_iterable(field.parts_at(np.moveaxis(points, -1, 0)).values())
    rooms = np.array([np.broadcast_to(part, points.shape[:-1]) for part in parts])
    return np.clip(np.nan_to_num(rooms, nan=-1.0), -1e12, 1e12)


def likely_worst(field: Field, lows: Array, highs: Array) -> tuple[Array, Array]:
    """Shares of the box at which each part may be worst, and how much each dimension moves the room."""
    count = len(lows)
    faces = 0.5 + np.vstack([np.zeros(count), -np.eye(count), np.eye(count)]) / 2
    rooms = rooms_in(field, lows, highs, faces)
    centre, below, above = rooms[:, :1], rooms[:, 1 : count + 1], rooms[:, count + 1 :]
    effect = np.maximum(np.abs(below - centre), np.abs(above - centre)).max(axis=0)
    return np.unique((above < below).astype(np.float64), axis=0), effect


class _Probed:
    """One constraint and its probes. A probe that fails is excused by a shift, which is then squeezed out."""

    def __init__(self, field: Field, index: Mapping[str, int]) -> None:
        self.field = field
        self.where = np.array([index[name] for name in field.names], dtype=np.intp)
        count = len(field.spread.variables)
        levels = (0.0, 1.0) if count <= 3 else (0.5,)
        self.probes = np.array(list(itertools.product(levels, repeat=count)))
        self.shifts: Any = np.inf

    def box(self, ends: Array) -> tuple[Array, Array]:
        """The constraint's own box, from ends whose last two indices are low or high, and the variable."""
        own, field = ends[..., self.where], self.field
        if len(field.deviation_lows):
            deviations = np.array([field.deviation_lows, field.deviation_highs])
            own = np.concatenate([own, np.broadcast_to(deviations, (*own.shape[:-1], deviations.shape[1]))], axis=-1)
        return own[..., 0, :], own[..., 1, :]

    def linearise(self, ends: Array) -> tuple[Array, Array]:
        """Each row's shifted room, and its slopes along the constraint's variables' lows and then their highs."""
        lows, highs = self.box(ends)
        count = len(self.where)
        inward = np.where(self.probes[:, :count] < 0.5, _NUDGE, -_NUDGE)
        nudged = np.repeat(self.probes[:, None, :], count + 1, axis=1)
        nudged[:, np.arange(1, count + 1), np.arange(count)] += inward
        rooms = rooms_in(self.field, lows, highs, nudged)
        here, widths = rooms[..., 0], (highs - lows)[:count]
        slopes = (rooms[..., 1:] - here[..., None]) / inward / np.where(widths > 0, widths, np.inf)
        reach = np.abs(slopes * widths).sum(axis=-1) + 1e-12
        left = np.minimum((here + self.shifts) / 2, reach - here)
        self.shifts = np.where(here > 1e-12 * reach, 0.0, left - here)
        shares = self.probes[:, :count]
        return (here + self.shifts).ravel(), np.concatenate([slopes * (1 - shares), slopes * shares], -1).reshape(
            -1, 2 * count
        )

    def barrier(self, candidates: Array) -> Array:
        lows, highs = self.box(candidates)
        rooms = rooms_in(self.field, lows[:, None], highs[:, None], self.probes) + self.shifts[:, None]
        return np.asarray(np.log(rooms).sum(axis=(0, 2)))

    def look_for_trouble(self, ends: Array, random: np.random.Generator) -> bool:
        lows, highs = self.box(ends)
        scattered = random.random((96, len(lows)))
        scattered = np.where(random.random(scattered.shape) < 0.5, scattered.round(), scattered)
        shares = np.vstack([self.probes, scattered])
        if len(lows) > 3:
            shares = np.vstack([shares, likely_worst(self.field, lows, highs)[0]])
        rooms = rooms_in(self.field, lows, highs, shares)
        worst = {int(row.argmin()) for row in rooms if row.min() < 0 or (len(lows) > 3 and len(self.probes) < 12)}
        if new := sorted(index for index in worst if index >= len(self.probes)):
            self.probes, self.shifts = np.vstack([self.probes, shares[new]]), np.inf
        return bool(rooms.min() < 0)


def suggest_box(study: Study, fields: Mapping[str, Field], anchor: Design, free: set[str], clock: Clock) -> Array:
    """The lows and the highs of all variables, as two rows. Those that are not free stay at the anchor."""
    index = {name: position for position, name in enumerate(study.variables)}
    ranges = np.array([[float(v.low), float(v.high)] for v in study.variables.values()]).T
    moving = np.array([name in free for name in index])
    half = _FIRST_WIDTH * (ranges[1] - ranges[0]) * moving / 2
    centre = np.clip([float(anchor[name]) for name in index], ranges[0] + 2 * half, ranges[1] - 2 * half)
    ends = np.array([centre - half, centre + half])
    probed = [_Probed(field, index) for field in fields.values() if not free.isdisjoint(field.names)]
    random = np.random.default_rng(0)
    with contextlib.suppress(Stopped), np.errstate(all="ignore"):
        for turn, weight in enumerate(_BARRIERS + _BARRIERS[-2:-1] * _MORE_ROUNDS if free else ()):
            clock.report("Searching for the largest window")
            trouble = [each.look_for_trouble(ends, random) for each in probed]
            if turn >= len(_BARRIERS) and not any(trouble):
                break
            for _ in range(_STEPS_PER_BARRIER):
                clock.check()
                ends, gain = _newton_step(ends, ranges, moving, probed, weight)
                if gain < 0.1 * weight * len(free) and not any(each.shifts.any() for each in probed):
                    break
    return ends


def _newton_step(ends: Array, ranges: Array, moving: Any, probed: list[_Probed], weight: float) -> tuple[Array, float]:
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    count, free = ends.shape[1], np.flatnonzero(moving)

    def own_rows(ends: Array) -> Array:
        lows, highs = ends[..., 0, free], ends[..., 1, free]
        return np.concatenate([highs - lows, lows - ranges[0, free], ranges[1, free] - highs], axis=-1)

    each = np.arange(len(free))
    rows = [each, each, each + len(free), each + 2 * len(free)]
    columns = [free, free + count, free, free + count]
    slopes = [np.full(len(free), sign) for sign in (-1.0, 1.0, 1.0, -1.0)]
    rooms, total = [own_rows(ends)], 3 * len(free)
    for constraint in probed:
        room, slope = constraint.linearise(ends)
        rows.append(np.repeat(np.arange(total, total + len(room)), slope.shape[1]))
        columns.append(np.tile(np.r_[constraint.where, constraint.where + count], len(room)))
        slopes.append(slope.ravel())
        rooms.append(room)
        total += len(room)
    weights = np.r_[np.ones(len(free)), np.full(total - len(free), weight)]
    # In units of the present widths, with each row relative to its room.
    widths, row, column = np.tile(ends[1] - ends[0], 2), np.concatenate(rows), np.concatenate(columns)
    entries = np.concatenate(slopes) * widths[column] / np.concatenate(rooms)[row]
    matrix = sparse.csr_array((np.nan_to_num(entries, posinf=0, neginf=0), (row, column)), shape=(total, 2 * count))
    curvature = matrix.T @ sparse.diags_array(weights) @ matrix
    curvature += sparse.diags_array(1e-13 * curvature.diagonal() + 1e-12)
    step = np.nan_to_num(spsolve(curvature.tocsc(), matrix.T @ weights) * widths).reshape(2, count)
    candidates = ends + np.r_[0, _STEP_LENGTHS][:, None, None] * step
    scores = np.log(own_rows(candidates)) @ weights[: 3 * len(free)]
    scores = np.nan_to_num(scores + weight * sum(each.barrier(candidates) for each in probed), nan=-np.inf)
    best = int(scores.argmax())
    return candidates[best], float(scores[best] - scores[0])
