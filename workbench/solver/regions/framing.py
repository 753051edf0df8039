"""Choose what to look at: the axes, and the stretch of each that shows the feasible region or the conflict."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from workbench.solver.regions.areas import EXCLUDED, FEASIBLE
from workbench.solver.regions.plane import Plane, PlotAxis
from workbench.solver.regions.proving import prove_areas
from workbench.solver.regions.sketch import least, sample
from workbench.solver.watch import Watch
from workbench.study.model import Design, Study

Spans = list[tuple[float, float]]

_FEW_STEPS = 20
_WORTH_ZOOMING = 0.16
"""A subject that fills less of an axis than this is zoomed to."""
_STILL_VISIBLE = 0.11
_NARROWEST = 1e-9


def rank_variables(study: Study, conflicts: Iterable[Sequence[str]] = ()) -> list[str]:
    """Variables by how much there is to see on them: those in conflict, then those in most constraints.

    A setting is seen at its nominal value first.
    """
    in_conflict = Counter(v for conflict in conflicts for c in conflict for v in study.variables_of(c))
    in_any = Counter(name for constraint in study.blocking for name in study.variables_of(constraint))
    variables = study.variables
    return sorted(
        variables,
        key=lambda n: (
            variables[n].low == variables[n].high,
            bool(variables[n].setting),
            -in_conflict[n],
            variables[n].discrete,
            -in_any[n],
        ),
    )


def default_axes(study: Study, conflicts: Iterable[Sequence[str]] = ()) -> tuple[str, ...]:
    """The most telling variable and, if there is one, the best of those that share a constraint with it."""
    ranked = rank_variables(study, conflicts)
    if len(ranked) < 2:
        return tuple(ranked)
    partners = {v for c in study.blocking if ranked[0] in study.variables_of(c) for v in study.variables_of(c)}
    chosen = (ranked[0], next((name for name in ranked[1:] if name in partners), ranked[1]))
    return tuple(name for name in study.variables if name in chosen)


def axes_for(study: Study, constraints: Sequence[str]) -> tuple[str, ...]:
    """The axes on which to look at just these constraints: a single one if they read a single variable."""
    read = {name for constraint in constraints for name in study.variables_of(constraint)}
    chosen = [name for name in rank_variables(study, [constraints]) if name in read][:2]
    return tuple(name for name in study.variables if name in chosen) or default_axes(study)


def find_subject(plane: Plane, conflict: Sequence[str] = (), watch: Watch | None = None) -> Spans | None:
    """The spans of the feasible region within the plane or, failing one, of where the constraints come closest."""
    return _region(plane, watch) or (None if plane.projected else _near_miss(plane, conflict))


def frame(axes: Sequence[PlotAxis], subject: Spans | None, designs: Iterable[Design] = ()) -> tuple[PlotAxis, ...]:
    """Zoom whole axes to a subject, keeping each of the designs in view if the subject stays large enough to see."""
    if subject is None:
        return tuple(axes)
    cores = [np.clip(axis.share(np.array(span)), 0, 1) for axis, span in zip(axes, subject, strict=False)]
    views = [
        _around(core, 0.75) if _zoomable(axis, core) else (0.0, 1.0) for axis, core in zip(axes, cores, strict=True)
    ]
    for design in designs:
        wider = []
        for axis, (first, last) in zip(axes, views, strict=True):
            at = (
                float(np.clip(axis.share(float(design[axis.name])), 0, 1))
                if axis.name in design
                else (first + last) / 2
            )
            edge = 0.07 * (max(last, at) - min(first, at))
            wider.append((max(0.0, min(first, at - edge)), min(1.0, max(last, at + edge))))
        if all(
            w == v or np.ptp(c) >= _STILL_VISIBLE * (w[1] - w[0]) for c, v, w in zip(cores, views, wider, strict=True)
        ):
            views = wider
    return tuple(axis if view == (0.0, 1.0) else axis.between(*view) for axis, view in zip(axes, views, strict=True))


def _zoomable(axis: PlotAxis, core: Sequence[float]) -> bool:
    variable = axis.variable
    countable = variable.integer and (variable.high - variable.low <= _FEW_STEPS or core[1] - core[0] < 1e-9)
    few = bool(variable.choices or variable.labels) or countable
    return not few and core[1] - core[0] < _WORTH_ZOOMING * (1 if not variable.integer else 0.3)


def _around(core: Sequence[float], padding: float) -> tuple[float, float]:
    reach = max(float(core[1] - core[0]), _NARROWEST) * padding
    return max(0.0, float(core[0]) - reach), min(1.0, float(core[1]) + reach)


def _region(plane: Plane, watch: Watch | None) -> Spans | None:
    """Close in on whatever cannot be excluded. A grid of samples would miss a sliver; this cannot."""
    spans: Spans | None = None
    for _ in range(3 if plane.projected else 12):
        areas = prove_areas(plane, 32 if plane.projected else 128, 1.0, watch)
        spans = areas.extent(areas.states != EXCLUDED)
        if spans is None:
            return None
        closer = tuple(
            replace(axis, low=low, high=high) if high - low > _NARROWEST * abs(high) else axis
            for axis, (low, high) in zip(plane.axes, spans, strict=False)
        )
        if all(
            np.ptp(old.share(np.array([new.low, new.high]))) > 0.6 for old, new in zip(plane.axes, closer, strict=True)
        ):
            break
        plane = replace(plane, axes=closer)
    # Around a single point, such as two limits that touch, there is nothing to gain by zooming.
    assert spans
    return spans if (areas.states == FEASIBLE).any() or not _is_point(spans[: len(plane.axes)]) else None


def _is_point(spans: Spans) -> bool:
    return all(high - low <= 1e-6 * max(abs(low), abs(high), 1e-3) for low, high in spans)


def _near_miss(plane: Plane, conflict: Sequence[str]) -> Spans | None:
    """The box round the points that come nearest to each constraint while meeting the others."""
    whole = plane.axes
    spans: Spans | None = None
    for _ in range(4):
        ticks, parts = sample(plane, 200)
        rooms = {name: least(each) for name, each in parts.items()}
        names = [name for name in conflict if name in rooms] or [n for n, room in rooms.items() if room.min() <= 0]
        if not 2 <= len(names) <= 12:
            return spans
        nearest = np.zeros(next(iter(rooms.values())).shape, dtype=bool)
        for name in names:
            others = least(rooms[other] for other in names if other != name)
            score = np.minimum(rooms[name], 200 * others)
            if others.max() > -0.05:
                nearest |= score >= score.max() - 1e-12
        if not nearest.any():
            return spans
        used = [np.flatnonzero(nearest.any(axis=index)) for index in range(len(ticks))]
        # Constraints that come closest only at the end of a range do not meet there: it is nothing to zoom to.
        spans = found = [
            (float(t[u[0] - 1]), float(t[u[-1] + 1])) if u[0] and u[-1] + 1 < len(t) else (axis.low, axis.high)
            for axis, t, u in zip(plane.axes, ticks, used, strict=True)
        ]
        if all(u[-1] - u[0] > 20 or not 0 < u[0] <= u[-1] < len(ticks[0]) - 1 for u in used):
            return spans
        views = [_around(axis.share(np.array(span)), 1.5) for axis, span in zip(whole, found, strict=True)]
        plane = replace(plane, axes=tuple(axis.between(*view) for axis, view in zip(whole, views, strict=True)))
    return None if spans is None or _is_point(spans) else spans
