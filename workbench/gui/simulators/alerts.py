"""Notices when the engineer needs the Simulators panel, and brings it forward."""

from __future__ import annotations

from PySide6.QtCore import QObject, Signal

from workbench.gui.jobs import Job
from workbench.gui.shell import Shell

OUTDATED = "The run converged on simulator results that are no longer fresh. Reset it, and run it again."


class SimulatorAlerts(QObject):
    looked = Signal()
    """Files are edited, and programs installed, outside the window, so this also fires every few seconds."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._steps = 0
        self._session.disk_due.connect(self.look)
        self._session.opened.connect(self._opened)
        self._session.changed.connect(self._changed)

    def look(self) -> None:
        workspace, snapshot = self._session.workspace, self._session.snapshot
        if workspace is None or snapshot is None or not snapshot.study.simulators or self._session.busy:
            return

        def work(job: Job) -> bool:
            from workbench.workspace.signoff.obligations import outdated_by_tools

            return outdated_by_tools(workspace)

        def done(outdated: bool) -> None:
            if self._session.snapshot is snapshot and not self._session.busy:
                news = outdated and not self._session.outdated
                self._session.set_outdated(outdated)
                if news:
                    self._come_forward()
                self.looked.emit()

        self._shell.jobs.start("look", work, done, owner=self)

    def _opened(self) -> None:
        self._steps = self._session.snapshot.run.steps if self._session.snapshot else 0
        self._session.set_outdated(False)

    def _changed(self) -> None:
        if (snapshot := self._session.snapshot) is None or snapshot.run.steps == self._steps:
            return
        run, self._steps = snapshot.run, snapshot.run.steps
        self._session.set_outdated(False)
        named = any(f"simulator {name}" in run.message for name in snapshot.study.simulators)
        if named and run.outcome in ("waiting", "failed", "unknown_result"):
            self._come_forward()

    def _come_forward(self) -> None:
        if self._shell.mode == "design":
            self._shell.show_panel("simulators")
