"""What Workbook mode's panels share: the workbook, its cells' roles, and the study and verdict that those give."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workbench.gui.jobs import Job
from workbench.gui.session import watch_of
from workbench.gui.shell import Shell
from workbench.gui.workbook import words
from workbench.importers.workbooks.api import CellRef, Progress, RequiredCell, Roles, Workbook
from workbench.importers.workbooks.problems import silently
from workbench.importers.workbooks.records import cells_of
from workbench.negotiation.builder import build_menu
from workbench.negotiation.menu import Menu
from workbench.workspace.decisions.overrides import lay_over
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.workbooks import Derivation, WorkbookOutcome, derive, design_on_show, outcome_of

MODE = "workbook"


class WorkbookJobCancelled(Exception):
    """The person stopped the work, or newer work has replaced it."""


def progress_of(job: Job) -> Progress:
    """Let a job show the importer's progress, and cancel it."""

    def progress(stage: str, share: float) -> None:
        if job.cancelled():
            raise WorkbookJobCancelled
        job.report(stage, share)

    return progress


class WorkbookSession(QObject):
    loaded = Signal()
    """`book` is another one, or none."""
    roles_changed = Signal()
    changed = Signal()
    """Anything but the selection is new."""
    selected = Signal()
    revealed = Signal(CellRef)
    finishing = Signal()
    """The editor must put whatever is being typed into the roles."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shell = shell
        self.book: Workbook | None = None
        self.path = Path()
        """Of the study, which may not exist yet."""
        self.saved = ""
        """The text of the study's file, if it has one."""
        self.outdated = False
        """Whether the saved study is of another version of the workbook."""
        self.requirements: dict[CellRef, RequiredCell] = {}
        """With those that have been left out, so that a tick brings one back as it was."""
        self.lost: tuple[str, ...] = ()
        """What had a role, and was not found in the workbook once it had changed."""
        self.roles = self._first_roles = Roles()
        self.derivation = Derivation()
        """Of the roles, or of earlier ones until `current`."""
        self.current = self.stopped = False
        self.outcome: WorkbookOutcome | None = None
        """Only ever of the present roles."""
        self._menu: tuple[WorkbookOutcome, Menu] | None = None
        self.way_out = ""
        """The option of the menu that Design mode should open on."""
        self.selection: tuple[CellRef, ...] = ()
        """The current cell, then the other filled ones that are selected."""
        self.mistyped = False
        """Whether the editor shows something that it could not put into the roles."""
        self._waiting: Callable[[], object] | None = None
        self._earlier: list[Roles] = []
        self._later: list[Roles] = []
        self._judged: object = None
        self._titles: dict[CellRef, str] | None = None
        self.changed.connect(shell.refresh_actions)
        shell.session.changed.connect(self._judge)
        shell.mode_changed.connect(self._judge)

    @property
    def edited(self) -> bool:
        """Whether a person has given roles that closing would lose."""
        return self.roles != self._first_roles

    @property
    def dirty(self) -> bool:
        """Whether the study on disk is not the one on show."""
        return self.edited or self.outdated or not self.saved

    @property
    def snapshot(self) -> Snapshot | None:
        """Of the open study, if it is this workbook's."""
        snapshot = self.shell.session.snapshot
        ours = snapshot and snapshot.study.path and snapshot.study.path.resolve() == self.path.resolve()
        return snapshot if ours else None

    @property
    def menu(self) -> Menu | None:
        """The ways out that have been found so far, if the outcome is a paradox."""
        return self._menu[1] if self._menu and self._menu[0] is self.outcome else None

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._later)

    @property
    def conflicting(self) -> frozenset[CellRef]:
        """The cells of the requirements that no design can meet together."""
        conflicts = self.outcome.verdict.conflicts if self.outcome else ()
        # The verdict has little time to narrow its conflicts, so the menu's take their place.
        conflicts = tuple(each.constraints for each in self.menu.conflicts) if self.menu else conflicts
        return frozenset(ref for conflict in conflicts for name in conflict if (ref := self.cell_of(name)))

    @property
    def circular(self) -> frozenset[CellRef]:
        """The formulas that are solved for, within a range, because they read their own result."""
        study, problems = self.derivation.study, self.derivation.problems
        solved = cells_of(study, ("unknowns",)).values() if study and study.unknowns else ()
        return frozenset((*solved, *(each.cell for each in problems if each.kind == "range" and each.cell)))

    def title_of(self, ref: CellRef) -> str:
        """A cell's label, with its address if another cell in the same role has that label."""
        assert self.book is not None
        if self._titles is None:
            self._titles = words.distinct_titles(self.book, self.requirements)
            self._titles |= words.distinct_titles(self.book, self.roles.varied)
        return self._titles.get(ref) or words.title_of(self.book, ref)

    def name_of(self, ref: CellRef) -> str:
        """What the study calls a cell."""
        return self.derivation.translation.names.get(ref, "") if self.derivation.translation else ""

    def cell_of(self, constraint: str) -> CellRef | None:
        """The cell that a constraint came from, if it came from one."""
        remarks = self.outcome.study.remarks.get(("constraints", constraint)) if self.outcome else None
        with suppress(ValueError):
            return CellRef.parse(remarks.cell if remarks else "")
        return None

    def value_of(self, ref: CellRef) -> float | str | bool | None:
        """A cell's value at the design, if there is a design and it bears on the cell."""
        if self.outcome is None or (cell := self.book.cell(ref) if self.book else None) is None:
            return None
        if ref in self.roles.varied or ref in self.roles.negotiable:
            return self.outcome.cells.get(ref)
        return None if isinstance(cell.value, str | bool) else self.outcome.values.get(self.name_of(ref))

    def adopt(self, book: Workbook | None, roles: Roles, path: Path, saved: str = "", outdated: bool = False) -> None:
        """Show a workbook with the roles that were suggested, or that its saved study has."""
        self.book, self.path, self.saved, self.outdated = book, path, saved, outdated
        self.roles = self._first_roles = roles
        self.derivation, self.selection, self._earlier, self._later = Derivation(), (), [], []
        self.current, self.outcome, self._titles, self.requirements = False, None, None, dict(roles.required)
        self.loaded.emit()
        self.selected.emit()
        self.refresh()

    def mark_saved(self, text: str) -> None:
        self.saved, self.outdated, self.lost, self._first_roles = text, False, (), self.roles
        self.refresh()

    def select(self, cells: tuple[CellRef, ...]) -> None:
        if cells != self.selection:
            self.finishing.emit()
            self.selection = cells
            self.selected.emit()

    def edit(self, change: Callable[[Roles], Roles]) -> None:
        """Make one undoable change of roles."""
        if (roles := change(self.roles)) != self.roles:
            self._earlier.append(self.roles)
            self.roles, self._later = roles, []
            self.refresh()

    def once_translated(self, then: Callable[[], object]) -> None:
        """Act on the roles as they are on show, with whatever is being typed, if they make a study."""
        self.finishing.emit()
        if self.mistyped:
            return
        if self.stopped:
            self.refresh()
        if not self.current:
            self._waiting = then
        elif self.derivation.translation:
            then()

    def translate_now(self) -> None:
        """For when the window is about to close, and cannot wait for a job."""
        if self.book is not None and not self.current:
            self.derivation, self.current = derive(self.book, self.roles, self.saved, self.path, silently), True

    def revert(self) -> None:
        self.edit(lambda roles: self._first_roles)

    def undo(self) -> None:
        self._travel(self._earlier, self._later)

    def redo(self) -> None:
        self._travel(self._later, self._earlier)

    def refresh(self) -> None:
        """Translate and solve again."""
        self.current, self.stopped, self.outcome, self._judged = False, False, None, None
        self._titles = self._waiting = None
        self.requirements |= self.roles.required
        for key in ("derive", "verdict", "menu"):
            self.shell.jobs.cancel(key, self)
        if self.book is not None:
            work = partial(derive, self.book, self.roles, self.saved, self.path)
            self.shell.jobs.start(
                "derive", lambda job: work(progress_of(job)), self._derived, self._failed, "Translating", self
            )
        self.roles_changed.emit()
        self.changed.emit()

    def _travel(self, source: list[Roles], target: list[Roles]) -> None:
        if source:
            target.append(self.roles)
            self.roles = source.pop()
            self.refresh()

    def _derived(self, derivation: Derivation) -> None:
        self.derivation, self.current, self._titles = derivation, True, None
        self.requirements = dict.fromkeys(derivation.checks, RequiredCell()) | self.requirements
        then, self._waiting = self._waiting, None
        self._judge()
        self.changed.emit()
        if then and derivation.translation:
            then()

    def _judge(self) -> None:
        """Solve the study that the roles give, under the decisions that have been taken on it."""
        if not self.current or (study := self.derivation.study) is None or self.shell.mode != MODE:
            return
        snapshot = self.snapshot
        decisions, reached = (snapshot.decisions, (snapshot.run.steps, snapshot.run.design)) if snapshot else ((), None)
        if (subject := (id(study), len(decisions), reached)) == self._judged:
            return
        self._judged, self.outcome, self.stopped = subject, None, False
        self.shell.jobs.cancel("menu", self)
        running = snapshot if snapshot and not self.dirty and snapshot.written.sources[0].text == self.saved else None

        def work(job: Job) -> WorkbookOutcome:
            relaxed, overrides = (running.study, running.overrides) if running else lay_over(study, decisions)
            found = job.compute(outcome_of, relaxed, design_on_show(running) if running else None, watch_of(job))
            outcome = replace(found, overrides=overrides)
            if job.cancelled():
                raise WorkbookJobCancelled
            return outcome

        self.shell.jobs.start("verdict", work, self._solved, self._failed, "Solving", self)
        self.changed.emit()

    def _solved(self, outcome: WorkbookOutcome) -> None:
        self.outcome, self.way_out = outcome, ""
        if outcome.verdict.verdict == "paradox":
            show = partial(self._show_menu, outcome)

            def work(job: Job) -> Menu:
                return job.compute(build_menu, outcome.study, watch=watch_of(job), on_menu=job.relay(show))

            self.shell.jobs.start("menu", work, show, title="Looking for ways out", owner=self)
        self.changed.emit()

    def _show_menu(self, outcome: WorkbookOutcome, menu: Menu) -> None:
        if menu.explanations:
            self._menu = outcome, menu
            self.changed.emit()

    def _failed(self, error: Exception) -> None:
        self.stopped = True
        self.changed.emit()
        if not isinstance(error, WorkbookJobCancelled):
            self.shell.session.report(error)
