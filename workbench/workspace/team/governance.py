"""What the members of a team do: propose, approve, release and ask for a relaxation. Each adds one signed file."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from workbench.ledger.errors import LedgerError, Refused
from workbench.ledger.items import combined_hash, differences
from workbench.ledger.meaning import contents
from workbench.ledger.signing.keys import require_key
from workbench.ledger.teams.documents import Signed, sign
from workbench.ledger.teams.team_documents import ApproverReview, RelaxationRequest, Release, VersionProposal
from workbench.study.assertions import Measured
from workbench.study.changes import Change
from workbench.study.examples import ExampleResult, run_examples
from workbench.study.model import SourceFile, Study
from workbench.study.reader import read_sources
from workbench.wording import listed, some_clauses
from workbench.workspace.team.standing import Governance, Submission, describe, governance_of


def governed(written: Study) -> Governance:
    if found := governance_of(written):
        return found
    raise LedgerError("No team governs this study, so it needs no approvals. `workbench team new` sets one up.")


def propose(written: Study, reason: str) -> Submission:
    """Put the study forward, as it now stands, for its next release."""
    governance, signer = governed(written), require_key()
    dossier = governance.dossier
    governance.team.require(signer, "propose a version", "expert")
    if governance.release_state == "released":
        raise Refused(f"There is nothing to propose: the study is the same as release {dossier.latest.number}.")
    if earlier := next(
        (submission for submission in governance.submissions if submission.is_proposal and submission.open), None
    ):
        raise Refused(f"This version has been proposed already: {earlier.title} is {earlier.note}.")
    body = VersionProposal(
        team=governance.team.id,
        study=dossier.study,
        reason=_required(reason, "A proposal"),
        follows=dossier.latest.number,
        changes=governance.proposed_changes(),
        contents=governance.contents,
        files={source.name: tuple(source.text.replace("\r\n", "\n").split("\n")) for source in written.sources},
    )
    dossier.file(proposal := sign(body, signer))
    return governed(written).find(proposal.id)


def review(
    written: Study,
    identifier: str,
    *,
    approved: bool,
    comment: str = "",
    measured: Measured | None = None,
    despite: Collection[str] = (),
) -> Submission:
    """Approve or reject a proposal or a request. Its author may reject it, which withdraws it.

    An approver names in `despite` each example that they know does not pass, and the signed remark then says so.
    """
    governance, signer = governed(written), require_key()
    submission = governance.find(identifier)
    if objection := governance.objection_to_review(submission, signer.key, approved=approved):
        raise Refused(f"You cannot {'approve' if approved else 'reject'} {submission.title.lower()}: {objection}.")
    comment = comment.strip() if approved else _required(comment, "A rejection")
    if approved and submission.is_proposal:
        require_open(governance, submission)
        if failing := [result for result in run_examples(written, measured) if not result.passed]:
            names = [result.example.name for result in failing]
            if not set(despite).issuperset(names):
                advice = "Reject it, or approve it knowingly with --despite-examples and a reason."
                raise Refused("\n".join(["This version's examples do not all pass.", *_told(failing), advice]))
            reason = _required(comment, "An approval despite examples that do not pass")
            comment = f"{reason} (Despite examples that did not pass: {listed(names, 20)}.)"
    body = ApproverReview(governance.team.id, governance.dossier.study, submission.subject.id, approved, comment)
    governance.dossier.file(sign(body, signer))
    return governed(written).find(submission.subject.id)


def require_open(governance: Governance, submission: Submission) -> None:
    """It must be about the study on disk, and a proposal must show the very files that it would freeze."""
    if not submission.open:
        raise Refused(f"{submission.title} is {submission.verdict}.")
    if isinstance(proposal := submission.subject.body, VersionProposal):
        shown = replace(read_sources(proposed_files(proposal)), path=governance.written.path)
        if differences(contents(shown), governance.contents):
            raise Refused(f"{submission.title} shows other files than those whose hash it gives.")


def release(written: Study, measured: Measured | None = None) -> Signed[Release]:
    """Freeze the study by its hash, if this very version was approved and its examples pass."""
    governance, signer = governed(written), require_key()
    governance.team.require(signer, "release a study", "administrator")
    if governance.release_state == "released":
        raise Refused(f"The study is released already: {governance.release_note}.")
    proposals = [submission for submission in governance.submissions if submission.is_proposal]
    chosen = next((submission for submission in proposals if submission.standing == "approved"), None)
    if chosen is None:
        pending = (m for m in proposals if m.standing not in ("released", "superseded"))
        why = some_clauses(f"{m.title} is {m.verdict}" for m in pending) or "An expert must propose it"
        raise Refused(f"This version has no approved proposal. {why}.")
    results = run_examples(written, measured)
    if failed := _told(result for result in results if not result.passed):
        raise Refused("\n".join(["A release needs its examples to pass.", *failed]))
    body = Release(
        team=governance.team.id,
        study=governance.dossier.study,
        number=governance.dossier.latest.number + 1,
        hash=combined_hash(governance.contents),
        examples=len(results),
        roster=governance.team.rosters[-1].id,
        proposal=chosen.subject.stored,
        approvals=tuple(approval.stored for approval in chosen.tally.approvals),
    )
    governance.dossier.file(made := sign(body, signer))
    return made


def request(governance: Governance, changes: Sequence[Change], reason: str, expires: str = "") -> Submission:
    """The open request for exactly these changes, which is made now if there is none."""
    signer = require_key()
    governance.team.require(signer, "relax a requirement")
    if governance.release_state in ("edited", "invalid"):
        raise Refused(f"Nothing can be relaxed while {governance.release_note}.")
    reason = _required(reason, "A request")
    same = [submission for submission in governance.submissions if set(submission.relaxes) == set(changes)]
    if standing := [submission for submission in same if submission.open]:
        return min(standing, key=lambda submission: submission.standing != "approved")
    for submission in same:
        if submission.standing == "rejected" and submission.subject.body.reason == reason:
            raise Refused(f"{submission.title} was {submission.note}\nAsk again with another value or a new reason.")
    body = RelaxationRequest(
        team=governance.team.id,
        study=governance.dossier.study,
        reason=reason,
        relaxations=tuple(describe(governance.written, change) for change in changes),
        rests_on=governance.rests_on(change.term for change in changes),
        expires=expires,
    )
    governance.dossier.file(made := sign(body, signer))
    return governed(governance.written).find(made.id)


def proposed_files(proposal: VersionProposal) -> tuple[SourceFile, ...]:
    return tuple(SourceFile(name, "\n".join(lines)) for name, lines in proposal.files.items())


def _told(failing: Iterable[ExampleResult]) -> list[str]:
    return [f"{result.example.name} expects {result.example.expect}, and {result.message}" for result in failing]


def _required(reason: str, what: str) -> str:
    if not reason.strip():
        raise LedgerError(f"{what} needs a reason.")
    return reason.strip()
