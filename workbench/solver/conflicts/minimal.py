"""Which constraints contradict each other, and which would have to go for the rest to hold.

The search is MARCO's, with hitting sets as its map. Leave out a minimal set that touches every known conflict. If
the rest is feasible, that set is a minimal correction; if not, the proof's core shrinks to a new conflict. Once every
such set is a correction, no conflict is left to find.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeVar

from workbench.graphs import Components
from workbench.solver.effort import Effort
from workbench.solver.results import SolverAnswer
from workbench.solver.watch import Watch
from workbench.study.model import Design, Study

if TYPE_CHECKING:
    from workbench.solver.verdicts import Solver

RangeEnd = tuple[str, Literal["low", "high"]]
T = TypeVar("T")

LONG = 16
MOST_FRUITLESS = 3
"""Rotations in a row. Among equalities, moving one variable mends nothing."""
MOST_CONFLICTS = 200
MOST_SETS = 2000
"""Both kinds of set can be exponentially many. Past these numbers the answer says that it is incomplete."""


@dataclass(frozen=True, slots=True)
class Conflict:
    """Constraints, in the study's order, that are proved to have no design in common."""

    constraints: tuple[str, ...]
    minimal: bool = True
    """Whether a design was found for every smaller part. If not, some of the constraints may be innocent."""
    certified: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Conflicts:
    found: tuple[Conflict, ...] = ()
    corrections: tuple[tuple[str, ...], ...] = ()
    """Minimal sets of constraints without which a design was found, smallest first."""
    complete: bool = False
    """Whether these are all the minimal conflicts."""
    designs: Mapping[tuple[str, ...], Design] = field(default_factory=dict, compare=False, repr=False)
    """A hint for each of the first corrections: where the other constraints were seen to hold."""
    fault: str = ""
    """That the proof checker rejected a conflict, which is therefore left out."""

    @property
    def constraints(self) -> frozenset[str]:
        return frozenset(name for conflict in self.found for name in conflict.constraints)


def provable(study: Study) -> tuple[str, ...]:
    """The blocking constraints that formulas settle, without a simulator."""
    return tuple(name for name in study.blocking if not study.needs_simulator(name))


def find_conflicts(
    study: Study,
    *,
    time_limit: float = 10.0,
    watch: Watch | None = None,
    on_conflict: Callable[[Conflict], None] | None = None,
    core: Sequence[str] = (),
) -> Conflicts:
    """All minimal conflicts and corrections that the time allows, passing each conflict on as it is found.

    `core` is a set of constraints already proved to conflict, such as a verdict's. With it the answer holds a
    conflict however short the time.
    """
    from workbench.solver.verdicts import Solver

    solver, effort = Solver(study), Effort(time_limit, watch)
    searches = [_Search(solver, group, effort, on_conflict) for group in _independent_groups(study)]
    known = frozenset(core)
    homes = [search for search in searches if not known.isdisjoint(search.names)]
    for search in searches:
        search.correct_elastically()
    if len(homes) == 1:
        homes[0].add_conflict(known)
    # Every group gets its first conflict before any is searched to the end.
    waiting = searches
    while waiting and not effort.spent:
        waiting = [search for search in waiting if search.advance()]

    order = {name: position for position, name in enumerate(study.constraints)}
    found = [conflict for search in searches for conflict in search.worth_telling()]
    found.sort(key=lambda conflict: [order[name] for name in conflict.constraints])
    if known and not found:
        found = [Conflict(tuple(sorted(known, key=order.__getitem__)), minimal=False)]
    corrections, designs = _combine_corrections(searches, order) if found else ((), {})
    known_conflicts = [*found, *[conflict for search in searches for conflict in search.conflicts]]
    complete = (
        not waiting and all(search.settled for search in searches) and all(each.minimal for each in known_conflicts)
    )
    return Conflicts(tuple(found), corrections, complete, designs)


