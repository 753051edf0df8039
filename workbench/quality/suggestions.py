"""Examples found by the solver, for the author to confirm: a design on each side of each constraint's limit."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import Literal

from workbench.editing.entries import unused
from workbench.formulas.decimals import simplest_between
from workbench.formulas.quantity import Quantity
from workbench.quality.opposites import cases_of, fails, with_opposites
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Clock, TimeUp, Watch
from workbench.study.assertions import assess
from workbench.study.findings import ConstraintFinding
from workbench.study.model import Design, Example, Study

_SECONDS_EACH = 2.0
_CLOSE = 0.005
_BISECTIONS = 40


def suggest_examples(
    study: Study, time_limit: float = 20.0, constraints: Iterable[str] | None = None, watch: Watch | None = None
) -> tuple[Example, ...]:
    """Verified examples of the kinds that are missing. They show what the formula does, not what it should do."""
    found: list[Example] = []
    with contextlib.suppress(TimeUp):
        found.extend(
            _suggest(study, list(study.constraints if constraints is None else constraints), Clock(time_limit, watch))
        )
    return tuple(found)


def _suggest(study: Study, constraints: list[str], clock: Clock) -> Iterator[Example]:
    solver, opposite = Solver(study), cache(lambda case: Solver(with_opposites(study, case)))
    present = {(example.constraint, example.kind) for example in study.examples.values()}
    whole = solver.decide(min(_SECONDS_EACH, clock.remaining)).design
    if whole is not None and not any(kind == "golden" for _, kind in present):
        yield _example(study, "golden", "", whole)
    for index, name in enumerate(constraints):
        clock.check()
        clock.report("Looking for examples", index / len(constraints))
        if study.needs_simulator(name) or {(name, "poison"), (name, "boundary")} <= present:
            continue
        good = solver.decide(_SECONDS_EACH, constraints=[name], start=whole).design
        failing = (
            opposite(case).decide(_SECONDS_EACH, constraints=[fails(name)], start=good)
            for case in cases_of(study, name)
        )
        bad = next((answer.design for answer in failing if answer.design is not None), None)
        if bad is not None and _finding(study, name, bad).status != "fail":
            bad = None
        if good is not None and whole is None and not present & {(name, "golden"), (name, "boundary")}:
            yield _example(study, "golden", name, good)
        if good is not None and bad is not None:
            good, bad = _straddle(study, name, good, bad)
            if (name, "boundary") not in present:
                yield _example(study, "boundary", name, good)
        if bad is not None and (name, "poison") not in present:
            yield _example(study, "poison", name, bad)


def _straddle(study: Study, constraint: str, good: Design, bad: Design) -> tuple[Design, Design]:
    """Move a passing and a failing design together, until they differ in one variable and hug the limit."""
    for name in study.variables_of(constraint):
        moved = {**good, name: bad[name]}
        if (status := _finding(study, constraint, moved).status) == "fail":
            return _bisect(study, constraint, name, good, moved)
        if status == "pass":
            good = moved
    return good, bad


def _bisect(study: Study, constraint: str, name: str, good: Design, bad: Design) -> tuple[Design, Design]:
    for _ in range(_BISECTIONS):
        sides = [_finding(study, constraint, design).sides for design in (good, bad)]
        if all(side and abs(side.relative_margin) < _CLOSE for side in sides):
            break
        low, high = sorted((good[name], bad[name]))
        middle = study.variables[name].nearest(simplest_between(low + (high - low) / 4, high - (high - low) / 4))
        trial = {**good, name: middle}
        status = _finding(study, constraint, trial).status
        if middle in (low, high) or status == "error":
            break
        good, bad = (trial, bad) if status == "pass" else (good, trial)
    return good, bad


def _finding(study: Study, constraint: str, design: Design) -> ConstraintFinding:
    return assess(study, design, [constraint]).findings[constraint]


def _example(study: Study, kind: Literal["golden", "poison", "boundary"], constraint: str, design: Design) -> Example:
    stem = f"{constraint}_{kind}" if constraint else kind
    name = unused(stem, study.examples)
    names = study.variables_of(constraint) if constraint else study.variables
    values = {each: Quantity(Fraction(design[each]), study.variables[each].unit) for each in names}
    return Example(
        name=name, kind=kind, constraint=constraint, values=values, expect="fail" if kind == "poison" else "pass"
    )
