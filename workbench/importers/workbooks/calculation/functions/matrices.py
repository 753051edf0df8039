"""Functions of matrices."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from workbench.importers.workbooks.calculation import terms
from workbench.importers.workbooks.calculation.functions.registry import function
from workbench.importers.workbooks.calculation.terms import Operation, combined, literal
from workbench.importers.workbooks.calculation.values import (
    BAD_NUMBER,
    WRONG_TYPE,
    Untranslatable,
    Value,
    ValueArray,
    block,
    fold,
    is_number,
    number,
    plain,
    require_small,
)
from workbench.importers.workbooks.sheets import CellError

_LARGEST_LIVE = 8
_Minor = Callable[[tuple[int, ...], tuple[int, ...]], Operation]


def _numbers(value: Value) -> list[list[Operation]]:
    """Anything but a number is an error here, even an empty cell."""

    def entry(leaf: Value) -> Operation:
        return number(leaf if is_number(leaf) or isinstance(leaf, CellError) else WRONG_TYPE)

    return [[fold(item, entry) for item in row] for row in block(value).rows()]


def _is_zero(term: Operation) -> bool:
    """A constant 0 that is left out of a sum."""
    if term.fixed == 0:
        terms.bake(term)
    return term.fixed == 0


function("TRANSPOSE", "a")(
    lambda value: ValueArray([list(column) for column in zip(*block(value).rows(), strict=True)])
)


@function("MMULT", "a")
def _product(left: Value, right: Value) -> Value:
    rows, columns = _numbers(left), list(zip(*_numbers(right), strict=True))
    if len(rows[0]) != len(columns[0]):
        return WRONG_TYPE
    require_small(len(rows), len(columns) * len(rows[0]))

    def entry(row: list[Operation], column: tuple[Operation, ...]) -> Value:
        kept = [
            a * b
            for a, b in zip(row, column, strict=True)
            if not (a.total and b.total and (_is_zero(a) or _is_zero(b)))
        ]
        return plain(combined("sum", kept))

    return ValueArray([[entry(row, column) for column in columns] for row in rows])


def _minors(rows: list[list[Operation]]) -> _Minor:
    """Determinants by expansion, which needs no pivot and so holds for every design."""
    if len(rows) > _LARGEST_LIVE:
        raise Untranslatable(f"It inverts a live matrix of more than {_LARGEST_LIVE} rows")

    @cache
    def minor(down: tuple[int, ...], along: tuple[int, ...]) -> Operation:
        if len(down) < 2:
            return rows[down[0]][along[0]] if down else literal(1)
        parts = []
        for place, column in enumerate(along):
            if not _is_zero(entry := rows[down[0]][column]):
                part = entry * minor(down[1:], along[:place] + along[place + 1 :])
                parts.append(-part if place % 2 else part)
        return combined("sum", parts)

    return minor


def _square(
    value: Value, constant: Callable[[list[list[float]]], Value], live: Callable[[_Minor, int], Value]
) -> Value:
    rows = _numbers(value)
    entries = [entry for row in rows for entry in row]
    if failed := next((entry for entry in entries if entry.op == "error"), None):
        return plain(failed)
    if len(rows) != len(rows[0]):
        return WRONG_TYPE
    if any(entry.fixed is None for entry in entries):
        return live(_minors(rows), len(rows))
    terms.bake(*entries)
    try:
        return constant([[entry.fixed or 0.0 for entry in row] for row in rows])
    except np.linalg.LinAlgError:
        return BAD_NUMBER


@function("MDETERM", "a")
def _determinant(value: Value) -> Value:
    return _square(value, lambda rows: float(np.linalg.det(rows)), lambda minor, n: minor(*[tuple(range(n))] * 2))


@function("MINVERSE", "a")
def _inverse(value: Value) -> Value:
    def by_cofactors(minor: _Minor, size: int) -> Value:
        whole = minor(tuple(range(size)), tuple(range(size)))
        others = [tuple(index for index in range(size) if index != gone) for gone in range(size)]

        def entry(row: int, column: int) -> Value:
            share = minor(others[column], others[row]) / whole
            return plain(-share if (row + column) % 2 else share)

        return ValueArray([[entry(row, column) for column in range(size)] for row in range(size)])

    return _square(value, lambda rows: ValueArray(np.linalg.inv(rows).tolist()), by_cofactors)
