"""Where a name is used, and renaming or deleting it everywhere."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from workbench.editing import entries, families
from workbench.editing.entries import long_form, with_fields
from workbench.editing.families import WrittenFamilies, families_of
from workbench.editing.mentions import Kind, NameMention, local_names, mentions, respelt
from workbench.editing.yaml_text.document import EditError, StudyText, Value, list_of, mapping_of, text_of, with_key
from workbench.formulas.functions import RESERVED
from workbench.formulas.parser import is_name
from workbench.study.keys import split_key
from workbench.study.section_names import NAMED_VALUES, REQUIREMENTS, SINGLE_ENTRIES

MEMBERS = "members"
"""Stands for a section, where the name is that of a set's member."""

_FORMULAS = (
    ("functions", "formula"),
    ("unknowns", "equation"),
    ("derived", "formula"),
    ("constraints", "assert"),
    ("cost", "formula"),
    *(("objective", sense) for sense in ("minimise", "maximise", "minimize", "maximize")),
)
REFERENCES: Mapping[tuple[str, str], tuple[str, ...]] = {
    ("variables", "catalogue"): ("catalogues",),
    ("constraints", "cases"): ("cases",),
    ("constraints", "after"): REQUIREMENTS,
    ("unchecked", "after"): REQUIREMENTS,
    ("cases", "values"): NAMED_VALUES,
    ("simulators", "inputs"): NAMED_VALUES,
    ("tasks", "variables"): NAMED_VALUES,
    ("tasks", "outputs"): NAMED_VALUES,
    ("tasks", "constraints"): REQUIREMENTS,
    ("tasks", "after"): ("tasks",),
    ("tasks", "parent"): ("tasks",),
    ("examples", "constraint"): REQUIREMENTS,
    ("examples", "values"): NAMED_VALUES,
}
"""The fields that list other entries by name, and the sections that those are in."""

_KINDS: Mapping[str, tuple[Kind, ...]] = {
    **dict.fromkeys(NAMED_VALUES, ("value", "family")),
    "tables": ("call", "family"),
    "functions": ("call",),
    "sets": ("set",),
    MEMBERS: ("member",),
}
_Change = Callable[[str, Value], Value]
"""From an entry's key and one of its fields, to what that field becomes."""


@dataclass(frozen=True, slots=True)
class Use:
    section: str
    name: str
    field: str
    """Empty if the use is in the entry's key."""
    text: str


@dataclass(frozen=True, slots=True)
class _Renaming:
    """Of one bare name. With no new name, it only finds the uses."""

    known: WrittenFamilies
    section: str
    old: str
    new: str = ""

    def changes(self) -> Iterator[tuple[str, str, _Change]]:
        for where, field in _FORMULAS if self.section in _KINDS else ():
            yield where, field, partial(self._formula, where)
        for (where, field), targets in REFERENCES.items():
            yield where, field, partial(self._references, where, field, targets)

    def key(self, where: str, key: str) -> str:
        """A family's key names sets and members."""
        return key if self.known.bare(where, key) == key else self._indices(key, ())

    def _formula(self, where: str, key: str, formula: Value) -> Value:
        """Only whole names change: not a unit, an index or an attribute that is spelt the same."""
        if isinstance(formula, Mapping):
            return {member: self._formula(where, key, own) for member, own in formula.items()}
        if (
            not isinstance(formula, str)
            or self.old not in formula
            or not re.search(re.escape(self.old) + "(?![0-9A-Za-z_])", formula)
        ):
            return formula
        return self._respelt(formula, key, local_names(where, key), indices=False)

    def _respelt(self, text: str, key: str, local: Collection[str], indices: bool) -> str:
        kinds = _KINDS.get(self.section, ())
        found = [m for m in mentions(text, self.known, local, indices) if m.name == self.old and m.kind in kinds]
        if any(m.kind != "call" and (self.new in local or self.new in m.inner) for m in found):
            raise EditError(f"{key} already uses {self.new} as an index or an argument. Choose another name.")
        return respelt(text, found, self.new)

    def _indices(self, text: str, local: Collection[str]) -> str:
        name, bracket, rest = text.partition("[")
        if self.section not in ("sets", MEMBERS) or self.old not in rest:
            return text
        inside, closing, after = rest.rpartition("]")
        return name + bracket + self._respelt(inside, text, local, indices=True) + closing + after

    def _references(self, where: str, field: str, targets: Collection[str], key: str, value: Value) -> Value:
        def renamed(reference: str) -> str:
            if self.old not in reference:
                return reference
            if self.section in targets and reference == self.old:
                return self.new
            name, at, case = reference.partition("@") if targets is NAMED_VALUES else (reference, "", "")
            if self.section == "cases" and case == self.old:
                return name + at + self.new
            if any(name in self.known.keys(each) and self.known.bare(each, name) == name for each in targets):
                return (self.new if self.section in targets and name == self.old else name) + at + case
            if self.section in targets and split_key(name).name == self.old:
                return self.new + reference[len(self.old) :]
            return self._indices(reference, local_names(where, key))

        def each(item: Value) -> Value:
            if isinstance(item, Mapping):
                return {label: each(own) for label, own in item.items()}
            return renamed(item) if isinstance(item, str) else [each(own) for own in item]

        if field in ("values", "inputs") and isinstance(value, Mapping):
            return {renamed(name): item for name, item in value.items()}
        return each(value)


