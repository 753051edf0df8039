"""How far apart the two sides of a conflict are, told on one quantity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.decimals import round_to, show_exact
from workbench.formulas.printer import to_text
from workbench.formulas.tree import And, Compare, Expression, Name
from workbench.negotiation.menu import Demand, Gap
from workbench.solver.conflicts.minimal import Conflict
from workbench.solver.effort import Effort
from workbench.solver.verdicts import Solver
from workbench.study.assertions import measure
from workbench.study.model import Derived, Design, Study

DIGITS = 4
MOST_DIGITS = 12
LONGEST_SUBJECT = 40
PRECISION, FINEST = 2e-5, 1e-10
"""Of each side. The second is for sides so close that the first would be much of their gap."""
MOST_ATTEMPTS = 4

_WORDS = {(True, True): "below", (True, False): "at most", (False, True): "above", (False, False): "at least"}


@dataclass(frozen=True, slots=True)
class _Reading:
    """A constraint read as a cap or a floor on a subject. Without a `limit`, the solver has to find it."""

    constraint: str
    subject: Derived
    caps: bool
    strict: bool
    limit: Expression | None


def find_gap(solver: Solver, conflict: Conflict, effort: Effort) -> Gap | None:
    for reading in _readings(solver.study, conflict)[:MOST_ATTEMPTS]:
        if not effort.spent and (gap := _measure_gap(solver, conflict, reading, effort)):
            return gap
    return None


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
    readings = (each for name in gap.first.constraints if name in study.constraints for each in _limits_in(study, name))
    return next((each.subject for each in readings if (_title(each), each.caps) == (gap.subject, gap.first.caps)), None)


def demand_on(solver: Solver, subject: Derived, names: tuple[str, ...], caps: bool, effort: Effort) -> Fraction | None:
    """The ceiling or the floor that some constraints put on a subject, rounded toward their safety."""
    study = solver.study
    for reading in _limits_in(study, names[0]) if len(names) == 1 else ():
        if (reading.subject.name, reading.caps) == (subject.name, caps) and reading.limit:
            return _limit_of(study, reading.subject, reading.limit)
    found = _extreme(solver, subject, names, caps, PRECISION, effort)
    return None if found is None else round_to(found, DIGITS, "down" if caps else "up")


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
    other = None if own is None else _extreme(solver, subject, rest, not reading.caps, precision, effort)
    return None if own is None or other is None else (own, other)


def _measure_gap(solver: Solver, conflict: Conflict, reading: _Reading, effort: Effort) -> Gap | None:
    study, subject = solver.study, reading.subject
    rest = tuple(name for name in conflict.constraints if name != reading.constraint)
    if not (sides := _sides(solver, reading, rest, PRECISION, effort)):
        return None
    if abs(sides[0] - sides[1]) < 100 * PRECISION * abs(sides[0]):
        sides = _sides(solver, reading, rest, FINEST, effort.part(1 / 4)) or sides
    own, other = sides
    size = other - own if reading.caps else own - other
    if size < -Fraction(PRECISION) * abs(own) * 2:
        return None
    exact = reading.limit is not None
    cap, floor = (own, other) if reading.caps else (other, own)
    # Each side is rounded toward its own safety, with digits enough for the rounding to be a small part of the gap.
    for digits in range(DIGITS, (MOST_DIGITS if size > 0 else DIGITS + 2) + 1):
        shown_cap = cap if exact and reading.caps else round_to(cap, digits, "down")
        shown_floor = floor if exact and not reading.caps else round_to(floor, digits, "up")
        if shown_floor - shown_cap <= size * Fraction(11, 10):
            break
    stepped = subject.name in study.variables and study.variables[subject.name].discrete
    on_subject = len(rest) == 1 and study.variables_of(rest[0]) == (subject.name,)
    rest_strict = on_subject and _is_strict(study.constraints[rest[0]].expression) and not stepped

    def demand(names: tuple[str, ...], caps: bool, strict: bool) -> Demand:
        return Demand(names, f"{_WORDS[caps, strict]} {show_exact(shown_cap if caps else shown_floor, subject.unit)}")

    apart = f"a gap of {show_exact(round_to(shown_floor - shown_cap, DIGITS), subject.unit.difference)}"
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
    target = subject.name if subject.name in solver.study.variables else subject
    best = solver.optimise(
        target,
        "maximise" if highest else "minimise",
        effort.seconds(),
        constraints=constraints,
        watch=effort.watch,
        gap=precision,
    )
    if best.value is None or best.bound is None or not best.tight:
        return None
    # A round value inside the bracket is the limit itself, which a bound a hair beyond it would hide.
    short = round_to(best.bound, DIGITS if precision == PRECISION else 2 * DIGITS, "nearest")
    return short if min(best.value, best.bound) <= short <= max(best.value, best.bound) else best.bound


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
    # With cases or tolerances, what a constraint asks of the nominal value is not simply its limit.
    varies = any(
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
