"""The grid: typing, the clipboard and the keys that a spreadsheet's users expect."""

from __future__ import annotations

import re

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QMenu,
    QTableView,
    QWidget,
)

from workbench.editing import arranging
from workbench.editing.spreadsheets.sheets import EntrySheet, Sheet, SheetRow
from workbench.editing.yaml_text.document import text_of
from workbench.gui import kit
from workbench.gui.author.formula_entry.formula_field import FormulaField
from workbench.gui.author.remedies import recasts
from workbench.gui.author.session import AuthorSession, EditorPlace
from workbench.gui.author.sheets.frozen_names import FrozenNames
from workbench.gui.author.sheets.sheet_cells import SheetDelegate, fold_area, row_step
from workbench.gui.author.sheets.sheet_fit import SheetFit
from workbench.gui.author.sheets.sheet_model import SheetModel
from workbench.gui.clipboard import text_of_cells
from workbench.gui.kit import Index

MOST_PASTED_CELLS = 200_000
_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"|([^\t\n]*))([\t\n])')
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


class SheetView(QTableView):
    moved = Signal()
    """The current cell, or what it holds, is different."""
    typing = Signal(FormulaField)
    """A formula's cell has been opened."""

    def __init__(self, author: AuthorSession, sheet: Sheet, name: str) -> None:
        super().__init__()
        kit.dress_table(self, name)
        self.author, self.sheet_model = author, SheetModel(author, sheet, self)
        self._home: int | None = None
        self.setModel(self.sheet_model)
        delegate = SheetDelegate(self, self.sheet_model)
        delegate.typing.connect(self.typing)
        delegate.finished.connect(self.finish)
        delegate.entered.connect(self.enter)
        self.setItemDelegate(delegate)
        self.setShowGrid(True)
        self.setIconSize(QSize(16, 16))
        self.setTabKeyNavigation(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        triggers = QTableView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.setWordWrap(True)
        self.frozen = FrozenNames(self)
        self._fit = SheetFit(self, self.sheet_model)
        self.sheet_model.marked.connect(self._fit.apply)
        author.changed.connect(self.refresh)
        author.checked.connect(self.refresh)
        author.doubted.connect(self.refresh)
        author.finishing.connect(self.finish)
        author.started.connect(self._start_afresh)

    @property
    def current_row(self) -> SheetRow | None:
        return self.sheet_model.row_at(self.currentIndex())

    def set_sheet(self, sheet: Sheet) -> None:
        self.sheet_model.sheet = sheet
        self.sheet_model.refresh()
        self._fit.apply()

    def refresh(self) -> None:
        if self.isVisible():
            self.sheet_model.refresh()
            self._fit.apply()
            if not self.currentIndex().isValid():
                self.selectionModel().setCurrentIndex(
                    self.sheet_model.index(0, 0), QItemSelectionModel.SelectionFlag.NoUpdate
                )
            self.moved.emit()

    def finish(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, _HINT.NoHint)

    def enter(self, step: int = 1) -> None:
        """Finish the cell and go down a row, or up, back to the column at which any tabbing began."""
        index, home = self.currentIndex(), self._home
        self.finish()
        below = self.sheet_model.index(index.row() + step, index.column() if home is None else home)
        if below.isValid():
            self.setCurrentIndex(below)

    def toggle_members(self) -> None:
        """Unfold the current family into its members, or fold it again."""
        self.finish()
        model, row, column = self.sheet_model, self.current_row, self.currentIndex().column()
        if row and (row.members or row.parent):
            key = row.parent or row.key
            self.setCurrentIndex(model.index(model.index_of(key).row(), column))
            model.unfold(key, key not in model.unfolded)
            self._fit.apply()
            self.moved.emit()

    def reveal(self, editor_place: EditorPlace) -> None:
        if family := next((row.key for row in self.sheet_model.rows if editor_place.name in row.members), None):
            self.sheet_model.unfold(family, True)
            self._fit.apply()
        if (index := self.sheet_model.index_of(editor_place.name, editor_place.field)).isValid():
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
        keys = [row.parent or row.key for index in sorted(chosen) if (row := model.row_at(index)) and not row.library]
        if model.filtered:
            self.author.shell.notify("Clear the filter to move rows.", "warn")
        elif keys and self.author.edit("Move rows", lambda d: arranging.shifted(d, model.sheet.section, keys, down)):
            top, bottom = (model.index(model.index_of(key).row(), column) for key in (keys[0], keys[-1]))
            self.setCurrentIndex(bottom if down else top)
            self.selectionModel().select(QItemSelection(top, bottom), QItemSelectionModel.SelectionFlag.ClearAndSelect)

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

    def fill_down(self) -> None:
        """Copy the top cell of the selection into those below it, or else the cell above into the selected one."""
        self.finish()
        model, columns = self.sheet_model, dict[int, list[int]]()
        for index in sorted(self._chosen()):
            if not (column := model.columns[index.column()]).fixed and column.kind != "name":
                columns.setdefault(index.column(), []).append(index.row())
        cells: dict[tuple[int, int], str] = {}
        for place, rows in columns.items():
            # The blank row is filled only when it alone is selected.
            source, *below = [row for row in rows if row < len(model.rows)] if rows[1:] else (rows[0] - 1, rows[0])
            if source >= 0:
                cells |= dict.fromkeys(((row, place) for row in below), model.text_at(model.index(source, place)))
        if cells:
            model.write("Fill down", cells)
        else:
            self.author.shell.notify("Select a cell and those below it to fill them. Names are not filled.", "warn")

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
        self._fit.apply()
        if 0 <= top < event.oldSize().height() and event.size().height() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    def scrollTo(self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible) -> None:
        """A cell is never left under the names."""
        super().scrollTo(index, hint)
        if index.column() > 0 and (covered := self.columnWidth(0) - self.visualRect(index).left()) > 0:
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - covered)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._home = None
        self.moved.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self._on_fold(event):
            self.toggle_members()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._on_fold(event):
            self.toggle_members()
        else:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = {_KEY.Copy: self.copy, _KEY.Cut: self.cut, _KEY.Paste: self.paste, _KEY.Delete: self.clear_cells}
        if self.state() == QTableView.State.EditingState:
            event.accept()
        elif command := next((run for key, run in keys.items() if event.matches(key)), None):
            command()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.enter(row_step(event))
        elif event.key() == Qt.Key.Key_Escape:
            # Tab moves between cells, so this is the keyboard's way out of the grid.
            self.setTabKeyNavigation(False)
            self.focusNextChild()
            self.setTabKeyNavigation(True)
        elif event.key() == Qt.Key.Key_Tab:
            self._tab(QTableView.CursorAction.MoveNext)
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
            self._tab(moves[hint])
        self.moved.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, row = QMenu(self), self.current_row
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for title, run in (
            ("Cut", self.cut),
            ("Copy", self.copy),
            ("Paste", self.paste),
            ("Fill down", self.fill_down),
        ):
            menu.addAction(title, run)
        menu.addSeparator()
        if row and (row.members or row.parent):
            shown = row.parent or row.key in self.sheet_model.unfolded
            menu.addAction("Hide members" if shown else "Show members", self.toggle_members)
        if row and not row.library:
            if (name := self.sheet_model.columns[0]).kind == "name" and self.sheet_model.sheet.editable(row, name):
                menu.addAction("Rename everywhere", self.rename)
            if text_of(row.fields.get("review")):
                menu.addAction("Mark as confirmed", self._mark_reviewed)
            if isinstance(sheet := self.sheet_model.sheet, EntrySheet) and not row.parent:
                self.finish()
                for remedy in recasts(self.author, sheet.section, row.key):
                    menu.addAction(kit.literal(remedy.title), remedy.run)
                menu.addAction("Move up", lambda: self.shift_rows(False))
                menu.addAction("Move down", lambda: self.shift_rows(True))
            menu.addAction("Delete rows", self.delete_rows)
        menu.popup(event.globalPos())

    def _tab(self, move: QTableView.CursorAction) -> None:
        home, row = self.currentIndex().column() if self._home is None else self._home, self.currentIndex().row()
        self.setCurrentIndex(self.moveCursor(move, Qt.KeyboardModifier.NoModifier))
        self._home = home if self.currentIndex().row() == row else None

    def _on_fold(self, event: QMouseEvent) -> bool:
        index = self.indexAt(point := event.position().toPoint())
        row = None if index.column() else self.sheet_model.row_at(index)
        return bool(row and row.members) and fold_area(self.visualRect(index)).contains(point)

    def _mark_reviewed(self) -> None:
        column = [column.field for column in self.sheet_model.columns].index("review")
        self.sheet_model.write("Mark as confirmed", {(index.row(), column): "" for index in self._chosen()})

    def _open(self, row: int) -> None:
        self.finish()
        self.setFocus()
        self.setCurrentIndex(index := self.sheet_model.index(row, 0))
        if index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(index)

    def _chosen(self) -> list[QModelIndex]:
        return self.selectedIndexes() or [index for index in [self.currentIndex()] if index.isValid()]

    def _start_afresh(self) -> None:
        self.reset()
        self._fit.forget()
        self.sheet_model.unfolded.clear()
        self.refresh()
