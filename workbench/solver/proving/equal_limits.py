"""Limits that touch, such as `x >= 0.1` and `x < 0.1`, which outward rounding can never separate.

Here the solver proposes steps and lets the proof checker's exact arithmetic take them. If they end in a
contradiction they join the box's trail; otherwise they are dropped.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat

from workbench.formulas.decimals import round_to
from workbench.formulas.floats.intervals import HUGE, INF, TINY, Interval, cofactor, enclose
from workbench.formulas.floats.intervals_maps import preimage
from workbench.proofs import lemmas, spans
from workbench.proofs.certificate import Lemma
from workbench.proofs.knowledge import Contradiction, Knowledge
from workbench.proofs.terms import angle_of_tangent
from workbench.solver.proving.box import BOTH, HIGH, LOW, NO_NODE, Box, Combination, Empty, Step
from workbench.solver.proving.demands import Demands
from workbench.solver.watch import Clock

Ranges = Mapping[str, tuple[Fraction, Fraction]]
Weighted = Sequence[tuple[Lemma, float]]

_SWEEPS = 8
_MOST_OPERANDS = 60
_MOST_ROWS = 200


def limits_reached(box: Box, demands: Demands, closed_too: bool = False) -> tuple[set[int], list[tuple[int, int]]]:
    """The nodes that floats cannot settle, and each operand that reaches a limit which it may not touch.

    The first are comparisons pinned at their limits, and values too large for floats. Each of the second comes
    with 1 if the limit is the operand's low end, and with -1 if it is the high end.
    """
    graph, pinned, reached = box.graph, set(), []
    for condition, truth in demands.truths.items():
        if threshold := graph.thresholds.get(condition):
            x, below = graph.operands[condition][0], bool(threshold.lower_truth) == truth
            near, far = (box.high[x], box.low[x]) if below else (box.low[x], box.high[x])
            parts = graph.linears[x].parts if x in graph.linears else ()
            size = abs(threshold.limit) + sum([abs(c * box.low[y]) for c, y in parts if box.low[y] > -INF])
            if abs(far - threshold.limit) <= 1e-11 * size + 4 * TINY and not graph.whole[x]:
                pinned.add(condition)
            if (closed_too or threshold.strict == truth) and abs(near - threshold.limit) <= 1e-11 * size:
                reached.append((x, -1 if below else 1))
    pinned.update(node for node in demands.numbers if box.low[node] >= HUGE or box.high[node] <= -HUGE)
    return pinned, reached


def refute_exactly(box: Box, nodes: Sequence[int], ranges: Ranges, suspects: Sequence[Weighted], clock: Clock) -> None:
    """Propagate exactly, then try sums of lemmas that came within rounding of a contradiction. Raises `Empty`."""
    graph = box.graph
    known = Knowledge(graph.terms, graph.variables)
    steps: list[Step] = []
    target = NO_NODE
    try:
        for target in nodes:
            low, high = box.low[target], box.high[target]
            ends = (
                (Fraction(low), 0) if low > -INF else spans.ALL.low,
                (Fraction(high), 0) if high < INF else spans.ALL.high,
            )
            known.learn(target, spans.Span(*ends))
            if (name := graph.terms[target].name) in ranges:
                known.learn(target, spans.closed(*ranges[name]))
        stale, tangents = set(nodes), [node for node in nodes if angle_of_tangent(graph.terms, node) is not None]
        for sweep in range(2 if suspects else _SWEEPS):
            for node in reversed(nodes) if sweep % 2 else nodes:
                if node not in stale:
                    continue
                clock.check()
                for target, side, limit in _proposals(box, known, node):
                    before = known.spans[target]
                    steps.append((node, target, side, 0.0 if limit is None else limit))
                    if limit is None:
                        known.narrow(node, target)
                    else:
                        known.shave(node, target, side == HIGH, limit)
                    if known.spans[target] == before:
                        steps.pop()
                    else:
                        stale.update((target, *graph.readers[target], *tangents))
                stale.discard(node)
        target = NO_NODE
        for suspect in [*suspects, *filter(None, map(_simplified, suspects))]:
            clock.check()
            used, unit = tuple(lemma for lemma, _ in suspect), max(abs(weight) for _, weight in suspect)
            trials = [tuple(_simple(weight / unit) for _, weight in suspect)]
            trials += [_exact_weights(known, suspect)] if len(suspect) <= _MOST_ROWS else []
            for weights in trials:
                steps.append((Combination(used, weights, None), NO_NODE, LOW, 0.0))
                lemmas.combine(known, used, weights, ())
                steps.pop()
    except Contradiction:
        box.trail += steps
        raise Empty(target) from None


def _proposals(box: Box, known: Knowledge, node: int) -> Iterator[tuple[int, int, Fraction | None]]:
    """Each target of a node's definition. Where the checker needs a limit to try, a simple number near the true one."""
    graph = box.graph
    operands = graph.operands[node]
    yield node, BOTH, None
    if node not in graph.curves and graph.kinds[node] not in ("product", "map"):
        yield from ((operand, BOTH, None) for operand in operands[:_MOST_OPERANDS])
        return
    own, first = _floats(known.spans[node]), _floats(known.spans[operands[0]])
    if node in graph.curves:
        least, most = graph.curves[node].image(*first)
        own = max(own[0], least), min(own[1], most)
        found = [graph.curves[node].preimage(*own, *first)] if own[0] <= own[1] else []
    elif node in graph.surfaces:
        found = list(preimage(graph.surfaces[node].vertices(first, _floats(known.spans[operands[1]])), *own))
    else:
        second = _floats(known.spans[operands[1]])
        found = [cofactor(*own, *second, *first), cofactor(*own, *first, *second)]
    for operand, bounds in zip(operands, found, strict=False):
        for side, bound in enumerate(bounds):
            if abs(bound) < INF:
                yield operand, side, _simple(bound)


