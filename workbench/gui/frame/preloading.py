"""Load the rest of the program while the user reads the first screen, so that no mode or panel waits for it."""

from __future__ import annotations

import importlib
import pkgutil

from PySide6.QtCore import QTimer

from workbench import gui
from workbench.gui.jobs import Jobs

_PAUSE_MS = 15


class Preloader(QTimer):
    """One module at a turn, and only while no job runs. Those that define widgets belong on the GUI thread."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs, interval=_PAUSE_MS)
        self._jobs = jobs
        self._modules = pkgutil.walk_packages(gui.__path__, f"{gui.__name__}.")
        jobs.enqueue("", lambda job: importlib.import_module("workbench.workspace.workspace"))
        self.timeout.connect(self._load_one)
        self.start()

    def _load_one(self) -> None:
        if not self._jobs.idle:
            return
        if module := next(self._modules, None):
            importlib.import_module(module.name)
        else:
            self.stop()
