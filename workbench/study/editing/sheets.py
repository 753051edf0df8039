"""A study's sections as spreadsheets: rows of text that can be typed in, pasted into and deleted."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from workbench.study.documents import NOUNS
from workbench.study.editing import entries, names
from workbench.study.editing.columns import AttributesColumn, Column, UnitColumn, split_heading, split_quantity
from workbench.study.editing.document import Document, EditError, Value, mapping_of
from workbench.study.editing.entries import Fields
from workbench.study.errors import Fault

Libraries = Mapping[str, Document]
"""The included files, by name."""


@dataclass(frozen=True, slots=True)
class Row:
    key: str
    fields: Fields
    library: str = ""
    """The included file that defines it, if any. Such a row is not edited here."""


@dataclass(frozen=True, slots=True)
class RowChange:
    key: str | None
    """None adds a row."""
    cells: Mapping[int, str]


class Sheet(ABC):
    section: str
    noun: str

    @abstractmethod
    def columns(self, document: Document, libraries: Libraries) -> tuple[Column, ...]: ...

    @abstractmethod
    def rows(self, document: Document, libraries: Libraries) -> list[Row]: ...

    @abstractmethod
    def write(self, document: Document, libraries: Libraries, changes: Sequence[RowChange]) -> Document: ...

    @abstractmethod
    def remove(self, document: Document, keys: Collection[str]) -> Document: ...

    def locate(self, fault: Fault, rows: Sequence[Row]) -> tuple[str, str] | None:
        """The key of the row and the field that a fault is in, if it is in this sheet."""
        return (fault.name, fault.field) if fault.section == self.section else None

    def paste(
        self, document: Document, libraries: Libraries, block: Sequence[Sequence[str]], keys: Sequence[str], left: int
    ) -> Document:
        """Paste a block over the rows with these keys, from column `left`; further rows are added.

        A first row of headings places the columns. A block that brings names goes to the rows of those names.
        """
        columns = self.columns(document, libraries)
        places: Sequence[int | None] = range(left, left + max(map(len, block)))
        if block[1:] and (headed := _headed(columns, block[0])):
            places, block = headed, block[1:]
        elif any(cell for row in block for cell in row[len(columns) - left :]):
            raise EditError(
                f"The pasted cells are {len(places)} columns wide, and only {len(columns) - left} fit here."
            )
        cells = [
            {
                place: cell
                for place, cell in zip(places, row, strict=False)
                if place is not None and place < len(columns)
            }
            for row in block
        ]
        targets: Sequence[str | None] = [*keys[: len(cells)], *[None] * (len(cells) - len(keys))]
        if columns[0].kind == "name" and 0 in places and len(places) > 1:
            known = {row.key for row in self.rows(document, {})}
            given = [row.get(0, "") for row in cells]
            targets = [next((key for key in (n, names.as_identifier(n)) if key in known), None) for n in given]
        changes = [RowChange(key, row) for key, row in zip(targets, cells, strict=True) if key or any(row.values())]
        return self.write(document, libraries, changes)


class EntrySheet(Sheet):
    """The named entries of one section. Its columns may depend on the study and its libraries."""

    def __init__(
        self, section: str, columns: Callable[[Sequence[Document]], Sequence[Column]], name_width: int = 160
    ) -> None:
        self.section, self.noun = section, NOUNS[section]
        self._columns, self._name = columns, Column("Name", "", "name", name_width, "Renaming changes it everywhere.")

    def columns(self, document: Document, libraries: Libraries) -> tuple[Column, ...]:
        return (self._name, *self._columns([document, *libraries.values()]))

    def rows(self, document: Document, libraries: Libraries) -> list[Row]:
        return [
            Row(name, fields, library)
            for library, source in {"": document, **libraries}.items()
            for name, fields in entries.entries_of(source, self.section).items()
        ]

    def write(self, document: Document, libraries: Libraries, changes: Sequence[RowChange]) -> Document:
        columns = self.columns(document, libraries)
        present = entries.entries_of(document, self.section)
        taken = {name for each in (document, *libraries.values()) for name in entries.names_beside(each, self.section)}
        changed: dict[str, dict[str, Value]] = {}
        for change in changes:
            name = change.cells.get(0, change.key or "")
            if self.section in entries.FORMULA_NAMES and name != change.key:
                name = names.as_identifier(name)
            if change.key is None:
                name = name or entries.unused(self.noun.split()[0], taken)
            if name != change.key:
                entries.require_free(name, taken)
                taken.add(name)
                if change.key is not None:
                    document = self._renamed(document, libraries, change.key, name)
                    taken.discard(change.key)
            fields, new = dict(present.get(change.key or "", {})), changed.setdefault(name, {})
            for index, text in sorted(change.cells.items()):
                column = columns[index]
                # An empty Unit cell must not strip the unit that came in the Value cell beside it.
                brought = isinstance(column, UnitColumn) and split_quantity(change.cells.get(index - 1, ""))[1]
                if index and text != column.read(fields) and (text or not brought):
                    if isinstance(column, AttributesColumn):
                        document = _with_attribute_renamed(document, name, fields, column.write(fields, text))
                        fields = dict(entries.entries_of(document, self.section).get(name, {}))
                    written = column.write(fields, text)
                    fields.update(written)
                    new.update(written)
            if change.key is not None and not new:
                del changed[name]
        return entries.change_entries(document, self.section, changed)

    def remove(self, document: Document, keys: Collection[str]) -> Document:
        return names.delete_everywhere(document, self.section, set(keys))

    def _renamed(self, document: Document, libraries: Libraries, old: str, new: str) -> Document:
        for library, source in libraries.items():
            if names.uses_of(source, self.section, old):
                raise EditError(f"The library {library} uses {old} by that name, so it cannot be renamed here.")
        return names.rename_everywhere(document, self.section, old, new)


def _with_attribute_renamed(document: Document, catalogue: str, before: Fields, after: Fields) -> Document:
    """An attribute whose name alone was retyped keeps its values."""
    old, new = list(mapping_of(before.get("units"))), list(mapping_of(after.get("units")))
    for was, now in zip(old, new, strict=False):
        if was not in new and now not in old:
            document = names.rename_attribute(document, catalogue, was, now)
    return document


def _headed(columns: Sequence[Column], first_row: Sequence[str]) -> list[int | None]:
    """Where each pasted column goes, if the first row is one of headings. An unknown heading is refused."""
    known: dict[str, int] = {}
    for index, column in enumerate(columns):
        for word in (split_heading(column.title)[0], column.field, *_SYNONYMS.get(column.title, ())):
            known.setdefault(word.lower(), index)
    places = [known.get(split_heading(cell)[0].lower()) if cell else None for cell in first_row]
    found = [place for place in places if place is not None]
    if len(found) < min(2, len(first_row)) or len(set(found)) < len(found):
        return []
    if unknown := [cell for cell, place in zip(first_row, places, strict=True) if cell and place is None]:
        titles = ", ".join(column.title for column in columns)
        raise EditError(f"There is no column called {unknown[0]}, so nothing was pasted. The columns are {titles}.")
    return places


_SYNONYMS = {
    "Name": ("id",),
    "Min": ("minimum", "low"),
    "Max": ("maximum", "high"),
    "Unit": ("units",),
    "Condition": ("formula", "assertion"),
    "Requirement": ("description",),
}
