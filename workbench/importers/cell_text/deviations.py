"""Deviations from a nominal value: adding them to it, and telling them from limits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from workbench.formulas.decimals import is_decimal
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.unit_text.units import convert

Reading = Literal["deviations", "limits", "likely limits", "either"]
Heading = Literal["limit", "deviation", "side"]
"""What the columns are called: Min, Lower deviation, or only Lower."""
Ends = Mapping[str, Quantity]
"""The values under Min and Max, or under one of them."""


def shifted(nominal: Quantity, deviation: Quantity) -> Quantity:
    """The nominal value plus a deviation, which may be a share of it or in another unit. Raises FormulaError."""
    own, unit = deviation.unit, nominal.unit
    if not own.text or own.text == unit.text:
        return replace(nominal, number=nominal.number + deviation.number)
    if own.flavour == "percent" and not own.dimension:
        return replace(nominal, number=nominal.number + abs(nominal.number) * deviation.number * own.factor)
    if not unit.text:
        raise FormulaError("The nominal value has no unit.")
    step = convert(replace(deviation, unit=_for_steps(own)), _for_steps(unit)).to(_for_steps(unit))
    moved = replace(nominal, number=nominal.number + step)
    for candidate in (moved, *([] if unit.offset else [Quantity(moved.to(own), own)])):
        if is_decimal(candidate.number):
            return candidate
    raise FormulaError(f"Give the tolerance in {unit.text}.")


def encloses(nominal: Quantity, ends: Ends) -> bool:
    values = _numbers(nominal, ends)
    return values.get("Min", nominal.number) <= nominal.number <= values.get("Max", nominal.number)


def reading(nominal: Quantity, ends: Ends, heading: Heading) -> Reading:
    """What one row's numbers say of themselves."""
    if any(end.unit.text == "%" != nominal.unit.text for end in ends.values()):
        return "deviations"
    values, size = _numbers(nominal, ends), abs(nominal.number)
    small = max(map(abs, values.values())) * 5 <= size
    round_zero = len(values) == 2 and values["Min"] <= 0 <= values["Max"]
    if heading == "deviation":
        near = all(abs(value - nominal.number) * 2 < size for value in values.values())
        return "limits" if near and len(values) == 2 and encloses(nominal, ends) else "deviations"
    if heading == "limit":
        if round_zero and not encloses(nominal, ends):
            return "deviations"
        return "likely limits" if round_zero or not encloses(nominal, ends) else "limits"
    if not encloses(nominal, ends):
        return "deviations" if round_zero or small else "either"
    if not size:
        return "likely limits"
    if small or (values.get("Min", 0) < 0 < nominal.number and not nominal.unit.offset):
        return "either"
    return "likely limits" if round_zero or len(values) == 1 else "limits"


def _numbers(nominal: Quantity, ends: Ends) -> dict[str, Fraction]:
    return {role: end.to(nominal.unit) if end.unit.text else end.number for role, end in ends.items()}


def _for_steps(unit: Unit) -> Unit:
    """The unit in which a step of 1 °C is 1 K."""
    return replace(unit, offset=Fraction(0), flavour="plain") if unit.offset or unit.flavour == "difference" else unit
