"""Sweeps and trade curves."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import Action
from workbench.gui.session import Session
from workbench.gui.shell import Shell


def install(shell: Shell) -> None:
    shell.add_panel("curves", "Curves", "explore", _panel, order=12)
    shell.add_action(
        Action(
            id="curves.show",
            text="Sweeps and trade curves",
            run=lambda: shell.show_panel("curves"),
            menu="View",
            icon="chart",
            tip="See what a parameter does, or what one quantity costs in another.",
            enabled=lambda: shell.session.snapshot is not None,
            mode="design",
            group=30,
        )
    )


def _panel(session: Session) -> QWidget:
    from workbench.gui.curves.panel import CurvesPanel

    return CurvesPanel(session)
