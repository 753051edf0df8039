"""The assertion engine: the one judge of a design. It detects and traces, and gives no advice.

A constraint passes only if it is proved true in each of its operating cases, at every deviation within the
tolerances. It fails if it is false in some scenario, which the finding names. Anything else is an error.

An unknown is a proved root of its equation. Of several roots, one is taken for all constraints: the lowest of those
at which most blocking constraints pass.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from workbench.formulas import tree
from workbench.formulas.decimals import show
from workbench.formulas.quantity import Quantity, Unit
from workbench.formulas.rigorous import reals
from workbench.formulas.rigorous.exact import Evaluator, Point, Undefined, Unresolved
from workbench.formulas.tree import MIRRORED, Expression
from workbench.study import worst_case
from workbench.study.findings import Assessment, ConstraintFinding, Sides, Status, TraceLine
from workbench.study.limits import OPPOSITE, limit_is_left, middles_of
from workbench.study.model import NOMINAL, Derived, Study
from workbench.study.points import Measured, MeasurementError, Points, Values
from workbench.study.problem import Scenario, scenarios_of
from workbench.study.stacks import comparisons_of
from workbench.study.values import show_value

__all__ = [
    "Measured",
    "MeasurementError",
    "accepts",
    "assess",
    "findings_by_case",
    "measure",
    "number_at",
    "passes_at",
    "points_of",
    "trace",
    "trace_line",
    "unknowns_in",
    "values_at",
    "values_by_case",
]

_WORST_FIRST = {"fail": 0, "error": 1, "pass": 2}
_NOMINAL = Scenario()


def assess(
    study: Study, design: Values, constraints: Iterable[str] | None = None, measured: Measured | None = None
) -> Assessment:
    """Check the constraints, by default all of them, advisory and waived ones too.

    A missing or undefined value gives a finding with an error, and is never raised. Values outside their ranges are
    listed, and so are missing ones unless `constraints` is given. `measured` is called for any simulator that is read.
    """
    names = tuple(study.constraints if constraints is None else constraints)
    points = points_of(study, design, measured, unknowns_in(study, names))
    findings = {}
    for name in names:
        candidates = _findings(study, points, name)
        findings[name] = min(
            candidates, key=lambda f: (_WORST_FIRST[f.status], f.sides.relative_margin if f.sides else 0)
        )
    return Assessment(findings, _out_of_range(study, design, complete=constraints is None))


def findings_by_case(
    study: Study, design: Values, measured: Measured | None = None
) -> dict[str, dict[str, ConstraintFinding]]:
    """Each constraint's finding in each case in which it applies."""
    points, found = points_of(study, design, measured, study.unknowns), {}
    for name, constraint in study.constraints.items():
        own = {finding.scenario.case: finding for finding in _findings(study, points, name)}
        found[name] = {case: own.get(case) or own[NOMINAL] for case in constraint.cases or (NOMINAL, *study.cases)}
    return found


def accepts(study: Study, design: Values, constraints: Iterable[str] | None = None) -> bool:
    """Whether the design is within its ranges and passes the constraints, by default the blocking ones."""
    if _out_of_range(study, design, complete=constraints is None):
        return False
    names = study.blocking if constraints is None else tuple(constraints)
    points = points_of(study, design, None, unknowns_in(study, names), names)
    return all(passes_at(points, name) for name in names)


def trace(
    study: Study, design: Values, constraint: str, scenario: Scenario = _NOMINAL, measured: Measured | None = None
) -> tuple[TraceLine, ...]:
    """Every value that a constraint rests on, each after those that it reads."""
    point = points_of(study, design, measured, unknowns_in(study, [constraint])).at(scenario)
    names = (name for name in study.reads(constraint) if name not in study.variables or not study.variables[name].case)
    lines, causes = [], dict[str, str]()
    for line in (trace_line(study, design, point, name, scenario) for name in names):
        # A cause is told once, at the first value that it leaves undefined.
        told = line.value is None and causes.setdefault(line.shown, line.name) != line.name
        lines.append(replace(line, shown="undefined") if told and line.shown.startswith("undefined") else line)
    return tuple(lines)


