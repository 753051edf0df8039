"""Along one axis: the stretches in which each constraint holds, and the gap between two that never meet."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from workbench.formulas import tree
from workbench.formulas.decimals import round_to
from workbench.solver.regions.plane import Axis, Plane
from workbench.solver.regions.sketch import sample, unmet_throughout
from workbench.study.assertions import assess

_SAMPLES = 2001
_MOST_ENDS = 8


@dataclass(frozen=True, slots=True)
class End:
    """Where a band stops, and the same rounded into the band."""

    position: float
    value: Fraction
    upper: bool
    strict: bool

    @property
    def words(self) -> str:
        return (("at least", "above"), ("at most", "below"))[self.upper][self.strict]


@dataclass(frozen=True, slots=True)
class Band:
    constraint: str
    stretches: tuple[tuple[float, float], ...]
    ends: tuple[End, ...]


@dataclass(frozen=True, slots=True)
class Gap:
    """One constraint holds only up to `below`, and another only from `above`."""

    below: End
    above: End


@dataclass(frozen=True, slots=True)
class Bands:
    bands: tuple[Band, ...]
    gap: Gap | None
    unmet: tuple[str, ...]


def find_bands(plane: Plane) -> Bands:
    (ticks,), rooms = sample(plane, _SAMPLES)
    bands = []
    for name, room in rooms.items():
        holds = room[0] > 0
        crossings = np.flatnonzero(holds[1:] != holds[:-1])
        positions = [float(ticks[index] + ticks[index + 1]) / 2 for index in crossings]
        ends: list[End] = []
        if len(crossings) <= _MOST_ENDS and not plane.axes[0].variable.labels:
            positions = [_sharpen(plane, name, float(ticks[i]), float(ticks[i + 1])) for i in crossings]
            ends = [_end(plane, name, at, bool(holds[i])) for at, i in zip(positions, crossings, strict=True)]
        stretches = list(itertools.pairwise([float(ticks[0]), *positions, float(ticks[-1])]))
        bands.append(Band(name, tuple(stretches[0 if holds[0] else 1 :: 2]), tuple(ends)))
    return Bands(tuple(bands), _widest_gap(bands), unmet_throughout(plane))


def _sharpen(plane: Plane, constraint: str, low: float, high: float) -> float:
    for _ in range(3):
        (ticks,), rooms = sample(replace(plane, axes=(Axis(plane.axes[0].variable, low, high),)), _SAMPLES)
        holds = rooms[constraint][0] > 0
        index = int(np.argmax(holds[1:] != holds[:-1]))
        low, high = float(ticks[index]), float(ticks[index + 1])
        if low == high:
            break
    return (low + high) / 2


def _end(plane: Plane, constraint: str, position: float, upper: bool) -> End:
    axis, study = plane.axes[0], plane.subject.drawn.study
    span = axis.high - axis.low
    # Shed the floats' noise first, or a limit of exactly 84 would be rounded up to 84.01.
    clean = Fraction(0) if not axis.log and abs(position) < span * 1e-11 else round_to(position, 11)
    digits = max(4, int(np.ceil(np.log10(max(abs(position) / span, 1e-9)))) + 3)
    value = round_to(clean, digits, "down" if upper else "up")
    relations = [n.relation for n in tree.walk(study.constraints[constraint].expression) if isinstance(n, tree.Compare)]
    design = {name: plane.values[name] for name in study.variables} | {axis.name: value}
    passes = assess(study, design, [constraint]).findings[constraint].status == "pass"
    return End(position, value, upper, strict=not passes or all("=" not in relation for relation in relations))


def _widest_gap(bands: list[Band]) -> Gap | None:
    ceilings = [b.ends[-1] for b in bands if b.ends and b.ends[-1].upper]
    floors = [b.ends[0] for b in bands if b.ends and not b.ends[0].upper]
    if not ceilings or not floors:
        return None
    below, above = min(ceilings, key=lambda end: end.position), max(floors, key=lambda end: end.position)
    if below.value == above.value:
        return Gap(below, above) if below.strict or above.strict else None
    return Gap(below, above) if below.position < above.position else None
