"""The causal map: the paths from the variables and parameters to a requirement, or to a conflict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPen, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsPathItem,
    QGraphicsScene,
    QGraphicsView,
    QStyleOptionGraphicsItem,
    QWidget,
)

from workbench.formulas.tree import names_in
from workbench.gui import icons, kit, theme
from workbench.gui.design.folding import Folding, values_text
from workbench.gui.design.graph.flow import flow, latest_layers
from workbench.gui.design.graph.layout import Edge, NodeBox
from workbench.gui.design.graph.links import link_item
from workbench.gui.design.statuses import CONSTRAINTS, constraint_badge, shows_lock, value_text, worst_constraint
from workbench.gui.session import Selection, Session, selection_of
from workbench.study.model import Study
from workbench.study.section_names import NAMED_IN_FORMULAS
from workbench.wording import counted, listed
from workbench.workspace.snapshot import Snapshot

_WITH_FACTS, _WITH_FORMULAS, _MOST_NODES, _MOST_REQUIREMENTS = 22, 45, 60, 12
_HEIGHT, _WIDEST, _EDGE = 34.0, 190.0, 10.0
_GAPS = (28.0, 90.0)
_REQUIREMENT = "§"
"""Marks a requirement's node, since a requirement may share its name with a quantity."""


@dataclass(frozen=True, slots=True)
class Causes:
    members: dict[str, Sequence[str]]
    """The names that each node stands for, in dependency order."""
    edges: list[Edge]
    left_out: str


def causes_of(study: Study, requirements: Sequence[str]) -> Causes:
    """A large map leaves out the facts, and then the formulas in between, but keeps every path."""
    reads = {f"{_REQUIREMENT}{name}": names_in(study.constraints[name].expression) for name in requirements}
    names = study.closure(name for own in reads.values() for name in own)
    folding = Folding(study, NAMED_IN_FORMULAS, names)
    row = {name: (name, *folding.above(name))[-1] for name in names}
    facts = {name for name in names if name in study.parameters and not study.parameters[name].negotiable}
    hidden = facts if len(folding.top) > _WITH_FACTS else set()
    left_out = [counted(len(hidden), "fixed value")] * bool(hidden)
    if len({row[name] for name in names if name not in hidden}) > _WITH_FORMULAS:
        direct = {name for own in reads.values() for name in own}
        between = {name for name in names if study.inputs_of(name) and name not in direct}
        hidden, left_out = hidden | between, [*left_out, counted(len(between), "formula")]
    rows = list(dict.fromkeys(row[name] for name in names if name not in hidden))
    if surplus := set(rows[:-_MOST_NODES]):
        hidden = hidden | {name for name in names if row[name] in surplus}
        left_out.append(f"{len(surplus):,} further names")
    sources: dict[str, set[str]] = {}
    for name, own in (*((name, study.inputs_of(name)) for name in names), *reads.items()):
        sources[name] = {each for read in own for each in (sources.get(read, ()) if read in hidden else (row[read],))}
    members: dict[str, Sequence[str]] = {each: folding.within(each) for each in rows if each not in surplus}
    members |= {name: (name.removeprefix(_REQUIREMENT),) for name in reads}
    links = ((each, row.get(name, name)) for name, own in sources.items() if name not in hidden for each in sorted(own))
    return Causes(members, [link for link in dict.fromkeys(links) if link[0] != link[1]], listed(left_out))


class CausalMap(QGraphicsView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._scene = session, QGraphicsScene(self)
        self._drawn: tuple[Study, tuple[str, ...], int, int] | None = None
        self._causes = Causes({}, [], "")
        self._links: dict[Edge, QGraphicsPathItem] = {}
        self._chosen: tuple[str, ...] = ()
        self.nodes: dict[str, _Name] = {}
        self.caption = kit.ElidedLabel(role="muted")
        self.setScene(self._scene)
        self.setAccessibleName("Causal map")
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh)
        session.changed.connect(self._soon.start)
        session.selection_changed.connect(self._follow_selection)
        session.focus_changed.connect(self.show_conflict)
        theme.on_change(self._soon.start)

    def show_conflict(self) -> None:
        self._chosen = ()
        self._soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._soon.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._soon.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.mapToScene(event.position().toPoint())
        node = next((node for node in self.nodes.values() if node.sceneBoundingRect().contains(point)), None)
        chosen = self._chosen
        self._session.select(node.selection if node else None)
        self._chosen = chosen if node else self._chosen
        super().mousePressEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(theme.current().surface))

    def _follow_selection(self) -> None:
        if (selection := self._session.selection) and selection.kind == "constraint":
            self._chosen = (selection.name,)
        self._soon.start()

    def _requirements(self, snapshot: Snapshot) -> tuple[str, ...]:
        """The one selected, or the conflict, or the one with least room."""
        study = snapshot.study
        names = tuple(name for name in self._chosen if name in study.constraints) or self._session.conflict
        if not names and self._drawn and self._drawn[0] is study:
            return self._drawn[1]
        return names[:_MOST_REQUIREMENTS] or ((worst_constraint(snapshot, study.blocking),) if study.blocking else ())

    def _refresh(self) -> None:
        if (snapshot := self._session.snapshot) is None or not self.isVisible():
            return
        study, wanted = snapshot.study, (self._requirements(snapshot), self.width(), self.height())
        if self._drawn is None or self._drawn[0] is not study or self._drawn[1:] != wanted:
            self._drawn = (study, *wanted)
            self._build(snapshot, wanted[0])
        selection = self._session.selection
        for name, node in self.nodes.items():
            node.describe(snapshot, name, self._causes.members[name])
        selected = next((name for name, node in self.nodes.items() if node.selection == selection), "")
        path, colours = self._path_through(selected), theme.current()
        for name, node in self.nodes.items():
            node.selected = name == selected
            node.setOpacity(1.0 if not path or name in path else 0.35)
        for (source, target), item in self._links.items():
            strong = source in path and target in path
            quiet = colours.border_strong if path else colours.faint
            item.setPen(QPen(QColor(colours.accent if strong else quiet), 1.6 if strong else 1))
            item.setZValue(strong)
        self.viewport().update()

    def _path_through(self, node: str) -> set[str]:
        """All that drives a node, and all that it drives."""
        found = {node} if node else set()
        for near, far in ((0, 1), (1, 0)):
            reached = {node}
            while more := {edge[far] for edge in self._links if edge[near] in reached} - reached:
                reached |= more
                found |= more
        return found

    def _build(self, snapshot: Snapshot, requirements: tuple[str, ...]) -> None:
        self._scene.clear()
        self._causes = causes = causes_of(snapshot.study, requirements)
        self.nodes, self._links = {name: _Name() for name in causes.members}, {}
        about = listed((snapshot.study.label(name, "constraints") for name in requirements), 3)
        left_out = f", without {causes.left_out}" if causes.left_out else ""
        self.caption.setText(f"What drives {about}{left_out}" if about else "The study has no requirement")
        if not (layers := latest_layers(list(causes.members), causes.edges)):
            return
        for name, node in self.nodes.items():
            node.describe(snapshot, name, causes.members[name])
        widths = [max(self.nodes[name].width_needed for name in layer) for layer in layers]
        gap = min(max((self.width() - 2 * _EDGE - 12 - sum(widths)) / max(1, len(layers) - 1), _GAPS[0]), _GAPS[1])
        layout = flow(layers, causes.edges, dict.fromkeys(self.nodes, _HEIGHT), widths, gap, self.height() - 4 * _EDGE)
        for name, box in layout.boxes.items():
            self.nodes[name].place(box)
            self._scene.addItem(self.nodes[name])
        for edge, route in layout.routes.items():
            self._links[edge] = link_item(route)
            self._scene.addItem(self._links[edge])
        whole = layout.bands[0]
        self.setSceneRect(QRectF(-_EDGE, -_EDGE, whole.width + 2 * _EDGE, whole.height + 2 * _EDGE))
        self.ensureVisible(self.nodes[layers[-1][0]], 20, 20)


