"""What the `evidence`, `attestation` and `sign_off` records of the audit file hold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from workbench.formats import reading, stored
from workbench.formulas.errors import FormulaError
from workbench.formulas.quantity import ONE, Quantity
from workbench.formulas.unit_text.units import parse_unit
from workbench.ledger.audit_file.records import Record
from workbench.ledger.errors import LedgerError
from workbench.ledger.items import Item
from workbench.storing import from_json
from workbench.study.findings import Status
from workbench.study.model import Design, Study

EVIDENCE = "evidence"
ATTESTATION = "attestation"
SIGN_OFF = "sign_off"


@dataclass(frozen=True, slots=True)
class RecordedValue:
    """A variable's value, which keeps its meaning when the study's units or catalogues are edited."""

    number: Fraction
    unit: str = ""
    label: str = ""


@dataclass(frozen=True, slots=True)
class EvidenceResult:
    """One constraint's status, which counts only while its basis is the same."""

    status: Status
    basis: str
    """The combined hash of the items that it rests on."""
    summary: str = ""


@stored(EVIDENCE)
@dataclass(frozen=True, slots=True)
class Evidence:
    """What the assertion engine found at one design, with all the items that those results rest on."""

    design: Mapping[str, RecordedValue]
    results: Mapping[str, EvidenceResult]
    items: Mapping[str, Item]
    files: Mapping[str, str]
    """The hash of each study file as it was read. It says where the evidence came from, and stales nothing."""


@stored(ATTESTATION)
@dataclass(frozen=True, slots=True)
class Attestation:
    """A person's word on a requirement with no formula. Unless it is for `any_design`, it is for one design."""

    requirement: str
    met: bool
    statement: str
    any_design: bool
    basis: str
    items: Mapping[str, Item]


@dataclass(frozen=True, slots=True)
class SignOffExceptions:
    """What a sign-off does not vouch for by a validator's evidence. Each maps a requirement to a few words."""

    advisory: Mapping[str, str]
    waived: Mapping[str, str]
    attested: Mapping[str, str]
    unchecked: Mapping[str, str]

    @property
    def lines(self) -> tuple[str, ...]:
        """One for each requirement in each group, as in `Waived: noise (violated)`."""
        groups = {"Advisory": self.advisory, "Waived": self.waived, "Attested": self.attested}
        groups["Unchecked"] = self.unchecked
        return tuple(f"{title}: {name} ({note})" for title, group in groups.items() for name, note in group.items())


@stored(SIGN_OFF)
@dataclass(frozen=True, slots=True)
class SignOff:
    """A person's acceptance of a design, with its exceptions. It is stale once any of `items` differs."""

    statement: str
    design: Mapping[str, RecordedValue]
    exceptions: SignOffExceptions
    relaxations: tuple[str, ...]
    items: Mapping[str, Item]


Content = TypeVar("Content", Evidence, Attestation, SignOff)


def content_of(shape: type[Content], record: Record) -> Content:
    """A record's data as this shape. Raises LedgerError if it has another, or is of a newer format."""
    with reading(f"Record {record.number} of the audit file", LedgerError):
        return from_json(shape, record.data)


def store_design(study: Study, design: Design) -> dict[str, RecordedValue]:
    """Each value with its unit, or its catalogue choice's name. Names that are no variable are left out."""
    stored = {}
    for name, number in design.items():
        if variable := study.variables.get(name):
            label = variable.labels[int(number)] if variable.labels and variable.allows(number) else ""
            stored[name] = RecordedValue(number, variable.unit.text, label)
    return stored


def last_checked_design(study: Study, records: Sequence[Record]) -> Design:
    """The design of the latest evidence, without any value that no longer fits its variable's kind or dimension."""
    record = next((record for record in reversed(records) if record.kind == EVIDENCE), None)
    stored = content_of(Evidence, record).design if record else {}
    values = {name: _restore(study, name, value) for name, value in stored.items() if name in study.variables}
    return {name: value for name, value in values.items() if value is not None}


def _restore(study: Study, name: str, value: RecordedValue) -> Fraction | None:
    variable = study.variables[name]
    if variable.labels or value.label:
        return Fraction(variable.labels.index(value.label)) if value.label in variable.labels else None
    if value.unit == variable.unit.text:
        return value.number
    try:
        unit = parse_unit(value.unit) if value.unit else ONE
    except FormulaError:
        return None
    return Quantity(value.number, unit).to(variable.unit) if unit.dimension == variable.unit.dimension else None
