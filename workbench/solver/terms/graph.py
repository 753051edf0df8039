"""One shared graph of a study's terms, with the floats that propagation and searching read."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.floats import intervals_curves as curves
from workbench.formulas.floats.intervals import HUGE, INF, ROUNDING, TINY, Interval, enclose
from workbench.formulas.floats.intervals_maps import Surface
from workbench.formulas.functions import FUNCTIONS
from workbench.proofs.terms import COMPARISONS, CONDITIONS, CURVES, ProofNode, Rational
from workbench.study.model import Variable


class OutOfScale(Exception):
    """A coefficient is too large or too small for rigorous floating point."""


class Linear(NamedTuple):
    constant: Interval
    parts: tuple[tuple[float, int], ...]
    """Each coefficient, rounded to nearest, and its operand."""
    error: float
    """Times the sum of the parts' sizes, it bounds all the rounding in adding them up."""


class Threshold(NamedTuple):
    """A comparison divides its operand's values into a lower and an upper side."""

    surely_lower: float
    lower_reaches: float
    upper_reaches: float
    surely_upper: float
    lower_truth: float
    """1 if the comparison holds on the lower side, else 0."""
    strict: bool
    limit: float


class EqualityBand(NamedTuple):
    """An equality's tolerance: the largest of `least` and each weight times the size of its operand."""

    least: Interval
    parts: tuple[tuple[Interval, int], ...]


class ConvexQuadratic(NamedTuple):
    """Some parts of a node. Times `side` they add up to the convex `x'Hx / 2 + slopes . x + level` of the leaves x."""

    node: int
    side: int
    places: tuple[int, ...]
    parts: list[int]
    weights: list[float]
    """Of the parts, times `side`."""
    leaves: list[int]
    hessian: NDArray[np.float64]
    slopes: NDArray[np.float64]
    level: float


class Graph:
    """Terms are only ever added, equal terms are one node, and each node follows its operands."""

    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self.variables = variables
        self.terms: list[ProofNode] = []
        self.kinds: list[str] = []
        self.operands: list[tuple[int, ...]] = []
        self.readers: list[list[int]] = []
        self.constant: list[bool] = []
        self.whole: list[bool] = []
        self.lows: list[float] = []
        self.highs: list[float] = []
        """With `lows`, what is known of each node before any reasoning."""
        self.choices: dict[int, tuple[tuple[float, ...], tuple[float, ...]]] = {}
        self.linears: dict[int, Linear] = {}
        self.curves: dict[int, curves.Curve] = {}
        self.surfaces: dict[int, Surface] = {}
        self.thresholds: dict[int, Threshold] = {}
        self.bands: dict[int, EqualityBand] = {}
        self.quadratics: dict[int, list[ConvexQuadratic]] = {}
        """Filled in as they are asked for."""
        self.named: dict[str, int] = {}
        self._nodes: dict[tuple[object, ...], int] = {}

    def add(self, kind: str, operands: tuple[int, ...] = (), numbers: tuple[Rational, ...] = ()) -> int:
        key = (kind, operands, *[number.as_integer_ratio() for number in numbers])  # Hashing a Fraction is slow.
        node = self._nodes.get(key)
        if node is None:
            term = ProofNode(kind, operands, numbers)
            node = self._nodes[key] = self._append(term, self._prepare(len(self.terms), term))
        return node

    def variable(self, name: str) -> int:
        if name not in self.named:
            variable = self.variables[name]
            node = self.named[name] = self._append(
                ProofNode("variable", name=name), variable.integer and not variable.choices
            )
            self.constant[node] = False
            self.lows[node], self.highs[node] = enclose(variable.low)[0], enclose(variable.high)[1]
            if variable.choices:
                lows, highs = zip(*map(enclose, variable.choices), strict=True)
                self.choices[node] = lows, highs
        return self.named[name]

    def discrete(self, node: int) -> bool:
        return self.whole[node] or node in self.choices

    def cone(self, roots: Iterable[int]) -> list[int]:
        """The nodes and all that they rest on, in order."""
        found = set(roots)
        waiting = list(found)
        while waiting:
            for operand in self.operands[waiting.pop()]:
                if operand not in found:
                    found.add(operand)
                    waiting.append(operand)
        return sorted(found)

    def _append(self, term: ProofNode, whole: bool) -> int:
        node = len(self.terms)
        self.terms.append(term)
        self.kinds.append(term.kind)
        self.operands.append(term.operands)
        self.readers.append([])
        constant = True
        for operand in term.operands:
            self.readers[operand].append(node)
            constant = constant and self.constant[operand]
        self.constant.append(constant)
        self.whole.append(whole)
        self.lows.append(0.0 if term.kind in CONDITIONS else -INF)
        self.highs.append(1.0 if term.kind in CONDITIONS else INF)
        return node

    def _prepare(self, node: int, term: ProofNode) -> bool:
        """Work out a term's floats, and return whether its value is always a whole number."""
        kind, operands, numbers, _ = term
        if kind == "sum":
            parts = tuple([(_tame(c), operand) for c, operand in zip(numbers[1:], operands, strict=True)])
            _tame(numbers[0])
            self.linears[node] = Linear(enclose(numbers[0]), parts, (len(parts) + 3) * ROUNDING)
        elif kind in COMPARISONS:
            self.thresholds[node] = _threshold(kind, numbers[0], self.whole[operands[0]])
        elif kind == "within":
            self.bands[node] = EqualityBand(
                enclose(numbers[0]), tuple(zip(map(enclose, numbers[1:]), operands[1:], strict=True))
            )
        elif kind in CURVES:
            self.curves[node] = _curve(kind, numbers)
        elif kind == "map":
            self.surfaces[node] = _surface(numbers)
        if kind in ("sum", "product"):
            return all(self.whole[operand] for operand in operands) and all(n.denominator == 1 for n in numbers)
        return kind == "floor" or kind in CONDITIONS


