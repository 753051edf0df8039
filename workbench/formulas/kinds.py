"""The kind of quantity that a formula gives, and which kinds may stand side by side."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from workbench.formulas.decimals import is_decimal, show, show_exact
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import ONE, Dimension, Quantity, Unit
from workbench.formulas.tree import Span
from workbench.formulas.unit_text.units import KELVIN, counts_turns

Spin = Literal["", "rotation", "per_minute"]


@dataclass(frozen=True, slots=True)
class Kind:
    """What the unit check knows of a value."""

    unit: Unit = ONE
    """The unit to show it in, which carries its dimension and flavour."""
    declared: str = ""
    """The name whose declared unit this is, if the formula is that name or its magnitude."""
    constant: Fraction | None = None
    """Its value, if it is made only of bare numbers and fixed unitless parameters."""
    bare: bool = False
    """Made only of numbers without units."""
    plain_parameter: Fraction | None = None
    """The value, if it is a parameter without a unit."""
    temperatures: int | None = None
    """How many temperatures or gauge pressures it adds up: 0 for a difference, None if that cannot be told."""
    inferred: bool = False
    """Its unit is only the SI unit of its dimension."""
    spin: Spin = ""
    """Whether it is a rotation or a value in `1/min`, or one of those scaled."""

    @property
    def dimension(self) -> Dimension:
        """That of its unit. Angles, percentages and plain numbers all have the empty one."""
        return self.unit.dimension

    @property
    def zero(self) -> bool:
        """Whether it is a bare 0, which may stand beside any unit that has no offset."""
        return self.bare and self.constant == 0


def kind_of_unit(unit: Unit, name: str = "") -> Kind:
    """That of a value declared in this unit. One in kelvin may be a temperature or a difference."""
    spin: Spin = "rotation" if unit.flavour == "rotation" else "per_minute" if counts_turns(unit) else ""
    return Kind(unit, name, temperatures=1 if unit.offset else 0 if unit.flavour == "difference" else None, spin=spin)


def require_alike(first: Kind, second: Kind, span: Span) -> None:
    """Refuse two quantities that cannot be added or compared."""
    if first.dimension != second.dimension:
        for number, other in ((first, second), (second, first)):
            if number.zero:
                return
            if number.bare:
                _refuse_bare_temperature(number, other, span)
                raise _bare(number, other.unit, other.unit, span)
        raise FormulaError(f"The units do not agree: {_named(first)} against {_named(second)}.", span)
    if {first.unit.flavour, second.unit.flavour} == {"rotation", "frequency"}:
        raise FormulaError(
            f"{first.unit.text} and {second.unit.text} differ by 2π, since a rotation enters formulas in rad/s. "
            "Write both in rpm, or divide the rotation by 1 [rev].",
            span,
        )


def require_comparable(first: Kind, second: Kind, span: Span) -> None:
    """Refuse two quantities of which one is a limit on the other that can be read in two ways."""
    require_alike(first, second, span)
    for limit, other in ((first, second), (second, first)):
        if limit.bare:
            _refuse_bare_temperature(limit, other, span)
        refuse_bare_share(limit, other, span)
    require_same_temperature_scale(first, second, span)


def require_same_temperature_scale(first: Kind, second: Kind, span: Span) -> None:
    """Raise FormulaError if a temperature or a gauge pressure stands against a difference or a sum of them.

    Where either side could be both, as one in kelvin can, nothing is raised.
    """
    counts = {first.temperatures, second.temperatures}
    if len(counts) == 2 and None not in counts:
        if first.dimension != KELVIN:
            fault = (
                "A gauge pressure stands against a pressure difference" if 0 in counts else "Gauge pressures are added"
            )
            raise FormulaError(f"{fault}. Write a difference in bar, psi or kPa, without the g.", span)
        fault = "A temperature stands against a temperature difference" if 0 in counts else "Temperatures are added"
        raise FormulaError(f"{fault}. degC and degF are absolute: write a difference in K or delta_degC.", span)


def refuse_bare_share(limit: Kind, other: Kind, span: Span) -> None:
    """Refuse `tilt <= 45` for a tilt in degrees, and `yield >= 95` for a yield in per cent."""
    unit = other.unit
    number = limit.constant if limit.bare else limit.plain_parameter
    if not number or unit.flavour not in ("angle", "percent") or (unit.factor == 1 and not unit.pi_power):
        return
    if unit.flavour == "percent" and abs(number) <= 1 and not (limit.bare and other.declared):
        return
    written = show_exact(number)
    reading = f"{written} [rad]" if unit.flavour == "angle" else f"the ratio {written}"
    raise FormulaError(
        f"{written} has no unit, and {other.declared or 'the other side'} is in {unit.text}. It could mean "
        f"{written} [{unit.text}], or {reading}, which is {show(Quantity(number).to(unit))} [{unit.text}]. "
        "Give its unit.",
        span,
    )


def refuse_bare_step(number: Kind, sign: int, others: int, scale: Unit, span: Span) -> None:
    """Refuse a bare term in a sum whose other terms add up `others` temperatures, or gauge pressures, in `scale`."""
    error = _bare(number, scale, scale if others * sign < 0 and sign > 0 else scale.difference, span)
    if others == 1 and sign < 0:
        noun = "gauge pressure" if scale.flavour == "gauge" else "temperature"
        error = FormulaError(
            f"{error.message[:-1]}, if the result is a {noun}. Only if it is the difference from that {noun}, "
            f"use {scale.text}.",
            span,
        )
    raise error


def _bare(number: Kind, beside: Unit, unit: Unit, span: Span) -> FormulaError:
    written = _written(number)
    cure = (
        f"Give its unit, as in {written} [{unit.text}]." if written else f"Multiply it by 1 [{unit.difference.text}]."
    )
    return FormulaError(f"A number without a unit stands beside a value in {beside.text}. {cure}", span)


def _written(number: Kind) -> str:
    return show_exact(number.constant) if number.constant is not None and is_decimal(number.constant) else ""


def _refuse_bare_temperature(number: Kind, other: Kind, span: Span) -> None:
    if other.unit.offset:
        absolute = "K" if other.dimension == KELVIN else f"{other.unit.difference.text}a"
        fault = f"has no unit, and {other.declared or 'the other side'} is in {other.unit.text}."
        if not (written := _written(number)):
            raise FormulaError(f"The number {fault} Write it as one decimal, with its unit.", span)
        readings = f"{written} [{other.unit.text}] or {written} [{absolute}]"
        raise FormulaError(f"{written} {fault} It could mean {readings}. Give its unit.", span)


def _named(kind: Kind) -> str:
    unit = kind.unit.text or "no unit"
    return f"{kind.declared} ({unit})" if kind.declared else unit
