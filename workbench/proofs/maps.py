"""A bilinear map, exactly.

Less a plane it is still straight along each axis between its knots. So over a box its extremes lie where the box's
edges and the knots cross, and those points are simply tried.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction

from workbench.proofs.spans import ALL, NONE, Span
from workbench.proofs.terms import ProofNode, Rational


def less_plane(term: ProofNode, x: Span, y: Span, by_x: Rational = 0, by_y: Rational = 0) -> Span:
    """The exact span of `map(x, y) - by_x x - by_y y` over a box, or `ALL` if the plane is unbounded there."""
    if x.empty or y.empty:
        return NONE
    if (by_x and not x.bounded) or (by_y and not y.bounded):
        return ALL
    height, width = int(term.numbers[0]), int(term.numbers[1])
    rows, columns = term.numbers[2 : 2 + height], term.numbers[2 + height : 2 + height + width]
    cells = term.numbers[2 + height + width :]
    across = [(*_place(columns, at), by_y * at, left_out) for at, left_out in _stations(columns, y)]
    reached: list[Rational] = []
    approached: list[Rational] = []
    for at, row_left_out in _stations(rows, x):
        row, share = _place(rows, at)
        line, drop = cells[row * width : (row + 2) * width], by_x * at
        for column, along, fall, left_out in across:
            value = _blend(line, column, width, share)
            if along:
                value += along * (_blend(line, column + 1, width, share) - value)
            (approached if row_left_out or left_out else reached).append(value - drop - fall if drop or fall else value)
    lows = [(min(found), nudge) for found, nudge in ((reached, 0), (approached, 1)) if found]
    highs = [(max(found), nudge) for found, nudge in ((reached, 0), (approached, -1)) if found]
    return Span(min(lows), max(highs))


def _stations(knots: Sequence[Rational], span: Span) -> list[tuple[Rational, bool]]:
    """A span's ends and the knots between, each with whether the span leaves it out.

    An extreme that is reached between two stations is reached at both. So if no two neighbours are left out, one
    that is found only at stations that are left out is not reached at all.
    """
    (low, low_open), (high, high_open) = span
    # Beyond its knots the map is level, so a point past them stands for an infinite end.
    if isinstance(low, float):
        low = knots[0] - 1 if isinstance(high, float) else min(knots[0], high) - 1
    if isinstance(high, float):
        high = max(knots[-1], low) + 1
    inner = [knot for knot in knots if low < knot < high]
    if low_open and high_open and not inner:
        inner = [Fraction(low + high, 2)]
    return [(low, bool(low_open)), *[(knot, False) for knot in inner], (high, bool(high_open))]


def _place(knots: Sequence[Rational], at: Rational) -> tuple[int, Rational]:
    index = bisect_right(knots, at)
    if index in (0, len(knots)):
        return max(index - 1, 0), 0
    return index - 1, Fraction(at - knots[index - 1], knots[index] - knots[index - 1])


def _blend(cells: Sequence[Rational], index: int, stride: int, share: Rational) -> Rational:
    return cells[index] + share * (cells[index + stride] - cells[index]) if share else cells[index]
