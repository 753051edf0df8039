"""`workbench propose`, `proposals`, `approve`, `reject` and `release`: changing a study that a team governs."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_study, open_workspace
from workbench.cli.output import print_json, say, warn

if TYPE_CHECKING:
    from workbench.workspace.governance_view import Matter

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
    listing.add_argument("id", metavar="ID", nargs="?", help="show only this one, with the changes to its files")
    add_json(listing)
    for parser in (approve, reject):
        parser.add_argument("id", metavar="ID", help=_ID)
        parser.add_argument("--reason", metavar="TEXT", default="", required=parser is reject, help="why")
        parser.set_defaults(approved=parser is approve)


def _propose(arguments: argparse.Namespace) -> int:
    from workbench.workspace.governance import governed, propose
    from workbench.workspace.signoff import request_approvals

    with open_workspace(arguments.study, read_only=True) as workspace:
        written = governed(workspace.snapshot.written).written
        made = (
            request_approvals(workspace, arguments.reason)
            if arguments.overrides
            else [propose(written, arguments.reason)]
        )
    for matter in made:
        _print(matter)
    if not made:
        say("Every override has a fresh approval.")
    return exits.PASSED


def _proposals(arguments: argparse.Namespace) -> int:
    from workbench.ledger.papers import Proposal
    from workbench.study.reader import load
    from workbench.workspace.governance import governed

    governance = governed(load(arguments.study))
    matters = (governance.find(arguments.id),) if arguments.id else governance.matters
    for fault in governance.dossier.unreadable:
        warn(f"Ignored: {fault}")
    if arguments.json:
        print_json({"release": governance.release_state, "proposals": [_as_json(matter) for matter in matters]})
        return exits.PASSED
    say(f"{governance.team.name}: {governance.release_note}.")
    for matter in matters:
        _print(matter)
        if arguments.id and isinstance(matter.subject.body, Proposal):
            say("\n".join(governance.text_changes(matter.subject.body)))
    return exits.PASSED


def _review(arguments: argparse.Namespace) -> int:
    from workbench.study.reader import load
    from workbench.workspace.governance import review

    _print(review(load(arguments.study), arguments.id, approved=arguments.approved, comment=arguments.reason))
    return exits.PASSED


def _release(arguments: argparse.Namespace) -> int:
    from workbench.workspace.governance import release
    from workbench.workspace.simulators import bench_for

    with open_workspace(arguments.study, read_only=True) as workspace:
        made = release(workspace.snapshot.written, bench_for(workspace.snapshot.written)).body
    examples = f"Examples that passed: {made.examples}." if made.examples else "The study has no examples."
    say(f"Release {made.number} is frozen, with the hash {made.hash}.\n{examples}")
    return exits.PASSED


def _print(matter: Matter) -> None:
    say(f"{matter.title}, by {matter.author}: “{matter.subject.body.reason}”")
    for line in (*matter.changes, matter.verdict, *matter.tally.ignored):
        say(f"  {line}")


def _as_json(matter: Matter) -> dict[str, object]:
    return {
        "id": matter.subject.id,
        "kind": "proposal" if matter.is_proposal else "relaxation",
        "by": matter.author,
        "reason": matter.subject.body.reason,
        "changes": matter.changes,
        "state": matter.standing,
        "note": matter.note,
    }
