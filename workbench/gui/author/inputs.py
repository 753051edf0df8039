"""Input widgets, each with the name that a screen reader gives it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QComboBox, QCompleter, QLineEdit, QListWidget, QWidget

CLOSING_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Enter)


def only_away(event: QEvent) -> bool:
    """Whether the focus has only gone to a pop-up or another window, from which the author will come back."""
    reasons = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
    return isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() in reasons


def line(name: str, placeholder: str = "", widest: int = 0) -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder)
    field.setAccessibleName(name)
    if widest:
        field.setMaximumWidth(widest)
    return field


def choice(name: str, items: Iterable[str] = ()) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.addItems(list(items))
    return box


def sentences(name: str) -> QListWidget:
    """A list whose items wrap."""
    view = QListWidget()
    view.setAccessibleName(name)
    view.setWordWrap(True)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setResizeMode(QListWidget.ResizeMode.Adjust)
    view.setTextElideMode(Qt.TextElideMode.ElideNone)
    view.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    return view


class WordField(QLineEdit):
    """A cell's editor that offers words. If they are the only ones allowed, the start of one stands for it."""

    def __init__(self, parent: QWidget, name: str, words: Sequence[str], only: bool) -> None:
        super().__init__(parent, maxLength=200_000)
        self.setAccessibleName(name)
        self._allowed = words if only else ()
        self.offers = QCompleter(list(words), self)
        self.setCompleter(self.offers)
        if only:
            self.offers.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
            QTimer.singleShot(0, self, self._offer)

    @property
    def word(self) -> str:
        typed = self.text().strip()
        begun = [word for word in self._allowed if typed and word.casefold().startswith(typed.casefold())]
        return begun[0] if len(begun) == 1 else typed

    def event(self, event: QEvent) -> bool:
        """The list of words must not swallow the key that leaves the cell."""
        closing = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in CLOSING_KEYS
        if closing and (popup := self.offers.popup()) and popup.isVisible():
            popup.hide()
            QApplication.sendEvent(self, event)
            event.accept()
            return True
        return super().event(event)

    def _offer(self) -> None:
        if self.isVisible():
            self.offers.complete()
