"""Outside tools: their panel, which comes forward when a run stops for one, or one changes under a finished run."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.gui.session import Session
from workbench.gui.shell import Shell, ShellAction
from workbench.gui.simulators.alerts import SimulatorAlerts


def install(shell: Shell) -> None:
    panel = partial(_panel, shell, SimulatorAlerts(shell))
    shell.add_panel("simulators", "Simulators", "own", panel, order=80, available=_has_tools, icon="shield")
    shell.add_actions(ACTIONS)


def _panel(shell: Shell, alerts: SimulatorAlerts, session: Session) -> QWidget:
    from workbench.gui.simulators.panel import SimulatorsPanel

    return SimulatorsPanel(shell, session, alerts)


def _has_tools(session: Session) -> bool:
    return session.snapshot is not None and bool(session.snapshot.study.simulators)


ACTIONS = (
    ShellAction(
        "simulators.show",
        "Simulators",
        lambda shell: shell.show_panel("simulators"),
        menu="Study",
        icon="shield",
        tip="See what the study's outside tools would run, and trust them.",
        enabled=lambda shell: _has_tools(shell.session),
        group=40,
    ),
)
