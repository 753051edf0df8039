"""Finding numbers and their units in prose."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass

from workbench.formulas.decimals import decimal_text
from workbench.formulas.errors import FormulaError
from workbench.formulas.full_width import plain_width
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.unit_text.units import COMMON_UNITS, parse_number, parse_unit

HAN = "\u3400-\u9fff"
"""The Chinese characters, as a range for a pattern. No space parts them from a number or a unit."""

_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_CHINESE_COUNTS = {"半": "0.5", "两": "2", **{word: str(n) for n, word in enumerate("一二三四五六七八九十", 1)}}
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP"}
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−–", "-0123456789--")
_NUMBER = re.compile(
    rf"(?<![^\W{HAN}])(?<![.^])(?<![A-Za-z]-)(?:(?P<currency>[$€£]) ?)?(?P<minus>零下 ?|负|(?<=\b[a-z]{{2}} )minus "
    r"|(?<=above |below )minus |(?<=than )minus )?"
    rf"(?P<number>(?:(?<![^\W{HAN}])(?<![%°℃℉])[-−–+])?"
    r"(?:\d+(?:[.,'’]\d+|[ \u00a0\u202f\u2009]\d{3}(?!\d))*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"(?: ?[×x*] ?10(?:\^(?P<power>[-−]?\d{1,3})|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})))?"
    rf"|\b(?P<word>{'|'.join(_COUNTS)})\b(?!-)|(?<=[于过少多为温])(?P<count>{'|'.join(_CHINESE_COUNTS)})(?=小时|分钟|倍)",
    re.IGNORECASE,
)
_PART = rf"(?:Δ?° ?[CF](?![A-Za-z])|[°%‰€$£℃℉]|[^\W\d_{HAN}](?:[^\W\d{HAN}]|[²³⁻¹])*)(?:\^-?\d|\d(?![\d.]))?"
_EVERY = r" (?:an?|every|each) (?=(?:second|minute|hour)\b(?! time| later| after))"
_UNIT = re.compile(
    rf"\s?(?:\[(?P<bracketed>[^\]]{{1,40}})\]|(?P<plain>(?:deg(?:rees?)? (?:C|F|Celsius|Fahrenheit)\b|per ?cent\b|N m\b"
    rf"|(?:square |cubic )?(?:1?/)?{_PART})"
    rf"(?:(?:[/*·⋅]\(?| per |{_EVERY}|\.(?=[a-z])){_PART}(?:\)(?=[\s.,;]|$))?)*(?: squared)?))"
)
_SHARE = re.compile(r"\s?(?:(?:vol|wt)\.?[ -]?%|% ?(?:by (?:volume|mass|weight)|\(?(?:v/v|w/w|vol)\b\)?))")
_CHINESE_UNIT = re.compile(rf"\s?([{HAN}][{HAN}/]{{0,7}})")
_PER = re.compile(r" per | ?/")
_EACH = re.compile(rf"每([{HAN}]{{1,4}}) ?$")
_SPELLED = re.compile(
    r"(?:kilo|mega|giga|milli|micro|nano|centi)?(?:met(?:re|er)|gram|second|watt|volt|amp|ampere|newton|pascal|joule|"
    r"lit(?:re|er)|hertz|ohm|minute|hour|day|week|month|year|tonne|ton|pound|inch|inche|foot|feet|mile|knot|degree|"
    r"radian|kelvin|bar|barg|mbar|psig|psia|cycle|byte|mole|mmol|kmol|torr|kcal|lumen|gallon)s?"
)
_AFTER_PREPOSITION = re.compile(
    r"\s+(?!(?:or|and|to)\b|long|wide|thick|high|tall|deep)[a-z]| (?!(?:OD|ID|NPT|BSP)\b)[A-Z]"
)
"""What follows the "in" of "8.8 in S355", and not that of "2 in long"."""
_NOT_UNITS = re.compile(r"a|an|at|as|am|pm|of|or|on|to|and|are|but|by|for|has|if|is|it|max|no|not|per|the|up|x")


@dataclass(frozen=True, slots=True)
class QuantityMention:
    """A number in a text. One that cannot be read safely has a `fault` in place of a quantity."""

    start: int
    end: int
    quantity: Quantity | None
    fault: str = ""


def find_quantities(text: str) -> list[QuantityMention]:
    found: list[QuantityMention] = []
    text, position = plain_width(text), 0
    while match := _NUMBER.search(text, position):
        if found and match.start() == position and text[position] in "-–":
            position += 1  # The dash of 30分钟-45分钟 is no sign.
            continue
        written, end = _unit_after(text, match.end())
        start, per = match.start(), ""
        if match["currency"] and (link := _PER.match(text, match.end())):
            per, per_end = _unit_after(text, link.end())
            written, end = ("", per_end) if per else (written, end)
        elif written and (each := _EACH.search(text, position, start)) and _is_measure(each[1]):
            start, per = each.start(), each[1]
        position = end
        try:
            unit = parse_unit(_CURRENCIES.get(match["currency"] or written, written) + f"/{per}" * bool(per))
            if match["currency"] and written:
                raise FormulaError(f"Write '{text[start:end]}' as a plain amount.")
            found.append(QuantityMention(start, end, Quantity(parse_number(_digits(match)), unit)))
        except FormulaError as error:
            found.append(QuantityMention(start, end, None, error.message))
    return found


def literal(quantity: Quantity) -> str:
    """The quantity as a formula writes it."""
    number = decimal_text(quantity.number)
    return f"{number} [{quantity.unit.text}]" if quantity.unit.text else number


def same_quantity(first: Quantity, second: Quantity) -> bool:
    return first.unit.dimension == second.unit.dimension and first.to(second.unit) == second.number


def fits(unit: Unit, other: Unit) -> bool:
    """Whether the two can measure one thing."""
    if ONE in (unit, other):
        return not (unit.dimension or other.dimension)
    return unit.dimension == other.dimension and {unit.flavour, other.flavour} != {"angle", "percent"}


def _digits(match: re.Match[str]) -> str:
    if match["count"]:
        return _CHINESE_COUNTS[match["count"]]
    if match["word"]:
        return str(_COUNTS.index(match["word"].lower()))
    digits = re.sub(r"[ \u00a0\u202f\u2009'’](?=\d{3})", "", match["number"].translate(_RAISED))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(?:(?:,\d{3}){2,}(?:\.\d+)?|,\d{3}\.\d+)", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[-+]?(?:\d+,(?:\d{1,2}|\d{4,})|0,\d{3})", digits):
        digits = digits.replace(",", ".")  # What remains, such as 1,500, reads two ways and is refused.
    digits = f"-{digits}" if match["minus"] else digits
    power = match["power"] or match["raised"]
    return f"{digits}e{power.translate(_RAISED)}" if power else digits


def _is_measure(words: str) -> bool:
    """Unlike a count, such as 台."""
    with suppress(FormulaError):
        return bool(parse_unit(words).dimension)
    return False


def _chinese_unit(words: str) -> str:
    """The longest unit that the words start with. Alone, 时 means "when", and 倍 "times"."""
    for length in range(len(words), 0, -1):
        if words[:length] in ("时", "倍"):
            break
        with suppress(FormulaError):
            parse_unit(words[:length])
            return words[:length]
    return words[0] if words[0] in "度万亿千百" else ""


def _unit_after(text: str, position: int) -> tuple[str, int]:
    """The unit's text, and where it ends. pint would read "pins" as pico-inches, so long words must be known."""
    if share := _SHARE.match(text, position):
        return "%", share.end()
    if chinese := _CHINESE_UNIT.match(text, position):
        written = _chinese_unit(chinese[1])
        return written, chinese.start(1) + len(written) if written else position
    match = _UNIT.match(text, position)
    if not match:
        return "", position
    if match["bracketed"]:
        return match["bracketed"], match.end()
    written, rest = match["plain"], text[match.end() :]
    if written.endswith(")") and "(" not in written:
        written = written[:-1]
    end = match.start("plain") + len(written)
    if written == "in" and _AFTER_PREPOSITION.match(rest):
        return "", position
    written = re.sub(f" per |{_EVERY}", "/", re.sub(r"per ?cent", "%", written)).replace(" squared", "^2")
    written = re.sub(r"deg(?:rees?)? ([CF])\w*|° ?([CF])", lambda found: f"deg{found[1] or found[2]}", written)
    written = re.sub(r"(square|cubic) (\w+)", lambda found: f"{found[2]}^{2 + (found[1] == 'cubic')}", written)
    written = written.replace("℃", "degC").replace("℉", "degF")
    head = re.split(r"[/*·⋅^.]", written)[0]
    is_word = head.isascii() and head.isalpha() and head.islower()
    if is_word and head not in COMMON_UNITS and not _SPELLED.fullmatch(head):
        if len(head) > 3 or _NOT_UNITS.fullmatch(head):
            return "", position
        try:
            parse_unit(head)
        except FormulaError:
            return "", position
    return written, end
