"""Numbers and conditions in the study's language, as a graph that shares its parts.

A term is *fixed* if no open input reaches it. It still keeps its formula, so that the study reads as the workbook
does. Graphs are as deep as a workbook's chains are long: walk them with `ordered`, never by recursion.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from workbench.graphs import postorder

NOT_AVAILABLE = "#N/A"
RELATIONS = ("<", "<=", ">", ">=", "==")


def snapped(number: float) -> float:
    """To the 15 digits by which Excel compares and rounds."""
    return float(f"{number:.15g}")


FLOATS: dict[str, Callable[..., float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow, "neg": operator.neg,
    "sum": lambda *terms: math.fsum(terms), "min": min, "max": max, "abs": abs, "sqrt": math.sqrt, "exp": math.exp,
    "ln": math.log, "log10": math.log10, "sin": math.sin, "cos": math.cos, "tan": math.tan, "asin": math.asin,
    "acos": math.acos, "atan": math.atan, "atan2": math.atan2, "sinh": math.sinh, "cosh": math.cosh, "tanh": math.tanh,
    "erf": math.erf,
    "sign": lambda x: (x > 0) - (x < 0),
    "floor": lambda x: math.floor(snapped(x)),
    "ceil": lambda x: math.ceil(snapped(x)),
    "mod": lambda x, y: 0.0 if snapped(x / y).is_integer() else x % y,
    "round": lambda x, digits=0: float(
        Decimal(f"{x:.15g}").scaleb(int(digits)).to_integral_value(ROUND_HALF_UP).scaleb(-int(digits))
    ),
    "<": lambda x, y: snapped(x) < snapped(y), "<=": lambda x, y: snapped(x) <= snapped(y),
    ">": lambda x, y: snapped(x) > snapped(y), ">=": lambda x, y: snapped(x) >= snapped(y),
    "==": lambda x, y: snapped(x) == snapped(y),
    "not": operator.not_, "and": lambda *parts: all(parts), "or": lambda *parts: any(parts),
}  # fmt: skip
"""Each operation on constants. It raises where Excel gives an error."""

_PARTIAL = frozenset({"/", "^", "sqrt", "ln", "log10", "asin", "acos", "atan2", "mod", "table", "error"})
_LOGICAL = frozenset({*RELATIONS, "not", "and", "or", "truth"})


class Operation:
    """An operation of `FLOATS`, or one of these.

    - `number`, `pi`, `truth` and `error` are constants, and `data` is an error's code.
    - `cell` is named in the study. `data` is its place, and its one part is its formula, if that is live.
    - `variable` is the formula of an open input, and its `data` is its range if it has one.
    - `if` has a condition and two branches, which may be conditions.
    - `strict` is its first part, but undefined wherever one of the others is.
    - `table` looks its part up in the `LookupTable` that is its `data`; `attribute` is a column of a catalogue.
    - `picked` is its part, which is known to take `data[1][i]` where the selector `data[0]` takes its i-th arm.
    """

    __slots__ = ("baked", "data", "fixed", "logical", "memo", "op", "parts", "selector", "total")

    def __init__(
        self, op: str, parts: tuple[Operation, ...] = (), data: Any = None, fixed: float | None = None
    ) -> None:
        self.op, self.parts, self.data, self.fixed = op, parts, data, fixed
        self.logical: bool = op in _LOGICAL
        self.total: bool = True
        """It is certainly never undefined."""
        self.selector: Any = None
        """The one selector on which it depends, if there is one."""
        self.baked = False
        """Its value was used to shape some formula, so changing it in the study would not have Excel's effect."""
        self.memo: dict[str, Operation] | None = None
        """Conditions that have been derived from it."""

    def __add__(self, other: Operation | float) -> Operation:
        return apply("+", self, other)

    def __radd__(self, other: float) -> Operation:
        return apply("+", other, self)

    def __sub__(self, other: Operation | float) -> Operation:
        return apply("-", self, other)

    def __rsub__(self, other: float) -> Operation:
        return apply("-", other, self)

    def __mul__(self, other: Operation | float) -> Operation:
        return apply("*", self, other)

    def __rmul__(self, other: float) -> Operation:
        return apply("*", other, self)

    def __truediv__(self, other: Operation | float) -> Operation:
        return apply("/", self, other)

    def __rtruediv__(self, other: float) -> Operation:
        return apply("/", other, self)

    def __pow__(self, other: Operation | float) -> Operation:
        return apply("^", self, other)

    def __neg__(self) -> Operation:
        return literal(-self.fixed) if self.op == "number" and self.fixed is not None else apply("neg", self)

    def __lt__(self, other: Operation | float) -> Operation:
        return apply("<", self, other)

    def __le__(self, other: Operation | float) -> Operation:
        return apply("<=", self, other)

    def __gt__(self, other: Operation | float) -> Operation:
        return apply(">", self, other)

    def __ge__(self, other: Operation | float) -> Operation:
        return apply(">=", self, other)

    def equals(self, other: Operation | float) -> Operation:
        return apply("==", self, other)


