"""The first step: the model names one of the request's numbers, and says whether it is given or is a limit.

The number itself, and a limit's constraint, are written by code, so the model can neither alter nor turn them.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from workbench.agents.calls import ModelRequest, UnusableReplyError
from workbench.agents.compiler import wording
from workbench.agents.describing.clauses import GOAL, RequestClause, StatedNumber
from workbench.agents.describing.draft import DraftEntry, ProblemDraft
from workbench.agents.describing.guards import name_in
from workbench.agents.describing.leftovers import leftover_words
from workbench.agents.describing.requests import step_request, words_in
from workbench.agents.prompts import TEXT, choice_schema, object_schema
from workbench.agents.quantities import fits, literal
from workbench.agents.replies import Answer, words_of
from workbench.formulas.errors import FormulaError
from workbench.formulas.tree import Relation
from workbench.formulas.unit_text.units import parse_quantity, parse_unit
from workbench.wording import listed

_ROLES: dict[str, Relation | None] = {"given": None, "at most": "<=", "at least": ">=", "exactly": "=="}
_ROLE_OF = {"<": "at most", ">": "at least", "=": "exactly"}
_LINK = re.compile(r" (?:with|at|for|in|on|over|under|against|within|from|to|that|which|carries|is|has|must|shall) ")
_TARGET = re.compile(r"\b(?:must|shall|should|to) (?:fly|travel|drive|reach|last|deliver|give|supply|produce|store) $")
"""In "must fly 25 km" the number is what is asked for. In "must carry 2 kg" it may be a load that others rest on."""
_FRAME = re.compile(
    f"{wording.MODAL.pattern}|{wording.COMPARISON.pattern}|\\b(?:not?|it|stay|from|or \\w+)\\b|不", re.IGNORECASE
)
_MEASURES = {
    "kg": "mass", "m": "length", "s": "time", "m^2": "area", "m^3": "volume", "m/s": "speed", "m^3/s": "flow",
    "kg/m^3": "density", "W": "power", "Pa": "pressure or stress", "K": "temperature", "V": "voltage", "A": "current",
    "EUR": "cost", "USD": "cost", "GBP": "cost", "CNY": "cost", "N": "force", "J": "energy",
}  # fmt: skip


def number_request(draft: ProblemDraft, position: int, index: int) -> ModelRequest:
    """The model sees the number's own phrase. Shown a whole sentence, a small one names the neighbouring number."""
    clause = draft.clauses[position]
    number, phrase = clause.numbers[index], _phrase(clause, index)
    written = clause.words[number.start : number.end]
    own_words = words_in(_FRAME.sub(" ", phrase.replace(written, " ")))
    opening = "" if own_words and ":" not in clause.sentence else re.split(r"\d", clause.sentence)[0].strip()
    facts = {"after": opening, "phrase": phrase, "number": written, "measures": _measure(number.unit.text)}
    schema = object_schema({"name": TEXT, "role": choice_schema(_roles(clause, number))})
    return step_request("number", facts, schema, written)


def with_named_number(draft: ProblemDraft, position: int, index: int, answer: Answer) -> ProblemDraft:
    clause = draft.clauses[position]
    number, role = clause.numbers[index], words_of(answer, "role").replace("_", " ")
    if role not in (roles := _roles(clause, number)):
        said = f"The words say “{number.direction.words}”, so " if number.direction else ""
        raise UnusableReplyError(f'{said}"role" must be {" or ".join(map(json.dumps, roles))}.')
    return _with_number(draft, position, index, name_in(answer), role)


def with_unnamed_number(draft: ProblemDraft, position: int, index: int) -> ProblemDraft:
    """If the model fails, the number is kept all the same, in the role that its words suggest."""
    clause = draft.clauses[position]
    return _with_number(draft, position, index, draft.free_name("quantity"), _roles(clause, clause.numbers[index])[0])


def _phrase(clause: RequestClause, index: int) -> str:
    """Two neighbouring numbers part at the first linking word between them. The ends of a range stay together."""
    words, cuts = clause.words, [0]
    for first, second in pairwise(clause.numbers):
        link = _LINK.search(words, first.end, second.start)
        cuts.append(cuts[-1] if second.closes_span else link.start() if link else first.end)
    end = next((cut for cut in cuts[index + 1 :] if cut > cuts[index]), len(words))
    return words[cuts[index] : end].strip()


