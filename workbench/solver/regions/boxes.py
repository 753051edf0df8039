"""Rigorous three-state classification of many boxes of designs at once, for drawing regions.

`lows` and `highs` have a row for each box and a column for each of the study's variables, in its declared unit.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.floats.intervals_batch import Array
from workbench.solver.proving.batches import Batch, Mask
from workbench.solver.regions.root_boxes import RootBoxes
from workbench.solver.terms.compiled import CompiledStudy, conjuncts
from workbench.solver.terms.graph import OutOfScale
from workbench.study.model import Study
from workbench.study.stacks import spelt_out

ALL_HOLD, UNKNOWN, NONE_HOLDS = 1, 0, -1
_SWEEPS = 3
_MOST_NEWTON_STEPS = 8


class BoxClassifier:
    """No box is ALL_HOLD if a constraint needs a simulator or reads a tolerance. Make deviations variables first."""

    def __init__(self, study: Study, constraints: Iterable[str] | None = None) -> None:
        wanted = study.blocking if constraints is None else tuple(constraints)
        names = [name for name in wanted if not study.needs_simulator(name)]
        deviating = (name for name in names if spelt_out(study).constraints[name].stack != "none")
        uncertain = study.tolerances and any(read in study.tolerances for n in deviating for read in study.reads(n))
        self._complete = len(names) == len(wanted) and not uncertain
        compiled = CompiledStudy(study)
        self._systems: list[RootBoxes] = []
        self._solved: list[int] = []
        try:
            self._roots = [root for name in names for root in compiled.roots(name).values()]
            for system in compiled.systems():
                self._systems.append(RootBoxes(compiled, system, self._solved))
                self._solved += self._systems[-1].conditions
        except OutOfScale:
            self._roots, self._systems, self._complete = [], [], False
        self._graph = compiled.graph
        self._variables = [self._graph.variable(name) for name in study.variables]
        self._trials = [node for system in self._systems for node in system.trials]
        self._nodes = self._graph.cone([*self._roots, *self._variables, *self._trials, *self._solved])
        required = set(conjuncts(self._graph, self._roots))
        self._needed = [system for system in self._systems if required.issuperset(system.conditions)]
        """Those without whose root no design passes."""

    def classify(self, lows: Array, highs: Array) -> NDArray[np.int8]:
        """ALL_HOLD where every design in the box passes, and NONE_HOLDS where none does."""
        if self._systems:
            return self._classify_with_unknowns(lows, highs)
        return self._states(Batch(self._graph, self._nodes, self._variables, lows, highs))

    def contract(self, lows: Array, highs: Array) -> tuple[Array, Array, Mask]:
        """Smaller boxes that still hold every design, and which boxes may hold any."""
        batch = Batch(self._graph, self._nodes, self._variables, lows, highs)
        batch.require(self._roots)
        for sweep in range(_SWEEPS):
            batch.forward()
            batch.backward()
            if self._needed and not sweep:
                with np.errstate(all="ignore"):
                    self._narrow_unknowns(batch)
        (least, most), alive = batch.ranges(), batch.alive[:, None]
        return np.where(alive, np.fmax(least, lows), lows), np.where(alive, np.fmin(most, highs), highs), batch.alive

    def _narrow_unknowns(self, batch: Batch) -> None:
        """Newton steps, for as long as they halve the bounds in many boxes."""
        bounds = {node: batch.bounds[node] for node in (*self._variables, *self._trials)}
        for system in self._needed:
            for _ in range(_MOST_NEWTON_STEPS):
                system.narrow(bounds)
                halved = np.zeros(len(batch.alive), bool)
                for node in system.trials:
                    low, high = batch.bounds[node]
                    batch.narrow(node, *bounds[node])
                    least, most = bounds[node] = batch.bounds[node]
                    halved |= (most - least < (high - low) / 2) & (most - least > 1e-7 * np.abs(most))
                if 10 * (halved & batch.alive).sum() <= batch.alive.sum():
                    break

    def _classify_with_unknowns(self, lows: Array, highs: Array) -> NDArray[np.int8]:
        """Where roots are proved to exist, their equations hold, and the constraints are judged over their bounds."""
        bounds = {node: (lows[:, column], highs[:, column]) for column, node in enumerate(self._variables)}
        solved, unique = np.ones((2, len(lows)), bool)
        with np.errstate(all="ignore"):
            for system in self._systems:
                solved &= system.enclose(bounds)
                unique &= system.has_one_root_at_most(bounds)
        ends = (np.array([each[side] for each in bounds.values()]).T for side in (0, 1))
        batch = Batch(self._graph, self._nodes, list(bounds), *ends)
        batch.require(self._solved)
        states = self._states(batch)
        # Excluding a box takes every root into account, and those enclosed may not be all.
        states[~solved | ((states == NONE_HOLDS) & ~unique)] = UNKNOWN
        if len(open_ := np.flatnonzero((states == UNKNOWN) & ~(solved & unique))):
            states[open_[~self.contract(lows[open_], highs[open_])[2]]] = NONE_HOLDS
        return states

    def _states(self, batch: Batch) -> NDArray[np.int8]:
        batch.forward()
        holds, possible = batch.alive & self._complete, batch.alive.copy()
        for root in self._roots:
            holds &= batch.bounds[root][0] > 0
            possible &= batch.bounds[root][1] > 0
        return np.where(possible, np.where(holds, ALL_HOLD, UNKNOWN), NONE_HOLDS).astype(np.int8)
