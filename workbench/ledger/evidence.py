"""The only two ways in which an obligation's state changes: a validator's result, and a person's attestation."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from workbench.formulas.decimals import show
from workbench.ledger.audit_file.records import NewRecord, Record
from workbench.ledger.entries import (
    Attestation,
    Evidence,
    EvidenceResult,
    last_checked_design,
    store_design,
)
from workbench.ledger.errors import LedgerError, Refused
from workbench.ledger.items import Item, combined_hash
from workbench.ledger.obligations import Distrust, Ledger, Obligation
from workbench.study.assertions import Measured, assess
from workbench.study.findings import ConstraintFinding
from workbench.study.model import NOMINAL, Constraint, Design, Study
from workbench.wording import SIGNS


def record_evidence(
    study: Study,
    design: Design,
    records: Sequence[Record],
    measured: Measured | None = None,
    distrust: Distrust = lambda _: "",
) -> tuple[NewRecord, ...]:
    """Check the constraints that lack fresh evidence, and no others, each after its prerequisites.

    Those that need an outside tool are left as they are unless `measured` is given.

    It gives at most one record, for the caller to append, and none if there is nothing new to say.
    """
    ledger = Ledger(study, design, records, distrust)
    results: dict[str, EvidenceResult] = {}
    items: dict[str, Item] = {}
    for stage in ledger.stages():
        due = [name for name in stage if can_check(ledger, ledger.update(name))]
        due = [name for name in due if measured or not study.needs_simulator(name)]
        findings = assess(study, design, due, measured).findings if due else {}
        for name in due:
            rests_on = ledger.rests_on(name)
            items |= rests_on
            summary = _summarise(findings[name], study.constraints[name])
            results[name] = EvidenceResult(findings[name].status, combined_hash(rests_on), summary)
            ledger.update(name, results[name])
    if not results and (not design or design == last_checked_design(study, records)):
        return ()
    files = {source.name: hashlib.sha256(source.text.encode()).hexdigest() for source in study.sources}
    return (NewRecord.of(Evidence(store_design(study, design), results, items, files)),)


def can_check(ledger: Ledger, obligation: Obligation) -> bool:
    """Whether it needs a validator's evidence, has every value that it reads, and has passed the gate."""
    if obligation.fresh or obligation.in_words or obligation.waiting_for:
        return False
    return ledger.unusable.isdisjoint(ledger.study.variables_of(obligation.name))


def record_attestation(
    ledger: Ledger, name: str, statement: str, by: str, *, met: bool = True, any_design: bool = False
) -> NewRecord:
    """The record of a person's word, for the caller to append.

    Raises Refused for a requirement that has a formula, waits for a prerequisite or lacks a design, and LedgerError for
    an unknown name, an empty statement or no person.
    """
    if name in ledger.study.constraints:
        raise Refused(f"{name} has a formula, so only a validator's evidence can satisfy it. Re-check it instead.")
    if name not in ledger.study.unchecked:
        known = ", ".join(ledger.study.unchecked) or "none"
        raise LedgerError(f"There is no requirement named {name}. Those that can be attested: {known}.")
    if not statement.strip() or not by.strip():
        raise LedgerError("An attestation needs the name of a person, and a statement of how they know.")
    if waiting := ledger.obligations[name].waiting_for:
        raise Refused(f"{name} cannot be attested before there is fresh evidence for {', '.join(waiting)}.")
    if ledger.unusable and not any_design:
        raise Refused("There is no design to attest yet. Run the study first, or attest this for any design.")
    items = ledger.rests_on(name, any_design=any_design)
    said = Attestation(name, met, statement.strip(), any_design, combined_hash(items), items)
    return NewRecord.of(said, by.strip())


def _summarise(finding: ConstraintFinding, constraint: Constraint) -> str:
    sides = finding.sides
    if finding.status == "error" or sides is None:
        return finding.message
    left, right = show(sides.left, sides.unit, 6), show(sides.right, sides.unit, 6)
    relation = SIGNS[sides.relation]
    case = "" if finding.scenario.case == NOMINAL else f" in the case {finding.scenario.case}"
    return f"{left}{' by RSS' * (constraint.stack == 'rss')}, needs {relation} {right}{case}"
