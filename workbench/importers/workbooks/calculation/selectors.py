"""Ways in which an open input selects one of several arms, and the term that each makes of the arms' values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from workbench.importers.workbooks.calculation import terms
from workbench.importers.workbooks.calculation.terms import NOT_AVAILABLE, Operation, apply, built, literal, same, when

_FEWEST_POINTS = 3
_MOST_POINTS = 9_000


class LookupTable(NamedTuple):
    points: tuple[tuple[float, float], ...]
    lookup: Literal["linear", "below", "above"]


class StraightLine(NamedTuple):
    """The `data` of a sum that is the straight line through two points, as a function of `x`."""

    x: Operation
    start: tuple[float, float]
    end: tuple[float, float]


@dataclass(frozen=True, slots=True)
class FirstOf:
    """The arm of the first test that holds, or else one further arm."""

    tests: tuple[Operation, ...]

    def fold(self, arms: Sequence[Operation]) -> Operation:
        result = arms[-1]
        for test, arm in zip(reversed(self.tests), reversed(arms[:-1]), strict=True):
            result = when(test, arm, result)
        return result


@dataclass(frozen=True, slots=True)
class Steps:
    """One arm for each stretch of `x` between rising breaks, and one beyond each end.

    With `below`, a stretch includes the break at its start, and with `above` the one at its end.
    """

    x: Operation
    breaks: tuple[float, ...]
    lookup: Literal["below", "above"] = "below"

    def fold(self, arms: Sequence[Operation]) -> Operation:
        pieces: list[tuple[int, Operation]] = []
        for kind, group in groupby(range(len(arms)), lambda index: self._kind(index, arms[index])):
            run = list(group)
            if kind == "line" and (curve := self._curve([arms[index] for index in run])):
                pieces.append((run[0], curve))
            elif kind == "number" and len({arms[index].fixed for index in run}) >= _FEWEST_POINTS:
                for start in range(0, len(run), _MOST_POINTS):
                    pieces.append((run[start], self._stepped(run[start : start + _MOST_POINTS], arms)))
            else:
                for index in run:
                    if not pieces or not same(pieces[-1][1], arms[index]):
                        pieces.append((index, arms[index]))
        return terms.strict(self._halved(self._without_ends(pieces)), [self.x])

    def _kind(self, index: int, arm: Operation) -> str:
        line, stretch = arm.data, self.breaks[max(index - 1, 0) : index + 1]
        if isinstance(line, StraightLine) and line.x is self.x and (line.start[0], line.end[0]) == stretch:
            return "line"
        return "number" if arm.op == "number" and index != (0 if self.lookup == "below" else len(self.breaks)) else ""

    def _curve(self, arms: Sequence[Operation]) -> Operation | None:
        points = (*(arm.data.start for arm in arms), arms[-1].data.end)
        if len(points) > _MOST_POINTS or any(arm.data.end != points[index + 1] for index, arm in enumerate(arms)):
            return None
        terms.bake(*(part for part in terms.ordered(arms, self._own_parts) if part.fixed is not None))
        return built("table", (self.x,), LookupTable(points, "linear"))

    def _own_parts(self, term: Operation) -> Sequence[Operation]:
        return () if term is self.x else term.parts

    def _stepped(self, run: Sequence[int], arms: Sequence[Operation]) -> Operation:
        """A table is undefined beyond its inputs, so it gets a point at the far end of the run, or `x` is capped."""
        below, x = self.lookup == "below", self.x
        points = [(self.breaks[index - below], arms[index].fixed or 0.0) for index in run]
        if below and run[-1] < len(self.breaks):
            points.append((self.breaks[run[-1]], points[-1][1]))
        elif not below and run[0] > 0:
            points.insert(0, (self.breaks[run[0] - 1], points[0][1]))
        else:
            x = apply("min", x, points[-1][0]) if below else apply("max", x, points[0][0])
        return built("table", (x,), LookupTable(tuple(points), self.lookup))

    def _without_ends(self, pieces: list[tuple[int, Operation]]) -> list[tuple[int, Operation]]:
        """Beyond its open end, a table is #N/A by itself."""
        end, inner = (0, 1) if self.lookup == "below" else (-1, -2)
        if pieces[1:] and pieces[end][1].data == NOT_AVAILABLE and pieces[inner][1].op == "table":
            table, edge = pieces[inner][1], self.breaks[pieces[1 if end == 0 else -1][0] - 1]
            if table.data.points[end][0] == edge and self.x in (table.parts[0], *table.parts[0].parts[:1]):
                return pieces[1:] if end == 0 else pieces[:-1]
        return pieces

    def _halved(self, pieces: Sequence[tuple[int, Operation]]) -> Operation:
        if len(pieces) == 1:
            return pieces[0][1]
        half = len(pieces) // 2
        edge = self.breaks[pieces[half][0] - 1]
        test = self.x < edge if self.lookup == "below" else self.x <= edge
        return when(test, self._halved(pieces[:half]), self._halved(pieces[half:]))


