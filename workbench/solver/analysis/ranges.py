"""How low and how high each variable can be in a design that meets the constraints."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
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

_ENDS: dict[bool, tuple[Callable[..., Design], Sense]] = {True: (min, "minimise"), False: (max, "maximise")}
_NONE = (-math.inf, math.inf)


@dataclass(frozen=True, slots=True)
class Bracket:
    """One end of a range lies between these two."""

    reached: Fraction
    """The variable's value in a verified design."""
    proved: Fraction
    """No design lies beyond this value."""

    @property
    def tight(self) -> bool:
        return abs(self.reached - self.proved) <= 10 * GAP * abs(self.reached)


@dataclass(frozen=True, slots=True)
class FeasibleRange:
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
) -> dict[str, FeasibleRange]:
    """Empty if no design is found. Once time is up, brackets are still true, only wide."""
    solver, effort = Solver(study), Effort(time_limit, watch)
    design = solver.decide(time_limit, constraints=constraints, start=start, watch=effort.watch).design
    if design is None:
        return {}
    outer = solver.enclose(constraints=constraints) or {}
    names = list(study.variables if variables is None else variables)
    designs = [design]

    def proved(name: str, lowest: bool, share: float) -> Fraction:
        variable, (pick, sense) = study.variables[name], _ENDS[lowest]
        own = variable.low if lowest else variable.high
        limits = (
            [own, Fraction(outer[name][not lowest])] if math.isfinite(outer.get(name, _NONE)[not lowest]) else [own]
        )
        nearest = pick(designs, key=lambda each: each[name])
        if nearest[name] != own and not effort.spent:
            best = solver.optimise(
                name, sense, effort.seconds(share), constraints=constraints, start=nearest, watch=effort.watch, gap=GAP
            )
            designs.extend([] if best.design is None else [best.design])
            limits.extend([] if best.bound is None else [best.bound])
        limit = max(limits) if lowest else min(limits)
        return limit if limit == own else round_to(limit, DIGITS, "down" if lowest else "up")

    outside = {}
    for position, name in enumerate(names):
        effort.report(f"Finding the range of {name}")
        share = max(1 / (2 * (len(names) - position)), 0.02)
        outside[name] = proved(name, True, share), proved(name, False, share)
    # A design found for one variable may be the most extreme one known for another.
    return {
        name: FeasibleRange(
            Bracket(min(each[name] for each in designs), low), Bracket(max(each[name] for each in designs), high)
        )
        for name, (low, high) in outside.items()
    }
