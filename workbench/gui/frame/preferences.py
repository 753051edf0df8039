"""The first page of the settings."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QSpinBox, QWidget

from workbench.gui import kit
from workbench.gui.design.controls import TIME_LIMIT
from workbench.gui.shell import Shell
from workbench.gui.theme import SIZES

_THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}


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
