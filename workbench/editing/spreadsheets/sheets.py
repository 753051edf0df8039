"""A study's sections as spreadsheets: rows of text that can be typed in, pasted into and deleted."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.editing import entries, families, names, sets
from workbench.editing.entries import Fields
from workbench.editing.families import WrittenFamilies, families_of
from workbench.editing.spreadsheets import member_cells
from workbench.editing.spreadsheets.columns import (
    AttributesColumn,
    Column,
    FixedColumn,
    NumberColumn,
    ResultColumn,
    UnitColumn,
    split_heading,
)
from workbench.editing.spreadsheets.excel_spelling import respelt
from workbench.editing.typed_text import split_numbers, split_quantity
from workbench.editing.yaml_text.document import EditError, StudyText, Value, mapping_of, text_of
from workbench.formulas.errors import FormulaError
from workbench.formulas.unit_text.units import parse_unit
from workbench.study.errors import Fault
from workbench.study.keys import split_key
from workbench.study.parsing.documents import NOUNS
from workbench.study.section_names import FORMULA_FIELDS, NAMED_IN_FORMULAS, STATED_VALUES

Libraries = Mapping[str, StudyText]
"""The included files, by name."""

IN_FORMULAS = (*NAMED_IN_FORMULAS, "sets", "functions")
_LABEL = Column("Label", "label", width=160, hint="Its name for people. A name typed in words sets it.", further=True)
_SYMBOL = Column("Symbol", "symbol", width=64, hint="It stands for the name in typeset formulas.", further=True)
_CELL = FixedColumn("Cell", "cell", hint="The workbook cell that it came from.", further=True)


@dataclass(frozen=True, slots=True)
class SheetRow:
    key: str
    fields: Fields
    library: str = ""
    """The included file that defines it, if any. Such a row is not edited here."""
    members: Mapping[str, Fields] = field(default_factory=dict)
    """The rows into which it unfolds, by their keys."""
    parent: str = ""
    """Of such a row: the key of the one that it unfolds from."""

    @property
    def label(self) -> str:
        """As written for the whole row."""
        label = None if self.parent else self.fields.get("label")
        return " ".join(label.split()) if isinstance(label, str) else ""

    def unfolded(self) -> list[SheetRow]:
        return [SheetRow(key, fields, self.library, parent=self.key) for key, fields in self.members.items()]


@dataclass(frozen=True, slots=True)
class RowChange:
    key: str | None
    """None adds a row."""
    cells: Mapping[int, str]


class Sheet(ABC):
    section: str
    noun: str

    @abstractmethod
    def columns(self, document: StudyText, libraries: Libraries) -> tuple[Column, ...]:
        """Any hidden ones come last."""

    @abstractmethod
    def rows(self, document: StudyText, libraries: Libraries) -> list[SheetRow]: ...

    @abstractmethod
    def write(self, document: StudyText, libraries: Libraries, changes: Sequence[RowChange]) -> StudyText: ...

    @abstractmethod
    def remove(self, document: StudyText, keys: Collection[str]) -> StudyText: ...

    def cell(self, row: SheetRow, column: Column) -> str:
        return row.key if column.kind == "name" else column.read(row.fields)

    def is_heading(self, row: SheetRow, column: Column) -> bool:
        """Whether a cell heads others, as a map's inputs do."""
        return False

    def editable(self, row: SheetRow, column: Column) -> bool:
        return not (row.library or column.fixed)

    def locate(self, fault: Fault, rows: Sequence[SheetRow]) -> tuple[str, str] | None:
        """The key of the row and the field that a fault is in, if it is in this sheet."""
        return (fault.name, fault.field) if fault.section == self.section else None

    def paste(
        self, document: StudyText, libraries: Libraries, block: Sequence[Sequence[str]], keys: Sequence[str], left: int
    ) -> StudyText:
        """Paste a block over the rows with these keys, from column `left`; further rows are added.

        A first row of headings places the columns. A block that brings names goes to the rows of those names.
        """
        columns = self.columns(document, libraries)
        shown = [place for place, column in enumerate(columns) if place >= left and not column.hidden]
        # Text from elsewhere passes over a column that is worked out. A row copied from here is empty there.
        if any(
            cell and isinstance(columns[p], ResultColumn) for row in block for p, cell in zip(shown, row, strict=False)
        ):
            shown = [place for place in shown if not isinstance(columns[place], ResultColumn)]
        room = len(shown)
        places: Sequence[int | None] = shown[: max(map(len, block))]
        if block[1:] and (headed := _headed(columns, block[0])):
            places, block = headed, block[1:]
        elif any(cell for row in block for cell in row[room:]):
            raise EditError(f"The pasted cells are {max(map(len, block))} columns wide, and only {room} fit here.")
        cells = [{place: cell for place, cell in zip(places, row, strict=False) if place is not None} for row in block]
        targets: Sequence[str | None] = [*keys[: len(cells)], *[None] * (len(cells) - len(keys))]
        if columns[0].kind == "name" and 0 in places and len(places) > 1:
            known = {
                key for row in self.rows(document, libraries) if not row.library for key in (row.key, *row.members)
            }
            given = [row.get(0, "") for row in cells]
            spellings = ((n, names.name_and_label(n)[0], re.sub(r"[\s-]+", "_", n)) for n in given)
            targets = [next((key for key in each if key in known), None) for each in spellings]
            for row, target, name in zip(cells, targets, given, strict=True):
                if target and target != names.name_and_label(name)[0]:
                    row[0] = target
        changes = [RowChange(key, row) for key, row in zip(targets, cells, strict=True) if key or any(row.values())]
        return self.write(document, libraries, changes)


