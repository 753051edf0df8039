"""The form under the table for the selected way out: its values, and the design that they were checked at."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLayout, QLineEdit, QWidget

from workbench.formulas.decimals import show_exact
from workbench.gui import kit
from workbench.gui.negotiation.fields import caption, chooser, text_field
from workbench.negotiation.boundaries import present
from workbench.negotiation.menu import Concession, MenuOption, OptionOutcome
from workbench.negotiation.wording import cost_words, design_words
from workbench.study.changes import Change, Term, describe_term, parse_change, term_unit
from workbench.study.model import Study
from workbench.wording import capitalised, listed

CUSTOM = MenuOption(id="custom", kind="custom", title="Your own values", note="Try any numbers for any of the terms.")


class ChoiceForm(QWidget):
    edited = Signal()

    def __init__(self, study: Study, option: MenuOption) -> None:
        super().__init__()
        self.study, self.option = study, option
        self.setAccessibleName(study.labelled(option.title))
        self.notice, self.result = kit.Notice(), caption()
        self.body = kit.column(spacing=2)
        self.setLayout(kit.column(self.body, self.notice, self.result, spacing=4, margins=(10, 6, 10, 0)))

    def changes(self) -> tuple[Change, ...]:
        """What the form now asks for. Raises ValueError, with a message for the engineer, if that is unreadable."""
        return self.option.recommended_changes

    def show_outcome(self, reached: OptionOutcome | None) -> None:
        words = self.study.labelled(design_words(self.study, reached.design)) if reached else ""
        # A line breaks between values, never between a number and its unit.
        parts = ["Checked at " + words.replace(" ", "\u00a0").replace(",\u00a0", ", ") + "."] if words else []
        parts += [f"Cost: {cost_words(self.study, reached.cost)}."] if reached and self.study.cost else []
        self.result.setText(" ".join(parts))
        self.result.setVisible(bool(parts))


class OptionForm(ChoiceForm):
    pinned = Signal(object)

    def __init__(self, study: Study, option: MenuOption, editable: bool) -> None:
        super().__init__(study, option)
        self.fields: dict[Term, QLineEdit] = {}
        for given in option.concessions if editable else ():
            self.body.addLayout(self._row(given))

    def changes(self) -> tuple[Change, ...]:
        return tuple(map(self._change, self.option.concessions))

    def use_smallest(self) -> None:
        for given in self.option.concessions:
            if given.smallest is not None and given.term in self.fields:
                self.fields[given.term].setText(given.show(given.smallest))

    def _change(self, given: Concession) -> Change:
        if (field := self.fields.get(given.term)) is None:
            return Change(given.term, given.recommended)
        for value in (given.recommended, given.smallest):
            if value is not None and field.text() == given.show(value):
                kit.set_invalid(field, False)
                return Change(given.term, value)
        return _read(self.study, given.term, field)

    def _row(self, given: Concession) -> QLayout:
        label = self.study.labelled(given.label)
        name = kit.ElidedLabel(capitalised(label) if " " in given.label else label)
        name.setFixedWidth(200)
        row = kit.row(name, spacing=4)
        if given.smallest is not None and given.recommended is not None:
            for part in self._value_parts(given, label, given.smallest, given.recommended):
                row.addWidget(part)
        term = Term("parameter", given.term.target) if given.term.kind == "free" else given.term
        words = "Will not be waived" if given.term.kind == "waive" else "Will not move"
        tip = f"Pin {label}, and look for ways out that leave it as it is."
        row.addStretch(1)
        row.addWidget(kit.button(words, partial(self.pinned.emit, term), "flat", "pin", tip))
        return row

    def _value_parts(self, given: Concession, label: str, smallest: Fraction, recommended: Fraction) -> list[QWidget]:
        field = self.fields[given.term] = QLineEdit(given.show(recommended))
        field.setAccessibleName(f"New value of {label}")
        field.setFixedWidth(130)
        kit.set_tip(field, f"The value of {label} to adopt. Type your own to have it checked.")
        field.textChanged.connect(self.edited)
        presets = [
            kit.button(name, partial(field.setText, given.show(value)), "flat", tip=given.show(value))
            for name, value in (("Just enough", smallest), ("With margin", recommended))
            if smallest != recommended
        ]
        return [field, *presets]


class CustomForm(ChoiceForm):
    """Any values for any terms, including those that the menu has no option for."""

    def __init__(self, study: Study, terms: Sequence[Term]) -> None:
        super().__init__(study, CUSTOM)
        self._terms = terms
        self.rows: list[tuple[QComboBox, QLineEdit]] = []
        self._list = kit.column(spacing=4)
        self.body.addLayout(self._list)
        self.add_row()
        if len(terms) > 1:
            self.body.addLayout(kit.row(kit.button("Add a term", self.add_row, "flat", "plus"), kit.STRETCH))

    def add_row(self) -> None:
        taken = {box.currentIndex() for box, _ in self.rows}
        if len(self.rows) >= len(self._terms):
            return
        box, field = chooser("Term to change"), text_field("Custom value")
        box.addItems(list(map(self._label, self._terms)))
        box.setCurrentIndex(next(index for index in range(len(self._terms)) if index not in taken))

        def prompt() -> None:
            term = self._terms[box.currentIndex()]
            field.setPlaceholderText(f"now {show_exact(present(self.study, term), term_unit(self.study, term))}")

        prompt()
        box.currentIndexChanged.connect(prompt)
        box.currentIndexChanged.connect(self.edited)
        field.textChanged.connect(self.edited)
        self.rows.append((box, field))
        self._list.addLayout(kit.row((box, 3), (field, 2), spacing=4))

    def changes(self) -> tuple[Change, ...]:
        typed = [(self._terms[box.currentIndex()], field) for box, field in self.rows if field.text().strip()]
        terms = [term for term, _ in typed]
        if twice := {self._label(term) for term in terms if terms.count(term) > 1}:
            raise ValueError(f"There are two values for {listed(twice)}.")
        for _, field in self.rows:
            kit.set_invalid(field, False)
        return tuple(_read(self.study, term, field) for term, field in typed)

    def _label(self, term: Term) -> str:
        return self.study.labelled(describe_term(self.study, term))


class HandOverForm(ChoiceForm):
    def __init__(self, study: Study, option: MenuOption, editable: bool) -> None:
        super().__init__(study, option)
        self.recipient = text_field("Hand over to", "To whom? (optional)")
        self.body.addWidget(self.recipient)
        self.recipient.setVisible(editable)
        self.result.hide()


def _read(study: Study, term: Term, field: QLineEdit) -> Change:
    try:
        change = parse_change(study, f"{term.key}={field.text()}")
    except ValueError:
        kit.set_invalid(field, True)
        raise
    kit.set_invalid(field, False)
    return change
