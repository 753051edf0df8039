"""`workbench window`: a range for each variable, within which every combination is proved feasible."""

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
from workbench.cli.output import print_json, print_table, say


def register(commands: Commands) -> None:
    parser = add_command(commands, "window", "Find the largest box of ranges in which every design passes.", _window)
    add_study(parser)
    add_set(parser)
    add_time_limit(parser, 60)
    add_with_decisions(parser)
    add_json(parser)


def _window(arguments: argparse.Namespace) -> int:
    from workbench.cli.progress import watching
    from workbench.solver.operating_window.largest import describe_span, operating_window

    study = load_study(arguments)
    with watching() as watch:
        window = operating_window(study, arguments.time_limit, watch)
    spans = [(study.variables[name], span) for name, span in window.ranges.items()]
    if arguments.json:
        ends = {v.name: [v.labels[int(end)] if v.labels else end for end in span] for v, span in spans}
        found = window.verdict == "feasible"
        print_json({"verdict": window.verdict, "window": ends if found else None, "finished": window.finished})
    elif window.verdict == "feasible":
        extremes = ", in every case and at every tolerance" if study.cases or study.tolerances else ""
        say(f"Every combination of these values is proved feasible{extremes}.")
        print_table((variable.name, describe_span(variable, span)) for variable, span in spans)
        if not window.finished:
            say("The search was cut short. A longer --time-limit may find a larger window.")
    elif window.verdict == "paradox":
        say("No design exists, so there is no window. `workbench solve` names the conflict.")
    else:
        say("Undecided: no design was found, so there is no window to grow. `workbench solve` says why.")
    return exits.OF_VERDICT[window.verdict]
