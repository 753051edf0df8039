"""The planner: splits a study into tasks, and each of those again, until all are atomic."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

from workbench.agents.budgets import Data
from workbench.agents.calls import ModelRequest, ModelStoppedError, UnusableReplyError
from workbench.agents.model import LanguageModel
from workbench.agents.prompts import TEXT, choice_schema, list_schema, object_schema, request_for
from workbench.agents.replies import Answer, entries_of, names_of, words_of
from workbench.editing.entries import unused
from workbench.loop.graph import PlanError, build_graph
from workbench.study.model import Study, Task

_DEEPEST = 4
_LONGEST_NAME = 40
_REASONS_SENT = 12


@dataclass(frozen=True, slots=True)
class Plan:
    tasks: Mapping[str, Task]
    integration: tuple[str, ...] = ()
    divisible: tuple[str, ...] = ()
    """Tasks that the model marked as not atomic, and has not split."""


def planner_request(study: Study, data: Collection[Data], part: Task | None = None) -> ModelRequest:
    """Asks for a split of the whole study, or of one of its tasks."""
    variables = part.variables if part else tuple(study.variables)
    constraints = part.constraints if part else tuple(study.constraints)

    def constraint(name: str) -> dict[str, object]:
        text = study.constraints[name].text if "wording" in data else ""
        return {"reads": study.variables_of(name), **({"text": text} if text else {})}

    facts = {
        "request": "request" in data and study.request,
        "task to split": part and part.name,
        "variables": variables,
        "constraints": {name: constraint(name) for name in constraints},
    }
    task = {
        "name": TEXT,
        "variables": list_schema(choice_schema(variables)),
        "constraints": list_schema(choice_schema(constraints)),
        "after": list_schema(TEXT),
        "atomic": {"type": "boolean"},
    }
    schema = {"tasks": list_schema(object_schema(task)), "integration": list_schema(choice_schema(constraints))}
    return request_for("planner", facts, object_schema(schema), part.name if part else "")


def make_plan(study: Study, model: LanguageModel) -> Plan:
    """A plan that the loop accepts. A task for which no valid split comes stays whole."""
    plan = model.ask(planner_request(study, model.data), partial(_with_split, study, Plan({}), None))
    for _ in range(_DEEPEST - 1):
        parts, plan = plan.divisible, replace(plan, divisible=())
        for name in parts:
            part = plan.tasks[name]
            try:
                plan = model.ask(planner_request(study, model.data, part), partial(_with_split, study, plan, part))
            except ModelStoppedError as stop:
                if stop.outcome != "exhausted":
                    raise
    return plan


def _with_split(study: Study, plan: Plan, part: Task | None, answer: Answer) -> Plan:
    entries = entries_of(answer, "tasks")
    if not entries:
        raise UnusableReplyError("The plan has no tasks.")
    if part and len(entries) == 1:
        return plan
    names = _task_names(entries, plan)
    tasks, divisible = dict(plan.tasks), list(plan.divisible)
    for entry, name in zip(entries, names.values(), strict=True):
        # A task has no text of the planner's, which could carry the request past the firewall.
        tasks[name] = Task(
            name=name,
            title=name.replace("_", " ").capitalize(),
            variables=names_of(entry, "variables"),
            constraints=names_of(entry, "constraints"),
            after=tuple(names.get(other, other) for other in names_of(entry, "after")),
            parent=part.name if part else "",
        )
        if entry.get("atomic") is False and len(tasks[name].variables) > 1:
            divisible.append(name)
    shared = names_of(answer, "integration")
    scope = part.constraints if part else study.constraints
    placed = {name for task in names.values() for name in tasks[task].constraints}
    if strangers := [name for name in (*shared, *sorted(placed)) if name not in scope]:
        raise UnusableReplyError(f"These are not among the constraints listed: {', '.join(strangers)[:500]}.")
    shared = tuple(name for name in shared if name not in placed)
    integration = plan.integration if part else shared
    if part:
        tasks[part.name] = replace(part, variables=(), constraints=shared)
    try:
        build_graph(replace(study, tasks=tasks), integration)
    except PlanError as error:
        raise UnusableReplyError(" ".join(error.reasons[:_REASONS_SENT])) from error
    return Plan(tasks, integration, tuple(divisible))


def _task_names(entries: list[Answer], plan: Plan) -> dict[str, str]:
    """Each task's name as the model wrote it, and as a short identifier that is free in the plan."""
    names: dict[str, str] = {}
    for entry in entries:
        written = words_of(entry, "name")
        if written in names:
            raise UnusableReplyError(f"Two tasks are named {written[:_LONGEST_NAME]}.")
        stem = re.sub(r"\W+", "_", written)[:_LONGEST_NAME].strip("_") or "task"
        names[written] = unused(stem, {*plan.tasks, *names.values()})
    return names
