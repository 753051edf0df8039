"""Finding numbers and their units in prose."""

from __future__ import annotations

import re
from dataclasses import dataclass

from workbench.formulas.decimals import decimal_text
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.units import COMMON_UNITS, parse_number, parse_unit

_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP"}
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−–", "-0123456789--")
_NUMBER = re.compile(
    r"(?<![\w.^])(?<![A-Za-z]-)(?:(?P<currency>[$€£]) ?)?"
    r"(?P<number>(?:(?<![\w%°])[-−–+])?(?:\d+(?:[.,'’]\d+|[ \u00a0\u202f\u2009]\d{3}(?!\d))*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"(?: ?[×x*] ?10(?:\^(?P<power>[-−]?\d{1,3})|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})))?"
    rf"|\b(?P<word>{'|'.join(_COUNTS)})\b(?!-)",
    re.IGNORECASE,
)
_PART = r"(?:Δ?° ?[CF]\b|[°%‰€$£℃℉]|[^\W\d_](?:[^\W\d]|[²³⁻¹])*)(?:\^-?\d|\d(?![\d.]))?"
_UNIT = re.compile(
    rf"\s?(?:\[(?P<bracketed>[^\]]{{1,40}})\]|(?P<plain>(?:deg(?:rees?)? (?:C|F|Celsius|Fahrenheit)\b|per ?cent\b|N m\b"
    rf"|(?:square |cubic )?(?:1?/)?{_PART})"
    rf"(?:(?:[/*·⋅]\(?| per |\.(?=[a-z])){_PART}(?:\)(?=[\s.,;]|$))?)*(?: squared)?))"
)
_SPELLED = re.compile(
    r"(?:kilo|mega|giga|milli|micro|nano|centi)?(?:met(?:re|er)|gram|second|watt|volt|amp|ampere|newton|pascal|joule|"
    r"lit(?:re|er)|hertz|ohm|minute|hour|day|week|month|year|tonne|ton|pound|inch|inche|foot|feet|mile|knot|degree|"
    r"radian|kelvin|bar|barg|mbar|psig|psia|cycle|byte|mole|mmol|kmol|torr|kcal|lumen|gallon)s?"
)
_NOT_UNITS = re.compile(r"a|an|at|as|am|pm|of|or|on|to|and|are|but|by|for|has|if|is|it|max|no|not|per|the|up|x")


@dataclass(frozen=True, slots=True)
class Mention:
    """A number in a text. One that cannot be read safely has a `fault` in place of a quantity."""

    start: int
    end: int
    quantity: Quantity | None
    fault: str = ""


def find_quantities(text: str) -> list[Mention]:
    found: list[Mention] = []
    for match in _NUMBER.finditer(text):
        if found and match.start() < found[-1].end:
            continue
        written, end = _unit_after(text, match.end())
        try:
            unit = parse_unit(_CURRENCIES.get(match["currency"] or written, written))
            if match["currency"] and written:
                raise FormulaError(f"Write '{text[match.start() : end]}' as a plain amount.")
            found.append(Mention(match.start(), end, Quantity(parse_number(_digits(match)), unit)))
        except FormulaError as error:
            found.append(Mention(match.start(), end, None, error.message))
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
    if match["word"]:
        return str(_COUNTS.index(match["word"].lower()))
    digits = re.sub(r"[ \u00a0\u202f\u2009'’](?=\d{3})", "", match["number"].translate(_RAISED))
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(?:(?:,\d{3}){2,}(?:\.\d+)?|,\d{3}\.\d+)", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[-+]?(?:\d+,(?:\d{1,2}|\d{4,})|0,\d{3})", digits):
        digits = digits.replace(",", ".")  # What remains, such as 1,500, reads two ways and is refused.
    power = match["power"] or match["raised"]
    return f"{digits}e{power.translate(_RAISED)}" if power else digits


def _unit_after(text: str, position: int) -> tuple[str, int]:
    """The unit's text, and where it ends. pint would read "pins" as pico-inches, so long words must be known."""
    match = _UNIT.match(text, position)
    if not match:
        return "", position
    if match["bracketed"]:
        return match["bracketed"], match.end()
    written, rest = match["plain"], text[match.end() :]
    if written.endswith(")") and "(" not in written:
        written = written[:-1]
    end = match.start("plain") + len(written)
    if written == "in" and re.match(r"\s+(?!or\b|and\b|to\b|long|wide|thick|high|tall|deep)[a-z]", rest):
        return "", position
    written = re.sub(r"per ?cent", "%", written).replace(" per ", "/").replace(" squared", "^2")
    written = re.sub(r"deg(?:rees?)? ([CF])\w*|° ?([CF])", lambda found: f"deg{found[1] or found[2]}", written)
    written = re.sub(r"(square|cubic) (\w+)", lambda found: f"{found[2]}^{2 + (found[1] == 'cubic')}", written)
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
