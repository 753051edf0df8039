"""Time limits, progress and cancelling."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

REPORT_INTERVAL = 0.1


@dataclass(frozen=True, slots=True)
class Progress:
    stage: str
    """A few words for a status line."""
    share: float | None = None
    """The share of the design space ruled out so far, where that is known."""


@dataclass(frozen=True, slots=True)
class Watch:
    """The caller's side of a long computation. Its functions are called on the solving thread."""

    cancelled: Callable[[], bool] = lambda: False
    report: Callable[[Progress], None] = lambda progress: None
    run: Callable[[Callable[[], Any], float], Any] = lambda work, seconds: work()
    """Where `compute` does its work: on this thread, unless a pool of workers stands behind the watch."""

    def compute(
        self, function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Call a function that writes nothing. It must be a module's own, and its arguments and result must pickle."""
        return self.compute_within(math.inf, function, *args, **kwargs)

    def compute_within(
        self,
        seconds: float,
        function: Callable[Arguments, Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """The same for a function with a time limit. A worker that runs well past it is ended, with Abandoned."""
        result: Result = self.run(partial(function, *args, **kwargs), seconds)
        return result


class Abandoned(Exception):
    """Work in a worker process did not stop when it should have, so it was ended and has no result."""

    def __init__(self, cancelled: bool) -> None:
        super().__init__("The work was stopped." if cancelled else "The work ran past its time limit, and was stopped.")
        self.cancelled = cancelled


class TimeUp(Exception):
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

    @property
    def cancelled(self) -> bool:
        return self._watch.cancelled()

    def check(self) -> None:
        if self._watch.cancelled():
            raise TimeUp(cancelled=True)
        if time.monotonic() > self._deadline:
            raise TimeUp(cancelled=False)

    def report(self, stage: str, share: float | None = None) -> None:
        self.check()
        if (now := time.monotonic()) - self._reported >= REPORT_INTERVAL:
            self._reported = now
            self._watch.report(Progress(stage, share))
