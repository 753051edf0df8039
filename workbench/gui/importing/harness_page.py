"""Ask for the values and ranges that an OpenCAAF harness leaves out."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from workbench.gui import kit
from workbench.importers.opencaaf import GivenInput, Harness
from workbench.importers.sources import ImportChoices

_FIELDS = ("Value", "Lowest", "Highest")
_GUIDE = (
    "The harness holds rules, but no values. Give each parameter its value, and each variable its lowest and highest. "
    "A value with a range is a negotiable parameter."
)


class HarnessPage(QWidget):
    changed = Signal()

    def __init__(self, harness: Harness) -> None:
        super().__init__()
        self.fields: dict[str, tuple[QLineEdit, ...]] = {}
        form = QWidget()
        grid = QGridLayout(form)
        for column, title in enumerate(("Name", *_FIELDS)):
            grid.addWidget(kit.label(title, "caption"), 0, column)
        for row, name in enumerate(harness.names, start=1):
            grid.addWidget(kit.label(name), row, 0)
            self.fields[name] = tuple(QLineEdit() for _ in _FIELDS)
            for column, (title, field) in enumerate(zip(_FIELDS, self.fields[name], strict=True), start=1):
                field.setAccessibleName(f"{title} of {name}")
                field.setPlaceholderText("needed" if (title == "Value") != (name in harness.targets) else "")
                field.textChanged.connect(self.changed)
                grid.addWidget(field, row, column)
        grid.setRowStretch(len(harness.names) + 1, 1)
        self.setLayout(kit.column(kit.label(_GUIDE, "muted", wrap=True), (kit.scrolled(form), 1), margins=10))

    @property
    def choices(self) -> ImportChoices:
        return ImportChoices(
            given={name: GivenInput(*(f.text().strip() for f in fields)) for name, fields in self.fields.items()}
        )

    def mark_faults(self, faults: Mapping[str, str]) -> None:
        for name, fields in self.fields.items():
            for field in fields:
                kit.set_invalid(field, name in faults and bool(field.text()))
