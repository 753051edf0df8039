"""Drafts by a model, for fragments that no rule reads. Each fragment has a call of its own.

A model can never harden a preference or a vague sentence, bring in a number, or drop one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from workbench.agents.budgets import Data
from workbench.agents.calls import ModelRequest, ModelStoppedError, NoUsableAnswerError, UnusableReplyError
from workbench.agents.compiler.asides import gist_of
from workbench.agents.compiler.classing import is_preference, name_for
from workbench.agents.compiler.drafts import (
    AssertionChecker,
    ClassedFragment,
    Compilation,
    DraftConstraint,
    unit_questions,
    with_variables,
)
from workbench.agents.compiler.fragments import Fragment
from workbench.agents.compiler.grounding import require_consequence, require_grounding
from workbench.agents.compiler.names import NameResolver
from workbench.agents.model import LanguageModel
from workbench.agents.prompts import TEXT, choice_schema, object_schema, prompt_hash, request_for
from workbench.agents.replies import Answer, words_of
from workbench.formulas import tree
from workbench.formulas.errors import FormulaError
from workbench.study.model import Study

_MOST_NAMES = 150
_NO_DRAFT = " No draft of the model's passed the checks: "
_SCHEMA = object_schema({"class": choice_schema(["hard", "advisory", "abstain", "residual"]), "assertion": TEXT})


def compiler_request(fragment: Fragment, names: NameResolver, data: Collection[Data]) -> ModelRequest:
    study = names.study
    described: dict[str, str] = {}
    everything = [*study.variables, *study.derived, *study.unknowns, *study.simulated, *study.parameters]
    entries = {**study.variables, **study.derived, **study.unknowns, **study.parameters}
    mentioned = names.mentioned(fragment.statement)[:_MOST_NAMES]
    sent = set(list(dict.fromkeys([*mentioned, *everything]))[:_MOST_NAMES])
    # The names come first and in one order, so that a server can reuse them from one fragment to the next.
    for name in (name for name in everything if name in sent):
        text = entries[name].text if name in entries and "wording" in data else ""
        if name in study.variables and (catalogue := study.catalogues.get(study.variables[name].catalogue)):
            described |= {f"{name}.{attribute}": unit.text or "no unit" for attribute, unit in catalogue.units.items()}
        else:
            described[name] = "; ".join(filter(None, [study.unit_of(name).text or "no unit", text]))
    facts = {"names": described, "mentioned": mentioned, "context": fragment.lead_in, "fragment": fragment.statement}
    return request_for("compiler", facts, _SCHEMA, fragment.label or fragment.place)


def refusal_to_draft(study: Study, model: str, data: Collection[Data]) -> str:
    """Why this model may not draft for this study, or nothing."""
    if "documents" not in data:
        return "The permission budget does not let specification text be sent."
    if study.compiler and study.compiler.model != model:
        return f"The study is frozen to the model {study.compiler.model}, and this is {model}."
    if study.compiler and study.compiler.prompt_hash != prompt_hash("compiler"):
        return "The study is frozen to another version of the compiler's prompt."
    return ""


def draft_with_model(
    compilation: Compilation,
    study: Study,
    model: LanguageModel,
    report: Callable[[int, int], None] | None = None,
    only: int | None = None,
) -> Compilation:
    """The compilation with the model's drafts added. If the model stops, those that it finished are kept.

    `only` is the position of one passage that a person chose to send, whatever the rules made of it.
    """
    if refusal := refusal_to_draft(study, model.name, model.data):
        return replace(compilation, stopped=refusal)
    study = with_variables(study, compilation.variables)
    names, checker = NameResolver(study), AssertionChecker(study)
    stops: list[str] = []

    def ask(item: ClassedFragment) -> ClassedFragment:
        if stops:
            return item
        try:
            request = compiler_request(item.fragment, names, model.data)
            return model.ask(request, lambda answer: _read(answer, item, names, checker, model.name))
        except NoUsableAnswerError as error:
            return replace(item, reason=f"{item.reason.partition(_NO_DRAFT)[0]}{_NO_DRAFT}{error.reason}")
        except ModelStoppedError as stop:
            stops.append(str(stop))
            return item

    items = list(compilation.items)
    taken = {*study.constraints, *study.unchecked, *(item.draft.name for item in items if item.draft)}
    positions = [position for position, item in enumerate(items) if item.open_to_model]
    positions = positions if only is None else [only]
    with ThreadPoolExecutor(model.meter.budgets.running.concurrency, thread_name_prefix="compiler") as pool:
        answers = pool.map(ask, [items[position] for position in positions])
        for done, (position, item) in enumerate(zip(positions, answers, strict=True), 1):
            if item.draft:
                name = name_for(item.fragment, item.draft.name, taken)
                taken.add(name)
                item = replace(item, draft=replace(item.draft, name=name))
            items[position] = item
            if report:
                report(done, len(positions))
    return replace(compilation, items=tuple(items), stopped=stops[0] if stops else "")


def _read(
    answer: Answer, item: ClassedFragment, names: NameResolver, checker: AssertionChecker, model: str
) -> ClassedFragment:
    category, assertion = words_of(answer, "class"), " ".join(words_of(answer, "assertion", required=False).split())
    if category not in ("hard", "advisory", "abstain", "residual"):
        raise UnusableReplyError('"class" must be hard, advisory, abstain or residual.')
    if category in ("abstain", "residual") or (category == "advisory" and not assertion):
        # Its words make it a requirement, so a model cannot turn it into background.
        return replace(item, reason="The model found no way to check it with the study's names.", open_to_model=False)
    try:
        expression = checker.check(assertion)
    except FormulaError as error:
        raise UnusableReplyError(f"The assertion is not valid: {error}") from error
    require_grounding(expression, item.fragment, names)
    require_consequence(expression, item.fragment)
    doubts = ["A model wrote this. Its names, units and numbers were checked; its meaning was not.", *item.context]
    doubts += gist_of(item.fragment.statement).doubts
    if not item.open_to_model:
        doubts.append(f"The rules kept it in words: {item.reason.partition(_NO_DRAFT)[0]}")
    doubts += unit_questions(expression)
    condition = re.search(
        r"\b(?:when|whenever|while|if|unless|except|during)\b|如果|若|除非|时(?![间长])", item.fragment.statement, re.I
    )
    if condition and not any(isinstance(node, tree.Or | tree.If) for node in tree.walk(expression)):
        doubts.append(f"The words have a condition ('{condition[0]}'), and the draft has none.")
    draft = DraftConstraint(
        tree.names_in(expression)[0], assertion, expression, tuple(doubts), model, prompt_hash("compiler")
    )
    return ClassedFragment(
        item.fragment, "advisory" if is_preference(item.fragment) else "hard", f"Drafted by {model}.", draft
    )
