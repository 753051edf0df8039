"""The named entries of a study's sections, whether they are written in the short form or the long one."""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Iterable, Mapping
from itertools import chain, count

from workbench.editing.yaml_text.document import EditError, StudyText, Value, mapping_of
from workbench.study.keys import split_key
from workbench.study.section_names import NAMED_IN_FORMULAS, REQUIREMENTS

Fields = Mapping[str, Value]

MAIN_FIELD = {
    "sets": "members",
    "functions": "formula",
    "parameters": "value",
    "derived": "formula",
    "constraints": "assert",
    "unchecked": "text",
    "cost": "formula",
    "include": "file",
}
"""The field that an entry's short form gives."""

_RIVALS = {"functions": ("tables",), "sets": NAMED_IN_FORMULAS, **dict.fromkeys(NAMED_IN_FORMULAS, ("sets",))}


def new_study(title: str, request: str = "") -> StudyText:
    return StudyText("format: 1\n").update((), _filled({"title": title, "request": request}))


def entries_of(document: StudyText, section: str) -> dict[str, Fields]:
    entries = mapping_of(document.get(section))
    return {name: entry_fields(section, entry) for name, entry in entries.items()}


def entry_fields(section: str, entry: Value | None) -> Fields:
    return _with_defaults(entry if isinstance(entry, dict) else long_form(section, entry))


def long_form(section: str, entry: Value | None) -> Fields:
    if entry and (section in MAIN_FIELD if isinstance(entry, str) else section == "sets" and not mapping_of(entry)):
        return {MAIN_FIELD[section]: entry}
    return mapping_of(entry)


def add_entries(document: StudyText, section: str, entries: Mapping[str, Fields]) -> StudyText:
    taken = names_beside(document, section)
    for name in entries:
        require_free(name, taken)
    return change_entries(document, section, entries)


def set_fields(document: StudyText, section: str, name: str, fields: Fields) -> StudyText:
    return change_entries(document, section, {name: fields})


def change_entries(document: StudyText, section: str, changes: Mapping[str, Fields]) -> StudyText:
    """Set fields of many entries at once, adding the entries that are missing. An empty value removes its field."""
    if not changes:
        return document
    present = mapping_of(document.get(section))
    changed = {name: with_fields(section, present.get(name), fields) for name, fields in changes.items()}
    return document.update((section,), changed)


def with_fields(section: str, entry: Value | None, fields: Fields) -> Value:
    """An entry with some fields changed. One in the long form stays in it."""
    merged = dict(long_form(section, entry))
    for field, value in fields.items():
        if value:
            merged[field] = like(merged.get(field), value)
        else:
            merged.pop(field, None)
    if not mapping_of(entry) and list(merged) == [main := MAIN_FIELD.get(section, "")]:
        return merged[main] if isinstance(merged[main], str) or section == "sets" else merged
    return merged


def like(old: Value | None, new: Value) -> Value:
    """Keep the line end that closes a block of text, so that the block's first line need not change."""
    if isinstance(old, str) and isinstance(new, str) and old.endswith("\n") and not new.endswith("\n"):
        return new + "\n"
    return new


def remove_entries(document: StudyText, section: str, names: Iterable[str]) -> StudyText:
    unwanted = set(names)
    kept = {name: entry for name, entry in mapping_of(document.get(section)).items() if name not in unwanted}
    return document.set((section,), kept) if kept else document.remove((section,))


def kindred(section: str) -> tuple[str, ...]:
    """The sections that share their names with this one. One family may have members in several."""
    return next((group for group in (NAMED_IN_FORMULAS, REQUIREMENTS) if section in group), (section,))


def names_beside(document: StudyText, section: str) -> set[str]:
    """The keys, and the bare names in them, that a new entry of this section may not have."""
    names = {
        name for other in (*kindred(section), *_RIVALS.get(section, ())) for name in mapping_of(document.get(other))
    }
    names |= {split_key(key).name for key in names if "[" in key}
    if section in ("functions", "tables"):
        names.update(key.partition("(")[0].strip() for key in mapping_of(document.get("functions")))
    if section in NAMED_IN_FORMULAS:
        for tool in entries_of(document, "simulators").values():
            names.update(mapping_of(tool.get("outputs")))
    return names


def require_free(name: str, taken: Collection[str]) -> None:
    if not name.strip():
        raise EditError("A name cannot be empty.")
    if name in taken:
        raise EditError(f"The name {name} is already in use.")


def free_name(document: StudyText, section: str, stem: str) -> str:
    return unused(stem, names_beside(document, section))


def plain_name(name: str) -> str:
    """A member's name as part of a new one: `loss[supply]` gives `loss_supply`."""
    return re.sub(r"[\[,]", "_", name).replace("]", "")


def unused(stem: str, taken: Container[str], separator: str = "_") -> str:
    """The stem, or else the first of `stem_2`, `stem_3` and so on that is not taken."""
    numbered = (f"{stem}{separator}{number}" for number in count(2))
    return next(name for name in chain([stem], numbered) if name not in taken)


def _with_defaults(fields: Fields) -> Fields:
    """YAML's `<<` key supplies the fields that an entry leaves out."""
    return {**mapping_of(fields["<<"]), **fields} if "<<" in fields else fields


def _filled(fields: Fields) -> dict[str, Value]:
    return {field: value for field, value in fields.items() if value}


BLANK = new_study("Untitled study")
