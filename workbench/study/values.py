"""Read, show and set the values of a study's parameters and variables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from workbench.formulas.decimals import show_exact
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.unit_text.units import convert, parse_quantity
from workbench.study.errors import Fault, StudyError, refusal
from workbench.study.keys import names_meant
from workbench.study.model import NOMINAL, Design, Parameter, Study, Variable
from workbench.study.settings import in_every_case

_Given = TypeVar("_Given")


def quantity_in(unit: Unit, text: str, *, bare: bool) -> Quantity:
    """Read a value for something in `unit`. Only if `bare` may the unit be left out, as where it is on show."""
    given = parse_quantity(text)
    if not bare and unit.text and not given.unit.text and (given.number or unit.offset):
        raise FormulaError(f"The unit is missing. Write {quoted(f'{text.strip()} {unit.text}')}, if that is meant.")
    return convert(given, unit)


def quantity_for(entry: Parameter | Variable, text: str, *, bare: bool) -> Quantity:
    """Read a value for a parameter or variable, or a catalogue choice's name. Raises FormulaError."""
    if isinstance(entry, Variable) and entry.labels:
        if (label := text.strip()) not in entry.labels:
            hint = suggestion(label, entry.labels) or f" It has {', '.join(entry.labels[:12])}."
            raise FormulaError(f"{quoted(label)} is not in the catalogue {entry.catalogue}.{hint}")
        return Quantity(Fraction(entry.labels.index(label)))
    return quantity_in(entry.unit, text, bare=bare)


def parse_setting(study: Study, name: str, text: str, *, bare: bool = False) -> Quantity:
    """Read the value in `NAME=VALUE`, exactly. Raises StudyError."""
    try:
        return quantity_for(settable(study, name), text, bare=bare)
    except FormulaError as error:
        raise refusal(f"{name}={text}", error.message) from None


def parse_value(study: Study, name: str, text: str) -> Fraction:
    """Read a value typed beside its unit, as a number in that unit. Raises StudyError."""
    return parse_setting(study, name, text, bare=True).to(study.unit_of(name))


def show_value(study: Study, name: str, value: Fraction) -> str:
    """A parameter's or variable's value with all its digits and its unit, or a catalogue choice's name."""
    if (variable := study.variables.get(name)) and variable.labels and variable.allows(value):
        return variable.labels[int(value)]
    return show_exact(value, study.unit_of(name))


def plain_design(study: Study, design: Design | None) -> dict[str, Fraction | str] | None:
    """Numbers in their declared units, and catalogue choices by name."""
    if design is None:
        return None
    labels = {name: study.variables[name].labels for name in design if name in study.variables}
    return {
        name: labels[name][int(value)] if labels.get(name) and study.variables[name].allows(value) else value
        for name, value in design.items()
    }


def one_by_one(study: Study, values: Mapping[str, _Given]) -> dict[str, _Given]:
    """Give a family's value to each member, and a setting's to each case, unless that has one of its own."""
    meant = [(names_meant(study, text, "parameters", "variables"), value) for text, value in values.items()]
    widest_first = sorted(meant, key=lambda pair: -len(pair[0]))
    spread = in_every_case(study, {name: value for names, value in widest_first for name in names})
    nominal = {f"{name}@{NOMINAL}": name for name in study.settings}
    return {name: value for name, value in spread.items() if name not in nominal} | {
        nominal[name]: value for name, value in spread.items() if name in nominal
    }


def with_values(study: Study, values: Mapping[str, str | Fraction | Quantity]) -> Study:
    """Set parameters, and pin variables to one of the values that they allow. Text must carry its unit.

    Raises StudyError with every fault. A case that gives a parameter a value of its own keeps that.
    """
    parameters, variables = dict(study.parameters), dict(study.variables)
    faults: list[Fault] = []
    for name, given in one_by_one(study, values).items():
        try:
            entry = settable(study, name)
            if isinstance(given, Fraction):
                given = Quantity(given, entry.unit)
            elif not isinstance(given, Quantity):
                given = parse_setting(study, name, str(given))
            if isinstance(entry, Parameter):
                parameters[name] = replace(entry, quantity=given)
            else:
                variables[name] = _pinned(entry, given.to(entry.unit))
        except StudyError as error:
            faults += error.faults
    if faults:
        raise StudyError(faults)
    return replace(study, parameters=parameters, variables=variables)


def _pinned(variable: Variable, value: Fraction) -> Variable:
    if not variable.allows(value):
        allowed = f"from {show_exact(variable.low)} to {show_exact(variable.high, variable.unit)}"
        if variable.choices:
            allowed = "one of " + ", ".join(show_exact(choice) for choice in variable.choices[:12])
        whole = "a whole number " if variable.integer else ""
        raise refusal(f"{variable.name}={show_exact(value, variable.unit)}", f"It must be {whole}{allowed}.")
    return replace(variable, low=value, high=value, start=value, choices=(value,) if variable.choices else ())


def settable(study: Study, name: str) -> Parameter | Variable:
    """The parameter or variable of this name. For any other, raises StudyError and says why it cannot be set."""
    if entry := study.parameters.get(name) or study.variables.get(name):
        return entry
    if name in study.derived or name in study.simulated:
        raise refusal("", f"{quoted(name)} is computed, so it cannot be set.")
    if name in study.unknowns:
        raise refusal("", f"{quoted(name)} is an unknown: its equation decides it, so it cannot be set.")
    own, _, case = name.partition("@")
    if own in study.variables and case in study.cases:
        raise refusal("", f"{quoted(own)} is the same in every case. Give it 'per_case: true' to let it vary.")
    hint = suggestion(name, [*study.parameters, *study.variables])
    raise refusal("", f"{quoted(name)} is not a parameter or a variable of this study.{hint}")
