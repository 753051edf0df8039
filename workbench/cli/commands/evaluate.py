"""`workbench evaluate`: trials of the user's own model, alone, with assertions and in the full loop."""

from __future__ import annotations

import argparse
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_endpoint, add_json
from workbench.cli.destinations import add_output
from workbench.cli.output import print_json, print_table, say, warn

if TYPE_CHECKING:
    from workbench.agents.model import LanguageModel
    from workbench.study.model import Study

_SCENARIOS = ("l3_degradation", "l3_degradation_feasible", "flow_reactor", "flow_reactor_feasible")
_ARMS = ("alone", "assertions", "loop")


def register(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", "Try a model alone, with assertions and in the full loop.", _evaluate)
    add = parser.add_argument
    add("studies", metavar="STUDY", type=Path, nargs="*", help="default: both scenarios and their feasible variants")
    add_endpoint(parser)
    add("--trials", metavar="N", type=_count, default=5, help="trials of each study, arm and hint (default 5)")
    add("--steps", metavar="N", type=_count, default=6, help="proposals that one trial may make (default 6)")
    add("--temperature", metavar="T", type=_temperature, help="from 0 to 2 (default: the saved one, or the server's)")
    add("--arm", choices=_ARMS, action="append", help="try only this arm; repeatable")
    add("--hint", metavar="TEXT", help="the hint (default: that the requirements may conflict); '' tries none")
    add_output(parser, "--plot", metavar="SVG", help="draw each trial's path: oscillation against convergence")
    add_output(parser, "--record", metavar="FILE", help="record the calls here, not in the user's data folder")
    add("--replay", metavar="FILE", type=Path, help="take the model's replies from recorded calls")
    add_json(parser)


def _evaluate(arguments: argparse.Namespace) -> int:
    from workbench.agents.client import Client
    from workbench.agents.evaluation.experiment import ARMS, HINT, evaluate
    from workbench.agents.evaluation.plot import draw
    from workbench.cli.progress import watching
    from workbench.overwriting import write_output
    from workbench.solver.watch import Progress

    _check_outputs(arguments)
    model, studies = _model(arguments), _studies(arguments.studies)
    with watching() as watch:
        evaluation = evaluate(
            studies,
            replace(model, cancelled=watch.cancelled),
            arguments.trials,
            [arm for arm in ARMS if arm in (arguments.arm or ARMS)],
            HINT if arguments.hint is None else arguments.hint,
            lambda done, total: watch.report(Progress(f"trial {done} of {total}")),
        )
    temperature = model.transport.temperature if isinstance(model.transport, Client) else None
    if arguments.temperature is not None and temperature is None:
        warn("The endpoint refused the temperature, so the trials ran at its own.")
    if arguments.json:
        results = [{**cell.figures, "failures": cell.failures} for cell in evaluation.cells]
        print_json({"model": evaluation.model, "complete": not evaluation.stopped, "results": results})
    elif evaluation.cells:
        print_table(evaluation.table, indent=0)
        if failures := evaluation.failure_table:
            say()
            print_table(failures, indent=0)
        say("\nIn the loop the solver proves a paradox, whatever the model does.")
    if arguments.plot and evaluation.cells:
        write_output(arguments.plot, draw(evaluation).encode())
    if evaluation.stopped:
        warn(f"The evaluation stopped early. {evaluation.stopped}")
    return exits.UNFINISHED if evaluation.stopped else exits.PASSED


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Before any call is paid for."""
    if arguments.plot and arguments.plot.suffix.lower() != ".svg":
        raise exits.UsageError("--plot writes SVG, so give a name that ends in .svg.")
    if arguments.record and arguments.record.exists():
        raise exits.UsageError(f"{arguments.record} exists. Give --record a new file.")
    for path in filter(None, (arguments.plot, arguments.record)):
        if not path.parent.is_dir():
            raise exits.UsageError(f"There is no folder {path.parent}.")


def _model(arguments: argparse.Namespace) -> LanguageModel:
    from workbench.agents.budgets import Meter
    from workbench.agents.client import Client
    from workbench.agents.model import LanguageModel
    from workbench.agents.recording import Recorder, ReplayTransport, read_recording
    from workbench.agents.settings import endpoint_for, load_settings

    budgets, flags = load_settings().budgets, (arguments.base_url, arguments.model, arguments.api_key_env)
    meter = Meter(replace(budgets, running=replace(budgets.running, steps=arguments.steps)))
    if not arguments.replay:
        endpoint = endpoint_for(*flags)
        if arguments.temperature is not None:
            endpoint = replace(endpoint, temperature=arguments.temperature)
        return LanguageModel(Client(endpoint), meter, Recorder(arguments.record or _own_recording()))
    if any(flags) or arguments.record or arguments.temperature is not None:
        raise exits.UsageError(
            "--replay takes the place of the model, so it needs no endpoint or temperature, and records nothing."
        )
    return LanguageModel(ReplayTransport(read_recording(arguments.replay)), meter)


def _own_recording() -> Path:
    from workbench.agents.recording import new_recording

    path = new_recording("evaluations")
    warn(f"Calls are recorded in {path}.")
    return path


def _studies(paths: list[Path]) -> dict[str, Study]:
    from workbench.locations import BUNDLED_STUDIES
    from workbench.study.reader import load

    paths = paths or [BUNDLED_STUDIES / f"{name}.yaml" for name in _SCENARIOS]
    distinct = len({path.stem for path in paths}) == len(paths)
    return {path.stem if distinct else str(path): load(path) for path in paths}


def _temperature(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(text)) <= 2:
            return number
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 2")


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text[:7]) <= 100_000):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 100000")
    return int(text)
