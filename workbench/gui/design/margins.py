"""The constraints, each with its status and the room that the design leaves it."""

from __future__ import annotations

from workbench.gui.design.cells import Cell
from workbench.gui.design.entries import EntryTable
from workbench.gui.design.statuses import IN_WORDS, comparison_text, constraint_badge, margin_text
from workbench.gui.session import Session
from workbench.study.findings import Finding
from workbench.study.model import NOMINAL
from workbench.workspace.snapshot import Snapshot

NAME, STATUS, MARGIN = range(3)


class MarginsTable(EntryTable):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "constraint", "Constraints", {"Status": (84, 100), "Margin": (142, 176)})
        self.refresh()

    def names(self, snapshot: Snapshot) -> tuple[str, ...]:
        conflicts_first = sorted(snapshot.study.constraints, key=lambda n: snapshot.constraint_status(n) != "conflict")
        return (*conflicts_first, *snapshot.study.unchecked)

    def describe(self, snapshot: Snapshot, name: str) -> tuple[Cell, ...]:
        if name not in snapshot.study.constraints:
            words = snapshot.study.unchecked[name].text
            return (
                Cell(name, tip=words),
                Cell(IN_WORDS.word, "muted", IN_WORDS.icon, tip=IN_WORDS.meaning),
                Cell(words, "muted"),
            )
        constraint, badge = snapshot.study.constraints[name], constraint_badge(snapshot, name)
        wash = "fail" if snapshot.constraint_status(name) == "conflict" else None
        about = "\n".join(filter(None, [name, constraint.text, constraint.assertion]))
        finding = snapshot.run.findings.get(name)
        return (
            Cell(name, "muted" if constraint.waived else "text", tip=about, wash=wash),
            Cell(badge.word, badge.tone, badge.icon, tip=badge.meaning, wash=wash),
            _margin(finding, wash is not None),
        )


def _margin(finding: Finding | None, in_conflict: bool) -> Cell:
    wash = "fail" if in_conflict else None
    if finding is None or (sides := finding.sides) is None:
        return Cell(finding.message if finding else "–", "muted", wash=wash)
    ink = "pass" if finding.status == "pass" else "fail" if finding.blocking else "warn"
    case = "" if finding.scenario.case == NOMINAL else f", in the case {finding.scenario.case}"
    tip = f"{comparison_text(sides)}{case}.\nThe margin is {sides.relative_margin:+.1%} of the limit."
    return Cell(margin_text(sides), ink, tip=tip, wash=wash, margin=sides.relative_margin, right=True)
