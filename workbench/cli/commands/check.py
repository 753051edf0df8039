"""`workbench check`: one design against every constraint."""

from __future__ import annotations

import argparse
from functools import partial
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import (
    Commands,
    add_command,
    add_json,
    add_set,
    add_study,
    add_with_decisions,
    assignments,
    load_study,
)
from workbench.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path

    from workbench.formulas.quantity import Quantity
    from workbench.study.assertions import Measured
    from workbench.study.findings import Assessment, Finding
    from workbench.study.model import Study


def register(commands: Commands) -> None:
    parser = add_command(commands, "check", "Check one design against every constraint.", _check)
    add_study(parser)
    add_set(parser, "give a variable's value, or replace a parameter's")
    parser.add_argument("--trace", action="store_true", help="show the values behind each constraint that is not met")
    add_with_decisions(parser)
    add_json(parser)


def _check(arguments: argparse.Namespace) -> int:
    from workbench.cli.values import print_doubts, print_values, values_json
    from workbench.study.values import one_by_one, parse_setting, plain_design, with_values

    study, values = load_study(arguments, apply_set=False), assignments(arguments.set)
    values = one_by_one(study, values)
    if others := {name: text for name, text in values.items() if name not in study.variables}:
        study = with_values(study, others)
    design = {name: parse_setting(study, name, text) for name, text in values.items() if name in study.variables}
    assessment, known = _assess(study, design, arguments.study)
    if arguments.json:
        print_json(
            {
                "passed": assessment.passed,
                "design": plain_design(study, {name: value.to(study.unit_of(name)) for name, value in design.items()}),
                "constraints": {name: _finding_json(finding) for name, finding in assessment.findings.items()},
                "out_of_range": assessment.out_of_range,
                **values_json(study, design, known),
            }
        )
    else:
        _tell(study, design, assessment, arguments.trace, known)
        print_doubts(study, design)
        print_values(study, design)
    return exits.PASSED if assessment.passed else exits.FAILED


def _assess(study: Study, design: Mapping[str, Quantity], path: Path) -> tuple[Assessment, Measured | None]:
    """The assessment, and the simulators' results behind it."""
    from workbench.study.assertions import assess

    if not study.simulators:
        return assess(study, design), None
    from workbench.ledger import audit
    from workbench.study.ordering import assess_in_order
    from workbench.workspace.simulators import attestations, bench_for

    bench, numbers = bench_for(study), {name: value.to(study.unit_of(name)) for name, value in design.items()}
    attested = partial(attestations(study, lambda: audit.read(audit.audit_path(path)).records), numbers)
    return bench.settle(lambda measured: assess_in_order(study, design, None, measured, attested)), bench.known


def _finding_json(finding: Finding) -> dict[str, object]:
    from workbench.study.limits import MIRRORED

    entry: dict[str, object] = {"status": finding.status, "blocking": finding.blocking, "case": finding.scenario.case}
    if sides := finding.sides:
        written = (sides.right, MIRRORED[sides.relation], sides.left)
        entry |= zip(
            ("left", "relation", "right"),
            written if sides.mirrored else (sides.left, sides.relation, sides.right),
            strict=True,
        )
        entry |= {"value": sides.left, "limit": sides.right, "margin": sides.margin, "unit": sides.unit.text}
    return entry | {"message": finding.message} if finding.message else entry


def _tell(
    study: Study, design: Mapping[str, Quantity], assessment: Assessment, traced: bool, known: Measured | None
) -> None:
    from workbench.loop.wording import describe_range, listed
    from workbench.study.assertions import trace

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


def _detail(study: Study, finding: Finding) -> str:
    from workbench.formulas.decimals import show
    from workbench.loop.wording import describe_sides
    from workbench.study.model import NOMINAL

    parts = [finding.message]
    if sides := finding.sides:
        parts += [f"gives {describe_sides(sides)}", f"margin {show(sides.margin, sides.unit.difference)}"]
    if study.constraints[finding.constraint].stack == "rss":
        parts.append("by RSS")
    if finding.scenario.case != NOMINAL and finding.scenario.case not in finding.message:
        parts.append(f"in the case {finding.scenario.case}")
    if not finding.blocking:
        parts.append("waived" if study.constraints[finding.constraint].waived else "advisory")
    return "; ".join(filter(None, parts))
