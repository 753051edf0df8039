"""The smallest changes to a YAML text that make it say something else."""

from __future__ import annotations

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from workbench.editing.yaml_text import spelling
from workbench.editing.yaml_text.syntax import EditError, Value, YamlNode, outline

Splice = tuple[int, int, str]
_LINE_END = re.compile(r"\r\n|\r|\n")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_NEXT_COMMENT = re.compile(r"(?:\r\n|\r|\n)( *)#[^\r\n]*")
_COLON = re.compile(r"\s*:")


@dataclass(frozen=True, slots=True)
class _Place:
    depth: int = -1
    indent: int = 0
    """The column of the key or dash that the value belongs to."""
    bracketed: bool = False
    after_colon: int | None = None


def spliced(text: str, splices: Sequence[Splice], start: int = 0, end: int | None = None) -> str:
    pieces = []
    for first, last, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[start:first], new]
        start = max(start, last)
    return "".join([*pieces, text[start:end]])


def shared_ends(old: str, new: str) -> tuple[int, int]:
    """How many characters two texts share at the start, and how many of the rest at the end."""

    def shared(a: str, b: str) -> int:
        return bisect_left(range(min(len(a), len(b))), True, key=lambda last: a[: last + 1] != b[: last + 1])

    head = shared(old, new)
    return head, shared(old[head:][::-1], new[head:][::-1])


def retyped_lines(old: str, typed: str) -> str:
    """What a text editor gives back, with the line ends of the text that it was given."""
    plain = _LINE_END.sub("\n", old)
    head, tail = shared_ends(plain, typed)
    starts = (
        [found.start() for found in re.finditer(r"\r\n|.|$", old, re.DOTALL)] if "\r" in old else range(len(old) + 1)
    )
    middle = typed[head : len(typed) - tail].replace("\n", _Splicer(old).newline)
    return old[: starts[head]] + middle + old[starts[len(plain) - tail] :]


def rewritten(text: str, root: YamlNode | None, data: Mapping[str, Value]) -> str:
    splicer = _Splicer(text)
    if root is not None:
        return spliced(text, list(splicer.change(root, data, _Place())))
    lines = [line for key, value in data.items() for line in spelling.pair_lines(key, value, 0)]
    opening = text if not text or text.endswith(("\n", "\r")) else text + splicer.newline
    return opening + "".join(line + splicer.newline for line in lines)


def swapped(text: str, mapping: YamlNode, first: int, middle: int, end: int) -> str:
    """Exchange two neighbouring runs of a mapping's entries. What lies between the runs stays between them."""
    splicer = _Splicer(text)
    (a, b), (c, d) = splicer.extent(mapping, first, middle - 1), splicer.extent(mapping, middle, end - 1)
    return text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]


def _align(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int | None, int | None]]:
    """Pair old and new positions in order. One that takes another's place is paired with it, and keeps its comments."""
    head = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    yield from ((index, index) for index in range(head))
    for _, a, b, c, d in SequenceMatcher(None, old[head:], new[head:], autojunk=False).get_opcodes():
        for step in range(max(b - a, d - c)):
            yield (head + a + step if a + step < b else None, head + c + step if c + step < d else None)


