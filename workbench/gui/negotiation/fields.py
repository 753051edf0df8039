"""The inputs and small print that the negotiation panels share."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit

from workbench.gui import kit


def text_field(name: str, placeholder: str = "") -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder, maxLength=4000)
    field.setAccessibleName(name)
    return field


def reason_field() -> QLineEdit:
    return text_field("Reason for the decision", "Reason (required)")


def chooser(name: str) -> QComboBox:
    """A list that a long name does not widen."""
    box = QComboBox(minimumContentsLength=8)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    return box


def caption(text: str = "", role: kit.Role = "caption") -> QLabel:
    """Wrapping text that never widens its card, however long a word is."""
    label = kit.label(text, role, wrap=True)
    label.setMinimumWidth(1)
    return label
