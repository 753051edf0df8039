"""Linear programmes, solved by HiGHS in floating point. Its answers are suggestions, to be checked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import highspy
import numpy as np
from numpy.typing import NDArray

from workbench.solver.designs.landscape import Vector
from workbench.solver.watch import Clock

Entries = tuple[NDArray[np.int_], NDArray[np.int_], Vector]
"""The row, column and value of each coefficient, in order of rows."""

_OPTIONS = {
    "presolve": "off",
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-9,
    "small_matrix_value": 1e-12,
    "simplex_scale_strategy": 0,
    "simplex_dual_edge_weight_strategy": 0,
    "simplex_primal_edge_weight_strategy": 0,
}
_DUAL_SIMPLEX, _PRIMAL_SIMPLEX = 1, 4
_TALL, _DEVEX = 1000, 1
"""With so many rows, choosing pivots with care halves their number."""
_ROWWISE, _MINIMISE = 2, 1


def new_highs(options: Mapping[str, Any]) -> highspy._core._Highs:
    highs = highspy._core._Highs()  # Its Python subclass takes longer to make than to solve with.
    for option, value in {"output_flag": False, **options}.items():
        highs.setOptionValue(option, value)
    return highs


class Programme:
    def __init__(
        self, entries: Entries, rows: tuple[Vector, Vector], columns: tuple[Vector, Vector], clock: Clock
    ) -> None:
        self._clock = clock
        self._highs = highs = new_highs(_OPTIONS)
        height, width = len(rows[0]), len(columns[0])
        if height > _TALL:
            highs.setOptionValue("simplex_dual_edge_weight_strategy", _DEVEX)
        highs.setOptionValue("simplex_iteration_limit", 1000 + 10 * (height + width))
        highs.setOptionValue("time_limit", clock.remaining + 0.01)
        self._columns = np.arange(width, dtype=np.int32)
        starts = np.searchsorted(entries[0], np.arange(height))
        sizes = (width, height, len(entries[2]), _ROWWISE, _MINIMISE, 0.0)
        highs.passModel(*sizes, np.zeros(width), *columns, *rows, starts, *entries[1:], np.zeros(width, np.int32))

    def equilibrate(self) -> None:
        """Let HiGHS scale the matrix further, which is worth its time where the columns' ranges are not all alike."""
        self._highs.setOptionValue("simplex_scale_strategy", 2)

    def move_rows(self, lower: Vector, upper: Vector) -> None:
        self._highs.changeRowsBounds(len(lower), np.arange(len(lower), dtype=np.int32), lower, upper)
        self._highs.setOptionValue("simplex_strategy", _DUAL_SIMPLEX)

    def minimise(self, costs: Vector) -> bool:
        """Whether an optimum was found."""
        self._clock.check()
        self._highs.changeColsCost(len(costs), self._columns, costs)
        self._highs.run()
        solved = bool(self._highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)
        if solved:
            # The basis stays feasible when only the costs change.
            self._highs.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX)
        return solved

    def solution(self) -> Vector:
        return np.array(self._highs.getSolution().col_value)

    def multipliers(self) -> Vector:
        """Of the rows, at an optimum: positive where the lower bound binds."""
        return np.array(self._highs.getSolution().row_dual)

    def ray(self) -> Vector | None:
        """Multipliers that show the rows to be contradictory, if the last solve found them so."""
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kInfeasible:
            return None
        _, found, ray = self._highs.getDualRay()
        return np.array(ray) if found else None
