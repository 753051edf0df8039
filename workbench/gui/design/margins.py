"""The constraints, each with its status and the room that the design leaves it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from workbench.gui.cell_table import TableCell
from workbench.gui.design.entries import EntryTable
from workbench.gui.design.statuses import IN_WORDS, about, constraint_badge, worst_constraint
from workbench.gui.session import Session
from workbench.study.findings import ConstraintFinding
from workbench.study.model import NOMINAL
from workbench.wording import share_words
from workbench.workspace.snapshot import Snapshot

NAME, STATUS, MARGIN = range(3)


class MarginsTable(EntryTable):
    sections = ("constraints", "unchecked")

    def __init__(self, session: Session) -> None:
        super().__init__(session, "constraint", "Constraints", {"Status": (84, 100), "Margin": (142, 176)})
        self.refresh()

    def names(self, snapshot: Snapshot) -> tuple[str, ...]:
        conflicts_first = sorted(snapshot.study.constraints, key=lambda n: snapshot.constraint_status(n) != "conflict")
        return (*conflicts_first, *snapshot.study.unchecked)

    def describe(self, snapshot: Snapshot, name: str) -> tuple[TableCell, ...]:
        if name not in snapshot.study.constraints:
            words = snapshot.study.unchecked[name].text
            return (
                TableCell(snapshot.study.label(name, "unchecked"), tip=f"{name}\n{words}"),
                TableCell(IN_WORDS.word, "muted", IN_WORDS.icon, tip=IN_WORDS.meaning),
                TableCell(words, "muted"),
            )
        constraint, badge = snapshot.study.constraints[name], constraint_badge(snapshot, name)
        wash = "fail" if snapshot.constraint_status(name) == "conflict" else None
        note = "by RSS" if constraint.stack == "rss" else ""
        tip = about(snapshot, "constraints", name, constraint.text, f"{constraint.assertion}{note and ', '}{note}")
        finding = snapshot.run.findings.get(name)
        return (
            TableCell(
                snapshot.study.label(name, "constraints"),
                "muted" if constraint.waived else "text",
                tip=tip,
                wash=wash,
                note=note,
            ),
            TableCell(badge.word, badge.tone, badge.icon, tip=badge.meaning, wash=wash),
            _margin(finding, wash is not None),
        )

    def representative(self, snapshot: Snapshot, members: Sequence[str]) -> str:
        checked = [name for name in members if name in snapshot.study.constraints]
        return worst_constraint(snapshot, checked) if checked else members[0]

    def summarise(self, snapshot: Snapshot, members: Sequence[str]) -> tuple[TableCell, ...]:
        worst = self.representative(snapshot, members)
        name, status, margin = self.describe(snapshot, worst)
        words = Counter(constraint_badge(snapshot, n).word for n in members if n in snapshot.study.constraints)
        tally = ", ".join(f"{word}: {count:,}" for word, count in words.items())
        some = len(words) > 1 and status.ink in ("fail", "warn")
        count = f"{words[status.text]:,} of {len(members):,}" if some else f"×{len(members):,}"
        return (
            replace(name, tip=f"The worst is {name.tip}", note=f"{count} {name.note}".strip()),
            replace(status, tip=tally),
            replace(margin, tip=f"{worst}: {margin.tip or margin.text}"),
        )


def _margin(finding: ConstraintFinding | None, in_conflict: bool) -> TableCell:
    wash = "fail" if in_conflict else None
    if finding is None or (sides := finding.sides) is None:
        return TableCell(finding.message if finding else "–", "muted", wash=wash)
    ink = "pass" if finding.status == "pass" else "fail" if finding.blocking else "warn"
    case = "" if finding.scenario.case == NOMINAL else f", in the case {finding.scenario.case.replace('_', ' ')}"
    tip = f"{sides.words()}{case}.\nThe margin is {share_words(sides.relative_margin)} of the limit."
    return TableCell(sides.margin_words, ink, tip=tip, wash=wash, margin=sides.relative_margin, right=True)
