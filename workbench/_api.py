"""The public API, as `workbench` exports it. Programs written against it keep working in every later release."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from workbench.solver import verdicts
from workbench.study.errors import StudyError
from workbench.study.model import Study
from workbench.study.reader import load
from workbench.study.values import plain_design

__all__ = ["Answer", "StudyError", "decide", "load"]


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
