"""Spreadsheets of what is not a section of named entries: points, a map's cells, a catalogue's items, includes."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from workbench.editing import entries, names
from workbench.editing.spreadsheets import map_grids
from workbench.editing.spreadsheets.columns import Column, heading, split_heading
from workbench.editing.spreadsheets.sheets import Libraries, RowChange, Sheet, SheetRow
from workbench.editing.typed_text import with_point
from workbench.editing.yaml_text.document import EditError, StudyText, Value, list_of, mapping_of, text_of
from workbench.formulas.errors import quoted
from workbench.formulas.parser import is_name
from workbench.formulas.unit_text.units import parse_unit
from workbench.study.errors import Fault
from workbench.study.parsing.sections.data import MAP_KEYS
from workbench.study.parsing.sections.quantities import number_in


class _Part(Sheet):
    """A sheet of one field of one entry, which may be a library's."""

    def __init__(self, name: str) -> None:
        self.name = name

    def _source(self, document: StudyText, libraries: Libraries) -> tuple[str, StudyText]:
        sources = {"": document, **libraries}.items()
        return next((pair for pair in sources if pair[1].get(self.section, self.name) is not None), ("", document))

    def _require_own(self, document: StudyText) -> None:
        if document.get(self.section, self.name) is None:
            raise EditError(f"{self.name} belongs to a library. Open that file to change it.")


class PointSheet(_Part):
    section, noun = "tables", "point"

    def columns(self, document: StudyText, libraries: Libraries) -> tuple[Column, ...]:
        _, source = self._source(document, libraries)
        return tuple(
            Column(heading(side.title(), text_of(source.get("tables", self.name, side))), side, "number", 105)
            for side in ("input", "output")
        )

    def rows(self, document: StudyText, libraries: Libraries) -> list[SheetRow]:
        library, source = self._source(document, libraries)
        return [
            SheetRow(str(index), dict(zip(("input", "output"), list_of(point), strict=False)), library)
            for index, point in enumerate(self._points(source))
        ]

    def write(self, document: StudyText, libraries: Libraries, changes: Sequence[RowChange]) -> StudyText:
        self._require_own(document)
        points = self._points(document)
        for change in changes:
            index = len(points) if change.key is None else int(change.key)
            old = [*list_of(points[index] if index < len(points) else None), "", ""]
            points[index : index + 1] = [[with_point(change.cells.get(i, text_of(old[i]))) for i in (0, 1)]]
        return document.set(("tables", self.name, "points"), _in_order(points))

    def remove(self, document: StudyText, keys: Collection[str]) -> StudyText:
        kept = [point for index, point in enumerate(self._points(document)) if str(index) not in keys]
        return document.set(("tables", self.name, "points"), kept)

    def paste(
        self, document: StudyText, libraries: Libraries, block: Sequence[Sequence[str]], keys: Sequence[str], left: int
    ) -> StudyText:
        if as_map := MapSheet(self.name).replaced(document, block):
            return as_map
        if len(block) > 2 and any(cell for row in block for cell in row[2:]):
            raise EditError(
                "A table has two columns. To paste a map, copy it with the inputs along its top and down its side, "
                "and no number in the corner."
            )
        if _is_headed_pairs(block):
            self._require_own(document)
            for side, cell in zip(("input", "output"), block[0], strict=True):
                if (unit := split_heading(cell)[1]) != "1":
                    document = document.set(("tables", self.name, side), unit)
            # Headings bring a whole table, whose units may not be those of the points that were there.
            document, block, keys, left = document.set(("tables", self.name, "points"), []), block[1:], (), 0
        return super().paste(document, libraries, block, keys, left)

    def locate(self, fault: Fault, rows: Sequence[SheetRow]) -> tuple[str, str] | None:
        if (fault.section, fault.name, fault.field) != (self.section, self.name, "points"):
            return None
        cells = ((row.key, side, text_of(row.fields.get(side))) for row in rows for side in ("input", "output"))
        return next(((key, side) for key, side, text in cells if quoted(text) in fault.cause), None)

    def key_of(self, document: StudyText, rank: int) -> str:
        """The row of the point with the `rank`-th smallest input: a table may be written in falling order."""
        points = self._points(document)
        unit = parse_unit(text_of(document.get("tables", self.name, "input")))
        inputs = [number_in(unit, text_of(list_of(point)[0])) for point in points[:2]]
        return str(len(points) - 1 - rank if inputs != sorted(inputs) else rank)

    def _points(self, document: StudyText) -> list[Value]:
        return list(list_of(document.get("tables", self.name, "points")))


