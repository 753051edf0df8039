"""The way out in which variables take a value of their own in each operating case."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from workbench.negotiation.boundaries import least_change
from workbench.negotiation.joint import necessary_joints
from workbench.negotiation.menu import Concession, MenuOption
from workbench.negotiation.options import concession, make_option, touches
from workbench.solver.conflicts.minimal import Conflict, provable
from workbench.solver.effort import Effort
from workbench.solver.verdicts import decide
from workbench.study.changes import Change, Term, apply_changes
from workbench.study.model import Design, Study
from workbench.study.settings import with_settings

MOST_COMPLETIONS = 3
NOTE = (
    "Each now has one value for all operating cases. Take this only for what can really differ: something adjusted in "
    "service, such as a speed, or decided by physics, such as a friction factor, which is better written as an unknown."
)


def vary_by_case(
    study: Study, conflicts: Sequence[Conflict], terms: Sequence[Term], pinned: Collection[Term], effort: Effort
) -> Iterator[MenuOption]:
    """Few variables that end conflicts by varying. If a paradox remains, also what else the terms must then give."""
    able, everything = _able(study, pinned), provable(study)
    freest = with_settings(study, able)
    clears = [place for place, each in enumerate(conflicts) if able and _design(freest, each.constraints, effort)]
    if not clears:
        return
    remaining = [each for place, each in enumerate(conflicts) if place not in clears]
    completions: list[Sequence[Concession]] = [[]]
    if remaining or _design(freest, everything, effort) is None:
        completions = list(_completions(freest, terms, remaining, effort))
    if completions:
        changed = apply_changes(study, [Change(each.term, each.smallest) for each in completions[0]])
        needed = _fewest(changed, able, [everything], effort)
    else:
        needed = _fewest(study, able, [conflicts[place].constraints for place in clears], effort)
    varied, given = with_settings(study, needed), [concession(study, Term("per_case", name)) for name in needed]
    for more in completions:
        changed = apply_changes(varied, [Change(each.term, each.smallest) for each in more])
        if (design := _design(changed, everything, effort)) is not None:
            yield replace(make_option(study, "setting", [*given, *more], design, range(len(conflicts))), note=NOTE)
    if completions != [[]] and (clears := [p for p in clears if _design(varied, conflicts[p].constraints, effort)]):
        yield replace(make_option(study, "setting", given, None, clears), note=NOTE)


def _design(study: Study, constraints: Sequence[str], effort: Effort) -> Design | None:
    return decide(study, effort.seconds(1 / 4), constraints=constraints, watch=effort.watch).design


def _fewest(study: Study, able: tuple[str, ...], goals: Sequence[Sequence[str]], effort: Effort) -> tuple[str, ...]:
    """Hold each variable to one value again if every goal still has a design."""
    needed = able
    for name in able:
        fewer = tuple(other for other in needed if other != name)
        readers = [goal for goal in goals if any(name in study.reads(constraint) for constraint in goal)]
        if fewer and not effort.spent and all(_design(with_settings(study, fewer), goal, effort) for goal in readers):
            needed = fewer
    return needed


def _able(study: Study, pinned: Collection[Term]) -> tuple[str, ...]:
    """Whole numbers come first, to be let go first. A part from a catalogue or of a stock size never varies."""
    read = {name for constraint in provable(study) for name in study.variables_of(constraint)} if study.cases else ()
    able = [
        variable
        for name, variable in study.variables.items()
        if name in read and Term("per_case", name) not in pinned and variable.low < variable.high
        if not (variable.per_case or variable.setting or variable.catalogue or variable.choices)
    ]
    return tuple(variable.name for variable in sorted(able, key=lambda variable: not variable.integer))


def _completions(
    study: Study, terms: Sequence[Term], conflicts: Sequence[Conflict], effort: Effort
) -> Iterator[Sequence[Concession]]:
    names, found = provable(study), 0
    for term in terms:
        if found < MOST_COMPLETIONS and not effort.spent and all(touches(study, term, each) for each in conflicts):
            boundary = least_change(study, term, names, effort)
            if boundary.design is not None:
                found += 1
                yield [concession(study, term, boundary.value, boundary.short)]
    if not found and (joint := next(necessary_joints(study, terms, conflicts, effort), None)):
        yield joint.concessions
