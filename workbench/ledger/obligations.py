"""The state of each requirement: its latest evidence, compared with the study as it is now. Nothing is re-checked.

- A requirement is satisfied only by a pass whose basis has today's hash, and whose prerequisites let it through.
- Only its latest evidence counts. An error leaves it unverified.
- Only a validator speaks for a constraint, and only a person for a requirement in words.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from workbench.ledger.audit_file.chain import by_hash, lineage
from workbench.ledger.audit_file.records import MERGE, Record
from workbench.ledger.basis import Basis
from workbench.ledger.entries import ATTESTATION, EVIDENCE, Attestation, Evidence, EvidenceResult, content_of
from workbench.ledger.errors import LedgerError
from workbench.ledger.items import Item, Items, changes, combined_hash
from workbench.ledger.meaning import item_of
from workbench.ledger.tools import INSTALLED, ToolHashes
from workbench.study.findings import Status
from workbench.study.model import Constraint, Design, Study, Unchecked

State = Literal["satisfied", "violated", "stale", "unverified"]
Distrust = Callable[[Record], str]
"""Why a person's record does not count, or nothing if it does."""

_STATES: Mapping[Status, State] = {"pass": "satisfied", "fail": "violated", "error": "unverified"}


@dataclass(frozen=True, slots=True)
class Obligation:
    """One requirement's state, and the record that it rests on, if there is one."""

    requirement: Constraint | Unchecked
    state: State
    reasons: tuple[str, ...] = ()
    """Why it is stale or unverified."""
    summary: str = ""
    """What the validator found, or what the person who attested it said."""
    record: Record | None = None
    waiting_for: tuple[str, ...] = ()
    """Prerequisites that keep it from being checked."""

    @property
    def name(self) -> str:
        """That of its requirement, which no other requirement of the study has."""
        return self.requirement.name

    @property
    def in_words(self) -> bool:
        """Whether it has no formula, so that only an attestation can satisfy it."""
        return isinstance(self.requirement, Unchecked)

    @property
    def waived(self) -> bool:
        """Whether a relaxation has set it aside. Its state is still worked out."""
        return isinstance(self.requirement, Constraint) and self.requirement.waived

    @property
    def blocking(self) -> bool:
        """Whether sign-off needs it satisfied: it is neither advisory nor waived."""
        return self.requirement.severity != "advisory" and not self.waived

    @property
    def fresh(self) -> bool:
        """Whether there is a pass or a failure for the study and the design as they are now."""
        return self.state in ("satisfied", "violated")

    @property
    def attested_by(self) -> str:
        """Whose word satisfies it now. Empty if nobody's does."""
        return self.record.by if self.record and self.in_words and self.state == "satisfied" else ""

    @property
    def label(self) -> str:
        """The state, with whatever qualifies it."""
        notes = {
            "attested": self.attested_by,
            "waived": self.waived,
            "advisory": self.requirement.severity == "advisory",
        }
        return ", ".join([self.state, *(note for note, applies in notes.items() if applies)])

    @property
    def opens_gate(self) -> bool:
        """Whether what comes after it may be checked. Only a blocking prerequisite has to pass."""
        return self.state == "satisfied" if self.blocking else self.fresh or self.waived


@dataclass(frozen=True, slots=True)
class _Latest:
    record: Record | None
    result: EvidenceResult
    items: Items
    any_design: bool = False


