"""Tangent planes of convex and concave sums of products."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from workbench.proofs.terms import ProofNode, Rational, spelt_out

Form = Sequence[tuple[int, Rational]]


def tangent(terms: Sequence[ProofNode], parts: Form, at: Sequence[Fraction]) -> tuple[Form, Rational] | None:
    """A linear form and its least value, if the parts are products or squares whose weighted sum is convex.

    A factor that is a sum is spelt out in its operands, and `at` has a number for each term that is then left, in
    order. With a0 and b0 the factors' values there, the sum of c (a - a0)(b - b0) is a quadratic form in the
    distances from that point. It is never negative if its matrix is positive semidefinite.
    """
    products = []
    for part, c in parts:
        kind, operands, numbers, _ = terms[part]
        if kind != "product" and (kind, numbers) != ("power", (2,)):
            return None
        products.append((c, spelt_out(terms, operands[0]), spelt_out(terms, operands[-1])))
    leaves = sorted({x for _, *factors in products for _, form in factors for x, _ in form})
    if len(leaves) != len(at):
        return None
    point, form, least = dict(zip(leaves, at, strict=True)), list(parts), Fraction(0)
    matrix: defaultdict[tuple[int, int], Fraction] = defaultdict(Fraction)
    for c, (a_offset, a), (b_offset, b) in products:
        a0, b0 = a_offset + sum(k * point[x] for x, k in a), b_offset + sum(k * point[x] for x, k in b)
        form += [(x, -c * b0 * k) for x, k in a] + [(x, -c * a0 * k) for x, k in b]
        least += c * (b0 * a_offset + a0 * b_offset - a0 * b0)
        for x, j in a:
            for y, k in b:
                matrix[min(x, y), max(x, y)] += c * j * k * (2 if x == y else 1)
    return (form, least) if _semidefinite(tuple(matrix.items())) else None


@lru_cache(maxsize=256)
def _semidefinite(upper: tuple[tuple[tuple[int, int], Fraction], ...]) -> bool:
    """Complete one square after another. None may have a negative weight, and a weight of 0 must leave nothing."""
    rows: defaultdict[int, defaultdict[int, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for (x, y), entry in upper:
        rows[x][y] = entry
    for x in sorted({index for pair, _ in upper for index in pair}):
        pivot = rows[x].pop(x, Fraction(0))
        rest = sorted((y, entry) for y, entry in rows[x].items() if entry)
        if pivot < 0 or (rest and not pivot):
            return False
        for place, (y, entry) in enumerate(rest):
            share = entry / pivot
            for z, other in rest[place:]:
                rows[y][z] -= share * other
    return True
