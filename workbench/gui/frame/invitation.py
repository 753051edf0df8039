"""The head of the start screen: an invitation to start from one's own workbook, with a sketch of what becomes of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from workbench.gui import icons, kit, theme

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

_PROMISE = (
    "Drop it on this window, formulas and all. Click the cells that may vary, and get a design that passes every "
    "check, or a proof that none can and the ways out. Your file is never changed."
)
_SKETCH = (
    ("Diameter", "18", "design", "info"),
    ("Mass", "=B4+B7", "", "neutral"),
    ("Limit", "6", "person", "warn"),
    ("Check", "PASS", "pass", "pass"),
)
_ROW, _LABELS, _CELLS = 24, 78, 92


class Invitation(QFrame):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.setProperty("role", "invitation")
        self.open = kit.action_button(shell.action("workbook.open"), "primary")
        self.example = kit.button("Try an example", shell.action("workbook.example").trigger, "flat")
        title = kit.label("Start from your Excel workbook")
        title.setFont(theme.font(4, bold=True))
        words = kit.column(kit.STRETCH, title, kit.label(_PROMISE, "muted", wrap=True), kit.STRETCH, spacing=4)
        buttons = kit.column(kit.STRETCH, self.open, self.example, kit.STRETCH, spacing=4)
        self.setLayout(kit.row(_Sketch(), (words, 1), buttons, spacing=28, margins=(18, 14, 28, 14)))


class _Sketch(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(_LABELS + _CELLS + 8, _ROW * len(_SKETCH) + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, middle = theme.current(), Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(-1))
            painter.setPen(QColor(colours.border_strong))
            painter.setBrush(QColor(colours.surface))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            for row, (label, value, icon, tone) in enumerate(_SKETCH):
                strong, soft = colours.tone(tone)
                cell = QRectF(4.5 + _LABELS, 5.5 + row * _ROW, _CELLS - 2, _ROW - 3)
                painter.setPen(QColor(strong if icon else soft))
                painter.setBrush(QColor(soft))
                painter.drawRoundedRect(cell, 3, 3)
                painter.setPen(QColor(strong))
                painter.drawText(cell.adjusted(0, 0, -6, 0), middle | Qt.AlignmentFlag.AlignRight, value)
                painter.setPen(QColor(colours.text))
                painter.drawText(QRectF(12, cell.top(), _LABELS, cell.height()), middle, label)
                if icon:
                    icons.paint(painter, QRectF(cell.left() + 5, cell.top() + 4, 13, 13), icon, tone)
