"""A sheet of the draft as a Qt model. Its last row is always blank, and typing there adds an entry."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap

from workbench.editing.names import name_and_label
from workbench.editing.spreadsheets.columns import Column, ResultColumn
from workbench.editing.spreadsheets.sheets import IN_FORMULAS, EntrySheet, Libraries, RowChange, Sheet, SheetRow
from workbench.editing.yaml_text.document import Edit, StudyText, text_of
from workbench.gui import icons, kit, theme
from workbench.gui.author.session import AuthorSession
from workbench.gui.kit import Index
from workbench.study.doubts import Doubt
from workbench.study.keys import split_key
from workbench.study.labels import made_label
from workbench.workspace.drafts.formulas import FormulaOwner
from workbench.workspace.drafts.results import FormulaResult

_ROLE = Qt.ItemDataRole
_DISPLAY, _EDIT, _TIP = _ROLE.DisplayRole.value, _ROLE.EditRole.value, _ROLE.ToolTipRole.value
_INK, _PAPER, _ICON = _ROLE.ForegroundRole.value, _ROLE.BackgroundRole.value, _ROLE.DecorationRole.value
_FONT, _ALIGNMENT, _TICK = _ROLE.FontRole.value, _ROLE.TextAlignmentRole.value, _ROLE.CheckStateRole.value
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_TOP = QModelIndex()
_LONGEST_SHOWN = 300
_TICKS = {"": Qt.CheckState.Unchecked, "yes": Qt.CheckState.Checked}


@dataclass(frozen=True, slots=True)
class RowIcon:
    """An icon on a row's name, and what it means."""

    tone: theme.Tone
    text: str
    icon: str = ""


