"""Design mode, its own panels, and the actions that drive a run."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import in_menu
from workbench.gui.design.controls import RunControls
from workbench.gui.design.layouts import QUESTIONS, STEPS
from workbench.gui.session import Session
from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.gui.design.view import DesignView


def install(shell: Shell) -> None:
    shell.add_mode("design", "Design", "design", partial(_view, shell), order=10)
    shell.add_panel("tables", "Variables and constraints", "tables", _design_tables, order=10, replay=True)
    shell.add_panel("parameters", "Parameters and formulas", "values", _value_tables, order=20, replay=True)
    shell.add_panel("timeline", "Timeline", "steps", _timeline, order=10, replay=True)
    shell.add_panel("details", "Details", "steps", _inspector, order=15, replay=True)
    RunControls(shell)
    shell.add_actions(ACTIONS)


def _controls(shell: Shell) -> RunControls:
    return cast(RunControls, shell.findChild(RunControls))


def _page(shell: Shell) -> DesignView:
    return cast("DesignView", shell.page("design"))


def _step(shell: Shell) -> None:
    _page(shell).watch_steps(False)
    _controls(shell).step()


def _run(shell: Shell) -> None:
    if shell.settings.get("design.animate", True):
        _page(shell).watch_steps(True)
    _controls(shell).run()


def _back(shell: Shell) -> None:
    _page(shell).watch_steps(False)
    _controls(shell).back()


def _can_step(shell: Shell) -> bool:
    return _controls(shell).can_step()


def _ask(question: str, shell: Shell) -> DesignView:
    _page(shell).ask(question)
    return _page(shell)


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


ACTIONS = (
    *in_menu(
        "Study",
        5,
        ShellAction(
            "design.step",
            "Step",
            _step,
            shortcut="F10",
            icon="step",
            tip="Take one step of the run.",
            enabled=_can_step,
        ),
        ShellAction(
            "design.run",
            "Run",
            _run,
            shortcut="F5",
            icon="play",
            tip="Step until the run ends or needs you.",
            enabled=_can_step,
        ),
        ShellAction(
            "design.stop",
            "Stop",
            lambda shell: shell.session.cancel(),
            shortcut="Shift+F5",
            icon="stop",
            tip="Stop. Every step so far is kept.",
            enabled=lambda shell: shell.session.busy,
        ),
        ShellAction(
            "design.back",
            "Back",
            _back,
            shortcut="F9",
            icon="back",
            tip="Take back the last step.",
            enabled=lambda shell: _controls(shell).can_go_back(),
        ),
        ShellAction(
            "design.reset",
            "Reset",
            lambda shell: _controls(shell).reset(),
            shortcut="Ctrl+R",
            icon="reset",
            tip="Start again. Decisions stay.",
            enabled=lambda shell: _controls(shell).can_reset(),
        ),
        ShellAction(
            "design.longer",
            "Try for longer",
            lambda shell: _controls(shell).try_longer(),
            icon="clock",
            tip="Four times as long.",
            enabled=lambda shell: _controls(shell).can_try_longer(),
        ),
        ShellAction(
            "design.lock",
            "Lock or unlock the variable",
            lambda shell: _controls(shell).toggle_lock(),
            shortcut="Ctrl+L",
            icon="lock",
            enabled=lambda shell: _controls(shell).can_lock(),
        ),
        mode="design",
    ),
    *in_menu(
        "View",
        30,
        *(
            ShellAction(f"design.ask_{each.id}", each.title, partial(_ask, each.id), shortcut=f"Alt+{number}")
            for number, each in enumerate(QUESTIONS, 1)
        ),
        ShellAction(
            "design.find", "Find a task", lambda shell: _ask(STEPS, shell).graph.start_search(), shortcut="Ctrl+G"
        ),
        ShellAction(
            "design.expand",
            "Enlarge the task graph, or go back",
            lambda shell: _ask(STEPS, shell).graph.expand.toggle(),
            shortcut="Ctrl+Shift+G",
        ),
        ShellAction("design.layout", "Reset the layout", lambda shell: _page(shell).reset_layout()),
        mode="design",
    ),
)
