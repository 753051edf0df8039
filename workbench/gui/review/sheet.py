"""A report's blocks on screen, so that the window and the report say the same thing in the same words."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.gui import theme
from workbench.gui.printing.setting import Strip, Typesetter
from workbench.reports.document import Block, words_of

_MARGIN = 16
_WIDEST = 1100


class BlockView(QWidget):
    """As tall as its blocks need. Put it in a scroll area."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._blocks: Sequence[Block] = ()
        self._strips: list[Strip] = []
        theme.on_change(self._set)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self.setAccessibleDescription("\n".join(words_of(blocks)))
        self._set()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._set()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            y = _MARGIN - (self._strips[0].space if self._strips else 0)
            for strip in self._strips:
                y += strip.space
                if y <= event.rect().bottom() and y + strip.height >= event.rect().top():
                    strip.paint(painter, _MARGIN, y, self._column)
                y += strip.height

    @property
    def _column(self) -> int:
        return max(200, min(self.width() - 2 * _MARGIN, _WIDEST))

    def _set(self) -> None:
        self._strips = Typesetter(theme.current(), self._column, theme.TEXT_SIZE, theme.TEXT_SIZE).strips(self._blocks)
        self.setMinimumHeight(round(sum(strip.space + strip.height for strip in self._strips)) + 2 * _MARGIN)
        self.update()
