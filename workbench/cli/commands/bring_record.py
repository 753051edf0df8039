"""`workbench bring-record`: a renamed, moved or copied study gets its decisions back."""

from __future__ import annotations

import argparse
from pathlib import Path

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_study
from workbench.cli.output import say


def register(commands: Commands) -> None:
    parser = add_command(commands, "bring-record", "Give a renamed or copied study its audit file.", _bring)
    add_study(parser)
    text = "the audit file, or the study that has it (default: the one that this study left behind)"
    parser.add_argument("--from", dest="record", metavar="FILE", type=Path, help=text)


def _bring(arguments: argparse.Namespace) -> int:
    from workbench.ledger.audit_file.audit import audit_path
    from workbench.locations import STUDY_SUFFIXES
    from workbench.study.reader import load
    from workbench.workspace.history.renaming import bring_along, left_behind

    study, record = load(arguments.study), arguments.record
    if record is None:
        if (found := left_behind(arguments.study, study)) is None:
            raise exits.UsageError(f"No record that {arguments.study} left behind was found. Name one with --from.")
        record = found.path
    elif record.suffix.lower() in STUDY_SUFFIXES:
        record = audit_path(record)
    say(bring_along(record, arguments.study))
    return exits.PASSED
