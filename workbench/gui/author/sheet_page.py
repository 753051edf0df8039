"""A page of Author mode: a heading, a filter, a sheet and whatever edits the sheet's current row."""

from __future__ import annotations

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.gui import icons, kit
from workbench.gui.author import inputs
from workbench.gui.author.formula_bar import FormulaBar
from workbench.gui.author.session import AuthorSession, Spot
from workbench.gui.author.sheet_model import Note
from workbench.gui.author.sheet_view import SheetView
from workbench.study.editing.document import text_of
from workbench.study.editing.sheets import Sheet


class Page(QWidget):
    def reveal(self, spot: Spot) -> None:
        """Bring an entry into view."""


def heading(title: str, hint: str, *controls: QWidget) -> QWidget:
    top = QWidget()
    first = kit.row(kit.label(title, "heading"), kit.STRETCH, *controls, spacing=6)
    top.setLayout(kit.column(first, kit.label(hint, "muted", wrap=True), spacing=2, margins=(12, 8, 12, 8)))
    return top


class SheetPage(Page):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str, *controls: QWidget) -> None:
        super().__init__()
        self.author, self._section = author, sheet.section
        self.view = SheetView(author, sheet, title)
        self.filter = inputs.line("Filter", "Filter", 170)
        self.filter.setClearButtonEnabled(True)
        icons.bind(
            self.filter.addAction(icons.icon("search"), QLineEdit.ActionPosition.LeadingPosition), "search", "faint"
        )
        self.filter.textChanged.connect(self.view.sheet_model.set_filter)
        self.add = kit.button("Add", self.view.add_row, icon="plus", tip="Or type or paste in the last row.")
        self.delete = kit.tool_button("trash", "Delete the selected rows", self.view.delete_rows)
        self.remark = kit.Notice()
        remark = kit.row(self.remark, margins=(8, 0, 8, 0))
        top = heading(title, hint, self.filter, *controls, self.add, self.delete)
        self.body = kit.column(top, kit.divider(), (self.view, 2), remark, spacing=0, margins=(1, 1, 1, 4))
        self.setLayout(self.body)
        self.setFocusProxy(self.view)
        self.view.moved.connect(self._follow)
        author.started.connect(self.filter.clear)

    def reveal(self, spot: Spot) -> None:
        if not self.view.sheet_model.index_of(spot.name).isValid():
            self.filter.clear()
        self.view.reveal(spot)

    def _follow(self) -> None:
        row = self.view.current_row
        self.delete.setEnabled(row is not None and not row.library)
        self._remark()
        if self.isVisible():
            self.author.select(Spot(self._section, row.key if row else ""))

    def _remark(self) -> None:
        row = self.view.current_row
        if fault := self.view.sheet_model.fault_at(self.view.currentIndex()):
            self.remark.show_message(fault, "fail")
        else:
            review = text_of(row.fields.get("review")) if row else ""
            self.remark.show_message(
                review and f"{review} Once it is right, right-click to mark it as reviewed.", "warn"
            )


class FormulaPage(SheetPage):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        super().__init__(author, sheet, title, hint)
        self.view.advances = False
        self.bar = FormulaBar(author, self.view, sheet.section == "constraints")
        self.body.addWidget(kit.divider())
        self.body.addWidget(self.bar)

    def _remark(self) -> None:
        """The bar shows a fault of the formula itself."""
        fault = self.view.sheet_model.fault_at(self.view.currentIndex())
        row = self.view.current_row
        in_formula = any(
            row and (each.section, each.name, each.cause) == (self._section, row.key, fault) and each.span
            for each in self.author.reading.faults
        )
        self.remark.show_message("" if in_formula else fault)


class ConstraintsPage(FormulaPage):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        super().__init__(author, sheet, title, hint)
        author.changed.connect(self._mark_conflicts)
        author.judged.connect(self._mark_conflicts)
        self._mark_conflicts()

    def _mark_conflicts(self) -> None:
        conflicts = self.author.verdict.conflicts if self.author.verdict else ()
        marks: dict[str, Note] = {}
        for conflict in reversed(conflicts):
            marks |= dict.fromkeys(conflict, Note("fail", f"In a conflict: {', '.join(conflict[:12])}", "scales"))
        self.view.sheet_model.set_marks(marks)
