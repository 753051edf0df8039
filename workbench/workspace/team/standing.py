"""Where a governed study stands: its release, and each proposal and request. Nothing here writes."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import Literal, cast

from workbench.formulas.decimals import show_exact
from workbench.ledger.audit_file.records import Record
from workbench.ledger.basis import Basis
from workbench.ledger.digests import digest
from workbench.ledger.errors import LedgerError
from workbench.ledger.items import Item, Items, differences
from workbench.ledger.meaning import contents
from workbench.ledger.teams.approvals import ApprovalTally, Stage, Subject, objection_to_review, tally
from workbench.ledger.teams.documents import Signed, unseal
from workbench.ledger.teams.dossier import Dossier, dossier_of
from workbench.ledger.teams.team_documents import ApproverReview, Relaxation, RelaxationRequest, VersionProposal
from workbench.ledger.times import now, show_time
from workbench.ledger.tools import INSTALLED, ToolHashes
from workbench.study.changes import Change, Term, describe_change, term_fingerprint, term_owner
from workbench.study.errors import StudyError
from workbench.study.model import Study
from workbench.wording import some_clauses

Standing = Stage | Literal["stale", "expired", "released", "superseded"]
ReleaseState = Literal["unreleased", "released", "edited", "invalid"]


@dataclass(frozen=True, slots=True)
class Submission:
    """A proposal or a request, with its reviews weighed against the team and the study as they are now."""

    subject: Subject
    author: str
    changes: tuple[str, ...]
    standing: Standing
    note: str
    tally: ApprovalTally

    @property
    def is_proposal(self) -> bool:
        return isinstance(self.subject.body, VersionProposal)

    @property
    def title(self) -> str:
        return f"{'Proposal' if self.is_proposal else 'Relaxation'} {self.subject.short_id}"

    @property
    def verdict(self) -> str:
        """The standing and the reason for it, as one phrase."""
        return self.note if self.standing in ("waiting", "approved", "rejected") else f"{self.standing}: {self.note}"

    @property
    def open(self) -> bool:
        return self.standing in ("waiting", "approved")

    @property
    def relaxes(self) -> tuple[Change, ...]:
        body = self.subject.body
        return tuple(each.change for each in body.relaxations) if isinstance(body, RelaxationRequest) else ()


class Governance:
    def __init__(self, dossier: Dossier, written: Study, tool_hashes: ToolHashes = INSTALLED) -> None:
        self.dossier = dossier
        self.team = dossier.team
        self.written = written
        self.contents = contents(written, tool_hashes)
        self._basis = Basis(written, {}, tool_hashes)
        self.release_state, self.release_note = self._weigh_release()

    @cached_property
    def edits(self) -> tuple[str, ...]:
        """How the study differs from its release."""
        released = self.dossier.latest.proposal
        return differences(released.body.contents, self.contents) if released else ()

    @cached_property
    def submissions(self) -> tuple[Submission, ...]:
        """Newest first."""
        found = [*map(self._weigh_proposal, self.dossier.proposals), *map(self._weigh_request, self.dossier.requests)]
        return tuple(sorted(found, key=lambda submission: (submission.subject.time, submission.open), reverse=True))

    def find(self, identifier: str) -> Submission:
        found = [
            submission
            for submission in self.submissions
            if submission.subject.id.startswith(identifier.strip().lower())
        ]
        if len(found) != 1 or len(identifier.strip()) < 4:
            hint = " ".join(["`workbench proposals` lists them.", *self.dossier.unreadable])
            raise LedgerError(f"'{identifier}' does not name one proposal or request of this study. {hint}")
        return found[0]

    def approval_of(self, change: Change) -> Submission | None:
        return next((m for m in self.submissions if m.standing == "approved" and change in m.relaxes), None)

    def approvals(self, submission: Submission) -> tuple[str, ...]:
        """Who approved it, when, and with what remark, whatever has become of it since."""
        return tuple(
            f"approved by {self.team.name_of(review.key)} on {show_time(review.time)}"
            + (f": “{review.body.comment}”" if review.body.comment else "")
            for review in submission.tally.approvals
        )

    def objection_to_review(self, submission: Submission, key: str, *, approved: bool) -> str:
        if objection := objection_to_review(self.team, submission.subject, key, approved=approved):
            return objection
        if not submission.open and (approved or submission.standing != "stale"):
            return f"it is {submission.verdict}"
        repeated = approved and any(review.key == key for review in submission.tally.approvals)
        return "you have approved it already" if repeated else ""

    def distrust(self, record: Record) -> str:
        return self.team.objection(record.key) if record.key else "it is not signed with a key of the team"

    def rests_on(self, terms: Iterable[Term]) -> Items:
        """What an owner's approval rests on: the terms, and the definition of each constraint that they affect."""
        study, items = self.written, {}
        for term in terms:
            items[f"term:{term.key}"] = Item(digest(term_fingerprint(study, term)))
            inline = term.kind in ("limit", "waive")
            for name in study.constraints:
                if name == term.target if inline else term.target in study.reads(name):
                    items |= self._basis.of_constraint(name)
        # The owner may work on another computer, with other versions of the tools or with none.
        return {key: item for key, item in items.items() if not key.startswith(("engine:", "tool:"))}

    def text_changes(self, proposal: VersionProposal) -> Iterator[str]:
        """The proposed files against those of the release in force, as a unified diff."""
        released = self.dossier.latest.proposal
        before = released.body.files if released else {}
        for name in dict.fromkeys([*proposal.files, *before]):
            old, new = before.get(name, ()), proposal.files.get(name, ())
            yield from difflib.unified_diff(old, new, f"{name} (released)", f"{name} (proposed)", lineterm="")

    def _weigh_release(self) -> tuple[ReleaseState, str]:
        latest = self.dossier.latest
        if latest.fault:
            return "invalid", f"the release cannot be trusted: {latest.fault.removesuffix('.')}"
        if latest.release is None:
            return "unreleased", "the study has not been released"
        if self.edits:
            return "edited", f"the study has been edited since release {latest.number} ({some_clauses(self.edits)})"
        by, at = self.team.name_of(latest.release.key), show_time(latest.release.time)
        return "released", f"release {latest.number}, by {by} on {at}, hash {latest.release.body.hash[:12]}"

    def _weigh_proposal(self, proposal: Signed[VersionProposal]) -> Submission:
        latest, body = self.dossier.latest, proposal.body
        found = tally(self.team, proposal, self.dossier.reviews)
        standing, note, changes = cast("Standing", found.stage), found.note, body.changes
        if latest.release and latest.proposal and latest.proposal.id == proposal.id:
            standing, note = "released", f"it is release {latest.number}"
            # A release holds its approvals, which outlast their own files and their signers' keys.
            held = [unseal(ApproverReview, stored, "An approval") for stored in latest.release.body.approvals]
            found = tally(self.team.as_of(latest.release.body.roster) or self.team, proposal, held)
        elif body.follows != latest.number:
            standing, note = "superseded", f"it was made before release {body.follows + 1}"
            if body.follows + 1 < latest.number and self.dossier.was_released(proposal):
                note = f"it was release {body.follows + 1}"
            elif body.follows > latest.number:
                standing, note = "stale", f"it changes release {body.follows}, which is not here"
        elif standing in ("waiting", "approved"):
            if moved := differences(body.contents, self.contents):
                standing, note = "stale", f"the study is now another version: {some_clauses(moved)}"
            else:
                # Worked out here, so that an approver does not depend on the author's account of it.
                changes = self.proposed_changes()
        return Submission(proposal, self.team.name_of(proposal.key), changes, standing, note, found)

    def proposed_changes(self) -> tuple[str, ...]:
        if self.dossier.latest.proposal:
            return self.edits
        return (f"the whole study, as release {self.dossier.latest.number + 1}",)

    def _weigh_request(self, request: Signed[RelaxationRequest]) -> Submission:
        body = request.body
        found = tally(self.team, request, self.dossier.reviews)
        standing, note = cast("Standing", found.stage), found.note
        if standing in ("waiting", "approved"):
            if body.expires and datetime.fromisoformat(body.expires) <= now():
                standing, note = "expired", f"it lasted until {show_time(body.expires)}"
            elif moved := differences(body.rests_on, self.rests_on(each.change.term for each in body.relaxations)):
                standing, note = "stale", some_clauses(moved)
            elif any(each.owner != term_owner(self.written, each.change.term) for each in body.relaxations):
                standing, note = "void", "it names the wrong owner for a term"
            elif body.expires:
                note += f"; it expires on {show_time(body.expires)}"
        current = standing in ("waiting", "approved")
        changes = tuple((describe(self.written, r.change) if current else r).description for r in body.relaxations)
        return Submission(request, self.team.name_of(request.key), changes, standing, note, found)


def describe(written: Study, change: Change) -> Relaxation:
    """A change as its owner sees it: against the study's file, whatever other overrides lie over that."""
    try:
        description = describe_change(written, change)
    except (LookupError, StudyError):  # The range of a parameter that another override has freed.
        description = f"Set {change.term.key} to {show_exact(change.value or Fraction(0))}"
    return Relaxation(change, description, term_owner(written, change.term))


def governance_of(written: Study) -> Governance | None:
    """None for a study that no team governs."""
    dossier = dossier_of(written.path)
    return Governance(dossier, written) if dossier else None
