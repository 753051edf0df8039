"""The word, icon and tone of each status, so that every panel says the same thing in the same way."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.formulas.decimals import show
from workbench.gui.theme import Tone
from workbench.study.values import show_value
from workbench.workspace.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Badge:
    word: str
    icon: str
    tone: Tone
    meaning: str


CONSTRAINTS = {
    "unchecked": Badge("Pending", "circle", "neutral", "No step has checked it yet."),
    "pass": Badge("Passes", "pass", "pass", "The design meets it."),
    "held": Badge("Held", "lock", "pass", "It passes, and any proposal that breaks it is rejected."),
    "fail": Badge("Fails", "fail", "fail", "The design does not meet it."),
    "error": Badge("Error", "error", "warn", "It could not be evaluated, which never counts as a pass."),
    "conflict": Badge("Conflict", "scales", "fail", "It is one of a set of constraints that no design can meet."),
    "waived": Badge("Waived", "minus", "neutral", "A recorded decision sets it aside."),
}
ADVISORY = Badge("Advisory", "warn", "warn", "The design does not meet it, but it never blocks.")
IN_WORDS = Badge("In words", "comment", "neutral", "It has no formula, and takes no part in the verdict.")
_GRAVEST_FIRST = ("Conflict", "Fails", "Error", "Advisory", "Pending", "Passes", "Held", "Waived")
TASKS = {
    "waiting": Badge("Waiting", "clock", "neutral", "A task above it has not settled."),
    "open": Badge("Ready", "play", "info", "It can propose."),
    "proposed": Badge("Proposed", "dot", "info", "Its proposal is checked next."),
    "failed": Badge("Failing", "fail", "fail", "Its values do not meet its constraints."),
    "passed": Badge("Passed", "pass", "pass", "Its constraints pass."),
    "done": Badge("Locked", "lock", "lock", "Its values are fixed for the tasks below it."),
    "provisional": Badge("Provisional", "unlock", "warn", "It passes, but locking it might cut off every design."),
    "blocked": Badge("Blocked", "scales", "fail", "It cannot finish until a person decides."),
}


def constraint_badge(snapshot: Snapshot, name: str) -> Badge:
    status = snapshot.constraint_status(name)
    advisory = snapshot.study.constraints[name].severity == "advisory"
    return ADVISORY if advisory and status == "fail" else CONSTRAINTS[status]


def worst_constraint(snapshot: Snapshot, names: Sequence[str]) -> str:
    """The one whose status is gravest, and among those the one with least room."""

    def gravity(name: str) -> tuple[int, float]:
        finding = snapshot.run.findings.get(name)
        room = finding.sides.relative_margin if finding and finding.sides else math.inf
        return _GRAVEST_FIRST.index(constraint_badge(snapshot, name).word), room

    return min(names, key=gravity)


def about(snapshot: Snapshot, section: str, name: str, *more: str) -> str:
    """A tooltip: the label in full, the identifier, and whatever else is not empty."""
    return "\n".join(dict.fromkeys(filter(None, [snapshot.study.label(name, section), name, *more])))


def shows_lock(snapshot: Snapshot, name: str) -> bool:
    """An unknown never does, even as the output of a finished task: its equation decides it."""
    return name not in snapshot.study.unknowns and snapshot.is_locked(name)


def value_text(snapshot: Snapshot, name: str) -> str:
    """A parameter's, variable's or derived name's present value, with its unit."""
    study, run = snapshot.study, snapshot.run
    if name in study.parameters:
        return show_value(study, name, study.parameters[name].value)
    if name in study.variables:
        return show_value(study, name, run.design[name])
    if name not in run.outputs:
        return "–"
    value = run.outputs[name]
    return "undefined" if value is None else show(value, study.unit_of(name))
