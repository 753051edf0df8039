"""The start screen and the modes' pages, of which one is shown. Each is built when it is first needed."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.gui import theme
from workbench.gui.extensions import Extensions

START = "start"


class ModePages(QStackedWidget):
    shown = Signal()
    mode_changed = Signal(str)

    def __init__(self, extensions: Extensions) -> None:
        super().__init__()
        self.mode = START
        self._extensions = extensions
        self._pages: dict[str, QWidget] = {}

    def page(self, mode: str) -> QWidget:
        if mode not in self._pages:
            build = self._extensions.start_screen if mode == START else self._extensions.modes[mode].factory
            self._pages[mode] = build()
            self.addWidget(self._pages[mode])
        return self._pages[mode]

    def show_mode(self, mode: str) -> QWidget:
        page = self.page(mode)
        changed, self.mode = mode != self.mode, mode
        theme.dress(page)
        self.setCurrentWidget(page)
        self.shown.emit()
        if changed:
            self.mode_changed.emit(mode)
        return page
