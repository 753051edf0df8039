"""Classing every fragment by rule, and drafting the simple limits."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from workbench.agents.compiler import wording
from workbench.agents.compiler.asides import gist_of
from workbench.agents.compiler.drafts import (
    AssertionChecker,
    ClassedFragment,
    Compilation,
    DraftConstraint,
    guess_variable,
    unit_questions,
    with_variables,
)
from workbench.agents.compiler.fragments import Fragment, split
from workbench.agents.compiler.names import NameResolver, UnreadableError
from workbench.agents.compiler.rules import LONGEST_SENTENCE, CompiledSentence, compile_by_rule
from workbench.agents.compiler.specification import Specification
from workbench.agents.quantities import find_quantities
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import Quantity
from workbench.study.model import Study

_STRUCTURE = {"heading": "A heading.", "layout": "Layout.", "code": "Code or a comment, which is not compiled."}


def compile_specification(specification: Specification, study: Study) -> Compilation:
    names = NameResolver(study)
    read = [_by_rule(fragment, names) for fragment in split(specification)]
    limits: dict[str, list[Quantity]] = defaultdict(list)
    for _, compiled in read:
        for name, limit in compiled.limits if compiled else ():
            limits[name].append(limit)
    variables = {name: guess_variable(name, quantities) for name, quantities in limits.items()}
    checker, taken, items = (
        AssertionChecker(with_variables(study, variables)),
        {*study.constraints, *study.unchecked},
        [],
    )
    for (item, compiled), context in zip(read, _contexts([item.fragment for item, _ in read]), strict=True):
        item = replace(item, context=(*context, *_earlier_doubts(item.fragment, study)))
        if compiled:
            try:
                expression = checker.check(compiled.assertion)
            except FormulaError as error:
                item = replace(item, category="abstain", reason=f"{compiled.assertion}: {error}")
            else:
                name = name_for(item.fragment, compiled.subject, taken)
                taken.add(name)
                doubts = (*compiled.doubts, *unit_questions(expression), *item.context)
                item = replace(item, draft=DraftConstraint(name, compiled.assertion, expression, doubts))
        items.append(item)
    return Compilation(specification, tuple(items), variables)


def name_for(fragment: Fragment, subject: str, taken: Collection[str]) -> str:
    """The requirement's own identifier if it has one. An unchecked requirement's draft takes its place."""
    if fragment.kind == "entry":
        return fragment.label
    name = stem = fragment.label or (f"{subject}_limit" if subject else "requirement")
    count = 1
    while name in taken:
        # Thousands of limits on one name would make a count from 2 quadratic.
        count = count + 1 if count < 100 else max(count + 1, len(taken))
        name = f"{stem}_{count}"
    return name


def is_preference(fragment: Fragment) -> bool:
    """Its own words decide; where they do not, its list's opening or its heading does."""
    for words in (wording.with_binding_may(gist_of(fragment.statement).words), fragment.lead_in, fragment.heading):
        if wording.PREFERENCE.search(words):
            return True
        if wording.OBLIGATION.search(words):
            return False
    return False


def _by_rule(fragment: Fragment, names: NameResolver) -> tuple[ClassedFragment, CompiledSentence | None]:
    gist = gist_of(fragment.statement)
    words = wording.with_binding_may(gist.words)
    obliges = bool(wording.OBLIGATION.search(words))
    demands = obliges or bool(wording.COMMAND.search(words))
    if fragment.kind in _STRUCTURE and not (demands and fragment.kind == "heading"):
        return ClassedFragment(fragment, "residual", _STRUCTURE[fragment.kind]), None
    if (
        "~~" in fragment.statement
        or words.endswith("?")
        or wording.WITHDRAWN.search(f"{fragment.heading} {fragment.lead_in}")
    ):
        reason = "It is struck out, a question, or under words that withdraw it."
        return ClassedFragment(fragment, "abstain", reason), None
    prefers = is_preference(fragment)
    listed = fragment.kind == "entry" or bool(fragment.label) or bool(wording.OBLIGATION.search(fragment.lead_in))
    limits = bool(re.search(r"\d|小时|分钟", words) and wording.COMPARISON.search(words))
    figures = bool(re.search(r"\d", words)) and (fragment.kind == "row" or _has_measure(words))
    demands = demands or bool(limits and wording.IMPERATIVE.search(words))
    if not (demands or prefers or listed or limits or figures):
        if not words or wording.BACKGROUND.fullmatch(words):
            return ClassedFragment(fragment, "residual", "It is a title, or speaks of the document itself."), None
        if not re.search(r"\d", words):
            return ClassedFragment(
                fragment, "abstain", "It states no limit. It may be an instruction, or background."
            ), None
    if prefers and obliges:
        return ClassedFragment(fragment, "abstain", "It mixes a requirement with a preference. Split it."), None
    if vague := wording.vagueness(words):
        return ClassedFragment(
            fragment, "advisory" if prefers else "abstain", f"'{vague}' is vague: no check can settle it."
        ), None
    if not wording.MODAL.search(words) and (inverting := _inverting_context(fragment)):
        return ClassedFragment(fragment, "abstain", f"After '{inverting}' it may name what must not happen."), None
    try:
        if wording.CONDITION.search(fragment.lead_in) and fragment.kind != "row":
            raise UnreadableError(f"It holds only under its list's opening: '{fragment.lead_in}'")
        compiled = compile_by_rule(words, names)
    except UnreadableError as error:
        reason = str(error) if wording.COMPARISON.search(words) or re.search(r"\d", words) else "It states no limit."
        if not (demands or prefers or listed or fragment.kind == "row"):
            return ClassedFragment(fragment, "abstain", f"It may only be a statement of fact. {reason}"), None
        checkable = reason != "It states no limit." and len(words) <= LONGEST_SENTENCE and not words.endswith(":")
        checkable = checkable and not (wording.PERMISSION.search(words) or any(m.fault for m in find_quantities(words)))
        return ClassedFragment(fragment, "advisory" if prefers else "abstain", reason, open_to_model=checkable), None
    compiled = replace(compiled, doubts=(*compiled.doubts, *gist.doubts))
    if prefers:
        return ClassedFragment(fragment, "advisory", "A preference, compiled by rule."), compiled
    return ClassedFragment(fragment, "hard", "A simple limit, compiled by rule."), compiled


