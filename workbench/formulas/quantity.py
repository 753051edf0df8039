"""Units and exact quantities."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from workbench.formulas.unit_list import GAUGE

Dimension = tuple[tuple[str, Fraction], ...]
"""Base units and their exponents, sorted by name. Angles and percentages have none."""

Flavour = Literal["plain", "temperature", "difference", "angle", "percent", "rotation", "frequency", "gauge"]
"""What dimensions cannot tell: `degC` from `delta_degC`, `deg` from a number, `rpm` from `Hz`, `barg` from `bar`."""

PI = Fraction("3.14159265358979323846264338327950288419716939937510582097494459")


@dataclass(frozen=True, slots=True)
class Unit:
    """A number `n` in this unit is exactly `n * factor * pi**pi_power + offset` in SI. The factor is positive."""

    text: str
    dimension: Dimension = ()
    factor: Fraction = Fraction(1)
    pi_power: int = 0
    offset: Fraction = Fraction(0)
    flavour: Flavour = "plain"

    @property
    def scale(self) -> float:
        """The size of one unit in SI, rounded: for searching and drawing, never for a proof."""
        return float(self.factor) * math.pi**self.pi_power

    @property
    def symbol(self) -> str:
        """The unit as people print it, such as `m/s²` or `°C`."""
        text = self.text.replace("delta_degC", "K").replace("delta_degF", "Δ°F")
        for plain, printed in (("degC", "°C"), ("degF", "°F"), ("**", "^"), ("*", "·"), ("ohm", "Ω")):
            text = text.replace(plain, printed)
        if "." not in text and "^(" not in text:
            head, *powers = text.split("^")
            text = head + "".join(_raise_exponent(power) for power in powers)
        return text

    @property
    def difference(self) -> Unit:
        """The unit of a difference of two values in this one."""
        if not self.offset:
            return self
        if self.flavour == "gauge":
            return Unit(GAUGE.get(self.text.strip("()"), self.text[:-1]), self.dimension, self.factor)
        text = "K" if self.factor == 1 else "delta_degF"
        return Unit(text, self.dimension, self.factor, flavour="difference")


ONE = Unit("")


@dataclass(frozen=True, slots=True)
class Quantity:
    """An exact number in a unit. `==` compares both as written, so 1 m is not 1000 mm."""

    number: Fraction
    unit: Unit = ONE

    def to(self, unit: Unit) -> Fraction:
        """The number in another unit of the same dimension: exact, or to 60 digits between degrees and radians.

        It checks nothing, and takes a rotation as rad/s. Users' values go through `unit_text.units.convert` first.
        """
        own = self.unit
        if own is unit:
            return self.number
        if own.pi_power == unit.pi_power:
            return (self.number * own.factor + own.offset - unit.offset) / unit.factor
        return self.number * own.factor / unit.factor * PI ** (own.pi_power - unit.pi_power)


def _raise_exponent(text: str) -> str:
    rest = text.lstrip("-0123456789")
    return text[: len(text) - len(rest)].translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")) + rest
