"""Changes to several terms at once, none of which could be smaller with the others as they are."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.formulas.tree import And, Compare, Name, Number, Product, Sum
from workbench.negotiation.boundaries import design_with, least_change, present, reach, shortest_within
from workbench.negotiation.menu import Concession, MenuOption
from workbench.negotiation.options import concession, make_option, touches
from workbench.solver.conflicts.minimal import Conflict, hitting_sets, provable
from workbench.solver.effort import Effort
from workbench.solver.results import Verdict
from workbench.solver.verdicts import optimise
from workbench.study.changes import Change, Term, apply_changes, lift, term_unit
from workbench.study.model import Constraint, Design, Study, Variable

MOST_OPTIONS = 4
MOST_ATTEMPTS = 12
MOST_SHARING = 4

_SHARE = "largest share"
"""No name in a study has a space."""


def necessary_joints(
    study: Study, terms: Sequence[Term], conflicts: Sequence[Conflict], effort: Effort
) -> Iterator[MenuOption]:
    """Joint options for a paradox that no single one of the terms ends. Parameters are asked before inline limits."""
    parameters = [term for term in terms if term.kind != "limit"]
    for pool in (parameters, terms) if len(parameters) < len(terms) else (parameters,):
        helpers = [frozenset(term for term in pool if touches(study, term, conflict)) for conflict in conflicts]
        if len(pool) < 2 or not all(helpers):
            continue
        verdict, everyone = _joint(study, pool, conflicts, effort)
        if verdict == "paradox":
            continue
        found = [everyone] if everyone else []
        yield from found
        pairs = map(frozenset, itertools.combinations(pool, 2))
        groups = [group for group in (*hitting_sets(helpers), *pairs) if all(group & each for each in helpers)]
        for group in [group for group in dict.fromkeys(groups) if 1 < len(group) < len(pool)][:MOST_ATTEMPTS]:
            if effort.spent or len(found) >= MOST_OPTIONS:
                break
            if any({each.term for each in option.concessions} <= group for option in found):
                continue
            _, option = _joint(study, [term for term in pool if term in group], conflicts, effort)
            if option and all(option.id != known.id for known in found):
                found.append(option)
                yield option
        if found:
            return


def shared_joint(
    study: Study, singles: Sequence[MenuOption], conflicts: Sequence[Conflict], effort: Effort
) -> MenuOption | None:
    """Each parameter gives an equal part of what it would give alone, and the last one whatever is still missing."""
    nearest = sorted(singles, key=lambda option: option.relative_change or 0)[:MOST_SHARING]
    *others, last = [option.concessions[0] for option in singles if option in nearest]
    given = []
    for each in others:
        assert each.before is not None and each.smallest is not None
        part = (each.smallest - each.before) / len(nearest)
        given.append(
            replace(concession(study, each.term, shortest_within(each.before + part, -part / 5)), granted=True)
        )
    option = completion(study, given, last.term, conflicts, effort)
    noun = "parameters" if all(each.term.kind == "parameter" for each in (*others, last)) else "terms"
    return option and replace(option, title=f"Share the change among {len(nearest)} {noun}")


def completion(
    study: Study, given: Sequence[Concession], term: Term, conflicts: Sequence[Conflict], effort: Effort
) -> MenuOption | None:
    """The option in which `term` gives the least that ends the paradox, after concessions that alone do not."""
    granted = apply_changes(study, [Change(each.term, each.smallest) for each in given])
    boundary = least_change(granted, term, provable(study), effort, reach(study, term))
    if boundary.design is None or boundary.value == present(study, term):
        return None
    rest = concession(study, term, boundary.value, boundary.short)
    return make_option(study, "joint", [*given, rest], boundary.design, range(len(conflicts)))


def _joint(
    study: Study, terms: Sequence[Term], conflicts: Sequence[Conflict], effort: Effort
) -> tuple[Verdict, MenuOption | None]:
    """Spread the change evenly over the terms, then take back from each in turn all that it can spare."""
    names = provable(study)
    lifted, variables = _with_shares(study, terms)
    best = optimise(
        lifted, _SHARE, "minimise", effort.seconds(1 / 8), constraints=provable(lifted), watch=effort.watch, gap=0.02
    )
    if best.design is None:
        return best.verdict, None
    design: Design = {name: best.design[name] for name in study.variables}
    given = {term: concession(study, term, best.design[variables[term]]) for term in terms}
    for term in reversed(terms):
        own = given.pop(term)
        assert own.before is not None and own.smallest is not None
        others = [Change(each.term, each.smallest) for each in given.values()]
        if (without := design_with(study, others, names, design, effort.part(1 / 2))) is not None:
            design = without
            continue
        low, high = reach(study, term)
        side = (max(low, own.before), high) if own.smallest > own.before else (low, min(high, own.before))
        boundary = least_change(apply_changes(study, others), term, names, effort, side, design)
        if boundary.design is not None:
            design, own = boundary.design, concession(study, term, boundary.value, boundary.short)
        given[term] = own
    concessions = [given[term] for term in terms if term in given]
    verified = design_with(study, [Change(c.term, c.smallest) for c in concessions], names, design, effort)
    if verified is None or not concessions:
        return "undecided", None
    return "feasible", make_option(study, "joint", concessions, verified, range(len(conflicts)))


def _with_shares(study: Study, terms: Sequence[Term]) -> tuple[Study, dict[Term, str]]:
    """The study with the terms as variables, none of which moves by more than a common share of its room."""
    lifted, variables, limits = study, {}, []
    most = Fraction(1)
    for term in terms:
        before, unit, (low, high) = present(study, term), term_unit(study, term), reach(study, term)
        lifted, variables[term] = lift(lifted, term, low, high)
        furthest = max(abs(high - before), abs(before - low))
        room = (furthest if term.kind != "limit" else abs(before + unit.offset / unit.factor)) or Fraction(1)
        most = max(most, furthest / room)
        allowed = Product((Name(_SHARE), Number(room, unit.difference)), (1, 1))
        for signs in ((1, -1), (-1, 1)):
            limits.append(Compare("<=", Sum((Name(variables[term]), Number(before, unit)), signs), allowed))
    share = Variable(name=_SHARE, low=Fraction(0), high=2 * most)
    even = Constraint(name=_SHARE, assertion="", expression=And(tuple(limits)))
    lifted = replace(
        lifted, variables={**lifted.variables, _SHARE: share}, constraints={**lifted.constraints, _SHARE: even}
    )
    return lifted, variables
