"""`workbench sweep` and `workbench front`: the study at many values of one name, and the trade between two."""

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
    assignments,
    load_study,
)
from workbench.cli.output import print_json


def register(commands: Commands) -> None:
    parser = add_command(commands, "sweep", "Solve a study at many values of a parameter or a variable.", _sweep)
    add_study(parser)
    parser.add_argument(
        "--vary",
        metavar="NAME=LOW..HIGH",
        action="append",
        required=True,
        help="in the name's own unit; a name alone takes its own or its negotiable range",
    )
    _add_points(parser, 21)
    _add_goals(parser, ", in place of the study's objective")
    parser.add_argument(
        "--hold", metavar="VARIABLE=VALUE", action="append", help="a design to check at each point too; repeatable"
    )
    _add_shared(parser)

    parser = add_command(commands, "front", "Trace the trade curve between two quantities.", _front)
    add_study(parser)
    _add_goals(parser, "; name two in all")
    _add_points(parser, 15)
    _add_shared(parser)


def _add_shared(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--show", metavar="NAME", action="append", default=[], help="a column to print; repeatable")
    add_set(parser)
    add_json(parser)
    add_time_limit(parser, 60)
    add_with_decisions(parser)


def _sweep(arguments: argparse.Namespace) -> int:
    from workbench.cli.curve_text import print_sweep
    from workbench.cli.progress import watching
    from workbench.curves.parallel import ParallelSolver
    from workbench.curves.quantities import goal_named, own_goal, quantity_named
    from workbench.curves.spans import held_design, parse_stretch
    from workbench.curves.sweeps import sweep
    from workbench.reports.curves import sweep_json

    if arguments.vary[1:]:
        raise exits.UsageError("A sweep varies one name. Fix the others with --set.")
    if arguments.goals[1:]:
        raise exits.UsageError("A sweep minimises or maximises one quantity. For two, use 'workbench front'.")
    study, given = load_study(arguments), assignments(arguments.set)
    if (name := arguments.vary[0].partition("=")[0].strip()) in given:
        raise exits.UsageError(f"{name} is both set and varied. Leave out one of the two.")
    stretch = parse_stretch(study, arguments.vary[0])
    goal = goal_named(study, *arguments.goals[0]) if arguments.goals else own_goal(study)
    shown = [quantity_named(study, name) for name in arguments.show]
    held = arguments.hold and held_design(study, assignments(arguments.hold))
    with watching() as watch, ParallelSolver(arguments.time_limit, watch) as parallel:
        swept = sweep(study, stretch, goal, parallel, arguments.points, held)
    if arguments.json:
        print_json(sweep_json(study, swept, given))
    else:
        print_sweep(study, swept, shown, given)
    verdicts = {point.verdict for point in swept.points}
    if "undecided" in verdicts:
        return exits.UNFINISHED
    return exits.PASSED if "feasible" in verdicts or swept.onsets else exits.FAILED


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


def _add_points(parser: argparse.ArgumentParser, default: int) -> None:
    parser.add_argument("--points", metavar="N", type=int, default=default, help=f"how many (default {default})")


def _add_goals(parser: argparse.ArgumentParser, summary: str) -> None:
    """`goals` holds each name with its sense, in the order given."""
    for sense in ("minimise", "maximise"):
        parser.add_argument(
            f"--{sense}",
            f"--{sense[:-2]}ze",
            metavar="NAME",
            dest="goals",
            action="append",
            default=[],
            type=lambda name, sense=sense: (name, sense),  # type: ignore[misc]
            help=f"a quantity to {sense}{summary}",
        )
