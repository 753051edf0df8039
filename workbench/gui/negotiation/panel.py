"""The negotiation panel: the conflicts, the ways out, and the engineer's decision."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from workbench.gui import kit
from workbench.gui.negotiation.conflict_card import ConflictCard
from workbench.gui.negotiation.decision_bar import DecisionBar
from workbench.gui.negotiation.decisions import SuspendedCard
from workbench.gui.negotiation.desk import desk_of
from workbench.gui.negotiation.fields import caption, chooser
from workbench.gui.negotiation.option_cards import ChoiceCard, CustomCard, HandOverCard, OptionCard
from workbench.gui.negotiation.reasons import show_refusal
from workbench.gui.session import Preview, Session, watch_of
from workbench.negotiation.explanations import boundaries_of
from workbench.negotiation.menu import Menu, Outcome
from workbench.negotiation.trial import Trial, try_changes
from workbench.study.changes import Change, Term, describe_term, terms_of
from workbench.study.model import Study

TYPING_PAUSE_MS = 200
MOST_CONFLICTS = 12
ROOMY_HEIGHT = 420
CARDS_AT_ONCE = 2
"""Building and laying out a whole menu in one go would stall the window."""


class NegotiationPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._desk = session, desk_of(session)
        self._shown: tuple[Study, Menu] | None = None
        self._chosen: tuple[tuple[Change, ...], str] | None = None
        """The checked changes of the open card, and the name under which the choice is recorded."""
        self._reached: Outcome | None = None
        self._cards: dict[str, ChoiceCard] = {}
        self._kept: dict[str, ChoiceCard] = {}
        self._unbuilt: Iterator[None] = iter(())
        self._building = QTimer(self, singleShot=True, interval=0)
        self._building.timeout.connect(self._build_more)
        self.conflict_cards: list[ConflictCard] = []
        self.selected: ChoiceCard | None = None

        self.margin = QDoubleSpinBox(prefix="Margin ", suffix=" %", decimals=1, maximum=100)
        self.margin.setAccessibleName("Margin")
        self.margin.setKeyboardTracking(False)
        self.margin.setMaximumWidth(132)
        self.margin.setValue(float(self._desk.margin * 100))
        kit.set_tip(self.margin, "How far each recommended value goes past the smallest one that works.")
        self.ranking = chooser("Rank the options")
        self.ranking.addItem("By cost", "cost")
        self.ranking.addItem("By change", "change")
        self.bar = DecisionBar()
        content = QWidget()
        self._list = kit.column(spacing=6, margins=(12, 0, 12, 8))
        self.suspended = SuspendedCard(session)
        content.setLayout(kit.column(kit.column(self.suspended, margins=(12, 0, 12, 0)), (self._list, 1), spacing=6))
        self.suspended.follow()
        self.scroll_area = kit.scrolled(content)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._title = kit.ElidedLabel(role="section")
        header = kit.row((self._title, 1), self.ranking, self.margin, spacing=6, margins=(12, 6, 12, 6))
        self.setLayout(kit.column(header, (self.scroll_area, 1), self.bar, spacing=0))

        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._try_typed)
        # A wrapped answer reaches its height only after some rounds of layout.
        self.scroll_area.verticalScrollBar().rangeChanged.connect(self._reveal, Qt.ConnectionType.QueuedConnection)
        self.margin.valueChanged.connect(self._change_margin)
        self.ranking.activated.connect(self._change_ranking)
        self.bar.decided.connect(self._decide)
        self._desk.changed.connect(self._show_menu)
        self._desk.offered.connect(self._take_offer)
        session.focus_changed.connect(self._mark_focus)
        session.opened.connect(self._decided)
        self._show_menu()

    @property
    def cards(self) -> dict[str, ChoiceCard]:
        """Every card, by its option's id. Any that were still to come are built now."""
        while self._building.isActive():
            self._build_more()
        return self._cards

    def select(self, identifier: str) -> None:
        """Open a card, and close the one that was open."""
        while identifier and identifier not in self._cards and self._building.isActive():
            self._build_more()
        card = self._cards.get(identifier)
        if card is self.selected:
            return
        if self.selected:
            self.selected.set_open(False)
        self.selected = card
        if card:
            card.set_open(True)
            QTimer.singleShot(20, self, self._reveal)
        self.bar.reason.setPlaceholderText(f"Reason (required){': ' + card.option.title if card else ''}")
        self._order_tabs()
        self._check()

    def focus_options(self) -> None:
        if card := self.selected or next(iter(self.cards.values()), None):
            card.setFocus(Qt.FocusReason.TabFocusReason)
            self.select(card.option.id)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._mark_focus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.selected:
            self.selected.setFocus()
            self.select("")
        else:
            super().keyPressEvent(event)

    def _show_menu(self) -> None:
        study, menu, editable = self._desk.study, self._desk.menu, not self._session.read_only
        self.margin.setVisible(editable and menu is not None)
        self.bar.setVisible(editable and menu is not None)
        self.ranking.setVisible(editable and bool(study and study.cost))
        self._title.setText("Working…" if self._desk.working else _count(menu))
        if self._shown and self._shown[0] is study and self._shown[1] == menu:
            return
        same_study = self._shown is not None and self._shown[0] is study
        selected = self.selected.option.id if self.selected and same_study else ""
        self.select("")
        # What was typed into these two outlives a change of margin or pins.
        for name, card in self._cards.items():
            if not isinstance(card, OptionCard):
                self._list.removeWidget(card)
                card.hide()
                self._kept[name] = card
        while self._kept and not (same_study and menu):
            self._kept.popitem()[1].deleteLater()
        kit.clear(self._list)
        self._building.stop()
        self._cards, self.conflict_cards = {}, []
        self._shown = (study, menu) if study and menu else None
        if study and menu:
            self._add_conflicts(menu)
            self._unbuilt = self._add_options(study, menu)
            self._building.start()
            if same_study:
                self._build_more()
            self.select(selected)
        else:
            self._session.set_focus(())
            self.bar.notice.clear()
            self._list.addWidget(
                kit.EmptyState("scales", "Nothing to negotiate", "Options appear when a run meets a paradox.")
            )

    def _add_conflicts(self, menu: Menu) -> None:
        for number, explanation in enumerate(menu.explanations[:MOST_CONFLICTS], 1):
            card = ConflictCard(explanation, number if menu.explanations[1:] else None)
            card.clicked.connect(partial(self._focus_on, card))
            self.conflict_cards.append(card)
            self._list.addWidget(card)
        if more := len(menu.explanations[MOST_CONFLICTS:]):
            self._list.addWidget(caption(f"{more} more conflicts are recorded with the decision."))
        self._mark_focus()

    def _build_more(self) -> None:
        if len(list(itertools.islice(self._unbuilt, CARDS_AT_ONCE))) == CARDS_AT_ONCE:
            self._building.start()
        else:
            self._building.stop()
        self._order_tabs()

    def _add_options(self, study: Study, menu: Menu) -> Iterator[None]:
        """Pauses after each card."""
        editable = not self._session.read_only
        for term in menu.pinned:
            words = f"{describe_term(study, term)} will not {'be waived' if term.kind == 'waive' else 'move'}"
            release = kit.button("Unpin", partial(self._desk.set_pinned, term, False), "flat")
            release.setEnabled(editable)
            self._list.addLayout(kit.row(kit.Glyph("pin", "lock"), (kit.ElidedLabel(words, "caption"), 1), release))
        self._list.addStretch(1)
        for option in menu.options:
            if option.kind != "hand_over":
                card = OptionCard(study, menu, option, editable)
                card.pinned.connect(self._pin)
                self._add_card(card)
                yield
                continue
            involved = {name for conflict in menu.conflicts for name in conflict.constraints}
            if editable and (terms := terms_of(study, [name for name in study.constraints if name in involved])):
                self._add_card(self._kept.get("custom") or CustomCard(study, terms))
            self._add_card(self._kept.get(option.id) or HandOverCard(study, option, editable))
        for note in menu.notes:
            self._list.insertWidget(self._list.count() - 1, caption(note))

    def _add_card(self, card: ChoiceCard) -> None:
        self._cards[card.option.id] = card
        self._list.insertWidget(self._list.count() - 1, card)
        card.show()
        if not self._kept.pop(card.option.id, None):
            card.clicked.connect(card.setFocus)
            card.clicked.connect(partial(self.select, card.option.id))
            card.hovered.connect(partial(self._hover, card))
            card.edited.connect(self._check)

    def _order_tabs(self) -> None:
        """Tab goes down the cards, and from the open one straight to the reason, past none of the others."""
        stops: list[QWidget] = [self.ranking, self.margin, *self.conflict_cards]
        foot = [self.bar.partial, self.bar.expiry, self.bar.reason, self.bar.temporary, self.bar.accept]
        for card in self._cards.values():
            inside = card.findChildren(QWidget)
            stops += [
                card,
                *(
                    each
                    for each in inside
                    if each.focusPolicy() & Qt.FocusPolicy.TabFocus and each.window() is card.window()
                ),
            ]
            stops += foot if card is self.selected else []
        for first, second in itertools.pairwise(stops + ([] if self.selected else foot)):
            QWidget.setTabOrder(first, second)

    def _reveal(self) -> None:
        """Show all of the open card, or if it is too tall its top, or else its answer to what was typed."""
        if card := self.selected:
            self.scroll_area.ensureVisible(0, card.geometry().bottom(), 0, 6)
            self.scroll_area.ensureVisible(0, card.y(), 0, 2)
            if card.notice.isVisible():
                self.scroll_area.ensureWidgetVisible(card.notice, 0, 6)

    def _take_offer(self, identifier: str) -> None:
        """It opens with the very numbers that the engineer saw when choosing it."""
        self.select(identifier)
        if isinstance(self.selected, OptionCard):
            self.selected.use_smallest()

    def _change_margin(self) -> None:
        self._desk.set_margin(Fraction(f"{self.margin.value():.1f}") / 100)

    def _change_ranking(self) -> None:
        self._desk.set_ranking(self.ranking.currentData())

    def _pin(self, term: Term) -> None:
        self._desk.set_pinned(term, True)

    def _focus_on(self, card: ConflictCard) -> None:
        names, study = card.explanation.conflict.constraints, self._desk.study
        self._session.set_focus(() if self._session.focus == names else names)
        if study and self._session.focus:
            explanation = card.explanation
            self._session.jobs.start(
                "forms", lambda job: job.compute(boundaries_of, study, explanation), card.show_forms, owner=card
            )

    def _mark_focus(self) -> None:
        for card in self.conflict_cards:
            card.set_focused(
                card.explanation.conflict.constraints == self._session.focus, self.height() >= ROOMY_HEIGHT
            )

    def _hover(self, card: ChoiceCard, inside: bool) -> None:
        option = card.option
        if inside and card is not self.selected and option.concessions:
            design = option.recommended.design if option.recommended else None
            self._session.set_preview(Preview(option.recommended_changes, design, option.title))
        else:
            self._preview_choice()

    def _preview_choice(self) -> None:
        if self.selected and self._chosen:
            design = self._reached.design if self._reached else None
            self._session.set_preview(Preview(self._chosen[0], design, self.selected.option.title))
        else:
            self._session.set_preview(None)

    def _check(self) -> None:
        """Work out whether the open card can be accepted. Until that is known, it cannot."""
        self._typing.stop()
        self._session.jobs.cancel("trial", self)
        self._chosen = None
        card = self.selected
        self.bar.set_readiness("hand_over" if isinstance(card, HandOverCard) else "nothing")
        if card is None or isinstance(card, HandOverCard):
            self._preview_choice()
            return
        card.notice.clear()
        card.show_outcome(None)
        option = card.option
        try:
            changes = card.changes()
        except ValueError as error:
            card.notice.show_message(str(error), "fail")
            changes = ()
        if not changes:
            self._preview_choice()
        elif changes == option.recommended_changes:
            self._settle(changes, option.id, option.recommended)
        elif changes == option.smallest_changes:
            self._settle(changes, option.id, option.smallest)
        else:
            card.notice.show_message("Checking…", "neutral")
            self._typing.start()

    def _try_typed(self) -> None:
        if self.selected:
            study, changes = self.selected.study, self.selected.changes()
            self._session.jobs.start(
                "trial",
                lambda job: job.compute(try_changes, study, changes, watch=watch_of(job)),
                self._show_trial,
                owner=self,
            )

    def _show_trial(self, trial: Trial) -> None:
        assert self.selected
        words = f"{trial.sentence} {trial.gap.sentence}" if trial.gap else trial.sentence
        self.selected.notice.show_message(words, "pass" if trial.outcome else "fail" if trial.remaining else "warn")
        self._settle(trial.changes, "custom", trial.outcome)
        QTimer.singleShot(20, self, self._reveal)

    def _settle(self, changes: Sequence[Change], choice: str, reached: Outcome | None) -> None:
        assert self.selected
        self._chosen, self._reached = (tuple(changes), choice), reached
        self.selected.show_outcome(reached)
        self.bar.set_readiness("resolves" if reached else "partial")
        self._preview_choice()

    def _decide(self, reason: str, expires: str) -> None:
        menu, card, is_partial = self._desk.menu, self.selected, self.bar.partial.isChecked()
        if isinstance(card, HandOverCard):
            to = card.recipient.text().strip()
            self._session.command(
                "Recording the hand-over",
                lambda workspace, job: workspace.hand_over(reason=reason, to=to, menu=menu, watch=watch_of(job)),
                self._decided,
                self._refused,
            )
        elif self._chosen:
            changes, choice = self._chosen
            self._session.command(
                "Recording the decision",
                lambda workspace, job: workspace.relax(
                    changes,
                    reason=reason,
                    menu=menu,
                    choice=choice,
                    partial=is_partial,
                    expires=expires,
                    watch=watch_of(job),
                ),
                self._decided,
                self._refused,
            )
        else:
            return
        self.bar.setEnabled(False)

    def _decided(self, _: object = None) -> None:
        self.bar.setEnabled(True)
        self.bar.clear()
        self.select("")

    def _refused(self, error: Exception) -> None:
        self.bar.setEnabled(True)
        show_refusal(self.bar.notice, error)


def _count(menu: Menu | None) -> str:
    if menu is None:
        return ""
    return f"{len(menu.options)} way{'s' * (len(menu.options) != 1)} out"
