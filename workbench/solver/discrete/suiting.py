"""Which parts of a study branch and cut suits. Either search is sound on any part."""

from __future__ import annotations

from workbench.solver.discrete.mixtures import MOST_WHOLE_VALUES
from workbench.solver.proving.box import Box
from workbench.solver.proving.demands import Subproblem

SOME, MANY = 3, 6
"""Discrete variables."""
SMALL, LARGE = 12, 40
"""Variables of any kind."""
MOST_NODES = 30_000
"""Beyond this one solve can take longer than propagation and local search take for the whole."""


def cuts_first(box: Box, part: Subproblem) -> bool:
    """Small parts are quicker without a warm programme, and products of positive sizes are linear in logarithms."""
    graph, count = box.graph, len(part.variables)
    discrete = [node for node in part.variables if graph.discrete(node)]
    if len(discrete) < (1 if count > SMALL else SOME) or len(part.nodes) > MOST_NODES:
        return False
    if count > 100 * len(discrete) + 200:
        return False
    if not _products(box, part) or count > LARGE:
        return True
    if len(discrete) < MANY and count <= SMALL:
        return False
    widths = [1 if node in graph.choices else graph.highs[node] - graph.lows[node] for node in discrete]
    switches = sum(graph.whole[node] and width == 1 for node, width in zip(discrete, widths, strict=True))
    if switches >= MANY or (len(discrete) == count and max(widths) < MOST_WHOLE_VALUES):
        return True
    return not logarithmic(box, part)


def logarithmic(box: Box, part: Subproblem) -> bool:
    """Whether most products keep their sign."""
    products = _products(box, part)
    return 2 * sum(box.low[node] > 0 or box.high[node] < 0 for node in products) > len(products)


def _products(box: Box, part: Subproblem) -> list[int]:
    return [node for node in part.nodes if box.graph.kinds[node] == "product" and not box.graph.constant[node]]
