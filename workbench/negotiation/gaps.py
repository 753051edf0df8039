"""How far apart the two sides of a conflict are, told on one quantity.

Each side says what the quantity *must* be, so it is a proved bound, rounded so that it stays proved: a floor down and a
ceiling up. No checked design can then contradict it, and a gap is never overstated.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from workbench.formulas import tree
from workbench.formulas.decimals import magnitude, round_to, show_exact
from workbench.formulas.printer import to_text
from workbench.formulas.tree import And, Compare, Expression, Name
from workbench.negotiation.boundaries import present, reach
from workbench.negotiation.menu import Concession, Demand, Gap
from workbench.solver.conflicts.minimal import Conflict, find_conflicts, provable
from workbench.solver.effort import Effort
from workbench.solver.verdicts import Solver
from workbench.study.assertions import measure
from workbench.study.changes import Change, Term, apply_changes, describe_term, lift, term_unit, terms_of
from workbench.study.model import Derived, Design, Study

DIGITS = 4
MOST_DIGITS = 12
LONGEST_SUBJECT = 40
PRECISION, FINEST = 2e-5, 1e-10
"""Of each side. The second is for sides so close that the first would be much of their gap."""
_HAIR = Fraction(1, 10**9)
MOST_ATTEMPTS = 4
_ROUNDING, _ALIKE = Fraction(1, 1000), Fraction(1, 200)
"""Shares of a gap: the most that rounding takes from it, and by which two measurements of it may differ."""

_WORDS = {(True, True): "below", (True, False): "at most", (False, True): "above", (False, False): "at least"}


@dataclass(frozen=True, slots=True)
class _Reading:
    """A constraint read as a cap or a floor on a subject. Without a `limit`, the solver has to find it."""

    constraint: str
    subject: Derived
    caps: bool
    strict: bool
    limit: Expression | None
    held: bool = False
    """Whether the subject is a term of the constraint, which therefore still holds while the other side is measured."""


def find_gap(solver: Solver, conflict: Conflict, effort: Effort) -> Gap | None:
    for reading in _readings(solver.study, conflict)[:MOST_ATTEMPTS]:
        rest = tuple(name for name in conflict.constraints if name != reading.constraint)
        if not effort.spent and (gap := _measure_gap(solver, reading, rest, effort)):
            return gap
    return None


def gap_for(study: Study, conflict: Conflict, own: str, given: Concession, effort: Effort) -> Gap | None:
    """The gap that a term must close to end the whole paradox. `own` is the constraint of `conflict` that reads it.

    It may be wider than the conflict's, since other requirements hold the design further off, or differ by a tolerance.
    """
    term = given.term
    if given.before is None or given.short is None or given.smallest is None:
        return None
    # What still conflicts just short of the boundary is what puts the boundary there.
    nearly = apply_changes(study, [Change(term, given.short + (given.before - given.short) * _ROUNDING)])
    found = find_conflicts(nearly, time_limit=effort.seconds(), watch=effort.watch).found
    binding = next((each.constraints for each in found if own in each.constraints), provable(study))
    counted = {*binding, *conflict.constraints} - {own}
    rest = tuple(name for name in study.constraints if name in counted)
    for reading in _limits_in(study, own):
        if reading.limit is not None and (term.kind == "limit" or term.target in tree.names_in(reading.limit)):
            wider = _measure_gap(Solver(study), reading, rest, effort)
            if wider and is_closed_by(study, wider, given):
                return wider
    lifted, subject = with_term_free(study, term)
    reading = _Reading(
        own, subject, given.smallest > given.before, False, tree.Number(given.before, subject.unit), True
    )
    wider = _measure_gap(Solver(lifted), reading, rest, effort)
    if wider is None or not is_closed_by(study, replace(wider, subject=describe_term(study, term)), given):
        # The option's own proof needs no more time, but it is coarser, and rests on every constraint.
        others = tuple(name for name in provable(study) if name != own)
        wider = _worded(lifted, reading, others, given.before, given.short)
    return wider and replace(wider, subject=describe_term(study, term))


def share_of_change(study: Study, gap: Gap, given: Concession) -> Fraction | None:
    """A gap's size over a term's smallest change. None if they are not the same kind of quantity."""
    subject, unit = gap_subject(study, gap), term_unit(study, given.term)
    if subject is None or given.before is None or given.smallest in (None, given.before):
        return None
    if (subject.unit.dimension, subject.unit.pi_power) != (unit.dimension, unit.pi_power):
        return None
    assert given.smallest is not None
    return gap.width * subject.unit.factor / (abs(given.smallest - given.before) * unit.factor)


def is_closed_by(study: Study, gap: Gap, given: Concession) -> bool:
    """Whether a gap is the term's smallest change, but for the precision of each."""
    if (share := share_of_change(study, gap, given)) is None or given.short is None:
        return False
    assert given.before is not None and given.smallest is not None
    return (given.short - given.before) / (given.smallest - given.before) - _ALIKE <= share <= 1 + _ALIKE


