"""The sheet of sets. A set unfolds into a row for each member, where it is renamed or deleted."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from workbench.editing import entries, names, sets
from workbench.editing.entries import Fields
from workbench.editing.families import families_of, members_of_set
from workbench.editing.spreadsheets.columns import Column, ListColumn
from workbench.editing.spreadsheets.sheets import EntrySheet, Libraries, RowChange, SheetRow
from workbench.editing.spreadsheets.wording import in_authors_words
from workbench.editing.yaml_text.document import EditError, StudyText
from workbench.formulas.parser import is_name
from workbench.study.errors import StudyError
from workbench.study.keys import split_key

_MEMBERS = 1


class MembersColumn(ListColumn):
    def write(self, fields: Fields, text: str) -> Fields:
        items = [names.as_identifier(item) for item in re.split("[,;]", text.strip("[]{}")) if item.strip()]
        return {self.field: items[0] if len(items) == 1 and ".." in items[0] else items}


class SetSheet(EntrySheet):
    """The key of a member's row is as in `run[supply]`."""

    def rows(self, document: StudyText, libraries: Libraries) -> list[SheetRow]:
        known = families_of(document, libraries).sets
        return [
            replace(row, members={f"{row.key}[{member}]": {} for member in known.get(row.key, ())})
            for row in super().rows(document, libraries)
        ]

    def cell(self, row: SheetRow, column: Column) -> str:
        if column.kind == "name":
            return split_key(row.key).indices if row.parent else row.key
        return column.read(row.fields)

    def editable(self, row: SheetRow, column: Column) -> bool:
        named = column.kind == "name" and is_name(split_key(row.key).indices)
        return not row.library and (named if row.parent else not column.fixed)

    def write(self, document: StudyText, libraries: Libraries, changes: Sequence[RowChange]) -> StudyText:
        own = []
        for change in changes:
            if member := split_key(change.key or "").indices:
                document = _renamed(document, libraries, member, names.as_identifier(change.cells.get(0, member)))
                continue
            own.append(change)
            if change.key and _MEMBERS in change.cells:
                document = _with_retyped_members(document, libraries, change.key, change.cells[_MEMBERS])
        written = super().write(document, libraries, own)
        return sets.realigned(families_of(document, libraries), families_of(written, libraries))

    def remove(self, document: StudyText, keys: Collection[str]) -> StudyText:
        before = families_of(document)
        whole = [key for key in keys if document.get("sets", key) is not None]
        for name in {split_key(key).name for key in keys}.difference(whole):
            kept = [member for member in before.sets[name] if f"{name}[{member}]" not in keys]
            if not kept:
                raise EditError(f"A set needs a member. To be rid of {name}, delete its own row.")
            first, count = kept[0], len(kept)
            running = isinstance(first, int) and kept == list(range(first, first + count))
            members = f"{first}..{kept[-1]}" if running else list(map(str, kept))
            document = entries.set_fields(document, "sets", name, {"members": members})
        document = sets.realigned(before, families_of(document))
        return super().remove(document, whole) if whole else document

    def paste(
        self, document: StudyText, libraries: Libraries, block: Sequence[Sequence[str]], keys: Sequence[str], left: int
    ) -> StudyText:
        """One row or column of single words, pasted on a Members cell, lists that set's members."""
        cells = [cell for row in block for cell in row if cell]
        line = len(block) == 1 or len(cells) == len(block)
        if left == _MEMBERS and line and not any("," in cell or ".." in cell for cell in cells):
            block = [[", ".join(cells)]]
        return super().paste(document, libraries, block, keys, left)


def _with_retyped_members(document: StudyText, libraries: Libraries, name: str, text: str) -> StudyText:
    """A name typed in another's place renames it."""
    known = families_of(document, libraries)
    old = [str(member) for member in known.sets.get(name, ())]
    try:
        new = [str(member) for member in members_of_set(name, MembersColumn("", "members").write({}, text), [])]
    except StudyError as error:
        # With a faulty list in between, it could not be told afterwards which value was whose.
        if old:
            raise EditError(f"{in_authors_words(error.faults[0]).cause} The set is as it was.") from None
        return document
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if any(map(is_name, old)) else []
    for kind, a, b, c, d in steps:
        for was, now in zip(old[a:b], new[c:d], strict=True) if kind == "replace" and b - a == d - c else ():
            # Where another set has either name, the author is choosing among members that exist.
            shared = any(was in each or now in each for other, each in known.sets.items() if other != name)
            if is_name(was) and is_name(now) and was not in new and now not in old and not shared:
                document = _renamed(document, libraries, was, now)
    return document


def _renamed(document: StudyText, libraries: Libraries, old: str, new: str) -> StudyText:
    known = families_of(document, libraries)
    for library, source in libraries.items() if new != old else ():
        if old in families_of(source).labels or names.uses_of(source, names.MEMBERS, old, known):
            raise EditError(f"The library {library} uses {old} by that name, so it cannot be renamed here.")
    return document if new == old else names.rename_member(document, old, new, known)
