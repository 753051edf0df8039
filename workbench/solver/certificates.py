"""Writing a paradox's proof down for the independent checker."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from workbench.graphs import preorder
from workbench.proofs.certificate import Certificate, Combine, Lemma, Narrow, ProofBranch, Shave, Step
from workbench.proofs.terms import ProofNode
from workbench.solver.proving import box
from workbench.solver.proving.trail import Proof
from workbench.solver.terms.compiled import CompiledStudy
from workbench.solver.terms.graph import Graph


def write_down(compiled: CompiledStudy, names: Sequence[str], whole: Proof) -> Certificate:
    study, graph, proofs = compiled.study, compiled.graph, list(preorder(whole, lambda proof: proof.sides))
    conditions = {
        root: (name, scenario)
        for name in reversed(names)
        if not study.needs_simulator(name)
        for scenario, root in compiled.roots(name).items()
    }
    roots = set(whole.roots)
    # A split or a lemma can fall on a term of a constraint whose truth the proof never uses.
    missing = {node for proof in proofs for node in _nodes_in(proof)} - set(graph.cone(roots))
    for root in conditions:
        if missing and not missing.isdisjoint(cone := graph.cone([root])):
            roots.add(root)
            missing.difference_update(cone)
    writer = _Writer(graph, graph.cone([graph.add("pi"), *roots]))
    branches = tuple(branch for proof in proofs for branch in writer.branches(proof))
    return Certificate(tuple(conditions[root] for root in sorted(roots)), tuple(writer.terms), branches)


def _nodes_in(proof: Proof) -> Iterator[int]:
    if proof.split:
        yield proof.split[0]
    for cause, node, _, _ in proof.steps:
        if isinstance(cause, box.Cut):
            yield from (*cause.parts, *cause.whole_parts)
            yield from (term for side in cause.sides for term in _terms_in(side) if term >= 0)
        elif isinstance(cause, box.Combination):
            yield from (term for term in (node, *_terms_in(cause)) if term >= 0)
        else:
            yield cause


def _terms_in(combination: box.Combination) -> list[int]:
    return [term for lemma in combination.lemmas for term in (lemma.term, *lemma.others)]


class _Writer:
    def __init__(self, graph: Graph, nodes: Sequence[int]) -> None:
        self._graph, self._places = graph, {node: place for place, node in enumerate(nodes)}
        self.terms = [graph.terms[node]._replace(operands=self._placed(graph.operands[node])) for node in nodes]

    def branches(self, proof: Proof) -> Iterator[ProofBranch]:
        """A cut is a split whose lower side is refuted at once, so the proof goes on in its upper side."""
        steps: list[Step] = []
        for cause, group in groupby(proof.steps, key=lambda step: step[0]):
            trail = list(group)
            if isinstance(cause, box.Cut):
                total = self._places[trail[0][1]] = self._sum(cause.parts)
                yield ProofBranch(tuple(steps), (total, Fraction(cause.floor)))
                yield from self._refuted(cause, total)
                steps = []
            elif isinstance(cause, box.Combination):
                columns = self._placed(node for _, node, _, _ in trail if node != box.NO_NODE)
                steps.append(self._combined(cause, [~c if (cause.column or 0) < 0 else c for c in columns]))
            else:
                # The checker narrows both ends in one step, where the trail has a step for each.
                steps += [step for step, _ in groupby(self._step(cause, *step[1:]) for step in trail)]
        yield ProofBranch(tuple(steps), proof.split and (self._places[proof.split[0]], Fraction(proof.split[1])))

    def _refuted(self, cut: box.Cut, total: int) -> Iterator[ProofBranch]:
        whole = self._sum(cut.whole_parts)
        yield ProofBranch((), (whole, Fraction(cut.point)))
        for side, pull in zip(cut.sides, cut.pulls, strict=True):
            step = self._combined(side, ())
            lemmas = (*step.lemmas, Lemma("sum", total), Lemma("sum", whole))
            yield ProofBranch((Combine(lemmas, (*step.weights, Fraction(1), Fraction(-pull)), ()),))

    def _sum(self, parts: Mapping[int, float]) -> int:
        self.terms.append(ProofNode("sum", self._placed(parts), (0, *map(Fraction, parts.values()))))
        return len(self.terms) - 1

    def _combined(self, cause: box.Combination, columns: Iterable[int]) -> Combine:
        lemmas = tuple(
            [Lemma(kind, self._places[w], numbers, self._placed(others)) for kind, w, numbers, others in cause.lemmas]
        )
        return Combine(lemmas, tuple([Fraction(weight) for weight in cause.weights]), tuple(columns))

    def _step(self, cause: int, node: int, side: int, value: float | Fraction) -> Step:
        if node != cause and (cause in self._graph.curves or self._graph.kinds[cause] in ("product", "map")):
            return Shave(self._places[cause], self._places[node], side == box.HIGH, Fraction(value))
        return Narrow(self._places[cause], self._places[node])

    def _placed(self, nodes: Iterable[int]) -> tuple[int, ...]:
        return tuple([self._places[node] for node in nodes])
