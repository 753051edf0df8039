"""Edits to the task graph."""

from __future__ import annotations

from collections.abc import Iterable

from workbench.editing import entries
from workbench.editing.families import WrittenFamilies, families_of
from workbench.editing.spreadsheets.sheets import Libraries
from workbench.editing.yaml_text.document import EditError, StudyText, list_of, text_of
from workbench.study.keys import split_key
from workbench.study.model import Task

_SECTIONS = {"variables": ("variables",), "outputs": ("derived", "unknowns"), "constraints": ("constraints",)}


def declare(document: StudyText, derived: Iterable[Task]) -> StudyText:
    """Write out the tasks that were derived from the formulas, unless the study has its own."""
    if document.get("tasks"):
        return document
    known = families_of(document)
    written: dict[str, entries.Fields] = {
        task.name: {
            "title": task.title,
            **{field: _briefly(known, field, getattr(task, field)) for field in _SECTIONS},
        }
        for task in derived
    }
    return entries.add_entries(document, "tasks", written)


def assign(document: StudyText, field: str, member: str, task: str, libraries: Libraries | None = None) -> StudyText:
    """Move a variable, output or constraint to a task, which may be new. With no task, it belongs to none."""
    if field == "variables" and not task:
        raise EditError("Every variable needs a task. Drop it on a task, or on empty space to start a new one.")
    known = families_of(document, libraries)
    changes: dict[str, entries.Fields] = {task: {field: [member]}} if task else {}
    for name in entries.entries_of(document, "tasks"):
        listed = [each for item in _listed(document, name, field) for each in known.meant(item, _SECTIONS[field])]
        if name == task:
            changes[name] = {field: _briefly(known, field, dict.fromkeys([*listed, member]))}
        elif member in listed:
            changes[name] = {field: _briefly(known, field, [other for other in listed if other != member])}
    return entries.change_entries(document, "tasks", changes)


def link(document: StudyText, first: str, then: str) -> StudyText:
    after = dict.fromkeys([*_listed(document, then, "after"), first])
    return entries.set_fields(document, "tasks", then, {"after": list(after)})


def unlink(document: StudyText, first: str, then: str) -> StudyText:
    after = _listed(document, then, "after")
    if first not in after:
        raise EditError(f"{then} follows {first} because it uses its results. Move what it reads to change that.")
    return entries.set_fields(document, "tasks", then, {"after": [name for name in after if name != first]})


def _briefly(known: WrittenFamilies, field: str, listed: Iterable[str]) -> list[str]:
    """A whole family goes by its bare name, and a setting's further variables go with the setting."""
    names = {name: split_key(name).name for name in listed if field != "variables" or "@" not in name}
    whole = {bare for name, bare in names.items() if bare != name}
    whole = {bare for bare in whole if names.keys() >= set(known.meant(bare, _SECTIONS[field]))}
    return list(dict.fromkeys(bare if bare in whole else name for name, bare in names.items()))


def _listed(document: StudyText, task: str, field: str) -> list[str]:
    return [text_of(name) for name in list_of(document.get("tasks", task, field))]
