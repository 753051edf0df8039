"""The real value of a toleranced name, and studies in which a tolerance is tighter or is chosen."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.quantity import ONE, Quantity, Unit
from workbench.formulas.tree import Compare, Expression, Name, Number, Product, Sum
from workbench.formulas.unit_text.units import parse_unit
from workbench.study.model import Derived, Parameter, Study, Tolerance, Variable

_ONE = Number(Fraction(1))


def stated(name: str) -> str:
    """A name for a toleranced value before it deviates. No formula can hold it."""
    return f"{name}#stated"


def deviate(study: Study, name: str, value: Expression, deviation: Fraction | Expression) -> Expression:
    """The real value of a toleranced name. The deviation is a share, or a plain number in the name's own unit."""
    if study.tolerances[name].relative:
        factor = Number(1 + deviation) if isinstance(deviation, Fraction) else Sum((_ONE, deviation), (1, 1))
        return Product((value, factor), (1, 1))
    unit = study.unit_of(name).difference
    if isinstance(deviation, Fraction):
        return Sum((value, Number(deviation, unit)), (1, 1))
    return Sum((value, Product((deviation, Number(Fraction(1), unit)), (1, 1))), (1, 1))


def tolerance_unit(study: Study, name: str) -> Unit:
    """That of its ± amount: per cent if it is relative, and otherwise that of a difference of the name's values."""
    return parse_unit("%") if study.tolerances[name].relative else study.unit_of(name).difference


def tolerance_range(study: Study, name: str) -> tuple[Fraction, Fraction]:
    """The finest ± amount that can be had and the present one, in `tolerance_unit`."""
    tolerance = study.tolerances[name]
    scale = 100 if tolerance.relative else 1
    return (tolerance.finest or tolerance.half_width) * scale, tolerance.half_width * scale


def with_tolerance(study: Study, name: str, amount: Fraction) -> Study:
    """The band shrinks toward the stated value, until half its width is `amount`, in `tolerance_unit`."""
    old, share = study.tolerances[name], amount / tolerance_range(study, name)[1]
    return _replaced(study, name, replace(old, low=old.low * share, high=old.high * share))


def with_chosen_tolerance(study: Study, name: str, amount: Variable) -> Study:
    """The study in which the ± amount is a variable, which the caller adds. Formulas then read a derived real value."""
    tolerance, share, real = study.tolerances[name], f"{name}#share", f"{name}#real"
    size = Number(Fraction(1), ONE if tolerance.relative else amount.unit)
    deviation = Product((Name(share), Name(amount.name), size), (1, 1, -1))
    # Always a product: the terms of a sum would be counted one by one in an equality's tolerance.
    value = Product((deviate(study, name, Name(name), deviation), _ONE), (1, 1))

    def reading(expression: Expression) -> Expression:
        return tree.rewrite(expression, lambda n: replace(n, id=real) if isinstance(n, Name) and n.id == name else n)

    def equation(old: Compare) -> Compare:
        return replace(old, left=reading(old.left), right=reading(old.right))

    band = Tolerance(tolerance.low / tolerance.half_width, tolerance.high / tolerance.half_width)
    anywhere = Parameter(name=share, quantity=Quantity(Fraction(0)), tolerance=band)
    exact = _replaced(study, name, None)
    return replace(
        exact,
        parameters={**exact.parameters, share: anywhere},
        derived={
            real: Derived(name=real, formula="", expression=value, unit=study.unit_of(name)),
            **{n: replace(each, expression=reading(each.expression)) for n, each in study.derived.items()},
        },
        unknowns={n: replace(each, expression=equation(each.expression)) for n, each in study.unknowns.items()},
        constraints={n: replace(each, expression=reading(each.expression)) for n, each in study.constraints.items()},
    )


def _replaced(study: Study, name: str, tolerance: Tolerance | None) -> Study:
    if name in study.parameters:
        return replace(
            study, parameters={**study.parameters, name: replace(study.parameters[name], tolerance=tolerance)}
        )
    return replace(study, variables={**study.variables, name: replace(study.variables[name], tolerance=tolerance)})
