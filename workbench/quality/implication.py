"""Decide whether one version of a constraint admits more designs than another, or fewer."""

from __future__ import annotations

import hashlib
from collections.abc import Container
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Literal

from workbench.formulas import tree
from workbench.formulas.quantity import ONE, Quantity
from workbench.formulas.slopes import room
from workbench.formulas.tree import Expression, Number
from workbench.quality.opposites import does_not_pass, fails, with_opposites
from workbench.solver.results import Bounds
from workbench.solver.verdicts import Solver
from workbench.study.model import Constraint, Derived, Study, Variable
from workbench.study.problem import flatten

Direction = Literal["tightened", "loosened", "changed"]
_DIRECTIONS: tuple[tuple[Direction, str, str], ...] = (("tightened", "new", "old"), ("loosened", "old", "new"))
_WIDE = Fraction(10**15)
_SECONDS_EACH = 2.0


def meaning(study: Study, constraint: str) -> str:
    """A hash that is blind to layout, to the choice of units and to the names of parameters and derived values."""
    problem = flatten(study, [constraint])
    hashes: dict[str, str] = {}

    def digest(node: Expression) -> str:
        facts: object = None
        match node:
            case tree.Name(name):
                return hashes.get(name, name)
            case Number(value, unit):
                facts = (value * unit.factor + unit.offset, unit.pi_power)
            case tree.Compare(">" | ">=" as relation, left, right):
                return digest(tree.Compare("<" if relation == ">" else "<=", right, left))
            case tree.Compare(facts) | tree.Call(facts) | tree.Sum(_, facts) | tree.Product(_, facts):
                pass
            case tree.Lookup(table):
                knots = [([digest(Number(x, unit)) for x in xs], lookup) for unit, xs, lookup in table.axes]
                facts = knots, [y is not None and digest(Number(y, table.output_unit)) for y in table.cells]
            case tree.Attribute(variable, attribute, values):
                facts = (variable, [digest(Number(value.number, value.unit)) for value in values] or attribute)
        return hashlib.sha256(
            repr((type(node).__name__, facts, [*map(digest, tree.children(node))])).encode()
        ).hexdigest()

    for name, definition in problem.definitions.items():
        hashes[name] = digest(definition)
    return " ".join(sorted({digest(condition.expression) for condition in problem.conditions}))


def direction(old: Study, new: Study, constraint: str) -> tuple[Direction, str]:
    """The direction that is proved, within both versions' ranges, and any assumption that the proof needs."""
    both, unknown = _side_by_side(old, new, constraint)
    if both is None:
        return "changed", ""
    solver = Solver(with_opposites(both))
    positive = dict.fromkeys(unknown, (1 / _WIDE, _WIDE))

    def verdict(bounds: Bounds, *constraints: str) -> str:
        return solver.decide(_SECONDS_EACH, constraints=constraints, bounds=bounds).verdict

    for bounds in ({}, positive) if unknown else ({},):
        for result, narrow, wide in _DIRECTIONS:
            if (
                verdict(bounds, narrow, does_not_pass(wide)) == "paradox"
                and verdict(bounds, wide, fails(narrow)) == "feasible"
                # An assumption that settles either version by itself would prove nothing of the change.
                and (not bounds or verdict(bounds, fails(wide)) == verdict(bounds, narrow) == "feasible")
            ):
                return result, f"for positive {', '.join(unknown)}" if bounds else ""
    return "changed", ""


def _side_by_side(old: Study, new: Study, constraint: str) -> tuple[Study | None, list[str]]:
    """A study with the constraints `old` and `new` over shared variables, and the names that neither defines."""
    derived: dict[str, Derived] = {}
    constraints = {}
    for version, study in (("old", old), ("new", new)):
        if not study.unknowns.keys().isdisjoint(study.reads(constraint)):
            return None, []
        problem = flatten(study, [constraint])
        own = partial(_of_version, version, problem.definitions)
        for name, definition in problem.definitions.items():
            key = f"{version} {name}"
            derived[key] = Derived(name=key, formula="", expression=tree.rewrite(definition, own))
        whole = tree.And(tuple(tree.rewrite(condition.expression, own) for condition in problem.conditions))
        constraints[version] = Constraint(name=version, assertion="", expression=whole)
    both = Study(derived=derived, constraints=constraints)
    needed = both.closure([*both.reads("old"), *both.reads("new")])
    inputs = dict.fromkeys(name for name in needed if name not in derived)
    formulas = [*(derived[n].expression for n in needed if n in derived), *(c.expression for c in constraints.values())]
    if any(isinstance(n, tree.Attribute) and not n.values for formula in formulas for n in tree.walk(formula)):
        return None, []
    variables = {}
    for name in inputs:
        if (variable := _spanning(name, [s.variables[name] for s in (old, new) if name in s.variables])) is None:
            return None, []
        variables[name] = variable
    unknown = [name for name in inputs if name not in old.variables and name not in new.variables]
    return replace(both, variables=variables, derived={n: derived[n] for n in needed if n in derived}), unknown


def _of_version(version: str, defined: Container[str], node: Expression) -> Expression:
    if isinstance(node, tree.Name) and node.id in defined:
        return tree.Name(f"{version} {node.id}")
    if isinstance(node, tree.Compare) and node.relation == "==":  # keeps the tolerance that it has been given
        return tree.Compare(">=", room(node), Number(Fraction(0)))
    return node


def _spanning(name: str, versions: list[Variable]) -> Variable | None:
    if not versions:
        return Variable(name=name, low=-_WIDE, high=_WIDE, unit=ONE)
    first, last = versions[0], versions[-1]
    if first.labels != last.labels or first.unit.dimension != last.unit.dimension:
        return None
    ends = [Quantity(end, each.unit).to(first.unit) for each in versions for end in (each.low, each.high)]
    return Variable(name=name, low=min(ends), high=max(ends), unit=first.unit, integer=first.integer and last.integer)
