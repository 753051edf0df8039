"""What there is to say about the selection: a constraint's trace, or exactly what a task may see."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.formulas.decimals import show, show_exact
from workbench.gui.design.folding import Folding
from workbench.gui.design.statuses import IN_WORDS, TASKS, Badge, constraint_badge, shows_lock, value_text
from workbench.gui.session import Selection
from workbench.loop.firewall import ContextValue
from workbench.loop.wording import describe_gradient, describe_range, describe_value, describe_values
from workbench.solver.analysis.yields import Scatter, estimate_yield
from workbench.study.assertions import trace, values_by_case
from workbench.study.model import NOMINAL, Entry
from workbench.wording import share_words
from workbench.workspace.snapshot import Snapshot

Line = tuple[str, str]
"""A name or a label, and what follows it."""
_RESULTS = {"pass": "Passes", "fail": "Fails", "error": "Has no value"}


@dataclass(frozen=True, slots=True)
class DetailSection:
    title: str
    lines: Sequence[Line]


@dataclass(frozen=True, slots=True)
class Details:
    title: str
    badge: Badge | None
    text: str
    left: Sequence[DetailSection]
    right: Sequence[DetailSection]
    scatter: Scatter | None = None
    """Of a statistical stack."""


def details_of(snapshot: Snapshot, selection: Selection | None) -> Details:
    if selection is None:
        return _study(snapshot)
    describe = {"task": _task, "constraint": _constraint}.get(selection.kind, _value)
    return describe(snapshot, selection.name)


def _study(snapshot: Snapshot) -> Details:
    study = snapshot.study

    def labels(folding: Folding) -> str:
        families = folding.families
        return ", ".join(study.family_label(families[n]) if n in families else study.label(n) for n in folding.top)

    objective = f"{study.objective.sense} {study.objective.measure.formula}" if study.objective else ""
    facts = [
        ("Objective", study.labelled_formula(objective)),
        ("Cases", labels(Folding(study, ("cases",), study.cases))),
        ("Tolerances", labels(Folding(study, ("parameters", "variables"), study.tolerances))),
        ("Simulators", ", ".join(map(study.label, study.simulators))),
    ]
    overrides = [
        (each.standing.capitalize(), study.labelled(each.amendment.description)) for each in snapshot.overrides
    ]
    left = [DetailSection("Study", [fact for fact in facts if fact[1]])]
    return Details(
        study.title or "This study", None, study.request.strip(), left, [DetailSection("Relaxations", overrides)]
    )


def _task(snapshot: Snapshot, name: str) -> Details:
    """Made from the task's context alone, which is the very value that a proposer is given."""
    context, readable = snapshot.context(name), snapshot.study.labelled_formula
    variables = {own.variable.name: own.variable for own in context.variables}

    def line(value: ContextValue) -> Line:
        shown = value.label or ("not yet known" if value.value is None else show(value.value, value.unit, 6))
        return value.name, f"{shown}\n= {readable(value.formula)}" if value.formula else shown

    sets = [
        (
            own.variable.name,
            f"{describe_value(own.variable, own.value)}, {'locked' if own.locked else describe_range(own.variable)}",
        )
        for own in context.variables
    ]
    checks = [
        (
            own.name,
            "\n".join(
                filter(None, [own.text, readable(own.assertion), _RESULTS[own.finding.status] if own.finding else ""])
            ),
        )
        for own in context.constraints
    ]
    feedback = [(g.constraint or "From elsewhere", describe_gradient(variables, g)) for g in context.gradients]
    feedback += [("Tried", describe_values(variables, design)) for design in context.tried if design]
    feedback += [("Refused", context.refusal)] if context.refusal else []
    feedback = [(subject, snapshot.study.labelled(words)) for subject, words in feedback]
    return Details(
        snapshot.task_title(name),
        TASKS[snapshot.task_status(name)],
        f"{context.text.strip()} This is all that the task may see.".strip(),
        [
            DetailSection("Sets", sets),
            DetailSection("Is given", list(map(line, context.inputs))),
            DetailSection("Feedback", feedback),
        ],
        [DetailSection("Must meet", checks), DetailSection("Works out", list(map(line, context.formulas)))],
    )


