"""Designs suggested by HiGHS's mixed-integer solver, from the rows that hold everywhere."""

from __future__ import annotations

from typing import Any

import highspy
import numpy as np

from workbench.solver.designs.highs import new_highs
from workbench.solver.designs.landscape import Vector
from workbench.solver.discrete.simplex import EVERYWHERE, PERMANENT, Simplex, tamed
from workbench.solver.watch import Clock

_OPTIONS = {
    "mip_max_improving_sols": 1,
    "mip_detect_symmetry": False,
    "mip_allow_restart": False,
    "mip_pscost_minreliable": 2,
    "mip_heuristic_run_feasibility_jump": False,
}


class NoSolution(Exception):
    """HiGHS believes that there is none, which proves nothing, but makes it pointless to ask again."""


def suggest(simplex: Simplex, nodes: int, clock: Clock) -> Vector | None:
    """Whole values of the columns in the box last entered, if HiGHS finds any within so many of its own boxes."""
    rows, scales = simplex.rows, simplex.scales
    kept = np.isin(simplex.scopes, (PERMANENT, EVERYWHERE)) & (np.array([each.term for each in rows.lemmas]) >= 0)
    entries = kept[rows.rows]
    numbers, columns = rows.rows[entries], rows.columns[entries]
    values = rows.values[entries] * scales[columns] * simplex.row_scales[numbers]
    highs = new_highs(_OPTIONS | {"mip_max_nodes": nodes, "time_limit": clock.remaining + 0.01})
    none = np.zeros(0, np.int32)
    highs.addCols(len(scales), simplex.costs, *tamed(rows.ends / scales), 0, none, none, np.zeros(0))
    limits, starts = (simplex.limits * simplex.row_scales)[:, kept], np.searchsorted(numbers, np.flatnonzero(kept))
    highs.addRows(len(starts), *tamed(limits), len(values), starts, columns, values)
    highs.changeColsIntegrality(
        len(scales), np.arange(len(scales)), (rows.whole | (np.arange(len(scales)) >= len(rows.terms))).astype(np.uint8)
    )

    def interrupt(_kind: int, _message: str, _output: Any, answer: Any, _data: object) -> None:
        answer.user_interrupt = clock.cancelled

    highs.setCallback(interrupt, None)
    highs.startCallback(highspy.cb.HighsCallbackType.kCallbackMipInterrupt)
    highs.run()
    clock.check()
    if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
        raise NoSolution
    solution = highs.getSolution()
    return np.array(solution.col_value) * scales if solution.value_valid else None
