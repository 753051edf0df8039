"""Excel's complex numbers, which are text such as `3+4i`. A live one is its two parts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from workbench.importers.workbooks.calculation import terms
from workbench.importers.workbooks.calculation.functions import constants
from workbench.importers.workbooks.calculation.functions.arithmetic import ZERO, exp, ln, sqrt
from workbench.importers.workbooks.calculation.functions.logic import contents
from workbench.importers.workbooks.calculation.functions.registry import FUNCTIONS, ExcelFunction, arity, function
from workbench.importers.workbooks.calculation.terms import Operation, apply, when
from workbench.importers.workbooks.calculation.values import (
    WRONG_TYPE,
    LiveText,
    Value,
    is_live,
    is_logical,
    number,
    over,
    plain,
)

_Pair = tuple[Operation, Operation]


@dataclass(frozen=True, slots=True)
class LiveComplex(LiveText):
    parts: _Pair = (ZERO, ZERO)


def _written(pair: _Pair) -> Value:
    """An error in either part is an error in both."""
    if failed := next((part for part in pair if part.op == "error"), None):
        return plain(failed)
    real, imaginary = (terms.strict(part, pair) for part in pair)
    return LiveComplex(("", ""), worded=True, parts=(real, imaginary), needs=pair)


def _read(value: Value) -> _Pair:
    if isinstance(value, LiveComplex):
        return value.parts
    if isinstance(value, str):
        return number(constants.evaluate("IMREAL", value)), number(constants.evaluate("IMAGINARY", value))
    return number(WRONG_TYPE if is_logical(value) else value), ZERO


def _times(a: _Pair, b: _Pair) -> _Pair:
    return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]


def _divided(a: _Pair, b: _Pair) -> _Pair:
    real, imaginary = _times(a, (b[0], -b[1]))
    square = b[0] ** 2 + b[1] ** 2
    return real / square, imaginary / square


def _size(z: _Pair) -> Operation:
    return sqrt(z[0] ** 2 + z[1] ** 2)


def _angle(z: _Pair) -> Operation:
    return apply("atan2", z[1], z[0])


def _polar(size: Operation, angle: Operation) -> _Pair:
    return size * apply("cos", angle), size * apply("sin", angle)


def _root(z: _Pair) -> _Pair:
    size = _size(z)
    return sqrt((size + z[0]) / 2), when(z[1] < 0, -1, 1) * sqrt((size - z[0]) / 2)


_FORMULAS: dict[str, Callable[..., Operation | _Pair]] = {
    "IMREAL": lambda z: z[0],
    "IMAGINARY": lambda z: z[1],
    "IMABS": _size,
    "IMARGUMENT": _angle,
    "IMCONJUGATE": lambda z: (z[0], -z[1]),
    "IMSUB": lambda a, b: (a[0] - b[0], a[1] - b[1]),
    "IMDIV": _divided,
    "IMSQRT": _root,
    "IMEXP": lambda z: _polar(exp(z[0]), z[1]),
    "IMLN": lambda z: (ln(_size(z)), _angle(z)),
    "IMPOWER": lambda z, n: _polar(_size(z) ** n[0], _angle(z) * n[0]),
}


def _call(name: str, formula: Callable[..., Operation | _Pair], *arguments: Value) -> Value:
    def result(*given: Value) -> Value:
        if not any(map(is_live, given)):
            return constants.evaluate(name, *given)
        found = formula(*map(_read, given))
        return plain(found) if isinstance(found, Operation) else _written(found)

    return over(result, *arguments)


def _of_many(name: str, step: Callable[[_Pair, _Pair], _Pair], *arguments: Value) -> Value:
    given: list[Value] = []
    for each in arguments:
        given += [each] if (held := contents(each)) is None else held
    return _call(name, lambda *numbers: reduce(step, numbers), *given)


for _name, _formula in _FORMULAS.items():
    FUNCTIONS[_name] = ExcelFunction(partial(_call, _name, _formula), "s", 1, *arity(_formula), placed=False)
function("IMSUM", "r")(partial(_of_many, "IMSUM", lambda a, b: (a[0] + b[0], a[1] + b[1])))
function("IMPRODUCT", "r")(partial(_of_many, "IMPRODUCT", _times))


@function("COMPLEX")
def _complex(real: Value, imaginary: Value, letter: Value = "i") -> Value:
    if is_live(real) or is_live(imaginary):
        return _written((number(real), number(imaginary)))
    return over(partial(constants.evaluate, "COMPLEX"), real, imaginary, letter)
