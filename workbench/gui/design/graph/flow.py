"""A layered layout along a panel's long side, in which every edge can be traced.

An edge that passes a layer takes a lane in it, clear of the nodes. Edges from one node share their lanes.
"""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from workbench.gui.design.graph.layout import Edge, GraphLayout, NodeBox, Point

_LANE = 3.0
_LEAST_SPACE, _MOST_SPACE = 5.0, 26.0
_PORT_PITCH = 8.0
_SWEEPS = 8

Stop = tuple[str, int]
"""A node in its own layer, or the lane that its edges take through a later one."""
Neighbours = Mapping[Stop, Sequence[Stop]]


def flow(
    layers: Sequence[Sequence[str]],
    edges: Sequence[Edge],
    heights: Mapping[str, float],
    widths: Sequence[float],
    gap: float,
    room: float,
) -> GraphLayout:
    """Layers run from left to right, each of its own width and `gap` apart. Nodes spread into the height of `room`."""
    depth = {node: index for index, layer in enumerate(layers) for node in layer}
    paths = {
        (source, target): [*((source, at) for at in range(depth[source], depth[target])), (target, depth[target])]
        for source, target in edges
        if depth[source] < depth[target]
    }
    columns: list[list[Stop]] = [[(node, index) for node in layer] for index, layer in enumerate(layers)]
    before: dict[Stop, list[Stop]] = defaultdict(list)
    after: dict[Stop, list[Stop]] = defaultdict(list)
    for first, second in dict.fromkeys(link for path in paths.values() for link in itertools.pairwise(path)):
        if depth[second[0]] != second[1]:
            columns[second[1]].append(second)
        before[second].append(first)
        after[first].append(second)
    columns = _untangled(columns, before, after)
    size = {stop: heights[stop[0]] if depth[stop[0]] == stop[1] else _LANE for column in columns for stop in column}
    middle, height = _placed(columns, before, after, size, room)

    lefts = list(itertools.accumulate((width + gap for width in widths), initial=0.0))
    boxes = {
        node: NodeBox(lefts[at], middle[node, at] - heights[node] / 2, widths[at], heights[node])
        for node, at in depth.items()
    }
    routes: dict[Edge, tuple[Point, ...]] = {}
    for edge, (start, *lanes, end) in paths.items():
        arrivals = sorted(before[end], key=middle.__getitem__)
        pitch = min(_PORT_PITCH, (size[end] - 10) / len(arrivals))
        port = middle[end] + pitch * (arrivals.index([start, *lanes][-1]) - (len(arrivals) - 1) / 2)
        passing = ((lefts[lane[1]] + side, middle[lane]) for lane in lanes for side in (0, widths[lane[1]]))
        routes[edge] = ((lefts[start[1]] + widths[start[1]], middle[start]), *passing, (lefts[end[1]], port))
    return GraphLayout(boxes, routes, (NodeBox(0, 0, lefts[-1] - gap, height),))


def forks_of(routes: Mapping[Edge, Sequence[Point]]) -> dict[Edge, float]:
    """How far along each edge parts from the last that shares its lanes. A tag before that would be about both."""
    uses = Counter(point for route in routes.values() for point in route)
    return {
        edge: max(point[0] for point in route if uses[point] > 1 or point == route[0]) for edge, route in routes.items()
    }


def latest_layers(nodes: Sequence[str], edges: Sequence[Edge]) -> list[list[str]]:
    """Each node as near as it can be to those that read it. `nodes` are in dependency order."""
    readers: dict[str, list[str]] = defaultdict(list)
    for source, target in edges:
        readers[source].append(target)
    from_end: dict[str, int] = {}
    for node in reversed(nodes):
        from_end[node] = 1 + max((from_end[each] for each in readers[node] if each in from_end), default=-1)
    last = max(from_end.values(), default=-1)
    return [[node for node in nodes if from_end[node] == last - index] for index in range(last + 1)]


def _untangled(columns: list[list[Stop]], before: Neighbours, after: Neighbours) -> list[list[Stop]]:
    """Sweep to and fro, putting each stop at the mean place of its neighbours. The order with fewest crossings wins."""
    place = {stop: (index + 0.5) / len(column) for column in columns for index, stop in enumerate(column)}
    orders = []
    for sweep in range(_SWEEPS):
        neighbours = after if sweep % 2 else before
        for column in reversed(columns) if sweep % 2 else columns:
            column.sort(key=lambda stop: fmean([place[each] for each in neighbours[stop]] or [place[stop]]))
            place.update((stop, (index + 0.5) / len(column)) for index, stop in enumerate(column))
        links = ([(place[stop], place[each]) for stop in column for each in after[stop]] for column in columns)
        crossings = sum((a - c) * (b - d) < 0 for own in links for (a, b), (c, d) in itertools.combinations(own, 2))
        orders.append((crossings, [list(column) for column in columns]))
    return min(orders, key=lambda order: order[0])[1]


def _placed(
    columns: Sequence[Sequence[Stop]], before: Neighbours, after: Neighbours, size: Mapping[Stop, float], room: float
) -> tuple[dict[Stop, float], float]:
    """The middle of each stop, as level with its neighbours as its column's order allows, and the whole height."""
    filled = [sum(map(size.__getitem__, column)) for column in columns]
    spare = min(((room - full) / max(1, len(column) - 1) for full, column in zip(filled, columns, strict=True)))
    space = min(max(spare, _LEAST_SPACE), _MOST_SPACE)
    height = max(room, *(full + space * (len(column) - 1) for full, column in zip(filled, columns, strict=True)))
    middle = {stop: height / 2 for column in columns for stop in column}
    for sweep in range(2 * _SWEEPS):
        for column in reversed(columns) if sweep % 2 else columns:
            offsets = list(itertools.accumulate((size[stop] + space for stop in column), initial=0.0))
            wanted = [
                fmean([middle[each] for each in (*before[stop], *after[stop])] or [middle[stop]]) - size[stop] / 2 - at
                for stop, at in zip(column, offsets, strict=False)
            ]
            slack = height - offsets[-1] + space
            for stop, at, shift in zip(column, offsets, _never_falling(wanted), strict=False):
                middle[stop] = min(max(shift, 0), slack) + at + size[stop] / 2
    top = min(middle[stop] - size[stop] / 2 for stop in middle)
    shift = (height - max(middle[stop] + size[stop] / 2 for stop in middle) - top) / 2
    return {stop: at + shift for stop, at in middle.items()}, height


def _never_falling(values: Sequence[float]) -> list[float]:
    """The nearest rising sequence, by pooling adjacent violators. SciPy's is too slow to import on the GUI thread."""
    pools: list[list[float]] = []
    for value in values:
        pools.append([value])
        while pools[1:] and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [fmean(pool) for pool in pools for _ in pool]
