"""A sheet's first column, which stays in sight while the others scroll under it."""

from __future__ import annotations

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QTableView, QWidget

from workbench.gui import theme


class FrozenNames(QWidget):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        self.hide()
        for bar in (view.horizontalScrollBar(), view.verticalScrollBar()):
            bar.valueChanged.connect(self._follow)
            bar.rangeChanged.connect(self._follow)
        view.selectionModel().currentChanged.connect(self._follow)
        view.model().dataChanged.connect(self._follow)

    def paintEvent(self, event: QPaintEvent) -> None:
        view, colours, top = self._view, theme.current(), self._view.horizontalHeader().height()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.surface))
            last = view.rowAt(self.height() - top)
            for row in range(max(view.rowAt(0), 0), view.model().rowCount() if last < 0 else last + 1):
                option = QStyleOptionViewItem()
                option.state, option.palette = QStyle.StateFlag.State_Enabled, view.palette()
                option.widget, option.font, option.decorationSize = view, view.font(), view.iconSize()
                option.displayAlignment = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
                option.decorationAlignment = Qt.AlignmentFlag.AlignCenter
                option.rect = QRect(0, top + view.rowViewportPosition(row), self.width() - 1, view.rowHeight(row) - 1)
                if row == view.currentIndex().row():
                    painter.fillRect(option.rect, QColor(colours.sunken))
                view.itemDelegate().paint(painter, option, view.model().index(row, 0))
                painter.fillRect(0, option.rect.bottom() + 1, self.width(), 1, colours.border)
            painter.fillRect(0, 0, self.width(), top, colours.surface)
            painter.fillRect(0, top - 1, self.width(), 1, colours.border)
            painter.fillRect(self.width() - 1, 0, 1, self.height(), colours.border_strong)
            painter.setPen(QColor(colours.muted))
            painter.setFont(view.horizontalHeader().font())
            title = view.model().headerData(0, Qt.Orientation.Horizontal)
            painter.drawText(QRect(8, 0, self.width() - 8, top), Qt.AlignmentFlag.AlignVCenter, title)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        view = self._view
        if (row := view.rowAt(round(event.position().y()) - view.horizontalHeader().height())) >= 0:
            view.setFocus()
            view.setCurrentIndex(view.model().index(row, 0))

    def _follow(self) -> None:
        view, corner = self._view, self._view.horizontalHeader().pos()
        self.setGeometry(corner.x(), corner.y(), view.columnWidth(0), view.viewport().geometry().bottom() - corner.y())
        self.setVisible(view.horizontalScrollBar().value() > 0)
        self.update()
