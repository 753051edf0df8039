"""The main window: a header, the current mode's page and a status bar. It only wires them together."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QChildEvent, QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from workbench.gui import icons, kit, theme
from workbench.gui.actions import Actions
from workbench.gui.extensions import Extensions, Mode
from workbench.gui.session import Session
from workbench.gui.settings import Settings
from workbench.gui.window.activity import Activity
from workbench.gui.window.header import WindowHeader
from workbench.gui.window.pages import ModePages
from workbench.gui.window.toast import Toast

PRODUCT = "CAAF Workbench"
_PREFERRED_SIZE = QSize(1600, 960)


class _Backdrop(QWidget):
    """Painted by hand, since a new style sheet here would restyle the hidden modes too."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.colour(theme.current().window))


class MainWindow(QMainWindow):
    dropped = Signal(object)
    """The path of a file that was dropped on it."""

    def __init__(self, session: Session, settings: Settings, extensions: Extensions) -> None:
        super().__init__()
        self._session, self._settings, self._extensions = session, settings, extensions
        self._steps = 0
        self.pages = ModePages(extensions)
        self.notice = kit.Notice("warn")
        """About the open study's files."""
        self.toast = Toast(self)
        self._place = kit.ElidedLabel(role="caption")
        body = self._backdrop = _Backdrop()
        self._body = kit.column(self.notice, (self.pages, 1), spacing=6, margins=(8, 8, 8, 0))
        body.setLayout(self._body)
        self.setCentralWidget(body)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(10, 0, 8, 0)
        self.statusBar().setFixedHeight(26)
        self.statusBar().addWidget(self._place, 1)
        self.statusBar().addPermanentWidget(Activity(session))
        self.setWindowTitle(PRODUCT)
        self.setWindowIcon(icons.application_icon())
        self.setAcceptDrops(True)
        self.setMinimumSize(1160, 620)
        self.resize(_PREFERRED_SIZE.boundedTo(self.screen().availableSize()))
        session.changed.connect(self._show_study)
        self._dressing = QTimer(self, singleShot=True)
        self._dressing.timeout.connect(self._dress)
        theme.on_change(self._dress_soon)

    def furnish(self, actions: Actions[Any], modes: Sequence[Mode]) -> None:
        """Build the menus and the mode switch, once the features are installed."""
        self.header = WindowHeader(actions, self.pages, modes)
        self.setMenuWidget(self.header)

    def show_title(self, title: str, path: Path | None, remark: str = "") -> None:
        """Name what is open, in the title bar and the status bar."""
        self.setWindowTitle(f"{title} – {PRODUCT}")
        self._place.setText(f"{_from_home(path) if path else ''}{remark}")

    def add_notice(self, notice: kit.Notice) -> None:
        """Give a feature's notice a place above every mode."""
        self._body.insertWidget(self._body.indexOf(self.pages), notice)
        theme.dress(notice)

    def appear(self) -> None:
        """Open where the window was last time, or else filling a small screen."""
        restored = self.restoreGeometry(QByteArray.fromBase64(self._settings.get("window.geometry", "").encode()))
        if restored or self.size() == _PREFERRED_SIZE:
            self.show()
        else:
            self.showMaximized()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self._extensions.may_close())
        if event.isAccepted():
            self._settings.set("window.geometry", self.saveGeometry().toBase64().toStdString())

    def childEvent(self, event: QChildEvent) -> None:
        if event.polished() and isinstance(child := event.child(), QWidget) and child is not self.centralWidget():
            theme.dress(child)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.toast.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.dropped.emit(path)

    def _dress_soon(self) -> None:
        """In a turn of its own, with nothing painted half in each theme."""
        self.setUpdatesEnabled(False)
        self._dressing.start()

    def _dress(self) -> None:
        """All but the hidden modes, which follow when they are next shown."""
        body, own = self._backdrop, Qt.FindChildOption.FindDirectChildrenOnly
        parts = (*self.findChildren(QWidget, options=own), *body.findChildren(QWidget, options=own))
        for part in (*parts, self.pages.currentWidget()):
            if part not in (body, self.pages, None):
                theme.dress(part)
        self.setUpdatesEnabled(True)

    def _show_study(self) -> None:
        snapshot = self._session.snapshot
        if snapshot is None:
            self.setWindowTitle(PRODUCT)
            self._place.clear()
            return
        if snapshot.run.steps != self._steps:
            # The run has moved on from whatever the toast was about.
            self._steps = snapshot.run.steps
            self.toast.clear()
        path = snapshot.study.path
        title = snapshot.study.title or (path.stem if path else "Untitled")
        self.show_title(title, path, "  (read-only)" if snapshot.read_only else "")


def _from_home(path: Path) -> Path:
    return "~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
