"""The task graph's view. It flows along the panel; one with too many tasks for that wraps, and zooms out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QShowEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsScene, QGraphicsView

from workbench.gui import kit, theme
from workbench.gui.design.graph import cards
from workbench.gui.design.graph.cards import INTEGRATION, TaskCard
from workbench.gui.design.graph.flow import flow, forks_of
from workbench.gui.design.graph.items import LEGIBLE_ZOOM, NodeItem, brief_height, edge_item, height_of
from workbench.gui.design.graph.layout import GUTTER, Edge, GraphLayout, NodeBox, lay_out, layers_of
from workbench.gui.design.graph.links import LinkTag, link_item
from workbench.gui.session import Selection, Session
from workbench.loop.graph import TaskGraph
from workbench.wording import listed
from workbench.workspace.snapshot import Snapshot

_NARROWEST, _WIDEST = 200.0, 300.0
_ZOOMS = (0.12, 0.16, 0.2, 0.25, 0.33, 0.45, 0.65, 0.8, 1.0, 1.25, 1.6)
_MANY_TASKS = 30
_SCROLL_BAR = 10
_MARGIN = 10
_NARROWEST_IN_BRIEF = 92.0
_GAPS = (24.0, 130.0)
_MOST_FLOWING, _FEW_EDGES = 40, 60


class GraphCanvas(QGraphicsView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scene = QGraphicsScene(self)
        self._scene.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._graph: TaskGraph | None = None
        self._shown_by: dict[str, str] = {}
        self._edges: dict[Edge, QGraphicsPathItem] = {}
        self._bands: tuple[NodeBox, ...] = ()
        self._forks: dict[Edge, float] = {}
        self._followed = ""
        self._built_for = QSize()
        self._folded_before_search: set[str] = set()
        self.nodes: dict[str, NodeItem] = {}
        self.folded: set[str] = set()
        self.matches: list[str] | None = None
        self.zoom = 1.0
        self.closer = False
        """Whether nodes show their rows even if the graph then has to be scrolled."""
        self.flowing = False
        self.tags: list[LinkTag] = []
        self._fitted = True
        self._pointed: str | None = None
        self.setMouseTracking(True)
        self.setScene(self._scene)
        self.setAccessibleName("Task graph")
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self._reflow = QTimer(self, singleShot=True, interval=0)
        self._reflow.timeout.connect(self._catch_up)
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._follow_selection)
        theme.on_change(self._emphasise)

    def toggle_fold(self, task: str) -> None:
        if task in self.nodes and self.nodes[task].card.folded is not None:
            self.folded ^= {task}
            self._build()
            self.ensureVisible(self.nodes[task], 0, 20)

    def fold_all(self, folded: bool) -> None:
        tasks = self._graph.tasks.values() if self._graph and folded else ()
        self.folded = {task.name for task in tasks if task.children}
        self._build()

    def search(self, text: str) -> None:
        """Dim the tasks that have the text in no name or title, and unfold the way to those that do."""
        if self.matches is None:
            self._folded_before_search = set(self.folded)
        self.matches, self.folded = None, set(self._folded_before_search)
        if (text := text.strip().casefold()) and (graph := self._graph):
            self.matches = [
                task.name
                for task in graph.tasks.values()
                if text
                in " ".join([task.name, task.title, *task.variables, *task.outputs, *task.constraints]).casefold()
            ]
            self.folded -= {up for name in self.matches for up in cards.ancestors(graph, name)}
        self._build()
        if self.matches:
            self.ensureVisible(self.nodes[self.matches[0]], 0, 20)
        else:
            self._follow_selection()

    def zoom_by(self, notches: int) -> None:
        self.closer, self._fitted = notches > 0, False
        if not self.flowing:
            self.zoom = _ZOOMS[min(max(_ZOOMS.index(self.zoom) + notches, 0), len(_ZOOMS) - 1)]
        self._build()
        self._follow_selection()

    def fit(self) -> None:
        """Show the whole graph."""
        self.closer, self._fitted = False, True
        self._build()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # It is given its size only after it is shown.
        self._reflow.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = self.mapToScene(event.position().toPoint())
        pointed = next((name for name, node in self.nodes.items() if node.sceneBoundingRect().contains(point)), None)
        if pointed != self._pointed and self.flowing:
            self._pointed = pointed
            self._emphasise()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._reflow.start()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.mapToScene(event.position().toPoint())
        node = next((node for node in self.nodes.values() if node.sceneBoundingRect().contains(point)), None)
        if node is None:
            self._session.select(None)
            super().mousePressEvent(event)
        elif node.folds_at(point - node.pos()) or event.type() == QEvent.Type.MouseButtonDblClick:
            self.toggle_fold(node.name)
        else:
            line = node.line_at(point - node.pos()) if self.zoom >= LEGIBLE_ZOOM else None
            self._session.select((line and line.selection) or (Selection("task", node.name) if node.name else None))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, names, current = Qt.Key, [name for name in self.nodes if name], self._selected_node()
        moves = {key.Key_Up: -1, key.Key_Left: -1, key.Key_Down: 1, key.Key_Right: 1}
        zooms = {key.Key_Plus: 1, key.Key_Equal: 1, key.Key_Minus: -1}
        pressed = key(event.key())
        if pressed in moves and names:
            place = names.index(current) + moves[pressed] if current in names else 0
            self._session.select(Selection("task", names[place % len(names)]))
        elif pressed in (key.Key_Space, key.Key_Return) and current:
            self.toggle_fold(current)
        elif pressed in zooms:
            self.zoom_by(zooms[pressed])
        else:
            super().keyPressEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(theme.current().surface))
        # Once layers wrap, rows no longer show where one ends.
        if (
            not self.flowing
            and len({node.y() for node in self.nodes.values()}) > len(self._bands)
            and len(self.nodes) > 8
        ):
            for band in self._bands[1::2]:
                painter.fillRect(QRectF(rect.left(), band.y, rect.width(), band.height), QColor(theme.current().window))

    def _catch_up(self) -> None:
        self._refresh(resized=self.size() != self._built_for)

    def _refresh(self, resized: bool = False) -> None:
        snapshot = self._session.snapshot
        graph = snapshot.graph if snapshot else None
        if not self.isVisible() or self._reflow.isActive():
            return
        if resized or graph != self._graph:
            self._build()
        elif snapshot:
            for name, card in self._cards(snapshot).items():
                self.nodes[name].show_card(card)
            self._emphasise()
        active = snapshot.timeline[-1].task if snapshot and snapshot.timeline else ""
        if snapshot and snapshot.run.outcome == "paradox":
            active = next((name for name in snapshot.graph.tasks if snapshot.task_status(name) == "blocked"), active)
        if active != self._followed and active in self._shown_by:
            self.ensureVisible(self.nodes[self._shown_by[active]], 0, 12)
        self._followed = active

    def _cards(self, snapshot: Snapshot) -> dict[str, TaskCard]:
        hidden = defaultdict(list)
        for name, node in self._shown_by.items():
            if name != node:
                hidden[node].append(name)
        most = 2 if len(snapshot.graph.tasks) > _MANY_TASKS else 4
        shown = (name for name, node in self._shown_by.items() if name == node)
        tasks = {name: cards.task_card(snapshot, name, hidden[name], most) for name in shown}
        return {**tasks, INTEGRATION: cards.integration_card(snapshot, most)}

    def _flow(self, snapshot: Snapshot, shown: dict[str, TaskCard]) -> tuple[GraphLayout, bool] | None:
        """With rows if they fit, or else in brief, which is the second result. None if it is too crowded for either."""
        edges = cards.visible_edges(snapshot.graph, self._shown_by)
        if len(shown) > _MOST_FLOWING or len(edges) > 4 * _MOST_FLOWING:
            return None
        layers = layers_of(list(shown), edges)
        across, down = self.width() - 2 * _MARGIN - 2, self.height() - 2 * _MARGIN - 2

        def laid_out(width: float, brief: bool) -> GraphLayout | None:
            heights = {name: brief_height(card, width) if brief else height_of(card, 1) for name, card in shown.items()}
            if not self.closer and max(sum(heights[name] for name in layer) for layer in layers) > down + 1:
                return None
            gap = min(max((across - width * len(layers)) / max(1, len(layers) - 1), _GAPS[0]), _GAPS[1])
            return flow(layers, edges, heights, [width] * len(layers), gap, down - _SCROLL_BAR * self.closer)

        pitch = (across + _GAPS[0]) / len(layers)
        whole = laid_out(min(max(pitch * 0.72, _NARROWEST), _WIDEST), False)
        if whole and (self.closer or (whole.bands[0].width <= across + 1 and whole.bands[0].height <= down)):
            return whole, False
        brief = laid_out(min(max(pitch * 0.7, _NARROWEST_IN_BRIEF), 170), True)
        if brief and brief.bands[0].width <= across + 1 and brief.bands[0].height <= down + 1:
            return brief, True
        return None

    def _wrap(self, snapshot: Snapshot, shown: dict[str, TaskCard]) -> GraphLayout:
        for zoom in reversed([zoom for zoom in _ZOOMS if zoom <= 1]) if self._fitted else (self.zoom,):
            self.zoom, layout = zoom, self._lay_out(snapshot, shown, zoom)
            if (layout.bands[-1].y + layout.bands[-1].height + 16) * self.zoom <= self.height():
                break
        return layout

    def _lay_out(self, snapshot: Snapshot, shown: dict[str, TaskCard], zoom: float) -> GraphLayout:
        edges = cards.visible_edges(snapshot.graph, self._shown_by)
        layers = layers_of(list(shown), edges)
        room = (self.width() - _SCROLL_BAR) / zoom - GUTTER
        columns = max(1, min(int(room // (_NARROWEST + GUTTER)), max(map(len, layers))))
        width = max(120.0, min(_WIDEST, room // columns - GUTTER + (8 if columns == 1 else 0)))
        return lay_out(layers, edges, {name: height_of(card, zoom) for name, card in shown.items()}, width, columns)

    def _build(self) -> None:
        self._scene.clear()
        self.nodes, self._edges, self._bands, self._shown_by, self.tags = {}, {}, (), {}, []
        self._built_for = self.size()
        snapshot = self._session.snapshot
        if (graph := snapshot.graph if snapshot else None) != self._graph:
            self._graph, self.matches, self.closer, self._fitted = graph, None, False, True
            tasks = graph.tasks.values() if graph and len(graph.tasks) > _MANY_TASKS else ()
            self.folded = {task.name for task in tasks if task.children}
        if snapshot is None:
            return
        self._shown_by = cards.stand_ins(snapshot.graph, self.folded)
        shown = self._cards(snapshot)
        flowed = self._flow(snapshot, shown) if self.flowing or self._fitted else None
        layout, brief = flowed or (self._wrap(snapshot, shown), False)
        self._forks = forks_of(layout.routes) if flowed else {}
        self._bands, self.flowing, self.zoom = layout.bands, flowed is not None, 1.0 if flowed else self.zoom
        sideways = Qt.ScrollBarPolicy.ScrollBarAsNeeded if flowed else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setHorizontalScrollBarPolicy(sideways)
        for name, box in layout.boxes.items():
            self.nodes[name] = NodeItem(name, shown[name], box, brief)
            self._scene.addItem(self.nodes[name])
        for edge, route in layout.routes.items():
            self._edges[edge] = link_item(route) if flowed else edge_item(route)
            self._edges[edge].setToolTip(kit.tip(listed(self._carried(snapshot, edge), 12)))
            self._scene.addItem(self._edges[edge])
        last = layout.bands[-1]
        self.setTransform(QTransform.fromScale(self.zoom, self.zoom))
        if flowed:
            self.setSceneRect(
                QRectF(0, 0, last.width, last.height).adjusted(1 - _MARGIN, 1 - _MARGIN, _MARGIN - 1, _MARGIN - 1)
            )
        else:
            self.setSceneRect(QRectF(last.x, -8.5, last.width - 8, last.y + last.height + 10))
        self._emphasise()

    def _carried(self, snapshot: Snapshot, edge: Edge) -> list[str]:
        return cards.labels_of(snapshot.study, snapshot.graph.edges.get(edge, ()))

    def _tag(self, snapshot: Snapshot, current: str | None) -> None:
        """Say what the last step moved, and what the edges carry: those of the current node first, as room allows."""
        while self.tags:
            self._scene.removeItem(self.tags.pop())
        taken, within = [node.sceneBoundingRect() for node in self.nodes.values()], self.sceneRect()

        def add(tag: LinkTag, middles: Sequence[QPointF], needed: bool) -> None:
            if tag.settle(middles, taken, within) or needed:
                self._scene.addItem(tag)
                self.tags.append(tag)
                taken.append(tag.sceneBoundingRect())

        task, move, ink = cards.last_move(snapshot)
        if move and self.zoom == 1 and task in self._shown_by:
            node, tag = self.nodes[self._shown_by[task]].sceneBoundingRect(), LinkTag(move, ink, filled=True)
            half, shift = tag.boundingRect().height() / 2 + 1, tag.boundingRect().width() / 2 - node.width() / 2
            heights = (node.top() - half, node.bottom() + half)
            add(tag, [QPointF(node.center().x() + x, y) for x in (0, -shift, shift) for y in heights], True)
        for edge in sorted(self._edges, key=lambda edge: current not in edge) if self.flowing else ():
            if carried := self._carried(snapshot, edge):
                words = carried[0] + f" +{len(carried) - 1}" * bool(carried[1:])
                path, strong, fork = self._edges[edge].path(), current in edge, self._forks[edge]
                if strong or len(self._edges) <= _FEW_EDGES:
                    along = [
                        path.pointAtPercent(share / 20) for share in sorted(range(2, 20), key=lambda n: abs(n - 10))
                    ]
                    middles = [point for point in along if point.x() > fork + 12] or along[-1:]
                    add(LinkTag(words, "accent" if strong else "muted"), middles, False)

    def _selected_node(self) -> str | None:
        selection, graph = self._session.selection, self._graph
        if selection is None or graph is None:
            return None
        if selection.name in graph.integration and selection.kind == "constraint":
            return INTEGRATION
        if selection.kind == "constraint":
            return self._shown_by.get(graph.checkers.get(selection.name, ""))
        return self._shown_by.get(selection.name if selection.kind == "task" else graph.owners.get(selection.name, ""))

    def _follow_selection(self) -> None:
        selection = self._session.selection
        if selection and selection.kind == "task" and self._graph and selection.name not in self.nodes:
            self.folded -= set(cards.ancestors(self._graph, selection.name))
            self._build()
        self._emphasise()
        if (node := self._selected_node()) is not None:
            self.ensureVisible(self.nodes[node], 0, 12)
            self.setAccessibleDescription(f"{self.nodes[node].card.title}: {self.nodes[node].card.badge.word}")

    def _emphasise(self) -> None:
        selection, current, colours = self._session.selection, self._selected_node(), theme.current()
        if (snapshot := self._session.snapshot) is None or snapshot.graph != self._graph:
            return
        if self._pointed in self.nodes and self._pointed is not None:
            current = self._pointed
        elif current is None:
            current = self._shown_by.get(cards.last_move(snapshot)[0])
        self._tag(snapshot, current)
        readers = set()
        if selection and selection.kind == "parameter" and self._graph:
            readers = {self._shown_by[t.name] for t in self._graph.tasks.values() if selection.name in t.inputs}
        for name, node in self.nodes.items():
            node.emphasise(name == current or name in readers, selection)
            node.setOpacity(1.0 if self.matches is None or name in self.matches else 0.3)
        quiet = colours.border_strong if len(self._edges) > _MANY_TASKS and not self.flowing else colours.faint
        for edge, item in self._edges.items():
            pen = QPen(QColor(colours.accent if current in edge else quiet), 1.8 if current in edge else 1.1)
            pen.setCosmetic(self.zoom < 1)
            item.setPen(pen)
            item.setZValue(current in edge)
        self.viewport().update()
