"""From a command line to an exit code, with no traceback on the way."""

from __future__ import annotations

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from workbench import garbage, workers
from workbench.cli import commands, exits
from workbench.cli.destinations import add_output, guard_outputs
from workbench.cli.output import prepare_streams, say, warn
from workbench.cli.terminal import asking_at_terminal
from workbench.simulators import child
from workbench.simulators.termination import ending_on_request

_USAGE = "workbench [STUDY] [--screenshot PNG]\n       workbench COMMAND ..."
_DESCRIPTION = """\
Find a design that meets every requirement, or prove that none exists and negotiate a way out.
With no command, the window opens, on STUDY if one is given; --screenshot saves it once drawn and exits."""
_EXIT_CODES = "exit codes: 0 feasible, passed or converged; 1 paradox or failed; 2 bad input; 3 undecided or unfinished"


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words == [child.FLAG]:
        return child.serve()
    if words == [workers.FLAG]:
        from workbench.workers.serving import serve

        serve()
    prepare_streams()
    try:
        arguments = _parse(words)
        guard_outputs(arguments)
        if argv is None:
            garbage.collect_seldom()
        with asking_at_terminal(), ending_on_request() if argv is None else nullcontext():
            code: int = arguments.handler(arguments)
        if sys.stdout:
            sys.stdout.flush()
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else exits.BAD_INPUT
    except KeyboardInterrupt:
        warn("Interrupted.")
        return exits.UNFINISHED
    except BrokenPipeError:
        # Python flushes stdout again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return exits.UNFINISHED
    except Exception as error:
        return _report(error)
    return code


def build_parser() -> tuple[argparse.ArgumentParser, tuple[str, ...]]:
    """The parser of all commands, and their names."""
    parser = argparse.ArgumentParser(
        prog="workbench",
        usage=_USAGE,
        description=_DESCRIPTION,
        epilog=_EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", prog="workbench", required=True)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(subparsers)
    return parser, tuple(subparsers.choices)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any) -> None:
        from importlib.metadata import version

        say(f"CAAF Workbench {version('caaf-workbench')}")
        parser.exit()


def _parse(words: list[str]) -> argparse.Namespace:
    if not {"-h", "--help", "--version"}.isdisjoint(words):
        return build_parser()[0].parse_args(words)
    first = words[0] if words else ""
    # The window starts sooner without loading the commands.
    if not first.replace("-", "_").isidentifier() or first.startswith("-"):
        return window_parser().parse_args(words)
    parser, names = build_parser()
    if first in names:
        return parser.parse_args(words)
    if not Path(first).is_file():
        import difflib

        close = difflib.get_close_matches(first, names, 1)
        hint = f"Did you mean {close[0]}?" if close else "See workbench --help."
        raise exits.UsageError(f"{first} is neither a command nor a file. {hint}")
    return window_parser().parse_args(words)


def window_parser() -> argparse.ArgumentParser:
    window = argparse.ArgumentParser(prog="workbench", usage=_USAGE, add_help=False, allow_abbrev=False)
    # A shortcut or a script with no file to open passes an empty word, which Path would read as this folder.
    window.add_argument("study", nargs="?", type=lambda word: Path(word) if word.strip() else None)
    add_output(window, "--screenshot")
    window.set_defaults(handler=_open_window)
    return window


def _open_window(arguments: argparse.Namespace) -> int:
    from workbench.workers.pool import shared

    # The worker loads its libraries while this process loads Qt.
    shared().start()
    from workbench.gui.application import launch

    return launch(arguments.study, arguments.screenshot)


def _report(error: Exception) -> int:
    """An error class of our own carries a message for the user. Any other is a fault of ours, and no verdict."""
    from workbench.ledger.errors import Refused
    from workbench.workspace.errors import AwaitingApproval

    if isinstance(error, Refused | AwaitingApproval):
        warn(str(error))
        return exits.FAILED if isinstance(error, Refused) else exits.UNFINISHED
    if os.environ.get("WORKBENCH_TRACEBACK"):
        raise error
    if isinstance(error, OSError):
        warn(f"{error.filename}: {error.strerror}" if error.filename and error.strerror else str(error))
    elif type(error).__module__.startswith("workbench."):
        warn(str(error))
    else:
        warn(f"Internal error: {type(error).__name__}: {error}\nSet WORKBENCH_TRACEBACK=1 to see where it happened.")
        return exits.UNFINISHED
    return exits.BAD_INPUT
