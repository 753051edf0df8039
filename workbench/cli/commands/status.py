"""`workbench status` and `recheck`: the state of each requirement, and fresh evidence for those that lack it."""

from __future__ import annotations

import argparse
import shlex
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_study, open_workspace
from workbench.cli.output import print_json, print_table, say
from workbench.cli.status_json import status_json

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace


def register(commands: Commands) -> None:
    status = add_command(commands, "status", "Show each requirement's evidence. Nothing is re-checked.", _status)
    recheck = add_command(commands, "recheck", "Check what is stale or unverified, and nothing else.", _recheck)
    for parser in (status, recheck):
        add_study(parser)
        add_json(parser)
    gate = "exit 0 only if the design is signed off and that is still valid, and otherwise 1"
    status.add_argument("--require-sign-off", action="store_true", help=gate)


def _status(arguments: argparse.Namespace) -> int:
    with open_workspace(arguments.study, read_only=True) as workspace:
        return _show(workspace, arguments)


def _recheck(arguments: argparse.Namespace) -> int:
    from workbench.workspace.signoff.obligations import recheck

    with open_workspace(arguments.study) as workspace:
        checked = recheck(workspace)
        if not arguments.json:
            say(f"Re-checked {', '.join(checked) or 'nothing'}.")
        return _show(workspace, arguments, checked=checked)


def _show(workspace: Workspace, arguments: argparse.Namespace, **more: object) -> int:
    from workbench.ledger.sentences import describe_signature
    from workbench.wording import some_clauses
    from workbench.workspace.signoff.next_step import next_step
    from workbench.workspace.signoff.obligations import summarise

    summary = summarise(workspace)
    obligations = summary.obligations.values()
    if arguments.json:
        print_json(status_json(summary) | more)
    else:
        print_table((each.name, each.label, some_clauses(each.reasons) or each.summary) for each in obligations)
        lines = [summary.proof] * bool(summary.proof)
        lines += [f"Doubt: {doubt}" for doubt in summary.doubts]
        lines += [f"Relaxed: {relaxation}" for relaxation in summary.relaxations]
        lines += [f"Expired: {description}" for description in summary.expired]
        lines += [f"Team: {summary.release}"] * bool(summary.release)
        lines += map(describe_signature, summary.signatures)
        if summary.blockers:
            lines.append(f"Not ready for sign-off: {some_clauses(summary.blockers)}.")
        elif not summary.signed_off:
            lines.append("Ready for sign-off.")
        if step := next_step(summary):
            command = f"workbench {step.command} {shlex.quote(str(arguments.study))} {step.arguments}".rstrip()
            lines.append(f"Next: {step.sentence}.\n  {command}")
        lines += [f"Audit hash: {summary.head}"] * bool(summary.records)
        say("\n".join(lines))
    if getattr(arguments, "require_sign_off", False):
        return exits.PASSED if summary.signed_off else exits.FAILED
    states = {each.state for each in obligations if each.blocking}
    return exits.FAILED if "violated" in states else exits.UNFINISHED if states - {"satisfied"} else exits.PASSED
