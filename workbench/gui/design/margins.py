"""The constraints, each with its status and the room that the design leaves it."""

from __future__ import annotations

from workbench.gui.design.cells import Cell, CellTable
from workbench.gui.design.statuses import IN_WORDS, comparison_text, constraint_badge, margin_text
from workbench.gui.session import Selection, Session
from workbench.study.findings import Finding
from workbench.study.model import NOMINAL

NAME, STATUS, MARGIN = range(3)


class MarginsTable(CellTable):
    def __init__(self, session: Session) -> None:
        super().__init__("Constraints", ["Constraint", "Status", "Margin"])
        self._session = session
        self.picked.connect(self._select)
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._follow)
        self._refresh()

    def cells(self, row: int) -> tuple[Cell, ...]:
        snapshot, name = self._session.snapshot, self.rows.names[row]
        assert snapshot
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

    def _select(self, name: str) -> None:
        snapshot = self._session.snapshot
        self._session.select(Selection("constraint", name) if snapshot and name in snapshot.study.constraints else None)

    def _refresh(self) -> None:
        names: list[str] = []
        if snapshot := self._session.snapshot:
            names = sorted(snapshot.study.constraints, key=lambda name: snapshot.constraint_status(name) != "conflict")
            names += snapshot.study.unchecked
        self.rows.set_names(tuple(names))
        self.fit_column(STATUS, 84, 100)
        self.fit_column(MARGIN, 142, 176)
        self._follow()

    def _follow(self) -> None:
        selection = self._session.selection
        self.highlight(selection.name if selection and selection.kind == "constraint" else None)


def _margin(finding: Finding | None, in_conflict: bool) -> Cell:
    wash = "fail" if in_conflict else None
    if finding is None or (sides := finding.sides) is None:
        return Cell(finding.message if finding else "–", "muted", wash=wash)
    ink = "pass" if finding.status == "pass" else "fail" if finding.blocking else "warn"
    case = "" if finding.scenario.case == NOMINAL else f", in the case {finding.scenario.case}"
    tip = f"{comparison_text(sides)}{case}.\nThe margin is {sides.relative_margin:+.1%} of the limit."
    return Cell(margin_text(sides), ink, tip=tip, wash=wash, margin=sides.relative_margin, right=True)
