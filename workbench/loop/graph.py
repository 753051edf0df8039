"""The task graph: who owns each variable, who computes each output, and where each constraint is checked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from workbench.formulas.tree import names_in
from workbench.study.model import Study, Task
from workbench.study.settings import with_whole_settings
from workbench.wording import listed

MOST_DERIVED_TASKS = 24


class PlanError(ValueError):
    """The tasks do not form a graph that can run."""

    def __init__(self, reasons: Iterable[str]) -> None:
        self.reasons = tuple(reasons)
        super().__init__("\n".join(self.reasons))


@dataclass(frozen=True, slots=True)
class TaskNode:
    name: str
    title: str
    text: str
    variables: tuple[str, ...]
    outputs: tuple[str, ...]
    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    """The parameters, and other tasks' variables and outputs, that its formulas and constraints read."""
    formulas: tuple[str, ...]
    """Its outputs, and the derived names of no task that it works out on the way."""
    after: tuple[str, ...] = ()
    """The tasks directly above it. A parent follows its children."""
    parent: str = ""
    children: tuple[str, ...] = ()
    layer: int = 0


@dataclass(frozen=True)
class TaskGraph:
    tasks: Mapping[str, TaskNode]
    """Each after those that it depends on."""
    integration: tuple[str, ...]
    """The constraints that belong to no task, and are checked on the whole design."""
    declared: bool

    @cached_property
    def owners(self) -> Mapping[str, str]:
        """The task of each variable and output."""
        return {name: task.name for task in self.tasks.values() for name in (*task.variables, *task.outputs)}

    @cached_property
    def checkers(self) -> Mapping[str, str]:
        """The task of each constraint that has one."""
        return {name: task.name for task in self.tasks.values() for name in task.constraints}

    @cached_property
    def edges(self) -> Mapping[tuple[str, str], tuple[str, ...]]:
        """The names that pass from one task to another: none, where the edge only orders them."""
        return {
            (above, task.name): tuple(name for name in task.inputs if self.owners.get(name) == above)
            for task in self.tasks.values()
            for above in task.after
        }


def build_graph(study: Study, integration: Iterable[str] | None = None) -> TaskGraph:
    """Check and order the study's tasks, or derive some if it declares none. Raises PlanError with every reason.

    If `integration` is given, as by a planner, a constraint must be there or in a task.
    """
    tasks = with_whole_settings(study).tasks or derive_tasks(study)
    if reasons := [*_misplaced(study, tasks), *_unchecked(study, tasks, integration)]:
        raise PlanError(reasons)
    owners = {name: task.name for task in tasks.values() for name in (*task.variables, *task.outputs)}
    nodes = {name: _node(study, task, tasks, owners) for name, task in tasks.items()}
    placed = {name for task in tasks.values() for name in task.constraints}
    return TaskGraph(_ordered(nodes), tuple(n for n in study.constraints if n not in placed), bool(study.tasks))


