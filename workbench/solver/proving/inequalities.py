"""Linear inequalities that hold throughout a box, each with the lemma by which the proof checker can redo it.

A column is a node's value or, written `~node`, the logarithm of its size. Logarithms make products and powers
exactly linear, and sums of them convex. The bounds of a row are rounded outward; its coefficients may be a few
ulp off, which `solver.pruning.tightening` allows for.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np

from workbench.formulas.floats import intervals_maps as maps
from workbench.formulas.floats.intervals import HUGE, INF, ROUNDING, TINY, Interval, down, up
from workbench.formulas.floats.intervals_curves import AMPLIFIED, Curve, Logarithm, Piece, Polyline
from workbench.proofs.certificate import Lemma
from workbench.solver.proving.box import Box
from workbench.solver.proving.convexity import tangents

_Line = tuple[float, int, float, tuple[float, ...]]
"""A slope, a side, a lower bound on `side * (curve(t) - slope * t)`, and the points whose tangents show that."""

_LOG = Logarithm()
_SLOPE_ERROR = 1e-12
_SHARES = 2**30
"""Weights are whole multiples of its inverse, so that they add up to exactly 1."""


class OuterApproximation:
    def __init__(self, box: Box, nodes: Sequence[int], hint: list[float] | None, logarithms: bool = True) -> None:
        """Relax the definitions of `nodes`, most tightly near the values in `hint`."""
        self._box, self._graph, self._hint = box, box.graph, hint
        self.lemmas: list[Lemma] = []
        self.lengths: list[int] = []
        self.columns: list[int] = []
        self.coefficients: list[float] = []
        self.ranges: list[Interval] = []
        self.looseness: list[float] = []
        """About how far each row can be from the definition that it stands for."""
        graph, low, high = self._graph, box.low, box.high
        bounded = {node for node in nodes if high[node] - low[node] < INF}
        self._signed = {node for node in bounded if logarithms and (low[node] > 0 or high[node] < 0)}
        self._logged: set[int] = set()
        defined = [node for node in nodes if node in bounded and graph.operands[node] and not graph.constant[node]]
        for node in defined:
            self._relax(node, bounded)
            if graph.kinds[node] in ("sum", "product"):
                for row in tangents(box, node, hint):
                    self._add(*row)
        for node in nodes:
            if graph.kinds[node] == "product":
                self._quotient(node, bounded)
                if not logarithms and bounded.issuperset(graph.operands[node]):
                    self._hyperbola(node, *graph.operands[node])
        self._link_logarithms([node for node in defined if graph.kinds[node] == "sum"])

    def _add(
        self, lemma: Lemma, columns: Sequence[int], coefficients: Sequence[float], span: Interval, loose: float = 0.0
    ) -> None:
        self.lemmas.append(lemma)
        self.lengths.append(len(columns))
        self.columns += columns
        self.coefficients += coefficients
        self.ranges.append(span)
        self.looseness.append(loose)

    def keep_tight(self) -> None:
        """Keep only the rows that bind at the hint. For a convex model they prove all that the others can."""
        assert self._hint is not None
        hint, rows = self._hint, np.repeat(np.arange(len(self.lengths)), self.lengths)
        at = np.array([hint[c] if c >= 0 else math.log(abs(hint[~c]) or TINY) for c in self.columns])
        terms, (floors, ceilings) = at * self.coefficients, np.array(self.ranges).T
        totals, sizes = np.bincount(rows, terms), np.bincount(rows, np.abs(terms))
        kept = np.minimum(totals - floors, ceilings - totals) <= 1e-6 * sizes
        # Those beside a hint make up for its being inexact.
        kept |= np.array([lemma.kind in ("tangent", "slope") and len(lemma.numbers) > 1 for lemma in self.lemmas]) & (
            np.minimum(totals - floors, ceilings - totals) <= 1e-2 * np.maximum(sizes, 1.0)
        )
        by_row, by_entry = kept.tolist(), kept[rows].tolist()
        self.lemmas, self.lengths = list(compress(self.lemmas, by_row)), list(compress(self.lengths, by_row))
        self.ranges, self.looseness = list(compress(self.ranges, by_row)), list(compress(self.looseness, by_row))
        self.columns = list(compress(self.columns, by_entry))
        self.coefficients = list(compress(self.coefficients, by_entry))

    def _relax(self, node: int, bounded: set[int]) -> None:
        graph, low = self._graph, self._box.low
        kind, operands = graph.kinds[node], graph.operands[node]
        if kind == "if":
            taken = 1 if low[operands[0]] else 2
            if low[operands[0]] == self._box.high[operands[0]] and operands[taken] in bounded:
                self._add(Lemma("difference", node, (taken,)), (node, operands[taken]), (1.0, -1.0), (0.0, 0.0))
        elif node in graph.curves:
            if operands[0] in bounded and (len(operands) == 1 or low[operands[1]]):
                self._curve(node, operands[0])
        elif not bounded.issuperset(operands):
            return
        elif kind == "sum":
            constant, parts, _ = graph.linears[node]
            self._add(Lemma("sum", node), (node, *operands), (1.0, *[-c for c, _ in parts]), constant)
        elif kind == "product":
            self._product(node, *operands)
        elif kind == "map":
            self._planes(node, *operands)
        elif kind == "max":
            for index, operand in enumerate(operands):
                rival = max([self._box.high[other] for other in operands if other != operand], default=-INF)
                lead = up(max(rival - low[operand], 0.0))
                self._add(Lemma("difference", node, (index,)), (node, operand), (1.0, -1.0), (0.0, lead), lead / 4)

    def _product(self, node: int, a: int, b: int) -> None:
        if a != b:
            self._corners(Lemma("corner", node), node, a, b)
            if self._signed.issuperset((node, a, b)):
                self._add(Lemma("log", node), (~node, ~a, ~b), (1.0, -1.0, -1.0), (0.0, 0.0))
                self._logged.update((node, a, b))

    def _quotient(self, node: int, bounded: set[int]) -> None:
        """`w = a / q` is also `a = w q`, which makes a limit on w linear and holds right up to the pole."""
        graph, low, high, operands = self._graph, self._box.low, self._box.high, self._graph.operands[node]
        for index, factor in enumerate(operands):
            if graph.kinds[factor] == "power" and graph.terms[factor].numbers[0] == -1 and not graph.constant[factor]:
                (divisor, guard), dividend = graph.operands[factor], operands[1 - index]
                if low[guard] and divisor != dividend and divisor in bounded and dividend in bounded:
                    if node in bounded:
                        self._corners(Lemma("quotient", node, (index,)), dividend, node, divisor)
                    elif low[divisor] >= 0:
                        for w0, span in ((low[node], (0.0, INF)), (high[node], (-INF, 0.0))):
                            if abs(w0) < INF:
                                self._add(
                                    Lemma("quotient", node, (index, w0, 0)), (dividend, divisor), (1.0, -w0), span
                                )

    def _hyperbola(self, node: int, a: int, b: int) -> None:
        """For positive numbers, b0 a + a0 b >= 2 sqrt(a0 b0 a b): a tangent that needs no logarithm."""
        low, hint = self._box.low, self._hint
        if hint and a != b and min(low[a], low[b]) >= 0 and min(low[node], hint[a], hint[b]) > TINY:
            floor = down(2 * math.sqrt(hint[a] * hint[b] * low[node]), 2 * ROUNDING)
            if floor < HUGE:
                self._add(Lemma("hyperbola", node, (hint[a], hint[b])), (a, b), (hint[b], hint[a]), (floor, INF))

    def _corners(self, lemma: Lemma, product: int, a: int, b: int) -> None:
        """McCormick's rows: (a - a0)(b - b0) has a known sign when (a0, b0) is a corner of the box."""
        low, high = self._box.low, self._box.high
        corners = [(low[a], low[b], True), (high[a], high[b], True), (high[a], low[b], False), (low[a], high[b], False)]
        if self._box.thin(a, 1e-11):
            corners = corners[::2]
        elif self._box.thin(b, 1e-11):
            corners = corners[::3]
        loose = (high[a] - low[a]) * (high[b] - low[b]) / 4
        for a0, b0, positive in corners:
            span = (down(-a0 * b0), INF) if positive else (-INF, up(-a0 * b0))
            at_corner = Lemma(lemma.kind, lemma.term, (*lemma.numbers, a0, b0))
            self._add(at_corner, (product, a, b), (1.0, -b0, -a0), span, loose)

    def _curve(self, node: int, x: int) -> None:
        graph = self._graph
        kind, curve = graph.kinds[node], graph.curves[node]
        if kind == "floor":
            self._add(Lemma("difference", node, (0,)), (node, x), (1.0, -1.0), (-1.0, 0.0), 0.5)
            return
        if isinstance(curve, Polyline):
            self._edges(node, curve, x)
            return
        self._lines("slope", node, curve, (node, x), 1.0)
        if kind == "power" and node in self._signed and x in self._signed:
            self._add(Lemma("log", node), (~node, ~x), (1.0, -float(graph.terms[node].numbers[0])), (0.0, 0.0))
            self._logged.update((node, x))
        elif kind == "exp" and node in self._signed:
            self._add(Lemma("log", node), (~node, x), (1.0, -curve.slope(0.0)), (0.0, 0.0))
            self._logged.add(node)
        elif kind == "log" and x in self._signed:
            self._add(Lemma("log", node), (node, ~x), (1.0, -curve.slope(1.0)), (0.0, 0.0))
            self._logged.add(x)

    def _edges(self, node: int, table: Polyline, x: int) -> None:
        """Bound `table(x) - slope * x` for a few slopes. It is least and greatest at an end or at a point."""
        box = self._box
        if box.thin(x):
            return
        low, high, middle = box.low[x], box.high[x], box.middle(x)
        inner, start = table.between(low, high), table.value(low)
        chord = (table.value(high) - start) / (high - low)
        spots = [low, high, middle, *([self._hint[x]] if self._hint and low < self._hint[x] < high else [])]
        slopes = [s for s in {chord, *map(table.slope, spots), *_hull_slopes(table, low, high)} if abs(s) < HUGE]
        values = np.array([*table.image(low, low), *table.outputs[inner], *table.image(high, high)])
        lines = np.outer(slopes, [low, low, *table.inputs[inner], high, high])
        errors = 2 * AMPLIFIED * (np.abs(values) + np.abs(lines)) + 1e-300
        floors, ceilings = (values - lines - errors).min(axis=1), (values - lines + errors).max(axis=1)
        loose = max(abs(start + chord * (middle - low) - table.value(middle)), (box.high[node] - box.low[node]) / 4)
        for slope, floor, ceiling in zip(slopes, floors.tolist(), ceilings.tolist(), strict=True):
            lemma = Lemma("slope", node, (slope,))
            self._add(lemma, (node, x), (1.0, -slope), (floor, ceiling), loose if len(values) > 4 else 0.0)

    def _planes(self, node: int, x: int, y: int) -> None:
        """Bound a map less some of its tangent planes. Within one cell, those at the corners are its convex hull."""
        box, surface = self._box, self._graph.surfaces[node]
        spans = (box.low[x], box.high[x]), (box.low[y], box.high[y])
        if x == y or (box.thin(x) and box.thin(y)):
            return
        vertices, middle = surface.vertices(*spans), (box.middle(x), box.middle(y))
        spots = [middle, *[(a, b) for a in spans[0] for b in spans[1]]]
        if (hint := self._hint) and spans[0][0] <= hint[x] <= spans[0][1] and spans[1][0] <= hint[y] <= spans[1][1]:
            spots.append((hint[x], hint[y]))
        rises = (
            (vertices.values[-1] - vertices.values[0]).mean(),
            (vertices.values[:, -1] - vertices.values[:, 0]).mean(),
        )
        chords = [float(rise) / (high - low or INF) for rise, (low, high) in zip(rises, spans, strict=True)]
        planes = dict.fromkeys(
            (0.0 if box.thin(x) else by_x, 0.0 if box.thin(y) else by_y)
            for by_x, by_y in (chords, *[surface.slopes(*spot, middle) for spot in spots])
            if abs(by_x) + abs(by_y) < HUGE
        )
        found = [maps.less_plane(vertices, *plane) for plane in planes]
        loose = min((most - least for least, most in found), default=0.0) / 2
        for (by_x, by_y), span in zip(planes, found, strict=True):
            self._add(Lemma("plane", node, (by_x, by_y)), (node, x, y), (1.0, -by_x, -by_y), span, loose)

    def _lines(self, kind: str, node: int, curve: Curve, columns: tuple[int, int], mirror: float) -> None:
        """Bound `curve(t) - slope * t` for a few slopes, where t is `mirror` times the second column."""
        x = columns[1]
        low, high = self._box.low[x], self._box.high[x]
        if mirror < 0:
            low, high = -high, -low
        if self._box.thin(x) or not (pieces := curve.pieces(low, high)):
            return
        middle = mirror * self._box.middle(x)
        spots = [low, high, middle]
        if self._hint and low < (hinted := mirror * self._hint[x]) < high:
            step = 0.02 * max(abs(hinted), 1.0)
            spots += [at for at in (hinted - step, hinted + step) if high - low > 1e4 * step and low < at < high]
            spots.append(hinted)
        start, end = curve.value(low), curve.value(high)
        chord = (end - start) / (high - low)
        loose = abs(start + chord * (middle - low) - curve.value(middle))
        if len(pieces) == 1 and (bend := pieces[0][2]):
            # Tilted outward a little, a chord from zero is exact there, which an open limit at zero may need.
            chord += 1e-14 * bend * abs(chord) * ((low == 0) - (high == 0))
            lines: list[_Line] = [
                (chord, -bend, min(_height(start, chord * low, -bend), _height(end, chord * high, -bend)), ())
            ]
            for spot in spots:
                slope = curve.slope(spot)
                doubt = (_SLOPE_ERROR * abs(slope) + curve.slope_error) * max(spot - low, high - spot)
                lines.append((slope, bend, _height(curve.value(spot), slope * spot, bend, doubt), (spot,)))
        else:
            slopes = {chord, *map(curve.slope, spots)}
            loose = max(loose, (self._box.high[node] - self._box.low[node]) / 4) if len(pieces) > 1 else 0.0
            lines = [_supporting_line(curve, pieces, s, side) for s in slopes if abs(s) < HUGE for side in (1, -1)]
        for slope, side, offset, touches in lines:
            if abs(slope) < HUGE and offset > -INF:
                span = (offset, INF) if side > 0 else (-INF, -offset)
                lemma = Lemma(kind, node, (slope, *touches))
                self._add(lemma, columns, (1.0, -mirror * slope), span, loose / 4 if touches else loose)

    def _link_logarithms(self, sums: Sequence[int]) -> None:
        graph, products = self._graph, self._logged
        in_sums: set[int] = set()
        for node in sums:
            if node in products or not products.isdisjoint(graph.operands[node]):
                in_sums.update((node, *graph.operands[node]))
                self._means(node, 1)
                self._means(node, -1)
        for node in sorted(self._signed & (in_sums | products)):
            if node in in_sums or graph.kinds[node] not in ("product", "power"):
                self._lines("logarithm", node, _LOG, (~node, node), math.copysign(1.0, self._box.low[node]))

    def _means(self, node: int, side: int) -> None:
        """The inequality of the weighted arithmetic and geometric means, on a sum's definition times `side`.

        With everything on one side, the positive parts add up to at most the largest negative one, the *pivot*,
        once the other parts are replaced by their least values. Logarithms then make that linear.
        """
        box = self._box
        constant, parts, error = self._graph.linears[node]
        items = [(side * c, x) for c, x in (*parts, (-1.0, node))]
        least = [c * (box.low[x] if c > 0 else box.high[x]) for c, x in items]
        signed = [index for index, (_, x) in enumerate(items) if x in self._signed]
        positive = [index for index in signed if least[index] > 0]
        rest = constant[0] if side > 0 else -constant[1]
        pivot = min((index for index in signed if least[index] < 0), key=least.__getitem__, default=-1)
        if pivot >= 0 and least[pivot] > rest:
            pivot = -1
        others = [rest] + [value for index, value in enumerate(least) if index != pivot and index not in positive]
        rest = sum(others) - error * sum(map(abs, others))
        if not positive or (pivot < 0 and rest >= 0):
            return
        if pivot < 0:
            total = -rest
        else:
            c, x = items[pivot]
            total = abs(c) + max(-rest, 0.0) / min(abs(box.low[x]), abs(box.high[x]))
            if total > 2 * abs(c):
                return
        samples = [[box.middle(items[index][1]) for index in positive]]
        if self._hint and len(positive) + (rest > 0) > 1:
            samples.append([min(max(self._hint[x], box.low[x]), box.high[x]) for x in (items[i][1] for i in positive)])
        for sample in samples:
            sizes = [abs(items[index][0] * value) for index, value in zip(positive, sample, strict=True)]
            *shares, rest_share = _shares([*sizes, max(rest, 0.0)])
            weighted = [(share, *items[index]) for index, share in zip(positive, shares, strict=True) if share]
            logs = [share * math.log(abs(c) / share) for share, c, _ in weighted] + [-math.log(total)]
            logs += [rest_share * math.log(rest / rest_share)] if rest_share else []
            weights = dict(zip(positive, shares, strict=True))
            columns, coefficients = [~x for _, _, x in weighted], [-share for share, _, _ in weighted]
            if pivot >= 0:
                columns.append(~items[pivot][1])
                coefficients.append(1.0)
            lemma = Lemma("means", node, (side, pivot, rest_share, *[weights.get(i, 0) for i in range(len(items))]))
            floor = sum(logs) - 16 * error * (1 + sum(map(abs, logs)))
            self._add(lemma, columns, coefficients, (floor, INF))


