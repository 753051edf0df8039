"""The list of bookmarks, comments and action items, and the form that adds one."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from workbench.gui import kit
from workbench.gui.review.scrubber import NOTE_ICONS
from workbench.gui.review.session import ReviewSession
from workbench.ledger.times import show_time
from workbench.wording import counted
from workbench.workspace.review.notes import KIND_NAMES, Kind, ReviewNote

_WHERE = {
    False: "Notes are kept in the study's audit file.",
    True: "Notes are kept on this computer. To send them, export the bundle or a report.",
}


class NotesPanel(QFrame):
    def __init__(self, review_session: ReviewSession) -> None:
        super().__init__()
        self._review_session = review_session
        self.cards: dict[ReviewNote, kit.Card] = {}
        self.setProperty("role", "panel")
        self.setFixedWidth(276)
        self.kind = QComboBox()
        self.kind.setAccessibleName("Kind of note")
        for kind in ("comment", "action", "bookmark"):
            self.kind.addItem(KIND_NAMES[kind], kind)
        self.text = QPlainTextEdit(placeholderText="About the moment on show", tabChangesFocus=True)
        self.text.setAccessibleName("Note")
        self.text.setFixedHeight(72)
        self.assignee = QLineEdit(placeholderText="Who is to do it")
        self.assignee.setAccessibleName("Who is to do it")
        self.add = kit.button("Add", self.submit, "primary", tip="Add the note (Ctrl+Enter).")
        self.notice, self._where = kit.Notice(), kit.label(role="caption", wrap=True)
        self._title = kit.ElidedLabel(role="section")
        content = QWidget()
        self._list = kit.column(spacing=6, margins=(12, 0, 12, 0))
        content.setLayout(self._list)
        self._scroll = kit.scrolled(content)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        actions = kit.row((self.kind, 1), self.add)
        form = kit.column(self.text, self.assignee, self.notice, actions, self._where, margins=(12, 4, 12, 10))
        title = kit.row(self._title, margins=(12, 10, 12, 2))
        self.setLayout(kit.column(title, (self._scroll, 1), kit.divider(), form, spacing=6, margins=1))
        QShortcut(QKeySequence("Ctrl+Return"), self, self.submit, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.assignee.returnPressed.connect(self.submit)
        self.kind.currentIndexChanged.connect(self._show_kind)
        review_session.notes_changed.connect(self._refresh)
        review_session.moved.connect(self._mark_place)
        self._show_kind()
        self._refresh()

    def begin(self, kind: Kind) -> None:
        self.kind.setCurrentIndex(self.kind.findData(kind))
        self.text.setFocus()

    def submit(self) -> None:
        if self.add.isEnabled() and self._review_session.stop:
            self.add.setEnabled(False)
            text = self.text.toPlainText()
            self._review_session.add_note(
                self.kind.currentData(), text, self.assignee.text(), partial(self._submitted, text)
            )

    def _submitted(self, text: str, refusal: str) -> None:
        self.add.setEnabled(True)
        if refusal:
            self.notice.show_message(refusal)
            return
        self.notice.clear()
        if self.text.toPlainText() == text:
            self.text.clear()
            self.assignee.clear()

    def _show_kind(self) -> None:
        self.assignee.setVisible(self.kind.currentData() == "action")

    def _refresh(self) -> None:
        notes = self._review_session.notes
        waiting = sum(note.kind == "action" and note.state == "open" for note in notes)
        self._title.setText(f"Notes · {counted(waiting, 'open action')}" if waiting else "Notes")
        self._where.setText(_WHERE[self._review_session.foreign])
        kit.clear(self._list)
        self.cards = {note: self._card(note) for note in notes}
        for card in self.cards.values():
            self._list.addWidget(card)
        if notes:
            self._list.addStretch(1)
        else:
            self._list.addWidget(kit.EmptyState("comment", "No notes yet", "Go to a moment, and write about it below."))
        self._mark_place()

    def _card(self, note: ReviewNote) -> kit.Card:
        review_session, card = self._review_session, kit.Card(clickable=True)
        place = review_session.review.recording.places.get(note.anchor)
        title = KIND_NAMES[note.kind] + ("" if place is None else f" at {place + 1}")
        card.setAccessibleName(f"{title}: {note.text}")
        card.body.setContentsMargins(10, 4, 4, 8)
        card.body.setSpacing(2)
        remove = kit.tool_button("trash", "Remove the note", partial(self._remove, note))
        glyph = kit.Glyph(NOTE_ICONS[note.kind], "accent")
        card.body.addLayout(kit.row(glyph, (kit.ElidedLabel(title, "section"), 1), remove, spacing=6))
        words = kit.label(note.text or ("" if place is None else review_session.stops[place].sentence), wrap=True)
        words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        card.body.addWidget(words)
        card.body.addWidget(kit.ElidedLabel(f"{note.by}, {show_time(note.at)}", "caption"))
        if note.kind == "action":
            box = QCheckBox("Done")
            box.setChecked(note.state == "done")
            box.clicked.connect(partial(review_session.set_state, note, "open" if note.state == "done" else "done"))
            who = kit.ElidedLabel(f"For {note.assignee}" if note.assignee else "For nobody yet", "caption")
            card.body.addLayout(kit.row(box, (who, 1)))
        if place is not None:
            card.clicked.connect(partial(review_session.go, place))
        return card

    def _remove(self, note: ReviewNote) -> None:
        remove = partial(self._review_session.set_state, note, "removed")
        if note.text:
            kit.confirm(self, "Remove the note?", "It will no longer be listed or reported.", "Remove", remove, True)
        else:
            remove()

    def _mark_place(self) -> None:
        stop = self._review_session.stop
        for note, card in self.cards.items():
            card.set_selected(stop is not None and note.anchor == stop.anchor)
