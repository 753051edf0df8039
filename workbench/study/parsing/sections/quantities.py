"""Parameters, variables and operating cases."""

from __future__ import annotations

import math
from collections.abc import Container, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Literal

from workbench.formulas.decimals import show_exact
from workbench.formulas.errors import FormulaError, quoted
from workbench.formulas.parser import is_name
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.unit_text.units import convert, parse_quantity, parse_unit
from workbench.study.model import NOMINAL, Case, Catalogue, Parameter, Tolerance, Variable
from workbench.study.parsing.fields import Fields, require_known
from workbench.study.values import quantity_for

_SCATTER = ("tolerance", "finest", "distribution")
_DISTRIBUTIONS: tuple[Literal["normal", "uniform"], ...] = ("normal", "uniform")


def number_in(unit: Unit, text: str) -> Fraction:
    """A number in the entry's own unit, or a quantity converted to it."""
    return convert(parse_quantity(text), unit).to(unit)


def read_parameter(entry: Fields) -> Parameter:
    """Its unit is the declared one, or else that of its value. Its other bare numbers are in that unit."""
    entry.expect("value", "unit", "negotiable", "owner", "consequence", *_SCATTER, "text", short="value")
    quantity = entry.read("value", parse_quantity)
    unit = entry.optional("unit", parse_unit) or quantity.unit
    if entry.has("unit"):
        quantity = entry.read("value", lambda _: convert(quantity, unit))
    return Parameter(
        name=entry.name,
        text=entry.text("text"),
        place=entry.place,
        quantity=quantity,
        unit=unit,
        negotiable=interval(entry, "negotiable", unit) if entry.has("negotiable") else None,
        owner=entry.text("owner"),
        consequence=entry.text("consequence"),
        tolerance=_tolerance(entry, unit),
    )


def read_variable(entry: Fields, catalogues: Mapping[str, Catalogue]) -> Variable:
    """From a range, choices or a catalogue. An integer's range is rounded inward to whole numbers."""
    entry.expect("range", "choices", "catalogue", "unit", "type", "start", *_SCATTER, "per_case", "text", "review")
    if sum(entry.has(key) for key in ("range", "choices", "catalogue")) != 1:
        raise entry.error("Give exactly one of 'range: [low, high]', 'choices' and 'catalogue'.", "range")
    variable = _chosen_from(entry, catalogues) if entry.has("catalogue") else _numeric(entry)
    if entry.has("start"):
        start = entry.read("start", lambda text: quantity_for(variable, text, bare=True).to(variable.unit))
        if not variable.allows(start):
            raise entry.error(f"The start, {show_exact(start, variable.unit)}, is not a value that it allows.", "start")
        variable = replace(variable, start=start)
    return replace(variable, per_case=True) if entry.flag("per_case") else variable


def read_case(entry: Fields, parameters: Mapping[str, Parameter], variables: Container[str] = ()) -> Case:
    """A case sets only parameters, and a value needs its unit. `variables` serve only to explain a refusal."""
    entry.expect("values", "text")
    if entry.name == NOMINAL:
        raise entry.error(f"'{NOMINAL}' stands for the parameters' own values. Choose another name.")

    def value(name: str, text: str) -> Quantity:
        if name in variables:
            raise FormulaError(
                f"{name} is a variable, and a case sets parameters. "
                f"To fix it there, give it 'per_case' and write a constraint with 'cases: [{entry.name}]'."
            )
        return quantity_for(parameters[require_known(name, parameters, "a parameter")], text, bare=False)

    values = {name: entry.parsed(node, name, partial(value, name)) for name, node in entry.pairs("values").items()}
    return Case(name=entry.name, text=entry.text("text"), place=entry.place, values=values)


