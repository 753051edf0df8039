"""Ending in good order when the system asks, as a build server's time-out or a closed terminal does."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

GRACE_SECONDS = 5.0
_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]

requested = threading.Event()
"""Once it is set, every simulator is stopped and none is started."""
last_acts: list[Callable[[], object]] = []
"""Called just before a signal ends the process, when no other thread may get another turn."""


class Terminated(BaseException):
    pass


def _unwind() -> None:
    raise Terminated


@contextmanager
def ending_on_request(leave: Callable[[], object] = _unwind) -> Iterator[None]:
    """On a signal, call `leave` to get out of the block, and then end by that signal. On the main thread only."""
    received: list[int] = []

    def handle(number: int, _: object) -> None:
        if not received:
            received.append(number)
            requested.set()
            deadline = threading.Timer(GRACE_SECONDS, os._exit, [128 + number])
            deadline.daemon = True
            deadline.start()
            leave()

    # nohup ignores SIGHUP on purpose.
    before = {each: signal.signal(each, handle) for each in _SIGNALS if signal.getsignal(each) != signal.SIG_IGN}
    try:
        yield
    finally:
        if received:
            for act in last_acts:
                act()
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])
        for each, handler in before.items():
            signal.signal(each, handler)
