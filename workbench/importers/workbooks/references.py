"""Which cells a formula's references, names and table columns stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from workbench.importers.workbooks import syntax
from workbench.importers.workbooks.addresses import LAST_COLUMN, LAST_ROW, Area, CellRef
from workbench.importers.workbooks.sheets import DataTable, WorkbookContents
from workbench.importers.workbooks.syntax import ExcelCall, Named, Node, Reference

ROAMING = frozenset({"OFFSET", "INDIRECT", ":", "u#", "ANCHORARRAY"})
"""These read cells that the formula does not spell out."""
_PLACE_ONLY = frozenset({"ROW", "COLUMN", "ROWS", "COLUMNS"})
_ITEM = re.compile(r"\[((?:'.|[^\[\]'])*)\]", re.DOTALL)


class FormulaSite(NamedTuple):
    """The cell whose formula is being read, and how far that is from where the formula's text was written."""

    cell: CellRef
    rows: int = 0
    columns: int = 0

    @property
    def within_name(self) -> FormulaSite:
        """A defined name is stored as it reads in A1."""
        return FormulaSite(self.cell, self.cell.row - 1, self.cell.column - 1)


class AreasRead(NamedTuple):
    areas: tuple[Area, ...]
    roaming: bool
    """It may read other cells too, which only working it out can tell."""


class References:
    """Parses each of a workbook's formulas when it is first needed, and keeps what it reads."""

    def __init__(self, contents: WorkbookContents) -> None:
        self.contents = contents
        self._trees: dict[str, Node] = {}
        self._reads: dict[CellRef, AreasRead] = {}
        self._filled: dict[Area, list[CellRef]] = {}

    def tree(self, text: str) -> Node:
        if (tree := self._trees.get(text)) is None:
            tree = self._trees[text] = syntax.parse(text)
        return tree

    def formula(self, cell: CellRef) -> tuple[Node, FormulaSite] | None:
        """All cells of an array formula give that of its first."""
        if (formula := self.contents.sheets[cell.sheet].formulas.get(cell[1:])) is None:
            return None
        if formula.array:
            return self.tree(formula.text), FormulaSite(formula.array.first)
        return self.tree(formula.text), FormulaSite(cell, cell.row - formula.row, cell.column - formula.column)

    def areas(self, node: Reference, site: FormulaSite) -> list[Area]:
        """One area for each sheet that the reference spans, and none if there is no such sheet."""
        top, left, bottom, right = node.edges
        if site.rows or site.columns:
            anchored = node.anchored
            top = top if anchored[0] else (top + site.rows - 1) % LAST_ROW + 1
            left = left if anchored[1] else (left + site.columns - 1) % LAST_COLUMN + 1
            bottom = bottom if anchored[2] else (bottom + site.rows - 1) % LAST_ROW + 1
            right = right if anchored[3] else (right + site.columns - 1) % LAST_COLUMN + 1
        if top > bottom or left > right:
            (top, bottom), (left, right) = sorted((top, bottom)), sorted((left, right))
        sheets = self._sheets(node.sheet) if node.sheet else [site.cell.sheet]
        return [Area(sheet, top, left, bottom, right) for sheet in sheets]

    def meaning(self, node: Named, site: FormulaSite) -> Node | Area | None:
        """A defined name's formula, to be read at `site.within_name`, or part of a table. None if there is none."""
        contents = self.contents
        if not node.brackets:
            sheet = contents.sheet(node.sheet or site.cell.sheet)
            for scope in (sheet.name if sheet else "", ""):
                if defined := contents.names.get((scope, node.name)):
                    return self.tree(defined[1])
        own = (table for table in contents.tables.values() if table.area.holds(site.cell))
        table = contents.tables.get(node.name) if node.name else next(own, None)
        return _part_of(table, node.brackets, site.cell) if table else None

    def area(self, node: Node, site: FormulaSite) -> Area | None:
        """The one area that a node plainly stands for, if it does."""
        if isinstance(node, Named):
            meaning = self.meaning(node, site)
            if not isinstance(meaning, Reference):
                return meaning if isinstance(meaning, Area) else None
            node, site = meaning, site.within_name
        return areas[0] if isinstance(node, Reference) and len(areas := self.areas(node, site)) == 1 else None

    def cell(self, node: Node, site: FormulaSite) -> CellRef | None:
        """The one cell that a node plainly stands for, if it does."""
        return area.first if (area := self.area(node, site)) and area[1:3] == area[3:] else None

    def nodes(self, node: Node, site: FormulaSite) -> Iterator[tuple[Node, FormulaSite]]:
        """The nodes of a formula and of the names that it uses, but not references whose values it ignores."""
        waiting, seen = [(node, site)], set()
        for node, site in waiting:
            yield node, site
            if type(node) is ExcelCall:
                arguments = node.arguments
                if arguments and type(arguments[0]) is Reference and node.function in (*_PLACE_ONLY, "OFFSET"):
                    arguments = arguments[1:]
                waiting += [(argument, site) for argument in arguments]
                if ("", node.function.lower()) in self.contents.names:
                    waiting.append((Named("", node.function.lower()), site))
            elif type(node) is Named:
                if not isinstance(meaning := self.meaning(node, site), Area | None) and id(meaning) not in seen:
                    seen.add(id(meaning))
                    waiting.append((meaning, site.within_name))
            elif type(node) is syntax.Unreadable:
                waiting += [(reference, site) for reference in node.references]

    def reads(self, cell: CellRef) -> AreasRead:
        if (reads := self._reads.get(cell)) is None:
            areas, roaming = [], False
            for node, site in self.nodes(*formula) if (formula := self.formula(cell)) else ():
                if type(node) is Reference:
                    areas += self.areas(node, site)
                elif type(node) is ExcelCall:
                    roaming = roaming or node.function in ROAMING or self._resizes(node, site)
                elif type(node) is Named and isinstance(meaning := self.meaning(node, site), Area):
                    areas.append(meaning)
            reads = self._reads[cell] = AreasRead(tuple(dict.fromkeys(areas)), roaming)
        return reads

    def filled(self, area: Area) -> list[CellRef]:
        """The cells of an area that hold something, row by row."""
        if (cells := self._filled.get(area)) is None:
            sheet = self.contents.sheets[area.sheet]
            if area.top == area.bottom and area.left == area.right:
                return [area.first] if (area.top, area.left) in sheet.values else []
            cells = self._filled[area] = [CellRef(area.sheet, *position) for position in sheet.filled.within(area)]
        return cells

    def _sheets(self, text: str) -> list[str]:
        first, _, last = text.partition(":")
        if not (start := self.contents.sheet(first)) or not (end := self.contents.sheet(last or first)):
            return []
        if start is end:
            return [start.name]
        names = list(self.contents.sheets)
        low, high = sorted((names.index(start.name), names.index(end.name)))
        return names[low : high + 1]

    def _resizes(self, call: ExcelCall, site: FormulaSite) -> bool:
        """SUMIF gives the cells that it adds the shape of those that it tests."""
        if call.function not in ("SUMIF", "AVERAGEIF") or len(call.arguments) != 3:
            return False
        tested, added = self.area(call.arguments[0], site), self.area(call.arguments[2], site)
        return not (tested and added and tested.height <= added.height and tested.width <= added.width)


