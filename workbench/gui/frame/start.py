"""The first screen: a workbook to drop, New, Open and Import, recent files, and the bundled studies."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from workbench.gui import icons, kit, theme
from workbench.gui.frame.gallery import GalleryStudy, gallery_studies
from workbench.gui.frame.invitation import Invitation

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

_COLUMNS = 3
_MOST_ERROR_LINES = 14


class StartScreen(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.error = kit.Notice()
        self.error.add_button(kit.tool_button("close", "Dismiss", self.error.clear))
        self.cards: dict[str, kit.Card] = {}
        """By action, or by the file name of a bundled study."""
        self._recent = kit.column(spacing=4)
        self._gallery = QGridLayout()
        self._gallery.setSpacing(10)
        starts = {**shell.extensions.start_actions, "file.open": "A study, or drop a file on this window"}
        left = QWidget()
        left.setFixedWidth(300)
        left.setLayout(
            kit.column(
                kit.label("Start", "heading"),
                *(self._action_card(id, description) for id, description in starts.items()),
                kit.column(kit.label("Recent", "heading"), margins=(0, 12, 0, 0)),
                self._recent,
                kit.STRETCH,
            )
        )
        caption = kit.label("Each opens as your own copy.", "muted")
        right = kit.column(
            kit.row(kit.label("Example studies", "heading"), caption, kit.STRETCH), self._gallery, kit.STRETCH
        )
        content = QWidget()
        content.setMaximumWidth(1280)
        self.invitation = Invitation(shell)
        body = kit.row(left, (right, 1), spacing=32)
        content.setLayout(
            kit.column(_masthead(), self.error, self.invitation, body, spacing=16, margins=(24, 14, 24, 14))
        )
        page = QWidget()
        page.setLayout(
            kit.column(kit.STRETCH, kit.row(kit.STRETCH, (content, 100), kit.STRETCH), kit.STRETCH, kit.STRETCH)
        )
        panel = kit.frame("panel")
        panel.setLayout(kit.column(kit.scrolled(page), margins=1))
        self.setLayout(kit.column(panel))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        shell.documents.failed.connect(self._show_failure)
        shell.session.opened.connect(self.error.clear)
        shell.jobs.start("gallery", lambda job: gallery_studies(), self._show_gallery, owner=self)

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()
        kit.clear(self._recent)
        for path in self._shell.documents.recent[:5]:
            card = self._card(path.name, path)
            card.body.setContentsMargins(12, 5, 12, 5)
            card.body.addLayout(kit.row(kit.Glyph("file"), kit.ElidedLabel(path.name), kit.STRETCH))
            kit.set_tip(card, str(path))
            self._recent.addWidget(card)
        if not self._recent.count():
            self._recent.addWidget(kit.label("Studies that you open are listed here.", "muted"))

    def _card(self, name: str, path: Path) -> kit.Card:
        card = kit.Card(clickable=True)
        card.setAccessibleName(name)
        card.clicked.connect(partial(self._shell.open_path, path))
        return card

    def _action_card(self, id: str, description: str) -> kit.Card:
        action = self._shell.action(id)
        title = action.iconText().rstrip("…")
        card = self.cards[id] = kit.Card(clickable=True)
        card.setAccessibleName(title)
        card.clicked.connect(action.trigger)
        name = kit.label(title)
        name.setFont(theme.font(bold=True))
        glyph = kit.Glyph((action.property("boundIcon") or "file").split()[0], "accent", 22)
        words = kit.column(name, kit.label(description, "caption", wrap=True), spacing=1)
        card.body.addLayout(kit.row(glyph, (words, 1), spacing=12))
        return card

    def _show_gallery(self, studies: tuple[GalleryStudy, ...]) -> None:
        for index, study in enumerate(studies):
            card = self.cards[study.path.name] = self._card(study.title, study.path)
            title = kit.label(study.title, wrap=True)
            title.setFont(theme.font(bold=True))
            card.body.addWidget(title)
            card.body.addWidget(kit.label(study.summary, "caption", wrap=True))
            card.body.addStretch(1)
            card.body.addLayout(
                kit.row(*(kit.Chip(fact) for fact in study.facts), kit.STRETCH, spacing=4, margins=(0, 4, 0, 0))
            )
            self._gallery.addWidget(card, *divmod(index, _COLUMNS))
        for column in range(_COLUMNS):
            self._gallery.setColumnStretch(column, 1)

    def _show_failure(self, path: Path, message: str) -> None:
        if self._shell.mode == "start":
            lines = message.splitlines()
            if more := len(lines[_MOST_ERROR_LINES:]):
                lines[_MOST_ERROR_LINES:] = [f"… and {more} more lines."]
            self.error.show_message("\n".join([f"{path.name} could not be opened.", *lines]))


def _masthead() -> QWidget:
    logo = QLabel()
    logo.setPixmap(icons.application_icon().pixmap(52, 52))
    promise = "Find a design that meets every requirement, or prove that none exists and negotiate a way out."
    words = kit.column(kit.label("CAAF Workbench", "title"), kit.label(promise, "muted"), spacing=2)
    masthead = QWidget()
    masthead.setLayout(kit.row(logo, words, kit.STRETCH, spacing=14))
    return masthead
