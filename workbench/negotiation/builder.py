"""Builds the menu, the most useful options first, so that a short time limit still leaves a good one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from workbench.negotiation.boundaries import design_with, least_change
from workbench.negotiation.explanations import explain, quote
from workbench.negotiation.gaps import gap_for, is_closed_by, nearest_miss, share_of_change
from workbench.negotiation.joint import necessary_joints, shared_joint
from workbench.negotiation.menu import DEFAULT_MARGIN, Menu, MenuOption, OptionKind
from workbench.negotiation.options import cleared, concession, is_loose, make_option, touches, with_margin
from workbench.negotiation.ranking import rank
from workbench.negotiation.settings import vary_by_case
from workbench.negotiation.wording import leading_conflict, leading_option
from workbench.solver.certification import checked_conflicts
from workbench.solver.conflicts.minimal import Conflict, Conflicts, hitting_sets, provable
from workbench.solver.effort import Effort
from workbench.solver.verdicts import Solver
from workbench.solver.watch import Watch
from workbench.study.assertions import accepts
from workbench.study.changes import Change, Term, apply_changes, describe_term, terms_of
from workbench.study.model import Study
from workbench.wording import counted, listed

MOST_PARAMETERS = 40
MOST_LIMITS = 10
MOST_LIMITS_IF_LARGE = 3
LARGE = 500
"""Constraints."""
MOST_RANGES = 6
MOST_WAIVERS = 6
MOST_GUESSES = 3
MOST_FURTHER_JOINTS = 3
MOST_EXPLAINED = 12

HAND_OVER = MenuOption(
    id="hand_over",
    kind="hand_over",
    title="Hand over to a person",
    note="Stop with no design, and pass on the conflict and this menu.",
)


def build_menu(
    study: Study,
    conflicts: Conflicts | None = None,
    *,
    margin: Fraction = DEFAULT_MARGIN,
    pinned: Collection[Term] = (),
    time_limit: float = 20.0,
    watch: Watch | None = None,
    on_menu: Callable[[Menu], None] | None = None,
) -> Menu:
    """The menu for a study that is a paradox. `on_menu` is given each incomplete menu on the way."""
    effort = Effort(time_limit, watch)
    if conflicts is None:
        conflicts = checked_conflicts(study, effort.seconds(0.45), watch)
    builder = _Builder(study, conflicts, margin, tuple(pinned), effort)
    for _ in builder.steps():
        if on_menu:
            on_menu(builder.menu(finished=False))
    return builder.menu(finished=True)


def change_margin(
    study: Study, menu: Menu, margin: Fraction, *, time_limit: float = 10.0, watch: Watch | None = None
) -> Menu:
    """The same options with other recommended values, each verified anew."""
    effort = Effort(time_limit, watch)
    options = tuple(with_margin(study, option, margin, menu.conflicts, effort) for option in menu.options)
    return replace(menu, options=options, margin=margin)


class _Builder:
    def __init__(
        self, study: Study, conflicts: Conflicts, margin: Fraction, pinned: tuple[Term, ...], effort: Effort
    ) -> None:
        self._study, self._conflicts, self._margin, self._pinned = study, conflicts, margin, pinned
        self._effort = effort
        self._names = provable(study)
        self._explanations = [quote(study, conflict) for conflict in conflicts.found]
        self._options: list[MenuOption] = []
        self._useless: list[Term] = []
        self._undecided: list[Term] = []
        self._skipped = 0

    def steps(self) -> Iterator[None]:
        """Fill in the menu, pausing whenever there is more to show."""
        study, found, effort = self._study, self._conflicts.found, self._effort
        if not found:
            return
        yield
        terms = terms_of(study, [name for name in self._names if name in self._conflicts.constraints])
        parameters = self._choose([term for term in terms if term.kind != "limit"], MOST_PARAMETERS)
        most_limits = MOST_LIMITS if len(self._names) <= LARGE else MOST_LIMITS_IF_LARGE
        limits = self._choose([term for term in terms if term.kind == "limit"], most_limits)
        yield from self._add(self._singles("single", parameters))
        singles = [option for option in self._options if option.resolves]
        yield from self._add(vary_by_case(study, found, parameters, self._pinned, effort.part(1 / 3)))

        if self._conflicts.corrections and not self._conflicts.complete:
            # Among too many conflicts to list, a known correction is the one sure way out, so it comes early.
            yield from self._add(islice(self._waivers(), 1))
            yield from self._add(self._loosened(self._conflicts.corrections[0]))

        solver, explaining = Solver(study), effort.part(1 / 3)
        for position, conflict in enumerate(found[:MOST_EXPLAINED]):
            effort.report("Measuring the gap")
            self._explanations[position] = explain(solver, conflict, explaining)
            yield
        yield from self._measure_headline()

        if not singles:
            effort.report("Looking for joint changes")
            yield from self._add(necessary_joints(study, parameters + limits, found, effort.part(0.6)))
        elif all(single.concessions[0].term.kind != "tolerance" for single in singles):
            # Tightening several tolerances together keeps the requirements as they are.
            tolerances = [term for term in parameters if term.kind == "tolerance"]
            yield from self._add(islice(necessary_joints(study, tolerances, found, effort.part(0.3)), 2))
        yield from self._add(self._singles("limit", limits))
        yield from self._measure_headline()
        ends = dict.fromkeys(end for explanation in self._explanations for end in explanation.ranges)
        ranges = [Term("range_low" if end == "low" else "range_high", name) for name, end in ends]
        yield from self._add(self._singles("range", self._choose(ranges, MOST_RANGES)))
        if singles:
            # What cannot end the paradox alone may do so together, and keep what each single change gives up.
            alone = {each.term for option in self._options if option.resolves for each in option.concessions}
            others = [term for term in parameters + limits if term not in alone]
            yield from self._add(islice(necessary_joints(study, others, found, effort.part(0.3)), MOST_FURTHER_JOINTS))
        yield from self._add(self._waivers())
        yield from self._add(self._freedoms(singles))
        if len(singles) > 1 and not effort.spent:
            yield from self._add(filter(None, [shared_joint(study, singles, found, effort)]))

    def menu(self, finished: bool) -> Menu:
        def labels(terms: Sequence[Term]) -> str:
            return listed(tuple(describe_term(self._study, term) for term in terms), 6)

        notes = [self._conflicts.fault] if self._conflicts.fault else []
        if not self._conflicts.complete:
            notes.append("There may be more conflicts than these: the search for them was not finished.")
        if unchecked := [str(n) for n, each in enumerate(self._conflicts.found, 1) if not each.certified]:
            notes.append(f"The time ran out before the checker had seen the proof of conflict {listed(unchecked)}.")
        if self._useless:
            notes.append(f"No allowed value ends a conflict alone for {labels(self._useless)}.")
        if self._undecided:
            notes.append(f"It is undecided whether a change helps for {labels(self._undecided)}.")
        if self._skipped:
            notes.append(f"{self._skipped:,} more terms were not worked out. Try a custom value for any of them.")
        if len(self._names) < len(self._study.blocking):
            notes.append("Constraints that need a simulator are not part of these checks.")
        cut_short = finished and self._effort.spent
        if cut_short:
            notes.append("The search for options was stopped early.")
        return Menu(
            explanations=tuple(self._explanations),
            options=rank([*self._options, HAND_OVER], "cost" if self._study.cost else "change"),
            margin=self._margin,
            pinned=self._pinned,
            complete=finished and self._conflicts.complete and not (cut_short or self._undecided or self._skipped),
            notes=tuple(notes),
        )

    def _measure_headline(self) -> Iterator[None]:
        """Where a conflict's gap and the headline's change would be two figures for one thing, give the headline's.

        Give it too where no gap was measured, as when time ran out.
        """
        study, menu = self._study, self.menu(finished=False)
        option, position = leading_option(study, menu), leading_conflict(study, menu)
        explanation = self._explanations[position]
        if option is None or option.concessions[1:] or is_loose(given := option.concessions[0]):
            return
        gap, conflict = explanation.gap, explanation.conflict
        if gap and (not share_of_change(study, gap, given) or is_closed_by(study, gap, given)):
            return
        names = (*(gap.first.constraints if gap else ()), *conflict.constraints)
        own = next((name for name in names if touches(study, given.term, Conflict((name,)))), None)
        if own is None or given.term.kind not in ("parameter", "limit"):
            return
        wider = gap_for(study, conflict, own, given, self._effort.part(1 / 3))
        if wider and is_closed_by(study, wider, given):
            further = set(wider.second.constraints) - set(explanation.conflict.constraints)
            notes = [f"The gap allows for {counted(len(further), 'more requirement')}, which must also hold."] * bool(
                further
            )
            self._explanations[position] = replace(explanation, gap=wider, notes=(*notes, *explanation.notes))
            yield

    def _choose(self, terms: Sequence[Term], most: int) -> list[Term]:
        """The terms that may move; if they are too many, those in the most conflicts."""
        free = [term for term in terms if term not in self._pinned]
        if len(free) > most:
            self._skipped += len(free) - most
            free.sort(key=lambda term: -sum(touches(self._study, term, each) for each in self._conflicts.found))
        return free[:most]

    def _add(self, options: Iterator[MenuOption]) -> Iterator[None]:
        for option in options:
            if all(option.id != known.id for known in self._options):
                self._options.append(
                    with_margin(self._study, option, self._margin, self._conflicts.found, self._effort)
                )
                yield

    def _singles(self, kind: OptionKind, terms: Sequence[Term]) -> Iterator[MenuOption]:
        for position, term in enumerate(terms):
            if self._effort.spent:
                self._skipped += len(terms) - position
                return
            self._effort.report(f"Finding the smallest change of {describe_term(self._study, term)}")
            if option := self._single(kind, term):
                yield option

    def _single(self, kind: OptionKind, term: Term) -> MenuOption | None:
        """The least change that ends the paradox, or else the least that ends as many conflicts as it can."""
        study, found, effort = self._study, self._conflicts.found, self._effort
        touched = [conflict for conflict in found if touches(study, term, conflict)]
        goals = [self._names] if len(touched) == len(found) else []
        together = {name for conflict in touched for name in conflict.constraints}
        goals += [tuple(name for name in self._names if name in together)]
        goals += [conflict.constraints for conflict in touched[:3]]
        for goal in dict.fromkeys(goals):
            boundary = least_change(study, term, goal, effort)
            if boundary.verdict == "undecided":
                self._undecided.append(term)
                return None
            if boundary.verdict == "feasible":
                given = [concession(study, term, boundary.value, boundary.short)]
                if goal == self._names:
                    return make_option(study, kind, given, boundary.design, range(len(found)))
                clears = cleared(study, [Change(term, boundary.value)], found, effort)
                return make_option(study, kind, given, None, clears)
        self._useless.append(term)
        return None

    def _loosened(self, correction: Sequence[str]) -> Iterator[MenuOption]:
        """Move the limits of constraints without which the rest have a design."""
        limits = [term for term in terms_of(self._study, correction) if term.kind == "limit"]
        limits = [term for term in limits if term not in self._pinned][:MOST_LIMITS]
        if len(limits) == 1:
            yield from self._singles("limit", limits)
        else:
            yield from islice(necessary_joints(self._study, limits, self._conflicts.found, self._effort.part(0.3)), 1)

    def _waivers(self) -> Iterator[MenuOption]:
        study = self._study
        kept = {name for name in self._names if study.constraints[name].severity == "fatal"}
        kept |= {term.target for term in self._pinned if term.kind == "waive"}
        known = [names for names in self._conflicts.corrections if kept.isdisjoint(names)]
        for correction in known[:MOST_WAIVERS] or self._likely_corrections(kept):
            terms = [Term("waive", name) for name in correction]
            rest = [name for name in self._names if name not in correction]
            changes = [Change(term, None) for term in terms]
            design = design_with(study, changes, rest, self._conflicts.designs.get(correction), self._effort)
            if design is not None:
                if not correction[1:]:
                    nearest = nearest_miss(Solver(study), correction[0], rest, design, self._effort)
                    design = design_with(study, changes, rest, nearest, self._effort) or design
                given = [concession(study, term) for term in terms]
                yield make_option(study, "waive", given, design, range(len(self._conflicts.found)))

    def _likely_corrections(self, kept: Collection[str]) -> Iterator[tuple[str, ...]]:
        """Sets worth a try where the search for conflicts ended before it had a correction, as after a very long one.

        Each takes a constraint from every known conflict, so it is minimal if the rest has a design. A limit on one
        variable is likelier to do than a link among several.
        """
        if self._conflicts.complete:
            return
        hitters = hitting_sets(frozenset(each.constraints).difference(kept) for each in self._conflicts.found)
        hitters.sort(key=lambda names: (len(names), sum(len(self._study.variables_of(name)) for name in names)))
        for hitter in hitters[:MOST_GUESSES]:
            if not self._effort.spent:
                yield tuple(name for name in self._names if name in hitter)

    def _freedoms(self, singles: Sequence[MenuOption]) -> Iterator[MenuOption]:
        """A parameter that ends the paradox when it is changed also does when the design may choose it."""
        for single in (each for each in singles if each.concessions[0].term.kind == "parameter"):
            own, reached = single.concessions[0], single.recommended
            assert reached is not None and own.recommended is not None
            changes = [Change(Term("free", own.term.target), None)]
            design = {**reached.design, own.term.target: own.recommended}
            freed = apply_changes(self._study, changes)
            if accepts(freed, design, self._names):
                variable = freed.variables[own.term.target]
                option = make_option(
                    self._study, "freedom", [concession(self._study, changes[0].term)], design, single.clears
                )
                yield replace(
                    option, note=f"It becomes a variable from {own.show(variable.low)} to {own.show(variable.high)}."
                )