def _constraint(snapshot: Snapshot, name: str) -> Details:
    study, finding = snapshot.study, snapshot.run.findings.get(name)
    if words := study.unchecked.get(name):
        about = [("Severity", words.severity), ("Owner", words.owner), ("Unchecked", words.reason or IN_WORDS.meaning)]
        return Details(
            study.label(name, "unchecked"),
            IN_WORDS,
            words.text,
            [DetailSection("About", [fact for fact in about if fact[1]])],
            [],
        )
    constraint = study.constraints[name]
    facts = [("Condition", study.labelled_formula(constraint.assertion) + ", by RSS" * (constraint.stack == "rss"))]
    lines: list[Line] = [(read, value_text(snapshot, read)) for read in reversed(study.reads(name))]
    if finding:
        if sides := finding.sides:
            facts += [
                ("Value", sides.words()),
                ("Margin", f"{sides.margin_words} ({share_words(sides.relative_margin)})"),
            ]
        deviations = ", ".join(
            f"{study.label(n)} {'high' if by > 0 else 'low'}" for n, by in finding.scenario.deviations if by
        )
        case = "" if finding.scenario.case == NOMINAL else study.label(finding.scenario.case, "cases")
        facts += [("Error", finding.message), ("Worst case", case), ("Tolerances", deviations)]
        if not study.needs_simulator(name):
            traced = reversed(trace(study, snapshot.run.design, name, finding.scenario))
            lines = [
                (each.name, f"{each.shown}\n= {study.labelled_formula(each.formula)}" if each.formula else each.shown)
                for each in traced
            ]
    task = snapshot.graph.checkers.get(name)
    place = f"in {snapshot.task_title(task)}" if task else "at integration"
    facts += [("Severity", f"{constraint.severity}, checked {place}"), ("Owner", constraint.owner)]
    left = [DetailSection("Check", [fact for fact in (*facts, *_remarks(snapshot, name, "constraints")) if fact[1]])]
    estimate = estimate_yield(study, snapshot.run.design, name) if constraint.stack == "rss" else None
    if estimate:
        left.append(DetailSection("Yield", [("Estimate", f"{estimate.sentence}\nAn estimate makes no verdict.")]))
    badge, right = constraint_badge(snapshot, name), [DetailSection("Trace", lines)]
    return Details(
        study.label(name, "constraints"), badge, constraint.text, left, right, estimate.scatter if estimate else None
    )


def _remarks(snapshot: Snapshot, name: str, *sections: str) -> list[Line]:
    found = next(filter(None, (snapshot.study.remarks.get((section, name)) for section in sections)), None)
    return [("In formulas", name * (sections != ("constraints",))), ("Cell", found.cell if found else "")]


def _by_case(snapshot: Snapshot, name: str) -> list[Line]:
    """Nothing if the value is the same in every case."""
    study = snapshot.study
    if cases := study.settings.get(name):
        return [(case, value_text(snapshot, own)) for case, own in {NOMINAL: name, **cases}.items()]
    if not study.cases or study.simulators or not (name in study.unknowns or name in study.derived):
        return []
    by_case, unit = values_by_case(study, snapshot.run.design), study.unit_of(name)
    lines = [(case, show(values[name], unit) if name in values else "undefined") for case, values in by_case.items()]
    return lines if len({value for _, value in lines}) > 1 else []


def _value(snapshot: Snapshot, name: str) -> Details:
    study = snapshot.study
    entry: Entry | None = study.variables.get(name) or study.parameters.get(name) or study.derived.get(name)
    entry = entry or study.unknowns.get(name) or study.simulated[name]
    facts = [("Value", value_text(snapshot, name))]
    if variable := study.variables.get(name):
        facts += [("Allowed", describe_range(variable)), ("To confirm", variable.review)]
        moving = (g for g in snapshot.run.gradients if any(move.variable == name for move in g.moves))
        facts += [("Advice", study.labelled(describe_gradient(study.variables, gradient))) for gradient in moving]
    elif parameter := study.parameters.get(name):
        room = " to ".join(show_exact(end, parameter.unit) for end in parameter.negotiable or ()) or "no, it is a fact"
        facts += [("Negotiable", room), ("Owner", parameter.owner), ("Consequence", parameter.consequence)]
    elif derived := study.derived.get(name):
        facts += [("Formula", study.labelled_formula(derived.formula))]
    elif unknown := study.unknowns.get(name):
        span = f"{show_exact(unknown.low)} to {show_exact(unknown.high, unknown.unit)}"
        facts += [
            ("Solved from", study.labelled_formula(unknown.equation)),
            ("Sought from", span),
            ("To confirm", unknown.review),
        ]
    facts += _remarks(snapshot, name, "variables", "parameters", "derived", "unknowns")
    if task := snapshot.graph.owners.get(name):
        facts.append(("Task", snapshot.task_title(task)))
    users = [(each, constraint_badge(snapshot, each).word) for each in study.constraints if name in study.reads(each)]
    left = [
        DetailSection("About", [fact for fact in facts if fact[1]]),
        DetailSection("In each case", _by_case(snapshot, name)),
    ]
    badge = TASKS["done"] if shows_lock(snapshot, name) else None
    return Details(study.label(name), badge, entry.text, left, [DetailSection("Constraints that depend on it", users)])
