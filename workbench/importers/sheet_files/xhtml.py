"""The text of a ReqIF value in XHTML, in which tags and styles strike, raise and hide parts of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench.importers.grids import GridCell
from workbench.importers.sheet_files.styled_text import Run, Style, as_shown, cell_of

_BLOCK = re.compile(r"br|hr|p|div|li|dt|dd|tr|td|th|caption|pre|blockquote|object|h[1-6]")
_TAGS: dict[str, Style] = {"del": "struck", "s": "struck", "strike": "struck", "sup": "raised", "sub": "lowered"}
_RISE, _TOP = r"(?:vertical-align|mso-text-raise|(?<![\w-])bottom)\s*:\s*", r"(?<![\w-])top\s*:\s*"
_SOME = r"[0.]*[1-9]"
_FONT = re.compile(r"""font-family\s*:\s*['"]?([^;,'"]*)""", re.IGNORECASE)
_STYLES: dict[Style, re.Pattern[str]] = {
    "struck": re.compile(r"line-through|display\s*:\s*none|visibility\s*:\s*hidden|\b(?:strike\w*|struck|deleted)\b"),
    "raised": re.compile(rf"vertical-align\s*:\s*super|{_RISE}\+?{_SOME}|{_TOP}-{_SOME}|\bsuperscript\b"),
    "lowered": re.compile(rf"vertical-align\s*:\s*sub|{_RISE}-{_SOME}|{_TOP}{_SOME}|\bsubscript\b"),
}


def text_of_xhtml(element: Any, *, caret: bool) -> GridCell:
    """An element's text on one line. With `caret`, a raised 2 is written `^2`."""
    cell = cell_of(_runs(element, "plain", ""), caret=caret)
    return replace(cell, text=" ".join(cell.text.split()))


def _runs(element: Any, inherited: Style, font: str) -> Iterator[Run]:
    tag = element.tag.rpartition("}")[2].rpartition(":")[2].lower() if isinstance(element.tag, str) else ""
    if tag in ("", "style", "script"):
        return
    written = f"{element.get('style', '')} {element.get('class', '')}".lower()
    own = next((style for style, pattern in _STYLES.items() if pattern.search(written)), _TAGS.get(tag))
    if _BLOCK.fullmatch(tag) and own != "struck":  # a cell or a paragraph is placed, not raised
        own = None
    font = named[1].strip() if (named := _FONT.search(written)) else element.get("face", font)
    style = inherited if inherited == "struck" or not own else own
    gap = [Run(" ", inherited)] if _BLOCK.fullmatch(tag) else []
    yield from gap
    if element.text:
        yield Run(as_shown(element.text, font), style)
    for child in element:
        yield from _runs(child, style, font)
        if child.tail:
            yield Run(as_shown(child.tail, font), style)
    yield from gap
