"""The workbook and its study on disk: opening, following changes to either, saving, and writing a design back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Signal

from workbench.files import Stamp, stamp_of
from workbench.gui.author.questions import ask, with_suffix
from workbench.gui.jobs import Job
from workbench.gui.session import explain, watch_of
from workbench.gui.shell import Shell
from workbench.gui.workbook.session import MODE, WorkbookJobCancelled, WorkbookSession, progress_of
from workbench.importers.workbooks import api
from workbench.importers.workbooks.api import CellRef, Origin, Roles, Workbook
from workbench.locations import STUDY_SUFFIXES
from workbench.study.errors import StudyError
from workbench.study.model import Design, Study
from workbench.wording import listed
from workbench.workspace import workbooks
from workbench.workspace.decisions.overrides import lay_over
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.workspace import Workspace

if TYPE_CHECKING:
    from workbench.gui.negotiation.panel import NegotiationPanel


@dataclass(frozen=True, slots=True)
class _Read:
    book: Workbook
    stamp: Stamp
    roles: Roles
    outdated: bool = False
    edits: Roles | None = None
    """The roles that were given since the last save, at the cells where they now are."""
    lost: tuple[str, ...] = ()


class WorkbookFiles(QObject):
    changed = Signal()
    """`origin`, `reading` or `failure` is new."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.session = WorkbookSession(shell)
        self.origin: Origin | None = None
        """Of the open study."""
        self.reading: Job | None = None
        self.failure = ""
        """Why the open study's workbook is not on show."""
        self._read_at: Stamp = None
        self._compared: tuple[Study, Stamp] | None = None
        self._followed: Study | None = None
        self._after_opening: Callable[[], object] | None = None
        shell.session.disk_due.connect(self.look_for_changes)
        shell.session.opened.connect(self._follow_opening)
        shell.session.changed.connect(self._follow_study)
        shell.mode_changed.connect(self.look_for_changes)
        self.look_for_changes()
        self.setObjectName("workbook")

    @property
    def _study(self) -> Study | None:
        snapshot = self._shell.session.snapshot
        return snapshot.written if snapshot and snapshot.written.workbook else None

    def open(self, path: Path, without_formulas: Callable[[], object]) -> None:
        """Show a workbook: with the study that it already has, or else with suggested roles."""
        path, study = path.absolute(), self._study
        if self.session.book and self.session.book.path == path:
            self._shell.show_mode(MODE)
            return

        def work(job: Job) -> tuple[Path, _Read | None]:
            if study and study.path and workbooks.is_derived_from(study, path):
                return study.path, None
            if (place := workbooks.study_path_for(path)).exists():
                return place, None
            stamp, book = stamp_of(path), workbooks.read_for_showing(path, progress_of(job))
            return place, _Read(book, stamp, api.suggest_roles(book))

        def done(found: tuple[Path, _Read | None]) -> None:
            place, read = found
            if read is None and study and place == study.path:
                self._shell.show_mode(MODE)
            elif read is None:
                self._shell.open_path(place, MODE)
            elif not read.book.formulas:
                without_formulas()
            elif self._shell.may_close():
                self._shell.session.attach(None)
                self._shell.window.show_title(path.name, path)
                self._show(read, place, "")
                self._shell.show_mode(MODE)

        def failed(message: str) -> None:
            if message and self._shell.mode == "start":
                self._shell.documents.failed.emit(path, message)
            elif message:
                self._shell.notify(message, "fail")

        self._read(path, work, done, failed)

    def locate(self) -> None:
        """Ask where the open study's workbook is now."""
        if path := self._shell.ask_open_path("Locate the workbook", "Excel workbooks (*.xlsx *.xlsm)"):
            self.read_again(path)

    def read_again(self, path: Path | None = None) -> None:
        """Read the workbook as it now is, and find the cells that have roles."""
        session, study = self.session, self._study
        old, roles, edited = session.book, session.roles, session.edited
        if not (source := path or (old.path if old else self.origin.path if self.origin else None)):
            return
        place = study.path if study and study.path else session.path
        saved = study.sources[0].text if study else session.saved
        unsaved = session.derivation.translation if session.current else None

        def work(job: Job) -> _Read:
            stamp, book = stamp_of(source), workbooks.read_for_showing(source, progress_of(job))
            suggested, origin = api.suggest_roles(book), api.workbook_of(study) if study else None
            outdated = origin is not None and (origin.state != "same" or origin.path.resolve() != source.resolve())
            (own, lost), edits = workbooks.carried(saved, place, book) if saved else (suggested, ()), None
            if old and edited and unsaved:
                edits, lost = workbooks.carried(unsaved.text, place, book)
            elif old and edited:
                edits, lost = workbooks.still_in_place(roles, old, book)
            return _Read(book, stamp, own, outdated, edits, lost)

        def done(read: _Read) -> None:
            self._show(read, place, saved)
            if old and not saved and old.digest != read.book.digest:
                self._shell.notify(f"{source.name} has changed, and was read again.")

        def failed(message: str) -> None:
            self._read_at = stamp_of(source)
            if old and message:
                self._shell.notify(f"What you see is the workbook's earlier version. {message}", "warn")
            self.failure = "" if old else message or f"Reading {source.name} was stopped."

        self._read(source, work, done, failed)

    def look_for_changes(self) -> None:
        study, book, known, origin = self._study, self.session.book, self._compared, self.origin
        if self.reading or not (study or book):
            return

        def work(job: Job) -> tuple[Origin | None, Stamp, Stamp]:
            stamp = stamp_of(origin.path) if origin else None
            unchanged = origin and known and known[0] is study and known[1] == stamp
            found = origin if unchanged or study is None else api.workbook_of(study)
            return found, stamp, stamp_of(book.path) if book else stamp

        def done(seen: tuple[Origin | None, Stamp, Stamp]) -> None:
            if study is not self._study or book is not self.session.book:
                return
            self.origin, self._compared = seen[0], (study, seen[1]) if study else None
            if self._shell.mode == MODE and not self.reading:
                saved_anew = seen[2] not in (None, self._read_at)
                # The study was edited in Author mode or outside, so its roles may be others.
                edited = book and study and study.sources[0].text != self.session.saved and not self._shell.session.busy
                if saved_anew or edited or not (book or self.failure):
                    self.read_again()
            self.changed.emit()

        self._shell.jobs.start("look", work, done, owner=self)

    def save(self) -> bool:
        """Write the study, and open it. The person is told if that fails."""
        if not self._write():
            return False
        if self.session.snapshot:
            self._shell.reload()
        else:
            self._shell.open_path(self.session.path, self._shell.mode)
        return True

    def save_as(self) -> None:
        """Ask where a new study should go, if not beside its workbook."""
        if path := self._shell.ask_save_path("Save the study", self.session.path.name, "Studies (*.yaml *.yml)"):
            self.session.path = path if path.suffix.lower() in STUDY_SUFFIXES else path.with_name(f"{path.name}.yaml")
            self.session.refresh()
            self.session.once_translated(self.save)

    def go_to_design(self) -> None:
        """Save if need be, and run the study: to the design on show, or to the ways out."""
        session = self.session
        run = partial(self._run, session.outcome.design if session.outcome else None, session.dirty, session.way_out)
        if session.snapshot is None:
            if self._write():
                self._after_opening = run
                self._shell.open_path(session.path)
        elif not session.dirty or self.save():
            self._shell.show_mode("design")
            run()

    def write_design(self) -> None:
        """Ask where to, and write the design on show into a copy of the workbook."""
        session, snapshot = self.session, self._shell.session.snapshot

        def of_roles() -> None:
            if session.book and (outcome := session.outcome):
                self._write_design(session.book.path, outcome.study, lambda: outcome.design)
            elif session.book and (study := session.derivation.study):
                relaxed = lay_over(study, snapshot.decisions if snapshot else ())[0]
                self._write_design(session.book.path, relaxed, lambda: None)

        if self._shell.mode == MODE:
            session.once_translated(of_roles)
        elif snapshot and self.origin:
            self._write_design(self.origin.path, snapshot.study, partial(workbooks.design_on_show, snapshot))

    def _write_design(self, source: Path, study: Study, known: Callable[[], Design | None]) -> None:
        name, kind = source.with_stem(f"{source.stem} design"), f"Excel workbook (*{source.suffix})"
        if (copy := self._shell.ask_save_path("Write the design into a copy", str(name), kind)) is None:
            return
        if (copy := with_suffix(self._shell.window, copy, (".xlsx", ".xlsm"), source.suffix)) is None:
            return

        def work(job: Job) -> tuple[tuple[CellRef, ...], str]:
            return workbooks.write_design(study, known(), copy, watch_of(job)), api.still_failing(study)

        def done(written: tuple[tuple[CellRef, ...], str]) -> None:
            cells, caveat = written
            what = (
                f"with new values in {listed(map(str, cells))}" if cells else "whose values were the design's already"
            )
            message = f"Wrote {copy.name}, {what}. It is calculated when you open it. {caveat}"
            self._shell.notify(message.strip(), "warn" if caveat else "pass")

        self._shell.jobs.enqueue(f"Writing {copy.name}", work, done)

    def may_close(self) -> bool:
        session = self.session
        session.finishing.emit()
        if session.book is None or not session.edited:
            return True
        session.translate_now()
        name, window = session.book.path.name, self._shell.window
        if session.derivation.translation:
            text = f"The roles that you gave the cells of {name} are not saved in {session.path.name}."
            answer = ask(window, "Save the study?", text, "Save", "Discard")
        else:
            text = f"The roles that you gave the cells of {name} do not make a study yet, so they cannot be saved."
            answer = ask(window, "Discard the roles?", text, "Keep working", "Discard")
        if answer == "Discard":
            session.revert()
        return self._write() if answer == "Save" else answer == "Discard"

    def rescue(self) -> Path | None:
        """Keep unsaved roles as a study, in a file of its own if the workbook has one already."""
        session = self.session
        if not session.edited or (translation := session.derivation.translation) is None:
            return None
        path = workbooks.free_name(session.path)
        workbooks.save_study(path, translation.text, "")
        return path

    def _read(
        self, path: Path, work: Callable[[Job], object], done: Callable[..., object], failed: Callable[[str], object]
    ) -> None:
        def finish(result: object) -> None:
            cancelled, self.reading = job.cancelled(), None
            self.changed.emit()
            if cancelled:
                failed("")
            elif not isinstance(result, Exception):
                done(result)
            elif (message := explain(result)) is None:
                failed("")
                raise result
            else:
                failed("" if isinstance(result, WorkbookJobCancelled) else message)
            self.changed.emit()

        self.reading = job = self._shell.jobs.start("read", work, finish, finish, f"Reading {path.name}", self)
        self.changed.emit()

    def _show(self, read: _Read, place: Path, saved: str) -> None:
        self._read_at, self.failure, self.session.lost = read.stamp, "", read.lost
        self.session.adopt(read.book, read.roles, place, saved, read.outdated)
        if (edits := read.edits) is not None:
            self.session.edit(lambda roles: edits)

    def _write(self) -> bool:
        session = self.session
        if not session.current or (translation := session.derivation.translation) is None:
            return False
        if session.dirty:
            if not session.saved:
                session.path = workbooks.free_name(session.path)
            try:
                workbooks.save_study(session.path, translation.text, session.saved)
            except (OSError, StudyError, WorkspaceError) as error:
                advice = "" if session.saved else " Try File > Workbook > Save the study as."
                self._shell.notify(f"Not saved. {explain(error)}{advice}", "fail")
                return False
            self._announce()
            session.mark_saved(translation.text)
        return True

    def _announce(self) -> None:
        self._shell.notify(f"Saved the study as {self.session.path.name}, in {self.session.path.parent.name}.", "pass")

    def _run(self, design: Design | None, saved: bool, way_out: str) -> None:
        def work(workspace: Workspace, job: Job) -> None:
            if design and not workspace.snapshot.run.steps:
                workspace.propose(design, watch=watch_of(job))
            if workspace.snapshot.can_step:
                workspace.run(watch=watch_of(job))

        def done(_: None) -> None:
            # Each step clears the last message, so this one is given again.
            if saved:
                self._announce()
            snapshot = self._shell.session.snapshot
            if way_out and snapshot and snapshot.menu and self._shell.mode == "design":
                cast("NegotiationPanel", self._shell.show_panel("negotiation")).select(way_out)

        self._shell.session.command("Running", work, done)

    def _follow_opening(self) -> None:
        then, self._after_opening = self._after_opening, None
        self._shell.jobs.cancel("read", self)
        self.origin, self.reading, self.failure, self._read_at = None, None, "", None
        if self.session.snapshot is None:
            self.session.adopt(None, Roles(), Path())
        elif then:
            then()
        self.changed.emit()
        self.look_for_changes()

    def _follow_study(self) -> None:
        if self._study is not self._followed:
            self._followed, self.origin = self._study, None
            self.changed.emit()
            self.look_for_changes()
