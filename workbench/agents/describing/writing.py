"""A draft as a study file. What cannot be checked goes in as words, and every number says where it came from."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import PurePath

from workbench.agents.describing.draft import FORMULAS, QUANTITIES, DraftEntry, ProblemDraft
from workbench.agents.describing.requests import prompts_hash
from workbench.agents.quantities import literal
from workbench.editing.entries import new_study, unused
from workbench.editing.yaml_text.document import StudyText, Value
from workbench.formulas import tree
from workbench.formulas.quantity import Quantity
from workbench.formulas.reading import parse
from workbench.study.errors import Fault
from workbench.study.labels import made_label
from workbench.study.reader import read_draft
from workbench.wording import capitalised, listed

Sections = dict[str, dict[str, Value]]

SECTIONS = {"parameter": "parameters", "variable": "variables", "derived": "derived", "constraint": "constraints"}
_LONGEST_TITLE = 60


def study_text(draft: ProblemDraft) -> str:
    """The study of the accepted entries."""
    return document_of(draft, [e.name for e in draft.entries.values() if e.decision == "accepted"]).text


def document_of(draft: ProblemDraft, chosen: Collection[str]) -> StudyText:
    sound = [name for name in chosen if not lacking(draft, name, chosen)]
    sections = _sections((draft.entries[name] for name in sound), partial(_with_provenance, draft))
    if unchecked := _unchecked(draft, chosen, sound):
        sections["unchecked"] = unchecked
    return new_study(title_of(draft), draft.sources[0].text.strip()).update((), sections)


def lacking(draft: ProblemDraft, name: str, chosen: Collection[str]) -> list[str]:
    """What an entry rests on, itself included, that is missing or left out."""
    return [each for each in draft.closure([name]) if each not in chosen or not draft.entries[each].text]


def new_faults(before: ProblemDraft, after: ProblemDraft) -> list[Fault]:
    """What the study's reader has against a change. A quantity that is still missing stands in with its unit."""
    if not (faults := _faults(after)):
        return []
    known = {(fault.name, fault.cause) for fault in _faults(before)}
    return [fault for fault in faults if (fault.name, fault.cause) not in known]


def _faults(draft: ProblemDraft) -> list[Fault]:
    sections = _sections((entry for entry in draft.entries.values() if entry.text), _definition)
    for entry in draft.of_kind(*QUANTITIES):
        if not entry.text:
            sections.setdefault("variables", {})[entry.name] = {"unit": entry.unit, "range": ["1", "2"]}
    text = json.dumps({"format": "1", **sections}, ensure_ascii=False)
    return [fault for fault in read_draft(text)[1] if fault.entry or fault.section not in SECTIONS.values()]


def assumed_numbers(entry: DraftEntry) -> list[str]:
    """The numbers in it that neither the request nor the person gave."""
    if not entry.text or entry.origin in ("quoted", "person"):
        return []
    if entry.kind not in FORMULAS:
        return [f"{end} {entry.unit * (entry.kind == 'variable')}".strip() for end in entry.text.split(" .. ")]
    numbers = (node for node in tree.walk(parse(entry.text)) if isinstance(node, tree.Number))
    return list(dict.fromkeys(literal(Quantity(node.value, node.unit)) for node in numbers))


def provenance(draft: ProblemDraft, entry: DraftEntry) -> str:
    quote = draft.quote_of(entry)
    if entry.origin == "person":
        return f"Given by the engineer, for {entry.quote}." if entry.quote else "Given by the engineer."
    if entry.origin == "quoted":
        return f"Quoted: {quote}."
    if entry.origin == "guessed":
        return "Assumed: the range was guessed from the limits."
    if entry.kind not in FORMULAS:
        return f"Assumed by {draft.model}: the request does not give it." if entry.text else ""
    numbers = assumed_numbers(entry)
    assumed = f", which assumed the number{'s' * bool(numbers[1:])} {listed(numbers, 50)}" if numbers else ""
    source = f" From {quote}." if quote and entry.kind != "derived" else ""
    return f"Written by {draft.model}{assumed}.{source}" if entry.text else ""


def _sections(entries: Iterable[DraftEntry], fields_of: Callable[[DraftEntry], dict[str, Value]]) -> Sections:
    sections: Sections = {}
    for entry in (each for each in entries if each.kind != "words"):
        fields = {key: value for key, value in fields_of(entry).items() if value}
        if entry.kind == "objective":
            sections["objective"] = fields
        else:
            sections.setdefault(SECTIONS[entry.kind], {})[entry.name] = fields
    return sections