class SheetModel(QAbstractTableModel):
    marked = Signal()
    """The rows' icons or results have changed, though the draft has not."""

    def __init__(self, author: AuthorSession, sheet: Sheet, parent: QObject) -> None:
        super().__init__(parent)
        self.author, self.sheet = author, sheet
        self.columns: tuple[Column, ...] = ()
        self.rows: list[SheetRow] = []
        """Those that the filter lets through, each unfolded one followed by its members."""
        self.filtered = False
        self.unfolded: set[str] = set()
        self._source: tuple[object, ...] = ()
        self._all_columns: tuple[Column, ...] = ()
        self._all_rows: list[SheetRow] = []
        self._searchable: dict[str, str] = {}
        self._cells: dict[tuple[int, int], str] = {}
        self.results: Mapping[str, FormulaResult] = {}
        self._filter = ""
        self._pinned: set[str] = set()
        self._faults: dict[str, dict[int, str]] = {}
        self._doubts: Mapping[str, Doubt] = {}
        self._marks: Mapping[str, RowIcon] = {}
        self._mono = theme.font(mono=True)
        self.two_lines = False
        """Whether the names' cells show both a label and an identifier."""
        self.noted = False
        """Whether any row has an icon. The others then leave room for one, so that the names line up."""
        blank = QPixmap(16, 16)
        blank.fill(Qt.GlobalColor.transparent)
        self._no_icon = QIcon(blank)

    def refresh(self) -> None:
        """Follow the draft without a reset, which would close the cell being typed in."""
        document, libraries = self.author.document, self.author.reading.libraries
        if (source := (self.sheet, document, *libraries.values())) != self._source:
            self._source = source
            self._read(document, libraries)
        columns, rows = self._all_columns, self._all_rows
        if self._filter:
            rows = [row for row in rows if row.key in self._pinned or self._filter in self._searched(row)]
        self.filtered, self._cells = len(rows) < len(self._all_rows), {}
        if self.unfolded:
            rows = [each for row in rows for each in (row, *(row.unfolded() if row.key in self.unfolded else ()))]
        if not self.columns:
            self.beginResetModel()
            self.columns, self.rows = columns, rows
            self.endResetModel()
        else:
            self._set_columns(columns)
            self._set_rows(rows)
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
        self._faults = self._locate_faults()
        doubts = reversed(self.author.doubts if isinstance(self.sheet, EntrySheet) else ())
        self._doubts = {key: each for each in doubts for section, key in each.entries if section == self.sheet.section}
        self._repaint()

    def set_filter(self, text: str) -> None:
        self._filter, self._pinned = text.strip().casefold(), set()
        self.refresh()

    def set_marks(self, marks: Mapping[str, RowIcon]) -> None:
        """Put an icon and a remark on the names of some rows."""
        if marks != self._marks:
            self._marks = marks
            self._repaint()
            self.marked.emit()

    def set_results(self, results: Mapping[str, FormulaResult]) -> None:
        if results != self.results:
            self.results = results
            self._repaint()
            self.marked.emit()

    def unfold(self, key: str, unfolded: bool) -> None:
        self.unfolded = self.unfolded | {key} if unfolded else self.unfolded - {key}
        self.refresh()

    def subject_of(self, row: SheetRow | None) -> FormulaOwner:
        if row is None:
            return FormulaOwner(self.sheet.section)
        unit = text_of(next(iter(row.members.values()), row.fields).get("unit"))
        return FormulaOwner(self.sheet.section, row.parent or row.key, row.parent and row.key, unit)

    def label_of(self, row: SheetRow) -> str:
        return row.label or self.author.study.label(
            split_key(row.key).name if row.members else row.key, self.sheet.section
        )

    def name_lines(self, row: SheetRow) -> tuple[str, str]:
        """What a row's name cell shows, and under that its identifier where the author needs both."""
        name, indices = split_key(row.key)
        if row.parent or not isinstance(self.sheet, EntrySheet):
            return indices if row.parent else row.key, ""
        if self.two_lines:
            return row.label or made_label(name if row.members else row.key), row.key
        if self.sheet.section in IN_FORMULAS:
            return row.key, ""
        return (f"{row.label or made_label(name)} [{indices}]" if row.members else row.label or made_label(row.key)), ""

    def about(self, row: SheetRow | None, *fields: str) -> str:
        """Where a row came from, then any further fields."""
        if row is None:
            return ""
        cell, *others = (row.fields.get(field) for field in ("cell", *fields))
        origin = row.library or (cell if isinstance(cell, str) else "")
        parts = (origin and f"From {origin}", *others)
        return "  ·  ".join(part.strip() for part in parts if part and isinstance(part, str))

    def row_at(self, index: Index) -> SheetRow | None:
        return self.rows[index.row()] if 0 <= index.row() < len(self.rows) else None

    def index_of(self, key: str, field: str = "") -> QModelIndex:
        row = next((number for number, each in enumerate(self.rows) if each.key == key), -1)
        return self.index(row, self._column_of(field))

    def text_at(self, index: Index) -> str:
        if (row := self.row_at(index)) is None:
            return ""
        if (place := (index.row(), index.column())) not in self._cells:
            self._cells[place] = self.sheet.cell(row, self.columns[index.column()])
        return self._cells[place]

    def shown_in(self, place: int, most: int) -> list[str]:
        """Some texts of a column: those of its first rows, or the results that are known."""
        if isinstance(column := self.columns[place], ResultColumn):
            return [result.text for result in self.results.values()]
        return [self._shown(self.sheet.cell(row, column), column) for row in self.rows[:most]]

    def write(self, label: str, cells: Mapping[tuple[int, int], str]) -> bool:
        """Set cells, given by row and column, in one undoable edit."""
        by_row: dict[int, dict[int, str]] = {}
        for (row, column), text in cells.items():
            if row < len(self.rows) or text:
                by_row.setdefault(row, {})[column] = text.strip()
        if not self._own(list(by_row)):
            return False
        self.author.warn_of(cells.values())
        changes = [RowChange(self.rows[row].key if row < len(self.rows) else None, by_row[row]) for row in by_row]
        libraries = self.author.reading.libraries
        return not changes or self._edit(label, lambda document: self.sheet.write(document, libraries, changes))

    def paste(self, block: Sequence[Sequence[str]], top: int, left: int) -> bool:
        # A block begun on a member's row stays among the members, and one begun elsewhere passes over them.
        family = row.parent if (row := self.row_at(self.index(top, 0))) else ""
        keys = [row.key for row in self.rows[top:] if not row.library and row.parent == family]
        if family and len(block) > len(keys) and left:
            self.author.shell.notify(f"{len(block)} rows were pasted, and only {len(keys)} members fit here.", "fail")
            return False
        libraries = self.author.reading.libraries
        self.author.warn_of(cell for cells in block for cell in cells)
        return self._own([top]) and self._edit("Paste", lambda d: self.sheet.paste(d, libraries, block, keys, left))

    def remove(self, rows: Sequence[int]) -> bool:
        keys = [self.rows[row].key for row in rows if row < len(self.rows)]
        label = f"Delete {self.sheet.noun}" if len(keys) == 1 else f"Delete {len(keys)} rows"
        return bool(keys) and self._own(rows) and self._edit(label, lambda document: self.sheet.remove(document, keys))

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows) + 1

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        row = self.row_at(index)
        if not index.isValid() or (column := self.columns[index.column()]).fixed:
            return _READ_ONLY
        if row and not self.sheet.editable(row, column):
            return _READ_ONLY
        return _READ_ONLY | Qt.ItemFlag.ItemIsUserCheckable if column.kind == "flag" else _EDITABLE

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _ALIGNMENT and column.kind == "number":
            return _RIGHT
        return column.title if role == _DISPLAY else kit.tip(column.hint) if role == _TIP else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        number, place = index.row(), index.column()
        column = self.columns[place]
        if role == _ALIGNMENT:
            return _RIGHT if column.kind == "number" else None
        if number >= len(self.rows):
            if role == _DISPLAY and not place:
                return f"New {self.sheet.noun.split()[-1]}…"
            return QColor(theme.current().faint) if role == _INK else "" if role == _EDIT else None
        row = self.rows[number]
        text, formula = self.text_at(index), column.is_formula
        if isinstance(column, ResultColumn):
            return self._result_data(self.results.get(row.key), role)
        if column.kind == "flag" and role in (_DISPLAY, _TICK):
            return _TICKS.get(text, Qt.CheckState.PartiallyChecked) if role == _TICK else None
        if role in (_FONT, _PAPER) and self.sheet.is_heading(row, column) and row.key not in self._faults:
            return theme.font(0, True) if role == _FONT else QColor(theme.current().sunken)
        if role == _DISPLAY:
            return self._shown(text, column) or column.default
        if role == _EDIT:
            return text
        if role == _FONT:
            return self._mono if formula else None
        if role == _INK:
            return (
                QColor(theme.current().muted)
                if row.library or not text or (row.parent and (formula or not place))
                else None
            )
        if role == _PAPER:
            return QColor(theme.current().bad_soft) if place in self._faults.get(row.key, ()) else None
        if role == _ICON and not place and (note := self._note(row)):
            return icons.icon(note.icon or note.tone, note.tone)
        if role == _ICON and not place and self.noted:
            return self._no_icon
        if role == _TIP:
            note = None if place else self._note(row)
            usual = (
                note.text
                if note
                else text[:2000]
                if place
                else "\n".join(filter(None, (row.label, text, self.about(row))))
            )
            return kit.tip(self._faults.get(row.key, {}).get(place) or usual)
        return None

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if role == _TICK:
            value = "yes" if Qt.CheckState(value) == Qt.CheckState.Checked else ""
        if str(value).strip() == self.text_at(index):
            return True
        column = self.columns[index.column()]
        verb = "Add" if self.row_at(index) is None else "Rename" if column.kind == "name" else "Edit"
        return self.write(f"{verb} {self.sheet.noun}", {(index.row(), index.column()): str(value)})

    def doubt_on(self, row: SheetRow | None) -> Doubt | None:
        return self._doubts.get(row.key) if row else None

    def fault_at(self, index: Index) -> str:
        row = self.row_at(index)
        faults = self._faults.get(row.key, {}) if row else {}
        return faults.get(index.column()) or next(iter(faults.values()), "")

    def _read(self, document: StudyText, libraries: Libraries) -> None:
        self._all_columns = tuple(column for column in self.sheet.columns(document, libraries) if not column.hidden)
        self._all_rows, self._searchable = self.sheet.rows(document, libraries), {}
        labelled = [row for row in self._all_rows if "label" in row.fields and row.label]
        in_formulas = self.sheet.section in IN_FORMULAS
        self.two_lines = isinstance(self.sheet, EntrySheet) and any(
            in_formulas or name_and_label(row.label)[0] != row.key for row in labelled
        )

    def _shown(self, text: str, column: Column) -> str:
        if text and column.field == "constraint":
            return self.author.study.label(text, "constraints")
        return text[:_LONGEST_SHOWN].replace("\n", " ")

    def _result_data(self, result: FormulaResult | None, role: int) -> Any:
        if result is None:
            return None
        if role == _ICON and result.status:
            tone = (
                "warn" if result.status == "error" or (result.advisory and result.status == "fail") else result.status
            )
            return icons.icon(tone, tone)
        return result.text if role == _DISPLAY else kit.tip(result.detail or result.text) if role == _TIP else None

    def _note(self, row: SheetRow) -> RowIcon | None:
        if faults := self._faults.get(row.key):
            return RowIcon("fail", "\n".join(dict.fromkeys(faults.values())))
        if doubt := self.doubt_on(row):
            return RowIcon("warn", doubt.text, "question")
        if not row.parent and (review := text_of(row.fields.get("review"))):
            return RowIcon("warn", f"To confirm: {review}")
        if (
            marked := next((key for key in (row.key, *row.members) if key in self._marks), None)
            if self._marks
            else None
        ):
            return self._marks[marked]
        return RowIcon("neutral", f"From the library {row.library}", "link") if row.library and not row.parent else None

    def _edit(self, label: str, change: Edit) -> bool:
        if self._filter:
            # What is added or edited under a filter stays in sight.
            hidden = {row.key for row in self.sheet.rows(self.author.document, {})} - {row.key for row in self.rows}
            if done := self.author.edit(label, change):
                self._pinned = {row.key for row in self.sheet.rows(self.author.document, {})} - hidden
                self.refresh()
            return done
        return self.author.edit(label, change)

    def _own(self, rows: Sequence[int]) -> bool:
        foreign = next((self.rows[n] for n in rows if 0 <= n < len(self.rows) and self.rows[n].library), None)
        if foreign:
            self.author.shell.notify(f"That row belongs to the library {foreign.library}. Open it to edit it.", "warn")
        return foreign is None

    def _set_columns(self, columns: tuple[Column, ...]) -> None:
        """Columns come and go where the two lists first differ, so that the others keep their widths."""
        pairs = enumerate(zip(self.columns, columns, strict=False))
        first = next((n for n, (old, new) in pairs if old.title != new.title), min(len(columns), len(self.columns)))
        if (more := len(columns) - len(self.columns)) > 0:
            self.beginInsertColumns(_TOP, first, first + more - 1)
            self.columns = columns
            self.endInsertColumns()
        elif more < 0:
            self.beginRemoveColumns(_TOP, first, first - more - 1)
            self.columns = columns
            self.endRemoveColumns()
        self.columns = columns

    def _set_rows(self, rows: list[SheetRow]) -> None:
        """Rows are added after the blank one, which thereby becomes the first of them and keeps the cursor."""
        old, new = len(self.rows), len(rows)
        if new > old:
            self.beginInsertRows(_TOP, old + 1, new)
            self.rows = rows
            self.endInsertRows()
        elif new < old:
            self.beginRemoveRows(_TOP, new + 1, old)
            self.rows = rows
            self.endRemoveRows()
        self.rows = rows

    def _locate_faults(self) -> dict[str, dict[int, str]]:
        faults: dict[str, dict[int, str]] = {}
        for fault in self.author.reading.faults:
            if found := self.sheet.locate(fault, self.rows):
                key, field = found
                places = [
                    n
                    for n, column in enumerate(self.columns)
                    if field and column.field in (field, field.partition("[")[0])
                ]
                for place, faulty in product(places or [0], filter(None, (key, fault.member))):
                    faults.setdefault(faulty, {}).setdefault(place, fault.cause)
        return faults

    def _column_of(self, field: str) -> int:
        return next((number for number, column in enumerate(self.columns) if column.field == field), 0)

    def _repaint(self) -> None:
        marked = self._faults.keys() | self._doubts.keys() | self._marks.keys()
        likely = (r for r in self.rows if r.key in marked or r.library or r.members or "review" in r.fields)
        self.noted = any(map(self._note, likely))
        if self.columns:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows), len(self.columns) - 1), [_DISPLAY])

    def _searched(self, row: SheetRow) -> str:
        if (text := self._searchable.get(row.key)) is None:
            # Most columns of a long sheet are empty, and cost as much to read as the others.
            columns = (c for c in self._all_columns if c.field in row.fields or row.members or type(c) is not Column)
            cells = (self.sheet.cell(row, column) for column in columns)
            text = self._searchable[row.key] = "\n".join((row.key, *cells, *row.members)).casefold()
        return text
