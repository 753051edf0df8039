"""The few things that Author mode must ask."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPushButton, QWidget

from workbench.gui import inputs, kit
from workbench.workspace.drafts.recovery import RecoverableDraft


def ask(parent: QWidget, title: str, text: str, *answers: str) -> str:
    """Wait for one of the answers, of which the first is the usual one. Cancelling gives an empty text."""
    dialog = kit.Dialog(parent, title, 420)
    chosen: list[str] = []

    def choose(answer: str) -> None:
        chosen.append(answer)
        dialog.accept()

    usual = kit.button(answers[0], partial(choose, answers[0]), "primary")
    usual.setDefault(True)
    others = [kit.button(answer, partial(choose, answer), "danger") for answer in answers[1:]]
    buttons = kit.row(*others, kit.STRETCH, kit.button("Cancel", dialog.reject), usual)
    dialog.setLayout(
        kit.column(kit.label(title, "heading"), kit.label(text, wrap=True), buttons, spacing=12, margins=20)
    )
    usual.setFocus()
    dialog.exec()
    return chosen[0] if chosen else ""


def with_suffix(parent: QWidget, path: Path, suffixes: Sequence[str], usual: str) -> Path | None:
    """A chosen path, with the `usual` suffix if it has none of these. None if that file exists and is to be kept."""
    if path.suffix.lower() in suffixes:
        return path
    # The file dialog asked only about the name as it was typed.
    path = path.with_name(path.name + usual)
    return path if not path.exists() or ask(parent, "Replace it?", f"{path.name} already exists.", "Replace") else None


def ask_text(parent: QWidget, title: str, hint: str, text: str, accept: Callable[[str], bool]) -> None:
    """Ask for one line. The dialog stays open until `accept` takes it."""
    dialog = kit.Dialog(parent, title, 420)
    field = inputs.line(title)
    field.setText(text)
    field.selectAll()

    def finish() -> None:
        if accept(field.text().strip()):
            dialog.accept()

    done = kit.button("OK", finish, "primary")
    done.setDefault(True)
    buttons = kit.row(kit.STRETCH, kit.button("Cancel", dialog.reject), done)
    words = kit.label(title, "heading", wrap=True), kit.label(hint, "muted", wrap=True)
    dialog.setLayout(kit.column(*words, field, buttons, spacing=12, margins=20))
    dialog.open()


class RecoveryDialog(kit.Dialog):
    def __init__(
        self, parent: QWidget, recoverables: Sequence[RecoverableDraft], recover: Callable[[RecoverableDraft], None]
    ) -> None:
        super().__init__(parent, "Recover unsaved work")
        self.resize(560, min(140 + 70 * len(recoverables), 520))
        self._recover, self._left = recover, len(recoverables)
        cards = QWidget()
        cards.setLayout(kit.column(*map(self._card, recoverables), kit.STRETCH))
        heading = kit.label("Unsaved work was kept", "heading")
        words = kit.label(
            "The workbench closed before these changes were saved. The files are untouched.", "muted", True
        )
        later = kit.row(kit.STRETCH, kit.button("Later", self.reject))
        self.setLayout(kit.column(heading, words, (kit.scrolled(cards), 1), later, spacing=12, margins=20))
        next(button for button in self.findChildren(QPushButton) if button.text() == "Recover").setFocus()

    def _card(self, recoverable: RecoverableDraft) -> kit.Card:
        card = kit.Card()

        def recover() -> None:
            self.accept()
            self._recover(recoverable)

        def discard() -> None:
            recoverable.discard()
            card.hide()
            self._left -= 1
            if not self._left:
                self.reject()

        name = kit.ElidedLabel(recoverable.path.name if recoverable.path else f"{recoverable.title} (never saved)")
        when = kit.label(f"{recoverable.at.astimezone():%d %B %Y, %H:%M}", "caption")
        buttons = kit.button("Discard", discard, "danger"), kit.button("Recover", recover, "primary")
        card.body.addLayout(kit.row((kit.column(name, when, spacing=2), 1), *buttons))
        return card
