"""From a solution whose discrete values are settled to decimals for the other variables.

Switches that are on or off leave many limits pinned against each other, where no margin can be had. Newton steps give
a margin to each limit that can take one, and the others are then met exactly.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np

from workbench.formulas.floats.intervals import INF
from workbench.formulas.rigorous.reals import rational
from workbench.solver.designs.highs import Programme
from workbench.solver.designs.landscape import Landscape, NodeLimit, Vector
from workbench.solver.discrete.linearisation import Mask
from workbench.solver.linear.vertices import ExactLimit, repair
from workbench.solver.proving.box import Box
from workbench.solver.proving.demands import Subproblem
from workbench.solver.terms import points
from workbench.solver.watch import Clock

MOST_STEPS = 10
_DIGITS = (5, 11)


class DesignCompletion:
    def __init__(self, box: Box, part: Subproblem, scales: Mapping[int, float], margin: float, clock: Clock) -> None:
        """In the box, each discrete variable has one value."""
        self._box, self._graph, self._part = box, box.graph, part
        self._scales, self._margin, self._clock = scales, margin, clock

    def candidates(self, values: list[float]) -> Iterator[list[float]]:
        free = [node for node in self._part.variables if not self._graph.discrete(node)]
        if (pinned := self._mend(values, free)) is None:
            return
        rows = list(self._exact_rows(pinned))
        read = {self._graph.named[name] for form, _, _ in rows for name in form}
        for digits in _DIGITS if rows else ():
            snapped = list(values)
            if self._snap(snapped, rows, read, digits) and self._mend(snapped, sorted(set(free) - read)) is not None:
                yield snapped
        yield values

    def _mend(self, values: list[float], free: Sequence[int]) -> list[NodeLimit] | None:
        """Move the values onto the limits, and return those left without a margin. None if some stay missed."""
        box, graph, landscape = self._box, self._graph, Landscape(self._box, self._part, values, free, None)
        free, limits = landscape.free, landscape.rows
        scales, equal = np.array([self._scales[node] for node in free]), np.arange(len(limits)) < landscape.equalities
        ends = np.array([[box.low[node] for node in free], [box.high[node] for node in free]])
        seeds = {node: {column: self._scales[node]} for column, node in enumerate(free)}
        granted, before = np.full(len(limits), INF), INF
        weights = 1 / (landscape.sizes() + 1e-6 * np.array([self._scales.get(n, 1e-90) for n, _, _ in limits]))
        for step in range(MOST_STEPS):
            slacks, sizes = np.array([sign * (values[n] - bound) for n, sign, bound in limits]), landscape.sizes()
            wanted = np.where(equal, 0.0, self._margin * sizes)
            misses = np.where(equal, np.abs(slacks), np.minimum(wanted, granted) / 2 - slacks) - 1e-13 * sizes
            if (worst := np.maximum(misses, 0.0) @ weights) <= 0:
                return [limits[row] for row in np.flatnonzero(~equal & (slacks <= 1e-11 * sizes))]
            if not free or not worst < 0.8 * before:
                break
            gradients, before = points.gradients(graph, landscape.nodes, values, seeds), worst if step else INF
            slopes = [
                (row, c, sign * s) for row, (n, sign, _) in enumerate(limits) for c, s in gradients.get(n, {}).items()
            ]
            at = np.array([values[node] for node in free])
            if not slopes or not (
                found := _step(np.array(slopes), slacks, wanted, equal, (ends - at) / scales, self._clock)
            ):
                break
            move, granted = found
            moved = np.clip(at + move * scales, *ends)
            moved[np.abs(moved) < 1e-13 * np.abs(at)] = 0.0
            for node, value in zip(free, moved.tolist(), strict=True):
                values[node] = value
            points.evaluate(graph, landscape.nodes, values)
        return None

    def _exact_rows(self, pinned: Sequence[NodeLimit]) -> Iterator[ExactLimit]:
        """The linear ones, with whole coefficients, which shows what can be divided by without leaving decimals."""
        graph = self._graph
        for node, sign, bound in pinned:
            limits = [c for c in graph.readers[node] if c in graph.thresholds and graph.thresholds[c].limit == bound]
            if limits and node in graph.linears and all(graph.kinds[x] == "variable" for x in graph.operands[node]):
                constant, *numbers = [Fraction(number) for number in graph.terms[node].numbers]
                scale = math.lcm(*[number.denominator for number in numbers])
                form = {
                    graph.terms[x].name: rational(c * scale) for x, c in zip(graph.operands[node], numbers, strict=True)
                }
                limit = rational((graph.terms[limits[0]].numbers[0] - constant) * scale)
                yield form, ">=" if sign > 0 else "<=", limit

    def _snap(self, values: list[float], rows: Sequence[ExactLimit], read: set[int], digits: int) -> bool:
        graph, design, movable = self._graph, {}, []
        for node in read:
            name, value = graph.terms[node].name, values[node]
            variable = graph.variables[name]
            inside = graph.lows[node] + 1e-10 * abs(value) < value < graph.highs[node] - 1e-10 * abs(value)
            if inside and not graph.discrete(node) and abs(value) > 1e-13 * self._scales[node]:
                design[name] = Fraction(f"{value:.{digits}g}")
                movable.append(name)
            elif inside:
                design[name] = Fraction(repr(value)) if graph.discrete(node) else Fraction(0)
            else:
                design[name] = min(variable.low, variable.high, key=lambda end: abs(end - Fraction(value)))
        if not repair(rows, design, movable):
            return False
        for node in read:
            values[node] = float(design[graph.terms[node].name])
        return True


def _step(
    slopes: Vector, slacks: Vector, wanted: Vector, equal: Mask, reach: Vector, clock: Clock
) -> tuple[Vector, Vector] | None:
    """The shortest move that misses the linearised limits least and then has most of their margins, and those."""
    rows, columns, values = slopes[:, 0].astype(int), slopes[:, 1].astype(int), slopes[:, 2]
    height, width = len(slacks), reach.shape[1]
    norms = np.sqrt(np.bincount(rows, values * values, height))
    lengths = np.where(norms > 0, norms, INF)
    needs, margins = -slacks / lengths, wanted / lengths
    stretch = 1 / max(np.where(equal, np.abs(needs), needs + margins).max(), 1e-7)
    unit, own, ones = values / lengths[rows], np.arange(height), np.ones(height)
    order = np.argsort(numbers := np.concatenate([rows, rows, own, own, own]), kind="stable")
    places = np.concatenate([columns, columns + width, 2 * width + np.arange(3 * height)])
    entries = numbers[order], places[order], np.concatenate([unit, -unit, -ones, -ones, ones])[order]
    limits = needs * stretch, np.where(equal, needs * stretch, INF)
    most = np.maximum(np.concatenate([reach[1], -reach[0], margins, INF * ones, INF * ones]), 0.0) * stretch
    if not np.isfinite(entries[2]).all() or not np.isfinite(limits[0]).all():
        return None
    programme = Programme(entries, limits, (np.zeros(len(most)), most), clock)
    if not programme.minimise(np.repeat([1e-5, -1e-2, 1.0], [2 * width, height, 2 * height])):
        return None
    solution = programme.solution() / stretch
    granted = solution[2 * width : 2 * width + height] * norms
    return solution[:width] - solution[width : 2 * width], np.where(granted > 0.01 * wanted, granted, 0.0)
