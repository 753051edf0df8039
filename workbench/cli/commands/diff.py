"""`workbench diff`: two versions of a library or study, compared by meaning."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from pathlib import Path

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_time_limit
from workbench.cli.output import print_json, print_table, say


def register(commands: Commands) -> None:
    parser = add_command(commands, "diff", "Compare two versions of a library or study by meaning.", _diff)
    parser.add_argument("old", type=Path, metavar="OLD", help="the earlier file")
    parser.add_argument("new", type=Path, metavar="NEW", help="the later file")
    add_time_limit(parser, 60)
    add_json(parser)


def _diff(arguments: argparse.Namespace) -> int:
    from workbench.quality.comparison import compare_files
    from workbench.study.parsing.documents import NOUNS

    comparison = compare_files(arguments.old, arguments.new, arguments.time_limit)
    if arguments.json:
        print_json(asdict(comparison))
    elif comparison.differences:
        if comparison.old_version or comparison.new_version:
            say(f"Version {comparison.old_version or 'none'} → {comparison.new_version or 'none'}")
        print_table(((d.kind, f"{NOUNS[d.section]} {d.name}", d.detail) for d in comparison.differences), indent=0)
    else:
        say("The two files state the same requirements.")
    return exits.PASSED
