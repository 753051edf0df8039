"""Which of Design's parts are on show for each question, and how they share the space."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.gui.extensions import Panel
    from workbench.workspace.snapshot import Snapshot

ANSWER, STEPS = "answer", "steps"


@dataclass(frozen=True, slots=True)
class RailQuestion:
    """A place on the rail."""

    id: str
    title: str
    icon: str
    tip: str


@dataclass(frozen=True, slots=True)
class PanelLayout:
    name: str
    columns: dict[str, float]
    """The areas from left to right, each with its share of the width."""
    graph: float = 0.0
    """The task graph's share of the height, above them."""


QUESTIONS = (
    RailQuestion(ANSWER, "Answer", "flag", "The best design, or what conflicts and who must give."),
    RailQuestion(STEPS, "Steps", "graph", "What the loop just did, and what is locked."),
    RailQuestion("values", "Values", "table", "Every value and margin, in each case."),
    RailQuestion("explore", "Explore", "chart", "Curves, sensitivities, pairs and what-ifs."),
)
_ROOM_FOR_PLOT = 820
"""The height from which the plot is still readable under the task graph."""


def question_of(panel: Panel) -> RailQuestion:
    """For a panel that has a place of its own."""
    return RailQuestion(panel.id, panel.title, panel.icon, "")


def layout_of(question: str, snapshot: Snapshot | None, height: int) -> PanelLayout:
    if question == STEPS and height >= _ROOM_FOR_PLOT:
        return PanelLayout("steps_tall", {"steps": 0.37, "tables": 0.27, "picture": 0.36}, graph=0.48)
    if question == STEPS:
        return PanelLayout("steps", {"steps": 0.62, "tables": 0.38}, graph=0.6)
    if question != ANSWER:
        return PanelLayout("beside", {"tables": 0.33, question: 0.67})
    if snapshot and snapshot.analysis and snapshot.analysis.verdict == "paradox":
        return PanelLayout("paradox", {"conflict": 0.58, "picture": 0.42})
    return PanelLayout("design", {"tables": 0.42, "picture": 0.58})


def question_for(snapshot: Snapshot) -> str:
    """What a moment of a replay is about."""
    stepping = snapshot.timeline and snapshot.timeline[-1].step and not (snapshot.run.ended or snapshot.menu)
    return STEPS if stepping else ANSWER
