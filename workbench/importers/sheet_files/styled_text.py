"""Text whose parts are struck, raised or lowered, as plain text that means the same."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from workbench.formulas.errors import quoted
from workbench.importers.grids import GridCell, tidy

Style = Literal["plain", "struck", "raised", "lowered"]
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_FOOTNOTE = re.compile(r"[(\[]?(?:\d\d?|[a-z])[)\]]|[a-h]|[*†‡§#]+|\d\d?(?:, ?\d\d?)+|\(?note ?\d+\)?", re.IGNORECASE)
_DEVIATION = re.compile(r"[-+±]\s?[\d.,]+|0(?:[.,]0+)?")
_SYMBOL_FONT = str.maketrans("abgdezhqiklmnxoprstufcywGDQLXPSFYW£³´¥»¹×Æ", "αβγδεζηθικλµνξοπρστυφχψωΓΔΘΛΞΠΣΦΨΩ≤≥×∞≈≠·Ø")
_IN_LINE = ("st", "nd", "rd", "th", "tm", "®", "©", "™", "°")


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    style: Style = "plain"


def as_shown(text: str, font: str | None) -> str:
    """The font Symbol draws `m` as µ, `W` as Ω and `£` as ≤. Word stores its letters from U+F020."""
    if (font or "").lower() != "symbol":
        return text
    return re.sub("[\uf020-\uf0ff]", lambda found: chr(ord(found[0]) - 0xF000), text).translate(_SYMBOL_FONT)


def cell_of(runs: Iterable[Run], *, caret: bool = False) -> GridCell:
    """Leave out what is struck and the marks of footnotes. Raised digits become superscripts, or follow a caret."""
    joined = [Run("".join(r.text for r in same), style) for style, same in groupby(runs, lambda run: run.style)]
    if not any(run.text.strip() for run in joined if run.style != "struck"):
        text = tidy("".join(run.text for run in joined))
        return GridCell(text, struck=bool(text))
    remarks = [f"its struck text, {quoted(r.text.strip())}, is left out." for r in joined if _is_struck(r)]
    parts = [run for run in joined if run.style != "struck" and run.text]
    if _is_struck(joined[0]):  # an arrow from the old value to the new
        parts[0] = Run(re.sub(r"^\s*(?:→|⇒|-+>)", "", parts[0].text), parts[0].style)
    text = ""
    while parts:
        run, following = parts.pop(0), parts[0] if parts else Run("")
        small, next_small = _small(run), _small(following)
        if not small:
            text += run.text
            continue
        if following.style != run.style and all(_DEVIATION.fullmatch(each) for each in (small, next_small)):
            text += f" {small}/{next_small}"
            parts.pop(0)
        elif run.style == "lowered":
            text += (" " if small[0] in "+-" else "_" if text[-1:].isdigit() and small[0].isdigit() else "") + small
        elif text.strip() and _FOOTNOTE.fullmatch(small):
            remarks.append(f"its footnote mark, {quoted(small)}, is left out.")
        else:
            text += _raised(small, text, following.text, caret)
        text += " " * run.text[-1].isspace()
    return GridCell(tidy(text), remark=" And ".join(remarks))


def _is_struck(run: Run) -> bool:
    return run.style == "struck" and bool(run.text.strip())


def _small(run: Run) -> str:
    return re.sub("[−–]", "-", run.text.strip()) if run.style in ("raised", "lowered") else ""


def _raised(small: str, before: str, after: str, caret: bool) -> str:
    if small in ("o", "O", "º") or (small == "0" and re.match(r"\s?[CF]\b", after)):
        return "°"
    if small.lower() in _IN_LINE:
        return small
    if re.fullmatch(r"-?\d+", small):
        return f"^{small}" if caret else small.translate(_SUPERSCRIPTS)
    if small[0] in "+±" or (small[0] == "-" and before.rstrip()[-1:].isdigit()):
        return f" {small}"
    return f"^{small}" if re.fullmatch(r"-?[\w.]+", small) else f"^({small})"
