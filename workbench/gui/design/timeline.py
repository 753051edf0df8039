"""Every step and decision, each in a plain sentence."""

from __future__ import annotations

from datetime import datetime

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget

from workbench.gui import kit
from workbench.gui.cell_table import PADDING, ROW_HEIGHT, CellTable, TableCell
from workbench.gui.session import Session, selection_of
from workbench.ledger.entries import EVIDENCE
from workbench.workspace.snapshot import Moment

NUMBER, KIND, SENTENCE, TIME = range(4)
_ICONS = {
    "propose": "pointer",
    "review": "search",
    "lock": "lock",
    "integrate": "graph",
    "negotiate": "scales",
    "decision": "signature",
    "study": "edit",
    "plan": "graph",
    "stop": "pause",
}
_KINDS = {"assert": "Check", "review": "Assess"}
_SEVERITY = ("neutral", "info", "pass", "lock", "warn", "fail")


class Timeline(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = _Moments(session)
        hint = "Each step and decision is listed here, and kept in the audit file."
        self.addWidget(kit.EmptyState("clock", "No steps yet", hint))
        self.addWidget(self.table)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        snapshot = self._session.snapshot
        self.setCurrentIndex(1 if snapshot and snapshot.timeline else 0)
        self.table.show_moments(snapshot.timeline if snapshot else ())


class _Moments(CellTable):
    def __init__(self, session: Session) -> None:
        super().__init__("Timeline", ["Step", "Kind", "What happened", "Time"], stretch=SENTENCE)
        self._session = session
        self._moments: tuple[Moment, ...] = ()
        self.horizontalHeader().hide()
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerItem)
        for column, width in ((NUMBER, 42), (KIND, 102), (TIME, 100)):
            self.setColumnWidth(column, width)
        self.picked.connect(self._select)
        self.verticalScrollBar().actionTriggered.connect(self._wrap_visible)

    def cells(self, row: int) -> tuple[TableCell, ...]:
        moment = self._moments[row]
        tone = max((event.tone for event in moment.events), key=_SEVERITY.index, default="neutral")
        wash = "warn" if moment.kind == "decision" else None
        when = datetime.fromisoformat(moment.at).astimezone()
        clock = f"{when:%H:%M:%S}" if when.date() == datetime.now().date() else f"{when:%Y-%m-%d}"
        return (
            TableCell(str(moment.step or ""), "muted", wash=wash, right=True),
            TableCell(
                _KINDS.get(moment.kind, moment.kind.replace("_", "-").capitalize()),
                tone,
                _ICONS.get(moment.kind, kit.TONE_ICONS[tone]),
                wash=wash,
            ),
            TableCell(self._sentence(moment), wash=wash, wrap=True),
            TableCell(clock, "muted", tip=f"{when:%Y-%m-%d %H:%M:%S %Z}", wash=wash, right=True),
        )

    def _sentence(self, moment: Moment) -> str:
        snapshot = self._session.snapshot
        if snapshot and moment.decision:
            return snapshot.decisions[moment.decision - 1].told(snapshot.study.labelled)
        ours = moment.step or moment.kind == EVIDENCE
        return snapshot.study.labelled(moment.sentence) if snapshot and ours else moment.sentence

    def show_moments(self, moments: tuple[Moment, ...]) -> None:
        if moments is not self._moments:
            self._moments = moments
            self.rows.set_names(tuple(map(str, range(len(moments)))))
            self._show_latest()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_latest()

    def _show_latest(self) -> None:
        self._wrap(len(self._moments) - self.height() // ROW_HEIGHT - 2)
        self.updateGeometries()
        self.scrollToBottom()
        self._start_at_a_row()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._start_at_a_row()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._start_at_a_row()

    def _start_at_a_row(self) -> None:
        """At the end of the list, Qt would line up the last row and cut the first."""
        self.verticalHeader().setOffsetToSectionPosition(self.verticalScrollBar().value())
        self.viewport().update()

    def _wrap_visible(self) -> None:
        self._wrap(self.verticalScrollBar().sliderPosition())

    def _wrap(self, first: int) -> None:
        """Give long sentences their height, a screenful at a time, since a run may have thousands."""
        area = QRect(0, 0, self.columnWidth(SENTENCE) - 2 * PADDING, 0)
        for row in range(max(0, first), min(len(self._moments), first + self.height() // ROW_HEIGHT + 2)):
            needed = self.fontMetrics().boundingRect(area, Qt.TextFlag.TextWordWrap, self.rows.cell(row, SENTENCE).text)
            self.setRowHeight(row, max(ROW_HEIGHT, needed.height() + 8))

    def _select(self, row: str) -> None:
        moment, snapshot = self._moments[int(row)], self._session.snapshot
        names = [*(name for event in moment.events for name in event.names), moment.task]
        if snapshot:
            self._session.select(next(filter(None, (selection_of(snapshot, name) for name in names)), None))