@dataclass(frozen=True, slots=True)
class CatalogueArms:
    """One arm for each item of a catalogue variable."""

    variable: Operation
    count: int

    def fold(self, arms: Sequence[Operation]) -> Operation:
        if all(same(arm, arms[0]) for arm in arms):
            return arms[0]
        if all(arm.op in ("number", "truth") for arm in arms):
            column = self._column([arm.fixed or 0.0 for arm in arms])
            return column > terms.HALF if arms[0].logical else column
        if all(arm.op in ("number", "truth", "error") for arm in arms):
            failed = next(arm for arm in arms if arm.op == "error")
            if sound := next((arm for arm in arms if arm.op != "error"), None):
                others = self.fold([sound if same(arm, failed) else arm for arm in arms])
                return when(self._column([same(arm, failed) for arm in arms]) > terms.HALF, failed, others)
        number = self._column(range(1, self.count + 1))
        return Steps(number, tuple(index + 1.5 for index in range(self.count - 1))).fold(arms)

    def _column(self, values: Sequence[float]) -> Operation:
        return built("attribute", (self.variable,), tuple(map(float, values)))


Selector = FirstOf | Steps | CatalogueArms


def whole_steps(x: Operation, low: int, high: int) -> Steps:
    """An arm for each whole number that `x` is cut to, between an arm for less than `low` and one past `high`."""
    return Steps(x, tuple(map(float, range(low, high + 2))))


def bounds(term: Operation) -> tuple[float, float]:
    """Limits on a term's value while the variables are within their ranges. They may be infinite."""
    known: dict[Operation, tuple[float, float]] = {}
    for each in terms.ordered([term], lambda each: each.parts if each.fixed is None else ()):
        known[each] = _bounds(each, [known[part] for part in each.parts if part in known])
    return known[term]


def _bounds(term: Operation, parts: list[tuple[float, float]]) -> tuple[float, float]:
    if term.fixed is not None:
        return term.fixed, term.fixed
    match term.op:
        case "variable":
            return term.data or (-math.inf, math.inf)
        case "cell" | "picked" | "strict" if parts:
            return parts[0]
        case "error":
            return math.inf, -math.inf
        case "if":
            return min(parts[1][0], parts[2][0]), max(parts[1][1], parts[2][1])
        case "table" | "attribute":
            values = term.data if term.op == "attribute" else [y for _, y in term.data.points]
            return min(values), max(values)
        case "min" | "max":
            extreme = terms.FLOATS[term.op]
            return extreme(low for low, _ in parts), extreme(high for _, high in parts)
    corners: list[Sequence[float]] = []
    if term.op in ("+", "-", "*") or (term.op == "/" and parts[1][0] * parts[1][1] > 0):
        corners = [(x, y) for x in parts[0] for y in parts[1]]
    elif term.op in ("sum", "neg", "floor", "ceil", "round", "sqrt", "sign"):
        corners = list(zip(*parts, strict=True))
    elif term.op == "abs":
        corners = [(min(max(0, parts[0][0]), parts[0][1]),), parts[0][:1], parts[0][1:]]
    values = [terms.computed(term.op, corner) for corner in corners]
    numbers = [value for value in values if isinstance(value, float)]
    return (min(numbers), max(numbers)) if numbers and numbers == values else (-math.inf, math.inf)


def arms_of(term: Operation) -> list[Operation]:
    """The constant that a term comes to in each arm of its selector."""

    def open_parts(each: Operation) -> Sequence[Operation]:
        return each.parts if each.selector is not None and each.op != "picked" else ()

    order = terms.ordered([term], open_parts)
    terms.bake(*(each for each in order if each.fixed is not None))
    picked = [each for each in order if each.op == "picked"]
    found = []
    for index in range(len(picked[0].data[1])):
        known: dict[Operation, Operation] = {}
        for each in order:
            if each.selector is None:
                known[each] = each if each.fixed is None or each.logical else literal(each.fixed)
            elif each.op == "picked":
                known[each] = each.data[1][index]
            else:
                known[each] = _at_constants(each, [known[part] for part in each.parts])
        found.append(known[term])
    return found


def _at_constants(term: Operation, parts: list[Operation]) -> Operation:
    if term.op == "if":
        return when(*parts)
    if term.op in ("and", "or") and (decisive := terms.FALSE if term.op == "and" else terms.TRUE) in parts:
        return decisive
    if failed := next((part for part in parts if part.op == "error"), None):
        return failed
    if term.op in ("cell", "strict"):
        return parts[0]
    result = (
        _looked_up(term.data, terms.snapped(parts[0].fixed or 0.0)) if term.op == "table" else apply(term.op, *parts)
    )
    return result if result.fixed is None or result.logical else literal(result.fixed)


def _looked_up(table: LookupTable, x: float) -> Operation:
    if not table.points[0][0] <= x <= table.points[-1][0]:
        return terms.error(NOT_AVAILABLE)
    x0, y0 = max(point for point in table.points if point[0] <= x)
    x1, y1 = min(point for point in table.points if point[0] >= x)
    if table.lookup == "linear" and x0 < x1:
        return literal(y0 + (x - x0) * (y1 - y0) / (x1 - x0))
    return literal(y1 if table.lookup == "above" else y0)
