"""Rigorous three-state classification of many boxes of designs at once, for drawing regions.

`lows` and `highs` have a row for each box and a column for each of the study's variables, in its declared unit.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.intervals_batch import Array
from workbench.solver.batches import Batch, Mask
from workbench.solver.compiled import Compiled
from workbench.solver.graph import OutOfScale
from workbench.study.model import Study

ALL_HOLD, UNKNOWN, NONE_HOLDS = 1, 0, -1
_SWEEPS = 3


class BoxClassifier:
    """No box is ALL_HOLD if a constraint needs a simulator or reads a tolerance. Make deviations variables first."""

    def __init__(self, study: Study, constraints: Iterable[str] | None = None) -> None:
        wanted = study.blocking if constraints is None else tuple(constraints)
        names = [name for name in wanted if not study.needs_simulator(name)]
        uncertain = study.tolerances and any(read in study.tolerances for name in names for read in study.reads(name))
        self._complete = len(names) == len(wanted) and not uncertain
        compiled = Compiled(study)
        try:
            self._roots = [root for name in names for root in compiled.roots(name).values()]
        except OutOfScale:
            self._roots, self._complete = [], False
        self._graph = compiled.graph
        self._variables = [self._graph.variable(name) for name in study.variables]
        self._nodes = self._graph.cone([*self._roots, *self._variables])

    def classify(self, lows: Array, highs: Array) -> NDArray[np.int8]:
        """ALL_HOLD where every design in the box passes, and NONE_HOLDS where none does."""
        batch = Batch(self._graph, self._nodes, self._variables, lows, highs)
        batch.forward()
        holds, possible = batch.alive & self._complete, batch.alive.copy()
        for root in self._roots:
            holds &= batch.bounds[root][0] > 0
            possible &= batch.bounds[root][1] > 0
        return np.where(possible, np.where(holds, ALL_HOLD, UNKNOWN), NONE_HOLDS).astype(np.int8)

    def contract(self, lows: Array, highs: Array) -> tuple[Array, Array, Mask]:
        """Smaller boxes that still hold every design, and which boxes may hold any."""
        batch = Batch(self._graph, self._nodes, self._variables, lows, highs)
        batch.require(self._roots)
        for _ in range(_SWEEPS):
            batch.forward()
            batch.backward()
        (least, most), alive = batch.ranges(), batch.alive[:, None]
        return np.where(alive, np.fmax(least, lows), lows), np.where(alive, np.fmin(most, highs), highs), batch.alive
