"""Moving entries: up and down their section, or to another section as another kind of thing."""

from __future__ import annotations

from collections.abc import Collection

from workbench.study.editing import entries, names, tasks
from workbench.study.editing.document import Document, EditError, Value, list_of, mapping_of, text_of

RECASTS = {"variables": ("derived", "parameters"), "unchecked": ("constraints",)}
"""The sections that an entry of each section can move to."""

_KEPT = {
    "derived": ("unit", "text"),
    "parameters": ("unit", "tolerance", "text"),
    "constraints": ("text", "severity", "owner", "after", "source"),
}


def shifted(document: Document, section: str, keys: Collection[str], down: bool) -> Document:
    """Move the entries from the first of `keys` to the last past their neighbour, with their comments."""
    order = list(mapping_of(document.get(section)))
    places = [place for place, name in enumerate(order) if name in keys]
    if not places or (places[-1] == len(order) - 1 if down else places[0] == 0):
        return document
    first, end = places[0], places[-1] + 1
    return document.swap(section, first, end, end + 1) if down else document.swap(section, first - 1, first, end)


def recast(document: Document, section: str, name: str, target: str) -> Document:
    """Make an entry another kind of thing under the same name, so that whatever reads it still does.

    Its new formula or value is left empty, and is an error until the author gives it.
    """
    fields = entries.entries_of(document, section).get(name)
    if fields is None or target not in RECASTS.get(section, ()):
        raise EditError(f"{name} cannot be moved there.")
    if fields.get("catalogue"):
        raise EditError(f"{name} chooses from a catalogue, so no formula or single number can stand for it.")
    kept: dict[str, Value] = {field: fields[field] for field in _KEPT[target] if field in fields}
    choosers = {
        task: [other for other in listed if text_of(other) != name]
        for task, entry in entries.entries_of(document, "tasks").items()
        if name in map(text_of, listed := list_of(entry.get("variables"))) and section == "variables"
    }
    if target == "derived":
        # An example cannot set what is worked out.
        document = names.delete_everywhere(document, section, {name})
    else:
        document = entries.remove_entries(document, section, {name})
    document = entries.add_entries(document, target, {name: kept})
    for task, others in choosers.items():
        document = entries.set_fields(document, "tasks", task, {"variables": others})
        if target == "derived":
            document = tasks.assign(document, "outputs", name, task)
    return document
