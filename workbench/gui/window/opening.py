"""Opening, reloading and closing studies, and noticing when their files change on disk."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.gui import kit
from workbench.gui.extensions import Extensions
from workbench.gui.jobs import Job
from workbench.gui.session import Session, message_of, watch_of
from workbench.gui.settings import Settings
from workbench.gui.window.main_window import MainWindow
from workbench.gui.window.pages import START
from workbench.locations import STUDY_SUFFIXES

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace

_MOST_RECENT = 8


class StudyOpener(QObject):
    failed = Signal(object, str)
    """A path that did not open, and why."""

    def __init__(self, window: MainWindow, session: Session, settings: Settings, extensions: Extensions) -> None:
        super().__init__(session)
        self._session, self._settings, self._extensions = session, settings, extensions
        self._pages, self._notice = window.pages, window.notice
        self._notice.add_button(kit.button("Reload", self.reload))
        self._session.disk_due.connect(self.look_for_changes)
        self._session.opened.connect(self._notice.clear)
        self._pages.mode_changed.connect(self._enter_mode)

    @property
    def recent(self) -> list[Path]:
        stored: list[object] = self._settings.get("recent", [])
        return [Path(name) for name in stored if isinstance(name, str)]

    @property
    def file_filter(self) -> str:
        """What can be opened, as a file dialog takes it."""
        kinds = [("Studies", STUDY_SUFFIXES), *((o.description, o.suffixes) for o in self._extensions.openers)]
        kinds.insert(0, ("All that can be opened", tuple(suffix for _, suffixes in kinds for suffix in suffixes)))
        filters = [f"{name} ({' '.join('*' + suffix for suffix in suffixes)})" for name, suffixes in kinds]
        return ";;".join([*filters, "All files (*)"])

    def open(self, path: Path, mode: str = "design") -> None:
        for opener in self._extensions.openers:
            if path.name.lower().endswith(opener.suffixes):
                opener.open(path)
                return
        if self._extensions.may_close():
            work, done = partial(_open_workspace, path), partial(self._adopt, mode)
            self._session.jobs.enqueue(f"Opening {path.name}", work, done, partial(self._refuse, path))

    def close(self) -> None:
        if self._extensions.may_close():
            self._session.attach(None)
            self._pages.show_mode(START)

    def reload(self) -> None:
        def failed(error: Exception) -> None:
            lines = message_of(error).splitlines()
            shown = "\n".join([*lines[:4], *(["…"] if lines[4:] else [])])
            self._notice.show_message(
                f"The study on disk cannot be used, so Design shows its last good version.\n{shown}", "fail"
            )

        self._session.command(
            "Reloading", lambda w, job: w.reload(watch_of(job)), lambda _: self._notice.clear(), failed
        )

    def look_for_changes(self) -> None:
        workspace = self._session.workspace
        # Author mode watches the file itself, since it may have edits to reconcile.
        if workspace is None or self._session.busy or self._pages.mode == "author":
            return
        before = workspace.snapshot.digest

        def done(changed: bool) -> None:
            if workspace is not self._session.workspace or self._session.busy or workspace.snapshot.digest != before:
                return
            if not changed or self._pages.mode == "author":
                self._notice.clear()
            elif not self._notice.text():
                self._notice.show_message("The study has changed on disk. What you see is the earlier version.")

        self._session.jobs.start("look", lambda job: workspace.changed_on_disk(), done, owner=self)

    def _enter_mode(self, mode: str) -> None:
        if mode == "author":
            self._notice.clear()
        self.look_for_changes()

    def _adopt(self, mode: str, workspace: Workspace) -> None:
        self._session.attach(workspace)
        path = workspace.snapshot.study.path
        if path is not None:
            paths = dict.fromkeys([path.resolve(), *self.recent])
            self._settings.set("recent", [str(each) for each in paths][:_MOST_RECENT])
        self._pages.show_mode(mode)
        if workspace.snapshot.notices:
            self._session.notified.emit("\n".join(workspace.snapshot.notices), "warn")

    def _refuse(self, path: Path, error: Exception) -> None:
        message = message_of(error)
        if not any(handler(path, error) for handler in self._extensions.load_failure_handlers):
            self._pages.show_mode(START)
        self.failed.emit(path, message)


def _open_workspace(path: Path, job: Job) -> Workspace:
    from workbench.workspace.copies import is_bundled, own_copy
    from workbench.workspace.workspace import Workspace

    return Workspace.open(own_copy(path) if is_bundled(path) else path, watch=watch_of(job))
