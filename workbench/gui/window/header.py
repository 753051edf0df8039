"""The bar across the top: menus, the switch between modes, and the way to the command palette."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QMenuBar, QPushButton, QSizePolicy

from workbench.gui import icons, kit, theme
from workbench.gui.actions import Actions
from workbench.gui.extensions import Mode
from workbench.gui.window.pages import ModePages

_ROOM_FOR_SEARCH = 290


class WindowHeader(QFrame):
    def __init__(self, actions: Actions[Any], pages: ModePages, modes: Sequence[Mode]) -> None:
        super().__init__()
        self._actions, self._pages = actions, pages
        self._icons = {mode.id: mode.icon for mode in modes}
        self.setProperty("role", "header")
        home = kit.tool_button("grid", "Start screen", actions["view.start"].trigger)
        home.setProperty("boundIcon", None)
        home.setIcon(icons.application_icon())
        home.setIconSize(home.iconSize() * 1.4)
        self.menus = QMenuBar()
        self.menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        actions.fill(self.menus)
        self.modes = {mode.id: self._mode_button(mode) for mode in modes}
        self.switch = kit.frame("segments")
        self.switch.setLayout(kit.row(*self.modes.values(), spacing=2, margins=2))
        palette = actions["view.palette"]
        keys = palette.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self._searching = f" Search  ({keys})"
        self.search = kit.button(self._searching, palette.trigger, "search", "search")
        self.search.setFont(theme.font(-1))
        self.search.setMaximumWidth(240)
        kit.set_tip(self.search, "Find any command, name in the study, or page of the manual.")
        self._theme = kit.tool_button("moon", "Switch between light and dark", actions["view.theme"].trigger)
        manual = kit.tool_button("help", "Manual", actions["help.manual"].trigger)
        for button in (home, self._theme, manual):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)

        grid = QGridLayout(self)
        grid.setContentsMargins(8, 4, 8, 4)
        grid.addLayout(kit.row(home, kit.column(self.menus), kit.STRETCH, spacing=2), 0, 0)
        grid.addWidget(self.switch, 0, 1)
        grid.addLayout(kit.row(kit.STRETCH, (self.search, 4), self._theme, manual, spacing=4), 0, 2)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(2, 1)
        pages.mode_changed.connect(self._show_mode)
        theme.on_change(self._show_theme)
        self._show_theme()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Where the window is too narrow for everything, the search box shrinks to its icon."""
        needed = self.menus.sizeHint().width() + self.switch.sizeHint().width() + _ROOM_FOR_SEARCH
        self.search.setText(self._searching if self.width() >= needed else "")

    def _mode_button(self, mode: Mode) -> QPushButton:
        button = kit.action_button(self._actions[f"mode.{mode.id}"], "segment")
        button.setText(f" {mode.title}")
        button.setCheckable(True)
        button.clicked.connect(self._show_mode)
        if mode.occasional:
            button.hide()
            self._actions[f"mode.{mode.id}"].enabledChanged.connect(button.setVisible)
        return button

    def _show_mode(self) -> None:
        self._fit()
        for id, button in self.modes.items():
            current = id == self._pages.mode
            button.setChecked(current)
            icons.bind(button, self._icons[id], "accent" if current else "muted")

    def _show_theme(self) -> None:
        icons.bind(self._theme, "sun" if theme.current().dark else "moon", "muted")
