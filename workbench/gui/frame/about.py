"""The product's name, version and credits."""

from __future__ import annotations

import platform
from importlib.metadata import PackageNotFoundError, version

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from workbench.gui import icons, kit

_CREDITS = (
    "It implements CAAF (arXiv 2604.17025) and SpecHarness (arXiv 2609.29921). It uses Qt under the LGPL, "
    "and the Inter and DejaVu fonts, whose licences come with it."
)


def versions() -> str:
    try:
        own = version("caaf-workbench")
    except PackageNotFoundError:
        own = "unknown"
    return f"Version {own}, on Python {platform.python_version()} and Qt {qVersion()}"


def about(parent: QWidget) -> QDialog:
    dialog = kit.Dialog(parent, "About CAAF Workbench")
    dialog.setFixedWidth(500)
    logo = QLabel()
    logo.setPixmap(icons.application_icon().pixmap(64, 64))
    words = kit.column(
        kit.label("CAAF Workbench", "title"), kit.label(versions(), "muted"), kit.label(_CREDITS, wrap=True)
    )
    close = kit.row(kit.STRETCH, kit.button("Close", dialog.accept, "primary"))
    dialog.setLayout(kit.column(kit.row(kit.column(logo, kit.STRETCH), (words, 1), spacing=16), close, margins=20))
    return dialog
