"""What Author mode's editors share: the draft, what it was last read as, and its verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.editing.families import WrittenFamilies, families_of
from workbench.editing.spreadsheets.excel_spelling import caution
from workbench.editing.yaml_text.document import Edit, EditError, StudyText
from workbench.gui.author.saving import Saving
from workbench.gui.jobs import Job
from workbench.gui.session import watch_of
from workbench.study.doubts import Doubt
from workbench.study.examples import ExampleResult
from workbench.study.model import Design, Study
from workbench.study.reader import read_text
from workbench.workspace.drafts.checks import (
    DraftReading,
    DraftVerdict,
    doubts_in,
    failing_examples,
    judge,
    read,
    trial_design,
)
from workbench.workspace.drafts.draft import Draft

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

_EMPTY = StudyText("")


@dataclass(frozen=True, slots=True)
class EditorPlace:
    """A place in the editors: a section's page, one of its entries and a field of that."""

    section: str
    name: str = ""
    field: str = ""
    line: int = 0


class AuthorSession(QObject):
    changed = Signal()
    """The draft's text, its file or the draft itself is different."""
    started = Signal()
    """It is a different draft, or none."""
    checked = Signal()
    """`reading` is new."""
    judged = Signal()
    doubted = Signal()
    """`doubts` are different."""
    tested = Signal()
    """`failing` is different."""
    design_changed = Signal()
    finishing = Signal()
    """Editors must put whatever is being typed into the draft."""
    revealed = Signal(EditorPlace)
    selected = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setObjectName("author")
        self.shell, self.jobs = shell, shell.jobs
        self.draft: Draft | None = None
        self.reading = DraftReading()
        """Of the draft's text, or of an earlier one until `current`."""
        self.verdict: DraftVerdict | None = None
        """Only ever of the draft's present text."""
        self.failing: tuple[ExampleResult, ...] = ()
        """The examples that did not do what they should when they were last run."""
        self.selection = EditorPlace("")
        self._chosen: Design = {}
        self._design: tuple[Study, Design, Design] = (self.study, self._chosen, {})
        self._doubts: tuple[Doubt, ...] = ()
        self._was_feasible = False
        self.saving = Saving(self)
        self.changed.connect(shell.refresh_actions)
        self.saving.follow_workspace()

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

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return (*self._doubts, *(self.verdict.doubts if self.verdict else ()))

    def selected_names(self, section: str) -> list[str]:
        """The selected entry of a section, or the members of the selected family."""
        key = self.selection.name if self.selection.section == section else ""
        return list(self.families.fields(section, key)) or [key] if key else []

    @property
    def design(self) -> Design:
        """The design at which the editors show values."""
        study, chosen, design = self._design
        if study is not self.study or chosen is not self._chosen:
            self._design = self.study, self._chosen, (design := trial_design(self.study, self._chosen))
        return design

    def study_on_show(self) -> Callable[[], Study] | None:
        """How a job gets the study that the user sees: in Author mode the draft, which raises if it has errors."""
        self.finishing.emit()
        snapshot = self.shell.session.snapshot
        if self.draft and (self.shell.mode == "author" or snapshot is None):
            return partial(read_text, self.draft.text, self.draft.path)
        return (lambda: snapshot.study) if snapshot else None

    def choose_design(self, design: Design) -> None:
        if design != self._chosen:
            self._chosen = dict(design)
            self.design_changed.emit()

    def select(self, spot: EditorPlace) -> None:
        if spot != self.selection:
            self.selection = spot
            self.selected.emit()

    def start(self, text: str) -> None:
        """Open Author mode on a new, unsaved study."""
        if self.shell.may_close():
            self.shell.session.attach(None)
            self.adopt(Draft.new(text))
            self.shell.show_mode("author")

    def adopt(self, draft: Draft | None) -> None:
        self.draft, self.reading, self.selection, self._chosen = draft, DraftReading(), EditorPlace(""), {}
        self._doubts, self.failing = (), ()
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
        self.verdict = None
        self.jobs.cancel("verdict", self)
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
        self.jobs.start("verdict", partial(self._examine, reading), self._have_judged, owner=self)
        self.checked.emit()

    def _examine(self, reading: DraftReading, job: Job) -> DraftVerdict | None:
        """What qualifies a verdict arrives before it."""
        job.post(self._have_doubts, job.compute(doubts_in, reading.study))
        testable = reading.study.examples and not reading.faults
        job.post(self._have_tested, job.compute(failing_examples, reading.study) if testable else ())
        return judge(reading, watch_of(job))

    def _have_doubts(self, doubts: tuple[Doubt, ...]) -> None:
        if doubts != self._doubts:
            self._doubts = doubts
            self.doubted.emit()

    def _have_tested(self, failing: tuple[ExampleResult, ...]) -> None:
        if failing != self.failing:
            self.failing = failing
            self.tested.emit()

    def _have_judged(self, verdict: DraftVerdict | None) -> None:
        self.verdict = verdict
        if verdict and verdict.design and len(verdict.design) > 2:
            # The plot is then a slice, and shows most when it passes through a good design.
            mended = verdict.verdict == "feasible" and not self._was_feasible
            self.choose_design({**verdict.design, **({} if mended else self._chosen)})
        self._was_feasible = verdict.verdict == "feasible" if verdict else self._was_feasible
        self.judged.emit()
        if verdict and verdict.doubts:
            self.doubted.emit()


def _after_pause(job: Job, work: Callable[[], DraftReading]) -> DraftReading:
    return DraftReading() if job.stop.wait(0.03) else work()


def session_of(shell: Shell) -> AuthorSession:
    return shell.findChild(AuthorSession) or AuthorSession(shell)
