"""Designs that keep away from their limits. Room is a margin as a share of its limit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.formulas.decimals import round_to, show_exact
from workbench.formulas.tree import Compare, Expression, Name, Number, Product, Sum
from workbench.solver.conflicts.minimal import provable
from workbench.solver.effort import Effort
from workbench.solver.verdicts import decide, optimise
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts, assess, measure
from workbench.study.limits import limit_is_left, middles_of, with_comparisons
from workbench.study.model import Derived, Design, Study, Variable

ON_A_LIMIT = 5e-3
SOME_ROOM = Fraction(5, 100)
MOST_ROOM = Fraction(1)
MOST_CONSTRAINTS = 300
"""In a larger study, the first design found is shown as it is."""
_MOST_PINCHED = 20
_ROOM = "§room"
_LEAST = Fraction(1, 10**5)


@dataclass(frozen=True, slots=True)
class RoomyDesign:
    design: Design
    room: float | None
    """The least at that design. None if no constraint is an inequality that can have any."""
    pinched: tuple[str, ...] = ()
    """Constraints that cannot leave their limits, and so do not count."""


def with_some_room(study: Study, design: Design, time_limit: float = 1.0, watch: Watch | None = None) -> Design:
    """The design itself or, if it is on a limit, one that is quickly found to keep clear of its limits."""
    if len(study.blocking) > MOST_CONSTRAINTS or min(rooms_at(study, design).values(), default=1) >= ON_A_LIMIT:
        return design
    effort, names = Effort(time_limit, watch), provable(study)
    demanding = with_room(study, design, rooms_at(study, design), Number(SOME_ROOM))
    found = decide(demanding, effort.seconds(1 / 2), constraints=names, start=design, watch=watch).design
    return found if found and accepts(study, found, names) else _roomiest(study, design, SOME_ROOM, 0.3, effort).design


def most_room(study: Study, design: Design, time_limit: float = 10.0, watch: Watch | None = None) -> RoomyDesign:
    """The design whose least room is largest, up to 100 %, starting from one that passes."""
    return _roomiest(study, design, MOST_ROOM, 1e-3, Effort(time_limit, watch))


def describe_room(roomy: RoomyDesign) -> str:
    pinched = f" {', '.join(roomy.pinched)} cannot be given any." if roomy.pinched else ""
    if roomy.room is None:
        return f"No constraint has room to give.{pinched}"
    share = show_exact(round_to(round_to(100 * roomy.room, 10), 3, "down"))
    return f"The most room found: every margin is at least {share} % of its limit.{pinched}"


def rooms_at(study: Study, design: Design) -> Mapping[str, float]:
    """The room of each blocking constraint that a variable bears on and an inequality settles."""
    findings = assess(study, design, [name for name in provable(study) if study.variables_of(name)]).findings
    return {n: f.sides.relative_margin for n, f in findings.items() if f.sides and f.sides.relation != "=="}


def with_room(study: Study, design: Design, constraints: Iterable[str], share: Expression) -> Study:
    """Demand this share of each limit as room, or allow as much if it is negative. Limits are sized at the design."""

    def size(side: Expression, like: Compare) -> Fraction:
        return round_to(
            abs(measure(study, design, Derived(name="", formula="", expression=side, unit=like.unit)) or 0), 6
        )

    def shifted(node: Compare, middles: set[Expression]) -> Expression:
        if node.relation == "==":
            return node
        value, limit = (node.right, node.left) if limit_is_left(study, node, middles) else (node.left, node.right)
        terms = value.terms if isinstance(value, Sum) else (value,)
        scale = size(limit, node) or max(size(term, node) for term in terms) or Fraction(1)
        room = Product((share, Number(scale, node.unit.difference)), (1, 1))
        return replace(node, left=Sum((node.left, room), (1, 1 if node.relation[0] == "<" else -1)))

    changed = dict(study.constraints)
    for name in constraints:
        condition = changed[name].expression
        changed[name] = replace(changed[name], expression=with_comparisons(condition, shifted, middles_of(condition)))
    return replace(study, constraints=changed)


def _roomiest(study: Study, design: Design, most: Fraction, gap: float, effort: Effort) -> RoomyDesign:
    names, pinched = list(rooms := rooms_at(study, design)), []
    roomier = _raise_least(study, design, names, most, gap, effort)
    if roomier is None:
        tight = sorted((name for name in names if rooms[name] < ON_A_LIMIT), key=rooms.__getitem__)[:_MOST_PINCHED]
        # Limits that touch each other, as in n >= 2 with n <= 2, would otherwise deny room to all the rest.
        for name in tight:
            alone = with_room(study, design, [name], Number(_LEAST))
            if decide(alone, effort.seconds(1 / 8), constraints=provable(study), watch=effort.watch).design is None:
                pinched.append(name)
        names = [name for name in names if name not in pinched]
        roomier = _raise_least(study, design, names, most, gap, effort) if pinched else None
    rooms = rooms_at(study, design := roomier or design)
    return RoomyDesign(design, min((rooms[name] for name in names if name in rooms), default=None), tuple(pinched))


def _raise_least(
    study: Study, design: Design, names: list[str], most: Fraction, gap: float, effort: Effort
) -> Design | None:
    if not names:
        return None
    least = Variable(name=_ROOM, low=_LEAST, high=most)
    lifted = replace(with_room(study, design, names, Name(_ROOM)), variables={**study.variables, _ROOM: least})
    start, seconds = {**design, _ROOM: _LEAST}, effort.seconds(1 / 2)
    best = optimise(
        lifted, _ROOM, "maximise", seconds, constraints=provable(study), start=start, watch=effort.watch, gap=gap
    )
    if best.design is None:
        return None
    found = {name: best.design[name] for name in study.variables}
    if not accepts(study, found, provable(study)):
        return None
    return found if best.tight else _rounded(study, found, names, gap)


def _rounded(study: Study, design: Design, names: list[str], gap: float) -> Design:
    """In fewer digits, if that costs next to no room. A search that runs out of time has not rounded its design."""

    def least(each: Design) -> float:
        rooms = rooms_at(study, each)
        return min((rooms[name] for name in names if name in rooms), default=0.0)

    wanted, continuous = least(design) * (1 - gap), [each for each in study.variables.values() if not each.discrete]
    for digits in (4, 6):
        short = {**design, **{each.name: each.nearest(round_to(design[each.name], digits)) for each in continuous}}
        if accepts(study, short, provable(study)) and least(short) >= wanted:
            return short
    return design
