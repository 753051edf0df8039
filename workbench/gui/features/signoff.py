"""Sign-off mode: evidence, signatures, and the team of a governed study."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import in_menu
from workbench.gui.shell import Shell, ShellAction

if TYPE_CHECKING:
    from workbench.gui.signoff.view import SignOffView


def install(shell: Shell) -> None:
    shell.add_mode("signoff", "Sign-off", "signature", partial(_build, shell), order=40)
    shell.add_actions(ACTIONS)


def _build(shell: Shell) -> QWidget:
    from workbench.gui.signoff.view import SignOffView

    return SignOffView(shell)


def _perform(request: str) -> Callable[[Shell], None]:
    return lambda shell: cast("SignOffView", shell.show_mode("signoff")).perform(request)


def _is_open(shell: Shell) -> bool:
    return shell.session.workspace is not None


def _is_writable(shell: Shell) -> bool:
    return _is_open(shell) and not shell.session.read_only


ACTIONS = (
    *in_menu(
        "Sign-off",
        10,
        ShellAction(
            "signoff.matrix",
            "Traceability matrix",
            _perform("matrix"),
            icon="table",
            tip="Follow each requirement to its evidence.",
            enabled=_is_open,
        ),
        ShellAction(
            "signoff.recheck",
            "Re-check",
            _perform("recheck"),
            icon="refresh",
            tip="Check what is stale or unverified, and nothing else.",
            enabled=_is_writable,
        ),
        ShellAction(
            "signoff.sign",
            "Sign off…",
            _perform("sign"),
            icon="signature",
            tip="Sign the design off, if its evidence allows.",
            enabled=_is_writable,
        ),
    ),
    *in_menu(
        "Sign-off",
        20,
        ShellAction(
            "signoff.verify",
            "Verify the audit file",
            _perform("verify"),
            icon="shield",
            tip="Check every hash and signature.",
            enabled=_is_open,
        ),
    ),
    *in_menu(
        "Sign-off",
        30,
        ShellAction(
            "signoff.proposals",
            "Proposals and approvals",
            _perform("proposals"),
            icon="flag",
            tip="Approve or reject changes to a governed study.",
            enabled=_is_open,
        ),
        ShellAction(
            "signoff.team",
            "Key and team",
            _perform("team"),
            icon="key",
            tip="Make a signing key, or set up a team. Both are optional.",
            enabled=_is_open,
        ),
    ),
)
