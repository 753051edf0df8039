"""One worker, as its caller sees it: the process, the two threads that serve its pipes, and the calls under way."""

from __future__ import annotations

import contextlib
import itertools
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any

from workbench.workers import FLAG, messages

THREAD_NAME = "worker pipe"
ENDED = b""
"""The last news of a call whose worker has gone."""

_TIDY_SECONDS = 5.0


@dataclass(slots=True)
class WorkerCall:
    number: int
    news: SimpleQueue[tuple[bytes, Any]] = field(default_factory=SimpleQueue)
    callbacks: list[Callable[..., object]] = field(default_factory=list)
    kept: dict[int, Any] = field(default_factory=dict)


class Worker:
    def __init__(
        self, prepare: Callable[[], object], on_quiet: Callable[[Worker], None], on_end: Callable[[Worker], None]
    ) -> None:
        self.ready = False
        self.killed = False
        """Whether its end was our own doing."""
        self.calls: dict[int, WorkerCall] = {}
        self.since = time.monotonic()
        """When it last went from idle to busy, or back."""
        self._on_quiet, self._on_end = on_quiet, on_end
        self._ended = False
        self._numbers = itertools.count(1)
        self._copies = messages.CallerCopies()
        self._packing, self._listing = threading.Lock(), threading.Lock()
        # A worker that is stuck reads nothing, and whoever wrote to it directly would be stuck too.
        self._outbox: SimpleQueue[messages.Message | None] = SimpleQueue()
        self._outbox.put((messages.PREPARE, 0, pickle.dumps(prepare)))
        self.process = _spawn()
        self._threads = [
            threading.Thread(target=run, name=THREAD_NAME, daemon=True) for run in (self._read, self._write)
        ]
        for thread in self._threads:
            thread.start()

    def book(self) -> WorkerCall:
        """Count a call as under way, before the slow work of packing it."""
        with self._listing:
            if not self.calls:
                self.since = time.monotonic()
            call = WorkerCall(next(self._numbers))
            self.calls[call.number] = call
            if self._ended:
                call.news.put((ENDED, None))
        return call

    def send(self, call: WorkerCall, work: object) -> None:
        with self._packing:
            self._outbox.put((messages.CALL, call.number, self._copies.pack(work, call.callbacks, call.kept)))

    def cancel(self, call: WorkerCall) -> None:
        self._outbox.put((messages.CANCEL, call.number, b""))

    def forget(self, call: WorkerCall) -> None:
        with self._listing:
            del self.calls[call.number]
            if not self.calls:
                self.since = time.monotonic()

    def kill(self) -> None:
        self.killed = True
        self.process.kill()

    def join(self) -> None:
        for thread in self._threads:
            thread.join()

    def _write(self) -> None:
        assert self.process.stdin
        released = self._copies.released
        with contextlib.suppress(OSError), self.process.stdin as stream:
            while True:
                try:
                    if (message := self._outbox.get(timeout=_TIDY_SECONDS)) is None:
                        return
                    messages.write(stream, message)
                except Empty:
                    self._on_quiet(self)
                if released:
                    tokens = [released.popleft() for _ in range(len(released))]
                    self._outbox.put((messages.RELEASE, 0, pickle.dumps(tokens)))

    def _read(self) -> None:
        assert self.process.stdout
        with contextlib.suppress(OSError), self.process.stdout as stream:
            while message := messages.read(stream):
                self._take(*message)
        self.process.kill()
        self.process.wait()
        self._outbox.put(None)
        self._on_end(self)
        with self._listing:
            self._ended = True
            for call in self.calls.values():
                call.news.put((ENDED, None))

    def _take(self, kind: bytes, number: int, payload: bytes) -> None:
        self.ready = True
        if call := self.calls.get(number):
            try:
                call.news.put((kind, self._copies.unpack(payload, call.kept) if payload else None))
            except Exception as error:
                call.news.put((messages.RAISED, error))


def _spawn() -> subprocess.Popen[bytes]:
    """Unlike multiprocessing, this never imports the caller's script again, nor anything from the current folder."""
    # In a frozen build, sys.executable is the workbench itself.
    program = [sys.executable, *([] if getattr(sys, "frozen", False) else ["-P", "-m", "workbench"])]
    return subprocess.Popen(
        [*program, FLAG],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
