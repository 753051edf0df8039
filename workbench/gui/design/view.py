"""Design mode's layout. It draws any session, so a replay looks exactly like the live run."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.gui import kit
from workbench.gui.design.banner import Banner
from workbench.gui.design.graph.panel import GraphPanel
from workbench.gui.design.tabs import PanelTabs
from workbench.gui.extensions import Area
from workbench.gui.session import Session
from workbench.gui.shell import Shell

_SHARES = {"columns": (0.69, 0.31), "rows": (0.75, 0.25), "top": (0.29, 0.71), "side": (0.4, 0.6)}
_AREAS: dict[Area, str] = {"centre": "Views", "side": "Tables", "decision": "Negotiation", "bottom": "History"}
_TAB_BAR_HEIGHT = 40
_LEAST_DECISION_SHARE = 0.56


class DesignView(QWidget):
    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__()
        self._settings, self._session = shell.settings, session
        self._live = session is shell.session
        self._lent_to_details = False
        self._steps = 0
        panels = [panel for panel in shell.extensions.panels.values() if self._live or panel.replay]
        self.banner = Banner(shell, session)
        self.graph = GraphPanel(session)
        self.areas = {
            area: PanelTabs(name, [panel for panel in panels if panel.area == area], session)
            for area, name in _AREAS.items()
        }
        self._splitters: dict[str, QSplitter] = {}
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        top = self._split("top", across, self.graph, self.areas["centre"])
        rows = self._split("rows", down, top, self.areas["bottom"])
        side = self._split("side", down, self.areas["side"], self.areas["decision"])
        self.setLayout(kit.column(self.banner, (self._split("columns", across, rows, side), 1), spacing=6))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.graph.expand.toggled.connect(self.areas["centre"].setHidden)
        self.areas["decision"].hide()
        self.areas["bottom"].tabs.tabBarClicked.connect(self._keep_tab)
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._show_details)
        self._refresh()

    def panel(self, id: str) -> QWidget:
        return self._area_of(id).panel(id)

    def show_panel(self, id: str) -> QWidget:
        area = self._area_of(id)
        if area is self.areas["centre"]:
            self.graph.expand.setChecked(False)
        area.show()
        widget = area.turn_to(id)
        inputs = (child for child in (widget, *widget.findChildren(QWidget)) if child.isVisible() and child.isEnabled())
        next((child for child in inputs if child.focusPolicy() & Qt.FocusPolicy.TabFocus), widget).setFocus()
        return widget

    def reset_layout(self) -> None:
        self.graph.expand.setChecked(False)
        for name in self._splitters:
            self._settings.set(f"layout.{name}", None)
            self._arrange(name)

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()

    def _area_of(self, id: str) -> PanelTabs:
        return next(area for area in self.areas.values() if id in area.ids)

    def _split(self, name: str, orientation: Qt.Orientation, first: QWidget, second: QWidget) -> QSplitter:
        splitter = self._splitters[name] = QSplitter(orientation)
        splitter.setHandleWidth(6)
        splitter.setChildrenCollapsible(False)
        splitter.addWidget(first)
        splitter.addWidget(second)
        splitter.splitterMoved.connect(partial(self._remember, name))
        self._arrange(name)
        return splitter

    def _arrange(self, name: str) -> None:
        share = self._settings.get(f"layout.{name}", 0.0)
        if not 0 < share < 1:
            share = self._tables_share() if name == "side" and self.isVisible() else _SHARES[name][0]
        self._splitters[name].setSizes([round(10_000 * share), round(10_000 * (1 - share))])

    def _tables_share(self) -> float:
        """Just what the tables need, if that leaves the options room."""
        needed = self.panel("tables").sizeHint().height() + _TAB_BAR_HEIGHT
        return min(needed / max(1, self._splitters["side"].height() - 6), 1 - _LEAST_DECISION_SHARE)

    def _remember(self, name: str, *_: int) -> None:
        sizes = self._splitters[name].sizes()
        self._settings.set_later(f"layout.{name}", round(sizes[0] / sum(sizes), 3))

    def _refresh(self) -> None:
        snapshot, decision = self._session.snapshot, self.areas["decision"]
        negotiating = snapshot is not None and (snapshot.menu is not None or bool(snapshot.suspended))
        if decision.ids and negotiating == decision.isHidden():
            decision.setVisible(negotiating)
            self._arrange("side")
        moments = len(snapshot.timeline) if snapshot else 0
        if moments != self._steps:
            self._steps = moments
            self._return_to_timeline()

    def _show_details(self) -> None:
        """A selection borrows the timeline's place until the run moves on."""
        bottom = self.areas["bottom"]
        if self._session.selection is None:
            self._return_to_timeline()
        elif bottom.current == "timeline" and not bottom.isAncestorOf(self.focusWidget() or self):
            self._lent_to_details = True
            bottom.turn_to("details")

    def _return_to_timeline(self) -> None:
        if self._lent_to_details and self.areas["bottom"].current == "details":
            self.areas["bottom"].turn_to("timeline")
        self._lent_to_details = False

    def _keep_tab(self) -> None:
        self._lent_to_details = False