def _shares(sizes: Sequence[float]) -> list[float]:
    total = sum(sizes)
    counts = [int(size / total * _SHARES) for size in sizes]
    counts[counts.index(max(counts))] += _SHARES - sum(counts)
    return [count / _SHARES for count in counts]


def _height(value: float, line: float, side: int, drop: float = 0.0) -> float:
    """A lower bound on `side * (value - line) - drop`, for a value that `Curve.value` gave."""
    if not abs(value) < HUGE or not abs(line) + drop < INF:
        return -INF
    return side * (value - line) - drop - 2 * AMPLIFIED * (abs(value) + abs(line) + drop) - 1e-300


def _supporting_line(curve: Curve, pieces: Sequence[Piece], slope: float, side: int) -> _Line:
    """On a piece where `side * curve` is convex it lies above any tangent; on any other it is least at an end."""
    heights, touches = [], []
    for start, end, bend in pieces:
        if bend == side:
            first, last = start, end
            for _ in range(8):
                spot = 0.5 * (first + last)
                gradient = curve.slope(spot)
                first, last = (first, spot) if side * (gradient - slope) > 0 else (spot, last)
            tilt, doubt = side * (gradient - slope), _SLOPE_ERROR * (abs(gradient) + abs(slope)) + curve.slope_error
            drop = max((doubt + tilt) * (spot - start), (doubt - tilt) * (end - spot)) if doubt < INF else INF
            heights.append(_height(curve.value(spot), slope * spot, side, drop))
            touches.append(spot)
        else:
            heights += [_height(curve.value(at), slope * at, side) for at in (start, end)]
    return slope, side, min(heights), tuple(touches)


def _hull_slopes(curve: Polyline, low: float, high: float) -> list[float]:
    """The slopes of a few edges of the convex hull of a table's points."""
    inner = curve.between(low, high)
    points = zip(curve.inputs[inner], curve.outputs[inner], strict=True)
    corners = [(low, curve.value(low)), *[(x, y) for x, y in points if low < x < high], (high, curve.value(high))]
    slopes: list[float] = []
    for side in (1, -1):
        edges: list[tuple[float, float, float]] = [(*corners[0], -side * INF)]
        for x, y in corners[1:]:
            while side * (slope := (y - edges[-1][1]) / (x - edges[-1][0] or INF)) <= side * edges[-1][2] and edges[1:]:
                edges.pop()
            edges.append((x, y, slope))
        slopes += [slope for _, _, slope in edges[1 :: 1 + len(edges) // 5]]
    return slopes
