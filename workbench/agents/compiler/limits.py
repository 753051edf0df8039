"""The grammar of a simple limit, such as "shall not exceed 12 kg" or "between 5 and 10 V".

It reads the whole phrase or nothing: a word left over may be a condition that changes the meaning. Quantities have
been replaced by marks such as `§0` before a phrase gets here.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.agents.compiler.names import UnreadableError
from workbench.formulas.quantity import Quantity
from workbench.formulas.tree import MIRRORED, NEGATED, Relation

MARK = r"§\d+"
MOVING = (
    r"(?:go(?:es)?|falls?|drops?|rises?|climbs?|gets?|builds? up) "
    rf"(?=above|below|over|under|beyond|\w+er than|more than {MARK} (?:above|below))"
)
"""To "rise above" a value limits the level; to "rise more than" one limits a change, which no rule reads."""
NOT_SIMPLE = "It is not a simple limit on one quantity."

_MORE = "more|greater|higher|larger|bigger|longer|heavier|wider|taller|thicker|deeper|faster|hotter|warmer|louder"
_LESS = "less|fewer|lower|smaller|shorter|lighter|narrower|thinner|shallower|slower|colder|cooler|quieter"
COMPARATIVE = f"{_MORE}|{_LESS}"
_RELATIONS: tuple[tuple[str, Relation], ...] = (
    (rf"<=|=<|≤|⩽|≦|at most|up to|(?:an? )?max(?:imum|\.)?(?: of)?|(?:{_LESS}) than or equal to|at or below"
     rf"|equal to or (?:{_LESS}) than"
     r"|(?:limited|restricted) to(?: a maximum of)?|capped at", "<="),
    (rf">=|≥|⩾|≧|at least|(?:an? )?min(?:imum|\.)?(?: of)?|(?:{_MORE}) than or equal to|at or above"
     rf"|equal to or (?:{_MORE}) than|(?:meet|equal) or exceed|reach(?:es)?", ">="),
    (rf"<|(?:{_LESS}) than|below|under", "<"),
    (rf">|(?:{_MORE}) than|above|over|beyond|(?:to )?exceed(?:s|ing)?|in excess of", ">"),
    (r"==|=|exactly|equal to|equals?", "=="),
)  # fmt: skip
_AFTERWARDS: tuple[tuple[str, Relation], ...] = (
    (rf"or (?:{_LESS}|below|under)|max(?:imum)?|at most", "<="),
    (rf"or (?:{_MORE}|above|over)|min(?:imum)?|at least", ">="),
)
_RANGE = re.compile(
    rf"(?:between ({MARK}) and|(?:(?:with)?in (?:the|a) range (?:of |from )?|from |within )?"
    rf"({MARK}) ?(?:to|[-–—]|\.\.\.?|…))"
    rf" ?({MARK})(?:,? inclusive)?"
)
PLUS_MINUS = r"(?:±|\+/[-−]|\+-|plus or minus) ?"


@dataclass(frozen=True, slots=True)
class StatedBound:
    relation: Relation
    limit: Quantity | str
    """A quantity, or a phrase that must name something in the study."""
    factor: Fraction = Fraction(1)
    shift: Quantity | None = None
    """A limit that is a name is multiplied by `factor`, and then `shift` is added. One in per cent is a share of it."""
    apart_from: str = ""
    """If given, it is the distance from this name that is limited."""


def read_bounds(phrase: str, quantities: Sequence[Quantity], *, negated: bool) -> list[StatedBound]:
    def at(mark: str) -> Quantity:
        return quantities[int(mark[1:])]

    phrase = re.sub(rf"^(?:at|to) (?=no |not |an? m|between|at |\w+ than|below|above|{MARK}.)", "", phrase)
    phrase = re.sub(r"^strictly (?=above|below|less|greater)", "", phrase)
    if outside := re.fullmatch(r"(?:(?:fall|go|drift|move) )?outside (?:of )?(?:the range )?(.+)", phrase):
        phrase, negated = re.sub("^of ", "", outside[1]), not negated
    elif phrase.startswith("neither ") and not negated:
        phrase, negated = phrase.removeprefix("neither "), True
    if relative := _relative(phrase, quantities):
        return [_negate(relative, negated)]
    if band := _band(phrase, quantities):
        if negated:
            raise UnreadableError("It excludes a range, which no rule compiles.")
        low, high = band
        if low.unit.dimension == high.unit.dimension and low.to(high.unit) > high.number:
            raise UnreadableError("Its range runs from high to low.")
        return [StatedBound(">=", low), StatedBound("<=", high)]
    if negated and re.match(r"limited|restricted|capped", phrase):
        raise UnreadableError("It lifts a limit, and sets none.")
    if (found := re.fullmatch(rf"within ({MARK})", phrase)) and dict(at(found[1]).unit.dimension) == {"s": 1}:
        return [_negate(StatedBound("<=", at(found[1])), negated)]
    for words, relation in _AFTERWARDS:
        if (found := re.fullmatch(rf"({MARK}) (?:{words})", phrase)) and (" or " in phrase or not negated):
            return [_negate(StatedBound(relation, at(found[1])), negated)]
    parts = re.split(r",? (nor|or) " if negated else r",? (and|but) ", phrase) if phrase.count("§") > 1 else [phrase]
    bounds = []
    for part in parts[::2]:
        part = re.sub(rf"^(?:be |{MOVING})", "", part)
        inverted = re.match(r"(?:no|not|never) (?:be )?", part)
        relation, limit = _relation(part[inverted.end() :] if inverted else part)
        if "§" in limit and not re.fullmatch(MARK, limit):
            raise UnreadableError(NOT_SIMPLE)
        bounds.append(_negate(StatedBound(relation, at(limit) if "§" in limit else limit), negated != bool(inverted)))
    return _sharing_unit(bounds)


def _relative(phrase: str, quantities: Sequence[Quantity]) -> StatedBound | None:
    """A limit that is set from another quantity, such as "at least 20 K below the onset temperature"."""
    phrase = re.sub(r"^(?:be|stay|remain|come(?= within)) ", "", phrase)
    phrase = re.sub(rf"^({MARK}) or more (?=above|below)", r"at least \1 ", phrase)
    marks = re.findall(MARK, phrase)
    amount = quantities[int(marks[0][1:])] if len(marks) == 1 else None
    name = r"([^§]+)"
    if found := re.fullmatch(rf"(.+?) (twice|double|half(?: of)?) {name}", phrase):
        return StatedBound(_comparison(found[1]), found[3], Fraction(1, 2) if "half" in found[2] else Fraction(2))
    if amount is None or amount.number < 0:
        return None
    less = Quantity(-amount.number, amount.unit)
    if found := re.fullmatch(
        rf"(.+?) {MARK} (?:(above|over|(?:{_MORE}) than)|below|under|(?:{_LESS}) than) {name}", phrase
    ):
        relation = _comparison(found[1])
        return (
            StatedBound(relation, found[3], shift=amount)
            if found[2]
            else StatedBound(MIRRORED[relation], found[3], shift=less)
        )
    way = rf"(?:(exceed|above|(?:{_MORE}) than)|below|(?:{_LESS}) than)"
    if found := re.fullmatch(rf"{way} {name} by (.+) {MARK}", phrase):
        relation = _comparison(found[3])
        return (
            StatedBound(relation, found[2], shift=amount)
            if found[1]
            else StatedBound(MIRRORED[relation], found[2], shift=less)
        )
    if found := re.fullmatch(rf"within (?:{PLUS_MINUS})?{MARK} of {name}", phrase):
        return StatedBound("<=", amount, apart_from=found[1])
    if found := re.fullmatch(rf"(?:differ|deviate) from {name} by (.+) {MARK}", phrase):
        return StatedBound(_comparison(found[2]), amount, apart_from=found[1])
    scaled = "of" if amount.unit.flavour == "percent" else "(?:times|x|×)"
    if not amount.unit.dimension and (found := re.fullmatch(rf"(.+?) {MARK} {scaled} {name}", phrase)):
        return StatedBound(_comparison(found[1]), found[2], amount.number * amount.unit.factor)
    if found := re.fullmatch(rf"(.+?) (the [^§]+) (?:(plus|\+)|minus|less) {MARK}", phrase):
        return StatedBound(_comparison(found[1]), found[2], shift=amount if found[3] else less)
    return None


def _comparison(words: str) -> Relation:
    inverted = re.match(r"not? ", words)
    relation, rest = _relation(f"{words[inverted.end() if inverted else 0 :]} §")
    if rest != "§":
        raise UnreadableError(NOT_SIMPLE)
    return _negate(StatedBound(relation, ""), bool(inverted)).relation


def _sharing_unit(bounds: list[StatedBound]) -> list[StatedBound]:
    """In "at least 10 and at most 60 mm" the first number takes its unit from the second."""
    match [bound.limit for bound in bounds]:
        case [Quantity() as first, Quantity() as second] if not first.unit.text and second.unit.flavour != "percent":
            return [replace(bounds[0], limit=Quantity(first.number, second.unit)), bounds[1]]
    return bounds


def _relation(phrase: str) -> tuple[Relation, str]:
    for words, relation in _RELATIONS:
        if found := re.fullmatch(rf"(?:{words})(?:(?<![a-z]) ?| )([^\s<>=].*)", phrase):
            return relation, found[1]
    raise UnreadableError(NOT_SIMPLE)


def _negate(bound: StatedBound, negated: bool) -> StatedBound:
    if negated and bound.relation == "==":
        raise UnreadableError("It excludes one value, which no rule compiles.")
    return replace(bound, relation=NEGATED[bound.relation]) if negated else bound


def _band(phrase: str, quantities: Sequence[Quantity]) -> tuple[Quantity, Quantity] | None:
    marks = [quantities[int(mark[1:])] for mark in re.findall(MARK, phrase)]
    if _RANGE.fullmatch(phrase):
        low, high = marks
        return (low if low.unit.text else Quantity(low.number, high.unit)), high
    if re.fullmatch(rf"(?:within |at )?{MARK} ?{PLUS_MINUS}{MARK}", phrase):
        return around(*marks)
    if re.fullmatch(rf"within (?:{PLUS_MINUS})?{MARK} of {MARK}", phrase):
        return around(*reversed(marks))
    if re.fullmatch(rf"within {PLUS_MINUS}{MARK}", phrase) and not marks[0].unit.offset:
        return Quantity(-abs(marks[0].number), marks[0].unit), Quantity(abs(marks[0].number), marks[0].unit)
    return None


def around(centre: Quantity, spread: Quantity) -> tuple[Quantity, Quantity]:
    unit = centre.unit if centre.unit.text else spread.unit
    if spread.unit.flavour == "percent":
        if unit.offset or unit.flavour == "percent":
            raise UnreadableError("A tolerance in per cent reads two ways here. Give both limits.")
        room = abs(centre.number) * spread.number * spread.unit.factor
    elif spread.unit.dimension == unit.dimension and spread.unit.pi_power == unit.pi_power:
        room = spread.number * spread.unit.factor / unit.factor
    else:
        raise UnreadableError("The tolerance's unit does not fit its value.")
    return Quantity(centre.number - abs(room), unit), Quantity(centre.number + abs(room), unit)
