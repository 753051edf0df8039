"""What Author mode's editors share: the open draft, its saving, its verdict and what is selected in it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal

from workbench.gui.author.open_draft import OpenDraft
from workbench.gui.author.saving import Saving
from workbench.gui.jobs import Job
from workbench.gui.session import watch_of
from workbench.gui.shell import Shell
from workbench.study.doubts import Doubt
from workbench.study.examples import ExampleResult
from workbench.study.model import Design, Study
from workbench.workspace.drafts.checks import (
    DraftReading,
    DraftVerdict,
    doubts_in,
    failing_examples,
    judge,
    trial_design,
)
from workbench.workspace.drafts.draft import Draft


@dataclass(frozen=True, slots=True)
class EditorPlace:
    """A place in the editors: a section's page, one of its entries and a field of that."""

    section: str
    name: str = ""
    field: str = ""
    line: int = 0


class AuthorSession(OpenDraft):
    judged = Signal()
    doubted = Signal()
    """`doubts` are different."""
    tested = Signal()
    """`failing` is different."""
    design_changed = Signal()
    revealed = Signal(EditorPlace)
    selected = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setObjectName("author")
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

    def choose_design(self, design: Design) -> None:
        if design != self._chosen:
            self._chosen = dict(design)
            self.design_changed.emit()

    def select(self, editor_place: EditorPlace) -> None:
        if editor_place != self.selection:
            self.selection = editor_place
            self.selected.emit()

    def adopt(self, draft: Draft | None) -> None:
        self.selection, self._chosen, self._doubts, self.failing = EditorPlace(""), {}, (), ()
        super().adopt(draft)

    def refresh(self) -> None:
        self.verdict = None
        self.jobs.cancel("verdict", self)
        super().refresh()

    def _have_read(self, reading: DraftReading) -> None:
        self.jobs.start("verdict", partial(self._examine, reading), self._have_judged, owner=self)
        super()._have_read(reading)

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


def session_of(shell: Shell) -> AuthorSession:
    return shell.findChild(AuthorSession) or AuthorSession(shell)
