"""The draft and its file: following the open study, saving, autosave, recovery and changes made outside."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.editing.entries import BLANK
from workbench.editing.libraries import moved
from workbench.editing.yaml_text.document import EditError
from workbench.gui.author.open_draft import OpenDraft
from workbench.gui.author.questions import RecoveryDialog, ask, with_suffix
from workbench.gui.author.record_question import save_with_record
from workbench.gui.session import explain
from workbench.locations import STUDY_SUFFIXES
from workbench.study.errors import StudyError
from workbench.workspace.drafts.draft import ChangedOutside, Draft
from workbench.workspace.drafts.recovery import Autosave, RecoverableDraft, find_recoverable

_AUTOSAVE_MS = 1500
_OUR_FORMAT = re.compile(r"""^["']?format["']?: *["']?1["']?\s*(#|$)""", re.MULTILINE)


class Saving(QObject):
    conflict_changed = Signal()

    def __init__(self, author: OpenDraft) -> None:
        super().__init__(author)
        self._author, self._shell = author, author.shell
        self.conflict = False
        """Both the draft and its file have changed."""
        self._autosave = Autosave()
        self._announce = False
        self._detaching = False
        self._soon = QTimer(self, singleShot=True, interval=_AUTOSAVE_MS)
        self._soon.timeout.connect(self.autosave)
        self._shell.session.disk_due.connect(self.look_for_changes)
        author.changed.connect(self._autosave_soon)
        author.checked.connect(self._update_design)
        self._shell.session.opened.connect(self.follow_workspace)
        self._shell.mode_changed.connect(self._warn_of_unsaved)

    def follow_workspace(self) -> None:
        """Edit whichever study is open. A draft of that same file is kept, with its undo history."""
        workspace = self._shell.session.workspace
        path = workspace.path if workspace else None
        if not self._detaching and not self._is_of(path):
            try:
                self._replace(Draft.open(path) if path else None)
            except (OSError, EditError) as error:
                self._replace(None)
                self._shell.notify(explain(error) or "", "fail")

    def take_faulty(self, path: Path, error: Exception) -> bool:
        """Open a study that has errors as a draft, unless it is no study of a format that we know."""
        if not isinstance(error, StudyError):
            return False
        if not self._is_of(path):
            try:
                draft = Draft.open(path)
            except (OSError, EditError):
                return False
            if not _OUR_FORMAT.search(draft.text):
                return False
            self._replace(draft)
        self._detach()
        self._shell.show_mode("author")
        return True

    def save(self) -> bool:
        self._author.finishing.emit()
        draft = self._author.draft
        return draft is not None and (self._write(draft, draft.path) if draft.path else self.save_as())

    def save_as(self) -> bool:
        self._author.finishing.emit()
        if (draft := self._author.draft) is None:
            return False
        stem = re.sub(r"\W+", "_", str(self._author.document.get("title") or "study")).strip("_").lower()[:60]
        suggested = draft.path.name if draft.path else f"{stem or 'study'}.yaml"
        if (path := self._shell.ask_save_path("Save the study", suggested, "Studies (*.yaml *.yml)")) is None:
            return False
        if (path := with_suffix(self._shell.window, path, STUDY_SUFFIXES, ".yaml")) is None:
            return False
        return save_with_record(self._shell, draft.path, path, lambda: self._write_elsewhere(draft, path))

    def _write_elsewhere(self, draft: Draft, path: Path) -> bool:
        before, old = draft.text, draft.path
        if old is not None:
            with suppress(EditError):
                draft.edit("Move the study", lambda document: moved(document, old.parent, path.parent))
        if not (saved := self._write(draft, path)) and draft.text != before:
            draft.undo()
        return saved

    def keep_mine(self) -> None:
        if draft := self._author.draft:
            self._author.finishing.emit()
            try:
                kept = draft.overwrite()
            except (OSError, ChangedOutside) as error:
                self._shell.notify(explain(error) or "", "fail")
                return
            self._settle()
            self._shell.notify(f"Saved. The other version is kept as {kept.name}.", "pass")

    def take_theirs(self) -> None:
        if draft := self._author.draft:
            try:
                draft.take_disk_version()
            except (OSError, EditError) as error:
                self._shell.notify(explain(error) or "", "fail")
                return
            self._set_conflict(False)
            self._author.refresh()
            if self._shell.mode == "author":
                self._shell.notify("Loaded the version on disk. Undo brings back the one before.")

    def look_for_changes(self) -> None:
        if (draft := self._author.draft) is None or draft.path is None:
            return
        seen, reading = draft.disk_digest, self._author.reading

        def done(changed: bool) -> None:
            if draft is not self._author.draft or draft.disk_digest != seen:
                return
            if changed and not self.conflict:
                self._author.finishing.emit()
            if changed and not draft.dirty:
                self.take_theirs()
            else:
                self._set_conflict(changed)

        self._author.jobs.start("look", lambda job: draft.changed_on_disk(), done, lambda error: None, owner=self)
        if reading.libraries:
            self._author.jobs.start(
                "libraries",
                lambda job: reading.libraries_changed(),
                lambda changed: self._author.reread() if changed and self._author.reading is reading else None,
                owner=self,
            )

    def may_close(self) -> bool:
        self._author.finishing.emit()
        draft = self._author.draft
        if draft is None or not draft.dirty:
            self.autosave()
            return True
        name = draft.path.name if draft.path else "The new study"
        untouched = draft.text == BLANK.text and draft.path is None
        answer = (
            "Discard"
            if untouched
            else ask(self._shell.window, "Save your changes?", f"{name} has unsaved changes.", "Save", "Discard")
        )
        if answer == "Discard":
            self._replace(None)
            self.follow_workspace()
        elif answer == "Save" and self.save():
            # Another study is about to open, and must not be displaced by this one.
            self._announce = False
            return True
        return answer == "Discard"

    def autosave(self) -> Path | None:
        self._soon.stop()
        try:
            if self._author.draft is not None:
                return self._autosave.keep(self._author.draft)
            self._autosave.discard()
        except OSError as error:
            self._shell.notify(f"Autosave failed, so save your work soon. {explain(error)}", "warn")
        return None

    def offer_recovery(self, quietly: bool = False) -> None:
        recoverables, errors = find_recoverable()
        if errors:
            self._shell.notify(str(errors[0]), "warn")
        if recoverables:
            RecoveryDialog(self._shell.window, recoverables, self.recover).open()
        elif not errors and not quietly:
            self._shell.notify("There is no unsaved work to recover.")

    def recover(self, recoverable: RecoverableDraft) -> None:
        if not self._shell.may_close():
            return
        self._detach()
        self._replace(recoverable.recover())
        draft = self._author.draft
        if self.autosave() or (draft and not draft.dirty):
            recoverable.discard()
        self._shell.show_mode("author")
        self.look_for_changes()

    def _write(self, draft: Draft, path: Path) -> bool:
        try:
            draft.save(path)
        except ChangedOutside:
            self._set_conflict(True)
            self._shell.show_mode("author")
            return False
        except OSError as error:
            self.autosave()
            self._shell.notify(f"Not saved. {explain(error)} Your changes are still here: try Save as.", "fail")
            return False
        self._settle()
        self._shell.notify(f"Saved {path.name}.", "pass")
        return True

    def _settle(self) -> None:
        self._set_conflict(False)
        self.autosave()
        self._announce = True
        self._author.refresh()

    def _update_design(self) -> None:
        """Once a saved draft has been read, give it to Design mode; or take the study from there if it has errors."""
        draft, workspace = self._author.draft, self._shell.session.workspace
        if not self._announce or draft is None or draft.path is None:
            return
        self._announce = False
        if workspace is not None and self._is_of(workspace.path) and (draft.dirty or not self._author.reading.faults):
            self._shell.reload()
        elif draft.dirty or self._author.reading.faults:
            self._detach()
            self._shell.show_mode("author")
        else:
            self._shell.open_path(draft.path, self._shell.mode)

    def _detach(self) -> None:
        self._detaching = True
        try:
            self._shell.session.attach(None)
        finally:
            self._detaching = False

    def _replace(self, draft: Draft | None) -> None:
        if self._author.draft is not None and self._author.draft.dirty and draft is not None:
            # It was edited after the author was last asked, so its copy is left to be recovered.
            self.autosave()
            self._autosave.release()
            self._autosave = Autosave()
        self._announce = False
        self._set_conflict(False)
        self._author.adopt(draft)
        self.autosave()

    def _is_of(self, path: Path | None) -> bool:
        draft = self._author.draft
        return bool(path and draft and draft.path and draft.path.resolve() == path.resolve())

    def _set_conflict(self, conflict: bool) -> None:
        if conflict != self.conflict:
            self.conflict = conflict
            self.conflict_changed.emit()

    def _autosave_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _warn_of_unsaved(self, mode: str) -> None:
        if mode != "author":
            self._author.finishing.emit()
        if mode == "design" and self._author.draft and self._author.draft.dirty:
            self._shell.notify("Design shows the saved study. Save to bring in your changes from Author.", "warn")
