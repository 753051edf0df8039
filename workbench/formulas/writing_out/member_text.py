"""The text of a family's formula as it reads for one member: `height[i - 1]` becomes `height[2]`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from workbench.formulas import tree
from workbench.formulas.errors import FormulaError
from workbench.formulas.templates import (
    Aggregate,
    Bindings,
    Indexed,
    IndexRange,
    StudyDefinitions,
    WithUnit,
    parts,
    walk,
)
from workbench.formulas.tree import Node, Span
from workbench.formulas.writing_out.indices import IndexFrame, Indices

_WORD = re.compile(r"\w*")


class Slot(NamedTuple):
    """A part of the text that differs between members: an index, or a calculation of one."""

    node: Node
    bare: bool
    """A negative number needs no brackets here."""
    within: tuple[Slot, ...] = ()


class MemberText:
    """One member's formula in `text`, and the way between its places and those of the text that was written."""

    def __init__(self, written: str, slots: Sequence[Slot], definitions: StudyDefinitions, bindings: Bindings) -> None:
        self._written = written
        self._ends: list[int] = []
        self._growth = [0]
        pieces: list[str] = []
        done = 0
        for (start, end), word in _words(slots, definitions, bindings):
            pieces += (written[done:start], word)
            self._ends.append(done := end)
            self._growth.append(self._growth[-1] + len(word) - (end - start))
        self.text = "".join(pieces) + written[done:]

    def span(self, written: Span) -> Span:
        """Where a part of the written text stands in the member's."""
        (start, end), ends, growth = written, self._ends, self._growth
        return start + growth[bisect_right(ends, start)], end + growth[bisect_right(ends, end)]

    def written_span(self, span: Span) -> Span:
        """The reverse of `span`. A part that has no text of its own gives the word that stands there."""
        ends = [end + growth for end, growth in zip(self._ends, self._growth[1:], strict=True)]
        start, end = (place - self._growth[bisect_right(ends, place)] for place in span)
        if start == end > 0 and (word := _WORD.match(self._written, start)):
            return word.span()
        return start, end


def slots_in(template: Node, indices: Collection[str]) -> tuple[Slot, ...]:
    """From left to right. The middle of a chained comparison is in the tree twice, and in the text once."""
    by_span = {slot.node.span: slot for slot in _slots(template, frozenset(indices), False)}
    return tuple(by_span[span] for span in sorted(by_span))


def _slots(node: Node, indices: frozenset[str], bare: bool) -> Iterator[Slot]:
    if isinstance(node, tree.Name):
        if node.id in indices:
            yield Slot(node, bare)
    elif isinstance(node, Aggregate):
        for clause in node.clauses:
            if not isinstance(clause.domain, tree.Name):
                yield from _slots(clause.domain, indices, False)
            indices -= {clause.index}
            if clause.condition:
                yield from _slots(clause.condition, indices, False)
        for term in node.terms:
            yield from _slots(term, indices, False)
    elif bare and (names := {each.id for each in walk(node) if isinstance(each, tree.Name)}) and names <= indices:
        yield Slot(node, True, slots_in(node, indices))
    else:
        counted = len(node.indices) if isinstance(node, Indexed) else 2 * isinstance(node, IndexRange | WithUnit)
        for place, part in enumerate(parts(node)):
            yield from _slots(part, indices, place < counted)


def _words(slots: Sequence[Slot], definitions: StudyDefinitions, bindings: Bindings) -> Iterator[tuple[Span, str]]:
    for node, bare, within in slots:
        if isinstance(node, tree.Name):
            word = str(bindings[node.id])
            yield node.span, f"({word})" if word[0] == "-" and not bare else word
            continue
        try:
            word = str(Indices(definitions).member(node, IndexFrame(bindings)))
        except FormulaError:  # which is reported when the formula is expanded, unless its branch is not taken
            yield from _words(within, definitions, bindings)
        else:
            yield node.span, word
