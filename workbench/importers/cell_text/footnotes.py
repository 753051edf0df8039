"""Tell the mark of a footnote from a power: `12 kg¹` and `85*` against `12 mm²` and `10⁶`."""

from __future__ import annotations

import re

from workbench.formulas.errors import FormulaError, quoted
from workbench.importers.grids import Grid

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LEVEL = str.maketrans(_RAISED + "⁻⁺", "0123456789-+")
_MARK = re.compile(
    rf"(?:[*†‡§]+|⁽?[{_RAISED}]+⁾|[ᵃᵇᶜᵈᵉ]⁾?|(?<=\s)[(\[]?(?:(?:see )?note ?\d\d?|\d)[)\]]|(?<=\d)\[\d\])$",
    re.IGNORECASE,
)
_AFTER_NUMBER = re.compile(rf"(?P<times>\d\s*[×xX*·⋅]\s*)?(?<![\d.,^])(?P<base>[\d.,]*\d)(?P<power>[⁻⁺]?[{_RAISED}]+)")
_AFTER_WORD = re.compile(rf"(?<=[^\d⁻{_RAISED}])[{_RAISED}]+$")
# Lengths, and whatever stands in a product or a quotient, are the units that people raise to a power.
_TAKES_POWER = re.compile(r"(?:[/·⋅*]\s*\w+|(?<!rp)(?<!pp)(?<!oh)(?<!Oh)m|in|inch|ft|yd|mi|米)$")
_NOTE = re.compile(rf"⁽?([{_RAISED}]+)|\(?(\d\d?)[).:]?\s+[^\W\d]|note ?(\d\d?)", re.IGNORECASE)


def footnotes_in(grid: Grid) -> frozenset[str]:
    """The numbers of the notes that stand in rows of their own."""
    rows = ((row, filled) for row in range(len(grid.rows)) if 0 < len(filled := grid.filled(row)) < 3)
    found = (_NOTE.match(" ".join(grid.cell(row, column).text for column in filled)) for row, filled in rows)
    return frozenset(note[note.lastindex or 0].translate(_LEVEL) for note in found if note)


def _is_open(text: str) -> bool:
    """Whether a bracket is still to be closed, as before the `7]` of `[3, 7]`."""
    return sum(map(text.count, "([")) > sum(map(text.count, ")]"))


def without_mark(label: str) -> str:
    """A heading or a name without a footnote's mark. A short symbol keeps its sign: `R²`, `d*`."""
    bare = re.sub(
        rf"(?:[*†‡]+|⁽?[{_RAISED}]+⁾|(?<![ /]m)(?<![ /][mck]m)(?<![⁻{_RAISED}])[{_RAISED}]+)$", "", label[:500]
    )
    return bare.rstrip() if len(bare) > 2 and len(label) <= 500 else label


def unmarked(text: str, footnotes: frozenset[str]) -> tuple[str, str]:
    """A value or a unit without a footnote's mark and with `10⁶` as `10^6`, and a remark on what was assumed.

    Raises FormulaError where raised digits could be either.
    """
    if text.isascii() and not text.endswith(("*", ")", "]")):
        return text, ""
    remarks = []

    def left_out(mark: str) -> str:
        remarks.append(f"{quoted(mark)} is taken as the mark of a footnote, and left out.")
        return ""

    def after_number(found: re.Match[str]) -> str:
        base, power = found["base"], found["power"].translate(_LEVEL)
        if base == "10" and found["times"]:
            return f"{found['times']}10^{power}"
        if power not in footnotes and power != "1" and (base == "10" or (base == "2" and int(power) > 7)):
            remarks.append(f"{quoted(found[0])} is read as a power.")
            return f"{base}^{power}"
        if power == "1" or (power in footnotes and base != "10"):
            return (found["times"] or "") + base + left_out(found["power"])
        raise FormulaError(f"The raised {power} in {quoted(text)} could be a power or a footnote. Retype the number.")

    plain = text
    if (mark := _MARK.search(plain)) and mark.start() and not _is_open(plain[: mark.start()]):
        plain = plain[: mark.start()].rstrip() + left_out(mark[0])
    plain = _AFTER_NUMBER.sub(after_number, plain)
    if mark := _AFTER_WORD.search(plain):
        if mark[0] == "¹" or not _TAKES_POWER.search(plain[: mark.start()]):
            plain = plain[: mark.start()].rstrip() + left_out(mark[0])
        elif mark[0].translate(_LEVEL) in footnotes:
            remarks.append(f"the {mark[0]} in {quoted(text)} is read as a power, not as a footnote.")
    return plain, " And ".join(remarks)
