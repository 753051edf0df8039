"""Flags that name a file to write. Each is put to the guard before its command does any work."""

from __future__ import annotations

import argparse
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.overwriting import Replaceable


class Destination(argparse.Action):
    may_replace: Collection[Replaceable] = ()

    def __call__(self, _: argparse.ArgumentParser, namespace: argparse.Namespace, path: Any, *__: Any) -> None:
        setattr(namespace, self.dest, path)
        namespace.destinations = {**getattr(namespace, "destinations", {}), self.dest: self.may_replace}


def add_output(
    parser: argparse._ActionsContainer, *flags: str, may_replace: Collection[Replaceable] = (), **options: Any
) -> None:
    action = parser.add_argument(*flags, type=Path, action=Destination, **options)
    assert isinstance(action, Destination)
    action.may_replace = may_replace


def guard_outputs(arguments: argparse.Namespace) -> None:
    if destinations := getattr(arguments, "destinations", {}):
        from workbench.overwriting import require_replaceable

        others = (value for name, value in vars(arguments).items() if name not in destinations)
        given = (each for value in others for each in (value if isinstance(value, list) else [value]))
        inputs = [each for each in given if isinstance(each, Path)]
        for name, may_replace in destinations.items():
            require_replaceable(getattr(arguments, name), may_replace, inputs)
