"""A variable with few values, as a mixture of them: a catalogue's items, stock sizes, a number of spares.

Each value has a column for its share, and each term that depends on that variable alone is the same mixture of its own
values. That is the tightest linear description of those terms together.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from workbench.formulas.floats.intervals import HUGE, enclose, up
from workbench.proofs.certificate import Lemma
from workbench.proofs.knowledge import Knowledge
from workbench.proofs.spans import point
from workbench.proofs.terms import CONDITIONS
from workbench.solver.discrete.linearisation import LemmaRow, Mixture
from workbench.solver.proving.batches import Batch
from workbench.solver.proving.box import Box
from workbench.solver.proving.demands import Subproblem

MOST_WHOLE_VALUES = 40
"""Of a whole number that is not a catalogue's index."""


class MixtureRows(NamedTuple):
    mixtures: list[Mixture]
    rows: list[LemmaRow]
    terms: set[int]
    """Those that the rows describe."""


def mixed(box: Box, part: Subproblem) -> MixtureRows:
    graph, found = box.graph, MixtureRows([], [], set())
    first, known = len(graph.terms), cache(partial(Knowledge, graph.terms, graph.variables))
    for x, terms in _dependents(box, part).items():
        curved = [node for node in terms if graph.kinds[node] not in CONDITIONS and graph.kinds[node] != "sum"]
        if x in graph.choices:
            values = np.array(graph.choices[x])
            left = (values[1] >= box.low[x]) & (values[0] <= box.high[x])
            values, exact = values[:, left], list(compress(graph.variables[graph.terms[x].name].choices, left))
        elif curved and (box.high[x] - box.low[x] < MOST_WHOLE_VALUES or _is_index(box, x, curved)):
            values = np.tile(np.arange(box.low[x], box.high[x] + 1), (2, 1))
            exact = list(map(Fraction, values[0]))
        else:
            continue
        cone = graph.cone([x, *curved])
        batch = Batch(graph, cone, [x], values[0][:, None], values[1][:, None])
        batch.forward()
        steps = [node for node in cone if graph.kinds[node] == "floor" or graph.kinds[node] in CONDITIONS]
        for place in {int(place) for node in steps for place in np.flatnonzero(np.less(*batch.bounds[node]))}:
            _work_out(known(), x, exact[place], cone, batch, place)
        if batch.alive.all():
            shares = list(range(first, first := first + values.shape[1]))
            rows = dict(_rows(x, cone, [x, *curved], batch, shares))
            found.mixtures.append(Mixture(x, values))
            found.rows.extend(
                [LemmaRow(Lemma("values", x, (0,) * len(cone), tuple(cone)), shares, [1.0] * len(shares), (1, 1))]
            )
            found.rows.extend(rows.values())
            found.terms.update(rows)
    return found


def _work_out(known: Knowledge, x: int, value: Fraction, cone: list[int], batch: Batch, place: int) -> None:
    """Floats cannot tell which side of a step a value is on when it is on the very edge, as in ceil(6000 / 1200)."""
    known.spans[x] = point(value)
    for case in known.cases(x, tuple(cone)) or ():
        for node, ((low, _), (high, _)) in case.items():
            if not isinstance(low, float) and not isinstance(high, float):
                lows, highs = batch.bounds[node]
                lows[place], highs[place] = max(lows[place], enclose(low)[0]), min(highs[place], enclose(high)[1])


def _is_index(box: Box, x: int, curved: list[int]) -> bool:
    """Whether a table has a point for each value, so that there are no more values than the study has written down."""
    tables = [node for node in curved if box.graph.kinds[node] == "table"]
    return any(box.high[x] - box.low[x] < len(box.graph.terms[node].numbers) // 2 for node in tables)


def _dependents(box: Box, part: Subproblem) -> dict[int, list[int]]:
    """For each discrete variable, the terms that depend on nothing else."""
    graph, found = box.graph, defaultdict[int, list[int]](list)
    owners: dict[int, int | None] = {}
    for node in part.nodes:
        if graph.kinds[node] == "variable":
            owners[node] = node if graph.discrete(node) else None
            if node in graph.choices:
                found[node] = []
        elif not graph.constant[node]:
            read = {owners[x] for x in graph.operands[node] if not graph.constant[x]}
            if (owner := owners.setdefault(node, read.pop() if len(read) == 1 else None)) is not None:
                found[owner].append(node)
    return found


def _rows(x: int, cone: list[int], terms: list[int], batch: Batch, shares: list[int]) -> Iterator[tuple[int, LemmaRow]]:
    for node in terms:
        lows, highs = batch.bounds[node]
        if np.abs([lows, highs]).max() < HUGE:
            lemma = Lemma("values", x, tuple([int(each == node) for each in cone]), tuple(cone))
            span = 0.0, up(float((highs - lows).max()))
            yield node, LemmaRow(lemma, [node, *shares], [1.0, *(-lows).tolist()], span)
