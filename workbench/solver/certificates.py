"""Writing a paradox's proof down for the independent checker."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from workbench.proofs.certificate import Branch, Certificate, CertificateError, Combine, Narrow, Shave, Step
from workbench.proofs.checker import check
from workbench.solver import box
from workbench.solver.compiled import Compiled
from workbench.solver.enquiry import Enquiry
from workbench.solver.graph import Graph
from workbench.solver.trail import Proof
from workbench.solver.watch import Clock, Stopped, Watch
from workbench.study.model import Study


def certify(
    study: Study, time_limit: float = 60.0, *, constraints: Iterable[str] | None = None, watch: Watch | None = None
) -> Certificate | None:
    """A certificate that the checker has accepted, or None if there is no paradox or the time ran out.

    Naming a paradox's core as `constraints` usually gives a shorter one. If that fails, all of them are tried.
    """
    clock = Clock(time_limit, watch)
    for names in dict.fromkeys([study.blocking if constraints is None else tuple(constraints), study.blocking]):
        try:
            if certificate := written(
                study, names, Clock(clock.remaining / (1 if names == study.blocking else 3), watch)
            ):
                check(study, certificate, lambda: clock.report("Checking the certificate"))
                return certificate
        except CertificateError:
            continue
        except Stopped:
            break
    return None


def written(study: Study, constraints: Iterable[str], clock: Clock) -> Certificate | None:
    """The search's proof as a certificate, not yet checked."""
    compiled, names = Compiled(study), tuple(constraints)
    enquiry = Enquiry(compiled, names, None, None, clock, keep_steps=True)
    enquiry.decide()
    if enquiry.proof is None:
        return None
    graph, proofs = compiled.graph, list(_preorder(enquiry.proof))
    conditions = {
        root: (name, scenario)
        for name in reversed(names)
        if not study.needs_simulator(name)
        for scenario, root in compiled.roots(name).items()
    }
    roots = set(enquiry.proof.roots)
    # A split or a lemma can fall on a term of a constraint whose truth the proof never uses.
    missing = {node for proof in proofs for node in _nodes_in(proof)} - set(graph.cone(roots))
    for root in conditions:
        if missing and not missing.isdisjoint(cone := graph.cone([root])):
            roots.add(root)
            missing.difference_update(cone)
    places = {node: place for place, node in enumerate(graph.cone([graph.add("pi"), *roots]))}
    terms = [graph.terms[node]._replace(operands=tuple(places[x] for x in graph.operands[node])) for node in places]
    branches = [
        Branch(
            tuple(_without_repeats(_step(graph, step, places) for step in proof.steps)),
            proof.split and (places[proof.split[0]], Fraction(proof.split[1])),
        )
        for proof in proofs
    ]
    return Certificate(tuple(conditions[root] for root in sorted(roots)), tuple(terms), tuple(branches))


def _preorder(proof: Proof) -> Iterator[Proof]:
    waiting = [proof]
    while waiting:
        yield (proof := waiting.pop())
        waiting += reversed(proof.sides)


def _nodes_in(proof: Proof) -> Iterator[int]:
    if proof.split:
        yield proof.split[0]
    for cause, *_ in proof.steps:
        yield from [lemma.term for lemma in cause.lemmas] if isinstance(cause, box.Combination) else [cause]


def _step(graph: Graph, step: box.Step, places: Mapping[int, int]) -> Step:
    cause, node, side, value = step
    if isinstance(cause, box.Combination):
        column = None if cause.column is None else places[node] if cause.column >= 0 else ~places[node]
        lemmas = tuple(lemma._replace(term=places[lemma.term]) for lemma in cause.lemmas)
        return Combine(lemmas, tuple(Fraction(weight) for weight in cause.weights), column)
    if node != cause and (cause in graph.curves or graph.kinds[cause] in ("product", "map")):
        return Shave(places[cause], places[node], side == box.HIGH, Fraction(value))
    return Narrow(places[cause], places[node])


def _without_repeats(steps: Iterable[Step]) -> Iterator[Step]:
    """The checker narrows both ends in one step, where the trail has a step for each."""
    previous = None
    for step in steps:
        if step != previous:
            yield (previous := step)
