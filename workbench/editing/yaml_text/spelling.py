"""How a new value is written in YAML: as plainly as is safe."""

from __future__ import annotations

import re
from collections.abc import Mapping

from workbench.editing.yaml_text.syntax import Value

_WIDTH = 110
_NOT_PLAIN = re.compile(r"""^$|^[\s?:,\[\]{}#&*!|>'"%@`]|^-(\s|$)|^---|^\.\.\.|\s$|:$|:\s|\s#""")
_NOT_PLAIN_IN_BRACKETS = re.compile(r"[,\[\]{}?:]")
# Other YAML readers would take these for something else than text.
_RESERVED = frozenset({"~", "null", "true", "false", "yes", "no", "on", "off", "<<", "="})
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}


class _Keyword(str):
    """A word that other YAML readers should take for more than text."""


TRUE = _Keyword("true")


def scalar(text: str, *, bracketed: bool = False, style: str = "") -> str:
    """One line that reads as `text`, in the quotes of `style` if it can be."""
    if isinstance(text, _Keyword):
        return text
    if text.isprintable():
        if style == "'":
            return "'" + text.replace("'", "''") + "'"
        awkward = _NOT_PLAIN.search(text) or (bracketed and _NOT_PLAIN_IN_BRACKETS.search(text))
        if style != '"' and not awkward and text.lower() not in _RESERVED:
            return text
    return '"' + "".join(_escape(character) for character in text) + '"'


def inline(value: Value, *, bracketed: bool = False) -> str:
    if isinstance(value, str):
        return scalar(value, bracketed=bracketed)
    if isinstance(value, Mapping):
        pairs = (f"{scalar(key, bracketed=True)}: {inline(item, bracketed=True)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    return "[" + ", ".join(inline(item, bracketed=True) for item in value) + "]"


def pair_lines(key: str, value: Value, depth: int) -> list[str]:
    """A key of a block mapping and its value, not yet indented. The top level has depth 0."""
    head = scalar(key) + ":"
    return [head + line if not index else line for index, line in enumerate(value_lines(value, depth, len(head)))]


def value_lines(value: Value, depth: int, taken: int = 0) -> list[str]:
    """What follows a key's colon: the rest of its line, then any lines below it."""
    line = inline(value)
    if isinstance(value, str) or not value:
        return [" " + line]
    fits = 2 * depth + taken + len(line) < _WIDTH
    if isinstance(value, Mapping):
        if depth and fits and '"' not in line and not any(isinstance(item, Mapping) for item in value.values()):
            return [" " + line]
        return ["", *("  " + below for key, item in value.items() for below in pair_lines(key, item, depth + 1))]
    if depth and all(isinstance(item, str) for item in value):
        return [" " + line]
    return ["", *("  - " + inline(item) for item in value)]


def _escape(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
