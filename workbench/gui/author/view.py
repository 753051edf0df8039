"""Author mode: the verdict on top, the pages on the left, and the plot and the problems on the right."""

from __future__ import annotations

from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget, QWidget

from workbench.gui import kit
from workbench.gui.author.banner import AuthorBanner
from workbench.gui.author.editors.sheet_page import AuthorPage, SheetPage
from workbench.gui.author.findings import Findings
from workbench.gui.author.navigator import Navigator
from workbench.gui.author.pages import PAGES, SOURCE, page_of
from workbench.gui.author.plot_tools.plot_pane import PlotPane
from workbench.gui.author.session import AuthorSession, EditorPlace

_IDS = [kind.id for kind in PAGES]


class AuthorView(QWidget):
    def __init__(self, author: AuthorSession) -> None:
        super().__init__()
        self.author = author
        self.banner, self.navigator = AuthorBanner(author), Navigator(author, PAGES)
        self.findings = Findings(author)
        self._plot_room = QWidget()
        self.conflict = kit.Notice("warn")
        saving = author.saving
        self.conflict.add_button(kit.button("Load theirs", saving.take_theirs, tip="Undo brings yours back."))
        self.conflict.add_button(kit.button("Save mine as…", saving.save_as))
        self.conflict.add_button(
            kit.button("Overwrite", saving.keep_mine, "danger", tip="Theirs is kept as a .bak file.")
        )
        self._stack = QStackedWidget()
        self._pages: dict[str, AuthorPage] = {}
        side = _split(Qt.Orientation.Vertical, (self._plot_room, 470), (self.findings, 150))
        main = _split(Qt.Orientation.Horizontal, (self._stack, 740), (side, 460))
        main.setCollapsible(0, False)
        body = kit.row(_panel(self.navigator, 6), (main, 1), spacing=6)
        self.setLayout(kit.column(self.banner, self.conflict, (body, 1), spacing=6))
        self.navigator.currentRowChanged.connect(self._turn)
        author.revealed.connect(self.reveal)
        author.started.connect(self._open_first_page)
        saving.conflict_changed.connect(self._show_conflict)
        self._open_first_page()
        self._show_conflict()
        if author.current:
            self._add_plot()
        else:
            author.checked.connect(self._add_plot, Qt.ConnectionType.SingleShotConnection)

    @cached_property
    def plot(self) -> PlotPane:
        """It is built once there is something to plot, so that the sheet opens sooner."""
        return PlotPane(self.author)

    @property
    def page(self) -> AuthorPage:
        return self._pages[_IDS[self.navigator.currentRow()]]

    def show_page(self, id: str) -> AuthorPage:
        self.navigator.setCurrentRow(_IDS.index(id))
        return self.page

    def turn(self, step: int) -> None:
        self.show_page(_IDS[(self.navigator.currentRow() + step) % len(_IDS)]).setFocus()

    def reveal(self, editor_place: EditorPlace) -> None:
        page = self.show_page(page_of(editor_place.section))
        page.setFocus()
        page.reveal(editor_place)

    def show_uses(self) -> None:
        self.findings.setCurrentWidget(self.findings.uses)
        self.findings.uses.list.setFocus()

    @property
    def sheet_page(self) -> SheetPage | None:
        return self.page if isinstance(self.page, SheetPage) else None

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.page.setFocus()

    def _add_plot(self) -> None:
        self._plot_room.setLayout(kit.column(self.plot))

    def _turn(self, number: int) -> None:
        self.author.finishing.emit()
        kind = PAGES[number]
        if kind.id not in self._pages:
            self._pages[kind.id] = kind.build(self.author)
            self._stack.addWidget(self._pages[kind.id])
        self._stack.setCurrentWidget(self.page)
        if self.page.isAncestorOf(self.window().focusWidget() or self):
            self.page.setFocus()

    def _open_first_page(self) -> None:
        document = self.author.document
        first = "constraints" if document.get("constraints") else "study" if document.data else SOURCE
        self.show_page(first if self.author.draft else "study").setFocus()

    def _show_conflict(self) -> None:
        draft = self.author.draft
        name = draft.path.name if draft and draft.path else ""
        message = f"{name} was changed by another program, so your changes have not been saved over it."
        self.conflict.show_message(message if self.author.saving.conflict else "")


def _panel(content: QWidget, margins: int = 1) -> QFrame:
    panel = kit.frame("panel")
    panel.setLayout(kit.column(content, margins=margins))
    return panel


def _split(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=6)
    for number, (part, size) in enumerate(parts):
        splitter.addWidget(part if isinstance(part, QSplitter) else _panel(part, 3))
        splitter.setStretchFactor(number, size // 100)
    splitter.setSizes([size for _, size in parts])
    return splitter
