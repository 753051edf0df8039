"""The least that one term must give, as a short decimal that is itself verified."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from workbench.formulas.decimals import round_to
from workbench.formulas.tree import Compare, Name
from workbench.solver.conflicts.causes import WIDENING, furthest
from workbench.solver.effort import Effort
from workbench.solver.results import Optimum, Verdict
from workbench.solver.verdicts import Solver, decide
from workbench.study.assertions import accepts
from workbench.study.changes import Change, Term, apply_changes, lift, term_unit, term_value
from workbench.study.model import Constraint, Design, Study
from workbench.study.tolerances import tolerance_range

PRECISION, FINEST = 1e-4, 1e-10
ROUNDING = Fraction(5, 10_000)
"""The search's precision and the rounding together keep a smallest change within 0.1 % of its boundary."""


@dataclass(frozen=True, slots=True)
class Boundary:
    """`paradox` means that no value within reach is enough. If `feasible`, `design` passes with `value`."""

    verdict: Verdict
    value: Fraction | None = None
    short: Fraction | None = None
    design: Design | None = None


def present(study: Study, term: Term) -> Fraction:
    """The value of a term that has one."""
    if (value := term_value(study, term)) is None:
        raise ValueError(f"{term.key} has no value")
    return value


def reach(study: Study, term: Term) -> tuple[Fraction, Fraction]:
    """The values that are searched for a term: its negotiable range, or else a wide one that keeps its sign."""
    if term.kind == "parameter":
        parameter = study.parameters[term.target]
        return parameter.negotiable or (parameter.value, parameter.value)
    if term.kind == "tolerance":
        return tolerance_range(study, term.target)
    here = present(study, term)
    if term.kind == "range_low":
        variable = study.variables[term.target]
        return furthest(variable, "low", cross_zero=here == 0), here
    if term.kind == "range_high":
        variable = study.variables[term.target]
        return here, furthest(variable, "high", cross_zero=here == 0)
    unit = term_unit(study, term)
    zero = -unit.offset / unit.factor
    if here == zero:
        spans = (study.variables[name].high - study.variables[name].low for name in study.variables_of(term.target))
        span = WIDENING * (max(spans, default=0) or Fraction(1))
        return here - span, here + span
    ends = zero + (here - zero) / WIDENING**2, zero + (here - zero) * WIDENING**2
    return min(ends), max(ends)


def least_change(
    study: Study,
    term: Term,
    constraints: Sequence[str],
    effort: Effort,
    within: tuple[Fraction, Fraction] | None = None,
    start: Design | None = None,
) -> Boundary:
    """The value nearest to the term's present one with which the constraints have a design."""
    before = present(study, term)
    low, high = within or reach(study, term)
    if term.kind in ("range_low", "range_high"):
        # The end of a range must move as far as the variable itself has to.
        lifted, name = apply_changes(study, [Change(term, low if term.kind == "range_low" else high)]), term.target
        if name in study.settings:
            lifted, name = _with_extreme(lifted, term)
    else:
        lifted, name = lift(study, term, low, high)
    solver = Solver(lifted)
    sides: list[tuple[Optimum, Fraction]] = []
    for end in (high, low):
        rising = end == high
        if (end <= before) if rising else (end >= before):
            continue
        search = partial(
            solver.optimise,
            name,
            "minimise" if rising else "maximise",
            constraints=(*constraints, *(lifted.constraints.keys() - study.constraints.keys())),
            bounds={name: (max(low, before), high) if rising else (low, min(high, before))},
            watch=effort.watch,
        )
        best = search(effort.seconds(), start=start and {**start, name: end}, gap=PRECISION)
        if best.tight and best.value is not None and abs(best.value - before) < 20 * PRECISION * abs(before):
            # The bracket would be much of so small a change.
            closer = search(effort.seconds(1 / 20), start=best.design, gap=FINEST)
            best = closer if closer.tight else best
        sides.append((best, end))
    reached = [(abs(best.value - before), best, end) for best, end in sides if best.value is not None]
    if not reached:
        return Boundary("paradox" if all(best.verdict == "paradox" for best, _ in sides) else "undecided")
    _, best, end = min(reached, key=lambda found: found[0])
    return _rounded(study, term, constraints, effort, best, end)


def shortest_within(value: Fraction, room: Fraction) -> Fraction:
    """The decimal of fewest digits from `value` to `value + room`, which may be negative; the nearest, of equals."""
    for digits in range(1, 30):
        candidate = round_to(value, digits, "up" if room > 0 else "down")
        if abs(candidate - value) <= abs(room):
            return candidate
    return value


def design_with(
    study: Study, changes: Sequence[Change], constraints: Sequence[str], hint: Design | None, effort: Effort
) -> Design | None:
    """A verified design for the changed study: the hint with fewer digits if that passes, or one found from it."""
    changed = apply_changes(study, changes)
    if hint and hint.keys() >= changed.variables.keys():
        for digits in (3, 4, 5, 6, 8):
            short = {
                name: variable.nearest(hint[name] if variable.discrete else round_to(hint[name], digits, "nearest"))
                for name, variable in changed.variables.items()
            }
            if accepts(changed, short, constraints):
                return short
    start = hint and {name: value for name, value in hint.items() if name in changed.variables}
    return decide(changed, effort.seconds(), constraints=constraints, start=start, watch=effort.watch).design


def _with_extreme(study: Study, term: Term) -> tuple[Study, str]:
    """Add a variable that a setting passes in no case, on the side of the term's end."""
    extreme = replace(study.variables[term.target], name=f"§{term.key}", per_case=False, tolerance=None)
    inside = Compare(">=" if term.kind == "range_low" else "<=", Name(term.target), Name(extreme.name))
    limit = Constraint(name=extreme.name, assertion="", expression=inside, stack="none")
    variables, constraints = {**study.variables, extreme.name: extreme}, {**study.constraints, limit.name: limit}
    return replace(study, variables=variables, constraints=constraints), extreme.name


def _rounded(
    study: Study, term: Term, constraints: Sequence[str], effort: Effort, best: Optimum, end: Fraction
) -> Boundary:
    assert best.value is not None
    before, value = present(study, term), best.value
    bound = value if best.bound is None else best.bound
    change = abs(value - before)
    room = ROUNDING * (abs(value) if value * bound > 0 else change or abs(end - before) / WIDENING**2)
    if change > room / 100 or 0 < change < 2 * abs(bound - before):
        # Rounding must not be most of what is asked for.
        room = min(room, change / 20)
    room = min(room, abs(end - value)) * (1 if end > before else -1)
    short = None if best.bound is None else round_to(best.bound, 7, "down" if end > before else "up")
    # More is not always better: the values that work may be a thin band.
    for candidate in dict.fromkeys((shortest_within(value, room), shortest_within(value, room / 100), value)):
        if (design := design_with(study, [Change(term, candidate)], constraints, best.design, effort)) is not None:
            return Boundary("feasible", candidate, short, design)
    return Boundary("undecided")
