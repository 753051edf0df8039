"""The Model panel: the controls of a model's run, its budgets, and everything that waits at the gate."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.agents.gate import rule_on
from workbench.gui import kit
from workbench.gui.models import cards
from workbench.gui.models.budget_view import BudgetView
from workbench.gui.models.session import model_session_of
from workbench.gui.negotiation.reasons import ReasonDialog
from workbench.gui.negotiation.session import negotiation_of
from workbench.study.changes import Change, describe_change
from workbench.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

_TICK_MS = 250
_STOPS = ("waiting", "cancelled", "exhausted", "failed")


class ModelPanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._session = shell, shell.session
        self._model_session = model_session = model_session_of(shell)
        self._shown: tuple[object, ...] = ()
        self.run = kit.button(
            "Run", model_session.run, "primary", "play", "Let the model propose values for each task."
        )
        self.pause = kit.button(
            "Pause", model_session.pause, icon="pause", tip="Finish the calls under way, and make no more."
        )
        self.cancel = kit.button(
            "Cancel", model_session.cancel, icon="stop", tip="Stop at once. The run can be resumed."
        )
        self.take_over = kit.button(
            "Take over", model_session.take_over, icon="person", tip="Stop, and propose values yourself."
        )
        self.plan = kit.action_button(shell.action("models.plan"))
        self.plan.setText("Plan")
        self.explain = kit.action_button(shell.action("models.explain"))
        self._name = kit.ElidedLabel(role="caption")
        self.budgets = BudgetView()
        self.notice = kit.Notice()
        self.finish = kit.button("Let the solver finish", model_session.finish_with_solver)
        self.notice.add_button(self.finish)
        self.renew = kit.tool_button("refresh", "Renew the budgets", model_session.renew_budgets)
        self.words = QLineEdit()
        self.words.setAccessibleName("A relaxation in your own words")
        self.words.setPlaceholderText("Relax a term in your own words, such as: allow 4 m/s² of braking")
        self.read = kit.button("Read", self._read, tip="Nothing changes until you confirm it with a reason.")
        controls = kit.row(
            *(self.run, self.plan, self.explain, self.pause, self.cancel, self.take_over),
            (self._name, 1),
            self.renew,
            kit.tool_button("eye", "Preview what is sent", model_session.preview),
            kit.tool_button("settings", "Model settings", self._open_settings),
            spacing=6,
        )
        cards_box = QWidget()
        self._card_column = kit.column()
        cards_box.setLayout(self._card_column)
        self._scroll = kit.scrolled(cards_box)
        foot = kit.row((self.words, 1), self.read)
        self.setLayout(kit.column(controls, self.budgets, self.notice, (self._scroll, 1), foot, margins=12))
        self._tick = QTimer(self, interval=_TICK_MS)
        self._tick.timeout.connect(self._show_budgets)
        self.words.returnPressed.connect(self.read.click)
        model_session.changed.connect(self._refresh)
        self._session.busy_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model_session, snapshot = self._model_session, self._session.snapshot
        endpoint, idle = model_session.settings.endpoint, not self._session.busy and not self._session.read_only
        stopped = snapshot is not None and snapshot.run.outcome in _STOPS and not model_session.working
        self._name.setText(endpoint.model if endpoint else "")
        self.run.setText("Resume" if stopped else "Run")
        self.run.setEnabled(idle and snapshot is not None and snapshot.can_step and not model_session.pending)
        self.read.setEnabled(idle)
        for control in (self.run, self.plan, self.explain, self.renew):
            control.setVisible(endpoint is not None and not model_session.working)
        self.budgets.setVisible(endpoint is not None)
        self.cancel.setVisible(model_session.working)
        self.pause.setVisible(model_session.running)
        self.take_over.setVisible(model_session.running)
        message = (
            snapshot.study.labelled(snapshot.run.message) if snapshot and stopped and not model_session.pending else ""
        )
        failed = bool(model_session.fault) or (snapshot is not None and snapshot.run.outcome == "failed")
        self.notice.show_message(model_session.fault or message, "fail" if failed else "warn")
        self.finish.setVisible(stopped and idle)
        self._show_budgets()
        if model_session.working:
            self._tick.start()
        else:
            self._tick.stop()
        self._show_cards(snapshot)

    def _show_budgets(self) -> None:
        self.budgets.set(self._model_session.settings.budgets, self._model_session.spent)

    def _show_cards(self, snapshot: Snapshot | None) -> None:
        model_session = self._model_session
        has_menu = snapshot is not None and snapshot.menu is not None
        shown = (
            model_session.settings,
            model_session.working,
            model_session.pending,
            model_session.reading,
            model_session.proposed_plan,
            model_session.commentary,
            has_menu,
            *model_session.rulings,
        )
        if shown != self._shown:
            self._shown = shown
            kit.clear(self._card_column)
            for widget in self._cards(snapshot) if snapshot else ():
                self._card_column.addWidget(widget)
            if self._card_column.count():
                self._card_column.addStretch()
            else:
                self._card_column.addWidget(self._empty_state())
            self._scroll.verticalScrollBar().setValue(0)

    def _cards(self, snapshot: Snapshot) -> Iterator[QWidget]:
        model_session = self._model_session
        for ruled in model_session.pending:
            task = ruled.context.task
            use: cards.Choice = ("Allow", partial(model_session.answer, task, True))
            if not ruled.ruling.confirmable:
                use = ("Propose it myself", partial(self._session.propose, ruled.values))
            yield cards.pending_card(
                snapshot.study, ruled, ("Decline", partial(model_session.answer, task, False)), use
            )
        if reading := model_session.reading:
            choices: list[cards.Choice] = [("Dismiss", partial(model_session.show_reading, None))]
            if reading.change and reading.ruling.confirmable:
                choices.append(("Confirm…", partial(self._confirm, reading.change)))
            yield cards.reading_card(snapshot.study, reading, *choices)
        if model_session.proposed_plan:
            adopt: list[cards.Choice] = [("Adopt", model_session.adopt_plan)] * model_session.proposed_plan[
                1
            ].confirmable
            yield cards.plan_card(
                snapshot.study, *model_session.proposed_plan, ("Dismiss", model_session.dismiss_plan), *adopt
            )
        if model_session.commentary:
            offers = snapshot.menu is not None and rule_on("option", model_session.settings.autonomy).confirmable
            offer: list[cards.Choice] = [("Add to the menu", model_session.offer_option)] * offers
            yield cards.commentary_card(snapshot.study, model_session.commentary, *offer)
        if earlier := [
            ruled for ruled in model_session.rulings if all(ruled is not waiting for waiting in model_session.pending)
        ]:
            yield kit.label("The model's proposals, newest first", "section")
            yield from (cards.ruling_row(snapshot.study, ruled) for ruled in earlier)

    def _empty_state(self) -> QWidget:
        if self._model_session.working:
            return kit.EmptyState("clock", "Waiting for the reply", "Cancel stops at once, and loses nothing.")
        if self._model_session.settings.endpoint:
            text = "Run lets it propose values. Each must keep to your limits, and only the study's checks judge it."
            return kit.EmptyState("sparkle", "The model has done nothing yet", text)
        text = "A model can propose values, plan tasks and explain conflicts. Nothing is sent until you set one up."
        return kit.EmptyState("sparkle", "No model is set up", text, kit.button("Set up a model…", self._open_settings))

    def _open_settings(self) -> None:
        self._shell.show_settings("models")

    def _read(self) -> None:
        if words := self.words.text().strip():
            self._model_session.read_decision(words)

    def _confirm(self, change: Change) -> None:
        if (snapshot := self._session.snapshot) is not None:
            menu = negotiation_of(self._session).menu
            dialog = ReasonDialog(
                self,
                self._session,
                snapshot.study.labelled(describe_change(snapshot.study, change)),
                "Only this term changes. The solver checks the result before anything is recorded.",
                "Relax",
                lambda workspace, reason, watch: workspace.relax([change], reason=reason, menu=menu, watch=watch),
            )
            dialog.accepted.connect(self.words.clear)
            dialog.open()
