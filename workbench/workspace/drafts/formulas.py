"""A formula as it is typed into a draft: its fault, or its value at a design, for each member of its row."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench.editing.entries import entries_of
from workbench.editing.families import WrittenFamilies
from workbench.editing.mentions import local_names, mentions
from workbench.editing.spreadsheets.excel_spelling import respelt
from workbench.editing.yaml_text.document import text_of
from workbench.formulas import templates, tree
from workbench.formulas.decimals import show
from workbench.formulas.dimensions import FaultyName, check_condition, check_value
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.kinds import kind_of_unit
from workbench.formulas.parser import parse_template
from workbench.formulas.templates import Bindings
from workbench.formulas.tree import Expression, Span, names_in
from workbench.formulas.unit_text.units import parse_unit
from workbench.study.assertions import assess, measure
from workbench.study.findings import Status
from workbench.study.keys import Instance, split_key
from workbench.study.model import NOMINAL, Constraint, Derived, Design, Study
from workbench.study.parsing.assembly import scope_of
from workbench.study.scope import StudyScope
from workbench.study.section_names import NAMED_IN_FORMULAS
from workbench.study.symbols import with_symbols
from workbench.wording import SIGNS
from workbench.workspace.drafts.checks import DraftReading

MOST_MEMBERS = 60
"""Of a larger family, only this many are worked out."""

_WORST_FIRST = ("fail", "error", "pass", None)


@dataclass(frozen=True, slots=True)
class FormulaOwner:
    """The row that a formula belongs to."""

    section: str = "derived"
    key: str = ""
    member: str = ""
    """Of a family: the only member to work out."""
    unit: str = ""
    """The value is shown in this, if it fits."""

    def instances(self, known: WrittenFamilies) -> list[Instance]:
        """An entry that is no family is its own only member."""
        members = known.members(self.key) if known.bare(self.section, self.key) != self.key else []
        return [each for each in members if self.member in ("", each.name)] or [Instance(self.key, (), {})]


class FormulaOutcome(NamedTuple):
    value: str
    status: Status | None = None


@dataclass(frozen=True, slots=True)
class FormulaCheck:
    text: str
    expression: Expression | None = None
    """As parsed, even if its names or units are wrong. Of a family, it is one member's."""
    error: str = ""
    span: Span = (0, 0)
    value: str = ""
    status: Status | None = None
    written: tree.Node | None = None
    """To typeset: with its indices, sums and own functions as they were typed."""


def check_formula(
    reading: DraftReading, known: WrittenFamilies, design: Design, text: str, subject: FormulaOwner
) -> FormulaCheck:
    """Check a formula against the draft's names, and evaluate it. An unknown's value is the root of its equation."""
    check = _checked(reading, known, design, respelt(text, known.defined), subject)
    shift = text.lower().find(check.text.lower())
    span = (check.span[0] + shift, check.span[1] + shift) if shift >= 0 else (0, len(text))
    written = check.written and with_symbols(check.written, reading.named, local_names(subject.section, subject.key))
    return replace(check, text=text, written=written, span=span if any(check.span) else (0, 0))


def _checked(
    reading: DraftReading, known: WrittenFamilies, design: Design, text: str, subject: FormulaOwner
) -> FormulaCheck:
    check, scope = FormulaCheck(text), _scope(reading.named, known)
    if not text.strip():
        return check
    members, outcomes = subject.instances(known), {}
    try:
        check = replace(check, written=parse_template(text, scope.formulas.definitions))
        if subject.section == "functions":
            return _function(check, scope, known, subject.key)
        if not members[0].members and known.bare(subject.section, subject.key) != subject.key:
            return replace(check, error=f"Mend the name {subject.key} first: its members are not known.")
        for name, _, bindings in members[:MOST_MEMBERS]:
            formula = scope.read(text, bindings)
            if check.expression is None:
                as_written = not subject.member and not _has_unnamed_index(check.written)
                written = check.written if as_written else formula.expression
                check = replace(check, expression=formula.expression, written=written)
            if subject.section in ("constraints", "unknowns"):
                condition = formula.checked(check_condition, scope)
                work_out = _solved if subject.section == "unknowns" else _judged
                outcomes[name] = work_out(reading.study, design, name, condition)
            else:
                expression, kind = formula.checked(check_value, scope)
                shown = Derived(name="", formula=text, expression=expression, unit=kind.unit)
                outcomes[name] = _measured(reading.study, design, shown, subject.unit)
    except FaultyName as name:
        return replace(check, error=f"Mend {name} first: it has an error, or rests on something that has.")
    except FormulaError as error:
        return replace(check, error=error.message, span=error.span if any(error.span) else (0, len(text)))
    if not members[0].members:
        return replace(check, value=outcomes[subject.key].value, status=outcomes[subject.key].status)
    worst = min(outcomes, key=lambda name: _WORST_FIRST.index(outcomes[name].status))
    listed = [worst] if subject.section == "constraints" else outcomes
    value = "    ".join(f"[{split_key(n).indices}]  {outcomes[n].value}" for n in listed if outcomes[n].value)
    status = outcomes[worst].status
    # That the first members pass says nothing of the rest.
    status = None if status == "pass" and members[MOST_MEMBERS:] else status
    return replace(check, value=value, status=status)


