"""The guard on a model's draft: its quantities are those of the words, compared by what they mean."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from workbench.agents.calls import UnusableReplyError
from workbench.agents.compiler.asides import gist_of
from workbench.agents.compiler.fragments import Fragment
from workbench.agents.compiler.limits import COMPARATIVE, PLUS_MINUS, around
from workbench.agents.compiler.names import NameResolver, UnreadableError
from workbench.agents.compiler.rules import CHANGES
from workbench.agents.quantities import QuantityMention, find_quantities, literal, same_quantity
from workbench.formulas import tree
from workbench.formulas.quantity import Quantity
from workbench.study.model import Study

_FACTORS = (
    ("twice|double|两倍", 2), ("half|一半", 2), ("half|一半", 0.5), ("quarter", 4), ("quarter", 0.25), ("third", 3),
)  # fmt: skip
_STEP_BEFORE = re.compile(
    rf"(?:{PLUS_MINUS}|\bby (?:[a-z]+ ){{0,4}}|\b(?:rise|fall|drop|vary|differ|change)s? (?:more|less) than "
    r"|(?:比|相差|温差|之差|温升|偏差|升高|降低|波动|(?:高于|低于|超过|高出)[^\W\d]{2})[^\d,;]*)$"
)
_STEP_AFTER = re.compile(rf" (?:above|below|over|under|(?:{COMPARATIVE}) than) (?!zero|freezing)[^\W\d]")
_CHANGE = re.compile(
    rf"\b(?:temperature (?:{'|'.join(CHANGES)})(?! (?:above|below|to)\b)|difference|overshoot)\b[^\d,;]*$"
)
_CONDITION = re.compile(
    r"\b(?:if|when|whenever|once|in case)\b(?:[^,;]|,\d)*|(?:如果|若|一旦)[^,，]*|(?<![^,，])[^,，]*(?<!小)时(?=[,，])",
    re.I,
)
_RANGE = re.compile(r" ?(?:and|to|[-–—~至到]|\.\.) ?")


@dataclass(frozen=True, slots=True)
class _Said:
    quantity: Quantity
    is_step: bool
    """It is a difference, as in "15 °C above": that is 15 K, and never 288.15 K."""
    also: tuple[Quantity, ...]
    """What may stand for it in a formula, such as 0.9 for "10 % below"."""

    def matches(self, written: Quantity, is_level: bool) -> bool:
        if any(same_quantity(written, other) for other in self.also):
            return True
        if not self.is_step:
            return same_quantity(written, self.quantity)
        size = Quantity(abs(written.number), written.unit)
        return not (is_level or written.unit.offset) and same_quantity(size, self.quantity)


def require_grounding(expression: tree.Expression, fragment: Fragment, names: NameResolver) -> None:
    """Raises UnusableReplyError. The numbers of a reference or a reason need not be used."""
    words = f"{gist_of(fragment.lead_in).words} {gist_of(fragment.statement).words}"
    catalogued = (name for name, variable in names.study.variables.items() if variable.labels)
    if not set(tree.names_in(expression)) & {*names.mentioned(words), *catalogued}:
        raise UnusableReplyError("The assertion reads nothing that the fragment mentions.")
    if any(isinstance(node, tree.Compare) and node.left == node.right for node in tree.walk(expression)):
        raise UnusableReplyError("The assertion compares a value with itself.")
    mentions = find_quantities(words)
    if faults := [mention.fault for mention in mentions if mention.fault]:
        raise UnusableReplyError(f"The fragment's numbers cannot be read safely. {faults[0]}")
    said, written = list(_said(words, mentions)), list(_written(expression, names.study))
    factors = [Quantity(Fraction(n)) for word, n in _FACTORS if re.search(word, words.lower())]
    if any(each.quantity.unit.flavour == "percent" and each.is_step for each in said):
        factors.append(Quantity(Fraction(1)))
    for quantity, is_level in written:
        if not (any(each.matches(quantity, is_level) for each in said) or quantity in factors):
            steps = [literal(each.quantity) for each in said if each.is_step]
            hint = f" It gives {steps[0]} as a difference." if steps else ""
            raise UnusableReplyError(f"{literal(quantity)} is not in the fragment.{hint}")
    for each in said:
        if not any(each.matches(*number) for number in written):
            raise UnusableReplyError(f"The assertion leaves out {literal(each.quantity)}. Check all of it, or abstain.")


def require_consequence(expression: tree.Expression, fragment: Fragment) -> None:
    """Of "if it passes 90 °C, sound the alarm", a plain comparison can only restate the trigger as a requirement."""
    words = gist_of(fragment.statement).words
    plain = not any(isinstance(node, tree.Or | tree.If | tree.And) for node in tree.walk(expression))
    if plain and find_quantities(words) and not find_quantities(_CONDITION.sub("", words)):
        raise UnusableReplyError("The assertion checks only the condition, and not what must then happen. Abstain.")


def _said(words: str, mentions: list[QuantityMention]) -> Iterator[_Said]:
    found = [(mention, mention.quantity) for mention in mentions if mention.quantity]
    ends: tuple[Quantity, ...] = ()
    for position, (mention, quantity) in enumerate(found):
        before, after = words[: mention.start], words[mention.end :]
        also, ends = ends, ()
        for following, other in found[position + 1 : position + 2]:
            between = words[mention.end : following.start]
            if re.fullmatch(rf" ?{PLUS_MINUS}", between):
                also = ends = _ends(quantity, other)
            if not quantity.unit.text and (ends or _RANGE.fullmatch(between) or " and " in between):
                also = (*also, Quantity(quantity.number, other.unit))
        is_step = bool(
            _STEP_BEFORE.search(before)
            or _STEP_AFTER.match(after)
            or _CHANGE.search(before.lower())
            or (before.endswith("within ") and after.startswith(" of "))
        )
        if is_step and quantity.unit.flavour == "percent":
            share = quantity.number * quantity.unit.factor
            lower, higher = (
                re.match(r" (?:below|under|less|lower)", after),
                re.match(r" (?:above|over|more|higher)", after),
            )
            also = (*also, *([] if higher else [Quantity(1 - share)]), *([] if lower else [Quantity(1 + share)]))
        yield _Said(Quantity(quantity.number, quantity.unit.difference) if is_step else quantity, is_step, also)


def _ends(centre: Quantity, spread: Quantity) -> tuple[Quantity, ...]:
    try:
        return around(centre, spread)
    except UnreadableError:
        return ()


def _written(expression: tree.Expression, study: Study) -> Iterator[tuple[Quantity, bool]]:
    """Each number but the exponents, and whether it is compared straight with a temperature on a scale such as °C."""
    nodes = list(tree.walk(expression))
    exponents = {id(node.exponent) for node in nodes if isinstance(node, tree.Power)}
    levels = {
        id(number)
        for node in nodes
        if isinstance(node, tree.Compare)
        for name, number in ((node.left, node.right), (node.right, node.left))
        if isinstance(name, tree.Name) and study.unit_of(name.id).flavour == "temperature"
    }
    for node in nodes:
        if isinstance(node, tree.Number) and id(node) not in exponents:
            yield Quantity(node.value, node.unit), id(node) in levels
