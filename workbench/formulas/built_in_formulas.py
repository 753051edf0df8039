"""The formulas in a built-in function's definition, as trees."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

from workbench.formulas import tree
from workbench.formulas.functions import FUNCTIONS, BuiltIn
from workbench.formulas.parser import parse_plain
from workbench.formulas.tree import Call, Compare, Expression, Number

_ZERO = Number(Fraction(0))


@lru_cache(maxsize=256)
def template(text: str) -> Expression:
    """One of a function's formulas, over the names of its parameters."""
    return parse_plain(text)


def filled(text: str, call: Call) -> Expression:
    """One of a function's formulas, over a call's arguments. An argument that it repeats is shared, not copied."""
    arguments = dict(zip(FUNCTIONS[call.function].names(len(call.arguments)), call.arguments, strict=True))
    return tree.rewrite(template(text), lambda node: arguments[node.id] if type(node) is tree.Name else node)


def formula_of(function: BuiltIn, count: int) -> str:
    """A function of so many arguments in terms of others, or nothing if it stands by itself."""
    if function.charts:
        branches = "".join(f"if({condition}, {formula}, " for condition, formula in function.charts)
        return branches + "1 / 0" + ")" * len(function.charts)
    return function.formula if isinstance(function.formula, str) else function.formula(function.names(count))


def expanded(call: Call) -> Expression | None:
    """A call in terms of other functions, or None if its function stands by itself."""
    text = formula_of(FUNCTIONS[call.function], len(call.arguments))
    return filled(text, call) if text else None


def vanishes(node: Expression) -> Expression:
    """The condition that a value is exactly 0, which `==` would blur by its tolerance."""
    return tree.And((Compare("<=", node, _ZERO), Compare(">=", node, _ZERO)))


def undefined_where(call: Call) -> list[Expression]:
    """Conditions of which one holds exactly where a call's arguments have values and the call has none."""
    function, x = FUNCTIONS[call.function], call.arguments[0]
    found = [vanishes(filled(function.pole, call))] if function.pole else []
    if domain := function.domain:
        found.append(Compare("<=" if domain.open else "<", x, Number(Fraction(domain.low))))
        if domain.high is not None:
            found.append(Compare(">", x, Number(Fraction(domain.high))))
    return found
