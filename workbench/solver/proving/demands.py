"""What the constraints come down to in one box, once the logic that is settled there has been followed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from workbench.graphs import Components
from workbench.proofs.terms import CONDITIONS
from workbench.solver.proving.box import Box
from workbench.solver.terms.graph import Graph


@dataclass(frozen=True, slots=True)
class Subproblem:
    """Conditions that must all hold, with the nodes that they, and any objective, rest on."""

    roots: tuple[int, ...]
    nodes: tuple[int, ...]
    variables: tuple[int, ...]

    @staticmethod
    def of(graph: Graph, roots: Sequence[int], *others: int) -> Subproblem:
        nodes = graph.cone((*roots, *others))
        return Subproblem(
            tuple(roots), tuple(nodes), tuple([node for node in nodes if graph.kinds[node] == "variable"])
        )

    def components(self, graph: Graph, together: Iterable[Iterable[int]] = ()) -> list[Subproblem]:
        """The parts that share no variable with each other, smallest first. Each group of roots stays together."""
        joined = Components[int]()
        for node in self.nodes:
            for operand in graph.operands[node]:
                if not graph.constant[operand]:
                    joined.join(node, operand)
        for first, *others in together:
            for root in others:
                joined.join(root, first)
        groups: dict[int, list[int]] = {}
        for root in self.roots:
            groups.setdefault(joined.leader(root), []).append(root)
        if len(groups) == 1:
            return [self]
        return sorted((Subproblem.of(graph, roots) for roots in groups.values()), key=lambda part: len(part.nodes))


@dataclass(slots=True)
class Demands:
    truths: dict[int, bool] = field(default_factory=dict)
    """The conditions that matter, and the truth that each must have."""
    numbers: list[int] = field(default_factory=list)
    """The nodes that those conditions compare, and all that they rest on, in order."""
    alternatives: list[int] = field(default_factory=list)
    """Junctions with a required truth, where the box does not say which part gives it."""
    selectors: list[int] = field(default_factory=list)
    """Conditions of an `if` that the box leaves open."""


def demands_in(box: Box, starts: Iterable[int], point: list[float] | None = None) -> Demands:
    """Follow the conditions and numbers in `starts` down. Given a point's values, settle open choices as it does."""
    graph, low, high = box.graph, box.low, box.high
    found, seen = Demands(), set()
    waiting = [(node, True) for node in starts]
    while waiting:
        node, truth = waiting.pop()
        if node in seen:
            continue
        seen.add(node)
        kind, operands = graph.kinds[node], graph.operands[node]
        if kind not in CONDITIONS:
            found.numbers.append(node)
            if kind != "if":
                waiting += [(operand, True) for operand in (operands[:1] if node in graph.curves else operands)]
            elif (settled := low[operands[0]] == high[operands[0]]) or point is not None:
                taken = low[operands[0]] > 0 if settled or point is None else point[operands[0]] > 0
                waiting += [(operands[0], taken), (operands[1 if taken else 2], True)]
            else:
                found.selectors.append(operands[0])
            continue
        found.truths[node] = truth
        if kind not in ("all", "any"):
            waiting.append((operands[0], not truth))
        elif (kind == "all") == truth:
            waiting += [(operand, truth) for operand in operands]
        elif givers := [operand for operand in operands if low[operand] == high[operand] == truth]:
            waiting.append((givers[0], truth))
        elif point is None:
            found.alternatives.append(node)
        elif able := [operand for operand in operands if low[operand] < high[operand]]:
            waiting.append(((max if truth else min)(able, key=point.__getitem__), truth))
    found.numbers.sort()
    return found
