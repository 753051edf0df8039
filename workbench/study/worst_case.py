"""Prove that a constraint holds at every deviation within the tolerances, or find one at which it does not.

Where the room left by a comparison is monotonic in a deviation, its least value lies at one end, so that deviation
is fixed there. If all are fixed, one exact evaluation settles the matter, even on the limit. Otherwise the room is
enclosed over the box that remains, and the box is halved until each part is proved or a witness appears.

A pass is proved over the whole box, and a failure comes with a deviation at which it was evaluated exactly. After
`MAX_BOXES` parts with neither, the status is an error.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from workbench.formulas import tree
from workbench.formulas.rigorous import reals, slopes
from workbench.formulas.rigorous.exact import Point, Undefined, Unresolved
from workbench.formulas.rigorous.slopes import Encloser, Enclosure, MaybeUndefined
from workbench.formulas.tree import Expression
from workbench.study.findings import Status
from workbench.study.points import Points
from workbench.study.problem import Scenario
from workbench.study.roots.enclosure import enclose_root
from workbench.study.tolerances import deviate

MAX_BOXES = 1000
Box = Mapping[str, tuple[Fraction, Fraction]]
_DEVIATION = "±"


def status_at(point: Point, condition: Expression) -> tuple[Status, str]:
    """Pass or fail, as proved at this one point. Otherwise an error, with its cause in a sentence."""
    try:
        return ("pass" if point.truth(condition) else "fail"), ""
    except Undefined as error:
        return "error", f"It needs {error}."
    except Unresolved:
        return "error", "Two values in it are too close, or too large, to tell apart."


def judge(points: Points, constraint: str, case: str, uncertain: Sequence[str]) -> tuple[Scenario, Status, str]:
    """The worst scenario found in one operating case, the constraint's status, and the cause of an error."""
    study, condition = points.study, points.formulas.condition(constraint)
    nominal = Scenario(case)
    status, cause = status_at(points.at(nominal), condition)
    if status == "error" or (status == "fail" and study.needs_simulator(constraint)):
        return nominal, status, cause
    if study.needs_simulator(constraint):
        return nominal, "error", "A worst case cannot be proved through a simulator. List the extremes as cases."
    prover = _Prover(points, constraint, case)
    waiting: deque[Box] = deque([{n: (study.tolerances[n].low, study.tolerances[n].high) for n in uncertain}])
    worst: _Attempt | None = None
    for _ in range(MAX_BOXES):
        box = waiting.popleft()
        attempt = prover.attempt(condition, box, negated=False)
        if attempt.proved and status == "pass":
            worst = attempt if worst is None or attempt.room < worst.room else worst
            if not waiting:
                return worst.suspect, "pass", ""
            continue
        for suspect in (attempt.suspect, nominal, prover.middle(box)):
            found, cause = status_at(points.at(suspect), condition)
            if found != "pass":
                return suspect, found, cause
        name = attempt.split or max(box, key=lambda name: prover.share(box, name))
        low, high = box[name]
        waiting += ({**box, name: half} for half in ((low, (low + high) / 2), ((low + high) / 2, high)))
    return nominal, "error", "It is too close to its limit for the worst case to be proved."


@dataclass(frozen=True, slots=True)
class _Attempt:
    proved: bool
    suspect: Scenario
    """Where the room looks least."""
    room: float = -math.inf
    """At the suspect, as a share of both sides' size."""
    split: str = ""


