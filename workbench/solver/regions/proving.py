"""Prove the areas of a slice or a projection."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from workbench.solver.regions.areas import (
    EXCLUDED,
    FEASIBLE,
    FORMULAS_PASS,
    UNDECIDED,
    Areas,
    Level,
    cell_boxes,
    levels,
)
from workbench.solver.regions.field import States
from workbench.solver.regions.plane import Plane
from workbench.solver.regions.projection import Projector
from workbench.solver.watch import Clock, TimeUp, Watch
from workbench.study.assertions import assess

SLICE_RESOLUTION = 1024
PROJECTION_RESOLUTION = 256


def prove_areas(
    plane: Plane,
    resolution: int | None = None,
    time_limit: float = 4.0,
    watch: Watch | None = None,
    on_level: Callable[[Areas], None] = lambda areas: None,
) -> Areas:
    """Refine until the cells are as fine as asked or time runs out. Whatever is left is undecided."""
    clock = Clock(time_limit, watch)
    projected = plane.projected and bool(plane.hidden(plane.subject.whole))
    prover = Projector(plane, clock) if projected else _Slicer(plane, clock)
    states: States = np.full((1, 1), UNDECIDED, dtype=np.int8)
    stopped = False
    for level in levels(plane, resolution or (PROJECTION_RESOLUTION if projected else SLICE_RESOLUTION)):
        states = level.inherit(states).astype(np.int8, copy=False)
        try:
            if not stopped:
                prover.settle(level, states)
        except TimeUp:
            stopped = True
        known = states if prover.may_pass else np.minimum(states, UNDECIDED)
        if plane.subject.simulated:
            known = np.where(known == FEASIBLE, np.int8(FORMULAS_PASS), known)
        areas = Areas(level.columns, level.rows, known)
        if projected and not stopped:
            on_level(areas)
    return areas


class _Slicer:
    def __init__(self, plane: Plane, clock: Clock) -> None:
        self._plane, self._clock = plane, clock
        level = plane.subject.level
        # The assertion engine judges what does not vary, so a value exactly on its limit passes here too.
        judged = assess(level.study, {name: plane.values[name] for name in level.names})
        self._refuted = any(finding.status == "fail" for finding in judged.findings.values())
        self.may_pass = not judged.unmet

    def settle(self, level: Level, states: States) -> None:
        field = self._plane.subject.drawn
        if self._refuted or not field.constraints:
            states[:] = EXCLUDED if self._refuted else FEASIBLE
        all_rows, all_columns = np.nonzero(states == UNDECIDED)
        for start in range(0, len(all_rows), field.batch):
            self._clock.check()
            rows, columns = all_rows[start : start + field.batch], all_columns[start : start + field.batch]
            states[rows, columns] = field.classify(*cell_boxes(self._plane, field, level, rows, columns))
