"""What a weighted sum of rows proves, in exact arithmetic. Poor weights can only weaken it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from flint import fmpq

from workbench.formulas.rigorous import reals
from workbench.formulas.rigorous.reals import ZERO, rational
from workbench.proofs.certificate import Lemma
from workbench.solver.proving.box import BOTH, LOW, NO_NODE, Combination, Step
from workbench.solver.proving.trail import Proof
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.terms.graph import Graph
from workbench.solver.terms.linear_rows import CONSTANT, Form, LinearRow, Ranges, Sizes, StudyRows

Weights = Sequence[tuple[LinearRow, float]]
"""A weight is positive to use a row as a floor, and negative to use it as a cap."""


def least(costs: Form, weights: Weights, rows: StudyRows, ranges: Ranges) -> Fraction:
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


def as_proof(weights: Weights, compiled: CompiledStudy) -> Proof:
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
        scale = reals.to_fraction(coefficient) / _passed_down(graph, {compared: Fraction(1)})[graph.variable(name)]
        sums[compared] = sums.get(compared, 0) + Fraction(weight) * scale
    # A long derived name is a sum inside a sum, and cancels if its own definition is added too.
    used = {Lemma("sum", node): weight for node, weight in _passed_down(graph, sums).items() if graph.operands[node]}
    steps.append((Combination(tuple(used), tuple(used.values()), None), NO_NODE, LOW, 0.0))
    return Proof(set(), roots, steps)


def _passed_down(graph: Graph, weights: Mapping[int, Fraction]) -> dict[int, Fraction]:
    """What each node counts for in a weighted total of sums."""
    totals = dict(weights)
    for node in reversed(graph.cone(weights)):
        for operand, c in zip(graph.operands[node], graph.terms[node].numbers[1:], strict=True):
            totals[operand] = totals.get(operand, 0) + totals[node] * c
    return totals