def _measure(unit: str) -> str:
    """Such as "energy per mass", or nothing."""
    known = {parse_unit(each).dimension: word for each, word in _MEASURES.items()}
    with suppress(FormulaError):
        # Wh/km is a force and N*m an energy only by their dimensions.
        for parts in ([unit], unit.split("/")):
            words = [known.get(parse_unit(part).dimension, "") for part in parts]
            if all(words) and (
                parts[1:] or words[0] not in ("force", "energy") or re.fullmatch(r"\w?(?:N|J|Wh)", unit)
            ):
                return " per ".join(words)
    return ""


def _roles(clause: RequestClause, number: StatedNumber) -> list[str]:
    if (direction := number.direction) is None:
        if clause.intricate or not clause.demands:
            return ["given"]
        is_target = _TARGET.search(clause.words, 0, number.start) and not any(n.direction for n in clause.numbers)
        return ["at least", "at most"] if is_target else ["given", "at most", "at least"]
    role = _ROLE_OF[direction.relation[0]]
    return [role] if direction.sure else ["given", role] if clause.demands else ["given"]


def _with_number(draft: ProblemDraft, position: int, index: int, name: str, role: str) -> ProblemDraft:
    clause = draft.clauses[position]
    number = clause.numbers[index]
    if (relation := _ROLES[role]) is None:
        name = draft.free_name(name)
        direction = number.direction
        doubts = [f"The words say “{direction.words}”, and it was read as a fact."] if direction else []
        doubts = [] if direction and direction.relation == "==" else doubts
        draft = draft.having(replace(_parameter(name, number, position), doubts=tuple(doubts)))
    else:
        name = _limited_name(draft, re.sub(r"^(?:max|min)(?:imum)?_(?=[^\W\d])|_limit$", "", name), number, relation)
        if name not in draft.entries:
            draft = draft.having(DraftEntry(name, "derived", unit=number.unit.text, clause=position))
        draft = _with_limit(draft, position, number, name, relation)
    named = {**draft.named, (position, index): name}
    for following in clause.numbers[index + 1 : index + 2]:
        if following.closes_span:
            draft, named[position, index + 1] = _with_limit(draft, position, following, name, "<="), name
    draft = replace(draft, named=named)
    is_read = all((position, each) in named for each in range(len(clause.numbers)))
    limits = any(entry.clause == position for entry in draft.of_kind("constraint"))
    is_covered = (limits or not clause.demands) and not GOAL.search(clause.words)
    if not (is_read and is_covered):
        return draft
    words = [entry for entry in draft.of_kind("words") if entry.clause == position]
    if limits and (left := leftover_words(draft, position)):
        reason = f"Its limit has a draft of its own. No formula checks {listed([f'“{each}”' for each in left])}."
        return draft.having(*(replace(entry, reason=reason) for entry in words))
    return draft.without(*(entry.name for entry in words))


def _parameter(name: str, number: StatedNumber, position: int) -> DraftEntry:
    return DraftEntry(name, "parameter", number.value, number.unit.text, "quoted", position, number.quote, number.fault)


def _limited_name(draft: ProblemDraft, name: str, number: StatedNumber, relation: Relation) -> str:
    """Two limits share a quantity only if they bound it from both sides."""
    known = draft.entries.get(name)
    taken = _limit_name(name, relation) in draft.entries
    if known and known.kind == "derived" and not taken and fits(parse_unit(known.unit), number.unit):
        return name
    return draft.free_name(name)


def _limit_name(name: str, relation: Relation) -> str:
    return f"{name}_{ {'<': 'upper_limit', '>': 'lower_limit', '=': 'target'}[relation[0]] }"


def _with_limit(draft: ProblemDraft, position: int, number: StatedNumber, name: str, way: Relation) -> ProblemDraft:
    direction, doubts = number.direction, []
    if direction is None:
        doubts.append(f"The words do not settle the direction. The model read it as “{_ROLE_OF[way[0]]}”.")
    elif not direction.sure:
        doubts.append(f"“{direction.words}” may give a condition of service, not a limit.")
    if vague := wording.vagueness(draft.clauses[position].words):
        doubts.append(f"“{vague}” is vague, and the limit is exact.")
    if number.value:
        limit = literal(parse_quantity(number.value))
    else:
        limit = draft.free_name(f"{name}_bound")
        draft = draft.having(_parameter(limit, number, position))
    assertion = f"{name} {direction.relation if direction else way} {limit}"
    entry = DraftEntry(draft.free_name(_limit_name(name, way)), "constraint", assertion, "", "quoted", position)
    return draft.having(replace(entry, quote=number.quote, doubts=tuple(doubts)))
