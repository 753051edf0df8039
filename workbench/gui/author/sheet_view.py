"""The grid: typing, the clipboard and the keys that a spreadsheet's users expect."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence
from heapq import nlargest

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QRect,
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
    QMouseEvent,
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
from workbench.gui import icons, kit, theme
from workbench.gui.author.formula_field import FormulaField
from workbench.gui.author.offers import OfferingField, WordField, only_away
from workbench.gui.author.remedies import recasts
from workbench.gui.author.session import AuthorSession, Spot
from workbench.gui.author.sheet_model import Index, SheetModel
from workbench.study.editing import arranging
from workbench.study.editing.document import text_of
from workbench.study.editing.sheets import EntrySheet, Row, Sheet
from workbench.study.keys import split_key

MOST_PASTED_CELLS = 200_000
_WIDEST_NAME, _WIDEST_CELL = 250, 170
_MOST_MEASURED = 100
_FOLD, _ICON, _MARGINS = 30, 24, 20
_INDENT = "\N{EM SPACE}"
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


def text_of_cells(rows: Sequence[Sequence[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(rows)
    return stream.getvalue().removesuffix("\n")


def fold_area(cell: QRect) -> QRect:
    """Where a click on a family's name shows or hides its members."""
    return cell.adjusted(cell.width() - _FOLD, 0, 0, 0)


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
        self._sized: dict[str, int] = {}
        """The widths that the author has given columns."""
        self.setModel(self.sheet_model)
        self.setItemDelegate(_Cells(self))
        self.setShowGrid(True)
        self.setIconSize(QSize(16, 16))
        self.setTabKeyNavigation(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        triggers = QTableView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().sectionResized.connect(self._note_width)
        self.sheet_model.marked.connect(self._fit_columns)
        author.changed.connect(self.refresh)
        author.checked.connect(self.refresh)
        author.doubted.connect(self.refresh)
        author.finishing.connect(self.finish)
        author.started.connect(self._start_afresh)

    @property
    def current_row(self) -> Row | None:
        return self.sheet_model.row_at(self.currentIndex())

    def set_sheet(self, sheet: Sheet) -> None:
        self.sheet_model.sheet = sheet
        self.sheet_model.refresh()
        self._fit_columns()

    def refresh(self) -> None:
        if self.isVisible():
            self.sheet_model.refresh()
            self._fit_columns()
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

    def toggle_members(self) -> None:
        """Unfold the current family into its members, or fold it again."""
        self.finish()
        model, row, column = self.sheet_model, self.current_row, self.currentIndex().column()
        if row and (row.members or row.parent):
            key = row.parent or row.key
            self.setCurrentIndex(model.index(model.index_of(key).row(), column))
            model.unfold(key, key not in model.unfolded)
            self._fit_columns()
            self.moved.emit()

    def reveal(self, spot: Spot) -> None:
        if family := next((row.key for row in self.sheet_model.rows if spot.name in row.members), None):
            self.sheet_model.unfold(family, True)
            self._fit_columns()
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
        self._fit_columns()
        if 0 <= top < event.oldSize().height() and event.size().height() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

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
        menu.addSeparator()
        if row and (row.members or row.parent):
            shown = row.parent or row.key in self.sheet_model.unfolded
            menu.addAction("Hide members" if shown else "Show members", self.toggle_members)
        if row and not row.library:
            if (name := self.sheet_model.columns[0]).kind == "name" and self.sheet_model.sheet.editable(row, name):
                menu.addAction("Rename everywhere", self.rename)
            if text_of(row.fields.get("review")):
                menu.addAction("Mark as reviewed", self._mark_reviewed)
            if isinstance(sheet := self.sheet_model.sheet, EntrySheet) and not row.parent:
                self.finish()
                for remedy in recasts(self.author, sheet.section, row.key):
                    menu.addAction(kit.literal(remedy.title), remedy.run)
                menu.addAction("Move up", lambda: self.shift_rows(False))
                menu.addAction("Move down", lambda: self.shift_rows(True))
            menu.addAction("Delete rows", self.delete_rows)
        menu.popup(event.globalPos())

    def _on_fold(self, event: QMouseEvent) -> bool:
        index = self.indexAt(point := event.position().toPoint())
        row = None if index.column() else self.sheet_model.row_at(index)
        return bool(row and row.members) and fold_area(self.visualRect(index)).contains(point)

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

    def _fit_columns(self) -> None:
        """Columns grow to hold their cells, and formulas get more of a large screen, until the author sizes them."""
        model, measure = self.sheet_model, self.fontMetrics().horizontalAdvance
        for number, column in enumerate(model.columns):
            if column.title in self._sized:
                self.setColumnWidth(number, self._sized[column.title])
                continue
            if column.kind in ("value", "condition"):
                wanted = self.width() * 2 // 5
            elif column.kind == "name":
                longest = nlargest(8, (row for row in model.rows if not row.parent), key=lambda row: len(row.key))
                widest = max((measure(row.key) + _FOLD * bool(row.members) for row in longest), default=0)
                wanted = min(widest + _MARGINS + _ICON * model.noted, _WIDEST_NAME)
            else:
                rows = range(min(len(model.rows), _MOST_MEASURED))
                longest_text = max((column.default, *(model.index(n, number).data() or "" for n in rows)), key=len)
                wanted = min(
                    measure(longest_text[:40])
                    + 20
                    + _ICON * (column.field == "result" and model.sheet.section == "constraints"),
                    _WIDEST_CELL,
                )
            self.setColumnWidth(number, max(column.width, wanted, measure(column.title) + 16))

    def _note_width(self, number: int, old: int, new: int) -> None:
        dragged = self.horizontalHeader().underMouse() and QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton
        if dragged and number < len(self.sheet_model.columns) - 1:
            self._sized[self.sheet_model.columns[number].title] = new

    def _start_afresh(self) -> None:
        self.reset()
        self._sized.clear()
        self.sheet_model.unfolded.clear()
        self.refresh()


class _Cells(QStyledItemDelegate):
    def __init__(self, view: SheetView) -> None:
        super().__init__(view)
        self._view = view

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """A member's name is indented under its family's, which keeps clear of its fold."""
        super().initStyleOption(option, index)
        model = self._view.sheet_model
        if not index.column() and (row := model.row_at(index)):
            if row.parent:
                option.text = _INDENT + split_key(row.key).indices
            elif row.members:
                room = self._view.columnWidth(0) - _FOLD - _ICON * model.noted - _MARGINS + 6
                option.text = option.fontMetrics.elidedText(option.text, Qt.TextElideMode.ElideRight, room)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        # A style sheet's item rule hides the model's background.
        if isinstance(paper := index.data(Qt.ItemDataRole.BackgroundRole), QColor):
            painter.fillRect(option.rect, paper)
        super().paint(painter, option, index)
        if not index.column() and (row := self._view.sheet_model.row_at(index)) and row.members:
            fold, unfolded = fold_area(option.rect), row.key in self._view.sheet_model.unfolded
            arrow = QRect(fold.right() - 15, fold.center().y() - 6, 14, 14)
            icons.paint(painter, arrow, "chevron-down" if unfolded else "chevron-right", "accent")
            painter.save()
            painter.setPen(QColor(theme.current().muted))
            painter.setFont(theme.font(-2))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(fold.adjusted(-_FOLD, 0, -16, 0), right, str(len(row.members)))
            painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = self._view.sheet_model
        column, row = model.columns[index.column()], model.row_at(index)
        if column.kind in ("value", "condition"):
            field = FormulaField(model.author, column.title, model.subject_of(row), parent)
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
