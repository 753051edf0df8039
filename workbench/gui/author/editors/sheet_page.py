"""A page of Author mode: a heading, a filter, a sheet and whatever edits the sheet's current row."""

from __future__ import annotations

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.editing.spreadsheets.sheets import Sheet
from workbench.editing.yaml_text.document import text_of
from workbench.gui import icons, inputs, kit
from workbench.gui.author.editors.formula_bar import FormulaBar
from workbench.gui.author.remedies import RowRemark, make_variable, remedies_for, reviewed, ways_to_settle
from workbench.gui.author.session import AuthorSession, EditorPlace
from workbench.gui.author.sheets.sheet_model import RowIcon
from workbench.gui.author.sheets.sheet_view import SheetView
from workbench.study.errors import Fault
from workbench.wording import listed
from workbench.workspace.drafts.results import results_of


class AuthorPage(QWidget):
    def reveal(self, editor_place: EditorPlace) -> None:
        """Bring an entry into view."""


def heading(title: str, hint: str, *controls: QWidget) -> QWidget:
    top = QWidget()
    first = kit.row(kit.label(title, "heading"), kit.STRETCH, *controls, spacing=6)
    top.setLayout(kit.column(first, kit.label(hint, "muted", wrap=True), spacing=2, margins=(12, 8, 12, 8)))
    return top


class SheetPage(AuthorPage):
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
        self.remark = RowRemark()
        self.about = kit.ElidedLabel(role="muted")
        self.about.setContentsMargins(12, 4, 12, 2)
        top = heading(title, hint, self.filter, *controls, self.add, self.delete)
        self.body = kit.column(
            top, kit.divider(), (self.view, 2), self.about, self.remark, spacing=0, margins=(1, 1, 1, 4)
        )
        self.setLayout(self.body)
        self.setFocusProxy(self.view)
        self.view.moved.connect(self._follow)
        author.started.connect(self.filter.clear)

    @property
    def focused_view(self) -> SheetView:
        """A page may have a second sheet."""
        focus = self.focusWidget() or self
        return next((view for view in self.findChildren(SheetView) if view.isAncestorOf(focus)), self.view)

    def reveal(self, editor_place: EditorPlace) -> None:
        if not any(
            editor_place.name == row.key or editor_place.name in row.members for row in self.view.sheet_model.rows
        ):
            self.filter.clear()
        self.view.reveal(editor_place)

    def _follow(self) -> None:
        row = self.view.current_row
        self.delete.setEnabled(row is not None and not row.library)
        self._show_about()
        self._remark()
        if self.isVisible():
            self.author.select(EditorPlace(self._section, row.key if row else ""))

    def _show_about(self) -> None:
        self.about.setText(
            about := self.view.sheet_model.about(self.view.current_row, "text" * (self._section != "unchecked"))
        )
        self.about.setVisible(bool(about))

    def _remark(self) -> None:
        row, faults = self.view.current_row, self.author.reading.faults
        key = (row.parent or row.key) if row else ""
        cause = self.view.sheet_model.fault_at(self.view.currentIndex())
        fault = next((f for f in faults if (f.section, f.name, f.cause) == (self._section, key, cause)), None)
        words = "" if fault and self._shown_elsewhere(fault) else cause
        if doubt := self.view.sheet_model.doubt_on(row):
            # A doubt about a unit is often what causes the row's fault, and it has the remedy.
            words = f"{words}\n{doubt.text}".strip()
            self.remark.show_message(words, "fail" if cause else "warn", ways_to_settle(self.author, doubt))
        elif cause:
            self.remark.show_message(words, "fail", remedies_for(self.author, fault) if fault else ())
        else:
            review = text_of(row.fields.get("review")) if row else ""
            self.remark.show_message(review, "warn", [reviewed(self.author, self._section, key)])

    def _shown_elsewhere(self, fault: Fault) -> bool:
        return False


class ParametersPage(SheetPage):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        self.vary = kit.button("Make variable", self._vary, tip="Let the design choose the selected parameter.")
        super().__init__(author, sheet, title, hint, self.vary)

    def _follow(self) -> None:
        super()._follow()
        self.vary.setEnabled(self.delete.isEnabled())

    def _vary(self) -> None:
        self.view.finish()
        if row := self.view.current_row:
            make_variable(self.author, row.parent or row.key)


class FormulaPage(SheetPage):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        super().__init__(author, sheet, title, hint)
        self.bar = FormulaBar(author, self.view)
        self.body.addWidget(kit.divider())
        self.body.addWidget(self.bar)
        self._worked_out: tuple[object, object] = (None, None)
        self.bar.field.checked.connect(self._remark)
        for signal in (author.checked, author.design_changed) if sheet.section != "functions" else ():
            signal.connect(self._work_out)

    def showEvent(self, event: QShowEvent) -> None:
        if self._section != "functions":
            self._work_out()

    def _show_about(self) -> None:
        """The bar says it."""
        self.about.hide()

    def _shown_elsewhere(self, fault: Fault) -> bool:
        """The bar shows a fault of the formula itself."""
        field = self.bar.field
        return fault.span is not None and (bool(field.check.error) or field.check.text != field.text())

    def _work_out(self) -> None:
        """Only while the page is on show, and once for each reading and design."""
        study, design, section = self.author.study, self.author.design, self._section
        if self.isVisible() and (study is not self._worked_out[0] or design != self._worked_out[1]):
            self._worked_out = study, design
            show = self.view.sheet_model.set_results
            self.author.jobs.start(
                "results", lambda job: job.compute(results_of, study, design, section), show, owner=self
            )


class ConstraintsPage(FormulaPage):
    def __init__(self, author: AuthorSession, sheet: Sheet, title: str, hint: str) -> None:
        super().__init__(author, sheet, title, hint)
        author.changed.connect(self._mark_conflicts)
        author.judged.connect(self._mark_conflicts)
        self._mark_conflicts()

    def _mark_conflicts(self) -> None:
        conflicts = self.author.verdict.conflicts if self.author.verdict else ()
        marks: dict[str, RowIcon] = {}
        for conflict in reversed(conflicts):
            labels = (self.author.study.label(name, "constraints") for name in conflict)
            marks |= dict.fromkeys(conflict, RowIcon("fail", f"In a conflict: {listed(labels, 12)}", "scales"))
        self.view.sheet_model.set_marks(marks)
