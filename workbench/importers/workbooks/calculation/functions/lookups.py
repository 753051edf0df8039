"""Look-ups. A live key or index selects among the results that each of its values would give."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Literal

from workbench.importers.workbooks.calculation import errors, terms
from workbench.importers.workbooks.calculation.functions.logic import is_kind
from workbench.importers.workbooks.calculation.functions.registry import function
from workbench.importers.workbooks.calculation.selectors import FirstOf, Steps, whole_steps
from workbench.importers.workbooks.calculation.terms import FALSE, TRUE, Operation
from workbench.importers.workbooks.calculation.values import (
    BAD_REFERENCE,
    NA,
    WRONG_TYPE,
    LiveText,
    PickedValue,
    Untranslatable,
    Value,
    ValueBlock,
    block,
    choose,
    compare,
    fold,
    is_live,
    is_logical,
    is_number,
    leaves,
    needing,
    number,
    over,
    plain,
    settled,
    truth,
)
from workbench.importers.workbooks.sheets import CellError

_JUST_ABOVE_MINUS_ONE = -0.999999999999999
_Keys = Sequence[tuple[float, Value]]
"""Each key, after its position from 1."""


def by_index(index: Value, count: int, result: Callable[[int], Value]) -> Value:
    """The result for an index cut to a whole number. All below 0 must give one result, as must all past `count`."""

    def at(value: Value) -> Value:
        if not isinstance(value := settled(plain(number(value))), Operation):
            return result(int(value)) if isinstance(value, float) else over(at, value) if is_live(value) else value
        steps = Steps(value, (_JUST_ABOVE_MINUS_ONE, *whole_steps(value, 1, count).breaks))
        return PickedValue(steps, [result(k) for k in range(-1, count + 2)])

    return over(at, index, settle=True)


def matches(key: Value, value: Value, wild: bool) -> Operation:
    """Whether a single value is the key, and of its kind. Text may hold the wildcards * and ?."""
    if wild and isinstance(key, str) and isinstance(value, LiveText) and re.search(r"[*?~]", key):
        return TRUE if _fits(key, value) else FALSE
    if wild and isinstance(key, str) and isinstance(value, str) and re.search(r"[*?~]", key):
        parts = re.findall(r"~[*?~]|.", re.sub(r"(?<!~)\*+", "*", key), re.DOTALL)
        pattern = "".join({"*": ".*", "?": "."}.get(part) or re.escape(part[-1]) for part in parts)
        return TRUE if re.fullmatch(pattern, value, re.DOTALL | re.IGNORECASE) else FALSE
    return compare("=", key, value) if _alike(key, value) else FALSE


def _fits(key: str, text: LiveText) -> bool:
    """Whether text with live numbers matches wildcards, where its words alone decide that."""
    if text.lacks(key):
        return False
    if match := re.fullmatch(r"(\*?)([^*?~]*)\*", key):
        if not match[1]:
            return text.starts_with(match[2])
        if any(match[2].casefold() in piece.casefold() for piece in text.pieces):
            return True
    raise Untranslatable("It matches wildcards with text that holds a live number")


def _alike(key: Value, value: Value) -> bool:
    if isinstance(value, CellError | None):
        return False
    return (is_number(key), is_logical(key)) == (is_number(value), is_logical(value))


def _keys(vector: ValueBlock) -> _Keys:
    return [(float(row + column + 1), value) for row, column, value in vector.filled()]


def _sought(key: Value, find: Callable[[Value], Value]) -> Value:
    """An empty key finds nothing."""
    if isinstance(key, PickedValue) and any(isinstance(leaf, Operation) for leaf in leaves(key)):
        key = plain(number(key)) if all(is_number(leaf) or isinstance(leaf, CellError) for leaf in leaves(key)) else key
    return over(lambda k: k if isinstance(k, CellError) else NA if k is None else find(k), key, settle=True)


def _exact(key: Value, keys: _Keys, wild: bool) -> Value:
    """The position of the first equal key. A key that is an error is passed over."""
    tests, positions = [], list[Value]()
    for position, value in keys:
        if (
            isinstance(key, float)
            and isinstance(value, Operation)
            and value.fixed is not None
            and settled(value) != key
        ):
            continue
        if isinstance(key, str) and isinstance(value, Operation) and not value.logical:
            continue
        test = fold(value, lambda leaf: matches(key, leaf, wild))
        if (outline := errors.is_error(value)) is not FALSE:
            test = terms.joined("and", [terms.negation(outline), test])
            test.total = test.total or not isinstance(key, Operation) or key.total
        if test is not FALSE:
            positions.append(position)
            if test is TRUE:
                break
            tests.append(test)
    else:
        positions.append(NA)
    found = PickedValue(FirstOf(tuple(tests)), positions) if tests else positions[0]
    return needing(found, [key]) if isinstance(key, Operation) and not tests else found


def _sorted(key: Value, keys: _Keys, rising: bool) -> Value:
    """Excel halves the keys of the sought kind, whether or not they are in order."""
    keys = [(position, value) for position, value in keys if any(_alike(key, leaf) for leaf in leaves(value))]
    present = [is_kind(lambda leaf: _alike(key, leaf), value) if is_live(value) else TRUE for _, value in keys]
    keys = [(position, value if is_live(value) else settled(value)) for position, value in keys]

    def search(key: Value, low: int, high: int) -> Value:
        if low > high:
            return keys[high][0] if high >= 0 else NA
        middle = (low + high) // 2
        if isinstance(key, float) and isinstance(there := keys[middle][1], float):
            onward = there <= key if rising else there >= key
            return search(key, middle + 1, high) if onward else search(key, low, middle - 1)
        test = compare("<=" if rising else ">=", keys[middle][1], key)
        later = search(key, middle + 1, high) if test is not FALSE else None
        return choose(test, later, search(key, low, middle - 1) if test is not TRUE else None)

    found = _by_steps(key, keys, "below" if rising else "above", lambda at: search(at, 0, len(keys) - 1))
    if (complete := terms.joined("and", present)) is TRUE:
        return found
    # Keys that turn out to be errors or text are passed over, as in LOOKUP(2, 1 / (...)). The last that fits is taken.
    fitting = [compare("<=" if rising else ">=", value, key) for _, value in keys]
    tests = tuple(terms.when(there, fits, FALSE) for there, fits in zip(present, fitting, strict=True))
    return choose(
        complete, found, PickedValue(FirstOf(tests[::-1]), [*(position for position, _ in reversed(keys)), NA])
    )


def _nearest(key: Value, keys: _Keys, smaller: bool) -> Value:
    """The first of the keys that are nearest on one side, in any order."""
    keys = [(position, value) for position, value in keys if is_live(value) or _alike(key, value)]
    if any(is_live(value) for _, value in keys):
        raise Untranslatable("It seeks the nearest of keys that depend on the design: use MATCH on sorted keys")
    ranked = [(p, v.casefold() if isinstance(v := settled(value), str) else v) for p, value in keys]
    ranked.sort(key=lambda each: each[1], reverse=smaller)  # type: ignore[arg-type, return-value]

    def search(key: Value) -> Value:
        return next((p for p, value in ranked if compare("<=" if smaller else ">=", value, key) is TRUE), NA)

    return _by_steps(key, keys, "below" if smaller else "above", search)


def _by_steps(key: Value, keys: _Keys, lookup: Literal["below", "above"], search: Callable[[Value], Value]) -> Value:
    """Among constant keys, a live one finds the same between any two of them."""
    if not isinstance(key, Operation) or not keys or any(is_live(value) for _, value in keys):
        return search(key)
    breaks = sorted({at for _, value in keys if isinstance(at := settled(value), float)})
    beyond = 1 + 2 * max(map(abs, breaks))
    samples = [-beyond, *breaks] if lookup == "below" else [*breaks, beyond]
    return PickedValue(Steps(key, tuple(breaks), lookup), [search(sample) for sample in samples])


def _constant(value: Value, what: str) -> float:
    if not isinstance(fixed := settled(plain(number(value))), float):
        raise Untranslatable(f"{what} is not a constant")
    return fixed


@function("MATCH", "sas")
def _match(key: Value, vector: Value, order: Value = 1.0) -> Value:
    cells, direction = block(vector), _constant(order, "The order of its MATCH")
    if isinstance(vector, CellError) or min(cells.height, cells.width) > 1:
        return vector if isinstance(vector, CellError) else NA
    keys = _keys(cells)
    return _sought(key, lambda k: _sorted(k, keys, direction > 0) if direction else _exact(k, keys, wild=True))


@function("XMATCH", "sass")
def _xmatch(key: Value, vector: Value, mode: Value = 0.0, direction: Value = None) -> Value:
    cells, how = block(vector), _constant(mode, "The mode of its look-up")
    if min(cells.height, cells.width) > 1:
        return WRONG_TYPE
    keys = _keys(cells)[:: -1 if _constant(direction, "The direction of its look-up") == -1 else 1]
    return _sought(key, lambda k: _nearest(k, keys, how < 0) if abs(how) == 1 else _exact(k, keys, wild=how == 2))


def _taken(position: Value, result: Callable[[int], Value]) -> Value:
    return over(lambda at: result(int(at) - 1) if isinstance(at, float) else at, position, settle=True)


def _in_table(key: Value, table: Value, index: Value, approximate: Value, across: bool) -> Value:
    if isinstance(table, CellError):
        return table
    cells = block(table)
    edge = cells.part(0, 0, 1, cells.width) if across else cells.part(0, 0, cells.height, 1)
    position = _match(key, edge, plain(number(plain(truth(approximate)))))
    count = cells.height if across else cells.width

    def line(k: int) -> Value:
        if not 1 <= k <= count:
            return _taken(position, lambda _: WRONG_TYPE if k < 1 else BAD_REFERENCE)
        return _taken(position, lambda at: cells.at(k - 1, at) if across else cells.at(at, k - 1))

    return by_index(index, count, line)


function("VLOOKUP", "sass")(
    lambda key, table, index, approximate=True: _in_table(key, table, index, approximate, False)
)
function("HLOOKUP", "sass")(lambda key, table, index, approximate=True: _in_table(key, table, index, approximate, True))


@function("LOOKUP", "saa")
def _lookup(key: Value, searched: Value, results: Value = None) -> Value:
    cells = block(searched)
    if results is None:
        across = cells.width > cells.height
        return _in_table(key, cells, float(cells.height if across else cells.width), True, across)
    found = block(results)
    if min(cells.height, cells.width) > 1:
        cells = cells.part(0, 0, 1, cells.width) if cells.width > cells.height else cells.part(0, 0, cells.height, 1)
    return _taken(_match(key, cells), lambda at: found.at(0, at) if found.width > found.height else found.at(at, 0))


@function("XLOOKUP", "saarss")
def _xlookup(
    key: Value, searched: Value, results: Value, missing: Value = None, mode: Value = 0.0, direction: Value = None
) -> Value:
    cells, found = block(searched), block(results)
    down = cells.width == 1 and cells.height == found.height
    if not down and (cells.height != 1 or cells.width != found.width):
        return WRONG_TYPE

    def result(at: Value) -> Value:
        if not isinstance(at, float):
            return missing if at == NA and missing is not None else at
        return found.part(int(at) - 1, 0, 1, found.width) if down else found.part(0, int(at) - 1, found.height, 1)

    def find(sought: Value) -> Value:
        return sought if isinstance(sought, CellError) else over(result, _xmatch(sought, cells, mode, direction))

    return over(find, key)


@function("INDEX", "ass")
def _index(table: Value, row: Value, column: Value = "", area: Value = 1.0) -> Value:
    """0 takes a whole row or column."""
    if isinstance(table, CellError):
        return table
    cells = block(table)
    if _constant(area, "The area of its INDEX") > 1:
        return BAD_REFERENCE
    if column == "":
        row, column = (0.0, row) if cells.height == 1 else (row, 0.0)
    height, width = getattr(cells, "used", (cells.height, cells.width))

    def part(r: int, c: int) -> Value:
        if min(r, c) < 0 or r > cells.height or c > cells.width:
            return WRONG_TYPE if min(r, c) < 0 else BAD_REFERENCE
        return cells.part(max(r - 1, 0), max(c - 1, 0), 1 if r else cells.height, 1 if c else cells.width)

    def at(r: Value, c: Value) -> Value:
        return by_index(r, height, lambda down: by_index(c, width, lambda along: part(down, along)))

    return over(at, row, column, settle=True)
