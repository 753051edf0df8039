"""Which side of a comparison is the value, and which is its limit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from workbench.formulas import tree
from workbench.formulas.tree import NEGATED, Compare, Expression, Relation
from workbench.study.model import Study

_Context = TypeVar("_Context")

OPPOSITE: dict[str, Relation] = {**NEGATED, "==": "=="}


def middles_of(condition: Expression) -> set[Expression]:
    """The sides that stand between two limits, as `v` does in `v_min <= v <= v_max`."""
    chains = (node.parts for node in tree.walk(condition) if isinstance(node, tree.And))
    return {
        first.right
        for parts in chains
        for first, second in pairwise(parts)
        if isinstance(first, Compare) and isinstance(second, Compare) and first.right == second.left
    }


def with_comparisons(
    node: Expression, change: Callable[[Compare, _Context], Expression], context: _Context, wanted: bool = True
) -> Expression:
    """Change each comparison that a condition joins. Negations are carried down to them first, but for `!=`."""
    if isinstance(node, tree.Not):
        return with_comparisons(node.operand, change, context, not wanted)
    if not isinstance(node, Compare):
        parts = tuple(with_comparisons(part, change, context, wanted) for part in tree.children(node))
        return (tree.And if isinstance(node, tree.And) == wanted else tree.Or)(parts, span=node.span)
    if wanted or node.relation != "==":
        return change(node if wanted else replace(node, relation=OPPOSITE[node.relation]), context)
    return tree.Not(node, span=node.span)


def limit_is_left(study: Study, comparison: Compare, middles: set[Expression]) -> bool:
    """The limit is the side that the design does not move. Failing that, it is an end of a chain, or on the right."""

    def firmness(side: Expression) -> tuple[bool, bool, bool]:
        read = study.closure(tree.names_in(side))
        return not any(name in study.variables for name in read), side not in middles, not read

    return firmness(comparison.left) > firmness(comparison.right)