TRUE, FALSE, PI = Operation("truth", fixed=1.0), Operation("truth", fixed=0.0), Operation("pi", fixed=math.pi)


HALF = Operation("/", (Operation("number", fixed=1.0), Operation("number", fixed=2.0)), fixed=0.5)
"""What a flag of 0 or 1 is compared with. A plain number there would be offered as a limit to relax."""


def literal(number: float) -> Operation:
    return Operation("number", fixed=float(number))


def error(code: str) -> Operation:
    term = Operation("error", data=code)
    term.total = False
    return term


def built(op: str, parts: tuple[Operation, ...], data: Any = None) -> Operation:
    """A live term over these parts."""
    term, selector, single = Operation(op, parts, data), None, True
    for part in parts:
        if part.fixed is None and part.op != "error":
            single = single and part.selector is not None and selector in (None, part.selector)
            selector = part.selector
        if not part.total:
            term.total = False
    if op in _PARTIAL and not _always_defined(op, parts):
        term.total = False
    term.selector = selector if single else None
    return term


def apply(op: str, *operands: Operation | float) -> Operation:
    """An operation that is undefined wherever an operand is."""
    parts = tuple([each if isinstance(each, Operation) else literal(each) for each in operands])
    live = False
    for part in parts:
        if part.fixed is None:
            if part.op == "error":
                return part
            live = True
    if live:
        return built(op, parts)
    value = computed(op, [part.fixed for part in parts])
    if isinstance(value, str) or op in _LOGICAL:
        bake(*parts)
        return error(value) if isinstance(value, str) else TRUE if value else FALSE
    return Operation(op, parts, fixed=value)


def computed(op: str, numbers: Sequence[Any]) -> float | str:
    """An operation's value at constants, or the code of Excel's error."""
    try:
        value = float(FLOATS[op](*numbers))
    except ZeroDivisionError:
        return "#DIV/0!"
    except (ValueError, OverflowError):
        return "#NUM!"
    return value if math.isfinite(value) else "#NUM!"


def combined(op: str, terms: Sequence[Operation], empty: float = 0) -> Operation:
    """The `sum`, `min`, `max` or product (`*`) of any number of terms."""
    if len(terms) < 2:
        return terms[0] if terms else literal(empty)
    if op == "*":
        product = terms[0]
        for term in terms[1:]:
            product = product * term
        return product
    if len(terms) > 200:
        return combined(op, [combined(op, terms[start : start + 200]) for start in range(0, len(terms), 200)])
    return apply(op, *terms)


