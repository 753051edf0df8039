"""What each node of the task graph says, and which nodes are in sight when some are folded."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from workbench.gui.design.graph.layout import Edge
from workbench.gui.design.statuses import TASKS, Badge, constraint_badge, value_text
from workbench.gui.session import Selection
from workbench.loop.graph import TaskGraph
from workbench.workspace.snapshot import Snapshot

INTEGRATION = ""
"""The node in which the whole design is checked. No task can have this name."""

_URGENCY = ("blocked", "failed", "proposed", "open", "passed", "provisional", "waiting", "done")
_INTEGRATION = {
    "converged": Badge("Passed", "pass", "pass", "The whole design meets every constraint."),
    "paradox": TASKS["blocked"],
    "handed_over": TASKS["blocked"],
}


@dataclass(frozen=True, slots=True)
class Line:
    icon: str
    tone: str
    name: str
    value: str = ""
    selection: Selection | None = None
    locked: bool = False
    quiet: bool = False


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    badge: Badge
    lines: tuple[Line, ...]
    folded: bool | None = None
    """None for a task with none inside it."""


def ancestors(graph: TaskGraph, task: str) -> list[str]:
    """From the task's parent outward."""
    found = []
    while task := graph.tasks[task].parent:
        found.append(task)
    return found


def stand_ins(graph: TaskGraph, folded: Set[str]) -> dict[str, str]:
    """The node that shows each task: its outermost folded ancestor, or its own."""
    return {name: next((up for up in reversed(ancestors(graph, name)) if up in folded), name) for name in graph.tasks}


def visible_edges(graph: TaskGraph, shown_by: Mapping[str, str]) -> list[Edge]:
    edges = dict.fromkeys((shown_by[a], shown_by[b]) for a, b in graph.edges if shown_by[a] != shown_by[b])
    sources = {source for source, _ in graph.edges}
    return [*edges, *((name, INTEGRATION) for name in graph.tasks if shown_by[name] == name and name not in sources)]


def task_card(snapshot: Snapshot, name: str, hidden: Sequence[str], most: int) -> Card:
    """`hidden` are the tasks folded into this one, and `most` limits the lines of each kind."""
    task = snapshot.graph.tasks[name]
    statuses = [snapshot.task_status(each) for each in (name, *hidden)]
    lines = []
    if task.parent:
        lines.append(Line("folder", "faint", f"in {snapshot.graph.tasks[task.parent].title}", quiet=True))
    if hidden:
        lines.append(Line("graph", "muted", f"{len(hidden)} tasks inside", f"{statuses[1:].count('done')} locked"))
    if task.inputs:
        passed_down = sorted(task.inputs, key=lambda each: each not in snapshot.graph.owners)
        lines.append(Line("import", "faint", ", ".join(passed_down), quiet=True))
    lines += _shorten([_value_line(snapshot, each) for each in task.variables], most, "variables")
    lines += _shorten([_value_line(snapshot, each) for each in task.outputs], most, "outputs")
    lines += _constraint_lines(snapshot, task.constraints, most)
    badge = TASKS[min(statuses, key=_URGENCY.index)]
    return Card(task.title, badge, tuple(lines), bool(hidden) if task.children else None)


def integration_card(snapshot: Snapshot, most: int) -> Card:
    badge = _INTEGRATION.get(snapshot.run.outcome or "", TASKS["waiting"])
    return Card("Integration", badge, tuple(_constraint_lines(snapshot, snapshot.graph.integration, most)))


def _value_line(snapshot: Snapshot, name: str) -> Line:
    variable, locked = name in snapshot.study.variables, snapshot.is_locked(name)
    icon, tone = ("lock", "lock") if locked else ("design", "accent") if variable else ("export", "muted")
    selection = Selection("variable" if variable else "derived", name)
    return Line(icon, tone, name, value_text(snapshot, name), selection, locked)


def _constraint_lines(snapshot: Snapshot, names: Sequence[str], most: int) -> list[Line]:
    badges = {name: constraint_badge(snapshot, name) for name in names}
    if len(names) > most:
        names = sorted(names, key=lambda name: badges[name].tone not in ("fail", "warn"))
    lines = [Line(badges[n].icon, badges[n].tone, n, selection=Selection("constraint", n)) for n in names]
    return _shorten(lines, most, "constraints")


def _shorten(lines: list[Line], most: int, noun: str) -> list[Line]:
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], Line("more", "faint", f"{len(lines) - most + 1} more {noun}", quiet=True)]
