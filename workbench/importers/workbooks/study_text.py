"""A study's file as plain mappings of text, and back.

Editing in place takes time for each edit, and an update may touch every entry. So the file is written afresh, and
each comment is put back above the entry that it stood at.
"""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import yaml

from workbench.study.parsing import nodes

Plain: TypeAlias = "str | list[Plain] | dict[str, Plain]"
Document = dict[str, Any]
Comments = Mapping[tuple[str, ...], list[str]]
"""By the path of the key that they stand above. The empty path is the end of the file."""

_WIDTH = 120
_BARE = re.compile(r"-?[\w.](?:[\w.+\-*/^() <>=!]*[\w.)])?")


def read_document(text: str) -> tuple[Document, Comments]:
    """Raises StudyError."""
    root = nodes.compose(text, "", [])
    if not isinstance(root, nodes.Pairs):
        return {}, {}
    starts: list[tuple[int, tuple[str, ...]]] = []
    for key, section in root.values.items():
        starts.append((root.lines[key], (key,)))
        starts += (
            [(line, (key, name)) for name, line in section.lines.items()] if isinstance(section, nodes.Pairs) else []
        )
    starts.sort()
    comments: dict[tuple[str, ...], list[str]] = {}
    for line, alone, comment in _comments(text) if "#" in text else ():
        place = bisect_left(starts, (line + 1, ())) - (not alone)
        comments.setdefault(starts[place][1] if 0 <= place < len(starts) else (), []).append(comment)
    return {key: nodes.plain(node) for key, node in root.values.items()}, comments


def write_document(document: Document, comments: Comments) -> str:
    lines: list[str] = []
    left = dict(comments)
    for key, section in document.items():
        lines += [""] * (bool(lines) and not isinstance(section, str)) + left.pop((key,), [])
        if isinstance(section, dict) and section:
            lines.append(f"{_scalar(key)}:")
            for name, entry in section.items():
                lines += [f"  {comment}" for comment in left.pop((key, name), ())]
                _write(name, entry, "  ", lines)
        else:
            _write(key, section, "", lines)
    return "\n".join([*lines, *(comment for rest in left.values() for comment in rest), ""])


def _write(key: str, value: Plain, indent: str, lines: list[str]) -> None:
    line = f"{indent}{_scalar(key)}: {_flow(value)}"
    if len(line) <= _WIDTH or not isinstance(value, dict):
        lines.append(line)
    else:
        lines.append(f"{indent}{_scalar(key)}:")
        for name, inner in value.items():
            _write(name, inner, indent + "  ", lines)


def _flow(value: Plain) -> str:
    if isinstance(value, str):
        return _scalar(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    return "{" + ", ".join([f"{_scalar(key)}: {_flow(inner)}" for key, inner in value.items()]) + "}"


@lru_cache(maxsize=256)
def _scalar(text: str) -> str:
    if _BARE.fullmatch(text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    if quoted.isprintable():
        return quoted
    return "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in quoted)


def _comments(text: str) -> list[tuple[int, bool, str]]:
    """Each comment's line, whether it is alone there, and its text. A # inside a value starts none."""
    lines = text.splitlines()
    ends = [0] * (len(lines) + 2)
    for token in yaml.scan(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        start, end = token.start_mark, token.end_mark
        for line in range(start.line, end.line):
            ends[line] = len(lines[line])
        if (start.line, start.column) != (end.line, end.column):
            ends[end.line] = max(ends[end.line], end.column)
    found = [(number, line[ends[number] :].strip()) for number, line in enumerate(lines)]
    return [(number + 1, not ends[number], rest) for number, rest in found if rest.startswith("#")]
