"""Share a family's fields out among its members: one value for all, or a list or a mapping with one for each."""

from __future__ import annotations

import re
from collections.abc import Sequence

from workbench.formulas.errors import quoted, suggestion
from workbench.study.keys import Instance
from workbench.study.parsing.fields import Fields
from workbench.study.parsing.nodes import Items, Node, Pairs, TextNode
from workbench.study.section_names import FORMULA_FIELDS, STATED_VALUES

_PLURALS = {"values": "value", "ranges": "range", "starts": "start", "tolerances": "tolerance", "labels": "label"}
_SINGLE = (
    *("value", "unit", "start", "type", "catalogue", "finest", "distribution", "per_case", "review", "consequence"),
    *("owner", "severity", "stack", "reason", "title", "text", "label", "cell", "doubt"),
)
_LISTS = ("range", "negotiable", "choices")
_PROSE = ("text", "label", "title", "consequence")
_NOT_POSITIVE = re.compile(r"\s*(?:[-−–]|\+?[0.]+(?![0-9.]))")


def nodes_of_members(entry: Fields, members: Sequence[Instance]) -> list[Node]:
    """Each member's entry, as it would be written out. Raises StudyError."""
    node = entry.node
    if not isinstance(node, Pairs) or _names_members(node, members):
        if isinstance(node, Pairs) or (isinstance(node, Items) and entry.section == "parameters"):
            return shared_out(entry, "value", node, members)
        return [_worded(node, each) if entry.section == "unchecked" else node for each in members]
    columns: dict[str, Sequence[Node]] = {}
    lines = {}
    for written, value in node.values.items():
        key = _PLURALS.get(written, written) if entry.section in STATED_VALUES else written
        if key in columns:
            raise entry.error(f"Give either '{key}' or '{key}s'.", written, line=value.line)
        if key != written and isinstance(value, TextNode):
            raise entry.error(
                f"'{written}' lists one for each member. To give one for all, write '{key}'.", written, line=value.line
            )
        if key != written or _is_for_each(entry.section, key, value):
            columns[key] = shared_out(entry, written, value, members)
        else:
            columns[key] = [_worded(value, each) for each in members] if key in _PROSE else [value] * len(members)
        lines[key] = node.lines[written]
    return [Pairs(node.line, {key: column[n] for key, column in columns.items()}, lines) for n in range(len(members))]


def shared_out(entry: Fields, key: str, node: Node, members: Sequence[Instance]) -> list[Node]:
    """One value for each member. With several indices, the lists or mappings nest, or one list runs through all."""
    found = picked(entry, key, node, members)
    if missing := next((each for each in members if each.name not in found), None):
        raise entry.error(f"'{key}' gives nothing for {missing.name}.", key, line=node.line)
    return [found[each.name] for each in members]


def picked(entry: Fields, key: str, node: Node, members: Sequence[Instance], level: int = 0) -> dict[str, Node]:
    """Like `shared_out`, by name, and a mapping may leave members out."""
    if level == len(members[0].members) or isinstance(node, TextNode):
        return dict.fromkeys((each.name for each in members), node)
    groups: dict[str, list[Instance]] = {}
    for each in members:
        groups.setdefault(str(each.members[level]), []).append(each)
    if isinstance(node, Pairs):
        for label in node.values:
            if label not in groups:
                cause = f"{quoted(label)} is not one of the members.{suggestion(label, groups)}"
                raise entry.error(cause, key, line=node.lines[label])
        given = node.values
    else:
        nested = not any(isinstance(item, TextNode) for item in node.items)
        if len(node.items) == len(members) and not (nested and len(groups) == len(members)):
            return {each.name: item for each, item in zip(members, node.items, strict=True)}
        if len(node.items) != len(groups) or (len(groups) != len(members) and not nested):
            raise entry.error(_miscounted(key, len(node.items), members, list(groups), nested), key, line=node.line)
        given = dict(zip(groups, node.items, strict=True))
    found = {}
    for label, inner in given.items():
        found.update(picked(entry, key, inner, groups[label], level + 1))
    return found


def _miscounted(key: str, count: int, members: Sequence[Instance], labels: list[str], nested: bool) -> str:
    names = labels if nested else [each.name for each in members]
    listing = ", ".join(names if len(names) < 7 else [*names[:2], "…", names[-1]])
    return f"'{key}' lists {count}, and needs {len(names)}: one each for {listing}."


def _is_for_each(section: str, key: str, node: Node) -> bool:
    if isinstance(node, TextNode):
        return False
    if key in _SINGLE or (key == "tolerance" and section == "constraints"):
        return True
    if isinstance(node, Pairs):
        return key in (*_LISTS, *FORMULA_FIELDS, "tolerance")
    nested = not all(isinstance(item, TextNode) for item in node.items)
    if key == "tolerance" and not nested:
        # Two amounts that start at or below 0 are the two ends of one tolerance, as they are outside a family.
        first = node.items[0] if node.items else None
        return len(node.items) > 1 and not (
            len(node.items) == 2 and isinstance(first, TextNode) and _NOT_POSITIVE.match(first.text)
        )
    return nested and key in (*_LISTS, "tolerance")


def _names_members(node: Pairs, members: Sequence[Instance]) -> bool:
    """`length[run]: {supply: 140 m, drain: 160 m}` gives each member's entry, whatever form that has."""
    labels = {str(each.members[0]) for each in members}
    named = labels & node.values.keys()
    return bool(named) and (
        named == labels or not named <= {*_SINGLE, *_LISTS, *FORMULA_FIELDS, *_PLURALS, "tolerance"}
    )


def _worded(node: Node, member: Instance) -> Node:
    """In words for people, `{r}` stands for the member."""
    if not isinstance(node, TextNode) or "{" not in node.text:
        return node
    text = node.text
    for index, value in member.bindings.items():
        text = text.replace(f"{{{index}}}", str(value))
    return TextNode(node.line, text)
