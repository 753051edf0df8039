"""The small widgets and layouts from which every panel is built. None of them ever reads text as markup."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QCursor, QEnterEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTableView,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from workbench.gui import icons, theme
from workbench.gui.theme import Tone

Role = Literal["body", "muted", "caption", "heading", "title", "section", "mono"]
Kind = Literal["normal", "primary", "danger", "flat", "segment", "search"]
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Index = QModelIndex | QPersistentModelIndex

STRETCH = None
"""In a row or a column, the space that takes up the slack."""
ROW_HEIGHT = 28
TONE_ICONS = {"neutral": "info", "info": "info", "pass": "pass", "fail": "fail", "warn": "warn", "lock": "lock"}
_SIZES = {"caption": -1, "section": -1, "heading": 1, "title": 7}


def tip(text: str) -> str:
    """Tooltips guess at rich text, so make this certainly rich, with the user's text escaped."""
    wrapping = "pre-wrap" if max(map(len, text.splitlines()), default=0) > 60 else "pre"
    return f'<p style="white-space:{wrapping}">{html.escape(text)}</p>' if text else ""


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(tip(text))


def literal(text: str) -> str:
    """Text for a button, tab or menu, where a lone ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def set_invalid(field: QWidget, invalid: bool) -> None:
    restyle(field, "invalid", invalid)


def frame(role: Literal["panel", "header", "popup", "segments", "backdrop", "divider", "plain", "ring"]) -> QFrame:
    result = QFrame()
    result.setProperty("role", role)
    return result


def divider() -> QFrame:
    line = frame("divider")
    line.setFixedHeight(1)
    return line


def label(text: str = "", role: Role = "body", wrap: bool = False, tone: Tone | None = None) -> QLabel:
    result = QLabel()
    _dress(result, text, role)
    result.setWordWrap(wrap)
    result.setProperty("tone", tone)
    return result


def _dress(target: QLabel, text: str, role: Role) -> None:
    target.setTextFormat(Qt.TextFormat.PlainText)
    target.setText(text)
    target.setProperty("role", role)
    target.setFont(theme.font(_SIZES.get(role, 0), role in ("heading", "title", "section"), role == "mono"))


class ElidedLabel(QLabel):
    """One line that gives way when space is short, and then shows the whole text as its tooltip."""

    def __init__(self, text: str = "", role: Role = "body") -> None:
        super().__init__()
        _dress(self, text, role)

    def minimumSizeHint(self) -> QSize:
        return QSize(24, self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + 4, self.fontMetrics().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and self.sizeHint().width() > self.width():
            QToolTip.showText(QCursor.pos(), tip(self.text()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        line = self.text().replace("\n", " ")
        shown = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, self.contentsRect().width())
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), shown)


class Glyph(QWidget):
    """An icon on its own."""

    def __init__(self, name: str, tone: str = "muted", size: int = 16) -> None:
        super().__init__()
        self.name, self.tone = name, tone
        self.setFixedSize(size, size)

    def set(self, name: str, tone: str) -> None:
        self.name, self.tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icons.paint(painter, self.rect(), self.name, self.tone)


def button(
    text: str, on_click: Callable[[], object] | None = None, kind: Kind = "normal", icon: str = "", tip: str = ""
) -> QPushButton:
    result = QPushButton(literal(text))
    result.setProperty("kind", kind)
    result.setAutoDefault(False)
    result.setAccessibleName(text)
    # A ring after every click is noise; it is for those who arrive by keyboard.
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    set_tip(result, tip)
    if icon:
        icons.bind(result, icon, {"primary": "on_accent", "danger": "bad", "flat": "accent"}.get(kind, "muted"))
    if on_click:
        result.clicked.connect(lambda: on_click())
    return result


def tool_button(
    icon: str, name: str, on_click: Callable[[], object] | None = None, checkable: bool = False
) -> QToolButton:
    result = QToolButton()
    result.setAccessibleName(name)
    result.setCheckable(checkable)
    set_tip(result, name)
    icons.bind(result, icon, "muted")
    if on_click:
        result.clicked.connect(lambda: on_click())
    return result


def action_button(action: QAction, kind: Kind = "normal") -> QPushButton:
    """A button that triggers an action and is enabled when it is."""
    icon = (action.property("boundIcon") or "").partition(" ")[0]
    result = button(action.iconText(), action.trigger, kind, icon)
    result.setToolTip(action.toolTip())
    result.setEnabled(action.isEnabled())
    action.enabledChanged.connect(result.setEnabled)
    return result


def row(*items: Item, spacing: int = 8, margins: int | tuple[int, int, int, int] = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, items, spacing, margins)
    return layout


def column(*items: Item, spacing: int = 8, margins: int | tuple[int, int, int, int] = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, spacing, margins)
    return layout


def _fill(layout: QBoxLayout, items: tuple[Item, ...], spacing: int, margins: int | tuple[int, int, int, int]) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)


def clear(layout: QLayout) -> None:
    """Delete everything in a layout."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)
            inner.deleteLater()