class MapSheet(_Part):
    """The first row holds the columns' inputs, and the first column the rows'. A blank column waits at the end."""

    section, noun = "tables", "row"

    def columns(self, document: StudyText, libraries: Libraries) -> tuple[Column, ...]:
        fields = self._fields(self._source(document, libraries)[1])
        (down, across), count = map_grids.input_units(fields), len(map_grids.grid_of(fields)[0])
        title = f"{across or 'Columns'} →"
        order = f"Read it as {self.name}(row input, column input)."
        return (
            Column(f"↓ {down or 'Rows'}", "0", "number", 84, order),
            *(Column(title if n == 1 else "", str(n), "number", 58, order, default="–") for n in range(1, count)),
            Column("New", str(count), "number", 44, "To add a column, type its input in the first row."),
        )

    def rows(self, document: StudyText, libraries: Libraries) -> list[SheetRow]:
        library, source = self._source(document, libraries)
        grid = map_grids.grid_of(self._fields(source))
        return [SheetRow(str(i), {str(j): cell for j, cell in enumerate(line)}, library) for i, line in enumerate(grid)]

    def is_heading(self, row: SheetRow, column: Column) -> bool:
        return "0" in (row.key, column.field)

    def editable(self, row: SheetRow, column: Column) -> bool:
        return not row.library and (row.key, column.field) != ("0", "0")

    def write(self, document: StudyText, libraries: Libraries, changes: Sequence[RowChange]) -> StudyText:
        self._require_own(document)
        grid = map_grids.grid_of(self._fields(document))
        for change in changes:
            if change.key is None:
                grid.append([])
            line = grid[-1 if change.key is None else int(change.key)]
            for place, text in change.cells.items():
                line += [""] * (place + 1 - len(line))
                line[place] = text
        return entries.set_fields(document, "tables", self.name, map_grids.fields_of(grid))

    def remove(self, document: StudyText, keys: Collection[str]) -> StudyText:
        """The columns' inputs stay, unless every row goes."""
        head, *body = map_grids.grid_of(self._fields(document))
        kept = [line for index, line in enumerate(body, 1) if str(index) not in keys]
        grid = [head, *kept] if kept or "0" not in keys else [[""]]
        return entries.set_fields(document, "tables", self.name, map_grids.fields_of(grid))

    def paste(
        self, document: StudyText, libraries: Libraries, block: Sequence[Sequence[str]], keys: Sequence[str], left: int
    ) -> StudyText:
        """A block with its headings replaces the map. Any other overwrites cells."""
        # Elsewhere than in the first column, an empty first cell may be just that.
        if (not left or block[0][0][:1].isalpha()) and (whole := self.replaced(document, block)):
            return whole
        if _is_headed_pairs(block):
            self._require_own(document)
            document = entries.set_fields(document, "tables", self.name, dict.fromkeys(MAP_KEYS, ""))
            return PointSheet(self.name).paste(document, libraries, block, (), 0)
        targets = [*keys, *[None] * len(block)]
        changes = [RowChange(key, dict(enumerate(row, left))) for key, row in zip(targets, block, strict=False)]
        return self.write(document, libraries, changes)

    def replaced(self, document: StudyText, block: Sequence[Sequence[str]]) -> StudyText | None:
        """With the map that a block holds, if it holds one."""
        if (fields := map_grids.pasted_map(block, self._fields(document))) is None:
            return None
        self._require_own(document)
        return entries.set_fields(document, "tables", self.name, fields)

    def locate(self, fault: Fault, rows: Sequence[SheetRow]) -> tuple[str, str] | None:
        if (fault.section, fault.name) != (self.section, self.name):
            return None
        sides = {(True, False): "columns", (False, True): "rows", (False, False): "values"}
        for row in rows:
            for place, cell in row.fields.items():
                side, text = sides.get((row.key == "0", place == "0")), text_of(cell)
                said = (quoted(text), f" {text} is given", f" {text} follows") if text else ("A number is missing",)
                if side == fault.field and (text or side != "values") and any(each in fault.cause for each in said):
                    return row.key, place
        return None

    def _fields(self, document: StudyText) -> entries.Fields:
        return mapping_of(document.get("tables", self.name))