class _Splicer:
    def __init__(self, text: str) -> None:
        self._text = text
        self.newline = found[0] if (found := _LINE_END.search(text)) else "\n"

    def change(self, node: YamlNode, value: Value, place: _Place) -> Iterator[Splice]:
        if node.value == value:
            return
        if node.kind == "scalar" and isinstance(value, str) and node.end > node.start:
            yield node.start, node.end, self._scalar(node, value, place)
        elif node.items and value and type(value) is type(node.value):
            yield from self._collection(node, value, place)
        else:
            yield self._replacement(node, value, place)

    def extent(self, mapping: YamlNode, first: int, last: int) -> tuple[int, int]:
        """Where a run of entries stands, with the comments directly above it and those indented under it."""
        key = mapping.keys[first].start
        if mapping.style == "flow":
            return key, mapping.items[last].end
        start = self._line_start(key)
        indent, previous = key - start, mapping.items[first - 1].end if first else 0
        while (above := self._line_start(start - 1)) > previous and self._text.startswith(" " * indent + "#", above):
            start = above
        return start, self._entry_end(mapping.items[last], indent)

    def _scalar(self, node: YamlNode, value: str, place: _Place) -> str:
        source = self._text[node.start : node.end]
        if _LINE_END.search(source) and not place.bracketed:
            for attempt in (_retyped(source, str(node.value), value), self._refolded(node, value, place)):
                if attempt and self._reads_as(attempt, place) == value:
                    return attempt
        style = node.style if node.value else ""
        return spelling.scalar(value, bracketed=place.bracketed, style=style) + self._header_comment(node)

    def _refolded(self, node: YamlNode, value: str, place: _Place) -> str:
        if node.style not in ("|", ">"):
            return ""
        body = value.removesuffix("\n").split("\n")
        if node.style == ">":
            wrapped = (textwrap.wrap(line, 100, break_long_words=False, break_on_hyphens=False) for line in body)
            body = [line for paragraph in wrapped for line in (*paragraph, "")][:-1]
        header = node.style + ("" if value.endswith("\n") else "-") + self._header_comment(node)
        return header + self._below(body, place.indent + 2)

    def _reads_as(self, source: str, place: _Place) -> Value | None:
        try:
            root = outline(f"{' ' * place.indent}key: {source}\n")
        except EditError:
            return None
        return root.items[0].value if root and len(root.items) == 1 else None

    def _header_comment(self, node: YamlNode) -> str:
        if node.style not in ("|", ">"):
            return ""
        _, mark, comment = self._text[node.start : self._line_end(node.start)].partition("#")
        return f"  {mark}{comment}" if mark else ""

    def _replacement(self, node: YamlNode, value: Value, place: _Place) -> Splice:
        line = spelling.inline(value, bracketed=place.bracketed) + self._header_comment(node)
        if place.after_colon is None:
            return node.start, node.end, (" " if node.start == node.end else "") + line
        if not node.value and not place.bracketed and not isinstance(value, str):
            rest, *below = spelling.value_lines(value, place.depth)
            end = self._line_end(node.end)
            return place.after_colon, end, rest + self._text[node.end : end] + self._below(below, place.indent)
        between = self._text[place.after_colon : node.start]
        if "#" in between:
            return place.after_colon, node.end, between.rstrip() + self._below([line], place.indent + 2)
        return place.after_colon, node.end, (between if between and not between.strip(" ") else " ") + line

    def _collection(self, node: YamlNode, value: Value, place: _Place) -> Iterator[Splice]:
        if isinstance(value, Mapping):
            old_keys, keys, items = [str(key) for key in node.value], list(value), list(value.values())
            steps = list(_align(old_keys, keys))
        else:
            old_keys, keys, items = [], [], list(value)
            steps = list(_align([repr(item.value) for item in node.items], [repr(item) for item in items]))
        bracketed = node.style == "flow"
        starts = [self._element_start(node, index) for index in range(len(node.items))]
        indent = starts[0] - self._line_start(starts[0])

        def inside(old: int, new: int) -> Iterator[Splice]:
            after_colon = None
            if keys:
                key = node.keys[old]
                if keys[new] != old_keys[old]:
                    yield key.start, key.end, spelling.scalar(keys[new], bracketed=bracketed, style=key.style)
                if node.items[old].value == items[new]:
                    return
                if colon := _COLON.match(self._text, key.end):
                    after_colon = colon.end()
                else:
                    yield key.end, key.end, ": " + spelling.inline(items[new], bracketed=True)
                    return
            yield from self.change(node.items[old], items[new], _Place(place.depth + 1, indent, bracketed, after_colon))

        if bracketed:
            ends = [item.end if item.end > item.start else self._bare_end(node, i) for i, item in enumerate(node.items)]
            gaps = [self._text[end:start] for end, start in zip(ends, starts[1:], strict=False)]
            usual = gaps[-1] if gaps and "#" not in gaps[-1] else ", "
            pieces: list[str] = []
            for old, new in steps:
                if new is not None and old is not None:
                    kept = spliced(self._text, list(inside(old, new)), starts[old], ends[old])
                    pieces += [kept, gaps[old] if old < len(gaps) else usual]
                elif new is not None:
                    label = spelling.scalar(keys[new], bracketed=True) + ": " if keys else ""
                    pieces += [label + spelling.inline(items[new], bracketed=True), usual]
            yield starts[0], ends[-1], "".join(pieces[:-1])
            return

        previous: int | None = None
        for old, new in steps:
            if old is not None and new is not None:
                if not keys or keys[new] != old_keys[old] or node.items[old].value is not items[new]:
                    yield from inside(old, new)
                previous = old
            elif old is not None:
                yield self._removal(node, starts, old)
            elif new is not None:
                added = (
                    spelling.pair_lines(keys[new], items[new], place.depth + 1)
                    if keys
                    else ["- " + spelling.inline(items[new])]
                )
                if previous is None:
                    yield starts[0], starts[0], self._below(added, indent).lstrip() + self.newline + " " * indent
                else:
                    end = self._entry_end(node.items[previous], indent)
                    yield end, end, self._below([""] * (place.depth < 0 and len(added) > 1) + added, indent)

    def _bare_end(self, node: YamlNode, index: int) -> int:
        """The end of a key in brackets that has no value, with its colon if it has one."""
        colon = _COLON.match(self._text, node.keys[index].end)
        return colon.end() + self._text.startswith(" ", colon.end()) if colon else node.keys[index].end

    def _element_start(self, node: YamlNode, index: int) -> int:
        if node.keys:
            return node.keys[index].start
        start = node.items[index].start
        if node.style == "flow":
            return start
        line = self._line_start(start)
        while (dash := self._text.rfind("-", line, start)) < 0 or "#" in self._text[line:dash]:
            start, line = line, self._line_start(line - 1)
        return dash

    def _removal(self, node: YamlNode, starts: Sequence[int], index: int) -> Splice:
        start = self._line_start(starts[index])
        if self._text[start : starts[index]].strip() and index + 1 < len(starts):
            return starts[index], starts[index + 1], ""
        end = self._entry_end(node.items[index], starts[index] - start)
        if line_end := _LINE_END.match(self._text, end):
            return start, line_end.end(), ""
        return start, end, ""

    def _entry_end(self, item: YamlNode, indent: int) -> int:
        """The end of an entry's last line, or of the comments that are indented under it."""
        end = self._line_end(item.end)
        while (comment := _NEXT_COMMENT.match(self._text, end)) and len(comment[1]) > indent:
            end = comment.end()
        return end

    def _below(self, lines: Sequence[str], indent: int) -> str:
        return "".join(self.newline + (" " * indent + line if line else "") for line in lines)

    def _line_start(self, index: int) -> int:
        return self._text.rfind(self.newline[-1] if self.newline == "\r" else "\n", 0, max(index, 0)) + 1

    def _line_end(self, index: int) -> int:
        rest = _REST_OF_LINE.match(self._text, index)
        return rest.end() if rest else index


def _retyped(source: str, old: str, new: str) -> str:
    """A scalar of several lines with only the differing part replaced, so that its other lines stay as they are."""
    head, tail = shared_ends(old, new)
    # Folding changes only white space, so the other characters can be counted from the end.
    marks = [index for index, character in enumerate(source) if not character.isspace()]
    if source.startswith(("'", '"')):
        marks.pop()

    def place(position: int) -> int:
        following = sum(not character.isspace() for character in old[position:])
        if following >= len(marks):
            return marks[0]
        if following and not old[position].isspace():
            return marks[-following]
        return marks[-following - 1] + 1

    return source[: place(head)] + new[head : len(new) - tail] + source[place(len(old) - tail) :]
