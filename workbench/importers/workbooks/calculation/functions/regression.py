"""Straight lines through points. Through two points, that is how a workbook interpolates."""

from __future__ import annotations

from workbench.importers.workbooks.calculation import terms
from workbench.importers.workbooks.calculation.functions import constants
from workbench.importers.workbooks.calculation.functions.aggregates import pairs
from workbench.importers.workbooks.calculation.functions.registry import function
from workbench.importers.workbooks.calculation.selectors import StraightLine
from workbench.importers.workbooks.calculation.terms import TRUE, Operation, combined, snapped
from workbench.importers.workbooks.calculation.values import (
    DIVIDED_BY_ZERO,
    NA,
    Untranslatable,
    Value,
    ValueArray,
    block,
    is_live,
    number,
    plain,
    spread,
)
from workbench.importers.workbooks.sheets import CellError


def _fitted(
    known_y: Value, known_x: Value
) -> tuple[Operation, Operation, Operation, list[tuple[Operation, Operation]]] | CellError:
    """A point on the line of least squares, its slope, and the points that it was fitted to."""
    if failed := next((each for each in (known_y, known_x) if isinstance(each, CellError)), None):
        return failed
    if (found := pairs(known_x, known_y)) is None:
        return NA
    if any(counts is not TRUE for counts, _, _ in found):
        raise Untranslatable("It fits a line to cells that hold a number for some designs and text for others")
    points = [(x, y) for _, x, y in found]
    if len(points) < 2:
        return DIVIDED_BY_ZERO
    if len(points) == 2:
        (x0, y0), (x1, y1) = points
        return x0, y0, (y1 - y0) / (x1 - x0), points
    mean_x, mean_y = (combined("sum", column) / len(points) for column in zip(*points, strict=True))
    across = combined("sum", [(x - mean_x) * (y - mean_y) for x, y in points])
    return mean_x, mean_y, across / combined("sum", [(x - mean_x) ** 2 for x, _ in points]), points


@function("FORECAST FORECAST.LINEAR", "saa")
def _forecast(at: Value, known_y: Value, known_x: Value) -> Value:
    if isinstance(line := _fitted(known_y, known_x), CellError):
        return line
    x, (x0, y0, slope, points) = number(at), line
    term = y0 + (x - x0) * slope
    ends = [(snapped(a.fixed), snapped(b.fixed)) for a, b in points if a.fixed is not None and b.fixed is not None]
    if term.op == "+" and len(points) == len(ends) == 2:
        term.data = StraightLine(x, *sorted(ends))
    return plain(term)


@function("SLOPE", "a")
def _slope(known_y: Value, known_x: Value) -> Value:
    return line if isinstance(line := _fitted(known_y, known_x), CellError) else plain(line[2])


function("INTERCEPT", "a")(lambda known_y, known_x: _forecast(terms.literal(0), known_y, known_x))


@function("CORREL PEARSON", "a")
def _correlation(known_y: Value, known_x: Value) -> Value:
    if isinstance(line := _fitted(known_y, known_x), CellError):
        return line
    means = [combined("sum", column) / len(column) for column in zip(*line[3], strict=True)]
    across, up = (combined("sum", [(point[k] - means[k]) ** 2 for point in line[3]]) for k in (0, 1))
    return plain(line[2] * terms.apply("sqrt", across / up))


function("RSQ", "a")(lambda known_y, known_x: plain(number(_correlation(known_y, known_x)) ** 2))


@function("LINEST", "aass")
def _estimate(known_y: Value, known_x: Value = None, *options: Value) -> Value:
    """With live points, only the slope and the intercept of a plain line."""
    ys, xs = block(known_y).flat(), block(known_x).flat()
    if not any(map(is_live, (*ys, *xs))):
        return constants.evaluate("LINEST", known_y, *([] if known_x is None and not options else [known_x]), *options)
    if len(xs) != len(ys) or list(options) not in ([], [True], [True, False]):
        raise Untranslatable("It calls LINEST on live points, for more than a plain straight line")
    return ValueArray([[_slope(known_y, known_x), _forecast(terms.literal(0), known_y, known_x)]])


@function("TREND", "a")
def _trend(known_y: Value, *others: Value) -> Value:
    simple = (
        len(others) > 1 and others[2:] in ((), (True,)) and len(block(known_y).flat()) == len(block(others[0]).flat())
    )
    if isinstance(known_y, CellError):
        return known_y
    if not simple:
        return constants.evaluate("TREND", known_y, *others)
    if any(value is None or isinstance(value, str) for each in (known_y, others[0]) for value in block(each).flat()):
        return CellError("#VALUE!")
    places = block(others[1]) if not is_live(others[1]) else others[1]
    return spread(lambda at: _forecast(at, known_y, others[0]), [places])


@function("GROWTH", "a")
def _growth(known_y: Value, *others: Value) -> Value:
    """It is the trend of the logarithms."""

    def each(op: str, values: Value) -> Value:
        return spread(lambda value: plain(terms.apply(op, number(value))), [values])

    return each("exp", _trend(each("ln", known_y), *others))
