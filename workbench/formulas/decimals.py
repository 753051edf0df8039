"""Exact decimals: rounding in a chosen direction, and writing them down."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from workbench.formulas.quantity import ONE, Unit

Direction = Literal["up", "down", "nearest"]
_INEXACT_DIGITS = 30


def magnitude(value: Fraction) -> int:
    """The exponent `e` with `10^e <= |value| < 10^(e+1)`, for a value other than 0."""
    exponent = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator))
    above, below = _in_steps(value, exponent)
    return exponent - (abs(above) < below) + (abs(above) >= 10 * below)


def _in_steps(value: Fraction, exponent: int) -> tuple[int, int]:
    """`value / 10^exponent`, unreduced. Tables round hundreds of numbers a frame, and fractions are slow."""
    return value.numerator * 10 ** max(-exponent, 0), value.denominator * 10 ** max(exponent, 0)


def round_to(value: Fraction | float, digits: int, direction: Direction = "nearest") -> Fraction:
    """Round to significant digits. "up" is toward plus infinity and "down" toward minus infinity."""
    exact = Fraction(value)
    if not exact:
        return exact
    exponent = magnitude(exact) - digits + 1
    above, below = _in_steps(exact, exponent)
    whole, rest = divmod(above, below)
    if direction == "up":
        whole += rest > 0
    elif direction == "nearest":
        # A tie goes to the even neighbour.
        whole += 2 * rest + whole % 2 > below
    return Fraction(whole * 10 ** max(exponent, 0), 10 ** max(-exponent, 0))


def simplest_between(low: Fraction | float, high: Fraction | float) -> Fraction:
    """The decimal in `[low, high]` with the fewest digits, and among those the nearest to the middle."""
    low, high = Fraction(low), Fraction(high)
    if low >= high:
        return low
    if low <= 0 <= high:
        return Fraction(0)
    step = Fraction(10) ** magnitude(max(abs(low), abs(high)))
    while (first := math.ceil(low / step)) > (last := math.floor(high / step)):
        step /= 10
    return min(max(round((low + high) / 2 / step), first), last) * step


def is_decimal(value: Fraction) -> bool:
    """Whether the value's decimal expansion ends."""
    return pow(10, value.denominator.bit_length(), value.denominator) == 0


def decimal_text(value: Fraction) -> str:
    """The value as a JSON number: exact if its expansion ends, otherwise to 30 digits."""
    if not value:
        return "0"
    if not is_decimal(value):
        value = round_to(value, _INEXACT_DIGITS)
    places = value.denominator.bit_length()
    whole = str(Decimal(abs(value.numerator) * 10**places // value.denominator))
    digits = whole.rstrip("0")
    point = len(whole) - places
    if not -4 < point <= 9:
        text = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{point - 1}"
    elif point <= 0:
        text = "0." + "0" * -point + digits
    else:
        text = (digits.ljust(point, "0")[:point] + "." + digits[point:]).rstrip(".")
    return "-" + text if value < 0 else text


def show(value: Fraction | float, unit: Unit = ONE, digits: int = 4) -> str:
    """A rounded value with its unit, for people. Whole numbers below a million keep all their digits."""
    if isinstance(value, float) and not math.isfinite(value):
        return "undefined" if math.isnan(value) else _with_unit("∞" if value > 0 else "-∞", unit)
    exact = Fraction(value)
    if exact and digits >= 4 and digits <= magnitude(exact) < 6:
        digits = magnitude(exact) + 1
    return show_exact(round_to(exact, digits), unit)


def show_exact(value: Fraction, unit: Unit = ONE) -> str:
    """A checked value with every digit that it has. One whose expansion never ends is marked as rounded."""
    text = decimal_text(value) if is_decimal(value) else "≈" + decimal_text(round_to(value, 7))
    return _with_unit(text, unit)


def _with_unit(number: str, unit: Unit) -> str:
    return f"{number} {unit.symbol}" if unit.text else number
