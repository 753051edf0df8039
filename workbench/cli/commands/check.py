"""`workbench check`: one design against every constraint."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import (
    Commands,
    add_command,
    add_json,
    add_set,
    add_study,
    add_values,
    add_with_decisions,
    assignments,
    load_study,
)
from workbench.cli.output import print_json, print_table, say
from workbench.wording import listed

if TYPE_CHECKING:
    from workbench.reports.check import CheckResult
    from workbench.study.findings import ConstraintFinding
    from workbench.study.model import Study


def register(commands: Commands) -> None:
    parser = add_command(commands, "check", "Check one design against every constraint.", _check)
    add_study(parser)
    add_set(parser, "give a variable's value, or replace a parameter's")
    parser.add_argument("--trace", action="store_true", help="show the values behind each constraint that is not met")
    add_values(parser)
    add_with_decisions(parser)
    add_json(parser)


def _check(arguments: argparse.Namespace) -> int:
    from workbench.cli.values import print_doubts, print_values
    from workbench.reports.check import check, check_json

    checked = check(load_study(arguments, apply_set=False), assignments(arguments.set))
    if arguments.json:
        print_json(check_json(checked))
    else:
        _tell(checked, arguments.trace)
        print_doubts(checked.study, checked.design, checked.typed)
        print_values(checked.study, checked.numbers, arguments.values, checked.measured)
    return exits.PASSED if checked.assessment.passed else exits.FAILED


def _tell(checked: CheckResult, traced: bool) -> None:
    from workbench.loop.wording import describe_range
    from workbench.study.assertions import trace

    study, design, assessment, known = checked.study, checked.design, checked.assessment, checked.measured
    print_table(((f.status, name, _detail(study, f)) for name, f in assessment.findings.items()), indent=0)
    for name in assessment.unmet if traced else ():
        say(f"\n{name}: {study.constraints[name].assertion}")
        lines = trace(study, design, name, assessment.findings[name].scenario, known)
        print_table((line.name, line.shown, line.formula) for line in lines)
    say()
    for name in filter(design.__contains__, assessment.out_of_range):
        say(f"{name} is out of range: it must be {describe_range(study.variables[name])}.")
    if missing := [name for name in study.variables if name not in design and not study.variables[name].case]:
        say(f"No value was given for {listed(missing)}: add --set '{missing[0]}=VALUE'.")
    unmet = f": it does not meet {listed(assessment.unmet)}" if assessment.unmet else ""
    say("The design passes." if assessment.passed else f"The design fails{unmet}.")


def _detail(study: Study, finding: ConstraintFinding) -> str:
    from workbench.study.model import NOMINAL

    parts = [finding.message]
    if sides := finding.sides:
        parts += [f"gives {sides.words(' and must be')}", f"margin {sides.margin_words}"]
    if study.constraints[finding.constraint].stack == "rss":
        parts.append("by RSS")
    if finding.scenario.case != NOMINAL and finding.scenario.case not in finding.message:
        parts.append(f"in the case {finding.scenario.case}")
    if not finding.blocking:
        parts.append("waived" if study.constraints[finding.constraint].waived else "advisory")
    return "; ".join(filter(None, parts))
