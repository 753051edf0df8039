"""What Review mode is looking at: a recording, the place in it, and its notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.gui.jobs import Job
from workbench.gui.session import Session, explain, watch_of
from workbench.workspace.bundles.opening import OpenedRecording, open_review
from workbench.workspace.person import person
from workbench.workspace.review import notes
from workbench.workspace.review.notes import Kind, ReviewNote, State
from workbench.workspace.review.recording import Recording, RecordingStop

if TYPE_CHECKING:
    from workbench.gui.shell import Shell
    from workbench.workspace.review.effects import Effect
    from workbench.workspace.workspace import Workspace

_KEY_KINDS = ("options", "decision", "study", "sign_off", "unrecorded")


class ReviewSession(QObject):
    loaded = Signal()
    moved = Signal()
    notes_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.session = Session(shell.jobs, read_only=True, parent=self)
        self.review = OpenedRecording("", Recording(()))
        self.foreign = False
        """Whether it is a bundle or a lone audit file, and not the open study's record."""
        self.place = 0
        self.notes: tuple[ReviewNote, ...] = ()
        self.key_places: tuple[int, ...] = ()
        """Decisions, their menus, edits and endings."""
        self._seen = ""
        shell.session.opened.connect(self.put_away)
        shell.session.changed.connect(self._follow)
        shell.mode_changed.connect(self._follow)
        self.setObjectName("review")

    @property
    def stops(self) -> tuple[RecordingStop, ...]:
        return self.review.recording.stops

    @property
    def stop(self) -> RecordingStop | None:
        return self.stops[self.place] if self.stops else None

    @property
    def workspace(self) -> Workspace | None:
        return None if self.foreign else self._shell.session.workspace

    def effect_at(self, stop: RecordingStop) -> Effect | None:
        return next((e for e in self.review.recording.effects if e.decision.number == stop.decision), None)

    def notes_at(self, stop: RecordingStop) -> list[ReviewNote]:
        return [note for note in self.notes if note.anchor == stop.anchor]

    def open(self, path: Path) -> None:
        def done(found: tuple[OpenedRecording, tuple[ReviewNote, ...]]) -> None:
            self._shell.jobs.cancel("follow", self)
            self.foreign, self._seen = True, ""
            self._show(*found)
            self._shell.show_mode("review")

        def work(job: Job) -> tuple[OpenedRecording, tuple[ReviewNote, ...]]:
            return _with_notes(open_review(path, watch=watch_of(job)))

        self._shell.jobs.start("open", work, done, self._shell.session.report, f"Verifying {path.name}", self)

    def put_away(self) -> None:
        """Go back to the open study's own record."""
        self._shell.jobs.cancel("follow", self)
        self.foreign, self._seen = False, ""
        self._show(OpenedRecording("", Recording(())), ())
        self._follow()

    def go(self, place: int) -> None:
        if self.stops:
            self.place = max(0, min(place, len(self.stops) - 1))
            self.session.show(self.review.recording.shown(self.place))
            self.moved.emit()

    def leap(self, direction: int) -> None:
        """To the next or the previous key moment or note."""
        places = self.review.recording.places
        marked = {0, len(self.stops) - 1, *self.key_places, *(places.get(note.anchor, 0) for note in self.notes)}
        ahead = [place for place in marked if (place - self.place) * direction > 0]
        self.go(min(ahead, key=lambda place: abs(place - self.place), default=self.place))

    @property
    def bookmark(self) -> ReviewNote | None:
        return next((note for note in self.notes_at(self.stop) if note.kind == "bookmark"), None) if self.stop else None

    def toggle_bookmark(self) -> None:
        if note := self.bookmark:
            self.set_state(note, "removed")
        else:
            self.add_note("bookmark", "")

    def add_note(self, kind: Kind, text: str, assignee: str = "", done: Callable[[str], object] | None = None) -> None:
        """`done` is told why the note was not kept, or nothing if it was."""
        if stop := self.stop:
            self._keep(lambda: notes.new_note(kind, stop.anchor, text, person(), assignee), done)

    def set_state(self, note: ReviewNote, state: State) -> None:
        self._keep(lambda: notes.with_state(note, state, person()), None)

    def _keep(self, make: Callable[[], ReviewNote], done: Callable[[str], object] | None) -> None:
        review, workspace = self.review, self.workspace

        def work(job: Job) -> tuple[bool, tuple[ReviewNote, ...]]:
            in_audit_file = notes.keep(make(), review.recording, workspace)
            records = workspace.records() if workspace else review.recording.records
            return in_audit_file, notes.notes_of(review.recording, records, review.carried)

        def kept(result: tuple[bool, tuple[ReviewNote, ...]]) -> None:
            if workspace and not result[0]:
                self._shell.notify("The audit file cannot be written to, so the note is kept on this computer.", "warn")
            if self.review.recording.identity == review.recording.identity:
                self.notes = result[1]
                self.notes_changed.emit()
            if done:
                done("")

        def failed(error: Exception) -> None:
            if done and (message := explain(error)):
                done(message)
            else:
                self._shell.session.report(error)

        self._shell.jobs.enqueue("", work, kept, failed)

    def _follow(self) -> None:
        """Replay the open study's record again, if more than notes has been added to it."""
        workspace = self.workspace
        if workspace is None or self._shell.mode != "review":
            return
        records = workspace.records()
        latest = next((record.hash for record in reversed(records) if record.kind != notes.RECORD_KIND), "")
        if latest == self._seen:
            return
        self._seen, name = latest, workspace.audit_path.name if workspace.audit_path else ""

        def done(found: tuple[OpenedRecording, tuple[ReviewNote, ...]]) -> None:
            self._show(*found, stay=self.stop if self.place < len(self.stops) - 1 else None)

        def work(job: Job) -> tuple[OpenedRecording, tuple[ReviewNote, ...]]:
            return _with_notes(OpenedRecording(name, Recording(records)))

        self._shell.jobs.start("follow", work, done, self._shell.session.report, "Reading the record", self)

    def _show(self, review: OpenedRecording, found: tuple[ReviewNote, ...], stay: RecordingStop | None = None) -> None:
        """At the latest stop, unless there is one to stay at."""
        place = review.recording.places.get(stay.anchor if stay else "", max(0, len(review.recording.stops) - 1))
        self.review, self.notes, self.place = review, found, place
        self.key_places = tuple(_key_places(review.recording))
        self.session.show(review.recording.shown(place) if self.stops else None)
        self.loaded.emit()
        self.moved.emit()
        self.notes_changed.emit()
        self._shell.refresh_actions()


def _with_notes(review: OpenedRecording) -> tuple[OpenedRecording, tuple[ReviewNote, ...]]:
    _ = review.recording.effects  # Their designs are checked here, off the GUI thread.
    return review, review.notes() if review.recording.stops else ()


def _key_places(recording: Recording) -> Iterable[int]:
    for place, stop in enumerate(recording.stops):
        if stop.kind in _KEY_KINDS or (stop.kind == "step" and recording.records[stop.record - 1].data.get("outcome")):
            yield place
