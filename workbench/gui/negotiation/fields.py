"""The inputs and small print that the negotiation panels share."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit

from workbench.gui import inputs, kit


def text_field(name: str, placeholder: str = "") -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder, maxLength=4000)
    field.setAccessibleName(name)
    return field


def reason_field() -> QLineEdit:
    return text_field("Reason for the decision", "Reason (required)")


def chooser(name: str) -> QComboBox:
    return inputs.choice(name, length=8)


def caption(text: str = "", role: kit.Role = "caption") -> QLabel:
    """Wrapping text that never widens its card, however long a word is."""
    label = kit.label(text, role, wrap=True)
    label.setMinimumWidth(1)
    return label
