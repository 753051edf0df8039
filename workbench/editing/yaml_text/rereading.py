"""The outline of an edited text, found by parsing only the entries that the edit touched."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from workbench.editing.yaml_text.splicing import shared_ends
from workbench.editing.yaml_text.syntax import REPEATED, EditError, YamlNode, outline

_HEADING = "section:\n"
_NOT_PLAIN_ENTRIES = re.compile(r"^[^ #\r\n]|^[ -]*\?", re.MULTILINE)
# Anchors tie one entry to another, directives change how all are read, and these line ends are not counted here.
_FAR_REACHING = re.compile(r"(?<!\w)&[\w-]|^%|\r(?!\n)|[\x85\u2028\u2029\ufeff]", re.MULTILINE)


def outline_again(old: str, root: YamlNode, new: str) -> YamlNode | None:
    """What `outline(new)` gives, or None if the edit is not plainly confined to some entries of one section.

    A key at the start of its line ends whatever was written before it, so whole entries read the same on their own.
    """
    if root.style or not root.keys or _is_far_reaching(old) or _is_far_reaching(new):
        return None
    head, tail = shared_ends(old, new)
    place = bisect_right(root.keys, head, key=_start) - 1
    section, growth = root.items[place], len(new) - len(old)
    if place < 0 or section.style or not section.keys or head < section.start or _column(old, root.keys[0]):
        return None
    # From the entry before, since the touched line may now continue that one.
    first = max(bisect_right(section.keys, head, key=_start) - 2, 0)
    indent = _column(old, section.keys[0])
    last = bisect_left(section.keys, len(old) - tail + indent + 1, key=_start)
    following = [*section.keys[last : last + 1], *root.keys[place + 1 : place + 2]]
    start = section.keys[first].start - indent
    end = following[0].start - _column(old, following[0]) if following else len(old)
    bounds = (section.keys[first], *following[:1])
    if (following and end <= len(old) - tail) or any(old[k.start - _column(old, k) : k.start].strip() for k in bounds):
        return None
    if not (part := _entries_in(new[start : end + growth], indent)):
        return None
    shift = start - len(_HEADING)
    keys = [*section.keys[:first], *_moved(part.keys, shift), *_moved(section.keys[last:], growth)]
    items = [*section.items[:first], *_moved(part.items, shift), *_moved(section.items[last:], growth)]
    if not (edited := _holding(section, keys, items)):
        return None
    keys = [*root.keys[: place + 1], *_moved(root.keys[place + 1 :], growth)]
    return _holding(root, keys, [*root.items[:place], edited, *_moved(root.items[place + 1 :], growth)])


def _is_far_reaching(text: str) -> bool:
    suspect = any(mark in text for mark in "&%\r\x85\u2028\u2029\ufeff")
    return suspect and _FAR_REACHING.search(text) is not None


def _entries_in(lines: str, indent: int) -> YamlNode | None:
    if _NOT_PLAIN_ENTRIES.search(lines):
        return None
    try:
        root = outline(text := _HEADING + lines)
    except EditError:
        return None
    if root is None or (part := root.items[0]).style or not part.keys:
        return None
    return (
        part
        if part.start == part.keys[0].start == len(_HEADING) + indent == len(text) - len(lines.lstrip(" "))
        else None
    )


def _holding(mapping: YamlNode, keys: Sequence[YamlNode], items: Sequence[YamlNode]) -> YamlNode | None:
    value = {str(key.value): item.value for key, item in zip(keys, items, strict=True)}
    if len(value) < len(keys) or any(name.endswith(REPEATED) for name in value):
        return None
    return replace(mapping, end=items[-1].end, value=value, keys=keys, items=items)


def _moved(nodes: Sequence[YamlNode], shift: int) -> Sequence[YamlNode]:
    if not shift or not nodes:
        return nodes
    return [
        YamlNode(
            n.kind, n.start + shift, n.end + shift, n.value, n.style, _moved(n.keys, shift), _moved(n.items, shift)
        )
        for n in nodes
    ]


def _start(node: YamlNode) -> int:
    return node.start


def _column(text: str, node: YamlNode) -> int:
    return node.start - text.rfind("\n", 0, node.start) - 1
