"""Sweeps and trade curves, and what they return."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from workbench._api.inputs import Value, exact, exact_values, require_study, seconds
from workbench._api.results import Design, Objective, Row, _Result, _Table, plain
from workbench.curves import fronts, sweeps
from workbench.curves.parallel import TIME_LIMIT, ParallelSolver
from workbench.curves.quantities import goal_named, own_goal
from workbench.curves.spans import held_design, stretch_of
from workbench.reports.curves import front_json, sweep_json
from workbench.solver.results import Sense
from workbench.study import model
from workbench.study.errors import refusal


@dataclass(frozen=True, kw_only=True)
class SweepPoint(_Result):
    at: Mapping[str, Fraction | str]
    """The name that varies, and its value here."""
    verdict: str
    """One of `feasible`, `paradox` and `undecided`."""
    design: Design | None
    values: Mapping[str, float]
    objective: Objective | None = None
    """None if nothing is minimised or maximised."""
    reason: str = ""
    """Why it is undecided."""
    certified: bool = False
    """Whether it is a paradox whose proof the independent checker has accepted."""
    held: Mapping[str, Any] | None = None
    """Of the design that is held: whether it `passed`, the constraints that are `unmet`, and its `values`."""


@dataclass(frozen=True, kw_only=True)
class Sweep(_Table):
    """A study at each of many values of one name. Its records have a row for each point."""

    points: Sequence[SweepPoint]
    onsets: Sequence[Mapping[str, Fraction | str]]
    """Wherever the study turns into a paradox: the last value that is `feasible`, and the first `paradox`."""
    excluded: Sequence[Sequence[Fraction | str]]
    """Ranges that are proved to give a paradox throughout."""
    doubts: Sequence[str]

    def to_records(self) -> list[Row]:
        rows: list[Row] = []
        for point in self.points:
            row: Row = {name: plain(value) for name, value in point.at.items()}
            own: Row = {"verdict": point.verdict}
            if point.objective:
                own |= {"objective": plain(point.objective.value), "bound": plain(point.objective.bound)}
            if point.held:
                own["held passes"] = point.held["passed"]
                own |= {f"held {name}": value for name, value in point.held["values"].items()}
            named = _columns(point.design, point.values)
            rows.append(row | {f"({key})" if key in self._names else key: v for key, v in own.items()} | named)
        columns = dict.fromkeys(key for row in sorted(rows, key=len, reverse=True) for key in row)
        return [columns | row for row in rows]

    @property
    def _names(self) -> set[str]:
        """The study's own names keep their columns, even where one is called `verdict` or `bound`."""
        first = next((point for point in self.points if point.design is not None), self.points[0])
        return {*first.at, *(first.design or ()), *first.values} - {"objective"}

    def _caption(self) -> list[str]:
        turns = [
            f"Feasible at {plain(each['feasible'])}, a paradox at {plain(each['paradox'])}." for each in self.onsets
        ]
        return [*turns, *self.doubts]


@dataclass(frozen=True, kw_only=True)
class FrontPoint(_Result):
    design: Design
    values: Mapping[str, float]
    tight: bool
    """Whether it is proved to be on the curve, and not just the best that was found in time."""


@dataclass(frozen=True, kw_only=True)
class Front(_Table):
    """Designs of which none beats another in both quantities. Its records have a row for each."""

    verdict: str
    points: Sequence[FrontPoint]
    unreachable: Sequence[Mapping[str, float]]
    """Each gives one quantity or both. It is proved that no design is better than all that it gives."""
    complete: bool
    """False if a part of the curve is undecided, or a point is not `tight`."""
    doubts: Sequence[str]
    reason: str = ""
    certified: bool = False
    """Whether the independent checker has accepted the paradox, or the proof of all that is `unreachable`."""

    def to_records(self) -> list[Row]:
        return [_columns(point.design, point.values) for point in self.points]

    def _caption(self) -> list[str]:
        state = "Paradox." if self.verdict == "paradox" else "" if self.complete else "Part of the curve is undecided."
        return [*filter(None, (state, self.reason)), *self.doubts]


def sweep(
    study: model.Study,
    name: str,
    low: Value | None = None,
    high: Value | None = None,
    points: int = sweeps.POINTS,
    *,
    minimise: str | None = None,
    maximise: str | None = None,
    hold: Mapping[str, Value] | None = None,
    time_limit: float = TIME_LIMIT,
) -> Sweep:
    """Solve the study at evenly spaced values of a parameter or variable, as `workbench sweep` does.

    The range is by default the variable's own, or the parameter's negotiable one. `minimise` or `maximise` names a
    quantity in place of the study's objective. `hold` is a design to check at each point as well.
    """
    require_study(study)
    ends = [None if end is None else exact(name, end) for end in (low, high)]
    stretch, goals = stretch_of(study, name, *ends), _goals(study, minimise, maximise)
    if goals[1:]:
        raise refusal("", "A sweep minimises or maximises one quantity. For two, use front.")
    held = None if hold is None else held_design(study, exact_values(hold))
    goal = goals[0] if goals else own_goal(study)
    with ParallelSolver(seconds(time_limit)) as parallel:
        swept = sweeps.sweep(study, stretch, goal, parallel, points, held)
    record: Any = sweep_json(study, swept, {})
    found = [SweepPoint._of(p, objective=p["objective"] and Objective._of(p["objective"])) for p in record["points"]]
    return Sweep._of(record, points=found)


def front(
    study: model.Study,
    *,
    minimise: str | Sequence[str] | None = None,
    maximise: str | Sequence[str] | None = None,
    points: int = fronts.POINTS,
    time_limit: float = TIME_LIMIT,
) -> Front:
    """Trace the trade curve between two quantities in at most `points` designs, as `workbench front` does."""
    require_study(study)
    goals = _goals(study, minimise, maximise)
    if len(goals) != 2:
        raise refusal("", "Name two quantities, as in minimise='mass', maximise='range' or minimise=['mass', 'cost'].")
    with ParallelSolver(seconds(time_limit)) as parallel:
        curve = fronts.front(study, (goals[0], goals[1]), parallel, points)
    record: Any = front_json(study, curve, {})
    return Front._of(record, points=[FrontPoint._of(each) for each in record["points"]])


def _goals(study: model.Study, *given: str | Sequence[str] | None) -> list[model.StudyObjective]:
    senses: tuple[Sense, ...] = ("minimise", "maximise")
    return [
        goal_named(study, name, sense)
        for sense, names in zip(senses, given, strict=True)
        for name in ([names] if isinstance(names, str) else names or ())
    ]


def _columns(design: Design | None, values: Mapping[str, float]) -> Row:
    return {name: plain(value) for name, value in (design or {}).items()} | dict(values)
