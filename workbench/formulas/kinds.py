"""The kind of quantity that a formula gives, and which kinds may stand side by side."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from workbench.formulas.decimals import show, show_exact
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import ONE, Dimension, Quantity, Unit
from workbench.formulas.tree import Span


@dataclass(frozen=True, slots=True)
class Kind:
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
    """How many absolute temperatures it adds up: 0 for a difference, None if that cannot be told."""
    inferred: bool = False
    """Its unit is only the SI unit of its dimension."""

    @property
    def dimension(self) -> Dimension:
        return self.unit.dimension

    @property
    def zero(self) -> bool:
        return self.bare and self.constant == 0


def kind_of_unit(unit: Unit, name: str = "") -> Kind:
    return Kind(unit, name, temperatures={"temperature": 1, "difference": 0}.get(unit.flavour))


def require_alike(first: Kind, second: Kind, span: Span) -> None:
    """Refuse two quantities that cannot be added or compared."""
    if first.dimension != second.dimension:
        for number, other in ((first, second), (second, first)):
            if number.zero:
                return
            if number.bare:
                _refuse_bare_temperature(number, other, span)
                example = show_exact(number.constant) if number.constant is not None else "1"
                raise FormulaError(
                    f"A number without a unit stands beside a value in {other.unit.text}. "
                    f"Give its unit, as in {example} [{other.unit.text}].",
                    span,
                )
        raise FormulaError(f"The units do not agree: {_named(first)} against {_named(second)}.", span)
    if {first.unit.flavour, second.unit.flavour} == {"rotation", "frequency"}:
        raise FormulaError(
            f"{first.unit.text} and {second.unit.text} differ by 2π, since a rotation enters formulas in rad/s. "
            "Write both in rpm, or multiply the frequency by 2 * pi.",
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
    counts = {first.temperatures, second.temperatures}
    if len(counts) == 2 and None not in counts:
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


def _refuse_bare_temperature(number: Kind, other: Kind, span: Span) -> None:
    if other.unit.flavour == "temperature":
        written = show_exact(number.constant) if number.constant is not None else "the number"
        raise FormulaError(
            f"{written} has no unit, and {other.declared or 'the other side'} is in {other.unit.text}. "
            f"It could mean {written} [{other.unit.text}] or {written} [K]. Give its unit.",
            span,
        )


def _named(kind: Kind) -> str:
    unit = kind.unit.text or "no unit"
    return f"{kind.declared} ({unit})" if kind.declared else unit
