"""Which values move a constraint's margin most: each is changed alone, and the assertion engine measures again."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.tree import names_in
from workbench.solver.watch import Watch
from workbench.study.assertions import assess, measure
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
    objective: bool = False
    """It is of the objective, whose formula stands for the constraint and whose values stand for the margins."""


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

    def margin(changed: Study, at: Design) -> float | None:
        return _margin_in(_sides(changed, at, constraint), base.unit)

    empty = Tornado(constraint, base.margin, base.unit.difference)
    return _with_swings(empty, study, design, study.reads(constraint), margin, step, variables, watch)


def objective_sensitivities(
    study: Study, design: Design, step: Fraction = DEFAULT_STEP, *, variables: bool = False, watch: Watch | None = None
) -> Tornado:
    """The same for the objective's nominal value, which stands in place of a margin."""
    assert study.objective is not None
    goal = study.objective.measure
    empty = Tornado(goal.formula, measure(study, design, goal), goal.unit, objective=True)
    names = () if empty.margin is None else study.closure(names_in(goal.expression))
    return _with_swings(empty, study, design, names, partial(measure, derived=goal), step, variables, watch)


def _with_swings(
    empty: Tornado,
    study: Study,
    design: Design,
    names: Iterable[str],
    gauge: Callable[[Study, Design], float | None],
    step: Fraction,
    variables: bool,
    watch: Watch | None,
) -> Tornado:
    swings, at_zero = [], []
    for name in names:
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
                margins.append(gauge(_with_scaled(study, name, factor), design))
            else:
                margins.append(gauge(study, {**design, name: value}))
        swings.append(Swing(name, (low, high), (margins[0], margins[1])))

    def reach(swing: Swing) -> float:
        margins = [margin for margin in (empty.margin, *swing.margins) if margin is not None]
        return max(margins) - min(margins)

    return replace(empty, swings=tuple(sorted(swings, key=reach, reverse=True)), at_zero=tuple(at_zero))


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
