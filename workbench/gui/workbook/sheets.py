"""The workbook's sheets: a bar for the current cell's formula, the grid with its traces, and the sheets' tabs."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QObject, QPoint, QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QMenu, QTabBar, QWidget

from workbench.gui import kit, theme
from workbench.gui.grid import BLANK, CellGrid, CellStyle, GridModel, paint_cell
from workbench.gui.workbook import words
from workbench.gui.workbook.finder import FindBar
from workbench.gui.workbook.session import WorkbookSession
from workbench.importers.workbooks.api import CellRef, Worksheet

FEEDING, FED = 4, 2
"""The theme's series for the cells that feed the current one, and for those that it feeds."""
_KINDS = {
    "input": CellStyle(ink="accent", fill="info"),
    "formula": CellStyle(fill="sunken"),
    "check": CellStyle(ink="lock", fill="lock", bold=True),
    "text": CellStyle(),
}
_LEAST_ROWS, _LEAST_COLUMNS, _FEW_SHEETS = 40, 14, 4
_CHARACTER, _USUAL_WIDTH, _ROOM_FOR_ICON, _WIDEST = 7.4, 9.0, 18, 420
_MEASURED_ROWS, _MOST_CURVES, _MOST_SELECTED = 80, 12, 20_000


class SheetCells(GridModel):
    def __init__(self, session: WorkbookSession, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._session = session
        self.sheet = Worksheet("")
        self._marks: dict[CellRef, words.RoleMark] = {}
        self._looks: dict[tuple[int, int], CellStyle] = {}
        session.changed.connect(self._mark)

    def show(self, sheet: Worksheet) -> None:
        self.beginResetModel()
        self.sheet, self._looks = sheet, {}
        self.rows, self.columns = max(sheet.rows + 3, _LEAST_ROWS), max(sheet.columns + 2, _LEAST_COLUMNS)
        self.endResetModel()

    def ref(self, row: int, column: int) -> CellRef:
        return CellRef(self.sheet.name, row + 1, column + 1)

    def look(self, row: int, column: int) -> CellStyle:
        if (row, column) not in self._looks:
            self._looks[row, column] = self._look(self.ref(row, column))
        return self._looks[row, column]

    def tip(self, row: int, column: int) -> str:
        cell = self._session.book.cell(self.ref(row, column)) if self._session.book else None
        return "\n".join(filter(None, (cell.shown[:1000], cell.formula[:1000]))) if cell else ""

    def _look(self, ref: CellRef) -> CellStyle:
        cell, mark = self._session.book.cell(ref) if self._session.book else None, self._marks.get(ref)
        look = BLANK
        if cell is not None:
            look, number = _KINDS[cell.kind], not isinstance(cell.value, str | bool)
            look = replace(look, text=words.shown_in(cell), number=number, bold=look.bold or cell.bold)
        return replace(look, ink=mark.tone, fill=mark.tone, edge=mark.tone, icon=mark.icon) if mark else look

    def _mark(self) -> None:
        session = self._session
        problems = session.derivation.problems if session.current else ()
        self._marks = words.marks_of(session.roles) | dict.fromkeys(session.conflicting, words.CONFLICTING)
        self._marks |= {
            problem.cell: words.UNBOUNDED if problem.kind == "range" else words.FAULTY
            for problem in problems
            if problem.cell
        }
        self._looks = {}
        self.redraw()


class TracedGrid(CellGrid):
    """Rings the cells that feed the current one and those that it feeds, and joins them to it."""

    def __init__(self, cells: SheetCells) -> None:
        super().__init__("Sheet", cells)
        self.centre: CellRef | None = None
        self.traced: dict[int, list[CellRef]] = {}

    def paint_over(self, painter: QPainter) -> None:
        if self.centre is None:
            return
        block, centre = self.visible(), QRectF(self.area_of(self.centre.row - 1, self.centre.column - 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for series, cells in self.traced.items():
            colour = theme.current().series[series]
            for ref in cells:
                if len(cells) > _MOST_CURVES and not block.contains(ref.column - 1, ref.row - 1):
                    continue
                area = QRectF(self.area_of(ref.row - 1, ref.column - 1))
                painter.setPen(QPen(QColor(colour), 1.6))
                painter.drawRoundedRect(area.adjusted(0.8, 0.8, -0.8, -0.8), 3, 3)
                if len(cells) <= _MOST_CURVES:
                    _join(painter, *((area, centre) if series == FEEDING else (centre, area)), colour)


def _join(painter: QPainter, source: QRectF, target: QRectF, colour: str) -> None:
    """An arrow between two cells. Within a column it bows out to the left, where labels leave room."""
    rightward, leftward = source.right() <= target.left() + 1, target.right() <= source.left() + 1
    leaves, arrives = (1, -1) if rightward else (-1, 1) if leftward else (-1, -1)
    start = QPointF(source.center().x() + leaves * source.width() / 2, source.center().y())
    end = QPointF(target.center().x() + arrives * target.width() / 2, target.center().y())
    if (end - start).manhattanLength() < 8:
        return
    reach = min(14 + 2.2 * math.sqrt(abs(end.y() - start.y())), 64)
    curve = QPainterPath(start)
    curve.cubicTo(start + QPointF(leaves * reach, 0), end + QPointF(arrives * reach, 0), end)
    painter.strokePath(curve, QPen(theme.colour(colour, 170), 1.3))
    head = QPainterPath(end)
    for side in (-3.5, 3.5):
        head.lineTo(end + QPointF(arrives * 7, side))
    painter.fillPath(head, QColor(colour))


class _Sample(QWidget):
    def __init__(self, look: CellStyle) -> None:
        super().__init__()
        self._look = look
        self.setFixedSize(QSize(self.fontMetrics().horizontalAdvance(look.text) + 16, 20))
        self.setAccessibleName(f"Key: {look.text}")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_cell(painter, self.rect(), self._look)


class SheetsPanel(QFrame):
    def __init__(self, session: WorkbookSession) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "panel")
        self.cells = SheetCells(session, self)
        self.grid = TracedGrid(self.cells)
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Sheets")
        self.tabs.setExpanding(False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideNone)
        self.address, self.formula = kit.label(role="section"), kit.ElidedLabel(role="mono")
        self.address.setMinimumWidth(40)
        self.finder = FindBar(session)
        self._places: dict[str, tuple[int, int, int, int]] = {}
        bar = kit.row(self.address, (self.formula, 1), self.finder, margins=(12, 5, 6, 5))
        keys = (_Sample(replace(_KINDS[kind], text=kind.capitalize())) for kind in ("input", "formula", "check"))
        self._all = kit.tool_button("more", "All sheets", self._list_sheets)
        foot = kit.row(self._all, (self.tabs, 1), kit.row(*keys, spacing=4), spacing=2, margins=(4, 0, 8, 2))
        self.setLayout(kit.column(bar, kit.divider(), (self.grid, 1), kit.divider(), foot, spacing=0, margins=1))
        self.tabs.currentChanged.connect(self._turn)
        self.grid.selectionModel().selectionChanged.connect(self._select)
        self.grid.selectionModel().currentChanged.connect(self._select)
        session.loaded.connect(self._load)
        session.selected.connect(self._show_selection)
        session.revealed.connect(self.reveal)
        self._book_path = None if session.book is None else session.book.path
        self._load()

    def reveal(self, ref: CellRef) -> None:
        """Turn to a cell's sheet, bring it into view and select it."""
        if self._session.book is None or ref.sheet not in self._session.book.sheets:
            return
        self.tabs.setCurrentIndex(list(self._session.book.sheets).index(ref.sheet))
        index = self.cells.index(ref.row - 1, ref.column - 1)
        if not self.grid.viewport().rect().contains(self.grid.visualRect(index)):
            self.grid.horizontalScrollBar().setValue(0)
            far = self.grid.visualRect(index).right() > self.grid.viewport().width()
            self.grid.scrollTo(index, TracedGrid.ScrollHint.PositionAtCenter)
            if not far:
                self.grid.horizontalScrollBar().setValue(0)
        self.grid.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def turn_by(self, step: int) -> None:
        self.tabs.setCurrentIndex(min(max(self.tabs.currentIndex() + step, 0), self.tabs.count() - 1))

    def _list_sheets(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for number in range(self.tabs.count()):
            menu.addAction(self.tabs.tabText(number), partial(self.tabs.setCurrentIndex, number))
        menu.popup(self._all.mapToGlobal(QPoint(0, -menu.sizeHint().height())))

    def _load(self) -> None:
        book, shown = self._session.book, self.cells.sheet.name
        if book is None or book.path != self._book_path:
            self._places, shown, self.cells.sheet = {}, "", Worksheet("")
        self._book_path = book.path if book else None
        sheets = list(book.sheets.values()) if book else []
        self._all.setVisible(len(sheets) > _FEW_SHEETS)
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for sheet in sheets:
                self.tabs.addTab(kit.literal(sheet.name + " (hidden)" * sheet.hidden))
            roles, names = self._session.roles, [sheet.name for sheet in sheets]
            likely = (shown, *(ref.sheet for ref in (*roles.varied, *roles.required)))
            visible = (sheet.name for sheet in sheets if not sheet.hidden and sheet.rows)
            self.tabs.setCurrentIndex(next((names.index(name) for name in (*likely, *visible) if name in names), 0))
        self._turn()

    def _turn(self) -> None:
        grid, book = self.grid, self._session.book
        across, down, current = grid.horizontalScrollBar(), grid.verticalScrollBar(), grid.currentIndex()
        self._places[self.cells.sheet.name] = (across.value(), down.value(), current.row(), current.column())
        sheet = list(book.sheets.values())[self.tabs.currentIndex()] if book and book.sheets else Worksheet("")
        self.finder.sheet = sheet.name
        grid.clearSpans()
        self.cells.show(sheet)
        for area in sheet.merged:
            if area.height * area.width > 1:
                grid.setSpan(area.top - 1, area.left - 1, area.height, area.width)
        for column in range(self.cells.columns):
            grid.setColumnWidth(column, self._width(sheet, column))
        grid.updateGeometries()
        left, top, row, column = self._places.get(sheet.name, (0, 0, -1, -1))
        grid.setCurrentIndex(self.cells.index(row, column))
        across.setValue(left)
        down.setValue(top)
        self._select()

    def _width(self, sheet: Worksheet, column: int) -> int:
        """Excel's, widened for what cannot run on: a number cut short would be another number."""
        width = sheet.widths.get(column + 1, _USUAL_WIDTH) * _CHARACTER + 12
        if column < min(sheet.columns, 60):
            looks = [self.cells.look(row, column) for row in range(min(sheet.rows, _MEASURED_ROWS))]
            boxed = (look.text[:14] for look in looks if look.fill)
            beside = (
                look.text[:32] for row, look in enumerate(looks) if look.text and self.cells.look(row, column + 1).fill
            )
            advance = self.fontMetrics().horizontalAdvance
            width = max(width, advance(max(boxed, key=len, default="")) + 14 + _ROOM_FOR_ICON)
            width = max(width, advance(max(beside, key=len, default="")) + 20)
        return round(min(width, _WIDEST))

    def _select(self) -> None:
        book, current = self._session.book, self.grid.currentIndex()
        if book is None or not current.isValid():
            self._session.select(())
            return
        first = self.cells.ref(current.row(), current.column())
        within = (
            self.cells.ref(row, column)
            for block in self.grid.blocks()
            if block.width() * block.height() <= _MOST_SELECTED
            for row in range(block.top(), block.bottom() + 1)
            for column in range(block.left(), block.right() + 1)
        )
        self._session.select((first, *(ref for ref in within if ref != first and book.cell(ref))))

    def _show_selection(self) -> None:
        book, selection = self._session.book, self._session.selection
        ref = selection[0] if selection else None
        cell = book.cell(ref) if book and ref else None
        self.address.setText(ref.address if ref else book.path.name if book else "")
        self.formula.setText(cell.formula or words.show(book, ref, cell.value) if book and ref and cell else "")
        self.grid.centre, self.grid.traced = ref if len(selection) == 1 else None, {}
        if book and ref:
            for series, cells in ((FEEDING, book.precedents(ref)), (FED, book.dependents(ref))):
                self.grid.traced[series] = [each for each in cells if each.sheet == ref.sheet]
        self.grid.viewport().update()
