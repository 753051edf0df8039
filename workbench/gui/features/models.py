"""Language models: their settings, their panel, and the specification compiler."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import in_menu
from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.gui.models.compiler_dialog import CompilerDialog
    from workbench.gui.models.session import ModelSession


_SPECIFICATIONS = (".md", ".markdown", ".txt", ".docx", ".pdf")


def install(shell: Shell) -> None:
    shell.add_panel("model", "Model", "own", lambda session: _panel(shell), order=70, icon="sparkle")
    shell.add_settings_page("models", "Models", partial(_settings_page, shell))
    shell.add_actions(ACTIONS)
    shell.add_start_action("models.compile", "From Word, PDF or pasted text")
    shell.add_opener(_SPECIFICATIONS, "Specifications", lambda path: _compiler(shell).load(path))


def _panel(shell: Shell) -> QWidget:
    from workbench.gui.models.panel import ModelPanel

    return ModelPanel(shell)


def _settings_page(shell: Shell) -> QWidget:
    from workbench.gui.models.settings_page import ModelSettingsPage

    return ModelSettingsPage(shell)


def _model(shell: Shell) -> ModelSession:
    """With its panel brought forward."""
    from workbench.gui.models.session import model_session_of

    shell.show_panel("model")
    return model_session_of(shell)


def _compiler(shell: Shell) -> CompilerDialog:
    from workbench.gui.models.compiler_dialog import open_compiler

    return open_compiler(shell)


def _is_idle(shell: Shell) -> bool:
    return shell.has_study() and not shell.session.busy and not shell.session.read_only


def _can_run(shell: Shell) -> bool:
    return _is_idle(shell) and shell.session.snapshot is not None and shell.session.snapshot.can_step


ACTIONS = (
    ShellAction(
        "models.compile",
        "Compile requirements…",
        _compiler,
        menu="Models",
        icon="formula",
        tip="Turn prose into draft constraints.",
        group=10,
    ),
    *in_menu(
        "Models",
        20,
        ShellAction(
            "models.run",
            "Run with the model",
            lambda shell: _model(shell).run(),
            icon="play",
            tip="Let the model propose values.",
            enabled=_can_run,
        ),
        ShellAction(
            "models.plan",
            "Plan the tasks",
            lambda shell: _model(shell).plan(),
            icon="graph",
            tip="Let the model split the study.",
            enabled=_is_idle,
        ),
        ShellAction(
            "models.explain",
            "Explain",
            lambda shell: _model(shell).explain(),
            icon="comment",
            tip="Put the findings in plain words.",
            enabled=_is_idle,
        ),
    ),
    *in_menu(
        "Models",
        30,
        ShellAction(
            "models.preview",
            "Preview what is sent…",
            lambda shell: _model(shell).preview(),
            icon="eye",
            tip="Nothing is sent.",
            enabled=Shell.has_study,
        ),
        ShellAction(
            "models.calls",
            "Recorded calls…",
            lambda shell: _model(shell).show_calls(),
            icon="clock",
            tip="Prompts, replies and cost.",
            enabled=Shell.has_study,
        ),
        ShellAction(
            "models.replay",
            "Replay recorded calls",
            lambda shell: _model(shell).replay(),
            icon="refresh",
            tip="Run with no model.",
            enabled=_can_run,
        ),
    ),
    ShellAction(
        "models.settings",
        "Model settings…",
        lambda shell: shell.show_settings("models"),
        menu="Models",
        icon="settings",
        group=40,
    ),
)
