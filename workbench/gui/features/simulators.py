"""Outside tools: their panel, which comes forward when a run stops for one of them."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import Action
from workbench.gui.session import Session
from workbench.gui.shell import Shell


def install(shell: Shell) -> None:
    session = shell.session
    steps_seen = 0

    def panel(session: Session) -> QWidget:
        from workbench.gui.simulators.panel import SimulatorsPanel

        return SimulatorsPanel(shell, session)

    def has_tools(session: Session) -> bool:
        return session.snapshot is not None and bool(session.snapshot.study.simulators)

    def opened() -> None:
        nonlocal steps_seen
        steps_seen = session.snapshot.run.steps if session.snapshot else 0

    def changed() -> None:
        nonlocal steps_seen
        if (snapshot := session.snapshot) is None or snapshot.run.steps == steps_seen:
            return
        steps_seen = snapshot.run.steps
        stopped = snapshot.run.outcome in ("waiting", "failed", "unknown_result")
        named = any(f"simulator {name}" in snapshot.run.message for name in snapshot.study.simulators)
        if stopped and named and shell.mode == "design":
            shell.show_panel("simulators")

    shell.add_panel("simulators", "Simulators", "centre", panel, order=80, available=has_tools)
    shell.add_action(
        Action(
            id="simulators.show",
            text="Simulators",
            run=lambda: shell.show_panel("simulators"),
            menu="Study",
            icon="shield",
            tip="See what the study's outside tools would run, and trust them.",
            enabled=lambda: has_tools(session),
            group=40,
        )
    )
    session.opened.connect(opened)
    session.changed.connect(changed)
