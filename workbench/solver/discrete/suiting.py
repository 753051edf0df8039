"""Which parts of a study branch and cut suits. Either search is sound on any part."""

from __future__ import annotations

from workbench.solver.box import Box
from workbench.solver.demands import Part

MANY_DISCRETE = 6
MANY_VARIABLES = 12
MOST_IN_LOGARITHMS = 40
"""Variables."""


def cuts_first(box: Box, part: Part) -> bool:
    """Small parts are quicker without a warm programme, and products of positive sizes are linear in logarithms."""
    graph, count = box.graph, len(part.variables)
    discrete = [node for node in part.variables if graph.discrete(node)]
    if len(discrete) < (1 if count > MANY_VARIABLES else MANY_DISCRETE):
        return False
    switches = sum(graph.whole[node] and graph.highs[node] - graph.lows[node] == 1 for node in discrete)
    if switches >= MANY_DISCRETE or count > MOST_IN_LOGARITHMS:
        return True
    products = [node for node in part.nodes if graph.kinds[node] == "product" and not graph.constant[node]]
    return 2 * sum(box.low[node] > 0 or box.high[node] < 0 for node in products) <= len(products)
