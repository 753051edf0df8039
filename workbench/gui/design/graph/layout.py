"""A layered layout on a grid. A layer wider than the view wraps, and long edges run in the gutters, clear of nodes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

GUTTER = 22.0
ROW_GAP = 24.0
_LANES = 3
_LANE_WIDTH = 5.0

Edge = tuple[str, str]
Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class NodeBox:
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class GraphLayout:
    boxes: Mapping[str, NodeBox]
    routes: Mapping[Edge, tuple[Point, ...]]
    """Level and upright segments, from the foot of one node to the head of another."""
    bands: tuple[NodeBox, ...]
    """One around each layer."""


def layers_of(nodes: Sequence[str], edges: Sequence[Edge]) -> list[list[str]]:
    """`nodes` are in dependency order. An edge against that order, which folding can make, is not followed."""
    above: dict[str, list[str]] = defaultdict(list)
    for source, target in edges:
        above[target].append(source)
    depth: dict[str, int] = {}
    layers: list[list[str]] = []
    for node in nodes:
        depth[node] = 1 + max((depth[source] for source in above[node] if source in depth), default=-1)
        if depth[node] == len(layers):
            layers.append([])
        layers[depth[node]].append(node)
    # Putting each node under the mean place of its sources removes most crossings.
    place: dict[str, float] = {}
    for layer in layers:
        layer.sort(key=lambda node: fmean([place[source] for source in above[node] if source in place] or [0.5]))
        place.update((node, (index + 0.5) / len(layer)) for index, node in enumerate(layer))
    return layers


def lay_out(
    layers: Sequence[Sequence[str]], edges: Sequence[Edge], heights: Mapping[str, float], width: float, columns: int
) -> GraphLayout:
    columns = max(1, min(columns, max(map(len, layers), default=1)))
    pitch = width + GUTTER
    boxes: dict[str, NodeBox] = {}
    row_of: dict[str, int] = {}
    feet: list[float] = []
    bands = []
    y = 0.0
    for layer in layers:
        top = y
        for start in range(0, len(layer), columns):
            row = layer[start : start + columns]
            for column, node in enumerate(row, (columns - len(row)) // 2):
                boxes[node], row_of[node] = NodeBox(column * pitch, y, width, heights[node]), len(feet)
            feet.append(y + max(heights[node] for node in row))
            y = feet[-1] + ROW_GAP
        bands.append(NodeBox(-GUTTER, top - 6, columns * pitch + GUTTER, feet[-1] - top + 12))

    lanes: dict[float, dict[str, int]] = defaultdict(dict)
    routes: dict[Edge, tuple[Point, ...]] = {}
    for source, target in edges:
        first, last = boxes[source], boxes[target]
        start_x, end_x = first.x + width / 2, last.x + width / 2
        below = feet[row_of[source]] + ROW_GAP * 0.35
        if row_of[target] == row_of[source] + 1:
            turns = [(start_x, below), (end_x, below)]
        else:
            gutter = last.x + (width if first.x > last.x else -GUTTER)
            lane = lanes[gutter].setdefault(source, len(lanes[gutter]) % _LANES)
            x, above = gutter + GUTTER / 2 + (0, -1, 1)[lane] * _LANE_WIDTH, last.y - ROW_GAP * 0.42
            turns = [(start_x, below), (x, below), (x, above), (end_x, above)]
        routes[source, target] = ((start_x, first.y + first.height), *turns, (end_x, last.y))
    return GraphLayout(boxes, routes, tuple(bands))
