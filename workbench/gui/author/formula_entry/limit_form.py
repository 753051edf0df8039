"""The form of a constraint: a quantity, a relation and a limit."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from workbench.editing.limit_forms import (
    BETWEEN,
    RELATIONS,
    LimitForm,
    limits_of,
    quantities_of,
    unit_of_quantity,
)
from workbench.formulas.quantity import ONE
from workbench.formulas.templates import Bindings
from workbench.gui import inputs, kit
from workbench.gui.author.formula_entry.offers import WordField
from workbench.gui.author.session import AuthorSession


class LimitFields(QWidget):
    edited = Signal(str)
    """The condition that the fields now state."""
    finished = Signal()

    def __init__(self, author: AuthorSession) -> None:
        super().__init__()
        self._author, self._unit = author, ONE
        self.bindings: Bindings = {}
        """In a family's row: what its indices stand for in one member."""
        self.quantity = inputs.choice("Quantity")
        self.quantity.setEditable(True)
        self.quantity.setMinimumContentsLength(12)
        self.quantity.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.quantity.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.relation = inputs.choice("Relation")
        for relation, words in RELATIONS.items():
            self.relation.addItem(words, relation)
        self.limit = WordField("Limit")
        self.limit.setPlaceholderText("Number or name")
        self.upper = WordField("Upper limit")
        self._and, self._unit_label = kit.label("and"), kit.label(role="muted")
        parts = (self.quantity, 3), self.relation, (self.limit, 2), self._and, (self.upper, 2), self._unit_label
        self.setLayout(kit.row(*parts))
        typed = self.quantity.lineEdit()
        assert typed
        typed.setPlaceholderText("Quantity")
        for field in (typed, self.limit, self.upper):
            field.textEdited.connect(self._edited)
            field.editingFinished.connect(self.finished)
        for box in (self.quantity, self.relation):
            box.activated.connect(self._chosen)

    @property
    def form(self) -> LimitForm:
        texts = self.limit.text().strip(), self.upper.text().strip()
        return LimitForm(self.quantity.currentText().strip(), self.relation.currentData(), *texts)

    def set_form(self, form: LimitForm) -> None:
        self.quantity.clear()
        self.quantity.addItems(quantities_of(self._author.study, self.bindings))
        self.limit.words = self.upper.words = limits_of(self._author.study, self.bindings)
        self.quantity.setCurrentIndex(self.quantity.findText(form.quantity))
        self.quantity.setEditText(form.quantity)
        self.relation.setCurrentIndex(self.relation.findData(form.relation))
        self.limit.setText(form.limit)
        self.upper.setText(form.upper)
        self._arrange()

    def _arrange(self) -> None:
        form = self.form
        self._unit = unit_of_quantity(self._author.reading.named, form.quantity, self.bindings)
        for part in (self._and, self.upper):
            part.setVisible(form.relation == BETWEEN)
        last = form.upper if form.relation == BETWEEN else form.limit
        self._unit_label.setText(self._unit.symbol if not last or (last[-1].isdigit() and " " not in last) else "")

    def _edited(self) -> None:
        self._arrange()
        if self.form.complete:
            self.edited.emit(self.form.condition(self._unit))

    def _chosen(self) -> None:
        self._edited()
        self.finished.emit()
