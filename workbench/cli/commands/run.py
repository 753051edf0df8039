"""`workbench run`: the loop, until it ends or needs a person."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_endpoint, add_json, add_study, open_workspace
from workbench.cli.output import print_design, print_json, say, warn
from workbench.wording import counted

if TYPE_CHECKING:
    from collections.abc import Callable

    from workbench.solver.watch import Watch
    from workbench.workspace.snapshot import Snapshot
    from workbench.workspace.workspace import Workspace


def register(commands: Commands) -> None:
    parser = add_command(commands, "run", "Run the loop until it ends or needs a person, and record it.", _run)
    add_study(parser)
    parser.add_argument("--restart", action="store_true", help="start the run again; decisions stay in force")
    parser.add_argument("--proposer", choices=("solver", "model"), help="who suggests values (default solver)")
    add_endpoint(parser)
    parser.add_argument("--replay", metavar="FILE", type=Path, help="take the model's replies from recorded calls")
    parser.add_argument("--max-runs", metavar="N", type=_count, help="simulator runs to search with (default 120)")
    add_json(parser)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _run(arguments: argparse.Namespace) -> int:
    from workbench.cli.progress import watching
    from workbench.loop.wording import describe_choice
    from workbench.solver.analysis.best import objective_at
    from workbench.study.values import plain_design
    from workbench.wording import PROOF_NOTES
    from workbench.workspace.signoff.obligations import outdated_by_tools

    drive = _driver(arguments)
    with open_workspace(arguments.study) as workspace, watching() as watch:
        workspace.max_runs = arguments.max_runs or workspace.max_runs
        if arguments.restart or workspace.snapshot.run.outcome == "undecided" or outdated_by_tools(workspace):
            workspace.reset()
        first = workspace.snapshot.run.steps
        if not arguments.json:
            workspace.on_change = _narrator(workspace.snapshot)
            # A status line would be written over the steps.
            watch = replace(watch, report=lambda _: None)
        if stopped := drive(workspace, watch):
            warn(stopped)
        if (analysis := workspace.snapshot.analysis) and analysis.unchecked:
            workspace.check_proof(workspace.time_limit, watch)
            workspace.keep_verdict()
            if workspace.snapshot.run.outcome is None and (stopped := drive(workspace, watch)):
                warn(stopped)
        snapshot = workspace.snapshot
    run = snapshot.run
    design = run.design if run.outcome == "converged" else None
    goal, best = snapshot.study.objective, snapshot.analysis.optimum if snapshot.analysis and design else None
    value = objective_at(snapshot.study, design, best) if design and best else None
    certified = bool(snapshot.analysis and snapshot.analysis.certified)
    if arguments.json:
        print_json(
            {
                "outcome": run.outcome,
                "design": plain_design(snapshot.study, design),
                "steps": run.steps,
                "message": run.message,
                **({"certified": certified} if run.outcome == "paradox" else {}),
                "note": snapshot.analysis.note if snapshot.analysis else "",
                "conflicts": snapshot.analysis.conflicts if snapshot.analysis else (),
                "held": [name for name in snapshot.study.constraints if name in run.held],
                "locked": plain_design(snapshot.study, {name: lock.value for name, lock in run.locks.items()}),
                **({"objective": {"value": value, "best": best.value, "bound": best.bound}} if best else {}),
            }
        )
    else:
        say(f"The run had already ended; --restart starts it again. {run.message}" if run.steps == first else "")
        say(f"Outcome: {run.outcome}, after {counted(run.steps, 'step')}.")
        if design:
            print_design(snapshot.study, design)
            if goal and best:
                say(describe_choice(goal, best, value))
        elif run.outcome == "paradox":
            say(PROOF_NOTES[certified] + " The window allows it more time." * (not certified))
            say("A person must decide: 'workbench solve' lists the ways out, and 'workbench relax' takes one.")
        elif snapshot.analysis and snapshot.analysis.note and (run.ended or not snapshot.study.simulators):
            say(snapshot.analysis.note)
    return {"converged": exits.PASSED, "paradox": exits.FAILED}.get(run.outcome or "", exits.UNFINISHED)


def _driver(arguments: argparse.Namespace) -> Callable[[Workspace, Watch], str]:
    """What runs the loop. It returns why a model stopped, if one did."""
    endpoint_flags = (arguments.base_url, arguments.model, arguments.api_key_env)
    if any(endpoint_flags) and arguments.proposer != "model":
        raise exits.UsageError("--base-url, --model and --api-key-env need --proposer model.")
    if arguments.replay and (any(endpoint_flags) or arguments.proposer == "solver"):
        raise exits.UsageError("--replay takes the place of the proposer, so it needs no endpoint.")
    if not arguments.replay and arguments.proposer != "model":
        return _run_with_solver
    from workbench.agents.settings import endpoint_for
    from workbench.workspace.model_run import replay_with_model, run_with_model

    if arguments.replay:
        return lambda workspace, watch: replay_with_model(workspace, arguments.replay, watch)
    endpoint = endpoint_for(*endpoint_flags)
    return lambda workspace, watch: run_with_model(workspace, endpoint, watch)


def _run_with_solver(workspace: Workspace, watch: Watch) -> str:
    workspace.run(watch=watch)
    return ""


def _narrator(start: Snapshot) -> Callable[[Snapshot], None]:
    told = len(start.timeline)

    def narrate(snapshot: Snapshot) -> None:
        nonlocal told
        for moment in snapshot.timeline[told:]:
            if moment.step:
                say(f"{moment.step:>3}  {moment.kind:<9}  {moment.sentence}")
        told = len(snapshot.timeline)

    return narrate
