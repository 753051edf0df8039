"""Negotiation, trade-offs, what-if branches and the list of decisions."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import in_menu
from workbench.gui.session import Session
from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.gui.negotiation.panel import NegotiationPanel
    from workbench.gui.negotiation.whatif import WhatIfPanel


def install(shell: Shell) -> None:
    shell.add_panel("negotiation", "Ways out", "conflict", _negotiation, order=10, replay=True)
    shell.add_panel("trade-off", "Who gives", "explore", _trade_off, order=30, available=_has_menu)
    shell.add_panel("what-if", "What if", "explore", _what_if, order=40)
    shell.add_panel("decisions", "Decisions", "own", _decisions, order=20, replay=True, icon="signature")
    shell.add_actions(ACTIONS)


def _choose(shell: Shell) -> None:
    cast("NegotiationPanel", shell.show_panel("negotiation")).focus_options()


def _branch(shell: Shell) -> None:
    cast("WhatIfPanel", shell.show_panel("what-if")).add_branch()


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


ACTIONS = in_menu(
    "Study",
    40,
    ShellAction(
        "negotiation.options",
        "Choose a way out",
        _choose,
        icon="scales",
        tip="Go to the ways out of the paradox.",
        enabled=lambda shell: _has_menu(shell.session),
    ),
    ShellAction(
        "negotiation.trade_off",
        "Who gives how much",
        lambda shell: shell.show_panel("trade-off"),
        icon="chart",
        tip="Grant one term, and see what the others must give.",
        enabled=lambda shell: _has_menu(shell.session),
    ),
    ShellAction(
        "negotiation.branch",
        "New what-if branch",
        _branch,
        icon="branch",
        tip="Try other values without deciding anything.",
        enabled=Shell.has_study,
    ),
    ShellAction(
        "negotiation.decisions",
        "Decisions",
        lambda shell: shell.show_panel("decisions"),
        icon="signature",
        tip="List, withdraw or confirm decisions.",
        enabled=Shell.has_study,
    ),
    mode="design",
)
