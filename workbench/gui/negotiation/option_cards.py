"""The cards that the engineer chooses among. A card opens when it is selected."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLayout, QLineEdit, QSizePolicy, QVBoxLayout, QWidget

from workbench.formulas.decimals import show, show_exact
from workbench.gui import kit
from workbench.gui.negotiation.fields import caption, chooser, text_field
from workbench.gui.theme import Tone
from workbench.negotiation.boundaries import present
from workbench.negotiation.menu import Concession, Menu, Option, Outcome
from workbench.negotiation.wording import change_words, clears_words, cost_words, design_words
from workbench.study.changes import Change, Term, describe_term, parse_change, term_unit
from workbench.study.model import Study
from workbench.wording import listed

CUSTOM = Option(id="custom", kind="custom", title="Custom values")


class ChoiceCard(kit.Card):
    edited = Signal()

    def __init__(self, study: Study, option: Option) -> None:
        super().__init__(clickable=True)
        self.study, self.option = study, option
        self.setAccessibleName(option.title)
        self.body.setContentsMargins(12, 6, 8, 8)
        self.body.setSpacing(2)
        owners = [each.owner for each in option.concessions]
        owner = kit.ElidedLabel("" if owners[1:] else "".join(owners), "caption")
        owner.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.heading = kit.row(kit.ElidedLabel(option.title, "heading"), (owner, 1), spacing=4)
        self.body.addLayout(self.heading)
        self.notice = kit.Notice()
        self._result = caption()
        self._folds: list[QWidget] = []

    def set_open(self, opened: bool) -> None:
        self.set_selected(opened)
        if opened and not self._folds:
            details = self.fold(self.body)
            self.fill(details)
            details.addWidget(self.notice)
            details.addWidget(self._result)
        for fold in self._folds:
            fold.setVisible(opened)

    def fold(self, place: QVBoxLayout) -> QVBoxLayout:
        """Add a part that shows only while the card is open."""
        fold, content = QWidget(), kit.column(spacing=4, margins=(0, 2, 4, 2))
        fold.setLayout(content)
        fold.setCursor(Qt.CursorShape.ArrowCursor)
        place.addWidget(fold)
        self._folds.append(fold)
        return content

    def fill(self, details: QVBoxLayout) -> None:
        """Add what the open card shows. It is built when first opened, since a menu has dozens of cards."""

    def changes(self) -> tuple[Change, ...]:
        """What the card now asks for. Raises ValueError, with a message for the engineer, if that is unreadable."""
        return self.option.recommended_changes

    def show_outcome(self, reached: Outcome | None) -> None:
        words = design_words(self.study, reached.design) if reached else ""
        # A line breaks between values, never between a number and its unit.
        lines = ["Verified design: " + words.replace(" ", "\u00a0").replace(",\u00a0", ", ")] if words else []
        lines += [f"Cost: {cost_words(self.study, reached.cost)}"] if reached and self.study.cost else []
        self._result.setText("\n".join(lines))
        self._result.setVisible(bool(lines))


class OptionCard(ChoiceCard):
    pinned = Signal(object)

    def __init__(self, study: Study, menu: Menu, option: Option, editable: bool) -> None:
        super().__init__(study, option)
        self._editable = editable
        self.fields: dict[Term, QLineEdit] = {}
        if option.relative_change is not None:
            share = show(100 * option.relative_change, digits=2 if option.relative_change < 0.1 else 3)
            self.heading.addWidget(_chip(f"Δ {share} %", "The smallest change, as a share of the present value"))
        several = len(option.concessions) > 1
        self._parts: dict[Term, QVBoxLayout] = {}
        for given in option.concessions:
            part = self._parts[given.term] = kit.column(spacing=0)
            self.body.addLayout(part)
            title = self.heading
            if several:
                title = kit.row((kit.ElidedLabel(" · ".join(filter(None, (given.label, given.owner))), "section"), 1))
                part.addLayout(title)
            if editable:
                title.addWidget(self._pin_button(given))
            if line := change_words(given):
                part.addWidget(caption(line))
        chips = []
        if len(menu.explanations) > 1 or not option.resolves:
            tone: Tone = "pass" if option.resolves else "warn"
            chips.append(kit.Chip(clears_words(menu, option), tone, tone))
        if study.cost and option.recommended:
            chips.append(_chip(f"Cost {cost_words(study, option.recommended.cost)}", "At the recommended values"))
        if chips:
            self.body.addLayout(kit.row(*chips, kit.STRETCH, spacing=4))

    def fill(self, details: QVBoxLayout) -> None:
        for given in self.option.concessions:
            own = self.fold(self._parts[given.term])
            if self._editable and given.smallest is not None and given.recommended is not None:
                own.addLayout(self._value_row(given, given.smallest, given.recommended))
            if given.consequence:
                own.addWidget(caption(f"Consequence: {given.consequence}"))
        if self.option.note:
            details.addWidget(caption(self.option.note))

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

    def _pin_button(self, given: Concession) -> QWidget:
        words = f"{given.label} will not {'be waived' if given.term.kind == 'waive' else 'move'}"
        term = Term("parameter", given.term.target) if given.term.kind == "free" else given.term
        button = kit.tool_button("pin", f"Pin: {words}", partial(self.pinned.emit, term))
        button.setFixedSize(24, 24)
        return button

    def _value_row(self, given: Concession, smallest: Fraction, recommended: Fraction) -> QLayout:
        field = self.fields[given.term] = QLineEdit(given.show(recommended))
        field.setAccessibleName(f"New value of {given.label}")
        kit.set_tip(field, f"The value of {given.label} to adopt. Type your own to have it checked.")
        field.textChanged.connect(self.edited)
        presets = [
            kit.button(name, partial(field.setText, given.show(value)), "flat", tip=given.show(value))
            for name, value in (("Smallest", smallest), ("Recommended", recommended))
            if smallest != recommended
        ]
        return kit.row((field, 1), *presets, spacing=0)


class CustomCard(ChoiceCard):
    """Any values for any terms, including those that the menu has no option for."""

    def __init__(self, study: Study, terms: Sequence[Term]) -> None:
        super().__init__(study, CUSTOM)
        self._terms = terms
        self.rows: list[tuple[QComboBox, QLineEdit]] = []
        self._list = kit.column(spacing=4)
        self.body.addWidget(caption("Try your own numbers for any of the terms."))

    def fill(self, details: QVBoxLayout) -> None:
        details.addLayout(self._list)
        self.add_row()
        if len(self._terms) > 1:
            details.addLayout(kit.row(kit.button("Add a term", self.add_row, "flat", "plus"), kit.STRETCH))

    def add_row(self) -> None:
        taken = {box.currentIndex() for box, _ in self.rows}
        if len(self.rows) >= len(self._terms):
            return
        box, field = chooser("Term to change"), text_field("Custom value")
        box.addItems([describe_term(self.study, term) for term in self._terms])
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
        if twice := tuple({describe_term(self.study, term) for term in terms if terms.count(term) > 1}):
            raise ValueError(f"There are two values for {listed(twice)}.")
        for _, field in self.rows:
            kit.set_invalid(field, False)
        return tuple(_read(self.study, term, field) for term, field in typed)


class HandOverCard(ChoiceCard):
    def __init__(self, study: Study, option: Option, editable: bool) -> None:
        super().__init__(study, option)
        self.recipient = text_field("Hand over to", "To whom? (optional)")
        self._editable = editable
        self.body.addWidget(caption(option.note))

    def fill(self, details: QVBoxLayout) -> None:
        details.addWidget(self.recipient)
        self.recipient.setVisible(self._editable)


def _chip(text: str, meaning: str) -> kit.Chip:
    chip = kit.Chip(text)
    kit.set_tip(chip, meaning)
    return chip


def _read(study: Study, term: Term, field: QLineEdit) -> Change:
    try:
        change = parse_change(study, f"{term.key}={field.text()}")
    except ValueError:
        kit.set_invalid(field, True)
        raise
    kit.set_invalid(field, False)
    return change
