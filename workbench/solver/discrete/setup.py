"""The first linear programme of a search: its columns, its rows and what it minimises."""

from __future__ import annotations

import operator
from collections.abc import Collection, Sequence
from functools import reduce

from workbench.proofs.certificate import Lemma
from workbench.proofs.terms import CONDITIONS
from workbench.solver.discrete.curves import relaxed
from workbench.solver.discrete.linearisation import LemmaRow, Linearisation
from workbench.solver.discrete.mixtures import mixed
from workbench.solver.discrete.multiples import Multiple, multiplied, reciprocals
from workbench.solver.discrete.simplex import GuidingObjective, Simplex
from workbench.solver.proving.box import Box
from workbench.solver.proving.demands import Subproblem, demands_in
from workbench.solver.terms.graph import Graph
from workbench.solver.watch import Clock


def first_programme(
    box: Box, part: Subproblem, multiples: Sequence[Multiple], objective: int | None, clock: Clock
) -> Simplex:
    graph, limits = box.graph, _limits(box, part)
    guide = _broadest(graph, part, limits) if objective is None else GuidingObjective(objective, 1)
    numbers = [node for node in part.nodes if graph.kinds[node] not in CONDITIONS]
    read = {operand for node in numbers for operand in graph.operands[node]} | ({guide.node} if guide else set())
    mixtures = mixed(box, part)
    columns = [node for node in numbers if node in read or graph.kinds[node] != "sum"]
    linearisation = Linearisation(graph, columns, mixtures.mixtures)
    rows = []
    for node in numbers:
        if graph.kinds[node] == "sum":
            constant, parts, _ = graph.linears[node]
            lemma, negated = Lemma("sum", node), [-c for c, _ in parts]
            if node in read:
                rows.append(LemmaRow(lemma, (node, *graph.operands[node]), (1.0, *negated), constant))
            else:
                rows.append(LemmaRow(lemma, graph.operands[node], negated, constant, node))
    curved = {node for node in numbers if graph.operands[node] and graph.kinds[node] != "sum"}
    rows += mixtures.rows + relaxed(box, curved - mixtures.terms, None)
    rows += [row for multiple in multiples for row in multiplied(box, multiple)]
    rows += reciprocals(box, part)
    linearisation.enter(box)
    if rows:
        linearisation.add(rows)
    # A sum's bound on the side that it is pushed toward would only hide gains, unless it is a limit.
    unheld = guide is not None and guide.node in graph.linears and guide.opposite not in limits
    return Simplex(linearisation, box, guide, unheld, clock)


def _limits(box: Box, part: Subproblem) -> dict[GuidingObjective, None]:
    """Each node that must stay below a limit (sign 1) or above one, the last written first."""
    graph, truths = box.graph, demands_in(box, part.roots).truths
    return {
        GuidingObjective(
            graph.operands[condition][0], 1 if bool(graph.thresholds[condition].lower_truth) == truth else -1
        ): None
        for condition, truth in sorted(truths.items(), reverse=True)
        if condition in graph.thresholds
    }


def _broadest(graph: Graph, part: Subproblem, limits: Collection[GuidingObjective]) -> GuidingObjective | None:
    """The limit on the most variables, such as a budget. Minimising what it limits shows which splits make headway."""
    reads = {node: 1 << index for index, node in enumerate(part.variables)}
    for node in part.nodes:
        for operand in graph.operands[node] if graph.kinds[node] not in CONDITIONS else ():
            reads[node] = reads.get(node, 0) | reads.get(operand, 0)

    def pushed_by(guide: GuidingObjective, total: int, alone: bool) -> bool:
        if total not in graph.linears:
            return False
        rising = graph.linears[total].parts[graph.operands[total].index(guide.node)][0] > 0
        along = GuidingObjective(total, guide.sign if rising else -guide.sign)
        return along not in limits and (alone or along.opposite in limits)

    def breadth(guide: GuidingObjective) -> int:
        """A variable that all its other limits push toward this one, as with a deadline, stands for them."""
        readers = graph.readers[guide.node] if graph.kinds[guide.node] == "variable" else ()
        totals = [node for node in readers if node in reads]
        behind = totals if all(pushed_by(guide, total, len(totals) == 1) for total in totals) else []
        return reduce(operator.or_, [reads[total] for total in behind], reads.get(guide.node, 0)).bit_count()

    return max((guide for guide in limits if guide.opposite not in limits), key=breadth, default=None)
