"""A study flattened to plain mathematics, for the assertion engine, the solver and the proof checker.

Operating cases and tolerances become copies of the formulas that they touch. A design must meet a constraint at
every deviation within the tolerances, so any finite set of scenarios gives *necessary* conditions: enough to
prove a paradox, while only the assertion engine can accept a design.

The checker trusts this module as the solver does, so a fault here is one that no certificate would show.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from workbench.formulas import tree
from workbench.formulas.tree import Call, Compare, Expression, Name, Number, Product, Sum
from workbench.study.equation_blocks import EquationBlock
from workbench.study.model import NOMINAL, Constraint, Study, Variable
from workbench.study.roots.system import System
from workbench.study.stacks import spelt_out
from workbench.study.tolerances import deviate

EQUALITY_TOLERANCE = Fraction(1, 10**9)
_LONE_TOLERANCE = Fraction(1, 10**12)
"""For an equation of the form `term == 0`, in which there is nothing to be relative to."""
_ZERO = Number(Fraction(0))
_LARGEST_RESIDUAL = Number(Fraction(10**30))


@dataclass(frozen=True, slots=True)
class Scenario:
    """An operating case, and a deviation within its `Tolerance` for some of the toleranced names."""

    case: str = NOMINAL
    deviations: tuple[tuple[str, Fraction], ...] = ()


@dataclass(frozen=True, slots=True)
class Condition:
    """One constraint in one scenario, over a problem's names. Each equality in it has its tolerance."""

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
    unknowns: Mapping[str, tuple[System, int]]
    """For each definition that is an unknown, its equations and its place among their variables."""


def scenarios_of(study: Study, constraint: str) -> tuple[Scenario, ...]:
    """The operating cases in which a constraint must hold, without those that repeat the nominal one."""
    if cases := study.constraints[constraint].cases:
        return tuple(Scenario(case) for case in cases)
    if not study.cases:
        return _NOMINAL_ONLY
    reads = study.reads(constraint)
    return _NOMINAL_ONLY + tuple(Scenario(case) for case in study.cases if _differs(study, case, reads))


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
    return Flattener(study).problem(wanted)


def is_trial(name: str) -> bool:
    """Whether a name stands for a value tried for an unknown, or one worked out from that. No study's name does."""
    return name.startswith("?")