def _part_of(table: DataTable, brackets: str, cell: CellRef) -> Area | None:
    inner = brackets[1:-1].strip()
    this_row, inner = inner.startswith("@"), inner.removeprefix("@")
    items = _ITEM.findall(inner) if inner.startswith("[") else [inner] if inner else []
    marks = {item.lower() for item in items if item.startswith("#")}
    headings = [column.lower() for column in table.columns]
    wanted = [re.sub(r"'(.)", r"\1", item).lower() for item in items if not item.startswith("#")]
    if any(heading not in headings for heading in wanted):
        return None
    area = table.area
    columns = [area.left + headings.index(heading) for heading in wanted] or [area.left, area.right]
    first, last = area.top + table.header_rows, area.bottom - table.total_rows
    spans = {
        "#all": (area.top, area.bottom),
        "#data": (first, last),
        "#headers": (area.top, first - 1),
        "#totals": (last + 1, area.bottom),
        "#this row": (cell.row, cell.row if first <= cell.row <= last else 0),
    }
    chosen = [spans.get(mark, (1, 0)) for mark in marks or ["#this row" if this_row else "#data"]]
    top, bottom = min(span[0] for span in chosen), max(span[1] for span in chosen)
    return Area(area.sheet, top, min(columns), bottom, max(columns)) if top <= bottom else None
