"""Review mode's layout: the scrubber, over the replay, the comparison or the checks, with the notes beside them."""

from __future__ import annotations

from functools import cached_property, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from workbench.gui import kit
from workbench.gui.design.view import DesignView
from workbench.gui.negotiation.panel import NegotiationPanel
from workbench.gui.review.comparison import DecisionComparison
from workbench.gui.review.notes import NotesPanel
from workbench.gui.review.scrubber import Scrubber
from workbench.gui.review.session import ReviewSession
from workbench.gui.review.verification import VerificationPage, standing_of
from workbench.gui.shell import Shell
from workbench.ledger.times import show_time
from workbench.reports.negotiating import choice_words
from workbench.workspace.review.notes import Kind

_TITLES = {"replay": "Replay", "comparison": "Before and after", "checks": "Checks"}


class ReviewView(QWidget):
    def __init__(self, shell: Shell, review_session: ReviewSession) -> None:
        super().__init__()
        self._shell, self.review_session = shell, review_session
        self.replay = DesignView(shell, review_session.session)
        self.checks, self.notes, self.scrubber = (
            VerificationPage(review_session),
            NotesPanel(review_session),
            Scrubber(review_session),
        )
        self.page = "replay"
        hint = "Run the study in Design mode, or open a review bundle or an audit file."
        opener = kit.action_button(shell.action("review.open"))
        self._empty = kit.frame("panel")
        self._empty.setLayout(kit.column(kit.EmptyState("review", "Nothing has been recorded yet", hint, opener)))
        self._stack = QStackedWidget()
        for page in (self._empty, self.replay, self.checks):
            self._stack.addWidget(page)
        self._bar = self._make_bar()
        self.setLayout(kit.column(self._bar, (kit.row((self._stack, 1), self.notes, spacing=6), 1), spacing=6))
        review_session.loaded.connect(self._show_review)
        review_session.moved.connect(self._show_place)
        review_session.notes_changed.connect(self._show_place)
        self._show_review()
        self._show_place()

    @cached_property
    def comparison(self) -> DecisionComparison:
        """Built when first wanted, since its two plots would double the time to enter the mode."""
        comparison = DecisionComparison(self.review_session, self._shell.jobs)
        self._stack.addWidget(comparison)
        return comparison

    def turn_to(self, page: str) -> None:
        self.page = page
        for name, button in self.tabs.items():
            button.setChecked(name == page)
        if page == "checks":
            self._stack.setCurrentWidget(self.checks)
        elif self.review_session.stops:
            self._stack.setCurrentWidget(self.replay if page == "replay" else self.comparison)
        else:
            self._stack.setCurrentWidget(self._empty)

    def write(self, kind: Kind) -> None:
        self.show_notes.setChecked(True)
        self.notes.begin(kind)

    def showEvent(self, event: QShowEvent) -> None:
        self.scrubber.setFocus()

    def _make_bar(self) -> QWidget:
        shell, review_session = self._shell, self.review_session
        self.tabs: dict[str, QPushButton] = {}
        for name, title in _TITLES.items():
            self.tabs[name] = kit.button(title, partial(self.turn_to, name), "segment")
            self.tabs[name].setCheckable(True)
        switch = kit.frame("segments")
        switch.setLayout(kit.row(*self.tabs.values(), spacing=2, margins=2))
        self._name, self.standing = kit.ElidedLabel(role="muted"), kit.Chip()
        self._close = kit.tool_button("close", "Close this recording", shell.action("review.close").trigger)
        self.bookmark = kit.tool_button(
            "bookmark", "Bookmark this moment (Ctrl+B)", review_session.toggle_bookmark, True
        )
        self.show_notes = kit.button("Notes", icon="comment", tip="Show the bookmarks, comments and action items.")
        self.show_notes.setCheckable(True)
        self.show_notes.toggled.connect(self._show_notes)
        buttons = [kit.action_button(shell.action(name)) for name in ("review.report", "review.bundle")]
        buttons.append(kit.action_button(shell.action("review.present"), "primary"))
        for button, text in zip(buttons, ("Report…", "Bundle…", "Present"), strict=True):
            button.setText(f" {text}")
        self.previous = kit.tool_button(
            "chevron-left", "Previous moment", lambda: review_session.go(review_session.place - 1)
        )
        self.next = kit.tool_button("chevron-right", "Next moment", lambda: review_session.go(review_session.place + 1))
        self.position, self.sentence = kit.label(role="muted"), kit.ElidedLabel(role="section")
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.position.setMinimumWidth(205)
        self._transport = QWidget()
        moves = (self.previous, self.next, (self.scrubber, 1), self.bookmark, (self.sentence, 1), self.position)
        self._transport.setLayout(kit.row(*moves, spacing=4))
        top = kit.row(
            kit.row(switch, margins=(0, 0, 8, 0)),
            self.standing,
            self._name,
            self._close,
            kit.STRETCH,
            self.show_notes,
            *buttons,
        )
        bar = kit.frame("panel")
        bar.setLayout(kit.column(top, self._transport, spacing=0, margins=(8, 6, 10, 0)))
        return bar

    def _show_review(self) -> None:
        review_session = self.review_session
        words, tone = standing_of(review_session.review)
        self.standing.set(words, tone, tone)
        title = review_session.session.snapshot.study.title if review_session.session.snapshot else ""
        about = (
            (review_session.review.name, "read-only", title)
            if review_session.foreign
            else (review_session.review.name,)
        )
        self._name.setText(" · ".join(filter(None, about)))
        for widget in (self.standing, self._close, self.tabs["checks"]):
            widget.setVisible(review_session.foreign)
        for widget in (self.tabs["replay"], self.tabs["comparison"], self.show_notes):
            widget.setEnabled(bool(review_session.stops))
        self._transport.setEnabled(bool(review_session.stops))
        self._show_notes()
        self.turn_to(
            "checks"
            if not review_session.review.sound
            else "replay"
            if review_session.foreign or self.page == "checks"
            else self.page
        )
        if self.isVisible():
            self.scrubber.setFocus()

    def _show_notes(self) -> None:
        self.notes.setVisible(self.show_notes.isChecked() and bool(self.review_session.stops))

    def _show_place(self) -> None:
        review_session, stop = self.review_session, self.review_session.stop
        self.show_notes.setText(f" Notes ({len(review_session.notes)})" if review_session.notes else " Notes")
        if stop is None:
            self.position.clear()
            self.sentence.clear()
            return
        self.bookmark.setChecked(review_session.bookmark is not None)
        self.previous.setEnabled(review_session.place > 0)
        self.next.setEnabled(review_session.place < len(review_session.stops) - 1)
        when = show_time(stop.at) if stop.at else "not recorded"
        self.position.setText(f"{review_session.place + 1:,} of {len(review_session.stops):,} · {when}")
        effect = review_session.effect_at(stop) if stop.kind == "options" else None
        self.sentence.setText(" ".join(f"{stop.sentence} {choice_words(effect) if effect else ''}".split()))
        panel = self.replay.panel("negotiation") if effect else self.replay.findChild(NegotiationPanel)
        if isinstance(panel, NegotiationPanel):
            chosen = effect.chosen if effect else None
            panel.table.mark_taken(chosen.id if chosen else "", effect.fate(chosen) if effect and chosen else "")
            panel.select(chosen.id if chosen else "")
