"""Sampled boundaries of a slice: quick enough to follow a slider, and no proof of anything."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np
from contourpy import FillType, LineType, contour_generator

from workbench.formulas.arrays import Array
from workbench.solver.regions.plane import Plane

COARSE = 64
FINE = 280


@dataclass(frozen=True, slots=True)
class Sketch:
    boundaries: Mapping[str, tuple[Array, ...]]
    """Each constraint's lines as rows of (x, y), with the side on which it holds to the left."""
    outline: tuple[Array, ...]
    """Closed loops round the samples that meet everything. Empty in a projection."""
    unmet: tuple[str, ...]
    """Constraints that failed at every sample."""


def sample(plane: Plane, count: int) -> tuple[list[Array], dict[str, Array]]:
    """The values along each axis, and each drawn constraint's room on their grid, which has y as its first index."""
    field = plane.subject.drawn
    ticks = [axis.samples(count) for axis in plane.axes]
    values = plane.floats(field)
    for axis, tick, shape in zip(plane.axes, ticks, ((1, -1), (-1, 1)), strict=False):
        values[axis.name] = np.clip(tick, float(axis.variable.low), float(axis.variable.high)).reshape(shape)
    grid = (count if len(ticks) > 1 else 1, count)
    rooms = field.rooms(values)
    if hidden := set(plane.hidden(field)):
        rooms = {name: room for name, room in rooms.items() if hidden.isdisjoint(field.study.reads(name))}
    # An undefined value fails, and contours need finite numbers.
    return ticks, {
        name: np.broadcast_to(np.clip(np.where(np.isnan(room), -1.0, room), -1e9, 1e9), grid)
        for name, room in rooms.items()
    }


def unmet_throughout(plane: Plane) -> tuple[str, ...]:
    """The constraints that no axis bears on and that fail at a slice's values."""
    level = plane.subject.level
    if plane.projected:
        return ()
    return tuple(name for name, room in level.rooms(plane.floats(level)).items() if not room > 0)


def sketch(plane: Plane, count: int) -> Sketch:
    (xs, ys), rooms = sample(plane, count)
    boundaries: dict[str, tuple[Array, ...]] = {}
    unmet = list(unmet_throughout(plane))
    for name, room in rooms.items():
        if room.max() <= 0:
            unmet.append(name)
        elif room.min() <= 0:
            lines = contour_generator(xs, ys, room, line_type=LineType.Separate).lines(0.0)
            boundaries[name] = tuple(np.asarray(line) for line in lines)
    outline: list[Array] = []
    if not unmet and not plane.projected and not plane.subject.simulated:
        least = reduce(np.minimum, rooms.values(), np.ones((count, count)))
        filled = contour_generator(xs, ys, least, fill_type=FillType.OuterOffset).filled(0.0, np.inf)
        for points, offsets in zip(filled[0], filled[1], strict=True):
            outline += np.split(np.asarray(points), np.asarray(offsets)[1:-1])
    return Sketch(boundaries, tuple(outline), tuple(unmet))
