"""The clauses of a request and its documents, and the numbers in them, each with its exact place."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from workbench.agents.compiler import wording
from workbench.agents.compiler.asides import gist_of
from workbench.agents.compiler.classing import is_preference
from workbench.agents.compiler.fragments import Fragment, split
from workbench.agents.compiler.limits import COMPARATIVE, PLUS_MINUS
from workbench.agents.compiler.specification import DocumentError, Specification
from workbench.agents.describing.directions import Direction, direction_of
from workbench.agents.quantities import QuantityMention, find_quantities
from workbench.formulas.decimals import decimal_text
from workbench.formulas.full_width import plain_width
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.unit_text.units import parse_quantity

MOST_CLAUSES = 200
MOST_NUMBERS = 100
LONGEST_SENTENCE = 1000

GOAL = re.compile(
    r"\b(?:m(?:in|ax)imi[sz]\w+|as \w+ as (?:possible|it can)|lightest|cheapest|smallest|shortest|longest)\b"
    r"|尽可能|尽量|最[轻小大低高少短长省]化?(?=[。,;]|$)|最[小大]化",
    re.IGNORECASE,
)
_JOINT = re.compile(r"[,;] (?:and |but )?| (?:and|but) |[,;](?!\d)|(?<!\d)[,;]|(?<![,;])(?:并且|而且|且)")
_CONDITION = re.compile(r"\b(?:when|whenever|if|unless|except|either)\b|如果|若|除非|(?<![小瓦安同])时(?![间长])", re.I)
_PROVISO = re.compile(
    r"(?:^|\b(?:for|at) (?!least|most)(?:[a-z]+ ){1,3})(?:above|below|over|exceeding|\w+ than) [-−]?\d", re.IGNORECASE
)
_SERVICE = re.compile(r"\b(?:operat|work|withstand|surviv|ambient|suppl|var[yi])|工作|环境|承受", re.IGNORECASE)
_SPAN = re.compile(r" ?(?:to|[-–—~至到]|\.\.) ?")
_FROM = re.compile(r"(?:\bfrom (?:about )?|[从由] ?)$", re.IGNORECASE)
_RANGING = re.compile(r"\b(?:be|is|are|rang\w+|var(?:y|ies)|lies?|anywhere|chosen) from $", re.IGNORECASE)
_BUDGET = re.compile(r"\bbudget|预算", re.IGNORECASE)
_RELATIVE_AFTER = re.compile(rf" (?:times|x|above|below|(?:{COMPARATIVE}) than) [^\W\d]|倍| ?{PLUS_MINUS}")
_RELATIVE_BEFORE = re.compile(rf"(?:{PLUS_MINUS}|\bby (?:[a-z]+ ){{0,4}}|比[^\d,;]*|的)$")
_CHANGE_BEFORE = re.compile(
    r"(?:\b(?:(?:temperature|pressure|a|the) (?:rise|drop|increase|change)|difference"
    r"|approach|superheat|subcooling)\b|温升|温差|压降|过[热冷]度)"
    rf"(?:(?!\b(?:at (?!most|least)|in|from|with|ambient)\b|环境)\D)*$"
    rf"|(?:{PLUS_MINUS}|\b(?:warms?|cools?|rises?)(?: up| down)? |\bby (?:[a-z]+ ){{0,4}}|比[^\d,;]*)$",
    re.IGNORECASE,
)
_CHANGE_AFTER = re.compile(rf" (?:above|below|(?:{COMPARATIVE}) than) (?!zero|freezing)[^\W\d]")
_MULTIPLIER = re.compile(r" ?(?:hundred|thousand|[mb]illion|dozen)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Quotation:
    document: str
    start: int
    end: int
    text: str
    """Exactly the document's text from `start` to `end`."""
    place: str

    def __str__(self) -> str:
        return f"“{' '.join(self.text.split())}” ({self.document}, {self.place})"


@dataclass(frozen=True, slots=True)
class StatedNumber:
    start: int
    end: int
    """Within its clause's words."""
    quote: Quotation
    unit: Unit
    value: str
    """With its unit. Empty if it reads two ways, and then `fault` says why."""
    fault: str = ""
    direction: Direction | None = None
    closes_span: bool = False
    """It is the 60 of "30 to 60 mm", and limits what the number before it does."""


@dataclass(frozen=True, slots=True)
class RequestClause:
    words: str
    sentence: str
    """The whole sentence, after the opening of its list."""
    quote: Quotation
    """Of the sentence."""
    numbers: tuple[StatedNumber, ...] = ()
    demands: bool = False
    advisory: bool = False
    intricate: bool = False
    """It has a condition, an alternative or a relative limit, so none of its numbers is a limit by itself."""
    obstacle: str = ""
    """Why it can only be kept in words."""


