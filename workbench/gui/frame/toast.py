"""A message that floats over the foot of the window for as long as it takes to read."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from workbench.gui import kit
from workbench.gui.theme import Tone

_WIDEST = 520
_EDGE = 16
_ACROSS = 0.34
"""Left of centre, since the foot of the right-hand column is where a reason or a note is typed."""
_LONGEST = 900
_MS_PER_CHARACTER = 70


class Toast(kit.Notice):
    def __init__(self, window: QWidget) -> None:
        super().__init__("info")
        self._window = window
        self.setParent(window)
        self.add_button(kit.tool_button("close", "Dismiss", self.clear))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._expire)

    def say(self, text: str, tone: Tone) -> None:
        text = text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
        self.show_message(text, tone)
        self.place()
        self.raise_()
        self._timer.start((5000 if tone == "fail" else 2500) + _MS_PER_CHARACTER * len(text))
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def place(self) -> None:
        longest = max(map(self.fontMetrics().horizontalAdvance, self.text().splitlines()), default=0)
        width = min(_WIDEST, longest + 96)
        height = self.heightForWidth(width)
        left = max(_EDGE, round(self._window.width() * _ACROSS) - width // 2)
        self.setGeometry(left, self._window.height() - height - 44, width, height)

    def _expire(self) -> None:
        if self.underMouse():
            self._timer.start(1000)
        else:
            self.clear()
