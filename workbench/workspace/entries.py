"""The kinds of audit record that make up a study's history."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from workbench.ledger.records import BRANCH, MERGE, NewRecord, Record
from workbench.loop.state import Analysis, Step
from workbench.negotiation.menu import Menu
from workbench.study.model import Task
from workbench.workspace.codec import decode, encode
from workbench.workspace.decisions import Decision
from workbench.workspace.errors import WorkspaceError


@dataclass(frozen=True, slots=True)
class FileText:
    """The text of a study's file or of one that it includes. Each text is stored once."""

    text: str

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Version:
    """From here on the study is this one."""

    digest: str
    files: Mapping[str, str]
    """The hash of each file's text, the study's own first."""
    at: str


@dataclass(frozen=True, slots=True)
class Offer:
    menu: Menu


@dataclass(frozen=True, slots=True)
class Plan:
    """The run restarts on these tasks or, with none, on the study's own."""

    tasks: Mapping[str, Task]
    by: str


@dataclass(frozen=True, slots=True)
class Back:
    pass


@dataclass(frozen=True, slots=True)
class Reset:
    pass


Entry = FileText | Version | Analysis | Offer | Plan | Step | Back | Reset | Decision

_TYPES: Mapping[str, type[Entry]] = {
    "source": FileText,
    "study": Version,
    "verdict": Analysis,
    "menu": Offer,
    "plan": Plan,
    "step": Step,
    "back": Back,
    "reset": Reset,
    "decision": Decision,
}
_KINDS = {entry_type: kind for kind, entry_type in _TYPES.items()}
KINDS = frozenset({*_TYPES, BRANCH, MERGE})


def to_record(entry: Entry) -> NewRecord:
    return NewRecord(_KINDS[type(entry)], encode(entry), entry.by if isinstance(entry, Decision | Plan) else "")


def from_record(record: Record) -> Entry | None:
    """None for a record that belongs to another feature."""
    try:
        return decode(_TYPES[record.kind], record.data) if record.kind in _TYPES else None
    except ValueError as error:
        raise unreadable(record, error) from error


def unreadable(record: Record, error: Exception) -> WorkspaceError:
    return WorkspaceError(
        f"Record {record.number} of the audit file, a {record.kind}, cannot be read. "
        f"It may come from a newer Workbench. ({error})"
    )
