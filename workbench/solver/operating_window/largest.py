"""The operating window: a range for each variable, such that every combination of their values is feasible.

That every point passes is proved, for the very decimals returned. That no larger box exists is not: the search is
local, from several starts. Size is the product of the widths, in which a discrete variable counts its values.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

import numpy as np

from workbench.formulas import tree
from workbench.formulas.decimals import show_exact, simplest_between
from workbench.formulas.floats.arrays import Array
from workbench.solver.certification import decide_checked
from workbench.solver.operating_window.proof import Ranges, holds_throughout
from workbench.solver.operating_window.search import suggest_box
from workbench.solver.regions.field import Field
from workbench.solver.watch import Clock, TimeUp, Watch
from workbench.study.assertions import accepts
from workbench.study.model import Design, Study, Variable

Span = tuple[Fraction, Fraction]

_ROUNDING = Fraction(1, 100)
"""The share of its width that each end of a range may give up for fewer digits."""
_RETREATS = tuple(Fraction(kept, 100) for kept in (99, 97, 93, 85, 75, 60, 50, 30, 10, 1, 0))
_STARTS = 4
_FEW_VARIABLES = 40


@dataclass(frozen=True, slots=True)
class Window:
    verdict: Literal["feasible", "paradox", "undecided"]
    ranges: Ranges = field(default_factory=dict)
    """Each variable's ends, both allowed. A discrete variable may take each of its values between them."""
    finished: bool = True
    """False if the search was cut short, so that the window, though proved, may be well short of the largest."""


def operating_window(study: Study, time_limit: float = 30.0, watch: Watch | None = None) -> Window:
    clock = Clock(time_limit, watch)
    answer = decide_checked(study, time_limit, watch=watch)
    if answer.design is None or answer.verdict != "feasible":
        return Window(answer.verdict)
    builder = _Builder(study, answer.design, clock)
    try:
        for anchor, free in builder.starts():
            box = suggest_box(study, builder.fields, anchor, free, Clock(0.6 * clock.remaining, watch))
            builder.consider(box, anchor, free)
            if clock.remaining < time_limit / 2:
                break
        builder.grow()
    except TimeUp:
        return Window("feasible", builder.best, finished=False)
    return Window("feasible", builder.best)


def describe_span(variable: Variable, span: Span) -> str:
    """One variable's part of a window, as it would be handed to a team."""
    low, high = span
    if variable.labels:
        return variable.labels[int(low)]
    if low == high:
        return f"exactly {show_exact(low, variable.unit)}"
    kind = ", any stock size" if variable.choices else ", any whole number" if variable.integer else ""
    return f"{show_exact(low)} to {show_exact(high, variable.unit)}{kind}"


