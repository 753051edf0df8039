"""A row of a requirements table, put as a sentence."""

from __future__ import annotations

import re

from workbench.agents.compiler.wording import MODAL

_COLUMNS = {
    "label": r"id|no|#|ref|req(uirement)? id|identifier",
    "name": r"name|parameter|quantity|property|characteristic|attribute|item|metric",
    "text": r"text|requirements?|description|statement",
    "min": r"min(imum)?|lower( limit)?",
    "max": r"max(imum)?|upper( limit)?",
    "unit": r"units?",
    "limit": r"limits?|value|spec(ification)?|criterion",
    "aside": r"owner|source|verification( method)?|rationale|typ(ical)?|nom(inal)?|symbol",
}
_BLANK = ("", "-", "–", "—", "n/a", "N/A")


def cells_of(line: str) -> list[str]:
    cells = line.removeprefix("|").removesuffix("|").split("|") if "|" in line else line.split("\t")
    return [cell.strip() for cell in cells]


def is_header(cells: list[str]) -> bool:
    return sum(bool(_column(cell)) for cell in cells) >= 2 and not any(re.search(r"\d", cell) for cell in cells)


def read_row(header: list[str], cells: list[str]) -> tuple[str, str, str]:
    """The row's statement, its identifier, and the cells that may qualify it in a way that no rule reads."""
    filled = [cell for cell in cells if cell not in _BLANK]
    if len(cells) > len(header) or "″" in cells:
        label = filled.pop(0) if filled[1:] and re.fullmatch(r"[A-Z]*[-_.]?\d[\d.]*", filled[0]) else ""
        if spoken := [cell for cell in filled if MODAL.search(cell)]:
            return " ".join(spoken), label, "; ".join(cell for cell in filled if cell not in spoken)
        return ": ".join(filled), label, ""
    row: dict[str, str] = {}
    rest = []
    for title, cell in zip(header, cells, strict=False):
        if cell not in _BLANK:
            column = _column(title)
            if column != "aside" and (not column or column in row):
                rest.append(f"{title}: {cell}")
            else:
                unit = re.search(r"[(\[](.+)[)\]]", title) if column in ("min", "max", "limit") else None
                row[column] = f"{cell} {unit[1]}" if unit else cell
    unit_text = row.get("unit", "")
    bounds = [
        f"{words} {row[column]} {unit_text if row[column][-1].isdigit() else ''}".strip()
        for column, words in (("min", "at least"), ("max", "at most"), ("limit", ""))
        if column in row
    ]
    if not bounds:
        return row.get("text") or row.get("name", ""), row.get("label", ""), "; ".join(rest)
    if "name" in row and "text" in row:
        rest.append(row["text"])
    return f"{row.get('name') or row.get('text', '')}: {' and '.join(bounds)}", row.get("label", ""), "; ".join(rest)


def _column(title: str) -> str:
    plain = re.sub(r"[(\[].*", "", title).strip("*_. ").lower()
    return next((column for column, pattern in _COLUMNS.items() if re.fullmatch(pattern, plain)), "")
