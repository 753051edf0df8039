"""Deciding a study: a design that the assertion engine accepts, a proof that there is none, or neither."""

from __future__ import annotations

from collections.abc import Iterable

from workbench.garbage import collecting_seldom
from workbench.solver.proving.box import Empty
from workbench.solver.query import SolverQuery
from workbench.solver.results import Bounds, Optimum, Sense, SolverAnswer
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.terms.graph import OutOfScale
from workbench.solver.watch import Clock, TimeUp, Watch
from workbench.study.model import Derived, Design, Study

TIME_LIMIT = 10.0
GAP = 1e-5


class Solver:
    """A study compiled once for many questions, to be used by one thread at a time.

    `constraints` are the blocking ones by default, `bounds` narrow variables, and `start` is a design, whole or in
    part, to try first. Running out of time and being cancelled give an undecided answer, not an exception.
    """

    kept_by_workers = True

    def __init__(self, study: Study) -> None:
        self.study = study
        self._compiled = CompiledStudy(study)

    def __reduce__(self) -> tuple[type[Solver], tuple[Study]]:
        return Solver, (self.study,)

    @collecting_seldom()
    def decide(
        self,
        time_limit: float = TIME_LIMIT,
        *,
        constraints: Iterable[str] | None = None,
        bounds: Bounds | None = None,
        start: Design | None = None,
        watch: Watch | None = None,
    ) -> SolverAnswer:
        return SolverQuery(self._compiled, constraints, bounds, start, Clock(time_limit, watch)).decide()

    def optimise(
        self,
        target: str | Derived,
        sense: Sense,
        time_limit: float = TIME_LIMIT,
        *,
        constraints: Iterable[str] | None = None,
        bounds: Bounds | None = None,
        start: Design | None = None,
        watch: Watch | None = None,
        gap: float = GAP,
    ) -> Optimum:
        """Bracket the best nominal value of a name or formula, to within the relative `gap` if time allows."""
        query = SolverQuery(self._compiled, constraints, bounds, start, Clock(time_limit, watch))
        return query.optimise(target, 1 if sense == "minimise" else -1, gap)

    def least_broken(self, constraints: Iterable[str], time_limit: float, watch: Watch | None = None) -> list[str]:
        """A guess at few constraints without which the rest have a design. Empty unless all are linear."""
        fatal = {name for name, entry in self.study.constraints.items() if entry.severity == "fatal"}
        try:
            direct = SolverQuery(self._compiled, constraints, None, None, Clock(time_limit, watch)).direct()
            return direct.least_broken(fatal) if direct else []
        except TimeUp:
            return []

    def enclose(
        self, *, constraints: Iterable[str] | None = None, bounds: Bounds | None = None
    ) -> dict[str, tuple[float, float]] | None:
        """Ranges that hold every design, by propagation alone. None if that already proves a paradox."""
        query = SolverQuery(self._compiled, constraints, bounds, None, Clock(float("inf")))
        ranges = {name: (float(low), float(high)) for name, (low, high) in query.ranges.items()}
        if any(low > high for low, high in query.ranges.values()):
            return None
        try:
            box, part = query.root()
        except Empty:
            return None
        except OutOfScale:
            return ranges
        found = {box.graph.terms[node].name: (box.low[node], box.high[node]) for node in part.variables}
        return {name: found.get(name, ends) for name, ends in ranges.items()}


def decide(
    study: Study,
    time_limit: float = TIME_LIMIT,
    *,
    constraints: Iterable[str] | None = None,
    bounds: Bounds | None = None,
    start: Design | None = None,
    watch: Watch | None = None,
) -> SolverAnswer:
    """Find a design that meets the study's constraints, or prove that none exists, within `time_limit` seconds."""
    return Solver(study).decide(time_limit, constraints=constraints, bounds=bounds, start=start, watch=watch)


def optimise(
    study: Study,
    target: str | Derived,
    sense: Sense,
    time_limit: float = TIME_LIMIT,
    *,
    constraints: Iterable[str] | None = None,
    bounds: Bounds | None = None,
    start: Design | None = None,
    watch: Watch | None = None,
    gap: float = GAP,
) -> Optimum:
    """Bracket the best value of a name or formula between a verified design and a proved bound."""
    return Solver(study).optimise(
        target, sense, time_limit, constraints=constraints, bounds=bounds, start=start, watch=watch, gap=gap
    )
