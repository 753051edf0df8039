"""Turn `name(arguments)` into a node: a look-up in one of the study's tables, or else a built-in function."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from workbench.formulas import tree
from workbench.formulas.errors import FormulaError, quoted, suggestion
from workbench.formulas.functions import FUNCTIONS
from workbench.formulas.tables import Table
from workbench.formulas.tree import Expression, Span

_COUNTS = {1: "one value", 2: "two values"}


def require_callable(name: str, tables: Mapping[str, Table], span: Span) -> None:
    """Raise FormulaError, with a suggestion, unless the name is `if`, a built-in function or a table."""
    if name == "log" and name not in tables:
        raise FormulaError("'log' is ambiguous. Write ln or log10.", span)
    if name != "if" and name not in FUNCTIONS and name not in tables:
        hint = suggestion(name, [*FUNCTIONS, *tables]) or " To multiply, write *."
        raise FormulaError(f"{quoted(name)} is not a function or a table.{hint}", span)


def build_call(name: str, arguments: Sequence[Expression], tables: Mapping[str, Table], span: Span) -> Expression:
    """The node for a name that `require_callable` allows. Raises FormulaError for a wrong number of arguments."""
    count = len(arguments)
    if name == "if":
        if count != 3:
            raise FormulaError("if takes a condition and two values: if(c, a, b).", span)
        return tree.If(*arguments, span=span)
    if table := tables.get(name):
        if count != len(table.axes):
            order = " The row's input comes first, then the column's." if table.axes[1:] else ""
            raise FormulaError(f"{name} takes {_COUNTS[len(table.axes)]}, not {count}.{order}", span)
        return tree.Lookup(table, tuple(arguments), span=span)
    function = FUNCTIONS[name]
    if function.takes(count):
        return tree.Call(name, tuple(arguments), span=span)
    if function.repeats:
        raise FormulaError(f"{name} takes two or more values.", span)
    wanted = "one or two values" if function.optional else _COUNTS[len(function.parameters)]
    usage = f": {function.usage}" if function.parameters[1:] else ""
    raise FormulaError(f"{name} takes {wanted}, not {count}{usage}.", span)
