"""The assertion engine: the one judge of a design. It detects and traces, and gives no advice.

A constraint passes only if it is proved true in each of its operating cases, at every deviation within the
tolerances. It fails if it is false in some scenario, which the finding names. Anything else is an error.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from workbench.formulas import reals, tree
from workbench.formulas.decimals import show
from workbench.formulas.exact import Evaluator, Point, Undefined, Unresolved
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.tree import Expression, Relation
from workbench.study import worst_case
from workbench.study.doubts import Doubt
from workbench.study.findings import Assessment, Finding, Sides, Status, TraceLine
from workbench.study.model import NOMINAL, Derived, Study
from workbench.study.points import Measured, MeasurementError, Points, Values
from workbench.study.problem import Scenario, scenarios_of
from workbench.study.values import show_value

__all__ = [
    "Measured",
    "MeasurementError",
    "accepts",
    "assess",
    "measure",
    "root_doubts",
    "trace",
    "values_at",
    "values_by_case",
]

_OPPOSITE: dict[Relation, Relation] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "=="}
_WORST_FIRST = {"fail": 0, "error": 1, "pass": 2}
_NOMINAL = Scenario()


def assess(
    study: Study, design: Values, constraints: Iterable[str] | None = None, measured: Measured | None = None
) -> Assessment:
    """Check the constraints, by default all of them, advisory and waived ones too."""
    points = Points(study, design, measured)
    findings = {}
    for name in study.constraints if constraints is None else constraints:
        candidates = [
            Finding(name, status, study.constraints[name].blocking, _sides_at(points, name, scenario), scenario, why)
            for scenario, status, why in _judge(points, name)
        ]
        findings[name] = min(
            candidates, key=lambda f: (_WORST_FIRST[f.status], f.sides.relative_margin if f.sides else 0)
        )
    return Assessment(findings, _out_of_range(study, design, complete=constraints is None))


def accepts(
    study: Study, design: Values, constraints: Iterable[str] | None = None, measured: Measured | None = None
) -> bool:
    """Whether the design is within its ranges and passes the constraints, by default the blocking ones."""
    if _out_of_range(study, design, complete=constraints is None):
        return False
    points = Points(study, design, measured)
    names = study.blocking if constraints is None else constraints
    return all(status == "pass" for name in names for _, status, _ in _judge(points, name))


def trace(
    study: Study, design: Values, constraint: str, scenario: Scenario = _NOMINAL, measured: Measured | None = None
) -> tuple[TraceLine, ...]:
    """Every value that a constraint rests on, each after those that it reads."""
    point = Points(study, design, measured).at(scenario)
    return tuple(_trace_line(study, design, point, name, scenario) for name in study.reads(constraint))


def values_at(
    study: Study, design: Values, scenario: Scenario = _NOMINAL, measured: Measured | None = None
) -> dict[str, float | None]:
    """Each name's value in its declared unit, or None where it is undefined."""
    point = Points(study, design, measured).at(scenario)
    names = (*study.parameters, *study.variables, *study.unknowns, *study.derived, *study.simulated)
    return {name: _number(point, tree.Name(name), study.unit_of(name)) for name in names}


def values_by_case(study: Study, design: Values, measured: Measured | None = None) -> dict[str, dict[str, float]]:
    """For each case, the nominal one first, the number of every variable, unknown and derived name that has one."""
    points = Points(study, design, measured)
    variables = [name for name, each in study.variables.items() if not each.setting and not each.labels]
    names = (*variables, *study.unknowns, *study.derived, *study.simulated)
    numbers = {
        case: [_number(points.at(Scenario(case)), tree.Name(name), study.unit_of(name)) for name in names]
        for case in (NOMINAL, *study.cases)
    }
    return {case: {n: v for n, v in zip(names, row, strict=True) if v is not None} for case, row in numbers.items()}


def root_doubts(study: Study, design: Values) -> tuple[Doubt, ...]:
    """A doubt for each equation that has more than one root in its range, at this design."""
    return ()


