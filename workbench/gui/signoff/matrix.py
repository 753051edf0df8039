"""The traceability matrix: from each requirement's source text to its check, its evidence and its signature."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from workbench.gui import kit
from workbench.gui.cell_table import PADDING, ROW_HEIGHT, CellTable, TableCell
from workbench.gui.session import Selection, Session
from workbench.gui.signoff.monitor import SignOffMonitor
from workbench.gui.signoff.signing import ask_attestation
from workbench.gui.signoff.wording import LOOKS, allow, labelled, requirement_label, sentence, some_of
from workbench.ledger.obligations import Obligation
from workbench.ledger.signing.keys import fingerprint
from workbench.ledger.times import show_time
from workbench.study.model import Constraint, Study
from workbench.workspace.signoff.obligations import Summary

NAME, SOURCE, CHECK, STATE, EVIDENCE, SIGNATURE = range(6)
_PROSE = (SOURCE, CHECK, EVIDENCE)
_MOST_LINES = 4
_MOST_WRAPPED_ROWS = 100


class TraceabilityMatrix(CellTable):
    def __init__(self, monitor: SignOffMonitor) -> None:
        headings = ["Requirement", "Source text", "Check", "State", "Evidence", "Signature"]
        super().__init__("Traceability matrix", headings, stretch=SOURCE)
        self._monitor = monitor

    def cells(self, row: int) -> tuple[TableCell, ...]:
        assert self._monitor.reading
        summary = self._monitor.reading.summary
        study, obligation = summary.snapshot.study, summary.obligations[self.rows.names[row]]
        entry, (tone, icon) = obligation.requirement, LOOKS[obligation.state]
        text = (entry.source.quote if entry.source else "") or entry.text
        evidence = sentence(some_of(study, obligation.reasons)) if obligation.reasons else ""
        evidence = evidence or _summary(study, obligation)
        cells = (
            TableCell(requirement_label(study, entry.name), tip=entry.name),
            TableCell(text or "–", "text" if text else "muted"),
            TableCell(entry.assertion if isinstance(entry, Constraint) else "In words only", "muted"),
            TableCell(obligation.label.capitalize(), "muted" if tone == "neutral" else tone, icon),
            TableCell(evidence, "text" if obligation.fresh else "muted"),
            _signature(obligation, summary),
        )
        return tuple(replace(cell, wrap=True) if self._lines(cell, n) > 1 else cell for n, cell in enumerate(cells))

    def fit(self) -> None:
        self._fit_column(NAME, 100, self.width() // 6)
        self._fit_column(STATE, 100, 170)
        self._fit_column(SIGNATURE, 84, self.width() // 7)
        free = self.viewport().width() - sum(map(self.columnWidth, (NAME, STATE, SIGNATURE)))
        self._fit_column(CHECK, 70, free // 3)
        self._fit_column(EVIDENCE, 90, free // 3)
        # Room that the source text does not need is shared, or on a wide screen a gulf parts it from its check.
        spare = free - self.columnWidth(CHECK) - self.columnWidth(EVIDENCE) - self.width_needed(SOURCE)
        for column in (CHECK, EVIDENCE):
            self.setColumnWidth(column, self.columnWidth(column) + max(spare, 0) // 3)
        self.rows.set_names(self.rows.names)  # What wraps depends on the new widths.
        for row in range(min(len(self.rows.names), _MOST_WRAPPED_ROWS)):
            cells = {column: self.rows.cell(row, column) for column in _PROSE}
            lines = max((self._lines(cell, column) for column, cell in cells.items() if cell.wrap), default=1)
            self.setRowHeight(row, ROW_HEIGHT + (min(lines, _MOST_LINES) - 1) * self.fontMetrics().lineSpacing())

    def _fit_column(self, column: int, least: int, most: int) -> None:
        self.setColumnWidth(column, max(least, min(self.width_needed(column), most)))

    def _lines(self, cell: TableCell, column: int) -> int:
        if column not in _PROSE:
            return 1
        metrics, room = self.fontMetrics(), QRect(0, 0, self.columnWidth(column) - PADDING * 3 // 2, 0)
        needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, cell.text)
        return max(1, round(needed.height() / metrics.lineSpacing()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.fit()


def _summary(study: Study, obligation: Obligation) -> str:
    """An attestation is a person's own words."""
    return obligation.summary if obligation.in_words else study.labelled(obligation.summary, "cases")


def _signature(obligation: Obligation, summary: Summary) -> TableCell:
    if signers := [signature.record.by for signature in summary.signatures if signature.fresh]:
        return TableCell(", ".join(signers), "text", "signature", "pass")
    if obligation.attested_by:
        return TableCell(obligation.attested_by, "text", "person", "muted", tip=f"Attested by {obligation.attested_by}")
    if summary.signatures:
        return TableCell(
            "Stale", "warn", "clock", tip=some_of(summary.snapshot.study, summary.signatures[0].stale_because)
        )
    return TableCell("–", "muted", tip="Not signed off")


