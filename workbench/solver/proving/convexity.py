"""Sums of products that are convex or concave as a whole, such as `x^2 - x * y + y^2` or `x * (1 - x)`.

Relaxing each product by itself loses that. A tangent plane of the whole keeps it, and holds in every box.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from workbench.formulas.floats.intervals import HUGE, INF, ROUNDING, Interval
from workbench.formulas.rigorous.reals import UNITY, ZERO, Rational
from workbench.proofs.certificate import Lemma
from workbench.solver.proving.box import Box
from workbench.solver.terms.graph import ConvexQuadratic, Graph

Matrix = NDArray[np.float64]
Tangent = tuple[Lemma, list[int], list[float], Interval]
"""A row: its lemma, columns, coefficients and range."""
_Factor = tuple[Rational, list[tuple[int, Rational]]]
"""A constant, and leaves with their coefficients."""
_Product = tuple[int, _Factor, _Factor]
"""With its place among the node's parts."""

MOST_LEAVES = 100
MOST_SPREAD = 20


def tangent_at(quadratic: ConvexQuadratic, box: Box, at: Sequence[float]) -> Tangent | None:
    point, sizes = np.array(at), np.array([max(-box.low[x], box.high[x]) for x in quadratic.leaves])
    if not max(np.abs(point).max(), sizes.max()) < 1e50 or any(
        box.high[x] - box.low[x] == INF for x in quadratic.parts
    ):
        return None
    pull, pull_sizes = quadratic.hessian @ point, np.abs(quadratic.hessian) @ np.abs(point)
    # Rounding moves the level, and tilts the plane by an amount that tells most at the edge of the box.
    doubt = abs(quadratic.level) + pull_sizes @ (np.abs(point) + sizes) + np.abs(quadratic.slopes) @ sizes
    floor = float(quadratic.level - 0.5 * pull @ point - (len(at) + 4) * ROUNDING * doubt) - 1e-200
    lemma = Lemma("tangent", quadratic.node, (quadratic.side, len(quadratic.places), *quadratic.places, *at))
    return (
        lemma,
        quadratic.parts + quadratic.leaves,
        quadratic.weights + (-pull - quadratic.slopes).tolist(),
        (floor, INF),
    )


def quadratics_of(graph: Graph, node: int) -> list[ConvexQuadratic]:
    """Of a product, or of a sum: each group of its products and squares that shares no leaf with the others."""
    if node not in graph.quadratics:
        alone = graph.kinds[node] == "product"
        parts = (node,) if alone else graph.operands[node]
        groups = _groups(graph, parts) if _promising(graph, parts) else ()
        found = (_quadratic(graph, node, parts, group) for group in groups if alone or group[1:])
        graph.quadratics[node] = [quadratic for quadratic in found if quadratic]
    return graph.quadratics[node]


def _promising(graph: Graph, parts: Sequence[int]) -> bool:
    """There must be a product, and something that gives a square."""
    products = [graph.operands[part] for part in parts if graph.kinds[part] == "product"]
    return bool(products) and (
        any(graph.kinds[part] == "power" for part in parts) or any(x in graph.linears for ab in products for x in ab)
    )


def _groups(graph: Graph, parts: Sequence[int]) -> Iterator[list[_Product]]:
    products: dict[int, _Product] = {}
    users: dict[int, list[int]] = {}
    for place, part in enumerate(parts):
        kind, operands, numbers, _ = graph.terms[part]
        if (kind == "product" or (kind, numbers) == ("power", (2,))) and not any(graph.constant[x] for x in operands):
            products[place] = place, _factor(graph, operands[0]), _factor(graph, operands[-1])
            for leaf in _leaves([products[place]]):
                users.setdefault(leaf, []).append(place)
    while products:
        group = [products.popitem()[1]]
        for product in group:
            sharing = (place for leaf in _leaves([product]) for place in users.pop(leaf, ()))
            group += [products.pop(place) for place in sharing if place in products]
        yield sorted(group, key=lambda product: product[0])


def _factor(graph: Graph, node: int) -> _Factor:
    if node not in graph.linears:
        return ZERO, [(node, UNITY)]
    offset, *coefficients = (fmpq(*number.as_integer_ratio()) for number in graph.terms[node].numbers)
    return offset, list(zip(graph.operands[node], coefficients, strict=True))


def _leaves(group: Sequence[_Product]) -> list[int]:
    return sorted({leaf for _, *factors in group for _, form in factors for leaf, _ in form})


def _quadratic(graph: Graph, node: int, parts: Sequence[int], group: Sequence[_Product]) -> ConvexQuadratic | None:
    leaves = _leaves(group)
    squared = {x for _, (_, a), (_, b) in group for x in dict(a).keys() & dict(b).keys()}
    if not len(squared) == len(leaves) <= MOST_LEAVES or any(parts[place] in squared for place, _, _ in group):
        return None
    index, numbers = {leaf: place for place, leaf in enumerate(leaves)}, graph.terms[node].numbers
    weights = [fmpq(*numbers[place + 1].as_integer_ratio()) if numbers else UNITY for place, _, _ in group]
    exact, slopes, level = [[ZERO] * len(leaves) for _ in leaves], [ZERO] * len(leaves), ZERO
    for weight, (_, *factors) in zip(weights, group, strict=True):
        level += weight * factors[0][0] * factors[1][0]
        for (_, own), (offset, other) in (factors, factors[::-1]):
            for x, j in own:
                slopes[index[x]] += weight * j * offset
                for y, k in other:
                    exact[index[x]][index[y]] += weight * j * k
    if any(n and not 1 / HUGE < abs(float(n)) < HUGE for row in (*exact, slopes, [level]) for n in row):
        return None
    hessian = np.array([[float(entry) for entry in row] for row in exact])
    side = 1 if hessian.trace() > 0 else -1
    eigenvalues = np.linalg.eigvalsh(side * hessian)
    # Exactly: a symmetric H has no negative eigenvalue if det(t I + H) has no negative coefficient.
    if eigenvalues[0] < -1e-9 * eigenvalues[-1] or min((-side * fmpq_mat(exact)).charpoly().coeffs()) < 0:
        return None
    places = tuple(place for place, _, _ in group)
    signed, tilt = [side * float(weight) for weight in weights], side * np.array([float(slope) for slope in slopes])
    return ConvexQuadratic(
        node, side, places, [parts[p] for p in places], signed, leaves, side * hessian, tilt, side * float(level)
    )


def tangents(box: Box, node: int, hint: Sequence[float] | None) -> Iterator[Tangent]:
    """At the hint and, for a quadratic of few leaves, on each side of it, so that a hint need not be exact."""
    for quadratic in quadratics_of(box.graph, node):
        centre = [min(max(hint[x], box.low[x]), box.high[x]) if hint else box.middle(x) for x in quadratic.leaves]
        points = [centre]
        for place, x in enumerate(quadratic.leaves if len(centre) <= MOST_SPREAD else ()):
            own = centre[place]
            for end in () if box.thin(x) else (box.low[x], box.high[x]):
                near = math.copysign(min(0.1 * abs(end - own), 0.02 * max(abs(own), 1.0)), end - own)
                for step in (near, 0.5 * (end - own)) if len(centre) < 3 else (near,):
                    points.append([*centre[:place], own + step, *centre[place + 1 :]])
        yield from filter(None, (tangent_at(quadratic, box, point) for point in points))
