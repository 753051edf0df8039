"""Comparisons, logic, tests of a value's kind, and text."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial, reduce

from workbench.importers.workbooks.calculation import errors, terms
from workbench.importers.workbooks.calculation.functions import constants
from workbench.importers.workbooks.calculation.functions.registry import function
from workbench.importers.workbooks.calculation.selectors import FirstOf
from workbench.importers.workbooks.calculation.terms import FALSE, TRUE, Operation, joined, negation
from workbench.importers.workbooks.calculation.values import (
    NA,
    WRONG_TYPE,
    LiveText,
    PickedValue,
    Value,
    ValueBlock,
    ValueBlocks,
    choose,
    compare,
    first,
    fold,
    is_logical,
    is_number,
    leaves,
    needs_of,
    number,
    over,
    plain,
    settled,
    text_of,
    truth,
)
from workbench.importers.workbooks.sheets import CellError


def _relation(relation: str) -> None:
    function(relation)(lambda left, right: plain(compare(relation, left, right)))


for _sign in ("<", "<=", ">", ">=", "=", "<>"):
    _relation(_sign)
function("TRUE")(lambda: True)
function("FALSE")(lambda: False)
function("NA")(lambda: NA)
function("NOT")(lambda value: plain(negation(truth(value))))


def contents(argument: Value) -> list[Value] | None:
    """What the filled cells of a range or an array hold. None for a single value."""
    blocks = (
        argument.blocks
        if isinstance(argument, ValueBlocks)
        else (argument,)
        if isinstance(argument, ValueBlock)
        else None
    )
    return None if blocks is None else [value for block in blocks for _, _, value in block.filled()]


def _tests(arguments: tuple[Value, ...], neutral: Operation) -> list[Operation]:
    """In a range, text and empty cells are passed over."""

    def in_range(value: Value) -> Operation:
        return neutral if isinstance(value, str | LiveText | None) else truth(value)

    tests = []
    for argument in arguments:
        if (held := contents(argument)) is None:
            tests.append(truth(argument))
        else:
            tests += [fold(value, in_range) for value in held if not isinstance(value, str | LiveText)]
    return tests or [terms.error(WRONG_TYPE.code)]


function("AND", "r")(lambda *arguments: plain(terms.joined_strictly("and", _tests(arguments, TRUE))))
function("OR", "r")(lambda *arguments: plain(terms.joined_strictly("or", _tests(arguments, FALSE))))
function("XOR", "r")(
    lambda *arguments: plain(reduce(lambda odd, test: terms.when(odd, negation(test), test), _tests(arguments, FALSE)))
)


def is_kind(kind: Callable[[Value], bool], value: Value) -> Operation:
    """An error is of no kind."""
    if all(kind(leaf) or isinstance(leaf, CellError) for leaf in leaves(value)):
        return negation(errors.is_error(value))
    if (test := fold(value, lambda leaf: TRUE if kind(leaf) else FALSE)) is FALSE or test.parts[:1] == (FALSE,):
        return FALSE
    test = joined("and", [negation(errors.is_error(value)), test])
    test.total = True
    return test


def _is_text(value: Value) -> bool:
    return isinstance(value, str | LiveText)


function("ISNUMBER")(lambda value: plain(is_kind(is_number, value)))
function("ISLOGICAL")(lambda value: plain(is_kind(is_logical, value)))
function("ISTEXT")(lambda value: plain(is_kind(_is_text, value)))
function("ISNONTEXT")(lambda value: plain(negation(is_kind(_is_text, value))))
function("ISBLANK")(lambda value: plain(is_kind(lambda leaf: leaf is None, value)))
function("ISERROR")(lambda value: plain(errors.is_error(value)))
function("ISNA")(lambda value: plain(errors.is_not_available(value)))
function("ISERR")(
    lambda value: plain(joined("and", [errors.is_error(value), negation(errors.is_not_available(value))]))
)
function("N")(lambda value: plain(fold(value, lambda leaf: number(0.0 if _is_text(leaf) else leaf))))
function("VALUE")(lambda value: plain(fold(value, lambda leaf: number(WRONG_TYPE if is_logical(leaf) else leaf))))


@function("& CONCATENATE")
def _concatenate(*parts: Value) -> Value:
    def join(*pieces: Value) -> Value:
        if failed := next((piece for piece in pieces if isinstance(piece, CellError)), None):
            return failed
        texts = [""]
        for piece in pieces:
            own = (
                [text_of(piece)] if isinstance(piece, float | str | bool | None) else getattr(piece, "pieces", ["", ""])
            )
            texts[-1:] = texts[-1] + own[0], *own[1:]
        if not (live := [piece for piece in pieces if isinstance(piece, Operation | LiveText)]):
            return "".join(texts)
        return LiveText(
            tuple(texts),
            live[0]
            if live == [piece for piece in pieces if piece != ""][-1:] and isinstance(live[0], Operation)
            else None,
            any(isinstance(piece, LiveText) and piece.worded for piece in live),
            tuple(need for piece in live for need in needs_of(piece)),
        )

    return over(join, *[over(_branched, part) for part in parts], settle=True)


def _branched(value: Value, depth: int = 6) -> Value:
    """A number that IFs choose among constants, as those constants, each of which has a text."""
    if not isinstance(value, Operation) or value.fixed is not None or value.selector or value.logical or not depth:
        return value
    branches = {"if": value.parts[1:], "cell": value.parts, "strict": value.parts[:1]}.get(value.op, ())
    arms = [settled(_branched(plain(part), depth - 1)) for part in branches]
    if not arms or any(isinstance(arm, Operation) for arm in arms):
        return value
    if value.op == "if":
        return choose(value.parts[0], *arms)
    return PickedValue(FirstOf((terms.strict(TRUE, value.parts[1:]),)), arms * 2) if value.op == "strict" else arms[0]


@function("CONCAT", "r")
def _concatenate_ranges(*arguments: Value) -> Value:
    return _concatenate(*(value for each in arguments for value in contents(each) or [first(each)]))


def _formatted(name: str, value: Value, *how: Value) -> Value:
    def written(*given: Value) -> Value:
        if not isinstance(given[0], Operation):
            return constants.evaluate(name, *given)
        decimals = re.fullmatch(r"0(?:\.(0{1,15}))?", str(given[-1])) if name == "TEXT" else None
        operand = terms.apply("round", given[0], len(decimals[1] or "")) if decimals else None
        worded = name == "TEXT" and not re.fullmatch(r"[-+#0?.,% ]*", str(given[-1]))
        return LiveText(("", ""), operand, worded, (given[0],))

    return over(written, value, *how, settle=True)


for _name in ("TEXT", "FIXED"):
    function(_name)(partial(_formatted, _name))


def _tidied(name: str, value: Value) -> Value:
    """A number has no spaces and no case, as `TRIM(B2)=""` needs to know."""
    return over(
        lambda each: _concatenate(each) if isinstance(each, Operation) else constants.evaluate(name, each),
        value,
        settle=True,
    )


for _name in ("TRIM", "UPPER", "LOWER"):
    function(_name)(partial(_tidied, _name))


@function("LEFT")
def _left(text: Value, count: Value = 1.0) -> Value:
    def start(text: Value, count: Value) -> Value:
        if isinstance(text, LiveText) and isinstance(count, float) and count <= len(text.pieces[0]):
            text = text.pieces[0]
        return constants.evaluate("LEFT", text, count)

    return over(start, text, count, settle=True)


def _search(name: str, sought: Value, text: Value, start: Value = 1.0) -> Value:
    """A word can be sought in a message such as `"Fails by "&B2`, if it comes before the number or not at all."""

    def place(sought: Value, text: Value, start: Value) -> Value:
        if isinstance(text, LiveText) and isinstance(sought, str):
            found = constants.evaluate(name, sought, text.pieces[0], start)
            if isinstance(found, float) or text.lacks(sought):
                return found
        return constants.evaluate(name, sought, text, start)

    return over(place, sought, text, start, settle=True)


for _name in ("SEARCH", "FIND"):
    function(_name)(partial(_search, _name))
