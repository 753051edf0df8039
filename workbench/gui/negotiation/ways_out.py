"""The ways out as a table: who gives what, by how much, at what cost and with what consequence."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent, QTextLayout
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui import theme
from workbench.gui.cell_table import PADDING, CellTable, TableCell
from workbench.gui.kit import Index
from workbench.negotiation.menu import Menu, MenuOption
from workbench.negotiation.options import is_loose
from workbench.negotiation.wording import cost_words, moves_of, remarks_on, size_words
from workbench.study.model import Study

TITLE, OWNER, BEFORE, ENOUGH, AFTER, SIZE, COST = range(7)
_HEADINGS = ("Way out, and its consequence", "Owner", "From", "Just enough", "To", "Size", "Cost")
_LINE, _REMARK_LINE, _EDGE = 18, 16, 4
_MOST_LINES, _MOST_REMARK_LINES = 4, 2
_LEAST_FOR_TITLES, _WIDEST = 230, 210


class WaysOutTable(CellTable):
    hovered = Signal(str)
    """The option under the pointer, or nothing."""

    def __init__(self) -> None:
        super().__init__("Ways out", _HEADINGS)
        self._study, self._menu = Study(), Menu()
        self.options: dict[str, MenuOption] = {}
        self._taken = ("", "")
        self._under_pointer = ""
        self.setItemDelegate(_Lines(self))
        self.setMouseTracking(True)
        self.entered.connect(self._enter)
        self.viewportEntered.connect(self._enter)

    def show_options(self, study: Study, menu: Menu, options: Sequence[MenuOption]) -> None:
        scrolled = self.verticalScrollBar().value()
        self.rows.set_names(())
        self._study, self._menu, self.options = study, menu, {option.id: option for option in options}
        self.rows.set_names(tuple(self.options))
        self._fit()
        self.verticalScrollBar().setValue(scrolled)

    def mark_taken(self, identifier: str, words: str) -> None:
        self._taken = identifier, words
        self._fit()
        self.viewport().update()

    def cells(self, row: int) -> tuple[TableCell, ...]:
        study, option = self._study, self.options[self.rows.names[row]]
        given, titles, owners = moves_of(study, option)
        if more := len(given[_MOST_LINES:]):
            given, owners = given[: _MOST_LINES - 1], owners[: _MOST_LINES - 1]
            titles = [*titles[: _MOST_LINES - 1], f"and {more + 1:,} more changes"]
        ink = "text" if option.resolves or not option.concessions else "muted"
        keys = ", ".join(each.term.key for each in option.concessions[:20])
        tip = "\n".join(filter(None, [study.labelled(option.title), keys, *(text for text, _ in self.remarks(option))]))
        cost = cost_words(study, option.recommended.cost) if study.cost and option.recommended else ""

        def stacked(lines: Sequence[str], ink: str = ink, bold: bool = False) -> TableCell:
            return TableCell("\n".join(lines), ink, tip=tip, bold=bold)

        def numbers(field: str) -> list[str]:
            return [each.show(getattr(each, field)) for each in given]

        return (
            stacked(titles, bold=True),
            stacked(owners),
            stacked(numbers("before"), "muted"),
            stacked(
                [f"{'≈ ' * is_loose(each)}{n}" for each, n in zip(given, numbers("smallest"), strict=True)], "muted"
            ),
            stacked(numbers("recommended"), bold=True),
            stacked([size_words(study, each) for each in given]),
            stacked([cost]),
        )

    def remarks(self, option: MenuOption) -> list[tuple[str, str]]:
        """The line under a row, in parts, each with its ink."""
        taken = [(f"{self._taken[1]}.", "pass")] if option.id == self._taken[0] else []
        return taken + remarks_on(self._study, self._menu, option)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            for row in self.in_sight:
                remark = self._remark(row)
                bottom = self.rowViewportPosition(row) + self.rowHeight(row) - _EDGE
                remark.draw(painter, QPointF(PADDING, bottom - _REMARK_LINE * remark.lineCount()))

    def _remark(self, row: int) -> QTextLayout:
        """Wrapped across all the columns."""
        parts = self.remarks(self.options[self.rows.names[row]])
        font, width = theme.font(-1), self.viewport().width() - 2 * PADDING
        room = round(width * (_MOST_REMARK_LINES - 0.3))
        text = QFontMetrics(font).elidedText(" ".join(words for words, _ in parts), Qt.TextElideMode.ElideRight, room)
        layout, spans, start = QTextLayout(text, font), [], 0
        for words, ink in parts:
            spans.append(span := QTextLayout.FormatRange())
            span.start, span.length, start = start, len(words), start + len(words) + 1
            span.format.setForeground(QColor(theme.current().ink(ink)))
        layout.setFormats(spans)
        layout.beginLayout()
        while text and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, _REMARK_LINE * line.lineNumber()))
        layout.endLayout()
        return layout

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def leaveEvent(self, event: QEvent) -> None:
        self._enter()

    def is_under_pointer(self, row: int) -> bool:
        return self.rows.names[row] == self._under_pointer

    def _enter(self, index: QModelIndex | None = None) -> None:
        if (name := self.rows.names[index.row()] if index else "") != self._under_pointer:
            self._under_pointer = name
            self.viewport().update()
            self.hovered.emit(name)

    def _fit(self) -> None:
        """A column with nothing in it goes, and so does Just enough if the titles need its room."""
        rows, widths = range(len(self.rows.names)), {}
        for column in range(OWNER, len(_HEADINGS)):
            lines = {line for row in rows for line in self.rows.cell(row, column).text.splitlines()}
            measure = self.fontMetrics().horizontalAdvance
            widest = max(map(measure, lines), default=0) * (1.06 if column == AFTER else 1)
            widths[column] = widest and min(round(max(widest, measure(_HEADINGS[column]) + 2)) + 14, _WIDEST)
        if self.viewport().width() - sum(widths.values()) < _LEAST_FOR_TITLES:
            widths[ENOUGH] = 0
        for column, width in widths.items():
            self.setColumnHidden(column, not width)
            if width:
                self.setColumnWidth(column, int(width))
        for row in rows:
            remark = _REMARK_LINE * self._remark(row).lineCount()
            self.setRowHeight(row, 2 * _EDGE + _LINE * len(self.rows.cell(row, TITLE).text.splitlines()) + remark)


class _Lines(QStyledItemDelegate):
    """Draws a line of a cell for each term of its option."""

    def __init__(self, table: WaysOutTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, colours, area = self._table, theme.current(), QRect(option.rect)
        cell = table.rows.cell(index.row(), index.column())
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(colours.accent_soft))
        elif table.is_under_pointer(index.row()):
            painter.fillRect(area, QColor(colours.sunken))
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, QColor(colours.grid))
        painter.setPen(QColor(colours.ink(cell.ink)))
        painter.setFont(theme.font(0, bold=cell.bold))
        line = QRect(area.left() + PADDING, area.top() + _EDGE, area.width() - PADDING - 2, _LINE)
        for text in cell.text.splitlines():
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)
            line.translate(0, _LINE)
        painter.restore()
