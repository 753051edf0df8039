"""Sweeps and trade curves."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from workbench.gui.session import Session
from workbench.gui.shell import Shell, ShellAction


def install(shell: Shell) -> None:
    shell.add_panel("curves", "Curves", "explore", _panel, order=12)
    shell.add_actions(ACTIONS)


def _panel(session: Session) -> QWidget:
    from workbench.gui.curves.panel import CurvesPanel

    return CurvesPanel(session)


ACTIONS = (
    ShellAction(
        "curves.show",
        "Sweeps and trade curves",
        lambda shell: shell.show_panel("curves"),
        menu="View",
        icon="chart",
        tip="See what a parameter does, or what one quantity costs in another.",
        enabled=Shell.has_study,
        mode="design",
        group=30,
    ),
)