def bindings_of(subject: FormulaOwner, known: WrittenFamilies) -> Bindings:
    """What the row's indices stand for in its first member."""
    return subject.instances(known)[0].bindings


def _scope(study: Study, known: WrittenFamilies) -> StudyScope:
    """It also knows which names are written but faulty, and the unit of an unknown that has no equation yet."""
    scope = scope_of(study)
    for document in known.documents:
        for key, fields in entries_of(document, "unknowns").items():
            for name, own in (known.fields("unknowns", key) or {key: fields}).items():
                with suppress(FormulaError):
                    scope.kinds.setdefault(name, kind_of_unit(parse_unit(text_of(own.get("unit"))), name))
    keys = [key for section in NAMED_IN_FORMULAS for key in known.keys(section)]
    written = {name for key in keys for name in [m.name for m in known.members(key)] or [split_key(key).name]}
    scope.faulty = written - scope.attributes.keys() - study.tables.keys()
    definitions = scope.formulas.definitions
    faulty = dict.fromkeys(known.bare("functions", key) for key in known.keys("functions"))
    definitions.functions = {**faulty, **definitions.functions}
    return scope


def _function(check: FormulaCheck, scope: StudyScope, known: WrittenFamilies, key: str) -> FormulaCheck:
    """A function has no value, and its units are checked at each call."""
    arguments = local_names("functions", key)
    for kind, name, span, *_ in mentions(check.text, known, arguments):
        if kind == "value" and name not in known.values and name not in scope.kinds:
            hint = suggestion(name, [*arguments, *known.values])
            return replace(check, error=f"{quoted(name)} is neither an argument nor defined.{hint}", span=span)
    return check


def _has_unnamed_index(written: tree.Node | None) -> bool:
    """As `sum(x[1..3])` has."""
    sums = (node for node in (templates.walk(written) if written else ()) if isinstance(node, templates.Aggregate))
    return any(clause.index.isdigit() for node in sums for clause in node.clauses)


def _has_values(study: Study, expression: Expression) -> bool:
    sections = (study.parameters, study.variables, study.derived, study.unknowns, study.simulated)
    return all(any(name in section for section in sections) for name in names_in(expression))


def _measured(study: Study, design: Design, formula: Derived, unit: str) -> FormulaOutcome:
    if not _has_values(study, formula.expression):
        return FormulaOutcome("")
    with suppress(FormulaError):
        if unit and parse_unit(unit).dimension == formula.unit.dimension:
            formula = replace(formula, unit=parse_unit(unit))
    value = measure(study, design, formula)
    return FormulaOutcome("undefined" if value is None else show(value, formula.unit))


def _judged(study: Study, design: Design, name: str, condition: Expression) -> FormulaOutcome:
    if not _has_values(study, condition):
        return FormulaOutcome("")
    trial = Constraint(name="typed", assertion="", expression=condition)
    if own := study.constraints.get(name):
        trial = replace(trial, cases=own.cases, stack=own.stack if _has_limits(condition) else "worst")
    finding = assess(replace(study, constraints={trial.name: trial}), design).findings[trial.name]
    if (sides := finding.sides) is None:
        return FormulaOutcome(finding.message, finding.status)
    sign = SIGNS[sides.relation]
    case = f" in {finding.scenario.case}" if finding.scenario.case != NOMINAL else ""
    how = " by RSS" if trial.stack == "rss" else ""
    return FormulaOutcome(
        f"{show(sides.left, sides.unit)} {sign} {show(sides.right, sides.unit)}{how}{case}", finding.status
    )


def _has_limits(condition: Expression) -> bool:
    return not any(isinstance(node, tree.Compare) and node.relation == "==" for node in tree.walk(condition))


def _solved(study: Study, design: Design, name: str, equation: Expression) -> FormulaOutcome:
    if not isinstance(equation, tree.Compare) or equation.relation != "==":
        raise FormulaError("An equation is two sides with one == between them.")
    if name not in study.unknowns or not _has_values(study, equation):
        return FormulaOutcome("")
    unknown = study.unknowns[name]
    if equation != unknown.expression:
        study = replace(study, unknowns={**study.unknowns, name: replace(unknown, expression=equation)})
    value = measure(study, design, Derived(name="", formula="", expression=tree.Name(name), unit=unknown.unit))
    return (
        FormulaOutcome("no root in its range", "error") if value is None else FormulaOutcome(show(value, unknown.unit))
    )
