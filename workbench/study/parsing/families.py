"""Write out a study's families as ordinary entries, and a family's name in a list as the names of its members."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain

from workbench.formulas import tree
from workbench.formulas.dimensions import FaultyName
from workbench.formulas.errors import FormulaError, UndefinedName
from workbench.formulas.parser import parse_clauses, tokens
from workbench.formulas.templates import IndexRange, Listed, StudyDefinitions, member_name
from workbench.study.errors import Fault
from workbench.study.keys import Instance, Key, instances, named, split_key
from workbench.study.model import Family, IndexSet
from workbench.study.parsing.documents import MAX_ENTRIES, NOUNS, described
from workbench.study.parsing.fields import Fields, collecting
from workbench.study.parsing.nodes import Items, Node, Pairs, TextNode
from workbench.study.parsing.sections.members import nodes_of_members, picked
from workbench.study.section_names import NAMED_IN_FORMULAS, REQUIREMENTS

MAX_LISTED = 200_000

_FREELY_NAMED = ("constraints", "unchecked", "cases", "tasks", "examples")
# For each section, the keys that name other entries, and the sections in which those are found.
_REFERENCES: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    "constraints": {"after": REQUIREMENTS, "cases": ("cases",)},
    "unchecked": {"after": REQUIREMENTS},
    "cases": {"values": ("parameters",)},
    "examples": {"values": ("parameters", "variables"), "constraint": ("constraints",)},
    "simulators": {"inputs": NAMED_IN_FORMULAS},
    "tasks": {
        "variables": ("variables",),
        "outputs": ("derived", "unknowns"),
        "constraints": ("constraints",),
        "after": ("tasks",),
        "parent": ("tasks",),
    },
}


class Families:
    """Replaces each family among `entries` by its members."""

    def __init__(
        self, entries: dict[str, dict[str, Fields]], sets: Mapping[str, IndexSet], faults: list[Fault]
    ) -> None:
        self.found: dict[tuple[str, str], Family] = {}
        self.faulty: dict[str, str] = {}
        """The section of each family that could not be written out."""
        self.unreadable: set[tuple[str, str]] = set()
        """By section and key, the entries whose references are faulty."""
        self._entries, self._faults = entries, faults
        self._members: dict[str, dict[str, dict[str, Instance]]] = {section: {} for section in NOUNS}
        self._keys: dict[tuple[str, str], list[Instance]] = {}
        self._shared: dict[tuple[str, str, str], dict[str, Node]] = {}
        self._listed = 0
        self._definitions = StudyDefinitions(
            sets={name: each.members for name, each in sets.items()},
            labels={member for each in sets.values() for member in each.members if isinstance(member, str)},
            faulty=entries["sets"].keys() - sets.keys(),
        )
        bracketed = [s for s in (*NAMED_IN_FORMULAS, *_FREELY_NAMED) if any("[" in key for key in entries[s])]
        self._repeats = bool(entries["sets"] or entries["functions"]) or any(
            section in NAMED_IN_FORMULAS for section in bracketed
        )
        for section in bracketed:
            entries[section] = self._written_out(section)
        if self._members["constraints"]:
            self._repeat_examples()
        for section, keys in _REFERENCES.items() if self.found else ():
            self._resolve_section(section, keys)

    @cached_property
    def _names(self) -> set[str]:
        names = {name for section in NAMED_IN_FORMULAS for name in self._entries[section]}
        for tool in self._entries["simulators"].values():
            if isinstance(tool.node, Pairs) and isinstance(outputs := tool.node.values.get("outputs"), Pairs):
                names.update(outputs.values)
        return names

    def _written_out(self, section: str) -> dict[str, Fields]:
        entries: dict[str, Fields] = {}
        for name, entry in self._entries[section].items():
            key = split_key(name)
            if not key.indices or (section in _FREELY_NAMED and not self._is_family(key, entry)):
                with collecting(self._faults):
                    _require_new(entry, entries)
                    entries[name] = entry
                continue
            added = False
            with collecting(self._faults):
                self._add(key, entry, entries)
                added = True
            if not added:
                self.faulty[key.name] = section
            if len(entries) > MAX_ENTRIES:
                self._faults += entry.error(f"Written out, '{section}' has more than {MAX_ENTRIES} entries.").faults
                self.faulty.update((split_key(each).name, section) for each in self._entries[section])
                return {}
        for name, members in self._members[section].items():
            keys = {member: entries[member].key for member in members}
            self.found[section, name] = Family(name, keys, {n: each.bindings for n, each in members.items()})
        return entries

    def _add(self, key: Key, entry: Fields, entries: dict[str, Fields]) -> None:
        if key.name in tree.KEYWORDS:
            raise entry.error("This word is part of the formula language. Choose another name.")
        try:
            members = instances(key, self._definitions, {}, self._names)
        except FormulaError as error:
            (fault,) = entry.error(error.message).faults
            self._faults.append(replace(fault, incomplete=isinstance(error, UndefinedName)))
            raise FaultyName(key.name) from None
        if not members:
            raise entry.error("The family has no members. A range runs from low to high, as in 1..5.")
        written: dict[str, Fields] = {}
        for each, node in zip(members, nodes_of_members(entry, members), strict=True):
            words = described(entry.section, each.name, node)
            member = Fields(
                entry.file, entry.line, entry.section, each.name, words, node, {}, True, entry.name, each.bindings
            )
            member.count = len(members)
            _require_new(member, entries)
            _require_new(member, written)
            written[each.name] = member
        entries.update(written)
        self._keys[entry.section, entry.name] = members
        self._members[entry.section].setdefault(key.name, {}).update((each.name, each) for each in members)

    def _is_family(self, key: Key, entry: Fields) -> bool:
        """Where any text is a name, brackets make a family only in a study that could not otherwise be read."""
        try:
            clauses = parse_clauses(key.indices)
        except FormulaError:
            return self._repeats and (" in " in key.indices or ".." in key.indices)
        if not self._repeats:
            node = entry.node.values.get("assert") if isinstance(entry.node, Pairs) else entry.node
            words = tokens(node.text) if entry.section == "constraints" and isinstance(node, TextNode) else []
            return any(
                c.index == word.text and c.index not in self._names for c in clauses if c.index for word in words
            )
        known = {*self._entries["sets"], *self._definitions.labels}
        return any(clause.index or isinstance(clause.domain, IndexRange | Listed) for clause in clauses) or all(
            clause.domain.id in known
            if isinstance(clause.domain, tree.Name)
            else isinstance(clause.domain, tree.Number) and clause.domain.value.denominator == 1
            for clause in clauses
        )

    def _repeat_examples(self) -> None:
        """An example that a whole family of constraints must pass becomes one example for each member."""
        examples: dict[str, Fields] = {}
        for name, entry in self._entries["examples"].items():
            node = entry.node if isinstance(entry.node, Pairs) else Pairs(entry.line)
            words = {key: value.text.strip() for key, value in node.values.items() if isinstance(value, TextNode)}
            family = words.get("constraint", "")
            members = {} if family in self._entries["constraints"] else self._members["constraints"].get(family, {})
            if not members or entry.key or words.get("kind") == "poison" or words.get("expect") == "fail":
                examples.setdefault(name, entry)
                continue
            repeated = [Instance(member_name(name, each.members), each.members, {}) for each in members.values()]
            for each, member in zip(repeated, members, strict=True):
                own = replace(node, values=node.values | {"constraint": TextNode(node.lines["constraint"], member)})
                examples.setdefault(each.name, replace(entry, name=each.name, key=name, node=own))
            self._keys["examples", name] = repeated
            names = [each.name for each in repeated]
            self.found["examples", name] = Family(name, dict.fromkeys(names, name), {each: {} for each in names})
        self._entries["examples"] = examples

    def _resolve_section(self, section: str, keys: Mapping[str, tuple[str, ...]]) -> None:
        for name, entry in list(self._entries[section].items()):
            if not isinstance(node := entry.node, Pairs) or node.values.keys().isdisjoint(keys):
                continue
            values = None
            if (section, entry.key or name) not in self.unreadable:
                with collecting(self._faults):
                    values = {
                        k: self._resolved(entry, k, v, keys[k]) if k in keys else v for k, v in node.values.items()
                    }
            if values is None:
                self.unreadable.add((section, entry.key or name))
            else:
                entry.node = Pairs(node.line, values, node.lines)

    def _resolved(self, entry: Fields, key: str, node: Node, sections: tuple[str, ...]) -> Node:
        if isinstance(node, Pairs):
            return self._settings(entry, key, node, sections)
        found: list[Node] = []
        for item in node.items if isinstance(node, Items) else [node]:
            if isinstance(item, TextNode) and item.text.strip():
                found += [TextNode(item.line, name) for name in self._named(entry, key, item, sections)]
            elif isinstance(node, Items):
                found.append(item)
        if key not in ("constraint", "parent") or isinstance(node, Items):
            return Items(node.line, found)
        if found[1:]:
            raise entry.error(
                f"'{key}' names one member, such as {entry.parsed(found[0], key, str)}.", key, line=node.line
            )
        return found[0] if found else node

    def _settings(self, entry: Fields, key: str, node: Pairs, sections: tuple[str, ...]) -> Pairs:
        """Names with values. A value given for fewer members wins over one given for more, whichever comes first."""
        shared: list[dict[str, Node]] = []
        exact: dict[str, Node] = {}
        for written, value in node.values.items():
            names = self._named(entry, key, TextNode(node.lines[written], written), sections)
            if len(names) == 1 and (names[0] == written or "[" in written):
                if not entry.key or isinstance(value, TextNode):
                    exact[names[0]] = value
                elif own := self._shares(entry, written, value).get(entry.name):
                    exact[names[0]] = own
            elif isinstance(value, TextNode):
                shared.append(dict.fromkeys(names, value))
            elif names:
                members = [Instance(n, tuple(split_key(n.partition("@")[0]).indices.split(",")), {}) for n in names]
                shared.append(picked(entry, written, value, members))
        values = {name: value for each in sorted(shared, key=len, reverse=True) for name, value in each.items()} | exact
        return Pairs(node.line, values, {name: value.line for name, value in values.items()})

    def _shares(self, entry: Fields, key: str, node: Node) -> dict[str, Node]:
        """Of a value that is listed for each member of a family of cases or examples."""
        if (place := (entry.section, entry.key, key)) not in self._shared:
            self._shared[place] = picked(entry, key, node, self._keys[entry.section, entry.key])
        return self._shared[place]

    def _named(self, entry: Fields, key: str, node: TextNode, sections: tuple[str, ...]) -> list[str]:
        text = node.text.strip()
        if any(
            text.partition("@")[0] in self._entries[section] or text in self._entries[section] for section in sections
        ):
            return [text]
        bare = split_key(text.partition("@")[0]).name
        if self.faulty.get(bare) in sections:
            raise FaultyName(bare)
        found = [members for section in sections if (members := self._members[section].get(bare))]
        families = {bare: chain(*found)} if found else {}
        names = entry.parsed(node, key, lambda _: named(text, families, self._definitions, entry.bindings))
        self._listed += len(names)
        if self._listed > MAX_LISTED:
            raise entry.error(f"Written out, the study's lists of names are past the limit of {MAX_LISTED}.", key)
        return names


def _require_new(entry: Fields, entries: Mapping[str, Fields]) -> None:
    if first := entries.get(entry.name):
        raise entry.error(f"It is already defined in {first.file}, line {first.line}.")