def uses_of(document: StudyText, section: str, name: str, known: WrittenFamilies | None = None) -> tuple[Use, ...]:
    """Where an entry is used. A family's key, or one of its members, stands for the whole family."""
    known = known or families_of(document)
    search = _Renaming(known, section, name if section == MEMBERS else known.bare(section, name))
    keys = (
        Use(where, key, "", key)
        for where in (families.SECTIONS if section in ("sets", MEMBERS) else ())
        for key in mapping_of(document.get(where))
        if search.key(where, key) != key
    )
    fields = (
        Use(where, user, field, text_of(value))
        for where, field, change in search.changes()
        for user, entry in _entries(document.data, where).items()
        if (value := long_form(where, entry).get(field)) and change(user, value) != value
    )
    return (*keys, *fields)


def rename_everywhere(
    document: StudyText, section: str, old: str, new: str, known: WrittenFamilies | None = None
) -> StudyText:
    """Give an entry another key. Its uses follow its bare name, and its own formula follows its indices."""
    if new == old:
        return document
    known = known or families_of(document)
    was, now = known.bare(section, old), known.bare(section, new)
    own = mapping_of(document.get(section))
    entries.require_free(new, own if was == now else entries.names_beside(document, section))
    data = {**document.data, section: with_key({**own, old: _with_locals(known, section, old, new)}, old, new)}
    if was == now:
        return document.holding(data)
    entries.require_free(now, entries.names_beside(document, section))
    called = section in ("tables", "functions")
    if section in _KINDS and (not is_name(now) or (called and now in RESERVED)):
        raise EditError(f"{now} cannot be used in a formula. Use letters, digits and _, starting with a letter.")
    if called and (user := next(iter(uses_of(document, "functions", now, known)), None)):
        raise EditError(f"{user.name} already calls {now}, and would change its meaning. Choose another name.")
    uses = uses_of(document, section, old, known) if document.get("simulators") else ()
    if tool := next((use.name for use in uses if use.section == "simulators"), None):
        raise EditError(f"The simulator {tool} knows {was} by that name, so renaming it here would break the tool.")
    _rename(data, _Renaming(known, section, was, now))
    for where in filter(data.get, entries.kindred(section)) if was != old else ():
        data[where] = {
            now + key[len(was) :] if key != new and known.bare(where, key) == was != key else key: entry
            for key, entry in mapping_of(data[where]).items()
        }
    return document.holding(data)


