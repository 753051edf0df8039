"""Functions of where cells are, and those that make references."""

from __future__ import annotations

import math
from collections.abc import Callable

from workbench.importers.workbooks.addresses import LAST_COLUMN, LAST_ROW, Area, CellRef
from workbench.importers.workbooks.calculation.functions.registry import function
from workbench.importers.workbooks.calculation.ranges import CellRange, CellSource
from workbench.importers.workbooks.calculation.selectors import Steps, bounds
from workbench.importers.workbooks.calculation.terms import Operation, apply, when
from workbench.importers.workbooks.calculation.values import (
    BAD_REFERENCE,
    WRONG_TYPE,
    PickedValue,
    Untranslatable,
    Value,
    ValueArray,
    ValueBlocks,
    block,
    first,
    number,
    over,
    plain,
    settled,
)
from workbench.importers.workbooks.references import FormulaSite
from workbench.importers.workbooks.sheets import CellError
from workbench.importers.workbooks.syntax import Named, Unreadable

_MOST_OFFSETS = 2_000


def intersected(cells: CellRange, own: CellRef) -> Value:
    """The cell of a range that is in the formula's own row or column."""
    area = cells.area
    row, column = own.row - area.top if cells.height > 1 else 0, own.column - area.left if cells.width > 1 else 0
    return cells.at(row, column) if 0 <= row < cells.height and 0 <= column < cells.width else WRONG_TYPE


@function("u@ SINGLE", "r", placed=True)
def _single(own: CellRef, _: CellSource, value: Value) -> Value:
    return intersected(value, own) if isinstance(value, CellRange) else first(value)


@function("u# ANCHORARRAY", "r")
def _spilled(anchor: Value) -> Value:
    if isinstance(anchor, CellRange):
        formula = anchor.cells.references.contents.sheets[anchor.area.sheet].formulas.get(anchor.area.first[1:])
        if formula and formula.array:
            return CellRange(formula.array, anchor.cells)
    return BAD_REFERENCE


def _of_two(outer: bool, one: Value, other: Value) -> Value:
    if not isinstance(one, CellRange) or not isinstance(other, CellRange) or one.area.sheet != other.area.sheet:
        return next((each for each in (one, other) if isinstance(each, CellError)), WRONG_TYPE)
    a, b = one.area, other.area
    start, end = (min, max) if outer else (max, min)
    area = Area(a.sheet, start(a.top, b.top), start(a.left, b.left), end(a.bottom, b.bottom), end(a.right, b.right))
    return CellRange(area, one.cells) if area.height > 0 and area.width > 0 else CellError("#NULL!")


function(":", "r")(lambda one, other: _of_two(True, one, other))
function("INTERSECTION", "r")(lambda one, other: _of_two(False, one, other))
function(",", "r")(
    lambda *all: ValueBlocks(tuple(b for e in all for b in (e.blocks if isinstance(e, ValueBlocks) else [block(e)])))
)
function("ROWS", "a")(lambda cells: cells if isinstance(cells, CellError) else float(block(cells).height))
function("COLUMNS", "a")(lambda cells: cells if isinstance(cells, CellError) else float(block(cells).width))


def _own(own: CellRef, cells: CellSource, given: Value) -> CellRange | None:
    if given is not None:
        return given if isinstance(given, CellRange) else None
    formula = cells.references.contents.sheets[own.sheet].formulas.get(own[1:])
    return CellRange(formula.array if formula and formula.array else Area(*own, own.row, own.column), cells)


@function("ROW", "r", placed=True)
def _row(own: CellRef, cells: CellSource, given: Value = None) -> Value:
    if (found := _own(own, cells, given)) is None:
        return WRONG_TYPE
    return ValueArray([[float(found.area.top + row)] for row in range(found.used[0])])


@function("COLUMN", "r", placed=True)
def _column(own: CellRef, cells: CellSource, given: Value = None) -> Value:
    if (found := _own(own, cells, given)) is None:
        return WRONG_TYPE
    return ValueArray([[float(found.area.left + column) for column in range(found.used[1])]])


def _by_offset(offset: Value, result: Callable[[int], Value]) -> Value:
    """A live offset has an arm for each whole number that the variables' ranges let it be."""
    if not isinstance(value := settled(plain(number(offset))), Operation):
        return over(lambda each: result(int(each)) if isinstance(each, float) else each, value)
    low, high = bounds(value)
    if not high - low <= _MOST_OFFSETS:
        raise Untranslatable("It calls OFFSET with a distance that depends on the design without bounds: use INDEX")
    if low < 0:
        value = when(value < 0, apply("ceil", value), value)
    wholes = range(math.trunc(low), math.trunc(high) + 1)
    steps = Steps(value, tuple(map(float, range(wholes.start, wholes.stop + 1))))
    return PickedValue(steps, [BAD_REFERENCE, *map(result, wholes), BAD_REFERENCE])


@function("OFFSET", "rs")
def _offset(start: Value, down: Value, along: Value, height: Value = None, width: Value = None) -> Value:
    if not isinstance(start, CellRange):
        return start if isinstance(start, CellError) else WRONG_TYPE

    def moved(r: int, c: int, h: int, w: int) -> Value:
        # A negative size reaches up, or to the left.
        found = start.part(r + min(h + 1, 0), c + min(w + 1, 0), abs(h), abs(w))
        area = found.area
        inside = h and w and min(area.top, area.left) >= 1 and area.bottom <= LAST_ROW and area.right <= LAST_COLUMN
        return found if inside else BAD_REFERENCE

    def placed(known: tuple[int, ...], rest: tuple[Value, ...]) -> Value:
        return _by_offset(rest[0], lambda k: placed((*known, k), rest[1:])) if rest else moved(*known)

    sizes = float(start.height) if height is None else height, float(start.width) if width is None else width
    return over(lambda *given: placed((), given), down, along, *sizes, settle=True)


@function("INDIRECT", placed=True)
def _indirect(own: CellRef, cells: CellSource, address: Value, style: Value = True) -> Value:
    def target(text: Value, lettered: Value) -> Value:
        if isinstance(text, CellError | float | bool | None):
            return text if isinstance(text, CellError) else BAD_REFERENCE
        if not isinstance(text, str):
            raise Untranslatable("It calls INDIRECT with an address that depends on the design")
        node = cells.references.tree(text)
        if not lettered or isinstance(node, Unreadable):
            raise Untranslatable("It calls INDIRECT with an address that cannot be read, or is in another file")
        area = cells.references.area(node, FormulaSite(own))
        if area is None and isinstance(node, Named) and cells.references.meaning(node, FormulaSite(own)):
            raise Untranslatable("It calls INDIRECT with a name that stands for a formula")
        return CellRange(area, cells) if area else BAD_REFERENCE

    return over(target, address, style, settle=True)
