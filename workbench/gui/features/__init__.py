"""What the window offers. Each module here has `install(shell)` and is found by discovery.

`install` only wires. A module's actions are its table `ACTIONS`, and their functions take the shell.

The modules are imported before the first window appears, so they import their panels only when those are first shown.
"""

import importlib
import pkgutil

from workbench.gui.shell import Shell


def install_all(shell: Shell, start_screen: bool = True) -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}").install(shell)
    shell.furnish(start_screen)
