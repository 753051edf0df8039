"""The kinds of audit record that make up a study's history."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

from workbench.formats import FormatError, kind_of, stored
from workbench.ledger.audit_file.records import BRANCH, MERGE, NewRecord, Record
from workbench.loop.state import Analysis, Step
from workbench.negotiation.menu import Menu
from workbench.storing import from_json
from workbench.study.model import Task
from workbench.workspace.decisions.decision import Decision
from workbench.workspace.errors import WorkspaceError


@stored("source")
@dataclass(frozen=True, slots=True)
class FileText:
    """The text of a study's file or of one that it includes. Each text is stored once."""

    text: str

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


@stored("study")
@dataclass(frozen=True, slots=True)
class Version:
    """From here on the study is this one."""

    digest: str
    files: Mapping[str, str]
    """The hash of each file's text, the study's own first."""
    at: str


@stored("menu")
@dataclass(frozen=True, slots=True)
class MenuOffer:
    menu: Menu


@stored("plan")
@dataclass(frozen=True, slots=True)
class PlanChange:
    """The run restarts on these tasks or, with none, on the study's own."""

    tasks: Mapping[str, Task]
    by: str


@stored("back")
@dataclass(frozen=True, slots=True)
class Back:
    pass


@stored("reset")
@dataclass(frozen=True, slots=True)
class Reset:
    pass


Entry = FileText | Version | Analysis | MenuOffer | PlanChange | Step | Back | Reset | Decision

_TYPES: Mapping[str, type[Entry]] = {kind_of(shape): shape for shape in get_args(Entry)}
KINDS = frozenset({*_TYPES, BRANCH, MERGE})


def to_record(entry: Entry) -> NewRecord:
    return NewRecord.of(entry, entry.by if isinstance(entry, Decision | PlanChange) else "")


def from_record(record: Record) -> Entry | None:
    """None for a record that belongs to another feature."""
    try:
        return from_json(_TYPES[record.kind], record.data) if record.kind in _TYPES else None
    except FormatError as error:
        raise unreadable(record, error) from error


def unreadable(record: Record, error: Exception) -> WorkspaceError:
    return WorkspaceError(
        f"Record {record.number} of the audit file, a {record.kind}, cannot be read. "
        f"It may come from a newer Workbench. ({error})"
    )
