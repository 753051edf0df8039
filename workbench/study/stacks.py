"""Statistical stacks: constraints whose tolerances add up by the root sum of squares."""

from __future__ import annotations

from workbench.formulas import tree
from workbench.formulas.tree import Compare, Expression


def comparisons_of(condition: Expression) -> list[Compare]:
    """The comparisons that a condition joins, without those inside its values."""
    if isinstance(condition, Compare):
        return [condition]
    return [each for part in tree.children(condition) for each in comparisons_of(part)]
