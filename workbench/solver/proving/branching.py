"""Where to split a box. Any choice is sound; a good one keeps the proof short."""

from __future__ import annotations

import math
from collections.abc import Mapping

from workbench.formulas.floats.intervals import HUGE, INF
from workbench.solver.proving.box import Box
from workbench.solver.proving.demands import Demands
from workbench.solver.terms import points

Split = tuple[int, float]
"""A node and a point: the node is at most the point on one side, and at least the point on the other."""


def choose_split(
    box: Box, root: Box, demands: Demands, point: list[float], blame: Mapping[int, float], depth: int
) -> Split | None:
    """None if floats can tell no two designs in the box apart. `blame` is what each node's relaxation has cost."""
    graph, low, high = box.graph, box.low, box.high
    broken = [node for node in demands.alternatives if (point[node] > 0) != demands.truths[node]]
    if logic := broken or demands.selectors:
        return _open_condition(box, logic[0]), 0.5
    # A step stays inside some box however the variables are split, so the floor itself is split.
    for node in demands.numbers:
        if graph.kinds[node] == "floor" and 0 < high[node] - low[node] < 4:
            return node, math.floor(box.middle(node)) + 0.5
    candidates = [node for node in demands.numbers if graph.kinds[node] == "variable" and _splittable(box, node)]
    if not candidates:
        if demands.alternatives:
            return _open_condition(box, demands.alternatives[0]), 0.5
        return None
    extents = {node: _extent(box, node) / _extent(root, node) for node in candidates}
    scores = _passed_down(box, demands, point, blame)
    widest = max(extents.values())
    # Now and then the widest variable is split whatever the blame, so that every range shrinks in the end.
    fair = depth % 4 == 3 and widest > 30 * extents[max(candidates, key=lambda node: scores.get(node, 0.0))]
    node = max(candidates, key=lambda node: (0.0 if fair else scores.get(node, 0.0), extents[node]))
    return node, _split_point(box, node)


def _open_condition(box: Box, node: int) -> int:
    """The condition itself if the box leaves it open, otherwise its first open part."""
    if box.low[node] < box.high[node]:
        return node
    return next(part for part in box.graph.operands[node] if box.low[part] < box.high[part])


def _splittable(box: Box, node: int) -> bool:
    return box.low[node] < _split_point(box, node) < box.high[node] and (box.graph.whole[node] or not box.thin(node))


def _extent(box: Box, node: int) -> float:
    low, high = max(box.low[node], -HUGE), min(box.high[node], HUGE)
    return (high - low) / (abs(low) + abs(high)) if low > 0 or high < 0 else high - low


def _split_point(box: Box, node: int) -> float:
    low, high, middle = box.low[node], box.high[node], box.middle(node)
    if box.graph.whole[node]:
        return math.floor(middle) + 0.5
    if node in box.graph.choices:
        inside = [value for value in box.graph.choices[node][0] if low <= value <= high]
        return 0.5 * (inside[len(inside) // 2 - 1] + inside[len(inside) // 2]) if inside[1:] else low
    # Signs settle products, powers and logarithms, so zero is a better point than the middle.
    return 0.0 if low < 0 < high and min(-low, high) > 0.1 * (high - low) else middle


def _passed_down(box: Box, demands: Demands, point: list[float], blame: Mapping[int, float]) -> dict[int, float]:
    """Share each node's blame among its operands, by how much of its width each one causes."""
    graph, low, high = box.graph, box.low, box.high
    scores = dict(blame)
    for node in reversed(demands.numbers):
        score = scores.get(node, 0.0) + (1e-6 if high[node] - low[node] == INF else 0.0)
        if score and graph.operands[node]:
            if graph.kinds[node] == "product":
                a, b = graph.operands[node]
                slopes = [(max(-low[b], high[b]), a), (max(-low[a], high[a]), b)]
            elif graph.kinds[node] == "max":
                slopes = [(1.0, x) for x in graph.operands[node] if high[x] >= low[node]]
            else:
                slopes = list(points.partials(graph, node, point))
            causes = [(min(abs(s) or 1.0, HUGE) * min(high[x] - low[x], HUGE), x) for s, x in slopes]
            total = sum(cause for cause, _ in causes) or 1.0
            for cause, operand in causes:
                scores[operand] = scores.get(operand, 0.0) + score * cause / total
    return scores
