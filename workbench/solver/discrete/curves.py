"""The terms that are not linear: which of them make a solution a false one, and rows that it then misses."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from workbench.solver.designs.landscape import Vector
from workbench.solver.discrete.linearisation import LemmaRow
from workbench.solver.discrete.multiples import Multiple, multiplied
from workbench.solver.discrete.simplex import Simplex
from workbench.solver.proving.box import Box
from workbench.solver.proving.convexity import quadratics_of, tangent_at
from workbench.solver.proving.inequalities import OuterApproximation
from workbench.solver.terms import points
from workbench.solver.terms.graph import ConvexQuadratic

CLOSE = 1e-6
"""A limit that is missed by less, in scaled terms, counts as met."""


def relaxed(box: Box, nodes: Collection[int], hint: list[float] | None) -> list[LemmaRow]:
    """The rows that stand for these terms in the box."""
    operands = {operand for node in nodes for operand in box.graph.operands[node]}
    operands.update([x for node in operands if box.graph.kinds[node] == "power" for x in box.graph.operands[node][:1]])
    relaxation, rows, start = OuterApproximation(box, sorted(operands.union(nodes)), hint, logarithms=False), [], 0
    for lemma, length, span in zip(relaxation.lemmas, relaxation.lengths, relaxation.ranges, strict=True):
        entries = slice(start, start := start + length)
        if lemma.term in nodes and len(set(relaxation.columns[entries])) == length:
            rows.append(LemmaRow(lemma, relaxation.columns[entries], relaxation.coefficients[entries], span))
    return rows


def tangent_row(box: Box, quadratic: ConvexQuadratic, at: Sequence[float]) -> list[LemmaRow]:
    tangent = tangent_at(quadratic, box, at)
    return [LemmaRow(*tangent)] if tangent and len(set(tangent[1])) == len(tangent[1]) else []


class Curves:
    def __init__(self, simplex: Simplex, root: Box, multiples: Sequence[Multiple]) -> None:
        graph = self._graph = root.graph
        self._simplex, self._multiples = simplex, multiples
        self._defined = [node for node in simplex.rows.terms if graph.operands[node]]
        mixtures = {term for lemma in simplex.rows.lemmas if lemma.kind == "values" for term in lemma.others}
        self.nodes = {n for n in self._defined if graph.kinds[n] != "sum" and not graph.constant[n]} - mixtures
        """The terms that the rows describe only loosely, even where every discrete column is settled."""
        self._cone = [
            n
            for n in graph.cone(self._defined)
            if graph.kinds[n] != "variable" and not (n in mixtures and simplex.rows.places[n] >= 0)
        ]
        sums = [lemma.term for lemma in simplex.rows.lemmas if lemma.kind == "sum"]
        self._quadratics = (
            [quadratic for node in sums for quadratic in quadratics_of(graph, node)] if self.nodes else []
        )
        self.scales = dict(zip(simplex.rows.nodes.tolist(), simplex.scales.tolist(), strict=True))

    def values(self, point: Vector) -> list[float]:
        """The columns' values, by node."""
        values = np.zeros(len(self._simplex.rows.places))
        values[self._simplex.rows.nodes] = point
        return list(values.tolist())

    def blame(self, solution: list[float]) -> dict[int, float]:
        """How much each term's false value hides of the limits that the solution's variables really miss."""
        graph, simplex, rows = self._graph, self._simplex, self._simplex.rows
        true = list(solution)
        points.evaluate(graph, self._cone, true)
        point = np.array(true)[rows.nodes]
        activities = np.bincount(rows.rows, rows.values * point[rows.columns], len(rows.lemmas)).astype(float)
        missed = _way_out(activities, simplex.limits, 1 / simplex.row_scales) * (rows.totals >= 0)
        pressures = np.zeros(len(true))
        pressures[rows.nodes] = np.bincount(rows.columns, rows.values * missed[rows.rows], len(point))
        pressures[rows.nodes] += _way_out(point, rows.ends, simplex.scales)
        pressure, blame = pressures.tolist(), {}
        for node in reversed(self._defined):
            if weight := pressure[node]:
                for slope, operand in points.partials(graph, node, true):
                    pressure[operand] += weight * slope
                if node not in self.nodes:
                    continue
                own, used = true[node], solution[node]
                if graph.kinds[node] != "if":
                    points.evaluate(graph, (node,), solution)
                    own, solution[node] = solution[node], used
                if not (harm := weight * (own - used)) <= CLOSE / 100:
                    blame[node] = harm if harm < 1e100 else 1.0
        return blame

    def missed_rows(
        self, root: Box, box: Box, nodes: Collection[int], solution: list[float]
    ) -> tuple[list[LemmaRow], list[LemmaRow]]:
        """Rows for these terms that the solution misses: those that hold everywhere, and those of this box alone."""
        quadratics = [quadratic for quadratic in self._quadratics if any(part in nodes for part in quadratic.parts)]
        tangents = [
            row
            for quadratic in quadratics
            for row in tangent_row(root, quadratic, [solution[x] for x in quadratic.leaves])
        ]
        single = {node for node in nodes if node in self._graph.curves}
        everywhere = self._deepest(tangents + (relaxed(root, single, solution) if single else []), solution)
        served = {row.lemma.term for row in everywhere}.union(
            *[row.nodes for row in everywhere if row.lemma.kind == "tangent"]
        )
        rest = {node for node in nodes if node not in served}
        multiples = [each for each in self._multiples if not rest.isdisjoint(each.products.values())]
        here = (
            relaxed(box, rest, solution) + [row for each in multiples for row in multiplied(box, each)] if rest else []
        )
        return everywhere, self._deepest(here, solution)

    def _deepest(self, rows: Sequence[LemmaRow], solution: list[float]) -> list[LemmaRow]:
        """For each term, the row that the solution misses most."""
        deepest: dict[tuple[int, ...], tuple[float, LemmaRow]] = {}
        scales = self.scales
        for row in rows:
            activity = size = 0.0
            for node, coefficient in zip(row.nodes, row.coefficients, strict=True):
                activity += coefficient * solution[node]
                size += abs(coefficient) * scales[node]
            depth = max(row.span[0] - activity, activity - row.span[1]) / (size or 1.0)
            key = row.lemma.term, row.nodes[0], *row.lemma.others
            if depth > (deepest[key][0] if key in deepest else CLOSE / 10):
                deepest[key] = depth, row
        return [row for _, row in deepest.values()]


def _way_out(values: Vector, bounds: Vector, scales: Vector) -> Vector:
    """One over the scale where a value is above its bounds, and minus that where it is below."""
    return np.sign(values - np.clip(values, bounds[0] - CLOSE * scales, bounds[1] + CLOSE * scales)) / scales