def gap_term(study: Study, gap: Gap) -> Term | None:
    """The negotiable term that a gap is told on, if it is not told on a formula of the design."""
    terms = terms_of(study, (name for name in gap.first.constraints if name in study.constraints))
    return next((term for term in terms if describe_term(study, term) == gap.subject), None)


def with_term_free(study: Study, term: Term) -> tuple[Study, Derived]:
    """The study in which the solver chooses a term, and that term as a subject."""
    here = present(study, term)
    low, high = reach(study, term)
    lifted, name = lift(study, term, min(low, here), max(high, here))
    return lifted, _variable(lifted, name)


def nearest_miss(solver: Solver, constraint: str, rest: Sequence[str], design: Design, effort: Effort) -> Design:
    """A design that meets the rest, as `design` does, and comes as near as was found to meeting one more limit."""
    readings = list(_limits_in(solver.study, constraint))
    if len(readings) != 1 or effort.spent:
        return design
    (reading,) = readings
    best = solver.optimise(
        reading.subject,
        "minimise" if reading.caps else "maximise",
        effort.seconds(1 / 20),
        constraints=rest,
        start=design,
        watch=effort.watch,
        gap=1e-3,
    )
    return best.design or design


def gap_subject(study: Study, gap: Gap) -> Derived | None:
    """The formula that a gap is told on. None if a recorded gap does not fit this study."""
    if gap.subject in study.variables:
        return _variable(study, gap.subject)
    if term := gap_term(study, gap):
        return with_term_free(study, term)[1]
    readings = (each for name in gap.first.constraints if name in study.constraints for each in _limits_in(study, name))
    return next((each.subject for each in readings if (_title(each), each.caps) == (gap.subject, gap.first.caps)), None)


def demand_on(solver: Solver, subject: Derived, names: tuple[str, ...], caps: bool, effort: Effort) -> Fraction | None:
    """The ceiling or the floor that some constraints put on a subject."""
    study = solver.study
    for reading in _limits_in(study, names[0]) if len(names) == 1 else ():
        if (reading.subject.name, reading.caps) == (subject.name, caps) and reading.limit:
            return _limit_of(study, reading.subject, reading.limit)
    found = _extreme(solver, subject, names, caps, PRECISION, effort)
    return None if found is None else proved_to(found, DIGITS, caps)


def proved_to(bound: Fraction, digits: int, is_ceiling: bool) -> Fraction:
    """A bound with fewer digits that still holds. As in `show`, a number below a million keeps its whole digits."""
    whole = magnitude(bound) + 1 if 1 <= abs(bound) < 10**6 else 0
    return round_to(bound, max(digits, whole), "up" if is_ceiling else "down")


def _limit_of(study: Study, subject: Derived, limit: Expression) -> Fraction | None:
    number = measure(study, {}, Derived(name="limit", formula="", expression=limit, unit=subject.unit))
    return None if number is None else Fraction(f"{number:.14g}")


def _variable(study: Study, name: str) -> Derived:
    return Derived(name=name, formula=name, expression=Name(name), unit=study.unit_of(name))


def _title(reading: _Reading) -> str:
    return name if len(name := reading.subject.name) <= LONGEST_SUBJECT else f"the value in {reading.constraint}"


def _sides(
    solver: Solver, reading: _Reading, rest: tuple[str, ...], precision: float, effort: Effort
) -> tuple[Fraction, Fraction] | None:
    """What the reading's constraint asks of its subject, and the nearest that the rest allow."""
    study, subject = solver.study, reading.subject
    if reading.limit is None:
        own = _extreme(solver, subject, (reading.constraint,), reading.caps, precision, effort)
    else:
        own = _limit_of(study, subject, reading.limit)
    names = (*rest, reading.constraint) if reading.held else rest
    other = None if own is None else _extreme(solver, subject, names, not reading.caps, precision, effort)
    return None if own is None or other is None else (own, other)


def _measure_gap(solver: Solver, reading: _Reading, rest: tuple[str, ...], effort: Effort) -> Gap | None:
    if not (sides := _sides(solver, reading, rest, PRECISION, effort)):
        return None
    if abs(sides[0] - sides[1]) < 100 * PRECISION * abs(sides[0]):
        sides = _sides(solver, reading, rest, FINEST, effort.part(1 / 4)) or sides
    return _worded(solver.study, reading, rest, *sides)


