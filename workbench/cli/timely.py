"""Reading a study within a command's time limit. One of tens of thousands of formulas takes seconds."""

from __future__ import annotations

import argparse
import threading
import time
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING

from workbench.cli.arguments import load_study

if TYPE_CHECKING:
    from workbench.study.model import Study

GRACE = 1.0
"""Seconds of processor time that reading always gets, so that the shortest limit never stops an ordinary study."""


def load_in_time(arguments: argparse.Namespace) -> tuple[Study, float] | None:
    """The study and the seconds that are left, or None if the limit passed first."""
    reading: Future[Study] = Future()

    def read() -> None:
        try:
            reading.set_result(load_study(arguments))
        except Exception as error:
            reading.set_exception(error)

    limit, started, used = arguments.time_limit, time.monotonic(), time.process_time()
    threading.Thread(target=read, daemon=True).start()
    while not wait([reading], 0.05).done:
        if time.monotonic() - started > limit and time.process_time() - used > GRACE:
            return None
    long = time.process_time() - used > GRACE
    return reading.result(), max(limit - (time.monotonic() - started), 0.0) if long else limit
