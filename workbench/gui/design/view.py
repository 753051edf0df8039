"""Design mode's layout. It draws any session, so a replay looks exactly like the live run."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.gui import kit
from workbench.gui.design.banner import Banner
from workbench.gui.design.graph.panel import GraphPanel
from workbench.gui.design.inspector import Inspector
from workbench.gui.design.tabs import PanelTabs
from workbench.gui.doubts import DoubtBar
from workbench.gui.extensions import Area
from workbench.gui.session import Session
from workbench.gui.shell import Shell

_SHARES = {"columns": (0.69, 0.31), "rows": (0.78, 0.22), "top": (0.29, 0.71), "side": (0.4, 0.6)}
_AREAS: dict[Area, str] = {"centre": "Views", "side": "Tables", "decision": "Negotiation", "bottom": "History"}
_ANY_LARGE_SIZE = 10_000
_TAB_BAR_HEIGHT = 42
_FORESIGHT_MS = 150
_MOST_FOR_TABLES, _MOST_FOR_TABLES_IN_NEGOTIATION = 0.72, 0.5


class DesignView(QWidget):
    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__()
        self._settings, self._session = shell.settings, session
        self._live = session is shell.session
        self._lent_to_details = False
        self._steps = 0
        self._negotiating = False
        self._fit_tables = QTimer(self, singleShot=True, interval=0)
        self._fit_tables.timeout.connect(partial(self._arrange, "side"))
        self._foresee = QTimer(self, singleShot=True, interval=_FORESIGHT_MS)
        self._foresee.timeout.connect(self._prepare_negotiation)
        panels = [panel for panel in shell.extensions.panels.values() if self._live or panel.replay]
        self.banner, self.doubts = Banner(shell, session), DoubtBar(shell, session)
        self.graph = GraphPanel(session)
        self.areas = {
            area: PanelTabs(name, [panel for panel in panels if panel.area == area], session, titled=area != "decision")
            for area, name in _AREAS.items()
        }
        self._splitters: dict[str, QSplitter] = {}
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        top = self._split("top", across, self.graph, self.areas["centre"])
        rows = self._split("rows", down, top, self.areas["bottom"])
        # The details stand under the tables, until a negotiation needs that place and sends them to a tab.
        self._details, self._details_panel = Inspector(session, wide=False), kit.frame("panel")
        self._details_panel.setLayout(kit.column(self._details, margins=(2, 4, 1, 4)))
        corner = QWidget()
        corner.setLayout(kit.column(self._details_panel, self.areas["decision"]))
        side = self._split("side", down, self.areas["side"], corner)
        side.setStretchFactor(1, 1)
        self.setLayout(kit.column(self.banner, self.doubts, (self._split("columns", across, rows, side), 1), spacing=6))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.graph.expand.toggled.connect(self.areas["centre"].setHidden)
        self._negotiate(False)
        self.areas["bottom"].tabs.tabBarClicked.connect(self._keep_tab)
        session.changed.connect(self._refresh)
        session.opened.connect(self._fit_tables.start)
        self.areas["side"].reshaped.connect(self._fit_tables.start)
        session.selection_changed.connect(self._show_details)
        self._refresh()

    def panel(self, id: str) -> QWidget:
        return self._details if id == "details" and not self._negotiating else self._area_of(id).panel(id)

    def show_panel(self, id: str) -> QWidget:
        area = self._area_of(id)
        if area is self.areas["centre"]:
            self.graph.expand.setChecked(False)
        if area is self.areas["decision"]:
            self._negotiate(True)
        if (widget := self.panel(id)) is not self._details:
            area.turn_to(id)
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

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tables.start()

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
        splitter = self._splitters[name]
        whole = sum(splitter.sizes()) if self.isVisible() else _ANY_LARGE_SIZE
        splitter.setSizes([round(whole * share), round(whole * (1 - share))])

    def _tables_share(self) -> float:
        """Just what the tables need, if that leaves room for what is under them."""
        needed = self.panel(self.areas["side"].current).sizeHint().height() + _TAB_BAR_HEIGHT
        most = _MOST_FOR_TABLES_IN_NEGOTIATION if self._negotiating else _MOST_FOR_TABLES
        return min(max(needed / max(1, self._splitters["side"].height() - 6), 0.15 if self._negotiating else 0.4), most)

    def _remember(self, name: str, *_: int) -> None:
        sizes = self._splitters[name].sizes()
        self._settings.set_later(f"layout.{name}", round(sizes[0] / sum(sizes), 3))

    def _negotiate(self, negotiating: bool) -> None:
        self._negotiating = negotiating
        self._details_panel.setVisible(not negotiating)
        self.areas["decision"].setVisible(negotiating)
        bottom = self.areas["bottom"]
        if bottom.current == "details":
            bottom.turn_to("timeline")
        bottom.tabs.setTabVisible(bottom.ids.index("details"), negotiating)
        self._fit_tables.start()

    def _refresh(self) -> None:
        snapshot = self._session.snapshot
        negotiating = snapshot is not None and (snapshot.menu is not None or bool(snapshot.suspended))
        if self.areas["decision"].ids and negotiating != self._negotiating:
            self._negotiate(negotiating)
        paradox = snapshot is not None and snapshot.analysis is not None and snapshot.analysis.verdict == "paradox"
        if paradox and self._live and not (negotiating or self._foresee.isActive()):
            self._foresee.start()
        moments = len(snapshot.timeline) if snapshot else 0
        if moments != self._steps:
            self._steps = moments
            self._return_to_timeline()

    def _prepare_negotiation(self) -> None:
        """Build its panel ahead of the menu. Doing both at once would be the longest stall of a run."""
        area = self.areas["decision"]
        if area.ids:
            area.panel(area.current).ensurePolished()

    def _show_details(self) -> None:
        """A selection borrows the timeline's place until the run moves on."""
        bottom = self.areas["bottom"]
        if self._session.selection is None:
            self._return_to_timeline()
        elif self._negotiating and bottom.current == "timeline" and not bottom.isAncestorOf(self.focusWidget() or self):
            self._lent_to_details = True
            bottom.turn_to("details")

    def _return_to_timeline(self) -> None:
        if self._lent_to_details and self.areas["bottom"].current == "details":
            self.areas["bottom"].turn_to("timeline")
        self._lent_to_details = False

    def _keep_tab(self) -> None:
        self._lent_to_details = False
