"""`workbench report`: a study's verdict, with all that supports it, as a web page or a PDF."""

from __future__ import annotations

import argparse
from pathlib import Path

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_time_limit, open_workspace
from workbench.cli.destinations import add_output
from workbench.cli.output import say


def register(commands: Commands) -> None:
    parser = add_command(commands, "report", "Write a design report, or a deadlock report for a paradox.", _report)
    parser.add_argument("study", metavar="STUDY", type=Path, help="a study, a review bundle or an audit file")
    add_output(
        parser, "-o", "--output", metavar="FILE", required=True, help="a .html or .pdf file, or .xlsx for the results"
    )
    add_time_limit(parser, 60)


def _report(arguments: argparse.Namespace) -> int:
    from workbench.reports.report import require_format, write_report
    from workbench.reports.subject import of_review, of_workspace
    from workbench.workspace.bundles.opening import is_recording, open_sound_review

    require_format(arguments.output)
    if is_recording(arguments.study):
        subject = of_review(open_sound_review(arguments.study), arguments.time_limit)
    else:
        with open_workspace(arguments.study, read_only=True) as workspace:
            subject = of_workspace(workspace, arguments.time_limit)

    from workbench.gui.printing.renderer import without_window

    write_report(subject, arguments.output, without_window())
    verdict = subject.analysis.verdict
    say(f"Wrote the {'deadlock' if verdict == 'paradox' else 'design'} report {arguments.output}. Verdict: {verdict}.")
    return exits.PASSED