class MatrixPage(QWidget):
    def __init__(self, session: Session, monitor: SignOffMonitor) -> None:
        super().__init__()
        self._session, self._monitor = session, monitor
        self._chosen = ""
        self.search = QLineEdit(clearButtonEnabled=True, placeholderText="Filter by name, words or owner")
        self.search.setAccessibleName("Filter requirements")
        self.search.setMaximumWidth(300)
        self.open_only = QCheckBox("Only what is not satisfied")
        self.table = TraceabilityMatrix(monitor)
        self._empty = kit.EmptyState("table", "")
        self._title = kit.ElidedLabel("", "heading")
        self.attest = kit.button("Attest…", self._attest, icon="person", tip="Vouch for it, under your name.")
        self._facts = QGridLayout()
        self._facts.setColumnStretch(1, 1)
        self._facts.setHorizontalSpacing(16)
        self._facts.setVerticalSpacing(4)
        self._details = QWidget()
        self._details.setLayout(
            kit.column(kit.row((self._title, 1), self.attest), self._facts, kit.STRETCH, margins=12)
        )
        self._below = kit.scrolled(self._details)
        tools = kit.row((self.search, 1), self.open_only, kit.STRETCH, spacing=16, margins=(12, 8, 12, 8))
        self.setLayout(kit.column(tools, (self.table, 4), (self._empty, 4), kit.divider(), (self._below, 2), spacing=0))
        self.search.textChanged.connect(self._refresh)
        self.open_only.toggled.connect(self._refresh)
        self.table.picked.connect(self._pick)
        monitor.changed.connect(self._refresh)
        session.selection_changed.connect(self._follow)
        self._follow()

    @property
    def _study(self) -> Study:
        assert self._monitor.reading
        return self._monitor.reading.snapshot.study

    def _refresh(self) -> None:
        every = self._monitor.reading.summary.obligations if self._monitor.reading else {}
        shown = {name: obligation for name, obligation in every.items() if self._wanted(obligation)}
        self.table.rows.set_names(tuple(shown))
        self.table.fit()
        if self._chosen not in shown:
            self._chosen = next((n for n, each in shown.items() if each.state != "satisfied"), next(iter(shown), ""))
        self.table.highlight(self._chosen)
        self.table.setVisible(bool(shown))
        self._below.setVisible(bool(shown))
        self._empty.setVisible(not shown)
        if every:
            self._empty.set("No requirement matches", "Clear the filter to see them all.")
        elif self._monitor.reading:
            self._empty.set("The study has no requirements", "Add them in Author mode.")
        if shown:
            self._describe(shown[self._chosen])

    def _wanted(self, obligation: Obligation) -> bool:
        entry = obligation.requirement
        label, quote = requirement_label(self._study, entry.name), entry.source.quote if entry.source else ""
        words = f"{label} {entry.name} {entry.text} {entry.owner} {quote}".casefold()
        hidden = self.open_only.isChecked() and obligation.state == "satisfied"
        return not hidden and self.search.text().strip().casefold() in words

    def _describe(self, obligation: Obligation) -> None:
        entry, record = obligation.requirement, obligation.record
        self._title.setText(requirement_label(self._study, entry.name))
        self.attest.setVisible(obligation.in_words and not self._session.read_only)
        allow(self.attest, self._monitor.reading.objection() if self._monitor.reading else "")
        source = entry.source
        recorded = ""
        if record:
            signed = f", signed with the key {fingerprint(record.key)}" if record.key else ""
            recorded = f"Record {record.number}, {show_time(record.time)}{', by ' * bool(record.by)}{record.by}{signed}"
        facts = {
            f"Why {obligation.state}": "\n".join(
                sentence(labelled(self._study, each)) for each in obligation.reasons[:20]
            ),
            "Requirement": entry.text,
            "Source": " ".join(filter(None, [source.quote and f"“{source.quote}”", source.document])) if source else "",
            "Check": entry.assertion if isinstance(entry, Constraint) else f"In words only. {entry.reason}",
            "Comes after": ", ".join(requirement_label(self._study, name) for name in entry.after),
            "Evidence" if obligation.fresh else "Earlier evidence": "\n".join(
                filter(None, [_summary(self._study, obligation), recorded])
            ),
            "Severity": entry.severity.capitalize() + (f", owned by {entry.owner}" if entry.owner else ""),
        }
        kit.clear(self._facts)
        for row, (caption, text) in enumerate((caption, text) for caption, text in facts.items() if text):
            value = kit.label(text, wrap=True)
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._facts.addWidget(kit.label(caption, "muted"), row, 0, Qt.AlignmentFlag.AlignTop)
            self._facts.addWidget(value, row, 1)

    def _pick(self, name: str) -> None:
        self._chosen = name
        snapshot = self._session.snapshot
        self._session.select(Selection("constraint", name) if snapshot and name in snapshot.study.constraints else None)
        self._refresh()

    def _follow(self) -> None:
        selection = self._session.selection
        if selection and selection.kind == "constraint" and selection.name != self._chosen:
            self._chosen = selection.name
            self._refresh()

    def _attest(self) -> None:
        if reading := self._monitor.reading:
            ask_attestation(self, self._session, reading, reading.summary.obligations[self._chosen])