def clauses_of(sources: Sequence[Specification]) -> tuple[RequestClause, ...]:
    """Raises DocumentError if there is too much for one draft."""
    clauses: list[RequestClause] = []
    for source in sources:
        for fragment in split(source):
            if not _is_background(fragment):
                clauses += _clauses(source, fragment)
            if len(clauses) > MOST_CLAUSES or sum(len(each.numbers) for each in clauses) > MOST_NUMBERS:
                raise DocumentError(
                    f"{source.name}: one draft takes at most {MOST_CLAUSES} clauses and {MOST_NUMBERS} numbers. "
                    "Describe the core of the problem, and compile the rest into that study."
                )
    if not clauses:
        raise DocumentError("The request says nothing that could be drafted.")
    return tuple(clauses)


def _is_background(fragment: Fragment) -> bool:
    if fragment.kind == "heading":
        return not (wording.OBLIGATION.search(fragment.statement) or any(map(_has_unit, _mentions(fragment.statement))))
    return fragment.kind == "layout" or bool(wording.BACKGROUND.fullmatch(fragment.statement))


def _has_unit(mention: QuantityMention) -> bool:
    return bool(mention.fault or (mention.quantity and mention.quantity.unit.text))


def _mentions(words: str) -> list[QuantityMention]:
    """The hyphen of "a 2-kg parcel" is read as a space."""
    return find_quantities(re.sub(r"(?<=\d)-(?=[A-Za-z])", " ", words))


def _clauses(source: Specification, fragment: Fragment) -> Iterator[RequestClause]:
    sentence = plain_width(fragment.statement or fragment.text)
    opening = fragment.lead_in if fragment.lead_in.endswith(":") else ""
    quote = Quotation(source.name, fragment.start, fragment.end, fragment.text, fragment.place)
    whole = RequestClause(sentence, f"{opening} {sentence}".strip(), quote, advisory=is_preference(fragment))
    if obstacle := _obstacle(fragment):
        yield replace(whole, obstacle=obstacle)
        return
    conditional = bool(_CONDITION.search(whole.sentence) or (_PROVISO.search(sentence) and not opening))
    inverted, cursor = bool(wording.INVERTING.search(opening)), fragment.start
    demands, parts = (
        bool(fragment.label or wording.MODAL.search(opening)),
        [sentence] if conditional else _parts(sentence),
    )
    for words, advisory in zip(parts, _preferences(parts, fragment), strict=True):
        has_modal = bool(wording.MODAL.search(words))
        demands, inverted = demands or has_modal, inverted and not has_modal
        try:
            numbers = list(_numbers(words, source, fragment, cursor))
        except ValueError as error:
            yield replace(whole, words=words, advisory=advisory, obstacle=str(error))
            continue
        cursor = max([cursor, *(each.quote.end for each in numbers if each.quote != quote)])
        intricate = conditional or _is_intricate(words, numbers)
        if inverted or intricate:
            numbers = [replace(each, direction=None, closes_span=False) for each in numbers]
        compares = bool(
            wording.COMPARISON.search(words.replace("=", "")) or GOAL.search(words) or _BUDGET.search(words)
        )
        yield replace(
            whole,
            words=words,
            numbers=tuple(numbers),
            demands=demands or compares,
            advisory=advisory,
            intricate=intricate,
        )
        # "It must not rust, weigh over 9 kg or ..." may carry its negation on.
        inverted = inverted or (not numbers and bool(wording.INVERTING.search(words)))


def _preferences(parts: Sequence[str], fragment: Fragment) -> Iterator[bool]:
    """A "should" carries on to later parts. In "under 9 kg, ideally under 7 kg", "ideally" keeps to its own."""
    parts = [wording.with_binding_may(each) for each in parts]
    loose = [each for each in parts[1:] if not (_mentions(each) or GOAL.search(each) or wording.MODAL.search(each))]
    opening = parts[:1] if parts[:1] and not GOAL.search(parts[0]) else []
    carried = is_preference(replace(fragment, statement=", ".join([*opening, *loose])))
    for words in parts:
        if wording.MODAL.search(words):
            carried = bool(wording.PREFERENCE.search(words)) or (carried and not wording.OBLIGATION.search(words))
        yield carried or bool(wording.PREFERENCE.search(gist_of(words).words))


def _obstacle(fragment: Fragment) -> str:
    if fragment.kind == "code" or len(fragment.statement) > LONGEST_SENTENCE:
        return "It is code, or too long a sentence to draft."
    if "~~" in fragment.statement or wording.WITHDRAWN.search(f"{fragment.heading} {fragment.lead_in}"):
        return "It is struck out, or under words that withdraw it."
    return ""


def _parts(sentence: str) -> list[str]:
    """Neighbours with no number stay together, as in "Choose the width and the height"."""
    spans: list[tuple[int, int]] = []
    joints = [m for m in _JOINT.finditer(sentence) if not re.search(r"between \S+(?: \S+)?$", sentence[: m.start()])]
    for start, end in zip([0, *(m.end() for m in joints)], [*(m.start() for m in joints), len(sentence)], strict=True):
        own = sentence[start:end]
        if spans and not (_mentions(sentence[spans[-1][0] : end]) or wording.MODAL.search(own) or GOAL.search(own)):
            start = spans.pop()[0]
        spans.append((start, end))
    return [words for start, end in spans if (words := sentence[start:end].strip(" .。"))]


