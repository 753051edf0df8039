"""`workbench relax`: a person's decision to change a requirement."""

from __future__ import annotations

import argparse

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_reason, add_study, open_workspace
from workbench.cli.output import print_json, say, warn

_VERDICTS = {
    "feasible": "A design now exists: 'workbench run' converges on one.",
    "paradox": "A paradox remains.",
    "undecided": "Whether a design now exists is undecided.",
}


def register(commands: Commands) -> None:
    parser = add_command(commands, "relax", "Relax requirements, and record who decided and why.", _relax)
    add_study(parser)
    parser.add_argument("changes", metavar="NAME=VALUE", nargs="+", help="a new value, or CONSTRAINT:waive")
    add_reason(parser)
    parser.add_argument("--partial", action="store_true", help="apply it even if a paradox remains")
    parser.add_argument("--expires", metavar="DATE", type=_expiry, help="when it lapses: 2030-01-31, or 30d")
    add_json(parser)


def _relax(arguments: argparse.Namespace) -> int:
    from workbench.cli.progress import watching
    from workbench.study.changes import parse_changes
    from workbench.wording import PROOF_NOTES
    from workbench.workspace.errors import AwaitingApproval, ParadoxRemains

    with open_workspace(arguments.study) as workspace, watching() as watch:
        changes = [c for text in arguments.changes for c in parse_changes(workspace.snapshot.study, text, bare=False)]
        try:
            snapshot = workspace.relax(
                changes,
                reason=arguments.reason,
                by=arguments.by,
                partial=arguments.partial,
                expires=arguments.expires or "",
                watch=watch,
            )
        except ParadoxRemains as refusal:
            warn(f"{refusal} Add --partial to apply it anyway.")
            if arguments.json:
                print_json({"applied": False, "verdict": "paradox", "certified": refusal.certified})
            return exits.FAILED
        except AwaitingApproval as waiting:
            if arguments.json:
                print_json({"applied": False, "waiting": str(waiting)})
            raise
        decision, head = snapshot.decisions[-1], workspace.records()[-1].hash
    proof = {"certified": decision.certified} if decision.verdict == "paradox" else {}
    if arguments.json:
        print_json({"applied": True, "verdict": decision.verdict, **proof, "decision": decision.number, "head": head})
    else:
        verdict = _VERDICTS[decision.verdict] + (f" {PROOF_NOTES[decision.certified]}" if proof else "")
        say(f"Decision {decision.number}: {decision.sentence}\n{verdict}\nAudit hash: {head}")
    return exits.PASSED


def _expiry(text: str) -> str:
    from workbench.ledger.times import parse_expiry, stamp

    try:
        return stamp(parse_expiry(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
