"""Cutting a proof down to the steps that its contradictions rest on. That also names the constraints that it used."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from workbench.proofs.certificate import Lemma
from workbench.proofs.terms import COMPARISONS, angle_of_tangent
from workbench.solver.proving.box import BOTH, GIVEN, HIGH, LOW, REQUIRED, SPLIT, Combination, Cut, Step
from workbench.solver.terms.graph import Graph

Bound = int
"""`2 * node + side`."""


def both(nodes: Iterable[int]) -> list[Bound]:
    return [2 * node + side for node in nodes for side in (LOW, HIGH)]


@dataclass(slots=True)
class Proof:
    """That a box is empty: steps that end in a contradiction, or in a split whose two sides are empty."""

    needs: set[Bound]
    """The bounds that it takes from before its first step."""
    roots: set[int] = field(default_factory=set)
    """The required conditions that it uses."""
    steps: list[Step] = field(default_factory=list)
    split: tuple[int, float] | None = None
    sides: tuple[Proof, ...] = ()
    swept: bool = False
    """It comes from the batched sweep, which leaves no steps to check."""

    def extend_back(self, graph: Graph, trail: Sequence[Step]) -> bool:
        """Put the needed steps of an earlier trail in front. Returns whether the trail's split was needed."""
        needs, kept, used_split = self.needs, [], False
        for step in reversed(trail):
            cause, node, side, value = step
            if side == BOTH or type(value) is Fraction:
                # An exact step may leave a bound as it was, so the earlier steps to that bound stay needed.
                if not needs.isdisjoint(both([node])):
                    needs.update(_premises(graph, cause, node, BOTH))
                    kept.append(step)
                continue
            if (bound := 2 * node + side) not in needs:
                continue
            needs.remove(bound)
            if cause == SPLIT:
                used_split = True
            elif cause == REQUIRED:
                self.roots.add(node)
            elif cause != GIVEN:
                needs.update(_premises(graph, cause, node, side))
                kept.append(step)
        self.steps[:0] = reversed(kept)
        return used_split


def lemma_premises(graph: Graph, lemmas: Sequence[Lemma]) -> list[Bound]:
    terms = {lemma.term for lemma in lemmas}
    terms.update(factor for lemma in lemmas if lemma.kind == "quotient" for factor in graph.operands[lemma.term])
    for node in {lemma.term for lemma in lemmas if lemma.kind == "tangent"}:
        terms.update(x for quadratic in graph.quadratics[node] for x in (*quadratic.parts, *quadratic.leaves))
    others = [term for lemma in lemmas if lemma.kind != "values" for term in lemma.others]
    return both(terms.union(others, *[graph.operands[term] for term in terms]))


def _premises(graph: Graph, cause: int | Combination | Cut, node: int, side: int) -> list[Bound]:
    if isinstance(cause, Cut):
        return [bound for each in cause.sides for bound in each.premises or ()]
    if isinstance(cause, Combination):
        if cause.premises is not None:
            return list(cause.premises)
        return lemma_premises(graph, cause.lemmas)
    kind, operands, forward = graph.kinds[cause], graph.operands[cause], cause == node
    if kind == "within":
        return both((cause, *operands, *graph.operands[operands[0]]))
    if side == BOTH:
        angle = angle_of_tangent(graph.terms, cause)
        return both((cause, *operands) if angle is None else (cause, *operands, angle))
    if kind == "sum":
        # A bound on the sum rests on the bounds of its parts that lie the same way, and a bound on a part on the
        # sum's bound and the opposite bounds of the other parts.
        parts = graph.linears[cause].parts
        if forward:
            return [2 * x + (side ^ (c < 0)) for c, x in parts]
        way = side ^ (parts[operands.index(node)][0] < 0)
        return [2 * cause + way] + [2 * x + (way ^ (c > 0)) for c, x in parts if x != node]
    if kind in COMPARISONS:
        flip = int(graph.thresholds[cause].lower_truth)
        return [2 * (operands[0] if forward else cause) + (side ^ flip)]
    if kind in ("all", "any") and (forward or (kind == "all") == (side == LOW)):
        return [2 * x + side for x in (operands if forward else (cause,))]
    if cause in graph.curves and graph.curves[cause].rising and len(operands) == 1 and forward:
        return [2 * operands[0] + side]
    return both(operands if forward else (cause, *operands))
