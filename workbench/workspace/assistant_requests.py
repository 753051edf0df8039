"""Relaxations that an assistant has requested. Each is a file beside the study, so filing one needs no writer's lock.

Such a file has no authority. Only a person's decision, in the audit file, changes the study.
"""

from __future__ import annotations

import contextlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from workbench.agents.gate import GateRuling, rule_on
from workbench.agents.settings import load_settings
from workbench.formats import FormatError, stored
from workbench.ledger.errors import LedgerError
from workbench.ledger.teams.documents import read_json, save_json
from workbench.ledger.times import now, stamp
from workbench.locations import REQUESTS_SUFFIX
from workbench.solver.watch import Watch
from workbench.storing import from_json, to_json
from workbench.study.changes import Change
from workbench.study.errors import StudyError
from workbench.workspace.decisions.decision import Amendment
from workbench.workspace.decisions.relaxing import amendments
from workbench.workspace.errors import WorkspaceError
from workbench.workspace.person import person
from workbench.workspace.snapshot import Snapshot
from workbench.workspace.workspace import Workspace

MOST_WAITING = 20
LONGEST_REASON = 600


@stored("assistant_request", 1)
@dataclass(frozen=True, slots=True)
class AssistantRequest:
    id: str
    time: str
    amendments: tuple[Amendment, ...]
    reason: str
    """The assistant's own words."""
    state: Literal["waiting", "accepted", "declined"] = "waiting"
    by: str = ""
    answer: str = ""

    @property
    def changes(self) -> tuple[Change, ...]:
        return tuple(amendment.change for amendment in self.amendments)


def requests_folder(study: Path) -> Path:
    return study.with_name(study.stem + REQUESTS_SUFFIX)


def read_requests(
    study: Path, readable: Callable[[Path], bool] = lambda path: not path.is_symlink()
) -> list[AssistantRequest]:
    """Oldest first. A file that is not a request of this version is left alone."""
    found = []
    for path in filter(readable, requests_folder(study).glob("*.json")):
        with contextlib.suppress(LedgerError, FormatError):
            found.append(replace(from_json(AssistantRequest, read_json(path)), id=path.stem))
    return sorted(found, key=lambda request: (request.time, request.id))


def waiting_requests(study: Path) -> list[AssistantRequest]:
    return [request for request in read_requests(study) if request.state == "waiting"]


def file_request(study: Path, asked: tuple[Amendment, ...], reason: str) -> AssistantRequest:
    """Asking again for what already waits adds nothing."""
    if not (reason := " ".join("".join(c if c.isprintable() else " " for c in reason).split())):
        raise WorkspaceError("A request needs a reason, for the person who decides.")
    waiting = waiting_requests(study)
    if same := next((request for request in waiting if request.amendments == asked), None):
        return same
    if len(waiting) >= MOST_WAITING:
        raise WorkspaceError(f"{MOST_WAITING} requests already wait for a person, and that is the limit.")
    return _write(study, AssistantRequest(secrets.token_hex(4), stamp(now()), asked, reason))


def rule_on_request(snapshot: Snapshot, request: AssistantRequest) -> GateRuling:
    """By the study and the settings as they are now. What the file says of itself counts only if they agree."""
    try:
        same = amendments(snapshot.written, snapshot.study, request.changes) == request.amendments
    except (StudyError, WorkspaceError, LookupError):
        same = False
    breach = "" if same else "What it would change has itself changed since it was requested."
    return rule_on("relax", load_settings().autonomy, breach=breach)


def accept(workspace: Workspace, request: AssistantRequest, reason: str, *, partial: bool, watch: Watch) -> None:
    """It is the person's own decision, and a team's rules apply to it as to any other."""
    assert workspace.path
    if not (ruling := rule_on_request(workspace.snapshot, request)).confirmable:
        raise WorkspaceError(ruling.reason)
    snapshot = workspace.relax(
        request.changes, reason=reason, choice=f"request {request.id}", partial=partial, watch=watch
    )
    decision = snapshot.decisions[-1]
    _write(workspace.path, replace(request, state="accepted", by=decision.by, answer=decision.reason))


def decline(workspace: Workspace, request: AssistantRequest, reason: str) -> None:
    assert workspace.path
    _write(workspace.path, replace(request, state="declined", by=person(), answer=reason.strip()))


def _write(study: Path, request: AssistantRequest) -> AssistantRequest:
    save_json(requests_folder(study) / f"{request.id}.json", to_json(request))
    return request
