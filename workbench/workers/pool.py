"""The caller's side: run a function in a worker, and be sure to get control back."""

from __future__ import annotations

import atexit
import contextlib
import math
import os
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from queue import Empty
from typing import Any, TypeVar

from workbench.solver.watch import Abandoned, Watch
from workbench.workers import messages
from workbench.workers.process import ENDED, Worker, WorkerCall
from workbench.workers.warming import warm_up

Result = TypeVar("Result")

GRACE = 0.12
"""Seconds in which cancelled work may end by itself, before its worker is killed."""

_POLL_SECONDS = 0.02
_BUSY_SECONDS = 0.5
_IDLE_SECONDS = 60.0
# The solver looks at its clock between steps, and then still has to word its answer.
_OVERRUN_SHARE, _OVERRUN_SECONDS = 0.1, 2.0


class WorkerLost(Exception):
    """The same work ended two workers, so it is not tried again."""


class Pool:
    """One worker at first, and up to `most` while there is long work for them. Safe on any thread."""

    def __init__(self, most: int, prepare: Callable[[], object]) -> None:
        self.most = most
        self._prepare = prepare
        self.on_loss: Callable[[], None] | None = None
        """Called, on some thread, when a worker has ended and that was not our doing."""
        self.workers: list[Worker] = []
        self._turn = threading.RLock()
        self._closings = 0

    def start(self) -> None:
        """Have a worker on its way, ahead of the first call."""
        with self._turn:
            if not self._living():
                self._add()

    def behind(self, watch: Watch) -> Watch:
        """The same watch, whose `compute` uses these workers."""
        return replace(watch, run=partial(self.run, cancelled=watch.cancelled))

    def run(
        self,
        work: Callable[[], Result],
        seconds: float = math.inf,
        cancelled: Callable[[], bool] = lambda: False,
        grace: float = GRACE,
    ) -> Result:
        """What `work` returns or raises. Raises Abandoned if it ignores being cancelled, or its limit of `seconds`."""
        losses, closings = 0, self._closings
        while True:
            with self._turn:
                if closings != self._closings:
                    raise Abandoned(cancelled=True)
                worker = self._choose()
                call = worker.book()
            try:
                worker.send(call, work)
                kind, answer = self._await(worker, call, seconds, cancelled, grace)
            finally:
                worker.forget(call)
            if kind == messages.RETURNED:
                return answer  # type: ignore[no-any-return]
            if kind == messages.RAISED:
                raise answer
            if cancelled():
                raise Abandoned(cancelled=True)
            if (losses := losses + (not worker.killed)) > 1:
                raise WorkerLost(
                    "The worker process ended twice during this work, perhaps for lack of memory. Nothing was lost."
                )

    def close(self) -> None:
        """End every worker, and abandon the calls under way. A later call starts afresh."""
        with self._turn:
            self._closings += 1
            workers, self.workers = self.workers, []
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()

    def _living(self) -> list[Worker]:
        return [worker for worker in self.workers if not worker.killed]

    def _add(self) -> None:
        self.workers.append(Worker(self._prepare, self._retire, self._replace))

    def _choose(self) -> Worker:
        """No call waits for a process to start while another could take it."""
        self.start()
        living = self._living()
        chosen = min(living, key=lambda worker: (not worker.ready, len(worker.calls)))
        if chosen.ready and chosen.calls and time.monotonic() - chosen.since > _BUSY_SECONDS:
            for _ in range(len(living), min(self.most, 1 + sum(len(worker.calls) for worker in living))):
                self._add()
        return chosen

    def _await(
        self, worker: Worker, call: WorkerCall, seconds: float, cancelled: Callable[[], bool], grace: float
    ) -> tuple[bytes, Any]:
        deadline, stopping = math.inf, False
        try:
            while time.monotonic() < deadline or not call.news.empty():
                if not stopping and cancelled():
                    deadline, stopping = min(deadline, time.monotonic() + grace), True
                    worker.cancel(call)
                with contextlib.suppress(Empty):
                    kind, news = call.news.get(timeout=_POLL_SECONDS)
                    if kind in (messages.RETURNED, messages.RAISED, ENDED):
                        return kind, news
                    if kind == messages.STARTED:
                        deadline = min(deadline, time.monotonic() + seconds * (1 + _OVERRUN_SHARE) + _OVERRUN_SECONDS)
                    elif time.monotonic() < deadline:
                        call.callbacks[news[0]](*news[1])
            raise Abandoned(stopping)
        except BaseException:
            # The worker's other calls are made again in its successor.
            worker.kill()
            raise

    def _retire(self, worker: Worker) -> None:
        with self._turn:
            if worker in self._living()[1:] and not worker.calls and time.monotonic() - worker.since > _IDLE_SECONDS:
                worker.kill()

    def _replace(self, worker: Worker) -> None:
        with self._turn:
            if worker not in self.workers:
                return
            self.workers.remove(worker)
            # One that could not even start would be replaced without end.
            if worker.ready:
                self.start()
        if not worker.killed and self.on_loss:
            self.on_loss()


@cache
def shared() -> Pool:
    """The pool of this process."""
    pool = Pool(os.cpu_count() or 1, warm_up)
    atexit.register(pool.close)
    return pool
