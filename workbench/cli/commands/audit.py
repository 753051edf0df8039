"""`workbench audit`: checking, reading and merging an audit file."""

from __future__ import annotations

import argparse
from pathlib import Path

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json
from workbench.cli.output import print_json, print_table, say


def register(commands: Commands) -> None:
    parser = add_command(commands, "audit", "Verify, read or merge an audit file.", None)
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    verify = add_command(actions, "verify", "Check that no record was edited, removed or reordered.", _verify)
    show = add_command(actions, "show", "List the recorded steps and decisions, one sentence each.", _show)
    merge = add_command(actions, "merge", "Join the two sides of a git conflict, keeping every record.", _merge)
    for action in (verify, show, merge):
        action.add_argument("file", metavar="FILE", type=Path, help="NAME.audit.jsonl")
    verify.add_argument("--head", metavar="HASH", help="an audit hash kept elsewhere, which reveals a cut tail")
    verify.add_argument("--key", metavar="PUBLIC", action="append", help="accept only records signed by such a key")
    merge.add_argument("--with", dest="other", metavar="OTHER", type=Path, help="another copy to bring into FILE")
    add_json(verify)
    add_json(merge)


def _refuse_a_study(path: Path) -> None:
    """Most commands take the study, and that slip must not read as tampering."""
    if path.suffix.lower() in (".yaml", ".yml"):
        raise exits.UsageError(f"{path} is a study. Its audit file is {path.with_suffix('.audit.jsonl')}.")


def _verify(arguments: argparse.Namespace) -> int:
    from workbench.ledger.audit_file.audit import verify
    from workbench.ledger.signing.keys import parse_key

    _refuse_a_study(arguments.file)
    result = verify(arguments.file, arguments.head, arguments.key and [parse_key(key) for key in arguments.key])
    if arguments.json:
        fault = result.fault and {"line": result.fault.line, "kind": result.fault.kind, "cause": result.fault.cause}
        print_json({"intact": result.intact, "records": result.records, "head": result.head, "fault": fault})
    else:
        say(result.summary)
    return exits.PASSED if result.intact else exits.FAILED


def _show(arguments: argparse.Namespace) -> int:
    from workbench.ledger.times import show_time
    from workbench.workspace.history.replay import Replay

    _refuse_a_study(arguments.file)
    frames = Replay(arguments.file).frames
    print_table(((str(frame.record), show_time(frame.at), frame.sentence) for frame in frames), indent=0)
    return exits.PASSED


def _merge(arguments: argparse.Namespace) -> int:
    from workbench.workspace.history.merging import merge

    for path in filter(None, (arguments.file, arguments.other)):
        _refuse_a_study(path)
    merged = merge(arguments.file, arguments.other)
    if arguments.json:
        disputed = list(merged.disputed)
        print_json({"merged": merged.changed, "records": merged.records, "head": merged.head, "suspended": disputed})
        return exits.PASSED
    lines = [*merged.sentences, f"Audit hash: {merged.head}"]
    if merged.disputed:
        lines.append("Pick one with `workbench confirm STUDY NUMBER --reason TEXT`.")
    if merged.changed and not arguments.other:
        lines.append("Next: `git add` the file, and finish the merge.")
    say("\n".join(lines))
    return exits.PASSED
