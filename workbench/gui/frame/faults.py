"""What happens on an error that nothing expected: the user's work is saved first, and then they are told."""

from __future__ import annotations

import contextlib
import platform
import sys
import traceback
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from workbench.files import write_atomically
from workbench.gui import kit, theme
from workbench.gui.frame.about import versions
from workbench.locations import data_folder

if TYPE_CHECKING:
    from workbench.gui.shell import Shell


def show_fault(shell: Shell, error: BaseException) -> FaultDialog:
    outcomes = rescue(shell)
    report = f"{versions()}\n{platform.platform()}\n\n{''.join(traceback.format_exception(error))}"
    if sys.stderr:
        print(report, file=sys.stderr)
    with contextlib.suppress(OSError):
        path = data_folder() / "last-error.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, report.encode(errors="replace"))
        outcomes.append(f"These details are in {path}. They have been sent nowhere.")
    # A fault in a repaint comes back at once; it must not bury the window in dialogs.
    dialog = next((d for d in shell.window.findChildren(FaultDialog) if d.isVisible()), None)
    if dialog is None:
        dialog = FaultDialog(shell, report)
        dialog.open()
    dialog.outcome.setText("\n".join(outcomes))
    return dialog


def rescue(shell: Shell) -> list[str]:
    outcomes = []
    for hook in shell.extensions.rescue_hooks:
        try:
            if path := hook():
                outcomes.append(f"Your unsaved edits were saved in {path}.")
        except Exception as error:
            outcomes.append(f"Your unsaved edits could not be saved ({error}). Continue, and save them yourself.")
    if shell.session.workspace is not None:
        outcomes.append("Every step and decision shown so far is already in the audit file.")
    return outcomes


class FaultDialog(kit.Dialog):
    def __init__(self, shell: Shell, report: str) -> None:
        super().__init__(shell.window, "Something went wrong")
        self.resize(680, 440)
        self.outcome = kit.label(wrap=True)
        self.outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details = QPlainTextEdit(report)
        self.details.setReadOnly(True)
        self.details.setTabChangesFocus(True)
        self.details.setAccessibleName("Details of the error")
        self.details.setFont(theme.font(-1, mono=True))
        proceed = kit.button("Continue", self.accept, "primary")
        proceed.setDefault(True)
        copy = kit.button("Copy details", lambda: QApplication.clipboard().setText(report), icon="copy")
        self._window = shell.window
        heading = kit.row(
            kit.Glyph("error", "warn", 24),
            kit.label("The last action met a fault in CAAF Workbench", "heading"),
            kit.STRETCH,
        )
        buttons = kit.row(copy, kit.STRETCH, kit.button("Quit", self._quit), proceed)
        self.setLayout(kit.column(heading, self.outcome, self.details, buttons, spacing=12, margins=20))
        proceed.setFocus()

    def _quit(self) -> None:
        self.accept()
        self._window.close()
