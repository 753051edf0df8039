"""`workbench lint`: constraints that do no work or cannot be met, and unused names."""

from __future__ import annotations

import argparse
from dataclasses import asdict

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_study, add_time_limit
from workbench.cli.output import print_json, print_table, say


def register(commands: Commands) -> None:
    parser = add_command(commands, "lint", "Find needless or impossible constraints, and unused names.", _lint)
    add_study(parser)
    add_time_limit(parser, 60)
    add_json(parser)


def _lint(arguments: argparse.Namespace) -> int:
    from workbench.quality.lint import lint
    from workbench.study.doubts import doubts_of
    from workbench.study.reader import load

    study = load(arguments.study)
    report, doubts = lint(study, arguments.time_limit), [doubt.text for doubt in doubts_of(study)]
    if arguments.json:
        remarks = [asdict(remark) for remark in report.remarks]
        print_json({"remarks": remarks, "complete": report.complete, "doubts": doubts})
    else:
        print_table(((remark.kind, remark.name, remark.message) for remark in report.remarks), indent=0)
        for doubt in doubts:
            say(f"Doubt: {doubt}")
        if not report.complete:
            say("Some questions stayed undecided, so there may be more to find.")
        elif not (report.remarks or doubts):
            say("Nothing to remark on.")
    return exits.FAILED if report.remarks else exits.PASSED if report.complete else exits.UNFINISHED
