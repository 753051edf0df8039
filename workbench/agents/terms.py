"""The terms that a relaxation may change, as a model is shown them and as it names them."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from workbench.agents.budgets import Data
from workbench.agents.values import in_unit, measured
from workbench.formulas.decimals import decimal_text
from workbench.study.changes import Change, Term, apply_changes, describe_term, term_unit, term_value, terms_of
from workbench.study.model import Study


def negotiable_terms(study: Study, constraints: Collection[str], pinned: Collection[Term] = ()) -> dict[str, Term]:
    return {term.key: term for term in terms_of(study, constraints) if term not in pinned}


def describe_terms(study: Study, terms: Mapping[str, Term], data: Collection[Data]) -> dict[str, dict[str, object]]:
    described: dict[str, dict[str, object]] = {}
    for key, term in terms.items():
        unit, value = term_unit(study, term), term_value(study, term)
        parameter = study.parameters.get(term.target) if term.kind == "parameter" else None
        facts = {
            "is": describe_term(study, term) if term.kind != "parameter" else "",
            "unit": unit.text,
            "now": "values" in data and value is not None and measured(float(value), unit),
            "may be": "values" in data
            and parameter
            and parameter.negotiable
            and "from {} to {}".format(*map(decimal_text, parameter.negotiable)),
            "serves": "wording" in data and wording_of(study, term),
            "owner": "costs" in data and parameter and parameter.owner,
            "consequence": "costs" in data and parameter and parameter.consequence,
        }
        described[key] = {name: fact for name, fact in facts.items() if fact}
    return described


def wording_of(study: Study, term: Term) -> list[str]:
    """The wording of the requirements that the term bears on."""
    if term.kind == "limit":
        return [text] if (text := study.constraints[term.target].text) else []
    texts = (entry.text for name, entry in study.constraints.items() if term.target in study.reads(name))
    own = study.parameters.get(term.target) or study.variables[term.target]
    return [text for text in (own.text, *texts) if text]


def change_of(study: Study, term: Term, value: str) -> Change:
    """Raises ValueError if the unit does not fit, or the value is outside what is negotiable."""
    unit = term_unit(study, term)
    number = in_unit(value, unit)
    if term.kind == "parameter" and (limits := study.parameters[term.target].negotiable):
        low, high = limits
        if not low <= number <= high:
            raise ValueError(
                f"{term.target} is negotiable only from {decimal_text(low)} to {measured(float(high), unit)}."
            )
    change = Change(term, number)
    apply_changes(study, [change])
    return change
