"""Rows from a limit times a variable, where the study already has the products (Sherali and Adams).

They tie together products that McCormick's rows treat one by one, as in blending and cutting stock. Like those of
`solver.proving.inequalities`, each holds throughout its box, and its coefficients may be a few ulp off.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from workbench.formulas.floats.intervals import HUGE, INF, TINY, Interval, down, multiply, up
from workbench.proofs.certificate import Lemma
from workbench.solver.discrete.linearisation import LemmaRow
from workbench.solver.proving.box import Box
from workbench.solver.proving.demands import Subproblem, demands_in


class Multiple(NamedTuple):
    total: int
    factor: int
    products: Mapping[int, int]
    """For some of the sum's parts, their product with the factor."""
    sides: frozenset[int]
    """1 if the sum has a lower limit, and -1 if it has an upper one."""


def multiples_in(box: Box, part: Subproblem) -> list[Multiple]:
    graph, partners = box.graph, defaultdict[int, dict[int, int]](dict)
    for node in part.nodes:
        if graph.kinds[node] == "product" or (graph.kinds[node] == "power" and graph.terms[node].numbers == (2,)):
            a, b = graph.operands[node][0], graph.operands[node][-1]
            partners[a][b] = partners[b][a] = node
    sides = defaultdict[int, set[int]](set)
    for condition, truth in demands_in(box, part.roots).truths.items() if partners else ():
        if threshold := graph.thresholds.get(condition):
            sides[graph.operands[condition][0]].add(-1 if bool(threshold.lower_truth) == truth else 1)
        elif condition in graph.bands and truth:
            sides[graph.operands[condition][0]].update((1, -1))
    found = []
    for total in filter(graph.linears.__contains__, sides):
        products = defaultdict[int, dict[int, int]](dict)
        for x in graph.operands[total]:
            for factor, product in partners.get(x, {}).items():
                products[factor][x] = product
        least = max(2, len(graph.operands[total]) - 1)
        found += [
            Multiple(total, y, each, frozenset(sides[total])) for y, each in products.items() if len(each) >= least
        ]
    return found


def multiplied(box: Box, multiple: Multiple) -> Iterator[LemmaRow]:
    """For the parts s that have products, (s - s0)(y - y0) has a known sign where s0 and y0 are bounds."""
    graph, (total, y, products, sides) = box.graph, multiple
    constant, parts, error = graph.linears[total]
    others = [(box.low[total], box.high[total]), (-constant[1], -constant[0])]
    others += [multiply(-c, -c, box.low[x], box.high[x]) for c, x in parts if x not in products]
    least, most = (
        sum(end + way * error * abs(end) for end in ends)
        for way, ends in zip((-1, 1), zip(*others, strict=True), strict=True)
    )
    equality = len(sides) == 2 and most - least < 1e-6 * sum(abs(c) * (box.high[x] - box.low[x]) for c, x in parts)
    corners = [(s0, y0) for side, s0 in ((1, least), (-1, most)) if side in sides for y0 in (box.low[y], box.high[y])]
    for s0, y0 in [((least + most) / 2, 0.0)] if equality else corners:
        form = {products[x]: c for c, x in parts if x in products} | {x: -y0 * c for c, x in parts if x in products}
        if not all(abs(number) < HUGE and (not number or abs(number) > TINY) for number in (s0, y0, *form.values())):
            continue
        own = graph.terms[total].numbers[1 + graph.operands[total].index(y)] if y in products else 0
        form[y] = float(-Fraction(y0) * own - Fraction(s0))
        offsets = multiply(*_less((least, most), s0), *_less((box.low[y], box.high[y]), y0))
        corner = multiply(s0, s0, y0, y0)
        low, high = down(offsets[0] - corner[1]), up(offsets[1] - corner[0])
        span = (low, high) if equality else (low, INF) if offsets[0] >= 0 else (-INF, high)
        if len(form) == len({y, *products}) + len(products) and all(box.high[n] - box.low[n] < INF for n in form):
            lemma = Lemma("multiple", total, (s0, y0), (y, *products.values()))
            yield LemmaRow(lemma, list(form), list(form.values()), span)


def reciprocals(box: Box, part: Subproblem) -> Iterator[LemmaRow]:
    """A sum times its reciprocal is 1. That makes `x / (x + k)` a linear function of the reciprocal."""
    graph, nodes = box.graph, set(part.nodes)
    for y in part.nodes:
        kind, operands, numbers, _ = graph.terms[y]
        if (kind, numbers) == ("power", (-1,)) and operands[0] in graph.linears and box.low[operands[1]]:
            constant, parts, _ = graph.linears[operands[0]]
            products = {
                x: p for p in graph.readers[y] if p in nodes and graph.kinds[p] == "product" for x in graph.operands[p]
            }
            if all(x in products for _, x in parts):
                form = {products[x]: c for c, x in parts} | {y: constant[0]}
                if all(box.high[node] - box.low[node] < INF for node in form):
                    lemma = Lemma("reciprocal", y, (), tuple(products[x] for _, x in parts))
                    yield LemmaRow(lemma, list(form), list(form.values()), (1.0, 1.0))


def _less(span: Interval, number: float) -> Interval:
    return down(span[0] - number), up(span[1] - number)
