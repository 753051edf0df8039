"""Merging the audit files of two branches, and saying what that did to the decisions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.ledger.audit_file.audit import read
from workbench.ledger.audit_file.chain import by_hash, head_of, lineage
from workbench.ledger.audit_file.merging import merging
from workbench.ledger.audit_file.records import MERGE, Record
from workbench.ledger.signing.keys import own_key
from workbench.wording import listed
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.history.entries import Version, from_record
from workbench.workspace.history.state import History
from workbench.workspace.person import person


@dataclass(frozen=True, slots=True)
class Merged:
    changed: bool
    records: int
    head: str
    sentences: tuple[str, ...]
    disputed: tuple[int, ...]
    """The decisions between which a person must pick."""


def merge(path: Path, other: Path | None = None) -> Merged:
    """Join the sides of a conflict in `path`, or bring `other` into it. After an error the file is as it was."""
    with merging(path, other, person(), own_key()) as records:
        contents = read(path).records if records is None else records
        if records:
            _require_one_study(records, [path, other] if other else [path])
        history = History().read(contents)
    moment = history.timeline[0] if history.timeline else None
    if records is None:
        sentences: tuple[str, ...] = ("There is nothing to merge: the audit file already holds every record.",)
    elif moment and moment.kind == "merge":
        sentences = tuple(event.sentence for event in moment.events)
    else:
        sentences = ("One side already held every record of the other, and has been kept.",)
    disputed = sorted({override.decision for override in history.current.values() if override.rivals})
    return Merged(records is not None, len(contents), head_of(contents), sentences, tuple(disputed))


def _require_one_study(records: Sequence[Record], paths: Sequence[Path]) -> None:
    """Sides with no record in common belong together only if they know the study by the same name."""
    last, known = records[-1], by_hash(records)
    if last.kind != MERGE or any(last.hash.encode() in path.read_bytes() for path in paths):
        return
    ours, theirs = (lineage(known, parent) for parent in last.parents)
    names, others = _study_names(ours), _study_names(theirs)
    if names and others and names.isdisjoint(others) and by_hash(ours).keys().isdisjoint(by_hash(theirs)):
        which = listed(sorted(names | others))
        raise WorkspaceError(f"These are the records of different studies, {which}. Nothing was changed.")


def _study_names(records: Sequence[Record]) -> set[str]:
    versions = (from_record(record) for record in records if record.kind == "study")
    return {next(iter(version.files), "") for version in versions if isinstance(version, Version)}
