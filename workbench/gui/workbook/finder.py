"""Find a cell by its text or its address, on any sheet."""

from __future__ import annotations

from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.gui import kit
from workbench.gui.jobs import Job
from workbench.gui.workbook.session import WorkbookSession
from workbench.importers.workbooks.api import CellRef, Workbook

_LOOK_RIGHT = 4


class FindBar(QWidget):
    def __init__(self, session: WorkbookSession) -> None:
        super().__init__()
        self._session = session
        self._found: tuple[str, list[CellRef]] = ("", [])
        self._place = -1
        self.sheet = ""
        """The one on show, which is searched first."""
        self.field, self.count = QLineEdit(placeholderText="Find a label or cell"), kit.label(role="caption")
        self.field.setAccessibleName("Find")
        self.field.setFixedWidth(160)
        kit.set_tip(self.field, "Enter goes to the next match, on any sheet, and Shift+Enter to the one before.")
        self.setLayout(kit.row(self.count, self.field))
        self.field.textChanged.connect(self._forget)
        session.loaded.connect(self._forget)

    def start(self) -> None:
        self.field.setFocus()
        self.field.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        text, book = self.field.text().strip(), self._session.book
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not (text and book):
            super().keyPressEvent(event)
        elif text == self._found[0]:
            self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            sheet = self.sheet
            self._session.shell.jobs.start(
                "find", lambda job: (text, _matches(book, text, sheet, job)), self._show, title="Finding", owner=self
            )

    def _forget(self) -> None:
        self._session.shell.jobs.cancel("find", self)
        self._found, self._place = ("", []), -1
        self.count.clear()

    def _show(self, found: tuple[str, list[CellRef]]) -> None:
        self._found = found
        self._step(1)

    def _step(self, step: int) -> None:
        if not (cells := self._found[1]):
            self.count.setText("Not found")
            return
        self._place = (self._place + step) % len(cells)
        self.count.setText(f"{self._place + 1} of {len(cells)}")
        self._session.revealed.emit(cells[self._place])


def _matches(book: Workbook, text: str, first_sheet: str, job: Job) -> list[CellRef]:
    """A label stands for the value that it names, and those that name one come first."""
    found: dict[CellRef, bool] = {}
    with suppress(ValueError):
        ref = CellRef.parse(text)
        ref = book.ref(text) if ref.sheet else ref._replace(sheet=first_sheet)
        if book.cell(ref):
            found[ref] = True
    wanted = text.casefold()
    for sheet in sorted(book.sheets, key=lambda name: name != first_sheet):
        for ref in (CellRef(sheet, *position) for position in sorted(book.sheets[sheet].values)):
            if job.cancelled():
                return []
            if (cell := book.cell(ref)) and isinstance(cell.value, str) and wanted in cell.value.casefold():
                beside = (ref._replace(column=ref.column + step) for step in range(_LOOK_RIGHT + 1))
                value = next((each for each in beside if (c := book.cell(each)) and c.kind != "text"), None)
                found.setdefault(value or ref, value is not None)
    return sorted(found, key=lambda ref: not found[ref])
