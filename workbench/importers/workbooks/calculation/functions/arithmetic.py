"""Functions of single numbers, each written out in the study's language."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from workbench.importers.workbooks.calculation import terms
from workbench.importers.workbooks.calculation.functions.lookups import by_index
from workbench.importers.workbooks.calculation.functions.registry import FUNCTIONS, ExcelFunction, arity, function
from workbench.importers.workbooks.calculation.terms import PI, Operation, apply, literal, when
from workbench.importers.workbooks.calculation.values import (
    BAD_NUMBER,
    Value,
    number,
    plain,
    truth,
)

ZERO, ONE = literal(0), literal(1)
_BAD, _DIVIDED = terms.error("#NUM!"), terms.error("#DIV/0!")
sqrt, exp, ln, log10, sign = (partial(apply, name) for name in ("sqrt", "exp", "ln", "log10", "sign"))
floor, ceil, size, erf = (partial(apply, name) for name in ("floor", "ceil", "abs", "erf"))


def power(base: Operation, exponent: Operation) -> Operation:
    """Excel refuses 0^0, and takes odd roots of negative numbers."""
    if base.op == "error" or exponent.op == "error":
        return base**exponent
    if exponent.fixed is None:
        positive = base.fixed is not None and base.fixed > 0
        return base**exponent if positive else when(size(base) + size(exponent) > 0, base**exponent, _BAD)
    if not exponent.fixed:
        return when(base.equals(0), _BAD, base**exponent)
    if not exponent.fixed.is_integer() and terms.snapped(1 / exponent.fixed) % 2 == 1 and (base.fixed or -1) < 0:
        return when(base < 0, -((-base) ** exponent), base**exponent)
    if exponent.fixed < 0 and base.fixed == 0:
        return base / base
    return base**exponent


def truncated(x: Operation) -> Operation:
    return when(x < 0, ceil(x), floor(x))


def _rounded(whole: Callable[[Operation], Operation], x: Operation, digits: Operation) -> Operation:
    """Make `x` whole in units of its last digit."""
    if digits.fixed is None:
        scale = literal(10) ** truncated(digits)
        return whole(x * scale) / scale
    terms.bake(digits)
    places = max(min(int(digits.fixed), 99), -99)
    if places > 0:
        return whole(x * 10.0**places) / 10.0**places
    return whole(x / 10.0**-places) * 10.0**-places if places else whole(x)


def _round(x: Operation, digits: Operation = ZERO) -> Operation:
    if digits.op == "number" and digits.fixed in range(-15, 16):
        return apply("round", x, digits) if digits.fixed else apply("round", x)
    return _rounded(partial(apply, "round"), x, digits)


def _away(x: Operation) -> Operation:
    return when(x < 0, floor(x), ceil(x))


def _multiple(whole: Callable[[Operation], Operation], x: Operation, step: Operation) -> Operation:
    return when(step.equals(0), terms.strict(ZERO, [x]), whole(x / step) * step)


def _towards(whole: Callable[[Operation], Operation], x: Operation, step: Operation) -> Operation:
    """CEILING and FLOOR, which refuse a negative step for a positive number."""
    return when(step < 0, when(x > 0, _BAD, whole(x / step) * step), _multiple(whole, x, step))


def _by_mode(
    usual: Callable[[Operation], Operation],
    other: Callable[[Operation], Operation],
    x: Operation,
    step: Operation,
    mode: Operation,
) -> Operation:
    return when(mode.equals(0), _multiple(usual, x, size(step)), _multiple(other, x, size(step)))


def _normal(x: Operation, mean: Operation, deviation: Operation, cumulative: Operation) -> Operation:
    z = x if deviation is ONE else (x - mean) / deviation
    density = exp(-(z**2) / 2) / (deviation * sqrt(2 * PI))
    return when(deviation > 0, when(cumulative.equals(0), density, (1 + erf(z / sqrt(2))) / 2), _BAD)


def _annuity(rate: Operation, periods: Operation, due: Operation) -> Operation:
    """The final worth of a payment of 1 in each period."""
    series = (power(1 + rate, periods) - 1) / rate
    return when(rate.equals(0), periods, when(due.equals(0), series, series * (1 + rate)))


def _periods(rate: Operation, payment: Operation, now: Operation, end: Operation, due: Operation) -> Operation:
    flow = when(due.equals(0), payment, payment * (1 + rate))
    return when(rate.equals(0), -(now + end) / payment, ln((flow - end * rate) / (flow + now * rate)) / ln(1 + rate))


def _payment(
    rate: Operation, periods: Operation, now: Operation, end: Operation = ZERO, due: Operation = ZERO
) -> Operation:
    return -(now * power(1 + rate, periods) + end) / _annuity(rate, periods, due)


def _interest(
    rate: Operation, period: Operation, periods: Operation, now: Operation, end: Operation = ZERO, due: Operation = ZERO
) -> Operation:
    owed = now * power(1 + rate, period - 1) + _payment(rate, periods, now, end, due) * _annuity(rate, period - 1, due)
    paid = when(due.equals(0), -owed * rate, when(period > 1, -owed * rate / (1 + rate), 0))
    return when(period < 1, _BAD, when(period > periods, _BAD, paid))


def _weibull(x: Operation, shape: Operation, scale: Operation, cumulative: Operation) -> Operation:
    left = exp(-((x / scale) ** shape))
    value = when(cumulative.equals(0), shape / scale * (x / scale) ** (shape - 1) * left, 1 - left)
    return when(x < 0, _BAD, when(apply("min", shape, scale) > 0, value, _BAD))


def _log_normal(x: Operation, mean: Operation, deviation: Operation, cumulative: Operation = ONE) -> Operation:
    return _normal(ln(x), mean, deviation, cumulative) / when(cumulative.equals(0), x, 1)


_FORMULAS: dict[str, Callable[..., Operation]] = {
    "+": lambda x, y: x + y,
    "-": lambda x, y: x - y,
    "*": lambda x, y: x * y,
    "/": lambda x, y: x / y,
    "^ POWER": power,
    "u-": lambda x: -x,
    "u%": lambda x: x / 100,
    "PI": lambda: PI,
    "ABS": lambda x: size(x),
    "SQRT": lambda x: sqrt(x),
    "SQRTPI": lambda x: sqrt(x * PI),
    "EXP": lambda x: exp(x),
    "LN": lambda x: ln(x),
    "LOG10": lambda x: log10(x),
    "LOG": lambda x, base=None: log10(x) if base is None or terms.same(base, literal(10)) else ln(x) / ln(base),
    "SIN": lambda x: apply("sin", x),
    "COS": lambda x: apply("cos", x),
    "TAN": lambda x: apply("tan", x),
    "COT": lambda x: apply("cos", x) / apply("sin", x),
    "SEC": lambda x: 1 / apply("cos", x),
    "CSC": lambda x: 1 / apply("sin", x),
    "ASIN": lambda x: apply("asin", x),
    "ACOS": lambda x: apply("acos", x),
    "ATAN": lambda x: apply("atan", x),
    "ACOT": lambda x: PI / 2 - apply("atan", x),
    "ATAN2": lambda x, y: (
        when((size(x) + size(y)).equals(0), _DIVIDED, apply("atan2", y, x))
        if x.fixed is not None and y.fixed is not None
        else apply("atan2", y, x)
    ),
    "SINH": lambda x: apply("sinh", x),
    "COSH": lambda x: apply("cosh", x),
    "TANH": lambda x: apply("tanh", x),
    "COTH": lambda x: 1 / apply("tanh", x),
    "SECH": lambda x: 1 / apply("cosh", x),
    "CSCH": lambda x: 1 / apply("sinh", x),
    "ASINH": lambda x: ln(x + sqrt(x**2 + 1)),
    "ACOSH": lambda x: ln(x + sqrt(x**2 - 1)),
    "ATANH": lambda x: ln((1 + x) / (1 - x)) / 2,
    "RADIANS": lambda x: x * PI / 180,
    "DEGREES": lambda x: x * 180 / PI,
    "SIGN": lambda x: sign(x),
    "INT": lambda x: floor(x),
    "ROUND": _round,
    "ROUNDUP": lambda x, digits=ZERO: _rounded(_away, x, digits),
    "ROUNDDOWN TRUNC": lambda x, digits=ZERO: _rounded(truncated, x, digits),
    "MROUND": lambda x, step: when(x * step < 0, _BAD, _multiple(partial(apply, "round"), x, step)),
    "CEILING": lambda x, step: _towards(ceil, x, step),
    "FLOOR": lambda x, step: when(step.equals(0), when(x.equals(0), 0, _DIVIDED), _towards(floor, x, step)),
    "CEILING.PRECISE ISO.CEILING": lambda x, step=ONE: _multiple(ceil, x, size(step)),
    "FLOOR.PRECISE": lambda x, step=ONE: _multiple(floor, x, size(step)),
    "CEILING.MATH": lambda x, step=ONE, mode=ZERO: _by_mode(ceil, _away, x, step, mode),
    "FLOOR.MATH": lambda x, step=ONE, mode=ZERO: _by_mode(floor, truncated, x, step, mode),
    "EVEN": lambda x: 2 * _away(x / 2),
    "ODD": lambda x: when(x < 0, 2 * floor((x - 1) / 2) + 1, 2 * ceil((x + 1) / 2) - 1),
    "MOD": lambda x, y: apply("mod", x, y),
    "QUOTIENT": lambda x, y: truncated(x / y),
    "ISEVEN": lambda x: apply("mod", size(x), 2) < 1,
    "ISODD": lambda x: apply("mod", size(x), 2) >= 1,
    "DELTA": lambda x, y=ZERO: when(x.equals(y), 1, 0),
    "GESTEP": lambda x, step=ZERO: when(x >= step, 1, 0),
    "ERF ERF.PRECISE": lambda x, upper=None: erf(x) if upper is None else erf(upper) - erf(x),
    "ERFC ERFC.PRECISE": lambda x: 1 - erf(x),
    "NORMSDIST NORM.S.DIST": lambda x, cumulative=ONE: _normal(x, ZERO, ONE, cumulative),
    "NORMDIST NORM.DIST": _normal,
    "LOGNORMDIST LOGNORM.DIST": _log_normal,
    "WEIBULL WEIBULL.DIST": _weibull,
    "EXPONDIST EXPON.DIST": lambda x, rate, cumulative: _weibull(x, ONE, 1 / rate, cumulative),
    "STANDARDIZE": lambda x, mean, deviation: when(deviation > 0, (x - mean) / deviation, _BAD),
    "FV": lambda rate, n, payment, now=ZERO, due=ZERO: -(now * power(1 + rate, n) + payment * _annuity(rate, n, due)),
    "PV": lambda rate, n, payment, end=ZERO, due=ZERO: -(end + payment * _annuity(rate, n, due)) / power(1 + rate, n),
    "PMT": _payment,
    "IPMT": _interest,
    "PPMT": lambda rate, period, n, now, end=ZERO, due=ZERO: (
        _payment(rate, n, now, end, due) - _interest(rate, period, n, now, end, due)
    ),
    "NPER": lambda rate, payment, now, end=ZERO, due=ZERO: _periods(rate, payment, now, end, due),
    "SLN": lambda cost, salvage, life: (cost - salvage) / life,
}


def _on_numbers(formula: Callable[..., Operation], *arguments: Value) -> Value:
    numbers = [number(argument) for argument in arguments]
    for term in numbers:
        if term.op == "error":
            return plain(term)
    return plain(formula(*numbers))


for _names, _formula in _FORMULAS.items():
    _entry = ExcelFunction(partial(_on_numbers, _formula), "s", 1, *arity(_formula), placed=False)
    FUNCTIONS.update(dict.fromkeys(_names.split(), _entry))


@function("u+", "r")
def _unchanged(value: Value) -> Value:
    return value


@function("FACT")
def _factorial(x: Value) -> Value:
    product = by_index(x, 160, lambda k: float(math.factorial(k)) if 0 <= k <= 160 else BAD_NUMBER)
    return plain(when(truth(plain(number(x) < 0)), _BAD, number(product)))