def _numeric(entry: Fields) -> Variable:
    unit = parse_unit("") if not entry.has("unit") else entry.read("unit", parse_unit)
    integer = entry.one_of("type", ("real", "integer"), "real") == "integer"
    choices = tuple(sorted(set(entry.each("choices", partial(number_in, unit)))))
    if entry.has("choices") and not choices:
        raise entry.error("'choices' is empty.", "choices")
    if integer and any(choice.denominator != 1 for choice in choices):
        raise entry.error("It is an integer, but not all its choices are whole.", "choices")
    low, high = (choices[0], choices[-1]) if choices else interval(entry, "range", unit)
    if integer and (low := Fraction(math.ceil(low))) > (high := Fraction(math.floor(high))):
        raise entry.error("The range holds no whole number.", "range")
    return Variable(
        name=entry.name,
        text=entry.text("text"),
        place=entry.place,
        low=low,
        high=high,
        unit=unit,
        integer=integer and not choices,
        choices=choices,
        tolerance=_tolerance(entry, unit),
        review=entry.text("review"),
    )


def _chosen_from(entry: Fields, catalogues: Mapping[str, Catalogue]) -> Variable:
    for key in ("unit", "type", *_SCATTER):
        if entry.has(key):
            raise entry.error(f"A choice from a catalogue has no '{key}'.", key)
    catalogue = catalogues[entry.read("catalogue", lambda name: require_known(name, catalogues, "a catalogue"))]
    return Variable(
        name=entry.name,
        text=entry.text("text"),
        place=entry.place,
        low=Fraction(0),
        high=Fraction(len(catalogue.items) - 1),
        integer=True,
        catalogue=catalogue.name,
        labels=tuple(catalogue.items),
        review=entry.text("review"),
    )


def interval(entry: Fields, key: str, unit: Unit) -> tuple[Fraction, Fraction]:
    """`[low, high]` as numbers in `unit`. The ends may be equal, but not backwards."""
    if len(entry.items(key)) != 2:
        raise entry.error(f"'{key}' must be two numbers, [low, high], with a point for decimals.", key)

    def end(text: str) -> Fraction:
        if is_name(text):
            advice = " For a limit that follows a parameter, write a constraint." * (entry.section == "variables")
            raise FormulaError(f"The ends of '{key}' are numbers, and {quoted(text)} is a name.{advice}")
        return number_in(unit, text)

    low, high = entry.each(key, end)
    if low > high:
        raise entry.error(f"'{key}' runs backwards: {show_exact(low)} is above {show_exact(high)}.", key)
    return low, high


def _tolerance(entry: Fields, unit: Unit) -> Tolerance | None:
    def deviation(text: str) -> tuple[Fraction, bool]:
        given = parse_quantity(text.removeprefix("±").removeprefix("+/-").removeprefix("+-"))
        if given.unit.flavour == "percent" and unit.flavour != "percent":
            if unit.offset:
                raise FormulaError(
                    f"A share of a value in {unit.text} is ambiguous. Give the tolerance in {unit.difference.text}."
                )
            return given.number * given.unit.factor, True
        return convert(Quantity(given.number, given.unit.difference), unit.difference).to(unit.difference), False

    ends = entry.each("tolerance", deviation)
    if not ends:
        if key := next(filter(entry.has, _SCATTER[1:]), ""):
            raise entry.error(f"'{key}' belongs to a tolerance, and this entry has none.", key)
        return None
    if len(ends) == 1:
        ends = ((-ends[0][0], ends[0][1]), ends[0])
    if len(ends) != 2 or not ends[0][0] <= 0 <= ends[1][0] or len({relative for end, relative in ends if end}) > 1:
        raise entry.error(
            "A tolerance is one amount, as in 5 % or 0.1 mm, or two, as in [-0.1 mm, 0.2 mm].", "tolerance"
        )
    (low, _), (high, _) = ends
    if low == high:
        return None
    relative = any(share for end, share in ends if end)
    finest, finest_relative = entry.optional("finest", deviation) or (None, relative)
    if finest is not None and (finest_relative != relative or not 0 < finest <= (high - low) / 2):
        terms = "in %" if relative else "as an amount"
        raise entry.error(f"Give 'finest' {terms}, above 0 and at most the tolerance's own ± amount.", "finest")
    return Tolerance(low, high, relative, finest, entry.one_of("distribution", _DISTRIBUTIONS, "normal"))
