"""Limits on a quantity as constraints, and the checker's word on the regions that a trade curve calls empty."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.formulas.tree import Compare, Number
from workbench.solver.certification import checked
from workbench.solver.results import SolverAnswer
from workbench.solver.watch import Watch
from workbench.study.model import NOMINAL, Constraint, Study, StudyObjective


def with_cap(study: Study, goal: StudyObjective, limit: Fraction | None, strictly: bool = False) -> Study:
    """With the demand that a quantity's nominal value be no worse than the limit or, `strictly`, better."""
    if limit is None:
        return study
    quantity, number = goal.measure.expression, Number(limit, goal.measure.unit)
    lowest = goal.sense == "minimise"
    demand = Compare(
        ("<" if lowest else ">") if strictly else ("<=" if lowest else ">="), quantity, number, unit=goal.measure.unit
    )
    cap = Constraint(name=f"§{goal.measure.name}", assertion="", expression=demand, cases=(NOMINAL,), stack="none")
    return replace(study, constraints={**study.constraints, cap.name: cap})


def check_corner(
    study: Study, limits: Sequence[tuple[StudyObjective, Fraction | None]], seconds: float, watch: Watch
) -> SolverAnswer:
    """That no design is better than all these limits, as a paradox for the checker."""
    for goal, limit in limits:
        study = with_cap(study, goal, limit, strictly=True)
    return checked(study, SolverAnswer("paradox", core=study.blocking), seconds, watch)
