"""The settings dialog, and its first page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QListWidget, QSpinBox, QStackedWidget, QWidget

from workbench.gui import kit
from workbench.gui.design.controls import TIME_LIMIT
from workbench.gui.theme import SIZES

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

_THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}


class SettingsDialog(kit.Dialog):
    def __init__(self, shell: Shell, first: str = "") -> None:
        super().__init__(shell.window, "Settings")
        self._pages = sorted(shell.extensions.settings_pages, key=lambda page: page.id != "general")
        self.built: dict[str, QWidget] = {}
        self._rows: dict[int, QWidget] = {}
        self.resize(860, min(640, shell.window.height() - 60))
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


class GeneralPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.theme = QComboBox()
        for name, words in _THEMES.items():
            self.theme.addItem(words, name)
        self.theme.setCurrentIndex(max(0, self.theme.findData(shell.settings.get("theme", "system"))))
        self.magnification = QComboBox()
        self.magnification.addItem("To suit the screen", 0)
        for size in SIZES:
            self.magnification.addItem(f"{size} %", size)
        self.magnification.setCurrentIndex(max(0, self.magnification.findData(shell.settings.get("size", 0))))
        self.time_limit = QSpinBox()
        self.time_limit.setRange(1, 3600)
        self.time_limit.setSuffix(" s")
        self.time_limit.setValue(round(min(3600, shell.settings.get("design.time_limit", TIME_LIMIT))))
        self.animate = QCheckBox("Slow a run down enough to watch it")
        self.animate.setChecked(shell.settings.get("design.animate", True))
        form = QFormLayout()
        form.setSpacing(10)
        for name, field in (
            ("Theme", self.theme),
            ("Size, from the next start", self.magnification),
            ("Time limit for a verdict", self.time_limit),
        ):
            field.setAccessibleName(name)
            field.setFixedWidth(180)
            form.addRow(kit.label(name), field)
        form.addRow("", kit.label("When time is up, the verdict is “undecided”.", "caption"))
        form.addRow("", self.animate)
        self.setLayout(kit.column(kit.label("General", "heading"), form, kit.STRETCH, spacing=12, margins=12))

    def apply(self) -> bool:
        settings = self._shell.settings
        settings.set_later("theme", self.theme.currentData())
        settings.set_later("size", self.magnification.currentData())
        settings.set_later("design.time_limit", self.time_limit.value())
        settings.set("design.animate", self.animate.isChecked())
        self._shell.apply_theme()
        self._shell.refresh_actions()
        return True
