"""What a run adds to a plot: the design, its trail, the gradient and the locks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.loop.wording import describe_gradient
from workbench.negotiation.menu import Gap
from workbench.study.model import Design

if TYPE_CHECKING:
    from workbench.workspace.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Arrow:
    start: Design
    end: Design
    text: str = ""


@dataclass(frozen=True, slots=True)
class Marks:
    design: Design | None = None
    trail: tuple[Design, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    locked: frozenset[str] = frozenset()
    held: frozenset[str] = frozenset()
    conflicts: tuple[tuple[str, ...], ...] = ()
    witness: Design | None = None
    """A design known to pass, from which a projection's search starts."""
    movable: bool = True
    points: tuple[tuple[str, Design, bool], ...] = ()
    """Other designs, such as examples: each with its label and whether it passes."""
    advisory: bool = False
    """Whether advisory constraints are drawn too. They exclude no ground."""
    conflict: tuple[str, ...] = ()
    """The conflict on show, beside which other constraints are left out or faded."""
    gap: Gap | None = None
    """That conflict's gap, as the menu states it."""
    starting: bool = False
    """Whether the design is mere starting values, which the view need not keep in sight."""
    answer: bool = False
    """Whether the design is the answer, around which the view should show a region."""


NO_MARKS = Marks()


def marks_of(snapshot: Snapshot, conflict: tuple[str, ...] = ()) -> Marks:
    run, analysis = snapshot.run, snapshot.analysis
    arrows = tuple(
        Arrow(
            run.design,
            {**run.design, **{move.variable: move.boundary for move in gradient.moves}},
            "joint move"
            if gradient.moves[1:]
            else describe_gradient(snapshot.study.variables, gradient).partition(", ")[2],
        )
        for gradient in (() if run.ended else run.gradients)
    )
    samples = [("", sample.design, sample.passed) for sample in analysis.samples] if analysis else []
    rejected = [("rejected", run.rejected, False)] if run.rejected else []
    explanations = snapshot.menu.explanations if snapshot.menu else ()
    return Marks(
        design=run.design,
        trail=run.trail,
        arrows=arrows,
        locked=frozenset(run.locks),
        held=frozenset(name for name in run.held if snapshot.constraint_status(name) == "held"),
        conflicts=analysis.conflicts if analysis else (),
        witness=analysis.design if analysis and analysis.verdict == "feasible" else None,
        movable=not snapshot.read_only,
        points=(*samples, *rejected),
        conflict=conflict,
        gap=next((each.gap for each in explanations if each.conflict.constraints == conflict), None),
        starting=bool(conflict) and (snapshot.answering or not run.steps),
        answer=snapshot.answering and analysis is not None and analysis.verdict == "feasible",
    )
