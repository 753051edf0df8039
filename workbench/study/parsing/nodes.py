"""YAML as plain nodes with line numbers. Every scalar stays text, so `NO` and `1.10` mean what they say."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import yaml

from workbench.formulas.errors import quoted
from workbench.study.composing import Composer, line_of
from workbench.study.errors import Fault, refusal


@dataclass(slots=True)
class TextNode:
    """A scalar, never taken for a number, a truth value or null. Lines count from 1."""

    line: int
    text: str


@dataclass(slots=True)
class Items:
    """A list. An alias is the very node of its anchor, so a node must not be changed once it is read."""

    line: int
    items: list[Node] = field(default_factory=list)


@dataclass(slots=True)
class Pairs:
    """A mapping, with any `<<` merged in. `lines` has the line of each key."""

    line: int
    values: dict[str, Node] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)


Node = TextNode | Items | Pairs


def compose(text: str, file: str, faults: list[Fault]) -> Node:
    """Read one document. Duplicate keys go to `faults`; anything that stops the reading is raised."""
    documents = _Reader(text, file, faults).documents()
    _, root = next(documents, (1, TextNode(1, "")))
    for line, extra in documents:
        if not isinstance(extra, TextNode) or extra.text:
            raise refusal("", "A second document starts here. Remove the ---.", file, line)
    return root


class _Reader(Composer[Node]):
    def __init__(self, text: str, file: str, faults: list[Fault]) -> None:
        super().__init__(text, file)
        self._faults = faults

    def scalar(self, event: Any) -> Node:
        self._refuse_tag(event)
        return TextNode(line_of(event), event.value)

    def alias(self, event: Any, target: Node) -> Node:
        return target

    def collection(self, opening: Any, closing: Any, children: list[Node]) -> Node:
        self._refuse_tag(opening)
        if isinstance(opening, yaml.SequenceStartEvent):
            return Items(line_of(opening), children)
        pairs, merged = Pairs(line_of(opening)), []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, TextNode):
                raise refusal("", "A key must be plain text.", self.file, key.line)
            if key.text == "<<" and isinstance(value, Pairs):
                merged.append(value)
            elif key.text in pairs.values:
                cause = f"{quoted(key.text)} is given twice: here and on line {pairs.lines[key.text]}."
                self._faults.append(Fault(self.file, key.line, "", cause, name=key.text))
            else:
                pairs.values[key.text], pairs.lines[key.text] = value, key.line
        for defaults in merged:
            pairs.values, pairs.lines = defaults.values | pairs.values, defaults.lines | pairs.lines
        return pairs

    def _refuse_tag(self, event: Any) -> None:
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise self.refusal(event, "YAML tags are not used. Put text that starts with ! in quotes.")


def plain(node: Node) -> Any:
    """The node as text, lists and dictionaries, without its lines."""
    if isinstance(node, Pairs):
        return {key: plain(value) for key, value in node.values.items()}
    return [plain(item) for item in node.items] if isinstance(node, Items) else node.text
