"""The draft that is being edited, and what it was last read as."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.editing.families import WrittenFamilies, families_of
from workbench.editing.spreadsheets.excel_spelling import caution
from workbench.editing.yaml_text.document import Edit, EditError, StudyText
from workbench.gui.jobs import Job
from workbench.gui.shell import Shell
from workbench.study.model import Study
from workbench.study.reader import read_text
from workbench.workspace.drafts.checks import (
    DraftReading,
    read,
)
from workbench.workspace.drafts.draft import Draft

_EMPTY = StudyText("")


class OpenDraft(QObject):
    """A draft, its undoable edits, and its reading, which follows them in the background."""

    changed = Signal()
    """The draft's text, its file or the draft itself is different."""
    started = Signal()
    """It is a different draft, or none."""
    checked = Signal()
    """`reading` is new."""
    finishing = Signal()
    """Editors must put whatever is being typed into the draft."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shell, self.jobs = shell, shell.jobs
        self.draft: Draft | None = None
        self.reading = DraftReading()
        """Of the draft's text, or of an earlier one until `current`."""

    @property
    def study(self) -> Study:
        """As much of the draft as could be read."""
        return self.reading.study

    @property
    def current(self) -> bool:
        return self.draft is not None and self.reading.text == self.draft.text

    @property
    def document(self) -> StudyText:
        """Empty while there is no draft, or its text is not well formed."""
        try:
            return self.draft.document if self.draft else _EMPTY
        except EditError:
            return _EMPTY

    @property
    def families(self) -> WrittenFamilies:
        return families_of(self.document, self.reading.libraries)

    def study_on_show(self) -> Callable[[], Study] | None:
        """How a job gets the study that the user sees: in Author mode the draft, which raises if it has errors."""
        self.finishing.emit()
        snapshot = self.shell.session.snapshot
        if self.draft and (self.shell.mode == "author" or snapshot is None):
            return partial(read_text, self.draft.text, self.draft.path)
        return (lambda: snapshot.study) if snapshot else None

    def start(self, text: str) -> None:
        """Open Author mode on a new, unsaved study."""
        if self.shell.may_close():
            self.shell.session.attach(None)
            self.adopt(Draft.new(text))
            self.shell.show_mode("author")

    def adopt(self, draft: Draft | None) -> None:
        self.draft, self.reading = draft, DraftReading()
        self.refresh()
        self.started.emit()

    def edit(self, label: str, change: Edit) -> bool:
        """Make one undoable change. If it is refused, the author is told why and this returns False."""
        if self.draft is None:
            return False
        try:
            if self.draft.edit(label, change):
                self.refresh()
        except EditError as error:
            self.shell.notify(str(error), "fail")
            return False
        return True

    def warn_of(self, typed: Iterable[str]) -> None:
        """Say so if any of these texts is a formula that Excel would work out otherwise."""
        if words := next(filter(None, map(caution, typed)), ""):
            self.shell.notify(words, "warn")

    def replace_text(self, label: str, text: str) -> None:
        if self.draft and self.draft.replace(label, text):
            self.refresh()

    def undo(self) -> None:
        self._travel(Draft.undo)

    def redo(self) -> None:
        self._travel(Draft.redo)

    def refresh(self) -> None:
        """Show the draft as it now is, and check it again."""
        self.jobs.cancel("read", self)
        if self.draft is not None:
            work = partial(read, self.draft.text, self.draft.path, self.reading)
            # The editors are repainted before a thread starts to compete with them.
            self.jobs.start("read", lambda job: _after_pause(job, work), self._have_read, owner=self)
        self.changed.emit()

    def reread(self) -> None:
        """The text is the same, but what it includes is not."""
        self.reading = replace(self.reading, text=None, libraries={})
        self.refresh()

    def _travel(self, step: Callable[[Draft], None]) -> None:
        self.finishing.emit()
        if self.draft:
            step(self.draft)
            self.refresh()

    def _have_read(self, reading: DraftReading) -> None:
        self.reading = reading
        self.checked.emit()


def _after_pause(job: Job, work: Callable[[], DraftReading]) -> DraftReading:
    return DraftReading() if job.stop.wait(0.03) else work()
