"""Everything that a window or a report shows of an open study, at one moment. It never changes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from workbench.loop.firewall import Context, context_of
from workbench.loop.graph import TaskGraph
from workbench.loop.schedule import ready_tasks
from workbench.loop.state import Analysis, Event, RunState, Stage
from workbench.negotiation.menu import Menu
from workbench.study.model import Study
from workbench.workspace.decisions.decision import Decision, Override


@dataclass(frozen=True, slots=True)
class Moment:
    """A line of the timeline: a step (by its kind), a `decision`, or a change of `study` or `plan`."""

    kind: str
    events: tuple[Event, ...]
    at: str
    task: str = ""
    step: int = 0
    decision: int = 0

    @property
    def sentence(self) -> str:
        return " ".join(event.sentence for event in self.events)


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    study: Study
    """With the overrides that are in force. It is the same object until a decision or an edit changes it."""
    written: Study
    """As its files have it."""
    digest: str
    graph: TaskGraph
    plan_faults: tuple[str, ...]
    """Why the declared tasks cannot run. The graph is then a derived one, to look at."""
    run: RunState
    analysis: Analysis | None
    menu: Menu | None
    decisions: tuple[Decision, ...]
    overrides: tuple[Override, ...]
    timeline: tuple[Moment, ...]
    can_go_back: bool
    notices: tuple[str, ...] = field(default=(), compare=False)
    """What opening had to report, such as a torn last line."""
    read_only: bool = field(default=False, compare=False)
    answering: bool = False
    """The run's design stands in for the answer, which no step has reached: see `overlay`."""

    @property
    def can_step(self) -> bool:
        return not (self.run.ended or self.read_only or self.plan_faults)

    @property
    def suspended(self) -> tuple[Override, ...]:
        return tuple(override for override in self.overrides if override.standing == "suspended")

    def context(self, task: str) -> Context:
        """Exactly what the task may see."""
        return context_of(self.study, self.graph, self.run, task)

    def task_title(self, name: str) -> str:
        """The author's own words or, for a task that the workbench made, its title with labels."""
        title = self.graph.tasks[name].title
        return title if name in self.written.tasks else self.study.labelled(title)

    def task_status(self, task: str) -> Stage | Literal["waiting"]:
        """The task's stage, or `waiting` while one above it is unsettled."""
        stage = self.run.tasks[task].stage
        return "waiting" if stage == "open" and task not in ready_tasks(self.graph, self.run) else stage

    def constraint_status(
        self, name: str
    ) -> Literal["waived", "conflict", "held", "pass", "fail", "error", "unchecked"]:
        """One word for a constraint. While stepping, a conflict shows once the run has reached it."""
        if self.study.constraints[name].waived:
            return "waived"
        reached = self.answering or self.run.outcome in ("paradox", "handed_over")
        if reached and self.analysis and name in self.analysis.conflicting:
            return "conflict"
        if name in self.run.held:
            return "held"
        return self.run.findings[name].status if name in self.run.findings else "unchecked"

    def is_locked(self, name: str) -> bool:
        """Whether a variable is locked, or an output belongs to a task that has finished."""
        if name in self.study.variables:
            return name in self.run.locks
        return name in self.graph.owners and self.run.tasks[self.graph.owners[name]].stage == "done"