class ItemSheet(_Part):
    section, noun = "catalogues", "item"

    def columns(self, document: StudyText, libraries: Libraries) -> tuple[Column, ...]:
        units = mapping_of(self._source(document, libraries)[1].get("catalogues", self.name, "units"))
        attributes = (Column(heading(name, text_of(unit)), name, "number", 130) for name, unit in units.items())
        return (Column("Name", "", "name", 150), *attributes)

    def rows(self, document: StudyText, libraries: Libraries) -> list[SheetRow]:
        library, source = self._source(document, libraries)
        return [SheetRow(label, mapping_of(item), library) for label, item in self._items(source).items()]

    def write(self, document: StudyText, libraries: Libraries, changes: Sequence[RowChange]) -> StudyText:
        self._require_own(document)
        columns = self.columns(document, libraries)
        for change in changes:
            if change.key is not None and (label := change.cells.get(0, change.key)) != change.key:
                entries.require_free(label, self._items(document))
                document = names.rename_item(document, self.name, change.key, label)
        items = self._items(document)
        for change in changes:
            label = change.cells.get(0, change.key or "") or entries.unused("item", items)
            if change.key is None:
                entries.require_free(label, items)
            cells = {columns[index].field: with_point(text) for index, text in change.cells.items() if index}
            items[label] = entries.with_fields("", items.get(label), cells)
        return document.set(("catalogues", self.name, "items"), items)

    def remove(self, document: StudyText, keys: Collection[str]) -> StudyText:
        kept = {label: item for label, item in self._items(document).items() if label not in keys}
        return document.set(("catalogues", self.name, "items"), kept)

    def paste(
        self, document: StudyText, libraries: Libraries, block: Sequence[Sequence[str]], keys: Sequence[str], left: int
    ) -> StudyText:
        """A first row of headings adds the attributes that it names."""
        # A title may stand above the headings.
        if block[1:] and sum(map(bool, block[0])) == 1 and _heads_items(_trimmed(block[1])):
            block = block[1:]
        block = [_trimmed(block[0]), *block[1:]] if _heads_items(_trimmed(block[0])) else block
        if _heads_items(block[0]):
            self._require_own(document)
            path = ("catalogues", self.name, "units")
            units = mapping_of(document.get(*path))
            attributes = [_attribute(cell, units) for cell in block[0][1:]]
            if len(dict(attributes)) < len(attributes):
                raise EditError("Two of the pasted headings name the same attribute, so nothing was pasted.")
            document = document.update(path, {name: unit for name, unit in attributes if name not in units})
            # A heading's unit goes with each of its numbers where the attribute already has another.
            suffixes = ["", *(f" {u}" if u != "1" and units.get(name, u) != u else "" for name, u in attributes)]
            rows = [[cell and cell + suffix for cell, suffix in zip(row, suffixes, strict=False)] for row in block[1:]]
            if any(cell for row in block[1:] for cell in row[len(suffixes) :]):
                raise EditError("A pasted column has no heading, so nothing was pasted.")
            fields = [column.field for column in self.columns(document, libraries)]
            places, items = [0, *(fields.index(name) for name, _ in attributes)], self._items(document)
            changes = [RowChange(r[0] if r[0] in items else None, dict(zip(places, r, strict=False))) for r in rows]
            return self.write(document, libraries, changes) if changes else document
        return super().paste(document, libraries, block, keys, left)

    def locate(self, fault: Fault, rows: Sequence[SheetRow]) -> tuple[str, str] | None:
        if (fault.section, fault.name) != (self.section, self.name):
            return None
        return next(((row.key, fault.field) for row in rows if fault.entry.endswith(f"item {quoted(row.key)}")), None)

    def _items(self, document: StudyText) -> dict[str, Value]:
        return dict(mapping_of(document.get("catalogues", self.name, "items")))


