"""Turn `name(arguments)` into a node: a built-in function, or a look-up in one of the study's tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.formulas import tree
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.tree import Expression, Span, Table


def require_callable(name: str, tables: Mapping[str, Table], span: Span) -> None:
    if name == "log" and name not in tables:
        raise FormulaError("'log' is ambiguous. Write ln or log10.", span)
    if name != "if" and name not in tree.FUNCTIONS and name not in tables:
        hint = suggestion(name, [*tree.FUNCTIONS, *tables]) or " To multiply, write *."
        raise FormulaError(f"{quoted(name)} is not a function or a table.{hint}", span)


def build_call(name: str, arguments: Sequence[Expression], tables: Mapping[str, Table], span: Span) -> Expression:
    if name == "if":
        if len(arguments) != 3:
            raise FormulaError("if takes a condition and two values: if(c, a, b).", span)
        return tree.If(*arguments, span=span)
    if name in ("min", "max"):
        if len(arguments) < 2:
            raise FormulaError(f"{name} takes two or more values.", span)
    elif len(arguments) != 1:
        raise FormulaError(f"{name} takes one value, not {len(arguments)}.", span)
    if name in tree.FUNCTIONS:
        return tree.Call(name, tuple(arguments), span=span)
    return tree.Lookup(tables[name], arguments[0], span=span)
