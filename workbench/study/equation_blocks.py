"""Which unknowns must be solved together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class EquationBlock:
    """Unknowns whose equations read each other, directly or through derived names."""

    unknowns: tuple[str, ...]
    derived: tuple[str, ...]
    """The derived names between the unknowns and their equations, each after those that it reads."""
    inputs: tuple[str, ...]
    """Every other name that these read."""


def blocks_of(equations: Mapping[str, Sequence[str]], derived: Mapping[str, Sequence[str]]) -> dict[str, EquationBlock]:
    """Each unknown's block, given the names that each equation and each derived name reads directly."""
    if not equations:
        return {}
    import networkx

    reads = {**equations, **derived}
    position = {name: index for index, name in enumerate(reads)}
    graph: networkx.DiGraph[str] = networkx.DiGraph()
    graph.add_nodes_from(reads)
    graph.add_edges_from((name, read) for name, names in reads.items() for read in names)
    blocks: dict[str, EquationBlock] = {}
    for component in networkx.strongly_connected_components(graph):
        if any(name in equations for name in component):
            members = sorted(component, key=position.__getitem__)
            block = EquationBlock(
                tuple(name for name in members if name in equations),
                tuple(name for name in members if name not in equations),
                tuple(dict.fromkeys(read for name in members for read in reads[name] if read not in component)),
            )
            blocks |= dict.fromkeys(block.unknowns, block)
    return blocks
