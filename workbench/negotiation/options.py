"""An option from its verified numbers: its words, cost and margin, and the conflicts that it clears."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.formulas.tree import names_in
from workbench.negotiation.boundaries import design_with, reach, shortest_within
from workbench.negotiation.menu import Concession, MenuOption, OptionKind, OptionOutcome
from workbench.solver.conflicts.minimal import Conflict, provable
from workbench.solver.effort import Effort
from workbench.solver.verdicts import Solver, optimise
from workbench.study.assertions import assess, measure
from workbench.study.changes import Change, Term, apply_changes, describe_term, term_owner, term_unit, term_value
from workbench.study.model import Design, Study
from workbench.wording import listed

COST_GAP = 1e-3
LOOSE = "A smaller change may be enough: the search ran out of time."


def concession(study: Study, term: Term, value: Fraction | None = None, short: Fraction | None = None) -> Concession:
    parameter = study.parameters[term.target] if term.kind in ("parameter", "free") else None
    return Concession(
        term=term,
        label=describe_term(study, term),
        owner=term_owner(study, term),
        consequence=parameter.consequence if parameter else "",
        unit=term_unit(study, term).text,
        before=term_value(study, term),
        smallest=value,
        recommended=value,
        short=short,
    )


def outcome(study: Study, changes: Sequence[Change], design: Design) -> OptionOutcome:
    cost = measure(apply_changes(study, changes), design, study.cost) if study.cost else None
    return OptionOutcome(design, cost)


def cheapest(study: Study, changes: Sequence[Change], reached: OptionOutcome, effort: Effort) -> OptionOutcome:
    """Where the cost depends on the design, options are compared fairly only by the cheapest design of each."""
    if study.cost is None:
        return reached
    changed = apply_changes(study, changes)
    if changed.variables.keys().isdisjoint(changed.closure(names_in(study.cost.expression))):
        return reached
    names, seconds = provable(changed), effort.seconds(1 / 20)
    best = optimise(
        changed,
        study.cost,
        "minimise",
        seconds,
        constraints=names,
        start=reached.design,
        watch=effort.watch,
        gap=COST_GAP,
    )
    design = best.design and design_with(study, changes, names, best.design, effort)
    return outcome(study, changes, design) if design else reached


def make_option(
    study: Study, kind: OptionKind, concessions: Sequence[Concession], design: Design | None, clears: Sequence[int]
) -> MenuOption:
    """An option with no margin yet. `design` is None if it leaves a paradox."""
    changes = [Change(each.term, each.smallest) for each in concessions]
    reached = None if design is None else outcome(study, changes, design)
    shares = [share for each in concessions if (share := relative_change(study, each)) is not None]
    return MenuOption(
        id="+".join(each.term.key for each in concessions),
        kind=kind,
        title=_title(kind, concessions),
        concessions=tuple(concessions),
        smallest=reached,
        recommended=reached,
        clears=tuple(clears),
        relative_change=sum(shares) if shares else None,
        note=LOOSE if any(map(is_loose, concessions)) else "",
    )


def relative_change(study: Study, given: Concession) -> float | None:
    """A temperature's change is a share of its absolute value, so that the scale it is written in does not matter."""
    if given.before is None or given.smallest is None:
        return None
    share = share_moved(study, given, given.smallest)
    return 1.0 if share is None else abs(share)


def share_moved(study: Study, given: Concession, value: Fraction) -> float | None:
    """Signed, and None from a value of 0."""
    assert given.before is not None
    unit = term_unit(study, given.term)
    size = abs(given.before + unit.offset / unit.factor)
    return float((value - given.before) / size) if size else None


def cleared(study: Study, changes: Sequence[Change], conflicts: Sequence[Conflict], effort: Effort) -> tuple[int, ...]:
    """The positions of the conflicts whose constraints have a design after the changes."""
    changed = apply_changes(study, changes)
    solver = Solver(changed)

    def ends(conflict: Conflict) -> bool:
        names = [name for name in conflict.constraints if changed.constraints[name].blocking]
        touched = any(touches(study, change.term, conflict) for change in changes)
        return touched and solver.decide(effort.seconds(), constraints=names, watch=effort.watch).design is not None

    return tuple(position for position, conflict in enumerate(conflicts) if ends(conflict))


