"""Every recorded state of a study, from its audit file alone: no study file, solver, model or simulator."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.ledger.audit_file.audit import AuditError, read
from workbench.ledger.audit_file.chain import head_of
from workbench.ledger.audit_file.records import Record
from workbench.ledger.entries import ATTESTATION, EVIDENCE
from workbench.ledger.times import now, stamp
from workbench.study.model import Study
from workbench.study.reader import digest
from workbench.workspace.decisions.decision import Decision, Override, expiries
from workbench.workspace.decisions.overrides import lay_over
from workbench.workspace.history.entries import Version
from workbench.workspace.history.numbering import renumbered
from workbench.workspace.history.state import History
from workbench.workspace.snapshot import Snapshot

_SENTENCES = {
    "study": "The study is opened.",
    "menu": "The menu of ways out is offered.",
    "back": "The last step is taken back.",
}


@dataclass(frozen=True, slots=True)
class ReplayFrame:
    record: int
    """The number of the record that leads to it."""
    kind: str
    at: str
    sentence: str
    told: str
    """The sentence with labels in place of identifiers."""


class Replay:
    """A sequence of read-only snapshots, one for each record that changed what was shown."""

    def __init__(self, source: Path | Sequence[Record]) -> None:
        """From an audit file, or from its records once their chain has been checked."""
        if isinstance(source, Path) and not source.is_file():
            raise AuditError(f"There is no audit file at {source}.")
        self.records = tuple(read(source).records if isinstance(source, Path) else source)
        self.head = head_of(self.records)
        self._states: list[History] = []
        frames = []
        history = History()
        for record, after in zip(self.records, history.states(self.records), strict=True):
            before, history = history, after
            if history is not before and history.digest and record.kind != "source":
                sentence = _sentence(record.kind, before, history)
                told = _told(record.kind, sentence, history)
                frames.append(ReplayFrame(record.number, record.kind, record.time, sentence, told))
                self._states.append(history)
        self.frames = tuple(frames)

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, index: int) -> Snapshot:
        return replace(self._states[index].snapshot(), read_only=True)

    def edited_to(self, study: Study) -> Snapshot:
        """The last state as it would be with this version of the study, which the record need not hold."""
        version = digest(study)
        history = replace(self._states[-1] if self._states else History(), loaded={version: study})
        if history.digest != version:
            history = history.then(Version(version, {}, stamp(now())), "")
        return replace(history.snapshot(), read_only=True)


def decided(study: Study, path: Path) -> tuple[Study, tuple[Override, ...]]:
    """The study with the overrides of an audit file that are in force. It takes no lock and writes nothing."""
    decisions = [entry for _, entry in renumbered(read(path).records) if isinstance(entry, Decision)]
    return lay_over(study, [*decisions, *expiries(decisions, "")])


def _told(kind: str, sentence: str, after: History) -> str:
    """People's own words stay as they are."""
    study = after.study
    if kind == "decision":
        return after.decisions[-1].told(study.labelled)
    if kind == ATTESTATION:
        by, verb, rest = sentence.partition(" attested that ")
        name, _, rest = rest.partition(" is ")
        return f"{by}{verb}{study.label(name, 'unchecked')} is {rest}"
    return study.labelled(sentence, "constraints" * (kind == EVIDENCE)) if kind in ("step", EVIDENCE) else sentence


def _sentence(kind: str, before: History, after: History) -> str:
    if kind == "verdict" and after.analysis:
        return f"The solver's verdict is {after.analysis.verdict}."
    if kind != "back" and after.timeline and after.timeline is not before.timeline:
        return after.timeline[0].sentence
    return "The study's file changes, but not its meaning." if kind == "study" and before.digest else _SENTENCES[kind]
