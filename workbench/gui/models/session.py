"""What the model features share: the settings, the open study's model run, and what the model last produced."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from workbench.agents.budgets import Spending
from workbench.agents.client import Client
from workbench.agents.compliance import RequestedChange, read_decision
from workbench.agents.endpoint import EndpointError
from workbench.agents.executor import GatedProposal
from workbench.agents.explainers import Commentary
from workbench.agents.gate import GateRuling, rule_on
from workbench.agents.planner import Plan
from workbench.agents.recording import ReplayTransport, read_recording, recording_path
from workbench.agents.settings import ModelSettings, load_settings
from workbench.gui.jobs import Job
from workbench.gui.models.calls_dialog import show_recording, show_requests
from workbench.gui.negotiation.session import negotiation_of
from workbench.gui.session import explain, watch_of
from workbench.solver.watch import Watch
from workbench.workspace.model_run import ModelRun, previews
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.workspace import Workspace

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

Result = TypeVar("Result")

_RULINGS_KEPT = 30


def model_session_of(shell: Shell) -> ModelSession:
    return shell.findChild(ModelSession) or ModelSession(shell)


class ModelSession(QObject):
    changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, shell.session
        self.settings = ModelSettings()
        self.fault = ""
        self.running = False
        """The loop is running with the model, as opposed to one question being put to it."""
        self.rulings: deque[GatedProposal] = deque(maxlen=_RULINGS_KEPT)
        self.commentary: Commentary | None = None
        self.proposed_plan: tuple[Plan, GateRuling] | None = None
        self.reading: RequestedChange | None = None
        self._run: ModelRun | None = None
        self._job: Job | None = None
        self._seen: Snapshot | None = self._session.snapshot
        self._session.opened.connect(self._forget)
        self._session.changed.connect(self._follow)
        self.reload_settings()

    @property
    def working(self) -> bool:
        return self._job is not None

    @property
    def spent(self) -> Spending:
        return self._run.meter.spent if self._run else Spending()

    @property
    def pending(self) -> tuple[GatedProposal, ...]:
        return self._run.pending if self._run and not self.working else ()

    def reload_settings(self) -> None:
        """Work under the old settings is cancelled, since they may have allowed what the new ones forbid."""
        try:
            settings, self.fault = load_settings(), ""
        except EndpointError as error:
            settings, self.fault = ModelSettings(), str(error)
        self.cancel()
        self.settings, self._run = settings, None
        self.changed.emit()

    def run(self) -> None:
        self._command("Running with the model", lambda run, watch: run.run(watch), running=True)

    def answer(self, task: str, allow: bool) -> None:
        self._command(
            "Running with the model", lambda run, watch: run.answer(task, allow=allow, watch=watch), running=True
        )

    def pause(self) -> None:
        if self._run and self.running:
            self._run.pause()

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def take_over(self) -> None:
        self.cancel()
        sentence = "The engineer has taken over: type or drag a value, or resume."
        self._session.command("Taking over", lambda workspace, job: workspace.stop("waiting", sentence))

    def finish_with_solver(self) -> None:
        self._session.command("Running with the solver", lambda workspace, job: workspace.run(watch=watch_of(job)))

    def renew_budgets(self) -> None:
        if self._run and not self.working:
            self._run.renew_budgets()
            self.changed.emit()

    def plan(self) -> None:
        self._command("Planning the tasks", lambda run, watch: run.plan(watch), self._planned)

    def adopt_plan(self) -> None:
        if self.proposed_plan and self.proposed_plan[1].confirmable:
            tasks = self.proposed_plan[0].tasks
            self._session.command("Adopting the plan", lambda workspace, job: workspace.plan(tasks))
        self.dismiss_plan()

    def dismiss_plan(self) -> None:
        self.proposed_plan = None
        self.changed.emit()

    def explain(self) -> None:
        self._command("Asking for an explanation", lambda run, watch: run.explain(watch), self._explained)

    def offer_option(self) -> None:
        if self.commentary and self.commentary.option:
            negotiation_of(self._session).offer(self.commentary.option)

    def read_decision(self, words: str) -> None:
        """It works with no endpoint too, where the words are plain enough."""
        settings = self.settings
        asks = settings.endpoint is not None and "compliance" in settings.budgets.permission.tools

        def work(workspace: Workspace, job: Job) -> RequestedChange:
            model = self._model_run(workspace, settings).model(watch_of(job)) if asks else None
            return read_decision(workspace.snapshot.study, words, settings.autonomy, model)

        self._start("Reading the decision", work, self.show_reading)

    def show_reading(self, reading: RequestedChange | None) -> None:
        self.reading = reading
        self.changed.emit()

    def replay(self) -> None:
        settings = self.settings

        def work(workspace: Workspace, job: Job) -> None:
            if workspace.path:
                replay = ReplayTransport(read_recording(recording_path(workspace.path)))
                self._watched(ModelRun(workspace, settings, replay)).replay(watch_of(job))

        self._start("Replaying the recorded calls", work)

    def preview(self) -> None:
        if (snapshot := self._session.snapshot) is not None:
            settings = self.settings
            self._shell.jobs.start(
                "preview",
                lambda job: previews(snapshot, settings),
                lambda requests: show_requests(self._shell.window, requests, settings.endpoint),
                owner=self,
            )

    def show_calls(self) -> None:
        if (workspace := self._session.workspace) is not None and workspace.path:
            path = recording_path(workspace.path)
            self._shell.jobs.start(
                "calls",
                lambda job: read_recording(path) if path.exists() else (),
                lambda exchanges: show_recording(self._shell.window, exchanges, path),
                self._session.report,
                owner=self,
            )

    def _command(
        self,
        title: str,
        work: Callable[[ModelRun, Watch], Result],
        done: Callable[[Result], object] | None = None,
        running: bool = False,
    ) -> None:
        settings = self.settings
        if settings.endpoint is None:
            self._shell.show_settings("models")
        elif not self.working:
            self.running = running
            self._start(title, lambda workspace, job: work(self._model_run(workspace, settings), watch_of(job)), done)

    def _start(
        self, title: str, work: Callable[[Workspace, Job], Result], done: Callable[[Result], object] | None = None
    ) -> None:
        workspace = self._session.workspace

        def end(fault: str) -> bool:
            if current := workspace is self._session.workspace:
                self._job, self.running, self.fault = None, False, fault
                self.changed.emit()
            return current

        def failed(error: Exception) -> None:
            end(explain(error) or "")
            if explain(error) is None:
                raise error

        if not self.working:
            self.fault = ""
            self._job = self._session.command(title, work, lambda result: end("") and done and done(result), failed)
            self.changed.emit()

    def _model_run(self, workspace: Workspace, settings: ModelSettings) -> ModelRun:
        """On the commands' thread, since the keyring may block."""
        run = self._run
        if run is None or run.workspace is not workspace or run.settings is not settings:
            assert settings.endpoint
            run = self._run = self._watched(ModelRun(workspace, settings, Client(settings.endpoint)))
        return run

    def _watched(self, run: ModelRun) -> ModelRun:
        run.on_ruling = lambda ruled: self._shell.jobs.send(lambda: self._log(run, ruled))
        return run

    def _log(self, run: ModelRun, ruled: GatedProposal) -> None:
        if run.workspace is self._session.workspace:
            self.rulings.appendleft(ruled)
            self.changed.emit()

    def _planned(self, planned: tuple[Plan, GateRuling]) -> None:
        self.proposed_plan = planned
        self.changed.emit()

    def _explained(self, commentary: Commentary) -> None:
        self.commentary = commentary
        if rule_on("option", self.settings.autonomy).verdict == "allow":
            self.offer_option()
        self.changed.emit()

    def _follow(self) -> None:
        """Words about an earlier state must not stand beside the present figures."""
        before, now = self._seen, self._session.snapshot
        self._seen = now
        if not (before and now and before.study is now.study):
            self.commentary, self.proposed_plan, self.reading = None, None, None
        elif before.run is not now.run:
            self.commentary = None
        self.changed.emit()

    def _forget(self) -> None:
        self._run, self._job, self.running, self.fault = None, None, False, ""
        self.rulings.clear()
