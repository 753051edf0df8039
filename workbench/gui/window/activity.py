"""The status bar's account of background work."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.gui import kit
from workbench.gui.session import Session

PATIENCE_MS = 300
"""Work that ends sooner than this would only make an indicator flicker."""


def show_progress(bar: QProgressBar, fraction: float | None) -> None:
    bar.setMaximum(0 if fraction is None else 100)
    bar.setValue(round(100 * (fraction or 0)))


class Activity(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._jobs = session, session.jobs
        self._words = kit.label(role="caption")
        self._bar = QProgressBar()
        self._bar.setFixedWidth(80)
        self._bar.setAccessibleName("Progress")
        self._body = QWidget()
        self._body.setLayout(kit.row(self._words, self._bar, kit.tool_button("close", "Cancel", self._cancel)))
        self.setLayout(kit.row(self._body))
        self._body.hide()
        self._delay = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._delay.timeout.connect(self._body.show)
        self._jobs.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if not (running := self._jobs.titled):
            self._delay.stop()
            self._body.hide()
            return
        job, snapshot = running[0], self._session.snapshot
        text = snapshot.study.labelled(job.text) if snapshot else job.text
        words = f"{job.title}: {text}" if text else f"{job.title}…"
        self._words.setText("Stopping…" if job.cancelled() else words[:90])
        show_progress(self._bar, job.fraction)
        if self._body.isHidden() and not self._delay.isActive():
            self._delay.start()

    def _cancel(self) -> None:
        for job in self._jobs.titled[:1]:
            job.cancel()
        self._refresh()
