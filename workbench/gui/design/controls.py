"""The commands behind Step, Run, Back and Reset, and solving a study as soon as it opens or changes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from workbench.gui.jobs import Job
from workbench.gui.session import watch_of

if TYPE_CHECKING:
    from workbench.gui.shell import Shell
    from workbench.study.model import Study
    from workbench.workspace.snapshot import Snapshot
    from workbench.workspace.workspace import Workspace

TIME_LIMIT = 10.0
_LONGER = 4
# The pauses between steps shrink geometrically, so that watching adds at most 1.8 s to any run.
_FIRST_PAUSE, _PAUSE_DECAY = 0.18, 0.9


class RunControls(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._settings, self._session = shell.settings, shell.session
        self._solved: Study | None = None
        self._patience = 1
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._solve_if_needed)
        # The worker solves while the mode is being built.
        self._session.opened.connect(self._solve_if_needed)
        self._session.changed.connect(self._soon.start)
        self._session.busy_changed.connect(self._soon.start)

    def can_change(self) -> bool:
        return self._session.workspace is not None and not self._session.read_only

    def can_step(self) -> bool:
        return self._session.snapshot is not None and self._session.snapshot.can_step

    def can_go_back(self) -> bool:
        return self.can_change() and self._session.snapshot is not None and self._session.snapshot.can_go_back

    def can_reset(self) -> bool:
        snapshot = self._session.snapshot
        return self.can_change() and snapshot is not None and bool(snapshot.run.steps or snapshot.run.outcome)

    def can_try_longer(self) -> bool:
        snapshot = self._session.snapshot
        if snapshot is None or snapshot.analysis is None or self._session.busy or snapshot.run.outcome == "converged":
            return False
        return snapshot.analysis.verdict == "undecided"

    def can_lock(self) -> bool:
        selection = self._session.selection
        return self.can_change() and selection is not None and selection.kind == "variable"

    def step(self) -> None:
        self._session.command("Stepping", lambda workspace, job: workspace.step(watch=watch_of(job)))

    def run(self) -> None:
        pause = _FIRST_PAUSE if self._settings.get("design.animate", True) else 0.0

        def work(workspace: Workspace, job: Job) -> None:
            show = workspace.on_change

            def show_and_pause(snapshot: Snapshot) -> None:
                nonlocal pause
                if show:
                    show(snapshot)
                job.stop.wait(pause)
                pause *= _PAUSE_DECAY

            workspace.on_change = show_and_pause
            try:
                workspace.run(watch=watch_of(job))
            finally:
                workspace.on_change = show

        self._session.command("Running", work)

    def back(self) -> None:
        self._session.cancel()
        self._session.command("Going back", lambda workspace, job: workspace.back())

    def reset(self) -> None:
        self._session.cancel()
        self._session.command("Resetting", lambda workspace, job: workspace.reset())

    def try_longer(self) -> None:
        self._patience *= _LONGER
        self._solve(again=True)

    def toggle_lock(self) -> None:
        if self._session.selection is not None:
            self._session.toggle_lock(self._session.selection.name)

    def _solve_if_needed(self) -> None:
        snapshot = self._session.snapshot
        if snapshot is None or self._session.busy or snapshot.study is self._solved:
            return
        self._solved, self._patience = snapshot.study, 1
        # Opening a study must never run its outside tools.
        if not snapshot.study.simulators:
            self._solve(again=False)

    def _solve(self, again: bool) -> None:
        seconds = self._settings.get("design.time_limit", TIME_LIMIT) * self._patience

        def work(workspace: Workspace, job: Job) -> None:
            workspace.time_limit = seconds
            workspace.solve(again=again, watch=watch_of(job))

        self._session.command(f"Solving for up to {seconds:g} s", work)
