"""What a spreadsheet shows for a number under its cell's format, which may scale it, pad it or give it a unit."""

from __future__ import annotations

import operator
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]|[\\!_*].|general|e[-+]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)\]")
_TESTS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne,
}  # fmt: skip
_PLACES = ("0", "#", "?")
_WIDE = Context(prec=700, rounding=ROUND_HALF_UP)
_Section = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Formatted:
    """A number as its format presents it."""

    text: str
    """All that the cell shows."""
    number: Decimal
    """The number that it shows, with its sign, scaled but not rounded."""
    before: str = ""
    after: str = ""
    """The words and signs on each side of the digits, such as a unit or `%`."""
    thousands: int = 0
    """How many times the format divides by 1000."""
    split: bool = False
    """Words or signs stand among the digits, as in a part number."""


def shown_text(value: object, number_format: str | None) -> str:
    """The text of a cell, with a decimal point and English grouping. A date is given as Python writes it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return formatted(value, number_format).text
    return "" if value is None else str(value)


def formatted(value: float, number_format: str | None) -> Formatted:
    """Apply a number format, to the 15 digits that a spreadsheet keeps."""
    held = Decimal(f"{value:.15g}")
    if not held.is_finite():
        return Formatted(str(held), held)
    tokens, signed = _section(held, _sections(number_format or "General"))
    digits = [n for n, token in enumerate(tokens) if token in (*_PLACES, "@") or token.lower() == "general"]
    if not digits:
        return Formatted(_literal(tokens).strip(), held)
    start, end = digits[0] - (tokens[digits[0] - 1 : digits[0]] == (".",)), digits[-1] + 1
    while end < len(tokens) and (tokens[end] in ",." or (tokens[end].isdigit() and "/" in tokens[start:end])):
        end += 1
    if denominator := re.match(r"/[1-9][0-9]*", "".join(tokens[end:])):
        end += len(denominator[0])
    body, before, after = tokens[start:end], _literal(tokens[:start]), _literal(tokens[end:])
    thousands = sum(len(commas) for commas in re.findall(r",+(?=\.|$)", "".join(t for t in body if len(t) == 1)))
    number = held.scaleb(2 * tokens.count("%") - 3 * thousands)
    figures = _figures(abs(number), body)
    minus = "-" if signed and held < 0 and re.search("[1-9]", figures) else ""
    text = f"{minus}{before}{figures}{after}".strip()
    if held < 0 and not signed:  # the section has its own way to say "negative"
        before, after = re.sub(r"[-−(▲△▼]", "", before), re.sub(r"^\s*-\s*$|\)(?=[^(]*$)", "", after, count=1)
    split = "/" not in body and any(_literal([token]).strip(" '’") for token in body if not _is_numeric(token))
    return Formatted(text, number, before.strip(), after.strip(), thousands, split)


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> tuple[_Section, ...]:
    sections: list[list[str]] = [[]]
    # openpyxl spells the built-in Accounting format without its semicolons.
    for token in _TOKEN.findall(
        number_format.replace(")_(", ");_(") if number_format.endswith(")_(@_)") else number_format
    ):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if len(sections) > 1 and "@" in sections[-1]:
        sections.pop()
    return tuple(map(tuple, sections[:3]))


def _section(number: Decimal, sections: tuple[_Section, ...]) -> tuple[_Section, bool]:
    """The part of a format that applies, and whether a minus sign is put before it."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, section)), None) for section in sections]
    if any(conditions):
        for section, condition in zip(sections, conditions, strict=True):
            if not condition or _TESTS[condition[1]](number, Decimal(condition[2])):
                return section, not {"-", "\\-", "(", "\\("} & set(section)
        return ("General",), True
    if number < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if number == 0 and len(sections) > 2 else 0], True


def _is_numeric(token: str) -> bool:
    return token in (*_PLACES, ",", ".", "@") or token.lower() in ("general", "e+", "e-")


def _literal(tokens: _Section | list[str]) -> str:
    def shown(token: str) -> str:
        if len(token) == 1:
            return token
        if token[0] == "[":
            return token[2:-1].partition("-")[0] if token[1] == "$" else ""
        return {'"': token.strip('"'), "_": " ", "*": ""}.get(token[0], token[1:])

    return "".join(map(shown, tokens))


def _figures(number: Decimal, body: _Section) -> str:
    if not set(body) & set(_PLACES):
        return f"{number.normalize():f}" if not number or -10 < number.adjusted() < 15 else f"{number.normalize():E}"
    if "/" in body:
        return _fraction(number, "".join(token[-1] for token in body))
    mark = next((n for n, token in enumerate(body) if token.lower() in ("e+", "e-")), None)
    if mark is None:
        return _fixed(number, body)
    mantissa = body[:mark]
    whole = sum(token in _PLACES for token in mantissa[: mantissa.index(".") if "." in mantissa else None]) or 1
    rounded = Context(prec=sum(token in _PLACES for token in mantissa) or 1, rounding=ROUND_HALF_UP).plus(number)
    exponent = rounded.adjusted() // whole * whole if number else 0
    sign = "-" if exponent < 0 else body[mark][1].strip("-")
    return f"{_fixed(number.scaleb(-exponent), mantissa)}E{sign}{abs(exponent):0{body[mark:].count('0')}d}"


def _fixed(number: Decimal, body: _Section) -> str:
    point = body.index(".") if "." in body else len(body)
    places = [token for token in body[point:] if token in _PLACES]
    whole, _, decimals = f"{_WIDE.quantize(number, Decimal(1).scaleb(-len(places))):f}".partition(".")
    decimals = decimals.rstrip("0").ljust(len("".join(places).rstrip("#?")), "0")
    pattern = [token for token in body[:point] if token != ","]
    whole = whole.lstrip("0").rjust(pattern.count("0"), "0")
    if re.search(r",[0#?]", "".join(body[:point])):
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    elif not set(pattern) <= set(_PLACES):
        left, filled = list(whole), []
        for token in reversed(pattern):
            filled.append((left.pop() if left else "") if token in _PLACES else _literal([token]))
        whole = "".join(left + filled[::-1])
    return whole + (f".{decimals}" if point < len(body) else "")


def _fraction(number: Decimal, pattern: str) -> str:
    above, _, below = pattern.partition("/")
    whole = int(number) if " " in above.strip() else 0
    rest = Fraction(number) - whole
    if below.isdigit() and int(below):
        numerator, denominator = int(rest * int(below) + Fraction(1, 2)), int(below)
    else:
        numerator, denominator = rest.limit_denominator(10 ** min(len(below) or 1, 9) - 1).as_integer_ratio()
    if " " in above.strip() and numerator in (0, denominator):
        return str(whole + bool(numerator))
    return f"{whole or ''} {numerator}/{denominator}".strip()
