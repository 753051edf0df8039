"""The forms in which people write a limit in one cell: `≤ 5`, `0.5 max`, `10 to 20`, `5 ± 0.25`, `25 +0.2/-0.1`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from workbench.importers.cell_text.numbers import DIGITS, plain_signs

_BEFORE = {
    "<=": r"<=|=<|≤|max(?:imum|imal)?\b\.?|max(?=\d)|at most|up to|no(?:t)? (?:more|greater|higher|larger) than|nte\b"
    r"|not (?:to )?exceed(?:ing)?|(?:less than|below) or equal to|höchstens|bis(?: zu)?\b"
    r"|不[得应]?(?:大于|超过|高于|多于)|小于或?等于|最[大高多]|至多",
    ">=": r">=|=>|≥|min(?:imum|imal|d)?\b\.?|min(?=\d)|at least|no(?:t)? (?:less|lower|smaller|fewer) than"
    r"|(?:greater than|above) or equal to|mindestens|不[得应]?(?:小于|低于|少于)|大于或?等于|最[小低少]|至少",
    "<": r"<|(?:less|lower|smaller|fewer) than|below|under|小于|低于",
    ">": r">|(?:more|greater|higher|larger) than|above|over|大于|高于|超过",
    "==": r"==?|exactly|equals?(?: to)?|等于",
}
_AFTER = {
    "<=": r"(?<![a-z])(?:max(?:imum)?\.?|or (?:less|lower|below|under|fewer)|at most)|或?以[下内]",
    ">=": r"(?<![a-z/*·])(?:min(?:imum)?\.?|or (?:more|greater|higher|above|over)|at least)|或?以上",
}
_LEAD = r"(?:(?:shall|must|should)\s+)?(?:(not) be (?=\w+ than)|be\s+)?"
_PREFIXES = [(sign, re.compile(rf"(?:{words})\s*(?:of\s+|:\s*)?(.*)", re.I)) for sign, words in _BEFORE.items()]
_SUFFIXES = [(sign, re.compile(rf"(.*?)[\s,]*(?:{words}|\((?:{words})\))", re.I)) for sign, words in _AFTER.items()]

_UNSIGNED = rf"(?>{DIGITS}(?:[eE][-+]?\d+)?)"
_UNIT = r"(?:\s*(?:1/|/)?[^\d\s.,;+\-±~<>=≤≥/()…](?:[^±~<>=≤≥…;+])*?)??"
_VALUE = rf"[-+]?\s?{_UNSIGNED}{_UNIT}"
_DEVIATION = rf"(?:[-+]\s?{_UNSIGNED}|0(?:[.,]0+)?(?![\d.,]))"
_BARE = re.compile(rf"[-+]?{_UNSIGNED}")
_IS_VALUE = re.compile(_VALUE)
_SYMMETRIC = re.compile(rf"\(?({_VALUE})?\s*\(?±\s*({_UNSIGNED}{_UNIT})(?:\s*\)\s*(.*))?")
_UNEVEN = re.compile(
    rf"({_VALUE})??\s*\(?(?<![\d.,^])({_DEVIATION}{_UNIT})(?:\s*[/;]\s*|,?\s+|(?=[-+]))({_DEVIATION}{_UNIT})(?:\)\s*(.*))?"
)
_ONE_WAY = re.compile(rf"({_VALUE})\s+([-+]{_UNSIGNED}{_UNIT})")
_RANGE = re.compile(
    rf"(?:from\s+|von\s+|between\s+)?({_VALUE})(\s*(?:\.{{2,3}}|…|~|—|至|到|(?<![a-z])(?:to|through|bis)(?![a-z]))\s*"
    rf"|\s+and\s+|\s*-\s*)({_VALUE})",
    re.IGNORECASE,
)
_RANGE_WORD = re.compile(r"(?<![a-z])(?:to|through|bis|and|min|max)(?![a-z])|\.\.|[—至到]", re.IGNORECASE)
_INTERVAL = re.compile(rf"\[\s*({_VALUE})(?:\s*;\s*|,\s+)({_VALUE})\s*\]\s*(.*)")
_CHAIN = re.compile(rf"({_VALUE})\s*(<=|≤|<)\s*[^\W\d][\w ]*?\s*(<=|≤|<)\s*({_VALUE})")
_BETWEEN = re.compile(r"\s*(?:[,;/&]|\band\b|\bbut\b|且)\s*|\s+", re.IGNORECASE)
_CONDITION = re.compile(
    r"\d.*(?:@|\s(?:at|for|when|with|after|during|over|bei)\s|\s\((?![-+±]|0[/ ])[^)]*(?:\d|[a-z]{4}))"
    r"|\d\s?(?:[mc]?m|in)?\s?[x×]\s?\d|\d.*\b(?:typ(?:ical)?|approx)\b|\d.*\sor\s+[<>≤≥]?=?\s?[-+]?\d",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class WrittenBounds:
    """One or two bounds, each a relation and a value. A bare value has no relation."""

    bounds: tuple[tuple[str, str], ...]
    hyphen: bool = False
    """They are joined by a hyphen, which could be a minus sign."""


@dataclass(frozen=True, slots=True)
class ToleranceBand:
    """A nominal value, which may stand in another cell, and one or two signed deviations from it."""

    nominal: str
    deviations: tuple[str, ...]
    unit: str = ""
    """What follows the brackets in `(5 ± 0.25) V`."""


def relation_in(text: str) -> str:
    """The relation that a cell holds alone, such as `≤` or `at least`; or nothing."""
    relation, rest = _prefixed(plain_signs(text[:60]))
    return "" if rest else relation


def is_limit(text: str) -> bool:
    """Whether text has the form of a limit that says which way it goes."""
    form = parse_limit(plain_signs(text)) if len(text) < 60 else None
    return isinstance(form, ToleranceBand) or bool(form and form.bounds[0][0])


def has_condition(text: str) -> bool:
    """Whether a limit holds only under some condition, as `5 W at 25 °C` and `5 typ` do, or is one of several."""
    return bool(_CONDITION.search(re.sub(r"(?i)\sat (?:most|least)", "", text)))


def parse_limit(text: str) -> WrittenBounds | ToleranceBand | None:
    """The form of a limit in text that `Numbers.text` gave, or None if it has none."""
    if _BARE.fullmatch(text):
        return WrittenBounds((("", text),))
    text = re.sub(r"\+\s?/\s?-|\+-", "±", " ".join(text.split()))
    text = re.sub(rf"(?i)^(?:within|{_BEFORE['<=']})\s*(?=±)|^(?=±)(.*?)\s*\(?(?:max\.?|以内)\)?$", r"\1", text)
    if found := _INTERVAL.fullmatch(text):
        return WrittenBounds(((">=", found[1]), ("<=", f"{found[2]} {found[3]}".strip())))
    if found := _CHAIN.fullmatch(text):
        low, high = (sign.replace("≤", "<=") for sign in (found[2], found[3]))
        return WrittenBounds(((low.replace("<", ">"), found[1]), (high, found[4])))
    if found := _SYMMETRIC.fullmatch(text):
        return ToleranceBand(found[1] or "", (f"-{found[2]}", f"+{found[2]}"), found[3] or "")
    if (found := _UNEVEN.fullmatch(text)) and _is_uneven(found):
        return ToleranceBand(found[1] or "", (found[2], found[3]), found[4] or "")
    for gap in _BETWEEN.finditer(text):
        first, second = _one_sided(text[: gap.start()]), _one_sided(text[gap.end() :])
        if first and second and {first[0][:1], second[0][:1]} == {"<", ">"}:
            return WrittenBounds((first, second))
    if (found := _RANGE.fullmatch(text)) and not _is_no_range(found):
        if found[2].strip() == "-" and (way := _ONE_WAY.fullmatch(text)) and way[2][0] == "-":
            return ToleranceBand(way[1], (way[2],))
        return WrittenBounds(((">=", found[1]), ("<=", found[3])), hyphen=found[2].strip() == "-")
    if (found := _ONE_WAY.fullmatch(text)) and found[2][0] == "+":
        return ToleranceBand(found[1], (found[2],))
    return WrittenBounds((side,)) if (side := _one_sided(text)) else None


def _is_uneven(found: re.Match[str]) -> bool:
    """`0-10` and `-40 - 85` are ranges, and `0/-0.1` and `+0.2 -0.1` are deviations."""
    between = found.string[found.end(2) : found.start(3)]
    evident = found[1] or re.search("[/;]", between) or (between and "+" in found[2] + found[3] and " " not in found[3])
    return bool(evident) and not _RANGE_WORD.search(found[0])


def _is_no_range(found: re.Match[str]) -> bool:
    """`0.5 s-1` is no range, nor is `1 and 2` without `between`."""
    if found[2].strip().lower() == "and":
        return not found[0].lower().startswith("between")
    return found[2] == "-" and found[1][-1].isalpha() and bool(re.match(r"[1-4](?:$|\s+[^\d])", found[3]))


def _prefixed(text: str) -> tuple[str, str]:
    text = re.sub(rf"(?i)^{_LEAD}", lambda lead: "not " if lead[1] else "", text.strip())
    return next(((sign, found[1]) for sign, pattern in _PREFIXES if (found := pattern.fullmatch(text))), ("", text))


def _one_sided(text: str) -> tuple[str, str] | None:
    relation, value = _prefixed(text)
    if not relation:
        suffixed = ((sign, found[1]) for sign, pattern in _SUFFIXES if (found := pattern.fullmatch(value)))
        relation, value = next(suffixed, ("", value))
    return (relation, value) if _IS_VALUE.fullmatch(value) else None
