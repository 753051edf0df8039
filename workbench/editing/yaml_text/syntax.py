"""Where each key and value stands in a YAML text. Every scalar is text, so `NO` and `1.10` stay as written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import yaml

from workbench.study.composing import Composer
from workbench.study.errors import StudyError

Value: TypeAlias = "str | Sequence[Value] | Mapping[str, Value]"

REPEATED = " (repeated)"
"""Marks the second of two equal keys, so that an author can see it and rename or delete it."""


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

    def aliases(self) -> Iterator[YamlNode]:
        if self.kind == "alias":
            yield self
        for child in (*self.keys, *self.items):
            yield from child.aliases()


def outline(text: str) -> YamlNode | None:
    """The tree of a text, or None if it holds only comments."""
    try:
        roots = [root for _, root in _Outliner(text, "").documents() if root.end > root.start]
    except StudyError as error:
        fault = error.faults[0]
        raise EditError(f"Line {fault.line}: {fault.cause}" if fault.line else fault.cause) from error
    if len(roots) > 1:
        raise EditError("The file holds more than one document.")
    return roots[0] if roots else None


class _Outliner(Composer[YamlNode]):
    # A study that is past the reader's limits must still open, so that it can be mended.
    allowance = 4

    def scalar(self, event: Any) -> YamlNode:
        start, end = event.start_mark.index, event.end_mark.index
        if event.style in ("|", ">"):
            end = start + len(self.text[start:end].rstrip())
        return YamlNode("scalar", start, end, event.value, event.style or "")

    def alias(self, event: Any, target: YamlNode) -> YamlNode:
        return YamlNode("alias", event.start_mark.index, event.end_mark.index, target.value)

    def collection(self, opening: Any, closing: Any, children: list[YamlNode]) -> YamlNode:
        style = "flow" if opening.flow_style else ""
        start, end = opening.start_mark.index, closing.end_mark.index if style else children[-1].end
        if isinstance(opening, yaml.SequenceStartEvent):
            return YamlNode("list", start, end, [child.value for child in children], style, (), children)
        keys, items = children[::2], children[1::2]
        mapping: dict[str, Value] = {}
        for key, item in zip(keys, items, strict=True):
            if not isinstance(name := key.value, str):
                raise self.refusal(opening, "A key near this line is not plain text.")
            while name in mapping:
                name += REPEATED
            mapping[name] = item.value
        return YamlNode("mapping", start, end, mapping, style, keys, items)
