"""Writing the fragments that a person accepted into a study's text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.agents.compiler.classing import name_for
from workbench.agents.compiler.drafts import ClassedFragment, Compilation
from workbench.agents.prompts import prompt_hash
from workbench.editing import entries
from workbench.editing.yaml_text.document import EditError, StudyText, Value
from workbench.formulas.decimals import decimal_text
from workbench.formulas.tree import names_in
from workbench.study.model import Study, Variable


def accept(document: StudyText, study: Study, compilation: Compilation, items: Sequence[ClassedFragment]) -> StudyText:
    """A fragment with a draft becomes a constraint, and any other an unchecked requirement. Raises EditError."""
    constraints: dict[str, dict[str, Value]] = {}
    unchecked: dict[str, dict[str, Value]] = {}
    variables: dict[str, Variable] = {}
    replaced = []
    in_words = entries.entries_of(document, "unchecked")
    # The study may have been read before the latest edit.
    taken = {*study.constraints, *study.unchecked, *in_words, *entries.entries_of(document, "constraints")}
    declared = {*study.variables, *entries.entries_of(document, "variables")}
    for item in items:
        fragment, draft = item.fragment, item.draft
        fields: dict[str, Value] = {"text": fragment.statement or fragment.text, "source": _source(compilation, item)}
        if item.category == "advisory":
            fields["severity"] = "advisory"
        if fragment.kind == "entry":
            if not draft:
                continue
            if fragment.label not in in_words:
                raise EditError(f"{fragment.label} is not an unchecked requirement of this file. Open its own file.")
            fields = _in_place_of(in_words[fragment.label], fields)
            replaced.append(fragment.label)
        name = draft.name if draft and draft.name not in taken else name_for(fragment, _subject(item), taken)
        taken.add(name)
        if draft:
            constraints[name] = {"assert": draft.assertion, **fields}
            fresh = (n for n in names_in(draft.expression) if n in compilation.variables and n not in declared)
            variables |= {n: compilation.variables[n] for n in fresh}
        else:
            unchecked[name] = {**fields, "text": _in_full(item), "reason": " ".join([item.reason, *item.context])}
    if replaced:
        document = entries.remove_entries(document, "unchecked", replaced)
    added = {
        "variables": {n: _variable(v) for n, v in variables.items()},
        "constraints": constraints,
        "unchecked": unchecked,
    }
    if study.tasks:
        added["tasks"] = {entries.free_name(document, "tasks", f"choose_{n}"): {"variables": [n]} for n in variables}
    for section, new in added.items():
        if new:
            document = entries.add_entries(document, section, new)
    return document


def accepted(document: StudyText, items: Sequence[ClassedFragment]) -> dict[int, bool]:
    """The positions of the items that the study's text holds, under any name, and whether each is checked there."""
    held = {
        (str(source.get("quote")), str(fields.get("assert", "")))
        for section in ("constraints", "unchecked")
        for fields in entries.entries_of(document, section).values()
        if isinstance(source := fields.get("source"), Mapping)
    }
    constraints = entries.entries_of(document, "constraints")
    found = {}
    for position, item in enumerate(items):
        fragment = item.fragment
        replaced = fragment.kind == "entry" and fragment.label in constraints
        if replaced or (item.draft and (fragment.text, item.draft.assertion) in held):
            found[position] = True
        elif (fragment.text, "") in held:
            found[position] = False
    return found


def freeze(document: StudyText, model: str) -> StudyText:
    """Let only this model, with today's prompt, draft the study's constraints."""
    return document.set(("compiler",), {"model": model, "prompt_hash": prompt_hash("compiler")})


def _subject(item: ClassedFragment) -> str:
    return names_in(item.draft.expression)[0] if item.draft else ""


def _in_full(item: ClassedFragment) -> str:
    """Without its list's opening, an item can say the opposite of what was meant."""
    fragment = item.fragment
    opening = fragment.lead_in if fragment.lead_in.endswith(":") else ""
    return f"{opening} {fragment.statement or fragment.text}".strip()


def _source(compilation: Compilation, item: ClassedFragment) -> dict[str, Value]:
    fragment = item.fragment
    source: dict[str, Value] = {"quote": fragment.text}
    if fragment.kind != "entry":
        span = {"start": str(fragment.start), "end": str(fragment.end)}
        source = {"document": compilation.specification.name, **source, **span}
    if item.draft and item.draft.model:
        source |= {"model": item.draft.model, "prompt_hash": item.draft.prompt_hash}
    return source


def _in_place_of(requirement: Mapping[str, Value], fields: dict[str, Value]) -> dict[str, Value]:
    """The requirement keeps its own wording, owner, severity and origin."""
    kept = {key: value for key, value in requirement.items() if key != "reason"}
    origin, drafted = kept.get("source", {}), fields["source"]
    assert isinstance(drafted, dict)
    return {**fields, **kept, "source": {**drafted, **(origin if isinstance(origin, dict) else {"document": origin})}}


def _variable(variable: Variable) -> dict[str, Value]:
    limits = [decimal_text(variable.low), decimal_text(variable.high)]
    return {"unit": variable.unit.text, "range": limits, "review": variable.review}
