"""Tables on the clipboard, as a spreadsheet takes them."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtGui import QGuiApplication

from workbench.files import as_sheet_text
from workbench.gui.author.sheets.sheet_view import text_of_cells


def copy_cells(rows: Iterable[Iterable[str | float | None]]) -> None:
    texts = [
        ["" if c is None else as_sheet_text(c) if isinstance(c, str) else f"{c:.12g}" for c in row] for row in rows
    ]
    QGuiApplication.clipboard().setText(text_of_cells(texts))
