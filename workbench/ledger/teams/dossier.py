"""The folder of one governed study's proposals, requests, reviews and releases.

Each document is a file of its own and is never changed, so two people's work merges without a conflict.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from workbench.formats import kind_of
from workbench.ledger.errors import LedgerError
from workbench.ledger.teams.approvals import released_proposal
from workbench.ledger.teams.documents import Signed, read_json, save_json, unseal
from workbench.ledger.teams.team import Team
from workbench.ledger.teams.team_documents import (
    ApproverReview,
    RelaxationRequest,
    Release,
    TeamDocument,
    VersionProposal,
)
from workbench.ledger.teams.team_file import find_root, read_team
from workbench.locations import TEAM_FOLDER

AnyDocument = TypeVar("AnyDocument", bound=TeamDocument)


@dataclass(frozen=True, slots=True)
class LatestRelease:
    """A bad latest release is never passed over for an earlier one: the study then has none in force."""

    number: int = 0
    release: Signed[Release] | None = None
    proposal: Signed[VersionProposal] | None = None
    fault: str = ""


class Dossier:
    """The documents as they were on disk when it was made."""

    def __init__(self, root: Path, team: Team, study: str) -> None:
        self.root = root
        self.team = team
        self.study = study
        self.folder = documents_folder(root, study)
        self.unreadable: list[str] = []
        self.proposals = self._read_all(VersionProposal)
        self.requests = self._read_all(RelaxationRequest)
        self.reviews = self._read_all(ApproverReview)
        self.latest = self._read_latest_release()

    def file(self, document: Signed[AnyDocument]) -> Path:
        """Write a document into the folder, and give its path. This dossier goes on showing the folder as it was.

        Raises LedgerError if it cannot be written, or is a release whose number is taken.
        """
        body = document.body
        label = f"{body.number:04}" if isinstance(body, Release) else document.short_id
        path = self.folder / f"{kind_of(type(body))}-{label}.json"
        if isinstance(body, Release) and path.exists():
            raise LedgerError(f"Somebody else has just made release {body.number}.")
        save_json(path, document.stored)
        return path

    def document_files(self) -> list[Path]:
        """The files of its documents, without whatever else lies in the folder."""
        return sorted(
            path for kind in ("proposal", "request", "review", "release") for path in self._paths(f"{kind}-*.json")
        )

    def was_released(self, proposal: Signed[VersionProposal]) -> bool:
        """Whether it became a release, which a later one may have replaced."""
        path = self.folder / f"release-{proposal.body.follows + 1:04}.json"
        try:
            return released_proposal(self.team, self._read(Release, path), path.name).id == proposal.id
        except LedgerError:
            return False

    def _paths(self, pattern: str) -> list[Path]:
        return list(self.folder.glob(pattern))

    def _load(self, path: Path) -> object:
        return read_json(path)

    def _read_all(self, shape: type[AnyDocument]) -> tuple[Signed[AnyDocument], ...]:
        found = {}
        for path in sorted(self._paths(f"{kind_of(shape)}-*.json")):
            try:
                document = self._read(shape, path)
                found[document.id] = document
            except LedgerError as error:
                self.unreadable.append(str(error))
        return tuple(sorted(found.values(), key=lambda document: document.time))

    def _read(self, shape: type[AnyDocument], path: Path) -> Signed[AnyDocument]:
        document = unseal(shape, self._load(path), path.name)
        if (document.body.team, document.body.study) != (self.team.id, self.study):
            raise LedgerError(f"{path.name} was signed for another team or study.")
        return document

    def _read_latest_release(self) -> LatestRelease:
        named = ((re.fullmatch(r"release-(\d+)\.json", path.name), path) for path in self._paths("release-*"))
        numbered = {int(match[1]): path for match, path in named if match}
        if not numbered:
            return LatestRelease()
        number, path = max(numbered.items())
        try:
            release = self._read(Release, path)
            if release.body.number != number:
                raise LedgerError(f"{path.name} is a copy of release {release.body.number}.")
            return LatestRelease(number, release, released_proposal(self.team, release, path.name))
        except LedgerError as error:
            return LatestRelease(number, fault=str(error))


def documents_folder(root: Path, study: str | Path) -> Path:
    """Where a study's documents are kept, given its path from the team's root folder."""
    return root / TEAM_FOLDER / "studies" / study


def dossier_of(study_path: Path | None) -> Dossier | None:
    """None for a study that no team governs. Raises LedgerError if `read_team` refuses the team's file."""
    root = find_root(study_path) if study_path else None
    if study_path is None or root is None:
        return None
    return Dossier(root, read_team(root), study_path.resolve().relative_to(root).as_posix())
