"""The window's way to ask for a name or a passphrase that a command needs, on whichever thread it runs."""

from __future__ import annotations

from concurrent.futures import Future
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QThread, Signal
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QWidget

from workbench.gui import kit
from workbench.ledger.signing.asking import Prompt

if TYPE_CHECKING:
    from workbench.gui.shell import Shell


class PromptDialog(kit.Dialog):
    def __init__(self, parent: QWidget, prompt: Prompt) -> None:
        super().__init__(parent, prompt.title, 420)
        self.field = QLineEdit(placeholderText=prompt.field)
        self.field.setAccessibleName(prompt.field)
        self.field.setEchoMode(QLineEdit.EchoMode.Password if prompt.secret else QLineEdit.EchoMode.Normal)
        self.ok = kit.button("Continue", self.accept, "primary")
        self.ok.setDefault(True)
        self.ok.setEnabled(False)
        self.field.textChanged.connect(lambda text: self.ok.setEnabled(bool(text.strip())))
        words = kit.label(prompt.title, "heading"), kit.label(prompt.text, wrap=True)
        buttons = kit.row(kit.STRETCH, kit.button("Cancel", self.reject), self.ok)
        self.setLayout(kit.column(*words, self.field, buttons, spacing=12, margins=20))


class Prompter(QObject):
    _wanted = Signal(object, object)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._wanted.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._waiting: list[Future[str]] = []
        self._closed = False

    def ask(self, prompt: Prompt) -> str:
        self._waiting.append(answer := Future[str]())
        if self._closed:
            return ""
        if QThread.isMainThread():
            self._show(prompt, answer).exec()
        else:
            self._wanted.emit(prompt, answer)
        try:
            return answer.result()
        finally:
            self._waiting.remove(answer)

    def close(self) -> None:
        """Decline what is still asked, so that no command waits for a window that has gone."""
        self._closed = True
        for answer in tuple(self._waiting):
            _give(answer, "")

    def _show(self, prompt: Prompt, answer: Future[str]) -> QDialog:
        dialog = PromptDialog(QApplication.activeModalWidget() or self._shell.window, prompt)
        dialog.finished.connect(lambda accepted: _give(answer, dialog.field.text() if accepted else ""))
        dialog.destroyed.connect(lambda: _give(answer, ""))
        dialog.open()
        return dialog


def _give(answer: Future[str], text: str) -> None:
    if not answer.done():
        answer.set_result(text)
