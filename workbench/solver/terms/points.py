"""Values and gradients at one point, in plain floating point. They guide searches and prove nothing."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence

from workbench.formulas.floats.intervals import HUGE
from workbench.proofs.terms import COMPARISONS
from workbench.solver.terms.graph import Graph

TOUCHING = 1e-13
"""A relative slack this small may be rounding, so the limit gets the benefit of the doubt if it is closed."""


def evaluate(graph: Graph, nodes: Iterable[int], values: list[float]) -> None:
    """Fill in the nodes' values from the variables'. A condition's value is a relative slack: above 0 if it holds."""
    kinds, operands, linears, curves = graph.kinds, graph.operands, graph.linears, graph.curves
    for node in nodes:
        kind = kinds[node]
        if kind == "sum":
            (total, _), parts, _ = linears[node]
            for coefficient, operand in parts:
                total += coefficient * values[operand]
            values[node] = total
        elif kind == "product":
            a, b = operands[node]
            product = values[a] * values[b]
            values[node] = product if -HUGE < product < HUGE else math.copysign(HUGE, product)
        elif node in curves:
            values[node] = curves[node].value(values[operands[node][0]])
        elif kind in COMPARISONS:
            _, _, _, _, lower_truth, strict, limit = graph.thresholds[node]
            x = operands[node][0]
            size = abs(limit) + (size_of(graph, x, values) if x in linears else abs(values[x]))
            slack = (limit - values[x] if lower_truth else values[x] - limit) / size if size else 0.0
            values[node] = slack - TOUCHING / 100 if strict else slack + TOUCHING
        elif kind == "all":
            values[node] = min(map(values.__getitem__, operands[node]), default=1.0)
        elif kind != "variable":
            values[node] = _other(graph, node, values)


def _other(graph: Graph, node: int, values: list[float]) -> float:
    parts = [values[operand] for operand in graph.operands[node]]
    match graph.kinds[node]:
        case "any" | "max":
            return max(parts, default=-1.0)
        case "map":
            return graph.surfaces[node].value(*parts)
        case "not":
            return -parts[0]
        case "if":
            return parts[1] if parts[0] > 0 else parts[2]
        case "within":
            size = size_of(graph, graph.operands[node][0], values)
            return TOUCHING + ((tolerance_of(graph, node, values) - abs(parts[0])) / size if size else 0.0)
    return math.pi


def size_of(graph: Graph, node: int, values: list[float]) -> float:
    """The scale against which a node's value is large or small: for a sum, the sizes of its parts added up."""
    if node not in graph.linears:
        return abs(values[node])
    (size, _), parts, _ = graph.linears[node]
    size = abs(size)
    for coefficient, operand in parts:
        size += abs(coefficient * values[operand])
    return size


def tolerance_of(graph: Graph, equality: int, values: list[float]) -> float:
    (least, _), parts = graph.bands[equality]
    return max([least, *[weight * abs(values[operand]) for (weight, _), operand in parts]])


def partials(graph: Graph, node: int, values: list[float]) -> Sequence[tuple[float, int]]:
    """The derivative of a node by each operand that it follows at this point."""
    kind, operands = graph.kinds[node], graph.operands[node]
    if kind == "sum":
        return graph.linears[node].parts
    if kind == "product":
        return (values[operands[1]], operands[0]), (values[operands[0]], operands[1])
    if node in graph.curves:
        slope = graph.curves[node].slope(values[operands[0]])
        return ((slope if abs(slope) < HUGE else 1e8, operands[0]),)
    if kind == "map":
        return tuple(zip(graph.surfaces[node].slopes(values[operands[0]], values[operands[1]]), operands, strict=True))
    if kind == "max":
        return ((1.0, max(operands, key=values.__getitem__)),)
    if kind == "if":
        return ((1.0, operands[1] if values[operands[0]] > 0 else operands[2]),)
    return ()


def gradients(
    graph: Graph, nodes: Iterable[int], values: list[float], seeds: dict[int, dict[int, float]]
) -> dict[int, dict[int, float]]:
    """Each node's sparse gradient, by the chain rule from the gradients of some variables."""
    found = dict(seeds)
    for node in nodes:
        gradient: dict[int, float] = {}
        for factor, operand in partials(graph, node, values):
            if operand in found:
                for column, slope in found[operand].items():
                    gradient[column] = gradient[column] + factor * slope if column in gradient else factor * slope
        if gradient:
            found[node] = gradient
    return found


def half_hessian(
    graph: Graph,
    nodes: Sequence[int],
    values: list[float],
    slopes: Mapping[int, Mapping[int, float]],
    adjoints: list[float],
    count: int,
) -> list[float]:
    """A flat matrix that with its transpose gives the second derivatives of a weighted sum of nodes.

    `slopes` are the nodes' gradients. `adjoints` start as the weights, and end as the sum's derivative by each node.
    """
    half = [0.0] * count**2
    for node in reversed(nodes):
        if not (weight := adjoints[node]):
            continue
        for factor, operand in partials(graph, node, values):
            adjoints[operand] += weight * factor
        a = b = graph.operands[node][0]
        if graph.kinds[node] == "product":
            b = graph.operands[node][1]
        elif (curve := graph.curves.get(node)) and graph.kinds[node] not in ("abs", "table", "floor"):
            step = 1e-6 * abs(values[a]) or 1e-9
            weight *= (curve.slope(values[a] + step) - curve.slope(values[a])) / (2 * step)
        else:
            continue
        if a in slopes and b in slopes and abs(weight) < HUGE:
            for row, first in slopes[a].items():
                for column, second in slopes[b].items():
                    half[row * count + column] += weight * first * second
    return half
