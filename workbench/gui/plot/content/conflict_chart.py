"""The content of a conflict's own picture, for one that two axes cannot show. Nothing here touches Qt."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.formulas.decimals import round_to, show_exact
from workbench.formulas.tree import names_in
from workbench.gui.plot.content.plot_setup import shown
from workbench.negotiation.gaps import (
    PRECISION,
    demand_on,
    gap_subject,
    gap_term,
    nearest_miss,
    proved_to,
    with_term_free,
)
from workbench.negotiation.menu import Demand, Gap
from workbench.solver.effort import Effort
from workbench.solver.regions.framing import rank_variables
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.assertions import assess, measure
from workbench.study.changes import Change, apply_changes, term_value
from workbench.study.findings import ConstraintFinding
from workbench.study.model import Derived, Design, Study, Variable

_MOST_RUNGS = 10
_MOST_MISSES = 6
_MOST_COMPARED = 20
_TIME_LIMIT = 6.0


@dataclass(frozen=True, slots=True)
class NearestApproach:
    """How near the gap's second side comes to the first, with one variable kept to a value or a stretch."""

    label: str
    possible: bool = True
    """False if it is proved that the side cannot hold there at all."""
    value: Fraction | None = None
    """Reached by a design that the assertion engine accepted for that side."""
    bound: Fraction | None = None
    """It is proved that no such design comes nearer."""
    best: bool = False
    """Whether the side comes no nearer anywhere."""


@dataclass(frozen=True, slots=True)
class GapClosing:
    """What a way out does to a conflict."""

    title: str
    ends: tuple[Fraction | float | None, ...] = ()
    """For each side of the gap, what it then demands: infinite if nothing, and None if that was not pinned down."""
    ended: bool | None = None
    """Whether the conflict ends: true with a checked design, false with a proof."""
    reached: float | None = None
    """The subject's value at the way out's checked design."""


@dataclass(frozen=True, slots=True)
class ConflictChart:
    study: Study
    constraints: tuple[str, ...]
    gap: Gap | None = None
    subject: Derived | None = None
    """Given with the gap."""
    by: str = ""
    approaches: tuple[NearestApproach, ...] = ()
    nearest: Design | None = None
    """A design that meets all but one of the constraints, and comes near to that one."""
    misses: tuple[ConstraintFinding, ...] = ()
    """Without a gap: each constraint at a design that meets the others."""
    finished: bool = False
    closing: GapClosing | None = None

    @classmethod
    def of(cls, study: Study, constraints: tuple[str, ...], gap: Gap | None) -> ConflictChart:
        """What can be drawn with no solving."""
        subject = gap_subject(study, gap) if gap else None
        # The first side comes first, and so has the same colour in each of its conflicts.
        constraints = tuple(
            dict.fromkeys(
                (*(gap.first.constraints if gap else ()), *constraints, *(gap.second.constraints if gap else ()))
            )
        )
        return cls(study, constraints, gap if subject else None, subject)

    @property
    def held(self) -> tuple[str, ...]:
        """The constraints under which the second side is measured. A gap on a term keeps that term's constraint."""
        if self.gap is None:
            return ()
        return self.gap.second.constraints + self.gap.first.constraints * bool(gap_term(self.study, self.gap))

    @property
    def variables(self) -> list[str]:
        """Those by which the gap can be broken down."""
        if self.gap is None or self.subject is None:
            return []
        study = self.study
        read = {name for constraint in self.held for name in study.variables_of(constraint)}
        read.update(study.closure(names_in(self.subject.expression)))
        read.discard(self.subject.name)
        return [name for name, each in study.variables.items() if name in read and each.low < each.high]


def work_out(chart: ConflictChart, by: str = "", watch: Watch | None = None) -> ConflictChart:
    """Break the gap down by a variable, by default the most telling. Without a gap, find the nearest misses."""
    study, gap, subject = chart.study, chart.gap, chart.subject
    if gap and (term := gap_term(study, gap)):
        study = with_term_free(study, term)[0]
    solver, effort = Solver(study), Effort(_TIME_LIMIT, watch)
    if gap is None or subject is None:
        found = list(_misses(solver, chart.constraints, effort))
        misses = tuple(finding for finding, _ in found)
        return replace(chart, misses=misses, nearest=found[0][1] if found else None, finished=True)
    if not (variables := chart.variables):
        return replace(chart, finished=True)
    nearest = chart.nearest or _approach(solver, subject, gap, chart.held, "", None, effort.part(1 / 4))[1]
    variable = study.variables[by or _most_telling(study, subject, variables, nearest)]
    parts, approaches = _parts(variable, nearest), []
    for index, (label, span) in enumerate(parts):
        share = effort.part(min(1.0, 2 / (len(parts) - index)))
        approaches.append(_approach(solver, subject, gap, chart.held, label, {variable.name: span}, share)[0])
    return replace(chart, by=variable.name, approaches=tuple(approaches), nearest=nearest, finished=True)


