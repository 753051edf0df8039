"""Sign-off: granted on current evidence, and stale as soon as anything that it covers has changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.ledger.audit_file.records import NewRecord, Record
from workbench.ledger.entries import SIGN_OFF, SignOff, SignOffExceptions, content_of, store_design
from workbench.ledger.errors import LedgerError, Refused
from workbench.ledger.items import Item, Items, changes, differences
from workbench.ledger.meaning import item_of
from workbench.ledger.obligations import Distrust, Ledger
from workbench.study.assertions import assess
from workbench.wording import some_clauses


@dataclass(frozen=True, slots=True)
class Conditions:
    """What a sign-off rests on besides the obligations."""

    relaxations: tuple[str, ...] = ()
    release: Item | None = None
    blockers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Signature:
    """A recorded sign-off, compared with the study as it is now."""

    record: Record
    content: SignOff
    stale_because: tuple[str, ...]

    @property
    def fresh(self) -> bool:
        """Whether all that it covers is unchanged, nothing now blocks sign-off, and its record is trusted."""
        return not self.stale_because


def blockers(ledger: Ledger, conditions: Conditions) -> tuple[str, ...]:
    """Everything that stands in the way of sign-off."""
    blocking = [obligation for obligation in ledger.obligations.values() if obligation.blocking]
    found = [f"{each.name} is {each.state}" for each in blocking if each.state != "satisfied"]
    if not blocking:
        found.append("the study has no blocking requirement to sign for")
    if ledger.unusable:
        lacking = f"the design has no allowed value for {', '.join(sorted(ledger.unusable))}"
        found.insert(0, lacking if ledger.design else "there is no design yet")
    return (*found, *conditions.blockers)


def exceptions(ledger: Ledger) -> SignOffExceptions:
    """The requirements that a sign-off now would not vouch for by a validator's evidence."""
    every = ledger.obligations.values()
    return SignOffExceptions(
        advisory={o.name: o.state for o in every if not (o.blocking or o.waived or o.in_words)},
        waived={o.name: o.state for o in every if o.waived},
        attested={o.name: f"by {o.attested_by}" for o in every if o.attested_by},
        unchecked={o.name: o.state for o in every if o.in_words and not o.attested_by},
    )


def record_sign_off(ledger: Ledger, conditions: Conditions, statement: str, by: str) -> NewRecord:
    """The record of a sign-off, for the caller to append.

    Blocking constraints that need no simulator are checked once more, whatever their evidence says. Raises Refused if
    one is unmet or there are `blockers`, and LedgerError if no person is named.
    """
    if not by.strip():
        raise LedgerError("A sign-off needs the name of a person.")
    if found := blockers(ledger, conditions):
        raise Refused(f"Sign-off is refused: {some_clauses(found, 8)}.")
    # Any program can append a record, so what is cheap to check is not taken on trust.
    study = ledger.study
    cheap = [name for name in study.blocking if not study.needs_simulator(name)]
    if cheap and (unmet := assess(study, ledger.design, cheap).unmet):
        raise Refused(f"Sign-off is refused: the recorded evidence is wrong for {', '.join(unmet)}.")
    design = store_design(study, ledger.design)
    content = SignOff(
        statement.strip(), design, exceptions(ledger), conditions.relaxations, _covered(ledger, conditions)
    )
    return NewRecord.of(content, by.strip())


def signatures(
    ledger: Ledger, conditions: Conditions, records: Sequence[Record], distrust: Distrust
) -> tuple[Signature, ...]:
    """Each person's latest sign-off, newest first."""
    latest = {record.by: record for record in records if record.kind == SIGN_OFF}
    if not latest:
        return ()
    now, in_the_way = _covered(ledger, conditions), blockers(ledger, conditions)
    found = []
    for record in sorted(latest.values(), key=lambda record: -record.number):
        content = content_of(SignOff, record)
        changed = changes(content.items, now) or differences(content.items, now)
        doubt = distrust(record)
        because = dict.fromkeys(filter(None, (*(changed or in_the_way), doubt)))
        found.append(Signature(record, content, tuple(because)))
    return tuple(found)


def _covered(ledger: Ledger, conditions: Conditions) -> Items:
    study = ledger.study
    items = {"study:requirements": item_of(study, None, sorted(ledger.requirements)), **ledger.basis.of_design()}
    for name, obligation in ledger.obligations.items():
        entry = obligation.requirement
        standing = ["waived" if obligation.waived else entry.severity, entry.owner]
        items[f"standing:{name}"] = item_of(study, entry, standing, ", ".join(filter(None, standing)))
        items |= ledger.basis.of_words(entry)
        # A prerequisite is covered in its own right, and the design once, whoever attests what later.
        items |= {k: item for k, item in ledger.rests_on(name, any_design=True).items() if not k.startswith("after:")}
    if conditions.release:
        items["study:release"] = conditions.release
    return items
