"""Splitting a specification into fragments, each with its exact span."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from workbench.agents.compiler.specification import DocumentError, Specification
from workbench.agents.compiler.tables import cells_of, is_header, read_row
from workbench.agents.compiler.wording import MODAL
from workbench.agents.quantities import HAN

MOST_FRAGMENTS = 10_000
_LONGEST_LEAD_IN = 500

Kind = Literal["sentence", "item", "heading", "row", "layout", "code", "entry"]

_ID = r"(?:[A-Z][A-Z0-9]{0,9}(?:[-_.][A-Z]{1,9})*[-_.]\d+(?:[-_.]\d+)*[a-z]?|(?:R|REQ|FR|NFR|SR)\d+)"
_CLAUSE_NUMBER = r"\d{1,3}(?:\.\d{1,3})+[.)]?"
_ORDINAL = r"(?:\d{1,3}|[a-z]|[一二三四五六七八九十]{1,3})"
_NO_UNIT = r"(?:pH|A (?!m(?:ax|in)\w*\W*$)[a-z]{3}|(?![KMG]?(?:[AVWNJLKCF]|Pa|Hz|[AW]h|Nm|V[AD]C|RPM|PSI)\b)[A-Z])"
_CHINESE_UNIT = r"(?:[倍米克吨秒度]|升(?![温压降速])|小时|分钟)"
_BULLET = (
    rf"(?:(?:[-*+•◦▪–‣\uf0b7]|\(?(?:\d{{1,3}}|[a-z]|[ivx]{{1,4}})\)|\d{{1,3}}\.|{_CLAUSE_NUMBER}(?=\s+{_NO_UNIT}))\s+"
    rf"|(?:[(（]?{_ORDINAL}[)）、]|第[\d.一二三四五六七八九十百]+[条步][:：]?|[①-⑳]"
    rf"|(?:{_CLAUSE_NUMBER}|\d{{1,3}}[.．])(?=\s*[{HAN}])(?!\s*{_CHINESE_UNIT}))\s*)"
)
_OPENING = re.compile(
    rf"(?:>\s+)*(?P<bullet>{_BULLET}(?:\[[ x]\]\s+)?)?"
    rf"(?:[*_\[(]{{0,2}}(?P<id>{_ID})[*_\])]{{0,2}}[:.]?\**(?:\s+[-–—])?\s+)?"
)
_SENTENCE_END = re.compile(r"[.!?][\"'”’)*_]*\s+(?=[\"'“(*\[]*[^\W\d_])|[。！？][”’）]*\s*(?=[^\s”’）。！？])")
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|approx|fig|no|vs|cf|ref|sect?|incl|excl|ca|dia|deg)$", re.IGNORECASE)
_LINKS = r"and|or|but|nor|of|to|than|when|while|if|unless|except|at|in|on|for|with|without|under|per|between|by|during"
_UNFINISHED = re.compile(rf"(?:[,(<>=≤≥-]|\b(?:{_LINKS}|the|a|an|be|not|shall|must|should|exceed|least|most))$")
_CONTINUING = re.compile(rf"(?:{_LINKS}|shall|must|should)\b")
_TERSE = re.compile(r"[:<>≤≥]")


@dataclass(frozen=True, slots=True)
class Fragment:
    start: int
    end: int
    text: str
    """Exactly the specification's text from `start` to `end`."""
    kind: Kind
    statement: str = ""
    """Its words on one line, without bullet, identifier or emphasis. A table's row is put as a sentence."""
    label: str = ""
    """The requirement's own identifier."""
    heading: str = ""
    """The headings above it, outermost first."""
    lead_in: str = ""
    """The sentence that opens its list, or the cells of its row that no rule reads."""
    place: str = ""


def split(specification: Specification) -> tuple[Fragment, ...]:
    text = specification.text
    if specification.entries:
        return tuple(
            Fragment(start, end, text[start:end], "entry", _plain(text[start:end]), name, place=name)
            for name, start, end in specification.entries
        )
    fragments: list[Fragment] = []
    headings: dict[int, str] = {}
    lead_in, header = "", list[str]()
    for kind, start, end in _blocks(text):
        written = text[start:end]
        heading = " › ".join(headings.values())
        if kind == "row":
            cells = cells_of(written)
            if not any(cell.strip(":- ") for cell in cells):
                found = [Fragment(start, end, written, "layout")]
            elif is_header(cells):
                header, found = cells, [Fragment(start, end, written, "layout")]
            else:
                statement, label, rest = read_row(header, [_plain(cell) for cell in cells])
                found = [Fragment(start, end, written, kind, statement, label, heading, f"{lead_in} {rest}".strip())]
        elif kind in ("sentence", "item"):
            found = [replace(each, heading=heading, lead_in=lead_in) for each in _sentences(text, kind, start, end)]
            if kind == "sentence" and not _is_listed(found, lead_in):
                lead_in, found = "", [replace(each, lead_in="") for each in found]
            if found[-1].statement.endswith(":"):
                lead_in = f"{lead_in if kind == 'item' else ''} {found[-1].statement}".strip()[-_LONGEST_LEAD_IN:]
        else:
            found = [Fragment(start, end, written, kind, _plain(written.lstrip("# ")), heading=heading)]
            if kind == "heading":
                level = len(written) - len(written.lstrip("#"))
                headings = {**{n: title for n, title in headings.items() if n < level}, level: found[0].statement}
                lead_in = ""
        if kind != "row":
            header = []
        fragments += (replace(each, place=specification.place_of(each.start)) for each in found)
        if len(fragments) > MOST_FRAGMENTS:
            raise DocumentError(f"{specification.name}: there are more than {MOST_FRAGMENTS:,} passages. Split it.")
    return tuple(fragments)


