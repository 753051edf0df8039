"""The automatic zoom: find what is worth seeing in a plot's setup, and the view that shows it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from workbench.gui.plot.content.plot_setup import PlotSetup
from workbench.solver.regions.framing import Spans, find_subject, frame
from workbench.solver.regions.plane import Plane, PlotAxis
from workbench.solver.watch import Watch

_SLIVER = 1e-4


def subject_of(setup: PlotSetup, plane: Plane, watch: Watch | None = None) -> Spans | None:
    axes, study = set(setup.axes), setup.study
    in_view = (
        conflict
        for conflict in (setup.marks.conflict, *setup.marks.conflicts)
        if set(conflict) <= set(plane.subject.wanted) and any(not axes.isdisjoint(study.reads(c)) for c in conflict)
    )
    whole = setup.whole_axes()
    spans = (watch or Watch()).compute(find_subject, replace(plane, axes=whole), next(in_view, ()), watch)
    if (gap := setup.gap) and gap.first.value != gap.second.value:
        spans = spans or [(axis.low, axis.high) for axis in whole]
        low, high = sorted((float(gap.first.value), float(gap.second.value)))
        room = (high - low) * 0.3 * (len(whole) - 1)
        spans[setup.axes.index(gap.subject)] = low - room, high + room
    return spans


def view_of(
    setup: PlotSetup, subjects: Sequence[Spans | None], preview: PlotSetup | None = None
) -> tuple[PlotAxis, ...]:
    """Whole axes, or less if the subjects are small. A preview may have a wider range than the study."""
    whole = setup.whole_axes()
    if preview:
        pairs = zip(whole, preview.whole_axes(), strict=True)
        whole = tuple(replace(own, low=min(own.low, new.low), high=max(own.high, new.high)) for own, new in pairs)
    found = [spans for spans in subjects if spans]
    hull = [(min(low for low, _ in each), max(high for _, high in each)) for each in zip(*found, strict=False)]
    if setup.off_axes and not setup.projecting:
        hull = [_widened(span, axis) for span, axis in zip(hull, whole, strict=False)]
    design, marks = setup.marks.design, setup.marks
    if design is None or marks.starting or not hull:
        return frame(whole, hull or None)
    # Once the design has arrived, the way that it came matters less than the room around it.
    ends = zip(setup.axes, hull, strict=False)
    arrived = all(low <= design.get(name, low) <= high for name, (low, high) in ends)
    return frame(whole, hull, [design, *(a.end for a in marks.arrows), *(() if arrived else marks.trail[:-9:-1])])


def _widened(span: tuple[float, float], axis: PlotAxis) -> tuple[float, float]:
    """A slice through a design on its limits may leave a sliver, whose width is only that design's rounding."""
    low, high = span
    size = min(axis.high - axis.low, max(abs(low), abs(high)) or axis.high - axis.low)
    return span if high - low > size * _SLIVER else (low - size / 40, high + size / 40)
