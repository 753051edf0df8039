"""How a sheet's cells are painted, and the editors that open in them."""

from __future__ import annotations

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from workbench.editing.spreadsheets.sheets import SheetRow
from workbench.formulas.unit_text.units import COMMON_UNITS
from workbench.gui import icons, theme
from workbench.gui.author.formula_entry.formula_field import FormulaField
from workbench.gui.author.formula_entry.offers import OfferingField, WordField, only_away
from workbench.gui.author.sheets.sheet_model import SheetModel
from workbench.gui.kit import Index

FOLD, ICON, MARGINS = 30, 24, 20
_INDENT = "\N{EM SPACE}"
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


def fold_area(cell: QRect) -> QRect:
    """Where a click on a family's name shows or hides its members."""
    return cell.adjusted(cell.width() - FOLD, 0, 0, 0)


def row_step(event: QKeyEvent) -> int:
    """Enter goes down a row, and with Shift up."""
    if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        return -1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
    return _STEPS.get(Qt.Key(event.key()), 0)


class SheetDelegate(QStyledItemDelegate):
    typing = Signal(FormulaField)
    """A formula's cell has been opened."""
    finished = Signal()
    entered = Signal(int)
    """The open cell is to be committed, and the cursor moved by so many rows."""

    def __init__(self, view: QTableView, model: SheetModel) -> None:
        super().__init__(view)
        self._view, self._model, self._small = view, model, theme.font(-2, mono=True)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """A member's name is indented under its family's, which keeps clear of its fold."""
        super().initStyleOption(option, index)
        model = self._model
        if model.columns[index.column()].kind == "name" and (row := model.row_at(index)):
            top, under = model.name_lines(row)
            option.text = "" if under else _INDENT * bool(row.parent) + top
            if row.members:
                room = self._view.columnWidth(0) - FOLD - ICON * model.noted - MARGINS + 6
                option.text = option.fontMetrics.elidedText(option.text, Qt.TextElideMode.ElideRight, room)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        # A style sheet's item rule hides the model's background.
        if isinstance(paper := index.data(Qt.ItemDataRole.BackgroundRole), QColor):
            painter.fillRect(option.rect, paper)
        super().paint(painter, option, index)
        row = None if index.column() else self._model.row_at(index)
        if row and self._model.name_lines(row)[1]:
            self._paint_label(painter, option.rect, row)
        if row and row.members:
            fold, unfolded = fold_area(option.rect), row.key in self._model.unfolded
            arrow = QRect(fold.right() - 15, fold.center().y() - 6, 14, 14)
            icons.paint(painter, arrow, "chevron-down" if unfolded else "chevron-right", "accent")
            painter.save()
            painter.setPen(QColor(theme.current().muted))
            painter.setFont(theme.font(-2))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(fold.adjusted(-FOLD, 0, -16, 0), right, str(len(row.members)))
            painter.restore()

    def _paint_label(self, painter: QPainter, cell: QRect, row: SheetRow) -> None:
        """The label, and under it the name that formulas use."""
        model, colours = self._model, theme.current()
        top, under = model.name_lines(row)
        area = cell.adjusted(9 + (ICON - 2) * model.noted, 0, -FOLD if row.members else -4, 0)
        painter.save()
        for text, font, ink, base in (
            (top, self._view.font(), colours.muted if row.library else colours.text, -2),
            (under, self._small, colours.muted, 13),
        ):
            painter.setFont(font)
            painter.setPen(QColor(ink))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area.left(), area.center().y() + base, shown)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = self._model
        column, row = model.columns[index.column()], model.row_at(index)
        if column.is_formula:
            field = FormulaField(model.author, column.title, model.subject_of(row), parent)
            field.setProperty("opened", False)
            self.typing.emit(field)
            return field
        words = COMMON_UNITS if column.kind == "unit" else column.choices
        editor = WordField(column.title, words, bool(column.choices), parent)
        editor.returnPressed.connect(self.finished)
        QTimer.singleShot(0, editor, editor.offer_all)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Only once: a later refresh of the model must not undo what has been typed since."""
        if not editor.property("opened"):
            editor.setProperty("opened", True)
            assert isinstance(editor, QLineEdit)
            editor.setText(self._model.text_at(index))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        model.setData(index, editor.text())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, OfferingField) and watched.handles(event):
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and (step := row_step(event)):
            # Qt would commit from the event queue, after keys that were typed ahead.
            self.entered.emit(step)
            return True
        return not only_away(event) and super().eventFilter(watched, event)
