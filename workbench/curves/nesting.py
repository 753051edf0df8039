"""Parameters that are only limits. Moving one the loose way loses no design, so its points bound each other."""

from __future__ import annotations

from workbench.formulas import tree
from workbench.formulas.tree import Expression, Name
from workbench.study.model import Study, StudyObjective


def loosening(study: Study, name: str, goal: StudyObjective | None) -> int:
    """1 if raising the parameter keeps every design and its value, -1 if lowering does, and 0 if that is not sure."""
    if name not in study.parameters or name in study.tolerances:
        return 0
    if goal and _reads(study, goal.measure.expression, name):
        return 0
    ways = set[int]().union(*[_ways(study, study.constraints[each].expression, name) for each in study.blocking])
    return 1 if ways <= {1} else -1 if ways == {-1} else 0


def _ways(study: Study, condition: Expression, name: str) -> set[int]:
    if isinstance(condition, tree.And | tree.Or):
        return set[int]().union(*[_ways(study, part, name) for part in condition.parts])
    if not _reads(study, condition, name):
        return set()
    if isinstance(condition, tree.Compare) and condition.relation != "==":
        sides = (condition.left, condition.right)
        smaller, larger = sides if condition.relation[0] == "<" else reversed(sides)
        for limit, other, way in ((larger, smaller, 1), (smaller, larger, -1)):
            if limit == Name(name) and not _reads(study, other, name):
                return {way}
    return {0}


def _reads(study: Study, expression: Expression, name: str) -> bool:
    return name in study.closure(tree.names_in(expression))
