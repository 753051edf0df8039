"""What follows when a family's members change: each value stays with the member that it was given for."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product

from workbench.editing import entries, families, names
from workbench.editing.families import WrittenFamilies
from workbench.editing.yaml_text.document import EditError, StudyText, Value, mapping_of
from workbench.study.keys import split_key
from workbench.study.section_names import STATED_VALUES


def realigned(before: WrittenFamilies, after: WrittenFamilies, old_keys: Mapping[str, str] | None = None) -> StudyText:
    """The text of `after`, in which sets or keys have changed. `old_keys` gives what any new key was."""
    document = after.documents[0]
    _require_libraries_unmoved(before, after)
    for section in families.SECTIONS:
        changes, gone = {}, set[str]()
        for key, entry in mapping_of(document.get(section)).items():
            was = (old_keys or {}).get(key, key)
            if "[" not in key or split_key(was).name != split_key(key).name:
                continue
            old, new = ([each.name for each in known.members(k)] for known, k in ((before, was), (after, key)))
            if old == new or set(old).isdisjoint(new):
                continue
            gone |= set(old) - set(new)
            if fields := before.fields(section, was):
                changes[key] = families.gathered(section, entry, fields, families.extended(fields, new))
        kept = {each.name for key in after.keys(section) for each in after.members(key)} if gone else set()
        document = entries.change_entries(document, section, {key: each for key, each in changes.items() if each})
        document = names.forget(document, section, gone - kept) if gone - kept else document
    for section in ("cases", "examples"):
        changes = {
            key: {"values": values}
            for key, fields in entries.entries_of(document, section).items()
            if (values := _by_member(mapping_of(fields.get("values")), before, after)) != fields.get("values", {})
        }
        document = entries.change_entries(document, section, changes)
    return document


def _require_libraries_unmoved(before: WrittenFamilies, after: WrittenFamilies) -> None:
    for library, section in product(before.documents[1:], families.SECTIONS):
        for key in mapping_of(library.get(section)):
            old, new = (known.fields(section, key) for known in (before, after))
            if any(old.get(name, fields) != fields for name, fields in new.items()):
                raise EditError(f"A library lists values for {key} in the members' present order, so that must stay.")


def _by_member(values: Mapping[str, Value], before: WrittenFamilies, after: WrittenFamilies) -> Mapping[str, Value]:
    """A list for a family whose members have changed is written out by name. A member's own value still wins."""
    result: dict[str, Value] = {}
    for name, value in values.items():
        old, new = (known.meant(name, STATED_VALUES) if not isinstance(value, str) else [] for known in (before, after))
        if old != new and not set(old).isdisjoint(new) and (given := families.for_members(value, old)):
            result |= {member: given[member] for member in new if member in given and member not in values}
        else:
            result[name] = value
    return result
