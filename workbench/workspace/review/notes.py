"""Bookmarks, comments and action items. Each change is a new entry, and the latest entry of a note is the note.

An open study keeps them in its audit file. A recording that cannot be written to keeps them in a file of the same
kind in the user's data folder, which is named after the run, so that they return with any later copy of it.
"""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from workbench.formats import reading, stored
from workbench.ledger.audit_file import audit
from workbench.ledger.audit_file.records import Record
from workbench.ledger.signing.keys import own_key
from workbench.locations import data_folder
from workbench.storing import from_json, to_json
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.review.recording import Recording
from workbench.workspace.workspace import Workspace

RECORD_KIND = "review_note"
LONGEST = 10_000

Kind = Literal["bookmark", "comment", "action"]
State = Literal["open", "done", "removed"]
KIND_NAMES: Mapping[Kind, str] = {"bookmark": "Bookmark", "comment": "Comment", "action": "Action item"}


@stored(RECORD_KIND, version=1)
@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewNote:
    id: str
    kind: Kind
    anchor: str
    """The stop that it is about."""
    text: str
    by: str
    at: str
    assignee: str = ""
    state: State = "open"
    changed_by: str = ""
    changed_at: str = ""


def new_note(kind: Kind, anchor: str, text: str, by: str, assignee: str = "") -> ReviewNote:
    text = text.strip()
    if not text and kind != "bookmark":
        raise WorkspaceError("Write what is to be done." if kind == "action" else "Write the comment first.")
    if len(text) + len(assignee) > LONGEST:
        raise WorkspaceError(f"A note holds at most {LONGEST:,} characters.")
    assignee = assignee.strip() if kind == "action" else ""
    return ReviewNote(id=secrets.token_hex(8), kind=kind, anchor=anchor, text=text, by=by, at=_now(), assignee=assignee)


def with_state(note: ReviewNote, state: State, by: str) -> ReviewNote:
    # Another machine's clock may be ahead of this one, and the change must still come after what it changes.
    return replace(note, state=state, changed_by=by, changed_at=max(_now(), note.changed_at))


def keep(note: ReviewNote, recording: Recording, workspace: Workspace | None) -> bool:
    """Write a note durably, and say whether it is in the study's own audit file."""
    if workspace is not None and not workspace.snapshot.read_only:
        try:
            workspace.record(RECORD_KIND, to_json(note), note.changed_by or note.by)
        except (audit.AuditLocked, audit.AuditUnwritable):
            pass
        else:
            return True
    path = own_notes_path(recording)
    path.parent.mkdir(parents=True, exist_ok=True)
    with audit.AuditLog(path, own_key()) as log:
        log.append(RECORD_KIND, to_json(note), note.changed_by or note.by)
    return False


def own_notes_path(recording: Recording) -> Path:
    return data_folder() / "review-notes" / f"{recording.identity[:32]}.jsonl"


def notes_of(
    recording: Recording, records: Iterable[Record], carried: Iterable[ReviewNote] = (), removed: bool = False
) -> tuple[ReviewNote, ...]:
    """The notes in the records, in a bundle and on this computer, in the order of the run."""
    entries = [*_entries(records), *carried, *_entries(audit.read(own_notes_path(recording)).records)]
    latest = {note.id: note for note in sorted(entries, key=lambda note: note.changed_at)}
    kept = (note for note in latest.values() if removed or note.state != "removed")
    return tuple(sorted(kept, key=lambda note: (recording.places.get(note.anchor, len(recording.stops)), note.at)))


def open_actions(records: Iterable[Record]) -> tuple[str, ...]:
    """The action items in the records that nobody has ticked or removed, each with who is to do it."""
    latest = {note.id: note for note in sorted(_entries(records), key=lambda note: note.changed_at)}
    waiting = (note for note in latest.values() if note.kind == "action" and note.state == "open")
    return tuple(f"“{note.text}”" + (f", for {note.assignee}" if note.assignee else "") for note in waiting)


def read_note(data: object) -> ReviewNote:
    with reading("A review note", WorkspaceError):
        note = from_json(ReviewNote, data)
    try:
        datetime.fromisoformat(note.at).astimezone(UTC)
    except (ValueError, OverflowError):
        raise WorkspaceError("A review note is damaged.") from None
    return note


def _entries(records: Iterable[Record]) -> list[ReviewNote]:
    return [read_note(record.data) for record in records if record.kind == RECORD_KIND]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
