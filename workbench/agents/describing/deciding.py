"""What a person does to a draft: answer, correct, add, accept and reject."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from workbench.agents.describing.clauses import value_text
from workbench.agents.describing.draft import QUANTITIES, Acceptance, DraftEntry, ProblemDraft
from workbench.agents.describing.writing import new_faults
from workbench.agents.quantities import fits
from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text
from workbench.formulas.dimensions import Scope, check_value
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.kinds import kind_of_unit
from workbench.formulas.parser import is_name
from workbench.formulas.printer import to_text
from workbench.formulas.quantity import Quantity
from workbench.formulas.reading import parse
from workbench.formulas.unit_text.units import convert, parse_quantity, parse_unit
from workbench.study.labels import made_label

_RANGE = re.compile(r"([-+−]?\.?\d.*?) ?(?:\.\.| to ) ?([-+−]?\.?\d.*)")
_GOAL = re.compile(r"(min|max)imi[sz]e (.+)", re.IGNORECASE)


def question_for(entry: DraftEntry) -> str:
    """What the request left out, whether or not the model has a guess."""
    label, unit = made_label(entry.name), f", in {entry.unit}" * bool(entry.unit)
    if entry.decision == "rejected" or entry.origin == "person":
        return ""
    if entry.kind == "parameter" and (not entry.text or entry.origin == "model"):
        return f"What is the value of “{label}”{unit}?"
    if entry.kind == "variable" and (not entry.text or entry.origin == "model"):
        return f"Over what range may “{label}” be chosen{unit}?"
    return f"How is “{label}” worked out{unit}?" if entry.kind == "derived" and not entry.text else ""


def decided(draft: ProblemDraft, names: Iterable[str], decision: Acceptance) -> ProblemDraft:
    """Raises FormulaError for a name that the draft does not have."""
    for name in names:
        if name not in draft.entries:
            raise FormulaError(f"The draft has no entry {quoted(name)}.{suggestion(name, draft.entries)}")
        draft = draft.having(replace(draft.entries[name], decision=decision))
    return draft


def with_rest_accepted(draft: ProblemDraft) -> ProblemDraft:
    return decided(draft, [entry.name for entry in draft.entries.values() if entry.decision == "open"], "accepted")


def corrected(draft: ProblemDraft, name: str, text: str) -> ProblemDraft:
    """Set or add an entry: a value, a range as `1 .. 5 kg`, a formula, an assertion or a goal. Raises FormulaError."""
    text, old = " ".join(text.split()), draft.entries.get(name)
    if old is None and not is_name(name):
        raise FormulaError(f"{quoted(name)} cannot be a name. Use letters, digits and _.")
    entry = _entry_of(draft, old or DraftEntry(name, "words"), text, is_new=old is None)
    if old and (old.kind in QUANTITIES) != (entry.kind in QUANTITIES):
        wanted = "a value, a range or a formula" if old.kind in QUANTITIES else "a comparison, such as mass <= 9 [kg]"
        raise FormulaError(f"{name} needs {wanted}.")
    if entry.kind == "objective" and (others := [e.name for e in draft.of_kind("objective") if e.name != name]):
        raise FormulaError(f"A study has one objective. Correct {others[0]} instead.")
    result = draft.having(replace(entry, origin="person", reason="", doubts=(), decision="accepted"))
    if faults := new_faults(draft, result):
        if old and old.unit and not fits(parse_unit(entry.unit), parse_unit(old.unit)):
            raise FormulaError(f"The units do not agree: the formulas need {name} in {old.unit}, or a unit like it.")
        elsewhere = faults[0].name not in (name, "")
        raise FormulaError(f"{faults[0].name} would no longer be valid. " * elsewhere + faults[0].cause)
    return result


def _entry_of(draft: ProblemDraft, entry: DraftEntry, text: str, *, is_new: bool) -> DraftEntry:
    if goal := _GOAL.fullmatch(text):
        entry = replace(entry, sense="minimise" if goal[1].lower() == "min" else "maximise")
        return replace(entry, kind="objective", text=to_text(parse(goal[2])))
    if span := _RANGE.fullmatch(text):
        low, high = parse_quantity(span[1]), parse_quantity(span[2])
        unit = high.unit if high.unit.text else low.unit if low.unit.text else parse_unit(entry.unit)
        ends = (decimal_text(convert(end, unit).to(unit)) for end in (low, high))
        return replace(entry, kind="variable", text=" .. ".join(ends), unit=unit.text)
    try:
        expression = parse(text)
    except FormulaError:
        if not re.match(r"[-+−]?\.?\d", text) or re.search("[<>=≤≥]", text):
            raise
        value = parse_quantity(text)
        expression = tree.Number(value.number, value.unit)
    if isinstance(expression, tree.Number):
        unit = expression.unit if expression.unit.text else parse_unit(entry.unit)
        return replace(entry, kind="parameter", text=value_text(Quantity(expression.value, unit)), unit=unit.text)
    if tree.is_condition(expression):
        return replace(entry, kind="constraint", text=to_text(expression))
    if is_new:
        scope = Scope({e.name: kind_of_unit(parse_unit(e.unit), e.name) for e in draft.of_kind(*QUANTITIES)})
        entry = replace(entry, unit=check_value(expression, scope)[1].unit.text)
    return replace(entry, kind="objective" if entry.kind == "objective" else "derived", text=to_text(expression))