def _tame(number: Rational) -> float:
    try:
        rounded = number.numerator / number.denominator
    except OverflowError:
        raise OutOfScale from None
    if not TINY <= abs(rounded) <= HUGE and number:
        raise OutOfScale
    return rounded


def _threshold(relation: str, limit: Rational, whole: bool) -> Threshold:
    rounded = _tame(limit)
    limit_is_lower = relation in ("<=", ">")
    if whole and abs(rounded) < 2**52:
        last = float(math.floor(limit) if limit_is_lower else math.ceil(limit) - 1)
        sides = last, last, last + 1, last + 1
    else:
        low, high = enclose(limit)
        if low < high:
            sides = low, high, low, high
        elif limit_is_lower:
            sides = low, low, low, math.nextafter(low, INF)
        else:
            sides = math.nextafter(low, -INF), low, low, low
    return Threshold(*sides, float(relation[0] == "<"), len(relation) == 1, rounded)


_PLAIN: Mapping[str, curves.Curve] = {
    "sin": curves.Sine(),
    "asin": curves.Arcsine(),
    "atan": curves.Arctangent(),
    "abs": curves.Absolute(),
    "floor": curves.Floor(),
    **{name: curves.ShapedCurve(function) for name, function in FUNCTIONS.items() if function.shape},
}


def _curve(kind: str, numbers: tuple[Rational, ...]) -> curves.Curve:
    if kind in _PLAIN:
        return _PLAIN[kind]
    for number in numbers:
        _tame(number)
    if kind == "power":
        return curves.PowerCurve(numbers[0])
    exact = [Fraction(number) for number in numbers]
    if kind == "table":
        return curves.Polyline(exact[: len(exact) // 2], exact[len(exact) // 2 :])
    if exact:
        _tame(exact[0] - 1)
    return curves.Exponential(*exact) if kind == "exp" else curves.Logarithm(*exact)


def _surface(numbers: tuple[Rational, ...]) -> Surface:
    height, width, floats = int(numbers[0]), int(numbers[1]), [_tame(number) for number in numbers[2:]]
    rows, columns = floats[:height], floats[height : height + width]
    if any(end - start <= 1e-12 * abs(end) for knots in (rows, columns) for start, end in pairwise(knots)):
        raise OutOfScale
    return Surface(rows, columns, floats[height + width :], exact=(*rows, *columns) == numbers[2 : 2 + height + width])
