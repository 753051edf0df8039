"""A conflict in the requirements' own words: who asks for what, how far apart they are, and what else it rests on."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.formulas.decimals import show_exact
from workbench.negotiation.gaps import find_gap
from workbench.negotiation.menu import Explanation, Requirement
from workbench.solver.conflicts.causes import leaning_cases, leaning_ranges, leaning_tolerances
from workbench.solver.conflicts.minimal import Conflict
from workbench.solver.conflicts.roots import ends_that_hide_a_root, unknown_without_root
from workbench.solver.effort import Effort
from workbench.solver.verdicts import Solver
from workbench.study.model import Study, Unknown, Variable
from workbench.wording import listed, noun_for

MOST_FORMS = 6


def quote(study: Study, conflict: Conflict) -> Explanation:
    """What can be said with no solving."""
    entries = (study.constraints[name] for name in conflict.constraints)
    requirements = tuple(Requirement(c.name, c.text, c.assertion, c.owner, c.severity) for c in entries)
    doubt = "These are proved to conflict, but it is undecided whether fewer of them would too."
    return Explanation(conflict, requirements, notes=() if conflict.minimal else (doubt,))


def explain(solver: Solver, conflict: Conflict, effort: Effort) -> Explanation:
    study, names = solver.study, conflict.constraints
    quoted = quote(study, conflict)
    if effort.spent:
        return quoted
    cases = leaning_cases(study, names, effort)
    gap = find_gap(solver, conflict, effort)
    ranges = leaning_ranges(study, names, effort)
    notes = list(quoted.notes)
    if cases:
        notes.append(f"It arises in the operating {noun_for(len(cases), 'case')} {listed(cases, 6)}.")
    if tolerances := leaning_tolerances(study, names, effort):
        notes.append(f"It arises from the tolerance on {listed(tolerances, 6)}: exact values would have a design.")
    if stacked := tuple(name for name in names if study.constraints[name].stack == "rss"):
        notes.append(f"Tolerances add up by RSS in {listed(stacked, 6)}.")
    if ranges:
        ends = tuple(_end_words(study.variables[name], end) for name, end in ranges)
        notes.append(f"It leans on the {noun_for(len(ranges), 'range')} of {listed(ends, 5)}.")
    notes += _root_notes(study, names, effort)
    return Explanation(conflict, quoted.requirements, gap, ranges, cases, tuple(notes))


def _root_notes(study: Study, names: tuple[str, ...], effort: Effort) -> Iterator[str]:
    if hidden := ends_that_hide_a_root(study, names, effort):
        ends = listed(_end_words(study.unknowns[name], end) for name, end in hidden)
        yield (
            f"It leans on where a root is looked for: {ends}. With a root beyond that there is a design. "
            "If such a root is real, widen the unknown's range in the study."
        )
    elif name := unknown_without_root(study, names, effort):
        yield f"No design gives the equation of {name} a root in its range{' in every case' * bool(study.cases)}."


def boundaries_of(study: Study, explanation: Explanation) -> list[tuple[str, str]]:
    """Each constraint of a small conflict, solved for one of its variables. It imports SymPy, which takes a second."""
    from workbench.solver.analysis.closed_forms import closed_form

    names = explanation.conflict.constraints
    subject = explanation.gap.subject if explanation.gap else ""
    forms = []
    for name in names if len(names) <= MOST_FORMS else ():
        variables = sorted(study.variables_of(name), key=lambda variable: variable != subject)[:3]
        if form := next(filter(None, (closed_form(study, name, variable) for variable in variables)), None):
            forms.append((name, form))
    return forms


def _end_words(variable: Variable | Unknown, end: str) -> str:
    word, value = ("from", variable.low) if end == "low" else ("up to", variable.high)
    return f"{variable.name} ({word} {show_exact(value, variable.unit)})"
