"""The offer to bring along the record that a renamed or moved study left behind."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from workbench.gui import kit
from workbench.gui.jobs import Job
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.workspace.history.renaming import StrayRecord

_DECLINED = "renaming.declined"


def install(shell: Shell) -> None:
    StrayRecordOffer(shell)


class StrayRecordOffer(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._notices: list[kit.Notice] = []
        self._session.opened.connect(self._look)

    @property
    def _declined(self) -> list[str]:
        return self._shell.settings.get(_DECLINED, list[str]())

    def _look(self) -> None:
        self._withdraw()
        if (workspace := self._session.workspace) is None or (path := workspace.path) is None:
            return
        folders = [each.parent for each in self._shell.documents.recent]

        def work(job: Job) -> StrayRecord | None:
            from workbench.workspace.history.renaming import left_behind

            return left_behind(path, workspace.snapshot.written, folders)

        def done(found: StrayRecord | None) -> None:
            if found and workspace is self._session.workspace and f"{found.path}|{path}" not in self._declined:
                self._offer(found, f"{found.path}|{path}")

        self._shell.jobs.start("left behind", work, done)

    def _offer(self, found: StrayRecord, pairing: str) -> None:
        self._notices.append(notice := kit.Notice("warn"))
        notice.add_button(kit.button("Bring it along", lambda: self._bring(found), "primary", tip=str(found.path)))
        notice.add_button(kit.button("Leave it", lambda: self._decline(pairing)))
        self._shell.window.add_notice(notice)
        notice.show_message(found.sentence)

    def _bring(self, found: StrayRecord) -> None:
        def brought(sentence: str) -> None:
            self._withdraw()
            self._shell.notify(sentence, "pass")

        self._session.command("Bringing the record along", lambda w, job: w.bring_along(found.path), brought)

    def _decline(self, pairing: str) -> None:
        self._shell.settings.set(_DECLINED, [*self._declined, pairing])
        self._withdraw()

    def _withdraw(self) -> None:
        while self._notices:
            self._notices[-1].clear()
            self._notices.pop().deleteLater()
