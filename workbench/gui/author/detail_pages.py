"""Pages whose sheet has a second editor below it: tables, catalogues and tasks."""

from __future__ import annotations

from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.gui import kit
from workbench.gui.author.session import AuthorSession, Spot
from workbench.gui.author.sheet_page import SheetPage
from workbench.gui.author.sheet_view import SheetView
from workbench.gui.author.table_curve import TableCurve
from workbench.gui.author.task_board import TaskBoard
from workbench.study.editing.data_sheets import ItemSheet, PointSheet
from workbench.study.editing.sheets import Sheet


class _PartsPage(SheetPage):
    """The current entry's own rows are in a second sheet."""

    def __init__(
        self, author: AuthorSession, sheet: Sheet, title: str, hint: str, parts: type[PointSheet | ItemSheet], tip: str
    ) -> None:
        super().__init__(author, sheet, title, hint)
        self._parts, self.view.advances = parts, False
        self.parts = SheetView(author, parts(""), f"{parts.noun.title()}s")
        self._title = kit.ElidedLabel(role="section")
        self._beside = kit.row((self.parts, 2), spacing=0)
        delete = kit.tool_button("trash", f"Delete the selected {parts.noun}s", self.parts.delete_rows)
        top = kit.row(self._title, (kit.ElidedLabel(tip, "caption"), 1), delete, margins=(12, 4, 12, 4))
        editor = QWidget()
        editor.setLayout(kit.column(top, kit.divider(), (self._beside, 1), spacing=0))
        self._lower = QStackedWidget()
        self._lower.addWidget(kit.EmptyState("table", f"No {sheet.noun} is selected", f"Add a {sheet.noun} above."))
        self._lower.addWidget(editor)
        self.body.addWidget(kit.divider())
        self.body.addWidget(self._lower, 4)
        self.view.moved.connect(self._show_parts)

    def _show_parts(self) -> None:
        name = row.key if (row := self.view.current_row) else ""
        self._title.setText(f"{self._parts.noun.title()}s of {name}")
        self.parts.set_sheet(self._parts(name))
        self._lower.setCurrentIndex(bool(row))


class TablesPage(_PartsPage):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        super().__init__(author, sheet, title, hint, PointSheet, "Drag a point, or double-click to add one.")
        self.curve = TableCurve(author)
        self._beside.addWidget(self.curve, 3)
        self.view.moved.connect(self._show_curve)

    def _show_curve(self) -> None:
        row = self.view.current_row
        self.curve.show_table(self.author.study.tables.get(row.key) if row else None)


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
        self.view.reveal(Spot("tasks", task))

    def _show_tasks(self) -> None:
        reading, declared = self.author.reading, self.author.document.get("tasks")
        if declared:
            self.board.select(row.key if (row := self.view.current_row) else "")
        derived = "These tasks follow from the formulas, until you edit the graph."
        self._derived.show_message(derived if reading.tasks and not declared else "")
        if reading.plan_faults and not self.remark.text():
            self.remark.show_message(reading.plan_faults[0], "warn")
