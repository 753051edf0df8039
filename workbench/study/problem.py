"""A study flattened to plain mathematics, for the assertion engine, the solver and the proof checker.

Operating cases and tolerances become copies of the formulas that they touch. A design must meet a constraint at
every deviation within the tolerances, so any finite set of scenarios gives *necessary* conditions: enough to
prove a paradox, while only the assertion engine can accept a design.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.tree import Call, Compare, Expression, Name, Number, Product, Sum
from workbench.study.model import NOMINAL, Constraint, Study, Variable

EQUALITY_TOLERANCE = Fraction(1, 10**9)


@dataclass(frozen=True, slots=True)
class Scenario:
    """An operating case, and a deviation within its `Tolerance` for some of the toleranced names."""

    case: str = NOMINAL
    deviations: tuple[tuple[str, Fraction], ...] = ()


@dataclass(frozen=True, slots=True)
class Condition:
    constraint: str
    scenario: Scenario
    expression: Expression


@dataclass(frozen=True, slots=True)
class Problem:
    """Find values of the variables that make every condition true.

    A `Name` is a definition, a variable (its number, taken from its unit to SI), or a simulator's output, of which
    nothing is known. Each definition follows those that it reads; a parameter is defined as a `Number`.
    """

    variables: Mapping[str, Variable]
    definitions: Mapping[str, Expression]
    conditions: tuple[Condition, ...]


def scenarios_of(study: Study, constraint: str) -> tuple[Scenario, ...]:
    """The operating cases in which a constraint must hold, without those that repeat the nominal one."""
    if cases := study.constraints[constraint].cases:
        return tuple(Scenario(case) for case in cases)
    if not study.cases:
        return _NOMINAL_ONLY
    reads = study.reads(constraint)
    return _NOMINAL_ONLY + tuple(
        Scenario(n) for n, case in study.cases.items() if not case.values.keys().isdisjoint(reads)
    )


def flatten(
    study: Study, constraints: Iterable[str] | None = None, extra: Iterable[tuple[str, Scenario]] = ()
) -> Problem:
    """Flatten the constraints (by default the blocking ones) in each of their cases, and in any extra scenarios.

    Raises ValueError for an extra scenario that the study does not demand, which would make a proof unsound.
    """
    names = study.blocking if constraints is None else constraints
    wanted = [(name, scenario) for name in names for scenario in scenarios_of(study, name)]
    for name, scenario in extra:
        _require_demanded(study, name, scenario)
        wanted.append((name, scenario))
    flattener = Flattener(study)
    conditions = tuple(Condition(name, scenario, flattener.condition(name, scenario)) for name, scenario in wanted)
    return Problem(study.variables, flattener.definitions, conditions)


def deviate(study: Study, name: str, stated: Expression, deviation: Fraction | Name) -> Expression:
    """The real value of a toleranced name."""
    one = Fraction(1)
    if study.tolerances[name].relative:
        factor = Sum((Number(one), deviation), (1, 1)) if isinstance(deviation, Name) else Number(one + deviation)
        return Product((stated, factor), (1, 1))
    unit = study.unit_of(name).difference
    amount = Product((deviation, Number(one, unit)), (1, 1)) if isinstance(deviation, Name) else Number(deviation, unit)
    return Sum((stated, amount), (1, 1))


class Flattener:
    """Collects the definitions that conditions need. Nominal values keep their names; a copy is `name@3`."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._copies: dict[Scenario, dict[str, str]] = {Scenario(): {}}
        self.definitions: dict[str, Expression] = {
            name: Number(parameter.quantity.number, parameter.quantity.unit)
            for name, parameter in study.parameters.items()
        }
        for name, derived in study.derived.items():
            self.definitions[name] = self._lower(derived.expression, {}, None)

    def condition(self, constraint: str, scenario: Scenario) -> Expression:
        entry = self._study.constraints[constraint]
        return self._lower(entry.expression, self.copies(scenario), entry)

    def value(self, expression: Expression, scenario: Scenario) -> Expression:
        return self._lower(expression, self.copies(scenario), None)

    def copies(self, scenario: Scenario) -> Mapping[str, str]:
        """The name of the copy of each value that the scenario alters."""
        if scenario in self._copies:
            return self._copies[scenario]
        study, suffix = self._study, f"@{len(self._copies)}"
        altered: dict[str, Expression] = {}
        if scenario.case != NOMINAL:
            altered = {name: Number(q.number, q.unit) for name, q in study.cases[scenario.case].values.items()}
        for name, deviation in scenario.deviations:
            altered[name] = deviate(study, name, altered.get(name, Name(name)), deviation)
        copies = self._copies[scenario] = {name: name + suffix for name in altered}
        self.definitions.update((name + suffix, expression) for name, expression in altered.items())
        for name in study.closure([*study.derived, *study.simulated]):
            if any(read in copies for read in study.inputs_of(name)):
                copies[name] = name + suffix
                if name in study.derived:
                    self.definitions[name + suffix] = self._lower(study.derived[name].expression, copies, None)
        return copies

    def _lower(self, expression: Expression, copies: Mapping[str, str], owner: Constraint | None) -> Expression:
        if not copies and not tree.has_equality(expression):
            return expression

        def lower(node: Expression) -> Expression:
            if isinstance(node, Name) and node.id in copies:
                return Name(copies[node.id], span=node.span)
            if isinstance(node, Compare) and node.relation == "==":
                return replace(node, tolerance=self._tolerance(node, owner))
            return node

        return tree.rewrite(expression, lower)

    def _tolerance(self, equality: Compare, owner: Constraint | None) -> Expression:
        share: Expression = Number(EQUALITY_TOLERANCE)
        if owner and owner.tolerance is not None:
            if not owner.relative_tolerance:
                return owner.tolerance
            share = owner.tolerance
        sizes = tuple(Call("abs", (term,)) for term in self._terms((equality.left, equality.right)))
        return Product((share, Call("max", sizes) if sizes[1:] else sizes[0]), (1, 1))

    def _terms(self, sides: tuple[Expression, ...]) -> list[Expression]:
        """The terms of both sides, with derived names expanded where they stand for sums."""
        terms: dict[Expression, None] = {}
        seen: set[str] = set()
        waiting = list(reversed(sides))
        while waiting:
            node = waiting.pop()
            if isinstance(node, Sum):
                waiting.extend(reversed(node.terms))
            elif (
                isinstance(node, Name)
                and node.id.partition("@")[0] in self._study.derived
                and isinstance(self.definitions[node.id], Sum | Name)
            ):
                if node.id not in seen:
                    seen.add(node.id)
                    waiting.append(self.definitions[node.id])
            else:
                terms[node] = None
        return list(terms)


_NOMINAL_ONLY = (Scenario(),)


def _require_demanded(study: Study, constraint: str, scenario: Scenario) -> None:
    if scenario.case not in (study.constraints[constraint].cases or (NOMINAL, *study.cases)):
        raise ValueError(f"{constraint} does not apply in the case {scenario.case!r}")
    if len(dict(scenario.deviations)) != len(scenario.deviations):
        raise ValueError("a name deviates twice")
    for name, deviation in scenario.deviations:
        tolerance = study.tolerances.get(name)
        if tolerance is None or not tolerance.low <= deviation <= tolerance.high:
            raise ValueError(f"a deviation of {deviation} is outside the tolerance of {name}")