def rename_member(document: StudyText, old: str, new: str, known: WrittenFamilies) -> StudyText:
    """Rename a member in every set that has it, since one set may be part of another, and wherever it is named."""
    if not is_name(new):
        raise EditError(f"{new} cannot be a member. Use letters, digits and _, starting with a letter.")
    if holder := next((name for name, members in known.sets.items() if old in members and new in members), None):
        raise EditError(f"{new} is already a member of {holder}.")
    if tool := next((u.name for u in uses_of(document, MEMBERS, old, known) if u.section == "simulators"), None):
        raise EditError(f"The simulator {tool} knows {old} by that name, so renaming it here would break the tool.")

    def relabelled(value: Value) -> Value:
        return (
            {new if k == old else k: relabelled(v) for k, v in value.items()} if isinstance(value, Mapping) else value
        )

    def with_labels(section: str, key: str, entry: Value) -> Value:
        if section in ("cases", "examples") and (values := mapping_of(mapping_of(entry).get("values"))):
            return {**mapping_of(entry), "values": {name: relabelled(value) for name, value in values.items()}}
        if not (members := known.fields(section, key)) or not isinstance(entry, Mapping):
            return entry
        first = next(iter(members.values()))
        fields = {*first, *map(families.PLURALS.get, first)}
        return {
            (new if name == old and name not in fields else name): value if name == "source" else relabelled(value)
            for name, value in entry.items()
        }

    data = dict(document.data)
    for section in families.SECTIONS:
        if listed := mapping_of(data.get(section)):
            data[section] = {key: with_labels(section, key, entry) for key, entry in listed.items()}
    _rewrite(data, "sets", MEMBERS, lambda _, v: [new if m == old else m for m in v] if old in list_of(v) else v)
    _rename(data, _Renaming(known, MEMBERS, old, new))
    return document.holding(data)


def delete_everywhere(document: StudyText, section: str, keys: Collection[str]) -> StudyText:
    """Delete entries, with their examples and their places in tasks and cases.

    Whatever would change its meaning without them, such as a formula, is left to show an error.
    """
    known, document = families_of(document), entries.remove_entries(document, section, keys)
    left = {known.bare(section, key) for key in mapping_of(document.get(section))}
    members = {each.name for key in keys for each in known.members(key)}
    return forget(document, section, {*keys, *members} | ({known.bare(section, key) for key in keys} - left))


def forget(document: StudyText, section: str, names: Collection[str]) -> StudyText:
    """Take entries that are gone out of tasks, cases and examples. A bare name stands for its whole family."""

    def gone(reference: Value, targets: Collection[str]) -> bool:
        text = text_of(reference)
        name, _, case = text.partition("@") if targets is NAMED_VALUES else (text, "", "")
        split = split_key(name)
        spellings = (name, split.name, f"{split.name}[{split.indices.replace(' ', '')}]")
        return (section in targets and any(each in names for each in spellings)) or (
            section == "cases" and case in names
        )

    def without(targets: Collection[str], key: str, value: Value) -> Value:
        if isinstance(value, Mapping):
            return {name: item for name, item in value.items() if not gone(name, targets)}
        if isinstance(value, str):
            return "" if gone(value, targets) else value
        return [item for item in value if not gone(item, targets)]

    examples = entries.entries_of(document, "examples").items()
    if orphans := [name for name, fields in examples if gone(fields.get("constraint", ""), REQUIREMENTS)]:
        document = entries.remove_entries(document, "examples", orphans)
    data = dict(document.data)
    for (where, field), targets in REFERENCES.items():
        if where in ("tasks", "cases", "examples") or field == "after":
            _rewrite(data, where, field, partial(without, targets))
    return document.holding(data)


def rename_attribute(document: StudyText, catalogue: str, old: str, new: str) -> StudyText:
    """Rename a catalogue's column, in its items and in the formulas that read it."""
    known, data = families_of(document), dict(document.data)
    choosers = {split_key(key).name for key in _choosers(document, catalogue)}
    others = (
        mapping_of(f.get("units")) for n, f in entries.entries_of(document, "catalogues").items() if n != catalogue
    )
    unique = not any(old in units for units in others)

    def change(where: str, key: str, formula: Value) -> Value:
        if not isinstance(formula, str) or old not in formula:
            return formula
        # A function's argument may be any catalogue's choice, so it is followed only if no other has the attribute.
        owners = choosers | set(local_names(where, key) if unique else ())
        found = [m for m in mentions(formula, known) if m.kind == "attribute" and m.name == old and m.owner in owners]
        return respelt(formula, found, new)

    for where, field in _FORMULAS:
        _rewrite(data, where, field, partial(change, where))
    document, path = document.holding(data), ("catalogues", catalogue)
    items = mapping_of(document.get(*path, "items"))
    document = document.rename((*path, "units", old), new)
    return document.update((*path, "items"), {k: with_key(mapping_of(v), old, new) for k, v in items.items()})


