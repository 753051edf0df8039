"""A family's cell, which holds one text for all its members or lists one for each."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from workbench.editing.entries import Fields
from workbench.editing.spreadsheets.columns import Column, ListColumn, with_last_unit
from workbench.editing.typed_text import split_numbers
from workbench.editing.yaml_text.document import EditError

BAR = " | "
"""Stands between the members' texts where a comma could be part of one."""


def joined(column: Column, members: Iterable[Fields]) -> str:
    texts = [column.read(fields) for fields in members]
    return texts[0] if len(set(texts)) == 1 else (", " if _is_short(column) else BAR).join(texts)


def shared_out(column: Column, text: str, key: str, members: Collection[str]) -> list[str]:
    """The text for each member. A list of numbers, units or choices must be of the right length."""
    texts = with_last_unit(split_numbers(text)) if _is_short(column) else [part.strip() for part in text.split("|")]
    if len(texts) == len(members):
        return texts
    if texts[1:] and _is_short(column):
        count = f"{len(members)} members" if len(members) > 1 else "one member"
        raise EditError(f"{key} has {count}, and {len(texts)} values were given. Give one for each, or one for all.")
    return [text] * len(members)


def _is_short(column: Column) -> bool:
    return (column.kind in ("number", "unit") or bool(column.choices)) and not isinstance(column, ListColumn)
