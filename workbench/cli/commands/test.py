"""`workbench test`: run a study's examples, and report what they leave untested."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_study
from workbench.cli.destinations import add_output
from workbench.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from workbench.quality.testing import TestReport


def register(commands: Commands) -> None:
    parser = add_command(commands, "test", "Run a study's examples, and report what they leave untested.", _test)
    add_study(parser)
    add_output(parser, "--junit", metavar="FILE", help="also write the results as JUnit XML")
    parser.add_argument(
        "--strict", action="store_true", help="fail on a missing poison example or an uncaught mutation"
    )
    add_json(parser)


def _test(arguments: argparse.Namespace) -> int:
    from workbench.overwriting import write_output
    from workbench.quality.junit import to_junit
    from workbench.quality.testing import test_study
    from workbench.study.reader import load
    from workbench.workspace.simulators import tool_runner_for

    study = load(arguments.study)
    report = tool_runner_for(study).settle(lambda measured: test_study(study, measured))
    passed = report.passed and not (arguments.strict and (report.without_poison or report.survivors))
    if arguments.junit:
        write_output(arguments.junit, to_junit(Path(arguments.study).stem, report, arguments.strict))
    if arguments.json:
        print_json(
            {
                "passed": passed,
                "examples": {
                    r.example.name: {"passed": r.passed, "status": r.status, "message": r.message}
                    for r in report.results
                },
                "without_poison": report.without_poison,
                "mutations": report.mutations,
                "uncaught": [{"constraint": m.constraint, "mutation": m.description} for m in report.survivors],
            }
        )
    else:
        _tell(report)
    return exits.PASSED if passed else exits.FAILED


def _tell(report: TestReport) -> None:
    if not report.results:
        say("The study has no examples, so nothing was tested. Add some in Author mode's Tests tab.")
    else:
        wrong = [result for result in report.results if not result.passed]
        say(f"{len(report.results) - len(wrong)} of {len(report.results)} examples hold.")
        print_table((r.example.name, f"should {r.example.expect}, but {r.message}") for r in wrong)
    if report.without_poison:
        say(f"No poison example: {', '.join(report.without_poison)}.")
    say(f"The examples catch {report.mutations - len(report.survivors)} of {report.mutations} mutations.")
    print_table((m.constraint, f"not caught: {m.description}") for m in report.survivors if report.results)
