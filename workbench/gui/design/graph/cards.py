"""What each node of the task graph says, and which nodes are in sight when some are folded."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass

from workbench.gui.design.folding import Folding, values_text
from workbench.gui.design.graph.layout import Edge
from workbench.gui.design.statuses import TASKS, Badge, constraint_badge, shows_lock, value_text, worst_constraint
from workbench.gui.session import Selection
from workbench.loop.graph import TaskGraph
from workbench.study.model import Study
from workbench.study.section_names import NAMED_IN_FORMULAS
from workbench.study.values import show_value
from workbench.wording import listed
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
class CardLine:
    icon: str
    tone: str
    name: str
    value: str = ""
    selection: Selection | None = None
    locked: bool = False
    quiet: bool = False


@dataclass(frozen=True, slots=True)
class TaskCard:
    title: str
    badge: Badge
    lines: tuple[CardLine, ...]
    folded: bool | None = None
    """None for a task with none inside it."""
    locks: tuple[bool, ...] = ()
    """For each of its variables, whether it is locked."""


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


def task_card(snapshot: Snapshot, name: str, hidden: Sequence[str], most: int) -> TaskCard:
    """`hidden` are the tasks folded into this one, and `most` limits the lines of each kind."""
    task = snapshot.graph.tasks[name]
    statuses = [snapshot.task_status(each) for each in (name, *hidden)]
    lines = []
    if task.parent:
        lines.append(CardLine("folder", "faint", f"in {snapshot.graph.tasks[task.parent].title}", quiet=True))
    if hidden:
        lines.append(CardLine("graph", "muted", f"{len(hidden)} tasks inside", f"{statuses[1:].count('done')} locked"))
    if task.inputs:
        passed_down = sorted(task.inputs, key=lambda each: each not in snapshot.graph.owners)
        lines.append(CardLine("import", "faint", "\n".join(labels_of(snapshot.study, passed_down)), quiet=True))
    lines += _value_lines(snapshot, task.variables, most, "variables")
    lines += _value_lines(snapshot, task.outputs, most, "outputs")
    lines += _constraint_lines(snapshot, task.constraints, most)
    badge = TASKS[min(statuses, key=_URGENCY.index)]
    variables = (each for own in (name, *hidden) for each in snapshot.graph.tasks[own].variables)
    locks = tuple(each in snapshot.run.locks for each in variables)
    return TaskCard(snapshot.task_title(name), badge, tuple(lines), bool(hidden) if task.children else None, locks)


def labels_of(study: Study, names: Sequence[str]) -> list[str]:
    """One for each family or setting."""
    folding = Folding(study, NAMED_IN_FORMULAS, names)
    families = folding.families
    return [study.family_label(families[row]) if row in families else study.label(row) for row in folding.top]


def last_move(snapshot: Snapshot) -> tuple[str, str, str]:
    """The task that the last step was about, what it did with its variables, and the ink to say it in."""
    moment = snapshot.timeline[-1] if snapshot.timeline else None
    if moment is None or moment.task not in snapshot.graph.tasks or snapshot.run.ended:
        return "", "", ""
    study, task, proposal = snapshot.study, snapshot.graph.tasks[moment.task], snapshot.run.tasks[moment.task].proposal
    values = proposal.values if proposal else {name: snapshot.run.design[name] for name in task.variables}
    locked = bool(values) and all(name in snapshot.run.locks for name in values)
    verb = "Locks" if locked else "Proposes" if proposal else "Refused. Stays at" if snapshot.run.rejected else "Now at"
    moves = (f"{study.label(name)} {show_value(study, name, value)}" for name, value in values.items())
    return task.name, f"{verb} {listed(moves, 4)}" if values else "", "lock" if locked else "accent"


def integration_card(snapshot: Snapshot, most: int) -> TaskCard:
    badge = _INTEGRATION.get(snapshot.run.outcome or "", TASKS["waiting"])
    return TaskCard("Integration", badge, tuple(_constraint_lines(snapshot, snapshot.graph.integration, most)))


def _value_lines(snapshot: Snapshot, names: Sequence[str], most: int, noun: str) -> list[CardLine]:
    """One line for each family or setting, as in the tables when they are folded."""
    folding = Folding(snapshot.study, NAMED_IN_FORMULAS, names)
    return _first_lines(folding.top, lambda row: _value_line(snapshot, row, folding.within(row)), most, noun)


def _value_line(snapshot: Snapshot, row: str, names: Sequence[str]) -> CardLine:
    name = names[0]
    variable, locked = name in snapshot.study.variables, all(shows_lock(snapshot, each) for each in names)
    icon, tone = ("lock", "lock") if locked else ("design", "accent") if variable else ("export", "muted")
    selection = Selection("variable" if variable else "derived", name)
    label = snapshot.study.label(name) if row == name else snapshot.study.family_label(names)
    return CardLine(
        icon, tone, label, values_text(snapshot, names) if names[1:] else value_text(snapshot, name), selection, locked
    )


def _constraint_lines(snapshot: Snapshot, names: Sequence[str], most: int) -> list[CardLine]:
    study, folding = snapshot.study, Folding(snapshot.study, ("constraints",), names)
    worst = {row: worst_constraint(snapshot, members) for row, members in folding.families.items()}
    badges = {row: constraint_badge(snapshot, worst.get(row, row)) for row in folding.top}

    def line(row: str) -> CardLine:
        name, badge, members = worst.get(row, row), badges[row], folding.families.get(row)
        label = study.family_label(members) if members else study.label(row, "constraints")
        note = "by RSS" * (study.constraints[name].stack == "rss")
        return CardLine(badge.icon, badge.tone, label, note, Selection("constraint", name))

    rows = list(folding.top)
    if len(rows) > most:
        rows.sort(key=lambda row: badges[row].tone not in ("fail", "warn"))
    return _first_lines(rows, line, most, "constraints")


def _first_lines(rows: Sequence[str], line: Callable[[str], CardLine], most: int, noun: str) -> list[CardLine]:
    """Only the lines that are shown are made: a task may have a thousand rows."""
    if len(rows) <= most:
        return list(map(line, rows))
    return [*map(line, rows[: most - 1]), CardLine("more", "faint", f"{len(rows) - most + 1} more {noun}", quiet=True)]
