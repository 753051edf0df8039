"""The list of Author mode's pages, each with its number of entries and a mark if any has an error."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from workbench.gui import icons, kit, theme
from workbench.gui.author.pages import PageKind, page_of
from workbench.gui.author.session import AuthorSession
from workbench.gui.kit import Index

_COUNT, _GAP_ABOVE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_GAP = 11


class Navigator(QListWidget):
    def __init__(self, author: AuthorSession, kinds: Sequence[PageKind]) -> None:
        super().__init__()
        self.setAccessibleName("Pages")
        self._author, self._kinds = author, kinds
        self.setItemDelegate(_Counted(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(148)
        self.setIconSize(QSize(16, 16))
        for kind in kinds:
            item = QListWidgetItem(kind.title, self)
            item.setSizeHint(QSize(0, 30 + _GAP * kind.opens_group))
            item.setData(_GAP_ABOVE, kind.opens_group)
            item.setToolTip(kit.tip(kind.hint))
        author.changed.connect(self._show)
        author.checked.connect(self._show)
        author.doubted.connect(self._show)
        author.tested.connect(self._show)
        self.currentRowChanged.connect(self._show)
        theme.on_change(self._show)
        self._show()

    def _show(self) -> None:
        reading = self._author.reading
        faulty = {page_of(fault.section) for fault in reading.problems}
        faulty |= {"examples"} if self._author.failing else set()
        doubtful = {section for section, _, _ in reading.reviews} | ({"tasks"} if reading.plan_faults else set())
        doubtful |= {page_of(section) for doubt in self._author.doubts for section, _ in doubt.entries}
        for number, kind in enumerate(self._kinds):
            sections = [each.get(kind.id) for each in (self._author.document, *reading.libraries.values())]
            count = sum(len(section) for section in sections if section and not isinstance(section, str))
            mark = "fail" if kind.id in faulty else "warn" if kind.id in doubtful else ""
            self.item(number).setIcon(
                icons.icon(mark or kind.icon, mark or ("accent" if number == self.currentRow() else "muted"))
            )
            self.item(number).setData(_COUNT, count)


class _Counted(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.data(_GAP_ABOVE):
            area, option = option.rect, QStyleOptionViewItem(option)
            painter.fillRect(area.left() + 8, area.top() + _GAP // 2, area.width() - 16, 1, theme.current().border)
            option.rect = area.adjusted(0, _GAP, 0, 0)
        super().paint(painter, option, index)
        if count := index.data(_COUNT):
            painter.save()
            painter.setPen(QColor(theme.current().faint))
            painter.setFont(theme.font(-2))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(option.rect.adjusted(0, 0, -8, 0), right, str(count))
            painter.restore()
