"""What a formula can come to, and Excel's rules for turning one kind of value into another."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.importers.workbooks.calculation import terms
from workbench.importers.workbooks.calculation.selectors import FirstOf, Selector, arms_of
from workbench.importers.workbooks.calculation.terms import FALSE, TRUE, Operation, literal, snapped
from workbench.importers.workbooks.sheets import CellError, Constant

NA, WRONG_TYPE, BAD_NUMBER = CellError(terms.NOT_AVAILABLE), CellError("#VALUE!"), CellError("#NUM!")
BAD_REFERENCE, DIVIDED_BY_ZERO = CellError("#REF!"), CellError("#DIV/0!")
MAX_ARMS = 50_000
_LIVE_TEXT = "It compares text that holds a live number"
_NUMERAL = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*(%?)\s*")


class Untranslatable(Exception):
    """The study's language cannot say what this formula does. The message is a sentence without its full stop."""


@dataclass(eq=False, slots=True)
class PickedValue:
    """One of several values, of any kinds, as an open input decides."""

    selector: Selector
    arms: Sequence[Value]
    number: Operation | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class LiveText:
    """Text into which live numbers are written, one between each two of its `pieces`."""

    pieces: tuple[str, ...]
    operand: Operation | None = None
    """The number, if it ends the text and is the only one, as in a criterion such as `">"&B2`."""
    worded: bool = False
    """A number's format may write letters."""
    needs: tuple[Operation, ...] = ()
    """It is an error wherever one of these is."""

    @property
    def known(self) -> str:
        return " ".join(self.pieces)

    def starts_with(self, text: str) -> bool:
        """Ignoring case. Raises Untranslatable if the numbers decide it."""
        own, other = self.pieces[0].casefold(), text.casefold()
        if len(own) < len(other) and other.startswith(own) and not self.lacks(other[len(own) :]):
            raise Untranslatable(_LIVE_TEXT)
        return own.startswith(other)

    def lacks(self, text: str) -> bool:
        """Whether a word of the text is certainly nowhere in it, ignoring case. E may be an exponent's."""
        own = "".join(self.pieces).casefold()
        return not self.worded and any(w != "e" and w not in own for w in re.findall(r"[^\W\d_]+", text.casefold()))


class ValueBlock(ABC):
    """A range of cells, or an array. Places count from 0."""

    height: int
    width: int

    @abstractmethod
    def at(self, row: int, column: int) -> Value: ...

    @abstractmethod
    def part(self, row: int, column: int, height: int, width: int) -> ValueBlock: ...

    def filled(self) -> Iterator[tuple[int, int, Value]]:
        """Row by row, without the empty cells."""
        for row, values in enumerate(self.rows()):
            yield from ((row, column, value) for column, value in enumerate(values) if value is not None)

    @abstractmethod
    def rows(self) -> list[list[Value]]: ...

    def flat(self) -> list[Value]:
        return [value for row in self.rows() for value in row]


class ValueArray(ValueBlock):
    def __init__(self, rows: list[list[Value]]) -> None:
        self._rows, self.height, self.width = rows, len(rows), len(rows[0])

    def at(self, row: int, column: int) -> Value:
        return self._rows[row][column] if row < self.height and column < self.width else NA

    def part(self, row: int, column: int, height: int, width: int) -> ValueBlock:
        return ValueArray([values[column : column + width] for values in self._rows[row : row + height]])

    def rows(self) -> list[list[Value]]:
        return self._rows


@dataclass(frozen=True, slots=True)
class ValueBlocks:
    """Several ranges in one reference, as in `(A1:A3,C1:C3)` or `Jan:Dec!B2`."""

    blocks: tuple[ValueBlock, ...]


Value = Constant | Operation | PickedValue | LiveText | ValueBlock | ValueBlocks


def plain(term: Operation) -> Value:
    """The term, or the error or truth value that it is."""
    return CellError(term.data) if term.op == "error" else bool(term.fixed) if term.op == "truth" else term


def block(value: Value) -> ValueBlock:
    if isinstance(value, ValueBlocks):
        raise Untranslatable("It uses several ranges where one is needed")
    return value if isinstance(value, ValueBlock) else ValueArray([[value]])


def leaves(value: Value) -> Iterator[Value]:
    """All that a value may turn out to be."""
    waiting, seen = [value], set()
    for value in waiting:
        if not isinstance(value, PickedValue):
            yield value
        elif value not in seen:
            seen.add(value)
            waiting += value.arms


