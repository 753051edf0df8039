"""A message that floats over the foot of the window for as long as it takes to read."""

from __future__ import annotations

from PySide6.QtCore import QPoint, QRect, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.gui import kit
from workbench.gui.theme import Tone

_WIDEST = 520
_EDGE = 16
_ACROSS = (0.3, 0.78)
"""Places along the foot of the window. It takes the first at which it hides no field for typing."""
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
        window = self._window
        lefts = (min(round(window.width() * at) - width // 2, window.width() - width - _EDGE) for at in _ACROSS)
        places = [QRect(max(_EDGE, left), window.height() - height - 44, width, height) for left in lefts]
        fields = [each for each in window.findChildren(QLineEdit) if each.isVisible()] if self.text() else []
        taken = [QRect(each.mapTo(window, QPoint()), each.size()) for each in fields]
        self.setGeometry(min(places, key=lambda place: any(map(place.intersects, taken))))

    def _expire(self) -> None:
        if self.underMouse():
            self._timer.start(1000)
        else:
            self.clear()
