"""Variables as a model is shown them, and its values as exact numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from workbench.agents.calls import UnusableReplyError
from workbench.agents.gate import allowed_values
from workbench.agents.prompts import Schema, choice_schema
from workbench.agents.replies import Answer, Numeral
from workbench.formulas.decimals import decimal_text, is_decimal, round_to
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import Unit
from workbench.formulas.unit_text.units import convert, parse_quantity
from workbench.study.model import NOMINAL, Catalogue, Variable

_DEEPEST = 3


def value_schema(variable: Variable) -> Schema:
    """Servers may ignore the limits, so the gate checks them again."""
    if variable.labels:
        return choice_schema(variable.labels)
    kind = "integer" if variable.integer else "number"
    if variable.choices:
        return {"type": kind, "enum": [_plain(choice) for choice in variable.choices]}
    return {"type": kind, "minimum": _plain(variable.low), "maximum": _plain(variable.high)}


def stated(variable: Variable, value: Fraction) -> str:
    if variable.labels and variable.allows(value):
        return variable.labels[int(value)]
    return f"{decimal_text(value)} {variable.unit.text}".strip()


def measured(value: float | None, unit: Unit) -> str:
    return "not known yet" if value is None else f"{value:.6g} {unit.text}".strip()


def describe_variable(variable: Variable, catalogue: Catalogue | None) -> dict[str, object]:
    facts: dict[str, object] = {"allows": allowed_values(variable)}
    if variable.setting or variable.per_case:
        facts["is"] = f"{variable.setting or variable.name} in the case {variable.case or NOMINAL}"
    if catalogue:
        facts["choices"] = {label: attributes_of(catalogue, label) for label in variable.labels}
    return facts


def attributes_of(catalogue: Catalogue, label: str) -> dict[str, str]:
    return {name: measured(float(number), catalogue.units[name]) for name, number in catalogue.items[label].items()}


def fields_in(answer: Answer, depth: int = _DEEPEST) -> Iterator[tuple[str, object]]:
    """Every field, also within wrappers such as `{"values": {...}}` that a model adds unasked."""
    for name, value in answer.items():
        yield name, value
        if isinstance(value, Mapping) and depth:
            yield from fields_in(value, depth - 1)


def read_values(answer: Answer, variables: Iterable[Variable]) -> dict[str, Fraction]:
    """A value for each variable, whether or not it is within its range."""
    given: dict[str, object] = {}
    wanted = {variable.name: variable for variable in variables}
    for name, value in fields_in(answer):
        if name in wanted and given.setdefault(name, value) != value:
            raise UnusableReplyError(f"The reply gives two values for {name}.")
    if missing := [name for name in wanted if name not in given]:
        raise UnusableReplyError(f"The reply gives no value for {', '.join(missing)}.")
    return {name: read_value(variable, given[name]) for name, variable in wanted.items()}


def read_value(variable: Variable, value: object) -> Fraction:
    text = value.text if isinstance(value, Numeral) else value
    if isinstance(text, str):
        if text in variable.labels:
            return Fraction(variable.labels.index(text))
        if not variable.labels:
            try:
                return in_unit(text, variable.unit)
            except FormulaError:
                pass
    raise UnusableReplyError(f"{variable.name} must be {allowed_values(variable)}.")


def in_unit(text: str, unit: Unit) -> Fraction:
    """A decimal in the unit, so that the number shown is the number checked. Raises FormulaError."""
    number = convert(parse_quantity(text), unit).to(unit)
    return number if is_decimal(number) else round_to(number, 12)


def _plain(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 and abs(number) < 10**15 else float(number)