class _Prover:
    def __init__(self, points: Points, constraint: str, case: str) -> None:
        self._points, self._study, self._case = points, points.study, case
        self._names = points.study.reads(constraint)

    def middle(self, box: Box) -> Scenario:
        return Scenario(self._case, tuple((name, (low + high) / 2) for name, (low, high) in box.items()))

    def share(self, box: Box, name: str) -> Fraction:
        tolerance = self._study.tolerances[name]
        return (box[name][1] - box[name][0]) / (tolerance.high - tolerance.low)

    def attempt(self, node: Expression, box: Box, negated: bool) -> _Attempt:
        """Try to prove, without splitting the box, that the condition is true throughout (false, if negated)."""
        if isinstance(node, tree.Not):
            return self.attempt(node.operand, box, not negated)
        if isinstance(node, tree.Compare):
            return self._comparison(node, box, negated)
        attempts = [self.attempt(part, box, negated) for part in tree.children(node)]
        if isinstance(node, tree.And) != negated:
            return min(attempts, key=lambda attempt: (attempt.proved, attempt.room))
        best = max(attempts, key=lambda attempt: (attempt.proved, attempt.room))
        return _Attempt(best.proved, best.suspect, best.room)

    def _comparison(self, node: tree.Compare, box: Box, negated: bool) -> _Attempt:
        room = tree.Negate(slopes.room(node)) if negated else slopes.room(node)
        try:
            box, enclosure = self._fix_monotonic(room, box)
        except MaybeUndefined:
            return _Attempt(False, self._corner(box, {}))
        spread = {name: _spread(slope, box[name]) for name, slope in enclosure.slopes.items()}
        suspect = self._corner(box, enclosure.slopes)
        share = self._share_of_room(node, room, suspect)
        if not spread:
            # The room is least at the suspect, and defined throughout the box.
            status, _ = status_at(self._points.at(suspect), tree.Not(node) if negated else node)
            return _Attempt(status == "pass", suspect, share)
        proved = enclosure.bounds[0] > 0 or self._mean_value_bound(room, box, enclosure) > 0
        return _Attempt(proved, suspect, share, max(spread, key=lambda name: (spread[name], self.share(box, name))))

    def _fix_monotonic(self, room: Expression, box: Box) -> tuple[Box, Enclosure]:
        roots: dict[str, Enclosure] = {}
        while True:
            enclosure = self._enclose(room, box, roots)
            ends = {
                name: box[name][0 if low >= 0 else 1]
                for name, (low, high) in enclosure.slopes.items()
                if low >= 0 or high <= 0
            }
            if not ends:
                return box, enclosure
            box = {**box, **{name: (end, end) for name, end in ends.items()}}

    def _mean_value_bound(self, room: Expression, box: Box, enclosure: Enclosure) -> float:
        """room(x) is in room(m) + sum of slope * (x - m), for the middle m."""
        try:
            total = self._enclose(room, {name: (m, m) for name, m in self.middle(box).deviations}).bounds
        except MaybeUndefined:
            return -math.inf
        for name, slope in enclosure.slopes.items():
            reach = slopes.bounds_of(reals.rational((box[name][1] - box[name][0]) / 2))[1]
            total = slopes.add(total, slopes.multiply(slope, (-reach, reach)))
        return total[0]

    def _corner(self, box: Box, falling: Mapping[str, slopes.Bounds]) -> Scenario:
        ends = ((name, box[name][1 if sum(falling.get(name, (0, 0))) < 0 else 0]) for name in box)
        return Scenario(self._case, tuple((name, end) for name, end in ends if end))

    def _share_of_room(self, node: tree.Compare, room: Expression, scenario: Scenario) -> float:
        parts = (room, node.left, node.right)
        try:
            left_over, left, right = self._points.at(scenario).ask(
                lambda e: [reals.to_float(e.value(p)) for p in parts]
            )
        except (Undefined, Unresolved):
            return -math.inf
        return left_over / (abs(left) + abs(right) or 1)

    def _enclose(self, expression: Expression, box: Box, roots: dict[str, Enclosure] | None = None) -> Enclosure:
        """`roots` carries the unknowns' enclosures from a box to one inside it, which must follow the same roots."""
        known: dict[str, Enclosure] = {}

        def lookup(name: str) -> Enclosure:
            if name not in known:
                raise MaybeUndefined
            return known[name]

        encloser = Encloser(lookup)
        for name in self._names:
            try:
                if name in self._study.unknowns:
                    if self._study.blocks[name].unknowns[0] == name:
                        known |= self._roots(name, box, known, {} if roots is None else roots)
                    continue
                if name in self._study.derived:
                    formula = self._points.formulas.definitions[name]
                else:
                    formula = self._points.stated(name, self._case)
                if name in box:
                    low, high = (slopes.bounds_of(reals.rational(end)) for end in box[name])
                    moving = {name: (1.0, 1.0)} if box[name][0] < box[name][1] else {}
                    known[_DEVIATION] = Enclosure((low[0], high[1]), moving)
                    formula = deviate(self._study, name, formula, tree.Name(_DEVIATION))
                known[name] = encloser.value(formula)
            except (MaybeUndefined, Undefined, Unresolved):
                continue
        return encloser.value(expression)

    def _roots(
        self, first: str, box: Box, known: Mapping[str, Enclosure], outer: dict[str, Enclosure]
    ) -> dict[str, Enclosure]:
        """A block's unknowns throughout the box, around the root that its middle has."""
        names, system = self._study.blocks[first].unknowns, self._points.formulas.unknowns[first][0]
        inputs = {name: known[name] for name in system.inputs if name in known}
        middle = self._points.at(self.middle(box)).ask(lambda e: [e.value(tree.Name(name)) for name in names])
        if len(inputs) < len(system.inputs) or any(value.slopes for value in inputs.values()):
            root = enclose_root(system, inputs, [reals.to_float(value) for value in middle])
        else:
            root = [Enclosure(slopes.bounds_of(value)) for value in middle]
        for name, found in zip(names, root, strict=True):
            low, high = outer.get(name, found).bounds
            if found.bounds[1] < low or found.bounds[0] > high:
                raise MaybeUndefined
            outer[name] = found
        return dict(zip(names, root, strict=True))


def _spread(slope: slopes.Bounds, ends: tuple[Fraction, Fraction]) -> float:
    return max(-slope[0], slope[1]) * float(ends[1] - ends[0])
