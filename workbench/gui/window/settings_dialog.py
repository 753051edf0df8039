"""The settings dialog. Features bring its pages."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from workbench.gui import kit
from workbench.gui.extensions import SettingsPage


class SettingsDialog(kit.Dialog):
    def __init__(self, window: QWidget, pages: Iterable[SettingsPage], first: str = "") -> None:
        super().__init__(window, "Settings")
        self._pages = sorted(pages, key=lambda page: page.id != "general")
        self.built: dict[str, QWidget] = {}
        self._rows: dict[int, QWidget] = {}
        self.resize(860, min(640, window.height() - 60))
        self.contents = QListWidget()
        self.contents.setAccessibleName("Settings pages")
        self.contents.setFixedWidth(160)
        self.contents.ensurePolished()
        self.contents.addItems([page.title for page in self._pages])
        self._stack = QStackedWidget()
        self.ok = kit.button("OK", self._apply, "primary")
        self.ok.setDefault(True)
        self.ok.setMinimumWidth(80)
        buttons = kit.row(kit.STRETCH, kit.button("Cancel", self.reject), self.ok)
        self.setLayout(
            kit.column((kit.row(self.contents, self._stack), 1), kit.divider(), buttons, spacing=12, margins=12)
        )
        self.contents.currentRowChanged.connect(self._turn_to)
        self.contents.setCurrentRow(next((row for row, page in enumerate(self._pages) if page.id == first), 0))

    def _turn_to(self, row: int) -> None:
        page = self._pages[row]
        if row not in self._rows:
            self.built[page.id] = page.factory()
            self._rows[row] = kit.scrolled(self.built[page.id])
            self._stack.addWidget(self._rows[row])
        self._stack.setCurrentWidget(self._rows[row])

    def _apply(self) -> None:
        for row in self._rows:
            apply = getattr(self.built[self._pages[row].id], "apply", None)
            if apply and not apply():
                self.contents.setCurrentRow(row)
                return
        self.accept()
