"""Input widgets, each with the name that a screen reader gives it."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget


def line(name: str, placeholder: str = "", widest: int = 0) -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder)
    field.setAccessibleName(name)
    if widest:
        field.setMaximumWidth(widest)
    return field


def choice(name: str, items: Iterable[str] = (), length: int = 0) -> QComboBox:
    """With a `length` in characters, a long item does not widen it."""
    box = QComboBox(minimumContentsLength=length)
    if length:
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    box.addItems(list(items))
    return box


def sentences(name: str) -> QListWidget:
    """A list whose items wrap."""
    view = QListWidget()
    view.setAccessibleName(name)
    view.setWordWrap(True)
    view.setIconSize(QSize(16, 16))
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setResizeMode(QListWidget.ResizeMode.Adjust)
    view.setTextElideMode(Qt.TextElideMode.ElideNone)
    view.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    return view
