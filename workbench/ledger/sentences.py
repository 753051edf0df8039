"""The ledger's own records, each as one plain sentence for the timeline."""

from __future__ import annotations

from workbench.ledger.audit_file.records import BRANCH, Record
from workbench.ledger.entries import ATTESTATION, EVIDENCE, SIGN_OFF, Attestation, Evidence, SignOff, content_of
from workbench.ledger.sign_off import Signature
from workbench.ledger.times import show_time
from workbench.wording import listed, some_clauses


def describe(record: Record) -> str | None:
    """None for a record of another kind."""
    if record.kind == EVIDENCE:
        results = content_of(Evidence, record).results
        words = {"pass": "satisfied", "fail": "violated", "error": "with an error"}
        groups = {word: [n for n, each in results.items() if each.status == status] for status, word in words.items()}
        found = "; ".join(f"{listed(names)} {word}" for word, names in groups.items() if names)
        return f"Evidence recorded: {found}." if found else "The design was recorded; its evidence was still fresh."
    if record.kind == ATTESTATION:
        said = content_of(Attestation, record)
        return f"{record.by} attested that {said.requirement} is {'met' if said.met else 'not met'}: {said.statement}"
    if record.kind == SIGN_OFF:
        statement = content_of(SignOff, record).statement
        return f"{record.by} signed the design off" + (f": {statement}" if statement else ".")
    if record.kind == BRANCH:
        return "What follows was recorded on another branch."
    if record.kind == "recovery":
        return f"A line cut short by a crash was set aside in {record.data.get('kept_in')}."
    return None


def describe_signature(signature: Signature) -> str:
    """A sentence on who signed off and when, and why that is stale if it is."""
    made = f"by {signature.record.by} on {show_time(signature.record.time)}"
    return (
        f"Signed off {made}."
        if signature.fresh
        else f"The sign-off {made} is stale: {some_clauses(signature.stale_because)}."
    )
