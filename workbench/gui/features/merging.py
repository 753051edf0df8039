"""The offer to merge an audit file that has a git conflict, on opening its study or while that is open."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from workbench.files import stamp_of
from workbench.gui import kit

if TYPE_CHECKING:
    from workbench.gui.jobs import Job
    from workbench.gui.shell import Shell
    from workbench.workspace.history.merging import Merged

_WHAT_HAPPENS = (
    "Merging keeps every record of both. Decisions on different terms stay in force, and the verdict is worked out "
    "again. If both changed the same term, you pick one afterwards."
)


def install(shell: Shell) -> None:
    MergeOffer(shell)


class MergeOffer(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self._seen: object = None
        self.notice = kit.Notice("warn")
        self.button = kit.button("Merge…", self._offer_for_the_open_study)
        self.notice.add_button(self.button)
        shell.window.add_notice(self.notice)
        shell.extensions.load_failure_handlers.insert(0, self._refused)
        self._session.opened.connect(self.notice.clear)
        self._session.disk_due.connect(self.look)

    def look(self) -> None:
        workspace = self._session.workspace
        if workspace is None or workspace.audit_path is None or self._session.busy:
            return

        def done(found: tuple[object, bool] | None) -> None:
            if found and workspace is self._session.workspace:
                self._seen, conflict = found
                words = "Git has left a conflict in the audit file. Nothing can be recorded until it is merged."
                self.notice.show_message(words if conflict else "")

        self._shell.jobs.start("conflict", partial(_look, workspace.audit_path, self._seen), done, owner=self)

    def _refused(self, study: Path, error: Exception) -> bool:
        from workbench.ledger.audit_file.audit import AuditConflict

        if isinstance(error, AuditConflict):
            self._offer(study, error.path)
        return False

    def _offer_for_the_open_study(self) -> None:
        if (workspace := self._session.workspace) and workspace.path and workspace.audit_path:
            self._offer(workspace.path, workspace.audit_path)

    def _offer(self, study: Path, record: Path) -> None:
        text = f"Two git branches have each added to {record.name}. {_WHAT_HAPPENS}"
        title = "Merge two branches"
        kit.confirm(self._shell.window, title, text, "Merge", partial(self._merge, study, record))

    def _merge(self, study: Path, record: Path) -> None:
        def done(merged: Merged) -> None:
            self._shell.documents.open(study)
            told = "\n".join([*merged.sentences, f"Now add {record.name} in git, and commit."])
            # It waits for the opening, so that it is still there to be read.
            self._shell.jobs.enqueue("", lambda job: None, lambda _: self._shell.notify(told, "info"))

        workspace = self._session.workspace
        if workspace and workspace.audit_path and workspace.audit_path.resolve() == record.resolve():
            self._shell.documents.close()  # It may hold the file's lock.
            if self._session.workspace:
                return
        self._shell.jobs.enqueue("Merging", partial(_merge, record), done, self._session.report)


def _merge(record: Path, job: Job) -> Merged:
    from workbench.workspace.history.merging import merge

    return merge(record)


def _look(record: Path, seen: object, job: Job) -> tuple[object, bool] | None:
    """None while the file is as it was last seen."""
    stamp = record, stamp_of(record)
    try:
        return None if stamp == seen else (stamp, b"\n>>>>>>> " in record.read_bytes())
    except OSError:
        return None, False
