"""A status line on a terminal, and Ctrl-C as a request to stop with what is known so far."""

from __future__ import annotations

import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.solver.watch import Progress, Watch

QUIET_SECONDS = 0.5


@contextmanager
def watching() -> Iterator[Watch]:
    """The first Ctrl-C cancels the work; a second one interrupts it."""
    stop, started, width = threading.Event(), time.monotonic(), 0

    def interrupt(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    def report(progress: Progress) -> None:
        nonlocal width
        if (elapsed := time.monotonic() - started) > QUIET_SECONDS and sys.stderr.isatty():
            share = "" if progress.share is None else f", {progress.share:.0%} ruled out"
            line = f"{elapsed:.0f} s, Ctrl-C stops: {progress.stage}{share}"[: shutil.get_terminal_size().columns - 1]
            line = "".join(character for character in line if character.isprintable())
            print(f"\r{line.ljust(width)}", end="", file=sys.stderr, flush=True)
            width = len(line)

    owns_signals = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGINT, interrupt) if owns_signals else None
    try:
        yield Watch(stop.is_set, report)
    finally:
        if owns_signals:
            signal.signal(signal.SIGINT, previous)
        if width:
            print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)