def _worded(study: Study, reading: _Reading, rest: tuple[str, ...], own: Fraction, other: Fraction) -> Gap | None:
    subject = reading.subject
    size = other - own if reading.caps else own - other
    if size < -Fraction(PRECISION) * abs(own) * 2:
        return None
    exact = reading.limit is not None
    cap, floor = (own, other) if reading.caps else (other, own)
    for digits in range(DIGITS, (MOST_DIGITS if size > 0 else DIGITS + 2) + 1):
        shown_cap = cap if exact and reading.caps else proved_to(cap, digits, True)
        shown_floor = floor if exact and not reading.caps else proved_to(floor, digits, False)
        if shown_floor - shown_cap >= size * (1 - _ROUNDING):
            break
    stepped = subject.name in study.variables and study.variables[subject.name].discrete
    on_subject = len(rest) == 1 and study.variables_of(rest[0]) == (subject.name,)
    rest_strict = on_subject and _is_strict(study.constraints[rest[0]].expression) and not stepped

    def demand(names: tuple[str, ...], caps: bool, strict: bool) -> Demand:
        return Demand(names, f"{_WORDS[caps, strict]} {show_exact(shown_cap if caps else shown_floor, subject.unit)}")

    apart = f"a gap of {show_exact(proved_to(shown_floor - shown_cap, DIGITS, False), subject.unit.difference)}"
    return Gap(
        _title(reading),
        demand((reading.constraint,), reading.caps, reading.strict and (exact or not stepped)),
        demand(rest, not reading.caps, rest_strict),
        apart if size > 0 else "the limits touch" if size == 0 else "the limits all but touch",
        float(size / max(abs(cap), abs(floor))) if size > 0 else 0.0,
    )


def _extreme(
    solver: Solver, subject: Derived, constraints: tuple[str, ...], highest: bool, precision: float, effort: Effort
) -> Fraction | None:
    search = partial(
        solver.optimise,
        subject.name if subject.name in solver.study.variables else subject,
        "maximise" if highest else "minimise",
        constraints=constraints,
        watch=effort.watch,
    )
    best = search(effort.seconds(), gap=precision)
    if best.value is None or best.bound is None or not best.tight:
        return None
    value, bound = best.value, best.bound

    def round_within(digits: int) -> Fraction | None:
        short = proved_to(bound, digits, not highest)
        return short if min(value, bound) <= short <= max(value, bound) else None

    # A round value inside the bracket may be the limit itself, which a bound a hair beyond it would hide.
    short = round_within(DIGITS if precision == PRECISION else 2 * DIGITS)
    if short is not None and abs(short - bound) <= abs(short) * _HAIR:
        return short
    if short is not None or round_within(DIGITS + 1) is not None:
        share, gap = (1 / 20, PRECISION / 20) if short is None else (1 / 4, FINEST)
        closer = search(effort.seconds(share), start=best.design, gap=gap).bound
        bound = bound if closer is None else (min if highest else max)(closer, bound)
    return short if short is not None and abs(short - bound) <= abs(short) * _HAIR else bound


def _readings(study: Study, conflict: Conflict) -> list[_Reading]:
    """Ways to tell the conflict, the most natural first."""
    names = conflict.constraints
    variables = {variable for name in names for variable in study.variables_of(name)}
    readings = []
    if len(names) == 2 and len(variables) == 1 and not study.variables[only := min(variables)].catalogue:
        subject = _variable(study, only)
        strict = _is_strict(study.constraints[names[0]].expression)
        readings = [_Reading(names[0], subject, caps, strict, None) for caps in (True, False)]

    def preference(reading: _Reading) -> tuple[bool, bool]:
        read = tree.names_in(reading.limit) if reading.limit else ()
        negotiable = any(name in study.parameters and study.parameters[name].negotiable for name in read)
        return not negotiable, reading.subject.name not in study.variables

    return readings + sorted((each for name in names for each in _limits_in(study, name)), key=preference)


def _limits_in(study: Study, constraint: str) -> Iterator[_Reading]:
    expression = study.constraints[constraint].expression
    # With cases or tolerances, its own among them, what a constraint asks of the nominal value is not simply its limit.
    varies = study.constraints[constraint].tolerance is not None or any(
        name in study.tolerances or any(name in case.values for case in study.cases.values())
        for name in study.reads(constraint)
    )
    for part in expression.parts if isinstance(expression, And) else (expression,):
        if not isinstance(part, Compare):
            continue
        left_moves, right_moves = _moves(study, part.left), _moves(study, part.right)
        if left_moves and right_moves:
            side: Expression = tree.Sum((part.left, part.right), (1, -1))
            limit: Expression = tree.Number(Fraction(0), unit := part.unit.difference)
        else:
            side, limit = (part.right, part.left) if right_moves else (part.left, part.right)
            unit = study.unit_of(side.id) if isinstance(side, Name) else part.unit
        text = to_text(side)
        subject = Derived(name=text, formula=text, expression=side, unit=unit)
        caps = (part.relation in ("<", "<=")) == (left_moves or not right_moves)
        for way in (True, False) if part.relation == "==" else (caps,):
            yield _Reading(constraint, subject, way, part.relation in ("<", ">"), None if varies else limit)


def _moves(study: Study, expression: Expression) -> bool:
    return any(name in study.variables for name in study.closure(tree.names_in(expression)))


def _is_strict(expression: Expression) -> bool:
    return isinstance(expression, Compare) and expression.relation in ("<", ">")
