"""Moving entries: up and down their section, or to another section as another kind of thing."""

from __future__ import annotations

from collections.abc import Collection

from workbench.editing import entries, names
from workbench.editing.families import families_of
from workbench.editing.yaml_text.document import EditError, StudyText, Value, list_of, mapping_of, text_of

RECASTS = {"variables": ("derived", "unknowns", "parameters"), "unchecked": ("constraints",)}
"""The sections that an entry of each section can move to."""

_REMARKS = ("text", "label", "labels", "symbol", "cell", "doubt", "meant")
KEPT = {
    "derived": ("unit", *_REMARKS),
    "unknowns": ("unit", "range", "ranges", "review", *_REMARKS),
    "parameters": ("unit", "tolerance", "tolerances", "finest", "distribution", *_REMARKS),
    "constraints": ("severity", "owner", "after", "source", *_REMARKS),
}
"""The fields that an entry takes with it into each section."""


def shifted(document: StudyText, section: str, keys: Collection[str], down: bool) -> StudyText:
    """Move the entries from the first of `keys` to the last past their neighbour, with their comments."""
    order = list(mapping_of(document.get(section)))
    places = [place for place, name in enumerate(order) if name in keys]
    if not places or (places[-1] == len(order) - 1 if down else places[0] == 0):
        return document
    first, end = places[0], places[-1] + 1
    return document.swap(section, first, end, end + 1) if down else document.swap(section, first - 1, first, end)


def recast(document: StudyText, section: str, key: str, target: str) -> StudyText:
    """Make an entry another kind of thing under the same name, so that whatever reads it still does.

    Its new formula or value is left empty, and is an error until the author gives it.
    """
    fields = entries.entries_of(document, section).get(key)
    if fields is None or target not in RECASTS.get(section, ()):
        raise EditError(f"{key} cannot be moved there.")
    if fields.get("catalogue"):
        raise EditError(f"{key} chooses from a catalogue, so no formula or single number can stand for it.")
    kept: dict[str, Value] = {field: value for field, value in fields.items() if field in KEPT[target]}
    if target == "derived" and "labels" in kept:
        kept["label"] = kept.pop("labels")
    known = families_of(document)
    members = {key, known.bare(section, key), *(each.name for each in known.members(key))}
    moves = {
        task: [item for item in list_of(entry.get("variables")) if text_of(item) in members]
        for task, entry in entries.entries_of(document, "tasks").items()
        if section == "variables"
    }
    if worked_out := target in ("derived", "unknowns"):
        # An example cannot set what is worked out.
        document = names.delete_everywhere(document, section, {key})
    else:
        document = entries.remove_entries(document, section, {key})
    document = entries.change_entries(document, target, {key: kept})
    for task, moved in moves.items():
        fields = entries.entries_of(document, "tasks")[task]
        lists: dict[str, Value] = {
            "variables": [item for item in list_of(fields.get("variables")) if item not in moved]
        }
        if worked_out:
            lists["outputs"] = [*list_of(fields.get("outputs")), *moved]
        document = entries.set_fields(document, "tasks", task, lists) if moved else document
    return document
