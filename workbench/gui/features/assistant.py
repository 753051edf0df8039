"""The notice that an outside assistant has requested a relaxation."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from workbench.gui import kit
from workbench.locations import REQUESTS_SUFFIX

if TYPE_CHECKING:
    from workbench.gui.jobs import Job
    from workbench.gui.shell import Shell
    from workbench.workspace.assistant_requests import AssistantRequest


def install(shell: Shell) -> None:
    RequestNotice(shell)


class RequestNotice(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._waiting: list[AssistantRequest] = []
        self.notice = kit.Notice("info")
        self.button = kit.button("Review…", self._review)
        self.notice.add_button(self.button)
        shell.window.add_notice(self.notice)
        self._session.opened.connect(self._begin)
        self._session.changed.connect(self._show)
        self._session.disk_due.connect(self.look)

    def look(self) -> None:
        workspace = self._session.workspace
        if workspace is None or workspace.path is None:
            return

        def done(waiting: list[AssistantRequest]) -> None:
            if workspace is self._session.workspace and waiting != self._waiting:
                self._waiting = waiting
                self._show()

        self._shell.jobs.start("requests", partial(_look, workspace.path), done, owner=self)

    def _begin(self) -> None:
        self._waiting = []
        self._show()

    def _show(self) -> None:
        if count := len(self._waiting) if self._session.snapshot else 0:
            asked = "a relaxation" if count == 1 else f"{count} relaxations"
            self.notice.show_message(f"An assistant requests {asked}. Nothing changes unless you accept.")
        elif self.notice.text():
            self.notice.clear()

    def _review(self) -> None:
        from workbench.gui.models.request_dialog import RequestDialog

        def answered() -> None:
            self._waiting = [each for each in self._waiting if each.id != request.id]
            self._show()
            self.look()

        request = self._waiting[0]
        dialog = RequestDialog(self._shell.window, self._session, request)
        dialog.accepted.connect(answered)
        dialog.open()


def _look(study: Path, job: Job) -> list[AssistantRequest]:
    if not study.with_name(study.stem + REQUESTS_SUFFIX).exists():
        return []
    from workbench.workspace.assistant_requests import waiting_requests

    return waiting_requests(study)
