"""`workbench front`: the trade curve between two quantities."""

from __future__ import annotations

import argparse

from workbench.cli import exits
from workbench.cli.arguments import (
    Commands,
    add_command,
    add_goals,
    add_json,
    add_points,
    add_set,
    add_study,
    add_time_limit,
    add_with_decisions,
    assignments,
    load_study,
)
from workbench.cli.output import print_json


def register(commands: Commands) -> None:
    parser = add_command(commands, "front", "Trace the trade curve between two quantities.", _front)
    add_study(parser)
    add_goals(parser, "; name two in all")
    add_points(parser, 15)
    parser.add_argument("--show", metavar="NAME", action="append", default=[], help="a column to print; repeatable")
    add_set(parser)
    add_json(parser)
    add_time_limit(parser, 60)
    add_with_decisions(parser)


def _front(arguments: argparse.Namespace) -> int:
    from workbench.cli.curve_text import print_front
    from workbench.cli.progress import watching
    from workbench.curves.fronts import front
    from workbench.curves.parallel import ParallelSolver
    from workbench.curves.quantities import goal_named, quantity_named
    from workbench.reports.curves import front_json

    if len(arguments.goals) != 2:
        raise exits.UsageError("Name two quantities, as in --minimise mass --maximise range. Both may have one sense.")
    study, given = load_study(arguments), assignments(arguments.set)
    first, second = (goal_named(study, name, sense) for name, sense in arguments.goals)
    shown = [quantity_named(study, name) for name in arguments.show]
    with watching() as watch, ParallelSolver(arguments.time_limit, watch) as parallel:
        curve = front(study, (first, second), parallel, arguments.points)
    if arguments.json:
        print_json(front_json(study, curve, given))
    else:
        print_front(study, curve, shown, given)
    if curve.verdict == "paradox":
        return exits.FAILED
    return exits.PASSED if curve.points and not curve.undecided else exits.UNFINISHED