class EntrySheet(Sheet):
    """The named entries of one section. Its columns may depend on the study and its libraries."""

    def __init__(
        self, section: str, columns: Callable[[Sequence[StudyText]], Sequence[Column]], name_width: int = 160
    ) -> None:
        self.section, self.noun = section, NOUNS[section]
        self._columns, self._name = columns, Column("Name", "", "name", name_width, "Renaming changes it everywhere.")

    def columns(self, document: StudyText, libraries: Libraries) -> tuple[Column, ...]:
        documents = [document, *libraries.values()]
        listed = (entry for each in documents for entry in mapping_of(each.get(self.section)).values())
        cell = replace(_CELL, hidden=not any("cell" in mapping_of(entry) for entry in listed))
        symbol = (_SYMBOL,) if self.section in NAMED_IN_FORMULAS else ()
        columns = (self._name, *self._columns(documents), _LABEL, *symbol, cell)
        return tuple(sorted(columns, key=lambda column: (column.hidden, column.further)))

    def rows(self, document: StudyText, libraries: Libraries) -> list[SheetRow]:
        known = families_of(document, libraries)
        return [
            SheetRow(key, fields, library, known.fields(self.section, key) if "[" in key else {})
            for library, source in {"": document, **libraries}.items()
            for key, fields in entries.entries_of(source, self.section).items()
        ]

    def cell(self, row: SheetRow, column: Column) -> str:
        if row.members and column.kind != "name":
            return member_cells.joined(column, row.members.values())
        return super().cell(row, column)

    def editable(self, row: SheetRow, column: Column) -> bool:
        return super().editable(row, column) and not (row.parent and column.kind == "name")

    def locate(self, fault: Fault, rows: Sequence[SheetRow]) -> tuple[str, str] | None:
        singular = next((one for one, many in families.PLURALS.items() if many == fault.field), fault.field)
        if fault.section != self.section:
            return None
        return fault.name, singular if self.section in STATED_VALUES else fault.field

    def write(self, document: StudyText, libraries: Libraries, changes: Sequence[RowChange]) -> StudyText:
        columns = self.columns(document, libraries)
        index_sets = families_of(document, libraries).keys("sets")
        changes = [self._labelled(columns, _with_unit(columns, change, index_sets)) for change in changes]
        document, keys = self._named(document, libraries, changes)
        known, present = families_of(document, libraries), mapping_of(document.get(self.section))
        changed: dict[str, Fields] = {}
        members: dict[str, dict[str, dict[str, Value]]] = {}
        for name, change in zip(keys, changes, strict=True):
            cells = _typed(columns, change.cells, known)
            key = name if change.key is None or name in present else known.key_of(self.section, name) or name
            if before := known.fields(self.section, key):
                if key not in members:
                    members[key] = {member: dict(fields) for member, fields in before.items()}
                _write_members(members[key], key, name, cells)
                if change.key is None:
                    changed[key] = {}
                continue
            fields, new = dict(entries.entry_fields(self.section, present.get(key))), dict[str, Value]()
            for column, text in cells:
                if text == column.read(fields):
                    continue
                if isinstance(column, AttributesColumn):
                    document = _with_attribute_renamed(document, key, fields, column.write(fields, text))
                    fields = dict(entries.entries_of(document, self.section).get(key, {}))
                written = column.write(fields, text)
                if isinstance(column, NumberColumn) and "[" in key and (listed := split_numbers(text))[1:]:
                    written = {"value": "", "values": listed, "unit": UnitColumn("", "").read(fields)}
                fields.update(written)
                new.update(written)
            if new or change.key is None:
                changed[key] = new
        for key, after in members.items():
            gathered = families.gathered(
                self.section, document.get(self.section, key), known.fields(self.section, key), after
            )
            if gathered:
                changed[key] = gathered
        return entries.change_entries(document, self.section, changed)

    def remove(self, document: StudyText, keys: Collection[str]) -> StudyText:
        own = mapping_of(document.get(self.section))
        whole = {split_key(key).name for key in keys if key in own}
        if member := next((key for key in keys if key not in own and split_key(key).name not in whole), ""):
            raise EditError(f"{member} is a member of a family. Take it out of its set, or change the family's name.")
        return names.delete_everywhere(document, self.section, own.keys() & set(keys))

    def _labelled(self, columns: Sequence[Column], change: RowChange) -> RowChange:
        """A name that is typed in words gives both the name and the label."""
        typed = change.cells.get(0, "")
        name, label = names.name_and_label(typed)
        # Where any text is a name, brackets after the words may be part of them.
        ambiguous = self.section not in IN_FORMULAS and name.endswith(("]", ")")) and " in " not in name
        if not label or typed == change.key or ambiguous or self.section in ("tasks", "examples"):
            return change
        place = [column.field for column in columns].index("label")
        return RowChange(change.key, {**change.cells, 0: name, place: change.cells.get(place) or label})

    def _named(
        self, document: StudyText, libraries: Libraries, changes: Sequence[RowChange]
    ) -> tuple[StudyText, list[str]]:
        """The document with its rows renamed, and the key that each changed row then has."""
        known = families_of(document, libraries)
        taken = {name for each in known.documents for name in entries.names_beside(each, self.section)}
        # Several keys may make up one family, as `x[1]` and `x[i in 2..5]` do.
        kin = (key for section in entries.kindred(self.section) for key in known.keys(section) if "[" in key)
        pieces = {split_key(key).name for key in kin if known.bare(self.section, key) != key}
        keys = []
        for change in changes:
            key = change.cells.get(0, change.key or "")
            if self.section in IN_FORMULAS and key != change.key:
                key = names.as_identifier(key)
            if change.key is None:
                key = key or entries.unused(self.noun.split()[0], taken) + "(x)" * (self.section == "functions")
            if key != change.key:
                bare, was = (known.bare(self.section, each) for each in (key, change.key or ""))
                extends = change.key is None and bare != key and bare in pieces and self.section != "functions"
                for name in (key,) if extends else {key, bare} - {was}:
                    entries.require_free(name, taken)
                if change.key is not None:
                    document = self._renamed(families_of(document, libraries), libraries, change.key, key)
                    taken -= {change.key, was}
                taken |= {key, bare}
                pieces |= {bare} - {key}
            keys.append(key)
        return document, keys

    def _renamed(self, known: WrittenFamilies, libraries: Libraries, old: str, new: str) -> StudyText:
        for library, source in (
            libraries.items() if known.bare(self.section, old) != known.bare(self.section, new) else ()
        ):
            if names.uses_of(source, self.section, old, known):
                raise EditError(f"The library {library} uses {old} by that name, so it cannot be renamed here.")
        document = names.rename_everywhere(known.documents[0], self.section, old, new, known)
        if self.section == "sets" or not known.members(old):
            return document
        return sets.realigned(known, families_of(document, libraries), {new: old})


