"""The rules of approval. They are applied whenever a document is read, and not only when it is made.

- An expert proposes a version, and somebody in compliance approves it.
- Any member requests a relaxation, and somebody who answers for each term's owner approves it.
- Nobody approves their own change, with any of their keys.
- One rejection by a person who could approve, or by the author, ends the matter.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from workbench.ledger.errors import LedgerError
from workbench.ledger.items import combined_hash
from workbench.ledger.teams.documents import Signed, unseal
from workbench.ledger.teams.team import Team, TeamMember
from workbench.ledger.teams.team_documents import ApproverReview, RelaxationRequest, Release, VersionProposal
from workbench.wording import listed

Subject = Signed[VersionProposal] | Signed[RelaxationRequest]
Stage = Literal["waiting", "approved", "rejected", "void"]

COMPLIANCE = "compliance"


@dataclass(frozen=True, slots=True)
class ApprovalTally:
    """Where a proposal or a request stands, with the reason in words. It is void if its author has no authority."""

    stage: Stage
    note: str
    approvals: tuple[Signed[ApproverReview], ...] = ()
    ignored: tuple[str, ...] = ()
    """Why each review that does not count does not."""


def approvers(team: Team, subject: Subject) -> Mapping[str, tuple[TeamMember, ...]]:
    """Each party whose approval is needed, and the members who can give it."""
    author = team.holder(subject.key)
    others = [member for member in team.active if not (author and member.is_same_person(author))]
    compliance = tuple(member for member in others if "compliance" in member.roles)
    if isinstance(subject.body, VersionProposal):
        return {COMPLIANCE: compliance}
    parties = {}
    for owner in dict.fromkeys(relaxation.owner for relaxation in subject.body.relaxations):
        holders = tuple(member for member in others if member.answers_for(owner))
        # An owner who asks to relax their own term still needs a second person.
        if not owner or (not holders and author and author.answers_for(owner)):
            parties[COMPLIANCE] = compliance
        else:
            parties[f"the owner {owner}"] = holders
    return parties


def objection_to_review(team: Team, subject: Subject, key: str, *, approved: bool) -> str:
    """Why this key may not approve or reject the subject; nothing if it may. An author may only reject."""
    if objection := team.objection(key):
        return objection
    reviewer, author = team.holder(key), team.holder(subject.key)
    assert reviewer
    if author and reviewer.is_same_person(author):
        return "nobody approves their own change" if approved else ""
    parties = approvers(team, subject)
    if any(reviewer in members for members in parties.values()):
        return ""
    if list(parties) == [COMPLIANCE]:
        return team.objection(key, "compliance")
    return f"{reviewer.name} does not answer for {' or '.join(parties)}"


def tally(team: Team, subject: Subject, reviews: Iterable[Signed[ApproverReview]]) -> ApprovalTally:
    """Count the subject's reviews by the team as given. Reviews of other subjects are passed over.

    It is approved only when every party in `approvers` has approved, and nobody who counts has rejected it.
    """
    if objection := team.objection(subject.key, "expert" if isinstance(subject.body, VersionProposal) else None):
        return ApprovalTally("void", objection)
    counted, ignored = [], []
    for review in reviews:
        if review.body.subject == subject.id:
            if objection := objection_to_review(team, subject, review.key, approved=review.body.approved):
                ignored.append(f"the review by {team.name_of(review.key)} does not count: {objection}")
            else:
                counted.append(review)
    approvals = tuple(review for review in counted if review.body.approved)
    if rejection := next((review for review in counted if not review.body.approved), None):
        verb = "withdrawn" if rejection.key == subject.key else "rejected"
        return ApprovalTally(
            "rejected", f"{verb} by {team.name_of(rejection.key)}: {rejection.body.comment}", approvals
        )
    keys = {review.key for review in counted}
    missing = [
        f"{party} ({' or '.join(dict.fromkeys(m.name for m in members)) or 'an administrator must name somebody'})"
        for party, members in approvers(team, subject).items()
        if keys.isdisjoint(member.key for member in members)
    ]
    if missing or not counted:
        return ApprovalTally("waiting", f"waiting for {' and '.join(missing)}", approvals, tuple(ignored))
    names = listed(dict.fromkeys(team.name_of(review.key) for review in counted), 50)
    return ApprovalTally("approved", f"approved by {names}", approvals, tuple(ignored))


def released_proposal(team: Team, release: Signed[Release], where: str) -> Signed[VersionProposal]:
    """The proposal inside a release, once the whole release has been checked.

    The release needs a present administrator's key, and its approvals are judged by the team as it then stood. Raises
    LedgerError, naming `where`, if any part fails.
    """
    body = release.body
    if objection := team.objection(release.key, "administrator"):
        raise LedgerError(f"{where} has no authority, since {objection}.")
    proposal = unseal(VersionProposal, body.proposal, f"The proposal in {where}")
    reviews = [unseal(ApproverReview, stored, f"An approval in {where}") for stored in body.approvals]
    made_for = (
        proposal.body.team,
        proposal.body.study,
        proposal.body.follows + 1,
        combined_hash(proposal.body.contents),
    )
    if made_for != (body.team, body.study, body.number, body.hash):
        raise LedgerError(f"{where} holds a proposal that was made for another version.")
    then = team.as_of(body.roster)
    if then is None:
        raise LedgerError(f"{where} was made with a later team file than this one. Fetch the latest.")
    if (found := tally(then, proposal, reviews)).stage != "approved":
        raise LedgerError(f"{where} holds no approval of its proposal: {found.note}.")
    return proposal
