"""The first linear programme of a search: its columns, its rows and what it minimises."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce

from workbench.proofs.certificate import Lemma
from workbench.proofs.terms import CONDITIONS
from workbench.solver.box import Box
from workbench.solver.demands import Part, demands_in
from workbench.solver.discrete.curves import relaxed
from workbench.solver.discrete.linearisation import Linearisation, Row
from workbench.solver.discrete.mixtures import mixed
from workbench.solver.discrete.multiples import Multiple, multiplied, reciprocals
from workbench.solver.discrete.simplex import Guide, Simplex
from workbench.solver.watch import Clock


def first_programme(
    box: Box, part: Part, multiples: Sequence[Multiple], objective: int | None, clock: Clock
) -> Simplex:
    graph = box.graph
    guide = _broadest_limit(box, part) if objective is None else Guide(objective, 1)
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
                rows.append(Row(lemma, (node, *graph.operands[node]), (1.0, *negated), constant))
            else:
                rows.append(Row(lemma, graph.operands[node], negated, constant, node))
    curved = {node for node in numbers if graph.operands[node] and graph.kinds[node] != "sum"}
    rows += mixtures.rows + relaxed(box, curved - mixtures.terms, None)
    rows += [row for multiple in multiples for row in multiplied(box, multiple)]
    rows += reciprocals(box, part)
    linearisation.enter(box)
    if rows:
        linearisation.add(rows)
    return Simplex(linearisation, box, guide, clock)


def _broadest_limit(box: Box, part: Part) -> Guide | None:
    """The limit on the most variables, such as a budget. Minimising what it limits shows which splits make headway."""
    graph, reads = box.graph, {node: 1 << index for index, node in enumerate(part.variables)}
    for node in part.nodes:
        for operand in graph.operands[node] if graph.kinds[node] not in CONDITIONS else ():
            reads[node] = reads.get(node, 0) | reads.get(operand, 0)
    truths = demands_in(box, part.roots).truths
    guides = [
        Guide(graph.operands[condition][0], 1 if bool(graph.thresholds[condition].lower_truth) == truth else -1)
        for condition, truth in sorted(truths.items(), reverse=True)
        if condition in graph.thresholds
    ]
    limited = set(guides)

    def breadth(guide: Guide) -> int:
        """A variable that all other limits push toward its own, as with a deadline, stands for those limits."""
        readers = graph.readers[guide.node] if graph.kinds[guide.node] == "variable" else ()
        others = [node for node in readers if node in reads and graph.kinds[node] not in CONDITIONS]
        pushes = (
            node in graph.linears
            and Guide(
                node,
                guide.sign if graph.linears[node].parts[graph.operands[node].index(guide.node)][0] > 0 else -guide.sign,
            )
            not in limited
            for node in others
        )
        stands_for = (
            others
            if all(pushes)
            and (len(others) == 1 or all(Guide(n, 1) in limited or Guide(n, -1) in limited for n in others))
            else []
        )
        return reduce(operator.or_, [reads[node] for node in stands_for], reads.get(guide.node, 0)).bit_count()

    return max(guides, key=breadth, default=None)
