"""Taking the steps, one call at a time. Wherever the model stops, the finished steps are kept and can be continued."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from fractions import Fraction

from workbench.agents.budgets import Data
from workbench.agents.calls import ModelStoppedError, NoUsableAnswerError
from workbench.agents.compiler.drafts import guess_variable
from workbench.agents.describing.draft import NOT_DRAFTED, QUANTITIES, DraftEntry, ProblemDraft
from workbench.agents.describing.requests import words_in
from workbench.agents.describing.steps import steps_left
from workbench.agents.model import LanguageModel
from workbench.formulas import tree
from workbench.formulas.decimals import decimal_text, round_to
from workbench.formulas.quantity import Quantity
from workbench.formulas.reading import parse
from workbench.formulas.unit_text.units import parse_unit

_CHOOSING = re.compile(r"(?:choose|select|pick|find|determine|size) (.+)", re.IGNORECASE)


def refusal_to_describe(draft: ProblemDraft, data: Collection[Data]) -> str:
    if "request" not in data:
        return "The permission budget does not let the request be sent."
    if draft.sources[1:] and "documents" not in data:
        return "The permission budget does not let specification text be sent."
    return ""


def draft_problem(
    draft: ProblemDraft, model: LanguageModel, report: Callable[[ProblemDraft, str], None] = lambda draft, title: None
) -> ProblemDraft:
    """`report` is given the draft so far, and the title of the step that starts."""
    if refusal := refusal_to_describe(draft, model.data):
        return replace(draft, stopped=refusal)
    models = dict.fromkeys([*(draft.model.split(" and ") if draft.done else ()), model.name])
    draft = replace(draft, model=" and ".join(models), stopped="")
    while step := next(steps_left(draft), None):
        report(draft, step.title)
        try:
            model.meter.take_step()
            draft = _with_changes_open(draft, model.ask(step.request, step.read))
        except NoUsableAnswerError as error:
            draft = step.give_up(error.reason)
        except ModelStoppedError as stop:
            return replace(draft, stopped=str(stop))
        draft = replace(draft, done=draft.done | {step.key})
    return _with_changes_open(draft, _finished(draft))


def with_gaps_reopened(draft: ProblemDraft) -> ProblemDraft:
    """So that the model is asked once more for each formula that it failed to write."""
    gaps = {f"formula {entry.name}" for entry in draft.of_kind("derived") if not entry.text}
    return replace(draft, done=draft.done - gaps)


def _with_changes_open(before: ProblemDraft, after: ProblemDraft) -> ProblemDraft:
    """A person who accepted a gap while the model was stopped has not accepted what now fills it."""
    seen = {(entry.name, entry.kind, entry.text) for entry in before.entries.values()}
    changed = (entry for entry in after.entries.values() if (entry.name, entry.kind, entry.text) not in seen)
    return after.having(*(replace(entry, decision="open") for entry in changed))


def _finished(draft: ProblemDraft) -> ProblemDraft:
    used = draft.used
    if all(draft.entries[name].text for name in used if draft.entries[name].kind == "derived"):
        # While a formula is missing, the person who writes it may want these.
        spare = (e for e in draft.of_kind(*QUANTITIES) if e.origin == "model" and e.name not in used)
        needed = draft.closure(e.name for e in draft.entries.values() if e.origin == "person")
        draft = draft.without(*(entry.name for entry in spare if entry.name not in needed))
    for entry in draft.of_kind("variable"):
        if not entry.text and entry.clause is not None:
            draft = draft.having(_with_guessed_range(draft, entry))
    chosen = words_in(" ".join(entry.name for entry in draft.of_kind("variable")))
    for entry in draft.of_kind("words"):
        if entry.reason == NOT_DRAFTED and entry.clause is not None:
            asked = _CHOOSING.fullmatch(draft.clauses[entry.clause].words)
            if asked and words_in(asked[1]) <= chosen:
                draft = draft.without(entry.name)
            else:
                draft = draft.having(replace(entry, reason="It states nothing that a formula could check."))
    return draft


def _with_guessed_range(draft: ProblemDraft, entry: DraftEntry) -> DraftEntry:
    """Wider than the request's limits on the variable, so that a conflict names those and not the range."""
    unit, limits = parse_unit(entry.unit), dict[str, Fraction]()
    for constraint in draft.of_kind("constraint"):
        match parse(constraint.text):
            case tree.Compare(relation, tree.Name(entry.name), tree.Number(value, own)):
                limits[relation[0]] = Quantity(value, own).to(unit)
    if not limits:
        return entry
    if unit.offset or min(limits.values()) <= 0:
        guess = guess_variable(entry.name, [Quantity(limit, unit) for limit in limits.values()])
        low, high = guess.low, guess.high
    else:
        low = round_to(min(limits.values()) / (2 if ">" in limits else 100), 1, "down")
        high = round_to(max(limits.values()) * (2 if "<" in limits else 10), 1, "up")
    return replace(entry, text=f"{decimal_text(low)} .. {decimal_text(high)}", origin="guessed")
