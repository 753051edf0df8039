"""The column that says what a signature covers, who has signed, and where the audit file stands."""

from __future__ import annotations

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from workbench.gui import kit
from workbench.gui.session import Session
from workbench.gui.signoff.monitor import SignOffMonitor, SignOffStatus
from workbench.gui.signoff.wording import design_lines, labelled, sentence, some_of
from workbench.ledger.audit_file.audit import AuditVerification, verify
from workbench.ledger.sign_off import Signature
from workbench.ledger.signing.keys import fingerprint
from workbench.ledger.times import show_time
from workbench.study.model import Study
from workbench.wording import counted

WIDTH = 300


class RecordColumn(QFrame):
    def __init__(self, session: Session, monitor: SignOffMonitor) -> None:
        super().__init__()
        self._session, self._monitor = session, monitor
        self.setProperty("role", "panel")
        self.setFixedWidth(WIDTH)
        self._sections = kit.column(spacing=14)
        self._count = kit.label(role="muted", wrap=True)
        self.head = kit.label(role="mono")
        self.copy = kit.button(
            "Copy hash", self._copy, icon="copy", tip="Keep it elsewhere, to show later that no record was lost."
        )
        self.check = kit.button("Verify", self.verify, icon="shield", tip="Check every hash and signature.")
        buttons = kit.row(self.copy, self.check, kit.STRETCH)
        audit = kit.column(kit.label("Audit file", "section"), self._count, self.head, buttons, spacing=6)
        content = QWidget()
        content.setLayout(kit.column(self._sections, kit.divider(), audit, kit.STRETCH, spacing=14, margins=12))
        self.setLayout(kit.column(kit.scrolled(content), margins=1))
        monitor.changed.connect(self._refresh)

    def verify(self) -> None:
        workspace, reading = self._session.workspace, self._monitor.reading
        if not (workspace and workspace.audit_path and reading and reading.summary.records):
            self._session.notified.emit("Nothing has been recorded for this study yet.", "info")
            return
        path, head = workspace.audit_path, reading.summary.head
        self._session.command("Verifying the audit file", lambda w, job: verify(path, head), self._report)

    def _report(self, found: AuditVerification) -> None:
        intact = f"The audit file is intact: {found.records} records, {found.records - found.unsigned} of them signed."
        self._session.notified.emit(*((intact, "pass") if found.intact else (found.summary, "fail")))

    def _refresh(self) -> None:
        kit.clear(self._sections)
        reading = self._monitor.reading
        records, head = (reading.summary.records, reading.summary.head) if reading else (0, "")
        self._count.setText(f"Its hash, after {counted(records, 'record')}:" if records else "Nothing is recorded yet.")
        self.head.setText(f"{head[:32]}\n{head[32:]}")
        for widget in (self.head, self.copy, self.check):
            widget.setVisible(bool(records))
        if reading:
            self._fill(reading)

    def _fill(self, reading: SignOffStatus) -> None:
        summary, study = reading.summary, reading.snapshot.study
        sections: dict[str, list[QWidget]] = {
            "Signatures": [_card(study, signature) for signature in summary.signatures],
            "Design": [kit.label("\n".join(design_lines(reading)) or "None yet.", wrap=True)],
            "Release": [kit.label(sentence(summary.release), wrap=True)] if summary.governance else [],
            "Stated with a signature": [kit.label(labelled(study, line), wrap=True) for line in summary.caveats],
            "Expired relaxations": [kit.label(labelled(study, line), wrap=True) for line in summary.expired],
        }
        for title, widgets in sections.items():
            if widgets:
                self._sections.addLayout(kit.column(kit.label(title, "section"), *widgets, spacing=6))

    def _copy(self) -> None:
        if reading := self._monitor.reading:
            QGuiApplication.clipboard().setText(reading.summary.head)
            self._session.notified.emit("The audit hash is on the clipboard.", "info")


def _card(study: Study, signature: Signature) -> kit.Card:
    record, card = signature.record, kit.Card()
    chip = kit.Chip("Valid", "pass", "pass") if signature.fresh else kit.Chip("Stale", "warn", "clock")
    card.body.addLayout(kit.row((kit.ElidedLabel(record.by, "heading"), 1), chip))
    key = f"Key {fingerprint(record.key)}" if record.key else "By name, with no key"
    card.body.addWidget(kit.label(f"{show_time(record.time)}\n{key}", "caption"))
    if signature.content.statement:
        card.body.addWidget(kit.label(f"“{signature.content.statement}”", wrap=True))
    if signature.stale_because:
        card.body.addWidget(kit.label(sentence(some_of(study, signature.stale_because)), wrap=True, tone="warn"))
    return card
