"""Checking that a certificate proves a study's paradox.

A certificate is accepted only if all of these hold:
- Each of its conditions is a blocking constraint, in a case and at deviations that the study demands.
- Each of its terms was rebuilt from the study, or is a sum of earlier terms, which claims nothing.
- Each split has both its sides, and each side ends in a contradiction that was worked out here.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from workbench.proofs.certificate import Certificate, CertificateError, Combine, Narrow, ProofBranch, Shave, Step
from workbench.proofs.knowledge import TRUE, Contradiction, Knowledge
from workbench.proofs.lemmas import combine
from workbench.proofs.polynomials import TermTable
from workbench.proofs.reading import Reader
from workbench.proofs.spans import Span, beyond
from workbench.proofs.terms import ProofNode
from workbench.study.model import Study
from workbench.study.problem import flatten


def check(study: Study, certificate: Certificate, between_branches: Callable[[], None] = lambda: None) -> None:
    """Return if no design within the variables' ranges meets the study's constraints; else raise CertificateError.

    It follows the certificate's tree, in which every split has two sides and every side ends in a contradiction.
    """
    known, roots = _read(study, certificate)
    # Each side still to be refuted: what is known above it (None if already contradictory), and its assumptions.
    waiting: list[tuple[list[Span] | None, list[tuple[int, Span]]]] = [(known.spans, [(root, TRUE) for root in roots])]
    for number, branch in enumerate(certificate.branches, 1):
        between_branches()
        if not waiting:
            raise CertificateError(f"branch {number} belongs to no split")
        if not all(0 <= term < len(certificate.terms) for term in _terms_in(branch)):
            raise CertificateError(f"branch {number} speaks of a term that is not listed")
        above, assumptions = waiting.pop()
        reached = None
        if above is not None:
            known.spans = list(above)
            with suppress(Contradiction):
                for term, span in assumptions:
                    known.learn(term, span)
                for step in branch.steps:
                    take(known, step)
                reached = known.spans
        if branch.split:
            term, point = branch.split
            waiting += [(reached, [(term, beyond(relation, point))]) for relation in (">", "<=")]
        elif reached is not None:
            raise CertificateError(f"branch {number} does not end in a contradiction")
    if waiting:
        raise CertificateError("a branch is missing, so some designs are not ruled out")


def take(known: Knowledge, step: Step) -> None:
    """Narrow what is known by one step, whose terms must be listed. Raises Contradiction if no design is left."""
    match step:
        case Narrow():
            known.narrow(step.term, step.target)
        case Shave():
            known.shave(step.term, step.target, step.above, step.point)
        case Combine():
            combine(known, step.lemmas, step.weights, step.columns)


def _read(study: Study, certificate: Certificate) -> tuple[Knowledge, list[int]]:
    for name in certificate.constraints:
        if name not in study.constraints or not study.constraints[name].blocking:
            raise CertificateError(f"it rests on the constraint {name}, which this study does not require")
        if study.needs_simulator(name):
            raise CertificateError(f"it rests on the constraint {name}, which only a simulator can check")
    try:
        problem, table = flatten(study, (), certificate.conditions), TermTable(certificate.terms)
    except ValueError as error:
        raise CertificateError(str(error)) from None
    reader = Reader(problem, table)
    roots = [reader.condition(condition.expression) for condition in problem.conditions]
    for root, condition in zip(roots, problem.conditions, strict=True):
        if root >= len(certificate.terms):
            raise CertificateError(f"it was written for other formulas or values: {condition.constraint} differs")
    for position, term in enumerate(certificate.terms):
        given = position in table.variable_free or _is_sum(term)
        if not given or not all(0 <= operand < position for operand in term.operands):
            raise CertificateError(f"its term {position} is no part of the constraints that it names")
    return Knowledge(certificate.terms, problem.variables), roots


def _is_sum(term: ProofNode) -> bool:
    """A certificate may define sums of its own. A definition claims nothing, and cuts are splits of such sums."""
    return term.kind == "sum" and len(term.numbers) == len(term.operands) + 1 and all(term.numbers[1:])


def _terms_in(branch: ProofBranch) -> list[int]:
    found = [branch.split[0]] if branch.split else []
    for step in branch.steps:
        if isinstance(step, Combine):
            found += [term for lemma in step.lemmas for term in (lemma.term, *lemma.others)]
            found += [max(column, ~column) for column in step.columns]
        else:
            found += [step.term, step.target]
    return found