def touches(study: Study, term: Term, conflict: Conflict) -> bool:
    if term.kind in ("limit", "waive"):
        return term.target in conflict.constraints
    return any(term.target in study.reads(name) for name in conflict.constraints)


def with_margin(
    study: Study, option: MenuOption, margin: Fraction, conflicts: Sequence[Conflict], effort: Effort
) -> MenuOption:
    """The option with values that go further by the margin, or by as much of it as is verified to work."""
    if option.kind == "waive" and option.smallest:
        return _with_waived_values(study, option, option.smallest.design)
    if option.smallest:
        option = replace(option, smallest=cheapest(study, option.smallest_changes, option.smallest, effort))
    bare = replace(
        option,
        concessions=tuple(replace(each, recommended=each.smallest) for each in option.concessions),
        recommended=option.smallest,
    )
    for share in (margin, margin / 4, margin / 16):
        concessions = tuple(replace(each, recommended=_recommend(study, each, share)) for each in bare.concessions)
        wider = replace(bare, concessions=concessions)
        changes = wider.recommended_changes
        if changes == bare.smallest_changes or effort.spent:
            break
        if option.smallest is None:
            if set(cleared(study, changes, conflicts, effort)) >= set(option.clears):
                return wider
            continue
        # A fresh search spends the margin on room, where the smallest change's design would sit on a knife edge.
        design = design_with(study, changes, provable(study), None, effort) or design_with(
            study, changes, provable(study), option.smallest.design, effort
        )
        if design is not None:
            return replace(wider, recommended=cheapest(study, changes, outcome(study, changes, design), effort))
    return bare


def _with_waived_values(study: Study, option: MenuOption, design: Design) -> MenuOption:
    """A waiver's consequence is what the waived quantity becomes, at the design that is shown with it."""
    findings = assess(study, design, [each.term.target for each in option.concessions]).findings

    def told(given: Concession) -> Concession:
        name = given.term.target
        sides = findings[name].sides
        words = f"{name} gives {sides.words(' in place of')}." if sides else f"{name} does not hold."
        return replace(given, consequence=words)

    return replace(option, concessions=tuple(map(told, option.concessions)))


def _recommend(study: Study, given: Concession, margin: Fraction) -> Fraction | None:
    """The margin is a share of the value; of the change where the value is 0, or on a scale whose zero is arbitrary."""
    if given.before is None or given.smallest is None or given.granted:
        return given.smallest
    if given.term.kind == "limit" and all(
        study.variables[name].discrete for name in study.variables_of(given.term.target)
    ):
        return given.smallest  # "At least 1.9 pumps" would be no margin at all.
    change = given.smallest - given.before
    size = abs(given.smallest if given.smallest and not term_unit(study, given.term).offset else change)
    step = margin * size * (1 if change > 0 else -1)
    low, high = reach(study, given.term)
    value = shortest_within(given.smallest + step, step / 10)
    if given.term.kind.startswith("range") and study.variables[given.term.target].integer:
        value = Fraction(round(value))
    return min(max(value, min(low, given.smallest)), max(high, given.smallest))


def is_loose(given: Concession) -> bool:
    """Whether the search stopped before it had proved that nothing smaller is enough."""
    if given.smallest is None or given.before is None or given.granted:
        return False
    size = max(abs(given.smallest), abs(given.smallest - given.before))
    return given.short is None or abs(given.smallest - given.short) > size / 1000


def _title(kind: OptionKind, concessions: Sequence[Concession]) -> str:
    labels = listed(tuple(each.label for each in concessions))
    first = concessions[0]
    if kind == "waive":
        return f"Waive {labels}"
    if kind == "freedom":
        return f"Let the design choose {labels}"
    if kind == "setting":
        varying = listed(tuple(each.label for each in concessions if not each.term.has_value))
        others = listed(tuple(each.label for each in concessions if each.term.has_value))
        return f"Let {varying} vary by case" + (f", and change {others}" if others else "")
    if kind == "range":
        return f"Widen the range of {first.term.target}"
    if concessions[1:] and all(each.term.kind == "tolerance" for each in concessions):
        return f"Tighten the tolerances of {listed(tuple(each.term.target for each in concessions))}"
    if concessions[1:] or first.before is None or first.smallest is None:
        return f"Change {labels} together"
    if first.term.kind == "tolerance":
        return f"Tighten {labels}"
    return f"{'Raise' if first.smallest > first.before else 'Lower'} {labels}"
