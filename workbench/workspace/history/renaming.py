"""Finding the record that a renamed or moved study left behind, and bringing it along."""

from __future__ import annotations

import codecs
import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.files import write_atomically
from workbench.ledger.audit_file import audit
from workbench.ledger.audit_file.merging import merging
from workbench.ledger.audit_file.records import BadLine, Record, read_line
from workbench.ledger.audit_file.stray_records import beside, is_stray, strays_near
from workbench.ledger.entries import ATTESTATION, SIGN_OFF
from workbench.ledger.signing.keys import own_key
from workbench.locations import AUDIT_SUFFIX
from workbench.study.model import Study
from workbench.wording import counted, listed
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.history.state import History
from workbench.workspace.person import person

_NOUNS = {"decision": "decision", ATTESTATION: "attestation", SIGN_OFF: "sign-off", "review_note": "review note"}
_COMPANIONS = (".calls.jsonl", ".what-if.json")
_LEAST_LIKENESS = 0.6


@dataclass(frozen=True, slots=True)
class StrayRecord:
    path: Path
    holds: str
    """Such as “2 decisions and 1 sign-off”."""

    @property
    def sentence(self) -> str:
        return f"{self.path.name} has lost its study, and seems to be this one's record. It holds {self.holds}."


def left_behind(path: Path, study: Study, folders: Iterable[Path] = ()) -> StrayRecord | None:
    """The record without a study that is most like this study's, in its folder, the one above, or `folders`.

    Once people have put anything on the study's own record, only one that ended before that began is offered.
    """
    own, ranked = audit.audit_path(path), []
    for stray in strays_near(path, folders):
        records = _legible(stray)
        if ((holds := _holdings(records)) or not own.exists()) and _may_follow(_legible(own), records):
            ranked.append((_likeness(records, study), bool(holds), StrayRecord(stray, holds or "a run")))
    likeness, _, best = max(ranked, key=lambda each: each[:2], default=(0.0, False, None))
    return best if likeness >= _LEAST_LIKENESS else None


def at_stake(study_path: Path) -> str:
    """What people have put on this study's record, in words. Empty if nothing."""
    try:
        return _holdings(audit.read(audit.audit_path(study_path)).records)
    except audit.AuditError:
        return "records that cannot be read"


def require_no_record(study_path: Path) -> None:
    """Before another study takes this name, and with it this one's decisions."""
    if holds := at_stake(study_path):
        raise WorkspaceError(f"{study_path.name} has a record of its own, with {holds}. Choose another name.")


def bring_along(record: Path, study_path: Path) -> str:
    """Make a record this study's, and say what was done. It is moved if its study has gone, and else copied.

    One that is moved is merged with what people have recorded under the new name.
    """
    from workbench.ledger.teams.team_file import find_root

    own = audit.audit_path(study_path)
    if not record.is_file() or not audit.read(record).records:
        raise WorkspaceError(f"{record} holds no record.")
    if own.exists() and own.samefile(record):
        raise WorkspaceError(f"{record.name} is this study's record already.")
    moving = is_stray(record)
    source, target = (record, own) if record.name == own.name else (record.name, own.name)
    with contextlib.ExitStack() as locks:
        locks.enter_context(audit.rewriting(own))
        told = [f"{source} is {'now' if moving else 'copied to'} {target}."]
        if holds := at_stake(study_path):
            if not moving:
                raise WorkspaceError(f"The record of {study_path.name} holds {holds} already, so it is not replaced.")
            told.append(f"It is merged with the {holds} recorded under the new name.")
            with merging(record, own, person(), own_key()) as records:
                if any(override.rivals for override in History().read(records or ()).current.values()):
                    told.append("Decisions on the same term are suspended until one is picked.")
        if moving:
            locks.enter_context(audit.rewriting(record))
        if own.exists() and not holds:
            kept = own.with_name(f"{own.name}.{audit.read(own).head[:8]}.bak")
            write_atomically(kept, own.read_bytes())
            told.append(f"The run recorded there before is kept as {kept.name}.")
        pairs = [(record, own)]
        if record.name.endswith(AUDIT_SUFFIX):
            companions = ((beside(record, suffix), beside(own, suffix)) for suffix in _COMPANIONS)
            pairs += [(old, new) for old, new in companions if old.is_file() and not new.exists()]
        for old, new in pairs:
            write_atomically(new, old.read_bytes())
        for old, _ in pairs if moving else ():
            old.unlink()
    if find_root(study_path):
        told.append("A team's releases and approvals name the study's file, so they must be given again.")
    return " ".join(told)


def _legible(path: Path) -> list[Record]:
    """Each record that can be read by itself, so that a file with a git conflict or a bad line is still recognised."""
    records = []
    with contextlib.suppress(OSError):
        for line in path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines():
            with contextlib.suppress(BadLine):
                records.append(read_line(line))
    return records


def _may_follow(own: Sequence[Record], stray: Sequence[Record]) -> bool:
    """A copy of the stray does not, nor does the record of a study that was worked on beside it."""
    if not (stray and _holdings(own)):
        return True
    return own[0].time >= stray[-1].time and all(record.hash != stray[-1].hash for record in own)


def _holdings(records: Sequence[Record]) -> str:
    counts = {noun: sum(record.kind == kind for record in records) for kind, noun in _NOUNS.items()}
    return listed([counted(count, noun) for noun, count in counts.items() if count], len(counts))


def _likeness(records: Sequence[Record], study: Study) -> float:
    """The share of lines that the study has in common with the nearest version in a record."""

    def lines(text: object) -> set[str]:
        return {line.strip() for line in str(text).splitlines() if line[:1].isspace() or line.startswith("title")}

    ours = lines(study.sources[0].text) or {study.sources[0].text}
    texts = (record.data.get("text") for record in records if record.kind == "source")
    versions = (lines(text) or {str(text)} for text in texts)
    return max((2 * len(ours & theirs) / (len(ours) + len(theirs)) for theirs in versions), default=0.0)
