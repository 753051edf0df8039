"""Asking for the reason behind a decision that is made outside the negotiation panel."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workbench.gui import kit
from workbench.gui.negotiation.fields import reason_field
from workbench.gui.session import Session, message_of, watch_of
from workbench.solver.watch import Watch
from workbench.workspace.errors import AwaitingApproval
from workbench.workspace.workspace import Workspace


def show_refusal(notice: kit.Notice, error: Exception) -> None:
    """Say in place why the workspace refused. A fault of the program is raised again."""
    notice.show_message(message_of(error), "info" if isinstance(error, AwaitingApproval) else "fail")


class ReasonDialog(kit.Dialog):
    """It stays open until the decision is on disk, so that a refusal does not lose what was typed."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        title: str,
        text: str,
        verb: str,
        decide: Callable[[Workspace, str, Watch], object],
    ) -> None:
        super().__init__(parent, title, 460)
        self._session, self._decide = session, decide
        self._recording = False
        self.reason = reason_field()
        self.notice = kit.Notice()
        self.record = kit.button(verb, self._record, "primary")
        self.record.setDefault(True)
        self._cancel = kit.button("Cancel", self.reject)
        buttons = kit.row(kit.STRETCH, self._cancel, self.record)
        words = kit.label(title, "heading", wrap=True), kit.label(text, wrap=True)
        self.setLayout(kit.column(*words, self.reason, self.notice, buttons, spacing=12, margins=20))
        self.reason.textChanged.connect(self._enable)
        self._enable()

    def reject(self) -> None:
        if not self._recording:
            super().reject()

    def _enable(self) -> None:
        self._cancel.setEnabled(not self._recording)
        self.record.setEnabled(not self._recording and bool(self.reason.text().strip()))

    def _record(self) -> None:
        reason, decide = self.reason.text().strip(), self._decide
        self._recording = True
        self._enable()
        self._session.command(
            "Recording the decision",
            lambda workspace, job: decide(workspace, reason, watch_of(job)),
            lambda _: self.accept(),
            self._refused,
        )

    def _refused(self, error: Exception) -> None:
        self._recording = False
        self._enable()
        show_refusal(self.notice, error)
