"""Conflicts, menus and decisions, for the people who own the requirements."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from workbench.ledger.times import show_time
from workbench.negotiation.menu import Explanation, Menu
from workbench.negotiation.wording import conflict_words, gap_words, leading_conflict, owner_of, title_of
from workbench.reports.document import Block, Subheading, Table, Text, callout, facts, row, table
from workbench.reports.ways_out import are_alike, ways_out
from workbench.study.model import Study
from workbench.wording import listed
from workbench.workspace.decisions.decision import Decision
from workbench.workspace.review.effects import DecisionDifference, Effect
from workbench.workspace.snapshot import Snapshot

_TITLES = {
    "relax": "Relaxation",
    "hand_over": "Hand-over",
    "withdraw": "Withdrawal",
    "confirm": "Confirmation",
    "expire": "Expiry",
}
_NO_OWNER = "No owner named"
_FATAL = "Fatal: never waived"


def owners_of(study: Study, menu: Menu) -> tuple[str, ...]:
    """Those whose requirements conflict, then those who could give way."""
    required = (owner_of(study, name) for conflict in menu.conflicts for name in conflict.constraints)
    asked = (given.owner for option in menu.options for given in option.concessions)
    return tuple(filter(None, dict.fromkeys((*required, *asked))))


def requests(study: Study, menu: Menu) -> Iterator[Block]:
    """What each owner is asked."""
    if not (owners := owners_of(study, menu)):
        return
    yield Text(
        "Each owner is asked to say which of the ways out in their name they can accept, and at what value. "
        "One with several owners needs all of them. Nothing changes until a person records a decision."
    )
    names = dict.fromkeys(name for conflict in menu.conflicts for name in conflict.constraints)
    owned = {study.label(name, "constraints"): owner_of(study, name) for name in names}
    rows = []
    for owner in (*owners, ""):
        theirs = listed((label for label, its in owned.items() if its == owner), 20)
        asked = [str(n) for n, each in enumerate(menu.options, 1) if any(c.owner == owner for c in each.concessions)]
        if theirs or asked:
            cells = (Text(words) if words else Text("None", "muted") for words in (theirs, listed(asked, 40)))
            rows.append(row(Text(owner or _NO_OWNER, "strong"), *cells))
    yield table({"Owner": 25, "Their requirements in conflict": 50, "Ways out to consider": 25}, rows)


def conflicts(study: Study, menu: Menu) -> Iterator[Block]:
    """Each requirement is quoted once, however many conflicts it is in."""
    several = bool(menu.explanations[1:])
    for number, explanation in enumerate(menu.explanations, 1):
        if several:
            yield Subheading(f"Conflict {number}: {study.labelled(explanation.headline, 'constraints')}")
        if several and explanation.gap:
            yield Text(gap_words(study, explanation))
        if explanation.notes:
            yield Text(study.labelled(" ".join(explanation.notes)), "muted")
    if several:
        yield Subheading("The requirements")
    quoted = {own.name: own for each in menu.explanations for own in each.requirements}
    rows = (
        row(
            [Text(study.label(name, "constraints"), "strong"), Text(_FATAL * (own.severity == "fatal"), "muted")],
            owner_of(study, name),
            [Text(own.text), Text(own.assertion, "code")],
            listed((str(n) for n, each in enumerate(menu.conflicts, 1) if several and name in each.constraints), 12),
            "" if several else _demand_words(menu.explanations[0], name),
        )
        for name, own in quoted.items()
    )
    if quoted:
        yield table({"Requirement": 24, "Owner": 17, "In their words": 42, "In conflicts": 17, "Demands": 21}, rows)


def _demand_words(explanation: Explanation, constraint: str) -> str:
    """Its side of the gap."""
    demands = (explanation.gap.first, explanation.gap.second) if explanation.gap else ()
    own = (each for each in demands if constraint in each.constraints)
    return next((f"together, {each.words}" if each.constraints[1:] else each.words for each in own), "")


def decision_title(decision: Decision) -> str:
    target = f" of decision {decision.target}" if decision.target else ""
    return f"Decision {decision.number}: {_TITLES[decision.action].lower()}{target}"


def before_and_after(differences: Iterable[DecisionDifference]) -> Table:
    rows = (row(Text(each.subject, "strong"), each.before, each.after) for each in differences)
    return table({"What changed": 43, "Before": 33, "After": 24}, rows)


def decided(effect: Effect, now: Snapshot) -> Iterator[Block]:
    decision = effect.decision
    standings = dict.fromkeys(each.standing for each in now.overrides if each.decision == decision.number)
    yield facts(
        ("Decided", (Text(effect.before.study.labelled(each.description), "strong") for each in decision.amendments)),
        ("By", f"{decision.by}, {show_time(decision.at)}"),
        ("Handed to", decision.to),
        ("Approved by", listed(tuple(decision.approvals), 20)),
        ("Expires", show_time(decision.expires) if decision.expires else ""),
        ("Standing now", ", ".join(standings).capitalize()),
    )
    yield callout("info", Text("Reason", "strong"), Text(decision.reason))
    yield before_and_after(effect.differences)


def offered(effect: Effect, printed: Iterable[tuple[str, Menu]]) -> Iterator[Block]:
    """The decision's menu and its choice. `printed` says where the report holds each menu already."""
    study, menu, chosen = effect.before.study, effect.decision.menu, effect.chosen
    if menu is None:
        return
    if place := next((place for place, other in printed if are_alike(menu, other)), ""):
        yield Text(f"It was taken from the menu under {place}. {choice_words(effect)}")
        return
    yield Subheading(f"The menu for decision {effect.decision.number}")
    if menu.explanations:
        together = conflict_words(study, [each.constraints for each in menu.conflicts])
        yield Text(f"{together} {gap_words(study, menu.explanations[leading_conflict(study, menu)])}".strip())
    yield from ways_out(study, menu, effect)
    if chosen is None:
        yield Text(choice_words(effect), "muted")


def choice_words(effect: Effect) -> str:
    if chosen := effect.chosen:
        return f"{effect.fate(chosen)}: {title_of(effect.before.study, chosen)}."
    return "None was taken as offered: the decision names its own changes."
