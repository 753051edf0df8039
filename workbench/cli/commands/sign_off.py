"""`workbench attest` and `sign-off`: what a named person puts on the record."""

from __future__ import annotations

import argparse

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_study, open_workspace
from workbench.cli.output import print_design, say


def register(commands: Commands) -> None:
    attest = add_command(commands, "attest", "Vouch for a requirement that no formula can check.", _attest)
    add_study(attest)
    attest.add_argument("requirement", metavar="REQUIREMENT", help="an entry of the study's `unchecked` section")
    attest.add_argument("--statement", metavar="TEXT", required=True, help="how you know")
    attest.add_argument("--any-design", action="store_true", help="it holds whatever the variables' values")
    attest.add_argument("--not-met", action="store_true", help="record that it is not met")
    sign = add_command(commands, "sign-off", "Sign the design off, if its evidence allows.", _sign_off)
    add_study(sign)
    sign.add_argument("--statement", metavar="TEXT", default="", help="a remark for the record")
    for parser in (attest, sign):
        parser.add_argument("--by", metavar="NAME", help="who signs (default: you, as `workbench name` shows)")


def _attest(arguments: argparse.Namespace) -> int:
    from workbench.ledger.sentences import describe
    from workbench.workspace.signoff.obligations import attest

    with open_workspace(arguments.study) as workspace:
        record = attest(
            workspace,
            arguments.requirement,
            arguments.statement,
            arguments.by,
            met=not arguments.not_met,
            any_design=arguments.any_design,
        )
    say(f"{describe(record)}\nAudit hash: {record.hash}")
    return exits.PASSED


def _sign_off(arguments: argparse.Namespace) -> int:
    from workbench.ledger.sentences import describe
    from workbench.workspace.signoff.obligations import sign_off, summarise

    with open_workspace(arguments.study) as workspace:
        record = sign_off(workspace, arguments.statement, arguments.by)
        summary = summarise(workspace)
    say(describe(record) or "")
    print_design(summary.snapshot.study, summary.design)
    for line in (*[f"Team: {summary.release}"] * bool(summary.release), *summary.caveats):
        say(f"  {line}")
    say(f"Audit hash: {record.hash}\nKeep that hash elsewhere: `workbench audit verify --head` checks the file by it.")
    return exits.PASSED