class Flattener:
    """Collects the definitions that conditions need. Nominal values keep their names; a copy is `name~3`.

    An unknown is defined as a trial value, which is one more variable, where its equations hold, and is undefined
    elsewhere. So a proof over that variable's range excludes every root, and also covers there being none.
    """

    def __init__(self, study: Study) -> None:
        study = self._study = spelt_out(study)
        self._copies: dict[Scenario, dict[str, str]] = {Scenario(): {}}
        self._derived: set[str] = set()
        self._trials: dict[str, Variable] = {}
        self.variables = ChainMap(self._trials, dict(study.variables)) if study.unknowns else study.variables
        self.unknowns: dict[str, tuple[System, int]] = {}
        self.definitions: dict[str, Expression] = {
            name: Number(parameter.quantity.number, parameter.quantity.unit)
            for name, parameter in study.parameters.items()
        }
        for name in self._computed if study.unknowns else study.derived:
            self._define(name, {}, Scenario())

    def condition(self, constraint: str, scenario: Scenario) -> Expression:
        """The constraint over the scenario's copies, with each equality's tolerance written in.

        Only `flatten` checks that the study demands the scenario.
        """
        entry = self._study.constraints[constraint]
        return self._lower(entry.expression, self.copies(scenario), entry)

    def value(self, expression: Expression, scenario: Scenario) -> Expression:
        """A further formula over the scenario's copies. Any equality in it gets the default tolerance."""
        return self._lower(expression, self.copies(scenario), None)

    def problem(self, wanted: Iterable[tuple[str, Scenario]]) -> Problem:
        """These constraints, each in its scenario.

        The result shares this flattener's mappings, which later calls add to.
        """
        conditions = tuple(Condition(name, scenario, self.condition(name, scenario)) for name, scenario in wanted)
        return Problem(self.variables, self.definitions, conditions, self.unknowns)

    def copies(self, scenario: Scenario) -> Mapping[str, str]:
        """The name that stands for each value that the scenario alters."""
        if scenario in self._copies:
            return self._copies[scenario]
        study, suffix = self._study, f"~{len(self._copies)}"
        copies = {name: own[scenario.case] for name, own in study.settings.items() if scenario.case in own}
        altered: dict[str, Expression] = {}
        if scenario.case != NOMINAL:
            altered = {name: Number(q.number, q.unit) for name, q in study.cases[scenario.case].values.items()}
        for name, deviation in scenario.deviations:
            altered[name] = deviate(study, name, altered.get(name, Name(copies.get(name, name))), deviation)
        copies |= {name: name + suffix for name in altered}
        self._copies[scenario] = copies
        self.definitions.update((name + suffix, expression) for name, expression in altered.items())
        for name in self._computed:
            if any(read in copies for read in study.inputs_of(name)):
                copies[name] = name + suffix
                self._define(name, copies, scenario)
        return copies

    @cached_property
    def _computed(self) -> tuple[str, ...]:
        return self._study.closure([*self._study.derived, *self._study.simulated, *self._study.unknowns])

    def _define(self, name: str, copies: Mapping[str, str], scenario: Scenario) -> None:
        own = copies.get(name, name)
        if name in self._study.derived:
            self._derived.add(own)
            self.definitions[own] = self._lower(self._study.derived[name].expression, copies, None)
        elif name in self._study.unknowns:
            block = self._study.blocks[name]
            if (position := block.unknowns.index(name)) > 0:
                system = self.unknowns[copies.get(block.unknowns[0], block.unknowns[0])][0]
            else:
                system = self._system(block, copies, scenario)
            self.unknowns[own] = system, position
            self.definitions[own] = Sum((Name(system.variables[position].name), Name(solved(system))), (1, 1))

    def _system(self, block: EquationBlock, copies: Mapping[str, str], scenario: Scenario) -> System:
        """Trial values are named by what the scenario changes for them, so that solver and checker agree on names."""
        study, reads = self._study, set(self._study.closure(block.inputs) if copies else ())
        case = scenario.case if _differs(study, scenario.case, reads) else NOMINAL
        key = repr([case, *sorted((name, str(by)) for name, by in scenario.deviations if name in reads)])
        names = {name: copies.get(name, name) for name in block.inputs}
        inputs = tuple(names.values())
        names |= {name: f"?{name!r} {key}" for name in (*block.unknowns, *block.derived)}
        entries = [study.unknowns[name] for name in block.unknowns]
        variables = tuple(Variable(name=names[e.name], low=e.low, high=e.high, unit=e.unit) for e in entries)
        self._trials.update((variable.name, variable) for variable in variables)
        inner = {}
        for name in block.derived:
            self._derived.add(names[name])
            inner[names[name]] = self._lower(study.derived[name].expression, names, None)
            self.definitions.setdefault(names[name], inner[names[name]])
        equations = [self._equation(entry.expression, names) for entry in entries]
        system = System(variables, inner, tuple(Sum((e.left, e.right), (1, -1)) for e in equations), inputs)
        if any(map(_may_overflow, (*system.residuals, *inner.values()))):
            # A tolerance that is a share of an overflowing term rules nothing out, so the residual is also capped.
            equations += [Compare("<=", Call("abs", (each,)), _LARGEST_RESIDUAL) for each in system.residuals]
        where_solved = tree.If(tree.And(tuple(equations)), _ZERO, Product((Number(Fraction(1)), _ZERO), (1, -1)))
        self.definitions.setdefault(solved(system), Product((_ZERO, where_solved), (1, 1)))
        return system

    def _equation(self, equation: Compare, names: Mapping[str, str]) -> Compare:
        """It gets a tolerance so that floats can meet it. That only adds trial values, so proofs stay sound."""
        left, right = (self._lower(side, names, None) for side in (equation.left, equation.right))
        lone = len({term for term in self._terms((left, right)) if term != _ZERO}) < 2
        plain = Compare("==", left, right)
        return replace(plain, tolerance=Number(_LONE_TOLERANCE) if lone else self._tolerance(plain, None))

    def _lower(self, expression: Expression, copies: Mapping[str, str], owner: Constraint | None) -> Expression:
        if not copies and not tree.has_equality(expression):
            return expression
        if not copies and type(expression) is Compare and not tree.has_equality(expression.left, expression.right):
            return replace(expression, tolerance=self._tolerance(expression, owner))

        def lower(node: Expression) -> Expression:
            if isinstance(node, Name) and node.id in copies:
                return Name(copies[node.id], span=node.span)
            if isinstance(node, tree.Attribute) and node.variable in copies:
                return replace(node, variable=copies[node.variable])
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
        terms: list[Expression] = []
        seen: set[str] = set()
        waiting = list(reversed(sides))
        while waiting:
            node = waiting.pop()
            if isinstance(node, Sum):
                waiting.extend(reversed(node.terms))
            elif (
                isinstance(node, Name)
                and node.id in self._derived
                and isinstance(self.definitions[node.id], Sum | Name)
            ):
                if node.id not in seen:
                    seen.add(node.id)
                    waiting.append(self.definitions[node.id])
            else:
                terms.append(node)
        return terms


_NOMINAL_ONLY = (Scenario(),)


def _differs(study: Study, case: str, names: Collection[str]) -> bool:
    """Whether a case gives any of these names a value of its own."""
    if case == NOMINAL:
        return False
    return not study.cases[case].values.keys().isdisjoint(names) or not study.settings.keys().isdisjoint(names)


def _may_overflow(expression: Expression) -> bool:
    return any(
        (isinstance(node, Call) and node.function in ("exp", "sinh", "cosh"))
        or (isinstance(node, tree.Power) and bool(tree.names_in(node.exponent)))
        for node in tree.walk(expression)
    )


def solved(system: System) -> str:
    """The name of a value that is 0 where the equations hold, and undefined elsewhere."""
    return f"{system.variables[0].name} solved"


def _require_demanded(study: Study, constraint: str, scenario: Scenario) -> None:
    if scenario.deviations and study.constraints[constraint].stack != "worst":
        raise ValueError(f"{constraint} is a statistical stack, so it need not hold at every deviation")
    if scenario.case not in (study.constraints[constraint].cases or (NOMINAL, *study.cases)):
        raise ValueError(f"{constraint} does not apply in the case {scenario.case!r}")
    if len(dict(scenario.deviations)) != len(scenario.deviations):
        raise ValueError("a name deviates twice")
    for name, deviation in scenario.deviations:
        tolerance = study.tolerances.get(name)
        if tolerance is None or not tolerance.low <= deviation <= tolerance.high:
            raise ValueError(f"a deviation of {deviation} is outside the tolerance of {name}")
