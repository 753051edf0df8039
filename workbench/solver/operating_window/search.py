"""Suggest a large box inside the feasible region, in floating point. `proof` has the last word.

The box's ends maximise the sum of the logarithms of its widths, by Newton's method on a logarithmic barrier. The
Newton system is sparse and no scaling affects it, so it copes with a thousand variables and with a sliver.
"""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from workbench.formulas.floats.arrays import Array
from workbench.solver.operating_window.proof import is_linear
from workbench.solver.operating_window.rows import LinearRows, ProbedRows, Tangents
from workbench.solver.regions.field import Field
from workbench.solver.watch import Clock, TimeUp
from workbench.study.model import Design, Study

_BARRIERS = (0.5, 0.5, 0.1, 0.02, 0.003, 0.0005)
_MORE_ROUNDS = 5
_STEPS_PER_BARRIER = 12
_STEP_LENGTHS = 2.0 ** np.arange(3, -13, -1)
_FIRST_WIDTH = 1e-7


def suggest_box(study: Study, fields: Mapping[str, Field], anchor: Design, free: set[str], clock: Clock) -> Array:
    """The lows and the highs of all variables, as two rows. Those that are not free stay at the anchor."""
    index = {name: position for position, name in enumerate(study.variables)}
    ranges = np.array([[float(v.low), float(v.high)] for v in study.variables.values()]).reshape(-1, 2).T
    moving = np.array([name in free for name in index], dtype=bool)
    spans = (ranges[1] - ranges[0]) * moving
    half = _FIRST_WIDTH * spans / 2
    centre = np.clip([float(anchor[name]) for name in index], ranges[0] + 2 * half, ranges[1] - 2 * half)
    ends = np.array([centre - half, centre + half])
    linear, probed = [], []
    for field in fields.values():
        if varying := free.intersection(field.names):
            if not field.study.tolerances and is_linear(field.study, varying):
                linear.append(field)
            else:
                probed.append(ProbedRows(field, index))
    groups: list[LinearRows | ProbedRows] = [*probed, *([LinearRows(linear, index, centre, spans)] if linear else [])]
    random = np.random.default_rng(0)
    stuck = 0
    with contextlib.suppress(TimeUp), np.errstate(all="ignore"):
        for turn, weight in enumerate(_BARRIERS + _BARRIERS[-1:] * _MORE_ROUNDS if free else ()):
            clock.report("Searching for the largest window")
            trouble = [each.look_for_trouble(ends, random) for each in probed]
            if turn >= len(_BARRIERS) and not any(trouble):
                break
            for _ in range(_STEPS_PER_BARRIER):
                clock.check()
                ends, gain = _newton_step(ends, ranges, moving, groups, weight)
                excused = any(np.any(group.shifts) for group in groups)
                if gain < 0.1 * weight * len(free) ** 0.5 and not excused:
                    break
            # A step function gives no slope to follow. The proof's retreat and growth deal with that.
            stuck = stuck + 1 if excused else 0
            if stuck > 1 + len(free) // 20:
                break
    return ends


def _newton_step(
    ends: Array, ranges: Array, moving: Any, groups: Sequence[LinearRows | ProbedRows], weight: float
) -> tuple[Array, float]:
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    count, free = ends.shape[1], np.flatnonzero(moving)

    def own_rooms(ends: Array) -> Array:
        """The widths, which are the objective, and the room to each end of the variables' ranges."""
        lows, highs = ends[..., 0, free], ends[..., 1, free]
        return np.concatenate([highs - lows, lows - ranges[0, free], ranges[1, free] - highs], axis=-1)

    own = Tangents(
        own_rooms(ends),
        np.r_[: len(free), : 3 * len(free)],
        np.r_[free, free + count, free, free + count],
        np.repeat([-1.0, 1.0, 1.0, -1.0], len(free)),
    )
    tangents = [own, *(group.linearise(ends) for group in groups)]
    starts = np.cumsum([0, *(len(each.rooms) for each in tangents)])
    rows = np.concatenate([each.rows + start for each, start in zip(tangents, starts, strict=False)])
    columns = np.concatenate([each.columns for each in tangents])
    # A weak barrier would take hundreds of steps to push the box clear of a row that fails.
    pushes = [group.share * (_BARRIERS[0] if np.any(group.shifts) else weight) for group in groups]
    weights = np.repeat([weight, *pushes], np.diff(starts))
    weights[: len(free)] = 1
    # In units of the present widths, with each row relative to its room.
    widths, rooms = np.tile(ends[1] - ends[0], 2), np.concatenate([each.rooms for each in tangents])
    entries = np.concatenate([each.slopes for each in tangents]) * widths[columns] / rooms[rows]
    matrix = sparse.csr_array((np.nan_to_num(entries, posinf=0, neginf=0), (rows, columns)), (len(rooms), 2 * count))
    curvature = matrix.T @ sparse.diags_array(weights) @ matrix
    curvature += sparse.diags_array(1e-13 * curvature.diagonal() + 1e-12)
    step = np.nan_to_num(spsolve(curvature.tocsc(), matrix.T @ weights) * widths).reshape(2, count)
    candidates = ends + np.r_[0, _STEP_LENGTHS][:, None, None] * step
    scores = np.log(own_rooms(candidates)) @ weights[: len(own.rooms)]
    scores += sum(push * group.barrier(candidates) for push, group in zip(pushes, groups, strict=True))
    scores = np.nan_to_num(scores, nan=-np.inf)
    best = int(scores.argmax())
    return candidates[best], float(scores[best] - scores[0])
