"""The drafted entries under their headings, with the open questions first."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from workbench.gui import kit
from workbench.gui.author.session import AuthorSession
from workbench.gui.describing.entry_card import EntryCard
from workbench.workspace.drafts.describing import KIND_TITLES, DraftReview, ReviewedEntry

_QUESTIONS = "Questions for you"
_CARDS_AT_ONCE = 4
"""Between these the window takes its turn, so that a long draft does not stall it."""


class EntryList(QWidget):
    decided = Signal(str, str)
    corrected = Signal(str)
    pointed = Signal(str)

    def __init__(self, author: AuthorSession) -> None:
        super().__init__()
        self._author, self._locked = author, False
        self.cards: dict[str, EntryCard] = {}
        self._groups: dict[str, str] = {}
        """The heading under which each card stands. An answered question stays where it was asked."""
        self._waiting: list[ReviewedEntry] = []
        titles = (_QUESTIONS, *KIND_TITLES.values())
        self._sections = {title: (QWidget(), kit.column(kit.label(title, "section"), spacing=6)) for title in titles}
        for section, layout in self._sections.values():
            section.setLayout(layout)
        content, sections = QWidget(), (section for section, _ in self._sections.values())
        content.setLayout(kit.column(*sections, kit.STRETCH, spacing=14, margins=(0, 0, 8, 0)))
        self._area = kit.scrolled(content)
        self.setLayout(kit.column(self._area))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._build_some)

    @property
    def typed(self) -> dict[str, str]:
        return {name: card.typed for name, card in self.cards.items() if card.typed}

    def show_review(self, reviewed: DraftReview | None) -> None:
        rows = {row.entry.name: row for row in (reviewed.entries if reviewed else ())}
        for name in [name for name in self.cards if name not in rows]:
            self._drop(self.cards.pop(name))
            del self._groups[name]
        self._waiting = []
        for name, row in rows.items():
            card = self.cards.get(name)
            if card and card.row == replace(row, entry=replace(row.entry, decision=card.row.entry.decision)):
                card.show_decision(row.entry.decision)
            else:
                self._waiting.append(row)
        self._build_some()

    def set_locked(self, locked: bool) -> None:
        self._locked = locked
        for card in self.cards.values():
            card.set_locked(locked)

    def reveal(self, name: str) -> None:
        for each, card in self.cards.items():
            card.set_selected(each == name)
        if name in self.cards:
            self._area.ensureWidgetVisible(self.cards[name], 0, 40)

    def _build_some(self) -> None:
        rows, self._waiting = self._waiting[:_CARDS_AT_ONCE], self._waiting[_CARDS_AT_ONCE:]
        for row in rows:
            self._place(row)
        for section, layout in self._sections.values():
            section.setVisible(layout.count() > 1)
        if self._waiting:
            self._soon.start()

    def _place(self, row: ReviewedEntry) -> None:
        name, card = row.entry.name, EntryCard(self._author, row)
        card.set_locked(self._locked)
        card.decided.connect(partial(self.decided.emit, name))
        card.corrected.connect(partial(self.corrected.emit, name))
        card.hovered.connect(lambda inside: self.pointed.emit(name if inside else ""))
        old, before = self.cards.get(name), self._groups.get(name)
        stays = before == _QUESTIONS and (row.entry.origin == "person" or row.entry.decision == "rejected")
        group = self._groups[name] = _QUESTIONS if row.question or stays else KIND_TITLES[row.entry.kind]
        layout = self._sections[group][1]
        layout.insertWidget(layout.indexOf(old) if old and group == before else -1, card)
        card.show()
        self.cards[name] = card
        if old:
            if old.typed:
                card.resume_typing(old.typed)
            if old.field.hasFocus():
                (card.field if old.typed else card.accept).setFocus()
            self._drop(old)

    def _drop(self, card: EntryCard) -> None:
        for _, layout in self._sections.values():
            layout.removeWidget(card)
        card.hide()
        card.deleteLater()
