"""Choose which cells of a sheet to read, what they hold, and which column plays which part."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QTableView, QWidget

from workbench.files import ENCODINGS
from workbench.gui import inputs, kit
from workbench.gui.grid import CellGrid
from workbench.gui.importing.preview import SheetPreview
from workbench.importers import columns
from workbench.importers.grids import Grid, column_letters
from workbench.importers.results import identifier
from workbench.importers.sources import ForeignFile, ImportChoices, guessed_columns, likely_content
from workbench.study.errors import StudyError
from workbench.study.model import Study

_CONTENTS = {"requirements": "Requirements", "table": "A look-up table", "catalogue": "A catalogue"}
_MARKS = {"": "Find from the sheet", "point": "Point: 1.5", "comma": "Comma: 1,5"}
_ROLES = {"requirements": tuple(columns.ROLES), "table": ("Input", "Output"), "catalogue": ("Name",), "designs": ()}
_NARROWEST_COLUMN, _WIDEST_COLUMN, _MEASURED_ROWS = 76, 250, 100
_DRAGGING_MS = 120


class SheetChoicesPage(QWidget):
    """The choices. Its `table` previews the sheet, and is placed by the dialog."""

    changed = Signal()
    encoding_chosen = Signal(str)
    """The file must be read again, and given to `show_file`."""

    def __init__(self, file: ForeignFile, study: Study | None) -> None:
        super().__init__()
        self._file, self._study = file, study
        contents = _CONTENTS | ({"designs": "Candidate designs to check"} if study else {})
        self.content = _combo("The file holds", contents)
        self.sheet = _combo("Sheet", {grid.sheet: grid.sheet + " (hidden)" * grid.hidden for grid in file.grids})
        self.sheet.setCurrentIndex(self.sheet.findData(file.grid().sheet))
        self.range = QLineEdit(placeholderText="All, or drag over some", clearButtonEnabled=True)
        self.range.setAccessibleName("Cells")
        kit.set_tip(self.range, "The only cells to read, with their headings, such as B3:D20.")
        found = f"{file.assumed_encoding} (assumed)" if file.assumed_encoding else "As the file says"
        self.encoding = _combo("Encoding", {"": found, **ENCODINGS})
        self.mark = _combo("Decimal mark", _MARKS)
        self.name = QLineEdit(identifier(file.path.stem))
        self.name.setAccessibleName("Name in formulas")
        self.roles: dict[str, QComboBox] = {}
        self._header = 0
        self._by_hand = False
        """Until a person maps a column, the import makes the guess itself, and asks where it is in doubt."""
        self._named, sheets, self._mapping = _titled(self.name), _titled(self.sheet), QGridLayout()
        self._preview = SheetPreview(self)
        self.table = CellGrid("Preview of the file", self._preview)
        self._dragged = QTimer(self, singleShot=True, interval=_DRAGGING_MS)
        self._mapping.setVerticalSpacing(4)
        self._mapping.setColumnStretch(1, 1)
        self._columns = kit.label("Columns", "caption")
        cells, encodings = _titled(self.range), _titled(self.encoding)
        top = sheets, encodings, cells, _titled(self.content), _titled(self.mark), self._named
        self.setLayout(kit.column(*top, kit.column(self._columns, self._mapping, spacing=2), kit.STRETCH))
        sheets.setVisible(len(file.grids) > 1)
        encodings.setVisible(file.textual)
        cells.setVisible(file.grid().tabular)
        self._turn()
        self.content.currentIndexChanged.connect(self._lay_out)
        self.sheet.currentIndexChanged.connect(self._turn)
        self.range.textChanged.connect(self._guess)
        self.encoding.currentIndexChanged.connect(lambda: self.encoding_chosen.emit(self.encoding.currentData()))
        self.table.selectionModel().selectionChanged.connect(lambda: self._dragged.start())
        self._dragged.timeout.connect(self._take_selection)
        self.mark.currentIndexChanged.connect(self.changed)
        self.name.textChanged.connect(self.changed)

    @property
    def choices(self) -> ImportChoices:
        mapped = {role: column for column, role in self._mapped().items() if self._by_hand}
        choices = ImportChoices(self.content.currentData(), self.sheet.currentData(), self.mark.currentData())
        return replace(
            choices, name=self.name.text(), columns=mapped, only_mapped=self._by_hand, range=self.range.text().strip()
        )

    def show_file(self, file: ForeignFile) -> None:
        """Show the same file, read in another encoding."""
        self._file = file
        self._preview.show(self._whole)
        self._guess()
        self._fit_columns()

    def mark_faults(self, faults: Mapping[str, str]) -> None:
        self._preview.mark(self._mapped(), faults)

    def reveal(self, remark: str) -> None:
        if (index := self._preview.index_named(remark)).isValid() and not self.table.hasFocus():
            self.table.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
            self.table.setCurrentIndex(index)

    @property
    def _whole(self) -> Grid:
        return self._file.grid(self.sheet.currentData())

    @property
    def _part(self) -> Grid:
        """The cells to read. A range that is wrong is reported by the import."""
        try:
            return self._whole.within(self.range.text())
        except StudyError:
            return self._whole

    def _turn(self) -> None:
        with QSignalBlocker(self.range):
            self.range.clear()
        self.show_file(self._file)

    def _take_selection(self) -> None:
        """One cell is only being looked at."""
        for block in self.table.blocks()[:1]:
            if block.width() * block.height() > 1 and self._whole.tabular:
                first, last = (f"{column_letters(at.x())}{at.y() + 1}" for at in (block.topLeft(), block.bottomRight()))
                self.range.setText(f"{first}:{last}")

    def _guess(self) -> None:
        likely = likely_content(self._part, self._study)
        with QSignalBlocker(self.content):
            self.content.setCurrentIndex(self.content.findData(likely))
        self._lay_out()

    def _mapped(self) -> dict[int, str]:
        return {combo.currentData(): role for role, combo in self.roles.items() if combo.currentData() is not None}

    def _lay_out(self) -> None:
        grid, content = self._part, self.content.currentData()
        header, guessed = guessed_columns(grid, content)
        layout = columns.requirement_layout(grid) if content == "requirements" else columns.data_layout(grid)
        kit.clear(self._mapping)
        self.roles, self._by_hand = {}, False
        headings: dict[int | None, str] = {
            column: f"{column_letters(column)}  {layout.heading(column)[:40]}"
            for column in range(self._preview.columns)
            if layout.heading(column) or column in guessed.values()
        }
        for place, role in enumerate(_ROLES[content]):
            combo = self.roles[role] = _combo(role, {None: "None", **headings})
            combo.setCurrentIndex(max(combo.findData(guessed[role]), 0) if role in guessed else 0)
            combo.currentIndexChanged.connect(self._remapped)
            combo.activated.connect(self._remapped)
            self._mapping.addWidget(kit.label(role), place, 0)
            self._mapping.addWidget(combo, place, 1)
        self._columns.setVisible(bool(self.roles))
        self._named.setVisible(content in ("table", "catalogue"))
        self._header = header
        self._preview.narrow(grid, header)
        self.changed.emit()

    def _fit_columns(self) -> None:
        # A title above the headings must not widen its column.
        grid, header = self._whole, self._header
        rows, advance = range(header, header + _MEASURED_ROWS), self.fontMetrics().horizontalAdvance
        for column in range(self._preview.columnCount()):
            longest = max((grid.cell(row, column).text[:60] for row in rows if row < len(grid.rows)), key=len)
            self.table.setColumnWidth(column, min(max(advance(longest) + 32, _NARROWEST_COLUMN), _WIDEST_COLUMN))

    def _remapped(self) -> None:
        """A column plays one part, so giving it a new one takes the old one away."""
        chosen, self._by_hand = self.sender(), True
        for combo in self.roles.values():
            if isinstance(chosen, QComboBox) and combo is not chosen and combo.currentIndex() == chosen.currentIndex():
                combo.setCurrentIndex(0)
        self.changed.emit()


def _combo(name: str, items: Mapping[str, str] | Mapping[int | None, str]) -> QComboBox:
    combo = inputs.choice(name, length=10)
    for key, text in items.items():
        combo.addItem(text, key)
    return combo


def _titled(field: QWidget) -> QWidget:
    holder = QWidget()
    holder.setLayout(kit.column(kit.label(field.accessibleName(), "caption"), field, spacing=2))
    return holder
