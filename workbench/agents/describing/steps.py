"""The small steps by which a model fills a draft: what each one asks, and what its answer changes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.agents.calls import ModelRequest, UnusableReplyError
from workbench.agents.compiler import wording
from workbench.agents.describing import guards
from workbench.agents.describing.clauses import GOAL, value_text
from workbench.agents.describing.draft import NOT_DRAFTED, DraftEntry, ProblemDraft
from workbench.agents.describing.naming import number_request, with_named_number, with_unnamed_number
from workbench.agents.describing.requests import context, masked, names_for, step_request
from workbench.agents.prompts import TEXT, Schema, choice_schema, list_schema, object_schema
from workbench.agents.quantities import fits
from workbench.agents.replies import Answer, entries_of, words_of
from workbench.formulas.decimals import decimal_text
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import Quantity
from workbench.formulas.unit_text.units import convert, parse_quantity, parse_unit

_MOST_VARIABLES = 4
_MOST_REDRAFTS = 2
_NEW_NAME = object_schema({"name": TEXT, "unit": TEXT, "kind": choice_schema(guards.NEW_KINDS)})
# Without a longest length, a small model lists names until its reply is cut off.
_NEW = {**list_schema(_NEW_NAME), "maxItems": 4}
_GUESS: Schema = {"type": ["number", "null"]}
_FAILED = "No answer of the model's passed the checks."


@dataclass(frozen=True, slots=True)
class DraftingStep:
    key: str
    title: str
    request: ModelRequest
    read: Callable[[Answer], ProblemDraft]
    """Raises UnusableReplyError."""
    give_up: Callable[[str], ProblemDraft]


def steps_left(draft: ProblemDraft) -> Iterator[DraftingStep]:
    """Only the first is sure to be taken, since each answer changes what is left."""
    return (step for step in _steps(draft) if step.key not in draft.done)


def first_requests(draft: ProblemDraft) -> dict[str, ModelRequest]:
    """By title, those that rest on no answer: one for each number. Later ones add the model's own names."""
    steps = (
        step for step in _steps(draft) if step.key.startswith("number") or not any(c.numbers for c in draft.clauses)
    )
    return {f"{position}. {step.title}": step.request for position, step in enumerate(steps, 1)}


def _steps(draft: ProblemDraft) -> Iterator[DraftingStep]:
    for position, clause in enumerate(draft.clauses):
        for index, number in enumerate(clause.numbers):
            if (position, index) not in draft.named and not number.closes_span:
                yield _number(draft, position, index)
    yield _variables(draft)
    for entry in draft.of_kind("words"):
        if entry.reason == NOT_DRAFTED and entry.decision != "rejected" and _may_be_checkable(draft, entry):
            yield _requirement(draft, entry)
    used = draft.used
    missing = [draft.entries[name] for name in used if not draft.entries[name].text]
    missing = [entry for entry in missing if entry.decision != "rejected"]
    yield from (_formula(draft, entry) for entry in missing if entry.kind == "derived")
    # While a formula is missing, a number that nothing reads most likely belongs to that one.
    for given in draft.of_kind("parameter") if all(entry.kind != "derived" for entry in missing) else ():
        if given.quote and given.name not in used and given.decision != "rejected":
            yield from (_redraft(draft, entry, given) for entry in _likely_readers(draft, given))
    for entry in missing:
        if entry.kind != "derived" and not entry.quote and not (entry.kind == "variable" and entry.clause is not None):
            yield _estimate(draft, entry)


def _number(draft: ProblemDraft, position: int, index: int) -> DraftingStep:
    return DraftingStep(
        f"number {position} {index}",
        f"Naming {' '.join(draft.clauses[position].numbers[index].quote.text.split())[:40]}",
        number_request(draft, position, index),
        lambda answer: with_named_number(draft, position, index, answer),
        lambda reason: with_unnamed_number(draft, position, index),
    )


