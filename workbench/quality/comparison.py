"""Compare two versions of a library or a study by what they mean."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from workbench.formulas.decimals import show_exact
from workbench.quality import implication
from workbench.quality.libraries import Library, read_library
from workbench.solver.watch import Clock, Stopped, Watch
from workbench.study.model import Constraint, Derived, Parameter, Unchecked, Variable

DifferenceKind = Literal["added", "removed", "tightened", "loosened", "changed", "reworded"]
_SECTIONS = (
    "constraints",
    "unchecked",
    "parameters",
    "variables",
    "derived",
    "tables",
    "catalogues",
    "cases",
    "simulators",
)
_STRICTNESS = {"advisory": 0, "critical": 1, "fatal": 2}


@dataclass(frozen=True, slots=True)
class Difference:
    section: str
    name: str
    kind: DifferenceKind
    detail: str


@dataclass(frozen=True, slots=True)
class Comparison:
    old_version: str
    new_version: str
    differences: tuple[Difference, ...]


def compare_files(old: Path, new: Path, time_limit: float = 20.0, watch: Watch | None = None) -> Comparison:
    """Raises StudyError. A constraint whose direction is not proved in time is reported as changed."""
    before, after, clock = read_library(old), read_library(new), Clock(time_limit, watch)
    differences = []
    for section in _SECTIONS:
        earlier, later = getattr(before.study, section), getattr(after.study, section)
        for name in earlier | later:
            if name not in earlier or name not in later:
                kind: DifferenceKind = "added" if name in later else "removed"
                differences.append(Difference(section, name, kind, _summary(later.get(name) or earlier[name])))
            elif section == "constraints":
                differences += (Difference(section, name, *found) for found in _constraint(before, after, name, clock))
            elif earlier[name] != later[name]:
                differences.append(Difference(section, name, *_entry(earlier[name], later[name])))
    return Comparison(before.study.version, after.study.version, tuple(differences))


def _constraint(before: Library, after: Library, name: str, clock: Clock) -> Iterator[tuple[DifferenceKind, str]]:
    old, new = before.study.constraints[name], after.study.constraints[name]
    detail = f"{old.assertion} → {new.assertion}"
    if old.expression == new.expression:
        detail = f"{new.assertion}, through what it rests on"
    tolerances = [
        {n: s.tolerances.get(n) for n in s.reads(name) if n in s.tolerances} for s in (before.study, after.study)
    ]
    if tolerances[0] != tolerances[1] or before.qualifiers.get(name, " ") != after.qualifiers.get(name, " "):
        yield "changed", f"{detail}; its tolerances or cases differ"
    elif implication.meaning(before.study, name) != implication.meaning(after.study, name):
        try:
            clock.check()
            kind, assumption = implication.direction(before.study, after.study, name)
        except Stopped:
            kind, assumption = "changed", "no time was left to find the direction"
        yield kind, f"{detail} ({assumption})" if assumption else detail
    elif old.expression != new.expression or old.text != new.text:
        yield "reworded", detail if old.expression != new.expression else f"{old.text} → {new.text}"
    if old.severity != new.severity:
        stricter = _STRICTNESS[new.severity] > _STRICTNESS[old.severity]
        yield "tightened" if stricter else "loosened", f"severity {old.severity} → {new.severity}"
    if old.owner != new.owner:
        yield "changed", f"owner {old.owner or 'none'} → {new.owner or 'none'}"


def _entry(old: object, new: object) -> tuple[DifferenceKind, str]:
    earlier, later = _summary(old), _summary(new)
    detail = f"{earlier} → {later}" if earlier != later else ""
    if isinstance(old, Variable) and isinstance(new, Variable) and detail:
        if old.unit == new.unit and not old.discrete and not new.discrete:
            if old.low <= new.low and new.high <= old.high:
                return "tightened", detail
            if new.low <= old.low and old.high <= new.high:
                return "loosened", detail
    elif isinstance(old, Parameter | Variable | Derived) and isinstance(new, Parameter | Variable | Derived):
        if replace(old, text=new.text) == new:
            return "reworded", f"{old.text} → {new.text}"
        if isinstance(old, Parameter) and isinstance(new, Parameter) and old.unit.dimension == new.unit.dimension:
            return ("reworded" if detail and old.quantity.to(new.unit) == new.value else "changed"), detail
    return "changed", detail


def _summary(entry: object) -> str:
    match entry:
        case Constraint():
            return entry.assertion
        case Derived():
            return entry.formula
        case Parameter():
            return show_exact(entry.value, entry.unit)
        case Variable() if entry.labels or entry.choices:
            return ", ".join(entry.labels or [show_exact(choice, entry.unit) for choice in entry.choices])
        case Variable():
            return f"{show_exact(entry.low)} to {show_exact(entry.high, entry.unit)}"
        case Unchecked():
            return entry.text
    return ""
