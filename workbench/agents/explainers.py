"""The reviewer and the negotiator: the solver's findings in plain words, and new options once they are verified."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from workbench.agents.budgets import Data
from workbench.agents.calls import ModelRequest, UnusableReplyError
from workbench.agents.model import LanguageModel
from workbench.agents.prompts import TEXT, Schema, choice_schema, list_schema, object_schema, request_for
from workbench.agents.replies import Answer, entries_of, words_of
from workbench.agents.terms import change_of, describe_terms, negotiable_terms
from workbench.loop.state import Analysis, RunState
from workbench.loop.wording import describe_failure, describe_gradient
from workbench.negotiation.menu import Explanation, Menu, MenuOption
from workbench.negotiation.options import concession, make_option
from workbench.negotiation.trial import try_changes
from workbench.solver.conflicts.minimal import Conflict
from workbench.solver.watch import Watch
from workbench.study.changes import Term
from workbench.study.model import Study

_FIGURE = re.compile(r"(?<![\w.^])\d+(?:\.\d+)?")


@dataclass(frozen=True, slots=True)
class Commentary:
    """Model-written words, to be shown as such beside the solver's own."""

    model: str
    text: str
    figures: tuple[str, ...]
    """The solver's sentences, which the model was given."""
    unfounded: tuple[str, ...] = ()
    """Numbers in the text that the solver neither gave nor verified."""
    option: MenuOption | None = None


def review_figures(study: Study, run: RunState) -> tuple[str, ...]:
    failures = [describe_failure(found) for found in run.findings.values() if found.blocking and found.status != "pass"]
    return (*failures, *(f"Gradient: {describe_gradient(study.variables, each)}." for each in run.gradients))


def menu_figures(menu: Menu) -> tuple[str, ...]:
    conflicts = [f"{each.headline}. {each.gap.sentence if each.gap else ''}".strip() for each in menu.explanations]
    return (*conflicts, *(f"Option: {describe_option(option)}." for option in menu.options if option.resolves))


def describe_option(option: MenuOption) -> str:
    changes = (
        f"{each.label} to {each.show(each.smallest)}" for each in option.concessions if each.smallest is not None
    )
    return " and ".join(changes) or option.title


def reviewer_request(study: Study, run: RunState, analysis: Analysis | None, data: Collection[Data]) -> ModelRequest:
    failing = [name for name, found in run.findings.items() if found.blocking and found.status != "pass"]
    hidden = [f"{name} fails." for name in failing]
    terms = _terms(study, _bare_menu(analysis))
    facts = {
        "solver": review_figures(study, run) if "values" in data else hidden,
        "requirements": "wording" in data and _wording(study, failing),
        "negotiable": describe_terms(study, terms, data),
    }
    return request_for("reviewer", facts, _schema(terms))


def negotiator_request(study: Study, menu: Menu, data: Collection[Data]) -> ModelRequest:
    terms = _terms(study, menu)
    costs = {o.title: o.smallest.cost for o in menu.options if o.smallest and o.smallest.cost is not None}
    facts = {
        "solver": menu_figures(menu) if "values" in data else [each.headline for each in menu.explanations],
        "requirements": "wording" in data and _wording(study, _conflicting(menu)),
        "negotiable": describe_terms(study, terms, data),
        "costs": "costs" in data and costs,
    }
    return request_for("negotiator", facts, _schema(terms))


def explain_review(
    study: Study, run: RunState, analysis: Analysis | None, model: LanguageModel, watch: Watch | None = None
) -> Commentary:
    request = reviewer_request(study, run, analysis, model.data)
    return _comment(study, _bare_menu(analysis), model, request, review_figures(study, run), watch)


def explain_menu(study: Study, menu: Menu, model: LanguageModel, watch: Watch | None = None) -> Commentary:
    return _comment(study, menu, model, negotiator_request(study, menu, model.data), menu_figures(menu), watch)


def _comment(
    study: Study,
    menu: Menu | None,
    model: LanguageModel,
    request: ModelRequest,
    figures: tuple[str, ...],
    watch: Watch | None,
) -> Commentary:
    def read(answer: Answer) -> Commentary:
        text = words_of(answer, "text")
        # The words go back with an option that fails, since they may recommend it.
        option = _verified(study, menu, entries_of(answer, "changes"), watch)
        given = json.dumps(json.loads(request.messages[-1].text), ensure_ascii=False)
        known = {float(n) for n in _FIGURE.findall(f"{given} {describe_option(option) if option else ''}")}
        unfounded = tuple(dict.fromkeys(n for n in _FIGURE.findall(text) if float(n) not in known))
        return Commentary(model.name, text, figures, unfounded, option)

    return model.ask(request, read)


def _verified(study: Study, menu: Menu | None, entries: list[Answer], watch: Watch | None) -> MenuOption | None:
    if not entries:
        return None
    terms, changes = _terms(study, menu), {}
    withdraw = 'Suggest another, or leave "changes" empty and do not mention it.'
    for entry in entries:
        if (key := words_of(entry, "term")) not in terms or key in changes:
            raise UnusableReplyError(f"Each change must name a different term from those listed. {withdraw}")
        try:
            changes[key] = change_of(study, terms[key], words_of(entry, "value"))
        except ValueError as error:
            raise UnusableReplyError(f"The value for {key} is not one that it may take. {withdraw}") from error
    trial = try_changes(study, list(changes.values()), watch=watch)
    if menu is None or trial.outcome is None:
        raise UnusableReplyError(f"The solver found no design with those changes. {withdraw}")
    given = [replace(concession(study, change.term, change.value), granted=True) for change in changes.values()]
    option = make_option(study, "custom", given, trial.outcome.design, range(len(menu.explanations)))
    return replace(option, id="model", note="Suggested by a model, and verified by the solver.")


def _bare_menu(analysis: Analysis | None) -> Menu | None:
    """The conflicts alone, for a paradox that is proved before the run reaches it."""
    if analysis is None or analysis.verdict != "paradox":
        return None
    return Menu(explanations=tuple(Explanation(Conflict(names, False), ()) for names in analysis.conflicts))


def _conflicting(menu: Menu) -> list[str]:
    return list(dict.fromkeys(name for conflict in menu.conflicts for name in conflict.constraints))


def _terms(study: Study, menu: Menu | None) -> dict[str, Term]:
    """Nothing is on offer unless a paradox is proved."""
    return negotiable_terms(study, _conflicting(menu), menu.pinned) if menu else {}


def _wording(study: Study, constraints: Collection[str]) -> dict[str, str]:
    return {name: text for name in constraints if (text := study.constraints[name].text)}


def _schema(terms: Mapping[str, Term]) -> Schema:
    change = object_schema({"term": choice_schema(terms), "value": {"type": "number"}})
    return object_schema({"text": TEXT, "changes": list_schema(change)} if terms else {"text": TEXT})