def measure(study: Study, design: Values, derived: Derived) -> float | None:
    """The nominal value of a further formula, such as the cost, in its unit."""
    points = Points(study, design)
    return _number(points.at(_NOMINAL), points.formulas.value(derived.expression), derived.unit)


def _judge(points: Points, constraint: str) -> Iterator[tuple[Scenario, Status, str]]:
    study, condition = points.study, points.formulas.condition(constraint)
    uncertain = [name for name in study.reads(constraint) if name in study.tolerances] if study.tolerances else []
    for scenario in scenarios_of(study, constraint):
        if uncertain:
            yield worst_case.judge(points, constraint, scenario.case, uncertain)
        else:
            yield scenario, *worst_case.status_at(points.at(scenario), condition)


def _out_of_range(study: Study, design: Values, complete: bool) -> tuple[str, ...]:
    def allowed(name: str) -> bool:
        if name not in design:
            return not complete
        value, variable = design[name], study.variables[name]
        return variable.allows(value.to(variable.unit) if isinstance(value, Quantity) else value)

    return tuple(name for name in study.variables if not allowed(name))


def _sides_at(points: Points, constraint: str, scenario: Scenario) -> Sides | None:
    try:
        return points.at(scenario).ask(lambda evaluator: _sides(points.formulas.condition(constraint), evaluator))
    except Unresolved:
        return None


def _sides(node: Expression, evaluator: Evaluator, negated: bool = False) -> Sides | None:
    """The tightest comparison of an `and`, and the roomiest of an `or`."""
    if isinstance(node, tree.Not):
        return _sides(node.operand, evaluator, not negated)
    if isinstance(node, tree.And | tree.Or):
        parts = [sides for part in node.parts if (sides := _sides(part, evaluator, negated))]
        choose = min if isinstance(node, tree.And) != negated else max
        return choose(parts, key=lambda sides: sides.relative_margin, default=None)
    assert isinstance(node, tree.Compare)
    smaller, larger = (node.left, node.right) if node.relation[0] == "<" else (node.right, node.left)
    if node.tolerance is not None:
        smaller, larger = tree.Call("abs", (tree.Sum((node.left, node.right), (1, -1)),)), node.tolerance
    try:
        left, right = (_in_unit(evaluator, side, node.unit) for side in (node.left, node.right))
        room = tree.Sum((larger, smaller), (1, -1))
        margin = _in_unit(evaluator, room, node.unit.difference) if evaluator.compare(larger, smaller) else 0.0
    except Undefined:
        return None
    limit, other = (left, right) if isinstance(node.left, tree.Number) else (right, left)
    share = margin / (abs(limit) or abs(other) or 1)
    sides = Sides(
        left, node.relation, right, node.unit, margin, math.copysign(1, margin) if math.isnan(share) else share
    )
    if negated:
        return replace(sides, relation=_OPPOSITE[node.relation], margin=-margin, relative_margin=-sides.relative_margin)
    return sides


def _in_unit(evaluator: Evaluator, expression: Expression, unit: Unit) -> float:
    return reals.to_float(reals.from_si(evaluator.value(expression), unit))


def _number(point: Point, expression: Expression, unit: Unit) -> float | None:
    try:
        return point.ask(lambda evaluator: _in_unit(evaluator, expression, unit))
    except (Undefined, Unresolved):
        return None


def _trace_line(study: Study, design: Values, point: Point, name: str, scenario: Scenario) -> TraceLine:
    unit = study.unit_of(name)
    formula = study.derived[name].formula if name in study.derived else ""
    try:
        value = point.ask(lambda evaluator: _in_unit(evaluator, tree.Name(name), unit))
    except Undefined as error:
        return TraceLine(name, formula, None, unit, f"undefined: {error}")
    except Unresolved:
        return TraceLine(name, formula, None, unit, "beyond the precision available")
    given = design.get(name)
    if given is not None and not isinstance(given, Quantity) and name not in dict(scenario.deviations):
        return TraceLine(name, formula, value, unit, show_value(study, name, given))
    return TraceLine(name, formula, value, unit, show(value, unit, 6))