def _has_measure(words: str) -> bool:
    return any(found.fault or (found.quantity and found.quantity.unit.text) for found in find_quantities(words))


def _contexts(fragments: Sequence[Fragment]) -> Iterator[tuple[str, ...]]:
    """Each fragment's doubts. A line that narrows the scope casts one as far as the next heading."""
    scope, before = "", ""
    for fragment, following in zip(fragments, [*fragments[1:], None], strict=True):
        words, doubts = fragment.statement, _context_doubts(fragment, following)
        if fragment.kind in ("heading", "entry"):
            scope, before = "", ""
        if scope:
            doubts.append(f"It comes after: {scope[:200]}")
        if re.search(r"\bor$|或者?$", before):
            doubts.append("It follows an 'or', so it may be an alternative.")
        yield tuple(doubts)
        before = words
        narrows = wording.SCOPE.search(words) and not (wording.MODAL.search(words) or words.endswith(":"))
        if narrows and fragment.kind in ("sentence", "item"):
            scope = words


def _earlier_doubts(fragment: Fragment, study: Study) -> list[str]:
    """A requirement that was compiled before and kept in words is now read without the text that stood around it."""
    kept = study.unchecked.get(fragment.label) if fragment.kind == "entry" else None
    if kept and kept.source and kept.source.start is not None:
        return [f"It was kept unchecked when its document was compiled. {kept.reason}".strip()]
    return []


def _inverting_context(fragment: Fragment) -> str:
    return next((words for words in (fragment.lead_in, fragment.heading) if wording.INVERTING.search(words)), "")


def _context_doubts(fragment: Fragment, following: Fragment | None) -> list[str]:
    doubts, words = [], fragment.statement
    forceful = wording.MODAL.search(f"{fragment.lead_in} {words}") or re.search(r"[<>≤≥]", words)
    forceful = forceful or wording.OBLIGATION.search(words) or wording.IMPERATIVE.search(gist_of(words).words)
    if (fragment.kind == "sentence" and not forceful) or re.search(r"\bwill\b", gist_of(words).words):
        doubts.append("It has no 'shall', so it may only state a fact.")
    if inverting := _inverting_context(fragment):
        doubts.append(f"It follows '{inverting}', which may turn it round.")
    if fragment.text[1:].count("*") % 2 and wording.FOOTNOTE.search(fragment.text):
        doubts.append("It carries a footnote's mark.")
    if grouped := re.search(r"(?<![\d.,])[1-9]\d{0,2}\.\d\d0(?![\d.,]\d|\d)", words):
        doubts.append(f"The point in {grouped[0]} was read as a decimal point.")
    if fragment.kind == "row" and fragment.lead_in and not fragment.lead_in.endswith(":"):
        doubts.append(f"The row also says: {fragment.lead_in}")
    elif wording.CONDITION.search(fragment.lead_in) or re.search(r"\b(one of|either|any of)\b", fragment.lead_in):
        doubts.append(f"It follows: {fragment.lead_in}")
    if wording.CONDITION.search(fragment.heading) or re.search(r"\b(mode|variant|option)\b", fragment.heading, re.I):
        doubts.append(f"It stands under the heading '{fragment.heading}'.")
    if following and fragment.kind != "entry" and wording.EXCEPTION.match(following.statement):
        doubts.append(f"The next sentence may qualify it: {following.statement[:200]}")
    return doubts
