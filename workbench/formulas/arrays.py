"""Evaluate formulas on numpy arrays, in floating point: for drawing and searching, never for a verdict.

Values are in SI units and broadcast together. NaN stands for undefined. A catalogue variable is its index.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.formulas import tree
from workbench.formulas.quantity import Unit
from workbench.formulas.tree import Expression

Array = NDArray[np.float64]
Values = Mapping[str, Any]

_TINY = float(np.finfo(np.float64).tiny)
_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "sqrt": np.sqrt, "exp": np.exp, "sin": np.sin, "cos": np.cos, "tan": np.tan, "asin": np.arcsin,
    "acos": np.arccos, "atan": np.arctan, "abs": np.abs, "floor": np.floor, "ceil": np.ceil,
    "ln": lambda x: np.log(_nonzero(x)),
    "log10": lambda x: np.log10(_nonzero(x)),
    "min": lambda *xs: reduce(np.minimum, xs),
    "max": lambda *xs: reduce(np.maximum, xs),
}  # fmt: skip


def to_si(numbers: ArrayLike, unit: Unit) -> Array:
    return np.asarray(np.asarray(numbers, dtype=np.float64) * unit.scale + float(unit.offset))


def from_si(values: ArrayLike, unit: Unit) -> Array:
    return np.asarray((np.asarray(values, dtype=np.float64) - float(unit.offset)) / unit.scale)


def evaluate(expression: Expression, values: Values) -> Array:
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
            return _FUNCTIONS[function](*(_value(argument, values) for argument in arguments))
        case tree.If(condition, then, otherwise):
            test = _slack(condition, values)
            return np.where(test > 0, _value(then, values), np.where(test < 0, _value(otherwise, values), np.nan))
        case tree.Attribute(variable, _, choices):
            column = to_si([float(choice.number) for choice in choices], choices[0].unit)
            return column[np.clip(np.rint(values[variable]), 0, len(choices) - 1).astype(int)]
    assert isinstance(node, tree.Lookup)
    inputs, outputs = np.array(node.table.points, dtype=np.float64).T
    knots, heights = to_si(inputs, node.table.input_unit), to_si(outputs, node.table.output_unit)
    return np.interp(_value(node.argument, values), knots, heights, left=np.nan, right=np.nan)


def _nonzero(values: Any) -> Any:
    return values if np.all(values) else np.where(values == 0, np.nan, values)
