"""The negotiation panel: the conflicts, the ways out, and the engineer's decision."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from workbench.gui import kit
from workbench.gui.jobs import Job
from workbench.gui.negotiation.choices import CUSTOM, ChoiceForm, CustomForm, HandOverForm, OptionForm
from workbench.gui.negotiation.conflicts import ConflictView
from workbench.gui.negotiation.decision_bar import DecisionBar
from workbench.gui.negotiation.fields import caption, chooser
from workbench.gui.negotiation.reasons import show_refusal
from workbench.gui.negotiation.session import negotiation_of
from workbench.gui.negotiation.ways_out import WaysOutTable
from workbench.gui.session import Preview, Session, watch_of
from workbench.negotiation.menu import Menu, MenuOption, OptionOutcome
from workbench.negotiation.trial import ChangeTrial, try_changes
from workbench.study.changes import Change, Term, describe_term, terms_of
from workbench.study.model import Study
from workbench.wording import counted

TYPING_PAUSE_MS = 200
_TALLEST_FORM = 170
_EVERYONE = "All owners"


class NegotiationPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._negotiation = session, negotiation_of(session)
        self._shown: tuple[Study, Menu] | None = None
        self._chosen: tuple[tuple[Change, ...], str] | None = None
        """The checked changes of the form, and the name under which the choice is recorded."""
        self._reached: OptionOutcome | None = None
        self._terms: Sequence[Term] = ()
        self.selected: ChoiceForm | None = None

        self.conflicts, self.table, self.bar = ConflictView(session), WaysOutTable(), DecisionBar()
        self.heading, self.notes = kit.ElidedLabel(role="heading"), caption()
        self.margin = QDoubleSpinBox(prefix="Margin ", suffix=" %", decimals=1, maximum=100)
        self.margin.setAccessibleName("Margin")
        self.margin.setKeyboardTracking(False)
        self.margin.setMaximumWidth(132)
        self.margin.setValue(float(self._negotiation.margin * 100))
        kit.set_tip(self.margin, "How far each new value goes past the one that is just enough.")
        self.owner, self.ranking = chooser("Show the ways out of one owner"), chooser("Rank the ways out")
        self.owner.setMinimumContentsLength(11)
        self.ranking.addItem("By cost", "cost")
        self.ranking.addItem("By change", "change")
        self._pins = kit.column(spacing=0, margins=(10, 0, 10, 0))
        self.notes.setContentsMargins(10, 3, 10, 0)
        self._form_area = kit.scrolled(QWidget())
        self._form_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._foot = QWidget()
        self._foot.setLayout(kit.column(kit.divider(), self._form_area, self.bar, spacing=0))
        self._foot.hide()
        header = kit.row((self.heading, 1), self.owner, self.ranking, self.margin, spacing=6, margins=(10, 4, 10, 4))
        parts = (self.conflicts, kit.divider(), header, self._pins, (self.table, 1), self.notes, self._foot)
        self.setLayout(kit.column(*parts, spacing=0))
        self.setFocusProxy(self.table)

        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._try_typed)
        self.margin.valueChanged.connect(self._change_margin)
        self.ranking.activated.connect(self._change_ranking)
        self.owner.activated.connect(self._list_options)
        self.table.picked.connect(self.select)
        self.table.hovered.connect(self._hover)
        self.bar.decided.connect(self._decide)
        self._negotiation.changed.connect(self._show_menu)
        self._negotiation.offered.connect(self._take_offer)
        session.opened.connect(self._decided)
        self._show_menu()

    def select(self, identifier: str) -> None:
        """Show the form of an option, or of none."""
        option = self.table.options.get(identifier)
        if option == (self.selected.option if self.selected else None):
            return
        self.selected = form = self._form_for(option) if option else None
        self.table.highlight(identifier)
        self._form_area.setWidget(form or QWidget())
        self._foot.setVisible(form is not None)
        self.notes.setVisible(form is None and bool(self.notes.text()))
        if form:
            form.setProperty("role", "scrolled")
            form.setAutoFillBackground(False)
            form.installEventFilter(self)
            form.edited.connect(self._check)
            self.bar.reason.setPlaceholderText(f"Reason (required): {form.accessibleName()}")
            self._order_tabs(form)
        self._check()
        self._fit_form()

    def focus_options(self) -> None:
        self.table.setFocus(Qt.FocusReason.TabFocusReason)
        if self.selected is None:
            self.select(next(iter(self.table.options), ""))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.selected:
            self.table.setFocus()
            self.select("")
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self._fit_form()
        return False

    def _fit_form(self) -> None:
        if form := self.selected:
            height = max(form.heightForWidth(self.width()), form.minimumSizeHint().height())
            self._form_area.setFixedHeight(min(height, _TALLEST_FORM))
            QTimer.singleShot(0, self, lambda: self.table.scrollTo(self.table.currentIndex()))

    def _form_for(self, option: MenuOption) -> ChoiceForm:
        assert self._shown
        study, editable = self._shown[0], not self._session.read_only
        if option is CUSTOM:
            return CustomForm(study, self._terms)
        if option.kind == "hand_over":
            return HandOverForm(study, option, editable)
        form = OptionForm(study, option, editable)
        form.pinned.connect(self._pin)
        return form

    def _order_tabs(self, form: ChoiceForm) -> None:
        inside = [each for each in form.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        foot = [self.bar.partial, self.bar.expiry, self.bar.reason, self.bar.temporary, self.bar.accept]
        stops = [self.table, *(each for each in inside if each.window() is self.window()), *foot]
        for first, second in itertools.pairwise(stops):
            QWidget.setTabOrder(first, second)

    def _show_menu(self) -> None:
        study, menu, editable = self._negotiation.study, self._negotiation.menu, not self._session.read_only
        self.margin.setVisible(editable and menu is not None)
        self.bar.setVisible(editable)
        self.ranking.setVisible(editable and bool(study and study.cost))
        self._show_count()
        if self._shown and self._shown[0] is study and self._shown[1] == menu:
            return
        if self._shown is None or self._shown[0] is not study or menu is None:
            self.select("")
        self._shown = (study, menu) if study and menu else None
        kit.clear(self._pins)
        self.notes.setText(" ".join(map(study.labelled, menu.notes)) if study and menu else "")
        self.notes.setVisible(self.selected is None and bool(self.notes.text()))
        if study and menu:
            involved = {name for conflict in menu.conflicts for name in conflict.constraints}
            self._terms = terms_of(study, [name for name in study.constraints if name in involved]) if editable else ()
            for term in menu.pinned:
                self._add_pin(study, term)
        else:
            self._session.set_focus(())
            self.bar.notice.clear()
        self._list_owners(menu or Menu())
        self._list_options()

    def _show_count(self) -> None:
        menu, growing = self._negotiation.menu, self._negotiation.growing
        count = counted(len(menu.options), "way out", "ways out") if menu else "No ways out were recorded yet"
        if menu and self.owner.currentData():
            count = f"{sum(each.id in self.table.options for each in menu.options)} of {count}"
        none_yet = growing and not (menu and any(each.concessions for each in menu.options))
        looking = self._negotiation.working or none_yet or (menu is None and self._session.workspace is not None)
        self.heading.setText("Looking for ways out…" if looking else count + ", so far" * growing)

    def _add_pin(self, study: Study, term: Term) -> None:
        words = f"{describe_term(study, term)} will not {'be waived' if term.kind == 'waive' else 'move'}"
        release = kit.button("Unpin", partial(self._negotiation.set_pinned, term, False), "flat")
        release.setEnabled(not self._session.read_only)
        label = kit.ElidedLabel(study.labelled(words), "caption")
        self._pins.addLayout(kit.row(kit.Glyph("pin", "lock"), label, release, kit.STRETCH))
        QWidget.setTabOrder(self.margin, release)

    def _list_owners(self, menu: Menu) -> None:
        owners = sorted({each.owner for option in menu.options for each in option.concessions if each.owner})
        chosen = self.owner.currentData()
        self.owner.clear()
        self.owner.addItem(_EVERYONE, "")
        for owner in owners:
            self.owner.addItem(owner, owner)
        self.owner.setCurrentIndex(max(0, self.owner.findData(chosen)))
        self.owner.setVisible(len(owners) > 1)

    def _list_options(self) -> None:
        study, menu = self._shown or (Study(), Menu())
        owner = self.owner.currentData()
        options = [each for each in menu.options if not owner or any(owner == own.owner for own in each.concessions)]
        if self._shown and self._terms:
            options.insert(next((n for n, each in enumerate(options) if not each.concessions), len(options)), CUSTOM)
        self.table.show_options(study, menu, options)
        self._show_count()
        # The form stays, with what was typed into it, unless its option has changed.
        identifier = self.selected.option.id if self.selected else ""
        self.select(identifier)
        self.table.highlight(identifier)

    def _take_offer(self, identifier: str) -> None:
        """It opens with the very numbers that the engineer saw when choosing it."""
        self.owner.setCurrentIndex(0)
        self._list_options()
        self.select(identifier)
        if isinstance(self.selected, OptionForm):
            self.selected.use_smallest()

    def _change_margin(self) -> None:
        self._negotiation.set_margin(Fraction(f"{self.margin.value():.1f}") / 100)

    def _change_ranking(self) -> None:
        self._negotiation.set_ranking(self.ranking.currentData())

    def _pin(self, term: Term) -> None:
        self._negotiation.set_pinned(term, True)

    def _hover(self, identifier: str) -> None:
        option = self.table.options.get(identifier)
        if self._shown and option and option.concessions and not (self.selected and self.selected.option == option):
            design = option.recommended.design if option.recommended else None
            self._session.set_preview(
                Preview(option.recommended_changes, design, self._shown[0].labelled(option.title))
            )
        else:
            self._preview_choice()

    def _preview_choice(self) -> None:
        if self.selected and self._chosen:
            design = self._reached.design if self._reached else None
            self._session.set_preview(Preview(self._chosen[0], design, self.selected.accessibleName()))
        else:
            self._session.set_preview(None)

    def _check(self) -> None:
        """Work out whether the open form can be accepted. Until that is known, it cannot."""
        self._typing.stop()
        self._session.jobs.cancel("trial", self)
        self._chosen = None
        form = self.selected
        self.bar.set_readiness("hand_over" if isinstance(form, HandOverForm) else "nothing")
        if form is None or isinstance(form, HandOverForm):
            self._preview_choice()
            return
        form.notice.clear()
        form.show_outcome(None)
        option = form.option
        try:
            changes = form.changes()
        except ValueError as error:
            form.notice.show_message(str(error), "fail")
            changes = ()
        if not changes:
            self._preview_choice()
        elif changes == option.recommended_changes:
            self._settle(changes, option.id, option.recommended)
        elif changes == option.smallest_changes:
            self._settle(changes, option.id, option.smallest)
        else:
            form.notice.show_message("Checking…", "neutral")
            self._typing.start()

    def _try_typed(self) -> None:
        if self.selected:
            study, changes = self.selected.study, self.selected.changes()

            def work(job: Job) -> ChangeTrial:
                return job.compute(try_changes, study, changes, watch=watch_of(job))

            self._session.jobs.start("trial", work, self._show_trial, owner=self)

    def _show_trial(self, trial: ChangeTrial) -> None:
        assert self.selected
        words = f"{trial.sentence} {trial.gap.sentence}" if trial.gap else trial.sentence
        self.selected.notice.show_message(
            self.selected.study.labelled(words), "pass" if trial.outcome else "fail" if trial.remaining else "warn"
        )
        self._settle(trial.changes, "custom", trial.outcome)

    def _settle(self, changes: Sequence[Change], choice: str, reached: OptionOutcome | None) -> None:
        assert self.selected
        self._chosen, self._reached = (tuple(changes), choice), reached
        self.selected.show_outcome(reached)
        self.bar.set_readiness("resolves" if reached else "partial")
        self._preview_choice()

    def _decide(self, reason: str, expires: str) -> None:
        menu, form, is_partial = self._negotiation.menu, self.selected, self.bar.partial.isChecked()
        if isinstance(form, HandOverForm):
            to = form.recipient.text().strip()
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
