"""Design mode, its own panels, and the actions that drive a run."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import Action
from workbench.gui.design.controls import RunControls
from workbench.gui.design.layouts import QUESTIONS, STEPS
from workbench.gui.session import Session
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.design.view import DesignView


def install(shell: Shell) -> None:
    shell.add_mode("design", "Design", "design", partial(_view, shell), order=10)
    shell.add_panel("tables", "Variables and constraints", "tables", _design_tables, order=10, replay=True)
    shell.add_panel("parameters", "Parameters and formulas", "values", _value_tables, order=20, replay=True)
    shell.add_panel("timeline", "Timeline", "steps", _timeline, order=10, replay=True)
    shell.add_panel("details", "Details", "steps", _inspector, order=15, replay=True)
    _add_run_actions(shell)
    _add_view_actions(shell)


def _add_run_actions(shell: Shell) -> None:
    controls, session = RunControls(shell), shell.session

    def watched(move: Callable[[], None], until_it_ends: bool = False) -> Callable[[], None]:
        def run() -> None:
            if not until_it_ends or shell.settings.get("design.animate", True):
                _page(shell).watch_steps(until_it_ends)
            move()

        return run

    step, go, back = watched(controls.step), watched(controls.run, True), watched(controls.back)
    for id, text, icon, shortcut, run, enabled, tip in (
        ("step", "Step", "step", "F10", step, controls.can_step, "Take one step of the run."),
        ("run", "Run", "play", "F5", go, controls.can_step, "Step until the run ends or needs you."),
        ("stop", "Stop", "stop", "Shift+F5", session.cancel, lambda: session.busy, "Stop. Every step so far is kept."),
        ("back", "Back", "back", "F9", back, controls.can_go_back, "Take back the last step."),
        ("reset", "Reset", "reset", "Ctrl+R", controls.reset, controls.can_reset, "Start again. Decisions stay."),
        ("longer", "Try for longer", "clock", "", controls.try_longer, controls.can_try_longer, "Four times as long."),
        ("lock", "Lock or unlock the variable", "lock", "Ctrl+L", controls.toggle_lock, controls.can_lock, ""),
    ):
        shell.add_action(
            Action(
                id=f"design.{id}",
                text=text,
                run=run,
                menu="Study",
                shortcut=shortcut,
                icon=icon,
                tip=tip,
                enabled=enabled,
                mode="design",
                group=5,
            )
        )


def _page(shell: Shell) -> DesignView:
    from workbench.gui.design.view import DesignView

    page = shell.page("design")
    assert isinstance(page, DesignView)
    return page


def _add_view_actions(shell: Shell) -> None:
    def ask(question: str) -> DesignView:
        _page(shell).ask(question)
        return _page(shell)

    actions: tuple[tuple[str, str, str, Callable[[], object]], ...] = (
        *((f"ask_{each.id}", each.title, f"Alt+{n}", partial(ask, each.id)) for n, each in enumerate(QUESTIONS, 1)),
        ("find", "Find a task", "Ctrl+G", lambda: ask(STEPS).graph.start_search()),
        ("expand", "Enlarge the task graph, or go back", "Ctrl+Shift+G", lambda: ask(STEPS).graph.expand.toggle()),
        ("layout", "Reset the layout", "", lambda: _page(shell).reset_layout()),
    )
    for id, text, shortcut, run in actions:
        shell.add_action(
            Action(id=f"design.{id}", text=text, run=run, menu="View", shortcut=shortcut, mode="design", group=30)
        )


def _view(shell: Shell) -> QWidget:
    from workbench.gui.design.view import DesignView

    return DesignView(shell, shell.session)


def _design_tables(session: Session) -> QWidget:
    from workbench.gui.design.tables import design_tables

    return design_tables(session)


def _value_tables(session: Session) -> QWidget:
    from workbench.gui.design.tables import value_tables

    return value_tables(session)


def _timeline(session: Session) -> QWidget:
    from workbench.gui.design.timeline import Timeline

    return Timeline(session)


def _inspector(session: Session) -> QWidget:
    from workbench.gui.design.inspector import Inspector

    return Inspector(session)