def values_at(
    study: Study, design: Values, scenario: Scenario = _NOMINAL, measured: Measured | None = None
) -> dict[str, float | None]:
    """Each name's value in its declared unit, or None where it is undefined."""
    point = points_of(study, design, measured, study.unknowns).at(scenario)
    names = (*study.parameters, *study.variables, *study.unknowns, *study.derived, *study.simulated)
    return {name: number_at(point, tree.Name(name), study.unit_of(name)) for name in names}


def values_by_case(study: Study, design: Values, measured: Measured | None = None) -> dict[str, dict[str, float]]:
    """For each case, the nominal one first, the number of every variable, unknown and derived name that has one."""
    points = points_of(study, design, measured, study.unknowns)
    variables = [name for name, each in study.variables.items() if not each.setting and not each.labels]
    names = (*variables, *study.unknowns, *study.derived, *study.simulated)
    numbers = {
        case: [number_at(points.at(Scenario(case)), tree.Name(name), study.unit_of(name)) for name in names]
        for case in (NOMINAL, *study.cases)
    }
    return {case: {n: v for n, v in zip(names, row, strict=True) if v is not None} for case, row in numbers.items()}


def roots_taken(study: Study, design: Values, constraint: str) -> Mapping[str, int]:
    """For each equation behind a constraint at which a root other than the lowest is taken, that root's place."""
    unknowns = unknowns_in(study, [constraint])
    branches = points_of(study, design, None, unknowns).branches if unknowns else {}
    return {name: branches[name] for name in unknowns if name in branches}


def measure(study: Study, design: Values, derived: Derived, measured: Measured | None = None) -> float | None:
    """The nominal value of a further formula, such as the cost, in its unit."""
    read = study.closure(tree.names_in(derived.expression)) if study.unknowns else ()
    points = points_of(study, design, measured, [name for name in read if name in study.unknowns])
    return number_at(points.at(_NOMINAL), points.formulas.value(derived.expression), derived.unit)


def unknowns_in(study: Study, constraints: Iterable[str]) -> list[str]:
    """The unknowns that these constraints rest on, however indirectly, each once."""
    reads = (name for constraint in constraints for name in study.reads(constraint)) if study.unknowns else ()
    return [name for name in dict.fromkeys(reads) if name in study.unknowns]


def points_of(
    study: Study,
    design: Values,
    measured: Measured | None,
    unknowns: Iterable[str],
    judges: Iterable[str] | None = None,
) -> Points:
    """If any of these unknowns has several roots, the judges (by default the blocking constraints) choose."""
    points = Points(study, design, measured)
    if not study.unknowns or not any(_root_count(points, name) > 1 for name in unknowns):
        return points
    names = [name for name in (study.blocking if judges is None else judges) if not study.needs_simulator(name)]
    blocks = dict.fromkeys(study.blocks[name].unknowns[0] for name in unknowns_in(study, names))
    for first in (*blocks, *blocks)[: 2 * len(blocks) - 1]:
        readers = [name for name in names if first in study.reads(name)]
        most = sum(passes_at(points, name) for name in readers)
        for branch in range(_root_count(points, first) if most < len(readers) else 0):
            other = Points(study, design, measured, {**points.branches, first: branch})
            if (passed := sum(passes_at(other, name) for name in readers)) > most:
                points, most = other, passed
    return points


def _root_count(points: Points, unknown: str) -> int:
    if points.study.rests_on_simulator([unknown]):
        return 1  # Counting would run the simulator out of its turn.
    return max(len(points.roots(unknown, Scenario(case))) for case in (NOMINAL, *points.study.cases))


def _findings(study: Study, points: Points, name: str) -> list[ConstraintFinding]:
    blocking = study.constraints[name].blocking
    return [
        ConstraintFinding(name, status, blocking, _sides_at(study, points, name, scenario), scenario, why)
        for scenario, status, why in _judge(points, name)
    ]


def passes_at(points: Points, constraint: str) -> bool:
    """Whether the constraint is proved true in each of its scenarios, at the roots that `points` takes."""
    return all(status == "pass" for _, status, _ in _judge(points, constraint))