class IncludeSheet(Sheet):
    section, noun = "include", "library"

    def columns(self, document: StudyText, libraries: Libraries) -> tuple[Column, ...]:
        pinned = "The study refuses to open with any other version of the file."
        return (
            Column("File", "file", width=380, hint="Its path from the study's folder."),
            Column("Version", "version", hint=pinned, default="any"),
        )

    def rows(self, document: StudyText, libraries: Libraries) -> list[SheetRow]:
        listed = enumerate(list_of(document.get("include")))
        return [SheetRow(str(index), entries.long_form("include", entry)) for index, entry in listed]

    def write(self, document: StudyText, libraries: Libraries, changes: Sequence[RowChange]) -> StudyText:
        listed, columns = list(list_of(document.get("include"))), self.columns(document, libraries)
        for change in changes:
            index = len(listed) if change.key is None else int(change.key)
            fields = {columns[column].field: text for column, text in change.cells.items()}
            listed[index : index + 1] = [entries.with_fields("include", [*listed, None][index], fields)]
        return document.set(("include",), listed)

    def remove(self, document: StudyText, keys: Collection[str]) -> StudyText:
        kept = [entry for index, entry in enumerate(list_of(document.get("include"))) if str(index) not in keys]
        return document.set(("include",), kept) if kept else document.remove(("include",))

    def locate(self, fault: Fault, rows: Sequence[SheetRow]) -> tuple[str, str] | None:
        if fault.section != self.section:
            return None
        return next(((row.key, fault.field) for row in rows if text_of(row.fields.get("file")) == fault.name), None)


def _trimmed(row: Sequence[str]) -> Sequence[str]:
    return row[: max((place + 1 for place, cell in enumerate(row) if cell), default=0)]


def _heads_items(row: Sequence[str]) -> bool:
    """An item's attributes are numbers, so a row of words is one of headings."""
    return bool(row[1:]) and all(re.match(r"[^\w.]*[^\W\d]", cell) for cell in row[1:])


def _attribute(title: str, known: Collection[str]) -> tuple[str, str]:
    """The attribute and the unit that a heading such as `Max. load (kN)` names."""
    words, unit = split_heading(title)
    name = names.name_and_label(words.replace("_", " "))[0] if not is_name(words) or words not in title else words
    name = name if is_name(name) else re.sub(r"\W+", "_", name).strip("_")
    if not is_name(name):
        raise EditError(f"The heading {quoted(title)} gives no name that a formula could use, so nothing was pasted.")
    return next((each for each in known if each.casefold() in (name.casefold(), words.casefold())), name), unit


def _is_headed_pairs(block: Sequence[Sequence[str]]) -> bool:
    return len(block) > 1 and len(block[0]) == 2 and all(cell[:1].isalpha() for cell in block[0])


def _in_order(points: list[Value]) -> list[Value]:
    """Sort points by their inputs once every one is complete, unless they already run one way or the other."""
    try:
        pairs = [[float(text_of(number)) for number in list_of(point)] for point in points]
    except ValueError:
        return points
    if pairs == sorted(pairs, reverse=True):
        return points
    return [points[index] for index in sorted(range(len(points)), key=pairs.__getitem__)]