def _variables(draft: ProblemDraft) -> DraftingStep:
    def read(answer: Answer) -> ProblemDraft:
        result, listed = draft, entries_of(answer, "variables")
        for each in listed[:_MOST_VARIABLES]:
            entry = DraftEntry(guards.name_in(each), "variable", unit=guards.unit_in(each))
            if known := draft.entries.get(entry.name):
                if known.kind != "derived" or known.text or not fits(parse_unit(entry.unit), parse_unit(known.unit)):
                    continue
                entry = replace(known, kind="variable")
            result = result.having(entry)
        if result is draft:
            raise UnusableReplyError("List something that the designer can choose, and that is not given.")
        return result

    listing = {**list_schema(object_schema({"name": TEXT, "unit": TEXT})), "maxItems": _MOST_VARIABLES}
    schema = object_schema({"variables": listing})
    # A small model lists whatever names it sees, so it sees only those that the request gives a range.
    limits = [entry.reads[0] for entry in draft.of_kind("constraint") if entry.quote and entry.reads]
    problem = re.sub(
        r"<(\w+)>", lambda name: name[0] if limits.count(name[1]) > 1 else "…", context(draft, "choose size")
    )
    request = step_request("variables", {"problem": problem}, schema, "variables")
    return DraftingStep("variables", "Finding what can be chosen", request, read, lambda reason: draft)


def _may_be_checkable(draft: ProblemDraft, entry: DraftEntry) -> bool:
    assert entry.clause is not None
    clause = draft.clauses[entry.clause]
    if GOAL.search(clause.words):
        return not draft.of_kind("objective")
    return clause.demands and not wording.vagueness(clause.words)


def _requirement(draft: ProblemDraft, entry: DraftEntry) -> DraftingStep:
    position = entry.clause
    assert position is not None
    words = masked(draft, position)
    is_goal = bool(GOAL.search(words))
    kinds = [*_senses(words), "words"] if is_goal else ["constraint", "words"]

    def in_words(reason: str) -> ProblemDraft:
        return draft.having(replace(entry, reason=reason))

    def read(answer: Answer) -> ProblemDraft:
        if (kind := words_of(answer, "kind")) not in kinds:
            raise UnusableReplyError(f'By its words, "kind" must be {" or ".join(kinds)}.')
        if kind == "words":
            return in_words("The model found no formula for it.")
        new = replace(entry, kind="objective" if is_goal else "constraint")
        new = replace(new, sense="maximise" if kind == "maximise" else "minimise")
        result = guards.with_formula(draft, new, answer)
        new = result.entries[new.name]
        name = result.free_name("objective" if is_goal else f"{new.reads[0]}_limit")
        doubts = guards.requirement_doubts(result, new, position)
        return result.without(entry.name).having(replace(new, name=name, doubts=doubts))

    facts = {"names": names_for(draft, words), "requirement": words}
    schema = object_schema({"kind": choice_schema(kinds), "formula": TEXT, "new": _NEW})
    request = step_request("requirement", facts, schema, entry.name)
    title = f"Drafting “{draft.clauses[position].words[:40]}”"
    return DraftingStep(entry.name, title, request, read, lambda reason: in_words(f"{_FAILED} {reason}"))


def _senses(words: str) -> list[str]:
    least = re.search(r"minimi|light|cheap|small|short|\blow|little|few|[轻小低少短省]", words, re.IGNORECASE)
    most = re.search(r"maximi|\blong|large|\bhigh|\bfar\b|[大高长多]", words, re.IGNORECASE)
    return ["minimise"] * bool(least or not most) + ["maximise"] * bool(most or not least)


def _formula_request(draft: ProblemDraft, entry: DraftEntry, **more: str) -> ModelRequest:
    problem = context(draft, f"{entry.name} {' '.join(more.values())}", entry.clause)
    circular = [name for name in draft.entries if entry.name in draft.closure([name])]
    facts = {"problem": problem, "names": names_for(draft, problem, circular), "find": entry.name}
    schema = object_schema({"formula": TEXT, "new": _NEW})
    return step_request("formula", {**facts, "unit": entry.unit or "1", **more}, schema, entry.name)


