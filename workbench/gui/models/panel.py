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
from workbench.gui.models.desk import desk_of
from workbench.gui.negotiation.desk import desk_of as negotiation_of
from workbench.gui.negotiation.reasons import ReasonDialog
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
        self._desk = desk = desk_of(shell)
        self._shown: tuple[object, ...] = ()
        self.run = kit.button("Run", desk.run, "primary", "play", "Let the model propose values for each task.")
        self.pause = kit.button("Pause", desk.pause, icon="pause", tip="Finish the calls under way, and make no more.")
        self.cancel = kit.button("Cancel", desk.cancel, icon="stop", tip="Stop at once. The run can be resumed.")
        self.take_over = kit.button(
            "Take over", desk.take_over, icon="person", tip="Stop, and propose values yourself."
        )
        self.plan = kit.action_button(shell.action("models.plan"))
        self.plan.setText("Plan")
        self.explain = kit.action_button(shell.action("models.explain"))
        self._name = kit.ElidedLabel(role="caption")
        self.budgets = BudgetView()
        self.notice = kit.Notice()
        self.finish = kit.button("Let the solver finish", desk.finish_with_solver)
        self.notice.add_button(self.finish)
        self.renew = kit.tool_button("refresh", "Renew the budgets", desk.renew_budgets)
        self.words = QLineEdit()
        self.words.setAccessibleName("A relaxation in your own words")
        self.words.setPlaceholderText("Relax a term in your own words, such as: allow 4 m/s² of braking")
        self.read = kit.button("Read", self._read, tip="Nothing changes until you confirm it with a reason.")
        controls = kit.row(
            *(self.run, self.plan, self.explain, self.pause, self.cancel, self.take_over),
            (self._name, 1),
            self.renew,
            kit.tool_button("eye", "Preview what is sent", desk.preview),
            kit.tool_button("settings", "Model settings", self._open_settings),
            spacing=6,
        )
        feed = QWidget()
        self._feed = kit.column()
        feed.setLayout(self._feed)
        self._scroll = kit.scrolled(feed)
        foot = kit.row((self.words, 1), self.read)
        self.setLayout(kit.column(controls, self.budgets, self.notice, (self._scroll, 1), foot, margins=12))
        self._tick = QTimer(self, interval=_TICK_MS)
        self._tick.timeout.connect(self._show_budgets)
        self.words.returnPressed.connect(self.read.click)
        desk.changed.connect(self._refresh)
        self._session.busy_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        desk, snapshot = self._desk, self._session.snapshot
        endpoint, idle = desk.settings.endpoint, not self._session.busy and not self._session.read_only
        stopped = snapshot is not None and snapshot.run.outcome in _STOPS and not desk.working
        self._name.setText(endpoint.model if endpoint else "")
        self.run.setText("Resume" if stopped else "Run")
        self.run.setEnabled(idle and snapshot is not None and snapshot.can_step and not desk.pending)
        self.read.setEnabled(idle)
        for control in (self.run, self.plan, self.explain, self.renew):
            control.setVisible(endpoint is not None and not desk.working)
        self.budgets.setVisible(endpoint is not None)
        self.cancel.setVisible(desk.working)
        self.pause.setVisible(desk.running)
        self.take_over.setVisible(desk.running)
        message = snapshot.study.labelled(snapshot.run.message) if snapshot and stopped and not desk.pending else ""
        failed = bool(desk.fault) or (snapshot is not None and snapshot.run.outcome == "failed")
        self.notice.show_message(desk.fault or message, "fail" if failed else "warn")
        self.finish.setVisible(stopped and idle)
        self._show_budgets()
        if desk.working:
            self._tick.start()
        else:
            self._tick.stop()
        self._show_feed(snapshot)

    def _show_budgets(self) -> None:
        self.budgets.set(self._desk.settings.budgets, self._desk.spent)

    def _show_feed(self, snapshot: Snapshot | None) -> None:
        desk = self._desk
        has_menu = snapshot is not None and snapshot.menu is not None
        shown = (
            desk.settings,
            desk.working,
            desk.pending,
            desk.reading,
            desk.proposed_plan,
            desk.commentary,
            has_menu,
            *desk.rulings,
        )
        if shown != self._shown:
            self._shown = shown
            kit.clear(self._feed)
            for widget in self._cards(snapshot) if snapshot else ():
                self._feed.addWidget(widget)
            if self._feed.count():
                self._feed.addStretch()
            else:
                self._feed.addWidget(self._empty_state())
            self._scroll.verticalScrollBar().setValue(0)

    def _cards(self, snapshot: Snapshot) -> Iterator[QWidget]:
        desk = self._desk
        for ruled in desk.pending:
            task = ruled.context.task
            use: cards.Choice = ("Allow", partial(desk.answer, task, True))
            if not ruled.ruling.confirmable:
                use = ("Propose it myself", partial(self._session.propose, ruled.values))
            yield cards.pending_card(snapshot.study, ruled, ("Decline", partial(desk.answer, task, False)), use)
        if reading := desk.reading:
            choices: list[cards.Choice] = [("Dismiss", partial(desk.show_reading, None))]
            if reading.change and reading.ruling.confirmable:
                choices.append(("Confirm…", partial(self._confirm, reading.change)))
            yield cards.reading_card(snapshot.study, reading, *choices)
        if desk.proposed_plan:
            adopt: list[cards.Choice] = [("Adopt", desk.adopt_plan)] * desk.proposed_plan[1].confirmable
            yield cards.plan_card(snapshot.study, *desk.proposed_plan, ("Dismiss", desk.dismiss_plan), *adopt)
        if desk.commentary:
            offers = snapshot.menu is not None and rule_on("option", desk.settings.autonomy).confirmable
            offer: list[cards.Choice] = [("Add to the menu", desk.offer_option)] * offers
            yield cards.commentary_card(snapshot.study, desk.commentary, *offer)
        if earlier := [ruled for ruled in desk.rulings if all(ruled is not waiting for waiting in desk.pending)]:
            yield kit.label("The model's proposals, newest first", "section")
            yield from (cards.ruling_row(snapshot.study, ruled) for ruled in earlier)

    def _empty_state(self) -> QWidget:
        if self._desk.working:
            return kit.EmptyState("clock", "Waiting for the reply", "Cancel stops at once, and loses nothing.")
        if self._desk.settings.endpoint:
            text = "Run lets it propose values. Each must keep to your limits, and only the study's checks judge it."
            return kit.EmptyState("sparkle", "The model has done nothing yet", text)
        text = "A model can propose values, plan tasks and explain conflicts. Nothing is sent until you set one up."
        return kit.EmptyState("sparkle", "No model is set up", text, kit.button("Set up a model…", self._open_settings))

    def _open_settings(self) -> None:
        self._shell.show_settings("models")

    def _read(self) -> None:
        if words := self.words.text().strip():
            self._desk.read_decision(words)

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