def _judge(points: Points, constraint: str) -> Iterator[tuple[Scenario, Status, str]]:
    study, condition = points.study, points.formulas.condition(constraint)
    deviating = study.tolerances and study.constraints[constraint].stack != "none"
    uncertain = [name for name in study.reads(constraint) if name in study.tolerances] if deviating else []
    for scenario in scenarios_of(study, constraint):
        if uncertain:
            yield worst_case.judge(points, constraint, scenario.case, uncertain)
        else:
            yield scenario, *worst_case.status_at(points.at(scenario), condition)


def _out_of_range(study: Study, design: Values, complete: bool) -> tuple[str, ...]:
    def allowed(name: str) -> bool:
        variable = study.variables[name]
        # A setting with no value for a case is evaluated at its nominal one, which that case must then allow.
        if (value := design.get(name, design.get(variable.setting) if complete else None)) is None:
            return not complete
        return variable.allows(value.to(variable.unit) if isinstance(value, Quantity) else value)

    return tuple(name for name in study.variables if not allowed(name))


def _sides_at(study: Study, points: Points, constraint: str, scenario: Scenario) -> Sides | None:
    mirrored = study.remembered(_Mirrored)[constraint]
    try:
        return points.at(scenario).ask(lambda e: _sides(points.formulas.condition(constraint), e, mirrored))
    except Unresolved:
        return None


class _Mirrored(dict[str, set[tree.Span]]):
    """For each constraint, where the comparisons stand that have their limit on the left."""

    def __init__(self, study: Study) -> None:
        self._study = study

    def __missing__(self, constraint: str) -> set[tree.Span]:
        condition = self._study.constraints[constraint].expression
        middles = middles_of(condition)
        self[constraint] = {c.span for c in comparisons_of(condition) if limit_is_left(self._study, c, middles)}
        return self[constraint]


def _sides(node: Expression, evaluator: Evaluator, mirrored: set[tree.Span], negated: bool = False) -> Sides | None:
    """The tightest comparison of an `and`, and the roomiest of an `or`."""
    if isinstance(node, tree.Not):
        return _sides(node.operand, evaluator, mirrored, not negated)
    if isinstance(node, tree.And | tree.Or):
        parts = [sides for part in node.parts if (sides := _sides(part, evaluator, mirrored, negated))]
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
    turned = node.span in mirrored
    value, relation, limit = (right, MIRRORED[node.relation], left) if turned else (left, node.relation, right)
    share = margin / (abs(limit) or abs(value) or 1)
    share = math.copysign(1, margin) if math.isnan(share) else share
    sides = Sides(value, relation, limit, node.unit, margin, share, turned)
    if negated:
        return replace(sides, relation=OPPOSITE[relation], margin=-margin, relative_margin=-sides.relative_margin)
    return sides


def _in_unit(evaluator: Evaluator, expression: Expression, unit: Unit) -> float:
    return reals.to_float(reals.from_si(evaluator.value(expression), unit))


def number_at(point: Point, expression: Expression, unit: Unit) -> float | None:
    """A formula's value in a unit, for display. None if it is undefined or beyond the precision available."""
    try:
        return point.ask(lambda evaluator: _in_unit(evaluator, expression, unit))
    except (Undefined, Unresolved):
        return None


def trace_line(study: Study, design: Values, point: Point, name: str, scenario: Scenario) -> TraceLine:
    """One name's formula and value at a point, or why it has none."""
    unit = study.unit_of(name)
    formula = study.derived[name].formula if name in study.derived else ""
    formula = study.unknowns[name].equation if name in study.unknowns else formula
    try:
        value = point.ask(lambda evaluator: _in_unit(evaluator, tree.Name(name), unit))
    except Undefined as error:
        return TraceLine(name, formula, None, unit, f"undefined: {error}")
    except Unresolved:
        return TraceLine(name, formula, None, unit, "beyond the precision available")
    given = design.get(study.settings.get(name, {}).get(scenario.case, name), design.get(name))
    if isinstance(given, Quantity) and given.unit == unit:
        given = given.number
    if given is not None and not isinstance(given, Quantity) and name not in dict(scenario.deviations):
        return TraceLine(name, formula, value, unit, show_value(study, name, given))
    return TraceLine(name, formula, value, unit, show(value, unit, 6))
