"""If one term gives this much, what is the least that each other term must then give?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.formulas.decimals import simplest_between
from workbench.negotiation.boundaries import least_change, present, reach
from workbench.negotiation.menu import Concession, Menu, MenuOption
from workbench.negotiation.options import concession, is_loose, make_option, with_margin
from workbench.solver.conflicts.minimal import provable
from workbench.solver.effort import Effort
from workbench.solver.results import Verdict
from workbench.solver.verdicts import decide
from workbench.solver.watch import Watch
from workbench.study.changes import Change, Term, apply_changes, terms_of
from workbench.study.model import Design, Study

MOST_TERMS = 8
CURVE_STEPS = 8


@dataclass(frozen=True, slots=True)
class TradeOffReply:
    """One other term's answer to a grant. Without an option, the verdict says whether none can exist."""

    term: Term
    verdict: Verdict
    option: MenuOption | None = None

    @property
    def needed(self) -> Concession | None:
        return self.option.concessions[-1] if self.option else None

    @property
    def settled(self) -> bool:
        """False if time ran out, so that less than `needed` may do, or nothing is known."""
        return not is_loose(self.needed) if self.needed else self.verdict == "paradox"


@dataclass(frozen=True, slots=True)
class TradeOff:
    grant: Concession
    alone: MenuOption | None
    """The grant as an option by itself, if it is enough. Nobody else need then give anything."""
    replies: tuple[TradeOffReply, ...] = ()


def tradable_terms(study: Study, menu: Menu) -> tuple[Term, ...]:
    """The terms of the conflicts that may move, parameters first."""
    involved = {name for conflict in menu.conflicts for name in conflict.constraints}
    terms = terms_of(study, [name for name in study.constraints if name in involved])
    free = [term for term in terms if term not in menu.pinned]
    return tuple(sorted(free, key=lambda term: term.kind == "limit")[:MOST_TERMS])


def grant_span(study: Study, menu: Menu, term: Term) -> tuple[Fraction, Fraction]:
    """From the term's present value to where it is enough alone, or else as far as it sensibly goes."""
    before = present(study, term)
    asked = [
        (len(option.concessions), each.smallest)
        for option in menu.options
        for each in option.concessions
        if each.term == term and each.smallest is not None and (option.resolves or term.kind == "limit")
    ]
    low, high = reach(study, term)
    if asked and min(asked)[0] == 1:
        return before, min(asked)[1]
    if asked and term.kind != "limit":
        return before, high if asked[0][1] > before else low
    if asked:
        return before, min(max(2 * asked[0][1] - before, low), high)
    return before, max((low, high), key=lambda end: abs(end - before)) if term.kind != "limit" else 2 * before or high


def trade_off(
    study: Study, menu: Menu, term: Term, value: Fraction, *, time_limit: float = 10.0, watch: Watch | None = None
) -> TradeOff:
    """Each reply's option is verified and has the menu's margin, so that it can be adopted as it is."""
    effort = Effort(time_limit, watch)
    bare = _trade_off(study, menu, term, value, effort)
    replies = [
        replace(reply, option=reply.option and with_margin(study, reply.option, menu.margin, menu.conflicts, effort))
        for reply in bare.replies
    ]
    return replace(bare, replies=tuple(replies))


def curve(
    study: Study, menu: Menu, term: Term, *, time_limit: float = 20.0, watch: Watch | None = None
) -> Iterator[TradeOff]:
    """Trade-offs across the grant's span: its ends first, then ever finer."""
    effort = Effort(time_limit, watch)
    first, last = grant_span(study, menu, term)
    slack = abs(last - first) / CURVE_STEPS / 10
    for step in sorted(range(CURVE_STEPS + 1), key=lambda step: Fraction(step, CURVE_STEPS).denominator):
        value = first + (last - first) * Fraction(step, CURVE_STEPS)
        if 0 < step < CURVE_STEPS:
            value = simplest_between(value - slack, value + slack)
        if not effort.spent:
            yield _trade_off(study, menu, term, value, effort.part(1 / 2))


def _trade_off(study: Study, menu: Menu, term: Term, value: Fraction, effort: Effort) -> TradeOff:
    grant = replace(concession(study, term, value), granted=True)
    granted, names = apply_changes(study, [Change(term, value)]), provable(study)

    def option(concessions: Sequence[Concession], design: Design) -> MenuOption:
        moved = [each for each in concessions if each.smallest != each.before]
        made = make_option(study, "joint" if moved[1:] else "custom", moved, design, range(len(menu.explanations)))
        return replace(made, id=f"trade-off:{made.id}")

    if (design := decide(granted, effort.seconds(), constraints=names, watch=effort.watch).design) is not None:
        return TradeOff(grant, option([grant], design))
    replies = []
    for other in tradable_terms(study, menu):
        if other != term:
            start = next((o.smallest.design for o in menu.options if o.smallest and o.id == other.key), None)
            boundary = least_change(granted, other, names, effort, reach(study, other), start)
            needed = concession(study, other, boundary.value, boundary.short)
            joint = None if boundary.design is None else option([grant, needed], boundary.design)
            replies.append(TradeOffReply(other, boundary.verdict, joint))
    return TradeOff(grant, None, tuple(replies))
