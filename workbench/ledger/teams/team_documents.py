"""The documents of a governed study. Each names its team and study, so it means nothing anywhere else."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.formats import stored
from workbench.ledger.items import Item
from workbench.study.changes import Change


@dataclass(frozen=True, slots=True)
class TeamDocument:
    """What every document of a governed study says first. `team` is the hash of the team's first roster."""

    team: str
    study: str
    """Its path from the team's root folder."""


@stored("proposal")
@dataclass(frozen=True, slots=True)
class VersionProposal(TeamDocument):
    """An expert's new version of a study."""

    reason: str
    follows: int
    """The number of the release that it changes; 0 before the first."""
    changes: tuple[str, ...]
    contents: Mapping[str, Item]
    files: Mapping[str, tuple[str, ...]]
    """The lines of the study's file and of those that it includes."""


@dataclass(frozen=True, slots=True)
class Relaxation:
    """One change in a request, in words too, with the owner whose approval it needs. With none, compliance's."""

    change: Change
    description: str
    owner: str


@stored("request")
@dataclass(frozen=True, slots=True)
class RelaxationRequest(TeamDocument):
    """A relaxation that waits for the owners of its terms."""

    reason: str
    relaxations: tuple[Relaxation, ...]
    rests_on: Mapping[str, Item]
    expires: str = ""


@stored("review")
@dataclass(frozen=True, slots=True)
class ApproverReview(TeamDocument):
    """An approval or a rejection of one proposal or request."""

    subject: str
    """The hash of that whole document."""
    approved: bool
    comment: str = ""


@stored("release")
@dataclass(frozen=True, slots=True)
class Release(TeamDocument):
    """It holds its proposal and approvals whole, so that it can be checked with the team file alone."""

    number: int
    hash: str
    """Of the study's contents."""
    examples: int
    roster: str
    """The team as it stood, by which the proposal and approvals are judged."""
    proposal: Mapping[str, Any]
    approvals: tuple[Mapping[str, Any], ...]