def when(test: Operation, then: Operation | float, otherwise: Operation | float) -> Operation:
    """It needs only its condition and the branch taken."""
    yes, no = (each if isinstance(each, Operation) else literal(each) for each in (then, otherwise))
    if test.op == "error":
        return test
    if test.fixed is not None:
        return yes if test.fixed else no
    if test.op == "strict":
        return strict(when(test.parts[0], yes, no), test.parts[1:])
    if same(yes, no):
        return strict(yes, [test])
    if yes.op == no.op == "truth":
        return test if yes.fixed else negation(test)
    term = built("if", (test, yes, no))
    term.logical = yes.logical or no.logical
    return term


def same(first: Operation, second: Operation) -> bool:
    """Whether they are one term, or equal constants."""
    constants = not first.parts and first.op == second.op and first.op in ("number", "error")
    return first is second or (constants and (first.fixed, first.data) == (second.fixed, second.data))


def strict(term: Operation, needs: Iterable[Operation]) -> Operation:
    """The term, but undefined wherever one of `needs` is."""
    if term.op == "strict":
        term, needs = term.parts[0], [*needs, *term.parts[1:]]
    operands = [operand for need in needs if not need.total for operand in _operands(need)]
    if not operands or term.op == "error":
        return term
    implied = certain_parts(term)
    wanted = {operand: None for operand in operands if operand not in implied}
    if not wanted:
        return term
    result = built("strict", (term, *wanted))
    result.logical = term.logical
    return result


def negation(test: Operation) -> Operation:
    if test.op == "strict":
        return strict(negation(test.parts[0]), test.parts[1:])
    return test.parts[0] if test.op == "not" else apply("not", test)


def joined(op: str, tests: Iterable[Operation]) -> Operation:
    """`and` or `or` as the study's language has them: one part can decide it, even if another is undefined."""
    decisive, neutral = (FALSE, TRUE) if op == "and" else (TRUE, FALSE)
    parts = dict.fromkeys(test for test in tests if test is not neutral)
    if decisive in parts:
        return decisive
    return built(op, tuple(parts)) if len(parts) > 1 else next(iter(parts), neutral)


def joined_strictly(op: str, tests: Sequence[Operation]) -> Operation:
    """Excel's AND or OR, which is an error if any part is."""
    if failed := next((test for test in tests if test.op == "error"), None):
        return failed
    return strict(joined(op, [test.parts[0] if test.op == "strict" else test for test in tests]), tests)


def bake(*terms: Operation) -> None:
    """Note that the present values of these terms' fixed parts have been relied on."""
    waiting = list(terms)
    while waiting:
        if not (term := waiting.pop()).baked:
            term.baked = True
            waiting += term.parts


def ordered(
    roots: Iterable[Operation], parts_of: Callable[[Operation], Sequence[Operation]] = lambda term: term.parts
) -> list[Operation]:
    """The terms and all their parts, each after its own parts."""
    return postorder(roots, parts_of)


def _always_defined(op: str, parts: tuple[Operation, ...]) -> bool:
    """Only a literal counts, since a parameter may be changed."""
    last = parts[-1].fixed if parts[-1].op in ("number", "pi") else None
    if op == "^":
        positive = parts[0].op == "number" and (parts[0].fixed or 0) > 0
        return positive or (last is not None and last > 0 and last.is_integer())
    return op in ("/", "mod") and bool(last)


def _operands(need: Operation) -> list[Operation]:
    """Numbers that are all defined just where this term is."""
    if need.total:
        return []
    if need.op in (*RELATIONS, "not", "strict", "and", "or"):
        return [operand for part in need.parts for operand in _operands(part)]
    return [built("if", (need, literal(1), literal(0)))] if need.logical else [need]


def certain_parts(term: Operation) -> set[Operation]:
    """Some of the terms without which this one is undefined: those in its own cell."""
    found, waiting = set(), [term]
    while waiting:
        if (term := waiting.pop()) not in found and not term.total:
            found.add(term)
            if term.op not in ("cell", "and", "or"):
                waiting += term.parts[:1] if term.op == "if" else term.parts
    return found