def is_number(value: Value) -> bool:
    return type(value) is float or (type(value) is Operation and not value.logical)


def is_logical(value: Value) -> bool:
    return type(value) is bool or (type(value) is Operation and value.logical)


def needs_of(value: Value) -> tuple[Operation, ...]:
    """The terms that make a single value an error."""
    return (value,) if isinstance(value, Operation) else value.needs if isinstance(value, LiveText) else ()


def is_live(value: Value) -> bool:
    return isinstance(value, PickedValue | LiveText) or (isinstance(value, Operation) and value.fixed is None)


def choose(test: Operation, then: Value, otherwise: Value) -> Value:
    if test.op == "error" or test.fixed is not None:
        return plain(test) if test.fixed is None else then if test.fixed else otherwise
    if test.op == "strict":
        return needing(choose(test.parts[0], then, otherwise), test.parts[1:])
    return PickedValue(FirstOf((test,)), (then, otherwise))


def needing(value: Value, needs: Sequence[Operation]) -> Value:
    """The value, but an error wherever one of `needs` is."""
    if all(need.total for need in needs) or isinstance(value, CellError):
        return value
    if all(is_number(leaf) or isinstance(leaf, CellError) for leaf in leaves(value)):
        return plain(terms.strict(number(value), needs))
    return PickedValue(FirstOf((terms.strict(TRUE, needs),)), (value, value))


def fold(value: Value, convert: Callable[[Any], Operation]) -> Operation:
    """One term for a value, given the term for each thing that it may be."""
    if not isinstance(value, PickedValue):
        return convert(value)
    arms = [fold(arm, convert) for arm in value.arms]
    if not isinstance(value.selector, FirstOf) and all(arm.fixed is not None or arm.op == "error" for arm in arms):
        terms.bake(*arms)
        arms = [arm if arm.fixed is None or arm.logical else literal(snapped(arm.fixed)) for arm in arms]
    term = value.selector.fold(arms)
    if term.fixed is None and term.op not in ("error", "strict") and all(not a.parts and a.op != "cell" for a in arms):
        logical, term = term.logical, terms.built("picked", (term,), (value.selector, arms))
        term.selector, term.logical = value.selector, logical
    return term


def number(value: Value) -> Operation:
    """As arithmetic takes it: an empty cell is 0, TRUE is 1, and text is its number or else an error."""
    if type(value) is Operation:
        return terms.when(value, 1, 0) if value.logical else value
    if isinstance(value, PickedValue):
        value.number = value.number or fold(value, number)
        return value.number
    if isinstance(value, str):
        return literal(parsed) if (parsed := numeral(value)) is not None else terms.error(WRONG_TYPE.code)
    if isinstance(value, CellError):
        return terms.error(value.code)
    if isinstance(value, ValueBlock):
        return number(value.at(0, 0))
    if isinstance(value, float | bool | None):
        return literal(value or 0)
    if isinstance(value, LiveText) and value.operand and not value.known.strip():
        return value.operand
    raise Untranslatable("It calculates with text that holds a live number")


def truth(value: Value) -> Operation:
    """As IF takes it."""
    if isinstance(value, PickedValue):
        return fold(value, truth)
    if isinstance(value, str):
        return {"TRUE": TRUE, "FALSE": FALSE}.get(value.upper()) or terms.error(WRONG_TYPE.code)
    if isinstance(value, Operation) and value.logical:
        return value
    return terms.negation(number(value).equals(0))


def numeral(text: str) -> float | None:
    return float(match[1]) / (100 if match[2] else 1) if (match := _NUMERAL.fullmatch(text)) else None


def text_of(value: Constant) -> str:
    if isinstance(value, float):
        return f"{value + 0.0:.15G}"
    return str(value).upper() if isinstance(value, bool) else str(value or "")


def settled(value: Value) -> Value:
    """A fixed term as its constant, and a live one as the constants that it can be, if those are known."""
    if type(value) is not Operation:
        return value
    if value.fixed is not None and not value.logical:
        terms.bake(value)
        return snapped(value.fixed)
    if value.selector is not None:
        return PickedValue(value.selector, [settled(plain(arm)) for arm in arms_of(value)])
    return PickedValue(FirstOf((value,)), (True, False)) if value.logical and value.fixed is None else plain(value)