def hitting_sets(sets: Iterable[frozenset[T]]) -> list[frozenset[T]]:
    """The minimal sets that share a member with each given set, smallest first: at most `MOST_SETS` of them."""
    hitters: list[frozenset[T]] = [frozenset()]
    for members in sets:
        hitters = _hit_also(hitters, members)[:MOST_SETS]
    return hitters


def _hit_also(hitters: list[frozenset[T]], members: frozenset[T]) -> list[frozenset[T]]:
    """Berge's step. A grown set fails to be minimal only by holding one that needed no growing."""
    kept = [hitter for hitter in hitters if not hitter.isdisjoint(members)]
    holding = {member: [hitter for hitter in kept if member in hitter] for member in sorted(members, key=str)}
    grown = (
        hitter | {member}
        for hitter in hitters
        if hitter.isdisjoint(members)
        for member, smaller in holding.items()
        if not any(other <= hitter | {member} for other in smaller)
    )
    return sorted([*kept, *itertools.islice(grown, MOST_SETS + 1)], key=len)


class _Search:
    """The search within one group of constraints that share variables."""

    def __init__(
        self, solver: Solver, names: tuple[str, ...], effort: Effort, on_conflict: Callable[[Conflict], None] | None
    ) -> None:
        self.names = names
        self.conflicts: list[Conflict] = []
        self.corrections: dict[frozenset[str], Design] = {}
        self.settled = True
        self.study = solver.study
        self._solver, self._effort, self._on_conflict = solver, effort, on_conflict
        self._hitters: list[frozenset[str]] = [frozenset()]
        self._breadth = {name: len(self.study.variables_of(name)) for name in names}
        self._quickest = 0.0
        self._tried: set[frozenset[str]] = set()
        self._feasible: list[tuple[frozenset[str], Design]] = []

    def advance(self) -> bool:
        """Test one more set. False once there is none left."""
        waiting = [hitter for hitter in self._hitters if hitter not in self._tried]
        if not waiting:
            return False
        # A limit on one variable is likelier to be a correction than a link among several.
        left_out = min(waiting, key=lambda names: (len(names), sum(self._breadth[name] for name in names)))
        seconds = self._effort.seconds(1)
        # A conflict of a thousand constraints has a thousand corrections to try: see early that time will not do.
        hopeless = len(waiting) > 10 * LONG and self._quickest * len(waiting) > 3 * seconds
        if hopeless or self._effort.spent or len(self.conflicts) >= MOST_CONFLICTS:
            self.settled = False
            return False
        self._tried.add(left_out)
        rest = frozenset(self.names) - left_out
        answer = self._decide(rest)
        self._quickest = min(self._quickest or seconds, seconds - self._effort.seconds(1))
        if answer.design is not None:
            self.corrections[left_out] = answer.design
        elif answer.verdict == "paradox":
            self.add_conflict(frozenset(answer.core) or rest)
        else:
            self.settled = False
        return any(hitter not in self._tried for hitter in self._hitters)

    def correct_elastically(self) -> None:
        """Among many linear constraints, find one correction at once: there may be too many conflicts to reach any."""
        effort, every = self._effort, frozenset(self.names)
        broken = self._solver.least_broken(self.names, effort.seconds(), effort.watch) if len(every) > LONG else []
        left_out = frozenset(broken)
        design = self._decide(every - left_out).design if broken else None
        for name in broken if design else ():
            answer = self._decide(every - left_out | {name})
            self.settled &= answer.verdict != "undecided"
            if answer.design is not None:
                left_out, design = left_out - {name}, answer.design
        if design and left_out:
            self.corrections[left_out] = design

    def worth_telling(self) -> list[Conflict]:
        """Beside a minimal conflict, a long one that may be full of innocent constraints only confuses."""
        if not any(conflict.minimal for conflict in self.conflicts):
            return self.conflicts
        return [conflict for conflict in self.conflicts if conflict.minimal or len(conflict.constraints) <= LONG]

    def add_conflict(self, core: frozenset[str]) -> None:
        members, minimal = self._shrink(core)
        conflict = Conflict(self._ordered(members), minimal)
        self.conflicts = [known for known in self.conflicts if not members.issubset(known.constraints)] + [conflict]
        hitters = _hit_also(self._hitters, members)
        self._hitters = hitters[:MOST_SETS]
        self.settled &= len(hitters) <= MOST_SETS
        if self._on_conflict:
            self._on_conflict(conflict)

    def _shrink(self, core: frozenset[str]) -> tuple[frozenset[str], bool]:
        """Drop constraints while the proof survives: ever more at a time for as long as that works."""
        untested, doubtful = list(self._ordered(core)), set[str]()
        stride, fruitless = 1, 0
        allowance = self._effort.part(0.9)
        while untested and not allowance.spent:
            self._effort.report(f"Narrowing a conflict of {len(core):,} constraints")
            rest = core.difference(untested[-stride:])
            answer = self._decide(rest)
            if answer.verdict == "paradox":
                core = frozenset(answer.core) or rest
                untested = [name for name in untested if name in core]
                stride = max(1, min(2 * stride, len(untested) // 8))
            elif stride > 1:
                stride //= 2
            elif answer.design is not None:
                needed = {last := untested.pop()}
                if len(untested) > LONG and fruitless < MOST_FRUITLESS:
                    from workbench.solver.conflicts.rotation import needed_constraints

                    needed = needed_constraints(self.study, core, answer.design, last, allowance)
                    fruitless = fruitless + 1 if len(needed) < 3 else 0
                untested = [name for name in untested if name not in needed]
            else:
                doubtful.add(untested.pop())
        return core, len(core) == 1 or (not untested and doubtful.isdisjoint(core))

    def _decide(self, names: frozenset[str]) -> SolverAnswer:
        for known, design in reversed(self._feasible):
            if names <= known:
                return SolverAnswer("feasible", design)
        # A design for nearly the same constraints often passes as it is.
        start = next((design for known, design in reversed(self._feasible) if known <= names and known), None)
        effort = self._effort
        answer = self._solver.decide(
            effort.seconds(), constraints=self._ordered(names), start=start, watch=effort.watch
        )
        if answer.design is not None:
            self._feasible.append((names, answer.design))
        return answer

    def _ordered(self, names: frozenset[str]) -> tuple[str, ...]:
        return tuple(name for name in self.names if name in names)


def _independent_groups(study: Study) -> list[tuple[str, ...]]:
    """Constraints joined by shared variables. A minimal conflict lies within one group."""
    joined = Components[str]()
    reads = {name: study.variables_of(name) for name in provable(study)}
    for variables in reads.values():
        for variable in variables[1:]:
            joined.join(variable, variables[0])
    groups: dict[tuple[bool, str], list[str]] = {}
    for name, variables in reads.items():
        groups.setdefault((True, joined.leader(variables[0])) if variables else (False, name), []).append(name)
    return [tuple(group) for group in groups.values()]


def _combine_corrections(
    searches: list[_Search], order: Mapping[str, int]
) -> tuple[tuple[tuple[str, ...], ...], dict[tuple[str, ...], Design]]:
    """A correction of the study is one correction of each group, and its design is theirs side by side."""
    choices = [sorted(search.corrections, key=len) for search in searches]
    combined = {
        tuple(sorted(itertools.chain(*parts), key=order.__getitem__)): parts
        for parts in itertools.islice(itertools.product(*choices), MOST_SETS)
    }
    corrections = sorted(combined, key=lambda names: (len(names), [order[name] for name in names]))
    designs: dict[tuple[str, ...], Design] = {}
    for correction in corrections[:20]:
        design: dict[str, Fraction] = {}
        for search, part in zip(searches, combined[correction], strict=True):
            own = search.corrections[part]
            design.update((name, own[name]) for each in search.names for name in search.study.variables_of(each))
        designs[correction] = design
    return tuple(corrections), designs
