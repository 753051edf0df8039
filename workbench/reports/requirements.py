"""The design, and each requirement with the margin that the design leaves it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from workbench.formulas.decimals import round_to, show
from workbench.formulas.tree import Expression
from workbench.loop.state import Tone
from workbench.loop.wording import describe_range
from workbench.reports.document import Bar, Block, Item, ReportRow, Text, facts, row, table
from workbench.reports.subject import ReportFacts
from workbench.study.assertions import measure
from workbench.study.findings import ConstraintFinding, Sides
from workbench.study.labels import made_label
from workbench.study.model import NOMINAL, Constraint, Derived, Study, Variable
from workbench.study.symbols import symbol_of
from workbench.study.values import show_value
from workbench.wording import SIGNS

Typeset = Callable[[Expression, str, float], Item]
"""Sets an expression, given its text and the room for it in pixels."""

_ORIGINS = {
    "converged": "The run converged on this design.",
    "on show": "This design was in the window when the report was made. No recorded run has converged on it.",
    "solver": "The solver found this design for the report. No recorded run has converged on it.",
    "last tried": "This is the last point that the run tried. It is not an accepted design.",
    "rest": "This point meets the constraints that are in no conflict. It is not an accepted design.",
    "start": "This is the study's starting point. It is not an accepted design.",
}
_FORMULA_ROOM = 290.0


def origin_words(subject: ReportFacts) -> str:
    return _ORIGINS[subject.origin]


def design(subject: ReportFacts) -> Iterator[Block]:
    study, run = subject.study, subject.snapshot.run
    yield Text(origin_words(subject))
    locks = run.locks if subject.design == run.design else {}
    yield table(
        {"Variable": 40, "Value": 20, "Range": 26, "Lock": 14},
        (
            row(
                [*named(study, name), Text(_about(study, variable), "muted")],
                show_value(study, name, subject.design[name]),
                describe_range(variable),
                Text(("By hand" if locks[name].manual else "Locked") if name in locks else "", "badge", "lock"),
            )
            for name, variable in study.variables.items()
        ),
    )
    measures = [("Cost", study.cost)] if study.cost else []
    if study.objective:
        measures.insert(0, (f"To {study.objective.sense}", study.objective.measure))
    if measures and subject.analysis.verdict == "feasible":
        yield facts(*((label, _measured(subject, derived)) for label, derived in measures))


def margins(subject: ReportFacts, typeset: Typeset) -> Iterator[Block]:
    study = subject.study
    if not study.constraints:
        return
    where = "the design" if subject.analysis.verdict == "feasible" else "the point above"
    worst = ", in the worst operating case and tolerance" if study.cases or study.tolerances else ""
    stacked = any(constraint.stack == "rss" for constraint in study.constraints.values())
    rss = " A value marked “by RSS” includes the root sum of squares of the tolerances instead." * stacked
    yield Text(f"A margin is the room that {where} leaves{worst}.{rss} A negative one is a shortfall.")
    conflicting = subject.analysis.conflicting
    ordered = sorted(study.constraints.values(), key=lambda constraint: constraint.name not in conflicting)
    rows = (_requirement(subject, constraint, typeset) for constraint in ordered)
    yield table({"Requirement": 47, "Value and limit": 21, "Margin": 17, "Status": 15}, rows)


def status_of(constraint: Constraint, finding: ConstraintFinding | None) -> tuple[str, Tone]:
    if constraint.waived:
        return "– Waived", "neutral"
    if finding is None:
        return "? Not checked", "neutral"
    if finding.status == "error":
        return "! Error", "warn"
    return ("✓ Passes", "pass") if finding.status == "pass" else ("✗ Fails", "fail" if finding.blocking else "warn")


def named(study: Study, name: str) -> list[Text]:
    """A quantity's label, with what stands for it in formulas unless the label says that already."""
    label, written = study.label(name), symbol_of(study, name)
    plain = (written == name and label == made_label(name)) or not name.isidentifier()
    return [Text(label, "strong"), Text("" if plain else written, "code")]


def _about(study: Study, variable: Variable) -> str:
    return f"The setting in the case {study.label(variable.case, 'cases')}" if variable.setting else variable.text


def _share_words(sides: Sides) -> str:
    """The margin against the limit. On a scale such as °C, whose zero is arbitrary, that share means nothing."""
    if not (sides.right and sides.margin and math.isfinite(sides.relative_margin)) or sides.unit.offset:
        return ""
    share = float(round_to(round_to(100 * sides.relative_margin, 10), 2, "down"))
    return f"{show(abs(share), digits=2)} % {'to spare' if sides.margin > 0 else 'past the limit'}"


def _requirement(subject: ReportFacts, constraint: Constraint, typeset: Typeset) -> ReportRow:
    finding = subject.findings.get(constraint.name)
    word, tone = status_of(constraint, finding)
    source = constraint.source.document if constraint.source else ""
    about = [
        Text(subject.study.label(constraint.name, "constraints"), "strong"),
        Text(constraint.text),
        typeset(constraint.expression, constraint.assertion, _FORMULA_ROOM),
        Text(" · ".join(filter(None, (constraint.owner, constraint.severity.capitalize(), source))), "muted"),
    ]
    values: list[Item] = [
        Text(subject.study.labelled(finding.message) if finding else "It needs a simulator's run.", "muted")
    ]
    margin: list[Item] = []
    if finding and (sides := finding.sides):
        digits = next((n for n in range(4, 13) if f"{sides.left:.{n}g}" != f"{sides.right:.{n}g}"), 4)
        case = finding.scenario.case
        values = [
            Text(show(sides.left, sides.unit, digits)),
            Text(f"{SIGNS[sides.relation]} {show(sides.right, sides.unit, digits)} required", "muted"),
            Text("by RSS" * (constraint.stack == "rss"), "muted"),
            Text("" if case == NOMINAL else f"in the case {subject.study.label(case, 'cases')}", "muted"),
        ]
        margin = [
            Text(sides.margin_words),
            Bar(sides.relative_margin, tone),
            Text(_share_words(sides), "muted"),
        ]
    conflict = Text("In conflict" * (constraint.name in subject.analysis.conflicting), "badge", "fail")
    return row(about, values, margin, [Text(word, "badge", tone), conflict])


def _measured(subject: ReportFacts, derived: Derived) -> str:
    value = measure(subject.study, subject.design, derived, subject.measured)
    shown = "not known" if value is None else show(value, derived.unit)
    return f"{subject.study.labelled(derived.formula)} = {shown} at this design"
