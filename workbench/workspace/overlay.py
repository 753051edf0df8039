"""The answer, laid over a snapshot whose run has not reached it. Nothing here is recorded."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from workbench.negotiation.menu import Menu
from workbench.study.assertions import accepts, assess, values_at
from workbench.study.findings import ConstraintFinding
from workbench.study.model import Design, Study
from workbench.workspace.snapshot import Snapshot

_FRESH_STARTS = ("decision", "reset", "study", "plan", "merge")
_MOVES = ("propose", "assert", "lock", "integrate")


@dataclass(frozen=True, slots=True)
class CheckedDesign:
    design: Design
    findings: Mapping[str, ConstraintFinding]
    outputs: Mapping[str, float | None]


def check_design(study: Study, design: Design) -> CheckedDesign:
    return CheckedDesign(design, assess(study, design).findings, values_at(study, design))


@dataclass(frozen=True, slots=True)
class Overlay:
    study: Study
    checked: CheckedDesign | None = None
    """The best design known or, where there is none, the starting values."""
    menu: Menu | None = None
    growing: bool = False
    """More of the menu is to come."""

    def over(self, snapshot: Snapshot, stepping: bool) -> Snapshot:
        """While `stepping`, the run's own design stays, since the question is then how the loop gets there."""
        if snapshot.study is not self.study or snapshot.analysis is None:
            return snapshot
        if snapshot.menu is None and self.menu is not None and snapshot.analysis.verdict == "paradox":
            snapshot = replace(snapshot, menu=self.menu)
        if stepping or (checked := self.checked) is None or not is_untouched(snapshot):
            return snapshot
        run = replace(snapshot.run, design=checked.design, findings=checked.findings, outputs=checked.outputs)
        return replace(snapshot, run=replace(run, held=frozenset(), locks={}, trail=()), answering=True)


def passing_on_show(snapshot: Snapshot) -> Design | None:
    """The design in the tables and the plot, recorded or not, if it passes. Exports are of this one."""
    study, run = snapshot.study, snapshot.run
    whole = (run.steps or snapshot.answering) and run.design.keys() >= study.variables.keys()
    return run.design if whole and accepts(study, run.design) else None


def is_untouched(snapshot: Snapshot) -> bool:
    """Whether nobody has moved or locked anything since the study last changed or the run last started."""
    if snapshot.run.outcome or any(lock.manual for lock in snapshot.run.locks.values()):
        return False
    kinds = (moment.kind for moment in reversed(snapshot.timeline) if moment.kind in (*_FRESH_STARTS, *_MOVES))
    return next(kinds, None) not in _MOVES
