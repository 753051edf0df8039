"""How low and how high each variable can be in a design that meets the constraints."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from workbench.formulas.decimals import round_to
from workbench.solver.effort import Effort
from workbench.solver.results import Sense
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.model import Design, Study

GAP = 1e-5
DIGITS = 7


@dataclass(frozen=True, slots=True)
class Bracket:
    """One end of a range lies between these two."""

    reached: Fraction
    """The variable's value in a verified design."""
    proved: Fraction
    """No design lies beyond this value."""
    tight: bool


@dataclass(frozen=True, slots=True)
class Range:
    """The extremes only: values in between may have no design."""

    low: Bracket
    high: Bracket


def feasible_ranges(
    study: Study,
    variables: Iterable[str] | None = None,
    constraints: Sequence[str] | None = None,
    *,
    time_limit: float = 10.0,
    watch: Watch | None = None,
    start: Design | None = None,
) -> dict[str, Range]:
    """Empty if no design is found. Once time is up, brackets are still true, only wide."""
    solver, effort = Solver(study), Effort(time_limit, watch)
    design = solver.decide(time_limit, constraints=constraints, start=start, watch=effort.watch).design
    if design is None:
        return {}
    outer = solver.enclose(constraints=constraints) or {}
    names = list(study.variables if variables is None else variables)

    def bracket(name: str, sense: Sense, share: float) -> Bracket:
        variable, lowest = study.variables[name], sense == "minimise"
        reached, limits = design[name], [variable.low if lowest else variable.high]
        if name in outer:
            limits.append(Fraction(outer[name][not lowest]))
        tight = False
        if not effort.spent:
            seconds = effort.seconds(share)
            best = solver.optimise(
                name, sense, seconds, constraints=constraints, start=design, watch=effort.watch, gap=GAP
            )
            reached, tight = reached if best.value is None else best.value, best.tight
            limits += [] if best.bound is None else [best.bound]
        proved = max(limits) if lowest else min(limits)
        if proved != reached and proved != limits[0]:
            proved = round_to(proved, DIGITS, "down" if lowest else "up")
        return Bracket(reached, proved, tight or proved == reached)

    ranges = {}
    for position, name in enumerate(names):
        effort.report(f"Finding the range of {name}")
        share = max(1 / (2 * (len(names) - position)), 0.02)
        ranges[name] = Range(bracket(name, "minimise", share), bracket(name, "maximise", share))
    return ranges
