"""Ask the solver where a constraint does *not* pass."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import cast

from workbench.formulas import tree
from workbench.formulas.built_in_formulas import undefined_where, vanishes
from workbench.formulas.quantity import ONE
from workbench.formulas.tables import Map
from workbench.formulas.tree import And, Compare, Expression, Number
from workbench.study.model import NOMINAL, Study, Variable
from workbench.study.stacks import spelt_out
from workbench.study.tolerances import deviate, stated
from workbench.study.values import with_values

_ZERO = Number(Fraction(0))


def fails(constraint: str) -> str:
    """The name, in `with_opposites`, of the condition that the constraint is false."""
    return f"¬{constraint}"


def does_not_pass(constraint: str) -> str:
    """The name of a condition that holds wherever the constraint is false or undefined, and perhaps elsewhere."""
    return f"¿{constraint}"


def cases_of(study: Study, constraint: str) -> tuple[str, ...]:
    return study.constraints[constraint].cases or (NOMINAL, *study.cases)


def with_opposites(study: Study, case: str = NOMINAL) -> Study:
    """One operating case of a study, with each deviation as a variable, and both opposites of each constraint."""
    study = spelt_out(study if case == NOMINAL else with_values(study, study.cases[case].values))
    settings = {name: own[case] for name, own in study.settings.items() if case in own}
    exact = set(map(stated, study.tolerances))
    deviations = {
        name: Variable(name=f"±{name}", low=tolerance.low, high=tolerance.high, start=Fraction(0))
        for name, tolerance in study.tolerances.items()
    }

    def in_case(node: Expression) -> Expression:
        if isinstance(node, tree.Attribute) and node.variable in settings:
            return replace(node, variable=settings[node.variable])
        return tree.Name(settings[node.id]) if isinstance(node, tree.Name) and node.id in settings else node

    def deviated(node: Expression) -> Expression:
        if isinstance(node, tree.Name) and node.id in deviations:
            return deviate(study, node.id, in_case(node), tree.Name(deviations[node.id].name))
        return in_case(node)

    derived = {
        name: replace(d, expression=tree.rewrite(d.expression, in_case if name in exact else deviated))
        for name, d in study.derived.items()
    }
    unknowns = {
        name: replace(u, expression=cast(Compare, tree.rewrite(u.expression, deviated)))
        for name, u in study.unknowns.items()
    }
    constraints = {}
    for name, constraint in study.constraints.items():
        if case in cases_of(study, name) and not study.needs_simulator(name):
            own = constraints[name] = replace(
                constraint, expression=tree.rewrite(constraint.expression, deviated), cases=()
            )
            formulas = [own.expression, *(derived[read].expression for read in study.reads(name) if read in derived)]
            false = tree.Not(own.expression)
            gaps = tuple(dict.fromkeys(_undefined(formulas)))
            either: Expression = tree.Or((false, *gaps)) if gaps else false
            if not study.unknowns.keys().isdisjoint(study.reads(name)):
                either = Compare("<=", _ZERO, _ZERO)  # No condition says that an equation has no root.
            for opposite, expression in ((fails(name), false), (does_not_pass(name), either)):
                constraints[opposite] = replace(own, name=opposite, expression=expression, severity="advisory")
    variables = {name: replace(variable, tolerance=None, setting="") for name, variable in study.variables.items()}
    return Study(
        parameters={name: replace(parameter, tolerance=None) for name, parameter in study.parameters.items()},
        variables=variables | {variable.name: variable for variable in deviations.values()},
        derived={name: d for name, d in derived.items() if not study.rests_on_simulator([name])},
        unknowns={name: u for name, u in unknowns.items() if not study.rests_on_simulator([name])},
        constraints=constraints,
    )


def _undefined(formulas: Iterable[Expression]) -> Iterator[Expression]:
    """Conditions of which one holds wherever a formula is undefined."""
    for node in (node for formula in formulas for node in tree.walk(formula)):
        match node:
            case tree.Product(factors, powers):
                yield from (vanishes(factor) for factor, power in zip(factors, powers, strict=True) if power < 0)
            case tree.Power(base, Number(value, unit)) if value.denominator == 1 and not unit.text:
                if value < 0:
                    yield vanishes(base)
            case tree.Power(base, exponent):
                yield tree.Or(
                    (Compare("<", base, _ZERO), And((Compare("<=", base, _ZERO), Compare("<", exponent, _ZERO))))
                )
            case tree.Call():
                yield from undefined_where(node)
            case tree.Lookup(table, arguments):
                for axis, argument in zip(table.axes, arguments, strict=True):
                    yield Compare("<", argument, Number(axis.knots[0], axis.unit))
                    yield Compare(">", argument, Number(axis.knots[-1], axis.unit))
                if isinstance(table, Map) and None in table.cells:
                    empty = tuple(Fraction(cell is None) for cell in table.cells)
                    yield Compare(">", tree.Lookup(replace(table, output_unit=ONE, cells=empty), arguments), _ZERO)
