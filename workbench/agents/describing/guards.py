"""The checks on what the model answers. Each refusal is worded for the model, and gives away no limit's value."""

from __future__ import annotations

import re
from dataclasses import replace

from workbench.agents.calls import UnusableReplyError
from workbench.agents.describing.directions import comparison_in
from workbench.agents.describing.draft import QUANTITIES, DraftEntry, EntryKind, ProblemDraft
from workbench.agents.describing.requests import masked, words_in
from workbench.agents.describing.writing import new_faults
from workbench.agents.quantities import literal, same_quantity
from workbench.agents.replies import Answer, entries_of, words_of
from workbench.formulas import tree
from workbench.formulas.errors import FormulaError
from workbench.formulas.parser import is_name
from workbench.formulas.printer import to_text
from workbench.formulas.quantity import Quantity
from workbench.formulas.reading import parse
from workbench.formulas.unit_text.units import parse_quantity, parse_unit
from workbench.wording import RELATIONS

NEW_KINDS: dict[str, EntryKind] = {"fact": "parameter", "choice": "variable", "computed": "derived"}
_LONGEST_NAME = 40
_MOST_NEW_NAMES = 12
"""Beyond two for each requirement. It ends a chain of definitions that never reaches the request's numbers."""


def name_in(answer: Answer, field: str = "name") -> str:
    name = re.sub(r"\W+", "_", words_of(answer, field)).strip("_")
    if not is_name(name) or name in tree.FUNCTIONS or len(name) > _LONGEST_NAME or name.startswith("requirement_"):
        raise UnusableReplyError(f'"{field}" must be a short name of words joined by _, such as wall_thickness.')
    return name


def unit_in(answer: Answer) -> str:
    text = words_of(answer, "unit", required=False).strip("[]")
    try:
        return "" if text.lower() in ("1", "-", "none", "count", "dimensionless") else parse_unit(text).text
    except FormulaError as error:
        raise UnusableReplyError(f"A unit is not valid. {error.message}") from error


def with_formula(draft: ProblemDraft, entry: DraftEntry, answer: Answer) -> ProblemDraft:
    """The draft with the answer's formula in this entry, and the new names that the formula reads."""
    text = re.sub(r"<(\w+)>", r"\1", " ".join(words_of(answer, "formula", longest=500).split()))
    try:
        expression = parse(re.sub(rf"^{re.escape(entry.name)} ?=(?!=)", "", text))
    except FormulaError as error:
        raise UnusableReplyError(f"The formula cannot be read. {error.message}") from error
    expression = tree.rewrite(expression, lambda node: _grounded(node, draft))
    if not (reads := tree.names_in(expression)):
        raise UnusableReplyError("The formula reads no name.")
    if entry.name in draft.closure(reads):
        loop = next(name for name in reads if entry.name in draft.closure([name]))
        raise UnusableReplyError(f"{entry.name} cannot be worked out from {loop}, which needs {entry.name} itself.")
    declared = {words_of(each, "name", required=False): each for each in entries_of(answer, "new")}
    for name in reads:
        if name not in draft.entries:
            draft = draft.having(_new_entry(draft, name, declared))
    before = draft
    draft = draft.having(replace(entry, text=to_text(expression), origin="model", reason=""))
    if faults := new_faults(before, draft):
        raise UnusableReplyError(f"The formula is not valid. {faults[0].cause}")
    return draft


def requirement_doubts(draft: ProblemDraft, entry: DraftEntry, position: int) -> tuple[str, ...]:
    """Refuses an assertion that leaves out one of its clause's numbers, or points against its words."""
    expression, words = parse(entry.text), masked(draft, position)
    reached = draft.closure(entry.reads)
    for (clause, _), name in draft.named.items():
        if clause == position and name not in reached:
            raise UnusableReplyError(f"The formula leaves out {name}. Use it, or answer with the kind words.")
    if words.isascii() and entry.kind == "constraint" and not words_in(" ".join(reached)) & words_in(words):
        raise UnusableReplyError("The formula reads nothing that the requirement mentions.")
    comparisons = [node for node in tree.walk(expression) if isinstance(node, tree.Compare)]
    if any(node.left == node.right for node in comparisons):
        raise UnusableReplyError("The formula compares a value with itself.")
    if entry.kind == "objective":
        return ()
    if isinstance(expression, tree.Compare) and _direction_agrees(expression, words):
        has_condition = draft.clauses[position].intricate and re.search(
            r"\b(?:when|if|unless|except|or)\b|时|若", words
        )
        return ("The words have a condition, and the draft has none.",) if has_condition else ()
    return ("Its direction could not be checked against the words.",)


def _direction_agrees(comparison: tree.Compare, words: str) -> bool:
    """False if that cannot be told. The limit's side is the one whose names follow the comparing word."""
    if re.search(r"> (?:above|below|\w+ than) ", words) or not (found := comparison_in(re.sub("[<>]", " ", words))):
        return False
    direction, start = found
    subject, limit = words_in(words[:start]), words_in(words[start:])
    left, right = (words_in(" ".join(tree.names_in(side))) for side in (comparison.left, comparison.right))
    lean = len(left & subject) + len(right & limit) - len(left & limit) - len(right & subject)
    if not lean or not direction.sure:
        return False
    if comparison.relation == "==" or (comparison.relation[0] == direction.relation[0]) != (lean > 0):
        said = RELATIONS[direction.relation]
        raise UnusableReplyError(f"The formula points the wrong way: “{direction.words}” means {said}.")
    return True


def _grounded(node: tree.Expression, draft: ProblemDraft) -> tree.Expression:
    """A measure in a formula is one of the request's, and then goes by its name. Otherwise it is refused."""
    if not isinstance(node, tree.Number) or not node.unit.text:
        return node
    quantity = Quantity(node.value, node.unit)
    given = (entry for entry in draft.of_kind("parameter") if entry.quote and entry.text)
    if len(same := [entry.name for entry in given if same_quantity(parse_quantity(entry.text), quantity)]) == 1:
        return tree.Name(same[0])
    raise UnusableReplyError(f'{literal(quantity)} is not given. Use a name, and list it under "new" as a fact.')


def _new_entry(draft: ProblemDraft, name: str, declared: dict[str, Answer]) -> DraftEntry:
    if name not in declared:
        raise UnusableReplyError(f'{name} is not among the names. Use those, or list it under "new" with its unit.')
    invented = [entry for entry in draft.of_kind(*QUANTITIES) if entry.clause is None]
    if len(invented) >= _MOST_NEW_NAMES + 2 * len(draft.of_kind("constraint")):
        raise UnusableReplyError("There are too many new names. Use only the names given.")
    if (kind := NEW_KINDS.get(words_of(declared[name], "kind"))) is None:
        raise UnusableReplyError('The "kind" of a new name must be fact, choice or computed.')
    return DraftEntry(name_in(declared[name]), kind, unit=unit_in(declared[name]))
