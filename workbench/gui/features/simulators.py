"""Outside tools: their panel, which comes forward when a run stops for one, or one changes under a finished run."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import Action
from workbench.gui.session import Session
from workbench.gui.shell import Shell
from workbench.gui.simulators.alerts import SimulatorAlerts


def install(shell: Shell) -> None:
    alerts = SimulatorAlerts(shell)

    def panel(session: Session) -> QWidget:
        from workbench.gui.simulators.panel import SimulatorsPanel

        return SimulatorsPanel(shell, session, alerts)

    def has_tools(session: Session) -> bool:
        return session.snapshot is not None and bool(session.snapshot.study.simulators)

    shell.add_panel("simulators", "Simulators", "own", panel, order=80, available=has_tools, icon="shield")
    shell.add_action(
        Action(
            id="simulators.show",
            text="Simulators",
            run=lambda: shell.show_panel("simulators"),
            menu="Study",
            icon="shield",
            tip="See what the study's outside tools would run, and trust them.",
            enabled=lambda: has_tools(shell.session),
            group=40,
        )
    )
