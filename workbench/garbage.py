"""When Python's cycle collector runs: seldom in a command or a worker, and in a window only when it is told to."""

from __future__ import annotations

import atexit
import gc
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 200_000
_MOST_IN_A_ROUND = 20_000
_YOUNG_PER_FULL = 10
_YOUNG_PER_OVERDUE_FULL = 1000
_IDLE_SECONDS = 3.0
_IDLE_CPU = 0.05


def collect_seldom() -> None:
    """For a process without a window, which otherwise spends a quarter of its time searching its libraries."""
    gc.set_threshold(_ALLOCATIONS)
    atexit.register(gc.freeze)


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For work that builds many long-lived objects: at the usual rate the collector walks them all again and again."""
    before = gc.get_threshold()
    # Other such work, or the program itself, may have taken charge of the collector already.
    ours = gc.isenabled() and 0 < before[0] < _ALLOCATIONS
    if ours:
        gc.set_threshold(_ALLOCATIONS, *before[1:])
    try:
        yield
    finally:
        if ours:
            gc.set_threshold(*before)


@contextmanager
def not_collecting() -> Iterator[None]:
    """For work that leaves next to no cycles, and so many objects that even rare rounds take a fifth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class GarbageCollector:
    """Collection on one thread alone, which calls `make` several times a second.

    Python collects on whichever thread happens to allocate, and Qt crashes if that destroys one of its objects on
    another thread than its own. A round looks only at new objects, which is quick. The whole heap takes a tenth of a
    second or more, and so waits until the thread has had nothing to do for a while.
    """

    def __init__(self) -> None:
        self._young = 0
        self._active, self._cpu = time.monotonic(), time.thread_time()
        gc.disable()

    def make(self) -> None:
        if time.thread_time() - self._cpu > _IDLE_CPU:
            self._active, self._cpu = time.monotonic(), time.thread_time()
        idle = time.monotonic() - self._active > _IDLE_SECONDS
        if self._young >= (_YOUNG_PER_FULL if idle else _YOUNG_PER_OVERDUE_FULL):
            self._young = 0
            collect_everything()
        elif gc.get_count()[0] > _MOST_IN_A_ROUND:
            # A library or a study has been loaded. This makes its objects old without looking at them.
            self._young += 1
            gc.freeze()
            gc.unfreeze()
        elif gc.get_count()[0] > gc.get_threshold()[0]:
            self._young += 1
            gc.collect(1)


def collect_everything() -> None:
    gc.collect()
    # glibc keeps what each thread has freed, so the process would hold the sum of their peaks.
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
