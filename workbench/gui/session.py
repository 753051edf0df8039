"""What the panels share: the current snapshot, the selection, and the one way to send a command."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.gui.jobs import Job, Jobs

if TYPE_CHECKING:
    from fractions import Fraction

    from workbench.negotiation.menu import Menu
    from workbench.solver.results import Optimum
    from workbench.solver.watch import Watch
    from workbench.study.changes import Change
    from workbench.study.model import Design, Study
    from workbench.workspace.overlay import Overlay
    from workbench.workspace.snapshot import Snapshot
    from workbench.workspace.workspace import Workspace

Result = TypeVar("Result")
Kind = Literal["variable", "parameter", "derived", "constraint", "task"]

_FRAME_MS = 60
_POLL_MS = 2000


@dataclass(frozen=True, slots=True)
class Selection:
    kind: Kind
    name: str


@dataclass(frozen=True, slots=True)
class Preview:
    """An option under the pointer."""

    changes: tuple[Change, ...]
    design: Design | None = None
    label: str = ""


def explain(error: Exception) -> str | None:
    """The message of an error that was written for the user. Any other error is a fault of ours."""
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename and error.strerror else str(error)
    return str(error) if type(error).__module__.startswith("workbench.") else None


def message_of(error: Exception) -> str:
    """What to tell the user. A fault of ours is raised again, for the window to report."""
    if (message := explain(error)) is None:
        raise error
    return message


def watch_of(job: Job) -> Watch:
    """Let a job cancel the solver, show its progress, and hand it to a worker."""
    from workbench.solver.watch import Watch

    return Watch(job.cancelled, lambda progress: job.report(progress.stage, progress.share), job.in_worker)


class Session(QObject):
    changed = Signal()
    opened = Signal()
    busy_changed = Signal()
    selection_changed = Signal()
    preview_changed = Signal()
    focus_changed = Signal()
    outdated_changed = Signal()
    optimum_changed = Signal()
    causes_asked = Signal()
    disk_due = Signal()
    """Fires every few seconds: time to look for what has changed outside the window."""
    notified = Signal(str, str)
    """A sentence for the user, and its tone."""

    def __init__(self, jobs: Jobs, read_only: bool = False, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.workspace: Workspace | None = None
        self.snapshot: Snapshot | None = None
        """What the panels show: `recorded`, with the answer laid over it."""
        self.recorded: Snapshot | None = None
        self.overlay: Overlay | None = None
        self._stepping = False
        self.selection: Selection | None = None
        self.preview: Preview | None = None
        self.focus: tuple[str, ...] = ()
        self.outdated = False
        """Whether the run converged on simulator results that are no longer fresh."""
        self._leading: tuple[Menu, int] | None = None
        self._optimum: tuple[Study, Optimum] | None = None
        self.commands: list[Job] = []
        """Those that have not finished, the running one first."""
        self._replay = read_only
        # A run can record hundreds of steps a second; the panels draw only the latest.
        self._frame = QTimer(self, singleShot=True, interval=_FRAME_MS)
        self._frame.timeout.connect(self.refresh)
        # Polling also works on network drives, and survives editors that save by renaming.
        poll = QTimer(self, interval=_POLL_MS)
        poll.timeout.connect(self.disk_due)
        poll.start()

    @property
    def read_only(self) -> bool:
        return self._replay or (self.snapshot is not None and self.snapshot.read_only)

    @property
    def busy(self) -> bool:
        return bool(self.commands)

    @property
    def optimum(self) -> Optimum | None:
        """The best design of the study as it stands, once a run has recorded it or a search has found it."""
        if (snapshot := self.snapshot) is None or snapshot.analysis is None:
            return None
        found = self._optimum[1] if self._optimum and self._optimum[0] is snapshot.study else None
        return snapshot.analysis.optimum or found

    @property
    def conflict(self) -> tuple[str, ...]:
        """The conflict on show: the one that was chosen, or else the one whose gap the headline gives."""
        if self.focus or (snapshot := self.snapshot) is None:
            return self.focus
        if snapshot.menu and snapshot.menu.conflicts:
            if self._leading is None or self._leading[0] is not snapshot.menu:
                from workbench.negotiation.wording import leading_conflict

                self._leading = snapshot.menu, leading_conflict(snapshot.study, snapshot.menu)
            return snapshot.menu.conflicts[self._leading[1]].constraints
        return snapshot.analysis.conflicts[0] if snapshot.analysis and snapshot.analysis.conflicts else ()

    def set_optimum(self, study: Study, optimum: Optimum) -> None:
        self._optimum = study, optimum
        self.optimum_changed.emit()

    def set_outdated(self, outdated: bool) -> None:
        if outdated != self.outdated:
            self.outdated = outdated
            self.outdated_changed.emit()

    def attach(self, workspace: Workspace | None) -> None:
        """Take over an open workspace. The previous one is closed once its commands have ended."""
        previous, self.workspace = self.workspace, workspace
        self.cancel()
        if previous is not None:
            self.jobs.enqueue("", lambda job: previous.close())
        if workspace is not None:
            workspace.on_change = lambda snapshot: self.jobs.send(self._refresh_soon)
        self.snapshot = self.recorded = workspace.snapshot if workspace else None
        self.overlay = None
        self.selection, self.preview, self.focus = None, None, ()
        for signal in (self.opened, self.changed, self.selection_changed, self.preview_changed, self.focus_changed):
            signal.emit()

    def show(self, snapshot: Snapshot | None) -> None:
        if snapshot is not self.recorded:
            self.recorded = snapshot
            self._lay_over()

    def set_overlay(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self._lay_over()

    @property
    def stepping(self) -> bool:
        return self._stepping

    def set_stepping(self, stepping: bool) -> None:
        if stepping != self._stepping:
            self._stepping = stepping
            if self.overlay:
                self._lay_over()

    def _lay_over(self) -> None:
        snapshot = self.recorded
        if snapshot and self.overlay:
            snapshot = self.overlay.over(snapshot, self._stepping)
        previous, self.snapshot = self.snapshot, snapshot
        # The panels must never be asked about a name that the study has lost.
        lost_selection = self.selection is not None and not _holds(snapshot, self.selection)
        lost_focus = not all(_holds(snapshot, Selection("constraint", name)) for name in self.focus)
        lost_preview = bool(self.preview) and not (previous and snapshot and previous.study is snapshot.study)
        self.selection = None if lost_selection else self.selection
        self.focus = () if lost_focus else self.focus
        self.preview = None if lost_preview else self.preview
        self.changed.emit()
        for lost, signal in (
            (lost_selection, self.selection_changed),
            (lost_focus, self.focus_changed),
            (lost_preview, self.preview_changed),
        ):
            if lost:
                signal.emit()

    def refresh(self) -> None:
        if self.workspace is not None:
            self.show(self.workspace.snapshot)

    def command(
        self,
        title: str,
        work: Callable[[Workspace, Job], Result],
        done: Callable[[Result], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Job | None:
        """Run `work` in the background after all earlier commands, then show the workspace's new state."""
        workspace = self.workspace
        if workspace is None:
            return None

        def end() -> bool:
            self.commands.remove(job)
            self.refresh()
            self.busy_changed.emit()
            return workspace is self.workspace

        job = self.jobs.enqueue(
            title,
            lambda job: work(workspace, job),
            lambda result: end() and done and done(result),
            lambda error: failed(error) if end() and failed else self.report(error),
        )
        self.commands.append(job)
        self.busy_changed.emit()
        return job

    def cancel(self) -> None:
        for job in self.commands:
            job.cancel()

    def report(self, error: Exception) -> None:
        """Tell the user why a command was refused, or raise an error that no user can have caused."""
        self.notified.emit(message_of(error), "fail")

    def propose(self, values: Mapping[str, Fraction | str]) -> None:
        """Send the engineer's proposal. It changes the design that is on show, even if no step has recorded that."""
        shown = self._unrecorded_design

        def work(workspace: Workspace, job: Job) -> Snapshot:
            if shown is None:
                return workspace.propose(values, watch=watch_of(job))
            return workspace.adopt(shown, values, watch_of(job))

        def done(snapshot: Snapshot) -> None:
            if snapshot.run.rejected is not None:
                self.notified.emit(snapshot.study.labelled(snapshot.timeline[-1].sentence), "warn")

        def failed(error: Exception) -> None:
            # Nothing changed, so whatever was dragged must be told to go back.
            self.changed.emit()
            self.report(error)

        self.command("Checking the proposal", work, done, failed)

    def toggle_lock(self, variable: str) -> None:
        shown = self._unrecorded_design

        def work(workspace: Workspace, job: Job) -> None:
            if shown is not None:
                workspace.adopt(shown, {}, watch_of(job))
            command = workspace.unlock if variable in workspace.snapshot.run.locks else workspace.lock
            command(variable, watch=watch_of(job))

        self.command("Checking the locks", work)

    def select(self, selection: Selection | None) -> None:
        if selection is not None and not _holds(self.snapshot, selection):
            selection = None
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def set_preview(self, preview: Preview | None) -> None:
        if preview != self.preview:
            self.preview = preview
            self.preview_changed.emit()

    def set_focus(self, constraints: tuple[str, ...]) -> None:
        if tuple(constraints) != self.focus:
            self.focus = tuple(constraints)
            self.focus_changed.emit()

    @property
    def _unrecorded_design(self) -> Design | None:
        snapshot, recorded = self.snapshot, self.recorded
        differs = snapshot and recorded and (snapshot.run.design != recorded.run.design or recorded.run.locks)
        return snapshot.run.design if snapshot and snapshot.answering and differs else None

    def _refresh_soon(self) -> None:
        if not self._frame.isActive():
            self._frame.start()


def selection_of(
    snapshot: Snapshot, name: str, kinds: tuple[Kind, ...] = ("variable", "constraint", "parameter", "derived", "task")
) -> Selection | None:
    """Whatever in the study has this name."""
    return next((Selection(kind, name) for kind in kinds if _holds(snapshot, Selection(kind, name))), None)


def _holds(snapshot: Snapshot | None, selection: Selection) -> bool:
    if snapshot is None:
        return False
    study, name = snapshot.study, selection.name
    return {
        "variable": name in study.variables,
        "parameter": name in study.parameters,
        "derived": name in study.derived or name in study.unknowns or name in study.simulated,
        "constraint": name in study.constraints or name in study.unchecked,
        "task": name in snapshot.graph.tasks,
    }[selection.kind]
