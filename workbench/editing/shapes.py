"""Lines, boxes and polygons drawn on a plot, as conditions on the plot's two names. The arithmetic is exact."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from workbench.editing.yaml_text.document import EditError
from workbench.formulas.decimals import decimal_text
from workbench.formulas.quantity import Unit

Point = tuple[Fraction, Fraction]
MOST_CORNERS = 40


@dataclass(frozen=True, slots=True)
class ShapeAxis:
    name: str
    unit: Unit

    def at(self, number: Fraction) -> str:
        return literal(number, self.unit)

    def span(self, number: Fraction) -> str:
        return literal(number, self.unit.difference)


def literal(number: Fraction, unit: Unit) -> str:
    return f"{decimal_text(number)} [{unit.text}]" if unit.text else decimal_text(number)


def side_of_line(x: ShapeAxis, y: ShapeAxis, start: Point, end: Point, side: Point, *, keep_in: bool) -> str:
    """Keep designs on, or off, the side of the line on which the point `side` lies."""
    if not (turn := _turn(start, end, side)):
        raise EditError("Draw a line, then click to one side of it.")
    return _left_of(x, y, start, end) if (turn > 0) == keep_in else _left_of(x, y, end, start)


def box(axes: Sequence[ShapeAxis], corner: Point, opposite: Point, *, keep_in: bool) -> str:
    """With one axis, the box is an interval."""
    spans = [(axis, min(a, b), max(a, b)) for axis, a, b in zip(axes, corner, opposite, strict=False)]
    if any(low == high for _, low, high in spans):
        raise EditError("The box has no area. Drag from one corner to the opposite one.")
    if keep_in:
        return " and ".join(f"{axis.at(low)} <= {axis.name} <= {axis.at(high)}" for axis, low, high in spans)
    return " or ".join(f"{axis.name} <= {axis.at(low)} or {axis.name} >= {axis.at(high)}" for axis, low, high in spans)


def polygon(x: ShapeAxis, y: ShapeAxis, corners: Sequence[Point], *, keep_in: bool) -> str:
    """One comparison for each edge, so that no seam runs through the inside or the outside."""
    ring = _anticlockwise(corners)
    ring = ring[ring.index(min(ring)) :] + ring[: ring.index(min(ring))]
    rightmost = ring.index(max(ring))

    def joined(both: bool, *chains: list[Point]) -> tuple[str, str]:
        word = "and" if both == keep_in else "or"
        parts = map(left_of, chains)
        return f" {word} ".join(text if own in ("", word) else f"({text})" for text, own in parts), word

    def left_of(chain: list[Point]) -> tuple[str, str]:
        """The condition for one side of a chain of edges, and the word that joins its parts."""
        if len(chain) == 2:
            return _left_of(x, y, *chain[:: 1 if keep_in else -1]), ""
        at = _splitting_corner(chain)
        return joined(_turn(*chain[at - 1 : at + 2]) > 0, chain[: at + 1], chain[at:])

    return joined(True, ring[: rightmost + 1], [*ring[rightmost:], ring[0]])[0]


def _left_of(x: ShapeAxis, y: ShapeAxis, start: Point, end: Point) -> str:
    """On the line from start to end, or to its left. It is written with the points' own numbers, unrounded."""
    if start[0] == end[0]:
        return f"{x.name} {'<=' if end[1] > start[1] else '>='} {x.at(start[0])}"
    (x0, y0), (x1, y1) = sorted((start, end))
    level = f"{y.name} {'>=' if end[0] > start[0] else '<='} {y.at(y0)}"
    if y0 == y1:
        return level
    run = f"({x.name} {'+' if x0 < 0 and not x.unit.offset else '-'} {x.at(x0 if x.unit.offset else abs(x0))})"
    if not x0 and not x.unit.offset:
        run = x.name
    return f"{level} {'+' if y1 > y0 else '-'} {y.span(abs(y1 - y0))} * {run} / {x.span(x1 - x0)}"


def _turn(a: Point, b: Point, c: Point) -> Fraction:
    """Positive if c is to the left of the line from a to b."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _edges(corners: Sequence[Point]) -> list[tuple[Point, Point]]:
    return list(zip(corners, [*corners[1:], *corners[:1]], strict=True))


def _turns(corners: Sequence[Point]) -> list[Fraction]:
    return [_turn(corners[i - 1], corners[i], corners[(i + 1) % len(corners)]) for i in range(len(corners))]


def _without_straight_corners(corners: Sequence[Point]) -> list[Point]:
    kept = list(corners)
    while len(kept) > 2 and 0 in (turns := _turns(kept)):
        del kept[turns.index(Fraction(0))]
    return kept


def _anticlockwise(drawn: Sequence[Point]) -> list[Point]:
    corners = _without_straight_corners(drawn)
    if not 3 <= len(corners) <= MOST_CORNERS:
        raise EditError(f"A polygon needs from 3 to {MOST_CORNERS} corners that are not in one line.")
    for (i, (a, b)), (j, (c, d)) in combinations(enumerate(_edges(corners)), 2):
        apart = any(max(a[k], b[k]) < min(c[k], d[k]) or max(c[k], d[k]) < min(a[k], b[k]) for k in (0, 1))
        straddle = _turn(a, b, c) * _turn(a, b, d) <= 0 and _turn(c, d, a) * _turn(c, d, b) <= 0
        if 1 < j - i < len(corners) - 1 and straddle and not apart:
            raise EditError("The polygon crosses itself, so it has no clear inside. Draw it again.")
    return corners if sum(a[0] * b[1] - b[0] * a[1] for a, b in _edges(corners)) > 0 else corners[::-1]


def _splitting_corner(chain: list[Point]) -> int:
    """A corner on the convex hull of a chain whose end edges run on for ever.

    The two edges that meet there can run on without meeting the chain. So what lies to its left is the intersection
    of what lies to the left of its two parts if the corner is convex, and their union if not. The corner farthest in
    a direction that points away from both ends is such a one.
    """
    (ax, ay), (bx, by) = ((end[0] - near[0], end[1] - near[1]) for end, near in (chain[:2], chain[:-3:-1]))
    if cross := ax * by - ay * bx:
        dx, dy = (ay - by) / cross, (bx - ax) / cross
    else:
        dx, dy = (-ax, -ay) if ax * bx + ay * by > 0 else (-ay, ax)
    return max(range(1, len(chain) - 1), key=lambda at: (dx * chain[at][0] + dy * chain[at][1], chain[at]))
