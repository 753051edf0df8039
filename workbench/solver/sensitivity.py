"""Which values move a constraint's margin most: each is changed alone, and the assertion engine measures again."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.formulas.quantity import Quantity, Unit
from workbench.solver.watch import Watch
from workbench.study.assertions import assess
from workbench.study.findings import Sides
from workbench.study.model import Design, Study

DEFAULT_STEP = Fraction(5, 100)


@dataclass(frozen=True, slots=True)
class Swing:
    """The margin with one value lowered and raised: None where it is undefined."""

    name: str
    values: tuple[Fraction, Fraction]
    margins: tuple[float | None, float | None]


@dataclass(frozen=True, slots=True)
class Tornado:
    constraint: str
    margin: float | None
    """At the design, in the worst case: negative when it fails, and None when it cannot be computed."""
    unit: Unit
    swings: tuple[Swing, ...] = ()
    """The widest first."""
    at_zero: tuple[str, ...] = ()
    """Values that no percentage can move."""


def sensitivities(
    study: Study,
    design: Design,
    constraint: str,
    step: Fraction = DEFAULT_STEP,
    *,
    variables: bool = False,
    watch: Watch | None = None,
) -> Tornado:
    """Move each parameter that the constraint reads, and each continuous variable if asked, by a share of itself.

    A temperature moves by that share of its absolute value. An operating case's value moves with the nominal one.
    """
    base = _sides(study, design, constraint)
    if base is None:
        return Tornado(constraint, None, Unit(""))
    swings, at_zero = [], []
    for name in study.reads(constraint):
        if watch and watch.cancelled():
            break
        if name in study.parameters:
            quantity = study.parameters[name].quantity
        elif variables and name in study.variables and not study.variables[name].discrete:
            quantity = Quantity(design[name], study.unit_of(name))
        else:
            continue
        low, high = (_scaled(quantity, 1 + way * step).to(study.unit_of(name)) for way in (-1, 1))
        if low == high and not any(name in case.values for case in study.cases.values()):
            at_zero.append(name)
            continue
        margins = []
        for factor, value in ((1 - step, low), (1 + step, high)):
            if name in study.parameters:
                sides = _sides(_with_scaled(study, name, factor), design, constraint)
            else:
                sides = _sides(study, {**design, name: value}, constraint)
            margins.append(_margin_in(sides, base.unit))
        swings.append(Swing(name, (low, high), (margins[0], margins[1])))

    def reach(swing: Swing) -> float:
        margins = [base.margin, *(margin for margin in swing.margins if margin is not None)]
        return max(margins) - min(margins)

    return Tornado(
        constraint, base.margin, base.unit.difference, tuple(sorted(swings, key=reach, reverse=True)), tuple(at_zero)
    )


def _sides(study: Study, design: Design, constraint: str) -> Sides | None:
    finding = assess(study, design, [constraint]).findings[constraint]
    return None if finding.status == "error" else finding.sides


def _margin_in(sides: Sides | None, unit: Unit) -> float | None:
    """Another comparison may settle the constraint after a change, and its margin may not be comparable."""
    if sides is None or sides.unit.dimension != unit.dimension:
        return None
    return sides.margin * (sides.unit.scale / unit.scale)


def _scaled(quantity: Quantity, factor: Fraction) -> Quantity:
    zero = quantity.unit.offset / quantity.unit.factor
    return Quantity((quantity.number + zero) * factor - zero, quantity.unit)


def _with_scaled(study: Study, name: str, factor: Fraction) -> Study:
    parameter = study.parameters[name]
    cases = {
        key: replace(case, values={n: _scaled(q, factor) if n == name else q for n, q in case.values.items()})
        for key, case in study.cases.items()
    }
    scaled = replace(parameter, quantity=_scaled(parameter.quantity, factor))
    return replace(study, parameters={**study.parameters, name: scaled}, cases=cases)
