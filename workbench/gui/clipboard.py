"""Tables on the clipboard, as a spreadsheet takes them."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

from PySide6.QtGui import (
    QGuiApplication,
)

from workbench.files import as_sheet_text


def text_of_cells(rows: Sequence[Sequence[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)
    return stream.getvalue().removesuffix("\n")


def copy_cells(rows: Iterable[Iterable[str | float | None]]) -> None:
    texts = [
        ["" if c is None else as_sheet_text(c) if isinstance(c, str) else f"{c:.12g}" for c in row] for row in rows
    ]
    QGuiApplication.clipboard().setText(text_of_cells(texts))
