"""A box: proved bounds on every node, and the trail of steps that proved them.

The invariant of the whole prover: at each design in the box's branch that meets the constraints, every node's value
lies within its bounds. When two bounds cross, there is no such design.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from workbench.formulas.floats.intervals import HUGE, INF, TINY, tame_high, tame_low
from workbench.proofs.certificate import Lemma
from workbench.solver.terms.graph import Graph

LOW, HIGH, BOTH = 0, 1, 2
NO_NODE = -1
"""The target of a step that is a contradiction in itself."""

GIVEN = -1
"""The cause of a bound that needs no proof: a narrowed range, or the value that an optimisation must beat."""
REQUIRED = -2
"""The cause of a constraint's being true."""
SPLIT = -3

NOTICEABLE = 1e-7
"""A bound that gains less than this share of its interval, or of itself, is not passed on."""


@dataclass(frozen=True, slots=True, eq=False)
class Combination:
    """A weighted sum of lemmas. It bounds `column`, or if that is None it cannot be met at all.

    One that bounds several nodes has None too, and is the cause of a step for each.
    """

    lemmas: tuple[Lemma, ...]
    weights: tuple[float | Fraction, ...]
    column: int | None
    premises: tuple[int, ...] | None = None
    """The bounds that it rests on, as in `trail`, if not all those of its lemmas' terms."""


@dataclass(frozen=True, slots=True)
class Cut:
    """A sum of nodes is above `floor`, on both sides of a split of a sum that is a whole number.

    On the trail it is a low bound, on a number below NO_NODE by which `sum` lemmas then refer to it.
    """

    parts: Mapping[int, float]
    floor: float
    whole_parts: Mapping[int, float]
    point: int
    sides: tuple[Combination, Combination]
    pulls: tuple[float, float]
    """On each side, the weight of the whole sum that goes with the lemmas."""


Step = tuple[int | Combination | Cut, int, int, float | Fraction]
"""The cause (the node whose definition was used, or one of the above), then the node, side and value of a new bound."""


class Empty(Exception):
    """The box holds no design: a node's bounds have crossed, or the last step was a contradiction in itself."""

    def __init__(self, node: int) -> None:
        self.node = node


class Box:
    __slots__ = ("dirty", "gain", "graph", "high", "low", "trail")

    def __init__(self, graph: Graph, source: Box | None = None) -> None:
        self.graph = graph
        self.low: list[float] = (source.low if source else graph.lows).copy()
        self.high: list[float] = (source.high if source else graph.highs).copy()
        self.dirty: bytearray = source.dirty.copy() if source else bytearray(b"\1" * len(self.low))
        """Which nodes' definitions are worth using again."""
        self.trail: list[Step] = []
        self.gain = 0.0
        """The largest share of its interval that a node has lost lately."""

    def at_least(self, node: int, value: float, cause: int | Combination) -> None:
        old, graph = self.low[node], self.graph
        if not value > old:  # Written so, a NaN proves nothing.
            return
        if not TINY <= abs(value) <= HUGE:
            value = tame_low(value)
        if graph.whole[node]:
            value = float(math.ceil(value)) if value > -INF else value
        elif node in graph.choices:
            lows, highs = graph.choices[node]
            index = bisect_left(highs, value)
            value = lows[index] if index < len(lows) else value
        if value > old:
            self.low[node] = value
            self.trail.append((cause, node, LOW, value))
            self._note(node, value - old, self.high[node] - old, value)

    def at_most(self, node: int, value: float, cause: int | Combination) -> None:
        old, graph = self.high[node], self.graph
        if not value < old:
            return
        if not TINY <= abs(value) <= HUGE:
            value = tame_high(value)
        if graph.whole[node]:
            value = float(math.floor(value)) if value < INF else value
        elif node in graph.choices:
            lows, highs = graph.choices[node]
            index = bisect_right(lows, value)
            value = highs[index - 1] if index else value
        if value < old:
            self.high[node] = value
            self.trail.append((cause, node, HIGH, value))
            self._note(node, old - value, old - self.low[node], value)

    def narrow(self, node: int, low: float, high: float, cause: int | Combination) -> None:
        if low > high:
            # No value is possible. Both steps are kept, so that the trail holds the reasons for each side.
            low, high = HUGE, -HUGE
        if low > self.low[node]:
            self.at_least(node, low, cause)
        if high < self.high[node]:
            self.at_most(node, high, cause)

    def _note(self, node: int, gain: float, width: float, value: float) -> None:
        if self.low[node] > self.high[node]:
            raise Empty(node)
        if gain > self.gain * width:
            self.gain = gain / width
        elif gain == INF:
            self.gain = 1.0
        if gain < NOTICEABLE * width and gain < NOTICEABLE * abs(value):
            return
        dirty = self.dirty
        dirty[node] = 1
        for reader in self.graph.readers[node]:
            dirty[reader] = 1

    def middle(self, node: int) -> float:
        """The middle of a node's interval, on a logarithmic scale where it spans decades."""
        low, high = max(self.low[node], -HUGE), min(self.high[node], HUGE)
        if low > 0 and high > 30 * low:
            return math.sqrt(low * high)
        if high < 0 and low < 30 * high:
            return -math.sqrt(low * high)
        return 0.5 * (low + high)

    def thin(self, node: int, share: float = 1e-13) -> bool:
        """Whether floats can no longer tell a node's values apart."""
        low, high = self.low[node], self.high[node]
        return high - low <= max(share * min(abs(low), abs(high)), 4 * TINY)
