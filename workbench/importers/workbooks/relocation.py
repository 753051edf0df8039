"""Find a study's cells in a workbook whose rows, columns or sheets may have moved."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from workbench.importers.workbooks import layout
from workbench.importers.workbooks.addresses import CellRef
from workbench.importers.workbooks.book import Workbook
from workbench.importers.workbooks.layout import LineFingerprint, MovedLine
from workbench.importers.workbooks.naming import display_label
from workbench.importers.workbooks.records import cells_of
from workbench.study.model import Study
from workbench.study.parsing.sections.workbook import WorkbookRecord, read_record

_SECTIONS = ("constraints", "parameters", "variables", "unknowns", "derived")


def relocate(study: Study, book: Workbook) -> dict[CellRef, CellRef]:
    """Where each cell is now. One that cannot be told for certain is left out.

    A cell goes by its defined name, else with its row and column if it still has its label there, else to the one
    other cell with its label, else with its row and column all the same.
    """
    record = read_record(study.workbook)
    entries = {cell: (section, name) for section in _SECTIONS for name, cell in cells_of(study, (section,)).items()}
    if record.sha256 == book.digest:
        return {cell: cell for cell in entries if cell.sheet in book.sheets}
    sheets = _Sheets(record, book)
    defined = {name: cell for cell, name in book.defined_names.items()}
    found: dict[CellRef, CellRef] = {}
    doubtful: dict[CellRef, tuple[str, CellRef | None]] = {}
    for cell, (section, name) in entries.items():
        label, (aligned, unchanged) = study.remarks[section, name].label, sheets.follow(cell)
        if name in defined and section != "constraints":
            found[cell] = defined[name]
        elif aligned and (unchanged or display_label(book, aligned) == label) and _fits(book, aligned, section):
            found[cell] = aligned
        else:
            doubtful[cell] = (label, aligned)
    claimed = set(found.values())
    for cell, (label, _) in doubtful.items():
        others = [c for c in sheets.labelled(label) if c not in claimed and _fits(book, c, entries[cell][0])]
        if len(near := [other for other in others if other.sheet == sheets.name(cell.sheet)] or others) == 1:
            found[cell] = near[0]
            claimed.add(near[0])
    for cell, (_, aligned) in doubtful.items():
        if cell not in found and aligned and aligned not in claimed and book.cell(aligned):
            found[cell] = aligned
    return found


def _fits(book: Workbook, cell: CellRef, section: str) -> bool:
    if section in ("parameters", "variables"):
        return not book.references.reads(cell).areas and book.kind(cell) != "text"
    return book.has_formula(cell) or (section != "unknowns" and isinstance(book.value(cell), float))


class _Sheets:
    def __init__(self, record: WorkbookRecord, book: Workbook) -> None:
        self._record, self._book = record, book
        self._marks = cache(lambda name: layout.marks_of(book.sheets[name]))
        self.name = cache(self._name)
        self._moves = cache(self._moves_on)
        self._labels: dict[str, list[CellRef]] | None = None

    def follow(self, cell: CellRef) -> tuple[CellRef | None, bool]:
        """The cell at its row and column, and whether both of them are as they were."""
        if not (sheet := self.name(cell.sheet)):
            return None, False
        rows, columns = self._moves(cell.sheet)
        row, column = rows.get(cell.row), columns.get(cell.column)
        if row and row.unchanged and not column:
            column = self._within_row(cell, sheet, row.place)
        return (
            (CellRef(sheet, row.place, column.place), row.unchanged and column.unchanged)
            if row and column
            else (None, False)
        )

    def labelled(self, label: str) -> list[CellRef]:
        """Those in rows that are new, changed or moved out of order. One that stayed was there before."""
        if self._labels is None:
            self._labels = defaultdict(list)
            for sheet in self._book.sheets.values():
                stayed = {
                    moved.place
                    for old in self._record.rows
                    if self.name(old) == sheet.name
                    for moved in self._moves(old)[0].values()
                    if moved.unchanged
                }
                for row, column in sheet.values:
                    if row not in stayed:
                        cell = CellRef(sheet.name, row, column)
                        self._labels[display_label(self._book, cell)].append(cell)
        return self._labels[label] if label else []

    def _within_row(self, cell: CellRef, sheet: str, row: int) -> MovedLine | None:
        """A column that cannot be told by itself is where it was, if no column has been added or removed."""
        before = [mark.place for mark in layout.read_marks(self._record.columns.get(cell.sheet, ""))]
        return MovedLine(cell.column, False) if before == [mark.place for mark in self._marks(sheet)[1]] else None

    def _name(self, old: str) -> str:
        """A sheet that is gone has been renamed, if most of its rows are on one that the study did not use."""
        if (sheet := self._book.contents.sheet(old)) and sheet.values:
            return sheet.name
        leads = {mark.lead for mark in self._old(old)[0]}
        shares = {
            name: len(leads & {mark.lead for mark in self._marks(name)[0]})
            for name in self._book.sheets
            if name not in self._record.rows
        }
        best = [name for name, share in shares.items() if share == max(shares.values()) and 2 * share > len(leads)]
        return best[0] if len(best) == 1 else ""

    def _old(self, sheet: str) -> tuple[list[LineFingerprint], list[LineFingerprint]]:
        record = self._record
        return layout.read_marks(record.rows.get(sheet, "")), layout.read_marks(record.columns.get(sheet, ""))

    def _moves_on(self, old: str) -> tuple[dict[int, MovedLine], dict[int, MovedLine]]:
        before, after = self._old(old), self._marks(self.name(old))
        return layout.aligned(before[0], after[0]), layout.aligned(before[1], after[1])
