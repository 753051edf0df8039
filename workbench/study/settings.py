"""Settings: variables, such as a pump's speed, that take a value of their own in each operating case."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from workbench.study.model import Study, Variable

_Value = TypeVar("_Value")


def with_settings(study: Study, names: Iterable[str]) -> Study:
    """Let these variables vary by case. Each keeps its name for the nominal case, and gains `name@case` for the rest.

    The tolerance stays with the setting's own name, and applies to whichever value the case takes.
    """
    if not (settings := set(names)):
        return study
    variables: dict[str, Variable] = {}
    for name, variable in study.variables.items():
        variables.setdefault(name, replace(variable, per_case=True) if name in settings else variable)
        for case in study.cases if name in settings else ():
            variables[f"{name}@{case}"] = replace(
                variable, name=f"{name}@{case}", per_case=False, setting=name, case=case, tolerance=None, review=""
            )
    return with_whole_settings(replace(study, variables=variables))


def with_whole_settings(study: Study) -> Study:
    """The task that chooses a setting chooses it for every case."""
    if not study.settings:
        return study
    tasks = {
        name: replace(task, variables=tuple(dict.fromkeys(n for own in task.variables for n in study.in_cases(own))))
        for name, task in study.tasks.items()
    }
    return replace(study, tasks=tasks)


def in_every_case(study: Study, values: Mapping[str, _Value]) -> dict[str, _Value]:
    """The values, with that of each setting repeated for the cases that are given none of their own."""
    return {each: values.get(each, value) for name, value in values.items() for each in study.in_cases(name)}