def closing_of(
    chart: ConflictChart, changes: Sequence[Change], design: Design | None, title: str, watch: Watch | None = None
) -> GapClosing:
    """`design`, if given, has been checked against the study with the changes."""
    study, gap, subject = apply_changes(chart.study, changes), chart.gap, chart.subject
    solver, effort = Solver(study), Effort(_TIME_LIMIT, watch)
    ended: bool | None = True
    if design is None:
        left = [name for name in chart.constraints if name in study.blocking]
        verdict = solver.decide(effort.seconds(), constraints=left, watch=effort.watch).verdict
        ended = {"feasible": True, "paradox": False}.get(verdict)
    if gap is None or subject is None:
        return GapClosing(title, ended=ended)
    if term := gap_term(chart.study, gap):
        held = tuple(name for name in chart.held if name in study.blocking)
        if gap.first.constraints[0] not in held:
            return GapClosing(title, (math.inf if gap.first.caps else -math.inf, gap.second.value), ended)
        value = term_value(study, term)
        if value is None or all(change.term == term for change in changes):
            return GapClosing(title, (value, gap.second.value), ended)
        lifted = Solver(with_term_free(study, term)[0])
        return GapClosing(title, (value, demand_on(lifted, subject, held, gap.second.caps, effort)), ended)
    changed, read = {change.term.target for change in changes}, study.closure(names_in(subject.expression))

    def end(demand: Demand) -> Fraction | float | None:
        names = tuple(name for name in demand.constraints if name in study.blocking)
        if demand.constraints and not names:
            return math.inf if demand.caps else -math.inf
        if changed.isdisjoint({*read, *demand.constraints, *(name for each in names for name in study.reads(each))}):
            return demand.value
        return demand_on(solver, subject, names, demand.caps, effort)

    return GapClosing(
        title, (end(gap.first), end(gap.second)), ended, measure(study, design, subject) if design else None
    )


def _approach(
    solver: Solver,
    subject: Derived,
    gap: Gap,
    held: tuple[str, ...],
    label: str,
    bounds: dict[str, tuple[Fraction, Fraction]] | None,
    effort: Effort,
) -> tuple[NearestApproach, Design | None]:
    demand = gap.second
    best = solver.optimise(
        subject.name if subject.name in solver.study.variables else subject,
        "maximise" if demand.caps else "minimise",
        effort.seconds(1),
        constraints=held,
        bounds=bounds,
        watch=effort.watch,
        gap=PRECISION,
    )
    if (value := best.value) is None:
        return NearestApproach(label, best.verdict != "paradox", bound=best.bound), None
    digits = next((n for n in range(4, 12) if round_to(demand.value, n) == demand.value), 12)
    nearest = abs(value - demand.value) <= min(gap.width / 500 + abs(value) * 3 * Fraction(PRECISION), gap.width / 10)
    # The side's own figure is a proved bound, and this is a checked one, so they are rounded opposite ways.
    value = proved_to(round_to(value, digits + 5), digits, is_ceiling=not demand.caps)
    return NearestApproach(label, True, value, best.bound, nearest), best.design


def _most_telling(study: Study, subject: Derived, names: Sequence[str], nearest: Design | None) -> str:
    """The variable over whose range the subject swings most, counting a choice among named things treble."""
    ranked = [name for name in rank_variables(study) if name in set(names)][:_MOST_COMPARED]

    def swing(name: str) -> tuple[float, bool]:
        variable = study.variables[name]
        ends = (variable.nearest(variable.low + (variable.high - variable.low) * Fraction(n, 4)) for n in range(5))
        found = [measure(study, {**nearest, name: end}, subject) for end in ends] if nearest else []
        values = [value for value in found if value is not None] or [0.0]
        return (max(values) - min(values)) * (3 if variable.labels else 1), bool(variable.labels)

    return max(ranked, key=swing)


def _parts(variable: Variable, nearest: Design | None) -> list[tuple[str, tuple[Fraction, Fraction]]]:
    """Labelled stretches that cover a variable's range or, in a long catalogue, the choices around the nearest."""
    low, high = variable.low, variable.high
    spans: list[tuple[Fraction, Fraction]]
    if variable.labels:
        count, at = len(variable.labels), int(nearest[variable.name]) if nearest else 0
        first = max(0, min(at - _MOST_RUNGS // 2, count - _MOST_RUNGS))
        spans = [(Fraction(n), Fraction(n)) for n in range(first, min(count, first + _MOST_RUNGS))]
    elif variable.discrete:
        first = math.ceil(low)
        count = len(variable.choices) or math.floor(high) - first + 1
        step = math.ceil(count / _MOST_RUNGS)

        def at_place(n: int) -> Fraction:
            return variable.choices[n] if variable.choices else Fraction(first + n)

        spans = [(at_place(n), at_place(min(n + step, count) - 1)) for n in range(0, count, step)]
    else:
        least = (high - low) / (_MOST_RUNGS - 1)
        decade = Fraction(10) ** math.floor(math.log10(least))
        width = next(decade * multiple for multiple in (1, 2, 5, 10) if decade * multiple >= least)
        cuts = (width * n for n in range(low // width + 1, math.ceil(high / width)))
        spans = list(itertools.pairwise([low, *cuts, high]))
    return [(shown(variable, b) if a == b else f"{show_exact(a)} to {shown(variable, b)}", (a, b)) for a, b in spans]


def _misses(solver: Solver, constraints: tuple[str, ...], effort: Effort) -> Iterator[tuple[ConstraintFinding, Design]]:
    for name in constraints[:_MOST_MISSES]:
        rest = [other for other in constraints if other != name]
        if (design := solver.decide(effort.seconds(), constraints=rest, watch=effort.watch).design) is not None:
            design = nearest_miss(solver, name, rest, design, effort)
            yield assess(solver.study, design, [name]).findings[name], design
