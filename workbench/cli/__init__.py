"""The `workbench` command: arguments, output and exit codes. Each module in `commands` adds its own command."""

from workbench.cli.entry import main

__all__ = ["main"]