def over(function: Callable[..., Value], *values: Value, settle: bool = False) -> Value:
    """Apply a function to each combination that the values can be. With `settle`, terms are settled first."""
    budget = [MAX_ARMS]

    def within(values: Sequence[Value]) -> Value:
        values = [settled(value) for value in values] if settle else values
        if (pick := next((value for value in values if isinstance(value, PickedValue)), None)) is None:
            return function(*values)
        budget[0] -= len(pick.arms)
        if budget[0] < 0:
            raise Untranslatable(f"It has more than {MAX_ARMS:,} possible outcomes")
        alike = [isinstance(value, PickedValue) and value.selector == pick.selector for value in values]
        arms = [
            within(
                [
                    v.arms[index] if same and isinstance(v, PickedValue) else v
                    for v, same in zip(values, alike, strict=True)
                ]
            )
            for index in range(len(pick.arms))
        ]
        return PickedValue(pick.selector, arms)

    return within(values)


def compare(relation: str, left: Value, right: Value) -> Operation:
    """Numbers come before text and text before truth values. Case is ignored, and an empty cell fits any kind."""
    if type(left) is not PickedValue and type(right) is not PickedValue:
        return _compare(relation, left, right)
    sides = [
        number(v) if all(is_number(e) or isinstance(e, CellError) for e in leaves(v)) else v for v in (left, right)
    ]
    return truth(over(lambda first, second: plain(_compare(relation, first, second)), *sides))


def _compare(relation: str, left: Value, right: Value) -> Operation:
    if relation == "<>":
        return terms.negation(_compare("=", left, right))
    if failed := next((side for side in (left, right) if isinstance(side, CellError)), None):
        return terms.error(failed.code)
    left, right = (_blank_like(right) if left is None else left), (_blank_like(left) if right is None else right)
    op = "==" if relation == "=" else relation
    ranks = [0 if is_number(side) else 2 if is_logical(side) else 1 for side in (left, right)]
    if ranks[0] != ranks[1]:
        return terms.strict(terms.apply(op, *ranks), [*needs_of(left), *needs_of(right)])
    if ranks[0] != 1:
        first, second = number(left), number(right)
        if op == "==" and max(abs(first.fixed or 0), abs(second.fixed or 0)) >= 1e8:
            # The study's == allows a billionth, which would here let neighbouring whole numbers in.
            return terms.joined_strictly("and", [first <= second, first >= second])
        return terms.apply(op, first, second)
    if not isinstance(left, str) or not isinstance(right, str):
        text, words = (left, right) if isinstance(left, str) else (right, left)
        if op == "==" and isinstance(text, str) and isinstance(words, LiveText):
            begins_alike = text.casefold().startswith(words.pieces[0].casefold())
            lacks_digits = words.operand is not None and not re.search(r"\d", text)
            if not text or not begins_alike or lacks_digits or words.lacks(text):
                return terms.strict(FALSE, words.needs)
        raise Untranslatable(_LIVE_TEXT)
    one, other = left.casefold(), right.casefold()
    return terms.apply(op, (one > other) - (one < other), 0)


def _blank_like(value: Value) -> Value:
    return "" if isinstance(value, str | LiveText) else False if is_logical(value) else 0.0


def spread(function: Callable[..., Value], values: Sequence[Value]) -> Value:
    """Apply a function of single values to each place of those that are arrays. One row or column is repeated."""
    grids: list[list[list[Value]]] = [value.rows() if isinstance(value, ValueBlock) else [[value]] for value in values]
    height, width = max(map(len, grids)), max(len(grid[0]) for grid in grids)
    require_small(height, width)

    def item(grid: list[list[Value]], row: int, column: int) -> Value:
        row, column = row if len(grid) > 1 else 0, column if len(grid[0]) > 1 else 0
        return grid[row][column] if row < len(grid) and column < len(grid[0]) else NA

    return ValueArray(
        [[first(function(*[item(g, row, column) for g in grids])) for column in range(width)] for row in range(height)]
    )


def first(value: Value) -> Value:
    """The value, or the first of a block's."""
    if isinstance(value, PickedValue) and any(isinstance(leaf, ValueBlock) for leaf in leaves(value)):
        return over(first, value)
    return value.at(0, 0) if isinstance(value, ValueBlock) else WRONG_TYPE if isinstance(value, ValueBlocks) else value


def require_small(height: int, width: int) -> None:
    if height * width > 4 * MAX_ARMS:
        raise Untranslatable(f"It makes an array of more than {4 * MAX_ARMS:,} values")
