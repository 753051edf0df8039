"""Negotiation, trade-offs, what-if branches and the list of decisions."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import Action
from workbench.gui.session import Session
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.negotiation.panel import NegotiationPanel
    from workbench.gui.negotiation.whatif import WhatIfPanel


def install(shell: Shell) -> None:
    shell.add_panel("negotiation", "Ways out", "conflict", _negotiation, order=10, replay=True)
    shell.add_panel("trade-off", "Who gives", "explore", _trade_off, order=30, available=_has_menu)
    shell.add_panel("what-if", "What if", "explore", _what_if, order=40)
    shell.add_panel("decisions", "Decisions", "own", _decisions, order=20, replay=True, icon="signature")

    def is_open() -> bool:
        return shell.session.snapshot is not None

    def has_menu() -> bool:
        return _has_menu(shell.session)

    def negotiate() -> None:
        cast("NegotiationPanel", shell.show_panel("negotiation")).focus_options()

    def branch() -> None:
        cast("WhatIfPanel", shell.show_panel("what-if")).add_branch()

    def trade() -> None:
        shell.show_panel("trade-off")

    def list_decisions() -> None:
        shell.show_panel("decisions")

    for name, text, run, icon, enabled, tip in (
        ("options", "Choose a way out", negotiate, "scales", has_menu, "Go to the ways out of the paradox."),
        (
            "trade_off",
            "Who gives how much",
            trade,
            "chart",
            has_menu,
            "Grant one term, and see what the others must give.",
        ),
        ("branch", "New what-if branch", branch, "branch", is_open, "Try other values without deciding anything."),
        ("decisions", "Decisions", list_decisions, "signature", is_open, "List, withdraw or confirm decisions."),
    ):
        action = Action(
            id=f"negotiation.{name}",
            text=text,
            run=run,
            menu="Study",
            icon=icon,
            tip=tip,
            enabled=enabled,
            mode="design",
            group=40,
        )
        shell.add_action(action)


def _has_menu(session: Session) -> bool:
    return session.snapshot is not None and session.snapshot.menu is not None


def _negotiation(session: Session) -> QWidget:
    from workbench.gui.negotiation.panel import NegotiationPanel

    return NegotiationPanel(session)


def _trade_off(session: Session) -> QWidget:
    from workbench.gui.negotiation.tradeoff import TradeOffPanel

    return TradeOffPanel(session)


def _what_if(session: Session) -> QWidget:
    from workbench.gui.negotiation.whatif import WhatIfPanel

    return WhatIfPanel(session)


def _decisions(session: Session) -> QWidget:
    from workbench.gui.negotiation.decisions import DecisionsPanel

    return DecisionsPanel(session)
