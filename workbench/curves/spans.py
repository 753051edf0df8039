"""What a sweep varies, and the values that it takes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from workbench.formulas.decimals import is_decimal, show_exact, simplest_between
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.unit_text.units import parse_quantity
from workbench.study.errors import refusal
from workbench.study.model import Design, Study
from workbench.study.values import one_by_one, parse_value, settable, with_values


@dataclass(frozen=True, slots=True)
class Stretch:
    """A parameter or variable from `low` to `high`, in its own unit. A family or a setting moves as one."""

    name: str
    low: Fraction
    high: Fraction
    first: str
    """The name itself, or the first member of its family."""


def members_of(study: Study, name: str) -> tuple[str, ...]:
    """The parameters or variables that a name sets. Raises StudyError."""
    members = tuple(one_by_one(study, {name: None}))
    if len({settable(study, member).unit for member in members}) > 1:
        raise refusal(name, f"Its members have different units. Name one, such as {members[0]}.")
    return members


def parse_stretch(study: Study, text: str) -> Stretch:
    """Read `NAME=LOW..HIGH`, or a name alone for the range that the study gives it. Raises StudyError."""
    name, equals, ends = (part.strip() for part in text.partition("="))
    if not equals:
        return stretch_of(study, name)
    members_of(study, name)
    low, _, high = (part.strip() for part in ends.partition(".."))
    if not low or not high or "..." in ends:
        raise refusal(text, f"Write the range as LOW..HIGH, such as {quoted(f'{name}=10..20')}.")
    return stretch_of(study, name, low, high)


def stretch_of(
    study: Study, name: str, low: str | Fraction | None = None, high: str | Fraction | None = None
) -> Stretch:
    """A number is in the name's own unit, but in `1..2 m` both are metres. Raises StudyError."""
    member = members_of(study, name)[0]
    if low is None and high is None:
        if (own := own_range(study, member)) is None:
            raise refusal(name, "It has no negotiable range, so say from where to where it is to vary.")
        low, high = own
    if low is None or high is None:
        raise refusal(name, "Give both ends of the range, or neither.")
    if isinstance(low, str) and isinstance(high, str) and not _unit_in(low):
        low = f"{low} {_unit_in(high)}".strip()
    first, last = (parse_value(study, member, end) if isinstance(end, str) else end for end in (low, high))
    if first >= last:
        ends = " to ".join(show_exact(end, study.unit_of(member)) for end in (first, last))
        raise refusal(name, f"The range must rise, and it goes from {ends}.")
    if (variable := study.variables.get(member)) and variable.choices:
        if not any(first <= choice <= last for choice in variable.choices):
            raise refusal(name, f"None of its choices is in the range: {', '.join(map(show_exact, variable.choices))}.")
    else:
        for end in (first, last):
            with_values(study, {name: end})
    return Stretch(name, first, last, member)


def held_design(study: Study, given: Mapping[str, str | Fraction]) -> Design:
    """Read a design to hold. Text carries its unit. Raises StudyError."""
    values = one_by_one(study, given)
    pinned = with_values(study, values)
    if others := [name for name in values if name not in study.variables]:
        raise refusal(others[0], "This is a parameter, and a design gives values to variables.")
    return {name: pinned.variables[name].low for name in values}


def own_range(study: Study, name: str) -> tuple[Fraction, Fraction] | None:
    if variable := study.variables.get(name):
        return variable.low, variable.high
    return study.parameters[name].negotiable


def positions(study: Study, stretch: Stretch, points: int) -> list[Fraction]:
    """Evenly spaced decimals. A variable with fewer allowed values than `points` takes each once."""
    low, high, variable = stretch.low, stretch.high, study.variables.get(stretch.first)
    if variable and variable.choices:
        inside = [choice for choice in variable.choices if low <= choice <= high]
        return sorted({inside[round(Fraction(i * (len(inside) - 1), points - 1))] for i in range(points)})
    step = (high - low) / (points - 1)
    even = [low + index * step for index in range(points)]
    if variable and variable.integer:
        return sorted({variable.nearest(at) for at in even})
    slack = step / 10**6
    return [at if is_decimal(at) else simplest_between(max(low, at - slack), min(high, at + slack)) for at in even]


def halfway(study: Study, stretch: Stretch, one: Fraction, other: Fraction) -> Fraction | None:
    """A short decimal near the middle of two values. None if the name can take no value between them."""
    (low, high), variable = sorted((one, other)), study.variables.get(stretch.first)
    if variable and variable.discrete:
        middle = variable.nearest((low + high) / 2)
        return middle if low < middle < high else None
    return simplest_between(low + (high - low) / 4, high - (high - low) / 4)


def _unit_in(text: str) -> str:
    try:
        return parse_quantity(text).unit.text
    except FormulaError:
        return ""
