"""What the presentation says at each stop: few words, since it is read from across a room."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.gui.design.statuses import constraint_badge, value_text
from workbench.gui.design.verdict import headline_of
from workbench.gui.theme import Tone
from workbench.negotiation.menu import Menu
from workbench.negotiation.wording import gap_words, leading_conflict, moves_of, owner_of, size_words, what_it_takes
from workbench.reports.document import Block, ReportRow, Table, Text, row, table
from workbench.reports.negotiating import before_and_after, choice_words, decision_title
from workbench.reports.renderer import Plot
from workbench.study.model import Study
from workbench.wording import counted, listed
from workbench.workspace.review.effects import CONFLICTS, Effect
from workbench.workspace.review.recording import Recording
from workbench.workspace.snapshot import Snapshot

_MOST_VARIABLES = 5


@dataclass(frozen=True, slots=True)
class Slide:
    tone: Tone
    headline: str
    sentence: str
    blocks: tuple[Block, ...]
    plot: Plot


def slide_at(recording: Recording, place: int) -> Slide:
    stop, snapshot = recording.stops[place], recording.shown(place)
    study, analysis = snapshot.study, snapshot.analysis
    effect = next((each for each in recording.effects if each.decision.number == stop.decision), None)
    if effect and stop.kind == "decision":
        changed = before_and_after(each for each in effect.differences if each.subject != CONFLICTS)
        plot = Plot(effect.after, effect.design)
        made = effect.decision
        # The table says what a relaxation changed.
        sentence = f"{made.by}: “{made.reason}”" if made.action == "relax" else stop.sentence
        return Slide("info", decision_title(made), sentence, (changed,), plot)
    if (menu := snapshot.menu) and stop.kind in ("options", "menu"):
        count = counted(len(menu.options), "way out", "ways out")
        headline = f"{count} for decision {stop.decision}" if effect else count
        sentence = choice_words(effect) if effect else "A person must choose what gives."
        return Slide("info", headline, sentence, (brief_menu(study, menu, effect),), Plot(snapshot))
    reached = stop.kind == "verdict" or (stop.kind == "step" and snapshot.run.outcome == "paradox")
    if reached and analysis and analysis.verdict == "paradox" and analysis.conflicts:
        return _conflict(snapshot, recording.menu_at(place), analysis.conflicts)
    tables = (
        table({"Variable": 47, "Value": 30, "Lock": 23}, _variables(snapshot)),
        table({"Constraint": 47, "Margin": 30, "Status": 23}, _constraints(snapshot)),
    )
    verdict = headline_of(snapshot)
    return Slide(verdict.tone, verdict.text, stop.sentence, tuple(each for each in tables if each.rows), Plot(snapshot))


def _conflict(snapshot: Snapshot, menu: Menu | None, conflicts: Sequence[tuple[str, ...]]) -> Slide:
    """What it takes, then the gap, then who owns each side: each is said once."""
    study, widest, gap = snapshot.study, 0, ""
    if menu and menu.explanations:
        conflicts, widest = [each.constraints for each in menu.conflicts], leading_conflict(study, menu)
        gap = gap_words(study, menu.explanations[widest])
    sentence = gap or "No design within the variables' ranges meets these requirements together."
    if several := bool(conflicts[1:]):
        sentence = f"Conflict {widest + 1} of {len(conflicts):,}: {sentence}"
    rows = (
        row(
            [
                Text(study.label(name, "constraints"), "strong"),
                Text("" if several else study.constraints[name].text, "muted"),
            ],
            owner_of(study, name),
            listed(str(n) for n, each in enumerate(conflicts, 1) if several and name in each),
            tone="fail" if several and name in conflicts[widest] else None,
        )
        for name in dict.fromkeys(name for each in (conflicts[widest], *conflicts) for name in each)
    )
    owners = table({"Requirement": 46 if several else 70, "Owner": 30, "In conflicts": 24}, rows)
    plot = Plot(replace(snapshot, menu=menu), conflict=conflicts[widest])
    return Slide("fail", study.labelled(what_it_takes(study, menu)), sentence, (owners,), plot)


def brief_menu(study: Study, menu: Menu, effect: Effect | None) -> Table:
    return table({"Way out": 50, "To": 29, "Size": 21}, _options(study, menu, effect))


def _options(study: Study, menu: Menu, effect: Effect | None) -> Iterator[ReportRow]:
    chosen = effect.chosen if effect else None
    # The chosen option comes first, since a long menu is cut short.
    for option in sorted(menu.options, key=lambda option: option is not chosen):
        given, titles, owners = moves_of(study, option)
        remarks = [listed(dict.fromkeys(filter(None, owners)))]
        remarks += ["Not enough alone"] * bool(option.concessions and not option.resolves)
        remarks += [effect.fate(option)] if effect and option is chosen else []
        for line, title in enumerate(titles):
            term, goes_on = given[line] if given else None, bool(titles[line + 1 :])
            yield row(
                Text(title, "strong"),
                term.show(term.recommended) if term and term.recommended is not None else "",
                size_words(study, term) if term else "",
                tone="info" if option is chosen else None,
                note=() if goes_on else [Text(" · ".join(filter(None, remarks)), "muted")],
                goes_on=goes_on,
            )


def _variables(snapshot: Snapshot) -> Iterator[ReportRow]:
    latest = {name for moment in snapshot.timeline[-1:] for event in moment.events for name in event.names}
    names = sorted(snapshot.study.variables, key=lambda name: name not in latest)
    for name in names[: _MOST_VARIABLES - 1] if names[_MOST_VARIABLES:] else names:
        lock = Text("Locked" * snapshot.is_locked(name), "badge", "lock")
        yield row(snapshot.study.label(name), value_text(snapshot, name), lock)
    if names[_MOST_VARIABLES:]:
        yield row(Text(f"and {len(names) - _MOST_VARIABLES + 1:,} more", "muted"), "", "")


def _constraints(snapshot: Snapshot) -> Iterator[ReportRow]:
    badges = {name: constraint_badge(snapshot, name) for name in snapshot.study.constraints}
    for name in sorted(badges, key=lambda name: badges[name].tone not in ("fail", "warn")):
        finding = snapshot.run.findings.get(name)
        margin = finding.sides.margin_words if finding and finding.sides else "–"
        yield row(
            snapshot.study.label(name, "constraints"), margin, Text(badges[name].word, "badge", badges[name].tone)
        )
