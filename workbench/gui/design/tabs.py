"""One area of Design mode: a tab for each of its panels, built when first shown."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from workbench.gui import kit
from workbench.gui.extensions import Panel
from workbench.gui.session import Session


class PanelTabs(QFrame):
    reshaped = Signal()
    """The panel in view may need another height: the tab was changed, or a row was unfolded."""

    def __init__(self, name: str, panels: Sequence[Panel], session: Session, late: bool = False) -> None:
        """A panel that stands alone has no tab. A `late` one is built after the rest of the mode has been painted."""
        super().__init__()
        self._session, self._late = session, late
        self._panels = sorted(panels, key=lambda panel: panel.order)
        self._built: dict[str, QWidget] = {}
        self._holders = [kit.column() for _ in panels]
        self.ids = [panel.id for panel in self._panels]
        self.setProperty("role", "panel")
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(name)
        self.tabs.setTabBarAutoHide(True)
        kit.restyle(self.tabs, "single", len(panels) == 1)
        for panel, holder in zip(self._panels, self._holders, strict=True):
            page = QWidget()
            page.setLayout(holder)
            self.tabs.addTab(page, kit.literal(panel.title))
        self.tabs.currentChanged.connect(self._build_current)
        self.tabs.currentChanged.connect(self.reshaped)
        self.setLayout(kit.column(self.tabs, margins=(1, 2, 1, 4)))
        self._offered = [True for _ in panels]
        session.changed.connect(self._offer)
        self._offer()

    @property
    def current(self) -> str:
        return self.ids[self.tabs.currentIndex()] if self.ids else ""

    def panel(self, id: str) -> QWidget:
        if id not in self._built:
            index = self.ids.index(id)
            self._built[id] = self._panels[index].factory(self._session)
            self._holders[index].addWidget(self._built[id])
            if refolded := getattr(self._built[id], "refolded", None):
                refolded.connect(self.reshaped)
        return self._built[id]

    def turn_to(self, id: str) -> QWidget:
        self.tabs.setCurrentIndex(self.ids.index(id))
        return self.panel(id)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._late:
            self._build_current()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._late and self.current not in self._built:
            QTimer.singleShot(0, self, self._build_current)

    def _offer(self) -> None:
        if self._session.snapshot is not None:
            for index, panel in enumerate(self._panels):
                if (offered := bool(panel.available(self._session))) != self._offered[index]:
                    self._offered[index] = offered
                    self.tabs.setTabVisible(index, offered)

    def _build_current(self) -> None:
        if self.ids and self.isVisible():
            self.panel(self.current).show()
