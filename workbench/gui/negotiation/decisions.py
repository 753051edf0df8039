"""The decisions made so far. A further record withdraws one, or confirms one that is suspended."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from textwrap import shorten

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QPushButton, QStackedLayout, QTableView, QWidget

from workbench.gui import icons, kit, theme
from workbench.gui.negotiation.fields import caption
from workbench.gui.negotiation.reasons import ReasonDialog
from workbench.gui.session import Session
from workbench.ledger.times import show_time
from workbench.workspace.decisions.decision import Decision, Override

_MARKS = {"in force": ("pass", "pass"), "suspended": ("warn", "warn")}


class DecisionsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._decisions: tuple[Decision, ...] = ()
        self._overrides: tuple[Override, ...] = ()
        self._model = QStandardItemModel(self)
        self._model.setHorizontalHeaderLabels(["No.", "Decision", "Standing", "Reason", "By", "When"])
        self.table = kit.table_view("Decisions")
        self.table.setModel(self._model)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.table.setWordWrap(True)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for column in (1, 3):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.withdraw = kit.button(
            "Withdraw…", self._withdraw, icon="undo", tip="End the decision by a further record."
        )
        self.confirm = kit.button("Confirm…", self._confirm, icon="check", tip="Put the suspended decision in force.")
        listed = QWidget()
        buttons = kit.row(kit.STRETCH, self.confirm, self.withdraw, spacing=6, margins=8)
        listed.setLayout(kit.column((self.table, 1), buttons, spacing=0))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(
            kit.EmptyState("signature", "No decisions yet", "When no design exists, accept a way out to make one.")
        )
        self._pages.addWidget(listed)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        session.changed.connect(self._follow)
        theme.on_change(self._fill)
        self._follow()

    def _follow(self) -> None:
        snapshot = self._session.snapshot
        now = (snapshot.decisions, snapshot.overrides) if snapshot else ((), ())
        if now != (self._decisions, self._overrides):
            self._decisions, self._overrides = now
            self._fill()
        self._enable()

    def _fill(self) -> None:
        self._model.setRowCount(0)
        labelled = self._session.snapshot.study.labelled if self._session.snapshot else str
        for decision in self._decisions:
            standings = self._standings(decision)
            until = f" until {show_time(decision.expires)}" if decision.expires and "in force" in standings else ""
            when = show_time(decision.at)
            texts = (
                str(decision.number),
                _summary(self._session, decision),
                ", ".join(standings).capitalize() + until,
                decision.reason,
                decision.by,
                when,
            )
            items = [QStandardItem(" ".join(text.split())) for text in texts]
            for item in items:
                item.setData(kit.tip(decision.told(labelled)), Qt.ItemDataRole.ToolTipRole)
            if mark := next((_MARKS[each] for each in ("suspended", "in force") if each in standings), None):
                items[2].setIcon(icons.icon(*mark))
            self._model.appendRow(items)
        self._pages.setCurrentIndex(bool(self._decisions))
        made = [row for row, each in enumerate(self._decisions) if each.action in ("relax", "hand_over")]
        if wanted := [row for row in made if "suspended" in self._standings(self._decisions[row])] or made:
            self.table.selectRow(wanted[-1])

    def _standings(self, decision: Decision) -> list[str]:
        return list(dict.fromkeys(each.standing for each in self._overrides if each.decision == decision.number))

    def _current(self) -> Decision | None:
        rows = self.table.selectionModel().selectedRows()
        return self._decisions[rows[0].row()] if rows and rows[0].row() < len(self._decisions) else None

    def _enable(self) -> None:
        decision = self._current()
        standings = self._standings(decision) if decision else []
        self.withdraw.setVisible(not self._session.read_only)
        self.confirm.setVisible(not self._session.read_only)
        ended = {each.target for each in self._decisions if each.action in ("withdraw", "expire")}
        self.withdraw.setEnabled(
            bool(decision and decision.action in ("relax", "hand_over") and decision.number not in ended)
        )
        self.confirm.setEnabled("suspended" in standings)

    def _withdraw(self) -> None:
        if decision := self._current():
            _ask_to_withdraw(self, self._session, decision)

    def _confirm(self) -> None:
        if decision := self._current():
            _ask_to_confirm(self, self._session, decision)


class SuspendedCard(kit.Card):
    """The first suspended decision, or the rivals that a merge has left. It is hidden while there is none."""

    def __init__(self, session: Session) -> None:
        super().__init__("warn")
        self._session = session
        self._decision: Decision | None = None
        self._words = caption(role="body")
        self.confirm = kit.button("Confirm…", partial(self._ask, _ask_to_confirm))
        self.withdraw = kit.button("Withdraw…", partial(self._ask, _ask_to_withdraw))
        self.picks: list[QPushButton] = []
        self._picking = kit.column(spacing=6)
        self.body.addWidget(self._words)
        self.body.addLayout(kit.row(self.confirm, self.withdraw, kit.STRETCH))
        self.body.addLayout(self._picking)
        self._rivals: tuple[Decision, ...] = ()
        session.changed.connect(self.follow)

    def follow(self) -> None:
        snapshot = self._session.snapshot
        first = next(iter(snapshot.suspended), None) if snapshot else None
        decisions = snapshot.decisions if snapshot else ()
        self._decision = decisions[first.decision - 1] if first else None
        numbers = sorted({first.decision, *first.rivals}) if first and first.rivals else []
        self._show_rivals(tuple(decisions[number - 1] for number in numbers))
        self.setVisible(self._decision is not None)
        for button in (self.confirm, self.withdraw):
            button.setVisible(not numbers)
        for button in (self.confirm, self.withdraw, *self.picks):
            button.setEnabled(not self._session.read_only)
        if numbers:
            self._words.setText("The same term was changed on two branches. Neither change applies until you pick one.")
        elif decision := self._decision:
            summary = _summary(self._session, decision)
            self._words.setText(f"Decision {decision.number} is suspended, since its term was edited: {summary}.")

    def _show_rivals(self, rivals: tuple[Decision, ...]) -> None:
        if rivals == self._rivals:
            return
        self._rivals = rivals
        for old in self.picks:
            if line := old.parentWidget():
                line.hide()
                line.deleteLater()
        self.picks = []
        for decision in rivals:
            pick = kit.button("Pick…", partial(_ask_to_confirm, self.window(), self._session, decision))
            pick.setAccessibleName(f"Pick decision {decision.number}")
            words = caption(role="body")
            reason = shorten(decision.reason, 120, placeholder="…")
            words.setText(f"{_summary(self._session, decision)}. {decision.by}: “{reason}”")
            line = QWidget()
            line.setLayout(kit.row(pick, (words, 1)))
            self._picking.addWidget(line)
            self.picks.append(pick)

    def _ask(self, ask: Callable[[QWidget, Session, Decision], None]) -> None:
        if self._decision:
            ask(self.window(), self._session, self._decision)


def _ask_to_withdraw(parent: QWidget, session: Session, decision: Decision) -> None:
    ReasonDialog(
        parent,
        session,
        f"Withdraw decision {decision.number}",
        f"{_summary(session, decision)}\n\nThe decision stays in the audit file, and no longer applies.",
        "Withdraw",
        lambda workspace, reason, watch: workspace.withdraw(decision.number, reason=reason, watch=watch),
    ).open()


def _ask_to_confirm(parent: QWidget, session: Session, decision: Decision) -> None:
    suspended = session.snapshot.suspended if session.snapshot else ()
    why = next(
        (
            f"It is suspended, since {each.why_suspended}. Confirming picks this one."
            for each in suspended
            if each.decision == decision.number and each.rivals
        ),
        "Its term was edited since. Confirming lays it over the study as it is now.",
    )
    ReasonDialog(
        parent,
        session,
        f"Confirm decision {decision.number}",
        f"{_summary(session, decision)}\n\n{why}",
        "Confirm",
        lambda workspace, reason, watch: workspace.confirm(decision.number, reason=reason, watch=watch),
    ).open()


def _summary(session: Session, decision: Decision) -> str:
    labelled = session.snapshot.study.labelled if session.snapshot else str
    return {
        "relax": "; ".join(labelled(amendment.description) for amendment in decision.amendments),
        "hand_over": f"Handed over{' to ' + decision.to if decision.to else ''}, with no design",
        "withdraw": f"Withdrew decision {decision.target}",
        "confirm": f"Confirmed decision {decision.target}",
        "expire": f"Decision {decision.target} expired",
    }[decision.action]
