"""The one walk over a YAML text, within limits. The reader and the editor each build their own tree from it.

PyYAML's own composer is not used: it has no limit on depth or on aliases, and forgets where an alias stands.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

import yaml

from workbench.study.errors import refusal

Built = TypeVar("Built")

MAX_DEPTH = 20
MAX_NODES = 500_000
MAX_EXPANDED_CHARACTERS = 16_000_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_INDEX_IN_FLOW = re.compile(r"[{\[].*?\b(\w+\[[^\[\]]*\])")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


class Composer(ABC, Generic[Built]):
    """Every scalar stays text, so `NO` and `1.10` mean what they say."""

    allowance = 1
    """By how many times the limits may be passed."""

    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self._anchors: dict[str, tuple[Built, int, int]] = {}
        self._nodes = self._characters = 0

    @abstractmethod
    def scalar(self, event: Any) -> Built:
        """The node for one piece of text."""

    @abstractmethod
    def alias(self, event: Any, target: Built) -> Built:
        """The node for `*name`, whose anchor was read as `target`."""

    @abstractmethod
    def collection(self, opening: Any, closing: Any, children: list[Built]) -> Built:
        """A list, or a mapping whose keys and values take turns in `children`."""

    def documents(self) -> Iterator[tuple[int, Built]]:
        """Each document's first line and its root. Raises StudyError for anything that stops the reading."""
        if control := _CONTROL.search(self.text):
            line = self.text.count("\n", 0, control.start()) + 1
            raise refusal("", f"This is not a text file: it holds the character {control[0]!r}.", self.file, line)
        try:
            self._next = _LOADER(self.text).get_event
            for event in iter(self._next, None):
                if isinstance(event, yaml.DocumentStartEvent):
                    yield line_of(event), self._node(self._next(), 0)
        except yaml.MarkedYAMLError as error:
            raise _syntax_error(error, self.text, self.file) from None
        except (yaml.YAMLError, UnicodeError) as error:
            raise refusal("", f"This is not valid YAML: {error}", self.file) from None

    def refusal(self, event: Any, cause: str) -> Exception:
        """A StudyError at the event's line, for the caller to raise."""
        return refusal("", cause, self.file, line_of(event))

    def _node(self, event: Any, depth: int) -> Built:
        nodes_before, characters_before = self._nodes, self._characters
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self.refusal(event, f"The alias *{event.anchor} has no anchor before it.")
            target, nodes, characters = self._anchors[event.anchor or ""]
            self._count(nodes, characters, event)
            return self.alias(event, target)
        if depth > MAX_DEPTH * self.allowance:
            raise self.refusal(event, f"The file is nested more than {MAX_DEPTH} deep.")
        if isinstance(event, yaml.ScalarEvent):
            node, characters = self.scalar(event), len(event.value)
        else:
            children = []
            while not isinstance(inner := self._next(), yaml.CollectionEndEvent):
                children.append(self._node(inner, depth + 1))
            node, characters = self.collection(event, inner, children), 0
        self._count(1, characters, event)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._nodes - nodes_before, self._characters - characters_before)
        return node

    def _count(self, nodes: int, characters: int, event: Any) -> None:
        self._nodes += nodes
        self._characters += characters
        if self._nodes > MAX_NODES * self.allowance or self._characters > MAX_EXPANDED_CHARACTERS * self.allowance:
            cause = f"With its aliases expanded, the file is past the limit of {MAX_NODES} values or 16 MB."
            raise self.refusal(event, cause)


def line_of(event: Any) -> int:
    """The line on which one of PyYAML's events starts, from 1."""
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
