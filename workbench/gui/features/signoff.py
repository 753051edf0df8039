"""Sign-off mode: evidence, signatures, and the team of a governed study."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QWidget

from workbench.gui.actions import Action
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.signoff.view import SignOffView


def install(shell: Shell) -> None:
    def build() -> QWidget:
        from workbench.gui.signoff.view import SignOffView

        return SignOffView(shell)

    def perform(request: str) -> None:
        cast("SignOffView", shell.show_mode("signoff")).perform(request)

    def is_open() -> bool:
        return shell.session.workspace is not None

    def is_writable() -> bool:
        return is_open() and not shell.session.read_only

    shell.add_mode("signoff", "Sign-off", "signature", build, order=40)
    for request, text, icon, enabled, group, tip in (
        ("matrix", "Traceability matrix", "table", is_open, 10, "Follow each requirement to its evidence."),
        ("recheck", "Re-check", "refresh", is_writable, 10, "Check what is stale or unverified, and nothing else."),
        ("sign", "Sign off…", "signature", is_writable, 10, "Sign the design off, if its evidence allows."),
        ("verify", "Verify the audit file", "shield", is_open, 20, "Check every hash and signature."),
        ("proposals", "Proposals and approvals", "flag", is_open, 30, "Approve or reject changes to a governed study."),
        ("team", "Key and team", "key", is_open, 30, "Make a signing key, or set up a team. Both are optional."),
    ):
        shell.add_action(
            Action(
                id=f"signoff.{request}",
                text=text,
                run=partial(perform, request),
                menu="Sign-off",
                icon=icon,
                tip=tip,
                enabled=enabled,
                group=group,
            )
        )
