"""The families of a study's text: their members, each member's own fields, and putting those back together."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from workbench.editing.entries import Fields, long_form, set_fields
from workbench.editing.typed_text import split_quantity
from workbench.editing.yaml_text.document import EditError, StudyText, Value, mapping_of, text_of
from workbench.formulas.errors import FormulaError
from workbench.formulas.templates import Bindings, Member, StudyDefinitions
from workbench.study.errors import StudyError
from workbench.study.keys import Instance, instances, named, split_key
from workbench.study.parsing import fields as reading
from workbench.study.parsing.nodes import Items, Node, Pairs, TextNode, plain
from workbench.study.parsing.sections.members import nodes_of_members, picked
from workbench.study.parsing.sections.sets import read_set
from workbench.study.section_names import FORMULA_FIELDS, NAMED_IN_FORMULAS, STATED_VALUES

SECTIONS = (*NAMED_IN_FORMULAS, "constraints", "unchecked", "cases", "tasks", "examples")
"""Those that may hold families."""

PLURALS = {"value": "values", "range": "ranges", "start": "starts", "tolerance": "tolerances", "label": "labels"}

OF_THE_FAMILY = ("cases", "after", "source", "meant")
"""The fields that no member has to itself."""

_UNSHARED = ("tables", "cases", "tasks", "examples")


class WrittenFamilies:
    """Of a study's text, which comes first, and its libraries. Faulty sets and keys have no members."""

    def __init__(self, documents: Sequence[StudyText]) -> None:
        self.documents = documents
        self._members: dict[str, list[Instance]] = {}
        self._fields: dict[tuple[str, str], dict[str, Fields]] = {}

    @cached_property
    def sets(self) -> Mapping[str, tuple[Member, ...]]:
        found: dict[str, tuple[Member, ...]] = {}
        sizes: list[int] = []
        for document in self.documents:
            for name, entry in mapping_of(document.get("sets")).items():
                with suppress(StudyError):
                    found[name] = members_of_set(name, entry, sizes)
        return found

    @cached_property
    def labels(self) -> set[str]:
        """The members that are names."""
        return {member for members in self.sets.values() for member in members if isinstance(member, str)}

    @cached_property
    def values(self) -> set[str]:
        """The bare names that formulas can read."""
        return {split_key(key).name for section in NAMED_IN_FORMULAS for key in self.keys(section)}

    @cached_property
    def defined(self) -> set[str]:
        """Those, and the study's own functions."""
        return self.values | {self.bare("functions", key) for key in self.keys("functions")}

    def keys(self, section: str) -> list[str]:
        return [key for document in self.documents for key in mapping_of(document.get(section))]

    def members(self, key: str) -> list[Instance]:
        """What a key stands for; nothing unless it is a family's."""
        if "[" not in key:
            return []
        if key not in self._members:
            try:
                split = split_key(key)
                self._members[key] = instances(split, self._definitions(), {}, self.values) if split.indices else []
            except FormulaError:
                self._members[key] = []
        return self._members[key]

    def bare(self, section: str, key: str) -> str:
        """The name in a key. Where any text is a name, as in `Stress [MPa]`, brackets may be part of it."""
        if section == "functions":
            return key.partition("(")[0].strip()
        name, indices = split_key(key)
        repeats = section in NAMED_IN_FORMULAS or " in " in indices or ".." in indices
        return name if repeats or (self.sets and self.members(key)) else key

    def key_of(self, section: str, name: str) -> str | None:
        """The key under which the study's own text has this entry or member."""
        if name in (own := mapping_of(self.documents[0].get(section))):
            return name
        bare = name.partition("[")[0]
        kin = (key for key in own if key.startswith(bare) and split_key(key).name == bare)
        return next((key for key in kin if any(each.name == name for each in self.members(key))), None)

    def meant(self, reference: str, sections: Collection[str], bindings: Bindings | None = None) -> list[str]:
        """The entries that `loss`, `loss[supply]` or `x[2..4]` stands for in a task, a case or an example."""
        bare = split_key(reference.partition("@")[0]).name
        keys = (key for section in sections for key in self.keys(section) if split_key(key).name == bare)
        members = [each.name for key in keys for each in self.members(key)]
        try:
            return named(reference, {bare: members} if members else {}, self._definitions(), bindings or {})
        except FormulaError:
            return [reference]

    def fields(self, section: str, key: str) -> dict[str, Fields]:
        """Each member's fields, by its name. Empty if the key is no family's, or a list is of the wrong length."""
        if (section, key) not in self._fields:
            entry = next((e for each in self.documents if (e := each.get(section, key)) is not None), "")
            self._fields[section, key] = self.shared_out(section, key, entry)
        return self._fields[section, key]

    def shared_out(self, section: str, key: str, entry: Value) -> dict[str, Fields]:
        """Like `fields`, of an entry that need not be in the text yet."""
        members = self.members(key)
        if not members or members[0].name == key or section in _UNSHARED or self.bare(section, key) == key:
            return {}
        if isinstance(entry, Mapping) and "<<" in entry:
            entry = {name: value for name, value in {**mapping_of(entry["<<"]), **entry}.items() if name != "<<"}
        try:
            # Without bindings, a `{r}` in a description stays as it was written.
            nodes = nodes_of_members(_entry(section, key, entry), [each._replace(bindings={}) for each in members])
        except StudyError:
            return {}
        return {each.name: long_form(section, plain(node)) for each, node in zip(members, nodes, strict=True)}

    def _definitions(self) -> StudyDefinitions:
        return StudyDefinitions(sets=self.sets, labels=self.labels)


