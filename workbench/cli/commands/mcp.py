"""`workbench mcp`: one folder of studies, served to an assistant."""

from __future__ import annotations

import argparse
from importlib.util import find_spec
from pathlib import Path

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command


def register(commands: Commands) -> None:
    summary = "Serve a folder of studies to an assistant, by the Model Context Protocol on standard input and output."
    parser = add_command(commands, "mcp", summary, _serve)
    parser.add_argument("folder", metavar="FOLDER", nargs="?", type=Path, default=Path(), help="default: this one")


def _serve(arguments: argparse.Namespace) -> int:
    if not arguments.folder.is_dir():
        raise exits.UsageError(f"{arguments.folder} is not a folder.")
    if find_spec("mcp") is None:
        raise exits.UsageError("This needs the extra 'mcp'. Install the workbench with: pip install '.[mcp]'")
    from workbench.cli.assistant.server import serve

    serve(arguments.folder)
    return exits.PASSED
