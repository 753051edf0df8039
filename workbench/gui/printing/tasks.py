"""The task graph for paper: the window's cards and layout, in light colours and with no name cut short."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from workbench.gui.design.graph import cards
from workbench.gui.design.graph.cards import INTEGRATION, CardLine, TaskCard
from workbench.gui.design.graph.items import edge_item
from workbench.gui.design.graph.layout import GUTTER, lay_out, layers_of
from workbench.gui.design.statuses import CONSTRAINTS
from workbench.gui.plot.figure import paint_to
from workbench.gui.printing.setting import Piece, Typesetter, font_of
from workbench.gui.theme import LIGHT
from workbench.reports.document import Image
from workbench.wording import counted, listed
from workbench.workspace.snapshot import Snapshot

_MANY_TASKS = 30
_MOST_LINES = 6
_TALLEST = 950
_MARKS = {"pass": "✓", "fail": "✗", "warn": "!"}
_PAD = 8.0


def draw_task_graph(snapshot: Snapshot) -> Image:
    graph = snapshot.graph
    many = len(graph.tasks) > _MANY_TASKS
    shown_by = cards.stand_ins(graph, {name for name, task in graph.tasks.items() if task.children and many})
    nodes = [name for name in graph.tasks if shown_by[name] == name]
    hidden = defaultdict(list)
    for name in graph.tasks.keys() - nodes:
        hidden[shown_by[name]].append(name)
    shown = {name: cards.task_card(snapshot, name, hidden[name], _MOST_LINES) for name in nodes}
    shown[INTEGRATION] = cards.integration_card(snapshot, _MOST_LINES)
    edges = cards.visible_edges(graph, shown_by)
    layers = layers_of(list(shown), edges)
    columns = min(max(map(len, layers)), max(3, round((len(nodes) / 3) ** 0.5)))
    width = 290.0 if columns < 3 else 200.0
    # Values and statuses are shown if there has been a run and they fit on a page, and otherwise names alone.
    for detailed in (True, False) if snapshot.run.steps else (False,):
        if not detailed:
            shown = {name: replace(card, lines=_outline(snapshot, name)) for name, card in shown.items()}
        contents = {name: _content(card, width, bool(snapshot.run.steps)) for name, card in shown.items()}
        layout = lay_out(layers, edges, {name: height for name, (_, height) in contents.items()}, width, columns)
        last = layout.bands[-1]
        size = (round(last.width), round(last.y + last.height + 2))
        if size[1] <= _TALLEST:
            break

    def paint(painter: QPainter) -> None:
        painter.fillRect(QRectF(0, 0, *size), QColor(LIGHT.surface))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(GUTTER, 2)
        for route in layout.routes.values():
            painter.strokePath(edge_item(route).path(), QPen(QColor(LIGHT.faint), 1.1))
        for name, box in layout.boxes.items():
            strong, soft = LIGHT.tone(shown[name].badge.tone if snapshot.run.steps else "neutral")
            painter.setPen(QPen(QColor(strong), 0.8))
            painter.setBrush(QColor(soft).lighter(103))
            painter.drawRoundedRect(QRectF(box.x, box.y, box.width, box.height), 6, 6)
            for piece in contents[name][0]:
                piece.draw(painter, QPointF(box.x + piece.x, box.y + piece.y))

    description = "Task graph: " + ", ".join(card.title for card in shown.values())
    return Image(paint_to("png", size, paint, scale=3 if len(nodes) < 100 else 1), "png", *size, description)


def _outline(snapshot: Snapshot, name: str) -> tuple[CardLine, ...]:
    graph, study = snapshot.graph, snapshot.study
    task = graph.tasks.get(name)
    checked = len(task.constraints if task else graph.integration)
    parts = [
        f"Chooses {listed(cards.labels_of(study, task.variables))}." if task and task.variables else "",
        f"Computes {listed(cards.labels_of(study, task.outputs))}."
        if task and task.outputs and not task.variables
        else "",
        f"Gathers {counted(len(task.children), 'task')}." if task and task.children else "",
        f"Checks {counted(checked, 'constraint')}." if checked else "",
    ]
    return (CardLine("", "muted", " ".join(filter(None, parts)), quiet=True),) if any(parts) else ()


def _content(card: TaskCard, width: float, with_status: bool) -> tuple[list[Piece], float]:
    pieces: list[Piece] = []
    y = _PAD - 2

    def add(left: str, right: str, ink: str, right_ink: str, bold: bool = False) -> None:
        nonlocal y
        small = font_of(11)
        room = min(QFontMetricsF(small).horizontalAdvance(right) + 2, width * 0.45) if right else 0
        added = Typesetter.lines(left, font_of(11 + bold, bold), ink, _PAD, y, width - 2 * _PAD - room - 4)
        added += Typesetter.lines(right, small, right_ink, width - _PAD - room, y + bold, room) if right else []
        pieces.extend(added)
        y = max(piece.y + piece.height for piece in added) + 2 * bold

    add(card.title, card.badge.word * with_status, LIGHT.text, LIGHT.ink(card.badge.tone), bold=True)
    for line in card.lines:
        if line.selection and line.selection.kind == "constraint":
            ink = LIGHT.ink(line.tone)
            # A constraint in a conflict may pass at this point, and a cross would contradict the table of margins.
            conflict = line.icon == CONSTRAINTS["conflict"].icon
            add(f"{'!' if conflict else _MARKS.get(line.tone, '○')} {line.name}", "in conflict" * conflict, ink, ink)
        elif line.icon != "import":
            add(
                line.name,
                line.value,
                LIGHT.muted if line.quiet else LIGHT.text,
                LIGHT.ink("lock" if line.locked else "text"),
            )
    return pieces, y + _PAD - 3
