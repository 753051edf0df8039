"""The hook by which another panel draws on the plot and takes its mouse."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

if TYPE_CHECKING:
    from workbench.gui.plot.canvas import Canvas


class PlotTool:
    """Positions are viewport pixels. A method that returns False leaves the event to the plot."""

    cursor = Qt.CursorShape.CrossCursor

    def press(self, canvas: Canvas, pos: QPointF, button: Qt.MouseButton) -> bool:
        return False

    def move(self, canvas: Canvas, pos: QPointF, pressed: bool) -> None:
        """The pointer moved, with a press that this tool took still held or not."""

    def release(self, canvas: Canvas, pos: QPointF) -> None:
        """The end of a press that this tool took."""

    def double_click(self, canvas: Canvas, pos: QPointF) -> bool:
        return False

    def key(self, canvas: Canvas, key: Qt.Key) -> bool:
        return False

    def paint(self, canvas: Canvas, painter: QPainter) -> None:
        """Draw on top of the plot."""
