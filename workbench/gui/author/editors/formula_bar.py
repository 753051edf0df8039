"""The editor under a sheet for the current row's formula."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from workbench.editing.entries import names_beside, plain_name, unused
from workbench.editing.limit_forms import LimitForm, form_of
from workbench.editing.spreadsheets.member_cells import BAR
from workbench.formulas.parser import is_name
from workbench.gui import kit
from workbench.gui.author.formula_entry.formula_field import FormulaField
from workbench.gui.author.formula_entry.formula_preview import FormulaPreview
from workbench.gui.author.formula_entry.limit_form import LimitFields
from workbench.gui.author.session import AuthorSession
from workbench.gui.author.sheets.sheet_view import SheetView
from workbench.workspace.drafts.formulas import FormulaOwner, bindings_of

_COLUMN = 1
_FIELDS = {
    "derived": ("Formula", "force / area"),
    "constraints": ("Condition", "stress <= 250 [MPa]"),
    "unknowns": ("Equation", "mass == payload + 0.6 * mass"),
    "functions": ("Formula", "pi * d^2 / 4"),
}


class FormulaBar(QWidget):
    def __init__(self, author: AuthorSession, view: SheetView) -> None:
        super().__init__()
        section = view.sheet_model.sheet.section
        title, example = _FIELDS[section]
        self._author, self._view = author, view
        self._key: str | None = None
        """Of the row on show; None for the blank one."""
        self._written: str | None = None
        self._prefers_form = False
        self.field = FormulaField(author, title, FormulaOwner(section))
        self._example = f"For example, {example}"
        self.form = LimitFields(author)
        self.preview = FormulaPreview(author, title="Solved" if section == "unknowns" else "Value")
        self._title, self._words = kit.label(role="section"), kit.ElidedLabel(role="muted")
        self._inputs = QStackedWidget()
        self._inputs.addWidget(self.field)
        self._inputs.addWidget(self.form)
        self._inputs.setFixedHeight(self.field.sizeHint().height() + 4)
        self.as_formula = kit.button("Formula", lambda: self._prefer(False), "segment")
        self.as_form = kit.button("Form", lambda: self._prefer(True), "segment", tip="A quantity and its limit.")
        group, switch = QButtonGroup(self), kit.frame("segments")
        for button in (self.as_formula, self.as_form):
            button.setCheckable(True)
            group.addButton(button)
        switch.setLayout(kit.row(self.as_formula, self.as_form, spacing=2, margins=2))
        heading = kit.row(self._title, (self._words, 1), switch)
        self.setLayout(kit.column(heading, self._inputs, self.preview, spacing=4, margins=(12, 6, 12, 8)))
        switch.setVisible(section == "constraints")
        self.field.checked.connect(self.preview.show_check)
        self.field.finished.connect(self.finish)
        self.form.edited.connect(self.field.setText)
        self.form.finished.connect(self.finish)
        view.moved.connect(self._follow)
        view.typing.connect(self._mirror)
        author.finishing.connect(self.finish)
        author.started.connect(self._forget)

    def finish(self) -> None:
        """Put what was typed into the row that it was typed for."""
        model, text = self._view.sheet_model, self.field.text().strip()
        if self._written is None or text == self._written:
            return
        row = len(model.rows) if self._key is None else model.index_of(self._key).row()
        self._written = text
        cells = {(row, _COLUMN): text}
        if self._key is None and self.as_form.isChecked() and (form := form_of(self._author.study, text)):
            taken = {*names_beside(self._author.document, "constraints"), *self._author.study.constraints}
            cells[row, 0] = unused(f"{name}_limit", taken) if is_name(name := plain_name(form.quantity)) else ""
        if row >= 0:
            model.write(f"{'Edit' if self._key else 'Add'} {model.sheet.noun}", cells)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._forget()
            self._view.setFocus()
        else:
            super().keyPressEvent(event)

    def _typing_in_cell(self) -> bool:
        return isinstance(self._view.indexWidget(self._view.currentIndex()), FormulaField)

    def _mirror(self, cell: FormulaField) -> None:
        self._written = None
        cell.textChanged.connect(self.field.setText)

    def _forget(self) -> None:
        self._written = None
        self._follow()

    def _follow(self) -> None:
        model, row = self._view.sheet_model, self._view.current_row
        if not model.columns or self._typing_in_cell():
            return
        key, text = (
            (row.key, model.text_at(model.index(self._view.currentIndex().row(), _COLUMN))) if row else (None, "")
        )
        several = bool(row and row.members) and BAR in text
        text = "" if several else text
        self.field.setPlaceholderText("Each member has its own. Unfold the row." if several else self._example)
        self.field.subject = model.subject_of(row)
        self.form.bindings = bindings_of(self.field.subject, self._author.families)
        self._title.setText((model.label_of(row) if row else f"New {model.sheet.noun}")[:40])
        self._words.setText(model.about(row, "text", "owner"))
        self._inputs.setEnabled(not (row and row.library) and not several)
        if (key, text) != (self._key, self._written):
            self._key, self._written = key, text
            if text != self.field.text():
                self.field.setText(text)
                self.field.setCursorPosition(0)
            self._show_inputs()
        elif self._inputs.currentWidget() is self.form and not self.form.isAncestorOf(
            self.window().focusWidget() or self
        ):
            self._show_inputs()
        self.field.check_now()

    def _prefer(self, form: bool) -> None:
        self.finish()
        self._prefers_form = form
        self._show_inputs()
        (self.form.quantity if self.as_form.isChecked() else self.field).setFocus()

    def _show_inputs(self) -> None:
        form = form_of(self._author.study, self.field.text()) if self._prefers_form else LimitForm()
        shown = self._prefers_form and form is not None
        kit.set_tip(self.as_form, "A quantity and its limit." if form else "This condition is more than one limit.")
        (self.as_form if shown else self.as_formula).setChecked(True)
        self._inputs.setCurrentWidget(self.form if shown else self.field)
        if shown and form:
            self.form.set_form(form)
