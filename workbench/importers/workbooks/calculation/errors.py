"""The conditions under which a term is an error, for IFERROR and its kin. They are themselves never undefined."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from workbench.importers.workbooks.calculation.terms import (
    FALSE,
    NOT_AVAILABLE,
    TRUE,
    Operation,
    apply,
    error,
    joined,
    literal,
    negation,
    ordered,
    strict,
    when,
)
from workbench.importers.workbooks.calculation.values import LiveText, Value, fold
from workbench.importers.workbooks.sheets import CellError


def is_error(value: Value) -> Operation:
    return negation(defined(_outline(value)))


def is_not_available(value: Value) -> Operation:
    return not_available(_outline(value))


def _outline(value: Value) -> Operation:
    """A number that is an error wherever the value is, and the same error."""

    def leaf(value: Value) -> Operation:
        if isinstance(value, Operation) and not value.total:
            return when(value, 0, 0) if value.logical else value
        if isinstance(value, LiveText):
            return strict(literal(0), value.needs)
        return error(value.code) if isinstance(value, CellError) else literal(0)

    return fold(value, leaf)


def defined(term: Operation) -> Operation:
    """True where the term has a value."""
    return _derive(term, "defined", TRUE, _defined)


def not_available(term: Operation) -> Operation:
    """True where the term's error is #N/A. Of several errors, Excel gives the first."""
    return _derive(term, "not available", FALSE, _not_available)


def _derive(term: Operation, key: str, of_total: Operation, rule: Callable[[Operation], Operation]) -> Operation:
    def wanted(each: Operation) -> bool:
        return not each.total and key not in (each.memo or ())

    if wanted(term):
        for each in ordered([term], lambda each: [part for part in each.parts if wanted(part)]):
            condition = rule(each)
            condition.total = True
            each.memo = (each.memo or {}) | {key: condition}
    return of_total if term.total else (term.memo or {})[key]


def _defined(term: Operation) -> Operation:
    if term.op == "error":
        return FALSE
    if term.op == "if":
        test, then, otherwise = term.parts
        return _all([defined(test), _branches(test, defined(then), defined(otherwise))])
    return _all([*map(defined, term.parts), _domain(term)])


def _not_available(term: Operation) -> Operation:
    if term.op == "error":
        return TRUE if term.data == NOT_AVAILABLE else FALSE
    parts, own = term.parts, negation(_domain(term)) if term.op == "table" else FALSE
    if term.op == "if":
        parts, own = parts[:1], _branches(parts[0], not_available(parts[1]), not_available(parts[2]))
    for part in reversed(parts[1:] + parts[:1] if term.op == "strict" else parts):
        own = _either([not_available(part), FALSE if own is FALSE else _all([defined(part), own])])
    return own


def _domain(term: Operation) -> Operation:
    """Where the operation has a value, given that its parts have."""
    match term.op, term.parts:
        case "/" | "mod", (_, divisor):
            return negation(divisor.equals(0))
        case "sqrt", (x,):
            return x >= 0
        case "ln" | "log10", (x,):
            return x > 0
        case "asin" | "acos", (x,):
            return apply("abs", x) <= 1
        case "atan2", (y, x):
            return apply("abs", x) + apply("abs", y) > 0
        case "^", (base, exponent):
            whole = apply("floor", exponent) >= exponent
            if whole is TRUE:
                return _either([exponent >= 0, negation(base.equals(0))])
            if whole is FALSE and (exponent > 0) is TRUE:
                return base >= 0
            return _either([base > 0, _all([base >= 0, exponent >= 0]), _all([base < 0, whole])])
        case "table", (x,):
            return _all([x >= term.data.points[0][0], x <= term.data.points[-1][0]])
    return TRUE


def _branches(test: Operation, then: Operation, otherwise: Operation) -> Operation:
    if then is otherwise:
        return then
    if TRUE in (then, otherwise):
        return _either([test, otherwise] if then is TRUE else [negation(test), then])
    return _either([_all([test, then]), _all([negation(test), otherwise])])


def _all(tests: Iterable[Operation]) -> Operation:
    return joined("and", tests)


def _either(tests: Iterable[Operation]) -> Operation:
    return joined("or", tests)
