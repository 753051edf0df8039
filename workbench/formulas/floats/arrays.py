"""Evaluate formulas on numpy arrays, in floating point: for drawing and searching, never for a verdict.

Values are in SI units and broadcast together. NaN stands for undefined. A catalogue variable is its index.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.formulas import tree
from workbench.formulas.built_in_formulas import formula_of, template
from workbench.formulas.floats.intervals_curves import ON_A_KNOT
from workbench.formulas.functions import FUNCTIONS, BuiltIn
from workbench.formulas.quantity import Unit
from workbench.formulas.tables import Table, TableAxis
from workbench.formulas.tree import Expression

Array = NDArray[np.float64]
Values = Mapping[str, Any]

_TINY = float(np.finfo(np.float64).tiny)


def to_si(numbers: ArrayLike, unit: Unit) -> Array:
    """Numbers in this unit as SI floats, offset included. The rounding has no known direction."""
    return np.asarray(np.asarray(numbers, dtype=np.float64) * unit.scale + float(unit.offset))


def from_si(values: ArrayLike, unit: Unit) -> Array:
    """SI values as numbers in this unit, offset included. The rounding has no known direction."""
    return np.asarray((np.asarray(values, dtype=np.float64) - float(unit.offset)) / unit.scale)


def evaluate(expression: Expression, values: Values) -> Array:
    """A checked value in SI units, with NaN where it is undefined. Raises KeyError for a name that is not given."""
    with np.errstate(all="ignore"):
        return np.asarray(_value(expression, values), dtype=np.float64)


def slack(condition: Expression, values: Values) -> Array:
    """Positive where the condition holds and negative where it fails, as a share of both sides' size: -1 to 1.

    Exactly on a limit it is the smallest float of the right sign.
    """
    with np.errstate(all="ignore"):
        return np.asarray(_slack(condition, values), dtype=np.float64)


def _slack(node: Expression, values: Values) -> Any:
    match node:
        case tree.Compare(relation):
            left, right = _value(node.left, values), _value(node.right, values)
            if relation == "==":
                room = (_value(node.tolerance, values) if node.tolerance else 0.0) - np.abs(left - right)
            else:
                room = right - left if relation[0] == "<" else left - right
            share = np.where(np.isinf(room), np.sign(room), room / (np.abs(left) + np.abs(right)))
            return np.where(room == 0, _TINY if "=" in relation else -_TINY, np.clip(share, -1, 1))
        case tree.Not(operand):
            return -_slack(operand, values)
    assert isinstance(node, tree.And | tree.Or)
    sign = 1 if isinstance(node, tree.Or) else -1
    parts = [sign * _slack(part, values) for part in node.parts]
    best = reduce(np.fmax, parts)
    return sign * np.where(best > 0, best, reduce(np.maximum, parts))


def _value(node: Expression, values: Values) -> Any:
    match node:
        case tree.Name(name):
            return np.asarray(values[name], dtype=np.float64)
        case tree.Number(number, unit):
            return np.float64(float(number) * unit.scale + float(unit.offset))
        case tree.Pi():
            return np.float64(np.pi)
        case tree.Negate(operand):
            return -_value(operand, values)
        case tree.Sum(terms, signs):
            total: Any = 0.0
            for term, sign in zip(terms, signs, strict=True):
                total = total + _value(term, values) if sign > 0 else total - _value(term, values)
            return total
        case tree.Product(factors, powers):
            # Smallest arrays first, so that a full grid is touched as few times as possible.
            parts = sorted(zip([_value(f, values) for f in factors], powers, strict=True), key=lambda p: np.size(p[0]))
            product: Any = 1.0
            for factor, power in parts:
                product = product * factor if power > 0 else product / _nonzero(factor)
            return product
        case tree.Power():
            base, exponent = _value(node.base, values), _value(node.exponent, values)
            if np.ndim(exponent) == 0 and exponent > 0:
                return base ** float(exponent)
            undefined = np.isnan(base) | np.isnan(exponent) | ((base == 0) & (exponent < 0))
            return np.where(undefined, np.nan, base**exponent)
        case tree.Call(function, arguments):
            return call(FUNCTIONS[function], [_value(argument, values) for argument in arguments])
        case tree.If(condition, then, otherwise):
            test = _slack(condition, values)
            return np.where(test > 0, _value(then, values), np.where(test < 0, _value(otherwise, values), np.nan))
        case tree.Attribute(variable, _, choices):
            column = to_si([float(choice.number) for choice in choices], choices[0].unit)
            place = np.clip(np.rint(values[variable]), 0, len(choices) - 1)
            return np.where(np.isnan(place), np.nan, column[np.nan_to_num(place).astype(int)])
    assert isinstance(node, tree.Lookup)
    return _look_up(node.table, [_value(argument, values) for argument in node.arguments])


def call(function: BuiltIn, arguments: list[Any]) -> Any:
    """A built-in function of arrays. The caller silences NumPy's warnings."""
    if not function.numpy:
        named = dict(zip(function.names(len(arguments)), arguments, strict=True))
        return _value(template(formula_of(function, len(arguments))), named)
    if (compute := getattr(np, function.numpy, None)) is None:
        from scipy import special

        compute = getattr(special, function.numpy)
    if arguments[1:]:
        return reduce(compute, arguments)
    return compute(_nonzero(arguments[0]) if function.domain and function.domain.open else arguments[0])


def _look_up(table: Table, arguments: list[Any]) -> Any:
    *knots, cells = table.floats
    (row, next_row, down), *across = map(_place, table.axes, knots, arguments)
    if across:
        column, next_column, along = across[0]
        start, end = (cells[at, column] * (1 - along) + cells[at, next_column] * along for at in (row, next_row))
    else:
        start, end = cells[row], cells[next_row]
    return to_si(start * (1 - down) + end * down, table.output_unit)


def _place(axis: TableAxis, knots: Array, x: Any) -> tuple[Any, Any, Any]:
    """The knots on each side of x, which are one where the other has no weight, and the share of the way between."""
    knots = to_si(knots, axis.unit)
    near = ON_A_KNOT * np.abs(knots)
    below = np.maximum(np.searchsorted(knots - near, x, "right") - 1, 0)
    above = np.minimum(np.searchsorted(knots + near, x, "left"), len(knots) - 1)
    if axis.lookup != "linear":
        below = above = below if axis.lookup == "below" else above
    share = np.where(below == above, 0.0, (x - knots[below]) / (knots[above] - knots[below]))
    return below, above, np.where((x >= knots[0] - near[0]) & (x <= knots[-1] + near[-1]), share, np.nan)


def _nonzero(values: Any) -> Any:
    return values if np.all(values) else np.where(values == 0, np.nan, values)
