"""What a weighted sum of rows proves, in exact arithmetic. Poor weights can only weaken it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq

from workbench.formulas import reals
from workbench.formulas.reals import ZERO, rational
from workbench.proofs.certificate import Lemma
from workbench.solver.box import BOTH, LOW, NO_NODE, Combination, Step
from workbench.solver.compiled import Compiled
from workbench.solver.graph import Graph
from workbench.solver.linear.rows import CONSTANT, Form, Ranges, Row, Rows, Sizes
from workbench.solver.trail import Proof

Weights = Sequence[tuple[Row, float]]
"""A weight is positive to use a row as a floor, and negative to use it as a cap."""


def least(costs: Form, weights: Weights, rows: Rows, ranges: Ranges) -> Fraction:
    """No design that meets these rows costs less. With no costs, a result above 0 shows that there is no design.

    The cost is the weighted sum of the rows, which their limits bound, plus a remainder, which the ranges bound.
    """
    remainder, sizes = dict(costs), Sizes(ranges)
    bound = remainder.pop(CONSTANT, ZERO)
    for row, weight in weights:
        if row.relation[0] == ("<" if weight > 0 else ">"):
            raise ValueError("a weight would turn its row round")
        exact = fmpq(*weight.as_integer_ratio())
        bound += exact * row.limit
        if row.relation == "==":
            bound -= abs(exact) * rows.band(row, sizes)
        for name, coefficient in row.coefficients.items():
            remainder[name] = remainder.get(name, ZERO) - exact * coefficient
    for name, coefficient in remainder.items():
        if coefficient:
            bound += coefficient * rational(ranges[name][coefficient < ZERO])
    return reals.to_fraction(bound)


def as_proof(weights: Weights, compiled: Compiled) -> Proof:
    """The same contradiction as steps on the graph's terms, for a certificate."""
    graph, sums = compiled.graph, dict[int, Fraction]()
    roots = {compiled.roots(row.constraint)[row.scenario] for row, _ in weights}
    steps: list[Step] = []
    for node in reversed(graph.cone(roots)):
        if graph.kinds[node] == "all":
            steps += [(node, part, BOTH, 0.0) for part in graph.operands[node]]
    for row, weight in weights:
        condition = compiled.condition(compiled.rows.comparison(row))
        compared, *sizes = graph.operands[condition]
        steps += [(node, node, BOTH, 0.0) for node in graph.cone(sizes) if graph.operands[node]]
        steps.append((condition, compared, BOTH, 0.0))
        name, coefficient = next(iter(row.coefficients.items()))
        scale = reals.to_fraction(coefficient) / _coefficient(graph, compared, graph.variable(name))
        sums[compared] = sums.get(compared, 0) + Fraction(weight) * scale
    # A long derived name is a sum inside a sum, and cancels if its own definition is added too.
    for node in reversed(graph.cone(sums)):
        for operand, c in zip(graph.operands[node], graph.terms[node].numbers[1:], strict=True):
            if graph.operands[operand]:
                sums[operand] = sums.get(operand, 0) + sums[node] * c
    used = {Lemma("sum", node): weight for node, weight in sums.items() if graph.operands[node]}
    steps.append((Combination(tuple(used), tuple(used.values()), None), NO_NODE, LOW, 0.0))
    return Proof(set(), roots, steps)


def _coefficient(graph: Graph, node: int, variable: int) -> Fraction:
    parts = zip(graph.operands[node], graph.terms[node].numbers[1:], strict=True)
    found = (c * _coefficient(graph, x, variable) for x, c in parts if x == variable or graph.operands[x])
    return sum(found, Fraction(node == variable))
