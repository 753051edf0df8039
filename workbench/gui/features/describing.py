"""Describe a problem: from a request in words to a study."""

from __future__ import annotations

from workbench.gui.shell import Shell, ShellAction


def install(shell: Shell) -> None:
    shell.add_actions(ACTIONS)
    shell.add_start_action("models.describe", "A model drafts a study from your words")


def _describe(shell: Shell) -> None:
    from workbench.gui.describing.dialog import open_describing

    open_describing(shell)


ACTIONS = (
    ShellAction(
        "models.describe",
        "Describe a problem…",
        _describe,
        menu="Models",
        icon="sparkle",
        tip="Let a model draft a study from your words.",
        group=10,
    ),
)
