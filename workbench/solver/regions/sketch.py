"""Sampled boundaries of a slice: quick enough to follow a slider, and no proof of anything."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from workbench.formulas.floats.arrays import Array
from workbench.solver.regions.plane import Plane

COARSE = 64
FINE = 280
_FEW = 8


@dataclass(frozen=True, slots=True)
class Sketch:
    boundaries: Mapping[str, tuple[Array, ...]]
    """Each constraint's lines as rows of (x, y), with the side on which it holds to the left."""
    outline: tuple[Array, ...]
    """Closed loops round the samples that meet everything. Empty in a projection."""
    unmet: tuple[str, ...]
    """Constraints that failed at every sample."""
    holds: Mapping[str, tuple[Array, ...]] = field(default_factory=dict)
    """In a fine sketch of a few constraints, closed loops round the samples that meet each."""


def sample(plane: Plane, count: int) -> tuple[list[Array], dict[str, list[Array]]]:
    """The values along each axis, and each drawn constraint's room on their grid, which has y as its first index.

    A constraint with an equality has a room for each of its parts, and any other has one.
    """
    drawn = plane.subject.drawn
    ticks = [axis.samples(count) for axis in plane.axes]
    values = plane.floats(drawn)
    for axis, tick, shape in zip(plane.axes, ticks, ((1, -1), (-1, 1)), strict=False):
        values[axis.name] = np.clip(tick, float(axis.variable.low), float(axis.variable.high)).reshape(shape)
    grid, hidden = (count if len(ticks) > 1 else 1, count), set(plane.hidden(drawn))
    rooms = {}
    for name, parts in drawn.parts(values).items():
        if not hidden or hidden.isdisjoint(drawn.study.reads(name)):
            kept = parts if name in drawn.equalities else [least(parts)]
            # An undefined value fails, and contours need finite numbers.
            rooms[name] = [np.where(np.isnan(r), -1.0, r).clip(-1e9, 1e9, out=np.empty(grid)) for r in kept]
    return ticks, rooms


def least(rooms: Iterable[Array]) -> Array:
    return reduce(np.minimum, rooms)


def unmet_throughout(plane: Plane) -> tuple[str, ...]:
    """The constraints that no axis bears on and that fail at a slice's values."""
    level = plane.subject.level
    if plane.projected:
        return ()
    return tuple(name for name, room in level.rooms(plane.floats(level)).items() if not room > 0)


def sketch(plane: Plane, count: int) -> Sketch:
    (xs, ys), rooms = sample(plane, count)
    grid = np.meshgrid(xs, ys)
    boundaries: dict[str, tuple[Array, ...]] = {}
    unmet = list(unmet_throughout(plane))
    for name, parts in rooms.items():
        if any(room.max() <= 0 for room in parts):
            unmet.append(name)
        elif crossing := [room for room in parts if room.min() <= 0]:
            contours = (_contours(grid, room) for room in crossing)
            boundaries[name] = tuple(np.asarray(line) for contour in contours for line in contour.lines(0.0))
    outline: tuple[Array, ...] = ()
    if not unmet and not plane.projected and not plane.subject.simulated:
        outline = _loops(grid, least([np.ones((count, count)), *map(least, rooms.values())]))
    few = count >= FINE and len(rooms) <= _FEW
    holds = {name: _loops(grid, least(parts)) for name, parts in rooms.items()} if few else {}
    return Sketch(boundaries, outline, tuple(unmet), holds)


def _loops(grid: Sequence[Array], room: Array) -> tuple[Array, ...]:
    filled = _contours(grid, room).filled(0.0, np.inf)
    pieces = zip(filled[0], filled[1], strict=True)
    return tuple(loop for points, offsets in pieces for loop in np.split(np.asarray(points), np.asarray(offsets)[1:-1]))


def _contours(grid: Sequence[Array], room: Array) -> SerialContourGenerator:
    """`contour_generator` would make the grid and mask it afresh for each constraint: a third of a draft's time."""
    return SerialContourGenerator(
        grid[0],
        grid[1],
        room,
        np.zeros(room.shape, dtype=bool),
        corner_mask=False,
        line_type=LineType.Separate,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
