"""A specification's text, coloured by what became of each fragment."""

from __future__ import annotations

import bisect
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from workbench.agents.compiler.drafts import CATEGORY_NAMES, Category, ClassedFragment
from workbench.gui import theme
from workbench.gui.theme import Tone

CATEGORIES: dict[Category, tuple[str, Tone, str]] = {
    "hard": (CATEGORY_NAMES["hard"], "pass", "formula"),
    "advisory": (CATEGORY_NAMES["advisory"], "info", "flag"),
    "abstain": (CATEGORY_NAMES["abstain"], "warn", "question"),
    "residual": (CATEGORY_NAMES["residual"], "neutral", "dot"),
}
_MOST_COLOURED = 400


class Highlight(NamedTuple):
    start: int
    end: int
    tone: Tone
    """A neutral one shows only while it is pointed at."""


class SourceView(QPlainTextEdit):
    picked = Signal(int)
    """The position of the fragment that was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Specification text")
        self.setPlaceholderText("Paste requirements here, such as:\nThe mass shall not exceed 12 kg.")
        self.setTabChangesFocus(True)
        self._items: Sequence[Highlight] = ()
        self._wide: list[int] = []
        self._current = -1
        theme.on_change(self._colour)

    def show_fragments(self, text: str, items: Sequence[ClassedFragment]) -> None:
        spans = [Highlight(item.fragment.start, item.fragment.end, CATEGORIES[item.category][1]) for item in items]
        self.show_highlights(text, spans)

    def show_highlights(self, text: str, items: Sequence[Highlight]) -> None:
        """They are in the order of their starts."""
        self._items, self._current = items, -1
        self._wide = [offset for offset, character in enumerate(text) if ord(character) > 0xFFFF]
        self.setReadOnly(bool(items))
        self._colour()

    def point_at(self, position: int) -> None:
        self._current = position
        if position >= 0:
            cursor = self.textCursor()
            cursor.setPosition(self._in_qt(self._items[position].start))
            self.setTextCursor(cursor)
        self._colour()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._items and not self.textCursor().hasSelection():
            at = self.textCursor().position()
            after = bisect.bisect_right(self._items, at, key=lambda item: self._in_qt(item.start))
            self.picked.emit(max(after - 1, 0))

    def _in_qt(self, offset: int) -> int:
        """Qt counts a character beyond the basic plane as two."""
        return min(offset + bisect.bisect_left(self._wide, offset), self.document().characterCount() - 1)

    def _colour(self) -> None:
        selections, first = [], max(self._current - _MOST_COLOURED // 2, 0)
        for position, item in enumerate(self._items[first : first + _MOST_COLOURED], first):
            strong, soft = theme.current().tone(item.tone)
            style, cursor = QTextCharFormat(), QTextCursor(self.document())
            if position == self._current:
                style.setBackground(theme.colour(strong, 80))
            elif item.tone != "neutral":
                style.setBackground(theme.colour(soft, 255))
            cursor.setPosition(self._in_qt(item.start))
            cursor.setPosition(self._in_qt(item.end), QTextCursor.MoveMode.KeepAnchor)
            selection = QTextEdit.ExtraSelection()
            selection.format, selection.cursor = style, cursor
            selections.append(selection)
        self.setExtraSelections(selections)
