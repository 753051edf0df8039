"""A dialog that sends one command, and keeps what was typed if the command is refused."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar, cast

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from workbench.gui import kit
from workbench.gui.session import Session, message_of
from workbench.workspace.workspace import Workspace

Input = TypeVar("Input", bound=QWidget)
Command = Callable[[Workspace], str]
"""It runs in the background, so it must not touch the form. It returns the sentence that confirms it."""


class Form(kit.Dialog):
    def __init__(self, parent: QWidget, session: Session, title: str, text: str, accept_text: str) -> None:
        super().__init__(parent, title)
        self._session = session
        self._make: Callable[[], Command] | None = None
        self._required: list[QLineEdit] = []
        self._sending = self._wide = False
        self._ready: Callable[[], bool] = lambda: True
        self.notice = kit.Notice()
        self.submit = kit.button(accept_text, self._send, "primary")
        self.submit.setDefault(True)
        self._fields = kit.column(spacing=10)
        self.cancel = kit.button("Cancel", self.reject)
        buttons = kit.row(kit.STRETCH, self.cancel, self.submit)
        heading = kit.column(kit.label(title, "heading", wrap=True), kit.label(text, "muted", wrap=True), spacing=4)
        self.setLayout(kit.column(heading, self._fields, self.notice, kit.STRETCH, buttons, spacing=14, margins=20))
        self.setMinimumWidth(520)
        session.opened.connect(self._abandon)

    def add(self, widget: Input, caption: str = "") -> Input:
        if caption:
            widget.setAccessibleName(caption)
        self._fields.addLayout(kit.column(*([kit.label(caption, "section")] if caption else []), widget, spacing=4))
        return widget

    def add_wide(self, widget: Input) -> Input:
        """It takes all the room that the window has."""
        self._fields.addWidget(widget, 1)
        cast("QVBoxLayout", self.layout()).setStretchFactor(self._fields, 1000)
        room = cast("QWidget", self.parentWidget()).window().size()
        self.resize(min(room.width() - 60, 1500), min(room.height() - 50, 860))
        self._wide = True
        return widget

    def require(self, ready: Callable[[], bool], *changes: SignalInstance) -> None:
        """It can be submitted only while this holds."""
        self._ready = ready
        for signal in changes:
            signal.connect(self._enable)

    def line(self, caption: str, text: str = "", hint: str = "", required: bool = True) -> QLineEdit:
        field = self.add(QLineEdit(text), caption)
        field.setPlaceholderText(hint)
        if required:
            self._required.append(field)
            field.textChanged.connect(self._enable)
        return field

    def ask(self, make: Callable[[], Command]) -> None:
        """Show the form. `make` reads its fields when it is submitted."""
        self._make = make
        self._enable()
        self.open()
        self._fit()
        fields = [field for field in self.findChildren(QLineEdit) if not field.isReadOnly()]
        next((field for field in fields if not field.text()), fields[0] if fields else self.submit).setFocus()

    def reject(self) -> None:
        if not self._sending:
            super().reject()

    def _enable(self) -> None:
        filled = all(field.text().strip() for field in self._required)
        self.submit.setEnabled(not self._sending and filled and self._ready())

    def _fit(self) -> None:
        if not self._wide:
            self.resize(self.width(), max(self.heightForWidth(self.width()), self.minimumSizeHint().height()))

    def _send(self) -> None:
        assert self._make
        command = self._make()
        self._sending = True
        self._enable()
        self._session.command(self.windowTitle(), lambda workspace, job: command(workspace), self._done, self._failed)

    def _done(self, sentence: str) -> None:
        self._session.notified.emit(sentence, "pass")
        self.accept()

    def _failed(self, error: Exception) -> None:
        self._sending = False
        self._enable()
        self.notice.show_message(message_of(error))
        self._fit()

    def _abandon(self) -> None:
        super().reject()
