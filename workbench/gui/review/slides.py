"""What the presentation says beside the plot at each stop: few words, since it is read from across a room."""

from __future__ import annotations

from collections.abc import Iterator

from workbench.gui.design.statuses import constraint_badge, value_text
from workbench.negotiation.menu import Menu
from workbench.negotiation.wording import change_words
from workbench.reports.document import Block, Row, Table, Text, row, table
from workbench.reports.negotiating import before_and_after
from workbench.workspace.effects import CONFLICTS, Effect
from workbench.workspace.recording import Stop
from workbench.workspace.snapshot import Snapshot

_MOST_VARIABLES = 5


def fate_of(effect: Effect) -> str:
    return f"{effect.fate(effect.chosen)}: {effect.chosen.title}." if effect.chosen else "None was taken as offered."


def slide_blocks(stop: Stop, snapshot: Snapshot, effect: Effect | None) -> list[Block]:
    if effect and stop.kind == "decision":
        return [before_and_after(each for each in effect.differences if each.subject != CONFLICTS)]
    if snapshot.menu and stop.kind in ("options", "menu"):
        return [brief_menu(snapshot.menu, effect)]
    blocks = (
        table({"Variable": 47, "Value": 30, "Lock": 23}, _variables(snapshot)),
        table({"Constraint": 47, "Margin": 30, "Status": 23}, _constraints(snapshot)),
    )
    return [block for block in blocks if block.rows]


def brief_menu(menu: Menu, effect: Effect | None) -> Table:
    return table({"Option": 75, "Choice": 25}, _options(menu, effect))


def _options(menu: Menu, effect: Effect | None) -> Iterator[Row]:
    chosen = effect.chosen if effect else None
    # The chosen option comes first, since a long menu is cut short.
    for option in sorted(menu.options, key=lambda option: option is not chosen):
        several = bool(option.concessions[1:])
        words = (given.label if several else change_words(given) for given in option.concessions)
        changes = Text(", ".join(words), "muted")
        fate = Text(effect.fate(option) if effect else "", "strong" if option is chosen else "muted")
        yield row([Text(option.title, "strong"), changes], fate, tone="info" if option is chosen else None)


def _variables(snapshot: Snapshot) -> Iterator[Row]:
    latest = {name for moment in snapshot.timeline[-1:] for event in moment.events for name in event.names}
    names = sorted(snapshot.study.variables, key=lambda name: name not in latest)
    for name in names[: _MOST_VARIABLES - 1] if names[_MOST_VARIABLES:] else names:
        yield row(name, value_text(snapshot, name), Text("Locked" * snapshot.is_locked(name), "badge", "lock"))
    if names[_MOST_VARIABLES:]:
        yield row(Text(f"and {len(names) - _MOST_VARIABLES + 1:,} more", "muted"), "", "")


def _constraints(snapshot: Snapshot) -> Iterator[Row]:
    badges = {name: constraint_badge(snapshot, name) for name in snapshot.study.constraints}
    for name in sorted(badges, key=lambda name: badges[name].tone not in ("fail", "warn")):
        finding = snapshot.run.findings.get(name)
        margin = finding.sides.margin_words if finding and finding.sides else "–"
        yield row(name, margin, Text(badges[name].word, "badge", badges[name].tone))
