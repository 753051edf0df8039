"""`workbench write-back`: a design, written into a copy of the workbook that its study was derived from."""

from __future__ import annotations

import argparse

from workbench.cli import exits
from workbench.cli.arguments import (
    Commands,
    add_command,
    add_json,
    add_set,
    add_study,
    add_time_limit,
    add_with_decisions,
    load_study,
)
from workbench.cli.destinations import add_output
from workbench.cli.output import print_json, print_table, say


def register(commands: Commands) -> None:
    parser = add_command(commands, "write-back", "Find a design, and write it into a copy of the workbook.", _write)
    add_study(parser)
    add_output(
        parser, "-o", "--output", may_replace=["workbook"], required=True, metavar="COPY", help="the copy to write"
    )
    parser.add_argument("--force", action="store_true", help="replace the copy if it exists")
    add_set(parser)
    add_time_limit(parser, 30)
    add_with_decisions(parser)
    add_json(parser)


def _write(arguments: argparse.Namespace) -> int:
    from workbench.cli.progress import watching
    from workbench.importers.sheet_files.number_formats import shown_text
    from workbench.importers.workbooks.api import cell_values, still_failing, workbook_of
    from workbench.importers.workbooks.write_back import write_copy
    from workbench.reports.solution import solve

    study = load_study(arguments)
    if (origin := workbook_of(study)) is None:
        raise exits.UsageError(f"{arguments.study} was not derived from a workbook.")
    if origin.state != "same":
        cause = "is not there" if origin.state == "missing" else "has changed, so its cells may have moved"
        raise exits.UsageError(f"{origin.path} {cause}. Update the study: import BOOK --as model --into STUDY.")
    if arguments.output.exists() and not arguments.force:
        raise exits.UsageError(f"{arguments.output} exists. Replace it with --force.")
    with watching() as watch:
        answer = solve(study, arguments.time_limit, watch, verdict_only=not study.objective, proof=None).answer
    values = cell_values(study, answer.design) if answer.verdict == "feasible" and answer.design is not None else {}
    changed = {cell: values[cell] for cell in write_copy(origin.path, values, arguments.output)} if values else {}
    caveat = still_failing(study) if values else ""
    if arguments.json:
        cells = {str(cell): value for cell, value in changed.items()}
        print_json({"verdict": answer.verdict, "cells": cells, **({"warning": caveat} if caveat else {})})
    elif values:
        say(f"Wrote {arguments.output}, which differs from the workbook in {len(changed)} cells.")
        print_table((str(cell), shown_text(value, None)) for cell, value in changed.items())
        if caveat:
            say(caveat)
    else:
        say(f"The verdict is {answer.verdict}, so there is no design to write. See why with solve.")
    return exits.OF_VERDICT[answer.verdict]
