"""`workbench bundle`: making and verifying a review bundle."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_study, add_time_limit, open_workspace
from workbench.cli.destinations import add_output
from workbench.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from workbench.workspace.bundles.checks import BundleCheck

_WORDS = {"pass": "ok", "warn": "note", "fail": "FAILED"}


def register(commands: Commands) -> None:
    parser = add_command(commands, "bundle", "Make or verify a review bundle.", None)
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    create = add_command(actions, "create", "Put a study, its audit file and certificates in one file.", _create)
    add_study(create)
    add_output(create, "-o", "--output", metavar="FILE", required=True, help="NAME.wbreview")
    create.add_argument("--with-team", action="store_true", help="add the team file, and this study's approvals")
    create.add_argument("--with-simulators", action="store_true", help="add the simulators' own files")
    verify = add_command(actions, "verify", "Check a bundle's files, chain of records and certificates.", _verify)
    verify.add_argument("file", metavar="FILE", type=Path, help="NAME.wbreview")
    verify.add_argument("--head", metavar="HASH", help="an audit hash that came by another way, such as in a report")
    add_json(verify)
    for action in (create, verify):
        add_time_limit(action, 60)


def _create(arguments: argparse.Namespace) -> int:
    from workbench.workspace.bundles.file import require_suffix, write_bundle
    from workbench.workspace.bundles.making import make_bundle
    from workbench.workspace.bundles.opening import verify_bundle

    require_suffix(arguments.output)
    with open_workspace(arguments.study, read_only=True) as workspace:
        bundle = make_bundle(
            workspace, arguments.time_limit, team=arguments.with_team, simulators=arguments.with_simulators
        )
    write_bundle(bundle, arguments.output)
    review = verify_bundle(bundle, arguments.output.name)
    say(f"Wrote {arguments.output}.")
    _show(review.checks, bundle.manifest.head)
    return exits.PASSED if review.sound else exits.FAILED


def _verify(arguments: argparse.Namespace) -> int:
    from workbench.workspace.bundles.checks import check_head
    from workbench.workspace.bundles.file import read_bundle
    from workbench.workspace.bundles.opening import verify_bundle

    review = verify_bundle(read_bundle(arguments.file), arguments.file.name, arguments.time_limit)
    checks, head = review.checks, review.recording.head if review.recording.stops else None
    if arguments.head is not None and head:
        checks += (check_head(review.recording.records, arguments.head),)
    verified = all(check.result != "fail" for check in checks)
    unfinished = verified and any(check.unfinished for check in checks)
    if arguments.json:
        found = [{"subject": check.subject, "result": check.result, "detail": check.detail} for check in checks]
        print_json({"verified": verified and not unfinished, "head": head, "checks": found})
    else:
        outcome = "was not fully checked" if unfinished else "verifies" if verified else "does not verify"
        say(f"{arguments.file} {outcome}.")
        _show(checks, head)
    return exits.UNFINISHED if unfinished else exits.PASSED if verified else exits.FAILED


def _show(checks: Sequence[BundleCheck], head: str | None) -> None:
    print_table((_WORDS[check.result], check.subject, check.detail) for check in checks)
    if head:
        say(f"Head: {head}")
