"""Design mode. It gives the space to one question at a time, and draws any session, so a replay looks the same."""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from workbench.gui import kit
from workbench.gui.design.auto_solver import AutoSolver
from workbench.gui.design.banner import DesignBanner
from workbench.gui.design.inspector import Inspector
from workbench.gui.design.layouts import ANSWER, STEPS, PanelLayout, layout_of, question_for, question_of
from workbench.gui.design.rail import Rail
from workbench.gui.design.remedies import UndecidedCard
from workbench.gui.design.tabs import PanelTabs
from workbench.gui.doubts import DoubtBar
from workbench.gui.session import Session
from workbench.gui.shell import Shell

if TYPE_CHECKING:
    from workbench.gui.design.graph.panel import GraphPanel

_AREAS = ("conflict", "steps", "tables", "picture", "values", "explore")
_ANY_LARGE_SIZE = 10_000
_MOST_FOR_TABLES = 0.72


class DesignView(QWidget):
    def __init__(self, shell: Shell, session: Session) -> None:
        super().__init__()
        self._shell, self._settings, self._session = shell, shell.settings, session
        self._live = session is shell.session
        self.question = ANSWER
        self._layout = PanelLayout("", {})
        self._asked_by_moment = ANSWER
        self._lent_to_details = self._lent_to_run = False
        self._steps = 0
        self._suspended: QWidget | None = None
        self.undecided: UndecidedCard | None = None
        self._fit = QTimer(self, singleShot=True, interval=0)
        self._fit.timeout.connect(self._fit_tables)
        AutoSolver(session, self)

        panels = [panel for panel in shell.extensions.panels.values() if self._live or panel.replay]
        self._own = sorted((panel for panel in panels if panel.area == "own"), key=lambda panel: panel.order)
        self.banner, self.doubts = DesignBanner(shell, session), DoubtBar(shell, session)
        self.areas = {
            area: PanelTabs(area, [each for each in panels if each.area == area], session, late=area == "picture")
            for area in _AREAS
        }
        self.areas |= {panel.id: PanelTabs(panel.title, [panel], session) for panel in self._own}
        self.rail = Rail([question_of(panel) for panel in self._own])
        self.rail.chosen.connect(self.ask)
        for area in ("values", "explore"):
            self.rail.buttons[area].setVisible(bool(self.areas[area].ids))

        self._details, self._details_panel = Inspector(session, wide=False), kit.frame("panel")
        self._details_panel.setLayout(kit.column(self._details, margins=(2, 4, 1, 4)))
        self._side = self._split(Qt.Orientation.Vertical, self.areas["tables"], self._details_panel)
        self._side.setStretchFactor(1, 1)
        self._column_of: dict[str, QWidget] = {**self.areas, "tables": self._side}
        self._columns = self._split(Qt.Orientation.Horizontal, *self._column_of.values())
        self._graph_place, self._graph_layout = QWidget(), kit.column()
        self._graph_place.setLayout(self._graph_layout)
        self._rows = self._split(Qt.Orientation.Vertical, self._graph_place, self._columns)
        self._columns.splitterMoved.connect(partial(self._remember, self._columns, "columns"))
        self._rows.splitterMoved.connect(partial(self._remember, self._rows, "graph"))
        self._notices = kit.column(self.banner, self.doubts, spacing=6)
        self.setLayout(kit.column(self._notices, (kit.row(self.rail, (self._rows, 1), spacing=4), 1), spacing=6))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        self.banner.answer_asked.connect(partial(self.ask, ANSWER))
        self.areas["steps"].tabs.tabBarClicked.connect(self._keep_tab)
        self.areas["tables"].reshaped.connect(self._fit.start)
        session.changed.connect(self._refresh)
        session.causes_asked.connect(self._show_causes)
        session.busy_changed.connect(self._return_to_answer)
        session.opened.connect(partial(self.ask, ANSWER))
        session.opened.connect(self._fit.start)
        session.selection_changed.connect(self._show_details)
        self._refresh()

    @cached_property
    def graph(self) -> GraphPanel:
        from workbench.gui.design.graph.panel import GraphPanel

        graph = GraphPanel(self._session)
        graph.expand.toggled.connect(self._arrange)
        self._graph_layout.addWidget(graph)
        return graph

    def ask(self, question: str) -> None:
        self.question, self._lent_to_run = question, False
        self._session.set_stepping(question == STEPS)
        self._refresh()

    def watch_steps(self, until_it_ends: bool = False) -> None:
        """The loop is about to move. A whole run borrows the answer's place, and gives it back."""
        if self.question == ANSWER:
            self.ask(STEPS)
            self._lent_to_run = until_it_ends

    def panel(self, id: str) -> QWidget:
        if id == "details" and self.question != STEPS:
            return self._details
        return self.areas[self._area_of(id)].panel(id)

    def show_panel(self, id: str) -> QWidget:
        area = self._area_of(id)
        widget = self.panel(id)
        if area not in self._layout.columns and not widget.isVisible():
            beside = area in ("picture", "conflict") or (area == "tables" and "conflict" not in self._answer.columns)
            self.ask(ANSWER if beside else "values" if area == "tables" else area)
        if self.question == STEPS:
            self.graph.expand.setChecked(False)
        if (widget := self.panel(id)) is not self._details:
            self.areas[area].turn_to(id)
        inputs = (child for child in (widget, *widget.findChildren(QWidget)) if child.isVisible() and child.isEnabled())
        first = next((child for child in inputs if child.focusPolicy() & Qt.FocusPolicy.TabFocus), widget)
        (widget.focusProxy() or first).setFocus()
        return widget

    def reset_layout(self) -> None:
        for part in ("columns", "graph"):
            self._settings.set(self._key(part), None)
        if self._layout.graph:
            self.graph.expand.setChecked(False)
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()
        self._fit.start()

    @property
    def _answer(self) -> PanelLayout:
        return layout_of(ANSWER, self._session.snapshot, self.height())

    def _area_of(self, id: str) -> str:
        return next(name for name, area in self.areas.items() if id in area.ids)

    def _split(self, orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
        splitter = QSplitter(orientation)
        splitter.setHandleWidth(6)
        splitter.setChildrenCollapsible(False)
        for part in parts:
            splitter.addWidget(part)
        return splitter

    def _refresh(self) -> None:
        snapshot = self._session.snapshot
        if snapshot and not self._live and (asked := question_for(snapshot)) != self._asked_by_moment:
            self._asked_by_moment = asked
            self.question = asked if self.question in (ANSWER, STEPS) else self.question
        for panel in self._own if snapshot else ():
            offered = bool(panel.available(self._session))
            self.rail.buttons[panel.id].setVisible(offered)
            self.question = ANSWER if self.question == panel.id and not offered else self.question
        self.rail.mark(self.question)
        self.banner.offer_answer(self.question != ANSWER)
        if (layout := layout_of(self.question, snapshot, self.height())) != self._layout:
            self._layout = layout
            self._arrange()
        self._show_notices()
        if (moments := len(snapshot.timeline) if snapshot else 0) != self._steps:
            self._steps = moments
            self._return_to_timeline()

    def _arrange(self) -> None:
        layout = self._layout
        alone = bool(layout.graph) and self.graph.expand.isChecked()
        # Hiding comes first, so that the window is never asked for the width of two layouts at once.
        for name in sorted(self._column_of, key=lambda name: name in layout.columns):
            self._column_of[name].setVisible(name in layout.columns)
        self._graph_place.setVisible(bool(layout.graph))
        self._details_panel.setVisible(not layout.graph)
        self._columns.setVisible(not alone)
        first, *others = layout.columns.values()
        share = self._share("columns", first)
        shares = dict(zip(layout.columns, (share, *((1 - share) * s / (1 - first) for s in others)), strict=True))
        self._columns.setSizes([round(_ANY_LARGE_SIZE * shares.get(name, 0)) for name in self._column_of])
        share = self._share("graph", layout.graph)
        self._rows.setSizes([round(_ANY_LARGE_SIZE * share), round(_ANY_LARGE_SIZE * (1 - share))])
        self._fit.start()

    def _key(self, part: str) -> str:
        return f"layout.{self._layout.name}.{part}"

    def _share(self, part: str, default: float) -> float:
        share = self._settings.get(self._key(part), 0.0)
        return share if 0 < share < 1 else default

    def _remember(self, splitter: QSplitter, part: str, *_: int) -> None:
        sizes = [size for size in splitter.sizes() if size]
        self._settings.set_later(self._key(part), round(sizes[0] / sum(sizes), 3))

    def _fit_tables(self) -> None:
        """The tables take just what they need, if that leaves room for the details under them."""
        if self._details_panel.isVisible():
            whole = self._side.height()
            card = self.undecided.sizeHint().height() if self.undecided and self.undecided.isVisible() else 0
            needed = min(self.panel("tables").sizeHint().height() + 10, round((whole - card) * _MOST_FOR_TABLES))
            self._side.setSizes([*[card] * bool(self.undecided), needed, whole - needed - card])

    def _show_notices(self) -> None:
        snapshot = self._session.snapshot
        if snapshot and snapshot.suspended and self._suspended is None:
            from workbench.gui.negotiation.decisions import SuspendedCard

            self._suspended = card = SuspendedCard(self._session)
            self._notices.addWidget(card)
            card.follow()
        undecided = bool(self._live and snapshot and snapshot.analysis and snapshot.analysis.verdict == "undecided")
        if undecided and self.undecided is None:
            self.undecided = UndecidedCard(self._shell)
            self._side.insertWidget(0, self.undecided)
            self._fit.start()
        if self.undecided and self.undecided.isHidden() == (undecided and self.question == ANSWER):
            self.undecided.setVisible(self.undecided.isHidden())
            self._fit.start()

    def _show_causes(self) -> None:
        self.ask(STEPS)
        self.graph.show_causes(True)
        self.graph.map.show_conflict()

    def _return_to_answer(self) -> None:
        snapshot = self._session.snapshot
        if self._lent_to_run and not self._session.busy:
            self.ask(ANSWER if snapshot and snapshot.run.ended else STEPS)

    def _show_details(self) -> None:
        """While stepping, a selection borrows the timeline's place until the run moves on."""
        steps = self.areas["steps"]
        if self._session.selection is None:
            self._return_to_timeline()
        elif steps.isVisible() and steps.current == "timeline" and not steps.isAncestorOf(self.focusWidget() or self):
            self._lent_to_details = True
            steps.turn_to("details")

    def _return_to_timeline(self) -> None:
        if self._lent_to_details:
            self.areas["steps"].turn_to("timeline")
        self._lent_to_details = False

    def _keep_tab(self) -> None:
        self._lent_to_details = False
