"""`workbench solve`: the verdict, and what follows from it."""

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
    add_values,
    add_with_decisions,
    assignments,
)
from workbench.cli.destinations import add_output
from workbench.cli.output import print_json, say, warn


def register(commands: Commands) -> None:
    parser = add_command(commands, "solve", "Find a design, or prove that none exists and list the ways out.", _solve)
    add_study(parser)
    add_set(parser)
    add_json(parser)
    parser.add_argument("--verdict-only", action="store_true", help="skip conflicts, options, ranges and the objective")
    parser.add_argument(
        "--most-room", action="store_true", help="find the design with most room, whatever the objective"
    )
    add_values(parser)
    add_time_limit(parser, 30)
    add_output(parser, "--proof", metavar="FILE", help="in a paradox, write a certificate for check-proof")
    add_with_decisions(parser)


def _unread(as_json: bool) -> int:
    reason = "The time ran out while the study was being read."
    if as_json:
        attempt = {"cause": "time", "reason": reason, "tried": (), "nearest": None, "unmet": (), "narrow": ()}
        print_json(
            {"verdict": "undecided", "design": None, "values": {}, "by_case": {}, "doubts": [], "attempt": attempt}
        )
    else:
        say(f"Undecided: there is neither a design nor a proof. {reason} Raise --time-limit.")
    return exits.OF_VERDICT["undecided"]


def _solve(arguments: argparse.Namespace) -> int:
    from workbench.cli.progress import watching
    from workbench.cli.solution_text import print_solution
    from workbench.cli.timely import load_in_time
    from workbench.reports.solution import solution_json, solve

    if not (loaded := load_in_time(arguments)):
        return _unread(arguments.json)
    study, seconds = loaded
    if proof := arguments.proof:
        own = [arguments.study, *(arguments.study.parent / source.name for source in study.sources)]
        if proof.name.endswith(".audit.jsonl") or any(proof.resolve() == path.resolve() for path in own):
            raise exits.UsageError(f"{proof} belongs to the study. Name another file for the proof.")
        if proof.is_dir() or not proof.parent.is_dir():
            raise exits.UsageError(f"{proof} cannot be written: name a file in a folder that exists.")
    with watching() as watch:
        solution = solve(
            study,
            seconds,
            watch,
            verdict_only=arguments.verdict_only,
            proof=proof,
            roomiest=arguments.most_room,
        )
    if arguments.json:
        print_json(solution_json(solution, assignments(arguments.set)))
    else:
        print_solution(solution, assignments(arguments.set), arguments.values)
    if proof and not solution.proof:
        answer = solution.answer
        if answer.attempt and answer.attempt.cause == "rejected":
            why = "the proof checker rejected the solver's proof, which is a fault in CAAF Workbench"
        elif answer.verdict == "paradox":
            why = "no certificate was ready in time. Raise --time-limit"
        else:
            why = "there is no paradox" if answer.verdict == "feasible" else "no paradox was proved"
        warn(f"{proof} was not written: {why}.")
    return exits.OF_VERDICT[solution.answer.verdict]
