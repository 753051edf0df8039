"""`workbench import` and `workbench export`: foreign files in, and the constraint table out."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import exits, workbooks
from workbench.cli.arguments import Commands, add_command, add_json, add_study, assignments
from workbench.cli.destinations import add_output
from workbench.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from workbench.importers.opencaaf import GivenInput, Harness
    from workbench.importers.sources import ForeignFile, ImportChoices


def register(commands: Commands) -> None:
    parser = add_command(commands, "import", "Import a CSV, xlsx, ReqIF or OpenCAAF file.", _import)
    parser.add_argument("file", type=Path, metavar="FILE")
    target = parser.add_mutually_exclusive_group(required=True)
    add_output(target, "-o", "--output", may_replace=["study"], metavar="STUDY", help="the new study to write")
    into = "the study to add to, update, or check designs with"
    add_output(target, "--into", may_replace=["study", "include"], metavar="STUDY", help=into)
    parser.add_argument("--force", action="store_true", help="replace the output if it exists")
    contents = ("requirements", "table", "catalogue", "designs", "model")
    parser.add_argument("--as", dest="content", choices=contents, default=contents[0], help="what the file holds")
    parser.add_argument("--sheet", default="", help="the workbook's sheet to read")
    parser.add_argument("--encoding", default="", metavar="NAME", help="of a file that is not Unicode, such as gbk")
    parser.add_argument("--name", default="", help="the name of the table or catalogue")
    parser.add_argument("--decimal", choices=("point", "comma"), default="", help="the decimal mark, to settle 1,500")
    for flag, form, text in (
        ("--column", "ROLE=HEADING", "say which column plays a role, as in Max='Upper spec'"),
        ("--set", "NAME=VALUE", "OpenCAAF: a parameter's value"),
        ("--range", "RANGE", "the cells to read, as B3:D20. OpenCAAF: a name's range, as NAME=LOW..HIGH"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar=form, help=text)
    workbooks.add_flags(parser)
    add_json(parser)

    parser = add_command(commands, "export", "Write the constraint table as CSV or xlsx.", _export)
    add_study(parser)
    add_output(parser, "-o", "--output", required=True, metavar="FILE", help="ending in .csv or .xlsx")


def _import(arguments: argparse.Namespace) -> int:
    if arguments.output and arguments.output.exists() and not arguments.force:
        raise exits.UsageError(f"{arguments.output} exists. Add to it with --into, or replace it with --force.")
    if arguments.content == "model":
        return workbooks.import_model(arguments)
    if workbooks.has_flags(arguments):
        raise exits.UsageError("Flags that name a workbook's cells need --as model.")
    from workbench.importers.sources import ImportChoices, open_foreign

    file = open_foreign(arguments.file, arguments.encoding)
    if not file.harness and len(arguments.range) > 1:
        raise exits.UsageError("Give one range of cells, such as B3:D20.")
    given = _given(arguments, file.harness) if file.harness else {}
    choices = ImportChoices(
        arguments.content,
        arguments.sheet,
        arguments.decimal,
        arguments.name,
        assignments(arguments.column),
        given=given,
        range="" if file.harness else "".join(arguments.range),
    )
    return (_check_designs if choices.content == "designs" else _write_study)(arguments, file, choices)


def _write_study(arguments: argparse.Namespace, file: ForeignFile, choices: ImportChoices) -> int:
    from workbench.study.doubts import doubts_of
    from workbench.study.reader import read_draft
    from workbench.workspace.importing import import_into

    path = arguments.into or arguments.output
    imported, text = import_into(path, file, choices, new=not arguments.into)
    study, found = read_draft(text, path)
    faults, doubts = [str(fault) for fault in found], [doubt.text for doubt in doubts_of(study)]
    if arguments.json:
        added = {section: list(entries) for section, entries in imported.sections.items()}
        remarks = {"skipped": imported.skipped, "notes": imported.notes, "faults": faults, "doubts": doubts}
        print_json({"added": added, **remarks, "assumed_encoding": file.assumed_encoding})
        return exits.PASSED
    say(f"Imported {imported.summary} into {path}.")
    guessed = [name for name, entry in imported.sections.get("variables", {}).items() if entry.get("review")]
    _list("Skipped", imported.skipped)
    _list("To confirm", (*imported.notes, *([f"The guessed ranges of {', '.join(guessed)}."] if guessed else [])))
    _list("Doubts", tuple(doubts))
    _list("It gives no verdict until these are mended in Author mode", tuple(faults))
    return exits.PASSED


def _check_designs(arguments: argparse.Namespace, file: ForeignFile, choices: ImportChoices) -> int:
    from workbench.importers.quantity_sheets.data import describe_candidate
    from workbench.importers.sources import check_designs
    from workbench.study.reader import load

    if not arguments.into:
        raise exits.UsageError("Name the study to check the designs against with --into. It is not changed.")
    checked = check_designs(file, choices, load(arguments.into))
    passing = sum(candidate.assessment.passed for candidate in checked.rows)
    if arguments.json:
        designs = [
            {
                "row": each.row,
                "label": each.label,
                "passed": each.assessment.passed,
                "out_of_range": each.assessment.out_of_range,
                "constraints": {name: {"status": f.status} for name, f in each.assessment.findings.items()},
            }
            for each in checked.rows
        ]
        print_json({"designs": designs, "skipped": checked.skipped, "notes": checked.notes})
    else:
        rows = (
            (f"row {c.row}", c.label, "pass" if c.assessment.passed else "fail", describe_candidate(c))
            for c in checked.rows
        )
        print_table(rows, indent=0)
        say(f"\n{passing} of {len(checked.rows)} designs pass.")
        _list("Skipped", checked.skipped)
        _list("To confirm", checked.notes)
    return exits.PASSED if passing == len(checked.rows) else exits.FAILED


def _given(arguments: argparse.Namespace, harness: Harness) -> dict[str, GivenInput]:
    """The values and ranges on the command line. At a terminal, those that are missing are asked for."""
    from workbench.importers.opencaaf import GivenInput

    values, ranges = assignments(arguments.set), assignments(arguments.range)
    missing = [name for name in harness.names if name not in values and name not in ranges]
    if missing and not (sys.stdin and sys.stdin.isatty()):
        flags = " ".join(f"--range {n}=LOW..HIGH" if n in harness.targets else f"--set {n}=VALUE" for n in missing)
        raise exits.UsageError(f"{harness.file} holds no values or ranges. Give them like this:\n  {flags}")
    for name in missing:
        print(f"{name} (a value, or a range as LOW..HIGH): ", end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline().strip()
        (ranges if ".." in answer else values)[name] = answer
    return {
        name: GivenInput(values.get(name, ""), *ranges.get(name, "").partition("..")[::2]) for name in values | ranges
    }


def _list(title: str, lines: tuple[str, ...]) -> None:
    if lines:
        say(f"{title}:")
        print_table((line,) for line in lines)


def _export(arguments: argparse.Namespace) -> int:
    from workbench.importers.requirement_sheets.export import export_constraints
    from workbench.study.reader import load

    say(f"Wrote {export_constraints(load(arguments.study), arguments.output)} requirements to {arguments.output}.")
    return exits.PASSED
