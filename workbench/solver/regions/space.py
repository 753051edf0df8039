"""A study rewritten so that everything which can vary is a variable."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from workbench.formulas.quantity import ONE, Quantity
from workbench.formulas.tree import Expression, Name, Number, Product, Sum, names_in
from workbench.study.model import Derived, Study, Variable
from workbench.study.stacks import spelt_out
from workbench.study.tolerances import stated


def deviation(name: str) -> str:
    return f"{name}#deviation"


def variable_for(study: Study, name: str) -> Variable:
    """A variable as it is, or a parameter as a variable over a range worth exploring."""
    if name in study.variables:
        return study.variables[name]
    parameter = study.parameters[name]
    value = parameter.value
    if parameter.negotiable and parameter.negotiable[0] < parameter.negotiable[1]:
        low, high = min(parameter.negotiable[0], value), max(parameter.negotiable[1], value)
    else:
        reach = Fraction(50) if parameter.unit.flavour == "temperature" else abs(value) / 2 or Fraction(1)
        low, high = value - reach, value + reach
    return Variable(name=name, low=low, high=high, unit=parameter.unit, tolerance=parameter.tolerance)


def free_parameters(study: Study, names: Iterable[str]) -> Study:
    """Turn parameters into variables. An operating case that sets one of them still does."""
    freed = {name: variable_for(study, name) for name in names if name in study.parameters}
    parameters = {name: entry for name, entry in study.parameters.items() if name not in freed}
    return replace(study, parameters=parameters, variables={**study.variables, **freed}) if freed else study


def trim(study: Study, constraints: Iterable[str]) -> Study:
    """Only these constraints, all of them blocking, and what they read."""
    kept = {name: replace(study.constraints[name], severity="critical", waived=False) for name in constraints}
    read = set(study.closure(name for entry in kept.values() for name in names_in(entry.expression)))
    read.update(name for constraint in (kept if study.settings else ()) for name in study.reads(constraint))
    return Study(
        parameters={name: entry for name, entry in study.parameters.items() if name in read},
        variables={name: entry for name, entry in study.variables.items() if name in read},
        derived={name: entry for name, entry in study.derived.items() if name in read},
        unknowns={name: entry for name, entry in study.unknowns.items() if name in read},
        constraints=kept,
        cases={name: replace(case, values=_only(case.values, read)) for name, case in study.cases.items()},
        catalogues=study.catalogues,
        tables=study.tables,
    )


def spread_tolerances(study: Study) -> Study:
    """Give each tolerance a variable of its own, so that deviations can be sampled and subdivided like any other.

    A design passes the original study exactly when it passes this one at every value of those variables.
    """
    if not study.tolerances:
        return study
    study = spelt_out(study)
    actual: dict[str, Derived] = {}
    deviations: dict[str, Variable] = {}
    for name, tolerance in study.tolerances.items():
        unit = study.unit_of(name)
        deviations[deviation(name)] = Variable(
            name=deviation(name),
            low=tolerance.low,
            high=tolerance.high,
            unit=ONE if tolerance.relative else unit.difference,
        )
        value, shift, one = Name(stated(name)), Name(deviation(name)), Number(Fraction(1))
        # Always a product: the terms of a sum would be counted one by one in an equality's tolerance.
        factors: tuple[Expression, ...] = (
            (value, Sum((one, shift), (1, 1))) if tolerance.relative else (Sum((value, shift), (1, 1)), one)
        )
        actual[name] = Derived(name=name, formula="", expression=Product(factors, (1, 1)), unit=unit)

    renamed = set(map(stated, actual))

    def key(name: str) -> str:
        return stated(name) if name in actual else name

    return replace(
        study,
        parameters={key(n): replace(p, name=key(n), tolerance=None) for n, p in study.parameters.items()},
        variables={
            key(n): replace(v, name=key(n), setting=key(v.setting), tolerance=None) for n, v in study.variables.items()
        }
        | deviations,
        derived=actual | {name: each for name, each in study.derived.items() if name not in renamed},
        cases={n: replace(c, values={key(k): v for k, v in c.values.items()}) for n, c in study.cases.items()},
    )


def _only(values: Mapping[str, Quantity], names: set[str]) -> dict[str, Quantity]:
    return {name: value for name, value in values.items() if name in names}
