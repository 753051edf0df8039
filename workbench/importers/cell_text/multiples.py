"""Multiples that stand apart from their numbers or units: `10k` under ohm, and `×10⁻⁴` in a heading."""

from __future__ import annotations

import re
from fractions import Fraction

from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.unit_list import LISTED

_BARE_PREFIX = re.compile(r"(?<=\d)(?:([kM])(\d\d?)| ?([kM万]))(?![\w/*·^$€£]| [^\W\d])")
_LEVEL = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−–", "0123456789---")
_POWER = r"10(?:\^\(?([-−–+]?\d\d?)\)?|(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}))(?![\d.])"
# Without its sign, `1000 h` may be the condition under which the values hold.
_LEADING = re.compile(rf"(?:(?:[×xX*]\s*)?{_POWER}|[×xX*]\s*1(0{{1,9}})(?![\d.,^]))\s*(.*)")
_IN_LABEL = re.compile(
    rf"(?:(?<!\d)(?<!\d )(?:×|(?<=[\s(\[])[xX*])\s*(?:{_POWER}|10[-−]\d|1,?000)"
    r"|\b(?:in )?(?:thousands|millions)\b|(?<=\()'?000s?\b)"
)


def has_bare_prefix(text: str) -> bool:
    return bool(_BARE_PREFIX.search(text))


def with_whole_unit(text: str, unit: str) -> str:
    """Beside the unit Hz, `10k` is 10 kHz and `4k7` is 4.7 kHz."""

    def whole(found: re.Match[str]) -> str:
        prefixed, decimals = (found[1] or found[3]) + unit, f".{found[2]}" if found[2] else ""
        return f"{decimals} {prefixed}" if unit and prefixed in LISTED else found[0]

    return _BARE_PREFIX.sub(whole, text)


def split_factor(unit: str) -> tuple[Fraction, str]:
    """`×10⁻⁴ kg·m²` as its factor and its unit."""
    if not (found := _LEADING.fullmatch(unit)):
        return Fraction(1), unit
    exponent = len(found[3]) if found[3] else int((found[1] or found[2]).translate(_LEVEL))
    return Fraction(10) ** exponent, found[4]


def has_factor(label: str) -> bool:
    return bool(_IN_LABEL.search(label[:200]))


def refuse_factor_in(label: str, advice: str) -> None:
    """Under `J ×10⁴` some write J times 10⁴, and others mean that each number is to be multiplied."""
    if found := _IN_LABEL.search(label[:200]):
        raise FormulaError(f"Its {quoted(found[0])} could multiply the numbers or the quantity. {advice}")
