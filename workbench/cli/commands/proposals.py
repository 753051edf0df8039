"""`workbench propose`, `proposals`, `approve`, `reject` and `release`: changing a study that a team governs."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_study, add_time_limit, open_workspace
from workbench.cli.output import print_json, print_table, say, warn

if TYPE_CHECKING:
    from workbench.study.assertions import Measured
    from workbench.workspace.team.impact import ApprovalImpact
    from workbench.workspace.team.standing import Governance, Submission

_ID = "as `workbench proposals` lists it"


def register(commands: Commands) -> None:
    propose = add_command(commands, "propose", "Put a governed study forward for release.", _propose)
    listing = add_command(commands, "proposals", "List a governed study's proposals and requests.", _proposals)
    approve = add_command(commands, "approve", "Approve a proposal, or a request to relax.", _review)
    reject = add_command(commands, "reject", "Reject a proposal or a request, or withdraw your own.", _review)
    release = add_command(commands, "release", "Freeze an approved version whose examples pass.", _release)
    for parser in (propose, listing, approve, reject, release):
        add_study(parser)
    propose.add_argument("--reason", metavar="TEXT", required=True, help="why")
    propose.add_argument("--overrides", action="store_true", help="instead, send overrides back to their owners")
    listing.add_argument("id", metavar="ID", nargs="?", help="show only this one, with what it would change")
    add_time_limit(listing, 30)
    add_json(listing)
    for parser in (approve, reject):
        parser.add_argument("id", metavar="ID", help=_ID)
        parser.add_argument("--reason", metavar="TEXT", default="", required=parser is reject, help="why")
        parser.set_defaults(approved=parser is approve, despite_examples=False)
    approve.add_argument("--despite-examples", action="store_true", help="although some do not pass; needs --reason")


def _propose(arguments: argparse.Namespace) -> int:
    from workbench.workspace.signoff.obligations import request_approvals
    from workbench.workspace.team.governance import governed, propose

    with open_workspace(arguments.study, read_only=True) as workspace:
        written = governed(workspace.snapshot.written).written
        made = (
            request_approvals(workspace, arguments.reason)
            if arguments.overrides
            else [propose(written, arguments.reason)]
        )
    for submission in made:
        _print(submission)
    if not made:
        say("Every override has a fresh approval.")
    return exits.PASSED


def _proposals(arguments: argparse.Namespace) -> int:
    from workbench.ledger.errors import LedgerError
    from workbench.ledger.teams.team_documents import VersionProposal
    from workbench.study.errors import StudyError
    from workbench.study.reader import load
    from workbench.workspace.simulators import known_results
    from workbench.workspace.team.governance import governed

    governance = governed(load(arguments.study))
    submissions = (governance.find(arguments.id),) if arguments.id else governance.submissions
    for fault in governance.dossier.unreadable:
        warn(f"Ignored: {fault}")
    impact = None
    if arguments.id and submissions[0].open:
        try:
            impact = _impact(arguments, governance, submissions[0], known_results(governance.written))
        except (LedgerError, StudyError) as error:
            warn(f"The versions cannot be compared. {error}")
    if arguments.json:
        more = _impact_as_json(impact) if impact else {}
        listed = [_as_json(governance, submission) | more for submission in submissions]
        print_json({"release": governance.release_state, "proposals": listed})
        return exits.PASSED
    say(f"{governance.team.name}: {governance.release_note}.")
    for submission in submissions:
        _print(submission, governance.approvals(submission))
        if impact:
            _print_impact(impact)
        if arguments.id and isinstance(submission.subject.body, VersionProposal):
            say("\n".join(["Changed lines", *governance.text_changes(submission.subject.body)]))
    return exits.PASSED


def _review(arguments: argparse.Namespace) -> int:
    from workbench.study.reader import load
    from workbench.workspace.simulators import tool_runner_for
    from workbench.workspace.team.governance import governed, review

    written = load(arguments.study)
    submission = review(
        written,
        arguments.id,
        approved=arguments.approved,
        comment=arguments.reason,
        measured=tool_runner_for(written),
        despite=written.examples if arguments.despite_examples else (),
    )
    _print(submission, governed(written).approvals(submission))
    return exits.PASSED


def _impact(
    arguments: argparse.Namespace, governance: Governance, submission: Submission, measured: Measured | None
) -> ApprovalImpact:
    from workbench.workspace.team.impact import changes_in_force, impact_of

    with open_workspace(arguments.study, read_only=True) as workspace:
        return impact_of(governance, submission, changes_in_force(workspace.snapshot), measured, arguments.time_limit)


def _release(arguments: argparse.Namespace) -> int:
    from workbench.workspace.simulators import tool_runner_for
    from workbench.workspace.team.governance import release

    with open_workspace(arguments.study, read_only=True) as workspace:
        made = release(workspace.snapshot.written, tool_runner_for(workspace.snapshot.written)).body
    examples = f"Examples that passed: {made.examples}." if made.examples else "The study has no examples."
    say(f"Release {made.number} is frozen, with the hash {made.hash}.\n{examples}")
    return exits.PASSED


def _print(submission: Submission, approvals: Sequence[str] = ()) -> None:
    say(f"{submission.title}, by {submission.author}: “{submission.subject.body.reason}”")
    told = approvals and submission.standing == "approved" and submission.note == submission.tally.note
    for line in (*submission.changes, *approvals, *([] if told else [submission.verdict]), *submission.tally.ignored):
        say(f"  {line}")


def _print_impact(impact: ApprovalImpact) -> None:
    if impact.alterations:
        say("What changes")
        print_table((each.kind, each.subject, each.detail) for each in impact.alterations)
    say("Verdict")
    versions = (("before", impact.before), ("after", impact.after))
    print_table((when, f"{version.verdict}. {version.detail}") for when, version in versions if version)
    if impact.examples is not None:
        say(f"Examples\n  {impact.examples_note}")
        print_table((each.example.name, f"should {each.example.expect}", each.message) for each in impact.failing)


def _impact_as_json(impact: ApprovalImpact) -> dict[str, object]:
    examples = [{"name": r.example.name, "passed": r.passed, "message": r.message} for r in impact.examples or ()]
    return {
        "differences": [asdict(each) for each in impact.alterations],
        "verdict_before": impact.before.analysis.verdict if impact.before else None,
        "verdict_after": impact.after.analysis.verdict,
        "examples": examples,
    }


def _as_json(governance: Governance, submission: Submission) -> dict[str, object]:
    return {
        "id": submission.subject.id,
        "kind": "proposal" if submission.is_proposal else "relaxation",
        "by": submission.author,
        "reason": submission.subject.body.reason,
        "changes": submission.changes,
        "state": submission.standing,
        "note": submission.note,
        "approvals": [
            {"by": governance.team.name_of(review.key), "at": review.time, "remark": review.body.comment}
            for review in submission.tally.approvals
        ],
    }
