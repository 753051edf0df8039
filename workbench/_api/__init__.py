"""The public API, as `workbench` exports it. Programs written against it keep working in every later release."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import yaml

from workbench._api.curves import Front, Sweep, front, sweep
from workbench._api.inputs import Value, as_yaml_holds, exact, exact_values, require_study, seconds
from workbench._api.results import Check, Finding, Objective, Option, Solution
from workbench.formulas.decimals import decimal_text
from workbench.reports import check as checking
from workbench.reports import solution as solving
from workbench.solver import verdicts
from workbench.solver.watch import Watch
from workbench.study.changes import apply_changes, parse_changes
from workbench.study.errors import StudyError, refusal
from workbench.study.model import Study
from workbench.study.reader import load, read_text
from workbench.study.values import plain_design, with_values

__all__ = [
    "Answer",
    "Check",
    "Front",
    "Solution",
    "StudyError",
    "Sweep",
    "check",
    "decide",
    "from_dict",
    "front",
    "load",
    "solve",
    "sweep",
    "with_changes",
]


@dataclass(frozen=True, slots=True)
class Answer:
    verdict: str
    """One of `feasible`, `paradox` and `undecided`."""
    design: Mapping[str, Fraction | str] | None
    """If feasible, each variable's exact number in its declared unit, or the name of its catalogue choice."""


def decide(study: Study, time_limit: float = 10.0) -> Answer:
    """Find a checked design for a study from `load`, or prove that none exists, within `time_limit` seconds."""
    answer = verdicts.decide(study, time_limit)
    if answer.verdict != "feasible" or answer.design is None:
        return Answer(answer.verdict, None)
    return Answer(answer.verdict, plain_design(study, answer.design))


def from_dict(document: Mapping[str, Any], *, folder: str | os.PathLike[str] | None = None) -> Study:
    """Build a study from what its YAML would hold. Includes and simulators are found from `folder`.

    Raises StudyError, which names each faulty entry.
    """
    if not isinstance(document, Mapping):
        raise refusal("", "A study is a dict, with keys such as 'variables' and 'constraints'.")
    text = yaml.safe_dump(as_yaml_holds({"format": 1, **document}), allow_unicode=True, sort_keys=False)
    path = None if folder is None else Path(folder) / "study.yaml"
    try:
        return read_text(text, path)
    except StudyError as error:
        own = str(path or "study.yaml")
        raise StudyError(replace(f, file="", line=0) if f.file == own else f for f in error.faults) from None


def check(study: Study, values: Mapping[str, Value]) -> Check:
    """Check one design, as `workbench check` does. `values` give the variables, and any parameters to replace."""
    require_study(study)
    record: Any = checking.check_json(checking.check(study, exact_values(values)))
    return Check._of(record, constraints={name: Finding._of(each) for name, each in record["constraints"].items()})


def solve(
    study: Study, values: Mapping[str, Value] | None = None, *, time_limit: float = 30.0, most_room: bool = False
) -> Solution:
    """Find the best design, or the conflicts and their ways out, as `workbench solve` does.

    `values` replace parameters or pin variables. With `most_room`, the design's least margin is as large as can be.
    """
    require_study(study)
    given = exact_values({} if values is None else values)
    found = solving.solve(with_values(study, given), seconds(time_limit), Watch(), roomiest=most_room)
    record: Any = solving.solution_json(found, {name: text for name, text in given.items() if isinstance(text, str)})
    return Solution._of(
        record,
        conflicts=[list(names) for names in record["conflicts"]],
        options=[Option._of(each) for each in record["options"]],
        partial_options=[Option._of(each) for each in record.get("partial_options", ())],
        objective=Objective._of(record["objective"]) if "objective" in record else None,
    )


def with_changes(study: Study, changes: Mapping[str, Value | bool]) -> Study:
    """The study under an option's `changes`, to explore. It is no decision, and nothing is recorded."""
    require_study(study)
    for key, value in changes.items():
        given = True if value is True else exact(key, value)
        text = key if given is True else f"{key}={decimal_text(given) if isinstance(given, Fraction) else given}"
        study = apply_changes(study, parse_changes(study, text, bare=isinstance(given, Fraction)))
    return study
