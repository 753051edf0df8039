"""Pages whose sheet has a second editor below it: tables, catalogues and tasks."""

from __future__ import annotations

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.editing.spreadsheets.data_sheets import ItemSheet, MapSheet, PointSheet
from workbench.editing.spreadsheets.map_grids import is_map
from workbench.editing.spreadsheets.sheets import Sheet, SheetRow
from workbench.formulas.tables import Map
from workbench.gui import kit
from workbench.gui.author.editors.map_contours import MapContours
from workbench.gui.author.editors.sheet_page import SheetPage
from workbench.gui.author.editors.table_curve import TableCurve
from workbench.gui.author.editors.task_board import TaskBoard
from workbench.gui.author.session import AuthorSession, EditorPlace
from workbench.gui.author.sheets.sheet_view import SheetView

_POINTS_TIP = "Drag a point, or double-click to add one. For a map, paste it with its headings."
_MAP_TIP = "The first row and column hold the inputs. Hatching marks no value."


class _PartsPage(SheetPage):
    """The current entry's own rows are in a second sheet."""

    def __init__(
        self, author: AuthorSession, sheet: Sheet, title: str, hint: str, parts: type[PointSheet | ItemSheet], tip: str
    ) -> None:
        super().__init__(author, sheet, title, hint)
        self._parts = parts
        self._tip = kit.ElidedLabel(tip, "caption")
        self.parts = SheetView(author, parts(""), f"{parts.noun.title()}s")
        self._title = kit.ElidedLabel(role="section")
        self._beside = kit.row((self.parts, 2), spacing=0)
        delete = kit.tool_button("trash", "Delete the selected rows", self.parts.delete_rows)
        top = kit.row(self._title, (self._tip, 1), delete, margins=(12, 4, 12, 4))
        editor = QWidget()
        editor.setLayout(kit.column(top, kit.divider(), (self._beside, 1), spacing=0))
        self._lower = QStackedWidget()
        self._lower.addWidget(kit.EmptyState("table", f"No {sheet.noun} yet", f"Add a {sheet.noun} above."))
        self._lower.addWidget(editor)
        self.body.addWidget(kit.divider())
        self.body.addWidget(self._lower, 4)
        self.view.moved.connect(self._show_parts)

    @property
    def _row(self) -> SheetRow | None:
        """From the blank row it is the last entry, which may just have been typed."""
        return self.view.current_row or next(reversed(self.view.sheet_model.rows), None)

    def _show_parts(self) -> None:
        name = row.key if (row := self._row) else ""
        self._title.setText(f"{self._parts.noun.title()}s of {self.view.sheet_model.label_of(row) if row else ''}")
        self.parts.set_sheet(self._parts(name))
        self._lower.setCurrentIndex(bool(row))


class TablesPage(_PartsPage):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        super().__init__(author, sheet, title, hint, PointSheet, _POINTS_TIP)
        self.curve, self.contours = TableCurve(author), MapContours()
        self._drawing = QStackedWidget()
        self._drawing.addWidget(self.curve)
        self._drawing.addWidget(self.contours)
        self._beside.addWidget(self._drawing, 3)
        self.body.setStretchFactor(self._lower, 5)

    def _show_parts(self) -> None:
        row = self._row
        table = self.author.study.tables.get(row.key) if row else None
        if row and is_map(row.fields):
            self._title.setText(f"Cells of {self.view.sheet_model.label_of(row)}")
            self._tip.setText(_MAP_TIP)
            self.parts.set_sheet(MapSheet(row.key))
            self._lower.setCurrentIndex(1)
        else:
            super()._show_parts()
            self._tip.setText(_POINTS_TIP)
        self._beside.setStretch(0, 4 if row and is_map(row.fields) else 2)
        if isinstance(table, Map):
            self.contours.show_map(table)
        self.curve.show_table(None if isinstance(table, Map) else table)
        self._drawing.setCurrentWidget(self.contours if isinstance(table, Map) else self.curve)


class CataloguesPage(_PartsPage):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        tip = "Paste with a row of headings, such as density [kg/m^3], to add attributes."
        super().__init__(author, sheet, title, hint, ItemSheet, tip)


class TasksPage(SheetPage):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        super().__init__(author, sheet, title, hint)
        self.board = TaskBoard(author)
        self._derived = kit.Notice("info")
        self._derived.add_button(kit.button("List them", self.board.declare))
        self.body.insertLayout(2, kit.row(self._derived, margins=(8, 4, 8, 0)))
        self.body.insertWidget(3, kit.scrolled(self.board), 5)
        self.body.insertWidget(4, kit.divider())
        self.board.chosen.connect(self._choose)
        self.view.moved.connect(self._show_tasks)

    def _choose(self, task: str) -> None:
        self.view.reveal(EditorPlace("tasks", task))

    def _show_tasks(self) -> None:
        reading, declared = self.author.reading, self.author.document.get("tasks")
        if declared:
            self.board.select(row.key if (row := self.view.current_row) else "")
        derived = "These tasks follow from the formulas, until you edit the graph."
        self._derived.show_message(derived if reading.tasks and not declared else "")
        if reading.plan_faults and not self.remark.text():
            self.remark.show_message(reading.plan_faults[0], "warn")
