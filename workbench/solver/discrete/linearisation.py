"""Linear rows that outlive one box, and what their weighted sums prove there (Neumaier and Shcherbina).

For any weights y, the rows give `(A'y) . x >= y . b`. That is evaluated over the box with a bound on all rounding, so
poor weights can only weaken a conclusion. A row must be retired before it is used outside the box that it was made in.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.formulas.floats.intervals import HUGE, INF, ROUNDING, Interval, down, up
from workbench.proofs.certificate import Lemma
from workbench.solver.designs.landscape import Vector
from workbench.solver.proving.box import HIGH, LOW, NO_NODE, Box, Combination, Cut, Empty
from workbench.solver.proving.trail import lemma_premises
from workbench.solver.terms.graph import Graph

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_UNDERFLOW = 1e-200


class LemmaRow(NamedTuple):
    lemma: Lemma
    nodes: Sequence[int]
    coefficients: Sequence[float]
    span: Interval
    total: int = NO_NODE
    """A sum that the lemma adds to the form, but that has no column. Its bounds in each box stand for it."""


class Mixture(NamedTuple):
    variable: int
    values: Vector
    """Bounds on each value that it can take. Each value's share is a column, numbered on from the graph's nodes."""


class Disjunctions(NamedTuple):
    """Suggested cuts, a row of each matrix apiece: forms bounded below on both sides of a whole-number split."""

    forms: Vector
    splits: Vector
    points: Vector
    """Each split's form is at most this whole number, or at least the next."""
    weights: tuple[Vector, Vector]
    """Of the rows, on the lower and on the upper side."""
    pulls: tuple[Vector, Vector]
    """The weight of the split's form on each side."""


