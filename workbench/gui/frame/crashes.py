"""A record of where each thread stood if native code ends the process, for the next start to point to."""

from __future__ import annotations

import faulthandler
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from workbench.files import write_atomically
from workbench.locations import data_folder


@contextmanager
def recording_crashes() -> Iterator[str]:
    """Gives a sentence for the user if the last run crashed. A folder that cannot be written stops nothing."""
    sentence = ""
    with ExitStack() as undo:
        with suppress(OSError):
            (folder := data_folder()).mkdir(parents=True, exist_ok=True)
            log = undo.enter_context((folder / "crash.log").open("ab", buffering=0))
            if found := (folder / "crash.log").read_bytes():
                write_atomically(report := folder / "last-crash.txt", found)
                log.truncate(0)
                sentence = f"The last run crashed. Every step and decision was recorded. The details are in {report}."
            faulthandler.enable(log)
            # Windows also reports exceptions that the system goes on to handle.
            undo.callback(log.truncate, 0)
            undo.callback(faulthandler.disable)
        yield sentence