def _is_listed(found: list[Fragment], lead_in: str) -> bool:
    """A lone line after a colon belongs to its list, even with no bullet."""
    return bool(lead_in) and len(found) == 1 and not found[0].statement.endswith(":")


def _blocks(text: str) -> Iterator[tuple[Kind, int, int]]:
    """Paragraphs, list items, headings, table rows and code, without the white space around them."""
    block: tuple[Kind, int, int] | None = None
    fence = ""
    for line in _lines(text):
        words = line[0].strip()
        start = line.start() + len(line[0]) - len(line[0].lstrip())
        end = start + len(words)
        if block and fence:
            block = (block[0], block[1], end)
            fence = "" if words.endswith(fence) else fence
            continue
        kind = _kind_of(line[0])
        if kind == "code":
            closing = "-->" if words.startswith("<!--") else words[:3]
            fence = "" if words[3:].endswith(closing) else closing
        adjoins = block and text.count("\n", block[2], start) == 1 and block[0] in ("sentence", "item")
        if block and adjoins and kind == "sentence" and _wraps(text[max(block[1], block[2] - 300) : block[2]], words):
            block = (block[0], block[1], end)
            continue
        if block:
            yield block
        block = (kind, start, end)
    if block:
        yield block


def _lines(text: str) -> Iterator[re.Match[str]]:
    return (line for line in re.finditer(r"[^\n]+", text) if line[0].strip())


def _kind_of(line: str) -> Kind:
    words = line.strip()
    if words.startswith(("```", "~~~", "<!--")):
        return "code"
    if re.match(r"#{1,6}\s", words):
        return "heading"
    if not any(character.isalnum() for character in words) and "|" not in words:
        return "layout"
    opening = _OPENING.match(words)
    if (
        words.startswith("|")
        or " | " in words
        or "\t" in words[opening.end() if opening and opening["bullet"] else 0 :]
    ):
        return "row"
    return "item" if opening and (opening["bullet"] or opening["id"]) else "sentence"


def _wraps(before: str, line: str) -> bool:
    """Whether a line goes on from the one before. In doubt it does, since a cut could drop a condition."""
    if before.endswith((":", "：")):
        return False
    if re.search(f"[{HAN}]", before[-20:]):
        last = _SENTENCE_END.split(before)[-1]
        is_title = len(last) < 16 and not (MODAL.search(last) or last.endswith(("，", "、", "时", "前", "后", "中")))
        is_whole = (
            MODAL.search(line) and MODAL.search(last) and re.search(r"\d\D{0,4}$", last) and last[-1] not in "，、时"
        )
        return not (is_whole or (is_title and not MODAL.match(line)))
    if _UNFINISHED.search(before, len(before) - 12) or _CONTINUING.match(line):
        return True
    sentence = _SENTENCE_END.split(before)[-1]
    stands, stood = (bool(MODAL.search(words) or _TERSE.search(words)) for words in (line, sentence))
    is_title = not stood and len(sentence) < 50 and not sentence.endswith(".")
    return not ((stands and stood and not before.endswith(".")) or (is_title and line[0].isupper()))


def _sentences(text: str, kind: Kind, start: int, end: int) -> Iterator[Fragment]:
    opening = _OPENING.match(text, start, end)
    cuts = [start]
    for stop in _SENTENCE_END.finditer(text, opening.end() if opening else start, end):
        before = text[max(start, stop.start() - 10) : stop.start()]
        shortened = re.search(r"\b(?:max|min|etc|in)$", before, re.IGNORECASE) and text[stop.end()].islower()
        if not (shortened or _ABBREVIATION.search(before)):
            cuts.append(stop.end())
    for first, last in pairwise([*cuts, end]):
        written = text[first:last].rstrip()
        own = _OPENING.match(written)
        label = (own and own["id"]) or (opening and opening["id"]) or ""
        yield Fragment(first, first + len(written), written, kind, _plain(written[own.end() if own else 0 :]), label)


def _plain(text: str) -> str:
    text = re.sub(r"\*\*(?!\d[^*]*$)|__|`|\u00ad|\u200b|\ufeff|(?<![\w)])[*_](?=\w)|(?<=[\w.])[*_](?![\w(])", "", text)
    for escaped, plain in (
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("\\<", "<"),
        ("\\>", ">"),
        ("\\_", "_"),
        ("ﬁ", "fi"),
        ("ﬂ", "fl"),
    ):
        text = text.replace(escaped, plain)
    text = re.sub(r"\b(must|should|need)n['’]t\b", r"\1 not", re.sub(r"\bcan['’]t\b", "cannot", text))
    return re.sub(rf"(?<=[{HAN}]) (?=[{HAN}])", "", re.sub("：$", ":", " ".join(text.split())))