class Linearisation:
    def __init__(self, graph: Graph, nodes: Sequence[int], mixtures: Sequence[Mixture]) -> None:
        """There is a column for each of the nodes, and then for each share."""
        self._graph, self.terms = graph, nodes
        self.owners = np.array([each.variable for each in mixtures for _ in each.values[0]], np.intp)
        self.levels = np.hstack([np.zeros((2, 0)), *[each.values for each in mixtures]])
        shares = np.arange(len(self.owners))
        self.nodes = np.concatenate([np.array(nodes, np.intp), len(graph.terms) + shares])
        self.places = np.full(len(graph.terms) + len(shares), -1, np.intp)
        self.places[self.nodes] = np.arange(len(self.nodes))
        self.whole = np.array([graph.whole[node] for node in nodes] + [False] * len(shares), bool)
        declared = [[graph.lows[n] for n in nodes], [graph.highs[n] for n in nodes]]
        self._declared = np.hstack([declared, [0 * shares, 0 * shares + 1]])
        self.lemmas: list[Lemma] = []
        self.rows = self.columns = self.totals = np.zeros(0, np.intp)
        self.values, self.spans = np.zeros(0), np.zeros((2, 0))
        self.ends, self.limits = self._declared, self.spans
        """The low and high bounds of the columns, and of the rows, in the box last entered."""
        self.bounds = np.zeros((2, 1))
        """Of all nodes, in that box."""
        self._premises: dict[tuple[str, int, tuple[int, ...]], list[int]] = {}
        self._names = itertools.count(NO_NODE - 1, -1)

    def add(self, rows: Sequence[LemmaRow]) -> None:
        numbers = np.arange(len(self.lemmas), len(self.lemmas) + len(rows))
        self.lemmas += [row.lemma for row in rows]
        self.rows = np.append(self.rows, np.repeat(numbers, [len(row.nodes) for row in rows]))
        self.columns = np.append(self.columns, self.places[[node for row in rows for node in row.nodes]])
        self.values = np.append(self.values, [value for row in rows for value in row.coefficients])
        self.totals = np.append(self.totals, [row.total for row in rows])
        self.spans = np.hstack([self.spans, np.array([row.span for row in rows]).T])
        self._set_limits()

    def retire(self, rows: Mask) -> None:
        self.spans[0, rows], self.spans[1, rows] = -INF, INF
        self._set_limits()

    def remove(self, rows: Mask) -> None:
        kept, entries = ~rows, ~rows[self.rows]
        self.lemmas = list(itertools.compress(self.lemmas, kept.tolist()))
        self.rows = (np.cumsum(kept) - 1)[self.rows[entries]]
        self.columns, self.values = self.columns[entries], self.values[entries]
        self.totals, self.spans, self.limits = self.totals[kept], self.spans[:, kept], self.limits[:, kept]

    def enter(self, box: Box) -> None:
        self.bounds = np.array([box.low, box.high])
        self.ends = self.bounds[:, self.nodes[: len(self.terms)]]
        if len(self.owners):
            low, high = self.bounds[:, self.owners]
            self.ends = np.hstack([self.ends, [np.zeros(len(low)), (self.levels[1] >= low) & (self.levels[0] <= high)]])
        self._set_limits()

    def _set_limits(self) -> None:
        self.limits = self.spans - np.where(self.totals >= 0, self.bounds[::-1, self.totals], 0.0)

    def matrix(self) -> Vector:
        width = len(self.nodes)
        flat = np.bincount(self.rows * width + self.columns, self.values, len(self.lemmas) * width)
        return flat.reshape(-1, width).astype(float)

    def conclude(self, box: Box, weights: Vector, targets: Mask) -> None:
        """Raise `Empty` if the weighted rows cannot be met in the box last entered, or else narrow the targets."""
        weights, demanded = self._usable(weights)
        products, width = self.values * weights[self.rows], len(self.nodes)
        slopes = np.bincount(self.columns, products, width).astype(float)
        doubts = self._error() * np.bincount(self.columns, np.abs(products), width).astype(float)
        reach = _reach(slopes, doubts, self.ends).max(axis=0)
        size = np.abs(reach).sum() + np.abs(demanded).sum()
        spare = float(reach.sum() - demanded.sum() + self._error() * size + _UNDERFLOW)
        if spare < 0:
            premises = self._needed(slopes, doubts, reach, -spare / 2)
            box.trail.append((self._combination(weights, premises), NO_NODE, LOW, 0.0))
            raise Empty(NO_NODE)
        # No column can fall short of its best end by more than what is spare.
        slack = 1e-11 * size
        moves = (spare + 2 * slack) / np.maximum(np.abs(slopes) - doubts, 0.0)
        narrowed = np.flatnonzero(targets & (moves < self.ends[1] - self.ends[0]))
        if len(narrowed):
            cause = self._combination(weights, self._needed(slopes, doubts, reach, slack))
            for node, slope, move in zip(
                *(each[narrowed].tolist() for each in (self.nodes, slopes, moves)), strict=True
            ):
                if slope > 0:
                    box.at_least(node, down(box.high[node] - up(move)), cause)
                else:
                    box.at_most(node, up(box.low[node] + up(move)), cause)

    def floors(self, cuts: Disjunctions, matrix: Vector) -> Vector:
        """For each form, a number that it is above throughout the box last entered, or minus infinity."""
        sides, sizes = [], np.abs(matrix)
        for side in (LOW, HIGH):
            (weights, demanded), pull = self._usable(cuts.weights[side]), cuts.pulls[side]
            pulled, split_limit = pull[:, None] * cuts.splits, pull * (cuts.points + side)
            # What is left of the form is at least minus the reach of its negative.
            slopes = weights @ matrix + pulled - cuts.forms
            doubts = self._error() * (np.abs(weights) @ sizes + np.abs(pulled) + np.abs(cuts.forms))
            reach = _reach(slopes, doubts, self.ends[:, None]).max(axis=0)
            size = np.abs(reach).sum(axis=1) + np.abs(demanded).sum(axis=1) + np.abs(split_limit)
            floor = demanded.sum(axis=1) + split_limit - reach.sum(axis=1) - self._error() * size - _UNDERFLOW
            sides.append(np.where(pull >= 0 if side == HIGH else pull <= 0, floor, -INF))
        least, numbers = np.minimum(*sides), np.column_stack([cuts.splits, cuts.points])
        whole = ((numbers == np.rint(numbers)) & (np.abs(numbers) < 2**50)).all(axis=1)
        spoken = ~cuts.splits[:, ~self.whole].any(axis=1) & ~cuts.forms[:, len(self.terms) :].any(axis=1)
        return np.where(whole & spoken & (np.abs(least) < HUGE), least, -INF)

    def cut(self, box: Box, cuts: Disjunctions, index: int, floor: float) -> LemmaRow:
        """Put one of the cuts on the box's trail, with the floor that `floors` gave it."""
        form, split, name = cuts.forms[index], cuts.splits[index], next(self._names)
        weights = [self._usable(each[index])[0] for each in cuts.weights]
        used = (form != 0) | (split != 0)
        used[self.columns[((weights[LOW] != 0) | (weights[HIGH] != 0))[self.rows]]] = True
        premises = [*(2 * self.nodes[used]).tolist(), *(2 * self.nodes[used] + 1).tolist()]
        lower, upper = self._combination(weights[LOW], premises), self._combination(weights[HIGH], [])
        pulls = float(cuts.pulls[LOW][index]), float(cuts.pulls[HIGH][index])
        nodes, coefficients = self.nodes[form != 0].tolist(), form[form != 0].tolist()
        whole_form = dict(zip(self.nodes[split != 0].tolist(), split[split != 0].tolist(), strict=True))
        point = int(cuts.points[index])
        cut = Cut(dict(zip(nodes, coefficients, strict=True)), floor, whole_form, point, (lower, upper), pulls)
        box.trail.append((cut, name, LOW, floor))
        self._premises["sum", name, ()] = [2 * name + LOW]
        # As for any sum, the lemma is the term less its parts.
        return LemmaRow(Lemma("sum", name), nodes, [-c for c in coefficients], (-INF, -floor))

    def _error(self) -> float:
        """No float here has been through more roundings than this allows for, its coefficient's own included."""
        return (20 + len(self.lemmas) + len(self.nodes)) * ROUNDING

    def _usable(self, weights: Vector) -> tuple[Vector, Vector]:
        """The weights, less those of limits that do not exist, and each times its limit."""
        demanded = weights * np.where(weights > 0, self.limits[0], self.limits[1])
        usable = np.isfinite(demanded) & (np.abs(weights) > 1e-150)
        return np.where(usable, weights, 0.0), np.where(usable, demanded, 0.0)

    def _needed(self, slopes: Vector, doubts: Vector, reach: Vector, spare: float) -> list[int]:
        """The columns' bounds that a sum rests on. While something is spare, declared ranges do in their place."""
        losses = _reach(slopes, doubts, self._declared).max(axis=0) - reach
        order = np.argsort(losses)
        kept = order[~(np.cumsum(losses[order]) < spare)]
        bounds, slopes, doubts = 2 * self.nodes[kept], slopes[kept], doubts[kept]
        return [*(bounds[slopes < doubts] + LOW).tolist(), *(bounds[slopes > -doubts] + HIGH).tolist()]

    def _combination(self, weights: Vector, premises: list[int]) -> Combination:
        support = np.flatnonzero(weights)
        lemmas, totals = tuple([self.lemmas[row] for row in support.tolist()]), self.totals[support]
        premises = premises + (2 * totals + (weights[support] > 0))[totals >= 0].tolist()
        for lemma in lemmas:
            if (key := (lemma.kind, lemma.term, lemma.others)) not in self._premises:
                self._premises[key] = [] if lemma.kind == "sum" else lemma_premises(self._graph, [lemma])
            premises += self._premises[key]
        used = tuple(weights[support].tolist())
        if len(self.owners):
            lemmas, used = _merged(lemmas, used)
        return Combination(lemmas, used, None, tuple(premises))


def _merged(lemmas: Sequence[Lemma], weights: Sequence[float]) -> tuple[tuple[Lemma, ...], tuple[float, ...]]:
    """Shares are no terms, so the rows of a mixture become one lemma, whose numbers are their weights."""
    pairs, mixtures = [], dict[int, Lemma]()
    for lemma, weight in zip(lemmas, weights, strict=True):
        if lemma.kind == "values":
            before = mixtures[lemma.term].numbers if lemma.term in mixtures else (0,) * len(lemma.numbers)
            numbers = tuple([weight if own else other for own, other in zip(lemma.numbers, before, strict=True)])
            mixtures[lemma.term] = lemma._replace(numbers=numbers)
        else:
            pairs.append((lemma, weight))
    pairs += [(lemma, 1.0) for lemma in mixtures.values()]
    return tuple([lemma for lemma, _ in pairs]), tuple([weight for _, weight in pairs])


def _reach(slopes: Vector, doubts: Vector, ends: Vector) -> Vector:
    """At each end, the most that a slope known to within its doubt can come to. It is 0 for a column not in the sum."""
    return np.where(doubts > 0, (slopes + np.copysign(doubts, ends)) * ends, 0.0)
