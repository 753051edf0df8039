"""Edits to the task graph."""

from __future__ import annotations

from collections.abc import Iterable

from workbench.study.editing import entries
from workbench.study.editing.document import Document, EditError, list_of, text_of
from workbench.study.model import Task


def declare(document: Document, derived: Iterable[Task]) -> Document:
    """Write out the tasks that were derived from the formulas, unless the study has its own."""
    if document.get("tasks"):
        return document
    written: dict[str, entries.Fields] = {
        task.name: {
            "title": task.title,
            "variables": task.variables,
            "outputs": task.outputs,
            "constraints": task.constraints,
        }
        for task in derived
    }
    return entries.add_entries(document, "tasks", written)


def assign(document: Document, field: str, member: str, task: str) -> Document:
    """Move a variable, output or constraint to a task, which may be new. With no task, it belongs to none."""
    if field == "variables" and not task:
        raise EditError("Every variable needs a task. Drop it on a task, or on empty space to start a new one.")
    changes: dict[str, entries.Fields] = {task: {field: [member]}} if task else {}
    for name in entries.entries_of(document, "tasks"):
        listed = _listed(document, name, field)
        if name == task:
            changes[name] = {field: list(dict.fromkeys([*listed, member]))}
        elif member in listed:
            changes[name] = {field: [other for other in listed if other != member]}
    return entries.change_entries(document, "tasks", changes)


def link(document: Document, first: str, then: str) -> Document:
    after = dict.fromkeys([*_listed(document, then, "after"), first])
    return entries.set_fields(document, "tasks", then, {"after": list(after)})


def unlink(document: Document, first: str, then: str) -> Document:
    after = _listed(document, then, "after")
    if first not in after:
        raise EditError(f"{then} follows {first} because it uses its results. Move what it reads to change that.")
    return entries.set_fields(document, "tasks", then, {"after": [name for name in after if name != first]})


def _listed(document: Document, task: str, field: str) -> list[str]:
    return [text_of(name) for name in list_of(document.get("tasks", task, field))]