def derive_tasks(study: Study) -> dict[str, Task]:
    """Split a study by its formulas: the constraints with fewest variables claim theirs first."""
    groups: list[list[str]] = []
    owned: set[str] = set()
    for variables in [*sorted(map(study.variables_of, study.constraints), key=len), tuple(study.variables)]:
        own = dict.fromkeys(study.variables[name].setting or name for name in variables)
        if fresh := [each for name in own if name not in owned for each in study.in_cases(name)]:
            groups.append(fresh)
            owned.update(fresh)
    size = max(1, -(-len(groups) // MOST_DERIVED_TASKS))
    groups = [[], *([n for group in groups[at : at + size] for n in group] for at in range(0, len(groups), size))]
    # Everything goes to the last task that it reads from, so every edge points forward. Task 0 has no variables.
    rank = {name: index for index, group in enumerate(groups) for name in group}
    outputs: list[list[str]] = [[] for _ in groups]
    computed_names = _computed(study)
    for name in study.closure(computed_names):
        if name in computed_names:
            rank[name] = max((rank.get(read, 0) for read in study.inputs_of(name)), default=0)
            outputs[rank[name]].append(name)
    checks: list[list[str]] = [[] for _ in groups]
    for name, constraint in study.constraints.items():
        checks[max((rank.get(read, 0) for read in names_in(constraint.expression)), default=0)].append(name)
    tasks = {}
    for group, computed, checked in zip(groups, outputs, checks, strict=True):
        if group or computed or checked:
            name = f"choose_{group[0]}" if group else "givens"
            named = [each for each in group if not study.variables[each].setting]
            tasks[name] = Task(
                name=name,
                title=f"Choose {listed(named, 2)}" if group else "Work out the givens",
                variables=tuple(group),
                outputs=tuple(computed),
                constraints=tuple(checked),
            )
    return tasks


def adopt(study: Study, variables: Iterable[str]) -> Study:
    """Give each unowned variable among these, such as a freed parameter, a task of its own."""
    owned = {name for task in study.tasks.values() for name in task.variables}
    orphans = [name for name in variables if name not in owned and not study.variables[name].setting]
    if not study.tasks or not orphans:
        return study
    added = [Task(name=f"choose {name}", title=f"Choose {name}", variables=(name,)) for name in orphans]
    return replace(study, tasks={**{task.name: task for task in added}, **study.tasks})


def _computed(study: Study) -> Mapping[str, object]:
    return {**study.unknowns, **study.derived, **study.simulated}


def _misplaced(study: Study, tasks: Mapping[str, Task]) -> Iterable[str]:
    known = {"variable": study.variables, "output": _computed(study)}
    seen: dict[tuple[str, str], str] = {}
    for task in tasks.values():
        for kind, names in (("variable", task.variables), ("output", task.outputs), ("constraint", task.constraints)):
            for name in names:
                if name not in known.get(kind, study.constraints):
                    yield f"The task {task.name} lists the {kind} {name}, which the study does not have."
                elif seen.setdefault((kind, name), task.name) != task.name:
                    yield f"The {kind} {name} belongs to both {seen[kind, name]} and {task.name}."
        for other in (*task.after, *filter(None, [task.parent])):
            if other not in tasks:
                yield f"The task {task.name} refers to a task {other}, which does not exist."
    for name in study.variables:
        if ("variable", name) not in seen:
            yield f"No task owns the variable {name}: list it under one task's variables."


def _unchecked(study: Study, tasks: Mapping[str, Task], integration: Iterable[str] | None) -> Iterable[str]:
    if integration is None:
        return []
    placed = {*integration, *(name for task in tasks.values() for name in task.constraints)}
    return [
        f"The constraint {name} is checked neither in a task nor at integration."
        for name in study.constraints
        if name not in placed
    ]


def _node(study: Study, task: Task, tasks: Mapping[str, Task], owners: Mapping[str, str]) -> TaskNode:
    inputs: dict[str, None] = {}
    formulas: dict[str, None] = {}
    waiting = [*task.outputs, *(n for c in task.constraints for n in names_in(study.constraints[c].expression))]
    for name in waiting:
        if name in formulas or name in task.variables:
            continue
        if name in study.parameters or owners.get(name, task.name) != task.name:
            inputs.update(dict.fromkeys(study.in_cases(name)))
        else:
            formulas[name] = None
            waiting.extend(study.inputs_of(name))
            if block := study.blocks.get(name):
                # The equations are worked out as a whole, whichever task lists the values within them.
                formulas.update((each, None) for each in (*block.unknowns, *block.derived))
    children = tuple(other.name for other in tasks.values() if other.parent == task.name)
    after = [*(owners[name] for name in inputs if name in owners), *task.after, *children]
    # A child waits for whatever its ancestors are told to wait for.
    lineage = [task.name]
    while (parent := tasks[lineage[-1]].parent) and parent not in lineage:
        lineage.append(parent)
        after.extend(tasks[parent].after)
    return TaskNode(
        task.name,
        task.title or task.name,
        task.text,
        task.variables,
        task.outputs,
        task.constraints,
        tuple(inputs),
        tuple(formulas),
        tuple(dict.fromkeys(after)),
        task.parent,
        children,
    )


def _ordered(nodes: Mapping[str, TaskNode]) -> dict[str, TaskNode]:
    sorter = TopologicalSorter(dict.fromkeys(nodes, ()))
    for node in nodes.values():
        sorter.add(node.name, *node.after)
    try:
        sorter.prepare()
    except CycleError as error:
        raise PlanError(
            [
                f"The tasks form a cycle: {' → '.join(error.args[1])}. Merge them, or take the constraint "
                "that couples them out of its task, so that it is checked at integration."
            ]
        ) from None
    position = {name: index for index, name in enumerate(nodes)}
    ordered = {}
    for layer, names in enumerate(iter(sorter.get_ready, ())):
        ordered.update({name: replace(nodes[name], layer=layer) for name in sorted(names, key=position.__getitem__)})
        sorter.done(*names)
    return ordered
