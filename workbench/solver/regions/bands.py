"""Along one axis: the stretches in which each constraint holds, and the gap between two that never meet."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from workbench.formulas import tree
from workbench.formulas.decimals import round_to
from workbench.formulas.floats.arrays import Array
from workbench.solver.regions.plane import Plane, PlotAxis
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
    point: bool = False

    @property
    def words(self) -> str:
        if self.point:
            return "only at about"
        return (("at least", "above"), ("at most", "below"))[self.upper][self.strict]


@dataclass(frozen=True, slots=True)
class ConstraintBand:
    constraint: str
    stretches: tuple[tuple[float, float], ...]
    ends: tuple[End, ...]


@dataclass(frozen=True, slots=True)
class BandGap:
    """One constraint holds only up to `below`, and another only from `above`."""

    below: End
    above: End


@dataclass(frozen=True, slots=True)
class Bands:
    bands: tuple[ConstraintBand, ...]
    gap: BandGap | None
    unmet: tuple[str, ...]


def find_bands(plane: Plane) -> Bands:
    (ticks,), rooms = sample(plane, _SAMPLES)
    bands = [_band(plane, name, ticks, [room[0] > 0 for room in parts]) for name, parts in rooms.items()]
    return Bands(tuple(bands), _widest_gap(bands), unmet_throughout(plane))


def _band(plane: Plane, name: str, ticks: Array, parts: list[NDArray[np.bool_]]) -> ConstraintBand:
    """Sweep along the places at which a part starts or stops holding. The band is where none fails."""
    crossings = [(part, int(i)) for part, holds in enumerate(parts) for i in np.flatnonzero(holds[1:] != holds[:-1])]
    sharp = len(crossings) <= _MOST_ENDS and not plane.axes[0].variable.labels
    events = []
    for part, index in crossings:
        low, high = float(ticks[index]), float(ticks[index + 1])
        events.append((_sharpen(plane, name, part, low, high) if sharp else (low + high) / 2, bool(parts[part][index])))
    failing = sum(not holds[0] for holds in parts)
    edges, ends = [float(ticks[0])] * (not failing), []
    for position, stops in sorted(events):
        if failing == (0 if stops else 1):
            edges.append(position)
            ends += [_end(plane, name, position, stops)] if sharp else []
        failing += 1 if stops else -1
    edges += [float(ticks[-1])] * (not failing)
    for index, (lower, upper) in enumerate(itertools.pairwise(ends)):
        if not lower.upper and lower.value >= upper.value:
            # Too thin for both ends to be rounded into it, as an equality's band is.
            value = round_to(lower.position, 5)
            ends[index : index + 2] = (replace(end, value=value, strict=False, point=True) for end in (lower, upper))
    return ConstraintBand(name, tuple(zip(edges[::2], edges[1::2], strict=True)), tuple(ends))


def _sharpen(plane: Plane, constraint: str, part: int, low: float, high: float) -> float:
    for _ in range(3):
        (ticks,), rooms = sample(replace(plane, axes=(PlotAxis(plane.axes[0].variable, low, high),)), _SAMPLES)
        holds = rooms[constraint][part][0] > 0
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


def _widest_gap(bands: list[ConstraintBand]) -> BandGap | None:
    ceilings = [b.ends[-1] for b in bands if b.ends and b.ends[-1].upper]
    floors = [b.ends[0] for b in bands if b.ends and not b.ends[0].upper]
    if not ceilings or not floors:
        return None
    below, above = min(ceilings, key=lambda end: end.position), max(floors, key=lambda end: end.position)
    if below.value == above.value:
        return BandGap(below, above) if below.strict or above.strict else None
    return BandGap(below, above) if below.position < above.position else None
