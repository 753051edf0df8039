"""Questions shared among the cores, within one time limit."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Any, Self, TypeVar

from workbench.solver.effort import Effort
from workbench.solver.watch import Abandoned, Watch
from workbench.workers.pool import shared

Reply = TypeVar("Reply")

CORES = os.cpu_count() or 1
TIME_LIMIT = 60.0
SECONDS_ALONE = 1.0
"""Starting a process takes about as long as this, so quick work is done without a further one."""


class ParallelSolver:
    """A question is a picklable function of a `Watch`. Replies are handed over on the thread that asks.

    If `apart`, even quick work goes to the workers behind the `watch`, so that this process stays responsive.
    """

    def __init__(
        self, time_limit: float = TIME_LIMIT, watch: Watch | None = None, *, cores: int = CORES, apart: bool = False
    ) -> None:
        caller, self._cores, self._apart, self._ended = watch or Watch(), cores, apart, False
        own = replace(caller, cancelled=lambda: self._ended or caller.cancelled())
        self.effort, self._workers = Effort(time_limit, own), own if apart else shared().behind(own)
        self._began = time.monotonic()
        self._threads = ThreadPoolExecutor(cores, "curves")
        self._asked: dict[Future[Any], Callable[[Any], object]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._ended = True
        self._threads.shutdown()

    @property
    def busy(self) -> int:
        return len(self._asked)

    def seconds(self, questions: int) -> float:
        """The time for one of the questions that are left. It is generous, since most need far less than theirs."""
        return self.effort.seconds(min(0.5, 2 * self._cores / max(questions, 1)))

    def call(self, question: Callable[[Watch], Reply], otherwise: Reply) -> Reply:
        """Answer one question now. `otherwise` is the reply if its worker has to be stopped."""
        return self._compute(question, otherwise) if self._apart else question(self.effort.watch)

    def ask(self, question: Callable[[Watch], Reply], otherwise: Reply, then: Callable[[Reply], object]) -> None:
        """Returns once a core is free, so that the next question can build on the latest replies."""
        if self._cores == 1 or time.monotonic() - self._began < SECONDS_ALONE:
            then(self.call(question, otherwise))
            return
        self._asked[self._threads.submit(self._compute, question, otherwise)] = then
        while self.busy >= self._cores:
            self.hear()

    def hear(self) -> None:
        """Wait for a reply."""
        for future in wait(self._asked, None, FIRST_COMPLETED).done:
            self._asked.pop(future)(future.result())

    def finish(self) -> None:
        while self.busy:
            self.hear()

    def _compute(self, question: Callable[[Watch], Reply], otherwise: Reply) -> Reply:
        try:
            return self._workers.compute_within(self.effort.seconds(1), question, self.effort.watch)
        except Abandoned:
            return otherwise
