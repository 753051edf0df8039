"""Fields that offer completions.

The list is a child of the window and never has the focus. A real pop-up would grab the keyboard, and keys typed
ahead of a busy window would be lost as it closed: `15` could arrive as `5`.
"""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from workbench.editing.completion import Completion
from workbench.gui import kit, theme

MOST_OFFERED = 50
_MOST_VISIBLE = 8
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}
_ACCEPTING = (Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Enter)


def only_away(event: QEvent) -> bool:
    """Whether the focus has only gone to a menu or another window, from which the author will come back."""
    reasons = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
    return isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() in reasons


class OfferingField(QLineEdit):
    finished = Signal()
    """Enter was pressed, or the author went on to another field."""

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent, maxLength=200_000)
        self.setAccessibleName(name)
        self.offers: Sequence[Completion] = ()
        """Those on show."""
        self._list: _List | None = None
        self.returnPressed.connect(self.finished)

    def offer(self, offers: Sequence[Completion], chosen: int = -1, left: int = 0) -> None:
        self.offers = offers
        if offers and self._list is None:
            self._list = _List(self.window())
            self._list.rows.itemClicked.connect(self._take_clicked)
            self.destroyed.connect(self._list.deleteLater)
        if self._list is not None:
            self._list.show_offers(offers, chosen, self, left)

    def take(self, offer: Completion) -> bool:
        """Put an offer into the text. True if the key that chose it has done its work."""
        raise NotImplementedError

    def handles(self, event: QEvent) -> bool:
        """Act on a key that is meant for the list."""
        if not (self.offers and self._list and isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        key, offers, chosen = Qt.Key(event.key()), self.offers, self._list.chosen
        if key in _STEPS:
            self._list.choose(min(max(chosen + _STEPS[key], 0), len(offers) - 1))
            return True
        if key in (*_ACCEPTING, Qt.Key.Key_Escape, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End):
            self.offer(())
        return key == Qt.Key.Key_Escape or (key in _ACCEPTING and chosen >= 0 and self.take(offers[chosen]))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and self.handles(event):
            return True
        if event.type() == QEvent.Type.MouseButtonPress:
            self.offer(())
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.offer(())
        super().focusOutEvent(event)
        if not only_away(event):
            self.finished.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.offers:
            self.offer(())

    def _take_clicked(self) -> None:
        if self._list and self.offers:
            offer = self.offers[self._list.chosen]
            self.offer(())
            if not self.take(offer):
                self.returnPressed.emit()


class WordField(OfferingField):
    """A field for one word. If the words offered are the only ones allowed, the start of one stands for it."""

    def __init__(self, name: str, words: Sequence[str] = (), only: bool = False, parent: QWidget | None = None) -> None:
        super().__init__(name, parent)
        self.words, self._only = words, only
        self.textEdited.connect(self._offer_words)

    def offer_all(self) -> None:
        if self._only and self.isVisible() and not self.isModified():
            self.offer([Completion(word) for word in self.words[:MOST_OFFERED]])

    def take(self, offer: Completion) -> bool:
        self.selectAll()
        self.insert(offer.text)
        self.offer(())
        return False

    def _offer_words(self, typed: str) -> None:
        begun = [word for word in self.words if word.casefold().startswith(typed.casefold())] if typed else []
        offers = [] if typed in begun else [Completion(word) for word in begun[:MOST_OFFERED]]
        self.offer(offers, 0 if self._only else -1)


class _List(QFrame):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setProperty("role", "popup")
        self.rows = QTreeWidget(columnCount=2)
        self.rows.setAccessibleName("Completions")
        self.rows.setHeaderHidden(True)
        self.rows.setRootIsDecorated(False)
        self.rows.header().setStretchLastSection(False)
        self.rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rows.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(kit.column(self.rows, margins=4))

    @property
    def chosen(self) -> int:
        return self.rows.currentIndex().row()

    def choose(self, row: int) -> None:
        self.rows.setCurrentIndex(self.rows.model().index(row, 0))

    def show_offers(self, offers: Sequence[Completion], chosen: int, field: QWidget, left: int) -> None:
        self.rows.clear()
        self.setVisible(bool(offers))
        if not offers:
            return
        for offer in offers:
            QTreeWidgetItem(self.rows, [offer.text, offer.note]).setForeground(1, QColor(theme.current().muted))
        self.choose(chosen)
        measure, window = self.fontMetrics().horizontalAdvance, field.window()
        notes = max(measure(offer.note) for offer in offers)
        self.rows.setColumnHidden(1, not notes)
        self.rows.setColumnWidth(1, notes + 20)
        width = min(max(max(measure(offer.text) for offer in offers) + notes + 64, 110), 480)
        height = self.rows.sizeHintForRow(0) * min(len(offers), _MOST_VISIBLE) + 10
        corner = field.mapTo(window, QPoint(left, field.height() + 2))
        above = corner.y() + height > window.height()
        top = corner.y() - (field.height() + height + 4) * above
        self.setGeometry(min(corner.x(), window.width() - width), top, width, height)
        self.raise_()
