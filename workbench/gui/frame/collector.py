"""Garbage collection on the GUI thread alone.

Python collects cycles on whichever thread happens to allocate, and Qt crashes if that destroys one of its objects
on a worker. So automatic collection is turned off, and a timer does the same work.
"""

from __future__ import annotations

import gc
import sys

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 200
_RELEASE_INTERVAL_MS = 10_000
_YOUNG_PER_MIDDLE = 10
_MIDDLE_PER_FULL = 20


class Collector(QTimer):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=_INTERVAL_MS)
        self.timeout.connect(self._collect)
        releasing = QTimer(self, interval=_RELEASE_INTERVAL_MS)
        releasing.timeout.connect(release_free_memory)
        releasing.start()
        gc.disable()
        self.start()

    def _collect(self) -> None:
        allocated, young, middle = gc.get_count()
        if allocated > gc.get_threshold()[0]:
            gc.collect(2 if middle > _MIDDLE_PER_FULL else 1 if young > _YOUNG_PER_MIDDLE else 0)


def release_free_memory() -> None:
    """glibc keeps what each worker thread has freed, so the process would hold the sum of their peaks."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
