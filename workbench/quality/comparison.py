"""Compare two versions of a library or a study by what they mean."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from workbench.formulas.decimals import show_exact
from workbench.quality import implication
from workbench.quality.families import once_each
from workbench.quality.libraries import Library, read_library
from workbench.solver.watch import Clock, TimeUp, Watch
from workbench.study.model import (
    Constraint,
    Derived,
    Function,
    IndexSet,
    Parameter,
    Study,
    Unchecked,
    Unknown,
    Variable,
)

DifferenceKind = Literal["added", "removed", "tightened", "loosened", "changed", "reworded"]
_SECTIONS = (
    "constraints",
    "unchecked",
    "parameters",
    "variables",
    "unknowns",
    "derived",
    "sets",
    "functions",
    "tables",
    "catalogues",
    "cases",
    "simulators",
)
_Worded = Parameter | Variable | Derived | Unknown | IndexSet
_STACKS = {"worst": "by the worst case", "rss": "by RSS"}
_STRICTNESS = {"advisory": 0, "critical": 1, "fatal": 2}


@dataclass(frozen=True, slots=True)
class VersionDifference:
    section: str
    name: str
    kind: DifferenceKind
    detail: str


@dataclass(frozen=True, slots=True)
class VersionComparison:
    old_version: str
    new_version: str
    differences: tuple[VersionDifference, ...]


def compare_files(old: Path, new: Path, time_limit: float = 20.0, watch: Watch | None = None) -> VersionComparison:
    """Raises StudyError. A constraint whose direction is not proved in time is reported as changed."""
    return _compare(read_library(old), read_library(new), Clock(time_limit, watch))


def compare_studies(old: Study, new: Study, time_limit: float = 20.0, watch: Watch | None = None) -> VersionComparison:
    return _compare(Library(old, {}, {}), Library(new, {}, {}), Clock(time_limit, watch))


def _compare(before: Library, after: Library, clock: Clock) -> VersionComparison:
    differences = []
    for section in _SECTIONS:
        earlier, later = _entries(before, section), _entries(after, section)
        for name in earlier | later:
            if name not in earlier or name not in later:
                kind: DifferenceKind = "added" if name in later else "removed"
                differences.append(VersionDifference(section, name, kind, _summary(later.get(name) or earlier[name])))
            elif isinstance(later[name], Constraint):
                differences += (
                    VersionDifference(section, name, *found) for found in _constraint(before, after, name, clock)
                )
            elif earlier[name] != later[name]:
                differences.append(VersionDifference(section, name, *_entry(earlier[name], later[name])))
    studies = after.study, before.study
    found = once_each(studies, ((each.section, each.name, _gist(studies, each), each) for each in differences))
    merged = (
        each if name == each.name else replace(each, name=name, detail=f"{which}{each.detail}, as for {each.name}")
        for name, which, each in found
    )
    return VersionComparison(before.study.version, after.study.version, tuple(merged))


def _entries(library: Library, section: str) -> dict[str, object]:
    """A setting's variables for its cases follow from the setting and the cases, so they are left out."""
    entries = getattr(library.study, section) | library.unexpanded.get(section, {})
    return {name: each for name, each in entries.items() if not (isinstance(each, Variable) and each.setting)}


def _gist(studies: tuple[Study, Study], difference: VersionDifference) -> tuple[str, str]:
    """What is the same for members whose formula changed in one way. Their values are compared as they are."""
    section, name = difference.section, difference.name
    texts = (
        getattr(study, section).get(name) for study in studies if section in ("constraints", "derived", "unknowns")
    )
    detail = difference.detail
    for text in sorted((_summary(entry) for entry in texts if entry), key=len, reverse=True):
        detail = detail.replace(text, "")
    return difference.kind, detail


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
    elif old.stack != new.stack:
        yield "changed", f"{new.assertion}; its tolerances add up {_STACKS[old.stack]} → {_STACKS[new.stack]}"
    elif _unknowns(before.study, name) != _unknowns(after.study, name):
        yield "changed", f"{detail}; its unknowns or settings differ"
    elif implication.demand_hash(before.study, name) != implication.demand_hash(after.study, name):
        try:
            clock.check()
            kind, assumption = implication.direction(before.study, after.study, name)
        except TimeUp:
            kind, assumption = "changed", "no time was left to find the direction"
        yield kind, f"{detail} ({assumption})" if assumption else detail
    elif old.expression != new.expression or old.text != new.text:
        yield "reworded", detail if old.expression != new.expression else f"{old.text} → {new.text}"
    if old.severity != new.severity:
        stricter = _STRICTNESS[new.severity] > _STRICTNESS[old.severity]
        yield "tightened" if stricter else "loosened", f"severity {old.severity} → {new.severity}"
    if old.owner != new.owner:
        yield "changed", f"owner {old.owner or 'none'} → {new.owner or 'none'}"


def _unknowns(study: Study, constraint: str) -> dict[str, object]:
    """What the constraint rests on that is found afresh in each case."""
    reads = study.reads(constraint)
    found: dict[str, object] = {name: True for name in reads if name in study.settings}
    return found | {name: replace(study.unknowns[name], text="", review="") for name in reads if name in study.unknowns}


def _entry(old: object, new: object) -> tuple[DifferenceKind, str]:
    earlier, later = _summary(old), _summary(new)
    detail = f"{earlier} → {later}" if earlier != later else ""
    if isinstance(old, Variable) and isinstance(new, Variable) and detail:
        if old.unit == new.unit and old.per_case == new.per_case and not old.discrete and not new.discrete:
            if old.low <= new.low and new.high <= old.high:
                return "tightened", detail
            if new.low <= old.low and old.high <= new.high:
                return "loosened", detail
    elif isinstance(old, Function) and isinstance(new, Function) and old.body == new.body:
        return "reworded", detail or f"{old.text} → {new.text}"
    elif isinstance(old, _Worded) and isinstance(new, _Worded):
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
        case Variable() if entry.per_case:
            return f"{_summary(replace(entry, per_case=False))}, by case"
        case Unknown():
            return f"{entry.equation}, from {show_exact(entry.low)} to {show_exact(entry.high, entry.unit)}"
        case Function():
            return f"{entry.key} = {entry.formula}"
        case IndexSet():
            words = list(map(str, entry.members))
            return ", ".join(words if len(words) < 12 else [*words[:3], "…", f"{words[-1]} ({len(words)} members)"])
        case str():
            return entry
        case Variable() if entry.labels or entry.choices:
            return ", ".join(entry.labels or [show_exact(choice, entry.unit) for choice in entry.choices])
        case Variable():
            return f"{show_exact(entry.low)} to {show_exact(entry.high, entry.unit)}"
        case Unchecked():
            return entry.text
    return ""