def _floats(span: spans.Span) -> Interval:
    low, high = span.low[0], span.high[0]
    return low if isinstance(low, float) else enclose(low)[0], high if isinstance(high, float) else enclose(high)[1]


def _simple(number: float) -> Fraction:
    if abs(number) < 1e-90:
        return Fraction(0)
    ratio = Fraction(number).limit_denominator(10_000)
    return ratio if abs(ratio - number) < 1e-11 * abs(number) else round_to(number, 11)


def _simplified(suspect: Weighted) -> Weighted:
    """With tangents at simple points, as where a line just touches a circle. Empty if it has no tangents."""
    if not any(lemma.kind in ("slope", "hyperbola", "tangent") and lemma.numbers[1:] for lemma, _ in suspect):
        return ()
    return [(lemma._replace(numbers=tuple(_simple(float(n)) for n in lemma.numbers)), w) for lemma, w in suspect]


def _exact_weights(known: Knowledge, suspect: Weighted) -> tuple[Fraction, ...]:
    """Weights near the suggested ones with which the columns that nearly cancel do so exactly."""
    columns: dict[int, dict[int, Fraction]] = {}
    for index, (lemma, _) in enumerate(suspect):
        for column, coefficient in lemmas.row(known, lemma)[0]:
            entries = columns.setdefault(column, {})
            entries[index] = entries.get(index, Fraction(0)) + coefficient
    suggested = [Fraction(weight) for _, weight in suspect]
    cancelling = {}
    for column, entries in columns.items():
        parts = [suggested[index] * coefficient for index, coefficient in entries.items()]
        if abs(sum(parts, Fraction(0))) * 10**9 <= sum(map(abs, parts)):
            cancelling[column] = entries
    weights = _solved(suggested, list(cancelling.values()))
    if any(weights) or len(suspect) > _MOST_OPERANDS:
        return weights
    # They cannot all cancel. What is left of a column does no harm if it is multiplied by a bound of zero.
    forced: list[dict[int, Fraction]] = []
    while True:
        weights = _solved(suggested, forced)
        for column, entries in sorted(cancelling.items(), reverse=True):
            left = sum(weights[index] * coefficient for index, coefficient in entries.items())
            if left and (column < 0 or known.spans[column][int(left > 0)][0]):
                forced.append(entries)
                break
        else:
            return weights


def _solved(suggested: list[Fraction], equations: list[dict[int, Fraction]]) -> tuple[Fraction, ...]:
    """Weights that make each equation's total zero, with as many as possible left as suggested."""
    weights = list(suggested)
    rows = [[fmpq(*row.get(index, 0).as_integer_ratio()) for index in range(len(weights))] for row in equations]
    if rows:
        reduced, rank = fmpq_mat(rows).rref()
        for row in reduced.tolist()[:rank]:
            (pivot, _), *free = [(index, Fraction(int(c.p), int(c.q))) for index, c in enumerate(row) if c]
            weights[pivot] = -sum((weights[index] * c for index, c in free), Fraction(0))
    return tuple(weights)