def _numbers(words: str, source: Specification, fragment: Fragment, cursor: int) -> Iterator[StatedNumber]:
    """Raises ValueError for a number whose unit cannot be read."""
    gist, numbers = gist_of(words).words, list[StatedNumber]()
    for mention in _mentions(words):
        written = words[mention.start : mention.end]
        if not _has_unit(mention) and (written not in gist or words[mention.start :].lower().startswith("one of")):
            continue
        if (quantity := mention.quantity or _mentions(written.replace(",", ""))[0].quantity) is None:
            raise ValueError(f"“{written}” cannot be read. {mention.fault}")
        if _MULTIPLIER.match(words, mention.end):
            raise ValueError(f"Write the number that starts with “{written}” in digits alone.")
        is_change = _CHANGE_BEFORE.search(words[: mention.start]) or _CHANGE_AFTER.match(words, mention.end)
        unit = quantity.unit.difference if is_change else quantity.unit
        quote = _located(written, source, fragment, cursor)
        cursor = quote.end if quote.end < fragment.end else cursor
        value = "" if mention.fault else value_text(Quantity(quantity.number, unit))
        direction = direction_of(words[: mention.start], words[mention.end :], unit)
        numbers.append(StatedNumber(mention.start, mention.end, quote, unit, value, mention.fault, direction))
    for position, (low, high) in enumerate(pairwise(numbers)):
        link, before = words[low.end : high.start], words[: low.start]
        is_span = _SPAN.fullmatch(link) or (link == " and " and before.lower().endswith("between "))
        if _is_one_measure(low, link, high, words[high.end :]):
            raise ValueError(f"Write “{words[low.start : high.end]}” as one decimal number with its unit.")
        if re.fullmatch(f" ?{PLUS_MINUS}", link) and not low.unit.text and high.unit.flavour != "percent":
            own = _mentions(words[high.start : high.end].replace(",", ""))[0].quantity
            numbers[position] = _in_unit(low, own.unit if own else high.unit)
        elif is_span and not (low.unit.text and low.unit.dimension != high.unit.dimension):
            if not low.unit.text:
                low = _in_unit(low, high.unit)
            if _is_range(before, low, high):
                spanning = words[low.start : high.end]
                low = replace(low, direction=Direction(">=", spanning))
                high = replace(high, direction=Direction("<=", spanning), closes_span=True)
            numbers[position : position + 2] = low, high
    yield from numbers


def _is_one_measure(first: StatedNumber, link: str, second: StatedNumber, after: str) -> bool:
    """Such as "1 h 30 min" and "1/2 in", of which neither number means anything alone."""
    if link == "/":
        return not first.unit.text and bool(second.unit.text or after.startswith(" in "))
    is_smaller = first.unit.dimension == second.unit.dimension and second.unit.factor < first.unit.factor
    return not link.strip() and bool(first.unit.dimension) and is_smaller


def _is_range(before: str, low: StatedNumber, high: StatedNumber) -> bool:
    """In "cool it from 90 to 60 °C" the two numbers are a start and an end, and nothing need lie between them."""
    if (
        wording.INVERTING.search(before)
        or "outside" in before
        or (_FROM.search(before) and not _RANGING.search(before))
    ):
        return False
    if not (low.value and high.value):
        return True
    return parse_quantity(low.value).to(high.unit) < parse_quantity(high.value).number


def _in_unit(number: StatedNumber, unit: Unit) -> StatedNumber:
    return replace(number, unit=unit, value=number.value and f"{number.value} {unit.text}".strip())


def _is_intricate(words: str, numbers: Sequence[StatedNumber]) -> bool:
    for number in numbers:
        before, after = words[: number.start], words[number.end :]
        is_share = after.startswith(" of ") and (number.unit.flavour == "percent" or before.endswith("within "))
        # A range to withstand is no freedom of the designer's, so its ends are facts.
        is_service = number.closes_span and _SERVICE.search(before)
        if (
            is_share
            or is_service
            or _RELATIVE_AFTER.match(after)
            or _RELATIVE_BEFORE.search(before.removesuffix("用的"))
        ):
            return True
    return len(numbers) > 1 and bool(re.search(r" or |或(?!等于)|outside", words[: numbers[-1].start]))


def _located(written: str, source: Specification, fragment: Fragment, cursor: int) -> Quotation:
    """A table keeps a number apart from its unit, so failing the whole its digits are looked for, then the passage."""
    text, span = plain_width(source.text[: fragment.end]), (fragment.start, fragment.end)
    for sought in (written.split(), re.findall(r"\d[\d.,]*", written)[:1]):
        pattern = re.compile(r"(?<![\d.])" + r"\s*".join(map(re.escape, sought)) + r"(?!\.?\d)")
        if sought and (found := pattern.search(text, cursor)):
            span = found.span()
            break
    column = "" if source.pages else f", column {span[0] - source.text.rfind(chr(10), 0, span[0])}"
    return Quotation(source.name, *span, source.text[slice(*span)], source.place_of(span[0]) + column)


def value_text(quantity: Quantity) -> str:
    return f"{decimal_text(quantity.number)} {quantity.unit.text}".strip()