class _Builder:
    """`best` is proved at every moment, so the work can stop anywhere."""

    def __init__(self, study: Study, design: Design, clock: Clock) -> None:
        self._study, self._design, self._clock = study, design, clock
        self.best: dict[str, Span] = {name: (design[name], design[name]) for name in study.variables}
        self.fields = {name: Field(study, [name]) for name in study.blocking}
        self._readers: dict[str, list[str]] = {name: [] for name in study.variables}
        for constraint, each in self.fields.items():
            for name in each.names:
                self._readers[name].append(constraint)
        self._known: dict[tuple[str, tuple[Span, ...]], bool] = {}

    def starts(self) -> Iterator[tuple[Design, set[str]]]:
        """Designs to grow from, each with the variables to widen: with the discrete ones held, and with them free."""
        variables = self._study.variables
        tied = {name for c, each in self.fields.items() if _is_exact_equality(self._study, c) for name in each.names}
        free = {name for name, v in variables.items() if v.low < v.high and not v.labels and name not in tied}
        continuous = {name for name in free if not variables[name].discrete}
        for anchor in self._anchors():
            yield anchor, free
            if continuous != free:
                yield anchor, continuous

    def consider(self, box: Array, anchor: Design, free: set[str]) -> None:
        """Round a suggested box inwards, shrink it until it is proved, and keep it if it is the largest yet."""
        variables = self._study.variables
        ranges = {
            name: _inward(variable, Fraction(low), Fraction(high)) if name in free else (anchor[name], anchor[name])
            for (name, variable), low, high in zip(variables.items(), box[0], box[1], strict=True)
        }
        if self._size(ranges) <= self._size(self.best):
            return
        centre = {name: _middle(variables[name], *span) for name, span in ranges.items()}
        core = centre if accepts(self._study, centre) else anchor
        retreats = dict.fromkeys(self.fields, 0)
        while unproved := [name for name in self.fields if not self._holds(name, ranges)]:
            # Where nothing is left but the core, which passes, this must end.
            for constraint in unproved:
                kept = _RETREATS[min(retreats[constraint], len(_RETREATS) - 1)]
                retreats[constraint] += 1
                for name in self.fields[constraint].names:
                    ends = [core[name] + kept * (end - core[name]) for end in ranges[name]]
                    ranges[name] = _inward(variables[name], *ends)
            self._clock.check()
        if self._size(ranges) > self._size(self.best):
            self.best = ranges

    def grow(self) -> None:
        """Push each end outwards while the proof holds. This also takes back what rounding gave away for nothing."""
        for _ in range(4):
            before = self._size(self.best)
            for variable in self._study.variables.values():
                self._clock.report("Widening the window")
                for side in (0, 1) if not variable.labels else ():
                    self._push(variable, side)
            if self._size(self.best) <= (before[0], before[1] + 0.02 * len(self.best)):
                return

    def _push(self, variable: Variable, side: int) -> None:
        low, high = self.best[variable.name]
        way, end, limit = (1, high, variable.high) if side else (-1, low, variable.low)
        if end == limit or self._adopt(variable.name, side, limit):
            return
        step = (high - low) * 4 * _ROUNDING or (variable.high - variable.low) / 1000
        if variable.discrete:
            beyond = [abs(choice - end) for choice in variable.choices if (choice - end) * way > 0]
            step = min(beyond, default=Fraction(1))
        else:
            for reach in (step, step / 4, step / 16):
                rounder = variable.nearest(simplest_between(*sorted((end, end + way * reach))))
                if rounder == end or self._adopt(variable.name, side, rounder):
                    break
        least, rising = step, True
        while step >= least:
            end = self.best[variable.name][side]
            goal = variable.nearest(simplest_between(*sorted((end + way * step * 3 / 5, end + way * step))))
            taken = goal != end and self._adopt(variable.name, side, goal)
            rising = rising and taken
            step = step * 2 if rising else step / 2

    def _adopt(self, name: str, side: int, end: Fraction) -> bool:
        span = self.best[name]
        ranges = self.best | {name: (span[0], end) if side else (end, span[1])}
        if proved := all(self._holds(constraint, ranges) for constraint in self._readers[name]):
            self.best = ranges
        return proved

    def _holds(self, constraint: str, ranges: Ranges) -> bool:
        self._clock.report("Proving the window")
        each = self.fields[constraint]
        key = (constraint, tuple(ranges[name] for name in each.names))
        if key not in self._known:
            self._known[key] = holds_throughout(each, ranges, self._clock)
        return self._known[key]

    def _anchors(self) -> Iterator[Design]:
        """The solver's design, then feasible samples, each as far as can be from those before it."""
        yield self._design
        variables = list(self._study.variables.values())
        if len(variables) > _FEW_VARIABLES:
            return
        shares = np.random.default_rng(0).random((3000, len(variables)))
        values = {v.name: _allowed_at(v, column) for v, column in zip(variables, shares.T, strict=True)}
        passing = np.ones(len(shares), dtype=bool)
        for each in self.fields.values():
            passing &= each.least_room(values) > 0
        rows = np.flatnonzero(passing)
        distances = np.ones(len(rows))
        for _ in range(min(_STARTS, len(rows))):
            row = rows[distances.argmax()]
            distances = np.minimum(distances, np.abs(shares[rows] - shares[row]).mean(axis=1))
            anchor = {}
            for v in variables:
                at, reach = Fraction(float(values[v.name][row])), (v.high - v.low) / 10**5
                anchor[v.name] = v.nearest(simplest_between(at - reach, at + reach))
            if accepts(self._study, anchor):
                yield anchor

    def _size(self, ranges: Ranges) -> tuple[int, float]:
        """How many variables have any width, and the logarithm of the volume."""
        widths = [_width(self._study.variables[name], *span) for name, span in ranges.items()]
        return sum(width > 0 for width in widths), sum(math.log(width) for width in widths if width)


def _width(variable: Variable, low: Fraction, high: Fraction) -> float:
    if variable.choices:
        return sum(low <= choice <= high for choice in variable.choices)
    return float(high - low + variable.integer)


def _inward(variable: Variable, low: Fraction, high: Fraction) -> Span:
    """Allowed ends with few digits, inside the given ones if there are any."""
    low, high = max(low, variable.low), min(high, variable.high)
    if variable.discrete:
        # The search stops a hair inside a limit, and that hair must not cost a whole value.
        hair = (high - low) * _ROUNDING / 2 if variable.choices else min((high - low) * _ROUNDING / 2, Fraction(1, 4))
        inside = [choice for choice in variable.choices if low - hair <= choice <= high + hair]
        if variable.integer and not variable.choices:
            inside = [
                Fraction(n) for n in (math.ceil(low - hair), math.floor(high + hair)) if low - hair <= n <= high + hair
            ]
        inside = [value for value in inside if variable.allows(value)] or [variable.nearest((low + high) / 2)]
        return inside[0], inside[-1]
    slack = (high - low) * _ROUNDING
    return simplest_between(low, low + slack), simplest_between(high - slack, high)


def _middle(variable: Variable, low: Fraction, high: Fraction) -> Fraction:
    return variable.nearest(simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5))


def _allowed_at(variable: Variable, shares: Array) -> Array:
    if variable.choices:
        return np.array(variable.choices, dtype=np.float64).take((shares * len(variable.choices)).astype(int))
    values = float(variable.low) + shares * float(variable.high - variable.low + variable.integer)
    return np.floor(values) if variable.integer else values


def _is_exact_equality(study: Study, constraint: str) -> bool:
    """An equality with no tolerance of its own leaves its variables no room."""
    entry = study.constraints[constraint]
    parts = entry.expression.parts if isinstance(entry.expression, tree.And) else (entry.expression,)
    return entry.tolerance is None and any(isinstance(p, tree.Compare) and p.relation == "==" for p in parts)
