"""The grid: typing, the clipboard and the keys that a spreadsheet's users expect."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from workbench.formulas.units import COMMON_UNITS
from workbench.gui import kit
from workbench.gui.author.formula_field import FormulaField
from workbench.gui.author.offers import OfferingField, WordField, only_away
from workbench.gui.author.session import AuthorSession, Spot
from workbench.gui.author.sheet_model import Index, SheetModel
from workbench.study.editing import arranging
from workbench.study.editing.document import text_of
from workbench.study.editing.entries import MAIN_FIELD
from workbench.study.editing.sheets import EntrySheet, Row, Sheet

MOST_PASTED_CELLS = 200_000
_WIDEST_NAME = 250
_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"|([^\t\n]*))([\t\n])')
_RECASTS = {
    "derived": "Work out by a formula",
    "parameters": "Fix as a parameter",
    "constraints": "Give it a condition",
}
_KEY = QKeySequence.StandardKey
_HINT = QAbstractItemDelegate.EndEditHint


def cells_of(text: str) -> list[list[str]]:
    """The cells that a spreadsheet put on the clipboard: tabs between them, and quotes round any with a line end."""
    rows: list[list[str]] = [[]]
    for quoted, plain, ending in _CELL.findall(re.sub(r"\r\n?", "\n", text) + "\n"):
        rows[-1].append((quoted.replace('""', '"') or plain).strip())
        if ending == "\n":
            rows.append([])
    return [row for row in rows if any(row)]


def text_of_cells(rows: Sequence[Sequence[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)
    return stream.getvalue().removesuffix("\n")


class SheetView(QTableView):
    moved = Signal()
    """The current cell, or what it holds, is different."""
    typing = Signal(FormulaField)
    """A formula's cell has been opened."""

    def __init__(self, author: AuthorSession, sheet: Sheet, name: str) -> None:
        super().__init__()
        kit.dress_table(self, name)
        self.author, self.sheet_model = author, SheetModel(author, sheet, self)
        self.advances = True
        """Whether Enter moves down. Where the current row has an editor of its own, it is better to stay."""
        self._home: int | None = None
        self._fitted = self._formula_width = 0
        self.setModel(self.sheet_model)
        self.setItemDelegate(_Cells(self))
        self.setShowGrid(True)
        self.setIconSize(QSize(16, 16))
        self.setTabKeyNavigation(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        triggers = QTableView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.horizontalHeader().setStretchLastSection(True)
        self.sheet_model.modelReset.connect(self._size_columns)
        author.changed.connect(self.refresh)
        author.checked.connect(self.refresh)
        author.finishing.connect(self.finish)
        author.started.connect(self._start_afresh)

    @property
    def current_row(self) -> Row | None:
        return self.sheet_model.row_at(self.currentIndex())

    def set_sheet(self, sheet: Sheet) -> None:
        self.sheet_model.sheet = sheet
        self.sheet_model.refresh()
        self._fit_names()

    def refresh(self) -> None:
        if self.isVisible():
            self.sheet_model.refresh()
            self._fit_names()
            if not self.currentIndex().isValid():
                self.selectionModel().setCurrentIndex(
                    self.sheet_model.index(0, 0), QItemSelectionModel.SelectionFlag.NoUpdate
                )
            self.moved.emit()

    def finish(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, _HINT.NoHint)

    def enter(self) -> None:
        """Finish the cell and go down a row, back to the column at which any tabbing began."""
        index, home = self.currentIndex(), self._home
        self.finish()
        below = self.sheet_model.index(index.row() + 1, index.column() if home is None else home)
        if below.isValid() and self.advances:
            self.setCurrentIndex(below)

    def reveal(self, spot: Spot) -> None:
        if (index := self.sheet_model.index_of(spot.name, spot.field)).isValid():
            self.setCurrentIndex(index)
            self.scrollTo(index)

    def add_row(self) -> None:
        self._open(len(self.sheet_model.rows))

    def rename(self) -> None:
        self._open(self.currentIndex().row())

    def delete_rows(self) -> None:
        self.finish()
        self.sheet_model.remove(sorted({index.row() for index in self._chosen()}))

    def shift_rows(self, down: bool) -> None:
        self.finish()
        model, chosen, column = self.sheet_model, self._chosen(), self.currentIndex().column()
        keys = [row.key for index in sorted(chosen) if (row := model.row_at(index)) and not row.library]
        if len(model.rows) < model.total:
            self.author.shell.notify("Clear the filter to move rows.", "warn")
        elif keys and self.author.edit("Move rows", lambda d: arranging.shifted(d, model.sheet.section, keys, down)):
            top, bottom = (model.index(model.index_of(key).row(), column) for key in (keys[0], keys[-1]))
            self.setCurrentIndex(bottom if down else top)
            self.selectionModel().select(QItemSelection(top, bottom), QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def recast(self, target: str) -> None:
        """Move the current row to another sheet, and go to the cell that it needs there."""
        self.finish()
        section, row = self.sheet_model.sheet.section, self.current_row
        if row and self.author.edit(_RECASTS[target], lambda d: arranging.recast(d, section, row.key, target)):
            self.author.revealed.emit(Spot(target, row.key, MAIN_FIELD[target]))

    def copy(self) -> None:
        chosen = self._chosen()
        rows, columns = sorted({index.row() for index in chosen}), sorted({index.column() for index in chosen})
        model = self.sheet_model
        cells = [[model.text_at(model.index(row, column)) for column in columns] for row in rows]
        QGuiApplication.clipboard().setText(text_of_cells(cells))

    def cut(self) -> None:
        self.copy()
        self.clear_cells()

    def paste(self) -> None:
        text, chosen = QGuiApplication.clipboard().text(), self._chosen()
        if text.count("\t") + text.count("\n") > MOST_PASTED_CELLS:
            self.author.shell.notify(f"At most {MOST_PASTED_CELLS:,} cells can be pasted at once.", "fail")
        elif not (block := cells_of(text)) or not chosen:
            self.author.shell.notify("The clipboard holds no cells.", "warn")
        elif len(block) == len(block[0]) == 1:
            self.sheet_model.write("Paste", {(index.row(), index.column()): block[0][0] for index in chosen})
        else:
            self.sheet_model.paste(block, min(i.row() for i in chosen), min(i.column() for i in chosen))

    def clear_cells(self) -> None:
        """Clearing a name deletes its row."""
        model, chosen = self.sheet_model, self._chosen()
        whole = len({index.column() for index in chosen}) == len(model.columns)
        if whole or any(model.columns[index.column()].kind == "name" for index in chosen):
            self.delete_rows()
        else:
            model.write("Clear cells", {(index.row(), index.column()): "" for index in chosen})

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A remark that appears under the sheet must not push the current row out of sight."""
        top = self.visualRect(self.currentIndex()).top()
        super().resizeEvent(event)
        self._widen_formulas()
        if 0 <= top < event.oldSize().height() and event.size().height() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._home = None
        self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = {_KEY.Copy: self.copy, _KEY.Cut: self.cut, _KEY.Paste: self.paste, _KEY.Delete: self.clear_cells}
        if self.state() == QTableView.State.EditingState:
            event.accept()
        elif command := next((run for key, run in keys.items() if event.matches(key)), None):
            command()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit(self.currentIndex(), QTableView.EditTrigger.EditKeyPressed, event)
        elif event.key() == Qt.Key.Key_Escape:
            # Tab moves between cells, so this is the keyboard's way out of the grid.
            self.setTabKeyNavigation(False)
            self.focusNextChild()
            self.setTabKeyNavigation(True)
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Tab moves along the row without opening the next cell."""
        super().closeEditor(editor, _HINT.NoHint)
        moves = {
            _HINT.EditNextItem: QTableView.CursorAction.MoveNext,
            _HINT.EditPreviousItem: QTableView.CursorAction.MovePrevious,
        }
        if hint in moves:
            home, row = self.currentIndex().column() if self._home is None else self._home, self.currentIndex().row()
            self.setCurrentIndex(self.moveCursor(moves[hint], Qt.KeyboardModifier.NoModifier))
            self._home = home if self.advances and self.currentIndex().row() == row else None
        self.moved.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, row = QMenu(self), self.current_row
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for title, run in (("Cut", self.cut), ("Copy", self.copy), ("Paste", self.paste)):
            menu.addAction(title, run)
        if row and not row.library:
            menu.addSeparator()
            if self.sheet_model.columns[0].kind == "name":
                menu.addAction("Rename everywhere", self.rename)
            if text_of(row.fields.get("review")):
                menu.addAction("Mark as reviewed", self._mark_reviewed)
            if isinstance(sheet := self.sheet_model.sheet, EntrySheet):
                for target in arranging.RECASTS.get(sheet.section, ()):
                    menu.addAction(_RECASTS[target], partial(self.recast, target))
                menu.addAction("Move up", lambda: self.shift_rows(False))
                menu.addAction("Move down", lambda: self.shift_rows(True))
            menu.addAction("Delete rows", self.delete_rows)
        menu.popup(event.globalPos())

    def _mark_reviewed(self) -> None:
        column = [column.field for column in self.sheet_model.columns].index("review")
        self.sheet_model.write("Mark as reviewed", {(index.row(), column): "" for index in self._chosen()})

    def _open(self, row: int) -> None:
        self.finish()
        self.setFocus()
        self.setCurrentIndex(index := self.sheet_model.index(row, 0))
        if index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(index)

    def _chosen(self) -> list[QModelIndex]:
        return self.selectedIndexes() or [index for index in [self.currentIndex()] if index.isValid()]

    def _size_columns(self) -> None:
        self._fitted = self._formula_width = 0
        for number, column in enumerate(self.sheet_model.columns):
            self.setColumnWidth(number, max(column.width, self.fontMetrics().horizontalAdvance(column.title) + 18))
        self._widen_formulas()

    def _widen_formulas(self) -> None:
        """On a large screen formulas get more of the room, until the author sizes their column."""
        for number, column in enumerate(self.sheet_model.columns):
            if column.kind in ("value", "condition") and self._formula_width in (0, self.columnWidth(number)):
                self._formula_width = max(column.width, self.width() * 2 // 5)
                self.setColumnWidth(number, self._formula_width)

    def _fit_names(self) -> None:
        """Widen the first column to hold every name and its icon."""
        longest = max((row.key for row in self.sheet_model.rows), key=len, default="")
        width = min(self.fontMetrics().horizontalAdvance(longest) + 44, _WIDEST_NAME)
        if width > self._fitted:
            self._fitted = width
            self.setColumnWidth(0, max(width, self.columnWidth(0)))

    def _start_afresh(self) -> None:
        self.reset()
        self._size_columns()
        self.refresh()


class _Cells(QStyledItemDelegate):
    def __init__(self, view: SheetView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        # A style sheet's item rule hides the model's background.
        if isinstance(paper := index.data(Qt.ItemDataRole.BackgroundRole), QColor):
            painter.fillRect(option.rect, paper)
        super().paint(painter, option, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = self._view.sheet_model
        column, row = model.columns[index.column()], model.row_at(index)
        if column.kind in ("value", "condition"):
            field = FormulaField(model.author, column.title, column.kind == "condition", parent)
            field.unit = text_of(row.fields.get("unit")) if row else ""
            field.setProperty("opened", False)
            self._view.typing.emit(field)
            return field
        words = COMMON_UNITS if column.kind == "unit" else column.choices
        editor = WordField(column.title, words, bool(column.choices), parent)
        editor.returnPressed.connect(self._view.finish)
        QTimer.singleShot(0, editor, editor.offer_all)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Only once: a later refresh of the model must not undo what has been typed since."""
        if not editor.property("opened"):
            editor.setProperty("opened", True)
            assert isinstance(editor, QLineEdit)
            editor.setText(self._view.sheet_model.text_at(index))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        model.setData(index, editor.text())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, OfferingField) and watched.handles(event):
            return True
        pressed = event.key() if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress else None
        if pressed in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Qt would commit from the event queue, after keys that were typed ahead.
            self._view.enter()
            return True
        return not only_away(event) and super().eventFilter(watched, event)
