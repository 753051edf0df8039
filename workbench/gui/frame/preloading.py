"""Load the rest of the program while the user reads the first screen, so that no mode or panel waits for it."""

from __future__ import annotations

import importlib
import itertools
import pkgutil

from PySide6.QtCore import QTimer

from workbench import gui
from workbench.gui.jobs import Jobs

_PAUSE_MS = 15
_SLOW_LIBRARIES = ("pyqtgraph", "openpyxl")
"""Each gets a turn of its own."""


class Preloader(QTimer):
    """One module at a turn, and only while no job runs. Those that define widgets belong on the GUI thread."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs, interval=_PAUSE_MS)
        self._jobs = jobs
        own = (module.name for module in pkgutil.walk_packages(gui.__path__, f"{gui.__name__}."))
        self._modules = itertools.chain(_SLOW_LIBRARIES, own)
        jobs.enqueue("", lambda job: importlib.import_module("workbench.workspace.workspace"))
        self.timeout.connect(self._load_one)
        self.start()

    def _load_one(self) -> None:
        if not self._jobs.idle:
            return
        if module := next(self._modules, None):
            importlib.import_module(module)
        else:
            self.stop()
