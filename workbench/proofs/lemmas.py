"""Linear facts about single terms, and their weighted sums.

A *column* is a term's value or, written `~term`, the logarithm of its size. A lemma names a linear form in columns,
and the span of that form is worked out here from what is known. Below, w is the lemma's term.

| Kind | Numbers | Form |
| --- | --- | --- |
| `sum` | | w less its parts |
| `corner` | a0, b0 | w - b0 a - a0 b, for w = a b |
| `quotient` | i, w0, q0 | a - q0 w - w0 q, for w = a / q, where operand i is the power -1 of q |
| `multiple` | s0, y0 | s y - y0 s - s0 y, where the other terms are y and its products with parts s of a sum |
| `reciprocal` | | s w multiplied out, for w = 1 / s, where the other terms are its products with the parts of s |
| `hyperbola` | a0, b0 | b0 a + a0 b, for w = a b with nothing negative |
| `difference` | i | w less operand i of a `max`, `if` or `floor` |
| `slope` | s, points | w - s x, for a function w of x; tangents at the points bound it |
| `plane` | s, t | w - s x - t y, for a map w of x and y |
| `logarithm` | s, points | ln abs(w) - s abs(w) |
| `log` | | The linear relation of logarithms that a product, power, `exp` or `log` gives |
| `values` | c1 … cn | c1 t1 + … + cn tn for the other terms, worked out in order at each value of a discrete w |
| `means` | side, pivot, weights | The inequality of the arithmetic and geometric means, for a sum |
| `tangent` | side, n, n places, point | Those parts of a sum (or w, a product) times side, less their tangent plane |
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate

from workbench.proofs import functions, maps, quadratics
from workbench.proofs.certificate import Lemma
from workbench.proofs.functions import EXPONENTIAL, LOGARITHM
from workbench.proofs.knowledge import FALSE, TRUE, Contradiction, Knowledge
from workbench.proofs.spans import (
    ALL,
    NOT_NEGATIVE,
    POSITIVE,
    Span,
    add,
    closed,
    hull,
    inside,
    largest,
    meet,
    multiply,
    negate,
    point,
    scale,
    size,
)
from workbench.proofs.terms import CURVES, ProofNode, Rational, absolute

Row = tuple[list[tuple[int, Rational]], Span]
_SQUARE_ROOT = ProofNode("power", numbers=(Fraction(1, 2),))
_NO_FACT: Row = ([], point(0))


def combine(known: Knowledge, lemmas: Iterable[Lemma], weights: Iterable[Rational], targets: Sequence[int]) -> None:
    """Add up the rows. Raises `Contradiction` if the total cannot be met, and otherwise narrows the target columns."""
    totals: dict[int, Rational] = {}
    allowed = [point(0)]
    for lemma, weight in zip(lemmas, weights, strict=True):
        form, span = row(known, lemma)
        if span.empty:
            raise Contradiction
        allowed.append(scale(weight, span))
        for column, coefficient in form:
            totals[column] = totals.get(column, 0) + weight * coefficient
    owns = {target: totals.pop(target) for target in targets if totals.get(target)}
    rest = add(*allowed, *[scale(-total, _column(known, column)) for column, total in totals.items() if total])
    if not owns and meet(rest, point(0)).empty:
        raise Contradiction
    parts = [scale(-own, _column(known, target)) for target, own in owns.items()]
    before, after = accumulate(parts, add, initial=rest), [*accumulate(parts[:0:-1], add, initial=point(0))][::-1]
    for (target, own), earlier, later in zip(owns.items(), before, after, strict=False):
        span = scale(1 / Fraction(own), add(earlier, later))
        if target >= 0:
            known.learn(target, span)
        else:
            known.learn(~target, scale(_sign(known, ~target), functions.image(EXPONENTIAL, span)))


def _sign(known: Knowledge, term: int) -> int:
    """0 unless the term is known not to be zero. Only then does its logarithm appear in a row."""
    return inside(known.spans[term], POSITIVE) - inside(negate(known.spans[term]), POSITIVE)


def _column(known: Knowledge, column: int) -> Span:
    return known.spans[column] if column >= 0 else functions.image(LOGARITHM, size(known.spans[~column]))


def row(known: Knowledge, lemma: Lemma) -> Row:
    """A lemma's linear form, and a span that holds its value at every design in the branch.

    A lemma that does not fit its term gives 0 = 0. Raises Contradiction if the lemma alone rules the branch out.
    """
    w, term = lemma.term, known.terms[lemma.term]
    operands, spans = term.operands, [known.spans[x] for x in term.operands]
    match lemma.kind, [Fraction(number) for number in lemma.numbers]:
        case "sum", [] if term.kind == "sum":
            return [(w, 1), *[(x, -c) for x, c in zip(operands, term.numbers[1:], strict=True)]], point(term.numbers[0])
        case "corner", [a0, b0] if term.kind == "product":
            return _corner(known, w, operands[0], operands[1], a0, b0)
        case "quotient", [index, w0, q0] if term.kind == "product" and index in (0, 1):
            reciprocal = known.terms[operands[int(index)]]
            if (
                reciprocal.kind == "power"
                and reciprocal.numbers == (-1,)
                and known.spans[reciprocal.operands[1]] == TRUE
            ):
                return _corner(known, operands[1 - int(index)], w, reciprocal.operands[0], w0, q0)
        case "multiple", [s0, y0] if term.kind == "sum" and lemma.others:
            return _multiple(known, w, lemma.others[0], lemma.others[1:], s0, y0)
        case "reciprocal", [] if term.kind == "power" and term.numbers == (-1,) and spans[1] == TRUE:
            total, products = known.terms[operands[0]], [known.terms[p] for p in lemma.others]
            if total.kind == "sum" and [(p.kind, sorted(p.operands)) for p in products] == [
                ("product", sorted((x, w))) for x in total.operands
            ]:
                return list(zip((w, *lemma.others), total.numbers, strict=True)), point(1)
        case "hyperbola", [a0, b0] if term.kind == "product" and min(a0, b0, spans[0].low[0], spans[1].low[0]) >= 0:
            # (b0 a + a0 b)^2 >= 4 a0 b0 a b
            root = functions.image(_SQUARE_ROOT, scale(4 * a0 * b0, known.spans[w]))
            return [(operands[0], b0), (operands[1], a0)], add(root, NOT_NEGATIVE) if not root.empty else root
        case "difference", [index] if index in range(len(operands)):
            return [(w, 1), (operands[int(index)], -1)], _difference(term, spans, int(index))
        case "slope", [slope, *touches] if term.kind in CURVES:
            return [(w, 1), (operands[0], -slope)], _less_line(term, spans[0], slope, touches)
        case "plane", [by_x, by_y] if term.kind == "map":
            rest = maps.less_plane(term, spans[0], spans[1], by_x, by_y)
            return [(w, 1), (operands[0], -by_x), (operands[1], -by_y)], rest
        case "logarithm", [slope, *touches] if sign := _sign(known, w):
            return [(~w, 1), (w, -sign * slope)], _less_line(LOGARITHM, size(known.spans[w]), slope, touches)
        case "values", weights if (
            len(weights) == len(lemma.others) and (cases := known.cases(w, lemma.others)) is not None
        ):
            form = [(t, weight) for t, weight in zip(lemma.others, weights, strict=True) if weight]
            return list(form), hull(*[add(point(0), *[scale(c, case[t]) for t, c in form]) for case in cases])
        case "log", []:
            return _logarithms(known, w, term)
        case "means", [side, pivot, *shares] if term.kind == "sum" and len(shares) == len(operands) + 2:
            return _means(known, w, 1 if side > 0 else -1, int(pivot), shares)
        case "tangent", [side, count, *rest] if term.kind in ("sum", "product"):
            parts = list(zip(operands, term.numbers[1:], strict=True)) if term.kind == "sum" else [(w, 1)]
            places = set(rest[: int(count)])
            chosen = [(x, side * c) for place, (x, c) in enumerate(parts) if place in places]
            if found := quadratics.tangent(known.terms, chosen, rest[int(count) :]):
                return list(found[0]), add(point(found[1]), NOT_NEGATIVE)
    return _NO_FACT


def _corner(known: Knowledge, product: int, a: int, b: int, a0: Fraction, b0: Fraction) -> Row:
    """a b - b0 a - a0 b = (a - a0)(b - b0) - a0 b0."""
    offsets = multiply(add(known.spans[a], point(-a0)), add(known.spans[b], point(-b0)))
    return [(product, 1), (a, -b0), (b, -a0)], add(offsets, point(-a0 * b0))


def _multiple(known: Knowledge, w: int, y: int, products: Sequence[int], s0: Fraction, y0: Fraction) -> Row:
    """As for a corner, with s y multiplied out."""
    by_factors = {known.terms[p][:3]: p for p in products}
    term, form = known.terms[w], [(y, -s0)]
    rest = [known.spans[w], point(-term.numbers[0] - s0)]
    for x, c in zip(term.operands, term.numbers[1:], strict=True):
        spellings = [("power", (x,), (2,))] if x == y else [("product", (x, y), ()), ("product", (y, x), ())]
        if found := [by_factors[spelling] for spelling in spellings if spelling in by_factors]:
            form += [(found[0], Fraction(c)), (x, -y0 * c)]
        else:
            rest.append(scale(-c, known.spans[x]))
    return list(form), add(multiply(add(*rest), add(known.spans[y], point(-y0))), point(-s0 * y0))


def _difference(term: ProofNode, spans: Sequence[Span], index: int) -> Span:
    if term.kind == "max":
        return largest(point(0), *[add(other, negate(spans[index])) for i, other in enumerate(spans) if i != index])
    if term.kind == "if" and (index, spans[0]) in ((1, TRUE), (2, FALSE)):
        return point(0)
    return Span((-1, 1), (0, 0)) if term.kind == "floor" else ALL


def _less_line(term: ProofNode, x: Span, slope: Fraction, touches: Sequence[Fraction]) -> Span:
    """Encloses f(x) - slope * x. A convex piece of that lies above each tangent and below its higher end."""
    low, high = x.low[0], x.high[0]
    if isinstance(low, float) or isinstance(high, float):
        return ALL

    def height(at: Rational) -> Span:
        return add(functions.value(term, at), point(-slope * at))

    found = []
    for start, end, bend in functions.pieces(term, low, high):
        span = hull(height(start), height(end))
        if bend:
            floor = ALL.low
            for at in {min(max(touch, start), end) for touch in touches}:
                tilt = multiply(add(functions.slope(term, at), point(-slope)), closed(start - at, end - at))
                floor = max(floor, scale(bend, add(height(at), tilt)).low)
            span = scale(bend, Span(floor, scale(bend, span).high))
        found.append(span)
    return hull(*found) if found else ALL


def _logarithms(known: Knowledge, w: int, term: ProofNode) -> Row:
    signed = [_sign(known, x) for x in (w, *term.operands)]
    if term.kind == "product" and all(signed):
        return [(~w, 1), *[(~x, -1) for x in term.operands]], point(0)
    if term.kind == "power" and all(signed[:2]):
        return [(~w, 1), (~term.operands[0], -term.numbers[0])], point(0)
    if (term.kind == "exp" and signed[0]) or (term.kind == "log" and signed[1] > 0):
        # ln(power) = ln(base) * exponent. A rational stands in for ln(base), and the span takes up the difference.
        power, exponent = (w, term.operands[0]) if term.kind == "exp" else (term.operands[0], w)
        rate = functions.natural_log(term)
        near = Fraction(rate.low[0])
        span = multiply(add(rate, point(-near)), known.spans[exponent])
        factor = 1 if term.kind == "exp" else -1 / near
        return [(~power, factor), (exponent, -near * factor)], scale(factor, span)
    return _NO_FACT


def _means(known: Knowledge, w: int, side: int, pivot: int, shares: Sequence[Fraction]) -> Row:
    """A sum's definition is `positive parts + rest = -pivot part`, and `sum(t) >= prod((t / share)^share)`.

    The first share belongs to the rest, and the last to w itself. Without a pivot, the negative rest stands for it.
    """
    term = known.terms[w]
    items = [(x, side * c) for x, c in zip((*term.operands, w), (*term.numbers[1:], -1), strict=True)]
    if sum(shares) != 1 or min(shares) < 0 or pivot >= len(items) or (pivot >= 0 and shares[pivot + 1]):
        return _NO_FACT
    weighted = [(x, c, share) for (x, c), share in zip(items, shares[1:], strict=True) if share]
    unweighted = [scale(c, known.spans[x]) for i, (x, c) in enumerate(items) if not shares[i + 1] and i != pivot]
    rest = add(point(side * term.numbers[0]), *unweighted).low[0]
    if isinstance(rest, float) or any(c * _sign(known, x) <= 0 for x, c, _ in weighted) or (shares[0] and rest <= 0):
        return _NO_FACT
    form: list[tuple[int, Rational]] = [(~x, -share) for x, _, share in weighted]
    if pivot < 0:
        total = -rest
        if total <= 0:
            raise Contradiction  # Positive parts cannot add up to zero or less.
    else:
        x, c = items[pivot]
        least = size(known.spans[x]).low[0]
        if c * _sign(known, x) >= 0 or not least:
            return _NO_FACT
        # A negative rest is at most a known multiple of the pivot.
        total = absolute(c) + max(-rest, 0) / Fraction(least)
        form.append((~x, 1))
    sizes = [(absolute(c), share) for _, c, share in weighted] + ([(rest, shares[0])] if shares[0] else [])
    logs = [scale(share, functions.value(LOGARITHM, amount / share)) for amount, share in sizes]
    return form, add(NOT_NEGATIVE, negate(functions.value(LOGARITHM, total)), *logs)