def _with_unit(columns: Sequence[Column], change: RowChange, index_sets: Collection[str]) -> RowChange:
    """In a new row named `Wall thickness (mm)`, the brackets give the unit."""
    found = change.key is None and re.fullmatch(r"(.*\S)\s+[(\[](.+)[)\]]", change.cells.get(0, ""))
    place = next((place for place, column in enumerate(columns) if column.field == "unit"), None)
    if not found or place is None or found[2] in index_sets or change.cells.get(place, "") not in ("", found[2]):
        return change
    if isinstance(columns[place - 1], NumberColumn) and split_quantity(change.cells.get(place - 1, ""))[1]:
        return change
    try:
        parse_unit(found[2])
    except FormulaError:
        return change
    return RowChange(None, {**change.cells, 0: found[1], place: found[2]})


def _typed(columns: Sequence[Column], cells: Mapping[int, str], known: WrittenFamilies) -> list[tuple[Column, str]]:
    """The cells but the name. An empty Unit cell must not strip the unit that came in the Value cell beside it."""
    return [
        (columns[index], respelt(text, known.defined) if columns[index].is_formula else text)
        for index, text in sorted(cells.items())
        if index
        and (text or not isinstance(columns[index], UnitColumn) or not split_quantity(cells.get(index - 1, ""))[1])
    ]


def _write_members(
    members: Mapping[str, dict[str, Value]], key: str, name: str, cells: Sequence[tuple[Column, str]]
) -> None:
    """Write the cells of a family's row, or of the row of its member `name`. A shared formula stays shared."""
    for column, text in cells:
        shared = column.field in FORMULA_FIELDS and len({text_of(m.get(column.field)) for m in members.values()}) == 1
        if name == key:
            texts = dict(zip(members, member_cells.shared_out(column, text, key, members), strict=True))
        else:
            texts = dict.fromkeys(members if shared or column.field in families.OF_THE_FAMILY else [name], text)
        for member, own in texts.items():
            if own != column.read(members[member]):
                members[member].update(column.write(members[member], own))


def _with_attribute_renamed(document: StudyText, catalogue: str, before: Fields, after: Fields) -> StudyText:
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
    "Per case": ("setting",),
}