def members_of_set(name: str, entry: Value, sizes: list[int]) -> tuple[Member, ...]:
    """`sizes` are those of the sets before it, which count towards a limit. Raises StudyError."""
    return read_set(_entry("sets", name, entry), sizes).members


def families_of(document: StudyText, libraries: Mapping[str, StudyText] | None = None) -> WrittenFamilies:
    return families_in((document, *(libraries or {}).values()))


@lru_cache(maxsize=4)
def families_in(documents: tuple[StudyText, ...]) -> WrittenFamilies:
    """Worked out once, though each sheet and column asks."""
    return WrittenFamilies(documents)


def gathered(section: str, entry: Value | None, before: Mapping[str, Fields], after: Mapping[str, Fields]) -> Fields:
    """The fields of a family's entry that change when its members go from `before` to `after`. Empty removes one."""
    written, names = long_form(section, entry), list(after)
    labels = [split_key(name).indices for name in names]
    by_member = not isinstance(entry, str | Mapping | None) or any(
        split_key(name).indices.partition(",")[0] in written and field not in written
        for name, fields in before.items()
        for field in fields
        if PLURALS.get(field) not in written
    )
    changed: dict[str, Value] = dict.fromkeys(written, "") if by_member else {}
    after = _with_one_unit(after) if section == "parameters" else after
    for field in dict.fromkeys(field for fields in (*after.values(), *before.values()) for field in fields):
        column = [after[name].get(field, "") for name in names]
        alike = all(value == column[0] for value in column)
        was = [fields.get(field, "") for fields in before.values()]
        plural = PLURALS.get(field, field) if section in STATED_VALUES else field
        listed = plural != field and plural in written
        if not by_member and (column == was and (list(before) == names or (alike and written.get(field) == was[0]))):
            continue
        changed |= {field: "", plural: ""}
        if alike:
            changed[field] = column[0]
        elif field in FORMULA_FIELDS or (mapping_of(written.get(plural if listed else field)) and "," not in labels[0]):
            changed[plural if listed else field] = _nested(labels, column)
        else:
            changed[plural] = column
    return changed


def extended(before: Mapping[str, Fields], names: Sequence[str]) -> dict[str, Fields]:
    """The fields of these members. A new one has what all the others share, and the rest is left to be given."""
    first, *others = before.values()
    shared = {field: value for field, value in first.items() if all(each.get(field) == value for each in others)}
    return {name: before.get(name, shared) for name in names}


def for_members(value: Value, names: Sequence[str]) -> dict[str, Value]:
    """A case's or an example's list or mapping for a family, by member. Empty if it does not fit the members."""
    members = [Instance(name, tuple(split_key(name.partition("@")[0]).indices.split(",")), {}) for name in names]
    try:
        return {name: plain(node) for name, node in picked(_entry("", "", ""), "", _node(value), members).items()}
    except StudyError:
        return {}


def set_member_fields(known: WrittenFamilies, section: str, name: str, fields: Fields) -> StudyText:
    """The study's text with these fields of one entry set, though it be a member of a family."""
    document = known.documents[0]
    if (key := known.key_of(section, name)) is None:
        raise EditError(f"{name} belongs to a library. Open that file to change it.")
    if before := known.fields(section, key):
        fields = gathered(section, document.get(section, key), before, {**before, name: {**before[name], **fields}})
    return set_fields(document, section, key, fields)


def _nested(labels: Sequence[str], column: Sequence[Value]) -> Value:
    groups: dict[str, tuple[list[str], list[Value]]] = {}
    for label, value in zip(labels, column, strict=True):
        first, _, rest = label.partition(",")
        groups.setdefault(first, ([], []))[0].append(rest)
        groups[first][1].append(value)
    return {first: _nested(rests, values) if rests[0] else values[0] for first, (rests, values) in groups.items()}


def _with_one_unit(members: Mapping[str, Fields]) -> Mapping[str, Fields]:
    """Different numbers in one unit are written as a list of numbers, and the unit once."""
    split = {name: split_quantity(text_of(fields.get("value"))) for name, fields in members.items()}
    units = {text_of(fields.get("unit")) or split[name][1] for name, fields in members.items()} - {""}
    plain = all(
        unit in units if unit else not number or members[name].get("unit") for name, (number, unit) in split.items()
    )
    if len(units) != 1 or not plain or len(set(split.values())) == 1:
        return members
    return {name: {**fields, "value": split[name][0], "unit": min(units)} for name, fields in members.items()}


def _entry(section: str, key: str, value: Value) -> reading.Fields:
    return reading.Fields("", 0, section, key, "", _node(value), remarked=True)


def _node(value: Value) -> Node:
    if isinstance(value, str):
        return TextNode(0, value)
    if isinstance(value, Mapping):
        return Pairs(0, {key: _node(item) for key, item in value.items()}, dict.fromkeys(value, 0))
    return Items(0, [_node(item) for item in value])
