"""Conflicts, menus and decisions, for the people who own the requirements."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from workbench.ledger.times import show_time
from workbench.negotiation.menu import Menu, Option
from workbench.negotiation.wording import change_words, clears_words, cost_words, design_words
from workbench.reports.document import Block, Row, Subheading, Table, Text, callout, facts, row, table
from workbench.study.model import Study
from workbench.wording import counted, listed
from workbench.workspace.decisions import Decision
from workbench.workspace.effects import Difference, Effect
from workbench.workspace.snapshot import Snapshot

_TITLES = {
    "relax": "Relaxation",
    "hand_over": "Hand-over",
    "withdraw": "Withdrawal",
    "confirm": "Confirmation",
    "expire": "Expiry",
}
_NO_OWNER = "No owner named"


def owners_of(menu: Menu) -> tuple[str, ...]:
    """Those whose requirements conflict, then those who could give way."""
    required = (each.owner for explanation in menu.explanations for each in explanation.requirements)
    asked = (given.owner for option in menu.options for given in option.concessions)
    return tuple(filter(None, dict.fromkeys((*required, *asked))))


def requests(menu: Menu) -> Iterator[Block]:
    """What each owner is asked."""
    yield Text(
        "Each owner is asked to say which of the options in their name they can accept, and at what value. "
        "An option with several owners needs all of them. Nothing changes until a person records a decision."
    )
    requirements = dict.fromkeys(each for explanation in menu.explanations for each in explanation.requirements)
    rows = []
    for owner in (*owners_of(menu), ""):
        theirs = [each.name for each in requirements if each.owner == owner]
        options = [
            Text(f"Option {number}: {option.title}")
            for number, option in enumerate(menu.options, 1)
            if any(given.owner == owner for given in option.concessions)
        ]
        if theirs or options:
            nothing = [Text("Nothing: no option asks them to give way.", "muted")]
            names = [*map(Text, theirs)] or [Text("None", "muted")]
            rows.append(row(Text(owner or _NO_OWNER, "strong"), names, options or nothing))
    yield table({"Owner": 20, "Their requirements in conflict": 30, "What they are asked to consider": 50}, rows)


def conflicts(menu: Menu) -> Iterator[Block]:
    for number, explanation in enumerate(menu.explanations, 1):
        yield Subheading(f"Conflict {number}: {explanation.headline}")
        if explanation.gap:
            yield Text(explanation.gap.sentence)
        yield table(
            {"Requirement": 26, "What it demands": 54, "Owner": 20},
            (
                row(
                    Text(each.name, "strong"),
                    [Text(each.text), Text(each.assertion, "code")],
                    [Text(each.owner), Text("Fatal: never waived" * (each.severity == "fatal"), "muted")],
                )
                for each in explanation.requirements
            ),
        )
        if explanation.notes:
            yield Text(" ".join(explanation.notes), "muted")


def ways_out(study: Study, menu: Menu) -> Iterator[Block]:
    yield Text(
        "Each option gives the smallest change that is enough, and a recommended value with a margin of "
        f"{float(100 * menu.margin):g} %. Each design shown passed every blocking constraint with the change made."
    )
    yield options(study, menu)
    remarks = [*menu.notes, *([] if menu.complete or menu.notes else ["There may be other conflicts or options."])]
    if remarks:
        yield Text(" ".join(remarks), "muted")


def options(study: Study, menu: Menu, effect: Effect | None = None) -> Table:
    """With the `effect` of a decision, each option is marked as chosen or not."""
    rows = (_option(study, menu, option, number, effect) for number, option in enumerate(menu.options, 1))
    return table({"No.": 6, "Option": 45, "Owner": 18, "Result": 32, "Choice": 14}, rows)


def _option(study: Study, menu: Menu, option: Option, number: int, effect: Effect | None) -> Row:
    about = [Text(option.title, "strong")]
    for given in option.concessions:
        words = change_words(given)
        about += [Text(f"{given.label}: {words}" if words and option.concessions[1:] else words)]
        about += [Text(given.consequence, "muted")]
    result = [Text("No design")]
    if option.kind != "hand_over":
        result = [Text(clears_words(menu, option), tone="pass" if option.resolves else "warn")]
    if reached := option.recommended:
        result.append(Text(design_words(study, reached.design, 4).replace(", ", "\n"), "muted"))
        result.append(Text(f"Cost: {cost_words(study, reached.cost)}" if study.cost else ""))
    chosen = effect is not None and effect.chosen is option
    return row(
        Text(str(number), "muted"),
        [*about, Text(option.note, "muted")],
        map(Text, dict.fromkeys(given.owner for given in option.concessions)),
        result,
        Text(effect.fate(option) if effect else "", "strong" if chosen else "muted", "info" if chosen else None),
        tone="info" if chosen else None,
    )


def decision_title(decision: Decision) -> str:
    target = f" of decision {decision.target}" if decision.target else ""
    return f"Decision {decision.number}: {_TITLES[decision.action].lower()}{target}"


def before_and_after(differences: Iterable[Difference]) -> Table:
    rows = (row(Text(each.subject, "strong"), each.before, each.after) for each in differences)
    return table({"What changed": 43, "Before": 33, "After": 24}, rows)


def decided(effect: Effect, now: Snapshot) -> Iterator[Block]:
    decision = effect.decision
    standings = dict.fromkeys(each.standing for each in now.overrides if each.decision == decision.number)
    yield facts(
        ("Decided", (Text(amendment.description, "strong") for amendment in decision.amendments)),
        ("By", f"{decision.by}, {show_time(decision.at)}"),
        ("Handed to", decision.to),
        ("Approved by", listed(tuple(decision.approvals), 20)),
        ("Expires", show_time(decision.expires) if decision.expires else ""),
        ("Standing now", ", ".join(standings).capitalize()),
    )
    yield callout("info", Text("Reason", "strong"), Text(decision.reason))
    yield before_and_after(effect.differences)


def offered(effect: Effect) -> Iterator[Block]:
    if menu := effect.decision.menu:
        yield Subheading(f"The menu for decision {effect.decision.number}: {counted(len(menu.options), 'option')}")
        for explanation in menu.explanations:
            yield Text(f"{explanation.headline}. {explanation.gap.sentence if explanation.gap else ''}")
        yield options(effect.before.study, menu, effect)
        if effect.chosen is None:
            yield Text("None of these was taken as offered: the decision names its own changes.", "muted")
