"""What the verdict rests on, and what it leaves out: formulas, assumptions and unchecked items."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from workbench.formulas.decimals import show, show_exact
from workbench.formulas.quantity import Unit
from workbench.formulas.tables import description
from workbench.formulas.tree import Compare, Name
from workbench.reports.document import Block, ReportRow, Subheading, Text, row, table
from workbench.reports.requirements import Typeset, named
from workbench.reports.subject import ReportFacts
from workbench.study.assertions import values_at
from workbench.study.model import Parameter, Study, Tolerance
from workbench.study.values import show_value
from workbench.wording import listed

_FORMULA_ROOM = 410.0


def formulas(subject: ReportFacts, typeset: Typeset) -> Iterator[Block]:
    study = subject.study
    values = values_at(study, subject.design)
    rows = []

    def shown(name: str) -> Text:
        return (
            Text("Not known", "muted")
            if (value := values.get(name)) is None
            else Text(show(value, study.unit_of(name)))
        )

    for name, unknown in study.unknowns.items():
        solved = f"Solved for between {show_exact(unknown.low)} and {show_exact(unknown.high, unknown.unit)}."
        equation = typeset(unknown.expression, unknown.equation, _FORMULA_ROOM)
        rows.append(
            row(
                Text(study.label(name), "strong"),
                [equation, Text(f"{solved} {unknown.text}".strip(), "muted")],
                shown(name),
            )
        )
    for name, derived in study.derived.items():
        equation = typeset(Compare("==", Name(name), derived.expression), f"{name} = {derived.formula}", _FORMULA_ROOM)
        rows.append(row(Text(study.label(name), "strong"), [equation, Text(derived.text, "muted")], shown(name)))
    if rows:
        yield table({"Name": 20, "Formula": 64, "Nominal value": 16}, rows)


def assumptions(subject: ReportFacts) -> Iterator[Block]:
    study = subject.study
    yield Text("The verdict holds for these values, these formulas and the variables' ranges, and for nothing else.")
    if study.parameters:
        rows = (_parameter(subject, parameter) for parameter in study.parameters.values())
        yield table({"Parameter": 40, "Value": 20, "Standing": 23, "Owner": 17}, rows)
    if study.cases:
        yield Subheading("Operating cases")
        yield table({"Case": 40, "Differs from nominal in": 60}, _cases(study))
    if others := list(_other_assumptions(study)):
        yield Subheading("Ranges, data and tools")
        yield table(
            {"Name": 40, "Assumption": 60}, (row(Text(study.label(name), "strong"), words) for name, words in others)
        )


def unchecked(subject: ReportFacts) -> Iterator[Block]:
    study, rows = subject.study, []
    for name, entry in study.unchecked.items():
        obligation = subject.summary.obligations[name] if subject.summary else None
        standing = [Text("In words alone"), Text(entry.reason, "muted")]
        if obligation and obligation.record:
            said = f"Attested by {obligation.record.by} ({obligation.state}): {obligation.summary}"
            standing.append(Text(said, tone="pass" if obligation.state == "satisfied" else "warn"))
        elif obligation:
            standing.append(Text("Nobody has attested it.", tone="warn"))
        rows.append(row([Text(study.label(name, "unchecked"), "strong"), Text(entry.text)], entry.owner, standing))
    for name, constraint in study.constraints.items():
        why = "Waived by a decision" if constraint.waived else "Advisory: shown, but it never blocks"
        if constraint.blocking:
            why = "" if name in subject.findings else "Its simulator has no current result for this design"
        if why:
            label = Text(study.label(name, "constraints"), "strong")
            rows.append(row([label, Text(constraint.text)], constraint.owner, why))
    if rows:
        yield Text("The verdict says nothing about these.")
        yield table({"Requirement": 45, "Owner": 17, "Why it is outside the verdict": 38}, rows)
    else:
        yield Text("None. Every requirement in the study has a formula, and counts in the verdict.")


def _parameter(subject: ReportFacts, parameter: Parameter) -> ReportRow:
    study, written, name = subject.study, subject.snapshot.written, parameter.name
    value = [
        Text(show_value(study, name, parameter.value)),
        Text(_spread(parameter.tolerance, parameter.unit), "muted"),
    ]
    relaxed = name in written.parameters and written.parameters[name].value != parameter.value
    if name in written.parameters and (before := written.parameters[name].tolerance) != parameter.tolerance:
        value.append(Text(f"tightened from {_spread(before, parameter.unit)}", "muted", "warn"))
    if relaxed:
        value.append(Text(f"relaxed from {show_value(written, name, written.parameters[name].value)}", "muted", "warn"))
    standing = Text("Fact", "muted")
    if limits := parameter.negotiable:
        standing = Text(f"Negotiable, {show_exact(limits[0])} to {show_exact(limits[1], parameter.unit)}", "muted")
    about = [*named(study, name), Text(parameter.text, "muted")]
    return row(about, value, standing, parameter.owner, tone="warn" if relaxed else None)


def _cases(study: Study) -> Iterator[ReportRow]:
    for name, case in study.cases.items():
        values = (f"{study.label(key)} = {show_exact(value.number, value.unit)}" for key, value in case.values.items())
        yield row([Text(study.label(name, "cases"), "strong"), Text(case.text, "muted")], map(Text, values))


def _other_assumptions(study: Study) -> Iterator[tuple[str, str]]:
    for name, variable in study.variables.items():
        if variable.review:
            yield name, f"A person should check its range: {variable.review}"
        if variable.tolerance:
            yield name, f"The real value is within {_spread(variable.tolerance, variable.unit)} of the design's."
    for name, unknown in study.unknowns.items():
        if unknown.review:
            yield name, f"A person should check its range: {unknown.review}"
    for name, data in study.tables.items():
        yield name, description(data)
    for name, catalogue in study.catalogues.items():
        yield name, f"A catalogue of {len(catalogue.items):,} choices. {catalogue.text}"
    for name, tool in study.simulators.items():
        yield name, f"An outside tool gives {listed(map(study.label, tool.outputs), 20)}. {tool.text}"


def _spread(tolerance: Tolerance | None, unit: Unit) -> str:
    if tolerance is None:
        return ""

    def size(end: Fraction) -> str:
        return f"{show_exact(100 * abs(end))} %" if tolerance.relative else show_exact(abs(end), unit.difference)

    if tolerance.low == -tolerance.high:
        return f"± {size(tolerance.high)}"
    return " to ".join(f"{'−' if end < 0 else '+'}{size(end)}" for end in (tolerance.low, tolerance.high))
