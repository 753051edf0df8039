"""Language models: their settings, their panel, and the specification compiler."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import Action
from workbench.gui.session import Session
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.models.compiler_dialog import CompilerDialog
    from workbench.gui.models.session import ModelSession


def install(shell: Shell) -> None:
    def panel(session: Session) -> QWidget:
        from workbench.gui.models.panel import ModelPanel

        return ModelPanel(shell)

    def settings_page() -> QWidget:
        from workbench.gui.models.settings_page import ModelSettingsPage

        return ModelSettingsPage(shell)

    def model_session() -> ModelSession:
        from workbench.gui.models.session import model_session_of

        shell.show_panel("model")
        return model_session_of(shell)

    def compiler() -> CompilerDialog:
        from workbench.gui.models.compiler_dialog import open_compiler

        return open_compiler(shell)

    def is_open() -> bool:
        return shell.session.snapshot is not None

    def is_idle() -> bool:
        return is_open() and not shell.session.busy and not shell.session.read_only

    def can_run() -> bool:
        return is_idle() and shell.session.snapshot is not None and shell.session.snapshot.can_step

    def always() -> bool:
        return True

    shell.add_panel("model", "Model", "own", panel, order=70, icon="sparkle")
    shell.add_settings_page("models", "Models", settings_page)
    for name, text, run, icon, enabled, group, tip in (
        ("compile", "Compile requirements…", compiler, "formula", always, 10, "Turn prose into draft constraints."),
        (
            "run",
            "Run with the model",
            lambda: model_session().run(),
            "play",
            can_run,
            20,
            "Let the model propose values.",
        ),
        (
            "plan",
            "Plan the tasks",
            lambda: model_session().plan(),
            "graph",
            is_idle,
            20,
            "Let the model split the study.",
        ),
        (
            "explain",
            "Explain",
            lambda: model_session().explain(),
            "comment",
            is_idle,
            20,
            "Put the findings in plain words.",
        ),
        ("preview", "Preview what is sent…", lambda: model_session().preview(), "eye", is_open, 30, "Nothing is sent."),
        (
            "calls",
            "Recorded calls…",
            lambda: model_session().show_calls(),
            "clock",
            is_open,
            30,
            "Prompts, replies and cost.",
        ),
        (
            "replay",
            "Replay recorded calls",
            lambda: model_session().replay(),
            "refresh",
            can_run,
            30,
            "Run with no model.",
        ),
        ("settings", "Model settings…", lambda: shell.show_settings("models"), "settings", always, 40, ""),
    ):
        shell.add_action(
            Action(
                id=f"models.{name}", text=text, run=run, menu="Models", icon=icon, tip=tip, enabled=enabled, group=group
            )
        )
    shell.add_start_action("models.compile", "From Word, PDF or pasted text")
    shell.add_opener(
        (".md", ".markdown", ".txt", ".docx", ".pdf"), "Specifications", lambda path: compiler().load(path)
    )
