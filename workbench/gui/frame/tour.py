"""A short tour of Design mode. It floats beside what it describes, and never takes the keyboard or blocks a click."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from workbench.gui import kit
from workbench.gui.frame.gallery import gallery_studies

if TYPE_CHECKING:
    from workbench.gui.shell import Shell

_WIDTH = 330
_STOPS = (
    (
        "banner",
        "The verdict",
        "A checked design, a proof that none exists, or “undecided”. Step moves once; Run goes on until it needs you.",
    ),
    ("lead", "The answer", "The best design with its margins or, if there is none, what conflicts and the ways out."),
    ("picture", "The design space", "Each boundary is a constraint. Drag the design to propose your own values."),
    (
        "rail",
        "Other questions",
        "Steps shows how the loop gets there, Values lists every number, and Explore draws curves and what-ifs.",
    ),
    (
        "header",
        "Everything else",
        "Author edits the study, and Review replays it. The search box finds any command or name.",
    ),
)


def offer_tour(shell: Shell) -> None:
    """Give the tour once, when Design mode is first shown."""
    if not shell.settings.get("tour.seen", False):
        Tour(shell)


def start_tour(shell: Shell) -> None:
    for earlier in shell.window.findChildren(Tour):
        earlier.end()
    tour = Tour(shell)
    if shell.session.snapshot is None:
        shell.open_path(gallery_studies()[0].path)
    else:
        shell.show_mode("design")
        tour.show_stop()


class Tour(QFrame):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell = shell
        self.stop = 0
        self.setProperty("role", "tour")
        self.setAccessibleName("Tour")
        self._ring = kit.frame("ring")
        self._ring.setParent(shell.window)
        self._ring.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.title, self._text, self._count = kit.label(role="heading"), kit.label(wrap=True), kit.label(role="caption")
        self.next, self.skip = (
            kit.button("Next", self._advance, "primary"),
            kit.button("End the tour", self.end, "flat"),
        )
        buttons = kit.row(self._count, kit.STRETCH, self.skip, self.next, margins=(0, 4, 0, 0))
        self.setLayout(kit.column(self.title, self._text, buttons, spacing=6, margins=14))
        self.hide()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.show_stop)
        shell.window.installEventFilter(self)
        shell.mode_changed.connect(self._place_soon)
        shell.session.changed.connect(self._place_soon)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place_soon()
        return False

    def end(self) -> None:
        self._shell.settings.set("tour.seen", True)
        self._soon.timeout.disconnect()
        for widget in (self._ring, self):
            widget.hide()
            widget.setParent(None)
            widget.deleteLater()

    def show_stop(self) -> None:
        for widget in (self._ring, self):
            widget.setVisible(self._shell.mode == "design")
            widget.raise_()
        if self.isHidden():
            return
        self._shell.settings.set("tour.seen", True)
        part, title, text = _STOPS[self.stop]
        self.title.setText(title)
        self._text.setText(text)
        self._count.setText(f"{self.stop + 1} of {len(_STOPS)}")
        self.next.setText("Done" if self.stop == len(_STOPS) - 1 else "Next")
        window, target = self._shell.window, self._target(part)
        area = QRect(target.mapTo(window, QPoint()), target.size())
        self._ring.setGeometry(area.adjusted(-2, -2, 2, 2))
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        centred = area.center().x() - _WIDTH // 2
        # The first stop opens over the answer, so it keeps to a corner, clear of the conflict and its gap.
        corner = QPoint(area.right() - _WIDTH - 8, window.height() - self.height() - 36)
        under = corner if part == "banner" else QPoint(centred, area.bottom() + 12)
        beside = (
            QPoint(area.right() + 12, area.top() + 40) if area.height() > 240 else under,
            QPoint(area.left() - _WIDTH - 12, area.top() + 40),
            QPoint(centred, area.top() - self.height() - 12),
        )
        self.move(next((at for at in beside if window.rect().contains(QRect(at, self.size()))), area.center()))

    def _target(self, part: str) -> QWidget:
        from workbench.gui.design.view import DesignView

        view = self._shell.page("design")
        assert isinstance(view, DesignView)
        # A notice above it moves every part, and shows only as a change in its size.
        view.installEventFilter(self)
        parts: dict[str, QWidget] = {
            "banner": view.banner,
            "lead": view.areas["conflict" if view.areas["conflict"].isVisible() else "tables"],
            "picture": view.areas["picture"] if view.areas["picture"].isVisible() else view,
            "rail": view.rail,
            "header": self._shell.window.header.switch,
        }
        return parts[part]

    def _place_soon(self) -> None:
        self._soon.start()

    def _advance(self) -> None:
        if self.stop == len(_STOPS) - 1:
            self.end()
        else:
            self.stop += 1
            self.show_stop()
