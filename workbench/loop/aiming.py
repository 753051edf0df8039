"""With an objective, a task that passes is first sent toward the best design, so that no lock cuts that off."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from workbench.loop.situation import Situation
from workbench.loop.state import Event, Gradient, Move, Step
from workbench.loop.wording import advise, describe_aim
from workbench.study.model import Design

MOST_AIMS = 2
"""A proposer that has not followed by then keeps its own values."""


def best_with(now: Situation, fixed: Design) -> Design | None:
    """The best design found that has these values, and those that the engineer chose."""
    if (optimum := now.analysis.optimum) is None or optimum.design is None:
        return None
    return now.search.best_with({**now.values(_chosen(now)), **fixed}, optimum.design, now.state.witness)


def aim(now: Situation, task: str) -> Step | None:
    before, goal = now.state.tasks[task], now.study.objective
    if goal is None or before.chosen or before.aims >= MOST_AIMS or not (movable := now.movable(task)):
        return None
    design, target = now.state.design, best_with(now, now.fixed)
    if target is None or not (moving := [name for name in movable if target[name] != design[name]]):
        return None
    moves = (Move(name, "increase" if target[name] > design[name] else "decrease", target[name]) for name in moving)
    joint = Gradient(tuple(moves), joint=True)
    event = Event(f"For {describe_aim(goal)}, {advise(now.study.variables, joint)}.", "info", tuple(moving))
    after = replace(before, stage="open", gradients=(joint,), reviews=before.reviews + 1, aims=before.aims + 1)
    return Step("review", (event,), task, tasks={task: after}, witness=now.news(target))


def _chosen(now: Situation) -> Iterable[str]:
    return (name for task, state in now.state.tasks.items() if state.chosen for name in now.graph.tasks[task].variables)
