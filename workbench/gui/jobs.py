"""Work in the background. Callbacks run on the GUI thread, and never after their job was superseded.

A job is a thread of the window's process. It may wait for disks and write records, but it hands anything heavy to a
worker process with `compute`, since a computing thread takes the interpreter from the GUI thread and cannot be ended.
"""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from workbench import garbage
from workbench.workers.messages import Relay
from workbench.workers.pool import GRACE, shared

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Lane = tuple[int, str]

_COMMANDS: Lane = (0, "commands")
# A superseded job may be slow to notice. One successor may overtake it; more would only fight for the processor.
_THREADS_PER_LANE = 2
_REPORT_INTERVAL = 0.05
_COLLECTING_MS = 200
_PATIENCE = 30.0
# Nobody waits for a panel's superseded work, and killing its worker would make the other jobs there begin again.
_PANEL_GRACE = 3.0


class Job:
    """The work's view of itself. `stop` is set when the user cancels it or a newer job replaces it."""

    def __init__(
        self,
        jobs: Jobs,
        lane: Lane,
        title: str,
        owner: QObject | None,
        work: Callable[[Job], Any],
        done: Callable[[Any], object] | None,
        failed: Callable[[Exception], object] | None,
        progress: Callable[[str, float | None], object] | None,
    ) -> None:
        self.stop = threading.Event()
        self.lane, self.title, self.owner = lane, title, owner
        self.text = ""
        self.fraction: float | None = None
        self.thread: threading.Thread | None = None
        self.outcome: Callable[[], object] | None = None
        self._jobs, self._work, self._done, self._failed, self._progress = jobs, work, done, failed, progress
        self._dropped = False
        self._reported = 0.0

    def cancelled(self) -> bool:
        return self.stop.is_set()

    def cancel(self) -> None:
        """Ask the work to stop early. Whatever it then returns is still delivered."""
        self.stop.set()

    def drop(self) -> None:
        """Stop the work and forget its result."""
        self._dropped = True
        self.stop.set()

    @property
    def wanted(self) -> bool:
        return not self._dropped and (self.owner is None or isValid(self.owner))

    def report(self, text: str, fraction: float | None = None) -> None:
        """Say how far the work has got. Calls may be as frequent as the work likes."""
        self.text, self.fraction = text, fraction
        if time.monotonic() - self._reported >= _REPORT_INTERVAL:
            self._reported = time.monotonic()
            self.post(self._show_progress)

    def post(self, callback: Callable[..., object], *arguments: object) -> None:
        """Hand a partial result to the GUI thread."""
        self._jobs.send(lambda: self.wanted and callback(*arguments))

    def compute(
        self, function: Callable[Arguments, Result], /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Call a module's function in a worker process, as `Watch.compute` does."""
        return self.in_worker(partial(function, *args, **kwargs))

    def in_worker(self, work: Callable[[], Result], seconds: float = math.inf) -> Result:
        return self._jobs.pool.run(work, seconds, self.cancelled, GRACE if self.lane == _COMMANDS else _PANEL_GRACE)

    def relay(self, callback: Callable[..., object]) -> Relay:
        """An argument for `compute`, through which the worker can `post` to `callback`."""
        return Relay(partial(self.post, callback))

    def _show_progress(self) -> None:
        self._jobs.changed.emit()
        if self._progress:
            self._progress(self.text, self.fraction)

    def run(self) -> None:
        # The outcome stays with the job, so that whatever of Qt's it holds is freed by the GUI thread.
        try:
            self.outcome = partial(self._done or _ignore, self._work(self))
        except Exception as error:
            self.outcome = partial(self._failed or self._jobs.report, error)
        self._jobs.send(partial(self._jobs.finish, self))


def _ignore(result: object) -> None:
    """The caller wanted only the work's effect."""


def _raise(error: Exception) -> None:
    raise error


class Jobs(QObject):
    changed = Signal()
    worker_lost = Signal()
    """A worker process has ended unasked. Another takes its place, and its work."""
    _posted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []
        self._inbox: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._closed = False
        self.report: Callable[[Exception], object] = _raise
        """Takes the error of a job that has no `failed` of its own."""
        # Now that there will be threads, garbage must be collected on this one.
        self._garbage, self._collecting = garbage.GarbageCollector(), QTimer(self, interval=_COLLECTING_MS)
        self._collecting.timeout.connect(self._garbage.make)
        self._collecting.start()
        self.pool = shared()
        self.pool.on_loss = lambda: self.send(lambda: self.worker_lost.emit())
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._jobs

    @property
    def titled(self) -> tuple[Job, ...]:
        """The jobs that the user is told about, oldest first."""
        return tuple(job for job in self._jobs if job.title and job.wanted)

    def start(
        self,
        key: str,
        work: Callable[[Job], Result],
        done: Callable[[Result], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        title: str = "",
        owner: QObject | None = None,
        progress: Callable[[str, float | None], object] | None = None,
    ) -> Job:
        """Run `work` in place of any job with the same owner and key."""
        self.cancel(key, owner)
        return self._add(Job(self, (id(owner), key), title, owner, work, done, failed, progress))

    def enqueue(
        self,
        title: str,
        work: Callable[[Job], Result],
        done: Callable[[Result], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> Job:
        """Run `work` after everything enqueued before it, and never alongside."""
        return self._add(Job(self, _COMMANDS, title, None, work, done, failed, None))

    def cancel(self, key: str, owner: QObject | None = None) -> None:
        for job in self._jobs:
            if job.lane == (id(owner), key):
                job.drop()

    def shut_down(self, grace: float = 2.0) -> None:
        """Stop everything. Commands are first given a moment to finish, since one may be recording a decision."""
        self._closed = True
        self._collecting.stop()
        commands = [job for job in self._jobs if job.lane == _COMMANDS]
        others = [job for job in self._jobs if job.lane != _COMMANDS]
        for job in others:
            job.drop()
        started = time.monotonic()
        for job in commands:
            thread = job.thread or self._launch(job)
            thread.join(max(0.0, started + grace - time.monotonic()))
            job.drop()
            thread.join(max(0.0, started + _PATIENCE - time.monotonic()))
        for job in others:
            if job.thread:
                job.thread.join(max(0.0, started + _PATIENCE - time.monotonic()))
        self._jobs.clear()

    def send(self, callback: Callable[[], object]) -> None:
        """From any thread, have the GUI thread call `callback`."""
        if not self._closed:
            self._inbox.put(callback)
            self._posted.emit()

    def finish(self, job: Job) -> None:
        assert job.thread and job.outcome
        job.thread.join()
        outcome, job.outcome = job.outcome, None
        self._jobs.remove(job)
        try:
            if job.wanted:
                outcome()
        finally:
            self._advance()

    def _deliver(self) -> None:
        try:
            callback = self._inbox.get_nowait()
        except Empty:
            return
        if not self._closed:
            callback()

    def _add(self, job: Job) -> Job:
        if not self._closed:
            self._jobs.append(job)
            self._advance()
        return job

    def _advance(self) -> None:
        for job in list(self._jobs):
            if job.thread and not job.wanted:
                job.drop()
            elif not job.wanted:
                self._jobs.remove(job)
            elif job.thread is None:
                running = sum(other.lane == job.lane and other.thread is not None for other in self._jobs)
                if running < (1 if job.lane == _COMMANDS else _THREADS_PER_LANE):
                    self._launch(job)
        self.changed.emit()

    def _launch(self, job: Job) -> threading.Thread:
        job.thread = threading.Thread(target=job.run, name=f"job: {job.lane[1]}")
        job.thread.start()
        return job.thread
