"""`workbench bundled`: list the studies that come with the product, or take a copy of one."""

from __future__ import annotations

import argparse

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command
from workbench.cli.output import print_table, say


def register(commands: Commands) -> None:
    parser = add_command(
        commands, "bundled", "List the bundled studies, or print the path of your copy of one.", _bundled
    )
    parser.add_argument("name", nargs="?", metavar="NAME", help="the study to copy, unless you have a copy already")


def _bundled(arguments: argparse.Namespace) -> int:
    from workbench.formulas.errors import suggestion
    from workbench.locations import BUNDLED_STUDIES
    from workbench.study.reader import load
    from workbench.workspace.copies import own_copy

    paths = {path.stem: path for path in sorted(BUNDLED_STUDIES.glob("*.yaml"))}
    if arguments.name is None:
        print_table(((name, load(path).title) for name, path in paths.items()), indent=0)
    elif (name := arguments.name.removesuffix(".yaml")) in paths:
        say(str(own_copy(paths[name])))
    else:
        raise exits.UsageError(f"No bundled study is named {name!r}.{suggestion(name, paths)}")
    return exits.PASSED
