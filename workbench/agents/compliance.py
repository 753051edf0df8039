"""Compliance: an engineer's sentence becomes a change to one term, which a person must still confirm.

The value always comes from the engineer's own words. A model only helps to say which term they mean.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from workbench.agents.budgets import Data
from workbench.agents.calls import ModelRequest, UnusableReplyError
from workbench.agents.compiler.names import words_in
from workbench.agents.gate import Autonomy, GateRuling, rule_on
from workbench.agents.model import LanguageModel
from workbench.agents.prompts import choice_schema, object_schema, request_for
from workbench.agents.quantities import find_quantities, fits, literal
from workbench.agents.replies import Answer, words_of
from workbench.agents.terms import change_of, describe_terms, negotiable_terms
from workbench.formulas.quantity import Quantity
from workbench.study.changes import Change, Term, term_unit
from workbench.study.model import Study

_RELATIVE = re.compile(r"\b(by|extra|additional|further|more(?! than)|less(?! than)|longer|shorter|times)\b", re.I)
_NEGATED = re.compile(r"\b(not|never|no(?! more| less)|refuse|reject|forbid)\b|n['’]t\b", re.I)


@dataclass(frozen=True, slots=True)
class RequestedChange:
    """What the words ask for. There is no change if the gate blocks them."""

    change: Change | None
    ruling: GateRuling
    model: str = ""


def compliance_request(study: Study, words: str, data: Collection[Data]) -> ModelRequest:
    terms = negotiable_terms(study, study.blocking)
    schema = object_schema({"term": choice_schema([*terms, "none"])})
    return request_for("compliance", {"words": words, "terms": describe_terms(study, terms, data)}, schema)


def read_decision(study: Study, words: str, autonomy: Autonomy, model: LanguageModel | None = None) -> RequestedChange:
    """A model is asked unless the words spell out a term's name. Without one, the unit must single a term out."""
    asked = ""
    try:
        quantity = _only_quantity(words)
        terms = negotiable_terms(study, study.blocking)
        fitting = {k: t for k, t in terms.items() if not quantity.unit.text or fits(quantity.unit, term_unit(study, t))}
        named = _named(study, words, terms)
        if named and named not in fitting:
            raise ValueError(
                f"The unit does not fit {named}." if named in terms else f"{named} is not open to negotiation."
            )
        if named:
            key = named
        elif model and fitting:
            asked = model.name
            key = model.ask(compliance_request(study, words, model.data), lambda answer: _term_in(answer, fitting))
        else:
            key = next(iter(fitting)) if len(fitting) == 1 and quantity.unit.text else "none"
        if key == "none":
            listed = ", ".join(list(fitting)[:8])
            raise ValueError(f"Name the term to change: {listed}." if listed else "No negotiable term has that unit.")
        change = change_of(study, terms[key], literal(quantity))
    except ValueError as error:
        return RequestedChange(None, rule_on("relax", autonomy, breach=str(error)), asked)
    return RequestedChange(change, rule_on("relax", autonomy), asked)


def _only_quantity(words: str) -> Quantity:
    mentions = find_quantities(words)
    if len(mentions) == 2 and re.search(r"\bfrom\s*$", words[: mentions[0].start], re.I):
        del mentions[0]
    if len(mentions) != 1 or _RELATIVE.search(words) or _NEGATED.search(words):
        raise ValueError("Give one term and its new value, as in 'allow 4 m/s² of braking'.")
    if mentions[0].quantity is None:
        raise ValueError(mentions[0].fault)
    return mentions[0].quantity


def _named(study: Study, words: str, terms: Mapping[str, Term]) -> str:
    """The term or fact whose whole name the words hold, if there is one."""
    without_values = words
    for mention in find_quantities(words):
        without_values = without_values.replace(words[mention.start : mention.end], " ")
    said = set(words_in(without_values))
    names = {name: set(words_in(name)) for name in [*study.parameters, *terms]}
    found = {name: own for name, own in names.items() if own and own <= said}
    longest = [name for name, own in found.items() if not any(own < other for other in found.values())]
    if len(longest) > 1:
        raise ValueError(f"The words name {' and '.join(longest)}. Change one term at a time.")
    return "".join(longest)


def _term_in(answer: Answer, fitting: Mapping[str, Term]) -> str:
    key = words_of(answer, "term")
    if key != "none" and key not in fitting:
        raise UnusableReplyError(f"The value's unit fits only these terms: {', '.join(fitting)}.")
    return key
