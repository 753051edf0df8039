"""The sizes of a sheet's columns and rows: the essential columns fill the view, and long formulas wrap."""

from __future__ import annotations

from collections.abc import Sequence
from heapq import nlargest
from operator import is_not

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication
from PySide6.QtWidgets import QTableView

from workbench.editing.spreadsheets.columns import Column, ResultColumn
from workbench.editing.spreadsheets.sheets import SheetRow
from workbench.gui import kit, theme
from workbench.gui.author.sheets.sheet_cells import FOLD, ICON, MARGINS
from workbench.gui.author.sheets.sheet_model import SheetModel

_WIDEST_NAME, _WIDEST_CELL, _WIDEST_PROSE = 250, 170, 420
_NARROWEST_PROSE, _NARROWEST_WRAPPED = 140, 160
_MOST_MEASURED = 100
_MOST_WRAPPED = 200
_MOST_LINES = 4
_LABELLED_HEIGHT = 40


class SheetFit(QObject):
    def __init__(self, view: QTableView, model: SheetModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model
        self.sized: dict[str, int] = {}
        """The widths that the author has given columns."""
        self._heights: dict[int, int] = {}
        self._state: object = None
        self._texts: tuple[object, ...] = ()
        self._mono = QFontMetrics(theme.font(mono=True))
        self._small = QFontMetrics(theme.font(-2, mono=True))
        view.horizontalHeader().sectionResized.connect(self._note_width)

    def apply(self) -> None:
        model = self._model
        texts = model.rows, model.results, model.columns
        state = self._view.viewport().width(), model.noted, dict(self.sized)
        if model.columns and (state != self._state or any(map(is_not, texts, self._texts))):
            self._state, self._texts = state, texts
            for number, width in enumerate(self._widths()):
                self._view.setColumnWidth(number, width)
            self._fit_rows()

    def forget(self) -> None:
        self.sized.clear()
        self._state = None

    def _widths(self) -> list[int]:
        """The view ends at the edge of a column, after the essential ones and as many more as have room."""
        columns, room = self._model.columns, self._view.viewport().width()
        widths = [self.sized.get(each.title) or self._natural(number, each) for number, each in enumerate(columns)]
        shown = sum(not column.further for column in columns)
        while shown < len(columns) and sum(widths[: shown + 1]) <= room:
            shown += 1
        free = [number for number in range(shown) if columns[number].title not in self.sized]
        elastic = [number for number in free if _wraps(columns[number])]
        give = sum(max(widths[number] - _NARROWEST_WRAPPED, 0) for number in elastic)
        while (
            shown > 2 and sum(widths[:shown]) - give > room and not any(self._model.shown_in(shown - 1, _MOST_MEASURED))
        ):
            shown -= 1
        free, spare = [number for number in free if number < shown], room - sum(widths[:shown])
        if spare > 0:
            for count, number in enumerate(grown := [n for n in elastic if n < shown] or free, -len(grown)):
                spare -= (share := spare // -count)
                widths[number] += share
        # What wraps gives way first, and then what has grown to hold its cells.
        for least in (dict.fromkeys(elastic, _NARROWEST_WRAPPED), {n: columns[n].width for n in free}):
            slack = {number: widths[number] - width for number, width in least.items() if widths[number] > width}
            for count, number in enumerate(sorted(slack, key=slack.__getitem__), -len(slack)):
                spare += (cut := min(slack[number], max(-(spare // -count), 0)))
                widths[number] -= cut
        return widths

    def _natural(self, number: int, column: Column) -> int:
        model, measure = self._model, self._view.fontMetrics().horizontalAdvance
        if column.is_formula:
            wanted = self._view.viewport().width() * 2 // 5
        elif column.kind == "name":
            rows = nlargest(8, model.rows, key=_name_length)
            lines = ((*model.name_lines(row), FOLD * bool(row.members)) for row in rows)
            names = (max(measure(top), self._small.horizontalAdvance(under)) + fold for top, under, fold in lines)
            blank = measure(model.index(len(model.rows), 0).data())
            wanted = min(max(max(names, default=0) + ICON * model.noted, blank) + MARGINS, _WIDEST_NAME)
        else:
            texts = model.shown_in(number, _MOST_MEASURED)
            longest = max(map(measure, nlargest(3, {column.default, *(text[:80] for text in set(texts))}, key=len)))
            marked = isinstance(column, ResultColumn) and model.sheet.section == "constraints"
            wanted = min(longest + MARGINS + ICON * marked, _WIDEST_PROSE if column.further else _WIDEST_CELL)
        return max(column.width, wanted, measure(column.title) + 16)

    def _fit_rows(self) -> None:
        model, header = self._model, self._view.verticalHeader()
        usual = _LABELLED_HEIGHT if model.two_lines else kit.ROW_HEIGHT
        if header.defaultSectionSize() != usual:
            header.setDefaultSectionSize(usual)
        heights: dict[int, int] = {}
        for number, column in enumerate(model.columns if len(model.rows) <= _MOST_WRAPPED else ()):
            if _wraps(column) and not column.further:
                for row, height in enumerate(self._wrapped(number, model.shown_in(number, _MOST_WRAPPED))):
                    if height > heights.get(row, usual):
                        heights[row] = height
        for row in self._heights.keys() | heights.keys():
            header.resizeSection(row, heights.get(row, usual))
        self._heights = heights

    def _wrapped(self, number: int, texts: Sequence[str]) -> list[int]:
        metrics = self._mono if self._model.columns[number].is_formula else self._view.fontMetrics()
        box = QRect(0, 0, self._view.columnWidth(number) - MARGINS, 0)
        most = _MOST_LINES * metrics.lineSpacing()
        return [min(metrics.boundingRect(box, Qt.TextFlag.TextWordWrap, text).height(), most) + 10 for text in texts]

    def _note_width(self, number: int, old: int, new: int) -> None:
        if self._view.horizontalHeader().underMouse() and QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            self.sized[self._model.columns[number].title] = new


def _name_length(row: SheetRow) -> int:
    return 0 if row.parent else max(len(row.key), len(row.label)) if "label" in row.fields else len(row.key)


def _wraps(column: Column) -> bool:
    return column.is_formula or (column.kind == "text" and column.width >= _NARROWEST_PROSE)
