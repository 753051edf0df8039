"""Where a run starts, and what is next."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from workbench.formulas.decimals import simplest_between
from workbench.loop.graph import TaskGraph
from workbench.loop.state import SETTLED, RunState, TaskState
from workbench.study.model import Study, Variable


def begin(study: Study, graph: TaskGraph) -> RunState:
    design = {name: _starting_value(variable) for name, variable in study.variables.items()}
    return RunState(design, dict.fromkeys(graph.tasks, TaskState()))


def carry_over(state: RunState, study: Study, graph: TaskGraph) -> RunState:
    """The run after a decision has changed its study. Its next step finds out which holds and locks survive."""
    fresh = begin(study, graph)
    if not state.steps:
        return fresh
    design = {name: study.variables[name].nearest(state.design.get(name, v)) for name, v in fresh.design.items()}
    return replace(
        fresh,
        design=design,
        held=state.held.intersection(study.blocking),
        locks={name: lock for name, lock in state.locks.items() if design.get(name) == lock.value},
        trail=state.trail if design.keys() == state.design.keys() else (),
        steps=state.steps,
        stale=True,
    )


def ready_tasks(graph: TaskGraph, state: RunState) -> tuple[str, ...]:
    """The unsettled tasks that wait for no other."""
    return tuple(
        name
        for name, node in graph.tasks.items()
        if state.tasks[name].stage not in SETTLED and all(state.tasks[above].stage in SETTLED for above in node.after)
    )


def unlocked(state: RunState, variables: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in variables if name not in state.locks)


def awaiting_proposals(graph: TaskGraph, state: RunState) -> tuple[str, ...]:
    """The tasks to ask next, all at once. There are none while any ready task has other work to do."""
    ready = ready_tasks(graph, state)
    asking = all(state.tasks[name].stage == "open" and unlocked(state, graph.tasks[name].variables) for name in ready)
    return ready if asking and not state.stale else ()


def _starting_value(variable: Variable) -> Fraction:
    if variable.start is not None:
        return variable.nearest(variable.start)
    middle, room = (variable.low + variable.high) / 2, (variable.high - variable.low) / 200
    return variable.nearest(simplest_between(middle - room, middle + room))
