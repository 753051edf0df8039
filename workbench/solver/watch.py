"""Time limits, progress and cancelling."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

REPORT_INTERVAL = 0.1


@dataclass(frozen=True, slots=True)
class Progress:
    stage: str
    """A few words for a status line."""
    share: float | None = None
    """The share of the design space ruled out so far, where that is known."""


@dataclass(frozen=True, slots=True)
class Watch:
    """The caller's side of a long computation. Both functions are called on the solving thread."""

    cancelled: Callable[[], bool] = lambda: False
    report: Callable[[Progress], None] = lambda progress: None


class Stopped(Exception):
    """Unwinds a search whose time is up. It never leaves the solver."""

    def __init__(self, cancelled: bool) -> None:
        super().__init__("cancelled" if cancelled else "out of time")
        self.cancelled = cancelled


class Clock:
    """One call's deadline and watch."""

    def __init__(self, time_limit: float, watch: Watch | None = None) -> None:
        self._watch = watch or Watch()
        self._reported = time.monotonic()
        self._deadline = self._reported + time_limit

    @property
    def remaining(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def check(self) -> None:
        if self._watch.cancelled():
            raise Stopped(cancelled=True)
        if time.monotonic() > self._deadline:
            raise Stopped(cancelled=False)

    def report(self, stage: str, share: float | None = None) -> None:
        self.check()
        if (now := time.monotonic()) - self._reported >= REPORT_INTERVAL:
            self._reported = now
            self._watch.report(Progress(stage, share))
