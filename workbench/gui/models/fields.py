"""The rows from which the model settings are made."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QWidget

from workbench.gui import kit

_LABEL_WIDTH = 96


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setHorizontalSpacing(12)
    layout.setVerticalSpacing(6)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    for title, field in rows:
        field.setAccessibleName(title)
        label = kit.label(title)
        label.setMinimumWidth(_LABEL_WIDTH)
        layout.addRow(label, field)
    return layout


def number(value: float, low: float, high: float, suffix: str = "", decimals: int = 0) -> QDoubleSpinBox:
    """Its range and digits stretch to a value saved by hand, so that opening the settings never alters one."""
    box = QDoubleSpinBox()
    box.setDecimals(next((places for places in range(decimals, 9) if round(value, places) == value), 9))
    box.setRange(min(low, value), max(high, value))
    box.setValue(value)
    box.setSuffix(suffix)
    box.setMinimumWidth(96)
    return box
