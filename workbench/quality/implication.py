"""Decide whether one version of a constraint admits more designs than another, or fewer."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Literal

from workbench.formulas import tree
from workbench.formulas.quantity import ONE, Quantity
from workbench.formulas.rigorous.slopes import room
from workbench.formulas.tree import Expression, Number
from workbench.ledger.digests import digest
from workbench.ledger.meaning import meaning, table_meaning
from workbench.quality.opposites import does_not_pass, fails, with_opposites
from workbench.solver.results import Bounds
from workbench.solver.verdicts import Solver
from workbench.study.model import Constraint, Derived, Study, Variable
from workbench.study.problem import flatten

Direction = Literal["tightened", "loosened", "changed"]
_DIRECTIONS: tuple[tuple[Direction, str, str], ...] = (("tightened", "new", "old"), ("loosened", "old", "new"))
_WIDE = Fraction(10**15)
_SECONDS_EACH = 2.0


def demand_hash(study: Study, constraint: str) -> str:
    """The ledger's hash of a formula, made blind to the names of parameters, derived values and tables."""
    problem = flatten(study, [constraint])
    hashes: dict[str, Expression] = {}

    def hashed(node: Expression) -> Expression:
        """A name that stands for a node, whose operands are such names already."""
        facts: object = node
        match node:
            case tree.Name(name):
                return hashes.get(name, node)
            case Number(value, unit):  # Without its dimension, since a bare 0 says the same as 0 m.
                facts = value * unit.factor + unit.offset, unit.pi_power
            case tree.Compare(">" | ">=" as relation, left, right):
                facts = tree.Compare("<" if relation == ">" else "<=", right, left)
            case tree.Lookup(table, arguments):
                facts = table_meaning(table), arguments
            case tree.Attribute(variable, attribute, values):
                facts = variable, values or attribute
        return tree.Name(digest(meaning(facts)))

    for name, definition in problem.definitions.items():
        hashes[name] = tree.rewrite(definition, hashed)
    return digest(sorted({digest(meaning(tree.rewrite(each.expression, hashed))) for each in problem.conditions}))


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
