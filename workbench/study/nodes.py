"""YAML as plain nodes with line numbers. Every scalar stays text, so `NO` and `1.10` mean what they say."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from workbench.formulas.errors import quoted
from workbench.study.errors import Fault, refusal

MAX_DEPTH = 20
MAX_NODES = 500_000
MAX_EXPANDED_CHARACTERS = 16_000_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_INDEX_IN_FLOW = re.compile(r"[{\[].*?\b(\w+\[[^\[\]]*\])")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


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
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise refusal("", f"This is not a text file: it holds the character {control[0]!r}.", file, line)
    composer = _Composer(text, file, faults)
    try:
        return composer.document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, file) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise refusal("", f"This is not valid YAML: {error}", file) from None


class _Composer:
    def __init__(self, text: str, file: str, faults: list[Fault]) -> None:
        self._loader: Any = _LOADER(text)
        self._file, self._faults = file, faults
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._nodes = self._characters = 0

    def document(self) -> Node:
        self._loader.get_event()
        if isinstance(self._loader.get_event(), yaml.StreamEndEvent):
            return TextNode(1, "")
        root = self._node(self._loader.get_event(), 0)
        self._loader.get_event()
        while isinstance(start := self._loader.get_event(), yaml.DocumentStartEvent):
            extra = self._node(self._loader.get_event(), 0)
            if not isinstance(extra, TextNode) or extra.text:
                raise refusal("", "A second document starts here. Remove the ---.", self._file, _line(start))
            self._loader.get_event()
        return root

    def _node(self, event: Any, depth: int) -> Node:
        line, nodes_before, characters_before = _line(event), self._nodes, self._characters
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise refusal("", f"The alias *{event.anchor} has no anchor before it.", self._file, line)
            shared, nodes, characters = self._anchors[event.anchor or ""]
            self._count(nodes, characters, line)
            return shared
        if depth > MAX_DEPTH:
            raise refusal("", f"The file is nested more than {MAX_DEPTH} deep.", self._file, line)
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise refusal("", "YAML tags are not used. Put text that starts with ! in quotes.", self._file, line)
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = TextNode(line, event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Items(line)
            while not isinstance(item := self._loader.get_event(), yaml.SequenceEndEvent):
                node.items.append(self._node(item, depth + 1))
        else:
            node = self._pairs(line, depth)
        self._count(1, len(node.text) if isinstance(node, TextNode) else 0, line)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._nodes - nodes_before, self._characters - characters_before)
        return node

    def _pairs(self, line: int, depth: int) -> Pairs:
        pairs, merged = Pairs(line), []
        while not isinstance(event := self._loader.get_event(), yaml.MappingEndEvent):
            key, value = self._node(event, depth + 1), self._node(self._loader.get_event(), depth + 1)
            if not isinstance(key, TextNode):
                raise refusal("", "A key must be plain text.", self._file, key.line)
            if key.text == "<<" and isinstance(value, Pairs):
                merged.append(value)
            elif key.text in pairs.values:
                cause = f"{quoted(key.text)} is given twice: here and on line {pairs.lines[key.text]}."
                self._faults.append(Fault(self._file, key.line, "", cause, name=key.text))
            else:
                pairs.values[key.text], pairs.lines[key.text] = value, key.line
        for defaults in merged:
            pairs.values, pairs.lines = defaults.values | pairs.values, defaults.lines | pairs.lines
        return pairs

    def _count(self, nodes: int, characters: int, line: int) -> None:
        self._nodes += nodes
        self._characters += characters
        if self._nodes > MAX_NODES or self._characters > MAX_EXPANDED_CHARACTERS:
            cause = f"With its aliases expanded, the file is past the limit of {MAX_NODES} values or 16 MB."
            raise refusal("", cause, self._file, line)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _syntax_error(error: yaml.MarkedYAMLError, text: str, file: str) -> Exception:
    lines = text.splitlines() or [""]
    index = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    line, advice = lines[index], ""
    if "\t" in line:
        advice = " Indent with spaces, not tabs."
    elif "\u00a0" in "".join(lines[max(index - 1, 0) : index + 1]):
        advice = " This line or the one before holds a non-breaking space: use ordinary ones."
    elif line.startswith("```"):
        advice = " Remove the ``` lines round the study."
    elif re.search(r"[:,\[]\s*%", line):
        advice = ' Put a lone % in quotes: "%".'
    elif re.search(r"\{.*\d\s*\[", line):
        advice = ' Inside { }, put a formula with a unit in quotes: "x <= 5 [m]".'
    elif found := _INDEX_IN_FLOW.search((line.partition(": ")[2] or line)[:400]):
        advice = f' Inside {{ }} or [ ], put text that holds an index in quotes: "{found[1]}".'
    elif line.count(": ") > 1 and "{" not in line:
        advice = " Put text that holds a colon in quotes."
    elif error.context_mark and error.context_mark.line != index:
        advice = f" Check the indentation, brackets and quotes from line {error.context_mark.line + 1}."
    return refusal("", f"This is not valid YAML: {error.problem}.{advice}", file, index + 1)
