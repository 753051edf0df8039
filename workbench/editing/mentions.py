"""What each name in a formula stands for, told from its place alone, so that half-written text can be read too."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from workbench.editing.families import WrittenFamilies
from workbench.formulas.parser import Token, tokens
from workbench.formulas.tree import Span
from workbench.study.keys import split_key

Kind = Literal["value", "family", "call", "attribute", "set", "member", "local"]


class NameMention(NamedTuple):
    kind: Kind
    """A family's name has brackets after it. A local name is an index, or a function's argument."""
    name: str
    span: Span
    inner: frozenset[str]
    """The indices of the sums that it stands in."""
    owner: str = ""
    """Of an attribute: the name before the dot."""


def local_names(section: str, key: str) -> tuple[str, ...]:
    """The indices or the arguments that a key names, in their order."""
    if section == "functions":
        return tuple(token.text for token in tokens(key.partition("(")[2]) if token.kind == "name")
    found = tokens(split_key(key).indices)
    return tuple(found[place].text for place in _binders(found))


def mentions(
    text: str, known: WrittenFamilies, local: Collection[str] = (), indices: bool = False
) -> Iterator[NameMention]:
    """`local` are the names that the entry's key gives. With `indices`, the text is what stands within brackets."""
    found = tokens(text)
    binders = set(_binders(found))
    scopes = [(found[place].text, *_enclosure(found, place)) for place in binders]
    depth = int(indices)
    for place, token in enumerate(found):
        depth = max(depth + (token.kind == "[") - (token.kind == "]"), 0)
        if token.kind != "name" or place - 1 in binders or (token.text == "for" and place + 1 in binders):
            continue
        name, before, after = token.text, found[place - 1].kind, found[place + 1]
        inner = frozenset(index for index, first, last in scopes if first <= place <= last)
        spaced = after.kind == "[" and after.span[0] > token.span[1]
        kind: Kind
        if before == ".":
            yield NameMention("attribute", name, token.span, inner, _owner(found, place - 2))
            continue
        if depth and not indices and _is_unit(found, place, {*inner, *local}):
            continue
        if after.kind == "(":
            kind = "call"
        elif place - 2 in binders and name in known.sets:
            kind = "set"
        elif name in inner or name in local:
            kind = "local"
        elif after.kind == "[" and not (spaced and name not in known.values):
            kind = "family"
        elif depth or name not in known.values:
            kind = "set" if name in known.sets else "member" if name in known.labels else "set" if depth else "value"
        else:
            kind = "member" if name in known.labels and _beside_index(found, place, {*inner, *local}) else "value"
        yield NameMention(kind, name, token.span, inner)


def respelt(text: str, chosen: Sequence[NameMention], new: str) -> str:
    for mention in reversed(chosen):
        text = text[: mention.span[0]] + new + text[mention.span[1] :]
    return text


def _binders(found: Sequence[Token]) -> list[int]:
    """The places of the names before an `in`. Two names stand side by side nowhere else."""
    return [n for n in range(len(found) - 1) if found[n].kind == "name" and found[n + 1].text == "in" != found[n].text]


def _enclosure(found: Sequence[Token], place: int) -> tuple[int, int]:
    def end(step: int, opening: str, closing: str) -> int:
        depth, at = 0, place
        while 0 <= at + step < len(found) and depth >= 0:
            at += step
            depth += (found[at].kind == opening) - (found[at].kind == closing)
        return at

    return end(-1, ")", "("), end(1, "(", ")")


def _opening(found: Sequence[Token], place: int) -> int:
    return next((n for n in range(place, -1, -1) if found[n].kind == "["), 0)


def _owner(found: Sequence[Token], place: int) -> str:
    while place > 0 and found[place].kind == "]":
        place = _opening(found, place) - 1
    return found[place].text


def _is_unit(found: Sequence[Token], place: int, local: Collection[str]) -> bool:
    """A whole-number index takes a unit as a number does: `i [mm]`."""
    opening = _opening(found, place)
    return found[opening - 1].text in local and found[opening].span[0] > found[opening - 1].span[1]


def _beside_index(found: Sequence[Token], place: int, local: Collection[str]) -> bool:
    sides = (side for side in (-1, 1) if 0 <= place + 2 * side < len(found))
    return any(found[place + side].kind in ("==", "!=") and found[place + 2 * side].text in local for side in sides)