def rename_item(document: StudyText, catalogue: str, old: str, new: str) -> StudyText:
    """Rename one of a catalogue's choices, in the starts and the examples that name it too."""
    document = document.rename(("catalogues", catalogue, "items", old), new)
    keys, data = _choosers(document, catalogue), dict(document.data)
    choosers = {split_key(key).name for key in keys}

    def renamed(value: Value) -> Value:
        if isinstance(value, Mapping):
            return {label: renamed(item) for label, item in value.items()}
        return (new if value == old else value) if isinstance(value, str) else [renamed(item) for item in value]

    def in_values(key: str, values: Value) -> Value:
        return {
            name: renamed(value) if split_key(name.partition("@")[0]).name in choosers else value
            for name, value in mapping_of(values).items()
        } or values

    for field in ("start", "starts"):
        _rewrite(data, "variables", field, lambda key, value: renamed(value) if key in keys else value)
    _rewrite(data, "examples", "values", in_values)
    return document.holding(data)


def as_identifier(text: str) -> str:
    """A heading such as `Target speed` as a name that formulas can use. Brackets after it stay as they are."""
    words, rest = re.fullmatch(r"([^\[(]*)(.*)", text.strip(), re.DOTALL).groups()  # type: ignore[union-attr]
    name = re.sub(r"[\s\-]+", "_", words.strip())
    return name + rest if is_name(name) else text.strip()


def name_and_label(typed: str) -> tuple[str, str]:
    """`Reactor temperature` gives `reactor_temperature`, and is its label. One word is a name as it stands."""
    if len(typed.split()) < 2:
        return typed.strip(), ""
    words, rest = re.fullmatch(r"([^\[(]*)(.*)", typed.strip(), re.DOTALL).groups()  # type: ignore[union-attr]
    parts = re.findall(r"[^\W_]+", words.replace("'", ""))
    # Symbols and initials, such as T and LED, keep their case.
    name = "_".join(part.lower() if part.istitle() and part[1:].isalpha() else part for part in parts)
    if words.split()[1:] and is_name(name):
        return name + rest, " ".join(words.split())
    return typed.strip(), ""


def _with_locals(known: WrittenFamilies, section: str, old: str, new: str) -> Value:
    """The entry, with its formula following any index or argument that the new key spells otherwise."""
    entry = known.documents[0].get(section, old) or ""
    before, after = local_names(section, old), local_names(section, new)
    field = next((field for where, field in _FORMULAS if where == section), "")
    for was, now in zip(before, after, strict=False) if len(before) == len(after) else ():
        if was not in after and now not in before and isinstance(text := long_form(section, entry).get(field), str):
            found: list[NameMention] = list(mentions(text, known, before))
            chosen = [m for m in found if m.kind == "local" and m.name == was and was not in m.inner]
            if any(m.name == now and m.kind not in ("call", "attribute") for m in found) and chosen:
                raise EditError(f"Its formula already uses the name {now}. Choose another.")
            entry = with_fields(section, entry, {field: respelt(text, chosen, now)})
    return entry


def _choosers(document: StudyText, catalogue: str) -> list[str]:
    variables = entries.entries_of(document, "variables")
    return [name for name, fields in variables.items() if catalogue in list_of(fields.get("catalogue"))]


def _entries(data: Mapping[str, Value], section: str) -> Mapping[str, Value]:
    if section in SINGLE_ENTRIES:
        return {section: data[section]} if section in data else {}
    return mapping_of(data.get(section))


def _rename(data: dict[str, Value], renaming: _Renaming) -> None:
    for where, field, change in renaming.changes():
        _rewrite(data, where, field, change)
    for where in families.SECTIONS if renaming.section in ("sets", MEMBERS) else ():
        if listed := mapping_of(data.get(where)):
            data[where] = {renaming.key(where, key): entry for key, entry in listed.items()}


def _rewrite(data: dict[str, Value], section: str, field: str, change: _Change) -> None:
    def changes() -> Iterator[tuple[str, Value]]:
        for name, entry in _entries(data, section).items():
            fields = long_form(section, entry)
            if field in fields and (new := change(name, fields[field])) != fields[field]:
                yield name, with_fields(section, entry, {field: new})

    if changed := dict(changes()):
        data[section] = changed[section] if section in SINGLE_ENTRIES else {**mapping_of(data[section]), **changed}
