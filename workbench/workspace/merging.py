"""Merging the audit files of two branches, and saying what that did to the decisions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.ledger.audit import read
from workbench.ledger.keys import own_key
from workbench.ledger.merging import merging
from workbench.ledger.records import START, Record
from workbench.wording import listed
from workbench.workspace.entries import Version, from_record
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.history import History
from workbench.workspace.person import usual_name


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
    with merging(path, other, usual_name(), own_key()) as records:
        contents = read(path).records if records is None else records
        _require_one_study(contents)
        history = History().read(contents)
    moment = history.timeline[0] if history.timeline else None
    if records is None:
        sentences: tuple[str, ...] = ("There is nothing to merge: the audit file already holds every record.",)
    elif moment and moment.kind == "merge":
        sentences = tuple(event.sentence for event in moment.events)
    else:
        sentences = ("One side already held every record of the other, and has been kept.",)
    disputed = sorted({override.decision for override in history.current.values() if override.rivals})
    return Merged(
        records is not None, len(contents), contents[-1].hash if contents else START, sentences, tuple(disputed)
    )


def _require_one_study(records: Sequence[Record]) -> None:
    """Sides with no record in common belong together only if each began on a study of the same name."""
    names, beginning = set[str](), False
    for record in records:
        beginning = beginning or record.previous == START
        if beginning and record.kind == "study" and isinstance(version := from_record(record), Version):
            names.add(next(iter(version.files), ""))
            beginning = False
    if len(names) > 1:
        raise WorkspaceError(
            f"These are the records of different studies, {listed(sorted(names))}. Nothing was changed."
        )