class Ledger:
    """One study at one design, against the evidence in the records.

    Raises LedgerError if a record that it needs is damaged, or if requirements wait for each other.
    """

    def __init__(
        self,
        study: Study,
        design: Design,
        records: Sequence[Record],
        distrust: Distrust = lambda _: "",
        tool_hashes: ToolHashes = INSTALLED,
    ) -> None:
        self.study = study
        self.design = design
        self.unusable = {n for n, each in study.variables.items() if n not in design or not each.allows(design[n])}
        """The variables that the design leaves without a value, or with one that they do not allow."""
        self.basis = Basis(study, design, tool_hashes)
        self.requirements: Mapping[str, Constraint | Unchecked] = {**study.constraints, **study.unchecked}
        self._distrust = distrust
        self._latest = _latest_evidence(study, records)
        self._hashes: dict[str, str] = {}
        self._obligations: dict[str, Obligation] = {}
        for stage in self.stages():
            for name in stage:
                self.update(name)

    @property
    def obligations(self) -> Mapping[str, Obligation]:
        """One for each requirement: the constraints, then those in words, in the study's order."""
        return {name: self._obligations[name] for name in self.requirements}

    def stages(self) -> Iterator[tuple[str, ...]]:
        """Groups of requirements, each after the groups that hold its prerequisites."""
        order = TopologicalSorter({name: entry.after for name, entry in self.requirements.items()})
        try:
            order.prepare()
        except CycleError as error:
            raise LedgerError(f"These requirements wait for each other: {' → '.join(error.args[1])}.") from None
        while order.is_active():
            stage = order.get_ready()
            yield stage
            order.done(*stage)

    def rests_on(self, name: str, *, any_design: bool | None = None) -> dict[str, Item]:
        """The items whose combined hash its evidence must match, with those of its prerequisites as one item each.

        For a requirement in words, `any_design` leaves the design out. By default it is as in the latest attestation.
        """
        entry = self.requirements[name]
        if isinstance(entry, Constraint):
            items = self.basis.of_constraint(name)
        else:
            if any_design is None:
                any_design = name in self._latest and self._latest[name].any_design
            items = self.basis.of_words(entry) | ({} if any_design else self.basis.of_design())
        after = sorted(entry.after)
        items[f"order:{name}"] = item_of(self.study, entry, after, ", ".join(after) or "none")
        return items | {f"after:{earlier}": Item(self._hashes[earlier]) for earlier in after}

    def update(self, name: str, found: EvidenceResult | None = None) -> Obligation:
        """Work a state out again, after those of its prerequisites, and with a result that is about to be recorded."""
        items = self.rests_on(name)
        self._hashes[name] = combined_hash(items)
        if found:
            self._latest[name] = _Latest(None, found, items)
        self._obligations[name] = self._judge(self.requirements[name], items)
        return self._obligations[name]

    def _judge(self, entry: Constraint | Unchecked, items: Items) -> Obligation:
        waiting = tuple(earlier for earlier in entry.after if not self._obligations[earlier].opens_gate)
        gate = tuple(f"its prerequisite {earlier} is {self._obligations[earlier].state}" for earlier in waiting)
        latest = self._latest.get(entry.name)
        if latest is None:
            never = "nobody has attested it" if isinstance(entry, Unchecked) else "it has not been checked"
            return Obligation(entry, "unverified", (never, *gate), waiting_for=waiting)
        known = Obligation(entry, _STATES[latest.result.status], (), latest.result.summary, latest.record, waiting)
        reasons = gate
        if latest.result.basis != self._hashes[entry.name]:
            explained = {f"after:{earlier}" for earlier in waiting}
            others = {key: item for key, item in items.items() if key not in explained}
            reasons = (*changes(latest.items, others), *gate) or ("a name that it reads was redefined",)
        if latest.record and known.in_words and (doubt := self._distrust(latest.record)):
            reasons += (doubt,)
        if reasons:
            return replace(known, state="stale", reasons=reasons)
        return known if known.fresh else replace(known, reasons=(f"its check gave an error: {known.summary}",))


def _latest_evidence(study: Study, records: Sequence[Record]) -> dict[str, _Latest]:
    latest: dict[str, _Latest] = {}
    for record in reversed(records):
        if len(latest) == len(study.constraints) + len(study.unchecked):
            break
        if record.kind == EVIDENCE and isinstance(results := record.data.get("results"), Mapping):
            if wanted := [name for name in results if name in study.constraints and name not in latest]:
                evidence = content_of(Evidence, record)
                latest |= {name: _Latest(record, evidence.results[name], evidence.items) for name in wanted}
        elif record.kind == ATTESTATION:
            # A person's word counts only for a requirement that no formula checks.
            said = content_of(Attestation, record)
            if said.requirement in study.unchecked and said.requirement not in latest:
                counted, said = _objection(record, said, records) or (record, said)
                result = EvidenceResult("pass" if said.met else "fail", said.basis, said.statement)
                latest[said.requirement] = _Latest(counted, result, said.items, said.any_design)
    return latest


def _objection(record: Record, said: Attestation, records: Sequence[Record]) -> tuple[Record, Attestation] | None:
    """A “not met” on another branch is not answered by someone who never saw it."""
    if not said.met or not any(each.kind == MERGE for each in records):
        return None
    known = by_hash(records)
    seen = set(by_hash(lineage(known, record.hash)))
    for other in reversed(records[: record.number]):
        if other.kind == ATTESTATION and other.hash not in seen and other.data.get("requirement") == said.requirement:
            if not (theirs := content_of(Attestation, other)).met:
                return other, theirs
            seen.update(by_hash(lineage(known, other.hash)))
    return None
