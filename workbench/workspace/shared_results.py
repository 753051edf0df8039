"""What both the window and a run ask for, such as the best design or the menu, worked out once for a study."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from workbench.solver.watch import Watch
from workbench.study.model import Study

_Result = TypeVar("_Result")


class SharedResult(Generic[_Result]):
    def __init__(self) -> None:
        self._known: tuple[Study, _Result] | None = None
        self._working = threading.Lock()

    def get(self, study: Study, watch: Watch, work: Callable[[], _Result]) -> _Result | None:
        """None if it is cancelled while another caller works. A result that was cut short is given, but not kept."""
        while not self._working.acquire(timeout=0.05):
            if watch.cancelled():
                return None
        try:
            if self._known is None or self._known[0] is not study:
                found = work()
                if watch.cancelled():
                    return found
                self._known = study, found
            return self._known[1]
        finally:
            self._working.release()
