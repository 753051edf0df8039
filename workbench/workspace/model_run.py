"""A model at work on an open study: its run, its plans, its commentary and the decisions that it reads."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from workbench.agents.budgets import CostBudget, ImpactBudget, Meter
from workbench.agents.calls import ModelRequest, Transport
from workbench.agents.client import Client
from workbench.agents.endpoint import Endpoint
from workbench.agents.executor import Executor, GatedProposal, executor_request
from workbench.agents.explainers import (
    Commentary,
    explain_menu,
    explain_review,
    negotiator_request,
    review_figures,
    reviewer_request,
)
from workbench.agents.gate import GateRuling, rule_on
from workbench.agents.model import LanguageModel
from workbench.agents.planner import Plan, make_plan, planner_request
from workbench.agents.recording import Recorder, ReplayTransport, read_recording, recording_path
from workbench.agents.settings import ModelSettings, load_settings
from workbench.loop.firewall import Context
from workbench.loop.proposers import Budget, Interruption
from workbench.loop.schedule import unlocked
from workbench.loop.state import DesignProposal
from workbench.solver.watch import Watch
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.workspace import Workspace

_UNWATCHED = Watch()


class ModelRun:
    """Its commands take turns like the workspace's. `pause`, `meter` and `pending` are safe on any thread."""

    def __init__(self, workspace: Workspace, settings: ModelSettings, transport: Transport) -> None:
        self.workspace = workspace
        self.settings = settings
        self.meter = Meter(settings.budgets)
        self.on_ruling: Callable[[GatedProposal], None] | None = None
        path = None if isinstance(transport, ReplayTransport) else workspace.path
        self._model = LanguageModel(transport, self.meter, Recorder(recording_path(path)) if path else None)
        self._executor = Executor(self._model, workspace.snapshot.study, settings.autonomy)
        self._executor.on_ruling = lambda ruled: self.on_ruling(ruled) if self.on_ruling else None
        self._pausing = threading.Event()

    def model(self, watch: Watch = _UNWATCHED) -> LanguageModel:
        return replace(self._model, cancelled=watch.cancelled)

    @property
    def pending(self) -> tuple[GatedProposal, ...]:
        """The proposals that wait for the engineer, without any that the run has left behind."""
        snapshot = self.workspace.snapshot
        waiting = tuple(self._executor.pending.values()) if snapshot.run.outcome == "waiting" else ()
        return tuple(
            ruled
            for ruled in waiting
            if ruled.context.task in snapshot.graph.tasks and snapshot.context(ruled.context.task) == ruled.context
        )

    def run(self, watch: Watch = _UNWATCHED) -> str:
        """Run, or resume, until the run ends or needs a person. Returns why the model stopped, if it did."""
        executor = self._executor
        executor.model, executor.study, executor.stopped = self.model(watch), self.workspace.snapshot.study, None
        running = self.settings.budgets.running
        try:
            self.workspace.run(self, Budget(seconds=running.seconds + 600, concurrency=running.concurrency), watch)
        finally:
            self._pausing.clear()
        run = self.workspace.snapshot.run
        refusals = [task.refusal for task in run.tasks.values() if task.refusal and run.outcome == "exhausted"]
        refused = f"The model's last proposal was refused: {refusals[0]}." if refusals else ""
        return f"{executor.stopped or ''} {refused}".strip()

    def replay(self, watch: Watch = _UNWATCHED) -> str:
        """Run on recorded replies. They cost nothing and were asked for, so none waits to be allowed."""
        budgets = self.settings.budgets
        unlimited = replace(budgets, cost=CostBudget(10**15, math.inf), impact=ImpactBudget(1.0, 10**9))
        self.settings = replace(self.settings, budgets=unlimited)
        self._executor.autonomy = replace(self.settings.autonomy, propose="automatic")
        self.renew_budgets()
        return self.run(watch)

    def propose(self, context: Context) -> DesignProposal:
        if self._pausing.is_set():
            raise Interruption("waiting", "The model is paused.")
        return self._executor.propose(context)

    def pause(self) -> None:
        """Finish the calls under way, which are paid for, and make no more."""
        self._pausing.set()

    def answer(self, task: str, *, allow: bool, watch: Watch = _UNWATCHED) -> str:
        """Allow or decline a pending proposal, and run on."""
        if all(ruled.context.task != task for ruled in self.pending):
            raise WorkspaceError("That proposal no longer waits: the run has moved on.")
        self._executor.answer(task, allow=allow)
        return self.run(watch)

    def renew_budgets(self) -> None:
        self.meter = Meter(self.settings.budgets)
        self._model = replace(self._model, meter=self.meter)

    def plan(self, watch: Watch = _UNWATCHED) -> tuple[Plan, GateRuling]:
        """A valid plan, which is adopted at once only if the gate allows it."""
        snapshot = self.workspace.snapshot
        plan = make_plan(snapshot.study, self.model(watch))
        doubt = "Adopting it starts the run again." if snapshot.run.steps else ""
        ruling = rule_on("plan", self.settings.autonomy, doubt=doubt)
        if ruling.verdict == "allow":
            self.workspace.plan(plan.tasks)
        return plan, ruling

    def explain(self, watch: Watch = _UNWATCHED) -> Commentary:
        """The negotiator speaks once there is a menu, and the reviewer before that."""
        snapshot = self.workspace.snapshot
        if snapshot.menu:
            return explain_menu(snapshot.study, snapshot.menu, self.model(watch), watch)
        if not review_figures(snapshot.study, snapshot.run):
            raise WorkspaceError("Nothing fails at present, so there is nothing to explain.")
        return explain_review(snapshot.study, snapshot.run, snapshot.analysis, self.model(watch), watch)


def previews(snapshot: Snapshot, settings: ModelSettings) -> dict[str, ModelRequest]:
    """What each permitted role would send as the study stands, by a title for it. Nothing is sent."""
    permission, study = settings.budgets.permission, snapshot.study
    requests = {
        f"Executor: {node.title}": executor_request(snapshot.context(task), permission.data)
        for task, node in snapshot.graph.tasks.items()
        if unlocked(snapshot.run, node.variables)
    }
    requests["Planner"] = planner_request(study, permission.data)
    if snapshot.menu:
        requests["Negotiator"] = negotiator_request(study, snapshot.menu, permission.data)
    else:
        requests["Reviewer"] = reviewer_request(study, snapshot.run, snapshot.analysis, permission.data)
    return {title: request for title, request in requests.items() if request.role in permission.tools}


def run_with_model(workspace: Workspace, endpoint: Endpoint, watch: Watch = _UNWATCHED) -> str:
    """With nobody to ask, a proposal that waits at the gate must not hide a proved paradox."""
    stopped = ModelRun(workspace, load_settings(), Client(endpoint)).run(watch)
    run, analysis = workspace.snapshot.run, workspace.snapshot.analysis
    if run.outcome == "waiting" and analysis and analysis.verdict == "paradox":
        workspace.stop("exhausted", "No proposal could change the verdict.")
    return stopped


def replay_with_model(workspace: Workspace, recording: Path, watch: Watch = _UNWATCHED) -> str:
    """Run with the recorded replies in place of a model."""
    return ModelRun(workspace, load_settings(), ReplayTransport(read_recording(recording))).replay(watch)
