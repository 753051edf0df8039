"""`workbench decisions`, `hand-over`, `withdraw` and `confirm`: every decision other than a relaxation."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_reason, add_study, open_workspace
from workbench.cli.output import print_json, say

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace


def register(commands: Commands) -> None:
    listing = add_command(commands, "decisions", "List a study's decisions, and which are in force.", _list)
    hand_over = add_command(commands, "hand-over", "End the run with no design, and record who takes over.", _hand_over)
    withdraw = add_command(commands, "withdraw", "End a relaxation or a hand-over, by a further record.", _withdraw)
    confirm = add_command(
        commands, "confirm", "Put a suspended decision back in force after an edit or a merge.", _confirm
    )
    for parser in (listing, hand_over, withdraw, confirm):
        add_study(parser)
        add_json(parser)
    hand_over.add_argument("--to", metavar="NAME", default="", help="who takes over")
    for parser in (withdraw, confirm):
        parser.add_argument("number", metavar="DECISION", type=int, help="its number in 'workbench decisions'")
    for parser in (hand_over, withdraw, confirm):
        add_reason(parser)


def _list(arguments: argparse.Namespace) -> int:
    with open_workspace(arguments.study, read_only=True) as workspace:
        snapshot = workspace.snapshot
    listed = [
        (decision, [override for override in snapshot.overrides if override.decision == decision.number])
        for decision in snapshot.decisions
    ]
    if arguments.json:
        entries = [
            {
                "number": decision.number,
                "action": decision.action,
                "by": decision.by,
                "at": decision.at,
                "reason": decision.reason,
                "target": decision.target or None,
                "overrides": {each.amendment.change.term.key: each.standing for each in overrides},
            }
            for decision, overrides in listed
        ]
        print_json({"decisions": entries})
        return exits.PASSED
    for decision, overrides in listed:
        say(f"Decision {decision.number}: {decision.sentence}")
        for override in overrides:
            say(f"  {override.amendment.change.term.key}: {override.standing}")
    if not listed:
        say("No decision has been recorded.")
    return exits.PASSED


def _hand_over(arguments: argparse.Namespace) -> int:
    from workbench.cli.progress import watching

    with open_workspace(arguments.study) as workspace, watching() as watch:
        workspace.hand_over(reason=arguments.reason, to=arguments.to, by=arguments.by, watch=watch)
        return _acknowledge(workspace, arguments.json)


def _withdraw(arguments: argparse.Namespace) -> int:
    from workbench.cli.progress import watching

    with open_workspace(arguments.study, settling=arguments.number) as workspace, watching() as watch:
        workspace.withdraw(arguments.number, reason=arguments.reason, by=arguments.by, watch=watch)
        return _acknowledge(workspace, arguments.json)


def _confirm(arguments: argparse.Namespace) -> int:
    from workbench.cli.progress import watching

    with open_workspace(arguments.study, settling=arguments.number) as workspace, watching() as watch:
        workspace.confirm(arguments.number, reason=arguments.reason, by=arguments.by, watch=watch)
        return _acknowledge(workspace, arguments.json)


def _acknowledge(workspace: Workspace, as_json: bool) -> int:
    decision, head = workspace.snapshot.decisions[-1], workspace.records()[-1].hash
    if as_json:
        print_json({"applied": True, "decision": decision.number, "head": head})
    else:
        say(f"Decision {decision.number}: {decision.sentence}\nAudit hash: {head}")
    return exits.PASSED
