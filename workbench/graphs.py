"""Walks over trees and graphs. None recurses, since chains can be thousands long.

NetworkX has these too, but takes longer to import than most commands take to run.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

Branch = TypeVar("Branch")
Vertex = TypeVar("Vertex", bound=Hashable)


def preorder(root: Branch, children: Callable[[Branch], Sequence[Branch]]) -> Iterator[Branch]:
    """Every node of a tree, parents first and from left to right."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children(node))


def postorder(roots: Iterable[Vertex], parts: Callable[[Vertex], Sequence[Vertex]]) -> list[Vertex]:
    """The roots and all their parts, once each, and each after its own parts, from left to right."""
    order: list[Vertex] = []
    seen: set[Vertex] = set()
    waiting = [(root, False) for root in reversed(list(roots))]
    while waiting:
        vertex, expanded = waiting.pop()
        if expanded:
            order.append(vertex)
        elif vertex not in seen:
            seen.add(vertex)
            waiting.append((vertex, True))
            waiting += [(part, False) for part in reversed(parts(vertex))]
    return order


def reached(starts: Iterable[Vertex], neighbours: Callable[[Vertex], Iterable[Vertex]]) -> list[Vertex]:
    """The starts and all that can be reached from them, once each."""
    found: dict[Vertex, None] = {}
    waiting = list(starts)
    while waiting:
        if (vertex := waiting.pop()) not in found:
            found[vertex] = None
            waiting += neighbours(vertex)
    return list(found)


class Components(Generic[Vertex]):
    """The connected parts of a graph, as its edges are added."""

    def __init__(self) -> None:
        self._above: dict[Vertex, Vertex] = {}

    def join(self, one: Vertex, other: Vertex) -> None:
        self._above[self.leader(one)] = self.leader(other)

    def leader(self, vertex: Vertex) -> Vertex:
        """The same vertex for all those that are connected."""
        above = self._above
        while (parent := above.get(vertex, vertex)) != vertex:
            above[vertex] = vertex = above.get(parent, parent)
        return vertex
