"""The column of buttons that chooses which question Design answers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from workbench.gui import icons, kit, theme
from workbench.gui.design.layouts import QUESTIONS, RailQuestion


class Rail(QWidget):
    chosen = Signal(str)

    def __init__(self, further: Sequence[RailQuestion]) -> None:
        super().__init__()
        self.setAccessibleName("Views of the study")
        self.buttons: dict[str, QToolButton] = {}
        leading, others = ([self._button(each) for each in group] for group in (QUESTIONS, further))
        self.setLayout(kit.column(*leading, kit.STRETCH, *others, spacing=2))

    def mark(self, question: str) -> None:
        for id, button in self.buttons.items():
            button.setChecked(id == question)
            icons.bind(button, button.property("glyph"), "accent" if id == question else "muted")

    def _button(self, question: RailQuestion) -> QToolButton:
        button = kit.tool_button(question.icon, question.title, partial(self.chosen.emit, question.id), checkable=True)
        button.setProperty("role", "rail")
        button.setProperty("glyph", question.icon)
        button.setText(kit.literal(question.title))
        button.setFont(theme.font(-2))
        button.setIconSize(QSize(20, 20))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setFixedSize(64, 52)
        kit.set_tip(button, question.tip)
        self.buttons[question.id] = button
        return button
