"""Where each key and value stands in a YAML text. Every scalar is text, so `NO` and `1.10` stay as written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import yaml

Value: TypeAlias = "str | Sequence[Value] | Mapping[str, Value]"

REPEATED = " (repeated)"
"""Marks the second of two equal keys, so that an author can see it and rename or delete it."""

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DEEPEST = 40
_MOST_VALUES = 2_000_000


class EditError(ValueError):
    """An edit that cannot be made, with a message for the author."""


@dataclass(slots=True)
class YamlNode:
    kind: Literal["scalar", "list", "mapping", "alias"]
    start: int
    end: int
    """Just after the last character of the value, before any comment or line end."""
    value: Value
    style: str = ""
    """A scalar's quote or block indicator, or `flow` for a collection in brackets."""
    keys: Sequence[YamlNode] = ()
    items: Sequence[YamlNode] = ()
    size: int = 1
    """How many values it holds, with aliases expanded."""

    def aliases(self) -> Iterator[YamlNode]:
        if self.kind == "alias":
            yield self
        for child in (*self.keys, *self.items):
            yield from child.aliases()


def outline(text: str) -> YamlNode | None:
    """The tree of a text, or None if it holds only comments."""
    try:
        events = yaml.parse(text, Loader=_LOADER)
        reader = _Reader(text, events)
        roots = [reader.node(event, 0) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        line = f"Line {error.problem_mark.line + 1}" if error.problem_mark else "The file"
        raise EditError(f"{line} cannot be read: {error.problem}.") from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise EditError("The file holds characters that are not text.") from error
    roots = [root for root in roots if root.end > root.start]
    if len(roots) > 1:
        raise EditError("The file holds more than one document.")
    return roots[0] if roots else None


class _Reader:
    def __init__(self, text: str, events: Iterator[Any]) -> None:
        self._text = text
        self._events = events
        self._anchors: dict[str, YamlNode] = {}

    def node(self, event: Any, depth: int) -> YamlNode:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.ScalarEvent):
            node = YamlNode("scalar", start, end, event.value, event.style or "")
            if node.style in ("|", ">"):
                node.end = start + len(self._text[start:end].rstrip())
        elif isinstance(event, yaml.AliasEvent):
            if (target := self._anchors.get(event.anchor or "")) is None:
                raise EditError(f"Line {event.start_mark.line + 1} refers to *{event.anchor}, which is not defined.")  # type: ignore[union-attr]
            return YamlNode("alias", start, end, target.value, size=target.size)
        else:
            node = self._collection(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _collection(self, opening: Any, depth: int) -> YamlNode:
        if depth > _DEEPEST:
            raise EditError(f"Line {opening.start_mark.line + 1} is nested more than {_DEEPEST} deep.")
        children = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            children.append(self.node(event, depth + 1))
        size = 1 + sum(child.size for child in children)
        if size > _MOST_VALUES:
            raise EditError(f"The file holds more than {_MOST_VALUES:,} values.")
        style = "flow" if opening.flow_style else ""
        start, end = opening.start_mark.index, event.end_mark.index if style else children[-1].end  # type: ignore[union-attr]
        if isinstance(opening, yaml.SequenceStartEvent):
            return YamlNode("list", start, end, [child.value for child in children], style, (), children, size)
        keys, items = children[::2], children[1::2]
        mapping: dict[str, Value] = {}
        for key, item in zip(keys, items, strict=True):
            if not isinstance(name := key.value, str):
                raise EditError(f"A key near line {opening.start_mark.line + 1} is not plain text.")
            while name in mapping:
                name += REPEATED
            mapping[name] = item.value
        return YamlNode("mapping", start, end, mapping, style, keys, items, size)
