"""The conditions that a box's ends must meet, as rows for `search`.

`ends` has the lows of all variables as its first row and the highs as its second. A row that fails is excused by
a shift, which each step then squeezes, so the search can start from a box that is not yet feasible.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.floats.arrays import Array
from workbench.solver.operating_window.proof import likely_worst, rooms_in
from workbench.solver.regions.field import Field

_NUDGE = 1e-3
_ALL_CORNERS_UP_TO = 6


@dataclass(frozen=True, slots=True)
class Tangents:
    """Each row's shifted room, and the sparse slopes of the rooms along the flattened ends."""

    rooms: Array
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    slopes: Array


def _squeezed(shifts: Any, rooms: Array, reach: Array) -> Array:
    """No shift for a row that holds. Otherwise half its shifted room, and no more than the box's own reach."""
    return np.where(rooms > 1e-12 * reach, 0.0, np.minimum((rooms + shifts) / 2, reach) - rooms)


class LinearRows:
    """Linear constraints, all at once: each is worst at a known corner, and its slopes never change."""

    share = 1.0

    def __init__(self, fields: Sequence[Field], index: Mapping[str, int], centre: Array, spans: Array) -> None:
        from scipy import sparse

        rows, columns, slopes = [], [], []
        rooms: list[float] = []
        for field in fields:
            where = np.array([index[name] for name in field.names], dtype=np.intp)
            steps = spans[where] / 100
            table = rooms_in(field, centre[where], centre[where] + steps, np.eye(len(where) + 1, len(where), -1))
            for part in table:
                slope = (part[1:] - part[0]) / np.where(steps > 0, steps, np.inf)
                rows += [len(rooms)] * len(where)
                columns += list(where + len(index) * (slope < 0))
                slopes += list(slope)
                rooms.append(part[0])
        self._matrix = sparse.coo_array((slopes, (rows, columns)), shape=(len(rooms), 2 * len(index)))
        self._rooms, self._centre = np.array(rooms), centre
        self.shifts: Any = np.inf

    def linearise(self, ends: Array) -> Tangents:
        matrix = self._matrix
        rooms = self._rooms + matrix @ (ends - self._centre).ravel()
        self.shifts = _squeezed(self.shifts, rooms, abs(matrix) @ np.tile(ends[1] - ends[0], 2) + 1e-12)
        return Tangents(rooms + self.shifts, matrix.row, matrix.col, matrix.data)

    def barrier(self, candidates: Array) -> Array:
        moves = self._matrix @ (candidates - self._centre).reshape(len(candidates), -1).T
        return np.asarray(np.log(moves + (self._rooms + self.shifts)[:, None]).sum(axis=0))


class ProbedRows:
    """One constraint, held at *probes*: points fixed relative to the box. It gains one wherever it is found to fail."""

    def __init__(self, field: Field, index: Mapping[str, int]) -> None:
        self._field = field
        self._where = np.array([index[name] for name in field.names], dtype=np.intp)
        count = len(field.spread.variables)
        self._many = count > _ALL_CORNERS_UP_TO
        self._probes = np.array(list(itertools.product((0.5,) if self._many else (0.0, 1.0), repeat=count)))
        self.shifts: Any = np.inf

    @property
    def share(self) -> float:
        """Of the barrier's weight, for each row: many probes must not hold the box further off than a few."""
        return min(1.0, 4 / len(self._probes))

    def linearise(self, ends: Array) -> Tangents:
        lows, highs = self._box(ends)
        count = len(self._where)
        shares, widths = self._probes[:, :count], (highs - lows)[:count]
        inward = np.where(shares < 0.5, _NUDGE, -_NUDGE)
        nudged = np.repeat(self._probes[:, None, :], count + 1, axis=1)
        nudged[:, np.arange(1, count + 1), np.arange(count)] += inward
        table = rooms_in(self._field, lows, highs, nudged)
        rooms = table[..., 0]
        slopes = (table[..., 1:] - rooms[..., None]) / inward / np.where(widths > 0, widths, np.inf)
        self.shifts = _squeezed(self.shifts, rooms, np.abs(slopes * widths).sum(axis=-1) + 1e-12)
        return Tangents(
            (rooms + self.shifts).ravel(),
            np.repeat(np.arange(rooms.size), 2 * count),
            np.tile(np.r_[self._where, self._where + ends.shape[1]], rooms.size),
            np.concatenate([slopes * (1 - shares), slopes * shares], axis=-1).ravel(),
        )

    def barrier(self, candidates: Array) -> Array:
        lows, highs = self._box(candidates)
        rooms = rooms_in(self._field, lows[:, None], highs[:, None], self._probes) + self.shifts[:, None]
        return np.asarray(np.log(rooms).sum(axis=(0, 2)))

    def look_for_trouble(self, ends: Array, random: np.random.Generator) -> bool:
        lows, highs = self._box(ends)
        scattered = random.random((96, len(lows)))
        scattered = np.where(random.random(scattered.shape) < 0.5, scattered.round(), scattered)
        corners = [likely_worst(self._field, lows, highs)[0]] if self._many else []
        shares = np.vstack([self._probes, scattered, *corners])
        rooms = rooms_in(self._field, lows, highs, shares)
        worst = {int(row.argmin()) for row in rooms if row.min() < 0 or (self._many and len(self._probes) < 16)}
        if new := sorted(index for index in worst if index >= len(self._probes)):
            # Without its opposite, a corner could be met by sliding the box away rather than by shrinking it.
            added = [shares[new], 1 - shares[new]] if self._many else [shares[new]]
            self._probes, self.shifts = np.vstack([self._probes, *added]), np.inf
        return bool(rooms.min() < 0)

    def _box(self, ends: Array) -> tuple[Array, Array]:
        own = ends[..., self._where]
        if len(self._field.deviation_lows):
            deviations = np.array([self._field.deviation_lows, self._field.deviation_highs])
            own = np.concatenate([own, np.broadcast_to(deviations, (*own.shape[:-1], deviations.shape[1]))], axis=-1)
        return own[..., 0, :], own[..., 1, :]
