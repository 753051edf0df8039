"""Which side of a comparison is the value, and which is its limit."""

from __future__ import annotations

from itertools import pairwise

from workbench.formulas import tree
from workbench.formulas.tree import Compare, Expression, Relation
from workbench.study.model import Study

OPPOSITE: dict[Relation, Relation] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "=="}
MIRRORED: dict[Relation, Relation] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


def middles_of(condition: Expression) -> set[Expression]:
    """The sides that stand between two limits, as `v` does in `v_min <= v <= v_max`."""
    chains = (node.parts for node in tree.walk(condition) if isinstance(node, tree.And))
    return {
        first.right
        for parts in chains
        for first, second in pairwise(parts)
        if isinstance(first, Compare) and isinstance(second, Compare) and first.right == second.left
    }


def limit_is_left(study: Study, comparison: Compare, middles: set[Expression]) -> bool:
    """The limit is the side that the design does not move. Failing that, it is an end of a chain, or on the right."""

    def firmness(side: Expression) -> tuple[bool, bool, bool]:
        read = study.closure(tree.names_in(side))
        return not any(name in study.variables for name in read), side not in middles, not read

    return firmness(comparison.left) > firmness(comparison.right)