class _Name(QGraphicsItem):
    """A label over its value."""

    def __init__(self) -> None:
        super().__init__()
        self.label = self.value = self._icon = ""
        self._tone: theme.Tone = "neutral"
        self.selection: Selection | None = None
        self.selected = False
        self._frame = QRectF()
        self.setZValue(2)

    @property
    def width_needed(self) -> float:
        return min(max(map(QFontMetrics(theme.font(-1)).horizontalAdvance, (self.label, self.value))) + 36, _WIDEST)

    def describe(self, snapshot: Snapshot, node: str, members: Sequence[str]) -> None:
        study, name = snapshot.study, members[0]
        if node.startswith(_REQUIREMENT):
            badge, finding = constraint_badge(snapshot, name), snapshot.run.findings.get(name)
            badge = CONSTRAINTS["conflict"] if snapshot.analysis and name in snapshot.analysis.conflicting else badge
            self.label, self.selection = study.label(name, "constraints"), Selection("constraint", name)
            self.value = f"{badge.word}, {finding.sides.margin_words}" if finding and finding.sides else badge.word
            self._icon, self._tone, kind = badge.icon, badge.tone, study.constraints[name].assertion
        else:
            self.label = study.label(name) if node == name else study.family_label(members)
            self.value = values_text(snapshot, members) if members[1:] else value_text(snapshot, name)
            self.value = "not yet worked out" if self.value == "–" else self.value
            self.selection = selection_of(snapshot, name, ("variable", "parameter", "derived"))
            self._icon, self._tone, kind = _kind_of(snapshot, name)
        self.setToolTip(kit.tip(f"{self.label}: {self.value}\n{name}\n{kind[:400]}"))

    def place(self, box: NodeBox) -> None:
        self._frame = QRectF(0, 0, box.width, box.height)
        self.setPos(box.x, box.y)

    def boundingRect(self) -> QRectF:
        return self._frame.adjusted(-2, -2, 2, 2)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        colours = theme.current()
        strong, soft = colours.tone(self._tone)
        plain = self._tone == "neutral"
        edge = QColor(colours.border_strong) if plain else theme.colour(strong, 130)
        painter.setPen(QPen(QColor(colours.accent), 2) if self.selected else QPen(edge, 1))
        painter.setBrush(QColor(colours.raised if plain else soft))
        painter.drawRoundedRect(self._frame, 6, 6)
        icons.paint(painter, QRectF(7, _HEIGHT / 2 - 7, 14, 14), self._icon, self._tone)
        for top, text, size, ink in ((2, self.label, -1, colours.text), (17, self.value, -2, colours.muted)):
            painter.setFont(theme.font(size))
            painter.setPen(QColor(ink))
            area = QRectF(27, top, self._frame.width() - 31, 15)
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, shown)


def _kind_of(snapshot: Snapshot, name: str) -> tuple[str, theme.Tone, str]:
    study = snapshot.study
    if name in study.variables:
        return ("lock", "lock", "A locked variable") if shows_lock(snapshot, name) else ("design", "info", "A variable")
    if (parameter := study.parameters.get(name)) and parameter.negotiable:
        return "person", "warn", f"Negotiable{' with ' + parameter.owner if parameter.owner else ''}"
    if parameter:
        return "pin", "neutral", "A fixed value"
    return "formula", "neutral", f"= {study.derived[name].formula}" if name in study.derived else "Solved or simulated"
