"""The state of a run, the steps that change it, and the pure function from one state to the next."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from workbench.formats import stored
from workbench.solver.results import Optimum
from workbench.study.findings import ConstraintFinding
from workbench.study.model import Design

Outcome = Literal[
    "converged",
    "paradox",
    "undecided",
    "exhausted",
    "waiting",
    "handed_over",
    "cancelled",
    "failed",
    "unknown_result",
]
ENDINGS: tuple[Outcome, ...] = ("converged", "paradox", "undecided", "handed_over")
StepKind = Literal["propose", "assert", "review", "lock", "integrate", "negotiate", "stop"]
Tone = Literal["neutral", "info", "pass", "fail", "warn", "lock"]

Stage = Literal["open", "proposed", "failed", "passed", "done", "provisional", "blocked"]
"""Where a task stands. It is settled once `done` (locked), `provisional` (it passes, but cannot lock) or `blocked`."""
SETTLED: tuple[Stage, ...] = ("done", "provisional", "blocked")

SOLVER = "solver"
ENGINEER = "engineer"


@dataclass(frozen=True, slots=True)
class Sample:
    """A design that was tried through the simulators."""

    design: Design
    passed: bool


@stored("verdict")
@dataclass(frozen=True, slots=True)
class Analysis:
    """The solver's verdict on the whole study."""

    verdict: Literal["feasible", "paradox", "undecided"]
    design: Design | None = None
    """For a paradox, one that meets the constraints in `rest`."""
    conflicts: tuple[tuple[str, ...], ...] = ()
    rest: tuple[str, ...] = ()
    """For a paradox, the blocking constraints outside every conflict."""
    note: str = ""
    """Why it is undecided, or that the conflicts may be incomplete."""
    samples: tuple[Sample, ...] = ()
    optimum: Optimum | None = None
    """With an objective, once the best design has been looked for."""
    certified: bool = False
    """For a paradox: the proof checker has accepted a proof of it."""
    rejected: bool = False
    """It is undecided because the proof checker rejected the solver's proof."""

    @property
    def unchecked(self) -> bool:
        return self.verdict == "paradox" and not self.certified

    @property
    def conflicting(self) -> frozenset[str]:
        return frozenset(name for conflict in self.conflicts for name in conflict)


@dataclass(frozen=True, slots=True)
class Move:
    """Take a variable to `boundary`, or beyond it if the gradient has this move alone. The boundary is checked."""

    variable: str
    direction: Literal["increase", "decrease"]
    boundary: Fraction
    exact: bool = True
    """False if the true limit is a little further than the boundary, or excludes its own value."""
    alone: bool = False
    """True if only the boundary itself will do, as for an equality."""


@dataclass(frozen=True, slots=True)
class Gradient:
    """How to mend a failure. A bare one names no constraint; a joint one must be followed as a whole."""

    moves: tuple[Move, ...]
    constraint: str = ""
    joint: bool = False


@dataclass(frozen=True, slots=True)
class DesignProposal:
    """Values in declared units. The engineer's proposal names no task, and may set any unlocked variable."""

    task: str
    values: Design
    by: str = SOLVER
    note: str = ""
    fault: str = ""
    """Why the proposer gave nothing usable. That costs an attempt."""


@dataclass(frozen=True, slots=True)
class Lock:
    value: Fraction
    manual: bool = False


@dataclass(frozen=True, slots=True)
class TaskState:
    stage: Stage = "open"
    proposal: DesignProposal | None = None
    """The one that awaits its assertion."""
    gradients: tuple[Gradient, ...] = ()
    tried: tuple[Design, ...] = ()
    """Its proposals since the run last started or resumed."""
    reviews: int = 0
    refusal: str = ""
    """Why its last proposal was rejected, in words that may cross the firewall."""
    aims: int = 0
    """How often it has been sent toward the best design."""
    chosen: bool = False
    """The engineer gave it values that pass, so it keeps them even if others are better."""


@dataclass(frozen=True, slots=True)
class Event:
    sentence: str
    tone: Tone = "neutral"
    names: tuple[str, ...] = ()
    """The variables and constraints that it is about."""


@stored("step")
@dataclass(frozen=True, slots=True)
class Step:
    """What one step did. Each mapping holds only the entries that changed."""

    kind: StepKind
    events: tuple[Event, ...]
    task: str = ""
    design: Design = field(default_factory=dict)
    findings: Mapping[str, ConstraintFinding] = field(default_factory=dict)
    outputs: Mapping[str, float | None] = field(default_factory=dict)
    tasks: Mapping[str, TaskState] = field(default_factory=dict)
    held: tuple[str, ...] = ()
    lapsed: tuple[str, ...] = ()
    """Held constraints that a decision broke. Nothing else ends a hold."""
    locks: Mapping[str, Lock | None] = field(default_factory=dict)
    witness: Design = field(default_factory=dict)
    visited: bool = False
    """Whether the design that results belongs on the trail."""
    rejected: Design | None = None
    unsettles: bool = False
    """Whether the next step must check the holds and locks again."""
    outcome: Outcome | None = None
    """The outcome after this step: None while the run goes on."""


@dataclass(frozen=True, slots=True)
class RunState:
    design: Design
    """Every variable. One whose task has not yet proposed has its starting value."""
    tasks: Mapping[str, TaskState]
    findings: Mapping[str, ConstraintFinding] = field(default_factory=dict)
    outputs: Mapping[str, float | None] = field(default_factory=dict)
    """Derived values at the design, in declared units."""
    held: frozenset[str] = frozenset()
    locks: Mapping[str, Lock] = field(default_factory=dict)
    witness: Design = field(default_factory=dict)
    """The last full design known to extend the locks. It is checked again before each use."""
    trail: tuple[Design, ...] = ()
    rejected: Design | None = None
    """The design that the last step refused."""
    steps: int = 0
    outcome: Outcome | None = None
    message: str = ""
    """Why the run has that outcome."""
    stale: bool = False
    """The study has changed under the run, so the next step checks its holds and locks again."""

    @property
    def ended(self) -> bool:
        """Whether stepping can do no more. A run with any other outcome can be resumed."""
        return self.outcome in ENDINGS

    @property
    def gradients(self) -> tuple[Gradient, ...]:
        return tuple(gradient for task in self.tasks.values() for gradient in task.gradients)


def apply(state: RunState, step: Step) -> RunState:
    design = {**state.design, **step.design} if step.design else state.design
    new_point = step.visited and state.trail[-1:] != (design,)
    message = state.message if step.kind in ("propose", "lock") else step.events[-1].sentence
    return replace(
        state,
        design=design,
        tasks={**state.tasks, **step.tasks} if step.tasks else state.tasks,
        findings={**state.findings, **step.findings} if step.findings else state.findings,
        outputs={**state.outputs, **step.outputs} if step.outputs else state.outputs,
        held=state.held.difference(step.lapsed).union(step.held) if step.held or step.lapsed else state.held,
        locks={n: lock for n, lock in {**state.locks, **step.locks}.items() if lock} if step.locks else state.locks,
        witness={**state.witness, **step.witness} if step.witness else state.witness,
        trail=(*state.trail, design) if new_point else state.trail,
        rejected=step.rejected,
        steps=state.steps + 1,
        outcome=step.outcome,
        message=message if step.outcome else "",
        stale=step.unsettles or (state.stale and step.kind != "review"),
    )