def _definition(entry: DraftEntry) -> dict[str, Value]:
    match entry.kind:
        case "parameter":
            return {"value": entry.text}
        case "variable":
            return {"unit": entry.unit, "range": [*entry.text.split(" .. ")], "type": "integer" * entry.whole}
        case "derived":
            return {"formula": entry.text, "unit": entry.unit}
    return {entry.sense if entry.kind == "objective" else "assert": entry.text}


def _with_provenance(draft: ProblemDraft, entry: DraftEntry) -> dict[str, Value]:
    origin, is_assumed = provenance(draft, entry), bool(assumed_numbers(entry))
    fields = _definition(entry)
    if entry.kind == "constraint":
        fields |= _requirement(draft, entry, entry.origin != "person")
        return {**fields, "text": f"{fields['text']} ({origin})"} if is_assumed else fields
    if entry.kind == "parameter" and is_assumed:
        return {**fields, "doubt": f"{made_label(entry.name)} is {entry.text}. {origin}"}
    return {**fields, "review" if entry.kind == "variable" and is_assumed else "text": origin}


def _requirement(draft: ProblemDraft, entry: DraftEntry, by_model: bool = False) -> dict[str, Value]:
    if entry.clause is None:
        return {"text": entry.text}
    clause = draft.clauses[entry.clause]
    quote = entry.quote or clause.quote
    source: dict[str, Value] = {"document": quote.document, "quote": quote.text}
    source |= {"start": str(quote.start), "end": str(quote.end)}
    if by_model:
        source |= {"model": draft.model, "prompt_hash": prompts_hash()}
    return {"text": clause.sentence, **({"severity": "advisory"} if clause.advisory else {}), "source": source}


def _unchecked(draft: ProblemDraft, chosen: Collection[str], sound: Collection[str]) -> dict[str, Value]:
    """Only the person's rejection of the words themselves leaves a clause out."""
    kept: dict[str, Value] = {}
    checked = draft.closure(e.name for e in draft.of_kind("constraint", "objective") if e.name in sound)
    covered = {*checked, *draft.used}

    def keep(entry: DraftEntry, name: str, reason: str) -> None:
        about = f"“{draft.clauses[entry.clause].words}”: " if entry.clause is not None else ""
        fields = {**_requirement(draft, entry), "reason": about + reason}
        if entry.kind == "words" and entry.clause is not None:
            fields["label"] = capitalised(_shortened(draft.clauses[entry.clause].words))
        kept[name] = fields

    for entry in draft.entries.values():
        if entry.kind == "words" and entry.decision != "rejected":
            keep(entry, entry.name, entry.reason)
        elif entry.kind in ("constraint", "objective") and entry.name not in sound and entry.clause is not None:
            needs = f"It needs {listed(lacking(draft, entry.name, chosen))}. {_set_aside(draft, entry, chosen, sound)}"
            keep(entry, entry.name, needs if entry.name in chosen else "Its draft was not accepted.")
    in_words = {draft.entries[name].clause for name in kept}
    for entry in draft.of_kind("parameter"):
        if entry.quote and entry.name not in covered and entry.decision != "rejected" and entry.clause not in in_words:
            name = unused(f"{entry.name}_unused", draft.entries)
            keep(entry, name, f"No constraint uses {' '.join(entry.quote.text.split())}.")
    return kept


def _set_aside(draft: ProblemDraft, entry: DraftEntry, chosen: Collection[str], sound: Collection[str]) -> str:
    """The accepted formulas that the study cannot hold yet, for whoever fills the gap."""
    waiting = (draft.entries[name] for name in draft.closure(entry.reads) if name in chosen and name not in sound)
    formulas = [f"{each.name} = {each.text}" for each in waiting if each.text]
    return f"Its draft: {'; '.join([entry.text, *formulas])}"


def title_of(draft: ProblemDraft) -> str:
    words = draft.clauses[0].words if draft.sources[0].name == "request" else PurePath(draft.sources[0].name).stem
    return _shortened(words)


def _shortened(words: str) -> str:
    return words if len(words) <= _LONGEST_TITLE else words[:_LONGEST_TITLE].rsplit(" ", 1)[0] + "…"