def scrolled(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content.setProperty("role", "scrolled")
    area.setWidget(content)
    return area


def table_view(name: str) -> QTableView:
    view = QTableView()
    dress_table(view, name)
    return view


def dress_table(view: QTableView, name: str) -> None:
    view.setAccessibleName(name)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


class Card(QFrame):
    clicked = Signal()
    hovered = Signal(bool)

    def __init__(self, tone: Tone | None = None, clickable: bool = False) -> None:
        super().__init__()
        self._clickable = clickable
        self.setProperty("role", "card")
        self.setProperty("tone", tone)
        self.setProperty("clickable", clickable)
        self.body = column(spacing=4, margins=(12, 10, 12, 10))
        self.setLayout(self.body)
        if clickable:
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def set_selected(self, selected: bool) -> None:
        restyle(self, "selected", selected)

    def set_tone(self, tone: Tone | None) -> None:
        restyle(self, "tone", tone)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.hovered.emit(True)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.setAccepted(self._clickable)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        inside = self.rect().contains(event.position().toPoint())
        if self._clickable and inside and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            self._clickable
            and self.hasFocus()
            and event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        ):
            self.clicked.emit()
        else:
            super().keyPressEvent(event)


class Chip(QWidget):
    """A word or two of status."""

    def __init__(self, text: str = "", tone: Tone = "neutral", icon: str = "") -> None:
        super().__init__()
        self.setFont(theme.font(-2, bold=True))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set(text, tone, icon)

    def set(self, text: str, tone: Tone = "neutral", icon: str = "") -> None:
        self._text, self.tone, self._icon = text, tone, icon
        self.setAccessibleName(text)
        self.updateGeometry()
        self.update()

    def text(self) -> str:
        return self._text

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._text) + (32 if self._icon else 16), 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        strong, soft = theme.current().tone(self.tone)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour(strong, 50))
            painter.setBrush(QColor(soft))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 9.5, 9.5)
            if self._icon:
                icons.paint(painter, QRectF(7, 3.5, 13, 13), self._icon, self.tone)
            painter.setPen(QColor(strong))
            area = self.rect().adjusted(24 if self._icon else 8, 0, 0, 0)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, self._text)


class EmptyState(QWidget):
    """What a panel shows when it has nothing to show: why, and what to do next."""

    def __init__(self, icon: str, title: str, text: str = "", button: QWidget | None = None) -> None:
        super().__init__()
        self.title, self.text = label(title, "heading", wrap=True), label(text, "muted", wrap=True)
        for words in (self.title, self.text):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        glyph = row(STRETCH, Glyph(icon, "faint", 28), STRETCH)
        offer = [row(STRETCH, button, STRETCH)] if button else []
        self.setLayout(column(STRETCH, glyph, self.title, self.text, *offer, STRETCH, spacing=6, margins=12))

    def set(self, title: str, text: str = "") -> None:
        self.title.setText(title)
        self.text.setText(text)


class Notice(QFrame):
    """An error or a note in place, hidden while there is none."""

    def __init__(self, tone: Tone = "fail") -> None:
        super().__init__()
        self._tone = tone
        self._glyph, self._words = Glyph(TONE_ICONS[tone], tone), label(wrap=True)
        self._words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._row = row(self._glyph, (self._words, 1), margins=(10, 6, 8, 6))
        self.setProperty("role", "notice")
        self.setLayout(self._row)
        self.hide()

    def add_button(self, button: QWidget) -> None:
        self._row.addWidget(button)

    def show_message(self, text: str, tone: Tone | None = None) -> None:
        tone = tone or self._tone
        restyle(self, "tone", tone)
        self._glyph.set(TONE_ICONS[tone], tone)
        self._words.setText(text)
        self.setAccessibleName(text)
        self.setVisible(bool(text))

    def clear(self) -> None:
        self.show_message("")

    def text(self) -> str:
        return self._words.text()


class Dialog(QDialog):
    """One that is freed when it closes."""

    def __init__(self, parent: QWidget, title: str, least_width: int = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if least_width:
            self.setMinimumWidth(least_width)


def confirm(
    parent: QWidget, title: str, text: str, accept_text: str, on_accept: Callable[[], object], danger: bool = False
) -> QDialog:
    """Ask a question without blocking the caller."""
    dialog = Dialog(parent, title, 420)
    accept = button(accept_text, dialog.accept, "danger" if danger else "primary")
    accept.setDefault(not danger)
    buttons = row(STRETCH, button("Cancel", dialog.reject), accept)
    dialog.setLayout(column(label(title, "heading", True), label(text, wrap=True), buttons, spacing=12, margins=20))
    dialog.accepted.connect(on_accept)
    dialog.open()
    return dialog
