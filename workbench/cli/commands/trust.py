"""`workbench simulators` and `trust`: what a study's outside tools would run, and the user's leave to run it."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_study, load_study
from workbench.cli.output import print_json, print_table, say, warn

if TYPE_CHECKING:
    from collections.abc import Sequence

    from workbench.workspace.simulators import ToolStanding


def register(commands: Commands) -> None:
    show = add_command(commands, "simulators", "Show a study's outside tools, and whether each may run.", _simulators)
    add_study(show)
    add_json(show)
    trust = add_command(commands, "trust", "Let a study's outside tools run, exactly as they now are.", _trust)
    add_study(trust)
    trust.add_argument("names", metavar="SIMULATOR", nargs="*", help="which of them (default all)")
    trust.add_argument("--yes", action="store_true", help="do not ask")
    instead = trust.add_mutually_exclusive_group()
    instead.add_argument("--revoke", action="store_true", help="cease to trust them")
    instead.add_argument("--repeat", action="store_true", help="let their interrupted runs be made again")


def _simulators(arguments: argparse.Namespace) -> int:
    from workbench.workspace.simulators import standings

    found = standings(load_study(arguments))
    if arguments.json:
        print_json({"simulators": {each.tool.name: _as_json(each) for each in found}})
    else:
        _show(found)
    return exits.PASSED if all(each.state == "trusted" for each in found) else exits.UNFINISHED


def _trust(arguments: argparse.Namespace) -> int:
    from workbench.simulators.trust import set_trust
    from workbench.workspace.simulators import standings

    study = load_study(arguments)
    if unknown := [name for name in arguments.names if name not in study.simulators]:
        known = ", ".join(study.simulators) or "none"
        raise exits.UsageError(f"The study has no simulator {unknown[0]}. It has: {known}.")
    chosen = [each for each in standings(study) if each.tool.name in (arguments.names or study.simulators)]
    if arguments.repeat:
        return _allow_repeats(chosen)
    if arguments.revoke:
        set_trust((each.tool for each in chosen), trusted=False)
        say(f"No longer trusted: {', '.join(each.tool.name for each in chosen) or 'nothing'}.")
        return exits.PASSED
    _show(chosen)
    if tools := [each.tool for each in chosen if each.doubt and not each.tool.fault]:
        say("A trusted tool runs with your rights, and can do whatever you can. Read its command and files first.")
        if not (arguments.yes or _agrees()):
            warn("Nothing was trusted. Answer yes on a terminal, or add --yes.")
            return exits.UNFINISHED
        set_trust(tools, trusted=True)
        say(f"Trusted: {', '.join(tool.name for tool in tools)}.")
    return exits.UNFINISHED if any(each.tool.fault for each in chosen) else exits.PASSED


def _allow_repeats(chosen: Sequence[ToolStanding]) -> int:
    from workbench.simulators.runs import allow_repeat

    lost = [(each.tool, run) for each in chosen for run in each.interrupted]
    for tool, run in lost:
        allow_repeat(run)
        say(f"{tool.name} may repeat {run.description}.")
    if not lost:
        say("No run was interrupted.")
    return exits.PASSED


def _agrees() -> bool:
    try:
        return bool(sys.stdin) and sys.stdin.isatty() and input("Trust? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _show(found: Sequence[ToolStanding]) -> None:
    from workbench.simulators.tools import visible

    if not found:
        say("The study has no simulators.")
    for each in found:
        say(f"{visible(each.tool.name)}: {each.state}")
        print_table(each.tool.description)
        for sentence in each.sentences:
            say(f"  {visible(sentence)}")


def _as_json(standing: ToolStanding) -> dict[str, object]:
    tool = standing.tool
    return {"state": standing.state, "reasons": standing.sentences, "program": tool.program, "files": dict(tool.files)}