def _formula(draft: ProblemDraft, entry: DraftEntry) -> DraftingStep:
    return DraftingStep(
        f"formula {entry.name}",
        f"Writing a formula for {entry.name}",
        _formula_request(draft, entry),
        lambda answer: guards.with_formula(draft, entry, answer),
        lambda reason: draft.having(replace(entry, reason=f"{_FAILED} {reason}")),
    )


def _likely_readers(draft: ProblemDraft, given: DraftEntry) -> list[DraftEntry]:
    """The model's formulas that stand nearest in the text to a number that nothing reads."""

    def distance(entry: DraftEntry) -> int:
        near = (draft.entries[name].clause for name in (entry.name, *entry.reads))
        return min((abs(each - (given.clause or 0)) for each in near if each is not None), default=len(draft.clauses))

    used = draft.used
    own = [e for e in draft.of_kind("derived") if e.name in used and e.text and e.origin == "model"]
    open_ones = (entry for entry in own if entry.decision == "open")
    ranked = sorted(open_ones, key=lambda entry: (entry.unit != given.unit, distance(entry)))
    return ranked[:_MOST_REDRAFTS]


def _redraft(draft: ProblemDraft, entry: DraftEntry, given: DraftEntry) -> DraftingStep:
    """The same formula again is a fair answer: the number may belong elsewhere, or nowhere."""

    def read(answer: Answer) -> ProblemDraft:
        result = guards.with_formula(draft, entry, answer)
        if lost := [name for name in draft.used if draft.entries[name].quote and name not in result.used]:
            raise UnusableReplyError(f"The formula now leaves out {lost[0]}.")
        return result if given.name in result.used else draft

    request = _formula_request(draft, entry, so_far=entry.text, left_out=given.name)
    return DraftingStep(f"use {given.name} {entry.name}", f"Placing {given.name}", request, read, lambda reason: draft)


def _estimate(draft: ProblemDraft, entry: DraftEntry) -> DraftingStep:
    unit, is_range = parse_unit(entry.unit), entry.kind == "variable"
    fields = ("low", "high") if is_range else ("typical",)

    def number(answer: Answer, field: str) -> Fraction:
        try:
            return convert(parse_quantity(words_of(answer, field)), unit).to(unit)
        except FormulaError as error:
            raise UnusableReplyError(f'"{field}" must be a number, in {entry.unit or "no unit"}.') from error

    def read(answer: Answer) -> ProblemDraft:
        if any(field in answer and answer[field] is None for field in fields):
            return draft.having(replace(entry, reason="The request does not give it, and the model has no guess."))
        numbers = [number(answer, field) for field in fields]
        if not is_range:
            return draft.having(replace(entry, text=value_text(Quantity(numbers[0], unit))))
        if numbers[0] >= numbers[1]:
            raise UnusableReplyError('"low" must be below "high".')
        counts = not entry.unit and bool(re.search(r"count|number|^n(?:um)?_", entry.name))
        whole = counts and all(end.denominator == 1 for end in numbers)
        return draft.having(replace(entry, text=" .. ".join(map(decimal_text, numbers)), whole=whole))

    problem = context(draft, entry.name)
    shown = names_for(draft, problem)
    given = {e.name: e.text for e in draft.of_kind("parameter") if e.name in shown and _is_plain_fact(draft, e)}
    facts = {"problem": problem, "given": given, "estimate": entry.name, "unit": entry.unit or "1"}
    schema = object_schema(dict.fromkeys(("low", "typical", "high"), _GUESS))
    return DraftingStep(
        f"estimate {entry.name}",
        f"Estimating {entry.name}",
        step_request("estimate", facts, schema, entry.name),
        read,
        lambda reason: draft.having(replace(entry, reason=f"{_FAILED} {reason}")),
    )


def _is_plain_fact(draft: ProblemDraft, entry: DraftEntry) -> bool:
    """A number in a requirement with a condition may be its limit, so it stays out of sight."""
    return bool(entry.text) and entry.clause is not None and not draft.clauses[entry.clause].intricate
